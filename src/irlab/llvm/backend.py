"""The one interface to LLVM. `native.py` implements it with llvmlite, and `wasm/` in a page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from irlab.errors import InputError
from irlab.result import Listing

if TYPE_CHECKING:
    from irlab.ir.module import Module
    from irlab.sizes.rules import Sizes
    from irlab.values.binding import Binding


class Pipeline(NamedTuple):
    """The named passes, or else the standard ones of a level, with LLVM's command-line options."""

    level: int
    passes: tuple[str, ...] = ()
    options: tuple[str, ...] | None = None  # with `None`, nobody asks what the passes print


def pass_names(passes: Sequence[str]) -> tuple[str, ...]:
    """From a list, or from text such as `sroa,instcombine`."""
    return tuple(passes.split(",") if isinstance(passes, str) else map(str, passes))


class PassReport(NamedTuple):
    ir: Listing
    printed: str
    """Remarks, analyses and debug output."""


class ClangOutput(NamedTuple):
    succeeded: bool
    output: str
    messages: str


class Program(Protocol):
    """A compiled module."""

    outline: Module
    """Its types and the headers of its functions."""
    sizes: Sizes

    def call(self, name: str, binding: Binding, repeat: int, timeout: float) -> tuple[Any, float]:
        """The result, and the seconds of the quickest call. Changes go back into the binding."""


class Backend:
    """This one has no LLVM. Invalid IR raises `LLVMError` with the code `invalid`."""

    def caveat(self, command: str, level: int) -> str:
        """Where this command's answer may not be the native LLVM's, a sentence or two on why."""
        return ""

    def version(self) -> str:
        raise _absent("this question")

    def datalayout_of(self, triple: str) -> str:
        raise _absent("the layout of this target")

    def verify(self, ir: str) -> None:
        raise _absent("the verifier")

    def optimize(self, ir: str, triple: str, datalayout: str, pipeline: Pipeline) -> PassReport:
        raise _absent("the optimiser")

    def assembly(self, ir: str, triple: str, level: int) -> str:
        raise _absent("code generation")

    def link(self, modules: tuple[str, ...]) -> str:
        raise _absent("the linker")

    def host_triple(self) -> str:
        raise _absent("running C with Clang and the JIT")

    def host_layout(self) -> str:
        """The data layout of the code that `compile` makes."""
        raise _absent("the JIT")

    def compile(self, ir: str, level: int) -> Program:
        raise _absent("the JIT")

    def clang(
        self, source: str, language: str, triple: str, arguments: Sequence[str], timeout: float
    ) -> ClangOutput:
        """Run Clang's driver on one source, with the standard headers for it."""
        raise _absent("compiling C or C++")


def checked_level(opt: int) -> int:
    if opt not in (0, 1, 2, 3):
        raise InputError("argument", f"the optimisation level is 0, 1, 2 or 3, not {opt!r}")
    return int(opt)


def _absent(what: str) -> InputError:
    return InputError("needs-llvm", f"{what} needs LLVM, which this page has not loaded")
