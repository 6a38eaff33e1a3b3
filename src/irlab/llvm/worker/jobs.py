"""Parsing, optimising and code generation."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite.binding.newpassmanagers import NewPassManager

from irlab.errors import LLVMError
from irlab.llvm.refusals import check_no_nul, parse_error, unknown_target
from irlab.llvm.worker.pass_names import method_for

_ASSEMBLER_NOISE = re.compile(r"(?m)^(\s+\.|\.Lfunc_|\s*[#;]|\s*$).*\n")


@cache
def register_targets() -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()


def target_machine(triple: str) -> Any:
    register_targets()
    try:
        target = llvm.Target.from_triple(triple)
    except RuntimeError:
        raise unknown_target(triple) from None
    return target.create_target_machine(codemodel="default")


@contextmanager
def parsed(text: str, datalayout: str | None = None) -> Iterator[Any]:
    """A verified module, in a context of its own so that type names stay as they are."""
    with llvm.create_context() as context, parse(text, context, datalayout) as module:
        yield module


def parse(text: str, context: Any, datalayout: str | None = None) -> Any:
    """`datalayout` applies unless the text has its own. The parser needs it for alignments."""
    header = "" if datalayout is None else f'target datalayout = "{datalayout}"\n'
    check_no_nul(text)
    try:
        module = llvm.parse_assembly(header + text, context)
    except RuntimeError as error:
        raise parse_error(str(error), header + text, header.count("\n")) from None
    try:
        module.verify()  # optimising unverified IR can hang
    except RuntimeError as error:
        module.close()
        raise LLVMError("invalid", str(error).strip()) from None
    return module


def run_passes(module: Any, machine: Any, level: int, passes: tuple[str, ...] = ()) -> None:
    """The named passes, or else the standard pipeline. A manager cannot be run twice."""
    tuning = llvm.create_pipeline_tuning_options(level)
    tuning.slp_vectorization = level >= 2  # as in `opt`; the builder copies this when it is made
    with tuning, llvm.create_pass_builder(machine, tuning) as builder:
        manager = llvm.ModulePassManager() if passes else builder.getModulePassManager()
        for name in passes:
            getattr(manager, method_for(name))()
        manager.run(module, builder)
        # `close()` finds an empty `_dispose` first, and so leaks the whole pipeline.
        NewPassManager._dispose(manager)
        manager.detach()


def verify(text: str) -> None:
    with parsed(text):
        pass


def optimize(text: str, triple: str, datalayout: str, level: int, passes: tuple[str, ...]) -> str:
    with parsed(text, datalayout) as module, target_machine(triple) as machine:
        module.triple, module.data_layout = triple, datalayout
        run_passes(module, machine, level, passes)
        return str(module)


def assembly(text: str, triple: str, level: int) -> str:
    with target_machine(triple) as machine, parsed(text, str(machine.target_data)) as module:
        module.triple, module.data_layout = triple, str(machine.target_data)
        run_passes(module, machine, level)
        return _ASSEMBLER_NOISE.sub("", machine.emit_assembly(module))


def link(texts: tuple[str, ...]) -> str:
    with llvm.create_context() as context, parse(texts[0], context) as module:
        for text in texts[1:]:
            with parse(text, context) as other:
                module.link_in(other, preserve=True)
        return str(module)


def datalayout_of(triple: str) -> str:
    with target_machine(triple) as machine:
        return str(machine.target_data)


def optimize_with_options(options: tuple[str, ...], *arguments: Any) -> str:
    """Options hold for a whole process, and some cannot be reset: see `serve`."""
    for option in options:
        llvm.set_option("irlab", option)
    return optimize(*arguments)


def version() -> str:
    return ".".join(map(str, llvm.llvm_version_info))


JOBS: list[Callable[..., object]] = [
    verify,
    optimize,
    assembly,
    link,
    datalayout_of,
    optimize_with_options,
    version,
]
