"""A module that is compiled for wasm32, and calls of its functions."""

import re
import sys
from functools import partial
from typing import Any

from irlab.errors import LLVMError, RunError
from irlab.ir.module import Module
from irlab.ir.signature import Signature
from irlab.ir.types import VOID
from irlab.llvm.backend import Backend
from irlab.llvm.entry import read_outline, trampoline
from irlab.llvm.printed import for_any_processor, outline_of
from irlab.llvm.refusals import unresolved
from irlab.llvm.wasm.cc1 import cc1
from irlab.llvm.wasm.image import BASE, Image
from irlab.llvm.wasm.portability import check_portable, check_runnable
from irlab.llvm.wasm.tools import Executed, Finished, Tools
from irlab.sizes.datalayout import DataLayout
from irlab.values.binding import Binding
from irlab.values.encoding import decode, plain_reader

# The volatile load keeps the function whole, as it is for a caller in another module.
_START = """
@irlab.function = global ptr {name}
define void @irlab.start(ptr %frame) {{
  %function = load volatile ptr, ptr @irlab.function
  call void @irlab.enter(ptr %function, ptr %frame)
  ret void
}}
"""
_LINK = (
    *("wasm-ld", "<string>", "-o", "-", "--no-entry", "--no-demangle", "--strip-all"),
    *("--export=irlab.start", "--export=__wasm_call_ctors", "--export=fflush"),
    *("--stack-first", "-z", f"stack-size={BASE}"),
    "/usr/lib/wasm32-wasip1/libc-printscan-long-double.a",
    "/usr/lib/wasm32-wasip1/libc.a",
    "/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a",
)
_MISMATCH = re.compile(r"signature mismatch: (\S+)\n.* as (.*) in <string>\n.* as (.*) in ")


class WasmProgram:
    """Each call has an instance of its own, so globals and the heap start afresh."""

    def __init__(self, backend: Backend, tools: Tools, ir: str, level: int) -> None:
        triple, layout = backend.host_triple(), backend.host_layout()
        self._tools, self._level = tools, level
        self._cc1 = partial(cc1, tools, triple=triple, datalayout=layout)
        # Clang gives `main` this name on WebAssembly, if it has parameters.
        ir = for_any_processor(ir).replace("@__main_argc_argv(", "@main(")
        self._ir = self._cc1(ir, arguments=["-emit-llvm", "-disable-llvm-passes"]).output.decode()
        self.outline, self.sizes = read_outline(outline_of(self._ir), layout)
        module = Module(ir)
        if not (module.triple or "").startswith("wasm32"):
            check_runnable(module)
        if own := module.datalayout or (module.triple and backend.datalayout_of(module.triple)):
            check_portable(module, DataLayout(own), self.sizes.datalayout)

    def call(self, name: str, binding: Binding, repeat: int, timeout: float) -> tuple[Any, float]:
        signature, image = self.outline.functions[name].signature, Image(binding)
        linked = self._link(signature, BASE + len(image.data))
        late = f"{name} was stopped at the time limit of {timeout:g} s."
        call = {"base": BASE, "frame": image.mirrors[0], "repeat": repeat}
        done = self._tools.execute(
            linked.output, bytes(image.data), {**call, "seconds": timeout, "late": late}
        )
        sys.stdout.write(done.printed)
        _check_returned(name, done, linked.messages)
        contents = image.write_back(done.image)
        readers = [plain_reader(data, self.sizes, image.pointer_at) for data in contents]
        binding.update_boxes(self.sizes, readers.__getitem__)
        is_void = signature.result == VOID
        return None if is_void else decode(signature.result, self.sizes, readers[0]), done.seconds

    def _link(self, signature: Signature, globals_at: int) -> Finished:
        entry = trampoline(signature, self.sizes) + _START.format(name=signature.name)
        arguments = ["-emit-obj", f"-O{self._level}", "-ffunction-sections", "-fdata-sections"]
        compiled = self._cc1(self._ir + entry, arguments=arguments)
        linked = self._tools.run([*_LINK, f"--global-base={globals_at}"], compiled.output)
        if missing := re.findall(r"undefined symbol: (.+)", linked.messages):
            raise unresolved(list(dict.fromkeys(missing)))
        if not linked.succeeded:
            raise LLVMError("llvm", f"linking for `wasm32` failed: {linked.messages.strip()}")
        return linked


def _check_returned(name: str, done: Executed, link_warnings: str) -> None:
    if done.status is not None:
        message = f"`{name}` called `exit` with status {done.status}, and never returned"
        raise RunError("exit", message)
    if not done.trap:
        return
    hint = "`trace` finds the line, and says what went wrong there."
    # The linker leads a call of the wrong type to a trap.
    if mismatch := _MISMATCH.search(link_warnings):
        hint = (
            f"This IR has `@{mismatch[1]}` as `{mismatch[2]}`, and the C library as "
            f"`{mismatch[3]}`: here `size_t`, `long` and pointers have 32 bits. "
            "`trace` runs 64-bit code."
        )
    raise RunError("crash", f"`{name}` trapped on `wasm32`: {done.trap}", hint)
