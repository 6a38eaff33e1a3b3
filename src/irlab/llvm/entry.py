"""How either backend enters compiled code: LLVM, and not the caller, knows the convention."""

from functools import lru_cache

from irlab.ir.module import Module
from irlab.ir.signature import Signature
from irlab.ir.types import VOID
from irlab.sizes.datalayout import DataLayout
from irlab.sizes.rules import Sizes
from irlab.values.binding import frame_offsets


@lru_cache(maxsize=32)
def read_outline(outline: str, datalayout: str) -> tuple[Module, Sizes]:
    module = Module(outline)
    return module, Sizes(DataLayout(datalayout, "the host"), module.definitions)


def trampoline(signature: Signature, sizes: Sizes) -> str:
    """`@irlab.enter`, which takes the arguments from a frame and leaves the result there."""
    lines, passed = [], []
    placed = zip(signature.parameters, frame_offsets(signature, sizes), strict=False)
    for number, (parameter, offset) in enumerate(placed):
        lines.append(f"%at{number} = getelementptr i8, ptr %frame, i64 {offset}")
        lines.append(f"%arg{number} = load {parameter.type}, ptr %at{number}, align 1")
        passed.append(" ".join([parameter.type.text, *parameter.passing, f"%arg{number}"]))
    types = [parameter.type.text for parameter in signature.parameters]
    listed = ", ".join([*types, "..."] if signature.variadic else types)
    callee = f"{signature.convention} {signature.result} ({listed}) %function"
    call = f"call {callee}({', '.join(passed)})"
    if signature.result == VOID:
        lines.append(call)
    else:
        lines += [f"%result = {call}", f"store {signature.result} %result, ptr %frame, align 1"]
    header = "define void @irlab.enter(ptr %function, ptr %frame) {"
    return "\n".join([header, *lines, "ret void", "}"])
