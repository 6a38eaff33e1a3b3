"""A trace: the bytes that a run touched, and how it ended."""

import re
from collections.abc import Sequence

from irlab.draw.code import highlight
from irlab.draw.figure import Figure, caption, escape, note, prose, stack, table, verdict
from irlab.draw.trace_bytes import (
    Mark,
    access_marks,
    earlier_marks,
    object_figure,
    summary_marks,
)
from irlab.errors import abridged, plural
from irlab.machine.faults import place
from irlab.machine.trace import Access, Fault, MemoryObject, Origin, Trace, value_text

_MOST_OBJECTS = 4
_MOST_LISTED = 8
_MOST_UNCHECKED = 10
_LONGEST_LINE = 260
_OUTPUT_LINES = 20  # from each end
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_HEADINGS = {
    "out-of-bounds": "Out of bounds",
    "no-object": "No object",
    "null": "Null pointer",
    "write-to-constant": "Write to a constant",
    "overlap": "Overlapping copy",
    "poison": "Use of poison",
    "uninitialised": "Use of uninitialised memory",
    "assume": "False assumption",
    "noalias": "Aliasing",
    "tbaa": "Type punning",
    "readonly": "Forbidden access",
    "returned": "Wrong result",
    "noreturn": "Unexpected return",
    "limit": "Over a limit",
}


def trace_figure(trace: Trace) -> Figure:
    if trace.shown.step is not None:
        return _step_figure(trace, trace.shown.step)
    refused = [access for access in trace.accesses[-1:] if not access.allowed]
    origin = trace.fault.origin if trace.fault else trace.result_origin
    if refused:
        earlier = [a for a in trace.accesses[:-1] if a.target is refused[0].target]
        parts = _access_figures(trace, refused[0], summary_marks(earlier))
    elif origin and origin.target:
        pointer = Mark(origin.offset, 1, ("✗",), "pointer", f"the pointer, at {origin.offset}")
        parts = [object_figure(origin.target, [pointer], trace.sizes)]
    else:
        has_only_temporaries = trace.ir and not trace.shown.objects
        parts = [] if has_only_temporaries else _object_figures(trace)
    return stack([*parts, *_output(trace.output), *_ending(trace), _footer(trace)])


def _step_figure(trace: Trace, step: int) -> Figure:
    watched = trace.watched
    access = watched[step - 1]
    verb = {"read": "reads", "write": "writes"}[access.kind]
    where = place(access.object, access.offset)
    value = f" The value is {access.value}." if access.value else ""
    told = f"Step {step} of {len(watched)}. Line {access.line} {verb} {plural(access.size, 'byte')}"
    earlier = earlier_marks(watched[:step], trace.shown.members, trace.sizes)
    parts = [note(f"{told} at {where}.{value}"), *_access_figures(trace, access, earlier)]
    return stack([*parts, *_ending(trace)] if step == len(watched) else parts)


def _access_figures(trace: Trace, access: Access, earlier: list[Mark]) -> list[Figure]:
    numbers = {access.address_from: "", access.instruction: str(access.line)}
    code = [_code(text, number) for text, number in numbers.items() if text]
    marks = earlier + access_marks(access, trace.shown.members, trace.sizes)
    return [*code, object_figure(access.target, marks, trace.sizes)]


def _code(text: str, number: str) -> Figure:
    shown = abridged(text, _LONGEST_LINE)
    markup = f'<div class="il-line" data-line="{number}">{highlight(shown)}</div>'
    return Figure(markup, f"  {shown}")


def _object_figures(trace: Trace) -> list[Figure]:
    """The caller's memory is drawn first, and a function's small variables last."""
    by_object: dict[MemoryObject, list[Access]] = {}
    for access in trace.watched:
        by_object.setdefault(access.target, []).append(access)
    shown = [target for target in by_object if not _is_printed(trace, by_object[target])]
    ranked = sorted(shown, key=lambda o: (o.kind != "argument", o.size <= 8, o.kind == "stack"))
    figures = [
        object_figure(target, summary_marks(by_object[target]), trace.sizes)
        for target in ranked[:_MOST_OBJECTS]
    ]
    if rest := ranked[_MOST_OBJECTS:]:
        figures.append(_others(rest, by_object))
    return figures


def _is_printed(trace: Trace, accesses: list[Access]) -> bool:
    """Format strings and streams would crowd out the program's data, and the output shows them."""
    target = accesses[0].target
    is_text = all(access.kind == "read" and access.type is None for access in accesses)
    is_incidental = target.kind == "global" and (is_text or target.line is None)
    return is_incidental and bool(trace.output) and not trace.shown.objects


