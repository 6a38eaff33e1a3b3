"""Turns the machine's own records into the plain data of a trace."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from irlab.errors import abridged
from irlab.ir.types import Float, Int, Ptr, Type, Vector
from irlab.machine.faults import number
from irlab.machine.memory.allocation import NOWHERE, Allocation
from irlab.machine.memory.claims import Loan
from irlab.machine.memory.objects import Entry
from irlab.machine.memory.values import Address, Poison, Undefined, Value
from irlab.machine.promises.unchecked import unchecked
from irlab.machine.state import State
from irlab.machine.trace import Access, Call, Fault, Link, Origin, Trace
from irlab.sizes.rules import signed
from irlab.values.float_bits import bits_to_float

_MOST_LINKS = 200
_VALUES_SHOWN = 2000  # no stepper goes further, and spelling a value out takes time


def report(state: State, function: str, result: Any, fault: Fault | None, steps: int) -> Trace:
    memory = state.memory
    accesses = [_access(entry, n < _VALUES_SHOWN, True) for n, entry in enumerate(memory.log)]
    if memory.refused:
        accesses.append(_access(memory.refused, False, False))
    return Trace(
        function,
        result,
        fault,
        accesses=tuple(accesses),
        omitted=memory.omitted,
        steps=steps,
        links=tuple(islice(_links(state), _MOST_LINKS)),
        poisoned=tuple(_poisoned(state)),
        calls=tuple(_calls(state)),
        leaks=tuple(a.described() for a in memory.addresses.live if a.site.kind == "heap"),
        sizes=state.sizes,
        output=state.process.output.decode(errors="backslashreplace"),
        exit_status=state.process.exit_status,
        unchecked=unchecked(state),
    )


def _access(entry: Entry, with_value: bool, allowed: bool) -> Access:
    kind, allocation, offset, size, (_, span, type_, gep, _), value = entry
    target, shown = allocation.described(), _spelled(value, type_) if with_value else ""
    gep_text = gep.code if gep else ""
    return Access(
        kind,
        target.name,
        offset,
        size,
        span.line,
        target,
        span.code,
        gep_text,
        type_,
        shown,
        allowed,
    )


def _spelled(value: Value, type_: Type | None) -> str:
    if isinstance(value, Poison | Undefined):
        return "poison" if isinstance(value, Poison) else "undefined bits"
    if isinstance(value, Address):
        if value.object is None or value.object is NOWHERE:
            return f"the address {value.address:#x}" if value.address else "null"
        return value.object.place(value.address).replace("`", "")
    if isinstance(value, tuple) and isinstance(type_, Vector):
        return abridged(f"<{', '.join(_spelled(lane, type_.element) for lane in value)}>", 60)
    if isinstance(value, int) and isinstance(type_, Int):
        return number(signed(value, type_.bits) if type_.bits > 1 else value)
    if isinstance(value, int) and isinstance(type_, Float) and type_.text != "ppc_fp128":
        return f"{bits_to_float(value, type_):.7g}"
    return ""


def _calls(state: State) -> Iterator[Call]:
    for function, span, values in state.calls:
        types = (parameter.type for parameter in function.signature.parameters)
        yield Call(function.name, tuple(map(_spelled, values, types)), span.line)


def _links(state: State) -> Iterator[Link]:
    for holder in state.memory.addresses.live:
        if holder.barrier:
            continue
        resume = 0
        for low, marks in holder.storage.marked(holder.start, holder.size):
            for at, held in enumerate(marks, low):
                mark = held.object if type(held) is Loan else held
                if at < resume or type(mark) is not Allocation:
                    continue
                size, read, _ = state.codecs[Ptr(mark.site.space)]
                fits = at + size <= holder.start + holder.size
                pointer = read(holder.storage, at) if fits else None
                if type(pointer) is Address and pointer.object is mark:
                    resume, offset = at + size, pointer.address - mark.base
                    dangling = bool(mark.barrier) and mark.site.kind != "global"
                    ends = holder.described(), at - holder.start, mark.described(), offset
                    yield Link(*ends, dangling)


def _poisoned(state: State) -> Iterator[tuple[str, Origin]]:
    yield from state.unset_results
    for allocation in state.memory.addresses.live:
        if allocation.site.kind == "argument":
            pages = allocation.storage.marked(allocation.start, allocation.size)
            marks = (mark for _, page in pages for mark in page)
            if poisoned := next((mark for mark in marks if type(mark) is Poison), None):
                yield allocation.name, poisoned.origin
