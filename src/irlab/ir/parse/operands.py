"""Reads operands, constant expressions, and the GEP, which may be either an instruction or one."""

import re
from collections.abc import Iterator
from functools import partial

from irlab.errors import abridged
from irlab.ir.instructions import (
    Aggregate,
    Expression,
    GetElementPtr,
    Instruction,
    Lanes,
    Operand,
    Splat,
    Value,
)
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.keywords import (
    CAST_OPCODES,
    CONSTANT_WORDS,
    EXPRESSION_FLAGS,
    FLAGS,
    GEP_FLAGS,
    INTEGER_OPCODES,
    OPCODES,
)
from irlab.ir.parse.types import read_type, simple_type, starts_type
from irlab.ir.tokens import Span, canonical, is_name
from irlab.ir.types import Float, Int, Named, Ptr, Sizeless, Type, Vector, lane_type, shaped_like

_INTEGER = re.compile(r"-?\d{1,4000}", re.ASCII)
_HEX_INTEGER = re.compile(r"([us])0x([0-9a-fA-F]{1,3000})")
_FLOAT = re.compile(r"[-+]?\d+\.\d*([eE][-+]?\d+)?|0x[KLMHR]?[0-9a-fA-F]+", re.ASCII)


def is_expression(cursor: Cursor) -> bool:
    """Whether the opcode at the cursor starts a constant expression, and no instruction."""
    ahead = 1
    while cursor.peek(ahead) in EXPRESSION_FLAGS:
        ahead += 1
    return cursor.peek(ahead) == "("


def read_operand(cursor: Cursor, depth: int = 0) -> Operand:
    first, type_, token = cursor.at, simple_type(cursor.peek()), cursor.peek(1)
    # Nearly every operand is like `ptr %p` or `i32 1`, and these need no more checks.
    is_number = isinstance(type_, Int) and token.isascii() and token.isdigit() and len(token) < 20
    if type_ and (is_number or (token[:1] == "%" and is_name(token))):
        cursor.at += 2
        value = int(token) if is_number else canonical(token)
        return Operand(type_, value, cursor.since(first), cursor.since(first + 1))
    if is_name(cursor.peek()) and cursor.peek(1) in (",", ")", ""):
        raise cursor.error(
            "syntax",
            f"`{cursor.peek()}` has no type in front of it",
            "Each operand is a type and then a value, as in `ptr %p` or `i64 %i`.",
        )
    if _INTEGER.fullmatch(cursor.peek()):
        raise cursor.expected("a type", f"A number has a type too, as in `i32 {cursor.peek()}`.")
    # Without `_finish_operand`: at five frames a level, nested GEPs would overflow Python's stack.
    type_, value_first = read_type(cursor), cursor.at
    written = _read_value(cursor, type_, depth)
    return Operand(type_, written, cursor.since(first), cursor.since(value_first))


def read_operands(cursor: Cursor, count: int) -> tuple[Operand, ...]:
    operands = [read_operand(cursor)]
    while len(operands) < count:
        cursor.expect(",", "and another operand")
        operands.append(read_operand(cursor))
    return tuple(operands)


def read_untyped(cursor: Cursor, type_: Type) -> Operand:
    """An operand whose type was given earlier, such as the second one of an `add`."""
    return _finish_operand(cursor, type_, cursor.at, 0)


def _finish_operand(cursor: Cursor, type_: Type, first: int, depth: int) -> Operand:
    value_first = cursor.at
    value = _read_value(cursor, type_, depth)
    return Operand(type_, value, cursor.since(first), cursor.since(value_first))


def _read_value(cursor: Cursor, type_: Type, depth: int) -> Value:
    cursor.check_depth(depth)
    token = cursor.peek()
    if _is_of_another_type(token, type_):
        raise cursor.error(
            "syntax", f"`{abridged(token, 40)}` is no value of type `{abridged(type_)}`"
        )
    if is_name(token):
        return canonical(cursor.take())
    if (number := _integer(token)) is not None:
        cursor.take()
        return number
    if token in CONSTANT_WORDS or _FLOAT.fullmatch(token):
        return cursor.take()
    if token == "getelementptr" and is_expression(cursor):
        return read_gep(cursor, depth=depth + 1)
    if cursor.accept("splat"):
        cursor.expect("(", "after `splat`")
        splat = Splat(read_operand(cursor, depth + 1))
        cursor.expect(")", "to close the splat")
        return splat
    if token == "<" and cursor.peek(1) != "{":
        cursor.take()
        lanes = [read_operand(cursor, depth + 1)]
        while cursor.accept(","):
            lanes.append(read_operand(cursor, depth + 1))
        cursor.expect(">", "to close the vector")
        return Lanes(tuple(lanes))
    return _skip_constant(cursor, type_)


def _skip_constant(cursor: Cursor, type_: Type) -> Value:
    """Only a run needs what is inside these, and a table may be as long as the module."""
    token, first = cursor.peek(), cursor.at
    if token in ("[", "{", "<"):
        cursor.skip_group()
        return Aggregate(partial(_read_members, cursor.since(first)))
    if token[:2] == 'c"':
        return cursor.take()
    if (token in OPCODES and is_expression(cursor)) or token in ("blockaddress", "ptrauth"):
        while cursor.peek() not in ("(", ""):
            cursor.take()
    elif not (cursor.accept("dso_local_equivalent") or cursor.accept("no_cfi")):
        raise cursor.expected(f"a value after the type `{type_}`")
    cursor.skip_group()
    return Expression(partial(_read_expression, cursor.since(first)))


