"""Picks the command for a paste. It never picks one that runs native code."""

import contextlib
import re
from collections.abc import Sequence

from irlab.apps.options import asks_for_help, parser_for
from irlab.errors import InputError
from irlab.ir.c_source import CSource, c_or_text
from irlab.ir.paste.read import read_types
from irlab.llvm.clang import clang
from irlab.records.signs import DTYPE, has_dtype

_CODE = re.compile(
    r"""getelementptr | \bdefine\b[^@\n]{0,300}@ | =[ ]*(?:alloca|load|global|constant)\b
      | (?<![\w.])store[ ](?:volatile|atomic|i\d|ptr|half|float|double|[%<{\[])
      | (?<![!@.])\bllvm\.(?:func|mlir|alloca|load|store|call|insertvalue|extractvalue)\b""",
    re.VERBOSE,
)
_OPERATION = re.compile(r'func\.func|%\w+ = "?[a-z_]+\.[a-z]')  # of any MLIR dialect
_OWN_FUNCTION = re.compile(r"^define (?!linkonce|internal void @_)", re.MULTILINE)
_PROTOTYPE = re.compile(r"\)\s*;\s*\Z")
_RECORD = re.compile(r"\b(?:struct|union|class)\b")
_FOR_CODE = ("explain", "trace", "layout", "opt", "passes")
_START_OF_A_TYPE = re.compile(r"\A\s*[{\[<]|= *type\b|!llvm")


def command_for(text: str, words: Sequence[str], in_terminal: bool, path: str | None = None) -> str:
    """Of the commands that fit the text, the first that takes these options and arguments."""
    given = c_or_text(text, language_in(words), path)
    commands = _fitting(given) if isinstance(given, str) else _fitting_c(given)
    for command in () if asks_for_help(words) else commands:
        with contextlib.suppress(InputError):
            parser_for(command, in_terminal).parse_intermixed_args(words)
            return command
    return commands[0]


def language_in(words: Sequence[str]) -> str | None:
    """What `--language` says, before it is known which command's options these are."""
    named = re.search(r"(?:^| )--language[ =](c\+\+|c)(?!\S)", " ".join(words))
    return named[1] if named else None


def _fitting_c(source: CSource) -> tuple[str, ...]:
    """Code is explained, records are laid out, and prototypes are passed by the C ABI."""
    others = "clang", "opt", "passes"
    with contextlib.suppress(InputError):
        if _OWN_FUNCTION.search(clang(source)):
            return "explain", "trace", "layout", *others
    if _PROTOTYPE.search(source.text) and not _RECORD.search(source.text):
        return "abi", "layout", "explain", "trace", *others
    return "layout", "explain", "trace", *others


def _fitting(text: str) -> tuple[str, ...]:
    if DTYPE.match(text.lstrip()):
        return ("dtype",)
    if _CODE.search(text):
        return _FOR_CODE
    if re.search(r"\bmemref\s*<", text):
        return ("memref",)
    if DTYPE.search(text):
        return ("dtype",)
    if _OPERATION.search(text):
        return _FOR_CODE
    with contextlib.suppress(InputError):
        read_types(text)
        return "layout", "explain"
    if has_dtype(text):  # `i8,i32` has been taken for LLVM's types
        return ("dtype",)
    # A type that is only half typed is best told off as a type.
    return ("layout",) if _START_OF_A_TYPE.search(text) else ("explain",)
