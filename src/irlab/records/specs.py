"""What `np.dtype(spec, align)` would give on a target.

This NumPy checks the spec and names the fields. The target has the say on sizes and padding.
"""

import re
import warnings
from typing import Any

import numpy as np

from irlab.errors import InputError, abridged
from irlab.records.alignment import in_order, members_of, offsets_of, rebuilt, widest_alignment
from irlab.records.record import WRITTEN_OFFSETS, alignment_of, scalars_in, stand_in
from irlab.records.scalars import SIZED_LONG_DOUBLES, TARGET_NAMES, Target, with_alignment

_FORMAT = re.compile(r"[^A-Za-z?]*+[^,]++")  # a comma before its first letter is in its shape
_NAME = re.compile(r"(?<![A-Za-z_\[])[A-Za-z]\w*+")
_OLD_BYTES = re.compile(r"(?<![A-Za-z_\[])a(?=\d*+\b)")  # `a5` is `S5`, until NumPy 2.5
_SIZED_ON_SOME_HOSTS = re.compile(rf"(?<![A-Za-z_])(?:{'|'.join(SIZED_LONG_DOUBLES)}|O4|O8)\b")
_NAMES_OF_TYPES = {
    int: "int",
    object: "O",
    np.object_: "O",
    np.longdouble: "g",
    np.clongdouble: "G",
}


def make_dtype(spec: Any, align: bool, target: Target, will_align: bool = False) -> np.dtype[Any]:
    """`align` is NumPy's. `will_align` says that the caller goes on to align the fields itself."""
    try:
        _check_numbers(spec)
        with warnings.catch_warnings(action="ignore"):
            return _made(spec, align, target, will_align)
    except (TypeError, ValueError, KeyError, IndexError, OverflowError, SyntaxError) as error:
        raise InputError("dtype", f"NumPy makes no dtype of this: {abridged(error, 200)}") from None


def _has_offsets(spec: Any) -> bool:
    """A dictionary without `names` gives each field as a type and an offset."""
    return isinstance(spec, dict) and ("offsets" in spec or "names" not in spec)


def _made(spec: Any, align: bool, target: Target, will_align: bool) -> np.dtype[Any]:
    def made(inner: Any) -> np.dtype[Any]:
        return _made(inner, align, target, will_align)

    def pinned(record: np.dtype[Any], is_written: bool) -> np.dtype[Any]:
        is_at_risk = is_written and will_align
        return np.dtype(record, metadata={WRITTEN_OFFSETS: True}) if is_at_risk else record

    def listed(field: Any) -> Any:
        match field:
            case tuple([name, type_]):
                return name, made(type_)
            case tuple([name, type_, shape]):
                return name, made((type_, shape))
        return field  # for NumPy to refuse

    def type_first(entry: Any) -> Any:
        return (made(entry[0]), *entry[1:]) if isinstance(entry, tuple) and entry[1:] else entry

    match spec:
        case np.dtype():
            return spec
        case str():
            return _of_formats(spec, align, target)
        case bytes():
            return _of_formats(spec.decode(), align, target)
        case type() if spec in _NAMES_OF_TYPES:
            return _of_formats(_NAMES_OF_TYPES[spec], align, target)
        case list():
            return _record(list(map(listed, spec)), align)
        case tuple([base, str() | list() | dict() | np.dtype() as view]) if view:
            if _has_objects(base := made(base)):
                raise TypeError("an object cannot be viewed as another type")
            viewed = pinned(np.dtype((base, _made(view, False, target, False))), base.itemsize > 0)
            return with_alignment(viewed, alignment_of(base))
        case tuple():
            shaped: np.dtype[Any] = np.dtype(type_first(spec))
            return shaped
        case {"names": _, "formats": list() | tuple() | str() as formats}:
            # An `itemsize` would later make the offsets look explicit.
            is_sized_list = "itemsize" in spec and "offsets" not in spec
            align = align or spec.get("aligned") is True or (will_align and is_sized_list)
            spec = {**spec, "formats": list(map(made, formats))}
            if spec.get("aligned") is True:
                del spec["aligned"]
            return pinned(_record(spec, align), "offsets" in spec)
        case dict():
            entries = {name: type_first(entry) for name, entry in spec.items()}
            return pinned(_record(entries, align), True)
    return _scalar(np.dtype(spec), "", target)


