"""The passes that changed some IR, and the difference that each made."""

import re
from collections.abc import Iterator, Sequence

from irlab.changes.difference import Line, runs
from irlab.changes.dumps import UNREPORTED
from irlab.changes.steps import Passes, PassStep
from irlab.draw.code import highlight
from irlab.draw.figure import Figure, caption, escape, folded, note, prose, stack, text_table
from irlab.errors import abridged, plural

_CONTEXT = 2
_SHORT_FUNCTION = 24  # lines; it is shown whole
_FEW_CHANGES = 10
_LONGEST_LINE = 1000
_MOST_STEPS = 150
_MOST_LINES = 600  # of all the differences in one figure
_MOST_LINES_AS_TEXT = 150
_TONES = {"-": "bad", "+": "good"}
_TINT = "background:color-mix(in srgb,var(--t1) 25%,#0000)"
_OPTNONE = "Most passes skip a function marked `optnone`, as Clang marks each at `-O0`."
_NO_PASS = (
    "LLVM names no pass when it erases a function that is inlined everywhere, nor, in a large "
    "module, when a pass on one function changes another."
)


def passes_figure(passes: Passes) -> Figure:
    """A row for each step, which opens to its difference. Text has those only if they are short."""
    steps, heading = passes.steps, note(_heading(passes))
    if " optnone" in passes.ir:
        heading = stack([heading, caption(_OPTNONE)])
    if not steps:
        return heading
    shown = steps[:_MOST_STEPS]
    excerpts = [(step, _excerpt(step)) for step in shown]
    most, is_open = _MOST_LINES // len(shown), len(steps) <= 3
    rows = [
        folded(_title_html(step), _difference(step, lines, most).html, is_open)
        for step, lines in excerpts
    ]
    if sum(len(lines) for _, lines in excerpts) <= _MOST_LINES_AS_TEXT:
        text = "\n".join(f"\n{_title(s)}\n{_difference(s, lines).text}" for s, lines in excerpts)
    else:
        table = text_table([(f"{s.number:>3}", s.name, _place(s), _counts(s)) for s in shown])
        text = f"\n{table}\n\n`--step N` shows one difference, and `--step all` each."
    notes = _reading_notes(shown)
    if more := len(steps) - len(shown):
        notes.insert(0, caption(f"There are {more} more. Name a function, or watch some text."))
    return stack([heading, Figure("\n".join(rows), text), *notes])


def step_figure(step: PassStep, most_lines: int | None = None) -> Figure:
    lines = step.lines if len(step.lines) <= _SHORT_FUNCTION else _excerpt(step)
    title = Figure(f'<div class="il-note">{_title_html(step)}</div>', f"\n{_title(step)}")
    return stack([title, _difference(step, lines, most_lines), *_reading_notes([step])])


def _heading(passes: Passes) -> str:
    subject = f"`@{abridged(passes.function)}`" if passes.function else "the IR"
    total = len(passes.steps) + passes.unwatched
    if not total:
        return f"`{passes.pipeline}` does not change {subject}."
    heading = f"`{passes.pipeline}` changes {subject} in {plural(total, 'step')}."
    if passes.watch:
        count = len(passes.steps) or "None"
        heading += f" {count} of them changed a line that holds `{abridged(passes.watch)}`."
    return heading


def _reading_notes(steps: Sequence[PassStep]) -> list[Figure]:
    notes = []
    if any(re.match(r"\s*%\d+ =", line.text) for step in steps for line in step.lines):
        notes.append("Unnamed values keep their first numbers here. LLVM would renumber them.")
    if any(step.name == UNREPORTED for step in steps):
        notes.append(_NO_PASS)
    return list(map(caption, notes))


def _title(step: PassStep) -> str:
    return f"{step.number}. {step.name} on {_place(step)}: {_counts(step)}"


def _title_html(step: PassStep) -> str:
    place = prose(f"`{_place(step)}`" if step.function else _place(step))
    return f"{step.number}. <b>{escape(step.name)}</b> on {place}: {_counts(step)}"


def _place(step: PassStep) -> str:
    return f"@{abridged(step.function, 40)}" if step.function else "the module"


def _counts(step: PassStep) -> str:
    if not (step.before and step.after):
        return "deleted" if step.before else "created"
    return f"−{len(step.removed)} +{len(step.added)}"


def _excerpt(step: PassStep) -> list[Line]:
    """The changed lines and their neighbours. Of many, the watched ones and what replaced those."""
    changed = {at: line.text for at, line in enumerate(step.lines) if line.sign != " "}
    watch = step.watch if len(changed) > _FEW_CHANGES else ""
    values = {text.partition(" = ")[0] for text in changed.values() if watch in text}
    kept = {
        near
        for at, text in changed.items()
        if text.partition(" = ")[0] in values
        for near in range(max(at - _CONTEXT, 0), min(at + _CONTEXT + 1, len(step.lines)))
    }
    excerpt: list[Line] = []
    for at in sorted(kept):
        if excerpt and at - 1 not in kept:
            excerpt.append(Line(" ", "  …"))
        excerpt.append(step.lines[at])
    return excerpt


def _difference(step: PassStep, lines: Sequence[Line], most: int | None = None) -> Figure:
    if not (step.removed or step.added):
        return caption("Only debug information, metadata, attributes or the order of uses changed.")
    shown = [Line(sign, abridged(text, _LONGEST_LINE)) for sign, text in lines[:most]]
    code = Figure(
        f'<div class="il-code">{"".join(_lines_html(shown, step.watch))}</div>',
        "\n".join(f"{line.sign} {line.text}" for line in shown),
    )
    changed = len(step.removed) + len(step.added)
    if not (left := changed - sum(line.sign != " " for line in shown)):
        return code
    where = f": see `.step({step.number})` or `--step {step.number}`"
    if len(shown) == len(lines):
        where = f" without `{abridged(step.watch)}`"
    return stack([code, caption(f"… and {plural(left, 'more changed line')}{where}.")])


def _lines_html(lines: Sequence[Line], watch: str) -> Iterator[str]:
    """A removed line and an added one are versions of each other if no others start as they do."""
    by_start: dict[tuple[str, str], list[str]] = {}
    for sign, text in lines:
        by_start.setdefault((sign, text.split()[0]), []).append(text)
    for sign, text in lines:
        if sign == " ":
            yield f'<div style="--indent:4ch">  {highlight(text)}</div>'
            continue
        old, new = (by_start.get((side, text.split()[0]), []) for side in "-+")
        if watch and watch in text:
            code = f"<u>{escape(watch)}</u>".join(map(highlight, text.split(watch)))
        elif len(old) == len(new) == 1:
            code = _with_new_words_tinted(text, new[0] if sign == "-" else old[0])
        else:
            code = highlight(text)
        style = f"--indent:4ch;--t1:var(--{_TONES[sign]})"
        yield f'<div class="il-marked" style="{style}">{sign} {code}</div>'


def _with_new_words_tinted(text: str, other: str) -> str:
    words, parts = text.split(" "), []
    for tag, places, _ in runs(words, other.split(" ")):
        if places:
            code = highlight(" ".join(words[at] for at in places))
            parts.append(code if tag == "equal" else f'<span style="{_TINT}">{code}</span>')
    return " ".join(parts)
