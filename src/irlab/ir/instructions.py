"""Instructions and their operands, as data. Each keeps the span of text that it came from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from irlab.errors import InputError
from irlab.ir.signature import Attributes
from irlab.ir.tokens import Span
from irlab.ir.types import Type


class Lanes(NamedTuple):
    """A vector constant, written lane by lane."""

    operands: tuple[Operand, ...]


class Splat(NamedTuple):
    operand: Operand


class Aggregate(NamedTuple):
    """A constant struct or array."""

    read_members: Callable[[], Iterator[Operand]]


class Expression(NamedTuple):
    """A constant expression other than a GEP."""

    read: Callable[[], Instruction]


# A `str` is a name such as `%i` or `@g`, a word such as `null`, a float, or a `c"..."` string.
Value: TypeAlias = "int | str | Lanes | Splat | Aggregate | Expression | GetElementPtr"


class Operand(NamedTuple):
    type: Type
    value: Value
    span: Span
    value_span: Span  # without the type

    @property
    def local(self) -> str | None:
        return self.value if isinstance(self.value, str) and self.value[0] == "%" else None

    @property
    def symbol(self) -> str | None:
        return self.value if isinstance(self.value, str) and self.value[0] == "@" else None

    @property
    def spelling(self) -> str:
        return self.value if isinstance(self.value, str) else self.value_span.text


@dataclass(eq=False)
class Instruction:
    """The whole of an `add`, a cast, a `select` or a `ret`. Those that say more have a subclass."""

    opcode: str
    span: Span
    name: str | None
    flags: tuple[str, ...]
    type: Type  # of the result
    operands: tuple[Operand, ...]

    def error(self, message: str) -> InputError:
        return self.span.error(message)


@dataclass(eq=False)
class GetElementPtr(Instruction):
    source_type: Type
    type_span: Span
    opcode_span: Span
    is_expression: bool

    @property
    def base(self) -> Operand:
        return self.operands[0]

    @property
    def indices(self) -> tuple[Operand, ...]:
        return self.operands[1:]

    @property
    def lacks_source_type(self) -> bool:
        """Before LLVM 3.7, the source type was the pointer's pointee, and was not written."""
        return self.type_span.first == self.base.span.first


@dataclass(eq=False)
class MemoryInstruction(Instruction):
    memory_type: Type  # what is allocated, loaded or stored
    type_span: Span
    align: int  # 0 if it names none


class Alloca(MemoryInstruction):
    """Its operand, if it has one, is the number of elements."""


class Access(MemoryInstruction):
    """A `load`, `store`, `cmpxchg` or `atomicrmw`."""

    @property
    def pointer(self) -> Operand:
        """It is the first operand, even of a `store`."""
        return self.operands[0]

    @property
    def lacks_loaded_type(self) -> bool:
        """Before LLVM 3.7, a `load` read its pointer's pointee, and named no other type."""
        return self.type_span.first == self.pointer.span.first


@dataclass(eq=False)
class AtomicUpdate(Access):
    operation: str


@dataclass(eq=False)
class Compare(Instruction):
    predicate: str


@dataclass(eq=False)
class MemberAccess(Instruction):
    """An `extractvalue` or an `insertvalue`."""

    path: tuple[int, ...]
    member_type: Type


@dataclass(eq=False)
class Call(Instruction):
    argument_attributes: tuple[Attributes, ...]
    result_attributes: Attributes
    trailer: Span  # the function attributes and the operand bundles

    @property
    def arguments(self) -> tuple[Operand, ...]:
        return self.operands[:-1]

    @property
    def callee(self) -> Operand:
        return self.operands[-1]


@dataclass(eq=False)
class Invoke(Call):
    successors: tuple[str, ...]  # after a return, and after an exception


@dataclass(eq=False)
class Phi(Instruction):
    predecessors: tuple[str, ...]  # one block for each operand


@dataclass(eq=False)
class Branch(Instruction):
    """A `br`, or a `switch`: its value goes with the default block, and each case with its own."""

    successors: tuple[str, ...]


@dataclass(eq=False)
class Unknown(Instruction):
    """One whose syntax we do not know. Its type is unknown too, and its operands are a guess."""

    successors: tuple[str, ...]
