"""What stands under a puzzle's cell in the built book. puzzle.js brings it to life."""

from __future__ import annotations

from typing import Any

from irlab.draw.figure import caption, escape, note
from irlab.exercises.stored_puzzle import UnstorableError, store_puzzle

_HOW = "Ctrl+Enter checks too. Your answer runs in this page, in irlab's checked interpreter."
_HOW_FOR_PYTHON = "Ctrl+Enter checks too. Your Python runs in this page, with NumPy as `np`."
_UNSEEN = (
    "LLVM has not seen this answer. irlab's own check catches the common slips, but passes some "
    "IR that LLVM refuses."
)


def puzzle_form(puzzle: Any, answer: Any) -> str:
    try:
        stored = store_puzzle(puzzle).replace("<", "\\u003c")
    except UnstorableError as why:
        told = caption(f"To check an answer to this puzzle you need JupyterLab: {why}.")
        return f'<div class="irlab-needs-lab">{told.html}</div>'
    is_text = isinstance(puzzle.solution, str)
    text = str(answer if is_text else puzzle.starter).strip("\n")
    return (
        '<div class="irlab irlab-solve">'
        '<button type="button" name="open">Solve it here</button>'
        f'<form hidden><label>Your answer<textarea name="answer" rows="{text.count(chr(10)) + 3}" '
        f'spellcheck="false" autocapitalize="off" autocomplete="off">{escape(text)}</textarea>'
        '</label><div class="il-actions"><button name="check">Check</button>'
        '<button type="button" name="restart">Start again</button>'
        '<button type="button" name="undo" hidden>Undo</button></div>'
        '<div class="il-notice" role="status"></div>'
        f'{caption(_HOW if is_text else _HOW_FOR_PYTHON).html}<div class="il-status"></div>'
        f'<div class="il-unseen" hidden>{note(_UNSEEN).html}<div class="il-llvm"></div></div>'
        f'</form><script type="application/json">{stored}</script></div>'
    )
