"""What the playground's editor shows beside a line: that it is at fault, and how to correct it."""

from collections.abc import Iterable, Iterator
from typing import Any, NotRequired, TypedDict

from irlab.errors import Diagnostic, Fix, Place, Severity
from irlab.ir.paste.margins import plain_characters
from irlab.ir.paste.read import read_paste
from irlab.several import OneOfSeveral

_MOST_MARKS = 50


class Mark(TypedDict):
    line: int
    severity: Severity
    message: str
    fix: NotRequired[str]
    """The whole line as it should be, with the margin and the prose that it was pasted with."""


def marks_for(diagnostics: Iterable[Diagnostic], text: str) -> list[Mark]:
    """The lines of the diagnostics must count in `text`."""
    typed = text.split("\n")
    placed = [(one.line, one) for one in diagnostics if one.line and one.line <= len(typed)]
    placed.sort(key=lambda pair: pair[1].severity != "error")
    read = read_paste(text).source.lines if any(one.fix for _, one in placed) else []
    marks = []
    for line, diagnostic in placed[:_MOST_MARKS]:
        mark = Mark(line=line, severity=diagnostic.severity, message=diagnostic.message)
        if diagnostic.fix and (fixed := _fixed(typed[line - 1], read[line - 1], diagnostic.fix)):
            mark["fix"] = fixed
        marks.append(mark)
    return marks


def _fixed(typed: str, read: str, fix: Fix) -> str | None:
    """A fix corrects the line as it was read, which may be only a part of what was typed."""
    for line in (typed, plain_characters(typed)):
        before, found, after = line.partition(read.strip())
        if found:
            return before + fix.text.strip() + after
    return None


def diagnostics_in(shown: object) -> Iterator[Diagnostic]:
    """Those of an answer. For C they are the ones whose lines count in the C."""
    if isinstance(shown, Diagnostic):
        yield shown
    elif isinstance(shown, list):
        for part in shown:
            yield from diagnostics_in(part)
    elif compilation := getattr(shown, "compilation", None):
        yield from compilation.warnings
        fault = getattr(shown, "fault", None)
        if fault and fault.source and fault.source.file == compilation.name:
            yield Diagnostic(fault.code, fault.message, place=Place(fault.source.line))
    elif fault := getattr(shown, "fault", None):
        yield from _of_fault(fault)
    elif isinstance(shown, OneOfSeveral):
        yield from (one for one in shown.shown if isinstance(one, Diagnostic))
    else:
        yield from getattr(shown, "diagnostics", ())


def _of_fault(fault: Any) -> Iterator[Diagnostic]:
    yield Diagnostic(fault.code, fault.message, place=Place(fault.line))
    if (origin := fault.origin) and origin.line != fault.line:
        yield Diagnostic(origin.rule, origin.message, place=Place(origin.line), severity="warning")
