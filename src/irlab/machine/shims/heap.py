"""The allocators of C, C++ and Rust. An allocation never fails: past the limit the run ends."""

from irlab.errors import plural
from irlab.ir.instructions import Call
from irlab.machine.faults import FaultError, number, unsupported
from irlab.machine.memory.allocation import NOWHERE, Allocation, AllocationSite
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import NULL, Address, Integer, PointerValue, Value
from irlab.machine.shims.shim import Row, Shim
from irlab.machine.state import State

_MALLOC_ALIGNMENT = 16


class Heap(Shim):
    """The heap as one call sees it: the objects that it makes are named after its result."""

    releaser = "free"  # the only function that may release this family's blocks

    def __init__(self, name: str, call: Call, state: State) -> None:
        super().__init__(name, call, state)
        by = f"made by the `{name}` on line {self._line}"
        self._allocation_site = AllocationSite(call.name or name, "heap", self._line, by)
        self._freed = ("use-after-free", f"it was freed on line {self._line}")

    def _new(self, size: Integer, align: Integer | None = None, zeroed: bool = False) -> Address:
        if (align := definite(align, "the alignment")) is not None and align.bit_count() != 1:
            raise unsupported(f"`{self._name}` with an alignment of {number(align)}")
        size = definite(size, "the size")
        block = self._memory.allocate(
            self._allocation_site, size, align or _MALLOC_ALIGNMENT, zeroed
        )
        self._state.process.blocks[block] = (self.releaser, align)
        return Address(block.base, block)

    def malloc(self, size: Integer) -> Address:
        return self._new(size)

    def calloc(self, count: Integer, size: Integer) -> Value:
        return self._new(definite(count, "the count") * definite(size, "the size"), zeroed=True)

    def aligned_alloc(self, align: Integer, size: Integer) -> Value:
        is_weak = align in (1, 2, 4, 8)
        return self._new(size, _MALLOC_ALIGNMENT if is_weak else align)

    def posix_memalign(self, result: PointerValue, align: Integer, size: Integer) -> Value:
        self._store(self._call.arguments[0].type, self.aligned_alloc(align, size), result)
        return 0

    def strdup(self, text: PointerValue, most: Integer | None = None) -> Value:
        content = self._text(text, definite(most, "the length")) + b"\0"
        self._write(copy := self._new(len(content)), content)
        return copy

    def realloc(self, pointer: PointerValue, size: Integer) -> Value:
        old = self._owned(pointer)
        if old and definite(size, "the size") == 0:
            self._release(old)
            return NULL
        return self._move(old, self._new(size))

    def _move(self, old: Allocation | None, new: Address) -> Address:
        if old and new.object:
            new.object.storage.copy(0, old.storage, 0, min(new.object.size, old.size))
            self._memory.charge_for_moving(old.storage, old.size)
        self._release(old)
        return new

    def free(self, pointer: PointerValue) -> None:
        self._release(self._owned(pointer))

    def _release(self, block: Allocation | None) -> None:
        if block:
            self._memory.release(block, self._freed)
            self._state.process.blocks.pop(block, None)

    def _owned(self, pointer: PointerValue) -> Allocation | None:
        """The live heap object that starts at the pointer. `None` for null."""
        if (pointer := definite(pointer, f"the pointer given to `{self._name}`")).address == 0:
            return None
        allocation = self._memory.owner(pointer)
        if allocation is None or allocation is NOWHERE:
            message = f"`{self._name}` is given the address {pointer.address:#x}, of no object"
            raise FaultError("invalid-free", message)
        code, blocks = "invalid-free", self._state.process.blocks
        if allocation.site.kind != "heap" or pointer.address != allocation.base:
            problem = "which is not the start of a heap object"
        elif allocation.barrier:
            code, problem = "double-free", f"but {allocation.barrier[1]}"
        elif allocation in blocks and blocks[allocation][0] != self.releaser:
            problem = f"which only `{blocks[allocation][0]}` may release"
        else:
            return allocation
        given = f"`{self._name}` is given {allocation.place(pointer.address)}"
        raise FaultError(
            code, f"{given}, {problem}. {allocation.extent}", None, allocation.described()
        )

    def _owned_with(
        self, pointer: PointerValue, size: Integer | None, align: Integer | None
    ) -> Allocation | None:
        """C++ and Rust repeat a block's size and alignment when they release it."""
        if (block := self._owned(pointer)) is None:
            return None
        size, asked = definite(size, "the size"), self._state.process.blocks[block][1]
        if size is not None and size != block.size:
            problem = f"is told that `{block.name}` has {plural(size, 'byte')}"
        elif definite(align, "the alignment") != asked:
            problem = f"is not given the alignment that `{block.name}` was allocated with"
        else:
            return block
        raise FaultError(
            "invalid-free", f"`{self._name}` {problem}. {block.extent}", None, block.described()
        )


class New(Heap):
    """C++'s operators. The mangled name says which arguments there are."""

    releaser = "delete"

    def __init__(self, name: str, call: Call, state: State) -> None:
        brackets = "[]" if name[3] == "a" else ""
        super().__init__(("new" if name[2] == "n" else "delete") + brackets, call, state)
        self.releaser += brackets
        self._is_aligned, self._is_sized = "align_val_t" in name, name[6:7] in ("m", "j", "y")

    def new(self, size: Integer, *options: Integer) -> Value:
        return self._new(size, options[0] if self._is_aligned else None)

    def delete(self, pointer: PointerValue, *options: Integer) -> None:
        size = options[0] if self._is_sized and options else None
        align = options[-1] if self._is_aligned and options else None
        self._release(self._owned_with(pointer, size, align))


_NEW = "_Zn[wa][mjy]"
ROWS: list[Row] = [
    ("malloc", "p:i", Heap, Heap.malloc),
    ("calloc", "p:ii", Heap, Heap.calloc),
    ("aligned_alloc", "p:ii", Heap, Heap.aligned_alloc),
    ("posix_memalign", "i:pii", Heap, Heap.posix_memalign),
    ("realloc", "p:pi", Heap, Heap.realloc),
    ("free", "v:p", Heap, Heap.free),
    ("strdup", "p:p", Heap, Heap.strdup),
    ("strndup", "p:pi", Heap, Heap.strdup),
    (f"{_NEW}(RKSt9nothrow_t)?", "p:ip?", New, New.new),
    (f"{_NEW}St11align_val_t(RKSt9nothrow_t)?", "p:iip?", New, New.new),
    ("_Zd[la]Pv[mjy]?(St11align_val_t)?", "v:pi?i?", New, New.delete),
]
