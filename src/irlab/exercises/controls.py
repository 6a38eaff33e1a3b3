"""What an explorer's controls can be."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from irlab.errors import InputError, abridged


@dataclass(frozen=True)
class Text:
    """A free control. It needs a kernel, so in the book its value stays at the default."""

    lines: int = 1
    hint: str = ""


@dataclass(frozen=True)
class Control:
    name: str
    options: Mapping[str, Any]  # values by their labels
    default: str  # a label, or a text box's first content
    slider: range | None = None
    text: Text | None = None
    range_for: Callable[..., range] | None = None  # of a slider that depends on earlier controls

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")

    @property
    def is_stepper(self) -> bool:
        return self.slider is not None and self.name == "step"

    def value(self, label: str) -> Any:
        if self.slider is not None:
            return int(label)
        return label if self.text else self.options[label]

    def set_to(self, label: str, earlier: Mapping[str, Any]) -> Control:
        """This control at `label`, or as near to it as the earlier controls' values allow."""
        if self.range_for is None:
            return replace(self, default=label)
        slider = _range(self.name, self.range_for, earlier)
        nearest = min(slider, key=lambda position: abs(position - int(label)))
        return replace(self, options=_labelled(slider), default=str(nearest), slider=slider)


def make_control(parameter: inspect.Parameter, spec: Any, earlier: Mapping[str, Any]) -> Control:
    """A `range`, or a function that gives one, is a slider. A list or a dict is a dropdown."""
    name, default = parameter.name, parameter.default
    has_default = default is not parameter.empty
    if isinstance(spec, Text):
        return Control(name, {}, str(default) if has_default else "", text=spec)
    range_for = spec if callable(spec) else None
    if range_for:
        spec = _range(name, range_for, earlier)
    if not isinstance(spec, Mapping | list | tuple | range) or not spec:
        message = f"the control `{name}` must be a list, dict or range with something in it"
        raise InputError("explorer", message)
    options = _labelled(spec)
    matching = [label for label, value in options.items() if not has_default or value == default]
    if not matching:
        raise InputError(
            "explorer", f"the default of `{name}`, {default!r}, is not among its choices"
        )
    slider = spec if isinstance(spec, range) and spec.step > 0 else None
    return Control(name, options, matching[0], slider, range_for=range_for)


def _labelled(choices: Any) -> dict[str, Any]:
    pairs = choices.items() if isinstance(choices, Mapping) else zip(choices, choices, strict=True)
    return {str(label): value for label, value in pairs}


def _range(name: str, range_for: Callable[..., range], earlier: Mapping[str, Any]) -> range:
    wanted = inspect.signature(range_for).parameters
    if unknown := [other for other in wanted if other not in earlier]:
        message = f"the range of `{name}` depends on `{unknown[0]}`, which is no earlier control"
        raise InputError("explorer", message)
    found = range_for(**{other: earlier[other] for other in wanted})
    if not isinstance(found, range) or not found or found.step < 0:
        message = f"the function for `{name}` must give a rising range with something in it"
        raise InputError("explorer", f"{message}, not {abridged(repr(found), 40)}")
    return found
