"""A stepper that goes through a trace's accesses, or through the passes that changed some IR."""

from __future__ import annotations

from collections.abc import Callable

from irlab.changes.steps import Passes
from irlab.draw.figure import caption, in_book
from irlab.draw.passes import step_figure
from irlab.errors import InputError, abridged
from irlab.exercises.explorer import Explorer, explore
from irlab.machine.trace import Trace

_MOST_STEPS_IN_A_PAGE = 200
_MOST_LINES = 60  # of one difference


def step_through(trace: Trace | Passes, *under: object) -> Explorer:
    """A trace starts at its last access, and passes at the first.

    `trace.view(objects=...)` narrows down what counts as an access. `under` goes below each step.
    """
    if isinstance(trace, Passes):
        steps = trace.steps
        return _stepper(
            trace, len(steps), lambda n: step_figure(steps[n - 1], _MOST_LINES), 1, under
        )
    if not isinstance(trace, Trace):
        message = f"expected a trace or the result of `passes`, not {abridged(repr(trace), 40)}"
        raise InputError("argument", message)
    return _stepper(trace, len(trace.watched), trace.view, len(trace.watched), under)


def _stepper(
    whole: object, count: int, view: Callable[[int], object], start: int, under: tuple[object, ...]
) -> Explorer:
    if not count:
        return explore(lambda: (whole, *under))
    most = _MOST_STEPS_IN_A_PAGE if in_book() else count
    held = range(max(1, start - most + 1), count + 1)[:most]
    part = f"from {held[0]} on" if held[0] > 1 else f"up to {held[-1]}"
    remark = caption(f"This page holds the steps {part}.") if len(held) < count else None

    def at(step: int = start) -> object:
        return view(step), remark, *under

    return explore(at, step=held)
