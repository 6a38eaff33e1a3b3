"""What LLVM refuses, as errors that read the same from either backend."""

import re
from collections.abc import Sequence

from irlab.errors import InputError, LLVMError, Place, abridged

_PARSE_ERROR = re.compile(r"<string>:(\d+):(\d+): error: (.*)")
_LONGEST_EXCERPT = 110
_LONGEST_REPORT = 2000


def check_no_nul(text: str) -> None:
    """llvmlite passes a C string, which would end at a NUL without a word."""
    if "\0" in text:
        line = Place(text.count("\n", 0, text.index("\0")) + 1)
        raise InputError("syntax", "the IR holds a NUL character", "Is it bitcode?", line)


def parse_error(report: str, parsed: str, added_lines: int) -> LLVMError:
    """The line is quoted from the text that was `parsed`, since the report expands its tabs."""
    match = _PARSE_ERROR.search(report)
    if not match:
        return LLVMError("invalid", report.strip())
    line, column = [*parsed.split("\n"), ""][int(match[1]) - 1].encode(), int(match[2]) - 1
    line = line.replace(b"\t", b" ")
    before = line[:column].decode(errors="replace").lstrip()[-_LONGEST_EXCERPT:]
    after = line[column:].decode(errors="replace").rstrip()[:_LONGEST_EXCERPT]
    place = Place(int(match[1]) - added_lines, before, after[:1], after[1:])
    return LLVMError("invalid", match[3], place=place)


def unknown_target(triple: str) -> InputError:
    return InputError(
        "target",
        f"LLVM has no target for the triple `{abridged(triple)}`",
        "A triple looks like `x86_64-unknown-linux-gnu`, `i686-pc-windows-msvc` or `avr`.",
    )


def gave_up(how: str, printed: str) -> LLVMError:
    """For an LLVM that ended with a fatal error, a failed assertion or a crash."""
    report = printed.strip()[-_LONGEST_REPORT:]
    if "Broken module" in report or "Broken function" in report:
        return LLVMError("invalid", re.split("LLVM ERROR|fatal error", report)[0].strip())
    hint = ""
    if "Cannot select" in report or "Do not know how" in report:
        hint = "The IR uses an intrinsic or a type that this target does not have."
    return LLVMError("llvm-abort", f"LLVM gave up ({how}). {report}".strip(), hint)


def foreign_layout(triple: str, differences: Sequence[str], hint: str) -> InputError:
    target = f"`{triple}`" if triple else "another data layout"
    message = f"this module was made for {target}, and cannot run here: "
    return InputError("foreign-layout", message + "; ".join(differences[:3]), hint)


def unresolved(symbols: Sequence[str]) -> LLVMError:
    hint = "The JIT finds only what the module defines and what the C library has."
    if any(name.startswith(("_Z", "__cxa_", "__gxx_")) for name in symbols):
        hint += " It has no C++ library, not even `new`; `trace` models the common parts."
    listed = ", ".join(f"`@{name}`" for name in symbols[:5])
    return LLVMError("unresolved-symbol", f"nothing defines {listed}", hint)
