"""The interface to LLVM, on a build that has Clang but no `opt`, and one code generator."""

from collections.abc import Sequence
from functools import cached_property

from irlab.errors import InputError
from irlab.ir.module import Module
from irlab.llvm.backend import Backend, ClangOutput, PassReport, Pipeline, Program
from irlab.llvm.headers import header_arguments, header_folders
from irlab.llvm.refusals import unknown_target
from irlab.llvm.wasm.cc1 import cc1
from irlab.llvm.wasm.tools import Tools
from irlab.result import Listing
from irlab.sizes.targets import DEFAULT_TRIPLE

HOST = "wasm32-unknown-wasip1"
_NO_COSTS = (
    "The LLVM in this page knows no target's costs but WebAssembly's. So a native one may "
    "vectorise, unroll, inline and merge branches otherwise."
)
_CAVEATS = {
    "opt": _NO_COSTS,
    "passes": _NO_COSTS,
    "clang": _NO_COSTS,
    "abi": "The LLVM in this page generates code only for WebAssembly, so it names no registers, "
    "and cannot always say whether two signatures agree. `irlab abi` on your machine can.",
    "run": "Compiled for `wasm32` and run in your browser. There a pointer and a `long` have 4 "
    "bytes, and a stray or null pointer seldom traps: `trace` checks each access.",
}


class WasmBackend(Backend):
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._layouts: dict[str, str] = {}

    def caveat(self, command: str, level: int) -> str:
        found = _CAVEATS.get(command, "")
        return "" if found == _NO_COSTS and not level else found

    def version(self) -> str:
        return self._version

    @cached_property
    def _version(self) -> str:
        return self._tools.run(["clang", "-dumpversion"], b"").output.decode().strip()

    def datalayout_of(self, triple: str) -> str:
        """That of the module which Clang makes of no source."""
        if triple not in self._layouts:
            command = ["clang", "-cc1", "-triple", triple, "-emit-llvm", "-o", "-"]
            if not (triple and (done := self._tools.run(command, b"")).succeeded):
                raise unknown_target(triple)
            self._layouts[triple] = Module(done.output.decode()).datalayout or ""
        return self._layouts[triple]

    def verify(self, ir: str) -> None:
        cc1(self._tools, ir, DEFAULT_TRIPLE, None, ["-emit-llvm-only", "-disable-llvm-passes"])

    def optimize(self, ir: str, triple: str, datalayout: str, pipeline: Pipeline) -> PassReport:
        if pipeline.passes:
            raise InputError(
                "unsupported",
                "the LLVM in this page runs only the standard pipelines, and no pass by its name",
                "`passes` shows what each pass of a pipeline does. "
                "On your machine, `irlab opt --passes` runs the ones that you name.",
            )
        options = (word for option in pipeline.options or () for word in ("-mllvm", option))
        arguments = ["-emit-llvm", f"-O{pipeline.level}", *options]
        done = cc1(self._tools, ir, triple, datalayout, arguments)
        return PassReport(Listing(done.output.decode(), datalayout), done.messages)

    def assembly(self, ir: str, triple: str, level: int) -> str:
        raise InputError("unsupported", "the LLVM in this page prints no assembly")

    def link(self, modules: tuple[str, ...]) -> str:
        raise InputError("unsupported", "the LLVM in this page links no modules of IR")

    def host_triple(self) -> str:
        return HOST

    def host_layout(self) -> str:
        return self.datalayout_of(HOST)

    def compile(self, ir: str, level: int) -> Program:
        from irlab.llvm.wasm.program import WasmProgram

        return WasmProgram(self, self._tools, ir, level)

    def clang(
        self, source: str, language: str, triple: str, arguments: Sequence[str], timeout: float
    ) -> ClangOutput:
        """`timeout` is for a native Clang. The tools have a limit of their own."""
        with_headers = language != "ir" and "include" in source
        if with_headers:
            self._tools.unpack_headers(header_folders(language, triple))
        command = ["clang", f"--target={triple}", *header_arguments(language, triple), *arguments]
        done = self._tools.run(
            [*command, "-x", language, "-o", "-", "-"], source.encode(), with_headers
        )
        return ClangOutput(done.succeeded, done.output.decode(errors="replace"), done.messages)
