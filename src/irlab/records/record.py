"""A NumPy record dtype: where its fields lie, and what LLVM type could stand for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from irlab.errors import InputError, abridged
from irlab.ir.types import Array, Float, Int, Ptr, Struct, Type
from irlab.several import OneOfSeveral
from irlab.sizes.layout import Gap
from irlab.sizes.rules import Sizes

if TYPE_CHECKING:
    import numpy as np

FLOATS = {2: "half", 4: "float", 8: "double"}
# Keys of a dtype's metadata. A pasted dtype can have only strings and numbers for keys.
STAND_IN: Any = ("irlab", "stand-in")
ALIGNMENT: Any = ("irlab", "alignment")
WRITTEN_OFFSETS: Any = ("irlab", "written-offsets")


class StandIn(NamedTuple):
    """A target's scalar type that this NumPy lacks. It is the metadata of as many plain bytes."""

    kind: str
    name: str
    str: str  # last, since it hides the type


@dataclass(frozen=True)
class RecordField:
    name: str
    offset: int
    size: int
    dtype: np.dtype[Any]
    type: Type
    """An LLVM type with the same bytes."""
    title: str | None = None
    is_swapped: bool = False
    """Whether its byte order is not the target's."""

    @property
    def end(self) -> int:
        return self.offset + self.size

    @property
    def description(self) -> str:
        base = stand_in(self.dtype.base) or self.dtype.base
        name = base.name if base.kind in "biufc" and not self.is_swapped else base.str.lstrip("|")
        shape = "".join(f"[{length}]" for length in self.dtype.shape)
        return ("record" if self.dtype.base.names is not None else name) + shape


@dataclass(frozen=True, repr=False)
class Record(OneOfSeveral):
    dtype: np.dtype[Any]
    size: int
    align: int
    fields: tuple[RecordField, ...]
    leaves: tuple[RecordField, ...]
    """The fields with nested records opened up, under names such as `pos.x`."""
    gaps: tuple[Gap, ...]
    struct: Type | None
    """The LLVM struct that has the same layout, if there is one."""
    why_no_struct: str
    sizes: Sizes = field(compare=False)
    numba_type: str | None = None
    """The LLVM type that the installed Numba gives it, unless it refuses or cannot be asked."""
    why_no_numba: str = ""
    name: str = ""
    """The variable that a script assigns it to."""

    def __getitem__(self, name: str) -> RecordField:
        for member in (*self.fields, *self.leaves):
            if name in (member.name, member.title):
                return member
        names = abridged(", ".join(leaf.name for leaf in self.leaves), 200)
        raise InputError("no-such-field", f"there is no field `{abridged(name)}`", f"Try {names}.")


class _NoStructError(Exception):
    pass


def stand_in(dtype: np.dtype[Any]) -> StandIn | None:
    return (dtype.metadata or {}).get(STAND_IN)


def alignment_of(dtype: np.dtype[Any]) -> int:
    """On the target that the dtype was made for."""
    if dtype.subdtype:
        return alignment_of(dtype.base)
    return int((dtype.metadata or {}).get(ALIGNMENT, dtype.alignment))


def scalars_in(dtype: np.dtype[Any]) -> Iterator[np.dtype[Any]]:
    if dtype.subdtype:
        yield from scalars_in(dtype.base)
    elif dtype.names is None:
        yield dtype
    for name in dtype.names or ():
        yield from scalars_in(dtype[name])


def describe_record(dtype: np.dtype[Any], sizes: Sizes) -> Record:
    if dtype.names is None:
        written = _field(sizes, "", dtype, 0).description
        raise InputError(
            "not-a-record",
            f"`{abridged(written)}` has no named fields, so it is no record",
            "A record dtype looks like `[('x', 'f8'), ('n', 'i2')]`.",
        )
    try:
        struct, why = llvm_type(dtype, sizes), ""
    except _NoStructError as problem:
        struct, why = None, str(problem)
    leaves = tuple(_leaves(dtype, sizes, "", 0))
    align = alignment_of(dtype)
    gaps = tuple(_gaps(dtype.itemsize, align, leaves))
    return Record(
        dtype,
        dtype.itemsize,
        align,
        _fields(dtype, sizes),
        leaves,
        gaps,
        struct,
        why,
        sizes,
    )


def element_of(dtype: np.dtype[Any] | None, size: int, sizes: Sizes) -> Type | Record | None:
    """What `size` bytes of this dtype hold one or more of."""
    if dtype is None or not dtype.itemsize or size % dtype.itemsize:
        return None
    return describe_record(dtype, sizes) if dtype.names else llvm_type(dtype, sizes)


