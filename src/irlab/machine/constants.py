"""The values of constants. A global becomes an object when a constant first names it."""

import re
import struct
from collections.abc import Callable

from irlab.errors import InputError, abridged, plural
from irlab.ir.instructions import Aggregate, Expression, GetElementPtr, Lanes, Operand, Splat
from irlab.ir.module import Module
from irlab.ir.tokens import MAX_DEPTH, Span
from irlab.ir.types import Array, Float, Int, Ptr, Struct, Vector
from irlab.machine.faults import FaultError, as_fault_error, unsupported
from irlab.machine.memory.allocation import Allocation, AllocationSite
from irlab.machine.memory.codec import Codecs
from irlab.machine.memory.objects import Memory
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import NULL, Address, Poison, Value, as_scalar
from irlab.machine.ops.arithmetic import operation
from irlab.machine.ops.floats import format_of
from irlab.machine.trace import Origin

# Where the IR names no alignment the target may choose one, and we choose generously.
DEFAULT_ALIGNMENT = 16
_HEX_PREFIXES = {"half": "0xH", "bfloat": "0xR", "x86_fp80": "0xK", "fp128": "0xL"}
_LARGEST_MARKED_FILLER = 2**16
_ESCAPE = re.compile(rb"\\([0-9a-fA-F]{2}|\\)")
_FILLERS = ("zeroinitializer", "undef", "poison")


