"""A run of bytes as a bar of cells under a ruler."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from irlab.draw.figure import chip, escape, key_class
from irlab.draw.labels import WIDTHS, fitted, legend, text_width, tier_classes
from irlab.errors import abridged

_THINNEST = 1 / 64
_WIDENED = 0.08


class Cell(NamedTuple):
    start: int | None  # `None` where only run time knows
    size: int
    labels: tuple[str, ...] = ()
    kind: Literal["plain", "tinted", "solid", "padding", "elided", "outside", "beyond"] = "plain"
    key: int | None = None
    title: str = ""

    @property
    def ends(self) -> tuple[int, int]:
        assert self.start is not None
        return self.start, self.start + self.size


class Bar:
    def __init__(self, cells: Sequence[Cell], prefix: str = "") -> None:
        self.cells, self._prefix = cells, prefix
        drawn = [cell.size for cell in cells if cell.kind != "elided"]
        total = sum(drawn) or 1
        self.to_scale = all(size >= total * _THINNEST for size in drawn)
        least = 0 if self.to_scale else _WIDENED
        elided = 0.6 / max(len(drawn), 1)
        weights = [elided if c.kind == "elided" else max(c.size / total, least) for c in cells]
        self.edges = [edge / sum(weights) for edge in accumulate(weights, initial=0.0)]

    @property
    def picked(self) -> int:
        return next(number for number, cell in enumerate(self.cells) if cell.kind == "solid")

    def html(self, description: str, is_alone: bool = True) -> str:
        cells, named = [], []
        for cell, left, right in zip(self.cells, self.edges, self.edges[1:], strict=False):
            title = f' title="{escape(cell.title)}"' if cell.title else ""
            cells.append(
                f'<div class="il-cell il-{cell.kind}{key_class(cell.key)}" '
                f'style="width:{percent(right - left)}"{title}>'
                f"{fitted(cell.labels, right - left)}</div>"
            )
            if cell.labels and cell.size and cell.kind != "elided":
                where = "" if cell.start is None else f" at {self._number(cell.start)}"
                entry = chip(abridged(cell.labels[0], 30), cell.key) + where
                named.append((entry, min(cell.labels, key=len), right - left))
        content = f'<div class="il-cells">{"".join(cells)}</div>{legend(named)}'
        return self.under_ruler(content, description, is_alone)

    def under_ruler(self, content: str, description: str, is_alone: bool = True) -> str:
        """A bar is alone unless it is one level of a zoom."""
        classes = f"il-bar {'il-alone' if is_alone else ''}"
        return (
            f'<div class="{classes}" role="img" aria-label="{escape(description)}">\n'
            f'<div class="il-ruler">{self._ruler()}</div>\n{content}</div>'
        )

    def _number(self, offset: int | None) -> str:
        return f"{self._prefix}{offset}".replace("-", "−")

    def _ruler(self) -> str:
        """Each number shows from the narrowest tier at which it clears those that matter more."""
        last = self.cells[-1]
        starts = [cell.start for cell in self.cells]
        starts.append(
            None if last.start is None or last.kind == "beyond" else last.start + last.size
        )
        chosen = {n for n, cell in enumerate(self.cells) if cell.kind == "solid"}
        order = sorted(
            (n for n, start in enumerate(starts) if start is not None),
            key=lambda n: (
                n not in chosen,
                n not in (0, len(self.cells) - (last.kind == "beyond")),
                self._is_padding(n),
            ),
        )
        taken: list[list[tuple[float, float]]] = [[] for _ in WIDTHS]
        ticks = {}
        for number in order:
            text, edge = self._number(starts[number]), self.edges[number]
            length = text_width(text)
            anchor = _anchor(edge, length)
            spots = [(edge * w - anchor * length, edge * w + (1 - anchor) * length) for w in WIDTHS]
            clear = [_is_clear(spot, others) for spot, others in zip(spots, taken, strict=True)]
            first = next((tier for tier in range(len(WIDTHS)) if all(clear[tier:])), None)
            if first is None:
                continue
            for tier in range(first, len(WIDTHS)):
                taken[tier].append(spots[tier])
            side = {0.0: "il-left", 0.5: "", 1.0: "il-right"}[anchor]
            classes = f"{side} {tier_classes(first, len(WIDTHS))}".strip()
            if number in chosen:
                text = f'<b class="{key_class(self.cells[number].key).strip()}">{text}</b>'
            attribute = f' class="{classes}"' if classes else ""
            ticks[number] = f'<span{attribute} style="left:{percent(edge)}">{text}</span>'
        return "".join(ticks[number] for number in sorted(ticks))

    def _is_padding(self, number: int) -> bool:
        return number < len(self.cells) and self.cells[number].kind in ("padding", "elided")


def percent(share: float) -> str:
    return f"{round(share * 100, 2):g}%"


def _anchor(edge: float, length: float) -> float:
    """Which part of a number stands on its mark: the middle, unless it would then stick out."""
    if edge * WIDTHS[0] < length / 2:
        return 0.0
    return 1.0 if (1 - edge) * WIDTHS[0] < length / 2 else 0.5


def _is_clear(spot: tuple[float, float], others: list[tuple[float, float]]) -> bool:
    return all(spot[1] + 3 <= left or right + 3 <= spot[0] for left, right in others)
