"""Cells that may overlap, stacked over shared columns."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from irlab.draw.bar import Cell, percent
from irlab.draw.figure import chip, escape, key_class
from irlab.draw.labels import fitted, legend
from irlab.errors import abridged

MOST_COLUMNS = 32


def cuts_between(cells: Sequence[Cell], size: int) -> list[int]:
    """Wherever a cell starts or stops, from 0 to `size`."""
    return sorted({0, size, *(end for cell in cells for end in cell.ends)})


def lanes(
    cells: Sequence[Cell], cuts: Sequence[int], edges: Sequence[float], reserved: int = 0
) -> str:
    """Each cell goes under the earlier ones that it overlaps, and the lowest reach the bottom.

    The columns part at `cuts`, drawn at `edges`. A cell is clipped to them.
    """
    heights = [0] * (len(cuts) - 1)
    placed = []
    for cell in cells:
        start, stop = cell.ends
        left, right = bisect_left(cuts, start), min(bisect_left(cuts, stop), len(heights))
        if left < right:
            row = max(heights[left:right]) + 1
            heights[left:right] = [row] * (right - left)
            placed.append((cell, left, right, row))
    bottom, boxes, named = max(heights, default=0), [], []
    for cell, left, right, row in placed:
        last = bottom if max(heights[left:right]) == row else row
        share = edges[right] - edges[left]
        area = f"{row}/{left + 1}/{last + 1}/{right + 1}"
        boxes.append(
            f'<div class="il-cell il-{cell.kind}{key_class(cell.key)}" '
            f'title="{escape(cell.title)}" style="grid-area:{area};height:auto;margin-bottom:-1px">'
            f"{fitted(cell.labels, share, reserved)}</div>"
        )
        if cell.kind == "tinted":
            named.append((chip(abridged(cell.labels[0], 30), cell.key), cell.labels[-1], share))
    widths = " ".join(percent(right - left) for left, right in pairwise(edges))
    style = f"grid-template-columns:{widths};grid-auto-rows:{30 if bottom == 1 else 24}px"
    return f'<div class="il-slots" style="{style}">{"".join(boxes)}</div>{legend(named, reserved)}'
