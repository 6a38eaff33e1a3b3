"""Takes the built book's requests. This runs in the reader's browser, under Pyodide."""

from __future__ import annotations

import contextlib
import io
import json
from typing import TYPE_CHECKING, Any

from irlab.apps.marks import marks_for
from irlab.apps.page_backend import PageBackend
from irlab.apps.playground import Question, reply_to
from irlab.draw.code import listing
from irlab.draw.figure import caption, stack
from irlab.errors import plural
from irlab.llvm.backend import Backend
from irlab.llvm.chosen import using

if TYPE_CHECKING:
    from irlab.llvm.wasm.tools import Tools

_MOST_PRINTED_LINES = 1000
_MOST_LINES_ABOVE_A_VERDICT = 12


class Page:
    def __init__(self) -> None:
        self._backend: Backend = PageBackend()
        self._tools: Tools | None = None

    def attach_llvm(self, tools: Any, headers: str) -> None:
        """`tools` come from the page's `llvm.js`. `headers` is the path of the C headers' zip."""
        from irlab.llvm.wasm.backend import WasmBackend
        from irlab.llvm.wasm.tools import Tools

        self._tools = Tools(tools, headers)
        self._backend = WasmBackend(self._tools)

    def respond(self, request: str) -> str:
        """From JSON to JSON. docs/playground.md has the keys of both."""
        try:
            # Compiled code may print, and so may an answer in Python.
            with using(self._backend), contextlib.redirect_stdout(io.StringIO()) as printed:
                reply = self._reply(json.loads(request), printed)
        except ModuleNotFoundError as error:
            if error.name != "numpy":
                raise
            reply = {"needs": "numpy"}
        if self._tools and self._tools.has_crashed:
            reply["restart"] = True
        return json.dumps(reply)

    def _reply(self, fields: dict[str, Any], printed: io.StringIO) -> dict[str, Any]:
        if "puzzle" in fields:
            from irlab.apps.page_puzzles import reply_to_answer

            reply = reply_to_answer(fields["puzzle"], fields["answer"])
            above = _printed_html(printed.getvalue(), _MOST_LINES_ABOVE_A_VERDICT)
            return reply | {"html": above + reply["html"]}
        if fields.pop("verdict", False):
            from irlab.apps.verdict import verdict_on

            figure, refusals = verdict_on(Question(**fields))
            return {"html": figure.html, "marks": marks_for(refusals, fields["text"])}
        reply = reply_to(Question(**fields))
        below = _printed_html(printed.getvalue(), _MOST_PRINTED_LINES)
        return reply | {"html": reply["html"] + below}


def _printed_html(text: str, most_lines: int) -> str:
    if not text:
        return ""
    lines = text.splitlines()
    shown = lines[:most_lines]
    rest = f" These are the first {len(shown)}." if shown != lines else ""
    heading = caption(f"It printed {plural(len(lines), 'line')}.{rest}")
    return stack([heading, listing("\n".join(shown), is_ir=False)]).html
