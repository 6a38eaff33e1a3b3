"""Bound arguments as the interpreter's objects and values, and its values as Python's."""

import struct
from functools import partial
from typing import Any

from irlab.errors import InputError
from irlab.ir.function import Function
from irlab.ir.types import Type
from irlab.machine.memory.allocation import NOWHERE, Allocation, AllocationSite
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import Address, Poison, Scalar, Undefined, Value
from irlab.machine.returned import check_result, copy_out
from irlab.machine.state import State
from irlab.machine.trace import Indeterminate
from irlab.memrefs.strided import Strided
from irlab.sizes.rules import signed
from irlab.values.binding import Binding, Object, frame_offsets
from irlab.values.buffers import NUMPY_ALIGNMENT
from irlab.values.encoding import decode
from irlab.values.pointers import Pointer

_CHUNK = 2**20
_HOST_MALLOC_ALIGNMENT = struct.calcsize("2P")


class Arguments:
    def __init__(self, state: State, function: Function, binding: Binding) -> None:
        for name in binding.foreign:
            raise InputError("argument", f"the pointer for `{name}` is into another run's memory")
        self._state, self._function, self._binding = state, function, binding
        self._allocations: dict[Object, Allocation] = {}
        self._originals: dict[int, bytes] = {}
        self._storages = [Storage.holding(binding.regions[0].data)]
        self._storages += map(self._place, range(1, len(binding.regions)))
        for region, at, type_, number, offset in binding.relocations:
            target = binding.objects[number]
            address = (self._first_address(target) + offset) % (1 << state.sizes.bits(type_))
            pointer = Address(address, self._allocations[target])
            state.codecs[type_].write(self._storages[region], at, pointer)

    def _place(self, number: int) -> Storage:
        """Only the bytes between a region's objects are copied, however large the buffer is."""
        memory, region = self._state.memory, self._binding.regions[number]
        objects = [item for item in self._binding.objects if item.region == number]
        low = min(item.start for item in objects)
        high = max(item.start + item.size for item in objects)
        memory.charge(high - low)
        # In a browser `malloc` aligns a whole array only to 8, which is no fault of the program's.
        is_whole = region.align == NUMPY_ALIGNMENT
        start = region.address % _HOST_MALLOC_ALIGNMENT if is_whole else region.address
        skew = (start + low) % region.align
        base = memory.addresses.reserve(high - low + skew, region.align, objects[0].space) + skew
        storage, line = Storage.holding(region.data[low:high]), self._function.header.line
        if any(item.writable for item in objects):
            self._originals[number] = bytes(storage.data)
        passed = f"passed to `{self._function.name}` on line {line}"
        for item in objects:
            around = item.start, len(region.data) - item.start - item.size
            site = AllocationSite(
                item.name, "argument", line, passed, item.element, item.space, around
            )
            allocation = memory.adopt(site, base + item.start - low, item.size, storage)
            allocation.start, allocation.writable = item.start - low, item.writable
            self._allocations[item] = allocation
            if item.subscripts:
                allocation.subscripts = partial(self._subscripts, item)
        return storage

    def _first_address(self, item: Object) -> int:
        return self._allocations[item].base + item.first - item.start

    def _subscripts(self, item: Object, address: int, size: int) -> str | None:
        return item.subscripts and item.subscripts(address - self._first_address(item), size)

    def values(self) -> list[Value]:
        signature, codecs = self._function.signature, self._state.codecs
        placed = zip(signature.parameters, frame_offsets(signature, codecs.sizes), strict=False)
        return [codecs[parameter.type].read(self._storages[0], at) for parameter, at in placed]

    def decode(self, type_: Type, value: Value) -> Any:
        if isinstance(value, Storage):
            return decode(type_, self._state.sizes, partial(self._read_lanes, value))
        return decode(type_, self._state.sizes, lambda at, type_: self._lanes(value))

    def load(self, pointer: Pointer, type_: Type) -> Any:
        """What a pointer to the run's own memory points to."""
        owner = next(a for a in self._state.memory.addresses.live if a.name == pointer.object)
        return self.decode(type_, self._state.codecs[type_].read(owner.storage, pointer.offset))

    def undefined_bits(self) -> list[int]:
        """For each object, a mask of the bits with no value. They are written back as zeros."""
        placed = (self._allocations[item] for item in self._binding.objects)
        return [int.from_bytes(a.storage.undefined[a.start : a.start + a.size]) for a in placed]

    def update_boxes(self) -> None:
        readers = [partial(self._read_lanes, storage) for storage in self._storages]
        self._binding.update_boxes(self._state.sizes, readers.__getitem__)

    def write_back(self) -> None:
        for item, allocation in self._allocations.items():
            region, start = self._binding.regions[item.region], allocation.start
            for at in range(0, item.size if item.writable else 0, _CHUNK):
                chunk = slice(start + at, start + min(at + _CHUNK, item.size))
                old, new = self._originals[item.region][chunk], allocation.storage.data[chunk]
                if old != new:
                    region.write_changes(item.start + at, old, new)

    def _read_lanes(self, storage: Storage, at: int, type_: Type) -> list[object]:
        return self._lanes(self._state.codecs[type_].read(storage, at))

    def _lanes(self, value: Value) -> list[object]:
        assert value is not None and not isinstance(value, Storage)
        return list(map(self._lane, value if isinstance(value, tuple) else (value,)))

    def _lane(self, lane: Scalar) -> object:
        if isinstance(lane, Poison | Undefined):
            return Indeterminate("poison" if isinstance(lane, Poison) else "undef", lane.origin)
        if isinstance(lane, int):
            return lane
        owner = self._state.memory.owner(lane)
        if owner is None or owner is NOWHERE:
            return Pointer(None, lane.address) if lane.address else None
        bits = self._state.sizes.datalayout.pointer(owner.site.space).bits
        start = signed(lane.address - owner.base, bits)
        for item, allocation in self._allocations.items():
            if allocation is owner:
                offset = signed(lane.address - self._first_address(item), bits)
                view = partial(self._view, item, start, offset)
                return Pointer(owner.name, offset, item.value, read=view)
        return Pointer(owner.name, start, read=partial(copy_out, self._state, owner, start))

    def _view(self, item: Object, start: int, offset: int, layout: Strided) -> Any:
        check_result(self._allocations[item], start, layout)
        return self._binding.view(item, offset, layout)
