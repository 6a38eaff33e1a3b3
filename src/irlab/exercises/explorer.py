"""An explorer is a pure function and its controls."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from irlab.draw.figure import in_book
from irlab.errors import InputError
from irlab.exercises.controls import Control, make_control
from irlab.exercises.states import Controlled, values_of


class Explorer(Controlled):
    def __repr__(self) -> str:
        return f"{self.settings(self.untouched)}\n{self.draw(self.untouched)!r}"

    def _ipython_display_(self) -> None:
        if in_book():
            from IPython.display import display

            from irlab.exercises.static import static_html

            display({"text/plain": repr(self), "text/html": static_html(self)}, raw=True)
        else:
            from irlab.exercises.live import display_live

            display_live(self)


def explore(function: Callable[..., object], /, **controls: Any) -> Explorer:
    """Put controls on a function's parameters. Its defaults are the first state shown.

    A slider named `step` is a stepper. In place of a `range`, give a function of earlier controls.
    """
    parameters = inspect.signature(function).parameters
    declared: list[Control] = []
    for name, spec in controls.items():
        if name not in parameters:
            raise InputError("explorer", f"the function has no parameter `{name}` to control")
        declared.append(make_control(parameters[name], spec, values_of(declared)))
    return Explorer(function, declared)