class Constants:
    def __init__(self, module: Module, codecs: Codecs, memory: Memory) -> None:
        self._module, self._codecs, self._memory = module, codecs, memory
        self._sizes = codecs.sizes
        self._addresses: dict[str, Value] = {}
        # Makes each of the variables that the standard library defines.
        self.library: dict[str, Callable[[], Address]] = {}
        self._unfilled: list[tuple[Allocation, Operand, Span]] = []

    def value(self, operand: Operand, user: Span) -> Value:
        value = self._value(operand, user, 0)
        while self._unfilled:  # not by recursion: a list in globals may be any length
            self._fill(*self._unfilled.pop())
        return value

    def _value(self, operand: Operand, user: Span, depth: int) -> Value:
        if depth > MAX_DEPTH:
            raise FaultError("limit", f"a constant is nested deeper than the limit of {MAX_DEPTH}")
        written, body = operand.value, self._sizes.body(operand.type)
        size = self._codecs[operand.type].size
        if isinstance(written, int) and isinstance(body, Int):
            return written % (1 << body.bits)
        if isinstance(written, Lanes | Splat) and isinstance(body, Vector):
            listed = written.operands if isinstance(written, Lanes) else (written.operand,)
            repeats = body.count if isinstance(written, Splat) else 1
            if len(listed) * repeats == body.count and all(x.type == body.element for x in listed):
                lanes = (as_scalar(self._value(lane, user, depth + 1)) for lane in listed)
                return tuple(lanes) * repeats
        elif written in _FILLERS:
            return self._codecs.filled(operand.type, _filler(written, user))
        elif isinstance(body, Struct | Array):
            self._write(storage := Storage(size), 0, operand, user, depth)
            return self._codecs.seal(operand.type, storage)
        elif isinstance(written, GetElementPtr | Expression):
            expression = written.read() if isinstance(written, Expression) else written
            if expression.type == operand.type:
                operands = [self._value(x, user, depth + 1) for x in expression.operands]
                return operation(expression, self._codecs, self._memory)(*operands)
        elif isinstance(written, str) and isinstance(body, Ptr):
            if written == "null":
                return NULL
            if written[0] == "@":
                return self._fitted(self._address(written, user, depth), body)
        elif isinstance(written, str) and isinstance(body, Float) and written[0] in "+-0123456789":
            bits = _float_literal(written, body)
            if bits is not None:
                return bits
        raise self._mismatch(operand)

    def _fitted(self, pointer: Value, type_: Ptr) -> Value:
        if type(pointer) is Address and pointer.address >> self._sizes.bits(type_):
            raise unsupported(f"a global outside the address space of `{type_}`")
        return pointer

    def _mismatch(self, operand: Operand) -> InputError:
        span = operand.value_span
        shown = abridged(span.code, 40)
        return span.error(f"`{shown}` is no constant of type `{abridged(operand.type)}`")

    def _write(self, zeros: Storage, at: int, operand: Operand, user: Span, depth: int) -> None:
        """Write in place, since a global may be far larger than any value."""
        written, body = operand.value, self._sizes.body(operand.type)
        if not isinstance(body, Struct | Array):
            self._codecs[body].write(zeros, at, self._value(operand, user, depth + 1))
        elif written in _FILLERS:
            if cause := _filler(written, user):
                size = self._sizes.measure(body).store_size
                # Undefined bits are a fair stand-in for poison, and need no mark on each byte.
                zeros.fill(at, size, 0, 0xFF, cause if size <= _LARGEST_MARKED_FILLER else None)
        elif isinstance(written, str) and written[:2] == 'c"':
            text = _string_bytes(written)
            if body != Array(len(text), Int(8)):
                raise user.error(f"this string has {plural(len(text), 'byte')}, unlike its type")
            zeros.data[at : at + len(text)] = text
        elif not isinstance(written, Aggregate):
            raise self._mismatch(operand)
        else:
            places = self._sizes.members(body)
            for member in written.read_members():
                offset, type_ = next(places, (0, None))
                if member.type != type_:
                    raise self._mismatch(operand)
                self._write(zeros, at + offset, member, user, depth + 1)
            if next(places, None):
                raise self._mismatch(operand)

    def _address(self, name: str, user: Span, depth: int) -> Value:
        if name not in self._addresses:
            is_variable = name in self._module.globals
            self._addresses[name] = (
                self._variable(name, depth) if is_variable else self._function(name, user)
            )
        return self._addresses[name]

    def _function(self, name: str, user: Span) -> Address:
        function = self._module.functions.get(name) or self._module.declarations.get(name)
        if function is None:
            raise user.error(f"`{name}` is not defined or declared in this module")
        if "extern_weak" in function.signature.attributes.words:
            raise unsupported(f"the weak symbol `{name}`")
        line = function.header.line
        site = AllocationSite(name, "function", line, f"the function on line {line}")
        allocation = self._memory.allocate(site, 0, DEFAULT_ALIGNMENT)
        return Address(allocation.base, allocation)

    def _variable(self, name: str, depth: int) -> Value:
        variable = self._module.globals[name]
        if variable.kind == "alias" and variable.value:
            return self._value(variable.value, variable.span, depth + 4)
        if variable.value is None and name in self.library:
            return self.library[name]()
        if variable.kind == "ifunc" or "extern_weak" in variable.words:
            raise unsupported(f"the symbol `{name}`, which only a linker can resolve,")
        line = variable.span.line
        element, size, align = None, 0, DEFAULT_ALIGNMENT
        if variable.value:
            element, measure = variable.type, self._sizes.measure(variable.type)
            size, align = measure.size, max(align, measure.alignment.preferred)
        description = f"the {variable.kind} on line {line}"
        site = AllocationSite(name, "global", line, description, element, variable.space)
        allocation = self._memory.allocate(site, size, variable.align or align, defined=True)
        allocation.writable = variable.kind == "global"
        if variable.value:
            self._unfilled.append((allocation, variable.value, variable.span))
        else:
            reason = "the module only declares it, so its bytes are unknown"
            allocation.barrier = ("unsupported", reason)
        return Address(allocation.base, allocation)

    def _fill(self, allocation: Allocation, value: Operand, definition: Span) -> None:
        try:
            self._write(allocation.storage, 0, value, definition, 0)
        except (FaultError, InputError) as error:
            fault = as_fault_error(error)
            allocation.barrier = (fault.code, f"in its initial value, {fault.message}")


def _string_bytes(literal: str) -> bytes:
    """What `c"..."` stands for."""
    raw = literal[2:-1].encode(errors="replace")
    return _ESCAPE.sub(lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), raw)


def _filler(word: object, user: Span) -> Poison | Origin | None:
    if word == "zeroinitializer":
        return None
    origin = Origin(user.line, abridged(user.code, 400), f"{word}", f"it is written as `{word}`")
    return Poison(origin) if word == "poison" else origin


def _float_literal(text: str, type_: Float) -> int | None:
    form = format_of(type_)
    if text[:2] != "0x":
        return form.encode(float(text))
    if text[2] in "KLMHR":
        bits = int(text[3:], 16)
        if text[:3] != _HEX_PREFIXES.get(type_.text) or bits >> type_.bits:
            return None
        return bits >> 64 | bits % 2**64 << 64 if text[2] == "L" else bits  # low half first
    bits = int(text, 16)  # always the bits of a `double`
    if bits >> 64 or type_.text == "double":
        return None if bits >> 64 else bits
    value = struct.unpack("<d", bits.to_bytes(8, "little"))[0]
    if value != value and type_.text == "float":
        return bits >> 63 << 31 | form.infinity | bits >> 29 & 2**23 - 1
    return form.encode(value)
