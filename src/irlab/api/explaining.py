"""What the addresses in some IR are, and the same in bytes."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from irlab.api.layouts import layout, record
from irlab.api.reading import Input, read_for_target, sizes_for, triple_for
from irlab.diagnose.explanation import Explanation, all_geps, explain_module
from irlab.errors import InputError
from irlab.ir.inputs import text_of
from irlab.ir.module import Module
from irlab.ir.paste.read import read_paste, read_type_with_definitions
from irlab.ir.paste.repair import read_repaired
from irlab.ir.types import Type
from irlab.llvm.clang import ir_to_read
from irlab.records.signs import has_dtype
from irlab.result import Listing
from irlab.sizes.rules import Sizes

if TYPE_CHECKING:
    import numpy as np

    from irlab.source.types import SourceType


def explain(
    ir: Input,
    *,
    function: str | None = None,
    type: str | np.dtype[Any] | list[Any] | None = None,
    target: str | None = None,
    datalayout: str | None = None,
    language: str | None = None,
) -> Explanation:
    """Every GEP in some IR, index by index. What is wrong with the IR is in `diagnostics`.

    `function` keeps to one function. With `type`, a GEP over `i8` also gets the field it reaches.
    That is an LLVM type, a dtype, or the name of a type in the IR's debug information.
    """
    chosen = sizes_for(None, target, datalayout)
    try:
        text, compilation = ir_to_read(ir, language, target, datalayout)
        module, sizes = read_for_target(read_paste, text, target, datalayout)
    except InputError as error:
        with suppress(InputError):  # a paste of nothing but types has no statement
            if error.diagnostic.code == "syntax":
                laid = layout(ir, target=target, datalayout=datalayout)
                return Explanation((), (), laid.sizes, types=laid.all).with_prose(laid.prose)
        return Explanation((), (error.diagnostic,), chosen)
    pointee: Type | SourceType | None = None
    if type is not None:
        pointee, sizes = _pointee(type, module, sizes, target or module.triple)
    explanation = explain_module(module, sizes, triple_for(module, target), function, pointee)
    return explanation.with_prose(module.prose).with_compilation(compilation)


def _pointee(
    given: Any, module: Module, sizes: Sizes, triple: str | None
) -> tuple[Type | SourceType, Sizes]:
    """What `explain`'s `type` stands for, and sizes that know the definitions around it."""
    from irlab.source.given import SOURCE_NAME, type_called

    if not isinstance(given, str | bytes | os.PathLike) or has_dtype(text_of(given)):
        from irlab.records.source_type import source_type

        described = record(given, target=triple, datalayout=sizes.datalayout.text)
        return source_type(described.dtype), sizes
    try:
        pointee, named = read_type_with_definitions(given)
    except InputError:
        if name := SOURCE_NAME.fullmatch(text_of(given)):
            return type_called(name[1], module), sizes
        raise
    return pointee, Sizes(sizes.datalayout, named.definitions | module.definitions)


def ptradd(ir: Input, *, target: str | None = None, datalayout: str | None = None) -> Listing:
    """The IR with each GEP as `getelementptr i8` and one index. A fragment becomes a module."""
    from irlab.gep.ptradd import to_byte_form
    from irlab.ir.paste.complete import completed

    module, sizes = read_for_target(read_repaired, ir, target, datalayout)
    rewritten = to_byte_form(module, all_geps(module, sizes), sizes.datalayout)
    return Listing(completed(rewritten), sizes.datalayout.text).with_prose(module.prose)
