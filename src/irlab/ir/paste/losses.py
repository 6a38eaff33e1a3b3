"""Says where what was taken as prose may have been code."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from irlab.errors import Diagnostic, InputError, Place, Prose, abridged
from irlab.ir.function import Function
from irlab.ir.module import Module
from irlab.ir.parse.keywords import OPCODES
from irlab.ir.tokens import EXCERPT_WIDTH

_MARKS = re.compile(r"[-=<>*_^~`\s]*…[<>*_^~`\s]*(\([A-Za-z ,'!?]*\))?( ;.*)?|[\s^~]+[A-Za-z ]*")
_ELISION = re.compile(r"(?!.*([%@]|\bi\d))\W*(\. ?\.|⋮|[-=*_]{3}|(snip|etc|omitted)\b).*")
_TARGET = re.compile(
    r"""(?: \btarget[ ]\w+ | (?<![\w.])datalayout | ^\S+[ ]triple(?!.*;) ) [ ]*=[ ]*"
      | ^\W*datalayout$ | ^target\b(?![ ]*=).*"\w+-[^"]*"\W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_OPERANDS = re.compile(r"(,\s*ptr|\*)\s+[%@][^\s,]+\s*,|(?i:getelementptr).{0,300},\s*ptr [%@]")


def doubts(module: Module) -> Iterator[Diagnostic]:
    """One error for each function with a line that is not IR. A `...` is left to `check_whole`."""
    inside = set()
    for lost in _lost_from_bodies(module):
        inside.update(lost)
        if stray := next((prose for prose in lost if not _ELISION.fullmatch(prose.text)), None):
            message = "this stands inside a function, and is not IR"
            yield Diagnostic("syntax", message, "Put `;` in front of a remark.", _place(stray))
    for prose in module.prose:
        if prose not in inside and _TARGET.search(prose.text):
            message = "this seems to name a target, but cannot be read"
            hint = 'Write `target triple = "..."` or `target datalayout = "..."`.'
            yield Diagnostic("ambiguous", message, hint, _place(prose))
        elif prose not in inside and not prose.is_remark and _OPERANDS.search(prose.text):
            message = "this looks like IR, but was taken as prose"
            hint = "Put each instruction on a line of its own."
            yield Diagnostic("ambiguous", message, hint, _place(prose), "warning")


def check_whole(module: Module) -> None:
    """Code that is run or compiled must have all its lines."""
    if module.translated_lines and module.errors:
        raise InputError.of(module.errors[0])
    for lost in _lost_from_bodies(module):
        if lost and _ELISION.fullmatch(lost[0].text):
            message = "code is left out here, and what the function does depends on it"
            hint = "Put the code back, or delete this line."
            raise InputError("syntax", message, hint, _place(lost[0]))
    for doubt in doubts(module):
        if doubt.severity == "error":
            raise InputError.of(doubt)
    for scope in module.scopes:
        keywords = [statement.keyword for statement in scope.statements[-2:]]
        if scope.name is None and keywords[-1:] == ["}"] and keywords[0] in OPCODES:
            first = next(s for s in scope.statements if s.keyword in OPCODES).span(module.source)
            hint = "Look for a `define` that is mistyped or missing, or an early `}`."
            raise first.error("this instruction is outside any function", hint, "syntax")


def has_gaps(function: Function, module: Module) -> bool:
    return bool(_lost_from(function, module.prose))


def _lost_from_bodies(module: Module) -> Iterator[list[Prose]]:
    """A function that is never closed cannot be run, and its writer may have gone on in prose."""
    for scope in module.scopes if module.prose else ():
        if isinstance(scope, Function) and scope.is_closed:
            yield _lost_from(scope, module.prose)


def _lost_from(function: Function, prose: Sequence[Prose]) -> list[Prose]:
    lines, line_of = attrgetter("line"), function.source.line_of
    closing = function.statements[-1].first
    last = max(line_of(closing) - 1, line_of(closing - 1))
    start = bisect_left(prose, function.header.line + 1, key=lines)
    within = prose[start : bisect_right(prose, last, key=lines)]
    return [one for one in within if not (one.is_remark or _MARKS.fullmatch(one.text))]


def _place(prose: Prose) -> Place:
    return Place(prose.line, spot=abridged(prose.text, EXCERPT_WIDTH))
