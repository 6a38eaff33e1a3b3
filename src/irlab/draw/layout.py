"""A type's layout as a bar and a table, alone or on several targets."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from irlab.draw.arrays import shape_notes
from irlab.draw.bar import Bar, Cell
from irlab.draw.figure import NOTHING, Figure, caption, note, plain_line, stack, table
from irlab.draw.type_cells import element_cells, field_cells, padding, type_labels
from irlab.draw.zoom import Level, zoomed
from irlab.errors import abridged, plural
from irlab.ir.types import Array, Named, Struct, Type, Vector
from irlab.sizes.layout import (
    Comparison,
    Layout,
    Location,
    fields_of,
    gaps_of,
    has_addressable_elements,
)
from irlab.sizes.rules import Sizes

_MAP_WIDTH = 64
_MAP_SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"
_MOST_INNER_PARTS = 40  # of one field; types that double at each level have too many to list


class Part(NamedTuple):
    name: str
    offset: int
    size: int
    what: str
    key: int | None = None


def layout_figure(layout: Layout) -> Figure:
    parts = [_title(layout), _picture(layout)]
    if rows := list(_parts(layout.type, layout.sizes, 0, "")):
        # With a byte picked, the colours stand for the levels on the way to it.
        parts.append(parts_table(row._replace(key=None) if layout.at else row for row in rows))
    parts += map(note, [_summary(layout), *shape_notes(layout)])
    if layout.at:
        parts.append(note(f"Byte {layout.at.offset} is {describe_part(layout.at)}."))
    return stack([*parts, caption(f"Layout: {layout.sizes.datalayout.origin}")])


def sized_type(layout: Layout) -> Figure:
    return stack([_title(layout), _picture(layout), note(_summary(layout))])


def comparison_figure(comparison: Comparison) -> Figure:
    layouts = comparison.layouts
    names = [layout.sizes.datalayout.origin for layout in layouts]
    rows: list[list[object]] = [
        [
            f"offset of field {same[0].index}, `{abridged(same[0].type, 40)}`",
            *(f.offset for f in same),
        ]
        for same in zip(*(layout.fields for layout in layouts), strict=True)
    ]
    rows += [
        ["padding", *(sum(gap.size for gap in layout.gaps) for layout in layouts)],
        ["size", *(layout.size for layout in layouts)],
        ["alignment", *(layout.align for layout in layouts)],
    ]
    if at := layouts[0].at:
        rows.append([f"byte {at.offset}", *(one.at and describe_part(one.at) for one in layouts)])
    longest = max(layout.size for layout in layouts)
    pictures = [
        stack([caption(name), _picture(one, longest)])
        for name, one in zip(names, layouts, strict=True)
    ]
    return stack([_title(layouts[0]), *pictures, table(["target", *names], rows)])


def parts_table(parts: Iterable[Part]) -> Figure:
    rows = list(parts)
    cells = [(part.name, part.offset, part.size, part.what) for part in rows]
    return table(("part", "offset", "size", "what it is"), cells, [part.key for part in rows])


def byte_map(spans: list[tuple[int, int]], size: int) -> str:
    """A character per byte: its field's number, a dot for padding, or `*` where fields overlap."""
    if not spans or not 0 < size <= 4 * _MAP_WIDTH:
        return ""
    symbols = ["."] * size
    for number, (offset, length) in enumerate(spans):
        symbol = _MAP_SYMBOLS[number % len(_MAP_SYMBOLS)]
        for byte in range(offset, offset + length):
            symbols[byte] = symbol if symbols[byte] == "." else "*"
    words = ["".join(symbols[start : start + 8]) for start in range(0, size, 8)]
    return "\n".join(
        f"{start * 8:>4} |{'|'.join(words[start : start + _MAP_WIDTH // 8])}|"
        for start in range(0, len(words), _MAP_WIDTH // 8)
    )


def describe_part(at: Location) -> str:
    indices = ", ".join(map(str, at.path))
    inner = f"`{abridged(at.type)}`"
    if indices:
        inner += f" at {'indices' if at.path[1:] else 'index'} {indices}"
    if at.flexible[1:]:
        field = ".".join(map(str, at.flexible[:-1]))
        inner += f", in element {at.flexible[-1]} of field {field}, a flexible array"
    if at.padding:
        return f"padding in the {inner}"
    return f"byte {at.byte} of the {inner}" if at.byte else f"the start of the {inner}"


def _title(layout: Layout) -> Figure:
    named = f"{layout.type} = type " if isinstance(layout.type, Named) else ""
    return plain_line(f"{named}{layout.sizes.body(layout.type)}")


def _parts(type_: Type, sizes: Sizes, start: int, path: str) -> Iterator[Part]:
    """Fields and gaps in order, each field followed by its own. An array shows its element 0."""
    body = sizes.body(type_)
    if isinstance(body, Array) and body.count:
        yield from _parts(body.element, sizes, start, f"{path}[0]")
        return
    fields = fields_of(type_, sizes)
    gaps = {gap.offset + gap.size: gap for gap in gaps_of(type_, fields, sizes)}
    padding_name = f"padding in {path}" if path else "padding"
    for field in fields:
        if gap := gaps.pop(field.offset, None):
            yield Part(padding_name, start + gap.offset, gap.size, gap.reason)
        name, key = (f"{path}.{field.index}", None) if path else (str(field.index), field.index)
        yield Part(
            f"field {name}", start + field.offset, field.size, f"`{abridged(field.type)}`", key
        )
        inner = _parts(field.type, sizes, start + field.offset, name)
        yield from islice(inner, _MOST_INNER_PARTS)
        if not path and next(inner, None):
            yield Part("…", start + field.offset, field.size, f"field {name} has more parts")
    for gap in gaps.values():
        yield Part(padding_name, start + gap.offset, gap.size, gap.reason)


def _summary(layout: Layout) -> str:
    size = f"{layout.size} × vscale bytes" if layout.scalable else plural(layout.size, "byte")
    summary = f"{size}, aligned to {layout.align}."
    if layout.store_size != layout.size:
        stored = f"{layout.store_size} × vscale" if layout.scalable else layout.store_size
        return f"{summary} A store writes only {stored}."
    return summary


def _picture(layout: Layout, longest: int = 0) -> Figure:
    """`longest` is the size that fills the width, where several are compared."""
    if not layout.size:
        return NOTHING
    spans = [(field.offset, field.size) for field in layout.fields] or [(0, layout.store_size)]
    text = byte_map(spans, layout.size)
    if layout.at and layout.at.path and not longest:
        return Figure(zoomed(list(_levels(layout.type, layout.sizes, layout.at.path))), text)
    cells = _cells(layout)
    if longest > layout.size:
        cells.append(Cell(layout.size, longest - layout.size, kind="beyond"))
    bar = Bar(cells)
    remark = "" if bar.to_scale else caption("The bar is not to scale.").html
    return Figure(bar.html(_summary(layout)) + remark, text)


def _levels(type_: Type, sizes: Sizes, path: tuple[int, ...]) -> Iterator[Level]:
    start = 0
    for key, index in enumerate(path):
        body = sizes.body(type_)
        if isinstance(body, Struct):
            bar, what = Bar(field_cells(type_, sizes, start, index, key)), f"field {index}"
            type_ = body.fields[index]
        else:
            assert isinstance(body, Array | Vector)
            count = body.count or None  # a flexible array has no end
            bar = Bar(element_cells(count, sizes.stride(body), start, index, key))
            type_, what = body.element, f"element {index}"
        start = bar.cells[bar.picked].start or 0
        yield Level(bar, what, f"starts at {start}")


def _cells(layout: Layout) -> list[Cell]:
    body, sizes = layout.sizes.body(layout.type), layout.sizes
    if layout.fields:
        return field_cells(layout.type, sizes, 0, None)
    if isinstance(body, Array | Vector) and has_addressable_elements(body, sizes):
        cells = element_cells(body.count, sizes.stride(body), 0, None, 0)
    else:
        cells = [Cell(0, layout.store_size, type_labels(body), "tinted", 0)]
    return cells + [padding(gap.offset, gap.size) for gap in layout.gaps]
