"""Answers a question of the playground, with whatever backend has been chosen."""

import shlex
from argparse import Namespace
from typing import Any, NamedTuple

from irlab.apps.answers import answer
from irlab.apps.automatic import command_for
from irlab.apps.options import SUMMARIES, asks_for_help, parser_for
from irlab.draw.code import listing, problem
from irlab.draw.figure import Figure, caption, note, stack
from irlab.draw.render import render
from irlab.errors import InputError, IrlabError, abridged
from irlab.ir.inputs import text_of

COMMANDS = ("explain", "layout", "ptradd", "memref", "trace")


class Question(NamedTuple):
    """What the playground's four controls hold, and so what a link holds."""

    text: str = ""
    command: str = "auto"
    options: str = ""
    target: str = ""


def reply_to(question: Question) -> dict[str, Any]:
    try:
        return {"html": figure_for(question).html}
    except IrlabError as error:
        needs = {"needs": "llvm"} if error.diagnostic.code == "needs-llvm" else {}
        return {"html": problem(error.diagnostic, with_reading=True).html, **needs}


def figure_for(question: Question) -> Figure:
    text = text_of(question.text)
    if not text.strip():
        return caption("Paste some IR, a type or a memref type, or pick an example.")
    try:
        words = shlex.split(question.options)
    except ValueError as error:
        raise InputError("usage", f"cannot read the options: {error}") from None
    command = question.command
    if command == "auto":
        command = command_for(text, words, in_terminal=False)
    if command not in SUMMARIES:
        raise InputError("usage", f"the playground has no command `{abridged(command)}`")
    parser = parser_for(command, in_terminal=False)
    parser.prog = f"irlab {command}"
    if asks_for_help(words):
        return listing(parser.format_help(), is_ir=False)
    if question.target and command != "run":
        words.insert(0, f"--target={question.target}")
    options = parser.parse_intermixed_args(words)
    figure = render(answer(command, text, options, {}).shown)
    if question.target and _overrides(options, question.target):
        return stack([note("The options choose the layout here, and not the Target menu."), figure])
    return figure


def _overrides(options: Namespace, target: str) -> bool:
    """`layout` has a list of targets, and shows them all."""
    is_another = isinstance(options.target, str) and options.target != target
    return is_another or getattr(options, "datalayout", None) is not None
