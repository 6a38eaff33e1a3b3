"""The functions that a module may call without defining them."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from inspect import isgeneratorfunction

from irlab.errors import abridged
from irlab.ir.instructions import Call
from irlab.ir.types import VOID, Float, Int, Ptr, Struct, Type
from irlab.machine.faults import FaultError, unsupported
from irlab.machine.memory.claims import AccessSite
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Address, Integer, Operation, PointerValue, Poison, Value
from irlab.machine.shims import (
    ctype,
    fortified,
    heap,
    iostream,
    lifecycle,
    mlir_runtime,
    numba_runtime,
    numbers,
    rust_heap,
    rust_panics,
    sorting,
    stack,
    std_string,
    stdio,
    strings,
)
from irlab.machine.shims.intrinsics import arithmetic, stem
from irlab.machine.shims.rust_names import rust_path
from irlab.machine.shims.shim import Row, Shim, library_object
from irlab.machine.state import State
from irlab.sizes.rules import signed

_NO_EFFECT = re.compile(
    r"llvm\.(dbg\.\w+|donothing|sideeffect|prefetch|va_end|fake\.use)"
    # These have no work to do: C++'s empty objects, and a Rust vector's bytes when it is dropped.
    r"|_ZNSt8ios_base4Init[CD]1Ev|_ZNSaIcE[CD][12]E.*|_ZNSt9exceptionD2Ev"
    r"|__rustc::__rust_no_alloc_shim.*|alloc::vec::Vec<u8>::core::ops::drop::Drop.*"
)


class Builtins(Shim):
    """Hints, and the intrinsics that compute a pointer."""

    def first(self, value: Value, *hints: Value) -> Value:
        return value

    def is_constant(self, value: Value) -> int:
        """As at -O0. A program must be right with either answer."""
        return 0

    def assume(self, holds: Integer) -> None:
        if not definite(holds, "what is assumed"):
            raise FaultError("assume", "the condition given to `llvm.assume` is false")

    def ptrmask(self, pointer: PointerValue, mask: Integer) -> Value:
        if not isinstance(pointer, Address) or type(mask) is Poison:
            return mask if type(mask) is Poison else pointer
        bits = self._bits(1)
        return pointer.moved_to(pointer.address & (definite(mask, "the mask") | -1 << bits))

    def load_relative(self, table: PointerValue, offset: Integer) -> Value:
        """Each entry is a difference of two `ptrtoint`s, so the target has been exposed."""
        state, site = self._state, AccessSite("`llvm.load.relative`", self._call.span, Int(32))
        size = 1 << state.sizes.bits(self._call.type)
        table = definite(table, "the table")
        start = table.address
        at = (start + signed(definite(offset, "the offset"), self._bits(1))) % size
        place = state.memory.touch("read", table.moved_to(at), 4, 1, site)
        distance = definite(state.codecs[Int(32)].read(*place), "the table's entry")
        assert isinstance(distance, int)
        address = (start + signed(distance, 32)) % size
        return Address(address, state.memory.addresses.exposed_at(address))

    def _bits(self, operand: int) -> int:
        return self._state.sizes.bits(self._call.operands[operand].type)


_ROWS: list[Row] = [
    *(*heap.ROWS, *strings.ROWS, *stdio.ROWS, *ctype.ROWS, *numbers.ROWS, *sorting.ROWS),
    *(*lifecycle.ROWS, *iostream.ROWS, *std_string.ROWS, *rust_heap.ROWS, *rust_panics.ROWS),
    *(*numba_runtime.ROWS, *mlir_runtime.ROWS, *stack.ROWS),
    ("llvm.expect", "i:ii", Builtins, Builtins.first),
    ("llvm.threadlocal.address", "p:p", Builtins, Builtins.first),
    ("llvm.is.constant", "i:.", Builtins, Builtins.is_constant),
    ("llvm.assume", "v:i", Builtins, Builtins.assume),
    ("llvm.ptrmask", "p:pi", Builtins, Builtins.ptrmask),
    ("llvm.load.relative", "p:pi", Builtins, Builtins.load_relative),
]
_FUNCTIONS = {name: row for row in _ROWS for name in row[0].split()}
_PATTERNS = [name for name in _FUNCTIONS if not re.fullmatch(r"[\w.:]+", name)]
_VARIABLES: dict[str, Callable[[str, State], Address]] = {
    **dict.fromkeys(("stdin", "stdout", "stderr"), stdio.stream_variable),
    **dict.fromkeys(iostream.STREAMS, iostream.stream_object),
    **dict.fromkeys(
        ("__libc_single_threaded", "_ZSt7nothrow", "__rust_no_alloc_shim_is_unstable"),
        lambda name, state: library_object(state, f"@{name}", b"\1"),
    ),
}


@lru_cache(maxsize=1024)
def _look_up(symbol: str) -> tuple[str, Row | None]:
    name = stem(symbol).strip('"')
    name = rust_path(name) or numba_runtime.C_NAMES.get(name, name)
    if name in _FUNCTIONS or name.isalnum() or name.startswith("llvm."):  # no pattern matches these
        return name, _FUNCTIONS.get(name)
    return name, next((_FUNCTIONS[each] for each in _PATTERNS if re.fullmatch(each, name)), None)


def calls_back(symbol: str) -> bool:
    """Whether the function gives a `Script` in place of its result."""
    _, row = _look_up(symbol)
    return row is not None and isgeneratorfunction(row[3])


def library_function(symbol: str, call: Call, state: State) -> Operation:
    (name, row), types = _look_up(symbol), [operand.type for operand in call.arguments]
    if _NO_EFFECT.fullmatch(name) and call.type == VOID:
        return lambda *operands: None
    if row:
        _, pattern, family, method = row
        spelled = f"{_letter(call.type)}:{''.join(map(_letter, types))}"
        keeps_its_type = method is not Builtins.first or types[:1] == [call.type]
        if re.fullmatch(pattern, spelled) and keeps_its_type:
            return _unsigned(partial(method, family(name, call, state)), call.type)
    elif found := (
        arithmetic(name, call, state.codecs)
        or fortified.checked_form(name, call, state, library_function)
    ):
        return found
    listed = abridged(", ".join(type_.text for type_ in types))
    shown = name if "::" in name else symbol
    called = f"{abridged(call.type)} {abridged(shown)}({listed})"
    is_libcxx = re.match(r"_ZNK?St3__1", name)
    why = "is in the compiled part of libc++" if is_libcxx else "the module does not define"
    raise unsupported(f"a `call` to `{called}`, which {why},")


def _unsigned(function: Operation, result: Type) -> Operation:
    """A shim may give a negative number, but a register holds none."""
    if not isinstance(result, Int):
        return function
    mask = (1 << result.bits) - 1
    return lambda *operands: value & mask if type(value := function(*operands)) is int else value


def _letter(type_: Type) -> str:
    letters = {Ptr: "p", Int: "i", Float: "f", Struct: "s"}
    return letters.get(type(type_), "v" if type_ == VOID else "?")


def link_variables(state: State) -> None:
    for name, define in _VARIABLES.items():
        state.constants.library[f"@{name}"] = partial(define, name, state)
