"""Numba's runtime. A `meminfo` holds a count of references and a pointer to the data."""

from typing import Any

from irlab.ir.instructions import Call
from irlab.ir.types import Int, Ptr
from irlab.machine.faults import unsupported
from irlab.machine.memory.allocation import AllocationSite
from irlab.machine.memory.poison import definite
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import NULL, Address, Integer, PointerValue, Value
from irlab.machine.shims.heap import Heap
from irlab.machine.shims.shim import Row
from irlab.machine.state import State

# Numba's own copies of the C library's functions.
C_NAMES = {
    f"numba_{name}{suffix}": name.replace("gamma", "tgamma") + suffix
    for name in ("gamma", "frexp", "ldexp")
    for suffix in ("", "f")
}
_COUNT_AT, _DATA_AT, _MEMINFO_SIZE = 0, 8, 16
_WORD = Int(64)


class NumbaRuntime(Heap):
    """Destructors are not run, so the arrays in a list are never freed."""

    def __init__(self, name: str, call: Call, state: State) -> None:
        super().__init__(name, call, state)
        self._word, self._pointer = state.codecs[_WORD], state.codecs[Ptr()]
        line = call.span.line
        self._meminfo = AllocationSite("meminfo", "heap", line, f"made by Numba on line {line}")
        kind = "new array" if "aligned" in name else "new block"
        self._allocation_site = self._meminfo._replace(name=kind)
        self._freed = ("use-after-free", f"Numba freed it on line {line}")

    def new(self, size: Integer, destructor: Value = None) -> Value:
        return self.new_aligned(size, 16)

    def new_aligned(self, size: Integer, align: Integer) -> Value:
        block = self._memory.allocate(self._meminfo, _MEMINFO_SIZE, 8)
        meminfo, data = Address(block.base, block), self._new(size, align)
        self._word.write(self._members(meminfo), _COUNT_AT, 1)
        self._pointer.write(self._members(meminfo), _DATA_AT, data)
        return meminfo

    def data(self, meminfo: PointerValue) -> Address:
        data = self._pointer.read(self._members(meminfo), _DATA_AT)
        assert isinstance(data, Address)
        return data

    def replace_data(self, meminfo: PointerValue, size: Integer) -> Value:
        """The old block stays, until the caller frees it."""
        data = self._new(size)
        self._pointer.write(self._members(meminfo), _DATA_AT, data)
        return data

    def resize_data(self, meminfo: PointerValue, size: Integer) -> Value:
        data = self.realloc(self.data(meminfo), size)
        self._pointer.write(self._members(meminfo), _DATA_AT, data)
        return data

    def free_data(self, meminfo: PointerValue, data: PointerValue) -> None:
        self.free(data)
        if definite(data, "the data").address == self.data(meminfo).address:
            self._pointer.write(self._members(meminfo), _DATA_AT, NULL)

    def incref(self, meminfo: PointerValue, change: int = 1) -> None:
        """An array that has no owner has a null `meminfo`."""
        if not (meminfo := definite(meminfo, "the `meminfo`")).address:
            return
        members = self._members(meminfo)
        count = self._word.read(members, _COUNT_AT)
        assert isinstance(count, int)
        self._word.write(members, _COUNT_AT, count + change)
        if count + change == 0:
            for block in (self.data(meminfo).object, self._memory.owner(meminfo)):
                self._release(None if block is None or block.barrier else block)

    def decref(self, meminfo: PointerValue) -> None:
        self.incref(meminfo, -1)

    def reshape(self, *operands: Any) -> Value:
        """The strides of a new shape, if it needs no copy. Numba has this routine from NumPy."""
        import numpy as np

        rank, sizes, strides, new_rank, new_sizes, new_strides, itemsize, is_fortran = (
            definite(operand, f"an argument of {self._site.what}") for operand in operands
        )
        layout = self._words(sizes, rank), self._words(strides, rank)
        array = np.lib.stride_tricks.as_strided(np.empty(1, f"V{itemsize}"), *layout)
        shape = self._words(new_sizes, new_rank)
        try:
            view = array.reshape(shape, order="F" if is_fortran else "C", copy=False)
        except ValueError:
            return 0
        for number, stride in enumerate(view.strides):
            self._store(_WORD, stride % 2**64, new_strides, 8 * number)
        return 1

    def _words(self, pointer: PointerValue, count: int) -> list[int]:
        return [self._load_i64(pointer, 8 * n) for n in range(count)]

    def _members(self, meminfo: PointerValue) -> Storage:
        """Checked, but left out of the accesses: they are the runtime's own."""
        block, _ = self._memory.reach("read", meminfo, _MEMINFO_SIZE, 1, self._site)
        if block.site.name != self._meminfo.name:
            raise unsupported(f"{self._site.what} of a `meminfo` that Numba did not make")
        return block.storage


ROWS: list[Row] = [
    ("NRT_Allocate", "p:i", Heap, Heap.malloc),
    ("NRT_Free", "v:p", Heap, Heap.free),
    ("NRT_incref", "v:p", NumbaRuntime, NumbaRuntime.incref),
    ("NRT_decref", "v:p", NumbaRuntime, NumbaRuntime.decref),
    ("NRT_MemInfo_(alloc|new_varsize)(_dtor)?", "p:ip?", NumbaRuntime, NumbaRuntime.new),
    ("NRT_MemInfo_alloc_aligned", "p:ii", NumbaRuntime, NumbaRuntime.new_aligned),
    ("NRT_MemInfo_data_fast", "p:p", NumbaRuntime, NumbaRuntime.data),
    ("NRT_MemInfo_varsize_alloc", "p:pi", NumbaRuntime, NumbaRuntime.replace_data),
    ("NRT_MemInfo_varsize_realloc", "p:pi", NumbaRuntime, NumbaRuntime.resize_data),
    ("NRT_MemInfo_varsize_free", "v:pp", NumbaRuntime, NumbaRuntime.free_data),
    ("numba_attempt_nocopy_reshape", "i:ippippii", NumbaRuntime, NumbaRuntime.reshape),
]
