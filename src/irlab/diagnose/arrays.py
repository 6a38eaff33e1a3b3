"""Recognises MLIR's memrefs and Numba's arrays in IR, and names their members."""

import operator
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from irlab.diagnose.array_arguments import argument_notes, argument_range
from irlab.diagnose.notes import Note, listed
from irlab.errors import abridged
from irlab.gep.explained import Gep
from irlab.ir.function import Function, Scope
from irlab.ir.instructions import Access, GetElementPtr, Instruction, MemberAccess, Operand
from irlab.ir.module import Module
from irlab.ir.signature import Parameter
from irlab.ir.types import Int
from irlab.sizes.rules import Sizes, signed
from irlab.sizes.shapes import Shape, shape_of

# How such a struct ends. Searching for that spares most modules the rest.
_SIGNS = (r"\], \[\d+ x i\d\d\] ?\}", r"ptr, ptr, i\d\d \} (?:undef|poison)")
_ARITHMETIC = {"add": ("+", operator.add), "mul": ("×", operator.mul)}
_DEEPEST_SUM = 5
_Sum = tuple[str, int | None]  # an index as a formula, and its value if that is constant


def array_notes(
    module: Module, scopes: Sequence[Scope], geps: Sequence[Gep], sizes: Sizes
) -> tuple[Note, ...]:
    notes: list[Note] = []
    if any(re.search(sign, module.source.text) for sign in _SIGNS):
        notes += (note for scope in scopes for note in _Members(scope, sizes).notes())
        notes += filter(None, map(_member_address, geps))
    # A ladder says which arguments are one, so there the list need not be guessed at.
    ladders = sorted(note.line for note in notes if note.code == "insertvalue-ladder")
    is_mlir = bool(module.translated_lines) or "LLVMDialectModule" in module.source.text
    for scope in [*scopes, *(module.declarations.values() if scopes is module.scopes else ())]:
        if isinstance(scope, Function) and not (is_mlir and _holds_one_of(scope, ladders)):
            notes += argument_notes(scope, is_mlir)
    return tuple(sorted(notes, key=lambda note: note.line))


def _holds_one_of(function: Function, lines: Sequence[int]) -> bool:
    last = function.source.line_of(function.span.stop - 1)
    return bisect_left(lines, function.header.line) < bisect_right(lines, last)


def _member_address(gep: Gep) -> Note | None:
    shape = shape_of(gep.instruction.source_type, gep.sizes)
    path = [index.value for index in gep.instruction.indices[1:]]
    numbers = tuple(index for index in path if isinstance(index, int))
    if not (shape and shape.rank and path and len(numbers) == len(path) and numbers[0] in range(7)):
        return None
    name, member = gep.name or "the GEP", shape.member(numbers)
    message = f"`{abridged(name)}` is the address of `{member}`, in what has the shape of {shape}."
    return Note("member-address", gep.line, message)


class _Run(NamedTuple):
    """The `insertvalue`s that build one struct, or the `extractvalue`s that take it apart."""

    first: MemberAccess
    last: MemberAccess
    shape: Shape
    members: dict[str, str]


