"""Addresses, casts and accesses that leave their object."""

import contextlib
from collections.abc import Mapping

from irlab.diagnose.accesses import StaticAccess
from irlab.diagnose.objects import KnownObject, Objects
from irlab.errors import Diagnostic, InputError, abridged, plural
from irlab.gep.explained import Gep
from irlab.gep.routes import Address
from irlab.ir.instructions import Access, GetElementPtr, Instruction
from irlab.ir.parse.keywords import ACCESS_OPCODES
from irlab.ir.tokens import Span
from irlab.ir.types import Array, Int, Struct, Type, Vector, pointee_of

_CLANGS_NAMES = ("%struct.", "%class.", "%union.", '%"')
_ONE_WHOLE_STEP = (
    "That is just past the end. Indices count from 0, and a GEP's first steps over whole source "
    "types: to go inside the object, it must be 0."
)


def geps_out_of_bounds(known: Mapping[Gep, KnownObject], objects: Objects) -> dict[Gep, Diagnostic]:
    pointers = {gep.name or "getelementptr" for gep in known}
    widest = _widest_accesses(pointers, objects) if pointers else {}
    warnings = {
        gep: _gep_out_of_bounds(gep, its, widest.get(gep.name or gep.instruction.opcode_span, 0))
        for gep, its in known.items()
    }
    return {gep: warning for gep, warning in warnings.items() if warning}


def _gep_out_of_bounds(gep: Gep, known: KnownObject, accessed: int) -> Diagnostic | None:
    if gep.chain.scales:
        return None
    offset, has = gep.chain.constant, f"`{gep.chain.base}` has {plural(known.size, 'byte')}"
    if accessed and not 0 <= offset <= known.size - accessed:
        message = f"{plural(accessed, 'byte')} are accessed at offset {offset}, and {has}"
    elif offset > known.size or (offset < 0 and "inbounds" in gep.flags):
        message = f"this address is at offset {offset}, and {has}"
    else:
        return None
    hint = "Check the indices. They count from 0, and the first steps over whole source types."
    hint = _ONE_WHOLE_STEP if offset == known.size else hint
    return gep.instruction.opcode_span.warning("out-of-bounds", message, hint)


def _widest_accesses(pointers: set[str], objects: Objects) -> dict[str | Span, int]:
    """In bytes, through each pointer: by its name, or by where its constant expression is."""
    widest: dict[str | Span, int] = {}
    for access in objects.scope.instructions(ACCESS_OPCODES, naming=pointers):
        assert isinstance(access, Access)
        pointer = access.pointer.value
        key = pointer.opcode_span if isinstance(pointer, GetElementPtr) else str(pointer)
        with contextlib.suppress(InputError):
            size = objects.sizes.measure(access.memory_type).store_size
            widest[key] = max(widest.get(key, 0), size)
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
