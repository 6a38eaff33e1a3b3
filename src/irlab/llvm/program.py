"""A module that is compiled in the worker, and calls of its functions."""

import itertools
import weakref
from functools import partial
from typing import Any

from irlab.ir.module import Module
from irlab.ir.signature import Signature
from irlab.ir.types import VOID
from irlab.llvm.entry import read_outline, trampoline
from irlab.llvm.messages import Call, Compiled
from irlab.llvm.process import Worker, shared
from irlab.llvm.transfer import Transfer
from irlab.sizes.rules import Sizes
from irlab.values.binding import Binding
from irlab.values.encoding import decode, plain_reader

_KEPT_STATELESS_MODULES = 64
_numbers = itertools.count()


class NativeProgram:
    def __init__(self, ir: str, level: int) -> None:
        self._ir, self._level, self._number = ir, level, next(_numbers)
        self._trampolines: dict[str, str] = {}
        weakref.finalize(self, shared.release, self._number)
        with shared as worker:
            compiled = self._load(worker)
        self.outline, self.sizes = read_outline(compiled.outline, compiled.datalayout)

    def _load(self, worker: Worker) -> Compiled:
        stateless = [number for number in worker.loaded if number not in worker.pinned]
        worker.released.extend(stateless[:-_KEPT_STATELESS_MODULES])
        compiled: Compiled = worker.ask("load", self._number, self._ir, self._level)
        worker.loaded[self._number] = None
        self._symbols, self._has_state = compiled.symbols, compiled.has_state
        if compiled.has_state:
            worker.pinned.add(self._number)
        return compiled

    def call(self, name: str, binding: Binding, repeat: int, timeout: float) -> tuple[Any, float]:
        signature = self.outline.functions[name].signature
        position = list(self.outline.functions).index(name)
        with shared as worker, Transfer(worker, binding) as transfer:
            if self._number not in worker.loaded:
                self._load(worker)
            worker.loaded[self._number] = worker.loaded.pop(self._number)
            if name not in self._trampolines:
                self._trampolines[name] = _trampoline_module(signature, self.sizes)
            call = Call(self._number, position, self._trampolines[name], *transfer.send(), repeat)
            returned = worker.ask("call", call, timeout=timeout, running=name)
            transfer.write_back(returned, partial(self._is_never_written, worker, name))
            pointer = partial(transfer.pointer_at, returned.addresses, self._symbols)
            contents = [returned.frame, *(region.data for region in binding.regions[1:])]
            readers = [plain_reader(data, self.sizes, pointer) for data in contents]
            binding.update_boxes(self.sizes, readers.__getitem__)
            if not self._has_state and not binding.foreign:  # else another may own the block
                transfer.free_results()
            is_void = signature.result == VOID
            result = None if is_void else decode(signature.result, self.sizes, readers[0])
            if transfer.met_foreign_pointer:  # it may point into this module's code
                worker.pinned.add(self._number)
        return result, returned.seconds

    def _is_never_written(self, worker: Worker, function: str, parameter: str) -> bool:
        """Whether LLVM's optimiser can prove that no store goes through this parameter."""
        position = list(self.outline.functions).index(function)
        optimized = Module(worker.ask("infer_attributes", self._ir))
        before = self.outline.functions[function].signature.parameters
        after = list(optimized.functions.values())[position].signature.parameters
        return any(
            old.name == parameter and new.attributes.words.keys() & {"readonly", "readnone"}
            for old, new in zip(before, after, strict=False)
        )


def _trampoline_module(signature: Signature, sizes: Sizes) -> str:
    definitions = [f"{name} = type {body}" for name, body in sizes.definitions.items()]
    return "\n".join([*definitions, trampoline(signature, sizes)])
