"""A position in MLIR text. MLIR writes `4x?xf32` without spaces, so this works on characters."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property

from irlab.errors import InputError, Place, abridged
from irlab.ir.tokens import EXCERPT_WIDTH, MAX_DEPTH

STRING = r'(?<!\\)"(?:[^"\\\n]|\\.)*+"'
NAME = r"[-\w$.]++"
SYMBOL = rf"@(?:{NAME}|{STRING})"
ARROW = r"(?:->|→)"  # a forum draws its own
ALIAS = r"[!#](?!llvm\b)[A-Za-z_][\w$]*+(?![.<])"
_ALIAS_DEFINITION = re.compile(rf"({ALIAS})[ \t]*=\s*(?:type\s+)?")
_COMMENT = re.compile(rf"({STRING})|(?<!:)//.*")
_BRACKETS = re.compile(rf"{STRING}|->|[<>]=|(?P<open>[(\[{{<])|(?P<close>[)\]}}>])|(?P<comma>,)")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\s*+(?:{pattern})", re.ASCII)


class Scanner:
    """It sees the text from `at` up to `stop`, without comments."""

    def __init__(self, text: str) -> None:
        self.text = _COMMENT.sub(lambda match: match[1] or "", text)
        self.at, self.stop = 0, len(self.text)
        self._aliases = {match[1]: match.end() for match in _ALIAS_DEFINITION.finditer(self.text)}
        self._depth = 0

    def peek(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.at, self.stop)

    def accept(self, pattern: str) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.at = match.end()
        return match

    def expect(self, pattern: str, what: str, hint: str = "") -> re.Match[str]:
        if match := self.accept(pattern):
            return match
        raise self.error("syntax", f"expected {what}", hint)

    def items(self, closer: str) -> Iterator[None]:
        """Stops before each item of a list, for the caller to read it."""
        is_first = True
        while not self.accept(re.escape(closer)):
            if not is_first:
                self.expect(",", f"`,` or `{closer}`")
            is_first = False
            yield

    def rest_of_item(self) -> str:
        """The text up to the next comma or closing bracket that is not inside a bracket."""
        start, depth = self.at, 0
        for match in _BRACKETS.finditer(self.text, start, self.stop):
            if depth == 0 and match.lastgroup in ("close", "comma"):
                self.at = match.start()
                return self.text[start : self.at].strip()
            depth += (match.lastgroup == "open") - (match.lastgroup == "close")
        raise self.error("syntax", "a bracket is not closed")

    def rest_of_list(self, closer: str) -> list[str]:
        return [self.rest_of_item() for _ in self.items(closer)]

    @contextmanager
    def visiting(self, at: int) -> Iterator[None]:
        """Read at another place, and come back."""
        back = self.at, self.stop
        self.at, self.stop = at, len(self.text)
        try:
            yield
        finally:
            self.at, self.stop = back

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_DEPTH:
            raise self.error("limit", f"this is nested deeper than the limit of {MAX_DEPTH} levels")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def accept_alias(self) -> int | None:
        """If a name such as `#map` or `!pair` comes next, where its definition starts."""
        if not (match := self.peek(f"({ALIAS})")):
            return None
        if match[1] not in self._aliases:
            message = f"`{abridged(match[1])}` is an alias, and its definition is not here"
            raise self.error("syntax", message, "Paste that too: it is at the top of the file.")
        self.at = match.end()
        return self._aliases[match[1]]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text) + 1]

    def line_of(self, at: int) -> int:
        return bisect_right(self._line_starts, at)

    def place(self, at: int) -> Place:
        line = self.line_of(at)
        left = max(self._line_starts[line - 1], at - EXCERPT_WIDTH)
        after = self.text[at : min(self._line_starts[line] - 1, at + EXCERPT_WIDTH)]
        return Place(line, self.text[left:at].lstrip(), after[:1], after[1:])

    def error(self, code: str, message: str, hint: str = "") -> InputError:
        following = self.peek(r"(?=\S)")
        return InputError(
            code, message, hint, self.place(following.end() if following else self.at)
        )
