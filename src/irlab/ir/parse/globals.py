"""Reads global variables and aliases."""

from typing import NamedTuple

from irlab.ir.instructions import Operand
from irlab.ir.parse.attributes import read_alignment
from irlab.ir.parse.keywords import OPCODES
from irlab.ir.parse.operands import read_operand, read_untyped
from irlab.ir.parse.statements import Statement
from irlab.ir.parse.types import read_address_space, read_type
from irlab.ir.tokens import Source, Span
from irlab.ir.types import Ptr, Space, Type

_KINDS = ("global", "constant", "alias", "ifunc")


class Global(NamedTuple):
    kind: str  # `global`, `constant`, `alias` or `ifunc`
    words: frozenset[str]  # those before the kind, such as its linkage
    type: Type
    value: Operand | None  # a variable that is only declared has none
    align: int
    space: Space
    span: Span


def read_global(statement: Statement, source: Source) -> Global:
    cursor, words = statement.cursor(source), set()
    space: Space = 0
    while cursor.peek() not in _KINDS:
        if not cursor.peek():
            raise cursor.expected("`global` or `constant`")
        if cursor.peek() == "addrspace":
            space = read_address_space(cursor)
        else:
            words.add(cursor.take())
    kind, type_, value = cursor.take(), read_type(cursor), None
    if kind in ("alias", "ifunc"):
        cursor.expect(",", "and what the name stands for")
        is_bare = cursor.peek() in OPCODES
        value = read_untyped(cursor, Ptr(space)) if is_bare else read_operand(cursor)
    elif not words & {"external", "extern_weak"}:
        value = read_untyped(cursor, type_)
    align = 0
    while token := cursor.take():
        if token == "align":
            align = read_alignment(cursor)
    return Global(kind, frozenset(words), type_, value, align, space, statement.span(source))
