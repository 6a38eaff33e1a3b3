"""Cuts tokens into statements without understanding them, so unknown IR passes through."""

from collections.abc import Iterator
from itertools import compress, count
from typing import NamedTuple

from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.keywords import CALL_PREFIXES, OPCODES, TOP_LEVEL
from irlab.ir.parse.operands import is_expression
from irlab.ir.tokens import CLOSERS, OPENERS, Source, Span, canonical

_STRUCTURAL = OPENERS | CLOSERS | TOP_LEVEL | OPCODES | CALL_PREFIXES | {"="}
_BEFORE_AN_INNER_OPCODE = CALL_PREFIXES | {"=", "atomicrmw", "volatile"}


class Statement(NamedTuple):
    """An instruction, a label, a function's header or closing brace, or a top-level entity."""

    name: str | None  # what stands before `=`
    keyword: str  # the first word after it: an opcode, `type`, `define`, `}`, a label...
    first: int
    keyword_at: int
    stop: int

    @property
    def label(self) -> str | None:
        """If it starts a block, that block's name, as a branch spells it."""
        return canonical(f"%{self.keyword[:-1]}") if self.keyword[-1] == ":" else None

    @property
    def defines_local(self) -> bool:
        """Whether it gives a value a name such as `%x`, whatever its opcode."""
        return self.name is not None and self.name[0] == "%" and self.keyword != "type"

    def span(self, source: Source) -> Span:
        return Span(source, self.first, self.stop)

    def cursor(self, source: Source, past_keyword: bool = False) -> Cursor:
        return Cursor(source, self.keyword_at + 1 if past_keyword else self.keyword_at, self.stop)


def statements(source: Source) -> Iterator[Statement]:
    tokens = source.tokens
    first = 0
    for stop in _boundaries(source):
        if stop == first:
            continue
        named = stop - first > 2 and tokens[first + 1] == "="
        named = named and tokens[first] != "source_filename"
        at = first + 2 if named else first
        if tokens[at] in CALL_PREFIXES and at + 1 < stop:
            at += 1
        yield Statement(canonical(tokens[first]) if named else None, tokens[at], first, at, stop)
        first = stop


def _boundaries(source: Source) -> Iterator[int]:
    """The tokens at which a statement starts. Line ends mean nothing in IR."""
    tokens = source.tokens
    depth = 0
    in_header = past_parameters = False
    labels = {token for token in set(tokens) if token[-1] == ":" or token[:5] == "#dbg_"}
    for index in compress(count(), map((_STRUCTURAL | labels).__contains__, tokens)):
        token, previous = tokens[index], tokens[index - 1] if index else ""
        if token in OPENERS:
            if token == "{" and past_parameters and depth == 0:
                in_header = past_parameters = False
                yield index + 1
            else:
                past_parameters |= in_header and token == "(" and previous[:1] == "@"
                depth += 1
        elif token in CLOSERS:
            if depth:
                depth -= 1
            elif token == "}":
                yield index
                yield index + 1
        elif token == "=":
            # At any depth, so that one unclosed bracket does not swallow the rest.
            if previous and previous[0] in "%@!$^":
                depth, in_header, past_parameters = 0, False, False
                yield index - 1
        elif token in TOP_LEVEL:
            if token != "target" or tokens[index + 1 : index + 2] != ["("]:
                depth, in_header, past_parameters = 0, token == "define", False
                yield index
        elif depth == 0:
            if token in OPCODES:
                inner = previous in _BEFORE_AN_INNER_OPCODE
                if not inner and not is_expression(Cursor(source, index)):
                    yield index
            elif token[-1] == ":" and previous != "=":  # as in a summary, `^0 = module: (...)`
                yield index
                yield index + 1
            elif (token in CALL_PREFIXES and previous != "=") or token[:5] == "#dbg_":
                yield index
    yield len(tokens)
