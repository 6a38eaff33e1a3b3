"""An explorer for the built book: every state computed now, and switched by explorer.js."""

from __future__ import annotations

import json
import re
from itertools import islice
from typing import Any

from irlab.draw.figure import escape
from irlab.errors import InputError
from irlab.exercises.controls import Control
from irlab.exercises.states import Controlled

MAX_STATES = 1000
# After a line of a figure, or of the text in a link to the playground, and before that text.
_BREAK = re.compile(r"(?<=\n)|(?<=%0A)|(?=&amp;text=)")


def static_html(explorer: Controlled) -> str:
    states = list(islice(explorer.states(), MAX_STATES + 1))
    if len(states) > MAX_STATES:
        message = f"this explorer has more states than the {MAX_STATES} that a page can hold"
        raise InputError("limit", message, "Give its controls fewer choices.")
    controls = [control for control in explorer.controls if not control.text]
    figures = {state: explorer.draw(state).html for state in states}
    # States have most of their lines in common, so each line is stored once.
    numbers: dict[str, int] = {}
    # Each level is one control. A slider's keys are its positions, given the choices above it.
    tree: dict[Any, Any] = {}
    for state, figure in figures.items():
        node = tree
        for control, label in zip(explorer.controls, state, strict=True):
            if not control.text:
                key = label if control.slider else list(control.options).index(label)
                node = node.setdefault(key, {})
        node["figure"] = [numbers.setdefault(line, len(numbers)) for line in _BREAK.split(figure)]
    data = json.dumps(
        {"lines": list(numbers), "states": tree}, separators=(",", ":"), ensure_ascii=False
    )
    data = data.replace("</", "<\\/").replace("<!", "\\u003c!")
    return (
        '<div class="irlab irlab-explorer">'
        f'<div class="il-controls">{"".join(map(_control, controls))}</div>'
        f'<div class="il-view" aria-live="polite">{figures[explorer.untouched]}</div>'
        f'<script type="application/json">{data}</script></div>'
    )


def _control(control: Control) -> str:
    name = f'name="{escape(control.name)}" autocomplete="off"'
    if (slider := control.slider) is not None:
        field = (
            f'<input type="range" {name} min="{slider[0]}" max="{slider[-1]}" '
            f'step="{slider.step}" value="{control.default}"><output>{control.default}</output>'
        )
    else:
        options = "".join(
            f"<option{' selected' if label == control.default else ''}>{escape(label)}</option>"
            for label in control.options
        )
        field = f"<select {name}>{options}</select>"
    labelled = f"<label>{escape(control.title)} {field}</label>"
    if not (control.is_stepper and slider):
        return labelled
    # Unlike `disabled`, `aria-disabled` lets a button keep the keyboard's focus.
    buttons = "".join(
        f'<button type="button" value="{move}" '
        f'aria-disabled="{json.dumps(int(control.default) == end)}">{title}</button>'
        for title, move, end in (("Previous", -1, slider[0]), ("Next", 1, slider[-1]))
    )
    return f'<div class="il-stepper">{labelled}{buttons}</div>'
