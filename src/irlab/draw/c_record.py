"""A C or C++ record beside its LLVM type, alone or on several targets."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from irlab.draw.c_bytes import Keys, bits_picture, bytes_picture, is_flexible_tail, padding_of
from irlab.draw.figure import KEYS, Figure, caption, note, plain_line, stack, table
from irlab.errors import abridged, plural
from irlab.source.c_record import Member, RecordComparison, RecordLayout, every

_MOST_NOTES = 4
_HOW_TO_PICK = "`--type` picks one, or in Python `name=`."
_INDENT = "·\N{NO-BREAK SPACE}"


def record_layout_figure(layout: RecordLayout) -> Figure:
    keys = _keys(layout)
    rows = _rows(layout, keys)
    header = ("member", "offset", "size", "LLVM field")
    parts = [plain_line(layout.name), bytes_picture(layout, keys), _llvm_type(layout)]
    parts.append(bits_picture(layout, keys))
    if rows:
        parts.append(table(header, [row for row, _ in rows], [key for _, key in rows]))
    parts += map(note, _notes(layout))
    if layout.at:
        parts.append(note(f"Byte {layout.at.offset} is {_at(layout)}."))
    return stack([*parts, caption(f"Layout: {layout.sizes.datalayout.origin}"), *_others(layout)])


def record_comparison_figure(comparison: RecordComparison) -> Figure:
    layouts = comparison.layouts
    names = [layout.sizes.datalayout.origin for layout in layouts]
    longest = max(layout.size for layout in layouts)
    parts = [plain_line(layouts[0].name)]
    for name, layout in zip(names, layouts, strict=True):
        keys = _keys(layout)
        parts += [caption(name), bytes_picture(layout, keys, longest), _llvm_type(layout)]
        parts.append(bits_picture(layout, keys))
    offsets = [_offsets(layout) for layout in layouts]
    rows: list[list[object]] = [
        [f"offset of `{abridged(label[0], 40)}`", *(each.get(label, "") for each in offsets)]
        for label in dict.fromkeys(label for each in offsets for label in each)
    ]
    rows += [
        ["padding", *(sum(size for _, size in padding_of(layout)) for layout in layouts)],
        ["size", *(layout.size for layout in layouts)],
        ["alignment", *(layout.align for layout in layouts)],
    ]
    if at := layouts[0].at:
        rows.append([f"byte {at.offset}", *map(_at, layouts)])
    return stack([*parts, table(["target", *names], rows), *_others(layouts[0])])


def _keys(layout: RecordLayout) -> Keys:
    """What holds data has a colour. What only holds other members has none."""
    leaves = (one for one in every(layout.parts) if one.kind not in ("base", "hidden"))
    return {one: n % KEYS for n, one in enumerate(one for one in leaves if not one.members)}


def _llvm_type(layout: RecordLayout) -> Figure:
    return plain_line(f"{layout.type} = type {layout.sizes.body(layout.type)}")


def _others(layout: RecordLayout) -> list[Figure]:
    names = abridged(", ".join(layout.others), 200)
    return [caption(f"The source also has {names}. {_HOW_TO_PICK}")] if names else []


def _rows(layout: RecordLayout, keys: Keys) -> list[tuple[Sequence[object], int | None]]:
    """In the order of declaration. Padding follows the last member that starts before it."""
    members = list(_with_depths(layout.parts))
    rows: list[tuple[Sequence[object], int | None]] = [
        ((_label(one, depth), _offset(one), _size(one), _held_by(one)), keys.get(one))
        for depth, one in members
    ]
    # The lowest start of the members from each row on, which never falls.
    starts = list(accumulate((one.bytes[0] for _, one in reversed(members)), min))[::-1]
    flexible = [one.bytes[0] for one in layout.parts if is_flexible_tail(one, layout)]
    for start, size in reversed(padding_of(layout)):
        if (end := min([start + size, *flexible])) > start:  # the elements may lie in the tail
            rows.insert(bisect_left(starts, start), (("padding", start, end - start, ""), None))
    return rows


def _with_depths(members: Sequence[Member], depth: int = 0) -> Iterator[tuple[int, Member]]:
    for member in members:
        yield depth, member
        yield from _with_depths(member.members, depth + 1)


def _label(member: Member, depth: int) -> str:
    written = _INDENT * depth + abridged(member.declaration, 60)
    return written if member.kind in ("base", "hidden") else f"`{written}`"


def _offset(member: Member) -> str:
    byte, bit = divmod(member.bit_offset, 8)
    return f"{byte} + {plural(bit, 'bit')}" if bit else str(byte)


def _offsets(layout: RecordLayout) -> dict[tuple[str, int], str]:
    """Two bases may have members of one name, so each name is counted."""
    seen: Counter[str] = Counter()
    offsets = {}
    for one in every(layout.parts):
        seen[one.name] += 1
        offsets[one.name, seen[one.name]] = _offset(one)
    return offsets


def _size(member: Member) -> str:
    if member.kind == "bit-field":
        return plural(member.bit_size, "bit")
    size, used = member.bit_size // 8, member.bytes[1] - member.bytes[0]
    return f"{used} of {size}" if member.kind in ("base", "empty") and used < size else str(size)


def _held_by(member: Member) -> str:
    paths = [".".join(map(str, path)) for path in member.fields]
    if len(paths) > 1:
        return f"{paths[0]} {'to' if paths[2:] else 'and'} {paths[-1]}"
    if member.shift is None:
        return paths[0] if paths else "none"
    last = member.shift + member.bit_size - 1
    bits = f"bits {member.shift}–{last}" if member.bit_size > 1 else f"bit {last}"
    return f"{paths[0]}, {bits}"


def _notes(layout: RecordLayout) -> list[str]:
    summary = f"{plural(layout.size, 'byte')}, aligned to {layout.align}."
    if (llvm_align := layout.sizes.measure(layout.type).alignment.abi) != layout.align:
        summary += f" The LLVM type alone is aligned to {llvm_align}, so Clang writes `align`"
        summary += " on each object and access."
    return [summary, *list(dict.fromkeys(_oddities(layout.parts)))[:_MOST_NOTES]]


def _oddities(members: Sequence[Member]) -> Iterator[str]:
    stored = sorted((m for m in members if m.bit_end > m.bit_offset), key=lambda m: m.bit_offset)
    if shared := [m for m in stored if m.bit_offset == stored[0].bit_offset][1:]:
        names = ", ".join(f"`{abridged(m.name, 30)}`" for m in [stored[0], *shared][:8])
        yield f"These overlap: {names}{', …' if shared[7:] else ''}."
    for first, second in pairwise(stored):
        is_inside = second.bit_offset < first.bit_offset + first.bit_size
        if is_inside and not shared and first.members and not first.has_virtual_bases:
            yield f"`{abridged(second.name)}` lies in the tail padding of `{abridged(first.name)}`."
    for member in members:
        if member.kind == "flexible-array":
            name = abridged(member.name)
            yield f"`{name}` has no size of its own. Its elements start at byte {_offset(member)}."
        yield from _oddities(member.members)


def _at(layout: RecordLayout) -> str:
    assert layout.at
    names = [f"`{abridged(member.name)}`" for member in layout.members_at]
    return f"in {abridged(', '.join(names), 200)}" if names else "padding"
