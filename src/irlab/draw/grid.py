"""Bytes in rows under a ruler, with the fields that cover them. Fields may overlap."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from irlab.draw.bar import Cell
from irlab.draw.figure import chip, escape, key_class
from irlab.draw.labels import fitted, legend
from irlab.errors import abridged, plural

ROW_BYTES = 16
ROW_LABEL_WIDTH = 36  # pixels, as in figures.css
_MOST_ROWS = 12


class Row(NamedTuple):
    label: str
    start: int
    stop: int


def slots(label: str, content: str) -> str:
    cells = f'<div class="il-slots">{content}</div>'
    return f'<div class="il-row"><span>{escape(label)}</span>{cells}</div>'


def column_numbers(width: int) -> str:
    return slots("", "".join(f"<span>{column}</span>" for column in range(width)))


def grid(rows: Iterable[str], width: int, description: str) -> str:
    opening = (
        f'<div class="il-grid" style="--n:{width}" role="img" aria-label="{escape(description)}">'
    )
    return "\n".join([opening, *filter(None, rows), "</div>"])


def rows_of_interest(size: int, width: int, offsets: Iterable[int]) -> list[int]:
    """The starts of all rows if they are few, or else of the first, the last and those named."""
    if size <= _MOST_ROWS * width:
        return list(range(0, size, width))
    named = dict.fromkeys(offset // width * width for offset in offsets if 0 <= offset < size)
    return sorted({0, (size - 1) // width * width, *list(named)[: _MOST_ROWS - 2]})


def byte_grid(
    rows: Sequence[Row],
    width: int,
    cells: Sequence[Cell],
    description: str,
    content: Sequence[int] | None = None,
    read: range = range(0),
) -> str:
    lines = [column_numbers(width)]
    for number, row in enumerate(rows):
        if number and row.start != rows[number - 1].stop:
            lines.append(slots("⋮", ""))
        parts = [_piece(cell, row, width) for cell in cells]
        if content is not None:
            for byte in range(row.start, row.stop):
                marked = ' class="il-read"' if byte in read else ""
                # Fixed to a row below any that overlapping fields can take.
                place = f' style="grid-area:9/{byte - row.start + 1}"'
                parts.append(f"<span{marked}{place}>{content[byte]:02x}</span>")
        lines.append(slots(row.label, "".join(parts)))
    drawn = [cell for cell in cells if any(_piece(cell, row, width) for row in rows)]
    return grid([*lines, field_legend(drawn, width)], width, description)


def field_legend(cells: Iterable[Cell], width: int) -> str:
    """Names the fields that are too narrow to name themselves."""
    entries = []
    for cell in cells:
        if cell.labels:
            name = abridged(cell.labels[0].split(": ")[0], 30)
            entry = f"{chip(name, cell.key)} {plural(cell.size, 'byte')}"
            entries.append((entry, name, min(cell.size / width, 1)))
    return legend(entries, ROW_LABEL_WIDTH)


def _piece(cell: Cell, row: Row, width: int) -> str:
    """The part of a cell that lies in a row."""
    start, stop = max(cell.ends[0], row.start), min(cell.ends[1], row.stop)
    if start >= stop:
        return ""
    label = fitted(cell.labels, (stop - start) / width, ROW_LABEL_WIDTH)
    return (
        f'<div class="il-cell il-{cell.kind}{key_class(cell.key)}" title="{escape(cell.title)}" '
        f'style="grid-column:{start - row.start + 1}/{stop - row.start + 1}">{label}</div>'
    )
