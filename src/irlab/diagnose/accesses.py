"""Which bytes each load, store, alloca and copy touches, as far as the IR says."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from irlab.diagnose.objects import KnownObject, Objects, element_count, unsigned
from irlab.errors import InputError
from irlab.gep.offset import Offset, scaled
from irlab.gep.routes import Address, address_of
from irlab.gep.source_names import SourceNames
from irlab.ir.instructions import Access, Alloca, Call, Instruction, Operand
from irlab.ir.types import Array, Type
from irlab.sizes.layout import locate
from irlab.sizes.rules import Sizes
from irlab.source.names import SourceName

Kind = Literal["alloca", "load", "store", "update"]

_COPY = re.compile(r"@(?:llvm\.)?(memcpy|memmove|memset)(?:\..*)?")
_KINDS: dict[str, Kind] = {"load": "load", "store": "store"}


class Member(NamedTuple):
    path: tuple[int, ...]
    type: Type


@dataclass(frozen=True)
class StaticAccess:
    """A copy makes two: a load and a store."""

    function: str | None
    instruction: Instruction
    operation: str  # the opcode, or a name such as `memcpy`
    kind: Kind
    pointer: Operand | None  # an alloca has none
    address: Address
    extent: Offset | None  # in bytes; unknown if its type has no size
    object: KnownObject | None
    names: SourceNames

    @property
    def line(self) -> int:
        return self.instruction.span.line

    @property
    def size(self) -> int | None:
        return self.extent.constant if self.extent and not self.extent.scales else None

    @property
    def source(self) -> SourceName | None:
        """What the source program calls these bytes, if the input says."""
        return self.names.at(self.instruction, self.pointer, self.size) if self.pointer else None

    def whole(self, sizes: Sizes) -> Type | None:
        """The type of what lies at the address's base."""
        if not self.object:
            return self.address.pointee
        type_, size = self.object
        each = sizes.measure(type_).size
        return type_ if size == each or not each else Array(size // each, type_)

    def member(self, sizes: Sizes) -> Member | None:
        """The innermost part of the whole that holds all of these bytes."""
        type_, (start, scales) = self.whole(sizes), self.address.offset
        if not type_ or scales or not self.size:
            return None
        try:
            first, last = (locate(type_, sizes, at).path for at in (start, start + self.size - 1))
        except InputError:  # outside it, or it has no size
            return None
        accessed = self.instruction.memory_type if isinstance(self.instruction, Access) else None
        path: list[int] = []
        for index, other in zip(first, last, strict=False):
            if index != other or type_ == accessed:
                break
            path.append(index)
            _, type_ = sizes.member(type_, index)
        return Member(tuple(path), type_)


def accesses_of(
    instruction: Instruction, objects: Objects, names: SourceNames
) -> Iterator[StaticAccess]:
    function = objects.scope.bare_name

    def access(name: str, kind: Kind, pointer: Operand, extent: Offset | None) -> StaticAccess:
        address = address_of(objects.scope, objects.sizes, pointer, instruction.span)
        known = objects.named(address.base, instruction.span)
        return StaticAccess(
            function, instruction, name, kind, pointer, address, extent, known, names
        )

    if isinstance(instruction, Alloca):
        address = Address(instruction.name or "", Offset(0, {}), instruction.memory_type)
        extent = _extent(instruction, objects.sizes)
        yield StaticAccess(
            function, instruction, "alloca", "alloca", None, address, extent, None, names
        )
    elif isinstance(instruction, Access):
        kind, extent = _KINDS.get(instruction.opcode, "update"), _extent(instruction, objects.sizes)
        yield access(instruction.opcode, kind, instruction.pointer, extent)
    elif isinstance(instruction, Call) and (copy := _copy_name(instruction)):
        destination, source, length, *_ = instruction.arguments
        if copy != "memset":
            yield access(copy, "load", source, scaled(unsigned(length), 1))
        yield access(copy, "store", destination, scaled(unsigned(length), 1))


def _copy_name(call: Call) -> str | None:
    match = _COPY.fullmatch(call.callee.symbol or "")
    return match[1] if match and len(call.arguments) >= 3 else None


def _extent(instruction: Alloca | Access, sizes: Sizes) -> Offset | None:
    with contextlib.suppress(InputError):
        measure = sizes.measure(instruction.memory_type)
        if isinstance(instruction, Access):
            return scaled(1, measure.store_size, measure.scalable)
        return scaled(element_count(instruction), measure.size, measure.scalable)
    return None
