"""Spells MLIR's constant attributes as LLVM IR does."""

import math
import re
import struct
from collections.abc import Iterator
from itertools import repeat

from irlab.errors import InputError, abridged
from irlab.ir.tokens import check_size
from irlab.ir.types import Array, Float, Int, Type, Vector

_NUMBER = r"true|false|0x[\dA-Fa-f]{1,300}|[-+]?\d{1,300}(?:\.\d*(?:[eE][-+]?\d+)?)?"
_SCALAR = re.compile(rf"({_NUMBER})\s*(?::\s*\w+)?", re.ASCII)
_DENSE = re.compile(r'dense<(?:"0x((?:[\dA-Fa-f]{2})++)"|([^<>"]*+))>.*', re.DOTALL | re.ASCII)
_ESCAPES = {r"\n": r"\0A", r"\t": r"\09", r"\"": r"\22", r"\\": r"\5C"}
_FLOAT_FORMATS = {"half": ">e", "float": ">f", "double": ">d"}


def constant(text: str, type_: Type) -> str:
    """Raises an `InputError` that has no place."""
    if text[:1] == '"':
        return f"c{_escaped(text)}"
    if not (dense := _DENSE.fullmatch(text)):
        return _scalar(text, type_)
    count, lane = 1, type_
    while isinstance(lane, Array | Vector):
        count, lane = count * lane.count, lane.element
    written = _from_bytes(dense[1], lane) if dense[1] else re.findall(r"[^][,\s]+", dense[2])
    lanes = [_scalar(one, lane) for one in written]
    if len(lanes) not in (1, count):
        raise InputError("syntax", f"`{abridged(type_)}` has {count} elements, not {len(lanes)}")
    if not count or set(lanes) <= {"0", "0.0", "false"}:
        return "zeroinitializer"
    check_size(count * (len(lanes[0]) + len(lane.text) + 3))
    return _aggregate(type_, iter(lanes) if lanes[1:] else repeat(lanes[0]))


def type_of_string(text: str) -> Type:
    return Array(len(re.sub(r"\\..", ".", _escaped(text)[1:-1]).encode()), Int(8))


def _escaped(text: str) -> str:
    return re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], escape[0]), text)


def _from_bytes(digits: str, lane: Type) -> list[str]:
    """MLIR writes a long table as its little-endian bytes."""
    if not isinstance(lane, Int | Float) or lane.bits % 8:
        raise _unreadable(digits, lane)
    data, size = bytes.fromhex(digits), lane.bits // 8
    return [f"0x{data[at : at + size][::-1].hex()}" for at in range(0, len(data), size)]


def _aggregate(type_: Type, lanes: Iterator[str]) -> str:
    if not isinstance(type_, Array | Vector):
        return next(lanes)
    element = type_.element
    members = ", ".join([f"{element} {_aggregate(element, lanes)}" for _ in range(type_.count)])
    return f"[{members}]" if isinstance(type_, Array) else f"<{members}>"


def _scalar(text: str, type_: Type) -> str:
    number = match[1] if (match := _SCALAR.fullmatch(text)) else ""
    try:
        if isinstance(type_, Int):
            is_hex = number.startswith("0x")
            return number if number in ("true", "false") else str(int(number, 16 if is_hex else 10))
        if type_.text == "bfloat":
            return _bfloat(number)
        format_ = _FLOAT_FORMATS[type_.text]
        if number.startswith("0x"):
            bits = int(number, 16).to_bytes(struct.calcsize(format_))
        else:
            bits = struct.pack(format_, float(number))
    except (KeyError, ValueError, OverflowError):
        raise _unreadable(text, type_) from None
    # LLVM takes a decimal only if it is exact, and spells the rest as the bits of a double.
    (value,) = struct.unpack(format_, bits)
    if math.isfinite(value) and "e" not in repr(value):
        return repr(value)
    return f"0x{struct.pack('>d', value).hex().upper()}"


def _bfloat(number: str) -> str:
    if number.startswith("0x"):
        return f"0xR{int(number, 16):04X}"
    bits = int.from_bytes(struct.pack(">f", float(number)))
    return f"0xR{(bits + 0x7FFF + (bits >> 16 & 1)) >> 16:04X}"  # to the nearest, or the even


def _unreadable(text: str, type_: Type) -> InputError:
    message = f"`{abridged(text, 40)}` cannot be read as a constant of type `{abridged(type_)}`"
    return InputError("syntax", message)
