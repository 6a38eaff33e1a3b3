"""Whether both sides of a call look for each byte in the same place."""

from collections.abc import Iterator

from irlab.calls.passing import RESULT, Passing, Piece, Value, Verdict
from irlab.calls.registers import whole_register


def compare(written: Passing, in_c: Passing, is_defined: bool, triple: str) -> Verdict:
    if (convention := written.signature.convention) not in ("", "ccc"):
        return Verdict(None, f"it has the calling convention `{convention}`, and not C's")
    if written.declaration("@f") == in_c.declaration("@f"):
        return Verdict(True, "Clang writes the same signature")
    found = [*_differences(written, in_c, triple), *_extensions(written, in_c, is_defined)]
    if found:
        return min(found, key=lambda verdict: verdict.agrees is None)
    return Verdict(
        True, "Clang writes another signature, but LLVM puts every byte in the same place"
    )


def ordinal(number: int) -> str:
    return "the result" if number == RESULT else f"argument {number + 1}"


def bytes_of(piece: Piece) -> str:
    last = piece.start + piece.size - 1
    return f"bytes {piece.start}–{last}" if piece.size > 1 else f"byte {last}"


def whereabouts(piece: Piece) -> str:
    """Such as "in `rdi`". Empty if it is not known."""
    if not (location := piece.location):
        return "in memory" if piece.memory else ""
    if not location.base:
        return "in memory, behind a pointer that LLVM adds"
    place = f"{'at' if location.base == 'stack' else 'in'} `{location}`"
    if location.indirect:
        return f"in memory, with the address {place}"
    return f"in memory, {place}" if piece.memory else place


def _differences(written: Passing, in_c: Passing, triple: str) -> Iterator[Verdict]:
    pieces = (p for one in (written, in_c) for v in one.values.values() for p in v.pieces or ())
    if not any(piece.location for piece in pieces):
        yield Verdict(None, "Clang writes another signature, and registers are not compared here")
        return
    for number, ours in written.values.items():
        what = ordinal(number)
        theirs = in_c.values[number].pieces
        for piece in ours.pieces or ():
            rivals = [other for other in theirs or () if _overlap(piece, other)]
            for other in rivals:
                if (same := _is_same(piece, other, triple)) is False:
                    yield Verdict(False, _difference(what, ours, piece, other))
                elif same is None:
                    yield Verdict(
                        None, f"not all of {what} could be traced to a register or the stack"
                    )
            if piece.size and not rivals:
                yield Verdict(None, f"{what} could not be followed through Clang's code")


def _difference(what: str, value: Value, ours: Piece, theirs: Piece) -> str:
    start = max(ours.start, theirs.start)
    stop = min(ours.start + ours.size, theirs.start + theirs.size)
    if stop - start < value.size:
        what = f"{bytes_of(ours._replace(start=start, size=stop - start))} of {what}"
    return f"this IR has {what} {_at_byte(ours, start)}, and C {_at_byte(theirs, start)}"


def _at_byte(piece: Piece, byte: int) -> str:
    location, further = piece.location, byte - piece.start
    if not location or location.indirect or not further:
        return whereabouts(piece)
    if location.base == "stack":
        return f"at `{location._replace(offset=location.offset + further)}`"
    return f"in `{location}`, from its byte {further}"


def _overlap(first: Piece, second: Piece) -> bool:
    return max(first.start, second.start) < min(
        first.start + first.size, second.start + second.size
    )


def _is_same(ours: Piece, theirs: Piece, triple: str) -> bool | None:
    here, there = ours.location, theirs.location
    if not here or not there:
        return None
    if here.indirect != there.indirect:
        return False
    if not here.base:  # LLVM's own hidden pointer goes where an `sret` does
        return theirs.memory == "sret" or not there.base
    is_same_base = whole_register(here.base, triple) == whole_register(there.base, triple)
    return is_same_base and here.offset - ours.start == there.offset - theirs.start


def _extensions(written: Passing, in_c: Passing, is_defined: bool) -> Iterator[Verdict]:
    """The side that sends a narrow integer may have to widen it, unless it is part of a struct."""
    for number, value in written.values.items():
        ours, theirs = value.pieces, in_c.values[number].pieces
        if not ours or not theirs or (number == RESULT) != is_defined or "_BitInt" in value.label:
            continue
        has, needs = written.extension(ours[0].argument), in_c.extension(theirs[0].argument)
        if needs and has != needs:
            reason = f"if {ordinal(number)} is a lone integer in C, it needs `signext` or `zeroext`"
            yield Verdict(None, reason)
