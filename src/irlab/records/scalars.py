"""NumPy's scalar types as they are on a target, whichever machine this NumPy runs on."""

import re
from typing import Any, NamedTuple

import numpy as np

from irlab.errors import InputError, abridged
from irlab.ir.types import Float, Int, Ptr, Type
from irlab.records.record import ALIGNMENT, FLOATS, STAND_IN, StandIn
from irlab.sizes.rules import Sizes

_POINTER_SIZED = dict.fromkeys(["p", "n", "intp", "int", "int_"], "i")
_POINTER_SIZED |= dict.fromkeys(["P", "N", "uintp", "uint"], "u")
_LONGS = {"l": "i", "long": "i", "L": "u", "ulong": "u"}
_OBJECTS = ("O", "O4", "O8", "object", "object_")
_LONG_DOUBLES = {"g": "f", "longdouble": "f", "G": "c", "clongdouble": "c"}
# These exist only where `long double` has that size.
SIZED_LONG_DOUBLES = {"float96": "f12", "float128": "f16", "complex192": "c24", "complex256": "c32"}
SIZED_LONG_DOUBLES |= {code: code for code in SIZED_LONG_DOUBLES.values()}
TARGET_NAMES = {*_POINTER_SIZED, *_LONGS, *_OBJECTS, *_LONG_DOUBLES, *SIZED_LONG_DOUBLES}
"""The spellings whose size depends on the target."""

# By triple, since no data layout says it. A test holds this to Clang.
_LONG_DOUBLE_TYPES = {
    "double": r".*-windows-msvc|(arm64|aarch64)-apple-.*|(arm|thumb)v.*|mips-.*linux-gnu",
    "x86_fp80": r"x86_64(-apple-.*)?|(x86_64|i[3-6]86)-.*linux-(gnu|musl)",
    "fp128": r"aarch64|(aarch64(_be)?|s390x)-.*linux-(gnu|musl)|riscv.*|wasm\d+(-unknown-unknown)?",
    "ppc_fp128": r"powerpc(64|64le)?-.*linux-gnu",
}
_FIXED_SIZE_HINT = "Put a type of a fixed size in its place, such as `i4` or `f8`."


class Target(NamedTuple):
    sizes: Sizes
    triple: str
    """Empty if only the data layout is known."""

    def named(self, name: str, order: str) -> np.dtype[Any]:
        """One of `TARGET_NAMES`, with `<` or `>` for its byte order."""
        pointer = self.sizes.measure(Ptr())
        if pointer.size not in (4, 8):
            raise self._unknown(name, "NumPy runs only where pointers have 4 or 8 bytes")
        if name in _POINTER_SIZED:
            return self.placed(np.dtype(f"{order}{_POINTER_SIZED[name]}{pointer.size}"))
        if name in _LONGS:
            is_windows = "m:w" in self.sizes.datalayout.text and "cyg" not in self.triple
            return self.placed(
                np.dtype(f"{order}{_LONGS[name]}{4 if is_windows else pointer.size}")
            )
        if name in _OBJECTS:
            return self._like("O", pointer.size, StandIn("O", "object", "|O"), Ptr())
        type_ = self._long_double(name)
        kind = _LONG_DOUBLES.get(name) or SIZED_LONG_DOUBLES[name][0]
        size = self.sizes.measure(type_).size * (2 if kind == "c" else 1)
        sized_name = f"{'complex' if kind == 'c' else 'float'}{8 * size}"
        if name in SIZED_LONG_DOUBLES and SIZED_LONG_DOUBLES[name] != f"{kind}{size}":
            message = f"NumPy has no `{name}` on {self.sizes.datalayout.origin}"
            raise InputError("dtype", message, f"Its widest there is `{sized_name}`.")
        if type_.text == "double":
            return self.placed(np.dtype(f"{order}{kind}{size}"))
        wanted = StandIn(kind, sized_name, f"{order}{kind}{size}")
        return self._like(order + ("G" if kind == "c" else "g"), size, wanted, type_)

    def placed(self, scalar: np.dtype[Any]) -> np.dtype[Any]:
        """The scalar, with the alignment that it has on the target."""
        size = {"c": scalar.itemsize // 2, "U": 4}.get(scalar.kind, scalar.itemsize)
        type_: Type
        if scalar.kind in "biumMU":
            type_ = Int(8 * size)
        elif scalar.kind in "fc":
            type_ = Float(FLOATS[size]) if size in FLOATS else self._long_double(scalar.name)
        elif scalar.kind == "O":
            type_ = Ptr()
        else:
            return scalar
        if scalar.kind in "fcO" and self.sizes.measure(type_).size != size:
            message = (
                f"`{abridged(scalar)}` has another size on the target than NumPy gives it here"
            )
            raise InputError("dtype", message, _FIXED_SIZE_HINT)
        if scalar.names is None and ALIGNMENT in (scalar.metadata or {}):
            scalar = np.dtype(scalar.str)  # made for another target, and NumPy replaces no key
        return with_alignment(scalar, self.sizes.measure(type_).alignment.abi)

    def _like(self, code: str, size: int, wanted: StandIn, type_: Type) -> np.dtype[Any]:
        """This NumPy's own type if that has the right size, or else bytes that stand in for it."""
        dtype = np.dtype(code)
        if dtype.itemsize != size:
            dtype = np.dtype(f"V{size}", metadata={STAND_IN: wanted})
        return with_alignment(dtype, self.sizes.measure(type_).alignment.abi)

    def _long_double(self, name: str) -> Float:
        for type_, triples in _LONG_DOUBLE_TYPES.items():
            if re.fullmatch(triples, self.triple):
                return Float(type_)
        raise self._unknown(name, "it is C's `long double`, of which a data layout says nothing")

    def _unknown(self, name: str, why: str) -> InputError:
        message = f"the size of `{name}` is not known for {self.sizes.datalayout.origin}: {why}"
        return InputError("dtype", message, _FIXED_SIZE_HINT)


def with_alignment(dtype: np.dtype[Any], alignment: int) -> np.dtype[Any]:
    """`dtype.alignment` is always the host's, so another one travels as metadata."""
    if alignment == dtype.alignment:
        return dtype
    return np.dtype(dtype, metadata={ALIGNMENT: alignment})
