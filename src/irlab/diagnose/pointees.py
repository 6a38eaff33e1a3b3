"""Typed pointers that contradict their instruction. LLVM 14 refused these, and LLVM 22 cannot."""

from irlab.errors import Diagnostic, abridged
from irlab.ir.instructions import Access, GetElementPtr, Instruction
from irlab.ir.types import Ptr, Type, lane_type, pointee_of


def pointee_mismatch(instruction: Instruction) -> Diagnostic | None:
    if isinstance(instruction, GetElementPtr):
        named, does = instruction.source_type, "steps over"
    elif isinstance(instruction, Access):
        named, does = instruction.memory_type, "accesses"
    else:
        return None
    pointee = pointee_of(lane_type(instruction.operands[0].type))
    if not pointee or _agree(named, pointee):
        return None
    named_text, pointee_text = abridged(as_written(named)), abridged(as_written(pointee))
    message = (
        f"this `{instruction.opcode}` {does} `{named_text}`, "
        f"but its pointer points to `{pointee_text}`"
    )
    hint = (
        "Up to LLVM 14 that was an error. Today the pointer's type is ignored, "
        f"so `{named_text}` alone decides which bytes are meant."
    )
    return instruction.type_span.warning("pointee-mismatch", message, hint)


def _agree(first: Type, second: Type) -> bool:
    """llvmlite mixes the two spellings, so `ptr` agrees with any pointer."""
    if isinstance(first, Ptr) and isinstance(second, Ptr) and first.pointee and second.pointee:
        return first == second and _agree(first.pointee, second.pointee)
    return first == second


def as_written(type_: Type) -> str:
    """With its stars, which are otherwise no part of a type."""
    if isinstance(type_, Ptr) and type_.pointee:
        space = f" addrspace({type_.space})" if type_.space else ""
        return f"{as_written(type_.pointee)}{space}*"
    return type_.text
