"""Reads one instruction. Each reader starts just past the opcode and its flags."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from irlab.errors import InputError, abridged
from irlab.ir.instructions import (
    Access,
    Alloca,
    AtomicUpdate,
    Branch,
    Call,
    Compare,
    Instruction,
    Invoke,
    MemberAccess,
    Operand,
    Phi,
    Unknown,
)
from irlab.ir.parse.attributes import read_alignment, read_attributes
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.keywords import CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES, PREDICATES
from irlab.ir.parse.operands import (
    read_cast_type,
    read_flags,
    read_gep,
    read_operand,
    read_operands,
    read_untyped,
)
from irlab.ir.parse.types import (
    read_address_space,
    read_type,
    starts_type,
    undefined_type,
)
from irlab.ir.tokens import Span, canonical
from irlab.ir.types import (
    LABEL,
    VOID,
    Array,
    Definitions,
    FunctionType,
    Int,
    Named,
    Ptr,
    Struct,
    Type,
    lane_type,
    pointee_of,
    shaped_like,
)

_ORDERINGS = frozenset({"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"})
_OPERAND_COUNTS = {
    "fneg": 1,
    "freeze": 1,
    "extractelement": 2,
    "select": 3,
    "insertelement": 3,
    "shufflevector": 3,
}


class _Head(NamedTuple):
    """The first fields of every instruction."""

    opcode: str
    span: Span
    name: str | None
    flags: tuple[str, ...]


def read_instruction(
    cursor: Cursor, name: str | None, span: Span, definitions: Definitions
) -> Instruction:
    """Read from the opcode on. `name` and `span` are those of the whole statement."""
    if cursor.peek() == "getelementptr":
        return read_gep(cursor, name, span)
    head = _Head(cursor.take(), span, name, read_flags(cursor))
    if head.opcode in ("extractvalue", "insertvalue"):
        return _member_access(head, cursor, definitions)
    return _READERS.get(head.opcode, _unknown)(head, cursor)


def _read_pair(cursor: Cursor) -> tuple[Operand, Operand]:
    left = read_operand(cursor)
    cursor.expect(",", "between the operands")
    return left, read_untyped(cursor, left.type)


def _binary(head: _Head, cursor: Cursor) -> Instruction:
    pair = _read_pair(cursor)
    return Instruction(*head, pair[0].type, pair)


def _compare(head: _Head, cursor: Cursor) -> Compare:
    if cursor.peek() not in PREDICATES[head.opcode]:
        raise cursor.expected(f"a condition: {', '.join(sorted(PREDICATES[head.opcode]))}")
    predicate, pair = cursor.take(), _read_pair(cursor)
    return Compare(*head, shaped_like(pair[0].type, Int(1)), pair, predicate)


def _cast(head: _Head, cursor: Cursor) -> Instruction:
    operand = read_operand(cursor)
    return Instruction(*head, read_cast_type(cursor), (operand,))


def _listed(head: _Head, cursor: Cursor) -> Instruction:
    operands = read_operands(cursor, _OPERAND_COUNTS[head.opcode])
    first, last = operands[0].type, operands[-1].type
    results = {
        "select": last,
        "extractelement": lane_type(first),
        "shufflevector": shaped_like(last, lane_type(first)),
    }
    return Instruction(*head, results.get(head.opcode, first), operands)


def _member_access(head: _Head, cursor: Cursor, definitions: Definitions) -> MemberAccess:
    extracts = head.opcode == "extractvalue"
    operands = read_operands(cursor, 1 if extracts else 2)
    cursor.expect(",", "and the number of a member")
    reached, path = operands[0].type, list[int]()
    while not path or cursor.accept_comma():
        path.append(number := cursor.natural("the number of a member"))
        body = definitions.get(reached.text, reached)
        if isinstance(body, Struct) and number < len(body.fields):
            reached = body.fields[number]
        elif isinstance(body, Array) and number < body.count:
            reached = body.element
        elif isinstance(body, Named):
            raise undefined_type(body, head.span)
        else:
            raise head.span.error(f"`{abridged(reached)}` has no member {number}")
    result = reached if extracts else operands[0].type
    return MemberAccess(*head, result, operands, tuple(path), reached)


def _alloca(head: _Head, cursor: Cursor) -> Alloca:
    first = cursor.at
    allocated, type_span = read_type(cursor), cursor.since(first)
    align, pointer, count = 0, Ptr(), list[Operand]()
    while cursor.accept_comma():
        if cursor.accept("align"):
            align = read_alignment(cursor)
        elif cursor.peek() == "addrspace":
            pointer = Ptr(read_address_space(cursor))
        else:
            count = [read_operand(cursor)]
    return Alloca(*head, pointer, tuple(count), allocated, type_span, align)


def _load(head: _Head, cursor: Cursor) -> Access:
    first = cursor.at
    loaded, type_span = read_type(cursor), cursor.since(first)
    if cursor.peek() != "," and (pointee := pointee_of(loaded)):
        loaded, cursor.at = pointee, first  # before LLVM 3.7 only the pointer was written
    else:
        cursor.expect(",", "and the pointer to load from")
    pointer = read_operand(cursor)
    return Access(*head, loaded, (pointer,), loaded, type_span, _read_access_options(cursor))


def _store(head: _Head, cursor: Cursor) -> Access:
    value, pointer = read_operands(cursor, 2)
    return Access(*head, VOID, (pointer, value), *_stored(value), _read_access_options(cursor))


def _cmpxchg(head: _Head, cursor: Cursor) -> Access:
    operands = read_operands(cursor, 3)
    result = Struct([operands[1].type, Int(1)])
    return Access(*head, result, operands, *_stored(operands[1]), _read_access_options(cursor))


def _atomicrmw(head: _Head, cursor: Cursor) -> AtomicUpdate:
    operation, operands = cursor.take(), read_operands(cursor, 2)
    value, align = operands[1], _read_access_options(cursor)
    return AtomicUpdate(*head, value.type, operands, *_stored(value), align, operation)


def _fence(head: _Head, cursor: Cursor) -> Instruction:
    _read_access_options(cursor)
    return Instruction(*head, VOID, ())


def _stored(value: Operand) -> tuple[Type, Span]:
    return value.type, value.span._replace(stop=value.value_span.first)


def _read_access_options(cursor: Cursor) -> int:
    """Returns the alignment. The rest means nothing to one thread."""
    if cursor.accept("syncscope"):
        cursor.skip_group()
    read_flags(cursor, _ORDERINGS)
    if cursor.peek(1) == "align" and cursor.accept(","):
        cursor.take()
        return read_alignment(cursor)
    return 0


def _read_block_name(cursor: Cursor) -> str:
    if cursor.peek()[:1] != "%":
        raise cursor.expected("the name of a block, such as `%exit`")
    return canonical(cursor.take())


def _read_next_label(cursor: Cursor, after: str = ",") -> str:
    cursor.expect(after, "and then a label")
    cursor.expect("label", "before the name of a block")
    return _read_block_name(cursor)


def _ret(head: _Head, cursor: Cursor) -> Instruction:
    returns_nothing = cursor.peek(1) != "(" and cursor.accept("void")
    return Instruction(*head, VOID, () if returns_nothing else (read_operand(cursor),))


def _br(head: _Head, cursor: Cursor) -> Branch:
    if cursor.accept("label"):
        return Branch(*head, VOID, (), (_read_block_name(cursor),))
    condition = read_operand(cursor)
    return Branch(*head, VOID, (condition,), (_read_next_label(cursor), _read_next_label(cursor)))


def _switch(head: _Head, cursor: Cursor) -> Branch:
    operands, successors = [read_operand(cursor)], [_read_next_label(cursor)]
    cursor.expect("[", "to open the cases")
    while not cursor.accept("]"):
        operands.append(read_operand(cursor))
        successors.append(_read_next_label(cursor))
    return Branch(*head, VOID, tuple(operands), tuple(successors))


def _phi(head: _Head, cursor: Cursor) -> Phi:
    type_, operands, predecessors = read_type(cursor), [], []
    while cursor.accept("["):
        operands.append(read_untyped(cursor, type_))
        cursor.expect(",", "and the block that the value comes from")
        predecessors.append(_read_block_name(cursor))
        cursor.expect("]", "after the block")
        if cursor.peek(1) == "[":
            cursor.expect(",", "between the pairs")
    return Phi(*head, type_, tuple(operands), tuple(predecessors))


def _call(head: _Head, cursor: Cursor) -> Call | Unknown:
    result_attributes, written = read_attributes(cursor), read_type(cursor)
    if cursor.peek() == "asm":
        return _unknown(head, cursor)
    callee = read_untyped(cursor, Ptr())
    cursor.expect("(", "to open the arguments")
    arguments, attributes = [], []
    while not cursor.accept(")"):
        if cursor.accept("metadata"):  # only for debuggers and the optimiser
            while cursor.peek() not in (",", ")"):
                cursor.skip_group()
        else:
            type_ = read_type(cursor)
            attributes.append(read_attributes(cursor, type_))
            arguments.append(read_untyped(cursor, type_))
        if cursor.peek() != ")":
            cursor.expect(",", "or `)` after the argument")
    first = cursor.at
    while cursor.peek() not in (",", "", "to"):  # the function's attributes, and operand bundles
        is_bundle = cursor.peek() == "[" and cursor.peek(1)[:1] == '"'
        if cursor.peek()[0] == "@" or (starts_type(cursor.peek()) and not is_bundle):
            raise cursor.expected("the end of the call")
        cursor.skip_group()
    result = written.result if isinstance(written, FunctionType) else written
    operands, trailer = (*arguments, callee), cursor.since(first)
    return Call(*head, result, operands, tuple(attributes), result_attributes, trailer)


def _invoke(head: _Head, cursor: Cursor) -> Invoke | Unknown:
    if isinstance(call := _call(head, cursor), Unknown):
        return call
    successors = (_read_next_label(cursor, "to"), _read_next_label(cursor, "unwind"))
    return Invoke(**vars(call), successors=successors)


def _unknown(head: _Head, cursor: Cursor) -> Unknown:
    """Each local name is taken for an operand of the last type before it."""
    type_, operands = None, []
    while token := cursor.peek():
        if token[0] == "%" and type_ and not isinstance(type_, Named):
            operands.append(read_untyped(cursor, Ptr() if cursor.peek(1) == "(" else type_))
            type_ = None
            continue
        first = cursor.at
        with contextlib.suppress(InputError):
            type_ = read_type(cursor) if starts_type(token) else type_
        cursor.at = max(cursor.at, first + 1)
    values = tuple(operand for operand in operands if operand.type != LABEL)
    successors = tuple(operand.spelling for operand in operands if operand.type == LABEL)
    return Unknown(*head, VOID, values, successors)


_READERS: dict[str, Callable[[_Head, Cursor], Instruction]] = {
    **dict.fromkeys(INTEGER_OPCODES | FLOAT_OPCODES, _binary),
    **dict.fromkeys(CAST_OPCODES, _cast),
    **dict.fromkeys(_OPERAND_COUNTS, _listed),
    "icmp": _compare,
    "fcmp": _compare,
    "alloca": _alloca,
    "load": _load,
    "store": _store,
    "cmpxchg": _cmpxchg,
    "atomicrmw": _atomicrmw,
    "fence": _fence,
    "ret": _ret,
    "br": _br,
    "switch": _switch,
    "phi": _phi,
    "call": _call,
    "invoke": _invoke,
    "unreachable": lambda head, cursor: Instruction(*head, VOID, ()),
}
