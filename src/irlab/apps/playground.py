"""Answers a question of the playground, with whatever backend has been chosen."""

import re
import shlex
from argparse import Namespace
from dataclasses import replace
from typing import Any, NamedTuple

from irlab.apps.answers import answer
from irlab.apps.automatic import command_for, language_in
from irlab.apps.marks import diagnostics_in, marks_for
from irlab.apps.options import SUMMARIES, asks_for_help, parser_for
from irlab.draw.code import listing, problem
from irlab.draw.figure import Figure, caption, note, stack
from irlab.draw.render import render
from irlab.errors import Diagnostic, InputError, IrlabError, abridged
from irlab.ir.c_source import CSource, c_or_text
from irlab.ir.inputs import text_of
from irlab.ir.parse.keywords import OPCODES
from irlab.llvm.chosen import llvm

COMMANDS = tuple(SUMMARIES)
_POINTER_SIZED = re.compile(r"\b(?:long|s?size_t|ptrdiff_t|u?intptr_t)\b")
_NARROW_LONG = Diagnostic(
    "argument",
    "`long` and `size_t` have 4 bytes on `wasm32`, and this call gets an array of `i64`",
    "If that is meant as an array of them, write `i32` in its place, or use `int64_t` in the C.",
    severity="warning",
)
_OUTSIDE_A_FUNCTION = ("expected 'type' after name", "expected top-level entity")


class Question(NamedTuple):
    """What the playground's four controls hold, and so what a link holds."""

    text: str = ""
    command: str = "auto"
    options: str = ""
    target: str = ""


def reply_to(question: Question) -> dict[str, Any]:
    """The figure, the editor's marks, and the command that gave them, where one was chosen."""
    reply: dict[str, Any] = {}
    try:
        if question.text.strip():
            question = _with_command(question)
            reply["command"] = question.command
        figure, diagnostics = _answered(question)
    except IrlabError as error:
        said = _with_hint_on_excerpts(error.diagnostic)
        figure = problem(said, with_reading=True)
        diagnostics = [said] if said.line and _counts_in_text(said, question) else []
        if said.code == "needs-llvm":
            reply["needs"] = "llvm"
            figure = problem(replace(said, severity="warning"), "Not yet")
    return reply | {"html": figure.html, "marks": marks_for(diagnostics, question.text)}


def figure_for(question: Question) -> Figure:
    """Raises what `reply_to` would show as an error."""
    return _answered(_with_command(question))[0]


def target_of(question: Question) -> str | None:
    """The one that a question with a command has chosen, or the first of several."""
    parser = parser_for(question.command, in_terminal=False)
    words = [word for word in _words(question) if not asks_for_help([word])]
    given = parser.parse_known_intermixed_args(words)[0].target or question.target
    return (given if isinstance(given, str) else given[0]).split(",")[0] or None


def _words(question: Question) -> list[str]:
    try:
        return shlex.split(question.options)
    except ValueError as error:
        raise InputError("usage", f"cannot read the options: {error}") from None


def _with_command(question: Question) -> Question:
    if question.command == "auto":
        chosen = command_for(text_of(question.text), _words(question), in_terminal=False)
        return question._replace(command=chosen)
    if question.command not in COMMANDS:
        raise InputError("usage", f"the playground has no command `{abridged(question.command)}`")
    return question


def _answered(question: Question) -> tuple[Figure, list[Diagnostic]]:
    text, command = text_of(question.text), question.command
    if not text.strip():
        return caption("Paste some IR, C, a type, a dtype or a memref, or pick an example."), []
    words = _words(question)
    parser = parser_for(command, in_terminal=False)
    parser.prog = f"irlab {command}"
    if asks_for_help(words):
        return listing(parser.format_help(), is_ir=False), []
    if question.target and command != "run":
        words.insert(0, f"--target={question.target}")
    options = parser.parse_intermixed_args(words)
    shown = answer(command, text, options, {}).shown
    figures = [render(shown)]
    if caveat := llvm().caveat(command, getattr(options, "opt", 0)):
        figures.insert(0, caption(caveat))
    if command == "run" and _may_misread_array(text, options.values):
        figures.insert(0, problem(_NARROW_LONG))
    if question.target and command == "run":
        figures.insert(0, note("The Target menu has no say in a compiled run."))
    elif question.target and _overrides(options, question.target):
        figures.insert(0, note("The options choose the layout here, and not the Target menu."))
    return stack(figures), list(diagnostics_in(shown))


def _may_misread_array(text: str, values: list[str]) -> bool:
    """IR does not say what a pointer points to, so nothing else would notice."""
    has_wide_array = any(value.startswith("i64") for value in values)
    is_c = isinstance(c_or_text(text, None), CSource)
    return has_wide_array and is_c and bool(_POINTER_SIZED.search(text.replace("long long", "")))


def _with_hint_on_excerpts(said: Diagnostic) -> Diagnostic:
    """Most examples are excerpts, and a reader may go straight from one to a command of LLVM's."""
    words = (said.place.spot + said.place.after).split() if said.place else []
    if said.message in _OUTSIDE_A_FUNCTION and words and words[0] in OPCODES:
        hint = "LLVM reads instructions only in a function, as in `define ptr @f(ptr %p) { … }`."
        return replace(said, hint=hint)
    return said


def _counts_in_text(error: Diagnostic, question: Question) -> bool:
    """Its line may also count in an option's value, or in the IR that Clang made of the text."""
    words, place = _words(question), error.place
    quoted = place and place.before + place.spot + place.after
    if quoted and any(quoted in word for word in words):
        return False
    is_c = isinstance(c_or_text(question.text, language_in(words)), CSource)
    return error.code.startswith("compile-") or not is_c


def _overrides(options: Namespace, target: str) -> bool:
    """`layout` has a list of targets, and shows them all."""
    is_another = isinstance(options.target, str) and options.target != target
    return is_another or getattr(options, "datalayout", None) is not None
