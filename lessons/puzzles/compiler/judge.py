"""Runs a compiler's IR, compares it with NumPy, and draws a miss."""

from dataclasses import replace
from typing import NamedTuple

import irlab
import numpy as np
from irlab import show
from numpy.lib.array_utils import byte_bounds

from puzzles.compiler.cases import Case, numpy_reads
from puzzles.compiler.frame import compile_read
from puzzles.compiler.worked import WORKED

FAULTS = {
    "misaligned": "The load promises more alignment than its address has.",
    "out-of-bounds": "The address lies outside the view.",
}


def arguments(case):
    """What `@read` takes, starting with a fresh place for the value."""
    found = numpy_reads(case)
    out = np.zeros(1, "f8" if found is not None and found.dtype.kind == "f" else "i8")
    return out, case.view, *case.view.shape, *case.view.strides, *case.index


class Attempt(NamedTuple):
    case: Case
    ir: str
    run: object
    got: object
    wanted: object

    @property
    def agrees(self):
        return self.got == self.wanted


def attempt(stages, case):
    ir = compile_read(case.expression, case.view.dtype, stages)
    irlab.verify(ir)
    out, *rest = arguments(case)
    run, found = irlab.trace(ir, out, *rest, max_steps=2000), numpy_reads(case)
    if run.fault or run.poisoned or run.result_origin:
        got = f"a fault ({run.fault.code if run.fault else 'poison'})"
    elif any(a.object == "%out" and a.value == "undefined bits" for a in run.accesses):
        got = "undefined bits"
    else:
        got = out.item() if run.result else "IndexError"
    return Attempt(case, ir, run, got, "IndexError" if found is None else found.item())


def setting(case):
    return (
        f"`{case.expression}` at {list(case.index)}, in a view with shape "
        f"{list(case.view.shape)} and strides {list(case.view.strides)}."
    )


def over_the_view(run, reads):
    view = replace(reads[0].target, made="from the view's lowest to its highest")
    return show.touched(run, [read._replace(target=view) for read in reads])


def touched(tried):
    """The view's bytes, counted from its lowest, with those that the IR read."""
    reads = [a for a in tried.run.accesses if a.object == "%data"]
    if not reads:
        return "It reads nothing."
    return over_the_view(tried.run, reads)


def numpys_bytes(case):
    found, run = numpy_reads(case), attempt(WORKED, case).run
    if found is None:
        return "NumPy reads nothing."
    start = found.ctypes.data - byte_bounds(case.view)[0]
    read = run.accesses[0]._replace(offset=start, size=found.itemsize)
    return show.stack(
        f"NumPy reads `{found.tobytes().hex(' ')}` as a `{found.dtype.str}`:",
        over_the_view(run, [read]),
    )


def own_lines(stages, case):
    """What the reader's stages wrote. The worked ones would give answers away."""
    written = []

    def watched(stage):
        def run(*known):
            text = stage(*known)
            written.extend(filter(None, map(str.strip, text.split("\n"))))
            return text

        return run

    own = {name: watched(f) for name, f in stages.items() if f is not WORKED[name]}
    compile_read(case.expression, case.view.dtype, stages | own)
    return written


def own_code(stages, case, ir="", number=None):
    """The reader's lines, with line `number` of `ir` marked if it is one of them."""
    written = own_lines(stages, case)
    blamed = (
        [line.strip() for line in ir.split("\n")[number - 1 : number]] if number else []
    )
    marked = [line for line in blamed if line in written]
    title = (
        f"Your code wrote this, and it goes wrong at `{marked[0]}`:" if marked else ""
    )
    return show.code("\n".join(written), title or "Your code wrote:", mark=marked)


def what_went_wrong(run):
    """A line, and the reason. A fault's own message speaks of the frame's lines too."""
    origin = run.fault.origin if run.fault else run.result_origin
    if origin := origin or next((why for _, why in run.poisoned), None):
        return origin.line, f"It makes poison: {origin.message}."
    return run.fault and run.fault.line, run.fault and FAULTS.get(run.fault.code)


def miss_figure(stages, tried):
    """The code stays out of its text, by which a known mistake is recognised."""
    line, reason = what_went_wrong(tried.run)
    reads = [(a.offset, a.size) for a in tried.run.accesses if a.object == "%data"]
    pictures = show.stack(
        own_code(stages, tried.case, tried.ir, line),
        reason,
        show.columns(show.stack("Yours:", touched(tried)), numpys_bytes(tried.case)),
    )
    told = ", ".join(f"{start}..{start + size - 1}" for start, size in reads)
    return show.stack(
        setting(tried.case),
        f"Yours gives {tried.got}, and NumPy {tried.wanted}.",
        replace(pictures, text=f"Yours reads bytes: {told or 'none'}"),
    )


def refusal(stages, case, error):
    ir = compile_read(case.expression, case.view.dtype, stages)
    return show.stack(
        setting(case),
        own_code(stages, case, ir, error.diagnostic.line),
        f"The function is not valid IR: {error.diagnostic.message}",
    )


def judge(stages, cases):
    """A figure of the simplest miss, or None if there is none."""
    for case in sorted(
        cases, key=lambda c: c.view.ndim * c.view.itemsize * c.view.size
    ):
        try:
            tried = attempt(stages, case)
        except irlab.LLVMError as error:
            return refusal(stages, case, error)
        if not tried.agrees:
            return show.stack(
                "The simplest case that it misses:", miss_figure(stages, tried)
            )
