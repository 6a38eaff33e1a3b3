"""Values to bytes and back, with their poison, undefined bits and provenance."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from irlab.errors import abridged
from irlab.ir.types import Array, Float, Int, Ptr, Struct, Type, Vector
from irlab.machine.faults import MAX_LANES, MAX_VALUE_BYTES, FaultError, unsupported
from irlab.machine.memory.allocation import Allocation
from irlab.machine.memory.claims import Loan
from irlab.machine.memory.poison import split
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import (
    NULL,
    Address,
    Integer,
    PointerValue,
    Poison,
    Scalar,
    Undefined,
    Value,
    as_scalar,
    from_integer,
)
from irlab.machine.trace import Origin
from irlab.sizes.rules import Sizes
from irlab.values.encoding import lane_shifts


class Codec(NamedTuple):
    size: int
    read: Callable[[Storage, int], Value]
    write: Callable[..., None]  # takes the storage, the offset and a value of its type


class Codecs:
    """`expose` hears of each object whose address is read as anything but a whole pointer."""

    def __init__(self, sizes: Sizes, expose: Callable[[Allocation], None]) -> None:
        self.sizes, self._expose = sizes, expose
        self._order = sizes.datalayout.byte_order
        self._codecs: dict[str, Codec] = {}
        self._paddings: dict[str, bytes] = {}

    def __getitem__(self, type_: Type) -> Codec:
        if type_.text not in self._codecs:
            self._codecs[type_.text] = self._make(type_)
        return self._codecs[type_.text]

    def _make(self, type_: Type) -> Codec:
        body, measure = self.sizes.stored(type_), self.sizes.measure(type_)
        if measure.scalable:
            raise unsupported(f"the scalable type `{abridged(type_)}`")
        is_long = isinstance(body, Vector) and body.count > MAX_LANES
        if is_long or measure.store_size > MAX_VALUE_BYTES:
            message = f"a `{abridged(type_)}` is over the limit of 16 MiB or 65,536 lanes a value"
            raise FaultError("limit", message)
        if isinstance(body, Int | Float):
            return self._number(body.bits)
        if isinstance(body, Ptr):
            return self._pointer(self.sizes.bits(body))
        if isinstance(body, Vector):
            return self._packed(body) if self.sizes.bits(body.element) % 8 else self._vector(body)
        return self._aggregate(type_, measure.store_size)

    def _number(self, bits: int) -> Codec:
        size, mask, order = (bits + 7) // 8, (1 << bits) - 1, self._order
        zeros, from_bytes = bytes(size), int.from_bytes

        def read(storage: Storage, at: int) -> Value:
            end = at + size
            value = from_bytes(storage.data[at:end], order) & mask
            if storage.pages is None and storage.undefined[at:end] == zeros:
                return value
            unknown = from_bytes(storage.undefined[at:end], order) & mask
            cause = self._cause(storage.marks(at, size))
            if not unknown:
                return value
            return cause if isinstance(cause, Poison) else Undefined(value, unknown, cause)

        def write(storage: Storage, at: int, value: Integer) -> None:
            end = at + size
            if isinstance(value, int):
                storage.data[at:end] = value.to_bytes(size, order)
                storage.undefined[at:end] = zeros
                if storage.pages:
                    storage.clear_marks(at, size)
            elif type(value) is Poison:
                storage.fill(at, size, 0, 0xFF, value)
            else:
                self._write_bits(storage, at, size, value.bits, value.unknown, value.origin)

        return Codec(size, read, write)

    def _write_bits(
        self, storage: Storage, at: int, size: int, bits: int, unknown: int, mark: object
    ) -> None:
        masks = unknown.to_bytes(size, self._order)
        storage.data[at : at + size] = bits.to_bytes(size, self._order)
        storage.undefined[at : at + size] = masks
        if mark is not None or storage.pages:
            storage.set_marks(at, [mark if mask else None for mask in masks])

    def _cause(self, marks: Sequence[object]) -> Poison | Origin | None:
        cause: Poison | Origin | None = None
        for mark in filter(None, marks):
            if isinstance(mark, Allocation | Loan):
                self._expose(mark.object if isinstance(mark, Loan) else mark)
            elif isinstance(mark, Poison):
                cause = cause if isinstance(cause, Poison) else mark
            elif isinstance(mark, Origin):
                cause = cause or mark
        return cause

    def _pointer(self, bits: int) -> Codec:
        size, read_number, write_number = self._number(bits)
        order, zeros = self._order, bytes(size)

        def read(storage: Storage, at: int) -> Value:
            marks = storage.marks(at, size)
            owner, is_defined = marks[0], storage.undefined[at : at + size] == zeros
            if is_defined and marks.count(owner) == size:
                address = int.from_bytes(storage.data[at : at + size], order)
                if type(owner) is Allocation:
                    return Address(address, owner)
                if type(owner) is Loan:
                    return Address(address, owner.object, owner)
            value = read_number(storage, at)
            return from_integer(value) if type(value) is int else value

        def write(storage: Storage, at: int, value: PointerValue) -> None:
            if not isinstance(value, Address):
                write_number(storage, at, value)
            elif value is NULL or value.object is None:
                write_number(storage, at, value.address)
            else:
                storage.data[at : at + size] = value.address.to_bytes(size, order)
                storage.undefined[at : at + size] = zeros
                storage.set_marks(at, [value.loan or value.object] * size)

        return Codec(size, read, write)

    def _vector(self, vector: Vector) -> Codec:
        stride, read_lane, write_lane = self[vector.element]
        size = stride * vector.count

        def read(storage: Storage, at: int) -> Value:
            return tuple(
                [as_scalar(read_lane(storage, start)) for start in range(at, at + size, stride)]
            )

        def write(storage: Storage, at: int, lanes: tuple[Scalar, ...]) -> None:
            for number, lane in enumerate(lanes):
                write_lane(storage, at + number * stride, lane)

        return Codec(size, read, write)

    def _packed(self, vector: Vector) -> Codec:
        """Lanes that share bytes lie as the digits of one integer."""
        if isinstance(vector.element, Ptr):
            raise unsupported("a vector of pointers that are not whole bytes")
        width, order = self.sizes.bits(vector.element), self._order
        size, mask = (width * vector.count + 7) // 8, (1 << width) - 1
        shifts = lane_shifts(vector, self.sizes)

        def read(storage: Storage, at: int) -> Value:
            bits = int.from_bytes(storage.data[at : at + size], order)
            unknown = int.from_bytes(storage.undefined[at : at + size], order)
            cause = self._cause(storage.marks(at, size))

            def lane(value: int, unset: int) -> Integer:
                if not unset:
                    return value
                return cause if isinstance(cause, Poison) else Undefined(value, unset, cause)

            return tuple(lane(bits >> shift & mask, unknown >> shift & mask) for shift in shifts)

        def write(storage: Storage, at: int, lanes: tuple[Integer, ...]) -> None:
            bits = unknown = 0
            for shift, lane in zip(shifts, lanes, strict=True):
                value, unset = (0, mask) if type(lane) is Poison else split(lane)
                bits, unknown = bits | value << shift, unknown | unset << shift
            marks = [x if type(x) is Poison else x.origin for x in lanes if not isinstance(x, int)]
            self._write_bits(storage, at, size, bits, unknown, self._cause(marks))

        return Codec(size, read, write)

    def _aggregate(self, type_: Type, size: int) -> Codec:
        def read(storage: Storage, at: int) -> Value:
            return self.seal(type_, storage.part(at, size))

        return Codec(size, read, lambda storage, at, value: storage.copy(at, value, 0, size))

    def seal(self, type_: Type, value: Storage) -> Storage:
        """A struct or array in a register has nothing in its padding."""
        if b"\xff" in (padding := self._padding(type_)):
            merged = int.from_bytes(value.undefined) | int.from_bytes(padding)
            value.undefined[:] = merged.to_bytes(len(padding))
        return value

    def _padding(self, type_: Type) -> bytes:
        if type_.text not in self._paddings:
            body, measure = self.sizes.body(type_), self.sizes.measure(type_)
            if isinstance(body, Array) and measure.size:  # an empty one may have any count
                element = self._padding(body.element)
                mask = element.ljust(self.sizes.stride(body), b"\xff") * body.count
            elif isinstance(body, Struct):
                mask = b""
                for offset, member in self.sizes.members(body):
                    mask = mask.ljust(offset, b"\xff") + self._padding(member)
                mask = mask.ljust(measure.store_size, b"\xff")
            else:
                mask = bytes(measure.store_size)
            self._paddings[type_.text] = mask
        return self._paddings[type_.text]

    def assemble(self, struct: Struct, values: Iterable[Value]) -> Storage:
        assembled = Storage(self[struct].size, defined=False)
        for (offset, member), value in zip(self.sizes.members(struct), values, strict=True):
            self[member].write(assembled, offset, value)
        return assembled

    def filled(self, type_: Type, cause: Poison | Origin | None) -> Value:
        """All poison, all undefined since `cause`, or else all zero."""
        size, read, _ = self[type_]
        bytes_ = Storage(size)
        if cause is not None:
            bytes_.fill(0, size, 0, 0xFF, cause)
        return read(bytes_, 0)

    def flaw(self, type_: Type, value: Value) -> Poison | Undefined | None:
        """Whatever keeps a value from being well defined."""
        if type(value) is Storage:
            if value.undefined == self._padding(type_):
                return None
            cause = self._cause(value.marks(0, len(value.data)))
            return cause if isinstance(cause, Poison) else Undefined(0, 1, cause)
        lanes = value if type(value) is tuple else (value,)
        return next((lane for lane in lanes if isinstance(lane, Poison | Undefined)), None)
