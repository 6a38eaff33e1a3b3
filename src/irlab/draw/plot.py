"""A small line plot. Its x positions are percentages, so its text keeps its size at any width."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from irlab.draw.figure import Figure, caption, escape, folded, table
from irlab.errors import InputError

_TOP, _BOTTOM, _HEIGHT = 10, 200, 240
_DASHES = ("none", "6 4", "2 3")
_MOST_TICKS = 5

_Point = tuple[str, str]


def line_plot(
    xs: Sequence[float], series: Mapping[str, Sequence[float]], *, x_label: str, y_label: str
) -> Figure:
    """Up to three lines. The x axis is linear from zero, and the y axis is logarithmic."""
    values = [y for ys in series.values() for y in ys]
    if not xs or not 1 <= len(series) <= len(_DASHES):
        raise InputError("argument", f"a plot has 1 to {len(_DASHES)} series, and some points")
    if any(len(ys) != len(xs) for ys in series.values()):
        raise InputError("argument", "each series has one value for each x")
    if not all(0 < value < math.inf for value in (*xs, *values)):
        raise InputError("argument", "every value in a plot is finite and above zero")
    low = math.floor(math.log10(min(values)))
    high = max(math.ceil(math.log10(max(values))), low + 1)

    def across(x: float) -> str:
        return f"{100 * x / max(xs):.1f}%"

    def up(y: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (math.log10(y) - low) / (high - low):.1f}"

    parts = []
    for y in (10.0**power for power in range(low, high + 1)):
        parts.append(_line(("0", up(y)), ("100%", up(y)), "stroke:var(--rule)"))
        parts.append(_text(("-8", up(y)), f"{y:g}", "end"))
    for x in _ticks(max(xs)):
        foot = (across(x), str(_BOTTOM))
        parts.append(_line(foot, (across(x), str(_BOTTOM + 5)), "stroke:var(--edge)"))
        parts.append(_text((across(x), str(_BOTTOM + 14)), f"{x:g}", "middle"))
    parts.append(_text(("50%", str(_HEIGHT - 8)), x_label, "middle"))
    legend = []
    for key, (name, ys) in enumerate(series.items()):
        points = [(across(x), up(y)) for x, y in zip(xs, ys, strict=True)]
        parts += [_line(start, end, _pen(key)) for start, end in pairwise(points)]
        parts += [
            f'<circle cx="{x}" cy="{y}" r="3" style="fill:var(--t{key})"/>' for x, y in points
        ]
        sample = _line(("0", "5"), ("28", "5"), _pen(key))
        legend.append(
            f'<span><svg aria-hidden="true" width="34" height="10">{sample}</svg>'
            f"{escape(name)}</span>"
        )

    ranges = "; ".join(f"{name}, {min(ys):.3g} to {max(ys):.3g}" for name, ys in series.items())
    description = f"A line plot of {y_label} over {x_label}: {ranges}."
    rows = [[f"{x:g}", *(f"{ys[n]:.3g}" for ys in series.values())] for n, x in enumerate(xs)]
    numbers = table([x_label, *series], rows)
    markup = (
        f'<div style="display:flex;flex-wrap:wrap;gap:0 18px">{"".join(legend)}</div>'
        f"{caption(f'{y_label}, on a logarithmic scale').html}"
        '<div style="max-width:640px;padding:0 16px 0 40px">'
        f'<svg role="img" aria-label="{escape(description)}" width="100%" height="{_HEIGHT}" '
        f'style="display:block;overflow:visible;font-size:12px">{"".join(parts)}</svg></div>'
        f"{folded('The numbers', numbers.html)}"
    )
    return Figure(markup, description + numbers.text)


def _ticks(largest: float) -> list[float]:
    decade = 10.0 ** math.floor(math.log10(largest / _MOST_TICKS))
    step = next(decade * n for n in (1, 2, 5, 10, 20) if largest / (decade * n) < _MOST_TICKS)
    return [step * n for n in range(int(largest / step) + 1)]


def _pen(key: int) -> str:
    return f"stroke:var(--t{key});stroke-width:2;stroke-dasharray:{_DASHES[key]}"


def _line(start: _Point, end: _Point, style: str) -> str:
    return f'<line x1="{start[0]}" y1="{start[1]}" x2="{end[0]}" y2="{end[1]}" style="{style}"/>'


def _text(at: _Point, words: str, anchor: str) -> str:
    return (
        f'<text x="{at[0]}" y="{at[1]}" dy="4" text-anchor="{anchor}" style="fill:var(--soft)">'
        f"{escape(words)}</text>"
    )
