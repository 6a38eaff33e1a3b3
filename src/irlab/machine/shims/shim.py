"""What the library's functions share. They reach memory as a `load` or a `store` does."""

import re
from collections.abc import Callable, Generator
from functools import lru_cache
from typing import Any, TypeAlias

from irlab.ir.instructions import Call
from irlab.ir.types import Int, Ptr, Type
from irlab.machine.memory.allocation import AllocationSite
from irlab.machine.memory.claims import AccessSite
from irlab.machine.memory.poison import definite, origin_at
from irlab.machine.memory.values import Address, PointerValue, Undefined, Value
from irlab.machine.state import Callback, State
from irlab.sizes.rules import signed

# Names, a pattern for their types, and a method with its class. In a pattern the result comes
# first: `p` is a pointer, `i` an integer, `f` a float, `s` a struct and `v` is void.
Row: TypeAlias = tuple[str, str, Any, Callable[..., Any]]


# A function that calls the program's own is a generator. It is sent each result.
Script: TypeAlias = Generator[Callback, Value, Value]


class Shim:
    """A family of functions, as one call of one of them sees it."""

    def __init__(self, name: str, call: Call, state: State) -> None:
        self._name, self._call, self._state, self._memory = name, call, state, state.memory
        self._line = call.span.line
        self._shown = name.removeprefix("llvm.").removesuffix(".inline")
        self._site = AccessSite(f"`{self._shown}`", call.span)
        self._size_type = Int(state.sizes.bits(Ptr()))
        self._word_size = self._size_type.bits // 8

    def _signed(self, value: Value, bits: int = 32) -> int:
        number = definite(value, f"a number given to `{self._shown}`")
        assert isinstance(number, int)
        return signed(number, bits)

    def _past(self, pointer: PointerValue, offset: int) -> Address:
        start = definite(pointer, f"a pointer given to `{self._shown}`")
        return start.moved_to(start.address + offset)

    def _load(self, type_: Type, pointer: PointerValue, offset: int = 0) -> Any:
        size, read, _ = self._state.codecs[type_]
        place = self._memory.touch("read", self._past(pointer, offset), size, 1, self._site)
        return self._definite(read(*place))

    def _load_i64(self, pointer: PointerValue, offset: int) -> int:
        return signed(self._load(Int(64), pointer, offset), 64)

    def _store(self, type_: Type, value: Value, pointer: PointerValue, offset: int = 0) -> None:
        size, _, write = self._state.codecs[type_]
        value = value % 256**size if isinstance(value, int) else value
        write(*self._memory.touch("write", self._past(pointer, offset), size, 1, self._site), value)

    def _write(self, pointer: PointerValue, content: bytes) -> None:
        if size := len(content):
            target, at = self._memory.touch("write", pointer, size, 1, self._site)
            target.fill(at, size, 0)
            target.data[at : at + size] = content

    def _copy(self, to: PointerValue, from_: PointerValue, size: int) -> None:
        source, start = self._memory.touch("read", from_, size, 1, self._site)
        target, at = self._memory.touch("write", to, size, 1, self._site)
        target.copy(at, source, start, size)

    def _text(self, pointer: PointerValue, most: int | None = None) -> bytes:
        """A C string, without its final zero."""
        return self._scan(pointer, (0,), most).removesuffix(b"\0")

    def _scan(
        self, pointer: PointerValue, stops: tuple[int, ...], most: int | None = None
    ) -> bytes:
        """The bytes up to and with the first of `stops`, but no more than `most`."""
        if most == 0:
            return b""
        source, offset = self._memory.reach("read", pointer, 1, 1, self._site)
        storage, start = source.storage, source.start + offset
        room = source.size - offset
        length = room + 1 if most is None else min(most, room + 1)
        if stops and (
            found := _any_of(stops).search(storage.data, start, start + min(length, room))
        ):
            length = found.end() - start
        masks = storage.undefined[start : start + min(length, room)]
        if unset := masks.lstrip(b"\0"):
            self._definite(
                self._state.codecs[Int(8)].read(storage, start + len(masks) - len(unset))
            )
        self._memory.touch("read", pointer, length, 1, self._site)
        return bytes(storage.data[start : start + length])

    def _definite(self, value: Value) -> Value:
        value = self._with_origin(value) if isinstance(value, Undefined) else value
        return definite(value, f"a byte that `{self._shown}` looks at")

    def _with_origin(self, byte: Undefined) -> Undefined:
        if byte.origin is None:
            span, message = self._call.span, f"`{self._shown}` read bits that were never set"
            byte.origin = origin_at(span, "uninitialised", message)
        return byte


@lru_cache
def _any_of(wanted: tuple[int, ...]) -> re.Pattern[bytes]:
    return re.compile(b"[%b]" % re.escape(bytes(wanted)))


def library_object(state: State, name: str, content: bytes) -> Address:
    """A variable that lies in the library, and not in the module."""
    site = AllocationSite(name, "global", None, "part of the standard library")
    allocation = state.memory.allocate(site, len(content), 16, defined=True)
    allocation.storage.data[:] = content
    return Address(allocation.base, allocation)


def library_pointer(state: State, name: str, target: Address) -> Address:
    size, _, write = state.codecs[Ptr()]
    variable = library_object(state, name, bytes(size))
    assert variable.object
    write(variable.object.storage, 0, target)
    return variable
