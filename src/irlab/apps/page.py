"""Takes the built book's requests. This runs in the reader's browser, under Pyodide."""

import json
from typing import Any

from irlab.apps.page_backend import PageBackend
from irlab.apps.playground import Question, reply_to
from irlab.llvm.backend import Backend
from irlab.llvm.chosen import using


class Page:
    def __init__(self) -> None:
        self._backend: Backend = PageBackend()

    def attach_llvm(self, tools: Any, headers: str) -> None:
        """`tools` come from the page's `llvm.js`. `headers` is the path of the C headers' zip."""

    def respond(self, request: str) -> str:
        """From JSON to JSON. docs/playground.md has the keys of both."""
        try:
            with using(self._backend):
                return json.dumps(self._reply(json.loads(request)))
        except ModuleNotFoundError as error:
            if error.name != "numpy":
                raise
            return json.dumps({"needs": "numpy"})

    def _reply(self, fields: dict[str, Any]) -> dict[str, Any]:
        if "puzzle" in fields:
            from irlab.exercises.puzzles import load_puzzle

            return {"html": load_puzzle(fields["puzzle"]).check(fields["answer"]).html}
        return reply_to(Question(**fields))
