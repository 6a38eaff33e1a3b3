"""A puzzle as text that a page can hold, with inputs that need no NumPy to be read back."""

from __future__ import annotations

import dataclasses
import inspect
import json
import os
import pkgutil
import subprocess
import sys
from collections.abc import Sequence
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
_SOLVE_AS_THE_PAGE_DOES = """import json, sys
sys.modules.update(dict.fromkeys(["numba", "llvmlite", "irlab.llvm.process"]))
from irlab.apps.page_puzzles import can_grade
sys.exit(not can_grade(*json.load(sys.stdin)))"""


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


def _is_packed(module: object) -> bool:
    """The book packs lessons/puzzles/ for its pages, and no other Python of the course."""
    file = getattr(module, "__dict__", {}).get("__file__") or ""
    return "/lessons/puzzles/" in Path(file).absolute().as_posix()


def _import_name(value: object) -> str:
    """Of a rule or a puzzle that stands at the top of a packed module."""
    for module in filter(_is_packed, list(sys.modules.values())):
        for name, found in vars(module).items():
            if found is value:
                return f"{module.__name__}:{name}"
    raise UnstorableError("Python code in the notebook judges it")


def store_puzzle(puzzle: Any) -> str:
    """Raises `UnstorableError` unless a page could grade the stored puzzle's solution."""
    if isinstance(puzzle.solution, str):
        fields = vars(puzzle)
        data = {name: fields[name] for name in _TEXTS}
        data |= {name: fields[name] and _import_name(fields[name]) for name in _RULES}
        data["grader"] = puzzle.grader and _store_grader(puzzle.grader)
        answer = puzzle.solution
    elif inspect.isfunction(puzzle.solution) and puzzle.starter:
        data, answer = {"import": _import_name(puzzle)}, puzzle.shown_solution
    else:
        raise UnstorableError("its answer is neither text nor a function with a starter")
    stored = json.dumps(data, separators=(",", ":"))
    if len(stored) > MAX_STORED:
        raise UnstorableError("its inputs are too large for a page")
    command = [sys.executable, "-c", _SOLVE_AS_THE_PAGE_DOES]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    request = json.dumps([stored, answer]).encode()
    if subprocess.run(command, input=request, env=environment, capture_output=True).returncode:
        raise UnstorableError("judging it needs more than a browser has")
    return stored


def load_fields(stored: str) -> dict[str, Any]:
    """The names to import are the lesson's own, stored in its page. No link or answer gets here."""
    data: dict[str, Any] = json.loads(stored)
    if "import" in data:
        puzzle = pkgutil.resolve_name(data["import"])
        return {field.name: getattr(puzzle, field.name) for field in dataclasses.fields(puzzle)}
    data |= {name: data[name] and pkgutil.resolve_name(data[name]) for name in _RULES}
    grader = data["grader"] and _StoredGrader(data["solution"], **data["grader"])
    return data | {"alternatives": (), "grader": grader}
