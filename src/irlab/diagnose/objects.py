"""The objects whose size the IR states: allocas and global variables."""

import contextlib
from typing import NamedTuple

from irlab.errors import InputError
from irlab.ir.function import Scope
from irlab.ir.instructions import Alloca, Operand
from irlab.ir.module import Module
from irlab.ir.tokens import Span
from irlab.ir.types import Int, Type
from irlab.sizes.rules import Sizes

# The real object behind one of these may be larger than its type says.
_REPLACEABLE = frozenset({"external", "extern_weak", "weak", "common", "alias", "ifunc"})


class KnownObject(NamedTuple):
    type: Type
    size: int


class Objects(NamedTuple):
    module: Module
    scope: Scope
    sizes: Sizes

    def named(self, name: str, use: Span) -> KnownObject | None:
        with contextlib.suppress(InputError):
            type_, count = self._declared(name, use)
            if type_ and isinstance(count, int) and not self.sizes.measure(type_).scalable:
                return KnownObject(type_, count * self.sizes.measure(type_).size)
        return None

    def _declared(self, name: str, use: Span) -> tuple[Type | None, int | str]:
        """The type of an object's elements, and their number."""
        if isinstance(alloca := self.scope.definition(name, use), Alloca):
            return alloca.memory_type, element_count(alloca)
        variable = self.module.globals.get(name)
        if variable and not _REPLACEABLE & {variable.kind, *variable.words}:
            return variable.type, 1
        return None, 0


def element_count(alloca: Alloca) -> int | str:
    return unsigned(alloca.operands[0]) if alloca.operands else 1


def unsigned(operand: Operand) -> int | str:
    """A length or a number of elements: its value if it is a constant, or else its name."""
    if isinstance(operand.value, int) and isinstance(operand.type, Int):
        return operand.value % (1 << operand.type.bits)
    return operand.spelling
