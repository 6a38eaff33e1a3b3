"""A puzzle as text that a page can hold, to be graded where there is no LLVM and no NumPy."""

from __future__ import annotations

import json
import os
import pkgutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from irlab import api
from irlab.exercises.grading import Grader, Round
from irlab.exercises.stored_binding import load_binding, store_binding
from irlab.ir.signature import Signature
from irlab.sizes.rules import Sizes
from irlab.values.binding import Binding

MAX_STORED = 150_000  # characters for one puzzle, so that its page stays light
_TEXTS = ("task", "solution", "explanation", "hints", "mistakes", "shown_solution", "starter")
_RULES = ("rule", "module_rule", "trace_rule")
_SOLVE_AS_THE_PAGE_DOES = """import sys
sys.modules["numpy"] = sys.modules["irlab.llvm.process"] = None
from irlab.llvm.chosen import using
from irlab.apps.page_backend import PageBackend
from irlab.exercises.puzzles import load_puzzle
with using(PageBackend()):
    puzzle = load_puzzle(input())
    sys.exit(not puzzle.check(puzzle.solution).passed)"""


class UnstorableError(Exception):
    """Says, as part of a sentence, why a puzzle cannot leave its notebook."""


class _StoredGrader(Grader):
    """Its seeds number the stored inputs."""

    def __init__(self, solution: str, inputs: list[Any], targets: list[str], given: str) -> None:
        super().__init__(solution, tuple, targets, given)
        self._stored = inputs

    def _seeds(self) -> Sequence[int]:
        return range(len(self._stored))

    def bind(self, round_: Round, signature: Signature, sizes: Sizes) -> Binding:
        return load_binding(self._stored[round_.seed][round_.target]["bound"], signature, sizes)

    def told(self, round_: Round) -> str:
        return str(self._stored[round_.seed][round_.target]["told"])


def _store_grader(grader: Grader) -> dict[str, Any]:
    inputs: dict[int, dict[str, Any]] = {}
    for round_ in grader.rounds:
        sizes = api.sizes_for(grader.linked_solution, round_.target, None)
        binding = grader.bind(round_, grader.signature, sizes)
        stored = {"told": grader.told(round_), "bound": store_binding(binding, grader.signature)}
        inputs.setdefault(round_.seed, {})[round_.target] = stored
    return {"inputs": list(inputs.values()), "targets": grader.targets, "given": grader.given}


def _import_name(rule: Any) -> str:
    """The book packs lessons/puzzles/ for its pages, and no other Python of the course."""
    file = getattr(sys.modules.get(rule.__module__), "__file__", None) or ""
    if "/lessons/puzzles/" not in Path(file).absolute().as_posix():
        raise UnstorableError("Python code in the notebook judges it")
    return f"{rule.__module__}:{getattr(rule, '__qualname__', '')}"


def store_puzzle(fields: Mapping[str, Any]) -> str:
    """Raises `UnstorableError` unless the stored puzzle's solution passes as it would in a page."""
    if not isinstance(fields["solution"], str):
        raise UnstorableError("its answer is Python")
    data = {name: fields[name] for name in _TEXTS}
    data |= {name: fields[name] and _import_name(fields[name]) for name in _RULES}
    data["grader"] = fields["grader"] and _store_grader(fields["grader"])
    stored = json.dumps(data, separators=(",", ":"))
    if len(stored) > MAX_STORED:
        raise UnstorableError("its inputs are too large for a page")
    command = [sys.executable, "-c", _SOLVE_AS_THE_PAGE_DOES]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    trial = subprocess.run(command, input=stored.encode(), env=environment, capture_output=True)
    if trial.returncode:
        raise UnstorableError("it cannot be judged without NumPy or LLVM")
    return stored


def load_fields(stored: str) -> dict[str, Any]:
    """The rules' names are the lesson's own, stored in its page. No link or answer gets here."""
    data: dict[str, Any] = json.loads(stored)
    data |= {name: data[name] and pkgutil.resolve_name(data[name]) for name in _RULES}
    grader = data["grader"] and _StoredGrader(data["solution"], **data["grader"])
    return data | {"alternatives": (), "grader": grader}
