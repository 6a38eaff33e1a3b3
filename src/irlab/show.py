"""The pieces from which lessons and explorers make their figures."""

import re
import shlex
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from irlab import api
from irlab.draw import figure as _figure
from irlab.draw.code import listing
from irlab.draw.figure import Figure
from irlab.draw.invitation import as_words, fragment, invitation
from irlab.draw.iterations import iteration_space
from irlab.draw.plot import line_plot
from irlab.draw.record import array_figure
from irlab.draw.render import render
from irlab.draw.tiles import Tile, tiles
from irlab.draw.trace_bytes import object_figure, summary_marks
from irlab.errors import InputError, LLVMError
from irlab.ir.inputs import text_of
from irlab.ir.module import Module
from irlab.ir.paste.read import read_type_with_definitions
from irlab.machine.trace import Access, Trace
from irlab.result import Recording

__all__ = [
    "Tile",
    "check",
    "code",
    "columns",
    "graph",
    "iteration_space",
    "line_plot",
    "playground",
    "pointers",
    "records",
    "rejection",
    "stack",
    "table",
    "tiles",
    "touched",
    "type_tree",
]


def stack(*parts: object) -> Figure:
    """Results, figures and lines of text, one under another."""
    return render(parts)


def columns(*parts: object) -> Figure:
    """The same side by side, where there is room."""
    return _figure.columns([render(part) for part in parts])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Figure:
    """In a cell's text, backticks mark code."""
    return _figure.table(header, list(rows))


def code(
    text: api.Input | Recording,
    title: str = "",
    *,
    function: str | None = None,
    mark: str | Sequence[str] = (),
    only: str = "",
    plain: bool = False,
    numbered: bool = False,
) -> Figure:
    """IR, or one function of it, with the lines that hold `mark` picked out.

    `only` keeps the lines that match a regular expression. `plain` is for text that is not IR.
    `numbered` gives each line its number in the whole text, which is how messages count.
    A recording is always labelled as one.
    """
    if isinstance(text, Recording):
        title, text = f"{title} {text.label}".strip(), text.output
    body, first = text_of(text), 1
    if function:
        span = Module(body).function(function).span
        body, first = body[span.start : span.end], body.count("\n", 0, span.start) + 1
    kept = {n: line for n, line in enumerate(body.split("\n"), first) if re.search(only, line)}
    marks = [mark] if isinstance(mark, str) else mark
    shown = listing("\n".join(kept.values()), marks, not plain, list(kept) if numbered else ())
    return stack(_figure.caption(title), shown) if title else shown


def check(holds: object, claim: object, *, bad: bool = False) -> Figure:
    """A ticked line. A claim that does not hold raises, so no page can show it.

    A true claim that is `bad` news, such as that a result is wrong, gets a cross.
    """
    if not holds:
        raise AssertionError(f"this does not agree with the figure: {claim}")
    return _figure.verdict(not bad, str(claim))


def rejection(ir: api.Input, expect: str = "") -> Figure:
    """LLVM's own complaint about invalid IR. With `expect`, there must be one that says that."""
    try:
        api.verify(ir)
    except LLVMError as error:
        if expect not in error.diagnostic.message:
            raise
        return render(error)
    if expect:
        raise AssertionError(f"LLVM accepts this IR, and was expected to say: {expect}")
    return _figure.verdict(True, "LLVM accepts this IR.")


def playground(
    command: str, text: api.Input, *words: object, target: str = "", what: str = "this"
) -> Figure | None:
    """A link that opens `irlab COMMAND TEXT WORDS...` in the playground. Only a book has one.

    A word is an option, a number, `None` or a NumPy array. `what` names the text in the link.
    """
    if not _figure.in_book():
        return None
    body = textwrap.dedent(text_of(text)).strip("\n")
    return invitation(fragment(body, command, shlex.join(as_words(words)), target), what)


def records(array: Any, read: tuple[int, str] | None = None) -> Figure:
    """The bytes of a record array under its fields. `read` picks a record's field out."""
    record = api.record(array)
    if array.ndim != 1 or not array.flags.c_contiguous or array.dtype.hasobject:
        raise InputError("argument", "this draws contiguous one-dimensional arrays of plain data")
    if read and not 0 <= read[0] < len(array):
        raise InputError("out-of-range", f"the array has no record {read[0]}: it has {len(array)}")
    picked = read and (read[0], record[read[1]])
    return array_figure(record, array.view("u1"), len(array), picked)


def graph(digraph: Any, description: str) -> Figure:
    """A `graphviz.Digraph`. `description` is what those who cannot see it get."""
    from irlab.draw.graph import graph_figure

    return graph_figure(digraph, description)


def touched(trace: Trace, accesses: Sequence[Access]) -> Figure:
    """Some of a trace's accesses to one object, laid over its bytes."""
    if len({access.target for access in accesses}) != 1:
        raise InputError("argument", "give one or more accesses, all to the same object")
    return object_figure(accesses[0].target, summary_marks(accesses), trace.sizes)


def pointers(trace: Trace) -> Figure:
    """The objects of a trace, and the pointers that they held when it ended."""
    from irlab.draw.trace_graph import pointer_graph

    return pointer_graph(trace)


def type_tree(type: api.Input, *, target: str | None = None) -> Figure:
    """A type above its parts, each with its size, or marked as having none."""
    from irlab.draw import graph

    root, module = read_type_with_definitions(type)
    return graph.type_tree(root, api.sizes_for(module, target, None))
