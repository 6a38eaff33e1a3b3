"""Rust's allocator, and the parts of `Vec` that an unoptimised crate borrows from `std`."""

from irlab.ir.instructions import Call
from irlab.ir.types import Ptr, Struct
from irlab.machine.faults import FaultError
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Address, Integer, PointerValue, Value, from_integer
from irlab.machine.shims.heap import Heap
from irlab.machine.shims.shim import Row
from irlab.machine.state import State


class RustHeap(Heap):
    releaser = "__rust_dealloc"

    def __init__(self, name: str, call: Call, state: State) -> None:
        is_vector = name.startswith("alloc::")
        super().__init__("Vec" if is_vector else name.removeprefix("__rustc::"), call, state)

    def alloc(self, size: Integer, align: Integer) -> Value:
        return self._new(size, align, zeroed=self._name.endswith("zeroed"))

    def dealloc(self, pointer: PointerValue, size: Integer, align: Integer) -> None:
        self._release(self._owned_with(pointer, size, align))

    def reallocate(
        self, pointer: PointerValue, old: Integer, align: Integer, new: Integer
    ) -> Value:
        return self._move(self._owned_with(pointer, old, align), self._new(new, align))

    # A `RawVec` is a capacity and a pointer, and a `Vec` has its length after those. Where no
    # alignment and size of an element are passed, the elements are bytes.

    def _buffer(self, capacity: Integer, align: Integer, size: Integer, zeroed: bool) -> Address:
        total = definite(capacity, "the capacity") * definite(size, "the size")
        if total >> self._size_type.bits - 1:
            raise FaultError("panic", "the program panics: capacity overflow")
        return self._new(total, align, zeroed) if total else from_integer(self._signed(align))

    def _grown(
        self, vector: PointerValue, capacity: Integer, align: Integer, size: Integer
    ) -> Value:
        used = self._load(self._size_type, vector) * definite(size, "the size")
        old = None
        if used:
            old = self._owned_with(self._load(Ptr(), vector, self._word_size), used, align)
        return self._move(old, self._buffer(capacity, align, size, zeroed=False))

    def allocate_in(
        self,
        result: PointerValue,
        capacity: Integer,
        zeroed: Integer,
        align: Integer,
        size: Integer,
    ) -> None:
        self._store(self._size_type, 0, result)  # `Ok`
        self._store(self._size_type, capacity if size else 0, result, self._word_size)
        buffer = self._buffer(capacity, align, size, bool(self._signed(zeroed)))
        self._store(Ptr(), buffer, result, 2 * self._word_size)

    def finish_grow(self, result: PointerValue, vector: PointerValue, *request: Integer) -> None:
        self._store(self._size_type, 0, result)  # `Ok`
        self._store(Ptr(), buffer := self._grown(vector, *request), result, self._word_size)
        assert isinstance(buffer, Address)
        self._store(
            self._size_type, buffer.object.size if buffer.object else 0, result, 2 * self._word_size
        )

    def grow(
        self,
        vector: PointerValue,
        length: Integer,
        more: Integer,
        align: Integer = 1,
        size: Integer = 1,
    ) -> Value:
        needed = definite(length, "the length") + definite(more, "the number to add")
        least = 8 if size == 1 else 4 if definite(size, "the size") <= 1024 else 1
        capacity = max(needed, least, 2 * self._load(self._size_type, vector))
        self._store(Ptr(), self._grown(vector, capacity, align, size), vector, self._word_size)
        self._store(self._size_type, capacity, vector)
        okay = (1 << self._size_type.bits - 1) + 1
        return self._state.codecs.assemble(Struct([self._size_type] * 2), (okay, 0))

    def grow_one(self, vector: PointerValue) -> None:
        self.grow(vector, self._load(self._size_type, vector), 1)

    def reserve(self, vector: PointerValue, more: Integer) -> None:
        length = self._load(self._size_type, vector, 2 * self._word_size)
        if length + definite(more, "the number to add") > self._load(self._size_type, vector):
            self.grow(vector, length, more)

    def drop(self, vector: PointerValue, align: Integer = 1, size: Integer = 1) -> None:
        self._grown(vector, 0, align, size)


_INNER = "alloc::raw_vec::RawVecInner"
ROWS: list[Row] = [
    ("(__rustc::)?__rust_alloc(_zeroed)?", "p:ii", RustHeap, RustHeap.alloc),
    ("(__rustc::)?__rust_dealloc", "v:pii", RustHeap, RustHeap.dealloc),
    ("(__rustc::)?__rust_realloc", "p:piii", RustHeap, RustHeap.reallocate),
    (f"{_INNER}::try_allocate_in.*", "v:piiii", RustHeap, RustHeap.allocate_in),
    (f"{_INNER}::finish_grow.*", "v:ppiii", RustHeap, RustHeap.finish_grow),
    (f"{_INNER}::grow_amortized.*", "s:piiii", RustHeap, RustHeap.grow),
    (f"{_INNER}::reserve::do_reserve_and_handle.*", "v:piiii", RustHeap, RustHeap.grow),
    (f"{_INNER}::deallocate.*", "v:pii", RustHeap, RustHeap.drop),
    ("alloc::raw_vec::RawVec<u8>::grow_one.*", "v:p", RustHeap, RustHeap.grow_one),
    ("alloc::raw_vec::RawVec<u8>::core::ops::drop::Drop.*", "v:p", RustHeap, RustHeap.drop),
    ("alloc::vec::Vec<u8>::reserve(::.*)?", "v:pi", RustHeap, RustHeap.reserve),
]
