"""Reads every instruction of a scope, and reports those that LLVM would refuse."""

from collections.abc import Iterator
from dataclasses import replace

from irlab.diagnose.names import check_function, check_operand_type
from irlab.diagnose.types import check_sized
from irlab.errors import Diagnostic, InputError, Place, abridged
from irlab.ir.function import Function, Scope
from irlab.ir.instructions import (
    Access,
    Alloca,
    GetElementPtr,
    Instruction,
    MemoryInstruction,
    Unknown,
)
from irlab.ir.module import NOT_READ, Module
from irlab.ir.parse.attributes import read_signature
from irlab.ir.parse.globals import read_global
from irlab.ir.parse.keywords import OPCODES, TOP_LEVEL
from irlab.ir.parse.statements import Statement
from irlab.ir.parse.types import undefined_type
from irlab.ir.paste.losses import has_gaps
from irlab.ir.tokens import Source, Span
from irlab.ir.types import VOID, Array, Int, Named, Ptr, Struct, Type
from irlab.sizes.rules import Sizes


def read_checked(scope: Scope, sizes: Sizes, faults: list[Diagnostic]) -> Iterator[Instruction]:
    """Those that can be read. What is wrong with any of them adds to `faults`."""
    is_function = isinstance(scope, Function)
    for statement in scope.statements:
        is_global = (statement.name or "").startswith("@")
        try:
            if statement.keyword in ("define", "declare"):
                _check_header(statement, scope.source, sizes)
            elif is_global:
                read_global(statement, scope.source)
            elif is_function and (_is_instruction(statement) or _is_stray(statement)):
                yield scope.read(statement)
                check_instruction(scope.read_whole(statement), scope, sizes)
            elif _is_instruction(statement):
                yield scope.read(statement)
                check_instruction(scope.read(statement), scope, sizes)
                faults += _unread(statement, scope)
            elif _is_stray(statement):
                faults += _unread(statement, scope)
        except InputError as error:
            # An excerpt may leave out a part of a line, or the types, or cut a global short.
            is_elided = "..." in (error.diagnostic.place or Place(0)).spot
            lacks_type = error.diagnostic.code == "undefined-type" and not is_function
            mild = replace(error.diagnostic, severity="warning")
            faults.append(mild if is_elided or lacks_type or is_global else error.diagnostic)


def _is_instruction(statement: Statement) -> bool:
    return statement.keyword in OPCODES or statement.defines_local


def _is_stray(statement: Statement) -> bool:
    """Whether it starts like no statement of LLVM's. It may be a mistyped instruction."""
    if statement.name or statement.label or statement.keyword in TOP_LEVEL:
        return False
    return not statement.keyword.startswith(("}", "#dbg_", "uselistorder"))


def _unread(statement: Statement, scope: Scope) -> Iterator[Diagnostic]:
    """Outside a function, what is no instruction may be prose. So it is only a warning."""
    try:
        scope.read_whole(statement)
    except InputError as error:
        yield replace(error.diagnostic, hint=NOT_READ, severity="warning")


def check_instruction(instruction: Instruction, scope: Scope, sizes: Sizes) -> None:
    if isinstance(instruction, Unknown) and instruction.opcode not in OPCODES:
        raise instruction.span.error(
            f"there is no instruction `{instruction.opcode}`", code="syntax"
        )
    if isinstance(instruction, Unknown | GetElementPtr):  # each GEP is walked
        return
    for operand in instruction.operands:
        _check_defined(operand.type, operand.span, sizes)
        if operand.local:
            definition = scope.definition(operand.local, instruction.span)
            check_operand_type(instruction, operand, definition)
    if isinstance(instruction, MemoryInstruction):
        check_sized(instruction, sizes)
    _check_defined(instruction.type, instruction.span, sizes)
    if isinstance(instruction, Alloca) and instruction.operands:
        if not isinstance((count := instruction.operands[0]).type, Int):
            raise count.span.error("the number of elements is an integer", code="syntax")
    elif isinstance(instruction, Access) and not isinstance(instruction.pointer.type, Ptr):
        given = abridged(instruction.pointer.type)
        message = f"a `{instruction.opcode}` needs a pointer here, and this is a `{given}`"
        raise instruction.pointer.span.error(message, code="base-not-pointer")
    if instruction.opcode == "ret" and isinstance(scope, Function):
        returned = instruction.operands[0].type if instruction.operands else VOID
        if returned != (promised := scope.signature.result):
            message = f"this returns `{abridged(returned)}` from a function of `{promised}`"
            raise instruction.span.error(message, code="syntax")


def _check_header(header: Statement, source: Source, sizes: Sizes) -> None:
    signature = read_signature(header.cursor(source, past_keyword=True))
    for type_ in (signature.result, *(parameter.type for parameter in signature.parameters)):
        _check_defined(type_, header.span(source), sizes)


def _check_defined(type_: Type, span: Span, sizes: Sizes) -> None:
    """What a typed pointer points to does not count: no answer depends on it."""
    if isinstance(type_, Named) and type_.text not in sizes.definitions:
        raise undefined_type(type_, span)
    if isinstance(type_, Array | Struct):
        for inner in type_.fields if isinstance(type_, Struct) else [type_.element]:
            _check_defined(inner, span, sizes)


def whole_function_warning(function: Function, module: Module) -> Diagnostic | None:
    """Names and blocks that are missing. That is no error, since people post excerpts."""
    if not function.is_closed or has_gaps(function, module):
        return None
    try:
        check_function(function)
    except InputError as error:
        hint = f"{error.diagnostic.hint} LLVM would refuse this function as it stands."
        return replace(error.diagnostic, hint=hint.strip(), severity="warning")
    return None
