"""All that is known of some IR: its diagnostics, and each GEP's walk and what follows from it."""

from irlab.diagnose.explanation import MOST_READ_IN_FULL, Explanation
from irlab.draw.accesses import accesses_table
from irlab.draw.arrays import note_figures, shape_notes
from irlab.draw.code import highlight, problem
from irlab.draw.figure import DIVIDER, Figure, caption, escape, line, note, plain_line, stack, table
from irlab.draw.gep import walk_figure
from irlab.draw.layout import describe_part, sized_type
from irlab.draw.source import source_figure
from irlab.errors import abridged, plural
from irlab.gep.explained import PROMISES, Gep
from irlab.ir.types import Int, Type

# Past the first of these, HTML has only a table. Past the second, so has text.
_MOST_DRAWN = 12
_MOST_SPELLED_OUT = 200
_MOST_PROBLEMS = 50


def explanation_figure(explanation: Explanation) -> Figure:
    geps, diagnostics = explanation.geps, explanation.diagnostics
    problems = [problem(diagnostic, with_reading=True) for diagnostic in diagnostics]
    defined: set[str] = set()
    has_places = len({gep.function for gep in geps}) > 1 or len(geps) > 2
    details = [
        stack(_details(gep, explanation.pointee, defined, has_places))
        for gep in geps[:_MOST_SPELLED_OUT]
    ]
    notes = note_figures(explanation.notes)
    details = [stack([DIVIDER, d]) if n or problems or notes else d for n, d in enumerate(details)]
    drawn, spelled = problems[:_MOST_PROBLEMS], problems + notes + details
    if more := problems[_MOST_PROBLEMS:]:
        drawn.append(caption(f"… and {len(more)} more diagnostics."))
    drawn += [*notes, *details[:_MOST_DRAWN], *_summary(geps[_MOST_DRAWN:], True)]
    spelled += _summary(geps[_MOST_SPELLED_OUT:], False)
    ending = _ending(explanation, bool(drawn))
    return Figure(stack(drawn + ending).html, stack(spelled + ending).text)


def _ending(explanation: Explanation, follows: bool) -> list[Figure]:
    """All but the diagnostics and the GEPs."""
    sizes, faulty = explanation.sizes, {error.line for error in explanation.errors}
    accesses = [one for one in explanation.accesses or () if one.extent or one.line not in faulty]
    parts = [plain_line(str(signature)) for signature in explanation.signatures]
    for layout in explanation.types:
        parts += [sized_type(layout), *map(note, shape_notes(layout))]
    if accesses:
        parts.append(accesses_table(accesses, sizes))
    if parts and follows:
        parts.insert(0, DIVIDER)
    if explanation.accesses is None:
        size = f"This module has over {MOST_READ_IN_FULL:,} instructions"
        parts.append(caption(f"{size}, so only its GEPs were read. Name one function to read all."))
    elif not (explanation.geps or accesses or explanation.errors):
        parts.append(caption("There is no GEP, load, store, alloca or copy here."))
    if explanation.geps or accesses or explanation.types:
        parts.append(caption(f"Layout: {sizes.datalayout.origin}"))
    return parts


def _summary(geps: tuple[Gep, ...], is_drawn: bool) -> list[Figure]:
    if not geps:
        return []
    heading = f"{plural(len(geps), 'more GEP')}, in brief. Name one function to see them in full."
    shown = geps[:_MOST_SPELLED_OUT] if is_drawn else geps
    rows = [(g.line, g.name or "", _in_brief(g)) for g in shown]
    if is_drawn:
        return [DIVIDER, caption(heading), table(("line", "GEP", "address"), rows)]
    lines = [f"{number:>7}  {name} = {address}" for number, name, address in rows]
    return [DIVIDER, Figure("", "\n".join([heading, *lines]))]


def _in_brief(gep: Gep) -> str:
    address = gep.offset.after(abridged(gep.base, 60))
    source = gep.source if gep.names and gep.names.has_expressions else None
    return f"{address}  ; {source.expression}" if source and source.is_exact else address


def _details(gep: Gep, pointee: Type | None, defined: set[str], with_place: bool) -> list[Figure]:
    place = f"Line {gep.line}" + (f", in `@{abridged(gep.function)}`" if gep.function else "")
    parts = [caption(place)] if with_place else []
    parts.append(walk_figure(gep, defined))
    if gep.instruction.source_type != Int(8) or len(gep.instruction.indices) != 1:
        *steps, last = [abridged(text, 300) for text in gep.byte_form] or [""]
        parts += [line(highlight(text), text) for text in steps]
        if last:
            remark = "; the same, in bytes"
            parts.append(line(f"{highlight(last)}  <i>{remark}</i>", f"{last}  {remark}"))
    if gep.chain.base != gep.base:
        summed = gep.chain.offset.after(abridged(gep.chain.base, 60))
        text = f"{abridged(gep.name or 'address', 40)} = "
        remark = "; with the GEPs that feed it"
        parts.append(
            line(
                f"{escape(text)}<b>{escape(summed)}</b>  <i>{remark}</i>",
                f"{text}{summed}  {remark}",
            )
        )
    if gep.source:
        parts.append(source_figure(gep.source))
    if pointee is not None and (reached := gep.reaches(pointee)):
        whole, at = reached
        which = f"`{abridged(pointee, 40)}`" + (f" number {whole}" if whole else "")
        start = "With the run-time terms at zero, this" if gep.chain.scales else "This"
        parts.append(note(f"{start} is offset {at.offset} of {which}: {describe_part(at)}."))
    if gep.walk.index_bits != gep.sizes.datalayout.pointer().index_bits:
        parts.append(caption(f"In this address space, offsets have {gep.walk.index_bits} bits."))
    promises = [f"`{flag}` promises that {PROMISES[flag]}." for flag in gep.flags]
    if promises:
        parts.append(caption("\n".join([*promises, "Otherwise the result is poison."])))
    return parts
