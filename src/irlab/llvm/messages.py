"""What the parent and the worker say to each other about compiled code."""

from typing import NamedTuple

CHUNK = 2**20


class Symbol(NamedTuple):
    """A global of compiled code."""

    name: str
    address: int
    size: int


class Compiled(NamedTuple):
    outline: str  # the type definitions and the functions' headers, as LLVM prints them
    datalayout: str
    has_state: bool  # if so, compiling it again would lose something
    symbols: list[Symbol]


class Buffer(NamedTuple):
    region: int
    name: str
    size: int
    misalignment: int


class Fixup(NamedTuple):
    """At `at` in one region, write the address of `offset` in the region `target`."""

    region: int
    at: int
    target: int
    offset: int


class Call(NamedTuple):
    module: int
    function: int  # its position among the module's definitions
    trampoline: str
    frame: bytes
    fixups: list[Fixup]
    repeat: int


class Returned(NamedTuple):
    frame: bytes
    addresses: list[int]  # of each region's mirror
    changed: list[tuple[int, int]]  # the region and the offset of each chunk that differs
    seconds: float  # of the quickest repeat
