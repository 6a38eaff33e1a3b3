"""A data layout string, parsed: what a target says of sizes and alignments."""

import re
from typing import Literal, NamedTuple

from irlab.errors import InputError, abridged
from irlab.ir.types import Space


class Alignment(NamedTuple):
    """In bytes. `abi` places fields; `preferred` places allocas and globals."""

    abi: int
    preferred: int


class PointerSpec(NamedTuple):
    bits: int
    alignment: Alignment
    index_bits: int


_DEFAULTS = "i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64"
_NUMBER = r"(?>0*\d{1,8})"
_NEXT = rf"(?::{_NUMBER})"
_SCALAR = re.compile(rf"([ifv])({_NUMBER})({_NEXT}{{1,2}})", re.ASCII)
_POINTER = re.compile(rf"p([ue]*)({_NUMBER})?(?:\(([^:]+)\))?({_NEXT}{{2,4}})", re.ASCII)
_AGGREGATE = re.compile(rf"a0*({_NEXT}{{1,2}})", re.ASCII)
_DEFAULT_SPACE = re.compile(rf"([AGP])({_NUMBER})", re.ASCII)
# These have no bearing on sizes, and are only checked.
_CODE_ALIGNMENT = re.compile(rf"(?:S|F[in])({_NUMBER})", re.ASCII)
_NATIVE_WIDTHS = re.compile(rf"n({_NUMBER}{_NEXT}*)", re.ASCII)
_NON_INTEGRAL = re.compile(rf"ni({_NEXT}+)", re.ASCII)
_IGNORED = re.compile(r"m:[elmoxwa]|s.*", re.DOTALL)
_NAMED_SPACE = re.compile(r'\baddrspace *\( *("[^"\n]*")(?= *\))')


class DataLayout:
    """`origin` says in words where it came from: every answer says which layout it used."""

    def __init__(self, text: str, origin: str = "the given data layout", triple: str = "") -> None:
        self.text, self.origin = text, origin
        self.triple = triple  # if the layout was chosen as that target's
        self.big_endian = False
        self.aggregate = Alignment(1, 8)
        self._scalars: dict[tuple[str, int], Alignment] = {}
        self._pointers = {0: PointerSpec(64, Alignment(8, 8), 64)}
        self._spaces = {'"A"': 0, '"G"': 0, '"P"': 0}  # of allocas, globals and functions
        for part in [*_DEFAULTS.split("-"), *(text.split("-") if text else [])]:
            try:
                self._apply(part)
            except ValueError as problem:
                raise InputError(
                    "datalayout",
                    f"`{abridged(part, 40)}` in the data layout {problem}",
                    'A data layout looks like "e-p:32:32-i64:64". Its numbers count bits.',
                ) from None
        self.byte_order: Literal["big", "little"] = "big" if self.big_endian else "little"

    @property
    def stack_space(self) -> int:
        return self._spaces['"A"']

    def pointer(self, space: Space = 0) -> PointerSpec:
        return self._pointers.get(self._number(space), self._pointers[0])

    def numbered(self, ir: str) -> str:
        """The IR with a number for each named address space, so that equal types look alike."""

        def number(match: re.Match[str]) -> str:
            return f"addrspace({self._spaces[match[1]]}" if match[1] in self._spaces else match[0]

        return _NAMED_SPACE.sub(number, ir) if "addrspace" in ir else ir

    def _number(self, space: Space) -> int:
        if isinstance(space, str) and space not in self._spaces:
            raise InputError(
                "datalayout",
                f"no address space is called `{abridged(space, 40)}` in {self.origin}",
                'A data layout names one as in "p2(lds):32:32". Otherwise give its number.',
            )
        return self._spaces[space] if isinstance(space, str) else space

    def integer(self, bits: int) -> Alignment:
        """A width that is not listed aligns like the next larger one, or else the largest."""
        scalars = self._scalars
        listed = [width for kind, width in scalars if kind == "i"]
        return scalars["i", min((width for width in listed if width >= bits), default=max(listed))]

    def float_or_vector(self, kind: str, bits: int) -> Alignment:
        """A size that is not listed aligns to the next power of two."""
        natural = 1 << ((bits + 7) // 8 - 1).bit_length()
        return self._scalars.get((kind, bits), Alignment(natural, natural))

    def _apply(self, part: str) -> None:
        if part in ("e", "E"):
            self.big_endian = part == "E"
        elif match := _SCALAR.fullmatch(part):
            alignment = _alignment(_numbers(match[3]))
            if (match[1], int(match[2])) == ("i", 8) and alignment.abi != 1:
                raise ValueError("must align `i8` to 8 bits")
            self._scalars[match[1], _width(int(match[2]))] = alignment
        elif match := _POINTER.fullmatch(part):
            self._add_pointer(*match.groups())
        elif match := _AGGREGATE.fullmatch(part):
            abi, *preferred = _numbers(match[1])
            self.aggregate = _alignment([abi or 8, *preferred])
        elif match := _DEFAULT_SPACE.fullmatch(part):
            self._spaces[f'"{match[1]}"'] = _space(int(match[2]))
        elif match := _CODE_ALIGNMENT.fullmatch(part):
            _alignment([int(match[1])])
        elif match := _NATIVE_WIDTHS.fullmatch(part):
            for bits in _numbers(match[1]):
                _width(bits)
        elif match := _NON_INTEGRAL.fullmatch(part):
            if 0 in [_space(number) for number in _numbers(match[1])]:
                raise ValueError("makes address space 0 non-integral, which it never is")
        elif not _IGNORED.fullmatch(part):
            raise ValueError("is not a specification that LLVM knows")

    def _add_pointer(self, flags: str, number: str | None, name: str | None, sizes: str) -> None:
        space, (bits, *rest) = _space(int(number or 0)), _numbers(sizes)
        if flags and space == 0:
            raise ValueError("gives address space 0 a `u` or an `e`, which only others may have")
        index_bits = rest[2] if len(rest) == 3 else bits
        if index_bits > bits:
            raise ValueError("has an index that is wider than the pointer")
        self._pointers[space] = PointerSpec(_width(bits), _alignment(rest[:2]), _width(index_bits))
        if name:
            if f'"{name}"' in self._spaces:
                raise ValueError("gives an address space a name that is taken")
            self._spaces[f'"{name}"'] = space


def _numbers(text: str) -> list[int]:
    return [int(number) for number in text.lstrip(":").split(":")]


def _space(number: int) -> int:
    if number >= 2**24:
        raise ValueError("has an address space that does not fit in 24 bits")
    return number


def _width(bits: int) -> int:
    if not 0 < bits < 2**24:
        raise ValueError("has a width of zero, or one that is too large")
    return bits


def _alignment(bits: list[int]) -> Alignment:
    if any(not 8 <= number < 2**16 or number & (number - 1) for number in bits):
        raise ValueError("has an alignment that is not 8 times a power of two")
    if bits[-1] < bits[0]:
        raise ValueError("prefers less alignment than it requires")
    return Alignment(bits[0] // 8, bits[-1] // 8)
