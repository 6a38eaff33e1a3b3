"""What the source program calls an address: in words, and among the members of its struct."""

from irlab.draw.bar import Bar, Cell
from irlab.draw.figure import Figure, note, stack
from irlab.draw.type_cells import padding
from irlab.errors import abridged, plural
from irlab.source.names import SourceName
from irlab.source.types import ArrayType, Member, StructType

_MOST_MEMBERS = 12
_MOST_LISTED = 6
_LEADS = {"debug-info": "In the source", "tbaa": "By `!tbaa`", "given": "By the given type"}


def source_figure(name: SourceName) -> Figure:
    sentence = f"{_LEADS[name.origin]}, {describe_source(name)}."
    struct = name.base and name.base.type
    if not name.part or not isinstance(struct, StructType):
        return note(sentence)
    bar = Bar(_cells(struct, name.offset, name.size or 1))
    return stack([note(sentence), Figure(bar.html(sentence.replace("`", "")), "")])


def describe_source(name: SourceName) -> str:
    type_, part = _code(name.type), name.part
    if not part:
        if name.base is None:
            return f"this is in the member at offset {name.offset} of {type_}. Tags name no members"
        relation = "is of type" if name.base.kind == "object" else "points to"
        return f"{_code(name.base.expression)} {relation} {type_}, but no member is sure to be here"
    place = _code(name.expression, 200)
    within = f", part of {type_}" if name.path and name.base and name.base.kind != "object" else ""
    if part.among:
        listed = [_code(member) for member in part.among[:_MOST_LISTED]]
        listed += ["…"] if part.among[_MOST_LISTED:] else []
        start = "all" if name.is_exact else f"byte {part.byte}"
        return f"this is {start} of {place}. Its members there: {', '.join(listed)}"
    if name.is_exact:
        return f"this is {'' if name.size else 'the address of '}{place}{within}"
    if name.size and name.size > part.type.size:
        start = f"byte {part.byte} of {place}" if part.byte else place
        return f"this is {name.size} bytes from {start} on{within}"
    return f"this is byte {part.byte} of {place}{within}"


def _code(text: object, most: int = 60) -> str:
    return f"`{abridged(text, most)}`"


def _cells(struct: StructType, offset: int, size: int) -> list[Cell]:
    """Members that overlap, in a union or in the bytes of bit-fields, share a cell."""
    runs: list[tuple[int, int, list[Member]]] = []
    for member in struct.contents.members:
        start, end = member.offset, member.offset + member.size
        if member is struct.contents.members[-1] and struct.is_open_ended:
            step = member.type.element.size if isinstance(member.type, ArrayType) else 0
            end = max(end, start + step, offset + size)
            member = member._replace(name=f"{member.name}…")
        if runs and start < runs[-1][1]:
            runs[-1][2].append(member)
            runs[-1] = runs[-1][0], max(end, runs[-1][1]), runs[-1][2]
        elif end > start:
            runs.append((start, end, [member]))
    nearest = max((n for n, run in enumerate(runs) if run[0] <= offset), default=0)
    first = max(min(nearest - _MOST_MEMBERS // 2, len(runs) - _MOST_MEMBERS), 0)
    cells, drawn = list[Cell](), 0
    for start, end, members in runs[first : first + _MOST_MEMBERS]:
        if start > drawn:
            cells.append(_gap(drawn, start, is_elided=first > 0 and not cells))
        label = abridged(", ".join(member.name for member in members), 60)
        title = f"{label}: {plural(end - start, 'byte')}"
        cell = Cell(start, end - start, (label, abridged(label, 8)), title=title)
        is_touched = start < offset + size and offset < end
        cells.append(cell._replace(kind="solid", key=0) if is_touched else cell)
        drawn = end
    if struct.size > drawn or not cells:
        cells.append(_gap(drawn, struct.size, is_elided=len(runs) > first + _MOST_MEMBERS))
    return cells


def _gap(start: int, end: int, is_elided: bool) -> Cell:
    return Cell(start, end - start, ("…",), "elided") if is_elided else padding(start, end - start)