def _fields(dtype: np.dtype[Any], sizes: Sizes) -> tuple[RecordField, ...]:
    # By `names`: `fields` has a second entry for each title.
    by_key: Any = dtype.fields
    entries: list[Any] = [(name, *by_key[name]) for name in dtype.names or ()]
    return tuple(_field(sizes, *entry) for entry in entries)


def _field(
    sizes: Sizes, name: str, dtype: np.dtype[Any], offset: int, title: object = None
) -> RecordField:
    foreign_order = "<" if sizes.datalayout.big_endian else ">"
    is_swapped = any((stand_in(one) or one).str[0] == foreign_order for one in scalars_in(dtype))
    type_, titled = _type_or_bytes(dtype, sizes), None if title is None else str(title)
    return RecordField(name, offset, dtype.itemsize, dtype, type_, titled, is_swapped)


def _leaves(dtype: np.dtype[Any], sizes: Sizes, prefix: str, start: int) -> Iterator[RecordField]:
    for member in _fields(dtype, sizes):
        name, offset = prefix + member.name, start + member.offset
        if member.dtype.names:
            yield from _leaves(member.dtype, sizes, f"{name}.", offset)
        else:
            yield replace(member, name=name, offset=offset)


def _gaps(size: int, record_align: int, leaves: tuple[RecordField, ...]) -> Iterator[Gap]:
    def reason(start: int, stop: int, align: int, aligned_reason: str) -> str:
        explained = stop - start < align and stop % align == 0
        return f"{aligned_reason} at a multiple of {align}" if explained else "no field lies here"

    end = 0
    for leaf in sorted(leaves, key=lambda leaf: leaf.offset):
        if leaf.offset > end:
            align = min(alignment_of(leaf.dtype), record_align)
            why = reason(end, leaf.offset, align, f"`{leaf.name}` must start")
            yield Gap(end, leaf.offset - end, why)
        end = max(end, leaf.end)
    if size > end:
        yield Gap(end, size - end, reason(end, size, record_align, "the next record must start"))


def _type_or_bytes(dtype: np.dtype[Any], sizes: Sizes) -> Type:
    try:
        return llvm_type(dtype, sizes)
    except _NoStructError:
        return Array(dtype.itemsize, Int(8))


def llvm_type(dtype: np.dtype[Any], sizes: Sizes) -> Type:
    """The LLVM type with the same bytes. Signedness and byte order are no part of it."""
    size = dtype.itemsize
    if dtype.subdtype:
        type_ = llvm_type(dtype.base, sizes)
        for length in reversed(dtype.shape):
            type_ = Array(length, type_)
        return type_
    if dtype.names is not None:
        return _struct(dtype, sizes)
    if dtype.kind in "biumM":
        return Int(8 * size)
    if dtype.kind == "f" and size in FLOATS:
        return Float(FLOATS[size])
    if dtype.kind == "c" and size // 2 in FLOATS:
        return Struct([Float(FLOATS[size // 2])] * 2)
    if (stand_in(dtype) or dtype).kind == "O" and sizes.measure(Ptr()).size == size:
        return Ptr()
    return Array(size // 4, Int(32)) if dtype.kind == "U" else Array(size, Int(8))


def _struct(dtype: np.dtype[Any], sizes: Sizes) -> Struct:
    """A plain struct if LLVM's own rules give NumPy's offsets, or else a packed one."""
    members = sorted(_fields(dtype, sizes), key=lambda member: (member.offset, member.size))
    types = [member.type for member in members]
    offsets = [member.offset for member in members]
    plain = sizes.measure(Struct(types))
    if (list(plain.offsets), plain.size) == (offsets, dtype.itemsize):
        return Struct(types)
    packed: list[Type] = []
    end, last = 0, ""
    for member, type_ in zip(members, types, strict=True):
        if member.offset < end:
            raise _NoStructError(
                f"`{last}` and `{member.name}` overlap, and a struct's fields never do"
            )
        if sizes.measure(type_).size != member.size:
            type_ = Array(member.size, Int(8))
        if member.offset > end:
            packed.append(Array(member.offset - end, Int(8)))
        packed.append(type_)
        end, last = member.end, member.name
    if dtype.itemsize > end:
        packed.append(Array(dtype.itemsize - end, Int(8)))
    return Struct(packed, packed=True)
