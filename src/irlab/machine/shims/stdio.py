"""`printf`, `puts` and their kin. What goes to `stdout` or `stderr` is the run's output."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from irlab.ir.types import Float, Int, Ptr, Type
from irlab.machine.faults import FaultError, unsupported
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Address, Integer, PointerValue, Value
from irlab.machine.ops.floats import format_of
from irlab.machine.shims.formats import CONVERSION, Conversion, within_limit
from irlab.machine.shims.shim import Row, Shim, library_object, library_pointer
from irlab.machine.shims.stack import check_va_list
from irlab.machine.state import State
from irlab.sizes.rules import round_up, signed

_OUTPUTS = ("stdout", "stderr")
# Gives the next argument, which the conversion so spelled wants to be of this type.
Arguments: TypeAlias = Callable[[Type, str], Any]


class Printer(Shim):
    def _print(self, text: bytes) -> int:
        output = self._state.process.output
        within_limit(len(output) + len(text))
        output += text
        return len(text)


class Stdio(Printer):
    def _check_stream(self, stream: PointerValue) -> None:
        if self._memory.reach("write", stream, 1, 1, self._site)[0].name not in _OUTPUTS:
            raise unsupported(f"`{self._name}` to anything but `stdout` and `stderr`")

    def puts(self, text: PointerValue) -> Value:
        return self._print(self._text(text) + b"\n")

    def fputs(self, text: PointerValue, stream: PointerValue) -> Value:
        self._check_stream(stream)
        self._print(self._text(text))
        return 1

    def putchar(self, character: Integer) -> Value:
        self._print(bytes([byte := self._signed(character) & 0xFF]))
        return byte

    def fputc(self, character: Integer, stream: PointerValue) -> Value:
        self._check_stream(stream)
        return self.putchar(character)

    def fwrite(self, items: PointerValue, size: Integer, count: Integer, to: PointerValue) -> Value:
        self._check_stream(to)
        total = definite(size, "the size") * definite(count, "the count")
        return self._print(self._scan(items, (), total)) and count

    def unbuffered(self, *details: Value) -> Value:
        """There is no buffer to flush or to set."""
        return 0

    def printf(self, format_: PointerValue, *values: Value) -> Value:
        return self._print(self._formatted(format_, values))

    def fprintf(self, stream: PointerValue, format_: PointerValue, *values: Value) -> Value:
        self._check_stream(stream)
        return self.printf(format_, *values)

    def sprintf(self, to: PointerValue, format_: PointerValue, *values: Value) -> Value:
        self._write(to, (text := self._formatted(format_, values)) + b"\0")
        return len(text)

    def snprintf(
        self, to: PointerValue, size: Integer, format_: PointerValue, *values: Value
    ) -> Value:
        text = self._formatted(format_, values)
        if room := definite(size, "the size"):
            self._write(to, text[: room - 1] + b"\0")
        return len(text)

    def _formatted(self, format_: PointerValue, values: tuple[Any, ...]) -> bytes:
        take: Arguments
        if self._name.startswith("v"):
            check_va_list(self._name, self._state)
            take = partial(self._from_va_list, values[0])
        else:
            passed = self._call.arguments[len(self._call.arguments) - len(values) :]
            take = partial(self._from_call, zip((x.type for x in passed), values, strict=True))
        length = 0

        def convert(match: re.Match[str]) -> str:
            nonlocal length
            length = within_limit(length + len(text := self._converted(match, take)))
            self._memory.extra_steps += 8 + (len(text) >> 6)
            return text

        return CONVERSION.sub(convert, self._text(format_).decode("latin-1")).encode("latin-1")

    def _from_call(self, passed: Iterator[tuple[Type, Value]], wanted: Type, spelled: str) -> Value:
        type_, value = next(passed, (None, None))
        if type_ != wanted:
            given = f"`{type_}`" if type_ else "nothing more"
            takes = f"`{spelled}` in the format of this `{self._name}` takes `{wanted}`"
            raise FaultError("bad-call", f"{takes}, but the call passes {given}")
        return definite(value, f"what `{spelled}` prints")

    def _from_va_list(self, va_list: PointerValue, wanted: Type, spelled: str) -> Value:
        """`va_start` has left all the arguments in memory."""
        size = round_up(self._state.codecs[wanted].size, 8)
        following = self._load(Ptr(), va_list, 8)
        skipped = -following.address % size
        self._store(Ptr(), self._past(following, skipped + size), va_list, 8)
        value: Value = self._load(wanted, following, skipped)
        return value

    def _converted(self, match: re.Match[str], take: Arguments) -> str:
        spelled, kind, length, int_ = match[0], match["kind"], match["length"], self._bits("")

        def count(written: str) -> int:
            return signed(take(Int(int_), spelled), int_) if written == "*" else int(written or 0)

        width = count(match["width"])
        precision = -1 if match["precision"] is None else count(match["precision"])
        form = Conversion(kind, match["flags"], width, precision if precision >= 0 else None)
        match kind:
            case "d" | "i" | "u" | "x" | "X" | "o":
                bits = self._bits(length)
                value = take(Int(max(bits, int_)), spelled) % (1 << bits)
                return form.integer(signed(value, bits) if kind in "di" else value)
            case "f" | "F" | "e" | "E" | "g" | "G":
                type_ = self._long_double() if length == "L" else Float("double")
                return form.real(format_of(type_).decode(take(type_, spelled)))
            case "c" if not length:
                return form.padded(chr(take(Int(int_), spelled) & 0xFF))
            case "s" if not length:
                text = self._text(take(Ptr(), spelled), form.precision)
                return form.padded(text.decode("latin-1"))
            case "p":
                address = take(Ptr(), spelled).address
                return form.padded(hex(address) if address else "(nil)")
            case "%":
                return "%"
        raise unsupported(f"`{spelled}` in the format of `{self._name}`")

    def _bits(self, length: str) -> int:
        """Of the integer type that a length modifier names. `printf` itself returns an `int`."""
        word, int_ = self._size_type.bits, self._state.sizes.bits(self._call.type)
        long = 32 if "windows" in self._state.triple else max(word, 32)
        return {"hh": 8, "h": 16, "": int_, "l": long, "z": word, "t": word}.get(length, 64)

    def _long_double(self) -> Float:
        wide = (x.type for x in self._call.arguments if isinstance(x.type, Float))
        return next((type_ for type_ in wide if type_.bits > 64), Float("x86_fp80"))


def stream_variable(name: str, state: State) -> Address:
    """`stdout` is a variable that points to a `FILE`, whose inside is nobody's business."""
    return library_pointer(state, f"@{name}", library_object(state, name, bytes(216)))


ROWS: list[Row] = [
    ("puts", "i:p", Stdio, Stdio.puts),
    ("fputs", "i:pp", Stdio, Stdio.fputs),
    ("putchar", "i:i", Stdio, Stdio.putchar),
    ("fputc putc", "i:ip", Stdio, Stdio.fputc),
    ("fwrite", "i:piip", Stdio, Stdio.fwrite),
    ("fflush setbuf setvbuf", "[iv]:p.*", Stdio, Stdio.unbuffered),
    ("printf", "i:p.*", Stdio, Stdio.printf),
    ("fprintf", "i:pp.*", Stdio, Stdio.fprintf),
    ("sprintf", "i:pp.*", Stdio, Stdio.sprintf),
    ("snprintf", "i:pip.*", Stdio, Stdio.snprintf),
    ("vprintf", "i:pp", Stdio, Stdio.printf),
    ("vfprintf", "i:ppp", Stdio, Stdio.fprintf),
    ("vsprintf", "i:ppp", Stdio, Stdio.sprintf),
    ("vsnprintf", "i:pipp", Stdio, Stdio.snprintf),
]
