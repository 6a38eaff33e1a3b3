"""Listings of IR. Colour is kept for indices, so only weight and grey mark the syntax."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from irlab.draw.figure import Figure, caption, escape, folded, in_book, prose, stack
from irlab.errors import Diagnostic, Place, Prose, abridged, plural
from irlab.ir.parse.keywords import OPCODES
from irlab.ir.tokens import TOKEN, is_comment
from irlab.result import Compilation, Recording
from irlab.sections import Section

_USUAL_INDENT = 2  # what figures.css assumes when it wraps a line
_MOST_WARNINGS = 10
_MOST_IR = 1000  # lines
_MOST_PROSE = 10


def highlight(text: str) -> str:
    parts, end = [], 0
    for match in TOKEN.finditer(text):
        tag = "i" if is_comment(match[0]) else "b" if match[0] in OPCODES else ""
        if tag:
            parts += [escape(text[end : match.start()]), f"<{tag}>{escape(match[0])}</{tag}>"]
            end = match.end()
    return "".join([*parts, escape(text[end:])])


def listing(
    text: str, marks: Sequence[str] = (), is_ir: bool = True, numbers: Sequence[int] = ()
) -> Figure:
    """Lines that hold one of `marks` stand out. `numbers`, if any, go beside the lines."""
    blank = len(text) - len(text.lstrip("\n"))
    lines = text.strip("\n").expandtabs(8).split("\n")
    rows, plain = [], []
    for line, number in zip_longest(lines, numbers[blank : blank + len(lines)]):
        attributes = ' class="il-marked"' if any(mark in line for mark in marks) else ""
        if number:
            attributes += f' data-line="{number}"'
        if (indent := len(line) - len(line.lstrip())) > _USUAL_INDENT:
            attributes += f' style="--indent:{indent}ch"'
        rows.append(f"<div{attributes}>{highlight(line) if is_ir else escape(line)}</div>")
        plain.append(f"{number:>3}  {line}".rstrip() if number else line)
    return Figure(f'<div class="il-code">{"".join(rows)}</div>', "\n".join(plain))


def problem(diagnostic: Diagnostic, who: str = "", with_reading: bool = False) -> Figure:
    where = f", line {diagnostic.line}" if diagnostic.line else ""
    if where and diagnostic.code.startswith("compile-"):
        where += " of the source"
    heading = f"{who or diagnostic.severity}{where}:"
    parts = [f"<b>{escape(heading[0].upper() + heading[1:])}</b> {prose(diagnostic.message)}"]
    lines = [f"{heading} {diagnostic.message}"]
    if diagnostic.place and diagnostic.place.excerpt:
        excerpt = _underlined(diagnostic.place)
        parts.append(f'<div class="il-excerpt" data-line="{diagnostic.line}">{excerpt}</div>')
        lines.append(diagnostic.place.excerpt)
    if diagnostic.hint:
        parts.append(f"<div>{prose(diagnostic.hint)}</div>")
        lines.append(diagnostic.hint)
    if fix := diagnostic.fix:
        parts.append("<div>Corrected:</div>")
        parts.append(
            f'<div class="il-excerpt" data-line="{fix.line}">{escape(fix.text.strip())}</div>'
        )
        lines.append(f"Corrected:\n  {fix.text.strip()}")
    if with_reading and (section := diagnostic.section):
        parts.append(f'<div class="il-caption">See {_link(section)}.</div>')
        lines.append(f"See {section}.")
    markup = f'<div class="il-problem il-{diagnostic.severity}">{"".join(parts)}</div>'
    return Figure(markup, "\n".join(lines))


def _link(section: Section) -> str:
    """Only in the book is it known where the lessons are."""
    return f'<a href="../{section.page}">{escape(section)}</a>' if in_book() else escape(section)


def _underlined(place: Place) -> str:
    """An underline in place of the carets, since it survives a wrapped line."""
    spot, after = place.spot, place.after
    if len(spot) == 1 and (word := re.match(r"[^\s,]+", spot + after)):  # LLVM marks only its start
        spot, after = word[0], (spot + after)[word.end() :]
    return f"{escape(place.before.lstrip())}<u>{escape(spot or ' ')}</u>{escape(after)}"


def prose_figure(lines: Sequence[Prose]) -> Figure:
    heading, shown = f"Taken as prose: {plural(len(lines), 'line')}", lines[:_MOST_PROSE]
    if len(shown) < len(lines):
        heading += f". These are the first {len(shown)}, and `--json` has all"
    texts, numbers = [abridged(one.text, 90) for one in shown], [one.line for one in shown]
    listed = listing("\n".join(texts), is_ir=False, numbers=numbers)
    return Figure(folded(prose(heading), listed.html), f"{heading}\n{listed.text}")


def with_compilation(figure: Figure, compilation: Compilation) -> Figure:
    """A figure about C comes after Clang's warnings, and after the IR whose lines it counts."""
    parts = [*map(problem, compilation.warnings[:_MOST_WARNINGS])]
    if more := compilation.warnings[_MOST_WARNINGS:]:
        parts.append(caption(f"Clang has {plural(len(more), 'more warning')}, in `--json`."))
    if not compilation.ir:
        return stack([*parts, figure])
    where = "`--json` gives as `ir`" if compilation.options else "`irlab clang -g` prints"
    counting = "Line numbers below count in the IR that {}, unless they name `{}`."
    # The figure has that IR in it. The text can only say where to get it.
    heading = Figure(
        caption(counting.format("Clang made", compilation.name)).html,
        counting.format(where, compilation.name),
    )
    lines = enumerate(compilation.ir.split("\n"), 1)
    code = {n: line for n, line in lines if line and not line.startswith(("!", "attributes #"))}
    shown = dict(list(code.items())[:_MOST_IR])
    listed = listing("\n".join(shown.values()), numbers=list(shown)).html
    title = "That IR" if len(code) == len(shown) else "The start of that IR"
    return stack([*parts, heading, Figure(folded(title, listed), ""), figure])


def recording_figure(recording: Recording) -> Figure:
    inputs = [
        stack([caption(name), listing(text, is_ir=False)])
        for name, text in recording.inputs.items()
    ]
    return stack([*inputs, caption(recording.label), listing(recording.output)])
