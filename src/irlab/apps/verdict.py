"""LLVM's own verdict on a paste, which the playground shows beside ours."""

import contextlib
import re
from dataclasses import replace
from typing import NamedTuple

from irlab import api
from irlab.apps.playground import Question, target_of
from irlab.draw.code import problem
from irlab.draw.figure import Figure, caption, stack, verdict
from irlab.errors import Diagnostic, InputError, IrlabError
from irlab.ir.c_source import c_or_text
from irlab.ir.function import Scope
from irlab.ir.module import Module
from irlab.ir.parse.keywords import OPCODES, TERMINATORS
from irlab.ir.paste.losses import check_whole
from irlab.ir.paste.read import read_paste
from irlab.ir.paste.repair import repaired
from irlab.llvm.chosen import llvm

_FUNCTION_OR_GLOBAL = re.compile(
    r"\b(?:define|declare)\b[^@\n]{0,300}@|^ *@\S+ = [^\n]{0,300}\b(?:global|constant)\b",
    re.MULTILINE,
)
# What LLVM would not say of an excerpt if it had the rest.
_LACKS_CONTEXT = re.compile("use of undefined|expected to be numbered")


class Verdict(NamedTuple):
    figure: Figure
    refusals: tuple[Diagnostic, ...] = ()


_NOT_IR = Verdict(Figure("", ""))
_TOO_LITTLE = Verdict(caption("LLVM has no verdict on this excerpt. Paste the whole function."))


def verdict_on(question: Question) -> Verdict:
    """There is none on C, MLIR or a type."""
    text = question.text
    try:
        target = target_of(question)
    except InputError:  # the answer says what is wrong with the options
        return _NOT_IR
    if not isinstance(c_or_text(text, None), str):
        return _NOT_IR
    tidied = text
    with contextlib.suppress(InputError):  # then the paste is judged as it stands
        module = read_paste(text)
        if module.translated_lines:
            return _NOT_IR
        if not module.functions and any(one.keyword in OPCODES for one in module.statements()):
            return _on_excerpt(repaired(module), target)
        check_whole(module)
        tidied = repaired(module).source.text
    return _on_module(text, tidied, target) if _FUNCTION_OR_GLOBAL.search(text) else _NOT_IR


def _on_module(pasted: str, tidied: str, target: str | None) -> Verdict:
    who = f"LLVM {llvm().version()}"
    if not (refusal := _refusal_of(pasted, target)):
        return Verdict(verdict(True, f"{who} accepts this IR. It checks form, and not behaviour."))
    remaining = refusal if tidied.split() == pasted.split() else _refusal_of(tidied, target)
    if remaining:
        return Verdict(problem(remaining, f"{who} says"), (remaining,))
    accepted = verdict(True, f"{who} accepts this IR once irlab has tidied it.")
    where = f" on line {refusal.line}" if refusal.line else ""
    return Verdict(stack([accepted, caption(f"As pasted, it stops{where}: {refusal.message}")]))


def _on_excerpt(module: Module, target: str | None) -> Verdict:
    """LLVM reads instructions only in a function, so a straight run of them is put in one."""
    scope, text = module.scopes[0], module.source.text
    body = [one for one in module.statements() if one.keyword in OPCODES]
    is_straight = not any(one.keyword in (*TERMINATORS, "phi") for one in body)
    if not is_straight or scope.statements[-len(body) :] != body:
        return _TOO_LITTLE
    first = body[0].span(module.source)
    header = f"define void @irlab.excerpt({', '.join(_inputs(scope))}) {{ irlab.entry:\n"
    function = f"{text[: first.start]}{header}{text[first.start :]}\nunreachable\n}}"
    refusal = _refusal_of(function, target)
    who = f"LLVM {llvm().version()}"
    if not refusal:
        return Verdict(verdict(True, f"{who} accepts this once irlab has made a function of it."))
    is_in_wrapper = refusal.line == first.line or (refusal.line or 0) > text.count("\n") + 2
    if is_in_wrapper or _LACKS_CONTEXT.search(refusal.message):
        return _TOO_LITTLE
    if (place := refusal.place) and place.line > first.line:
        refusal = replace(refusal, place=replace(place, line=place.line - 1))
    return Verdict(problem(refusal, f"{who} says"), (refusal,))


def _inputs(scope: Scope) -> list[str]:
    """The values that are used and not defined, as parameters. Numbered ones must rise."""
    defined = {statement.name for statement in scope.statements if statement.defines_local}
    types: dict[str, str] = {}
    for operand in (one for instruction in scope.instructions() for one in instruction.operands):
        if operand.local and operand.local not in defined:
            types.setdefault(operand.local, str(operand.type))
    return [f"{types[name]} {name}" for name in sorted(types, key=lambda name: (len(name), name))]


def _refusal_of(text: str, target: str | None) -> Diagnostic | None:
    try:
        llvm().verify(text)
        if target:  # some have rules of their own
            llvm().verify(api.optimize(text, 0, target=target))
    except IrlabError as error:
        if error.diagnostic.code == "needs-llvm":
            raise
        return error.diagnostic
    return None
