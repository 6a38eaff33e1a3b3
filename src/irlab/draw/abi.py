"""Each function's IR signature, and the bytes of its arguments over what carries them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from irlab.calls.passing import Abi, FunctionAbi, Passing, Piece, Value
from irlab.calls.registers import has_registers
from irlab.calls.verdict import bytes_of, ordinal, whereabouts
from irlab.draw.bar import Bar, Cell
from irlab.draw.c_bytes import gaps, member_cells
from irlab.draw.code import listing
from irlab.draw.figure import (
    DIVIDER,
    NOTHING,
    Figure,
    caption,
    chip,
    columns,
    escape,
    line,
    note,
    stack,
    table,
    verdict,
)
from irlab.draw.lanes import MOST_COLUMNS, cuts_between, lanes
from irlab.draw.type_cells import padding
from irlab.errors import abridged
from irlab.source.c_record import every

_MOST_FUNCTIONS = 40
_MOST_PIECES = 8
_MEANINGS = {
    "byval": "`byval`: the call copies the bytes, and the callee gets the copy.",
    "sret": "`sret`: the caller gives the address at which the callee writes the result.",
    "indirect": "An indirect `ptr`: the caller makes a copy, and passes its address.",
    "signext": "`signext`: the sender widens the integer by its sign.",
    "zeroext": "`zeroext`: the sender widens the integer with zeros.",
}

Side = tuple[str, Passing]


def abi_figure(abi: Abi) -> Figure:
    groups: dict[tuple[str, int], list[tuple[str, FunctionAbi]]] = {}
    for triple, functions in abi.targets.items():
        seen: Counter[str] = Counter()  # C++ may have several of one name
        for one in functions:
            seen[one.name] += 1
            groups.setdefault((one.name, seen[one.name]), []).append((triple, one))
    shown = list(groups.values())[:_MOST_FUNCTIONS]
    if abi.is_ir:
        figures = [_checked(*answer) for group in shown for answer in group]
    else:
        figures = [_prototype(group) for group in shown]
    parts = [part for figure in figures for part in (DIVIDER, figure)][1:]
    if len(groups) > len(shown):
        parts.append(note(f"`--json` also has the other {len(groups) - len(shown)} functions."))
    return stack([*parts, *map(caption, _remarks(abi))])


def _prototype(answers: Sequence[tuple[str, FunctionAbi]]) -> Figure:
    sides = [(triple, one.in_c) for triple, one in answers if one.in_c]
    refusals = [_verdict(triple, one) for triple, one in answers if not one.in_c]
    return stack([listing(answers[0][1].prototype, is_ir=False), *refusals, _sides(sides)])


def _checked(triple: str, function: FunctionAbi) -> Figure:
    parts = [_verdict(triple, function)]
    written, in_c = function.as_written, function.in_c
    if not written or not in_c:
        return parts[0]
    if function.agrees and not any(value.members for value in written.values.values()):
        return stack([*parts, _declaration(in_c)])
    sides = [("As written", written), ("As C has it", in_c)]
    if written.declaration() == in_c.declaration():
        del sides[0]
    parts += [caption("It is read as this C:"), listing(function.prototype, is_ir=False)]
    parts.append(_sides(sides))
    if function.agrees is False:
        advice = f"Write `{in_c.declaration()}`, and move the bytes as shown."
        parts.append(note(f"{advice} Or pass a pointer, if you can change the C."))
    return stack(parts)


def _verdict(triple: str, function: FunctionAbi) -> Figure:
    assert function.verdict
    agrees, reason = function.verdict
    subject = f"`{abridged(function.name)}` on `{triple}`: {reason}."
    if agrees is None:
        return note(f"Cannot tell for {subject}")
    return verdict(agrees, f"C {'agrees' if agrees else 'does not agree'} with {subject}")


def _sides(sides: Sequence[Side]) -> Figure:
    """A page has one table with a column for each side. Text has a list under each."""
    if not sides:
        return NOTHING
    figures = []
    for heading, passing in sides:
        values = [(_title(n, v), v) for n, v in passing.values.items() if v.label != "void"]
        bold = Figure(f'<div class="il-note"><b>{escape(heading)}</b></div>', heading)
        parts = [bold, _declaration(passing)]
        parts += (_picture(title, value) for title, value in values if value.members)
        lines = (f"  {title}: {_route(passing, value)}" for title, value in values)
        figures.append(stack([*parts, Figure("", "\n".join(lines))]))
    rows = [
        [_title(n, value), *(_route(one, one.values.get(n)) for _, one in sides)]
        for n, value in sides[0][1].values.items()
        if value.label != "void"
    ]
    header = ["value", *(heading for heading, _ in sides)] if sides[1:] else ["value", "travels as"]
    together = columns(figures) if len(figures) == 2 else stack(figures)
    return stack([together, Figure(table(header, rows).html if rows else "", "")])


def _title(number: int, value: Value) -> str:
    return f"{ordinal(number).removeprefix('the ')}, `{abridged(value.label, 60)}`"


def _declaration(passing: Passing) -> Figure:
    chips = {number: chip(words, number + 1, focusable=True) for number, words in passing.words()}
    return line(passing.declaration(escape(passing.signature.name), chips), passing.declaration())


def _route(passing: Passing, value: Value | None) -> str:
    if value is None or value.pieces is None:
        return "cannot tell" if value else ""
    routes = []
    for piece in value.pieces[:_MOST_PIECES]:
        carrier = piece.memory or passing.extension(piece.argument)
        route = (
            f"`{abridged(piece.type, 30)}` {f'({carrier})' if carrier else ''} {whereabouts(piece)}"
        )
        routes.append(" ".join(f"{_carried(value, piece)} {route}".split()))
    return "; ".join([*routes, "…"] if value.pieces[_MOST_PIECES:] else routes) or "nothing"


def _carried(value: Value, piece: Piece) -> str:
    if piece.memory or (piece.size >= value.size and not value.members):
        return ""
    first, stop = 8 * piece.start, 8 * (piece.start + piece.size)
    leaves = (one for one in every(value.members) if not one.members)
    names = [one.name for one in leaves if max(one.bit_offset, first) < min(one.bit_end, stop)]
    return (
        f"{bytes_of(piece)} ({abridged(', '.join(names), 40)}) as"
        if names
        else f"{bytes_of(piece)} as"
    )


def _picture(title: str, value: Value) -> Figure:
    if not value.size or not value.pieces:
        return NOTHING
    members = list(member_cells(value.members, {}))
    members += [padding(*gap) for gap in gaps([cell.ends for cell in members], 0, value.size)]
    carriers = list(map(_carrier, value.pieces))
    cuts = cuts_between(members + carriers, value.size)
    if len(cuts) > MOST_COLUMNS + 1:
        return NOTHING
    axis = Bar([Cell(start, stop - start) for start, stop in pairwise(cuts)])
    content = f"{lanes(members, cuts, axis.edges)}\n{lanes(carriers, cuts, axis.edges)}"
    markup = axis.under_ruler(content, f"The bytes of {value.label}")
    return Figure(caption(title + ("" if axis.to_scale else ", not to scale")).html + markup, "")


def _carrier(piece: Piece) -> Cell:
    where, type_ = whereabouts(piece).replace("`", ""), abridged(piece.type, 30)
    short = "memory" if piece.memory else str(piece.location or type_)
    labels = (
        f"{piece.memory + ':' if piece.memory else type_} {where}".strip(),
        f"{piece.memory or type_}: {short}",
        short,
    )
    if not piece.location:
        labels = labels[0], labels[0], short
    return Cell(piece.start, piece.size, labels, "tinted", piece.argument + 1, labels[0])


def _remarks(abi: Abi) -> Iterator[str]:
    passings = [one.in_c for functions in abi.targets.values() for one in functions if one.in_c]
    used = {
        piece.memory or passing.extension(piece.argument)
        for passing in passings
        for value in passing.values.values()
        for piece in value.pieces or ()
    }
    if meanings := [meaning for word, meaning in _MEANINGS.items() if word in used]:
        yield " ".join(meanings)
    if any(passing.signature.variadic for passing in passings):
        yield "Only the fixed arguments are shown, and not those of a `...`."
    if without := [f"`{triple}`" for triple in abi.targets if not has_registers(triple)]:
        yield f"Registers are not shown for {', '.join(without)}."
