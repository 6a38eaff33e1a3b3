"""The instructions that pick and replace values and their parts, and so stop poison or keep it."""

from collections.abc import Callable

from irlab.ir.instructions import Instruction, MemberAccess
from irlab.ir.types import Array, Int, Ptr, Struct, Type, Vector, lane_type
from irlab.machine.faults import BrokenRuleError, number
from irlab.machine.memory.codec import Codecs
from irlab.machine.memory.poison import origin_at, partly, poison, split
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import (
    Address,
    Integer,
    Operation,
    Poison,
    Scalar,
    Undefined,
    Value,
    as_scalar,
    from_integer,
)
from irlab.machine.ops.lanes import each_lane
from irlab.machine.trace import Origin


def _require(instruction: Instruction, *conditions: object) -> None:
    if not all(conditions):
        raise instruction.error(f"these operands have the wrong types for `{instruction.opcode}`")


def _cause(value: Poison | Undefined, instruction: Instruction) -> Poison | Origin:
    if isinstance(value, Poison):
        return value
    return value.origin or origin_at(instruction.span, "undef", "it is undefined")


def _select(instruction: Instruction, codecs: Codecs) -> Operation:
    condition, first, second = (operand.type for operand in instruction.operands)
    _require(instruction, first == second and lane_type(condition) == Int(1))
    type_ = lane_type(first) if isinstance(condition, Vector) else first

    def either(condition: Undefined, x: Value, y: Value) -> Value:
        if isinstance(x, tuple) and isinstance(y, tuple):
            return tuple(as_scalar(either(condition, *pair)) for pair in zip(x, y, strict=True))
        if isinstance(x, int | Undefined) and isinstance(y, int | Undefined):
            (a, unknown_a), (b, unknown_b) = split(x), split(y)
            return partly(a, unknown_a | unknown_b | a ^ b, condition.origin)
        if x is y or (isinstance(x, Address) and isinstance(y, Address) and x.address == y.address):
            return x
        return codecs.filled(lane_type(type_), _cause(condition, instruction))

    def choose(test: Integer, x: Value, y: Value) -> Value:
        if isinstance(test, int):
            return x if test else y
        return codecs.filled(type_, test) if isinstance(test, Poison) else either(test, x, y)

    if not isinstance(condition, Vector):
        return choose
    _require(instruction, isinstance(first, Vector) and first.count == condition.count)
    return each_lane(lambda *lanes: as_scalar(choose(*lanes)), condition.count)


def _freeze(instruction: Instruction, codecs: Codecs) -> Operation:
    """Any value will do for what has none. We take zeros."""
    type_ = instruction.type

    def freeze(lane: Scalar) -> Scalar:
        if not isinstance(lane, Poison | Undefined):
            return lane
        bits = lane.bits if isinstance(lane, Undefined) else 0
        return from_integer(bits) if isinstance(lane_type(type_), Ptr) else bits

    if isinstance(codecs.sizes.body(type_), Struct | Array):
        return lambda value: _frozen(value, type_, codecs)
    return each_lane(freeze, type_.count) if isinstance(type_, Vector) else freeze


def _frozen(value: Storage, type_: Type, codecs: Codecs) -> Storage:
    size = len(value.data)
    frozen = value.part(0, size)
    frozen.undefined[:] = bytes(size)
    for at, marks in value.marked(0, size):
        frozen.set_marks(
            at, [None if isinstance(mark, Poison | Origin) else mark for mark in marks]
        )
    return codecs.seal(type_, frozen)


def _no_lane(index: Integer, count: int, instruction: Instruction) -> Poison | Origin:
    if not isinstance(index, int):
        return _cause(index, instruction)
    message = f"a vector of {count} lanes has no lane {number(index)}"
    return poison(instruction.span, BrokenRuleError("lane-index", message))


def _extract_element(instruction: Instruction, codecs: Codecs) -> Operation:
    vector, index = (operand.type for operand in instruction.operands)
    _require(instruction, isinstance(vector, Vector) and isinstance(index, Int))

    def extract(lanes: tuple[Scalar, ...], at: Integer) -> Value:
        if isinstance(at, int) and at < len(lanes):
            return lanes[at]
        return codecs.filled(instruction.type, _no_lane(at, len(lanes), instruction))

    return extract


def _insert_element(instruction: Instruction, codecs: Codecs) -> Operation:
    vector, lane, index = (operand.type for operand in instruction.operands)
    _require(
        instruction,
        isinstance(vector, Vector) and vector.element == lane and isinstance(index, Int),
    )

    def insert(lanes: tuple[Scalar, ...], value: Scalar, at: Integer) -> Value:
        if isinstance(at, int) and at < len(lanes):
            return (*lanes[:at], value, *lanes[at + 1 :])
        return codecs.filled(vector, _no_lane(at, len(lanes), instruction))

    return insert


def _shuffle(instruction: Instruction, codecs: Codecs) -> Operation:
    first, second, mask = (operand.type for operand in instruction.operands)
    _require(
        instruction, isinstance(first, Vector) and first == second and isinstance(mask, Vector)
    )
    _require(instruction, lane_type(mask) == Int(32))
    hole = poison(
        instruction.span, BrokenRuleError("shuffle-mask", "the mask picks nothing for this lane")
    )

    def shuffle(x: tuple[Scalar, ...], y: tuple[Scalar, ...], picks: tuple[Integer, ...]) -> Value:
        both = x + y
        return tuple([both[n] if type(n) is int and n < len(both) else hole for n in picks])

    return shuffle


def member_access(instruction: MemberAccess, codecs: Codecs) -> Operation:
    type_, offset = instruction.operands[0].type, 0
    for index in instruction.path:
        start, type_ = codecs.sizes.member(type_, index)
        offset += start
    _, read, write = codecs[instruction.member_type]
    if instruction.opcode == "extractvalue":
        return lambda whole: read(whole, offset)
    _require(instruction, instruction.operands[1].type == instruction.member_type)

    def insert(whole: Storage, value: Value) -> Value:
        changed = whole.part(0, len(whole.data))
        write(changed, offset, value)
        return changed

    return insert


BUILDERS: dict[str, Callable[[Instruction, Codecs], Operation]] = {
    "select": _select,
    "freeze": _freeze,
    "extractelement": _extract_element,
    "insertelement": _insert_element,
    "shufflevector": _shuffle,
}
