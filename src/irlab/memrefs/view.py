"""The memref descriptor of a NumPy view."""

import math
import re
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from irlab.errors import InputError
from irlab.ir.types import Array, Vector
from irlab.memrefs.strided import Strided
from irlab.memrefs.syntax import MemrefType

_DTYPES = {
    "i1": "?",
    **{f"i{8 * size}": f"i{size}" for size in (1, 2, 4, 8)},
    "bfloat": "u2",
    "half": "f2",
    "float": "f4",
    "double": "f8",
    "{ float, float }": "c8",
    "{ double, double }": "c16",
}
_COPY_IT = "Use a type that fits, or pass a copy made with `np.ascontiguousarray`."


def element_name(dtype: np.dtype[Any]) -> str:
    bits = 8 * dtype.itemsize
    names = {
        "b": "i1",
        "i": f"i{bits}",
        "u": f"i{bits}",
        "f": f"f{bits}",
        "c": f"complex<f{bits // 2}>",
    }
    if dtype.name == "bfloat16":
        return "bf16"
    if dtype.kind not in names or not dtype.isnative or dtype.char in "gG":
        raise InputError(
            "argument",
            f"no memref has elements of dtype `{dtype}`",
            "Use integers, floats or complex numbers in this machine's byte order.",
        )
    return names[dtype.kind]


def most_general_type(view: np.ndarray[Any, Any]) -> str:
    strides = ", ".join("?" * view.ndim)
    return f"memref<{'?x' * view.ndim}{element_name(view.dtype)}, strided<[{strides}], offset: ?>>"


def element_dtype(memref: MemrefType, size: int) -> np.dtype[Any]:
    """A vector's lanes are further axes. Floats that NumPy lacks are their bits."""
    scalar, lanes = memref.element, list[int]()
    while isinstance(scalar, Array | Vector):
        lanes.append(scalar.count)
        scalar = scalar.element
    name = re.sub(r"^vector<(\d+x)*(.*)>$", r"\2", memref.element_text)
    code = _DTYPES.get(scalar.text)
    if code is None or (lanes and code == "?"):
        hint = "Use integers of 8, 16, 32 or 64 bits, floats of up to 64, or vectors of those."
        raise InputError("argument", f"NumPy has nothing like `{memref.element_text}`", hint)
    dtype = np.dtype(code.replace("i", "u") if name[0] in "uf" else code)
    if lanes:  # LLVM pads a vector to a power of two
        lanes[-1] = size // dtype.itemsize // math.prod(lanes[:-1])
    return np.dtype((dtype, tuple(lanes)))


def as_elements(memref: MemrefType, size: int, view: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """The view with one item for each element of the memref."""
    dtype = element_dtype(memref, size)
    is_bfloat = "bf16" in memref.element_text
    if is_bfloat and view.dtype.name == "bfloat16":
        view = view.view("u2")
    hint = f"Pass an array of `{dtype.base}`"
    if is_bfloat:
        hint += ' that holds the bits: `(a.astype("f4").view("u4") >> 16).astype("u2")`'
    is_like = element_name(view.dtype) == element_name(dtype.base)
    _require(is_like, memref, f"its elements are `{view.dtype}`", f"{hint}.")
    if not dtype.shape:
        return view
    rank = view.ndim - dtype.ndim
    hint = f"A vector's lanes are the last axes, contiguous and of shape {dtype.shape}."
    _require(view.shape[rank:] == dtype.shape, memref, f"its shape is {view.shape}", hint)
    is_packed = not view.size or view[(0,) * rank].flags.c_contiguous
    _require(is_packed, memref, f"its strides are {view.strides} bytes", hint)
    align = dtype.shape[-1] * view.itemsize
    hint = "Slice a larger array where its `ctypes.data` is such a multiple."
    _require(not view.ctypes.data % align, memref, f"its address is no multiple of {align}", hint)
    flat = view.reshape(*view.shape[:rank], math.prod(dtype.shape))
    return flat.view([("lanes", dtype)])[..., 0]


def describe_view(
    memref: MemrefType, fixed_strides: tuple[int | None, ...] | None, view: np.ndarray[Any, Any]
) -> tuple[np.ndarray[Any, Any], int, tuple[int, ...], tuple[int, ...]]:
    """Its buffer, offset, sizes and strides. Lowered code would not notice a wrong fit."""
    if memref.shape is None or fixed_strides is None:
        raise InputError("argument", "describe the view with a ranked type, and pass its address")
    fits = len(memref.shape) == view.ndim and all(
        size in (None, length) for size, length in zip(memref.shape, view.shape, strict=True)
    )
    _require(fits, memref, f"its shape is {view.shape}")
    strides = []
    for fixed, length, stride in zip(fixed_strides, view.shape, view.strides, strict=True):
        elements, rest = divmod(stride, view.itemsize)
        if length > 1 and view.size:  # otherwise the stride is never used, and NumPy's is arbitrary
            whole = f"its strides, {view.strides} bytes, are not whole elements"
            _require(not rest, memref, whole)
            _require(fixed in (None, elements), memref, f"its strides are {view.strides} bytes")
        strides.append(elements if fixed is None else fixed)
    if memref.strides is None:
        _require(view.flags.c_contiguous, memref, "its rows do not follow one another")
    buffer, offset = _buffer_of(view)
    if memref.offset == 0 and offset:
        # The pointer takes the offset's place.
        buffer, offset = buffer.ravel("K")[offset:], 0
    _require(memref.offset in (None, offset), memref, f"its offset is {offset}")
    return buffer, offset, view.shape, tuple(strides)


def _buffer_of(view: np.ndarray[Any, Any]) -> tuple[np.ndarray[Any, Any], int]:
    """A contiguous array that holds the view, and the view's first element's place in it."""
    owner = view.base
    if isinstance(owner, np.ndarray) and owner.dtype == view.dtype and _is_contiguous(owner):
        offset, rest = divmod(view.ctypes.data - owner.ctypes.data, view.itemsize)
        if not rest:
            buffer = owner.view()
            buffer.flags.writeable = view.flags.writeable and owner.flags.writeable
            return buffer, offset
    if view.flags.c_contiguous:
        return view, 0
    lowest = view[tuple(slice(None, None, -1 if stride < 0 else 1) for stride in view.strides)]
    span = Strided(view.dtype, view.shape, view.strides).span
    buffer = as_strided(lowest, (len(span) // view.itemsize,), (view.itemsize,))
    return buffer, (view.ctypes.data - lowest.ctypes.data) // view.itemsize


def _is_contiguous(array: np.ndarray[Any, Any]) -> bool:
    return array.flags.c_contiguous or array.flags.f_contiguous


def _require(holds: bool, memref: MemrefType, but: str, hint: str = _COPY_IT) -> None:
    if not holds:
        raise InputError("argument", f"this array is no `{memref.text}`: {but}", hint)
