"""Makes pasted IR into a module that today's LLVM reads. Each line keeps its number."""

from collections.abc import Iterator

from irlab.errors import InputError
from irlab.ir.edits import Edit, edited
from irlab.ir.function import Scope
from irlab.ir.instructions import Access, GetElementPtr
from irlab.ir.module import Module
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.statements import Statement
from irlab.ir.paste.old_calls import without_old_calls
from irlab.ir.paste.read import read_paste


def read_repaired(ir: object) -> Module:
    """Raises if a type or a target cannot be read: LLVM will not be there to say so."""
    module = read_paste(ir)
    if module.errors:
        raise InputError.of(module.errors[0])
    for diagnostic in () if module.functions else module.diagnostics:
        if diagnostic.code == "other-dialect":  # the function that is meant was left out
            raise InputError.of(diagnostic)
    return repaired(module)


def repaired(module: Module) -> Module:
    """With types written as they are since LLVM 3.7, and without metadata that is not defined."""
    module = without_old_calls(module)
    edits = [edit for s in module.statements() for edit in _dangling_metadata(module, s)]
    if "*" in module.source.tokens:
        edits += (edit for scope in module.scopes for edit in _missing_types(scope))
    return Module(edited(module.source.text, edits), module.prose) if edits else module


def _missing_types(scope: Scope) -> Iterator[Edit]:
    for gep in scope.geps():
        if isinstance(gep, GetElementPtr) and gep.lacks_source_type:
            yield Edit.insert(gep.type_span.start, f"{gep.source_type}, ")
    for load in scope.instructions({"load"}):
        if isinstance(load, Access) and load.lacks_loaded_type:
            yield Edit.insert(load.type_span.start, f"{load.type}, ")


def _dangling_metadata(module: Module, statement: Statement) -> Iterator[Edit]:
    source, tokens = module.source, module.source.tokens
    if statement.name in module.metadata:
        return
    for at in range(statement.first, statement.stop):
        token = tokens[at]
        if token[0] != "!" or not token[1:].isdigit() or token in module.metadata:
            continue
        if statement.keyword.startswith("#dbg_") or tokens[at - 1] == "metadata":
            first, last = statement.first, _end_of_call(statement.cursor(source)) - 1
        elif tokens[at - 1][0] == "!" and at - 2 >= statement.first:
            first, last = at - 2 if tokens[at - 2] == "," else at - 1, at
        else:
            continue
        start, end = source.start_of(first), source.end_of(last)
        yield Edit(start, end, "\n" * source.text.count("\n", start, end))
        if first == statement.first:
            return


def _end_of_call(cursor: Cursor) -> int:
    """Its statement may also hold a mistyped instruction from the next line, which must stay."""
    while cursor.peek() not in ("(", ""):
        cursor.take()
    cursor.skip_group()
    while cursor.peek()[:1] in (",", "!", "#"):
        cursor.take()
    return cursor.at
