"""LLVM's own verdict on a paste, which the playground shows beside ours."""

import contextlib
import re
from typing import NamedTuple

from irlab.draw.code import problem
from irlab.draw.figure import Figure, caption, stack, verdict
from irlab.errors import Diagnostic, InputError, IrlabError
from irlab.ir.c_source import c_or_text
from irlab.ir.paste.losses import check_whole
from irlab.ir.paste.read import read_paste
from irlab.ir.paste.repair import repaired
from irlab.llvm.chosen import llvm

_FUNCTION = re.compile(r"\b(?:define|declare)\b[^@\n]{0,300}@")


class Verdict(NamedTuple):
    figure: Figure
    refusals: tuple[Diagnostic, ...] = ()


_NO_VERDICT = Verdict(Figure("", ""))


def verdict_on(text: str) -> Verdict:
    """There is none on C, MLIR, a type or lone instructions, which are no module of LLVM's."""
    if not _FUNCTION.search(text) or not isinstance(c_or_text(text, None), str):
        return _NO_VERDICT
    who = f"LLVM {llvm().version()}"
    if not (refusal := _refusal_of(text)):
        return Verdict(verdict(True, f"{who} accepts this IR. It checks form, and not behaviour."))
    with contextlib.suppress(InputError):  # then the paste is judged as it stands
        check_whole(module := read_paste(text))
        if module.translated_lines:
            return _NO_VERDICT
        if (tidied := repaired(module).source.text).split() != text.split():
            if not (remaining := _refusal_of(tidied)):
                accepted = verdict(True, f"{who} accepts this IR once irlab has tidied it.")
                where = f" on line {refusal.line}" if refusal.line else ""
                as_pasted = caption(f"As pasted, it stops{where}: {refusal.message}")
                return Verdict(stack([accepted, as_pasted]))
            refusal = remaining
    return Verdict(problem(refusal, f"{who} says"), (refusal,))


def _refusal_of(text: str) -> Diagnostic | None:
    try:
        llvm().verify(text)
    except IrlabError as error:
        if error.diagnostic.code == "needs-llvm":
            raise
        return error.diagnostic
    return None
