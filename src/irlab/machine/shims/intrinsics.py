"""Finds the function that an arithmetic intrinsic stands for, and fits it to a call's types."""

import re
from functools import partial, reduce

from irlab.ir.instructions import Call, Instruction
from irlab.ir.types import Float, Int, Struct, Type, Vector, lane_type
from irlab.machine.memory.codec import Codecs
from irlab.machine.memory.values import LaneOperation, Operation
from irlab.machine.ops import floats
from irlab.machine.ops.arithmetic import float_operation, integer_operation, lane_count
from irlab.machine.ops.lanes import each_lane, lanewise
from irlab.machine.shims import float_intrinsics, integer_intrinsics, maths
from irlab.sizes.rules import signed

_TYPE_SUFFIXES = re.compile(r"(\.((nx)?v\d+)?(i\d+|b?f\d+|ppcf128|p\d+\w*))+$")
_WITH_OVERFLOW = re.compile(r"([su])(add|sub|mul)\.with\.overflow")
_REDUCTIONS = {"fmax": "maxnum", "fmin": "minnum", "fmaximum": "maximum", "fminimum": "minimum"}
_RENAMED = {"fmod": "frem", "fmin": "minnum", "fmax": "maxnum", "scalbn": "ldexp"}
# C's names. We do not model `errno`, which is all that sets them apart from the intrinsics.
_FROM_C = {
    name + suffix: _RENAMED.get(name, name)
    for name in (
        *("sqrt", "fabs", "fma", "copysign", "ldexp", *_RENAMED, *maths.KERNELS),
        *("floor", "ceil", "trunc", "round", "rint", "nearbyint", *float_intrinsics.TO_INTEGER),
    )
    for suffix in ("", "f", "l")
}


def stem(name: str) -> str:
    """`@llvm.smax.v4i32` is `llvm.smax`."""
    return _TYPE_SUFFIXES.sub("", name[1:]) if name.startswith("@llvm.") else name[1:]


def arithmetic(name: str, call: Call, codecs: Codecs) -> Operation | None:
    """`None` unless there is such an intrinsic for the types in this call."""
    types = [operand.type for operand in call.arguments]
    if not types:
        return None
    if name in ("abs", "labs", "llabs") and types == [call.type]:
        absolute = scalar("abs", [call.type, Int(1)], call.type, call)
        return absolute and (lambda x: absolute(x, 1))
    if not name.startswith("llvm.") and name not in _FROM_C:
        return None
    name = _FROM_C.get(name) or name.removeprefix("llvm.")
    if name.startswith("vector.reduce."):
        return _reduction(name.removeprefix("vector.reduce."), types, call)
    if match := _WITH_OVERFLOW.fullmatch(name):
        return _with_overflow(match[1], match[2], types, call, codecs)
    count, first, *others = map(lane_count, (call.type, *types))
    if first != count or any(other not in (count, None) for other in others):
        return None
    apply = scalar(name, list(map(lane_type, types)), lane_type(call.type), call)
    return each_lane(apply, count) if apply and count else apply


def scalar(name: str, types: list[Type], result: Type, call: Instruction) -> LaneOperation | None:
    first = types[0]
    if isinstance(first, Int) and isinstance(result, Int) and name in integer_intrinsics.KERNELS:
        count, kernel = integer_intrinsics.KERNELS[name]
        wanted = [first, Int(1)] if name in ("abs", "ctlz", "cttz") else [first] * count
        if types != wanted or (result != first and name[1:] != "cmp"):
            return None
        sized, mask = partial(kernel, first.bits), (1 << result.bits) - 1
        rule = integer_intrinsics.on_undefined(name, sized)
        return lanewise(lambda *operands: sized(*operands) & mask, call.span, result.bits, rule)
    if not isinstance(first, Float):
        return None
    form = floats.format_of(first)
    # Python's `math` has too few digits for the wider types.
    kernels = float_intrinsics.KERNELS | (maths.KERNELS if first.bits <= 64 else {})
    if name in kernels:
        count, kernel = kernels[name]
        fits = types == [result] * count
        return float_operation(partial(kernel, form), first, call) if fits else None
    if name in float_intrinsics.WITH_EXPONENT and types == [result, Int(32)]:
        scale = float_intrinsics.WITH_EXPONENT[name]
        return lanewise(lambda x, power: scale(form, x, signed(power, 32)), call.span, first.bits)
    if name in float_intrinsics.TO_INTEGER and len(types) == 1:
        whole = scalar(float_intrinsics.TO_INTEGER[name], types, first, call)
        fitted = scalar("fptosi.sat", types, result, call)  # what does not fit may give anything
        return whole and fitted and (lambda x: fitted(whole(x)))
    if name == "is.fpclass" and types[1:] == [Int(32)] and result == Int(1):
        return lanewise(partial(float_intrinsics.in_class, form), call.span, 1)
    if name in ("fptosi.sat", "fptoui.sat") and len(types) == 1 and isinstance(result, Int):
        convert = partial(float_intrinsics.saturated, form, result.bits, name == "fptosi.sat")
        return lanewise(convert, call.span, result.bits)
    return None


def combiner(name: str, lane: Type, call: Instruction) -> LaneOperation | None:
    """What joins two values in a reduction, or in an `atomicrmw`."""
    if isinstance(lane, Int) and name in ("add", "sub", "mul", "and", "or", "xor"):
        return integer_operation(name, lane.bits, call)
    if isinstance(lane, Float) and name in ("fadd", "fsub", "fmul"):
        return float_operation(floats.binary(name, floats.format_of(lane)), lane, call)
    return scalar(_REDUCTIONS.get(name, name), [lane, lane], lane, call)


def _reduction(name: str, types: list[Type], call: Instruction) -> Operation | None:
    *start, vector = types
    if not isinstance(vector, Vector) or vector.element != call.type:
        return None
    combine = combiner(name, call.type, call)
    if combine is None or start != ([call.type] if name in ("fadd", "fmul") else []):
        return None
    return lambda *operands: reduce(combine, operands[:-1] + operands[-1])


def _with_overflow(
    sign: str, opcode: str, types: list[Type], call: Instruction, codecs: Codecs
) -> Operation | None:
    lane, count = lane_type(types[0]), lane_count(types[0])
    pair = Struct([types[0], Vector(count, Int(1)) if count else Int(1)])
    if not isinstance(lane, Int) or types != [types[0]] * 2 or codecs.sizes.body(call.type) != pair:
        return None
    test = partial(integer_intrinsics.overflows, sign, opcode, lane.bits)
    of_lanes = [integer_operation(opcode, lane.bits, call), lanewise(test, call.span, 1)]
    halves = [each_lane(half, count) if count else half for half in of_lanes]
    return lambda x, y: codecs.assemble(pair, [half(x, y) for half in halves])
