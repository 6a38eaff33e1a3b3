"""IR text as tokens, and spans of them."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from irlab.errors import Diagnostic, InputError, Place

MAX_INPUT = 16 * 2**20
MAX_DEPTH = 200

_BLOCK_COMMENT = r"/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/"
_WORD = r"""[,=(){}\[\]<>*]
    | !DI\w+\((?:[^()"@\n]++|"[^"\n]*+")*+\)    # debug information, most of a large module
    | [%@!#^][-\w$.\\]+                         # names
    | [%@$!c]?"[^"\n]*":?                       # strings and quoted names
    | \.\.\.
    | [-+]?\d+\.\d*[eE][-+]?\d+
    | [-\w$.]+:?                                # words, numbers and labels
    | \S"""
TOKEN = re.compile(rf"(;[^\n]*|{_BLOCK_COMMENT}|{_WORD})", re.VERBOSE | re.ASCII)
_CODE_TOKEN = re.compile(rf"(?:;.*|({_WORD}))\s*+", re.VERBOSE | re.ASCII)
_STRING_OR_COMMENT = re.compile(rf'"[^"\n]*"|;[^\n]*|({_BLOCK_COMMENT})')
_GAP = re.compile(rf'("[^"\n]*")|(?:\s|;[^\n]*|{_BLOCK_COMMENT})++', re.ASCII)
OPENERS = frozenset("([{<")
CLOSERS = frozenset(")]}>")
_NEEDS_NO_QUOTES = re.compile(r"[-A-Za-z$._][-\w$.]*", re.ASCII)
EXCERPT_WIDTH = 110


def is_comment(token: str) -> bool:
    return token[0] == ";" or token[:2] == "/*"


def is_name(token: str) -> bool:
    return len(token) > 1 and token[0] in "%@"


def is_numbered(name: str) -> bool:
    """Whether it is a local name such as `%7`."""
    return name[:1] == "%" and name.isascii() and name[1:].isdigit()


def depth_after(token: str, depth: int) -> int:
    """How many brackets are open behind a token, if `depth` were open in front of it."""
    return max(depth + (token in OPENERS) - (token in CLOSERS), 0)


def canonical(name: str) -> str:
    """`%"x"` and `%x` are one name."""
    if name[1:2] == '"' and _NEEDS_NO_QUOTES.fullmatch(name, 2, len(name) - 1):
        return name[0] + name[2:-1]
    return name


def bare(name: str) -> str:
    """A name without its sigil and quotes."""
    return name[1:].strip('"')


def check_size(size: int) -> None:
    if size > MAX_INPUT:
        raise InputError(
            "limit", "the input is over the limit of 16 MiB", "Keep only the part that you need."
        )


def _blanked(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]


def _tokens_of(line: str) -> list[str]:
    return list(map(sys.intern, filter(None, _CODE_TOKEN.findall(line))))


class Source:
    """A text and its tokens. Where a token starts is worked out only if someone asks."""

    def __init__(self, text: str) -> None:
        check_size(len(text))
        self.text = text
        self.lines = (_STRING_OR_COMMENT.sub(_blanked, text) if "/*" in text else text).split("\n")
        self._line_starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        self.tokens: list[str] = []
        self._first_tokens: list[int] = []  # of each line
        tokens_of = cache(_tokens_of)  # a compiler writes the same few lines over and over
        for line in self.lines:
            self._first_tokens.append(len(self.tokens))
            self.tokens += tokens_of(line)
        self._columns: dict[int, list[int]] = {}
        self.codes: dict[tuple[int, int], str] = {}  # what `Span.code` has worked out
        # A puzzle hides the code that it appends. This is that code's first token, and the
        # reader's call, whose line and text are reported for all that happens in there.
        self.stand_in: tuple[int, Span] | None = None

    def line_of(self, index: int) -> int:
        return bisect_right(self._first_tokens, index)

    def span_of_line(self, line: int) -> Span:
        first, stop, *_ = *self._first_tokens[line - 1 : line + 1], len(self.tokens)
        return Span(self, first, stop)

    def start_of(self, index: int) -> int:
        row = self.line_of(index) - 1
        if row not in self._columns:
            self._columns[row] = [token.start() for token in _CODE_TOKEN.finditer(self.lines[row])]
        return self._line_starts[row] + self._columns[row][index - self._first_tokens[row]]

    def end_of(self, index: int) -> int:
        return self.start_of(index) + len(self.tokens[index])

    def place(self, first: int, stop: int | None = None) -> Place:
        """The line of token `first`, underlined up to token `stop`."""
        if not self.tokens:
            return Place(1)
        first = min(first, len(self.tokens) - 1)
        line, start = self.line_of(first), self.start_of(first)
        left = max(self._line_starts[line - 1], start - EXCERPT_WIDTH)
        right = min(self._line_starts[line] - 1, start + EXCERPT_WIDTH)
        end = min(self.end_of(max(first, (stop or 0) - 1)), right)
        parts = self.text[left:start].lstrip(), self.text[start:end], self.text[end:right].rstrip()
        return Place(line, *(part.replace("\t", " ") for part in parts))


class Span(NamedTuple):
    """The tokens from `first` up to `stop`."""

    source: Source
    first: int
    stop: int

    @property
    def start(self) -> int:
        """Where it starts in the source's text."""
        return self.source.start_of(self.first)

    @property
    def end(self) -> int:
        return self.source.end_of(self.stop - 1)

    @property
    def _reported(self) -> Span:
        stand_in = self.source.stand_in
        return stand_in[1] if stand_in and self.first >= stand_in[0] else self

    @property
    def line(self) -> int:
        return self.source.line_of(self._reported.first)

    @property
    def tokens(self) -> list[str]:
        return self.source.tokens[self.first : self.stop]

    @property
    def text(self) -> str:
        """On one line, without comments."""
        return _GAP.sub(lambda gap: gap[1] or " ", self.source.text[self.start : self.end])

    @property
    def code(self) -> str:
        """The text without the metadata that trails it. A trace asks for it at every access."""
        if (key := (self.first, self.stop)) not in self.source.codes:
            self.source.codes[key] = self._reported.text.partition(", !")[0]
        return self.source.codes[key]

    def citing(self, kind: str) -> str:
        """The code, with its metadata if that has this kind, such as `tbaa`."""
        return self._reported.text if f"!{kind}" in self.tokens else self.code

    @property
    def place(self) -> Place:
        return self.source.place(self.first, self.stop)

    def through(self, last: Span) -> Span:
        return Span(self.source, self.first, last.stop)

    def error(self, message: str, hint: str = "", code: str = "invalid") -> InputError:
        return InputError(code, message, hint, self.place)

    def warning(self, code: str, message: str, hint: str) -> Diagnostic:
        return Diagnostic(code, message, hint, self.place, "warning")
