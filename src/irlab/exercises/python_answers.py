"""A puzzle whose answer is a Python function, given as the source that was typed into a page."""

from __future__ import annotations

import linecache
from collections.abc import Callable
from typing import Any

from irlab.errors import InputError, IrlabError, Place
from irlab.exercises.misses import FAILURES, Miss, complaint_miss, raised_in
from irlab.exercises.puzzles import Puzzle

_FILE = "answer.py"
# What a lesson has imported by the time that it sets such a puzzle.
_IMPORTS = "import irlab\nimport numpy as np"


class SourcePuzzle(Puzzle):
    def _miss(self, answer: Any) -> Miss | None:
        if isinstance(answer, str):
            answer = _function_in(answer, self.solution.__name__)
        return answer if isinstance(answer, Miss) else super()._miss(answer)


def _function_in(source: str, name: str) -> Callable[..., Any] | Miss:
    """Runs the source, as a cell would."""
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(_IMPORTS, names)
    # As a kernel does, so that a traceback can quote the line.
    linecache.cache[_FILE] = (0, None, source.splitlines(keepends=True), _FILE)
    try:
        exec(compile(source, _FILE, "exec", dont_inherit=True), names)
    except FAILURES as error:
        if isinstance(error, IrlabError) and error.diagnostic.code == "needs-llvm":
            raise  # a page loads it, and asks again
        has_run = error.__traceback__ and error.__traceback__.tb_next
        if isinstance(error, SyntaxError) and not has_run:
            return complaint_miss(_not_python(error))
        return complaint_miss(*raised_in(_FILE, error))
    function = names.get(name)
    return function if callable(function) else complaint_miss(f"The answer must define `{name}`.")


def _not_python(error: SyntaxError) -> InputError:
    text, column = (error.text or "").rstrip(), (error.offset or 1) - 1
    place = Place(error.lineno or 1, text[:column], text[column:])
    return InputError("python", f"this is not Python: {error.msg}", "", place)
