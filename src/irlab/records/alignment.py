"""What `align=True` does to a record's fields, on any target and not only on the host."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from irlab.records.record import WRITTEN_OFFSETS, alignment_of
from irlab.records.scalars import Target, with_alignment
from irlab.sizes.rules import round_up

Members = Sequence[np.dtype[Any]]


def aligned(dtype: np.dtype[Any], target: Target, force: bool) -> np.dtype[Any]:
    """Pads each record that asks for it, or with `force` every one. Explicit offsets stay."""
    if dtype.subdtype:
        return np.dtype((aligned(dtype.base, target, force), dtype.shape))
    if dtype.names is None or dtype.kind != "V":  # a number with fields over it is still a number
        return target.placed(dtype)
    pad = force or _is_padded(dtype)
    members = [
        aligned(member, target, force) if pad or member.base.names else member
        for member in members_of(dtype)
    ]
    if not _has_explicit_offsets(dtype):
        return rebuilt(dtype, members, *in_order(members, pad), pad)
    if members != members_of(dtype):
        return rebuilt(dtype, members_of(dtype), offsets_of(dtype), dtype.itemsize, False)
    return rebuilt(dtype, members, offsets_of(dtype), dtype.itemsize, pad and _fits(dtype, members))


def members_of(record: np.dtype[Any]) -> list[np.dtype[Any]]:
    return [record[name] for name in record.names or ()]


def offsets_of(record: Any) -> list[int]:
    return [record.fields[name][1] for name in record.names]


def widest_alignment(members: Members) -> int:
    return max(map(alignment_of, members), default=1)


def in_order(members: Members, pad: bool) -> tuple[list[int], int]:
    """Where the members start if each follows the last, and where they end."""
    offsets, end = [], 0
    for member in members:
        offsets.append(round_up(end, alignment_of(member) if pad else 1))
        end = offsets[-1] + member.itemsize
    return offsets, round_up(end, widest_alignment(members) if pad else 1)


def rebuilt(
    record: Any, members: Members, offsets: list[int], end: int, pad: bool
) -> np.dtype[Any]:
    """A record with the same names. With `pad` it is aligned, and may gain tail padding."""
    align = widest_alignment(members) if pad else 1
    spec: Any = {
        "names": record.names,
        "titles": [(*record.fields[name], None)[2] for name in record.names],
        "formats": members,
        "offsets": offsets,
        "itemsize": round_up(end, align),
    }
    # NumPy can mark a record as aligned only by the host's rules.
    as_on_host = all(alignment_of(member) == member.alignment for member in members)
    return with_alignment(np.dtype(spec, align=pad and as_on_host), align)


def _is_padded(record: np.dtype[Any]) -> bool:
    return record.isalignedstruct or alignment_of(record) > 1


def _has_explicit_offsets(record: np.dtype[Any]) -> bool:
    """NumPy does not remember. Unless marked, they show only if a list has another layout."""
    listed = in_order(members_of(record), _is_padded(record))
    is_marked = WRITTEN_OFFSETS in (record.metadata or {})
    return is_marked or listed != (offsets_of(record), record.itemsize)


def _fits(record: np.dtype[Any], members: Members) -> bool:
    """A record with explicit offsets is aligned only if its fields lie so already."""
    placed = list(zip(offsets_of(record), members, strict=True))
    end = max((offset + member.itemsize for offset, member in placed), default=0)
    ends_well = record.itemsize == end or record.itemsize % widest_alignment(members) == 0
    return ends_well and all(offset % alignment_of(member) == 0 for offset, member in placed)
