"""LLVM's types, as data. Two types are equal when they are spelled alike."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from irlab.errors import Place

# An address space's number or, with its quotes, a name that only a data layout can resolve.
Space: TypeAlias = int | str
FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "float": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}


class Type:
    # The spelling is made once, so that printing and hashing a deep type need no recursion.
    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


class Int(Type):
    def __init__(self, bits: int) -> None:
        super().__init__(f"i{bits}")
        self.bits = bits


class Float(Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.bits = FLOAT_BITS[name]


class Ptr(Type):
    """`pointee` remembers an old `T*` spelling. As in LLVM, it is no part of the type."""

    def __init__(self, space: Space = 0, pointee: Type | None = None) -> None:
        super().__init__(f"ptr addrspace({space})" if space else "ptr")
        self.space = space
        self.pointee = pointee


class Array(Type):
    def __init__(self, count: int, element: Type) -> None:
        super().__init__(f"[{count} x {element}]")
        self.count = count
        self.element = element


class Vector(Type):
    def __init__(self, count: int, element: Type, scalable: bool = False) -> None:
        lanes = f"vscale x {count}" if scalable else count
        super().__init__(f"<{lanes} x {element}>")
        self.count = count
        self.element = element
        self.scalable = scalable


class Struct(Type):
    def __init__(self, fields: Iterable[Type], packed: bool = False) -> None:
        self.fields = tuple(fields)
        self.packed = packed
        body = "{ " + ", ".join(field.text for field in self.fields) + " }" if self.fields else "{}"
        super().__init__(f"<{body}>" if packed else body)


class Named(Type):
    """A reference such as `%Point`, to be looked up in a module's definitions."""


class Opaque(Type):
    """The body of a struct that was declared with `type opaque`."""

    def __init__(self) -> None:
        super().__init__("opaque")


class TargetType(Type):
    """A type such as `target("spirv.Image")`. It has no parts, and lies in memory as `layout`."""

    def __init__(self, text: str, layout: Type) -> None:
        super().__init__(text)
        self.layout = layout


class Sizeless(Type):
    """`void`, `label`, a function type and the like: nothing that can lie in memory."""


class Elided(Sizeless):
    """A `...` among a struct's fields. It stands for all the rest, whose numbers are not known."""

    def __init__(self, place: Place) -> None:
        super().__init__("...")
        self.place = place


class FunctionType(Sizeless):
    def __init__(self, result: Type, parameters: Iterable[str]) -> None:
        super().__init__(f"{result} ({', '.join(parameters)})")
        self.result = result


Definitions: TypeAlias = Mapping[str, Type]
VOID = Sizeless("void")
LABEL = Sizeless("label")


def lane_type(type_: Type) -> Type:
    return type_.element if isinstance(type_, Vector) else type_


def pointee_of(type_: Type | None) -> Type | None:
    """The `T` of an old `T*`. No other type has one."""
    return type_.pointee if isinstance(type_, Ptr) else None


def shaped_like(shape: Type, lane: Type) -> Type:
    """A vector of `lane` if `shape` is a vector, and otherwise `lane` itself."""
    return Vector(shape.count, lane, shape.scalable) if isinstance(shape, Vector) else lane
