"""Works out what an operation's spelling leaves unsaid, so that all its spellings end up alike."""

from collections.abc import Iterator, Sequence

from irlab.errors import InputError, abridged
from irlab.ir.mlir.attributes import type_at
from irlab.ir.mlir.operations import Attributes, Op, read_attributes, read_function_type
from irlab.ir.mlir.types import TypeScanner
from irlab.ir.types import VOID, Array, Int, Ptr, Struct, Type, lane_type, pointee_of

_RUN_TIME_INDEX = -(2**31)


def complete(scanner: TypeScanner, op: Op) -> None:
    (_complete_generic if op.is_generic else _complete_custom)(scanner, op)
    if op.name == "store" and op.types[1:]:
        op.element = None if op.types[0] == VOID else op.types[0]
    if op.name in ("getelementptr", "load") and op.types:
        op.element = op.element or pointee_of(lane_type(op.types[0]))
    if op.name == "load" and op.result_type != VOID:
        op.element = op.result_type
    if op.name == "alloca":
        op.element = op.element or pointee_of(lane_type(op.result_type))


def _complete_custom(scanner: TypeScanner, op: Op) -> None:
    """A custom form gives only the types that MLIR cannot infer."""
    if op.name == "cond_br":
        op.types = [Int(1)]
    elif not op.types or op.name in ("func", "getelementptr"):
        return
    elif op.name == "call":
        op.types = [Ptr(), *op.types] if len(op.types) + 1 == len(op.operands) else op.types
    elif op.result and not op.operands:
        op.result_type = op.types.pop()
    elif op.name == "insertvalue":
        op.operands.reverse()
        op.types.append(_member(scanner, op.types[0], op.indices))
    elif op.name in ("extractelement", "insertelement"):
        op.operands[:-1] = reversed(op.operands[:-1])
        lane = [lane_type(op.types[0])] if op.name == "insertelement" else []
        op.types, op.indices = [op.types[0], *lane, op.element or Int(32)], []
    elif op.name == "store" and len(op.types) == 1:
        op.element = pointee_of(lane_type(op.types[0]))
        op.types[:0] = [op.element or VOID]
    elif op.name == "intr.assume":
        del op.types[len(op.operands) :]
    else:
        op.types += [op.types[-1] for _ in op.operands[len(op.types) :]]


def _member(scanner: TypeScanner, type_: Type, path: list[str]) -> Type:
    for index in path:
        body = scanner.structs.get(type_.text, type_)
        if isinstance(body, Struct) and index.isdigit() and int(index) < len(body.fields):
            type_ = body.fields[int(index)]
        elif isinstance(body, Array):
            type_ = body.element
        else:
            raise InputError("invalid", f"`{abridged(type_)}` has no member {index}")
    return type_


def _complete_generic(scanner: TypeScanner, op: Op) -> None:
    """A generic form keeps in attributes what a custom one has syntax for."""
    attributes = op.attributes
    op.element = type_at(scanner, attributes, "elem_type") or type_at(
        scanner, attributes, "global_type"
    )
    name = op.text_of("sym_name")
    op.symbol = f"@{name}" if name else op.text_of("callee", "global_name") or None
    op.indices = [str(number) for number in op.numbers("position", "mask", "case_values")]
    if op.name == "getelementptr":
        values = iter(op.operands[1:])
        fixed = op.numbers("rawConstantIndices", "structIndices")
        op.indices = [next(values, "") if n == _RUN_TIME_INDEX else str(n) for n in fixed]
        op.indices += values
    for key in attributes.keys() & {"function_type", "type", "var_callee_type"}:
        if op.name in ("func", "call"):
            with scanner.visiting(attributes[key].at):
                header = read_function_type(scanner)
            op.fixed_types = header.fixed_types
            if op.name == "func":
                op.types, op.result_type = header.types, header.result_type
    op.argument_attributes = _dictionaries(scanner, op, "arg_attrs")
    op.result_attributes = next(iter(_dictionaries(scanner, op, "res_attrs")), {})
    if op.name == "func" and op.body and op.body[0].name[0] == "^":
        op.operands = op.body.pop(0).operands


def _dictionaries(scanner: TypeScanner, op: Op, key: str) -> list[Attributes]:
    if key not in op.attributes:
        return []
    with scanner.visiting(op.attributes[key].at):
        scanner.expect(r"\[", "a list of attributes")
        return [read_attributes(scanner) for _ in scanner.items("]")]


def recover_pointees(ops: Sequence[Op]) -> Iterator[Op]:
    """Gives those that a forum robbed of a pointee type the one that their uses call for.

    Pointers had types then. A load had its pointer's, and so had a GEP with one index.
    """
    used_as: dict[str | None, Type] = {}
    points_to: dict[str | None, Type] = {}
    for op in reversed(ops):
        if not op.element and (
            op.name == "load" or (op.name == "getelementptr" and not op.indices[1:])
        ):
            op.element = (used_as if op.name == "load" else points_to).get(op.result)
            if op.element:
                yield op
        if op.element and op.operands and op.name in ("load", "store"):
            points_to[op.operands[-1]] = op.element
        used_as |= {n: t for n, t in zip(op.operands, op.types, strict=False) if t != VOID}
