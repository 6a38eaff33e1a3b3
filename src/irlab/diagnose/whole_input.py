"""Warnings that hold for the whole input. Each is given once, at the first place that shows it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from irlab.diagnose.accesses import StaticAccess
from irlab.errors import Diagnostic, InputError, abridged
from irlab.gep.explained import Gep
from irlab.gep.walk import walk
from irlab.ir.instructions import Access
from irlab.ir.module import Module
from irlab.ir.types import lane_type, pointee_of
from irlab.sizes.datalayout import DataLayout
from irlab.sizes.rules import Sizes
from irlab.sizes.targets import ASSUMED


def module_warnings(
    module: Module, geps: Sequence[Gep], accesses: Iterable[StaticAccess], sizes: Sizes
) -> Iterator[Diagnostic]:
    if not any(map(_no_source_type, geps)) and (old_load := _no_loaded_type(accesses)):
        yield old_load
    checks: list[Callable[[Gep], Diagnostic | None]]
    checks = [_no_source_type, _typed_pointer, partial(_late_type, module)]
    if sizes.datalayout.origin == ASSUMED:
        checks.append(partial(_no_datalayout, Sizes(DataLayout(""), sizes.definitions)))
    for check in checks:
        if first := next(filter(None, map(check, geps)), None):
            yield first


def _no_source_type(gep: Gep) -> Diagnostic | None:
    if not gep.instruction.lacks_source_type:
        return None
    base = gep.instruction.base
    message = "this GEP has no source type, a syntax that LLVM dropped in 3.7"
    hint = f"Write `getelementptr {abridged(gep.source_type)}, {lane_type(base.type)} ...`."
    return base.span.warning("old-syntax", message, hint)


def _no_loaded_type(accesses: Iterable[StaticAccess]) -> Diagnostic | None:
    for access in accesses:
        load = access.instruction
        if isinstance(load, Access) and load.lacks_loaded_type:
            message = "this `load` does not name the type that it reads, as it must since LLVM 3.7"
            return load.pointer.span.warning("old-syntax", message, "")
    return None


def _typed_pointer(gep: Gep) -> Diagnostic | None:
    pointer = lane_type(gep.instruction.base.type)
    if gep.instruction.lacks_source_type or not pointee_of(pointer):
        return None
    message = f"typed pointers are old syntax: LLVM now reads this one as `{pointer}`"
    hint = "Only the source type, in front of the pointer, decides the offset."
    return gep.instruction.base.span.warning("old-syntax", message, hint)


def _late_type(module: Module, gep: Gep) -> Diagnostic | None:
    use, definition = gep.instruction.opcode_span, module.defined_at.get(gep.source_type)
    if definition is None or definition.first < use.first:
        return None
    message = f"`{gep.source_type}` is defined below this GEP, where LLVM's parser will not find it"
    return use.warning("late-type", message, "Move the definition up.")


def _no_datalayout(default: Sizes, gep: Gep) -> Diagnostic | None:
    with contextlib.suppress(InputError):
        if (other := walk(gep.instruction, default).offset) != gep.offset:
            message = (
                "no data layout is given, and here it matters: this is "
                f"`{gep.offset.after(gep.base)}` on x86-64, "
                f"but `{other.after(gep.base)}` by LLVM's default, which the optimiser would use"
            )
            hint = "Add the module's `target datalayout` line, or name a target."
            return gep.instruction.opcode_span.warning("no-datalayout", message, hint)
    return None
