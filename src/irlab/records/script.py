"""Finds the record dtypes in a script, a session or a sentence. Nothing is evaluated."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

import numpy as np

from irlab.errors import InputError, Place
from irlab.ir.paste.margins import strip_margins
from irlab.records.record import alignment_of
from irlab.records.scalars import Target
from irlab.records.signs import FORMATS
from irlab.records.specs import make_dtype
from irlab.records.syntax import HINT, Literals, is_dtype_call

_MAX_TEXT = 2**20
_FORMATS = re.compile(r"\s*[<>=|(]?[\w?][\w \t,<>=|?()\[\]]*\s*")  # such as `i4, f8`
_CODE = re.compile(
    rf"""(?: \b\w++ [ ]*+ \+?= [ ]*+ )?
        (?: \b(?:(?:np|numpy)\.\w++ | dtype | array | \w++\.(?:append|extend|insert))\(
          | \[\s*+[(\[] | \{{\s*+['"] | \(\s*+(?:np|numpy)\. )
      | ^\w++ [ ]*+ = [ ]*+ \d++ $
      | ['"]{FORMATS}['"]""",
    re.VERBOSE | re.MULTILINE,
)
_PIECE = re.compile(r"""'[^'\n]*'|"[^"\n]*"|#.*|[()\[\]{}]""")
_GOES_ON = re.compile(r"\.\w|[\[(]|[ ]*[+*][ ]*[\w\[(]")
_CHANGES_A_NAME = re.compile(r"\w+( *\+?=|\.(append|extend|insert))")
_LOOKS_LIKE_FIELDS = re.compile(r"\[\('[^']*', |\{'(names|formats)': ")


@dataclass(frozen=True)
class WrittenDtype:
    dtype: np.dtype[Any] | InputError
    name: str = ""

    def __str__(self) -> str:
        return self.name or "dtype"


def read_dtypes(text: str, align: bool, target: Target) -> list[WrittenDtype]:
    """Those that cannot be read, and then the others in the order of the text."""
    if len(text) > _MAX_TEXT:
        raise InputError("limit", "the dtype is over the limit of 1 MiB")
    if _FORMATS.fullmatch(text) and not _CODE.search(text):
        return [WrittenDtype(make_dtype(text.strip(), False, target))]
    text = "\n".join(re.sub(r"^\s*\.\.\.:? ", "", row) for row in strip_margins(text).rows)
    if not text.strip():
        raise InputError("empty", "the input is empty", HINT)
    try:
        tree, faults = _parse(text)
        return _Script(tree, align, target).dtypes(faults)
    except (RecursionError, MemoryError):
        raise InputError("limit", "the dtype is nested too deeply") from None
    except OverflowError as error:
        raise InputError("limit", str(error)) from None
    except ValueError as error:
        raise InputError("syntax", f"this is no dtype: {error}", HINT) from None


def _parse(text: str) -> tuple[ast.Module, list[InputError]]:
    """Of prose, each piece of Python is read by itself. With the faults of those that are not."""
    with warnings.catch_warnings(action="ignore"):
        with suppress(SyntaxError):
            return ast.parse(dedent(text)), []
        tree, faults = ast.Module([], []), []
        for above, code in list(_code_in_prose(f"{text}\n")) or [(0, text.strip().strip("`"))]:
            try:
                tree.body += ast.increment_lineno(ast.parse(code), above).body
            except SyntaxError as fault:
                place = Place(above + (fault.lineno or 1))
                faults.append(InputError("syntax", f"this is no dtype: {fault.msg}", HINT, place))
                if _CHANGES_A_NAME.match(code):  # the other pieces may depend on it
                    raise faults[-1] from None
        return tree, faults


def _code_in_prose(text: str) -> Iterator[tuple[int, str]]:
    """Each piece of Python, after the number of lines above it."""
    above = last = at = 0
    while start := _CODE.search(text, at):
        above, last = above + text.count("\n", last, start.start()), start.start()
        at = _closing(text, last) if re.search(r"[(\[{]", start[0]) else start.end()
        if _GOES_ON.match(text, at):  # what follows changes its meaning
            at = text.index("\n", at)
        yield above, text[last:at]


def _closing(text: str, start: int) -> int:
    depth = 0
    for piece in _PIECE.finditer(text, start):
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        if depth == 0 and piece[0] in ")]}":
            return piece.end()
    return len(text)


class _Script:
    """Goes through the statements in order. A name stands for the literal last assigned to it."""

    def __init__(self, tree: ast.Module, align: bool, target: Target) -> None:
        self._tree, self._literals = tree, Literals(target, align)
        self._found: dict[ast.expr, WrittenDtype] = {}
        names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
        self._used = {name.id for name in names if isinstance(name.ctx, ast.Load)}

    def dtypes(self, faults: list[InputError]) -> list[WrittenDtype]:
        for statement in self._tree.body:
            self._visit(statement)
        found = [WrittenDtype(fault) for fault in faults]
        listed = set()
        for node, one in self._found.items():
            if isinstance(one.dtype, InputError):
                found.append(one)
            elif one.dtype.names and node not in self._literals.used_lists:
                key = one.dtype, alignment_of(one.dtype)
                if one.name or key not in listed:
                    found.append(one)
                listed.add(key)
        if found:
            return sorted(found, key=lambda one: isinstance(one.dtype, np.dtype))
        match self._tree.body:
            case [ast.Expr(value) | ast.Assign(_, value)]:
                return [self._read(value, "")]
        raise InputError("not-a-record", "there is no dtype with named fields here", HINT)

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                ast.Name(name), _, ast.expr() as value
            ):
                self._search(value, name)
                self._literals.assign(name, value)
            case ast.Expr(value):
                self._search(value, "")
            case _:
                # A branch or a loop may or may not run, so what it changes is unknown around it.
                self._literals.forget_changed_in(node)
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr):
                        self._search_inside(child)
                    else:
                        self._visit(child)
                self._literals.forget_changed_in(node)

    def _search(self, value: ast.expr, name: str) -> None:
        self._literals.forget_changed_in(value)
        if is_dtype_call(value):
            self._found[value] = self._read(value, name)
        elif not isinstance(value, ast.List | ast.Dict | ast.Constant):
            self._search_inside(value)
        elif isinstance((guess := self._read(value, name)).dtype, np.dtype) or (
            name not in self._used and _LOOKS_LIKE_FIELDS.match(ast.unparse(value))
        ):  # any other literal is the script's data
            self._found[value] = guess
        else:
            self._search_inside(value)

    def _search_inside(self, node: ast.AST) -> None:
        match node:
            case ast.Call(ast.Attribute(inner)) | ast.Subscript(inner) if is_dtype_call(inner):
                self._found[node] = self._read(node, "")  # another dtype, which only NumPy can tell
            case ast.Call() if is_dtype_call(node):
                self._found[node] = self._read(node, "")
            case ast.keyword("dtype", value) if self._literals.may_be_a_record(value):
                self._found[value] = self._read(value, "")
            case _:
                for child in ast.iter_child_nodes(node):
                    self._search_inside(child)

    def _read(self, node: ast.expr, name: str) -> WrittenDtype:
        try:
            return WrittenDtype(self._literals.dtype(node), name)
        except InputError as error:
            return WrittenDtype(InputError.of(error.diagnostic, Place(node.lineno)), name)
