"""A link that opens some text in the playground. docs/playground.md has its format."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from irlab.draw.figure import Figure, escape, prose
from irlab.errors import InputError

# As seen from a lesson. The book's build puts it right for a page that lies elsewhere.
PLAYGROUND = "../book/playground.html#"
OPENING = "<a class=irlab-invitation"
_FLOATS = {"e": "half", "f": "float", "d": "double"}


def fragment(text: str, command: str = "auto", options: str = "", target: str = "") -> str:
    """A field that has its default is left out."""
    fields = {
        "v": "1",
        "command": "" if command == "auto" else command,
        "target": target,
        "options": options,
        "text": text,
    }
    return "&".join(f"{name}={quote(value, safe='')}" for name, value in fields.items() if value)


def invitation(fragment: str, what: str = "this") -> Figure:
    words = prose(f"Open {what} in the playground")
    return Figure(f'{OPENING} href="{PLAYGROUND}{escape(fragment)}">{words}</a>', "")


def as_words(values: Sequence[Any]) -> list[str]:
    """Options and arguments, as the command line takes them."""
    return [_word(value) for value in values]


def _word(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(as_words(value))
    if hasattr(value, "dtype") and (value.ndim or value.dtype.kind == "V"):
        return _array(value)
    return "null" if value is None else str(value)


def _array(array: Any) -> str:
    """Records, and any other elements that the command line lacks, go as their bytes."""
    import numpy as np

    if not array.flags.c_contiguous:
        raise InputError("argument", "a link holds only contiguous arrays: pass the whole buffer")
    dtype = array.dtype
    if dtype.isnative and dtype.char in _FLOATS:
        type_ = _FLOATS[dtype.char]
    else:
        size = dtype.itemsize if dtype.isnative and dtype.kind in "iu" else 1
        type_, dtype = f"i{8 * size}", f"i{size}"
    data = array.tobytes()
    numbers = np.frombuffer(data, dtype).tolist()
    return f"{type_}:{','.join(map(str, numbers))}" if any(data) else f"{type_}[{len(numbers)}]"