def _read_members(span: Span) -> Iterator[Operand]:
    cursor = Cursor(*span)
    cursor.accept("<")
    closer = "}" if cursor.take() == "{" else "]"
    while not cursor.accept(closer):
        yield read_operand(cursor)
        if cursor.peek() != closer:
            cursor.expect(",", f"or `{closer}` after the member")


def _read_expression(span: Span) -> Instruction:
    cursor = Cursor(*span)
    opcode, flags = cursor.take(), read_flags(cursor)
    if opcode not in CAST_OPCODES | INTEGER_OPCODES:
        message = f"the constant `{abridged(span.text)}` is not supported"
        raise span.error(message, code="unsupported")
    cursor.expect("(", "to open the constant expression")
    operands = read_operands(cursor, 1 if opcode in CAST_OPCODES else 2)
    type_ = read_cast_type(cursor) if opcode in CAST_OPCODES else operands[0].type
    cursor.expect(")", "to close the constant expression")
    return Instruction(opcode, span, None, flags, type_, operands)


def read_flags(cursor: Cursor, known: frozenset[str] = FLAGS) -> tuple[str, ...]:
    flags = []
    while cursor.peek() in known:
        flags.append(cursor.take())
    return tuple(dict.fromkeys(flags))


def read_cast_type(cursor: Cursor) -> Type:
    cursor.expect("to", "and the type to convert to")
    return read_type(cursor)


def _is_of_another_type(token: str, type_: Type) -> bool:
    """Whether a value that starts with this token cannot have this type."""
    if token[:1] == "%" or isinstance(type_, Named | Sizeless):
        return False
    if token[:1] == "@" or token == "null":
        return not isinstance(type_, Ptr)
    if token in ("true", "false"):
        return type_.text != "i1"
    if token in ("[", "{", "<", "none", "splat") or token[:2] == 'c"':
        return isinstance(type_, Int | Float | Ptr)
    if _INTEGER.fullmatch(token) or _HEX_INTEGER.fullmatch(token):
        return not isinstance(type_, Int)
    return not isinstance(type_, Float) and bool(_FLOAT.fullmatch(token))


def _integer(token: str) -> int | None:
    if _INTEGER.fullmatch(token):
        return int(token)
    if match := _HEX_INTEGER.fullmatch(token):
        number = int(match[2], 16)
        # LLVM takes the highest bit that is set in an `s0x` literal for its sign.
        return number - (1 << number.bit_length()) if match[1] == "s" and number else number
    return {"true": 1, "false": 0}.get(token)


def read_gep(
    cursor: Cursor, name: str | None = None, span: Span | None = None, depth: int = 0
) -> GetElementPtr:
    """Read from the `getelementptr` on. `name` and `span` are those of its statement."""
    first = cursor.at
    opcode, opcode_span = cursor.take(), cursor.since(first)
    flags = read_flags(cursor, GEP_FLAGS)
    if cursor.accept("inrange"):
        cursor.skip_group()
    bracketed = cursor.accept("(")
    source_type, type_span, base = _read_source_and_base(cursor, depth)
    operands = [base]
    while cursor.accept_comma():
        cursor.accept("inrange")  # until LLVM 18 it marked an index
        operands.append(read_operand(cursor, depth))
    if bracketed:
        cursor.expect(")", "to close the constant expression")
    elif cursor.peek() not in (",", "") and not _starts_unknown_instruction(cursor):
        raise cursor.expected("`,` before the next index")
    shape = next((x.type for x in operands if isinstance(x.type, Vector)), base.type)
    return GetElementPtr(
        opcode,
        span if span and not bracketed else cursor.since(first),
        None if bracketed else name,
        flags,
        shaped_like(shape, lane_type(base.type)),
        tuple(operands),
        source_type,
        type_span,
        opcode_span,
        bracketed,
    )


def _read_source_and_base(cursor: Cursor, depth: int) -> tuple[Type, Span, Operand]:
    first = cursor.at
    written, type_span = read_type(cursor), cursor.since(first)
    if cursor.accept(","):
        return written, type_span, read_operand(cursor, depth)
    if not isinstance(pointer := lane_type(written), Ptr):
        raise cursor.expected("`,` and then the pointer")
    if pointer.pointee is None:
        raise cursor.error(
            "syntax",
            "this GEP has no source type, and `ptr` does not say what to step over",
            "Name the type first, as in `getelementptr i32, ptr %p, i64 1`.",
        )
    return pointer.pointee, type_span, _finish_operand(cursor, written, first, depth)


def _starts_unknown_instruction(cursor: Cursor) -> bool:
    """A statement takes in the instructions after it that have no result and an unknown opcode."""
    word, line_of = cursor.peek(), cursor.source.line_of
    is_word = word.isidentifier() and not starts_type(word)
    return is_word and starts_type(cursor.peek(1)) and line_of(cursor.at) > line_of(cursor.at - 1)
