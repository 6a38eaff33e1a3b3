"""Runs of statements: a function, or what stands between two. Each is read when it is asked for."""

import contextlib
from bisect import bisect_left
from collections.abc import Collection, Iterator, Set
from functools import cached_property
from operator import attrgetter

from irlab.errors import Diagnostic, InputError
from irlab.ir.instructions import GetElementPtr, Instruction, Unknown
from irlab.ir.parse.attributes import read_signature
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.instructions import read_instruction
from irlab.ir.parse.keywords import OPCODES, TERMINATORS
from irlab.ir.parse.operands import read_gep
from irlab.ir.parse.statements import Statement
from irlab.ir.parse.types import read_type, starts_type
from irlab.ir.signature import Numbering, Parameter, Signature
from irlab.ir.tokens import Source, Span, bare, canonical
from irlab.ir.types import VOID, Definitions, Type


class Scope:
    """Statements that share their local names. One that cannot be read hides no other."""

    name: str | None = None

    def __init__(self, source: Source, definitions: Definitions) -> None:
        self.source, self._definitions = source, definitions
        self.statements: list[Statement] = []
        self._parsed: dict[int, tuple[Instruction, Cursor] | Diagnostic] = {}

    @property
    def bare_name(self) -> str | None:
        return self.name and bare(self.name)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {}

    @property
    def span(self) -> Span:
        if not self.statements:
            return Span(self.source, 0, 0)
        return Span(self.source, self.statements[0].first, self.statements[-1].stop)

    def read(self, statement: Statement) -> Instruction:
        """Raises `InputError` if the statement makes no sense. What trails it is not looked at."""
        return self._parse(statement)[0]

    def _parse(self, statement: Statement) -> tuple[Instruction, Cursor]:
        """The cursor stands behind the instruction."""
        if statement.first not in self._parsed:
            cursor, span = statement.cursor(self.source), statement.span(self.source)
            try:
                instruction = read_instruction(cursor, statement.name, span, self._definitions)
                self._parsed[statement.first] = instruction, cursor
            except InputError as error:
                self._parsed[statement.first] = error.diagnostic
        if isinstance(outcome := self._parsed[statement.first], Diagnostic):
            raise InputError.of(outcome)
        return outcome

    def read_whole(self, statement: Statement) -> Instruction:
        """Raises unless the statement is an instruction that LLVM has, and nothing more."""
        if statement.keyword not in OPCODES:
            raise statement.cursor(self.source).expected("an instruction")
        instruction, cursor = self._parse(statement)
        cursor.expect_end()
        return instruction

    def _try(self, statement: Statement) -> Instruction | None:
        try:
            return self.read(statement)
        except InputError:
            return None

    def instructions(
        self, opcodes: Collection[str] = OPCODES, naming: Set[str] = frozenset()
    ) -> Iterator[Instruction]:
        """Those that can be read. With `naming`, only those in which one of these tokens stands."""
        for statement in self.statements:
            if statement.keyword not in opcodes:
                continue
            if naming and naming.isdisjoint(map(canonical, statement.span(self.source).tokens)):
                continue
            if instruction := self._try(statement):
                yield instruction

    def geps(self) -> Iterator[GetElementPtr | Diagnostic]:
        """One answer for each `getelementptr` in the text, even if all around it is unreadable."""
        given_up = None
        for statement, at in self._occurrences("getelementptr"):
            if statement is given_up:
                continue
            try:
                cursor = Cursor(self.source, at, statement.stop)
                gep = self.read(statement) if at == statement.keyword_at else read_gep(cursor)
                assert isinstance(gep, GetElementPtr)
            except InputError as error:
                if error.diagnostic.code == "limit":  # those nested in it would say the same
                    given_up = statement
                yield error.diagnostic
            else:
                yield gep

    def types(self, starting_with: str | None = None) -> Iterator[Type | Diagnostic]:
        """Whatever reads as a type, inner ones too. A local name reads as an undefined type."""
        places = self._occurrences(starting_with) if starting_with else self._type_starts()
        for statement, at in places:
            try:
                yield read_type(Cursor(self.source, at, statement.stop))
            except InputError as error:
                yield error.diagnostic

    def _type_starts(self) -> Iterator[tuple[Statement, int]]:
        for statement in self.statements:
            for at, token in enumerate(statement.span(self.source).tokens, statement.first):
                if starts_type(token):
                    yield statement, at

    def _occurrences(self, token: str) -> Iterator[tuple[Statement, int]]:
        _, at, stop = self.span
        with contextlib.suppress(ValueError):
            while True:
                at = self.source.tokens.index(token, at, stop) + 1
                following = bisect_left(self.statements, at, key=attrgetter("first"))
                yield self.statements[following - 1], at - 1

    def definition(self, name: str, use: Span) -> Instruction | Parameter | None:
        """What gives a local name its value, if that is here and can be read.

        A paste may define a name twice. A use then means the last definition above it.
        """
        if not (candidates := self._by_name.get(name)):
            return self.parameters.get(name)
        above = bisect_left(candidates, use.first + 1, key=attrgetter("stop"))
        return self._try(candidates[max(above - 1, 0)]) or self.parameters.get(name)

    @cached_property
    def _by_name(self) -> dict[str, list[Statement]]:
        by_name: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if statement.name and statement.keyword in OPCODES:
                by_name.setdefault(statement.name, []).append(statement)
        return by_name

    def local_names(self) -> set[str]:
        """Of all values, blocks and types that are defined or used here."""
        tokens = set(self.span.tokens)
        labels = {f"%{token[:-1]}" for token in tokens if token[-1] == ":"}
        return {canonical(name) for name in tokens | labels if name[0] == "%"}


