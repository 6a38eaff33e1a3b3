"""Whether a module that was made for another target means the same on wasm32."""

from collections.abc import Iterator

from irlab.ir.function import Function
from irlab.ir.instructions import Access, Alloca, Call, GetElementPtr
from irlab.ir.module import Module
from irlab.ir.types import Int, Ptr
from irlab.llvm.refusals import foreign_layout
from irlab.sizes.compatibility import differences
from irlab.sizes.datalayout import DataLayout

_HINT = (
    "This page runs code on `wasm32`. `trace` runs it under its own layout. "
    "Or remove its `target` lines, if it counts on none of this."
)


def check_portable(module: Module, own: DataLayout, host: DataLayout) -> None:
    """Most modules are for 64 bits. They may run so long as the size of a pointer never shows."""
    found = differences(module, own, host, ignoring=Ptr())
    if (bits := own.pointer().bits) != host.pointer().bits:
        uses = (use for one in module.functions.values() for use in _uses_of_width(one, module))
        if use := next(uses, None):
            found.append(f"a pointer has {bits} bits there and 32 here, and {use}")
    if found:
        raise foreign_layout(module.triple or "", found, _HINT)


def _uses_of_width(function: Function, module: Module) -> Iterator[str]:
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
            case Call() if _passes_long_to_library(instruction, module):
                yield f"{where} passes an `i64` that the C library may read as a `long`"


def _passes_long_to_library(call: Call, module: Module) -> bool:
    """The linker checks the arguments that a function declares, but not those of `printf`."""
    callee = module.declarations.get(call.callee.symbol or "")
    is_variadic = callee is not None and callee.signature.variadic
    return is_variadic and any(operand.type == Int(64) for operand in call.arguments)