class _Members:
    """What one function puts into such structs, takes out of them, and reaches through them."""

    def __init__(self, scope: Scope, sizes: Sizes) -> None:
        self._scope, self._sizes = scope, sizes
        self._ladders: dict[object, _Run] = {}  # by their last instruction
        self._taken: dict[str, _Run] = {}  # by the struct
        self._aligned: set[object] = set()  # what defines each such pointer
        for access in scope.instructions({"insertvalue", "extractvalue"}):
            assert isinstance(access, MemberAccess)
            if shape := shape_of(access.operands[0].type, sizes):
                (self._insert if access.operands[1:] else self._extract)(access, shape)

    def _definition(self, operand: Operand) -> Instruction | Parameter | None:
        return self._scope.definition(operand.local, operand.span) if operand.local else None

    def _key(self, operand: Operand) -> object:
        definition = self._definition(operand)
        return definition if isinstance(definition, Instruction) else operand.spelling

    def _insert(self, access: MemberAccess, shape: Shape) -> None:
        struct, value = access.operands
        below = self._ladders.pop(self._key(struct), None) or _Run(access, access, shape, {})
        below.members[member := shape.member(access.path)] = _short(value)
        self._ladders[access] = below._replace(last=access)
        if member == "aligned" and shape.rank:
            self._aligned.add(self._key(value))

    def _extract(self, access: MemberAccess, shape: Shape) -> None:
        if not (shape.rank and access.name):  # C has too many structs of two pointers and a number
            return
        run = self._taken.setdefault(_short(access.operands[0]), _Run(access, access, shape, {}))
        run.members.setdefault(member := shape.member(access.path), abridged(access.name, 40))
        if member == "aligned":
            self._aligned.add(access)

    def notes(self) -> Iterator[Note]:
        if self._ladders:
            places = {name: at for at, name in enumerate(self._scope.parameters)}
            yield from filter(None, (_ladder_note(one, places) for one in self._ladders.values()))
        for struct, (first, _, shape, members) in self._taken.items():
            message = f"`{struct}` has the shape of {shape}, and `extractvalue` takes out:"
            yield Note("members-taken", first.span.line, message, listed(shape, members))
        if self._aligned:
            yield from self._constant_sums()
            yield from filter(None, map(self._element, self._scope.instructions({"load", "store"})))

    def _constant_sums(self) -> Iterator[Note]:
        additions = list(self._scope.instructions({"add"}))
        inner = {self._key(operand) for addition in additions for operand in addition.operands}
        for addition in additions:
            formula, value = self._computed(addition, _DEEPEST_SUM)
            if addition not in inner and value is not None and "×" in formula:
                message = (
                    f"`{abridged(addition.name)}` is {formula} = {value}. MLIR finds an element as "
                    "offset + index × stride, and writes in the numbers that the type fixes."
                )
                yield Note("strided-sum", addition.span.line, message)

    def _element(self, access: Instruction) -> Note | None:
        """MLIR adds the offset with one GEP, and the indices times the strides with another."""
        assert isinstance(access, Access)
        pointer, terms = access.pointer, list[_Sum]()
        while self._key(pointer) not in self._aligned:
            gep = self._definition(pointer)
            if not isinstance(gep, GetElementPtr) or len(terms) == 2:
                return None
            if gep.source_type != access.memory_type or len(gep.indices) != 1:
                return None
            pointer, terms = gep.base, [self._sum(gep.indices[0], _DEEPEST_SUM), *terms]
        values = [value for _, value in terms if value is not None]
        formula = " + ".join(text for text, _ in terms)
        element = sum(values) if len(values) == len(terms) else f"`{formula}`"
        action = "load reads" if access.opcode == "load" else "store writes"
        message = f"The {action} element {element} of the aligned pointer, `{_short(pointer)}`."
        return Note("memref-element", access.span.line, message)

    def _sum(self, operand: Operand, depth: int) -> _Sum:
        if isinstance(operand.value, int):
            value = signed(operand.value, _bits(operand))
            return str(value), value
        step = self._definition(operand)
        if depth and isinstance(step, Instruction) and step.opcode in _ARITHMETIC:
            return self._computed(step, depth - 1)
        return _short(operand), None

    def _computed(self, step: Instruction, depth: int) -> _Sum:
        sign, apply = _ARITHMETIC[step.opcode]
        sums = [self._sum(operand, depth) for operand in step.operands]
        texts = [f"({text})" if sign == "×" and " + " in text else text for text, _ in sums]
        values = [value for _, value in sums if value is not None]
        value = signed(apply(*values), _bits(step.operands[0])) if len(values) == 2 else None
        return f" {sign} ".join(texts), value


def _bits(operand: Operand) -> int:
    return operand.type.bits if isinstance(operand.type, Int) else 64


def _short(operand: Operand) -> str:
    return abridged(operand.spelling, 40)


def _ladder_note(ladder: _Run, parameters: Mapping[str, int]) -> Note | None:
    first, last, shape, _ = ladder
    members = shape.in_order(ladder.members)
    places = [parameters.get(value, -2) for value in members.values()]
    are_arguments = list(members) == shape.flattened and places == list(
        range(places[0], places[0] + len(places))
    )
    if not (shape.rank or are_arguments):
        return None
    start = _short(first.operands[0])
    message = (
        f"`{abridged(last.name)}` has the shape of {shape}. It is a value, and is in no memory: "
        f"starting from `{start}`, each `insertvalue` gives a copy with one more member set."
    )
    if are_arguments:
        kind = "memref" if shape.is_memref else "array"
        message = f"{argument_range(members)} are one {kind}, passed member by member. {message}"
    return Note("insertvalue-ladder", first.span.line, message, listed(shape, members))
