"""One object's bytes in rows, with reads and writes laid over its fields."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from irlab.draw.figure import Figure, caption, escape, stack
from irlab.draw.grid import ROW_BYTES, ROW_LABEL_WIDTH, column_numbers, field_legend, grid, slots
from irlab.draw.labels import fitted, shortenings
from irlab.draw.trace_fields import fields_under, period
from irlab.draw.type_cells import type_labels
from irlab.errors import abridged, plural
from irlab.ir.types import Struct, Type
from irlab.machine.trace import Access, MemoryObject
from irlab.records.record import Record
from irlab.sizes.rules import Sizes

_MOST_ROWS = 8
_MOST_RANGES_TOLD = 6
_MOST_EARLIER_WRITES = 32
_LANES = {"read": 0, "write": 1, "earlier": 1, "attempt": 2, "refused": 2, "pointer": 2}
_LABELS = {"read": ("read", "r"), "write": ("written", "w")}


class Mark(NamedTuple):
    start: int
    size: int
    labels: tuple[str, ...]
    kind: Literal["read", "write", "earlier", "attempt", "refused", "pointer"]
    """An `attempt` is the part of an overrun that lies inside the object."""
    title: str

    @property
    def stop(self) -> int:
        return self.start + self.size


def summary_marks(accesses: Sequence[Access]) -> list[Mark]:
    """Every byte that was read, and every byte that was written, as runs."""
    marks: list[Mark] = []
    for kind, start, size in sorted({(a.kind, a.offset, a.size) for a in accesses}):
        if marks and marks[-1].kind == kind and start <= marks[-1].stop:
            last = marks.pop()
            start, size = last.start, max(last.stop, start + size) - last.start
        marks.append(Mark(start, size, _LABELS[kind], kind, _LABELS[kind][0]))
    return marks


def earlier_marks(accesses: Sequence[Access], names: Sequence[str], sizes: Sizes) -> list[Mark]:
    """The writes to the last access's object that came before it, and that still stand whole."""
    last = accesses[-1]
    writes = [a for a in accesses if a.target is last.target and a.kind == "write" and a.allowed]
    standing: list[Access] = []
    for write in writes[-_MOST_EARLIER_WRITES:]:
        start, stop = write.offset, write.offset + write.size
        standing = [a for a in standing if a.offset + a.size <= start or stop <= a.offset]
        standing.append(write)
    marks = (mark for a in standing if a is not last for mark in access_marks(a, names, sizes))
    return sorted(mark._replace(kind="earlier") for mark in marks)


def _member_name(access: Access, names: Sequence[str], sizes: Sizes) -> str:
    """If the object is a struct whose members have `names`, the one that the access covers."""
    element = access.target.element
    body = sizes.body(element) if isinstance(element, Type) else None
    if not isinstance(body, Struct) or len(names) != len(body.fields):
        return ""
    for name, offset, member in zip(names, sizes.measure(body).offsets, body.fields, strict=True):
        if (offset, sizes.measure(member).store_size) == (access.offset, access.size):
            return name
    return ""


def access_marks(access: Access, names: Sequence[str], sizes: Sizes) -> list[Mark]:
    """One mark for each member of a struct, cut where it leaves the object."""
    word = _LABELS[access.kind] if access.allowed else (access.kind, access.kind[0])
    body = access.type and sizes.body(access.type)
    name = _member_name(access, names, sizes)
    labels: tuple[str, ...] = shortenings(name) if name else word
    if access.value:
        labels = (f"{labels[0]}: {access.value}", *labels)
    parts = [(access.offset, access.size, labels)]
    if isinstance(body, Struct) and body.fields:
        named = len(names) == len(body.fields)
        parts = [
            (
                access.offset + offset,
                sizes.measure(member).store_size,
                shortenings(names[number]) if named else type_labels(member),
            )
            for number, (offset, member) in enumerate(
                zip(sizes.measure(body).offsets, body.fields, strict=True)
            )
        ]
    size, marks = access.target.size, []
    overruns = not 0 <= access.offset <= size - access.size
    for start, length, labels in parts:
        edges = sorted(
            {start, start + length, *(e for e in (0, size) if start < e < start + length)}
        )
        for low, high in pairwise(edges):
            if access.allowed:
                marks.append(Mark(low, high - low, labels, access.kind, labels[0]))
            elif overruns and 0 <= low < size:
                marks.append(Mark(low, high - low, labels, "attempt", labels[0]))
            else:
                crossed = (*(f"✗ {label}" for label in labels if len(label) > 1), "✗")
                marks.append(Mark(low, high - low, crossed, "refused", labels[0]))
    return marks


