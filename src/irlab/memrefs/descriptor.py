"""A memref type's descriptor, and the address of an element."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from irlab.errors import InputError, abridged, plural
from irlab.ir.types import Int
from irlab.memrefs.lowering import load_ir
from irlab.memrefs.returned import ReturnedMemref
from irlab.memrefs.syntax import MemrefType, Unreadable
from irlab.result import Result
from irlab.several import OneOfSeveral
from irlab.sizes.layout import Layout, lay_out
from irlab.sizes.rules import Sizes
from irlab.sizes.shapes import MEMREF_MEMBERS

_UNRANKED_MEMBERS = ("rank", "descriptor")


@dataclass(frozen=True, repr=False)
class Memref(OneOfSeveral):
    """`sizes`, `strides` and `offset` hold what the type fixes, and `None` for the rest."""

    type: MemrefType
    sizes: tuple[int | None, ...] | None
    strides: tuple[int | None, ...] | None
    offset: int | None
    element_size: int
    index: Int
    descriptor: Layout
    at: tuple[int, ...] | None = None
    index_origin: str = field(default="", compare=False)
    """Why an index has the width that it has."""

    @property
    def offsets(self) -> dict[str, int]:
        """Where each member of the descriptor starts."""
        names = _UNRANKED_MEMBERS if self.sizes is None else MEMREF_MEMBERS
        return dict(zip(names, (member.offset for member in self.descriptor.fields), strict=False))

    @property
    def byte_offset(self) -> int | None:
        """From the aligned pointer to the element `at`, if the type alone settles it."""
        if self.at is None or self.strides is None or self.offset is None:
            return None
        terms = [(i, stride) for i, stride in zip(self.at, self.strides, strict=True) if i]
        if any(stride is None for _, stride in terms):
            return None
        return (self.offset + sum(i * (stride or 0) for i, stride in terms)) * self.element_size

    def load_ir(self) -> str:
        """A function `@load` that does what MLIR's lowering of `memref.load` does."""
        return load_ir(self.type, self.strides, self.index)

    def of(self, view: Any) -> Descriptor:
        """The descriptor of a NumPy view, which must fit this type."""
        from irlab.memrefs.view import as_elements, describe_view

        elements = as_elements(self.type, self.element_size, view)
        described = Descriptor(self, *describe_view(self.type, self.strides, elements))
        runs_backwards = self.offset == 0 and any(stride < 0 for stride in described.strides)
        return replace(described, backward_view=elements) if runs_backwards else described

    def result(self, returned: Any = None) -> ReturnedMemref:
        """A wrapper's first argument. Or pass the descriptor that a plain function returned."""
        from irlab.memrefs.view import element_dtype

        dtype = element_dtype(self.type, self.element_size)
        result = ReturnedMemref(self.type, self.descriptor.type, dtype)
        if returned is not None:
            result.receive(returned)
        return result

    def describe(
        self, buffer: Any, offset: int, sizes: Sequence[int], strides: Sequence[int]
    ) -> Descriptor:
        """A descriptor of this type with the values you choose. Both pointers are `buffer`."""
        if self.sizes is None or not len(sizes) == len(strides) == len(self.sizes):
            message = f"`{abridged(self.type.text)}` takes one size and one stride per dimension"
            raise InputError("argument", message)
        return Descriptor(self, buffer, offset, tuple(sizes), tuple(strides))


@dataclass(frozen=True, repr=False)
class Descriptor(Result):
    """A descriptor's values. Pass it to a `ptr`, or pass `*arguments` to the expanded form."""

    memref: Memref
    buffer: Any = field(compare=False)
    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    index: tuple[int, ...] | None = None
    backward_view: Any = field(default=None, compare=False)
    """The view, if it has elements below the pointers. A trace must count those as in bounds."""

    @property
    def _pointers(self) -> tuple[Any, Any]:
        array = self.buffer if self.backward_view is None else self.backward_view
        return array, array

    @property
    def members(self) -> tuple[Any, ...]:
        arrays = (self.sizes, self.strides) if self.sizes else ()
        return (*self._pointers, self.offset, *arrays)

    @property
    def arguments(self) -> tuple[Any, ...]:
        return (*self._pointers, self.offset, *self.sizes, *self.strides)

    @property
    def used_offset(self) -> int:
        """What lowered code uses: the type's number if there is one, and else the descriptor's."""
        return self.offset if self.memref.offset is None else self.memref.offset

    @property
    def used_strides(self) -> tuple[int, ...]:
        pairs = zip(self.memref.strides or (), self.strides, strict=True)
        return tuple(given if fixed is None else fixed for fixed, given in pairs)

    def element(self, index: Sequence[int]) -> int:
        """The number of the buffer's element that lowered code reads for this index."""
        index = checked_index(index, self.sizes)
        return self.used_offset + sum(map(operator.mul, index, self.used_strides))

    def at(self, *index: int) -> Descriptor:
        """The same descriptor, drawn with the way to one element."""
        return replace(self, index=checked_index(index, self.sizes))


def checked_index(index: Sequence[int], shape: tuple[int | None, ...] | None) -> tuple[int, ...]:
    if shape is None:
        raise InputError(
            "argument", "an unranked memref cannot be indexed: cast it to a ranked one"
        )
    try:
        numbers = tuple(map(operator.index, index))
    except TypeError:
        raise InputError("argument", f"an index is integers, not {abridged(index)}") from None
    if len(numbers) != len(shape):
        wanted = plural(len(shape), "number")
        message = f"the index into a memref of rank {len(shape)} has {wanted}, not {len(numbers)}"
        raise InputError("argument", message)
    for dimension, (number, size) in enumerate(zip(numbers, shape, strict=True)):
        if number < 0 or (size is not None and number >= size):
            extent = "" if size is None else f", whose size is {size}"
            raise InputError("out-of-range", f"{number} is outside dimension {dimension}{extent}")
    return numbers


def row_major_strides(shape: Sequence[int | None]) -> tuple[int | None, ...]:
    """Each stride is the product of the sizes after it, so one `?` hides all to its left."""
    strides: list[int | None] = []
    running: int | None = 1
    for size in reversed(shape):
        strides.append(running)
        running = None if running is None or not size else running * size
    return tuple(reversed(strides))


def describe_memref(
    type_: MemrefType | Unreadable,
    sizes: Sizes,
    index_bits: int,
    index_origin: str,
    at: Sequence[int] | None,
) -> Memref:
    if isinstance(type_, Unreadable):
        raise type_.error
    index, shape = Int(index_bits), type_.shape
    if shape is None:
        strides, offset = None, None
    else:
        strides = row_major_strides(shape) if type_.strides is None else type_.strides
        offset = type_.offset
    element_size = sizes.measure(type_.element).size
    chosen = None if at is None else checked_index(at, shape)
    descriptor = lay_out(type_.descriptor(index), sizes)
    return Memref(
        type_, shape, strides, offset, element_size, index, descriptor, chosen, index_origin
    )
