"""A memref's descriptor, its address formula, and the elements that it sees of its buffer."""

import math
from collections.abc import Sequence
from itertools import accumulate, product
from typing import NamedTuple

from irlab.draw.code import listing
from irlab.draw.figure import (
    NOTHING,
    Figure,
    caption,
    chip,
    escape,
    folded,
    key_class,
    line,
    note,
    plain_line,
    stack,
    table,
)
from irlab.draw.grid import ROW_LABEL_WIDTH, grid, rows_of_interest, slots
from irlab.draw.labels import fitted
from irlab.errors import plural
from irlab.memrefs.abi import c_struct, conventions
from irlab.memrefs.descriptor import Descriptor, Memref

_MOST_MARKED = 4096


class _Member(NamedTuple):
    name: str
    offset: int
    fixed: int | None = None  # what the type says
    key: int | None = None


def memref_figure(memref: Memref) -> Figure:
    descriptor = memref.descriptor
    parts = [
        plain_line(f"{memref.type.text} becomes {descriptor.type}"),
        _members(memref, None),
    ]
    if memref.strides is None:
        parts.append(note("`descriptor` points to a ranked descriptor, and `rank` says of which."))
    else:
        offset = "offset" if memref.offset is None else memref.offset
        strides = [f"stride{d}" if s is None else s for d, s in enumerate(memref.strides)]
        index = memref.at or [f"i{d}" for d in range(len(strides))]
        known = memref.byte_offset
        parts.append(_formula(memref, offset, index, strides, known))
    footer = (
        f"The descriptor has {descriptor.size} bytes. A number is fixed by the type; "
        f"? is read at run time.\nLayout: {descriptor.sizes.datalayout.origin}. "
        f"An index has {memref.index.bits} bits, {memref.index_origin}."
    )
    if space := memref.type.unnumbered_space:
        parts.append(
            note(f"Its lowering chooses a number for `{space}`. Here it is taken to be 0.")
        )
    return stack([*parts, caption(footer), _calling(memref)])


def _calling(memref: Memref) -> Figure:
    rows = [
        (
            name.replace("c_", "C ").replace("_", " "),
            f"`{', '.join(way.parameters)}`" if way.parameters else "not possible",
            way.note,
        )
        for name, way in conventions(memref).items()
    ]
    inner = stack(
        [table(("convention", "parameters", "how"), rows), listing(c_struct(memref), is_ir=False)]
    )
    return Figure(folded("How to pass it, and the descriptor in C", f"\n{inner.html}"), inner.text)


def descriptor_figure(descriptor: Descriptor) -> Figure:
    memref, index = descriptor.memref, descriptor.index
    values = ("buffer", "buffer", descriptor.offset, *descriptor.sizes, *descriptor.strides)
    names = index or [f"i{d}" for d in range(len(descriptor.sizes))]
    known = None if index is None else descriptor.element(index) * memref.element_size
    return stack(
        [
            plain_line(memref.type.text),
            _members(memref, values),
            _formula(memref, descriptor.used_offset, names, descriptor.used_strides, known),
            _buffer(descriptor),
        ]
    )


def _list_members(memref: Memref) -> list[_Member]:
    at, width = memref.offsets, memref.descriptor.sizes.measure(memref.index).size
    if memref.sizes is None or memref.strides is None:
        return [_Member(name, offset) for name, offset in at.items()]
    return [
        _Member("allocated", at["allocated"]),
        _Member("aligned", at["aligned"]),
        _Member("offset", at["offset"], memref.offset, 0),
        *(_Member(f"size{d}", at["sizes"] + d * width, n) for d, n in enumerate(memref.sizes)),
        *(
            _Member(f"stride{d}", at["strides"] + d * width, n, d + 1)
            for d, n in enumerate(memref.strides)
        ),
    ]


def _members(memref: Memref, values: Sequence[object] | None) -> Figure:
    boxes, rows = [], []
    for number, member in enumerate(_list_members(memref)):
        is_pointer = member.name in ("allocated", "aligned", "descriptor")
        unknown = "ptr" if is_pointer else "?"
        given = values[number] if values else unknown if member.fixed is None else member.fixed
        shown, text = escape(given), str(given)
        if member.fixed is not None and given != member.fixed:
            shown, text = (
                f"<s>{shown}</s> {member.fixed}",
                f"{given}, but the type says {member.fixed}",
            )
        kind = "plain" if member.key is None else "tinted"
        boxes.append(
            f'<div class="il-member"><small>{member.offset}</small>'
            f'<div class="il-cell il-{kind}{key_class(member.key)}" title="{escape(text)}">'
            f"<span>{member.name}</span><b>{shown}</b></div></div>"
        )
        rows.append((member.name, member.offset, text))
    markup = '<div class="il-members">\n' + "\n".join(boxes) + "\n</div>"
    return Figure(markup, table(("member", "at byte", "value"), rows).text)


def _formula(
    memref: Memref,
    offset: object,
    index: Sequence[object],
    strides: Sequence[object],
    known: int | None,
) -> Figure:
    terms = [str(offset), *(f"{i} × {s}" for i, s in zip(index, strides, strict=True))]
    terms = [term.replace("-", "−") for term in terms]
    chips = " + ".join(chip(term, key, focusable=True) for key, term in enumerate(terms))
    head = f"[{', '.join(map(str, index))}] is at aligned + ("
    tail = f") × {plural(memref.element_size, 'byte')}"
    if known is not None:
        tail += f" = aligned {'−' if known < 0 else '+'} {abs(known)}"
    return line(f"{escape(head)}{chips}{escape(tail)}", f"{head}{' + '.join(terms)}{tail}")


def _buffer(descriptor: Descriptor) -> Figure:
    """Elements that the memref can reach are shaded. Each term of the sum ends at a ring."""
    buffer = descriptor.buffer
    if not getattr(buffer, "size", 0):
        return NOTHING
    seen = set()
    if 0 < math.prod(descriptor.sizes) <= _MOST_MARKED:
        seen = set(map(descriptor.element, product(*map(range, descriptor.sizes))))
    steps = [i * s for i, s in zip(descriptor.index or (), descriptor.used_strides, strict=False)]
    stops = list(accumulate([descriptor.used_offset, *steps]))
    ends = {stop: key for key, stop in reversed(list(enumerate(stops)))}
    width = buffer.shape[-1] if buffer.ndim > 1 and 4 <= buffer.shape[-1] <= 12 else 8
    elements = buffer.ravel("K")
    lines: list[str] = []
    previous = -width
    for start in rows_of_interest(buffer.size, width, [*reversed(stops), *sorted(seen)]):
        cells = []
        for number in range(start, min(start + width, buffer.size)):
            kind = "plain" if number in seen or not seen else "outside"
            if number in ends:
                kind = (
                    "solid" if descriptor.index is not None and number == stops[-1] else "waypoint"
                )
            label = fitted((str(elements[number]), "·"), 1 / width, ROW_LABEL_WIDTH)
            cells.append(
                f'<div class="il-cell il-{kind}{key_class(ends.get(number))}">{label}</div>'
            )
        if start != previous + width:
            lines.append(slots("⋮", ""))
        lines.append(slots(str(start), "".join(cells)))
        previous = start
    text = f"The buffer has {plural(buffer.size, 'element')}"
    text += f", and the memref sees the {len(seen)} shaded." if seen else "."
    if descriptor.index is not None:
        text += f" The terms lead to element {' → '.join(map(str, stops))}."
    return stack([Figure(grid(lines, width, text), ""), caption(text)])
