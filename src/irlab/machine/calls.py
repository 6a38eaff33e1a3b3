"""Entering and leaving functions. The stack is a list, so Python's own depth never matters."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from irlab.ir.function import Function
from irlab.ir.instructions import Call, Instruction
from irlab.ir.tokens import Span
from irlab.machine.callbacks import scripted
from irlab.machine.faults import MAX_CALL_DEPTH, FaultError
from irlab.machine.memory.allocation import NOWHERE, AllocationSite
from irlab.machine.memory.claims import AccessSite
from irlab.machine.memory.poison import definite
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import Address, Operation, PointerValue, Registers, Value
from irlab.machine.promises.agreement import check_agreement, has_type_of
from irlab.machine.promises.terms import call_terms, end_terms, function_terms
from irlab.machine.promises.values import (
    attribute_check,
    of_attributes,
    of_instruction,
    value_check,
)
from irlab.machine.shims.shim import Script
from irlab.machine.shims.stack import pass_in_memory
from irlab.machine.shims.table import library_function
from irlab.machine.state import Continuation, Ending, Frame, Segment, State, Step, Term

_KEPT_CALLS = 1000
# Operations on some of the arguments, each with its position.
Checks: TypeAlias = Sequence[tuple[int, Operation]]


class Routine(NamedTuple):
    """A function, ready to run. Its parameters take the first registers."""

    function: Function
    entry: Segment
    blank_registers: Registers
    cost: int
    checks: Checks
    terms: Sequence[Term]


def parameter_checks(function: Function, state: State) -> Checks:
    checks: list[tuple[int, Operation]] = []
    for number, (name, type_, attributes) in enumerate(function.signature.parameters):
        what = f"the argument `{name}` of `{function.name}`"
        if check := attribute_check(attributes, type_, what, function.header, state):
            checks.append((number, check))
        if attributes.byval and function.name in state.module.functions:
            checks.append((number, _byval_copier(function, number, state)))
    return checks


def _byval_copier(function: Function, number: int, state: State) -> Operation:
    name, _, attributes = function.signature.parameters[number]
    assert attributes.byval
    measure, line = state.sizes.measure(attributes.byval), function.header.line
    site = AllocationSite(name, "stack", line, f"a `byval` copy for line {line}", attributes.byval)
    align = attributes.align or measure.alignment.abi

    def copy(pointer: PointerValue) -> Value:
        caller = state.frames[-1].caller
        access = AccessSite("`byval` copy", caller.call.span if caller else function.header)
        given = caller.call.argument_attributes[number].align or attributes.align if caller else 1
        source, start = state.memory.touch("read", pointer, measure.size, given or 1, access)
        allocation = state.memory.allocate(site, measure.size, align)
        allocation.storage.copy(0, source, start, measure.size)
        state.frames[-1].allocas.append(allocation)
        return Address(allocation.base, allocation)

    return copy


def argument_checks(call: Call, state: State) -> Checks:
    checks = []
    for number, attributes in enumerate(call.argument_attributes):
        type_, what = call.arguments[number].type, f"argument {number + 1} of this call"
        if check := attribute_check(attributes, type_, what, call.span, state):
            checks.append((number, check))
    return checks


def _checked(values: list[Value], checks: Checks) -> list[Value]:
    for number, check in checks:
        values[number] = check(values[number])
    return values


def result_check(call: Call, state: State) -> Operation | None:
    what = f"the result of the call on line {call.span.line}"
    promises = of_attributes(call.result_attributes, state) | of_instruction(call, state)
    return value_check(promises, call.type, what, call.span, state)


def library_call(symbol: str, call: Call, state: State) -> Operation:
    function = library_function(symbol, call, state)
    # These can say much more about a bad pointer than its attributes can, so they go first.
    checks_itself = symbol.startswith(("@llvm.mem", "@mem", "@str", "@bcmp", "@llvm.lifetime"))
    checks, results = [*argument_checks(call, state)], [result_check(call, state)]
    terms = [*call_terms(call, state, lends=not checks_itself)]
    # LLVM ignores what is written on an intrinsic's declaration.
    declared = None if symbol.startswith("@llvm.") else state.module.declarations.get(symbol)
    if declared and has_type_of(call, declared):
        check_agreement(call, declared, state.sizes)
        checks += parameter_checks(declared, state)
        results.append(_returned_check(declared, declared.header, state))
        terms += function_terms(declared, state, lends=not checks_itself)
    before, after = ([], checks) if checks_itself else (checks, [])

    def finished(result: Value, endings: list[Ending | None]) -> Value:
        end_terms(endings, result)
        for check in filter(None, results):
            result = check(result)
        return result

    def once_finished(script: Script, endings: list[Ending | None]) -> Script:
        result = yield from script
        return finished(result, endings) if state.process.exit_status is None else result

    def checked(*operands: Value) -> Any:
        values = _checked([*operands], before)
        endings = [term(values) for term in terms]
        result: Value | Script = function(*values)
        _checked(values, after)
        if isinstance(result, Generator):
            return once_finished(result, endings)
        return finished(result, endings)

    return checked if checks or terms or any(results) else function


def enter(
    routine: Routine, values: list[Value], caller: Continuation | None, state: State
) -> Segment:
    if len(state.frames) >= MAX_CALL_DEPTH:
        raise FaultError("limit", f"calls are nested deeper than the limit of {MAX_CALL_DEPTH:,}")
    state.memory.charge(routine.cost)
    state.memory.extra_steps += routine.cost >> 12
    signature, registers = routine.function.signature, routine.blank_registers.copy()
    if len(state.calls) < _KEPT_CALLS:
        span = caller.call.span if caller else routine.function.header
        scalars: list[Value] = [None if isinstance(v, Storage) else v for v in values]
        state.calls.append((routine.function, span, scalars))
    count = len(signature.parameters)
    registers[:count] = values[:count]
    state.frames.append(frame := Frame(signature.name, registers, routine.cost, caller))
    _checked(registers, routine.checks)
    if signature.variadic and caller:
        frame.allocas.append(extra := pass_in_memory(caller.call, count, values, state))
        frame.variadic = Address(extra.base, extra)
    if routine.terms:
        frame.endings = [term(registers) for term in routine.terms]
    return routine.entry


def call_step(
    caller: Continuation, slots: list[int], state: State, find: Callable[[str], Routine | None]
) -> Step:
    call, (*argument_slots, callee_slot) = caller.call, slots
    checks = argument_checks(call, state)
    callees: dict[str, Routine | Operation] = {}

    def step(registers: Registers) -> Segment:
        name = _callee(registers[callee_slot], state)
        if name not in callees:
            routine = find(name)
            callees[name] = (
                _matched(routine, call, state) if routine else library_call(name, call, state)
            )
        callee, values = callees[name], [registers[slot] for slot in argument_slots]
        if not isinstance(callee, Routine):
            result: Value | Script = callee(*values)
            if isinstance(result, Generator):
                return scripted(result, caller, state, partial(call_step, state=state, find=find))
            registers[caller.slot] = result
            return caller.resume
        return enter(callee, _checked(values, checks), caller, state)

    return step


def _callee(value: Value, state: State) -> str:
    pointer = definite(value, "the function to call")
    assert isinstance(pointer, Address)
    owner = state.memory.owner(pointer)
    if owner is NOWHERE:
        raise FaultError("null", "this calls through a null pointer")
    if owner and owner.barrier and owner.barrier[0] == "unsupported":
        raise FaultError("unsupported", f"this calls `{owner.name}`, but {owner.barrier[1]}")
    if owner is None or owner.site.kind != "function" or pointer.address != owner.base:
        where = owner.place(pointer.address) if owner else hex(pointer.address)
        raise FaultError("bad-call", f"this calls {where}, which is no function")
    return owner.site.name


def _matched(routine: Routine, call: Call, state: State) -> Routine:
    check_agreement(call, routine.function, state.sizes)
    return routine._replace(terms=[*call_terms(call, state), *routine.terms])


def _returned_check(function: Function, span: Span, state: State) -> Operation | None:
    signature, what = function.signature, f"the result of `{function.name}`"
    return attribute_check(signature.attributes, signature.result, what, span, state)


def return_step(function: Function, ret: Instruction, slots: list[int], state: State) -> Step:
    signature, frames, memory = function.signature, state.frames, state.memory
    check = _returned_check(function, ret.span, state)
    gone = ("use-after-return", f"`{signature.name}` returned on line {ret.span.line}")

    def step(registers: Registers) -> Segment | None:
        value = registers[slots[0]] if slots else None
        if check and slots:
            value = check(value)
        if endings := frames[-1].endings:
            end_terms(endings, value)
        if (caller := frames[-1].caller) is None:
            state.result = value  # the frame stays, for whoever wants a last look at memory
            return None
        if caller.check and slots:
            value = caller.check(value)
        frame = frames.pop()
        for alloca in frame.allocas:
            memory.release(alloca, gone)
        memory.charge(-frame.cost)
        frames[-1].registers[caller.slot] = value
        return caller.resume

    return step
