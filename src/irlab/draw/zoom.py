"""Bars one under another, each a close-up of the cell that the one above picked."""

from collections.abc import Sequence
from typing import NamedTuple

from irlab.draw.bar import Bar, percent
from irlab.draw.figure import escape, key_class, prose


class Level(NamedTuple):
    bar: Bar
    what: str
    arithmetic: str


def zoomed(levels: Sequence[Level]) -> str:
    markup, zoom = [], ""
    for key, (bar, what, arithmetic) in enumerate(levels):
        markup.append(
            f'<div class="il-step">{zoom}\n'
            f'<div class="il-why">{prose(what)} '
            f'<b class="{key_class(key).strip()}">{escape(arithmetic)}</b></div>\n'
            f"{bar.html(what.replace('`', '') + ': ' + arithmetic, is_alone=False)}</div>"
        )
        left, right = (percent(edge) for edge in bar.edges[bar.picked : bar.picked + 2])
        zoom = (
            f'<div class="il-zoom" style="--tone:var(--t{key % 8});'
            f'clip-path:polygon({left} 0,{right} 0,100% 100%,0 100%)"></div>'
        )
    return '<div class="il-walk">\n' + "\n".join(markup) + "\n</div>"
