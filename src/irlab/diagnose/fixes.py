"""The corrected line for a diagnostic: edit by edit, until our own checks pass the line."""

import contextlib
from dataclasses import replace
from typing import NamedTuple

from irlab.diagnose.indices import zero_behind_error
from irlab.diagnose.names import check_operand_type
from irlab.diagnose.pointees import as_written
from irlab.diagnose.statements import check_instruction
from irlab.errors import Diagnostic, Fix, InputError
from irlab.gep.walk import walk
from irlab.ir.edits import Edit, edited
from irlab.ir.function import Scope
from irlab.ir.instructions import Access, GetElementPtr, Instruction, Operand, Unknown
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.instructions import read_instruction
from irlab.ir.parse.keywords import OPCODES
from irlab.ir.parse.statements import statements
from irlab.ir.parse.types import FOREIGN_SPELLINGS, starts_type
from irlab.ir.tokens import Source, Span, canonical
from irlab.ir.types import Float, Int, Type
from irlab.sizes.rules import Sizes

_LONGEST_LINE = 1000
_MOST_EDITS = 12
_FIXABLE_WARNINGS = ("missing-leading-zero", "narrow-index", "old-syntax")


def with_fix(diagnostic: Diagnostic, scope: Scope, sizes: Sizes) -> Diagnostic:
    is_fixable = diagnostic.severity == "error" or diagnostic.code in _FIXABLE_WARNINGS
    if not is_fixable or diagnostic.line is None:
        return diagnostic
    text = original = scope.source.lines[diagnostic.line - 1]
    span = scope.source.span_of_line(diagnostic.line)
    is_wrapped = scope.source.tokens[span.stop : span.stop + 1] == [","]
    if len(text) > _LONGEST_LINE or is_wrapped:
        return diagnostic
    line = _Line(scope, span, sizes)
    with contextlib.suppress(InputError):
        for number in range(_MOST_EDITS):
            if edit := line.next_edit(text, "" if number else diagnostic.code):
                text = edited(text, [edit])
            elif text != original:
                return replace(diagnostic, fix=Fix(diagnostic.line, text))
            else:
                break
    return diagnostic


class _Line(NamedTuple):
    scope: Scope
    span: Span
    sizes: Sizes

    def next_edit(self, text: str, code: str) -> Edit | None:
        """`None` if the text is right. Raises if it is wrong, and no edit is known to help."""
        source = Source(text)
        found = list(statements(source))
        if len(found) != 1 or (statement := found[0]).keyword.lower() not in OPCODES:
            raise self.span.error("this line is not one instruction")
        cursor = statement.cursor(source)
        if statement.keyword not in OPCODES:
            return _replacing(cursor, statement.keyword.lower())
        try:
            instruction = read_instruction(
                cursor, statement.name, self.span, self.sizes.definitions
            )
            cursor.expect_end()
        except InputError:
            if edit := self._syntax_edit(cursor, statement.keyword):
                return edit
            raise
        if edit := _missing_type_edit(instruction) or self._operand_edit(instruction):
            return edit
        check_instruction(instruction, self.scope, self.sizes)
        return (
            self._index_edit(instruction, code) if isinstance(instruction, GetElementPtr) else None
        )

    def _type_of(self, name: str) -> Type | None:
        definition = self.scope.definition(canonical(name), self.span)
        return None if not definition or isinstance(definition, Unknown) else definition.type

    def _syntax_edit(self, cursor: Cursor, opcode: str) -> Edit | None:
        """The cursor is at the token that could not be read."""
        token, previous = cursor.peek(), cursor.peek(-1)
        if token in FOREIGN_SPELLINGS:
            return _replacing(cursor, FOREIGN_SPELLINGS[token])
        if (previous, token) == ("ptr", "*"):
            return _replacing(cursor, "")
        if previous in (",", "(", opcode):
            is_index = opcode == "getelementptr" and token.lstrip("-").isdigit()
            type_ = Int(32 if len(token) < 10 else 64) if is_index else self._type_of(token)
            return _replacing(cursor, f"{type_} {token}") if type_ else None
        if cursor.peek(-2) in ("(", ",") and (type_ := self._type_of(previous)):
            return Edit.insert(cursor.source.start_of(cursor.at - 1), f"{type_} ")
        if starts_type(token) or token == "align":
            return Edit.insert(cursor.source.end_of(cursor.at - 1), ",")
        return None

    def _operand_edit(self, instruction: Instruction) -> Edit | None:
        """Only where the operand's type is not the result's too, so that no later line changes."""
        if instruction.opcode not in ("getelementptr", "store"):
            return None
        for operand in instruction.operands:
            if operand.local and (definition := self.scope.definition(operand.local, self.span)):
                are_integers = isinstance(definition.type, Int) and isinstance(operand.type, Int)
                if are_integers and definition.type != operand.type:
                    return _retyping(operand, definition.type)
                check_operand_type(instruction, operand, definition)
        return None

    def _index_edit(self, gep: GetElementPtr, code: str) -> Edit | None:
        if code == "missing-leading-zero":
            return Edit.insert(gep.indices[0].span.start, "i64 0, ")
        try:
            walked = walk(gep, self.sizes)
        except InputError as error:
            if zero_behind_error(gep, self.sizes):
                return self._index_edit(gep, "missing-leading-zero")
            fault = error.diagnostic
            if fault.code == "struct-index-not-i32":
                blamed = next(index for index in gep.indices if index.span.place == fault.place)
                return _retyping(blamed, Int(32))
            is_scalar = isinstance(gep.source_type, Int | Float)
            if fault.code == "too-many-indices" and is_scalar and gep.indices[0].value == 0:
                return Edit(gep.indices[0].span.start, gep.indices[1].span.start, "")
            raise
        for step in walked.steps:
            is_negated = isinstance(step.value, int) and step.value != step.operand.value
            if code == "narrow-index" and is_negated and isinstance(step.operand.value, int):
                return _retyping(step.operand, Int(walked.index_bits))
        return None


def _missing_type_edit(instruction: Instruction) -> Edit | None:
    if isinstance(instruction, GetElementPtr) and instruction.lacks_source_type:
        missing = instruction.source_type
    elif isinstance(instruction, Access) and instruction.lacks_loaded_type:
        missing = instruction.memory_type
    else:
        return None
    return Edit.insert(instruction.type_span.start, f"{as_written(missing)}, ")


def _replacing(cursor: Cursor, text: str) -> Edit:
    return Edit(cursor.source.start_of(cursor.at), cursor.source.end_of(cursor.at), text)


def _retyping(operand: Operand, type_: Type) -> Edit:
    return Edit(operand.span.start, operand.value_span.start, f"{type_} ")
