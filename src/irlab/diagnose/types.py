"""Types that LLVM refuses, outside the GEPs."""

from collections.abc import Iterator

from irlab.errors import Diagnostic, InputError
from irlab.ir.function import Scope
from irlab.ir.instructions import MemoryInstruction
from irlab.ir.module import Module
from irlab.ir.parse.keywords import ACCESS_OPCODES
from irlab.ir.types import Named, Opaque
from irlab.sizes.rules import Sizes


def type_errors(module: Module, scopes: list[Scope], sizes: Sizes) -> Iterator[Diagnostic]:
    """Only the statements that can be at fault are read, so this suits a module of any size."""
    has_typed_pointers = "*" in module.source.tokens
    unsized = _unsized_names(module, sizes)
    for scope in scopes:
        if has_typed_pointers:
            yield from _pointers_to_ptr(scope)
        if unsized:
            yield from _unsized_accesses(scope, unsized, sizes)


def check_sized(instruction: MemoryInstruction, sizes: Sizes) -> None:
    try:
        sizes.measure(instruction.memory_type)
    except InputError as error:
        raise InputError.of(error.diagnostic, instruction.type_span.place) from None


def _pointers_to_ptr(scope: Scope) -> Iterator[Diagnostic]:
    for found in scope.types(starting_with="ptr"):
        if isinstance(found, Diagnostic) and found.code == "pointer-to-ptr":
            yield found


def _unsized_accesses(scope: Scope, unsized: set[str], sizes: Sizes) -> Iterator[Diagnostic]:
    for instruction in scope.instructions({"alloca", *ACCESS_OPCODES}, naming=unsized):
        assert isinstance(instruction, MemoryInstruction)
        try:
            check_sized(instruction, sizes)
        except InputError as error:
            if error.diagnostic.code == "unsized-type":
                yield error.diagnostic


def _unsized_names(module: Module, sizes: Sizes) -> set[str]:
    """A type that is not defined does not count: a fragment may lack one that no GEP needs."""
    if not any(isinstance(body, Opaque) for body in module.definitions.values()):
        return set()
    unsized = set()
    for name in module.definitions:
        try:
            sizes.measure(Named(name))
        except InputError as error:
            if error.diagnostic.code == "unsized-type":
                unsized.add(name)
    return unsized
