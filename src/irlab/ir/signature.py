"""A function's header: its name, its types and their attributes."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from irlab.errors import InputError, abridged
from irlab.ir.tokens import Span, bare, is_numbered
from irlab.ir.types import Type

_PASSING = frozenset(
    {"zeroext", "signext", "inreg", "byval", "sret", "align", "nest", "swiftself", "swiftasync"}
    | {"alignstack", "byref", "inalloca"}
)


class Attributes(NamedTuple):
    words: Mapping[str, Span]  # where each one stands, with its arguments
    align: int
    range: tuple[int, int] | None
    byval: Type | None

    @property
    def convention(self) -> str:
        """Among those that stand before a result's type."""
        for word, span in self.words.items():
            if word.startswith("cc") or word.endswith(("cc", "_kernel")):
                return span.text
        return ""


class Parameter(NamedTuple):
    name: str
    type: Type
    attributes: Attributes

    @property
    def passing(self) -> tuple[str, ...]:
        """The attributes that change how the value is passed, which a caller must repeat."""
        return tuple(span.text for word, span in self.attributes.words.items() if word in _PASSING)


class Signature(NamedTuple):
    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    variadic: bool
    attributes: Attributes  # all that stands before the result's type
    trailer: Span  # all that follows the parameters

    @property
    def convention(self) -> str:
        return self.attributes.convention

    def __str__(self) -> str:
        listed = [f"{parameter.type} {parameter.name}" for parameter in self.parameters]
        inside = ", ".join([*listed, "..."] if self.variadic else listed)
        return f"{self.result} {self.name}({inside})"


class Numbering:
    """LLVM numbers the parameters, blocks and values of a function that have no name."""

    def __init__(self) -> None:
        self._next = 0

    def name(self, written: str | None) -> str:
        name = written or f"%{self._next}"
        if is_numbered(name) and len(name) < 20:
            self._next = int(name[1:]) + 1
        return name


def choose_function(defined: Collection[str], asked: str | None) -> str:
    """The name that is asked for, as `f` or `@f`. By default `@main`, or the only one."""
    by_bare_name = {bare(name): name for name in defined}
    if asked is None and ("main" in by_bare_name or len(defined) == 1):
        return by_bare_name.get("main") or next(iter(defined))
    for spelling in (str(asked), bare(f"@{str(asked).removeprefix('@')}")):
        if asked is not None and spelling in by_bare_name:
            return by_bare_name[spelling]
    if not defined:
        hint = "Put the instructions in a `define`."
        raise InputError("no-such-function", "this IR defines no function", hint)
    likeliest_first = sorted(by_bare_name, key=lambda name: str(asked) not in name)
    problem = "`main`: say which to call" if asked is None else f"`{abridged(asked)}`"
    hint = f"It defines {abridged(', '.join(likeliest_first), 300)}."
    raise InputError("no-such-function", f"the IR defines no function {problem}", hint)
