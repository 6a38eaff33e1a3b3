"""A GEP as a walk: one row per index, each a close-up of what the row above picked."""

from irlab.draw.bar import Bar, Cell
from irlab.draw.code import highlight
from irlab.draw.figure import Figure, caption, chip, escape, line, stack, table, text_table
from irlab.draw.source import source_figure
from irlab.draw.type_cells import element_cells, field_cells
from irlab.draw.zoom import Level, zoomed
from irlab.errors import abridged, plural
from irlab.gep.explained import Gep
from irlab.gep.walk import Step
from irlab.ir.types import Array, Named, Vector


def gep_figure(gep: Gep) -> Figure:
    named = [source_figure(gep.source)] if gep.source else []
    layout = caption(f"Layout: {gep.sizes.datalayout.origin}")
    return stack([walk_figure(gep, set()), *named, layout])


def walk_figure(gep: Gep, defined: set[str]) -> Figure:
    parts = [*_definitions(gep, defined), _instruction(gep), _rows(gep)]
    if gep.lanes:
        base = _base(gep) + ("[{}]" if isinstance(gep.instruction.base.type, Vector) else "")
        rows = [
            (n, f"`{lane.after(base.replace('{}', str(n)))}`") for n, lane in enumerate(gep.lanes)
        ]
        return stack([*parts, table(("lane", "address"), rows)])
    return stack([*parts, _sum(gep)])


def _base(gep: Gep) -> str:
    return abridged(gep.base, 40)


def _definitions(gep: Gep, defined: set[str]) -> list[Figure]:
    """The named types that the walk passes through, unless they were shown already."""
    lines = []
    for step in gep.walk.steps:
        if isinstance(step.reached, Named) and step.reached.text not in defined:
            defined.add(step.reached.text)
            text = f"{step.reached} = type {abridged(gep.sizes.body(step.reached), 200)}"
            lines.append(line(escape(text), text))
    return lines


def _instruction(gep: Gep) -> Figure:
    instruction = gep.instruction
    head = abridged(instruction.opcode_span.through(instruction.base.span).text, 300)
    head = f"{gep.name} = {head}" if gep.name else head
    indices = [abridged(index.span.text, 120) for index in instruction.indices]
    chips = [chip(text, key, focusable=True) for key, text in enumerate(indices)]
    close = ")" if instruction.is_expression else ""
    return line(", ".join([highlight(head), *chips]) + close, ", ".join([head, *indices]) + close)


def _rows(gep: Gep) -> Figure:
    levels, text = [], []
    start, relative = 0, False
    for key, step in enumerate(gep.walk.steps):
        bar = Bar(_cells(step, gep, start, key), "+" if relative else "")
        levels.append(Level(bar, *_explain(step, gep)))
        index = abridged(step.operand.span.text, 40)
        text.append(("", index, levels[-1].what, levels[-1].arithmetic))
        # After a run-time index, the rulers count from wherever it led.
        reached = bar.cells[bar.picked].start
        start, relative = reached or 0, relative or reached is None
    return Figure(zoomed(levels), text_table(text) if text else "")


def _cells(step: Step, gep: Gep, start: int, key: int) -> list[Cell]:
    if step.kind == "field" and step.container and isinstance(step.value, int):
        return field_cells(step.container, gep.sizes, start, step.value, key)
    body = step.container and gep.sizes.body(step.container)
    count = body.count if isinstance(body, Array | Vector) else None
    chosen = "each lane" if isinstance(step.value, tuple) else step.value
    name = _base(gep) if step.kind == "whole" else ""
    cells = element_cells(count, step.stride, start, chosen, key, name)
    if step.scalable:
        return [cell._replace(start=None) for cell in cells]
    return cells


def _explain(step: Step, gep: Gep) -> tuple[str, str]:
    """What the index does, and its arithmetic."""
    added = step.offset()
    value = "each lane" if isinstance(step.value, tuple) else abridged(step.value, 30)
    stride = f"{step.stride} × vscale" if step.scalable else str(step.stride)
    if step.kind == "field":
        return f"field {value} of the struct", f"starts at {stride}"
    arithmetic = f"{value} × {stride}"
    if not added.scales and not step.scalable:
        arithmetic += f" = {added.constant}"
    arithmetic = arithmetic.replace("-", "−") if isinstance(step.value, int) else arithmetic
    if step.kind == "whole":
        return f"step over whole `{abridged(step.reached, 24)}`", arithmetic
    body = step.container and gep.sizes.body(step.container)
    assert isinstance(body, Array | Vector)
    noun = "element" if isinstance(body, Array) else "lane"
    if isinstance(step.value, int) and not 0 <= step.value < body.count:
        return f"{noun} {value}, outside the {plural(body.count, noun)}", arithmetic
    return f"{noun} {value} of the {'array' if noun == 'element' else 'vector'}", arithmetic


def _sum(gep: Gep) -> Figure:
    terms = [" + ".join(step.offset().terms()).replace("-", "−") for step in gep.walk.steps]
    head = f"{abridged(gep.name or 'address', 40)} = {_base(gep)}"
    address = gep.offset.after(_base(gep))
    chips = "".join(f" + {chip(abridged(term, 60), key)}" for key, term in enumerate(terms))
    spelled = "".join(f" + {term}" for term in terms)
    if _base(gep) + spelled == address:
        return line(escape(head) + chips, head + spelled)
    return line(f"{escape(head)}{chips} = <b>{escape(address)}</b>", f"{head}{spelled} = {address}")
