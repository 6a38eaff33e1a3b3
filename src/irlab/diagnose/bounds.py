"""Addresses, casts and accesses that leave their object."""

import contextlib
from collections.abc import Iterable

from irlab.diagnose.accesses import StaticAccess
from irlab.diagnose.objects import KnownObject, Objects
from irlab.errors import Diagnostic, InputError, abridged, plural
from irlab.gep.explained import Gep
from irlab.gep.routes import Address, defining
from irlab.ir.instructions import Access, GetElementPtr, Instruction
from irlab.ir.parse.keywords import ACCESS_OPCODES
from irlab.ir.tokens import Span
from irlab.ir.types import Array, Int, Struct, Type, Vector, pointee_of

_CLANGS_NAMES = ("%struct.", "%class.", "%union.", '%"')
_ONE_WHOLE_STEP = (
    "That is just past the end. Indices count from 0, and a GEP's first steps over whole source "
    "types: to go inside the object, it must be 0."
)


def gep_out_of_bounds(gep: Gep, known: KnownObject, accessed: int) -> Diagnostic | None:
    """`accessed` counts the bytes of the widest access through it."""
    if gep.chain.scales:
        return None
    offset, has = gep.chain.constant, f"`{gep.chain.base}` has {plural(known.size, 'byte')}"
    if accessed and not 0 <= offset <= known.size - accessed:
        verb = "is" if accessed == 1 else "are"
        message = f"{plural(accessed, 'byte')} {verb} accessed at offset {offset}, and {has}"
    elif offset > known.size or (offset < 0 and "inbounds" in gep.flags):
        message = f"this address is at offset {offset}, and {has}"
    else:
        return None
    hint = "Check the indices. They count from 0, and the first steps over whole source types."
    hint = _ONE_WHOLE_STEP if offset == known.size else hint
    return gep.instruction.opcode_span.warning("out-of-bounds", message, hint)


def widest_accesses(geps: Iterable[Gep], objects: Objects) -> dict[Span, int]:
    """In bytes, by the GEP's `opcode_span`. Only the accesses that name one of them are read."""
    _, scope, sizes = objects
    tokens = {gep.name or "getelementptr" for gep in geps}
    widest: dict[Span, int] = {}
    for access in scope.instructions(ACCESS_OPCODES, naming=tokens) if tokens else ():
        assert isinstance(access, Access)
        with contextlib.suppress(InputError):
            if isinstance(gep := defining(scope, access.pointer.value, access.span), GetElementPtr):
                size = sizes.measure(access.memory_type).store_size
                widest[gep.opcode_span] = max(widest.get(gep.opcode_span, 0), size)
    return widest


def access_out_of_bounds(access: StaticAccess, objects: Objects) -> Diagnostic | None:
    base, (offset, scales), _ = access.address
    if not access.pointer or not access.size or scales:
        return None
    if access.object and not 0 <= offset <= access.object.size - access.size:
        message = (
            f"this `{access.operation}` touches {plural(access.size, 'byte')} at offset {offset}, "
            f"and `{base}` has {plural(access.object.size, 'byte')}"
        )
        hint = "The size of an access comes from the instruction, whatever the object's type is."
        hint = _ONE_WHOLE_STEP if offset == access.object.size else hint
        return access.pointer.span.warning("out-of-bounds", message, hint)
    # With opaque pointers there is no cast: the type of the access does its work.
    instruction = access.instruction
    if access.object or not isinstance(instruction, Access):
        return None
    if not isinstance(objects.sizes.body(instruction.memory_type), Struct | Array):
        return None
    return _overhang(instruction.memory_type, instruction.type_span, access.address, objects)


def cast_past_object(cast: Instruction, address: Address, objects: Objects) -> Diagnostic | None:
    if not (pointee := pointee_of(cast.type)):
        return None
    written = cast.span._replace(first=cast.operands[0].span.stop + 1)
    return _overhang(pointee, written, address, objects)


def _overhang(type_: Type, span: Span, address: Address, objects: Objects) -> Diagnostic | None:
    """If a value of this type at this address would end past the object."""
    base, (offset, scales), pointee = address
    known, sizes = objects.named(base, span), objects.sizes
    with contextlib.suppress(InputError):
        if not known and pointee and _bounds_the_object(pointee, type_, objects):
            known = KnownObject(pointee, sizes.measure(pointee).size)
        size = sizes.measure(type_).store_size
        if known and not scales and 0 <= offset < known.size < offset + size:
            message = (
                f"`{abridged(type_)}` has {plural(size, 'byte')}, and only {known.size - offset} "
                f"remain from offset {offset} of the `{abridged(known.type)}` "
                f"at `{abridged(base)}`"
            )
            hint = (
                f"A load or store of that type here touches bytes {offset} to {offset + size - 1}, "
                f"and the last {offset + size - known.size} belong to whatever comes next. "
                "LLVM does not check this."
            )
            return span.warning("cast-past-object", message, hint)
    return None


def _bounds_the_object(pointee: Type, cast_to: Type, objects: Objects) -> bool:
    """Correct C also casts past a base class, a flexible array, or one row of a matrix."""
    module, _, sizes = objects
    is_from_c = "!llvm.ident" in module.metadata or pointee.text.startswith(_CLANGS_NAMES)
    if is_from_c or isinstance(cast_to, Vector):
        return False
    body = sizes.body(pointee)
    if isinstance(body, Array):
        return body.element == Int(8)
    if not isinstance(body, Struct) or not body.fields:
        return False
    last = sizes.body(body.fields[-1])
    return not (isinstance(last, Array) and last.count <= 1)
