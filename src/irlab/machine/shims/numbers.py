"""Numbers from text, from chance and from the clock, and those that come in two parts."""

import math
import re
import time
from collections import deque
from decimal import ROUND_05UP, Context
from fractions import Fraction

from irlab.ir.types import Float, Int, Ptr, Struct
from irlab.machine.faults import unsupported
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Integer, PointerValue, Value
from irlab.machine.ops.casts import integer_range
from irlab.machine.ops.floats import Number, format_of
from irlab.machine.shims.shim import Row, Shim

_DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"
_INTEGER = re.compile(rb"\s*([-+]?)(0x(?=[0-9a-f]))?")
_REAL = re.compile(rb"\s*[-+]?(0x|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)")
_TOKEN = re.compile(rb"\s*[-+]?(?:[eE][-+]|[\w.])*")
_ENOUGH_DIGITS = Context(200, ROUND_05UP)  # to tell which `float` is nearest


class Numbers(Shim):
    def _ended(self, text: PointerValue, length: int, end: PointerValue | None) -> None:
        if end and definite(end, "the place for the number's end").address:
            self._store(Ptr(), self._past(text, length), end)

    def _token(self, text: PointerValue) -> bytes:
        """As much as could be a number. What follows need not end in a zero."""
        source, offset = self._memory.reach("read", text, 1, 1, self._site)
        start = source.start + offset
        match = _TOKEN.match(source.storage.data, start, source.start + source.size)
        assert match
        return self._scan(text, (), match.end() - start + 1).lower()

    def strtol(
        self, text: PointerValue, end: PointerValue | None = None, base: Integer = 10
    ) -> Value:
        token, base = self._token(text), self._signed(base)
        if base not in (0, *range(2, 37)):
            raise unsupported(f"`{self._name}` with the base {base}")
        head = _INTEGER.match(token)
        assert head
        start = head.end() if base in (0, 16) else head.end(1)
        base = base or (16 if head[2] else 8 if token[start : start + 1] == b"0" else 10)
        stop = len(token) - len(token[start:].lstrip(_DIGITS[:base]))
        self._ended(text, stop if stop > start else 0, end)
        magnitude = int(token[start:stop].lstrip(b"0")[:200] or b"0", base)  # enough to overflow
        value = -magnitude if head[1] == b"-" else magnitude
        bits = self._state.sizes.bits(self._call.type)
        if "strtou" in self._name:
            return -1 if magnitude >> bits else value
        if self._name == "atoi":  # it truncates a `long`
            bits = max(bits, self._size_type.bits)
        least, most = integer_range(bits, True)
        return max(least, min(value, most))

    def strtod(self, text: PointerValue, end: PointerValue | None = None) -> Value:
        match = _REAL.match(self._token(text))
        if match and match[1] == b"0x":
            raise unsupported(f"`{self._name}` of a hexadecimal number")
        self._ended(text, match.end() if match else 0, end)
        assert isinstance(self._call.type, Float)
        value: Number = float(match[0]) if match else 0.0
        if match and self._name == "strtof" and value and math.isfinite(value):
            # By way of a `double` it would be rounded twice.
            value = Fraction(_ENOUGH_DIGITS.create_decimal(match[0].strip().decode()))
        return format_of(self._call.type).encode(value)

    def srand(self, seed: Integer) -> None:
        """This is glibc's generator, so that a program prints what it does on Linux."""
        words = [self._signed(seed) or 1]
        while len(words) < 31:
            words.append(16807 * words[-1] % (2**31 - 1))
        self._state.process.statics["rand"] = deque(words + words[:3], maxlen=31)
        for _ in range(310):
            self.rand()

    def rand(self) -> Value:
        if "rand" not in self._state.process.statics:
            self.srand(1)
        words: deque[int] = self._state.process.statics["rand"]
        words.append((words[0] + words[-3]) % 2**32)
        return words[-1] >> 1

    def time(self, copy: PointerValue) -> Value:
        now = int(time.time())
        if definite(copy, "the place for the time").address:
            self._store(self._call.type, now, copy)
        return now

    def split(self, x: Integer, second: PointerValue | None = None) -> Value:
        """C's functions store the second part, and the intrinsics return a pair."""
        type_ = self._call.arguments[0].type
        if not isinstance(type_, Float) or type_.bits > 64:
            raise unsupported(f"`{self._name}` of `{type_}`")
        form = format_of(type_)
        value = float(form.decode(definite(x, f"the number given to `{self._name}`")))
        if "frexp" in self._name:
            (fraction, rest), types = math.frexp(value), Struct([type_, Int(32)])
            parts = form.encode(fraction), rest % 2**32
        else:
            (fraction, whole), types = math.modf(value), Struct([type_, type_])
            parts = form.encode(fraction), form.encode(whole)
        if second is None:
            return self._state.codecs.assemble(types, parts)
        self._store(types.fields[1], parts[1], second)
        return parts[0]


ROWS: list[Row] = [
    ("atoi atol atoll", "i:p", Numbers, Numbers.strtol),
    ("strtol strtoll strtoul strtoull", "i:ppi", Numbers, Numbers.strtol),
    ("atof", "f:p", Numbers, Numbers.strtod),
    ("strtod strtof", "f:pp", Numbers, Numbers.strtod),
    ("srand srandom", "v:i", Numbers, Numbers.srand),
    ("rand random", "i:", Numbers, Numbers.rand),
    ("time", "i:p", Numbers, Numbers.time),
    ("frexp frexpf modf modff", "f:fp", Numbers, Numbers.split),
    ("llvm.frexp llvm.modf", "s:f", Numbers, Numbers.split),
]
