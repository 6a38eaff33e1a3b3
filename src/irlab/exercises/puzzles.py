"""A task that the reader solves in a cell, with hints and a worked solution."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from irlab.draw.code import listing
from irlab.draw.figure import Figure, in_book, note, stack, verdict
from irlab.draw.render import render
from irlab.errors import InputError, IrlabError, plural
from irlab.exercises.grading import Grader
from irlab.exercises.misses import FAILURES, Miss, complaint_miss, raised
from irlab.exercises.puzzle_form import puzzle_form
from irlab.ir.module import Module
from irlab.ir.paste.repair import read_repaired
from irlab.machine.trace import Trace
from irlab.sizes.targets import DEFAULT_TRIPLE


@dataclass(frozen=True, repr=False)
class Verdict(Figure):
    passed: bool
    mistake: str | None
    """The known misconception that the answer shows, if any."""
    form: Callable[[], str] = field(default=str, compare=False)
    """Makes the HTML with which a reader of the built book can try another answer."""

    def _repr_html_(self) -> str:
        return (self.form() if in_book() else "") + super()._repr_html_()


@dataclass(repr=False)
class Puzzle:
    task: str
    solution: Any
    explanation: str
    hints: Sequence[str]
    mistakes: Mapping[str, Any]
    alternatives: Sequence[Any]
    grader: Grader | None
    rule: Callable[[Any], object] | None
    shown_solution: str
    starter: str | None
    module_rule: Callable[[Module], object] | None
    trace_rule: Callable[[Trace], object] | None

    def check(self, answer: Any, *, reveal: bool = True) -> Verdict:
        """Grade an answer. Whatever is wrong with it is shown, and nothing is raised.

        With `reveal=False` the verdict holds neither the hints nor the solution.
        """
        passed, mistake = False, None
        if self.starter is not None and _text_of(answer) == _text_of(self.starter):
            parts = [note("Your turn. Edit the code above, and check it to see how it does.")]
        elif miss := self._miss(answer):
            mistake = self._mistake(miss)
            parts = [verdict(False, f"Not yet. {mistake or ''}".strip()), miss.draw()]
        else:
            runs = self.grader and plural(len(self.grader.rounds), "run")
            tried = f" It behaves as it should on {runs}." if runs else ""
            passed, parts = True, [verdict(True, f"Solved.{tried}")]
        if reveal:
            parts.append(self._worked() if passed else self._help())
        figure, form = stack(parts), partial(puzzle_form, self, answer)
        return Verdict(figure.html, figure.text, passed, mistake, form if reveal else str)

    def _miss(self, answer: Any) -> Miss | None:
        try:
            if self.grader:
                answer = self.grader.accepted(answer)
                if miss := self.grader.miss(answer, self.trace_rule):
                    return miss
            complaint = self.module_rule and self.module_rule(read_repaired(answer))
            complaint = complaint or (self.rule and self.rule(answer))
        except IrlabError as error:
            if error.diagnostic.code in ("exercise", "needs-llvm"):  # no fault of the answer's
                raise
            return Miss(partial(render, error), error.diagnostic.message)
        except FAILURES as error:  # an answer may be the reader's own Python
            if isinstance(error, ModuleNotFoundError) and error.name == "numpy":
                raise  # a page loads it, and asks again
            return raised(error, answer, self.rule)
        return complaint_miss(complaint) if complaint else None

    def _mistake(self, miss: Miss) -> str | None:
        for why, known in self._known.items():
            if known and known.symptom == miss.symptom and known.behaviour() == miss.behaviour():
                return why
        return None

    @cached_property
    def _known(self) -> dict[str, Miss | None]:
        return {why: self._miss(answer) for why, answer in self.mistakes.items()}

    def _worked(self) -> Figure:
        is_ir = isinstance(self.solution, str)
        return _fold(
            "A worked solution", listing(self.shown_solution, is_ir=is_ir), note(self.explanation)
        )

    def _help(self) -> Figure:
        """Each hint holds the next, so they open one at a time."""
        folded = self._worked()
        for number, hint in reversed(list(enumerate(self.hints, 1))):
            folded = _fold(f"Hint {number} of {len(self.hints)}", note(hint), folded)
        return folded

    def __repr__(self) -> str:
        return f"Puzzle: {self.task}"

    def _repr_html_(self) -> str:
        heading = '<div class="il-heading">Puzzle</div>'
        markup = f'<div class="irlab-puzzle">{heading}\n{note(self.task).html}</div>'
        return Figure(markup, repr(self))._repr_html_()


def _text_of(answer: Any) -> list[str] | None:
    """Its lines, without the whitespace that nobody can see. A function goes by its source."""
    if inspect.isfunction(answer):
        with contextlib.suppress(OSError):
            answer = inspect.getsource(answer)
    if not isinstance(answer, str):
        return None
    return [line.rstrip() for line in answer.strip().splitlines()]


def _fold(title: str, *parts: Figure) -> Figure:
    opening = f'<details class="il-help"><summary data-lm-suppress-shortcuts>{title}</summary>'
    return Figure(f"{opening}\n{stack(parts).html}</details>", "")


def puzzle(
    task: str,
    solution: Any,
    *,
    explanation: str,
    hints: Sequence[str],
    starter: str | None = None,
    inputs: Callable[..., Any] | None = None,
    cases: Sequence[Any] = (),
    targets: Sequence[str] = (DEFAULT_TRIPLE,),
    given: str = "",
    rule: Callable[[Any], object] | None = None,
    module_rule: Callable[[Module], object] | None = None,
    trace_rule: Callable[[Trace], object] | None = None,
    mistakes: Mapping[str, Any] | None = None,
    alternatives: Sequence[Any] = (),
    shown_solution: str = "",
) -> Puzzle:
    """A puzzle shows its task, and `.check(answer)` grades an answer.

    With `inputs`, the answer is IR that must do what `solution` does, on each of `targets` and
    together with the IR in `given`. `inputs(rng, *case)` gives the arguments for each of `cases`.
    A rule returns a complaint, or nothing: `rule` gets the answer, `module_rule` its parsed form,
    and `trace_rule` each of its runs. An answer that is still the `starter` is not graded.
    `mistakes` maps each misconception's message to an answer that shows it. `alternatives` are
    other right answers, for the tests. In both, a pair `(old, new)` is the solution so changed.
    """
    if inputs is None and rule is None:
        raise InputError("exercise", "a puzzle needs `inputs`, a `rule`, or both")
    if inputs is None and (cases or module_rule or trace_rule):
        raise InputError("exercise", "`cases`, `module_rule` and `trace_rule` need `inputs`")
    if not isinstance(starter, str | None):
        raise InputError("exercise", "a `starter` is text: for a function, give its source")
    if not isinstance(solution, str) and not shown_solution:
        raise InputError("exercise", "a solution that is not text needs a `shown_solution`")

    def spelled(answer: Any) -> Any:
        if not (isinstance(solution, str) and isinstance(answer, tuple)):
            return answer
        if answer[0] not in solution:
            raise InputError("exercise", f"`{answer[0]}` is not in the solution")
        return solution.replace(*answer)

    return Puzzle(
        task,
        solution,
        explanation,
        hints,
        {why: spelled(answer) for why, answer in (mistakes or {}).items()},
        [spelled(answer) for answer in alternatives],
        Grader(solution, inputs, targets, given, cases) if inputs else None,
        rule,
        shown_solution or solution,
        starter,
        module_rule,
        trace_rule,
    )
