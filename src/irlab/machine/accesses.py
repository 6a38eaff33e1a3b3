"""`alloca`, `load`, `store`, and the atomic instructions, which in one thread are nothing more."""

from collections.abc import Callable

from irlab.ir.instructions import Access, Alloca, AtomicUpdate
from irlab.ir.tokens import Span
from irlab.ir.types import Int, Ptr, Struct, Type
from irlab.machine.constants import DEFAULT_ALIGNMENT
from irlab.machine.faults import number, place, unsupported
from irlab.machine.memory.allocation import OUTSIDE_LIFETIME, Allocation, AllocationSite
from irlab.machine.memory.claims import AccessSite
from irlab.machine.memory.poison import definite, origin_at
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import (
    Address,
    Integer,
    Operation,
    PointerValue,
    Poison,
    Undefined,
    Value,
)
from irlab.machine.ops.arithmetic import comparison
from irlab.machine.shims.intrinsics import combiner
from irlab.machine.state import State

_LARGEST_LOGGED = 64  # bytes: the log must not keep big values alive


def alloca(instruction: Alloca, state: State, starts_dead: bool) -> Operation:
    type_, line = instruction.memory_type, instruction.span.line
    measure, memory = state.sizes.measure(type_), state.memory
    if measure.scalable:
        raise unsupported("an `alloca` of a scalable type")
    if not all(isinstance(operand.type, Int) for operand in instruction.operands):
        raise instruction.error("the number of elements in an `alloca` is an integer")
    assert instruction.name and isinstance(instruction.type, Ptr)
    by = f"made by the `alloca` on line {line}"
    site = AllocationSite(instruction.name, "stack", line, by, type_, instruction.type.space)
    size = measure.size
    align = instruction.align or max(measure.alignment.preferred, DEFAULT_ALIGNMENT)
    barrier = (OUTSIDE_LIFETIME, "its lifetime has not started") if starts_dead else None

    def allocate(count: Integer = 1) -> Value:
        fresh = memory.allocate(site, size * definite(count, "the number of elements"), align)
        fresh.barrier = barrier
        state.frames[-1].allocas.append(fresh)
        return Address(fresh.base, fresh)

    return allocate


def access(instruction: Access, state: State, address_from: Span | None) -> Operation:
    """`address_from` is the GEP that gave the pointer, if one did."""
    if not isinstance(instruction.pointer.type, Ptr):
        raise instruction.error(f"`{instruction.opcode}` goes through a pointer")
    opcode, type_ = instruction.opcode, instruction.memory_type
    measure = state.sizes.measure(type_)
    site = AccessSite(opcode, instruction.span, type_, address_from, state.claims.get(instruction))
    natural = measure.alignment.abi if opcode in ("load", "store") else measure.store_size
    read = _load(type_, site, instruction.align or natural, state)
    write = _store(type_, site, instruction.align or natural, state)
    if isinstance(instruction, AtomicUpdate):
        return _atomicrmw(instruction, read, write)
    if opcode == "cmpxchg":
        return _cmpxchg(instruction, read, write, state)
    return read if opcode == "load" else write


def _load(type_: Type, site: AccessSite, align: int, state: State) -> Operation:
    size, read, _ = state.codecs[type_]
    if isinstance(type_, Int) and type_.bits % 8:
        read = _odd_width(type_, site.span, state)
    reach, record = state.memory.reach, state.memory.record

    def note_origin(value: Value, source: Allocation, offset: int) -> None:
        for lane in value if type(value) is tuple else (value,):
            if type(lane) is Undefined and lane.origin is None:
                message = f"it read {place(source.name, offset)}, where bits were never set"
                lane.origin = origin_at(site.span, "uninitialised", message)

    def run(pointer: PointerValue) -> Value:
        if isinstance(pointer, Address) and pointer.object and pointer.object.barrier:
            poisoned = _outside_lifetime(pointer, site, size, state)
            if poisoned is not None:
                return poisoned
        source, offset = reach("read", pointer, size, align, site)
        value = read(source.storage, source.start + offset)
        if type(value) is not int and type(value) is not Address:
            note_origin(value, source, offset)
        record(("read", source, offset, size, site, value if size <= _LARGEST_LOGGED else None))
        return value

    return run


def _odd_width(type_: Int, span: Span, state: State) -> Callable[[Storage, int], Value]:
    """It has a value only if it was stored as that type. We can tell by the bits to spare."""
    size, read, _ = state.codecs[type_]
    order = state.sizes.datalayout.byte_order

    def checked(storage: Storage, at: int) -> Value:
        if not (whole := int.from_bytes(storage.data[at : at + size], order)) >> type_.bits:
            return read(storage, at)
        message = f"it read an `{type_}` where another type had stored {number(whole)}"
        return Undefined(0, (1 << type_.bits) - 1, origin_at(span, "stored-type", message))

    return checked


def _outside_lifetime(pointer: Address, site: AccessSite, size: int, state: State) -> Value:
    """The language reference lets the optimiser load early or late: the result is only poison."""
    source = pointer.object
    assert source and source.barrier and site.type
    offset, (code, reason) = pointer.address - source.base, source.barrier
    if code != OUTSIDE_LIFETIME or not 0 <= offset <= source.size - size:
        return None
    message = f"it read {place(source.name, offset)}, but {reason}"
    poisoned = Poison(origin_at(site.span, OUTSIDE_LIFETIME, message))
    state.memory.record(("read", source, offset, size, site, poisoned))
    return state.codecs.filled(site.type, poisoned)


def _store(type_: Type, site: AccessSite, align: int, state: State) -> Operation:
    size, _, write = state.codecs[type_]
    reach, record = state.memory.reach, state.memory.record

    def run(pointer: PointerValue, value: Value) -> None:
        target, offset = reach("write", pointer, size, align, site)
        write(target.storage, target.start + offset, value)
        record(("write", target, offset, size, site, value if size <= _LARGEST_LOGGED else None))

    return run


def _atomicrmw(instruction: AtomicUpdate, read: Operation, write: Operation) -> Operation:
    name = {"max": "smax", "min": "smin"}.get(instruction.operation, instruction.operation)
    type_ = instruction.type
    combine = (lambda old, new: new) if name == "xchg" else combiner(name, type_, instruction)
    if combine is None:
        raise unsupported(f"`atomicrmw {instruction.operation}` on `{type_}`")

    def run(pointer: PointerValue, value: Value) -> Value:
        old = read(pointer)
        write(pointer, combine(old, value))
        return old

    return run


def _cmpxchg(instruction: Access, read: Operation, write: Operation, state: State) -> Operation:
    type_: Type = instruction.memory_type
    if not isinstance(type_, Int | Ptr) or instruction.operands[2].type != type_:
        raise instruction.error("`cmpxchg` takes two integers or two pointers of one type")
    equal, pair = comparison("eq", type_, instruction, state.codecs), Struct([type_, Int(1)])

    def run(pointer: PointerValue, expected: Value, new: Value) -> Storage:
        old = read(pointer)
        if same := definite(equal(old, expected), "the comparison in this `cmpxchg`"):
            write(pointer, new)
        return state.codecs.assemble(pair, (old, same))

    return run
