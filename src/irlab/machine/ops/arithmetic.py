"""The instructions that only compute, each as a function of its operands' values."""

from collections.abc import Callable

from irlab.errors import abridged
from irlab.ir.instructions import Compare, GetElementPtr, Instruction, MemberAccess
from irlab.ir.parse.keywords import CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES
from irlab.ir.types import Float, Int, Ptr, Type, Vector, lane_type
from irlab.machine.faults import unsupported
from irlab.machine.memory.codec import Codecs
from irlab.machine.memory.objects import Memory
from irlab.machine.memory.poison import misuse
from irlab.machine.memory.storage import Storage
from irlab.machine.memory.values import (
    Address,
    Integer,
    LaneOperation,
    Operation,
    Poison,
    Scalar,
    Undefined,
    Value,
)
from irlab.machine.ops import definedness, floats, integers, selection
from irlab.machine.ops.casts import cast
from irlab.machine.ops.gep import Gep
from irlab.machine.ops.lanes import each_lane, lanewise


def operation(
    instruction: Instruction, codecs: Codecs, memory: Memory, null_is_valid: bool = False
) -> Operation:
    codecs[instruction.type]  # refuses what no register can hold
    if instruction.opcode in selection.BUILDERS:
        return selection.BUILDERS[instruction.opcode](instruction, codecs)
    if isinstance(instruction, MemberAccess):
        return selection.member_access(instruction, codecs)
    if instruction.opcode == "bitcast":
        return _bitcast(instruction, codecs)
    lane = _lane_operation(instruction, codecs, memory, null_is_valid)
    return each_lane(lane, instruction.type.count) if isinstance(instruction.type, Vector) else lane


def _lane_operation(
    instruction: Instruction, codecs: Codecs, memory: Memory, null_is_valid: bool
) -> LaneOperation:
    opcode, type_ = instruction.opcode, instruction.operands[0].type
    lane = lane_type(type_)
    predicate = instruction.predicate if isinstance(instruction, Compare) else ""
    if isinstance(instruction, GetElementPtr):
        if (gep := Gep(instruction, codecs.sizes, memory, null_is_valid)).scalable:
            raise unsupported("a `getelementptr` over a scalable type")
        return gep
    if any(operand.type != type_ for operand in instruction.operands):
        raise instruction.error(f"the operands of `{opcode}` must have one type")
    if opcode in CAST_OPCODES:
        converter = cast(instruction, lane, lane_type(instruction.type), memory.addresses)
        if converter is None or lane_count(type_) != lane_count(instruction.type):
            raise _cannot_convert(instruction)
        return converter
    if opcode in INTEGER_OPCODES and isinstance(lane, Int):
        return integer_operation(opcode, lane.bits, instruction)
    if opcode in FLOAT_OPCODES and isinstance(lane, Float):
        return float_operation(floats.binary(opcode, floats.format_of(lane)), lane, instruction)
    if opcode == "fneg" and isinstance(lane, Float):
        sign = floats.format_of(lane).sign
        return float_operation(lambda x: x ^ sign, lane, instruction)
    if opcode == "icmp" and isinstance(lane, Int | Ptr) and predicate in integers.PREDICATES:
        return comparison(predicate, lane, instruction, codecs)
    if opcode == "fcmp" and isinstance(lane, Float) and predicate in floats.PREDICATES:
        form = floats.format_of(lane)
        kernel = floats.with_fast_math(
            floats.comparison(predicate, form), instruction.flags, form, False
        )
        return lanewise(kernel, instruction.span, 1)
    name = f"{opcode} {predicate}".strip()
    raise instruction.error(f"there is no `{abridged(name)}` for the type `{abridged(type_)}`")


def lane_count(type_: Type) -> int | None:
    return type_.count if isinstance(type_, Vector) else None


def integer_operation(opcode: str, bits: int, instruction: Instruction) -> LaneOperation:
    kernel = integers.binary(opcode, bits, instruction.flags)
    apply = lanewise(kernel, instruction.span, bits, definedness.binary(opcode, bits))
    return _guard_division(apply, opcode, bits) if opcode in integers.DIVISIONS else apply


def _guard_division(divide: LaneOperation, opcode: str, bits: int) -> LaneOperation:
    """An operand that could be the fatal value is as bad as one that is."""

    def guarded(x: Integer, y: Integer) -> Scalar:
        if type(y) is Poison or (type(y) is Undefined and not y.bits):
            raise misuse(y, "the divisor")
        if type(x) is Poison and opcode[0] == "s" and y == (1 << bits) - 1:
            raise misuse(x, "the number that is divided by −1")
        return divide(0 if y == 0 and type(x) is not int else x, y)

    return guarded


def float_operation(
    kernel: Callable[..., int], type_: Float, instruction: Instruction
) -> LaneOperation:
    checked = floats.with_fast_math(kernel, instruction.flags, floats.format_of(type_), True)
    return lanewise(checked, instruction.span, type_.bits)


def comparison(
    predicate: str, type_: Int | Ptr, instruction: Instruction, codecs: Codecs
) -> LaneOperation:
    layout = codecs.sizes.datalayout
    bits = type_.bits if isinstance(type_, Int) else layout.pointer(type_.space).index_bits
    kernel = integers.comparison(predicate, bits, "samesign" in instruction.flags)
    compare = lanewise(kernel, instruction.span, 1, definedness.comparison(predicate, bits))
    if isinstance(type_, Int):
        return compare
    mask = (1 << bits) - 1
    return lambda x, y: compare(
        x.address & mask if type(x) is Address else x, y.address & mask if type(y) is Address else y
    )


def _bitcast(instruction: Instruction, codecs: Codecs) -> Operation:
    """The language reference defines it as a store and a load."""
    old, new = instruction.operands[0].type, instruction.type

    def shape(type_: Type) -> tuple[int, Ptr | None]:
        lane = lane_type(type_)
        if not isinstance(lane, Int | Float | Ptr):
            raise _cannot_convert(instruction)
        bits = (lane_count(type_) or 1) * codecs.sizes.bits(lane)
        return bits, lane if type(lane) is Ptr else None

    if shape(old) != shape(new):
        raise _cannot_convert(instruction)
    if lane_count(old) == lane_count(new):
        return lambda value: value
    (size, _, write), read = codecs[old], codecs[new].read

    def reinterpret(value: Value) -> Value:
        scratch = Storage(size)
        write(scratch, 0, value)
        return read(scratch, 0)

    return reinterpret


def _cannot_convert(instruction: Instruction) -> Exception:
    old, new = abridged(instruction.operands[0].type), abridged(instruction.type)
    return instruction.error(f"`{instruction.opcode}` cannot convert `{old}` to `{new}`")