def _others(rest: Sequence[MemoryObject], by_object: dict[MemoryObject, list[Access]]) -> Figure:
    """One row for all the objects that one instruction made."""
    families: dict[tuple[str, int | None], list[MemoryObject]] = {}
    for target in rest:
        families.setdefault((target.name.rsplit("#", 1)[0], target.line), []).append(target)
    rows = []
    for (name, made_on), targets in list(families.items())[:_MOST_LISTED]:
        kinds = [access.kind for target in targets for access in by_object[target]]
        shown = f"`{abridged(name, 30)}`" + (f" × {len(targets)}" if len(targets) > 1 else "")
        rows.append((shown, made_on or "", kinds.count("read"), kinds.count("write")))
    listed = table(["also touched", "line", "reads", "writes"], rows)
    more = len(families) - _MOST_LISTED
    return stack([listed, caption(f"… and {more} more.")]) if more > 0 else listed


def _output(output: str) -> list[Figure]:
    """Control characters are spelled out, lest they command the reader's terminal."""
    if not output:
        return []
    lines = output.removesuffix("\n").split("\n")
    if (hidden := len(lines) - 2 * _OUTPUT_LINES) > 1:
        lines[_OUTPUT_LINES:-_OUTPUT_LINES] = [f"… {hidden:,} more lines are in `output` …"]
    cut = (text[:_LONGEST_LINE] + ("…" if text[_LONGEST_LINE:] else "") for text in lines)
    lines = [_CONTROL.sub(lambda match: repr(match[0])[1:-1], text) for text in cut]
    markup = "".join(f"<div>{escape(text)}</div>" for text in lines)
    plain = "\n".join(f"  {text}" for text in lines)
    return [note("Output:"), Figure(f'<div class="il-code">{markup}</div>', plain)]


def _ending(trace: Trace) -> list[Figure]:
    if trace.fault:
        drawn = [access.instruction for access in trace.accesses[-1:] if not access.allowed]
        return [_fault(trace.fault, show_code=trace.fault.instruction not in drawn)]
    shown = "" if trace.result is None else f" {abridged(value_text(trace.result), 200)}"
    ended = f"`{trace.function}` returned{shown}"
    if trace.exit_status is not None:
        ended = f"The program called `exit({trace.exit_status})`"
    if trace.raised:
        said = f": {abridged(trace.raised_with, 200)}" if trace.raised_with else ""
        told = f"`{trace.function}` raised `{trace.raised}`{said}."
        parts = [_box("warning", "Exception", told, [])]
    elif origin := trace.result_origin:
        parts = [_warning(f"{ended}, which is no fault until something uses it.", origin)]
    elif trace.unchecked:
        listed = ", ".join(f"`{abridged(word, 40)}`" for word in trace.unchecked[:_MOST_UNCHECKED])
        more = len(trace.unchecked) - _MOST_UNCHECKED
        listed += f" and {more} more" if more > 0 else ""
        parts = [verdict(True, f"{ended}, with no fault found. Not checked: {listed}.")]
    else:
        parts = [verdict(True, f"{ended}, with no fault.")]
    for name, why in trace.poisoned:
        is_unset = why.rule in ("uninitialised", "undef")
        held = "elements with no value, given here as zeros" if is_unset else "poison"
        parts.append(_warning(f"`{name}` now holds {held}.", why))
    return parts


def _warning(text: str, origin: Origin) -> Figure:
    told = f"{text} It comes from line {origin.line}: {origin.message}."
    quoted = [(origin.line, origin.instruction)] if origin.instruction else []
    return _box("warning", "No value", told, quoted)


def _fault(fault: Fault, show_code: bool) -> Figure:
    heading = _HEADINGS.get(fault.code, fault.code.replace("-", " ").capitalize())
    quoted = [(fault.origin.line, fault.origin.instruction)] if fault.origin else []
    if show_code:
        quoted.append((fault.line, fault.instruction))
    told = f"{fault.message[0].upper()}{fault.message[1:]}."
    if fault.calls:
        told += f" Called from {', from '.join(f'`{f}` on line {n}' for f, n in fault.calls)}."
    source = f" ({abridged(fault.source.file, 80)}:{fault.source.line})" if fault.source else ""
    return _box("error", f"{heading}, line {fault.line}{source}", told, quoted)


def _box(severity: str, heading: str, text: str, quoted: Sequence[tuple[int, str]]) -> Figure:
    lines = [f"{number}: {abridged(code, _LONGEST_LINE)}" for number, code in dict.fromkeys(quoted)]
    excerpts = "".join(f'<div class="il-excerpt">{escape(text)}</div>' for text in lines)
    markup = f"<b>{escape(heading)}.</b> {prose(text)}{excerpts}"
    plain = "\n".join([f"{heading}. {text}", *(f"  {text}" for text in lines)])
    return Figure(f'<div class="il-problem il-{severity}">{markup}</div>', plain)


def _footer(trace: Trace) -> Figure:
    count = len(trace.accesses) + trace.omitted
    touched = "1 access" if count == 1 else f"{count:,} accesses"
    if trace.omitted:
        touched += f", of which {trace.omitted:,} in the middle were not kept"
    ran = "1 instruction" if trace.steps == 1 else f"{trace.steps:,} instructions"
    lines = " Lines are those of the trace's `ir`." if trace.ir else ""
    return caption(f"{ran}, {touched}. Layout: {trace.sizes.datalayout.origin}.{lines}")
