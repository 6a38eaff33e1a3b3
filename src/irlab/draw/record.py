"""A record's fields over its bytes, alone or in a real array."""

from collections.abc import Sequence

from irlab.draw.bar import Cell
from irlab.draw.figure import Figure, caption, note, plain_line, stack
from irlab.draw.grid import ROW_BYTES, Row, byte_grid, rows_of_interest
from irlab.draw.labels import shortenings
from irlab.draw.layout import Part, byte_map, parts_table
from irlab.draw.type_cells import padding
from irlab.errors import abridged, plural
from irlab.records.record import Record, RecordField
from irlab.sizes.targets import ASSUMED

_MOST_RECORDS = 4


def record_figure(record: Record) -> Figure:
    summary = f"{plural(record.size, 'byte')}, aligned to {record.align}."
    rows = _rows(record, 0, "0")
    spans = [(leaf.offset, leaf.size) for leaf in record.leaves]
    parts = [Part("padding", gap.offset, gap.size, gap.reason) for gap in record.gaps] + [
        Part(f"`{abridged(leaf.name, 40)}`", leaf.offset, leaf.size, _description(leaf), key)
        for key, leaf in enumerate(record.leaves)
    ]
    if record.struct:
        struct = f"The struct with these bytes is `{abridged(record.struct, 300)}`."
    else:
        struct = f"No struct has these fields: {record.why_no_struct}."
    picture = byte_grid(rows, _width(record), _cells(record, 0, None), summary)
    title = [plain_line(record.name)] if record.name else []
    origin = record.sizes.datalayout.origin
    target = [] if origin == ASSUMED else [caption(f"Layout: {origin}")]
    return stack(
        [
            *title,
            Figure(picture, byte_map(spans, record.size)),
            parts_table(sorted(parts, key=lambda part: part.offset)),
            note(f"{summary} {struct}"),
            note(_numbas_answer(record)),
            *target,
        ]
    )


def _numbas_answer(record: Record) -> str:
    if record.numba_type:
        return f"Numba's type for it is `{record.numba_type}`."
    if record.why_no_numba:
        return f"Numba refuses it: {record.why_no_numba}."
    return f"Numba could not be asked. If it accepts this record, it sees `[{record.size} x i8]`."


def array_figure(
    record: Record, content: Sequence[int], count: int, read: tuple[int, RecordField] | None
) -> Figure:
    """`content` holds `count` records. `read` is one of them, and a field of it to pick out."""
    first = max(0, min((read[0] if read else 0) - 1, count - _MOST_RECORDS))
    rows, cells = [], []
    for number in range(first, min(count, first + _MOST_RECORDS)):
        rows += _rows(record, number * record.size, f"[{number}]")
        cells += _cells(
            record, number * record.size, read[1] if read and read[0] == number else None
        )
    description = f"{plural(count, 'record')} of {plural(record.size, 'byte')}"
    picked = range(0)
    if read:
        start = read[0] * record.size + read[1].offset
        picked = range(start, start + read[1].size)
        description += f"; {read[1].name} of record {read[0]} is bytes {start} to {picked.stop - 1}"
    dump = [
        f"{row.label:>4}  {' '.join(f'{content[byte]:02x}' for byte in range(row.start, row.stop))}"
        for row in rows
    ]
    picture = byte_grid(rows, _width(record), cells, description, content, picked)
    return Figure(picture, "\n".join([*dump, description]))


def _width(record: Record) -> int:
    return max(8, min(record.size, ROW_BYTES))


def _rows(record: Record, start: int, label: str) -> list[Row]:
    width = _width(record)
    starts = rows_of_interest(record.size, width, (leaf.offset for leaf in record.leaves))
    return [
        Row(f"+{at}" if at else label, start + at, start + min(at + width, record.size))
        for at in starts
    ]


def _cells(record: Record, start: int, chosen: RecordField | None) -> list[Cell]:
    cells = [padding(start + gap.offset, gap.size) for gap in record.gaps]
    for key, leaf in enumerate(record.leaves):
        labels = (
            f"{leaf.name}: {leaf.description}",
            leaf.name,
            *shortenings(leaf.name.split(".")[-1]),
        )
        cell = Cell(start + leaf.offset, leaf.size, labels, "tinted", key, labels[0])
        picked = chosen and f"{leaf.name}.".startswith(f"{chosen.name}.")
        cells.append(cell._replace(kind="solid") if picked else cell)
    return cells


def _description(leaf: RecordField) -> str:
    text = f"`{leaf.description}`"
    if leaf.is_swapped:
        text += ", byte-swapped"
    return text + (f", also called “{abridged(leaf.title, 40)}”" if leaf.title else "")
