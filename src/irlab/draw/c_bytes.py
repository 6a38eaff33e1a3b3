"""The bytes of a C record over the fields of its LLVM type, and the bits of its bit-fields."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from irlab.draw.bar import Bar, Cell
from irlab.draw.figure import NOTHING, Figure, caption
from irlab.draw.grid import ROW_LABEL_WIDTH
from irlab.draw.labels import shortenings
from irlab.draw.lanes import MOST_COLUMNS, cuts_between, lanes
from irlab.draw.type_cells import padding, type_labels
from irlab.errors import abridged
from irlab.sizes.layout import Field
from irlab.source.c_record import Member, RecordLayout, every

_MOST_CELLS = 48
_ROW_BITS = 16
_MOST_BIT_ROWS = 8

Keys = Mapping[Member, int]


def bytes_picture(layout: RecordLayout, keys: Keys, longest: int = 0) -> Figure:
    """`longest` is the size that fills the width, where several are compared."""
    if not layout.size:
        return NOTHING
    members = list(member_cells(layout.parts, keys))
    members += [padding(*gap) for gap in padding_of(layout)]
    fields = [_field_cell(field) for field in layout.fields]
    fields += [padding(gap.offset, gap.size) for gap in layout.gaps]
    cuts = cuts_between(members + fields, layout.size)
    cuts, is_cut_short = cuts[: MOST_COLUMNS + 1], len(cuts) > MOST_COLUMNS + 1
    members = [cell for cell in members if cell.ends[0] < cuts[-1]]
    columns = [Cell(start, stop - start) for start, stop in pairwise(cuts)]
    members, is_cut_short = members[:_MOST_CELLS], is_cut_short or len(members) > _MOST_CELLS
    tails = [one for one in every(layout.parts) if is_flexible_tail(one, layout)]
    end = longest or layout.size + (-(-layout.size // 5) if tails else 0)
    if end > layout.size and not is_cut_short:
        columns.append(Cell(layout.size, end - layout.size, kind="beyond"))
        cuts.append(end)
        for tail in tails:
            start = tail.bit_offset // 8
            labels = (f"{tail.name}[…]", *shortenings(tail.name))
            members.append(Cell(start, end - start, labels, "outside", title=tail.declaration))
    axis = Bar(columns)
    edges = axis.edges[: len(cuts)]
    remarks = ["Members above, LLVM's fields below."] if not longest else []
    if is_cut_short:
        remarks.append("Only the first are drawn.")
    if not axis.to_scale:
        remarks.append("The bar is not to scale.")
    below = f'<div style="margin-top:8px">{lanes(fields, cuts, edges)}</div>'
    markup = axis.under_ruler(f"{lanes(members, cuts, edges)}\n{below}", f"{layout.name} in bytes")
    return Figure(markup + (caption(" ".join(remarks)).html if remarks else ""), "")


def bits_picture(layout: RecordLayout, keys: Keys) -> Figure:
    bit_fields = [one for one in every(layout.parts) if one.kind == "bit-field"][:_MOST_CELLS]
    held = {8 * byte for one in bit_fields for byte in range(*one.bytes)}
    starts: list[int] = []
    for bit in sorted(held):
        if not starts or bit >= starts[-1] + _ROW_BITS:
            starts.append(bit)
    if not starts:
        return NOTHING
    is_big = layout.sizes.datalayout.big_endian
    rows = []
    for start in starts[:_MOST_BIT_ROWS]:
        bits = range(start, start + (_ROW_BITS if start + 8 in held else 8))
        cells = [
            _cell(one, one.bit_offset, one.bit_size, keys)
            for one in bit_fields
            if one.bit_offset < bits.stop and one.bit_end > start
        ]
        cells += [
            Cell(first, size, kind="padding", title="no member's bits")
            for first, size in gaps([cell.ends for cell in cells], bits.start, bits.stop)
        ]
        numbers = "".join(f"<span>{7 - bit % 8 if is_big else bit % 8}</span>" for bit in bits)
        edges = [column / _ROW_BITS for column in range(len(bits) + 1)]
        boxes = lanes(cells, range(start, bits.stop + 1), edges, ROW_LABEL_WIDTH)
        rows.append(
            f'<div class="il-row"><span>{start // 8}</span><div>{boxes}'
            f'<div class="il-slots" style="--n:{_ROW_BITS}">{numbers}</div></div></div>'
        )
    more = " Only the first rows are drawn." if starts[_MOST_BIT_ROWS:] else ""
    order = f"A byte's {'highest' if is_big else 'lowest'} bit is used first."
    heading = caption(f"Bit by bit, each row after its byte's offset. {order}{more}")
    grid = '<div class="il-grid" role="img" aria-label="The bits of each bit-field">'
    return Figure("\n".join([heading.html, grid, *rows, "</div>"]), "")


def padding_of(layout: RecordLayout) -> list[tuple[int, int]]:
    """The start and size of each run of bytes that holds no bit of any member."""
    spans = [
        one.bytes for one in every(layout.parts) if not one.members and one.bit_end > one.bit_offset
    ]
    return list(gaps(spans, 0, layout.size))


def is_flexible_tail(member: Member, layout: RecordLayout) -> bool:
    """Whether it is an array of no size that nothing follows."""
    if member.kind != "flexible-array":
        return False
    return all(part.bit_end <= member.bit_offset for part in layout.parts)


def gaps(spans: Sequence[tuple[int, int]], start: int, stop: int) -> Iterator[tuple[int, int]]:
    for first, end in (*sorted(spans), (stop, stop)):
        if first > start:
            yield start, first - start
        start = max(start, end)


def member_cells(members: Sequence[Member], keys: Keys) -> Iterator[Cell]:
    """Bit-fields in a row share one cell, since they share bytes."""
    for are_bits, run in groupby(members, key=lambda member: member.kind == "bit-field"):
        together = list(run)
        for group in _sharing_bytes(together) if are_bits else ([one] for one in together):
            start = group[0].bit_offset // 8
            size = max(one.bytes[1] for one in group) - start
            if group[0].members and group[0].kind != "base":
                size = group[0].bit_size // 8  # with its tail padding
            if group[1:]:
                names = " ".join(one.name.rpartition(".")[2] for one in group)
                yield Cell(start, size, (names, "bit-fields", "bits", "…"), title=abridged(names))
            elif group[0].bit_end > group[0].bit_offset:
                yield _cell(group[0], start, size, keys)
                yield from member_cells(group[0].members, keys)


def _sharing_bytes(bit_fields: Sequence[Member]) -> list[list[Member]]:
    groups: list[list[Member]] = []
    for one in bit_fields:
        if not groups or one.bytes[0] >= groups[-1][-1].bytes[1]:
            groups.append([])
        groups[-1].append(one)
    return groups


def _cell(member: Member, start: int, size: int, keys: Keys) -> Cell:
    name = member.name if member.kind == "base" else member.name.rpartition(".")[2]
    labels = shortenings(name)
    if member.kind in ("base", "hidden"):
        labels = (member.declaration, *labels)
    key = keys.get(member)
    return Cell(start, size, labels, "plain" if key is None else "tinted", key, member.declaration)


def _field_cell(field: Field) -> Cell:
    labels = (f"{field.index}: {field.type}", *type_labels(field.type), str(field.index))
    return Cell(field.offset, field.size, labels, title=f"LLVM field {abridged(labels[0])}")
