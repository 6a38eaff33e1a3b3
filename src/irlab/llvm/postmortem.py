"""Says what happened to a worker that died."""

import signal

from irlab.errors import IrlabError, RunError
from irlab.llvm.refusals import gave_up

_BAD_MEMORY = (
    "it touched memory that is not its own (segmentation fault)",
    "Look for a null or stray pointer, an index out of range, a reached `unreachable`, or endless "
    "recursion. Pass an array itself: its address means nothing in the process where this runs.",
)
_TRAP = (
    "it hit a trap or an illegal instruction",
    "Look for `llvm.trap` or a reached `unreachable`.",
)
_ARITHMETIC = (
    "it made an integer division by zero, or one that overflows",
    "Both are undefined behaviour in `sdiv`, `udiv`, `srem` and `urem`.",
)
_ABORT = "it called `abort`, or the C library found its heap damaged", ""
_SIGNALS = {
    "SIGSEGV": _BAD_MEMORY,
    "SIGBUS": _BAD_MEMORY,
    "SIGFPE": _ARITHMETIC,
    "SIGILL": _TRAP,
    "SIGTRAP": _TRAP,
    "SIGABRT": _ABORT,
}
_WINDOWS_STATUSES = {
    0xC0000005: _BAD_MEMORY,
    0xC00000FD: _BAD_MEMORY,
    0xC0000094: _ARITHMETIC,
    0xC0000095: _ARITHMETIC,
    0xC000001D: _TRAP,
    0x80000003: _TRAP,
    0xC0000409: _ABORT,
}


def cause_of_death(status: int, printed: str, function: str | None) -> IrlabError:
    """`function` is the one that was running, if any."""
    names = {-member.value: member.name for member in signal.Signals}
    name = names.get(status, f"status {status}")
    if function is None:
        return gave_up(name, printed)
    if known := _SIGNALS.get(name) or _WINDOWS_STATUSES.get(status):
        what, hint = known
        return RunError("crash", f"`{function}` crashed with {name}: {what}", hint)
    if status < 0:
        return RunError("crash", f"`{function}` was ended by {name}")
    return RunError("exit", f"`{function}` called `exit` with status {status}, and never returned")
