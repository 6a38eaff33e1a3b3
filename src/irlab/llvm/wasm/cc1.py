"""Clang's front end stands in for `opt` and `llc`: it parses, verifies and optimises IR."""

import re
from collections.abc import Sequence

from irlab.errors import IrlabError, LLVMError
from irlab.llvm.refusals import check_no_nul, gave_up, parse_error, unknown_target
from irlab.llvm.wasm.tools import Finished, Tools

_TARGET_LINE = re.compile(r'\btarget[ \t]+(triple|datalayout)[ \t]*=[ \t]*"[^"\n]*"')
_REFUSED = re.compile(r"error: invalid LLVM IR input: (.*)\n1 error generated", re.DOTALL)
# What llvmlite's pipelines have. Clang's front end alone would leave these out.
_TUNING = {
    "-O1": ("-funroll-loops", "-vectorize-loops"),
    "-O2": ("-vectorize-loops", "-vectorize-slp"),
    "-O3": ("-vectorize-loops", "-vectorize-slp"),
}


def cc1(
    tools: Tools, ir: str, triple: str, datalayout: str | None, arguments: Sequence[str]
) -> Finished:
    """With a `datalayout`, the module gets it and the triple in place of its own."""
    check_no_nul(ir)
    header = ""
    if datalayout is not None:
        target = {"triple": triple, "datalayout": datalayout}
        header = f'target datalayout = "{datalayout}"\n'
        ir = header + _TARGET_LINE.sub(lambda m: f'target {m[1]} = "{target[m[1]]}"', ir)
    tuning = [flag for argument in arguments for flag in _TUNING.get(argument, ())]
    command = ["clang", "-cc1", "-triple", triple, "-w", *arguments, *tuning]
    done = tools.run([*command, "-x", "ir", "-o", "-", "<string>"], ir.encode())
    if not done.succeeded:
        raise _refusal(done.messages, triple, ir, header.count("\n"))
    return done


def _refusal(messages: str, triple: str, ir: str, added_lines: int) -> IrlabError:
    if messages.startswith("error: unknown target triple"):
        return unknown_target(triple)
    if refused := _REFUSED.search(messages):
        return LLVMError("invalid", refused[1].strip())
    if re.match(r"<string>:\d+:\d+: error", messages):
        return parse_error(messages, ir, added_lines)
    return gave_up("status 1", messages)
