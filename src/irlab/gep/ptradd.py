"""Rewrites every GEP of a module to `getelementptr i8` with one index, and nothing else."""

from collections import defaultdict
from collections.abc import Iterable

from irlab.errors import InputError
from irlab.gep.byte_form import ByteOffset
from irlab.gep.explained import Gep
from irlab.ir.edits import Edit, edited
from irlab.ir.instructions import Operand
from irlab.ir.module import Module
from irlab.sizes.datalayout import DataLayout


def to_byte_form(module: Module, geps: Iterable[Gep], datalayout: DataLayout) -> str:
    """`geps` are all those of the module."""
    taken: dict[str | None, set[str]] = defaultdict(set)
    for scope in module.scopes:
        taken[scope.bare_name] |= scope.local_names()
    edits: list[Edit] = []
    declarations = set()
    # By where they end, so that a GEP inside another's index is rewritten first.
    for gep in sorted(geps, key=lambda gep: gep.instruction.span.stop):
        offset = _rewrite(gep, module.source.text, edits, taken[gep.function])
        vscale = f"@llvm.vscale.i{gep.walk.index_bits}"
        if offset.uses_vscale and vscale not in module.declarations:
            declarations.add(f"declare i{gep.walk.index_bits} {vscale}()")

    # Byte offsets hold for one layout only, so the module must name it.
    line = f'target datalayout = "{datalayout.text}"'
    edits += [Edit(span.start, span.end, line) for span in module.datalayout_lines]
    text = edited(module.source.text, edits).strip("\n")
    lines = [text] if module.datalayout_lines else [line, text]
    return "\n".join([*lines, *sorted(declarations), ""])


def _rewrite(gep: Gep, text: str, edits: list[Edit], taken: set[str]) -> ByteOffset:
    """Adds to `edits`, and takes over those of them that lie in this GEP's indices."""
    instruction, base = gep.instruction, gep.instruction.base
    inner: list[Edit] = []
    while edits and edits[-1].start >= base.span.end:
        inner.append(edits.pop())

    def value_text(index: Operand) -> str:
        return edited(text, inner, index.value_span.start, index.value_span.end)

    try:
        offset = ByteOffset(gep.walk, gep.sizes, value_text, taken)
    except InputError as error:
        raise InputError.of(error.diagnostic, instruction.opcode_span.place) from None
    if offset.instructions:
        start = instruction.span.start
        before = text[max(0, start - 40) : start].rpartition("\n")[2]
        separator = "\n" + ("  " if before.strip() else before)
        edits.append(Edit.insert(start, separator.join([*offset.instructions, ""])))
    edits.append(Edit(instruction.type_span.start, base.value_span.start, f"i8, {base.type} "))
    edits.append(Edit(base.span.end, instruction.operands[-1].span.end, f", {offset.operand}"))
    return offset
