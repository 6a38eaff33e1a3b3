"""Reads attributes, and the function headers that they stand in."""

from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.keywords import CONSTANT_WORDS, OPCODES
from irlab.ir.parse.operands import read_operand, read_untyped
from irlab.ir.parse.types import read_type, starts_type
from irlab.ir.signature import Attributes, Numbering, Parameter, Signature
from irlab.ir.tokens import Span, canonical
from irlab.ir.types import Type, pointee_of

_VALUE_WORDS = (
    CONSTANT_WORDS
    | OPCODES
    | {"true", "false", "splat", "asm", "blockaddress", "ptrauth", "dso_local_equivalent", "no_cfi"}
)


def read_signature(cursor: Cursor) -> Signature:
    """Read from just past `define` or `declare`, up to the end of the parameters."""
    while cursor.peek()[:1] == "!":
        cursor.take()
    attributes, result = read_attributes(cursor), read_type(cursor)
    name = canonical(cursor.take())
    cursor.expect("(", "after the function's name")
    numbering, parameters, variadic = Numbering(), [], False
    while not cursor.accept(")"):
        if not (variadic := cursor.accept("...")):
            type_ = read_type(cursor)
            its_attributes = read_attributes(cursor, type_)
            written = canonical(cursor.take()) if cursor.peek()[:1] == "%" else None
            parameters.append(Parameter(numbering.name(written), type_, its_attributes))
        if cursor.peek() != ")":
            cursor.expect(",", "or `)` after the parameter")
    trailer = Span(cursor.source, cursor.at, cursor.stop)
    return Signature(name, result, tuple(parameters), variadic, attributes, trailer)


def read_attributes(cursor: Cursor, of: Type | None = None) -> Attributes:
    """Read up to the next type, value or punctuation. `of` is the type that they follow."""
    spans, align, bounds, byval = {}, 0, None, None
    while _is_attribute(cursor.peek()):
        first, word = cursor.at, cursor.take()
        if word == "align":
            align = read_alignment(cursor)
        elif word == "range":
            bounds = _read_range(cursor)
        elif word == "byval" and cursor.peek() != "(" and pointee_of(of):
            byval = pointee_of(of)  # as older LLVMs wrote it
        elif word == "byval":
            cursor.expect("(", "after `byval`")
            byval = read_type(cursor)
            cursor.expect(")", "after the type")
        elif cursor.peek() == "(" or word == "cc" or cursor.accept("="):
            cursor.skip_group()
        spans[word] = cursor.since(first)
    return Attributes(spans, align, bounds, byval)


def read_alignment(cursor: Cursor) -> int:
    bracketed = cursor.accept("(")
    align = cursor.natural("an alignment in bytes")
    if align.bit_count() != 1 or align > 2**32:
        raise cursor.error("syntax", f"an alignment is a power of two up to 2^32, not {align}")
    if bracketed:
        cursor.expect(")", "after the alignment")
    return align


def _read_range(cursor: Cursor) -> tuple[int, int]:
    cursor.expect("(", "after `range`")
    low = read_operand(cursor)
    cursor.expect(",", "between the ends of the range")
    high = read_untyped(cursor, low.type)
    if not isinstance(low.value, int) or not isinstance(high.value, int):
        raise cursor.error("syntax", "the ends of a range are two integers")
    cursor.expect(")", "to close the range")
    return low.value, high.value


def _is_attribute(token: str) -> bool:
    if token in _VALUE_WORDS or token.startswith(('c"', "u0x", "s0x")) or starts_type(token):
        return False
    return token[:1].isalpha() or token[:1] == '"'
