"""A module, or a fragment of one. Every command learns what IR says from this class."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from irlab.errors import Diagnostic, InputError, Prose, abridged
from irlab.ir.function import Function, Scope
from irlab.ir.metadata import Metadata
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.globals import Global, read_global
from irlab.ir.parse.statements import Statement, statements
from irlab.ir.parse.types import read_type
from irlab.ir.signature import choose_function
from irlab.ir.tokens import Source, Span
from irlab.ir.types import Opaque, Type

NOT_READ = "What stands from here up to the next instruction was not read."


class Globals(Mapping[str, Global]):
    """Each is read when it is looked up, which may raise `InputError`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.statements: dict[str, Statement] = {}
        self._parsed: dict[str, Global | Diagnostic] = {}

    def __getitem__(self, name: str) -> Global:
        if name not in self._parsed:
            try:
                self._parsed[name] = read_global(self.statements[name], self._source)
            except InputError as error:
                self._parsed[name] = error.diagnostic
        if isinstance(outcome := self._parsed[name], Diagnostic):
            raise InputError.of(outcome)
        return outcome

    def __contains__(self, name: object) -> bool:
        return name in self.statements

    def __iter__(self) -> Iterator[str]:
        return iter(self.statements)

    def __len__(self) -> int:
        return len(self.statements)


class Module:
    """Only the target and the types are read at once. Their faults are in `diagnostics`."""

    def __init__(self, text: str, prose: Sequence[Prose] = ()) -> None:
        self.source = Source(text)
        self.prose = prose  # what was blanked in a paste
        self.datalayout: str | None = None
        self.datalayout_lines: list[Span] = []
        self.triple: str | None = None
        self._targets: dict[str, list[Span]] = {"datalayout": [], "triple": []}
        self.definitions: dict[str, Type] = {}
        self.defined_at: dict[str, Span] = {}  # where each named type is
        self.functions: dict[str, Function] = {}
        self.declarations: dict[str, Function] = {}
        self.globals = Globals(self.source)
        self.metadata = Metadata(self.source)
        self.attribute_groups: dict[str, Span] = {}  # what stands in the braces of `#0`
        # All of the text, in order: the functions, and the runs of statements between them.
        self.scopes = [Scope(self.source, self.definitions)]
        self.diagnostics: list[Diagnostic] = []
        self.translated_lines: frozenset[int] = frozenset()  # the reader wrote these in MLIR
        for statement in statements(self.source):
            try:
                self._add(statement)
            except InputError as error:
                self.diagnostics.append(error.diagnostic)

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]

    def function(self, name: str | None = None) -> Function:
        """The one called `f` or `@f`. By default `@main`, or the only one."""
        return self.functions[choose_function(self.functions, name)]

    def check_one_target(self) -> None:
        """Two triples may differ, so long as each comes with the same data layout."""
        layouts, triples = self._targets.values()
        for stated in (triples if len(triples) > len(layouts) else [], layouts):
            for later in stated:
                if later.text != (first := stated[0]).text:
                    message = (
                        f"there are two targets here: {first.text} on line {first.line}, "
                        f"and {later.text}"
                    )
                    hint = "Give each module by itself, or name the target to use for both."
                    raise later.error(message, hint, "ambiguous")

    def statements(self) -> Iterator[Statement]:
        return (statement for scope in self.scopes for statement in scope.statements)

    def top_level(self) -> Iterator[Statement]:
        return (statement for s in self.scopes if s.name is None for statement in s.statements)

    def _add(self, statement: Statement) -> None:
        source, name, keyword = self.source, statement.name, statement.keyword
        if keyword == "define":
            function = Function(source, self.definitions, statement)
            if function.name != "@":  # without a name, its body is taken for lone instructions
                self.scopes.append(function)
                self.functions[function.name] = function
                return
        self.scopes[-1].statements.append(statement)
        if keyword == "}":
            self.scopes.append(Scope(source, self.definitions))
        elif keyword == "declare":
            declaration = Function(source, self.definitions, statement)
            self.declarations[declaration.name] = declaration
        elif keyword == "attributes" and (span := statement.span(source)).tokens[2:4] == ["=", "{"]:
            self.attribute_groups[span.tokens[1]] = span._replace(first=span.first + 4)
        elif keyword == "target":
            self._set_target(statement.cursor(source, past_keyword=True))
        elif name and keyword == "type":
            self._define_type(name, statement)
        elif name and name[0] in "@!":
            (self.globals if name[0] == "@" else self.metadata).statements[name] = statement

    def _define_type(self, name: str, statement: Statement) -> None:
        cursor = statement.cursor(self.source, past_keyword=True)
        earlier = self.defined_at.setdefault(name, statement.span(self.source))
        body = Opaque() if cursor.accept("opaque") else read_type(cursor)
        if cursor.peek():
            if self.source.tokens[cursor.stop : cursor.stop + 1] == ["}"]:
                raise cursor.expected("the end of the type", "A `}` follows that closes nothing.")
            rest = cursor.expected("the end of the type", NOT_READ).diagnostic
            self.diagnostics.append(replace(rest, severity="warning"))
        if (known := self.definitions.setdefault(name, body)) != body:
            message = (
                f"`{name}` is defined twice, in different ways: as `{abridged(known, 60)}` "
                f"on line {earlier.line}, and as `{abridged(body, 60)}` here"
            )
            hint = "Keep one definition."
            if Opaque() in (known, body):
                hint += " An `opaque` struct has a name, but no fields and no size."
            error = cursor.since(statement.first).error(message, hint, "syntax")
            raise error.about("undefined-type") if Opaque() in (known, body) else error

    def _set_target(self, cursor: Cursor) -> None:
        first, key = cursor.at - 1, cursor.take()
        if key not in ("datalayout", "triple"):
            return
        cursor.expect("=", f"after `target {key}`")
        if len(cursor.peek()) < 2 or cursor.peek()[0] != '"':
            raise cursor.expected(f"the {key} in double quotes")
        # llvmlite writes these two where no target was chosen.
        if (value := cursor.take()[1:-1]) not in ("", "unknown-unknown-unknown"):
            setattr(self, key, value)
            self._targets[key].append(cursor.since(cursor.at - 1))
        if key == "datalayout":
            self.datalayout_lines.append(cursor.since(first))
