"""Whether a module that was made for another target means the same on wasm32."""

import re
from collections.abc import Iterator

from irlab.errors import InputError, Place
from irlab.ir.function import Function
from irlab.ir.instructions import Access, Alloca, GetElementPtr
from irlab.ir.module import Module
from irlab.ir.types import Ptr
from irlab.llvm.refusals import foreign_layout
from irlab.sizes.compatibility import differences
from irlab.sizes.datalayout import DataLayout

_HINT = (
    "This page runs code on `wasm32`. `trace` runs it under its own layout. "
    "Or remove its `target` lines, if it counts on none of this."
)
_TRACE = "`trace` runs it with its own target's sizes."
# Of a `long`, a `size_t` or a `long double`.
_SIZED_CONVERSION = re.compile(r"%[-+ #\d.*]*(?:[lzt][diouxXn]|L[aefgAEFG])")


def check_runnable(module: Module) -> None:
    """What IR that was not made for wasm32 may count on, whether or not it names its target."""
    text = module.source.text
    for type_ in {"x86_fp80", "ppc_fp128"}.intersection(module.source.tokens):
        raise InputError("foreign-layout", f"`wasm32` has no `{type_}`", _TRACE)
    # The linker checks the arguments that a function declares, but not those of `printf`.
    has_formats = any("printf" in name or "scanf" in name for name in module.declarations)
    for token in module.source.tokens if has_formats else ():
        found = token.endswith('"') and _SIZED_CONVERSION.search(token.replace("%%", ""))
        if found:
            raise InputError(
                "foreign-layout",
                f"this runs on `wasm32`, where `{found[0]}` has another size than on 64-bit Linux",
                f"For an `i64` write `%lld`, and for an `i32` `%d`. {_TRACE}",
                Place(text.count("\n", 0, text.index(token)) + 1),
            )


def check_portable(module: Module, own: DataLayout, host: DataLayout) -> None:
    """Most modules are for 64 bits. They may run so long as the size of a pointer never shows."""
    found = differences(module, own, host, ignoring=Ptr())
    if (bits := own.pointer().bits) != host.pointer().bits:
        uses = (use for one in module.functions.values() for use in _uses_of_width(one))
        if use := next(uses, None):
            found.append(f"a pointer has {bits} bits there and 32 here, and {use}")
    if found:
        raise foreign_layout(module.triple or "", found, _HINT)


def _uses_of_width(function: Function) -> Iterator[str]:
    for instruction in function.instructions():
        where = f"line {instruction.span.line}"
        if {"ptrtoint", "ptrtoaddr", "inttoptr"} & set(instruction.span.tokens):
            yield f"{where} converts between a pointer and an integer"
        match instruction:
            case GetElementPtr(source_type=Ptr()) | Alloca(memory_type=Ptr(), operands=[_]):
                yield f"{where} has an array of pointers"
            case Access(memory_type=Ptr(), pointer=pointer):
                origin = pointer.local and function.definition(pointer.local, instruction.span)
                if not (isinstance(origin, Alloca) and origin.memory_type == Ptr()):
                    yield f"{where} keeps a pointer in memory"
