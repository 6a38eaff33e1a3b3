"""Binds Python's arguments to a signature. The JIT, `trace` and stored puzzles all use this.

The outcome is plain bytes with a list of the pointers among them, as in an object file. Whoever
runs the function gives the regions their addresses, and fills those pointers in.
"""

import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from irlab.errors import InputError, RunError, abridged, plural
from irlab.ir.signature import Signature
from irlab.ir.types import VOID, Ptr, Space, Type
from irlab.memrefs.descriptor import Descriptor
from irlab.memrefs.returned import ReturnedMemref
from irlab.memrefs.strided import Strided
from irlab.records.record import Record, element_of
from irlab.sizes.rules import Sizes
from irlab.values.buffers import NUMPY_ALIGNMENT, Region, extent_of, shared_regions
from irlab.values.encoding import Encoder, LaneReader, decode
from irlab.values.pointers import Box, Elements, Pointer

_BOX_ALIGNMENT = 64


@dataclass(eq=False)
class Object:
    """What one pointer argument brings: `size` bytes from `start` in its region."""

    name: str
    value: Any
    space: Space
    region: int = 0
    start: int = 0
    size: int = 0
    first: int = 0  # where its first element is, which a negative stride puts above `start`
    writable: bool = True
    element: Type | Record | None = None
    box: Box | None = None
    subscripts: Callable[[int, int], str | None] | None = None
    """Given an offset from `first` and a size, the Python that reaches those bytes."""


class Relocation(NamedTuple):
    """At `at` in a region goes the address of `offset` bytes past an object's first element."""

    region: int
    at: int
    type: Ptr
    target: int
    offset: int


@dataclass
class Binding:
    """Region 0 is the frame, which holds the result and then each argument."""

    regions: list[Region] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    relocations: list[Relocation] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)
    """The pointers that were given as addresses in compiled code's own memory."""

    def update_boxes(self, sizes: Sizes, reader_of: Callable[[int], LaneReader]) -> None:
        """Give each box the value that its region holds after the call: all of them, or none."""
        boxes = {item.box: item.region for item in self.objects if item.box}
        values = {
            box: decode(box.type, Sizes(sizes.datalayout, box.definitions), reader_of(region))
            for box, region in boxes.items()
        }
        for item in self.objects:
            if isinstance(item.value, ReturnedMemref) and item.box:
                item.value.receive(values[item.box])
        for box, value in values.items():
            box.value = value

    def view(self, item: Object, offset: int, layout: Strided) -> Any:
        """The elements that lie `offset` bytes past an argument's first, in the caller's memory."""
        data, span = self.regions[item.region].data, layout.span
        start, stop = item.first + offset + span.start, item.first + offset + span.stop
        if span and not 0 <= start <= stop <= len(data):
            message = f"the result reaches outside the buffer behind `{item.name}`"
            raise RunError("out-of-bounds", message)
        part = data[start:stop]
        return layout.over(part if item.writable else part.toreadonly())


def frame_offsets(signature: Signature, sizes: Sizes) -> list[int]:
    """Where each argument starts in the frame, and last the frame's end."""
    types = [signature.result, *(parameter.type for parameter in signature.parameters)]
    return list(accumulate(0 if type_ == VOID else sizes.measure(type_).size for type_ in types))


def check_count(signature: Signature, arguments: Sequence[object]) -> None:
    if len(arguments) != len(signature.parameters):
        wanted = plural(len(signature.parameters), "argument")
        message = f"`{abridged(signature, 200)}` takes {wanted}, not {len(arguments)}"
        hidden = [one.name for one in signature.parameters if "sret" in one.attributes.words]
        hint = f"`{hidden[0]}` is `sret`: pass memory for the result there." if hidden else ""
        raise InputError("argument", message, hint)


def bind(signature: Signature, arguments: Sequence[Any], sizes: Sizes) -> Binding:
    check_count(signature, arguments)
    binder, offsets = _Binder(sizes), frame_offsets(signature, sizes)
    frame = binder.new_region(offsets[-1], _BOX_ALIGNMENT, sizes)
    for offset, parameter, value in zip(offsets, signature.parameters, arguments, strict=False):
        frame.write(offset, parameter.type, value, parameter.name)
    binder.place_arrays()
    return binder.binding


class _Binder:
    def __init__(self, sizes: Sizes) -> None:
        self.binding, self._sizes = Binding(), sizes
        self._numbers: dict[int, int] = {}  # of the objects, by the `id` of their values
        self._arrays: list[Object] = []

    def new_region(self, size: int, align: int, sizes: Sizes) -> Encoder:
        regions = self.binding.regions
        regions.append(Region.of_zeros(size, align))
        return Encoder(regions[-1].data, sizes, partial(self._pointer, len(regions) - 1))

    def _pointer(self, region: int, at: int, type_: Ptr, value: Any, name: str) -> int:
        if value is None or isinstance(value, numbers.Integral):
            return int(value or 0)
        offset = 0
        while isinstance(value, Pointer):  # a global's target is the pointer to its start
            value, offset = value.target, offset + value.offset
        if value is None:
            self.binding.foreign.append(name)
            return offset
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.binding.objects)
            self._add(Object(name, value, type_.space))
        target = self._numbers[id(value)]
        self.binding.relocations.append(Relocation(region, at, type_, target, offset))
        return 0

    def _add(self, item: Object) -> None:
        self.binding.objects.append(item)
        value, item.region = item.value, len(self.binding.regions)
        if isinstance(value, Descriptor):
            value = Box(value.memref.descriptor.type.text, value.members)
        if isinstance(value, ReturnedMemref):
            value.clear()
            value = Box(value.descriptor.text)
        if isinstance(value, Box):
            sizes = Sizes(self._sizes.datalayout, value.definitions)
            item.size, item.box = sizes.measure(value.type).size, value
            item.element = None if value.definitions else value.type
            encoder = self.new_region(item.size, _BOX_ALIGNMENT, sizes)
            if value.value is not None:
                encoder.write(0, value.type, value.value, item.name)
        elif isinstance(value, Elements):
            item.size, item.element = len(value.data), value.type
            self.binding.regions.append(Region(memoryview(value.data), 0, NUMPY_ALIGNMENT))
        else:
            self._arrays.append(item)

    def place_arrays(self) -> None:
        """Views of one buffer share a region, so that they still alias."""
        extents = [extent_of(item.value, item.name) for item in self._arrays]
        for region, members in shared_regions(extents):
            for number in members:
                item, extent = self._arrays[number], extents[number]
                item.region, item.writable = len(self.binding.regions), extent.writable
                item.start, item.size = extent.own.start - region.address, len(extent.own)
                item.first = extent.first - region.address
                dtype = getattr(item.value, "dtype", None)
                item.element = element_of(dtype, item.size, self._sizes)
            self.binding.regions.append(region)
