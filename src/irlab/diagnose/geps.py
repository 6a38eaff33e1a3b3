"""Walks a scope's GEPs, and checks each."""

from collections.abc import Iterator, Sequence

from irlab.diagnose.bounds import gep_out_of_bounds, widest_accesses
from irlab.diagnose.indices import changed_index, missing_zero, zero_behind_error
from irlab.diagnose.names import check_operand_type
from irlab.diagnose.objects import Objects
from irlab.diagnose.pointees import pointee_mismatch
from irlab.errors import Diagnostic, InputError
from irlab.gep.chains import sum_chains
from irlab.gep.explained import Gep
from irlab.gep.source_names import SourceNames
from irlab.gep.walk import walk
from irlab.ir.function import Scope
from irlab.sizes.rules import Sizes

_MISFITS = ("struct-index-not-constant", "struct-index-not-i32", "field-out-of-range")


def walk_geps(
    scope: Scope, sizes: Sizes, errors: list[Diagnostic], names: SourceNames | None = None
) -> list[Gep]:
    """The valid ones. Each of the others adds to `errors`."""
    walks = []
    for gep in scope.geps():
        if isinstance(gep, Diagnostic):
            errors.append(gep)
            continue
        try:
            walked = walk(gep, sizes)
            for operand in gep.operands:
                if operand.local:
                    check_operand_type(gep, operand, scope.definition(operand.local, gep.span))
            walks.append(walked)
        except InputError as error:
            fault = error.diagnostic
            errors.append((fault.code in _MISFITS and zero_behind_error(gep, sizes)) or fault)
            errors += filter(None, [pointee_mismatch(gep)])
    chained = zip(walks, sum_chains(scope, walks), strict=True)
    return [Gep.of(scope.bare_name, walked, chain, sizes, names) for walked, chain in chained]


def gep_warnings(geps: Sequence[Gep], objects: Objects) -> Iterator[Diagnostic]:
    known = {
        gep: its for gep in geps if (its := objects.named(gep.chain.base, gep.instruction.span))
    }
    widest = widest_accesses(known, objects)
    for gep in geps:
        yield from filter(None, (changed_index(gep, step) for step in gep.walk.steps))
        # A missing zero leads out of bounds too, and is the more helpful thing to say.
        misplaced = missing_zero(gep, known.get(gep))
        if not misplaced and gep in known:
            accessed = widest.get(gep.instruction.opcode_span, 0)
            misplaced = gep_out_of_bounds(gep, known[gep], accessed)
        yield from filter(None, (pointee_mismatch(gep.instruction), misplaced))
