"""Reads MLIR's memref types, as far as they lower to a strided descriptor."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from irlab.errors import InputError
from irlab.ir.mlir.scanner import STRING
from irlab.ir.mlir.types import DEFAULT_INDEX_BITS, TypeScanner
from irlab.ir.types import Array, Int, Ptr, Struct, Type
from irlab.memrefs.affine import StridesAndOffset, read_affine_map

_START = re.compile(r"\bmemref\s*<(?!\s*(?:\.\.\.\s*)?>)")
_LAYOUT = r"strided\b|affine_map\b|offset\s*:|\("
_INDEX_WIDTH = re.compile(r"dlti\.dl_(?:spec|entry)<[^\n]{0,2000}?\bindex(?: =|,) (\d{1,3})\b")
# As `--convert-gpu-to-nvvm` and `--convert-gpu-to-rocdl` number them.
_SPACES = {"#gpu.address_space<global>": 1, "#gpu.address_space<workgroup>": 3}
Read = TypeVar("Read")


@dataclass(frozen=True)
class MemrefType:
    """`None` stands for MLIR's `?`. `shape` is `None` if even the rank is unknown."""

    text: str = field(compare=False)
    shape: tuple[int | None, ...] | None
    element: Type
    element_text: str
    strides: tuple[int | None, ...] | None  # `None` for the default layout
    offset: int | None
    space: int
    unnumbered_space: str = ""  # a name whose number only its lowering knows; `space` is a guess

    def __str__(self) -> str:
        return self.text

    def descriptor(self, index: Int) -> Struct:
        if self.shape is None:
            return Struct([index, Ptr()])
        arrays = [Array(len(self.shape), index)] * 2 if self.shape else []
        return Struct([Ptr(self.space), Ptr(self.space), index, *arrays])


@dataclass(frozen=True)
class Unreadable:
    text: str  # as far as it was read
    error: InputError

    def __str__(self) -> str:
        return self.text


def choose_index_width(text: str, asked: int | None) -> tuple[int, str]:
    """The bits in an `index`, and who says so. The target has no say in it."""
    if asked is not None:
        bits, origin = asked, "as asked"
    elif given := _INDEX_WIDTH.search(text):
        bits, origin = int(given[1]), "from `dlti.dl_spec`, which plain `--convert-to-llvm` ignores"
    else:
        bits, origin = DEFAULT_INDEX_BITS, "MLIR's default on every target"
    if bits not in (8, 16, 32, 64, 128):
        raise InputError("argument", f"an index has 8, 16, 32, 64 or 128 bits, not {bits!r}")
    return bits, origin


def read_memref_types(
    text: str, index_bits: int, stack_space: int
) -> list[MemrefType | Unreadable]:
    """Each distinct type, in sentences or in lines of MLIR, and before them those with a fault.

    `stack_space` is the address space of allocas.
    """
    if not text.strip():
        raise InputError("empty", "the input is empty", "Try `memref<4x?xf32>`.")
    scanner = _MemrefScanner(text, index_bits, stack_space)
    found, faulty, end = list[MemrefType](), dict[str, Unreadable](), 0
    for start in [match.start() for match in _START.finditer(scanner.text)] or [0]:
        if start < end:
            continue
        scanner.at = start
        try:
            found.append(scanner.memref())
        except InputError as error:
            head = scanner.text[start : min(scanner.at, start + 60)]
            faulty.setdefault(head, Unreadable(f"{head}…", error.about("memref")))
        end = scanner.at
    return [*faulty.values(), *dict.fromkeys(found)]


class _MemrefScanner(TypeScanner):
    def __init__(self, text: str, index_bits: int, stack_space: int) -> None:
        super().__init__(text, index_bits)
        self._spaces = _SPACES | {"#gpu.address_space<private>": stack_space}

    def type(self, what: str = "a type") -> Type:
        """A memref that is an element is its descriptor."""
        if not self.peek(r"memref\s*<"):
            return super().type(what)
        with self.nested():
            return self.memref().descriptor(self.index)

    def memref(self) -> MemrefType:
        opening = self.expect(
            r"(memref)\s*<", "`memref<`", "A memref type looks like `memref<4x?xf32>`."
        )
        shape, start = self.shape(), self.at
        element = self.type("an element type")
        element_text = "".join(self.text[start : self.at].split())
        layout: StridesAndOffset = None, 0
        more = self.accept(",")
        if more and shape is not None and self._resolved(lambda: self.peek(_LAYOUT), stays=True):
            layout = self._resolved(lambda: self._layout(len(shape)))
            more = self.accept(",")
        space = self._resolved(self._space) if more else (0, "")
        self.expect(">", "`>` to close the memref type")
        spelled = " ".join(self.text[opening.start(1) : self.at].split())
        return MemrefType(spelled, shape, element, element_text, *layout, *space)

    def _resolved(self, read: Callable[[], Read], stays: bool = False) -> Read:
        """Reads what comes next, or what the alias that comes next stands for."""
        start, definition = self.at, self.accept_alias()
        if definition is None:
            return read()
        self.at = start if stays else self.at
        with self.visiting(definition):
            return read()

    def _layout(self, rank: int) -> StridesAndOffset:
        if self.accept(r"\("):  # until 2020 a map had no keyword
            return read_affine_map(self, rank)
        if self.accept(r"offset\s*:"):  # and until 2022, neither had strides
            offset = self._number("the offset")
            self.expect(r",\s*strides\s*:", "`, strides:`")
            return self._strides(rank), offset
        if self.accept(r"affine_map\s*<\s*\("):
            layout = read_affine_map(self, rank)
        else:
            self.expect(r"strided\s*<", "a layout, such as `strided<[4, 1]>`")
            strides = self._strides(rank)
            layout = strides, self._number("the offset") if self.accept(r",\s*offset\s*:") else 0
        self.expect(">", "`>` to close the layout")
        return layout

    def _strides(self, rank: int) -> tuple[int | None, ...]:
        self.expect(r"\[", "`[` and the strides")
        strides = tuple(self._number("a stride") for _ in self.items("]"))
        if len(strides) != rank:
            message = f"a memref of rank {rank} has {rank} strides, and this has {len(strides)}"
            raise self.error("syntax", message)
        return strides

    def _number(self, what: str) -> int | None:
        text = "".join(self.expect(r"\?|-?\s*\d{1,18}\b", f"{what}: a number or `?`")[0].split())
        return None if text == "?" else int(text)

    def _space(self) -> tuple[int, str]:
        if number := self.accept(r"(?:#llvm\.address_space<(\d{1,7})>|(\d{1,7})(?:\s*:\s*i\d+)?)"):
            return int(number[1] or number[2]), ""
        named = rf"({STRING}|#\w+\.[\w.]*(?:space|class|type)\w*<[^<>\n]*>)"
        name = self.expect(named, "a strided layout, an affine map or a memory space")[1]
        return (self._spaces[name], "") if name in self._spaces else (0, name)
