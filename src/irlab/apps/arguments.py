"""A function's arguments, from the words of a command."""

import re
import struct
from collections.abc import Mapping, Sequence
from typing import Any

from irlab.errors import InputError, abridged
from irlab.ir.parse.types import simple_type
from irlab.ir.signature import Parameter, Signature
from irlab.ir.types import Float, Int, Ptr
from irlab.values.binding import check_count
from irlab.values.pointers import Box, Elements

# The letters by which both `struct` and NumPy know these types.
FORMATS = {"i8": "b", "i16": "h", "i32": "i", "i64": "q", "half": "e", "float": "f", "double": "d"}
_ARRAY = re.compile(rf"({'|'.join(FORMATS)})(?:\[(\d{{1,8}})\]|:(.+))")


def read_values(
    signature: Signature, words: Sequence[str], variables: Mapping[str, Any], byte_order: str
) -> list[Any]:
    """`variables` are a notebook's, which a word may name."""
    parameters = signature.parameters
    if signature.name == "@main" and not words and [p.type for p in parameters] == [Int(32), Ptr()]:
        return [1, Box("[2 x ptr]", (Elements(Int(8), bytearray(b"main\0")), None))]
    check_count(signature, words)
    return [
        variables[word] if word in variables else _read(word, parameter, byte_order)
        for word, parameter in zip(words, parameters, strict=True)
    ]


def _read(word: str, parameter: Parameter, byte_order: str) -> Any:
    type_ = parameter.type
    try:
        if isinstance(type_, Int | Float):
            return _number(word, isinstance(type_, Float))
        if isinstance(type_, Ptr):
            return None if word in ("null", "0") else _array(word, byte_order)
        numbers = re.findall(r"[^\s,<>\[\]{}()]+", word)
        return [_number(text, not re.fullmatch(r"-?\d+", text)) for text in numbers]
    except (ValueError, OverflowError, struct.error):
        wanted = "an integer" if isinstance(type_, Int) else "a number"
        if not isinstance(type_, Int | Float):
            wanted = "numbers with commas between them"
        if isinstance(type_, Ptr):
            wanted = "`null`, or an array such as `i32:1,2,3`, or `double[8]` for eight zeros"
        message = f"`{type_} {parameter.name}` takes {wanted}, not `{abridged(word, 40)}`"
        raise InputError("argument", message) from None


def _number(word: str, is_float: bool) -> int | float:
    if is_float:
        return float(word)
    truth = {"true": 1, "false": 0}.get(word)
    return int(word, 0 if re.match("-?0[xXbo]", word) else 10) if truth is None else truth


def _array(word: str, byte_order: str) -> Elements:
    if not (match := _ARRAY.fullmatch(word)) or not (type_ := simple_type(match[1])):
        raise ValueError(word)
    if match[2]:
        return Elements(type_, bytearray(int(match[2]) * struct.calcsize(FORMATS[match[1]])))
    numbers = [_number(part.strip(), isinstance(type_, Float)) for part in match[3].split(",")]
    packing = f"{'>' if byte_order == 'big' else '<'}{len(numbers)}{FORMATS[match[1]]}"
    return Elements(type_, bytearray(struct.pack(packing, *numbers)))