class Function(Scope):
    """Its first statement is its header. A declaration has no other."""

    name: str

    def __init__(self, source: Source, definitions: Definitions, header: Statement) -> None:
        super().__init__(source, definitions)
        self.statements.append(header)
        self.header = header.span(source)
        self.name = canonical(next((token for token in self.header.tokens if token[0] == "@"), "@"))

    @cached_property
    def signature(self) -> Signature:
        return read_signature(self.statements[0].cursor(self.source, past_keyword=True))

    @property
    def is_closed(self) -> bool:
        return self.statements[-1].keyword == "}"

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """By name. Unlike `signature`, this never raises."""
        try:
            return {parameter.name: parameter for parameter in self.signature.parameters}
        except InputError:  # a pasted header may be cut short
            return {}

    @cached_property
    def blocks(self) -> dict[str, list[Instruction]]:
        """The whole body, entry first, by names such as `%loop`. Raises unless all is read."""
        if not self.is_closed:
            raise self.header.error("this function has no closing `}`", code="syntax")
        numbering = Numbering()
        for parameter in self.signature.parameters:
            numbering.name(parameter.name)
        blocks: dict[str, list[Instruction]] = {}
        block: list[Instruction] | None = None
        last = self.header
        for statement in self.statements[1:-1]:
            if statement.keyword.startswith("#dbg_"):
                (cursor := statement.cursor(self.source, past_keyword=True)).skip_group()
                cursor.expect_end()
            if statement.keyword.startswith(("#dbg_", "uselistorder")):
                continue
            if statement.label and block is not None:
                break
            last = statement.span(self.source)
            if block is None:
                if (name := numbering.name(statement.label)) in blocks:
                    raise last.error(f"there are two blocks called `{name}`")
                block = blocks[name] = []
            if not statement.label:
                block.append(self._numbered(statement, numbering))
                block = None if statement.keyword in TERMINATORS else block
        if block is not None or not blocks:
            raise last.error(
                "the block ends here without a terminator", "End it with `ret` or `br`."
            )
        return blocks

    def _numbered(self, statement: Statement, numbering: Numbering) -> Instruction:
        instruction = self.read_whole(statement)
        if instruction.type != VOID or (instruction.name and isinstance(instruction, Unknown)):
            instruction.name = numbering.name(instruction.name)
        elif instruction.name:
            message = f"this instruction has no result to call `{instruction.name}`"
            raise instruction.span.error(message)
        return instruction
