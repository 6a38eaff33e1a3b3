"""Follows an address back through the GEPs and casts that made it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irlab.errors import InputError
from irlab.gep.chains import MAX_TERMS
from irlab.gep.offset import Offset, total
from irlab.gep.walk import Walk, walk
from irlab.ir.function import Scope
from irlab.ir.instructions import Expression, GetElementPtr, Instruction, Operand, Value
from irlab.ir.tokens import Span
from irlab.ir.types import Int, Named, Type, pointee_of
from irlab.sizes.rules import Sizes
from irlab.source.names import Route

_CLANG_STRUCT = re.compile(r'%"?(struct|class|union)\.')
POINTER_CASTS = ("bitcast", "addrspacecast")


class Address(NamedTuple):
    base: str
    offset: Offset
    pointee: Type | None
    """What the IR takes `base` to point to, if it says. That is evidence, and no promise."""


def address_of(scope: Scope, sizes: Sizes, pointer: Operand, use: Span) -> Address:
    """Counted from the furthest value that the pointer can be followed back to."""
    base, route = pointer.spelling, Route(0, {})
    if found := list(routes(scope, sizes, pointer.value, use)):
        base, route = found[-1]
    pointee = pointee_of(pointer.type) if base == pointer.spelling else route.pointee
    return Address(base, Offset(route.constant, route.scales), pointee)


def routes(scope: Scope, sizes: Sizes, value: Value, use: Span) -> Iterator[tuple[str, Route]]:
    """Each named value that an address is made from, nearest first, with the route from there."""
    route = Route(0, {})
    for _ in range(MAX_TERMS):
        name = value.name if isinstance(value, GetElementPtr) else value
        if isinstance(name, str):
            yield name, route
        try:
            step = defining(scope, value, use)
            if isinstance(step, GetElementPtr):
                walked = walk(step, sizes)
                if walked.vector or any(index.scalable for index in walked.steps):
                    return
                route = _through(walked, route)
            elif step and step.opcode in POINTER_CASTS:
                route = route._replace(pointee=pointee_of(step.operands[0].type))
            else:
                return
        except InputError:
            return
        value, use = step.operands[0].value, use if step.name is None else step.span


def defining(scope: Scope, value: Value, use: Span) -> Instruction | None:
    """The instruction or the constant expression that a value is the result of."""
    if isinstance(value, Expression):
        return value.read()
    definition = scope.definition(value, use) if isinstance(value, str) else value
    return definition if isinstance(definition, Instruction) else None


def _through(walked: Walk, later: Route) -> Route:
    gep, offset = walked.gep, walked.offset
    structs, strides = later.structs, later.strides
    if _CLANG_STRUCT.match(gep.source_type.text):
        structs |= {gep.source_type.text}
    if isinstance(gep.source_type, Named) and walked.steps and walked.steps[0].value:
        strides |= {walked.steps[0].stride}
    # With another first index the base points to several of them, and no type says how many.
    enters_one = len(walked.steps) > 1 and walked.steps[0].value == 0
    return Route(
        *total((offset, Offset(later.constant, later.scales)), walked.index_bits),
        in_bounds=later.in_bounds and "inbounds" in gep.flags,
        structs=structs,
        strides=strides,
        starts_in_bytes=gep.source_type == Int(8) and bool(offset.scales),
        pointee=gep.source_type if enters_one else None,
    )
