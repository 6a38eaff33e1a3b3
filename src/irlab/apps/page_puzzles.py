"""Grades an answer that was typed into a lesson's page, with whatever backend has been chosen."""

from functools import lru_cache
from typing import Any

from irlab.apps.page_backend import PageBackend
from irlab.draw.code import problem
from irlab.errors import IrlabError
from irlab.exercises.puzzles import Puzzle
from irlab.exercises.python_answers import SourcePuzzle
from irlab.exercises.stored_puzzle import load_fields
from irlab.llvm.chosen import llvm, using


def reply_to_answer(stored: str, answer: str) -> dict[str, Any]:
    """It asks for LLVM where LLVM could change the verdict, or is needed to reach one."""
    stand_in = PageBackend() if isinstance(llvm(), PageBackend) else None
    try:
        with using(stand_in or llvm()):
            verdict = _puzzle(stored, has_llvm=not stand_in).check(answer)
    except IrlabError as error:
        if error.diagnostic.code != "needs-llvm":
            raise
        return {"html": problem(error.diagnostic, "Not graded").html, "needs": "llvm"}
    if verdict.passed and stand_in and stand_in.has_verified:
        return {"html": verdict.html, "needs": "llvm"}
    return {"html": verdict.html}


def can_grade(stored: str, solution: str) -> bool:
    """Whether a page would pass the solution, or would try again once it has LLVM."""
    try:
        with using(PageBackend()):
            return _puzzle(stored, has_llvm=False).check(solution).passed
    except IrlabError as error:
        return error.diagnostic.code == "needs-llvm"


@lru_cache(maxsize=8)
def _puzzle(stored: str, has_llvm: bool) -> Puzzle:
    """A puzzle remembers how its known mistakes fail, which LLVM's arrival changes."""
    fields = load_fields(stored)
    return (Puzzle if isinstance(fields["solution"], str) else SourcePuzzle)(**fields)
