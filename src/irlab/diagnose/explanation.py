"""Explains the GEPs and the accesses of a module, and says what is wrong with it."""

import contextlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from irlab.diagnose.accesses import StaticAccess
from irlab.diagnose.aggregates import struct_by_value
from irlab.diagnose.arrays import array_notes
from irlab.diagnose.fixes import with_fix
from irlab.diagnose.geps import gep_warnings, walk_geps
from irlab.diagnose.instructions import examine
from irlab.diagnose.notes import Note
from irlab.diagnose.objects import Objects
from irlab.diagnose.terminators import after_terminators
from irlab.diagnose.types import type_errors
from irlab.diagnose.whole_input import module_warnings
from irlab.errors import Diagnostic, InputError
from irlab.gep.explained import Gep
from irlab.gep.source_names import SourceNames
from irlab.ir.function import Function, Scope
from irlab.ir.module import Module
from irlab.ir.parse.keywords import OPCODES
from irlab.ir.paste.old_calls import without_old_calls
from irlab.ir.signature import Signature
from irlab.ir.types import Named, Type
from irlab.result import Result
from irlab.sizes.layout import Layout, lay_out
from irlab.sizes.rules import Sizes
from irlab.source.debug_info import DebugInfo
from irlab.source.types import SourceType

# Reading every instruction of a whole program would take seconds, for a list that nobody reads.
MOST_READ_IN_FULL = 10_000


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    geps: tuple[Gep, ...]
    diagnostics: tuple[Diagnostic, ...]
    sizes: Sizes = field(compare=False)
    pointee: Type | None = None
    """The type in which to look up the offsets of GEPs over `i8`."""
    accesses: tuple[StaticAccess, ...] | None = ()
    """`None` for a module so large that only its GEPs were read."""
    types: tuple[Layout, ...] = ()
    """With `signatures`, what IR without a GEP has to show."""
    signatures: tuple[Signature, ...] = ()
    notes: tuple[Note, ...] = ()
    """The memrefs and Numba arrays that were recognised."""

    @property
    def datalayout(self) -> str:
        return self.sizes.datalayout.text

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(d for d in self.diagnostics if d.severity == "error")


def explain_module(
    module: Module,
    sizes: Sizes,
    triple: str,
    function: str | None = None,
    given: Type | SourceType | None = None,
) -> Explanation:
    module = without_old_calls(module)
    pointee, source_type = (given, None) if isinstance(given, Type) else (None, given)
    if pointee is not None and sizes.measure(pointee).scalable:
        raise InputError("scalable", f"which part of `{pointee}` an offset is in depends on vscale")
    scopes, functions = module.scopes, [*module.functions.values(), *module.declarations.values()]
    if function is not None:  # a paste may show it twice, before and after a change
        functions = [module.function(function)]
        scopes = [scope for scope in scopes if scope.name == functions[0].name]
    in_full = function is not None or _instruction_count(scopes) <= MOST_READ_IN_FULL
    geps, accesses, diagnostics = list[Gep](), list[StaticAccess](), [*module.diagnostics]
    prose_lines = {prose.line for prose in module.prose if not prose.is_remark}
    debug_info = DebugInfo(module)
    # Tags lie on the accesses, which are read only in full.
    has_names = in_full or debug_info.is_present or source_type is not None
    for scope in scopes:
        names = SourceNames(scope, sizes, debug_info, source_type)
        objects, found = Objects(module, scope, sizes), list(after_terminators(scope, prose_lines))
        if walked := walk_geps(scope, sizes, found, names if has_names else None):
            geps += walked
            found += gep_warnings(walked, objects)
        if in_full:
            accesses += examine(objects, names, walked, found)
        diagnostics += found
    diagnostics += type_errors(module, scopes, sizes)
    diagnostics += module_warnings(module, geps, accesses, sizes)
    if in_full:
        diagnostics += (d for one in functions for d in struct_by_value(one, triple, sizes))
    has_outline = in_full and not geps
    return Explanation(
        tuple(geps),
        tuple(_fixed(_once_each(diagnostics), module, sizes)),
        sizes,
        pointee,
        tuple(accesses) if in_full else None,
        tuple(_layouts(module, sizes)) if has_outline else (),
        tuple(_signatures(functions)) if has_outline else (),
        array_notes(module, scopes, geps, sizes) if in_full else (),
    )


def all_geps(module: Module, sizes: Sizes) -> list[Gep]:
    """Raises unless each of them is valid, and each type that they may need."""
    found: list[Diagnostic] = []
    geps = [gep for scope in module.scopes for gep in walk_geps(scope, sizes, found)]
    found += type_errors(module, module.scopes, sizes)
    if errors := _once_each(d for d in found if d.severity == "error"):
        raise InputError.of(next(_fixed(errors, module, sizes)))
    return geps


def _instruction_count(scopes: Iterable[Scope]) -> int:
    return sum(statement.keyword in OPCODES for scope in scopes for statement in scope.statements)


def _once_each(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """By line. Several checks may meet one fault, as may each level of a nested GEP."""
    unique: dict[object, Diagnostic] = {}
    for diagnostic in diagnostics:
        unique.setdefault((diagnostic.message, diagnostic.place), diagnostic)
    return sorted(unique.values(), key=lambda diagnostic: diagnostic.line or 0)


def _fixed(diagnostics: Sequence[Diagnostic], module: Module, sizes: Sizes) -> Iterator[Diagnostic]:
    scopes = [scope for scope in module.scopes if scope.statements]
    for diagnostic in diagnostics:
        after = bisect_right(scopes, diagnostic.line or 0, key=lambda scope: scope.span.line)
        if diagnostic.line in module.translated_lines:  # LLVM IR is no fix for a line of MLIR
            yield replace(diagnostic, fix=None)
        else:
            yield with_fix(diagnostic, scopes[after - 1], sizes) if after else diagnostic


def _layouts(module: Module, sizes: Sizes) -> Iterator[Layout]:
    for name in module.definitions:
        with contextlib.suppress(InputError):
            yield lay_out(Named(name), sizes)


def _signatures(functions: Iterable[Function]) -> Iterator[Signature]:
    for function in functions:
        with contextlib.suppress(InputError):  # it has a diagnostic
            yield function.signature
