"""Promises about one value. Attributes, metadata, flags and bundles share them, and their rules."""

import re
from collections.abc import Callable
from functools import partial, reduce
from operator import or_
from typing import Any, TypeAlias

from irlab.errors import plural
from irlab.ir.instructions import Instruction
from irlab.ir.parse.cursor import Cursor
from irlab.ir.parse.trailers import function_attributes
from irlab.ir.parse.types import read_type
from irlab.ir.signature import Attributes
from irlab.ir.tokens import Span
from irlab.ir.types import Float, Int, Ptr, Type, Vector, lane_type
from irlab.machine.faults import BrokenRuleError, FaultError, number
from irlab.machine.memory.allocation import NOWHERE, OUTSIDE_LIFETIME
from irlab.machine.memory.claims import Promise
from irlab.machine.memory.poison import misuse, poison
from irlab.machine.memory.values import Address, Operation, Scalar, Value
from irlab.machine.ops.floats import format_of
from irlab.machine.ops.lanes import each_lane
from irlab.machine.shims.float_intrinsics import in_class
from irlab.machine.state import State
from irlab.machine.trace import Origin
from irlab.sizes.rules import signed
from irlab.values.float_bits import bits_to_float

# Each promise as it is spelled, such as `align` or `!range`, with the numbers that it takes.
Promises: TypeAlias = dict[str, tuple[int, ...]]

_NUMBER = re.compile(r"[0-9]{1,20}")
_SINGLE_CLASSES = "snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf"
_CLASSES = {name: 1 << bit for bit, name in enumerate(_SINGLE_CLASSES.split())}
_CLASSES |= {"nan": 3, "inf": 516, "norm": 264, "sub": 144, "zero": 96, "all": 1023}
_FAST_MATH = {"nnan": _CLASSES["nan"], "ninf": _CLASSES["inf"]}


def _null(pointer: Address, lane: Ptr, numbers: tuple[int, ...]) -> str | None:
    return None if pointer.address else "is null"


def _misaligned(pointer: Address, lane: Ptr, numbers: tuple[int, ...]) -> str | None:
    """Only null is a multiple of what is no power of two. A bundle may add an offset."""
    align, offset = (*numbers, 0, 0)[:2]
    address = pointer.address - offset
    if address % align if align.bit_count() == 1 else address:
        return f"{f'less {offset} ' if offset else ''}is not a multiple of {number(align)}"
    return None


def _out_of_range(value: int, lane: Int, ends: tuple[int, ...]) -> str | None:
    size = 1 << lane.bits
    for low, high in zip(ends[::2], ends[1::2], strict=False):
        if (value - low) % size < (high - low) % size:
            return None
    return f"is {number(signed(value, lane.bits))}"


def _in_class(bits: int, lane: Float, masks: tuple[int, ...]) -> str | None:
    is_excluded = in_class(format_of(lane), bits, masks[0])
    return f"is {bits_to_float(bits, lane):.7g}" if is_excluded else None


# Those that make poison: the lanes that each is about, and what says how a lane breaks it.
POISONING: dict[str, tuple[type, Callable[[Any, Any, tuple[int, ...]], str | None]]] = {
    "nonnull": (Ptr, _null),
    "align": (Ptr, _misaligned),
    "range": (Int, _out_of_range),
    **dict.fromkeys(("nofpclass", *_FAST_MATH), (Float, _in_class)),
}
POINTING = ("dereferenceable", "dereferenceable_or_null", "sret")
ON_VALUES = frozenset({*POISONING, *POINTING, "noundef"})


def of_attributes(attributes: Attributes, state: State) -> Promises:
    words, promises = attributes.words, Promises()
    for word in filter(ON_VALUES.__contains__, words):
        span = words[word]
        numbers = tuple(int(token) for token in span.tokens if _NUMBER.fullmatch(token))
        if word == "nofpclass":
            masks = (_CLASSES.get(token, 0) for token in span.tokens)
            numbers = (reduce(or_, masks, sum(numbers)),)
        elif word == "sret" and len(span.tokens) > 1:
            measure = state.sizes.measure(read_type(Cursor(span.source, span.first + 2, span.stop)))
            numbers = measure.store_size, attributes.align or measure.alignment.abi
        promises[word] = attributes.range or () if word == "range" else numbers
    if attributes.byval or promises.get("sret"):  # misaligned, these are faults and not poison
        promises.pop("align", None)
    return promises


