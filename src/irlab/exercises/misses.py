"""What is wrong with an answer, in words and figures that mention no code but the reader's."""

from __future__ import annotations

import contextlib
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from types import FunctionType
from typing import Any, NamedTuple

from irlab.draw.code import listing
from irlab.draw.figure import Figure, caption, columns, note, stack
from irlab.draw.render import render
from irlab.draw.trace_bytes import object_figure, summary_marks
from irlab.errors import abridged, plural
from irlab.machine.trace import Trace
from irlab.memrefs.descriptor import Descriptor
from irlab.values.pointers import Box, Pointer

FAILURES = (Exception, SystemExit)  # an answer in Python may call `exit`
_MOST_WRITES = 6
_LONGEST_VALUE = 40
_ORIGINS = {"argument": "passed in", "heap": "on the heap", "global": "a global"}


class Miss(NamedTuple):
    """Two answers make the same mistake if their symptoms agree, and then their behaviours."""

    draw: Callable[[], Figure]
    symptom: object
    behaviour: Callable[[], object] = tuple  # takes every round, so it is seldom asked for


def complaint_miss(complaint: object, *context: object) -> Miss:
    return Miss(lambda: render([complaint, *context]), render(complaint).text)


def raised_in(file: str | None, error: BaseException) -> list[object]:
    """The exception in words, and the last line of `file` that it passed through."""
    told: list[object] = [f"This raises `{type(error).__name__}: {error}`"]
    frames = traceback.extract_tb(error.__traceback__)
    for frame in [frame for frame in frames if frame.filename == file][-1:]:
        told += [f"on line {frame.lineno}:", listing(frame.line or frame.name, is_ir=False)]
    return told


def raised(error: BaseException, answer: Any, rule: Callable[[Any], object] | None) -> Miss:
    """If the answer is a function that raised, its line and the call are shown too."""
    if not (isinstance(answer, FunctionType) and rule):
        return complaint_miss(*raised_in(None, error))
    complaint, *context = raised_in(answer.__code__.co_filename, error)

    # A traceback has only what the parameters were last set to, so watch the call once more.
    @wraps(answer)
    def watched(*arguments: Any, **named: Any) -> Any:
        spelled = [*map(repr, arguments), *(f"{key}={value!r}" for key, value in named.items())]
        try:
            return answer(*arguments, **named)
        except FAILURES:
            context.append(f"The call was `{answer.__name__}({abridged(', '.join(spelled), 400)})`")
            raise

    with contextlib.suppress(*FAILURES):
        rule(watched)
    return complaint_miss(complaint, *context)


def difference(theirs: Trace, ours: Trace, same_result: bool, max_steps: int) -> Figure:
    if theirs.fault and theirs.fault.code == "limit":
        return note(f"Yours was still running after {max_steps:,} steps. Is a loop endless?")
    wanted = _touched("It should touch", ours)
    if theirs.fault or theirs.result_origin or theirs.poisoned:
        # The callers may be given code.
        shown = replace(theirs, fault=theirs.fault and replace(theirs.fault, calls=()))
        return columns([stack([caption("Yours"), render(shown)]), wanted])
    if same_result:
        text = f"Yours writes {_writes(theirs)}. It should write {_writes(ours)}."
    else:
        text = f"Yours returns {theirs.result}, and should return {ours.result}."
    return stack([note(text), columns([_touched("Yours touches", theirs), wanted])])


def _touched(title: str, run: Trace) -> Figure:
    outside = dict.fromkeys(a.target for a in run.accesses if a.target.kind in _ORIGINS)
    figures = [
        object_figure(
            replace(target, made=_ORIGINS[target.kind]),  # which would name a line of the solution
            summary_marks([a for a in run.accesses if a.target is target]),
            run.sizes,
        )
        for target in list(outside)[:3]
    ]
    return stack([note(f"{title}{':' if figures else ' no memory.'}"), *figures])


def _writes(run: Trace) -> str:
    """What was last written to each place outside the stack."""
    last = {
        (a.object, a.offset): a
        for a in run.accesses
        if a.kind == "write" and a.target.kind != "stack"
    }
    each = [
        f"{a.value or plural(a.size, 'byte')} at `{a.object}` + {a.offset}"
        for _, a in sorted(last.items())
    ]
    return ", ".join([*each[:_MOST_WRITES], "…"] if len(each) > _MOST_WRITES else each) or "nothing"


def told(value: Any) -> str:
    """An argument, in words."""
    if isinstance(value, Pointer):
        return f"byte {value.offset} of {told(value.target)}"
    if getattr(value, "dtype", None) is not None and value.dtype.names:
        return f"{plural(value.size, 'record')} of {value.itemsize} bytes"
    if shape := getattr(value, "shape", ()):
        if len(str(value.tolist())) <= _LONGEST_VALUE:
            return f"the `{value.dtype}` array {value.tolist()}"
        return f"an array of {' × '.join(map(str, shape))} `{value.dtype}`"
    if isinstance(value, Descriptor):
        return f"a `{value.memref.type.text}`"
    if isinstance(value, bytearray):
        return f"{len(value)} bytes"
    return f"a `{value.type}`" if isinstance(value, Box) else abridged(value, _LONGEST_VALUE)