def _of_formats(text: str, align: bool, target: Target) -> np.dtype[Any]:
    """Such as `l`, or `u1, (2,3)>f8`."""

    def member(written: str, parsed: np.dtype[Any]) -> np.dtype[Any]:
        scalar = _scalar(parsed.base, written, target)
        return np.dtype((scalar, parsed.shape)) if parsed.shape else scalar

    if "T" in _NAME.findall(text):
        raise TypeError("a StringDType cannot be a field")
    parsed = np.dtype(_SIZED_ON_SOME_HOSTS.sub("g", _OLD_BYTES.sub("S", text)))
    if parsed.names is None:
        return member(text, parsed)
    members = map(member, _FORMAT.findall(text), members_of(parsed))
    return _record([("", one) for one in members], align)


def _scalar(parsed: np.dtype[Any], written: str, target: Target) -> np.dtype[Any]:
    native = ">" if target.sizes.datalayout.big_endian else "<"
    order: Any = next((sign for sign in written if sign in "<>"), native)
    if (name := _NAME.search(written)) and name[0] in TARGET_NAMES:
        return target.named(name[0], order)
    if parsed.str[0] not in (order, "|"):
        parsed = parsed.newbyteorder(order)
    return target.placed(parsed)


def _record(spec: Any, align: bool) -> np.dtype[Any]:
    """NumPy would pad and check by the host's rules, so it is asked for a packed record."""
    if not _has_offsets(spec):  # NumPy 2.4 lets the sum of the sizes overflow
        types = spec["formats"] if isinstance(spec, dict) else [np.dtype([one])[0] for one in spec]
        _check_numbers(in_order(types, align)[1])
    packed: np.dtype[Any] = np.dtype(spec)
    members = members_of(packed)
    if _has_offsets(spec):
        offsets, end = offsets_of(packed), packed.itemsize
        _check_objects(members, offsets)
    else:
        offsets, end = in_order(members, align)
    if not align:
        return packed
    for offset, member in zip(offsets, members, strict=True):
        if offset % (needed := alignment_of(member)):
            raise ValueError(f"with align=True, the offset {offset} must be a multiple of {needed}")
    if isinstance(spec, dict) and "names" in spec and "itemsize" in spec:
        size, needed = packed.itemsize, widest_alignment(members)
        if size < end or size % needed:
            raise ValueError(
                f"with align=True, the itemsize {size} must be a multiple of {needed}, "
                f"and at least {end}"
            )
        end = size
    return rebuilt(packed, members, offsets, end, True)


def _check_numbers(spec: Any) -> None:
    """What NumPy says of a number that is too large depends on the host."""
    if isinstance(spec, int) and abs(spec) >= 2**31:
        raise OverflowError("its sizes, offsets and lengths must be under 2^31")
    if isinstance(spec, list | tuple | dict):
        for part in spec.values() if isinstance(spec, dict) else spec:
            _check_numbers(part)


def _has_objects(dtype: np.dtype[Any]) -> bool:
    return any((stand_in(one) or one).kind == "O" for one in scalars_in(dtype))


def _check_objects(members: list[np.dtype[Any]], offsets: list[int]) -> None:
    """NumPy makes this check of real objects, but not of the bytes that stand in for them."""
    spans = [(at, at + member.itemsize) for at, member in zip(offsets, members, strict=True)]
    for (start, end), member in zip(spans, members, strict=True):
        if _has_objects(member) and sum(start < stop and at < end for at, stop in spans) > 1:
            raise TypeError("Cannot create a NumPy dtype with overlapping object fields")
