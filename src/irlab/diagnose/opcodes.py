"""The types and the flags that each opcode takes."""

import re

from irlab.errors import abridged
from irlab.ir.instructions import Branch, Call, Instruction, MemberAccess
from irlab.ir.parse.keywords import ACCESS_OPCODES, CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES
from irlab.ir.types import Float, Int, Ptr, Type, Vector, lane_type, shaped_like

_OPERAND_KINDS: dict[str, tuple[type[Type], ...]] = {
    **dict.fromkeys(INTEGER_OPCODES, (Int,)),
    **dict.fromkeys(FLOAT_OPCODES | {"fneg", "fcmp"}, (Float,)),
    "icmp": (Int, Ptr),
    "switch": (Int,),
}
_OPCODES_WITH_FLAG = {
    **dict.fromkeys(("nuw", "nsw"), ("add", "sub", "mul", "shl", "trunc", "getelementptr")),
    "exact": ("udiv", "sdiv", "lshr", "ashr"),
    "disjoint": ("or",),
    "nneg": ("zext", "uitofp"),
    "samesign": ("icmp",),
    "volatile": tuple(ACCESS_OPCODES),
}
# The intrinsics that the lessons call. LLVM takes the types from the call, whatever the suffix.
_INTRINSICS = {
    r"@llvm\.bswap(\.i\d+)?": (r"(i\d+)\(\1\)", "takes one integer, and returns the same type"),
    r"@llvm\.mem(cpy|move)\.p0\.p0\.i\d+": (
        r"void\(ptr, ptr, i\d+, (i32, )?i1\)",
        "takes two pointers, a length and an `i1`, and returns `void`",
    ),
    r"@llvm\.memset\.p0\.i\d+": (
        r"void\(ptr, i8, i\d+, (i32, )?i1\)",
        "takes a pointer, an `i8`, a length and an `i1`, and returns `void`",
    ),
}


def check_opcode(instruction: Instruction) -> None:
    opcode, types = instruction.opcode, [operand.type for operand in instruction.operands]
    for flag in instruction.flags:
        if opcode not in _OPCODES_WITH_FLAG.get(flag, (opcode,)):
            raise instruction.error(f"`{opcode}` has no flag `{flag}`")
    if opcode in _OPERAND_KINDS and not isinstance(lane_type(types[0]), _OPERAND_KINDS[opcode]):
        raise instruction.error(f"there is no `{opcode}` for the type `{abridged(types[0])}`")
    if opcode in CAST_OPCODES and not _converts(opcode, types[0], instruction.type):
        old, new = abridged(types[0]), abridged(instruction.type)
        raise instruction.error(f"`{opcode}` cannot convert `{old}` to `{new}`")
    if opcode in ("br", "select") and types and lane_type(types[0]) != Int(1):
        raise instruction.error(f"`{opcode}` tests an `i1`, not `{abridged(types[0])}`")
    if opcode == "select" and types[1] != types[2]:
        raise instruction.error("the two values of a `select` must have one type")
    if isinstance(instruction, Branch) and len(set(types)) > 1:
        raise instruction.error(f"each case must be a constant `{types[0]}`")
    if isinstance(instruction, MemberAccess) and types[1:] not in ([], [instruction.member_type]):
        member, given = abridged(instruction.member_type), abridged(types[1])
        raise instruction.error(f"that member has the type `{member}`, not `{given}`")
    if isinstance(instruction, Call):
        _check_intrinsic(instruction)


def _converts(opcode: str, old: Type, new: Type) -> bool:
    if opcode == "bitcast":
        both_or_neither = isinstance(lane_type(old), Ptr) == isinstance(lane_type(new), Ptr)
        return both_or_neither and _bits(old) == _bits(new)
    if shaped_like(old, lane_type(new)) != new:
        return False
    match opcode, lane_type(old), lane_type(new):
        case ("trunc", Int(), Int()) | ("fptrunc", Float(), Float()):
            return _bits(new) < _bits(old)
        case ("zext" | "sext", Int(), Int()) | ("fpext", Float(), Float()):
            return _bits(new) > _bits(old)
        case ("fptoui" | "fptosi", Float(), Int()) | ("uitofp" | "sitofp", Int(), Float()):
            return True
        case ("ptrtoint" | "ptrtoaddr", Ptr(), Int()) | ("inttoptr", Int(), Ptr()):
            return True
        case "addrspacecast", Ptr(), Ptr():
            return True
    return False


def _bits(type_: Type) -> int:
    """0 for a type whose size depends on the data layout."""
    lane, count = lane_type(type_), type_.count if isinstance(type_, Vector) else 1
    return count * lane.bits if isinstance(lane, Int | Float) else 0


def _check_intrinsic(call: Call) -> None:
    """Other callees may be called with the wrong types: that is valid, and undefined if it runs."""
    name, arguments = call.callee.symbol or "", [argument.type for argument in call.arguments]
    spelled = f"{call.type}({', '.join(type_.text for type_ in arguments)})"
    for pattern, (types, in_words) in _INTRINSICS.items():
        is_scalar = not isinstance(call.type, Vector) and "addrspace" not in spelled
        if is_scalar and re.fullmatch(pattern, name) and not re.fullmatch(types, spelled):
            raise call.error(f"`{name}` {in_words}")
    if name.startswith("@llvm.bswap") and _bits(lane_type(call.type)) % 16:
        raise call.error(f"`{name}` swaps an even number of bytes")
