"""Recognises a memref, or one of Numba's arrays, in a list of arguments."""

import re
from collections.abc import Iterator, Mapping

from irlab.diagnose.notes import Note, listed
from irlab.errors import abridged
from irlab.ir.function import Function
from irlab.ir.signature import Parameter
from irlab.sizes.shapes import Shape

# With a letter for each pointer and each `i64`. A dimension has a size and a stride.
_MEMREF = re.compile("ppi((?:ii){1,64})")
_NUMBA_ARRAY = re.compile("ppiip((?:ii){1,64})")
_NUMBA_SIZE = re.compile(r'%"?arg\..*\.5\.\d+"?')


def argument_notes(function: Function, is_mlir: bool) -> Iterator[Note]:
    """Too many functions of C take what a memref does, so only MLIR's are searched for one."""
    if function.header.tokens.count("i64") < 3:  # most headers need not be read
        return
    parameters = list(function.parameters.values())
    for match in (_MEMREF if is_mlir else _NUMBA_ARRAY).finditer("".join(map(_letter, parameters))):
        names = [parameter.name for parameter in parameters[match.start() : match.end()]]
        named_rank = sum(1 for name in names if _NUMBA_SIZE.fullmatch(name))
        shape = Shape(is_mlir, min(named_rank or len(names), len(match[1]) // 2))
        members = dict(zip(shape.flattened, names, strict=False))
        message = f"{argument_range(members)} have the shape of {shape}, passed member by member."
        if shape.rank > 1 and not named_rank:
            message += " It has fewer dimensions if the last integers are arguments of their own."
        yield Note("array-arguments", function.header.line, message, listed(shape, members))


def argument_range(members: Mapping[str, str]) -> str:
    first, *_, last = members.values()
    return f"The {len(members)} arguments `{abridged(first)}` to `{abridged(last)}`"


def _letter(parameter: Parameter) -> str:
    if "noundef" in parameter.attributes.words and "arg." not in parameter.name:
        return "-"  # Clang and rustc write that, and Numba does not
    return {"ptr": "p", "i64": "i"}.get(parameter.type.text.partition(" ")[0], "-")
