"""Where the bytes of a type, a record and a memref are."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, overload

from irlab.api.reading import Input, sizes_for
from irlab.errors import InputError
from irlab.ir.c_source import CSource, c_or_text
from irlab.ir.inputs import text_of
from irlab.ir.paste.read import read_types
from irlab.several import answer_each
from irlab.sizes.layout import Comparison, Layout, lay_out, lay_out_others
from irlab.sizes.targets import DEFAULT_TRIPLE, known_targets

if TYPE_CHECKING:
    import numpy as np

    from irlab.memrefs.descriptor import Descriptor, Memref
    from irlab.records.record import Record


@overload
def layout(
    type: Input,
    *,
    at: int | None = ...,
    target: str | None = ...,
    datalayout: str | None = ...,
    name: str | None = ...,
    language: str | None = ...,
) -> Layout: ...


@overload
def layout(
    type: Input,
    *,
    at: int | None = ...,
    target: list[str],
    name: str | None = ...,
    language: str | None = ...,
) -> Comparison: ...


def layout(
    type: Input,
    *,
    at: int | None = None,
    target: str | list[str] | None = None,
    datalayout: str | None = None,
    name: str | None = None,
    language: str | None = None,
) -> Layout | Comparison:
    """A type's size, alignment, fields and padding, and what lies at byte `at`.

    A list of targets sets them side by side. Of several types this is the last, and `all` has each.
    Of C or C++ it is the record called `name`, or else the last, with its `members`.
    """
    if not isinstance(target, str | None) and not target:
        raise InputError("argument", "the list of targets is empty")
    if not isinstance(target, str | None) and datalayout is not None:
        raise InputError("usage", "give several targets or one data layout, not both")
    if isinstance(source := c_or_text(type, language), CSource):
        from irlab.llvm.c_layout import lay_out_c

        return lay_out_c(source, name, at, target, datalayout)
    if name is not None:
        raise InputError("argument", "a name picks a record of C or C++, and this is an LLVM type")
    types, module = read_types(source)
    if isinstance(target, str | None):
        sizes = sizes_for(module, target, datalayout)
        laid = answer_each(types, lambda one: lay_out(one, sizes, at), lay_out_others(types, sizes))
        return laid.with_prose(module.prose)
    targets = [sizes_for(module, triple, None) for triple in target]
    each = answer_each(types, lambda one: Comparison(tuple(lay_out(one, s, at) for s in targets)))
    return each.with_prose(module.prose)


def record(
    dtype: Any, *, align: bool = False, target: str | None = None, datalayout: str | None = None
) -> Record:
    """Where the fields of a NumPy record lie, Numba's type for it, and the struct that matches.

    `align` pads the fields as the target's C compiler would, unless their offsets are explicit.
    A type such as `long` has the target's size, unless it comes in a dtype that is already made.
    """
    import numpy as np

    from irlab.records.alignment import aligned
    from irlab.records.record import describe_record
    from irlab.records.scalars import Target
    from irlab.records.script import WrittenDtype, read_dtypes
    from irlab.records.specs import make_dtype

    sizes = sizes_for(None, target, datalayout)
    is_default = sizes.datalayout.text == known_targets()[DEFAULT_TRIPLE]
    chosen = Target(sizes, target or (DEFAULT_TRIPLE if is_default else ""))

    def describe(written: WrittenDtype) -> Record:
        if isinstance(made := written.dtype, InputError):
            raise made
        if align or target is not None or datalayout is not None:
            made = aligned(made, chosen, align)
        return _with_numbas_type(replace(describe_record(made, sizes), name=written.name))

    if not isinstance(dtype, str | os.PathLike):
        spec = dtype.dtype if isinstance(dtype, np.ndarray | np.void) else dtype
        return answer_each([WrittenDtype(make_dtype(spec, False, chosen, align))], describe)
    try:
        return answer_each(read_dtypes(text_of(dtype), align, chosen), describe)
    except InputError as error:
        raise error.about("dtype") from None


def _with_numbas_type(record: Record) -> Record:
    from irlab.llvm.numba_ir import numba_type
    from irlab.records.record import scalars_in, stand_in

    if not find_spec("numba") or any(map(stand_in, scalars_in(record.dtype))):
        return record
    # A Numba that ran on the target would find that byte order native.
    is_foreign = record.sizes.datalayout.byte_order != sys.byteorder
    type_, why_not = numba_type(record.dtype.newbyteorder() if is_foreign else record.dtype)
    return replace(record, numba_type=type_, why_no_numba=why_not)


@overload
def memref(
    type: Input,
    *,
    at: Sequence[int] | None = ...,
    index_width: int | None = ...,
    target: str | None = ...,
    datalayout: str | None = ...,
) -> Memref: ...


@overload
def memref(type: np.ndarray[Any, Any], *, at: Sequence[int] | None = ...) -> Descriptor: ...


def memref(
    type: Any,
    *,
    at: Sequence[int] | None = None,
    index_width: int | None = None,
    target: str | None = None,
    datalayout: str | None = None,
) -> Memref | Descriptor:
    """The descriptor, address formula and calling conventions of an MLIR memref type.

    Given a NumPy view in place of a type, its descriptor, ready to pass to a compiled function.
    """
    from irlab.ir.paste.dialect import read_mlir_target
    from irlab.memrefs.descriptor import describe_memref
    from irlab.memrefs.syntax import choose_index_width, read_memref_types

    if hasattr(type, "strides") and hasattr(type, "dtype"):
        from irlab.memrefs.view import most_general_type

        general = memref(most_general_type(type), index_width=index_width)
        return general.of(type) if at is None else general.of(type).at(*at)
    text, module = read_mlir_target(text_of(type))
    sizes = sizes_for(module, target, datalayout)
    bits, origin = choose_index_width(text, index_width)
    types = read_memref_types(text, bits, sizes.datalayout.stack_space)
    return answer_each(types, lambda one: describe_memref(one, sizes, bits, origin, at))