def object_figure(target: MemoryObject, marks: Sequence[Mark], sizes: Sizes) -> Figure:
    repeat = period(target, sizes)
    is_record = isinstance(target.element, Record) and 8 <= repeat <= ROW_BYTES
    is_small = target.size <= 8 and all(m.start >= 0 and m.stop <= 8 for m in marks)
    width = repeat if is_record else 8 if is_small else ROW_BYTES
    rows = [column_numbers(width)]
    starts = _row_starts(target, marks, width)
    for number, start in enumerate(starts):
        if number and start != starts[number - 1] + width:
            rows.append(slots("⋮", ""))
        label = f"[{start // width}]" if is_record else str(start)
        content = "".join(_row(target, marks, start, width, sizes))
        rows.append(slots(label.replace("-", "−") if len(label) <= 5 else "…", content))
    inside = [(start, min(start + width, target.size)) for start in starts if start >= 0]
    fields = [cell for span in inside for cell in fields_under(target, *span, sizes)]
    rows.append(field_legend(fields, width))
    title = f"`{abridged(target.name, 40)}`: {plural(target.size, 'byte')}, {target.made}."
    told = _in_words(marks)
    picture = Figure(f'<div class="il-trace">{grid(rows, width, told)}</div>', f"  {told}")
    return stack([caption(title), picture, *_spill(target, marks, repeat)])


def _row_starts(target: MemoryObject, marks: Sequence[Mark], width: int) -> list[int]:
    low = min(0, *(mark.start for mark in marks)) // width if marks else 0
    high = (max(target.size, 1, *(mark.stop for mark in marks)) - 1) // width
    if high - low < _MOST_ROWS:
        return [row * width for row in range(low, high + 1)]
    urgent_first = sorted(marks, key=lambda m: (_LANES[m.kind] < 2, m.kind == "earlier"))
    ends = [0, (max(target.size, 1) - 1) // width]
    touched = (row for m in urgent_first for row in (m.start // width, (m.stop - 1) // width))
    return sorted(row * width for row in list(dict.fromkeys([*ends, *touched]))[:_MOST_ROWS])


def _row(
    target: MemoryObject, marks: Sequence[Mark], start: int, width: int, sizes: Sizes
) -> Iterator[str]:
    def piece(
        classes: str, low: int, high: int, rows: str, labels: Sequence[str], title: str
    ) -> str:
        low, high = max(low, start), min(high, start + width)
        if low >= high:
            return ""
        first, last = rows.split("/")
        area = f"grid-area:{first}/{low - start + 1}/{last}/{high - start + 1}"
        text = fitted(labels, (high - low) / width, ROW_LABEL_WIDTH) if labels else ""
        tip = f' title="{escape(title)}"' if title else ""
        return f'<div class="{classes}" style="{area}"{tip}>{text}</div>'

    before, after = target.surroundings
    low, high = max(start, -before), min(start + width, target.size + after)
    lanes = sorted({_LANES[mark.kind] for mark in marks})
    everything = f"1/{2 + len(lanes)}"
    if any(mark.kind in ("refused", "pointer") for mark in marks):
        yield piece("il-nothing", start, start + width, everything, (), "outside the object")
    if low < high:
        yield piece("il-under il-padding", low, high, everything, (), "padding")
        for cell in fields_under(target, low, high, sizes):
            ends = max(cell.ends[0], low), min(cell.ends[1], high)
            yield piece("il-under", *ends, everything, cell.labels, cell.title)
    yield piece("il-bounds", 0, target.size, everything, (), "")
    for mark in marks:
        if mark.start < start + width and mark.stop > start:
            lane = 2 + lanes.index(_LANES[mark.kind])
            classes = f"il-mark il-is-{mark.kind}"
            yield piece(classes, mark.start, mark.stop, f"{lane}/auto", mark.labels, mark.title)


def _in_words(marks: Sequence[Mark]) -> str:
    """The marks in words, for print and for screen readers."""
    words = {
        "read": "read",
        "write": "written",
        "earlier": "written earlier",
        "refused": "refused",
        "pointer": "pointer at",
    }
    sentences = []
    for kind, word in words.items():
        runs: list[tuple[int, int]] = []
        for mark in (mark for mark in marks if mark.kind.replace("attempt", "refused") == kind):
            start = runs.pop()[0] if runs and runs[-1][1] == mark.start else mark.start
            runs.append((start, mark.stop))
        told = [f"{low}..{high - 1}" if high - low > 1 else str(low) for low, high in runs]
        if len(told) > _MOST_RANGES_TOLD:
            told[_MOST_RANGES_TOLD - 1 :] = ["…", told[-1]]
        if told:
            sentences.append(f"{word} {', '.join(told)}")
    return f"bytes: {'; '.join(sentences) or 'none'}"


def _spill(target: MemoryObject, marks: Sequence[Mark], repeat: int) -> list[Figure]:
    """What an overrun would hit, if the object is part of a larger array."""
    end = target.size + target.surroundings[1]
    past = [mark for mark in marks if mark.kind == "refused" and target.size <= mark.start < end]
    if not past or not repeat:
        return []
    low, high = past[0].start, min(past[-1].stop, end)
    count = (high - 1) // repeat - low // repeat + 1
    noun = "record" if isinstance(target.element, Record) else "element"
    text = (
        f"{plural(high - low, 'byte')} would land in {plural(count, f'other {noun}')} of the array."
    )
    return [Figure(f'<div class="il-spill">{text}</div>', f"  {text}")]