def of_instruction(instruction: Instruction, state: State) -> Promises:
    """What its metadata and its fast-math flags say of its result."""
    flags, span = instruction.flags, instruction.span
    promises: Promises = {
        flag: (mask,) for flag, mask in _FAST_MATH.items() if flag in flags or "fast" in flags
    }
    for kind in span.tokens:
        if kind[0] == "!" and kind[1:] in ON_VALUES:
            node = state.module.metadata.attached(span, kind)
            numbers = list(map(node.integer, node.operands))
            if None not in numbers and (numbers or kind in ("!nonnull", "!noundef")):
                promises[kind] = tuple(n for n in numbers if n is not None)
    return promises


def attribute_check(
    attributes: Attributes, type_: Type, what: str, span: Span, state: State
) -> Operation | None:
    return value_check(of_attributes(attributes, state), type_, what, span, state)


def instruction_check(instruction: Instruction, state: State) -> Operation | None:
    """For its result. Calls check theirs themselves, and arithmetic its flags."""
    if instruction.opcode not in ("load", "select", "phi", "fptrunc", "fpext", "inttoptr"):
        return None
    promises, what = of_instruction(instruction, state), f"`{instruction.name}`"
    return value_check(promises, instruction.type, what, instruction.span, state)


def value_check(
    promises: Promises, type_: Type, what: str, span: Span, state: State
) -> Operation | None:
    """A function that passes the value on, or turns it to poison, or faults. `None` if no need."""
    check = _poisoner(promises, type_, what, span)
    # The optimiser passes poison for an `sret` that is never used.
    strict = [name for name in promises if name.lstrip("!") not in (*POISONING, "sret")]
    pointees = [
        partial(_check_pointee, Promise(name, what, span), numbers, type_, state)
        for name, numbers in promises.items()
        if name.lstrip("!") in POINTING and numbers and isinstance(type_, Ptr)
    ]

    def well_defined(value: Value) -> Value:
        if check:
            value = check(value)
        if type(value) is Address:
            for check_pointee in pointees:
                check_pointee(value)
        elif type(value) is not int and strict and (flaw := state.codecs.flaw(type_, value)):
            raise misuse(flaw, f"{what}, which is `{max(strict)}`,")
        return value

    return well_defined if strict or pointees else check


def _poisoner(promises: Promises, type_: Type, what: str, span: Span) -> Operation | None:
    lane, rules = lane_type(type_), []
    for name, numbers in promises.items():
        if (rule := POISONING.get(name.lstrip("!"))) and type(lane) is rule[0]:
            rules.append((name, rule[1], numbers))

    def check(value: Scalar) -> Scalar:
        if type(value) is int or type(value) is Address:
            for name, flaw, numbers in rules:
                if fact := flaw(value, lane, numbers):
                    message = f"{what} {fact}, which `{name}` rules out"
                    return poison(span, BrokenRuleError(name.lstrip("!"), message))
        return value

    if not rules:
        return None
    return each_lane(check, type_.count) if isinstance(type_, Vector) else check


def _check_pointee(
    promise: Promise, numbers: tuple[int, ...], type_: Ptr, state: State, pointer: Address
) -> None:
    """The fault has the code that an access to those bytes would have."""
    (name, what, span), size = promise, numbers[0]
    align = numbers[1] if name == "sret" else 1
    if not size or (not pointer.address and name.endswith("_or_null")):
        return
    owner, needed = state.memory.owner(pointer), plural(size, "byte")
    if owner is None or owner is NOWHERE:
        if type_.space or null_is_valid(state.frames[-1].function, state):
            return
        code, fact = "null" if owner else "no-object", "no object lies there"
    elif owner.is_in_library or (owner.barrier and owner.barrier[0] == "unsupported"):
        return  # its size is unknown
    elif owner.barrier and owner.barrier[0] != OUTSIDE_LIFETIME:
        code, fact = owner.barrier[0], f"{owner.barrier[1]}. {owner.extent}"
    elif not 0 <= pointer.address - owner.base <= owner.size - size:
        code, fact = "out-of-bounds", owner.extent
    elif pointer.address % align:
        code, needed, fact = "misaligned", f"a multiple of {align}", f"it is none. {owner.extent}"
    else:
        return
    where = owner.place(pointer.address) if owner else hex(pointer.address)
    told = f"`{name}` on line {span.line} promised {needed} there"
    target = (owner.described(), pointer.address - owner.base) if owner and owner.base else ()
    origin = Origin(span.line, span.code, name.lstrip("!"), told, *target)
    raise FaultError(code, f"{what} is {where}, and {told}, but {fact}", origin)


def null_is_valid(function: str, state: State) -> bool:
    if function not in state.module.functions:  # the library is calling, before or after `main`
        return False
    trailer = state.module.functions[function].signature.trailer
    return "null_pointer_is_valid" in function_attributes(trailer, state.module.attribute_groups)
