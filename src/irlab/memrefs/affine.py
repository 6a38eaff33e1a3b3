"""Reads an affine map as strides and an offset, which it is if it is linear in the indices."""

from irlab.errors import InputError, plural
from irlab.ir.mlir.scanner import ARROW, Scanner

# The factor of each dimension, and under "" what is added. `None` is known only at run time.
Linear = dict[str, int | None]
StridesAndOffset = tuple[tuple[int | None, ...] | None, int | None]


def read_affine_map(scanner: Scanner, rank: int) -> StridesAndOffset:
    """From past the first `(`. The identity has no strides: it is the default layout."""
    dimensions = _names(scanner, ")")
    symbols = _names(scanner, "]") if scanner.accept(r"\[") else []
    if len(dimensions) != rank:
        message = f"the memref has rank {rank}, and its map has {plural(len(dimensions), 'input')}"
        raise scanner.error("syntax", message)
    scanner.expect(rf"{ARROW}\s*\(", "`->` and the map's results")
    terms: dict[str, Linear] = {name: {"": None} for name in symbols}
    terms |= {name: {name: 1} for name in dimensions}
    results = [_sum(scanner, terms) for _ in scanner.items(")")]
    if results == [{name: 1} for name in dimensions]:
        return None, 0
    if len(results) != 1:
        raise _not_strided(scanner, "has several results")
    return tuple(results[0].get(name, 0) for name in dimensions), results[0].get("", 0)


def _names(scanner: Scanner, closer: str) -> list[str]:
    return [scanner.expect(r"([A-Za-z_]\w*)", "a name")[1] for _ in scanner.items(closer)]


def _sum(scanner: Scanner, terms: dict[str, Linear]) -> Linear:
    total = dict(_product(scanner, terms))
    while sign := scanner.accept(r"([-+])"):
        for name, factor in _scaled(_product(scanner, terms), int(f"{sign[1]}1")).items():
            so_far = total.get(name, 0)
            total[name] = None if so_far is None or factor is None else so_far + factor
    return {name: factor for name, factor in total.items() if factor != 0}


def _product(scanner: Scanner, terms: dict[str, Linear]) -> Linear:
    left = _operand(scanner, terms)
    while scanner.accept(r"\*"):
        right = _operand(scanner, terms)
        if any(left) and any(right):
            raise _not_strided(scanner, "multiplies one index by another")
        left = _scaled(left, right.get("", 0)) if any(left) else _scaled(right, left.get("", 0))
        if any(abs(factor or 0) >= 2**63 for factor in left.values()):
            raise scanner.error("limit", "this product does not fit in 64 bits")
    if division := scanner.peek(r"(floordiv|ceildiv|mod)\b"):
        raise _not_strided(scanner, f"has a `{division[1]}`")
    return left


def _operand(scanner: Scanner, terms: dict[str, Linear]) -> Linear:
    with scanner.nested():
        if scanner.accept("-"):
            return _scaled(_operand(scanner, terms), -1)
        if scanner.accept(r"\("):
            inner = _sum(scanner, terms)
            scanner.expect(r"\)", "`)`")
            return inner
    if number := scanner.accept(r"(\d{1,18})\b"):
        return {"": int(number[1])}
    if not (name := scanner.peek(r"(\w+)")) or name[1] not in terms:
        raise scanner.error(
            "syntax", "expected a number, or one of the map's dimensions or symbols"
        )
    scanner.at = name.end()
    return terms[name[1]]


def _scaled(linear: Linear, by: int | None) -> Linear:
    if by == 0:
        return {}
    return {
        name: None if by is None or n is None else n * by for name, n in linear.items() if n != 0
    }


def _not_strided(scanner: Scanner, fault: str) -> InputError:
    message = f"this map {fault}, so it has no strides, which are all that a descriptor holds"
    hint = "`mlir-opt --normalize-memrefs` changes the shape instead."
    return scanner.error("unsupported-layout", message, hint)
