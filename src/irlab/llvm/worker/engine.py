"""Compiles modules for the host."""

import contextlib
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from irlab.ir.module import Module
from irlab.llvm.messages import Compiled, Symbol
from irlab.llvm.printed import for_any_processor, outline_of
from irlab.llvm.refusals import foreign_layout, unresolved
from irlab.llvm.worker import jobs, mlir_runtime
from irlab.sizes.compatibility import differences
from irlab.sizes.datalayout import DataLayout


@cache
def _host() -> tuple[Any, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    # Code generation calls into this for the likes of `sdiv i128`, where the system has it.
    with contextlib.suppress(RuntimeError):
        llvm.load_library_permanently("libgcc_s.so.1")
    llvm.add_symbol("memrefCopy", mlir_runtime.MEMREF_COPY)
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.Target.from_triple(llvm.get_process_triple()), llvm.get_host_cpu_name(), features


@cache
def _host_machine() -> Any:
    """One for all modules: describing the processor takes a third of a small compile."""
    target, cpu, features = _host()
    return target.create_target_machine(cpu, features, jit=True)


@cache
def host_layout() -> str:
    return str(_host_machine().target_data)


def host_triple() -> str:
    return str(llvm.get_process_triple())


class Loaded:
    """A module's machine code, for as long as this object lives."""

    def __init__(self, text: str, level: int) -> None:
        self._engine: Any = None
        self._context = llvm.create_context()
        module = self._parse_for_host(text)
        self.outline = outline_of(str(module))
        functions = list(module.functions)
        defined = [function for function in functions if not function.is_declaration]
        may_need_symbols = len(defined) < len(functions) or any(module.global_variables)
        for number, function in enumerate(defined):
            # Any function may be asked for, so the optimiser must keep them all.
            function.linkage = "external"
            function.name = function.name or f"irlab.unnamed.{number}"
        names = [function.name for function in defined]

        # An engine owns its target machine, so it gets a spare, and its code from the shared one.
        machine = _host_machine()
        self._engine = llvm.create_mcjit_compiler(
            module, _host()[0].create_target_machine(jit=True)
        )
        if level:
            jobs.run_passes(module, machine, level)
        if may_need_symbols:
            _require_symbols(module)
        variables = list(module.global_variables)
        self.has_state = bool(variables)
        sizes = {
            symbol.name: self._engine.target_data.get_abi_size(symbol.global_value_type)
            for symbol in variables
            if symbol.name and not symbol.is_declaration  # LLVM aborts if asked for `@0`
        }
        code = machine.emit_object(module)
        self._engine.set_object_cache(getbuffer_func=lambda _: code)
        self._engine.finalize_object()
        found = ((name, self._engine.get_global_value_address(name)) for name in sizes)
        self.symbols = [Symbol(f"@{name}", at, sizes[name]) for name, at in found if at]
        self._engine.run_static_constructors()
        self.addresses = [self._engine.get_function_address(name) for name in names]

    def _parse_for_host(self, text: str) -> Any:
        module = jobs.parse(text, self._context, host_layout())
        triple = _host()[0].triple
        foreign = module.triple not in ("", "unknown-unknown-unknown", triple)
        if foreign or module.data_layout != host_layout():
            with module:
                text = _printed_for_host(text, module, module.triple if foreign else "")
                if module.triple.split("-")[0] != triple.split("-")[0]:
                    text = for_any_processor(text)
            self._context.close()
            self._context = llvm.create_context()
            module = jobs.parse(text, self._context)
        module.triple, module.data_layout = triple, host_layout()
        return module

    def __del__(self) -> None:
        if self._engine is not None:
            self._engine.close()
        self._context.close()


def _printed_for_host(text: str, parsed: Any, foreign_triple: str) -> str:
    """Raises unless the module means on the host what it means under its own layout."""
    module, host = Module(text), DataLayout(host_layout())
    triple = foreign_triple or llvm.get_process_triple()
    own = DataLayout(module.datalayout or jobs.datalayout_of(triple))
    printed = str(parsed)
    if "addrspace" in text and differences(module := Module(own.numbered(text)), own, host):
        # The host has pointers of one size. Those of another may fold away under their own layout.
        with jobs.parsed(text, own.text) as folded:
            folded.data_layout = own.text
            jobs.run_passes(folded, _host_machine(), 0, ("sroa", "instcombine"))
            module = Module(printed := str(folded))
    if found := differences(module, own, host):
        hint = "Remove its `target` lines to run it with the host's layout."
        raise foreign_layout(foreign_triple, found, hint)
    return printed


def _require_symbols(module: Any) -> None:
    if not _unresolved(module):
        return
    jobs.run_passes(module, _host_machine(), 0, ("strip-dead-prototypes",))  # unused ones may stay
    if missing := _unresolved(module):
        raise unresolved(missing)


def _unresolved(module: Any) -> list[str]:
    """MCJIT would resolve these to address 0."""

    def is_intrinsic(symbol: Any) -> bool:
        # The parser gives attributes to the intrinsics that it knows.
        return symbol.name.startswith("llvm.") and symbol.is_function and any(symbol.attributes)

    return [
        symbol.name
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration
        and symbol.linkage != llvm.Linkage.external_weak
        and not is_intrinsic(symbol)
        and not llvm.address_of_symbol(symbol.name.lstrip("\1"))
    ]


loaded: dict[int, Loaded] = {}


@cache
def _provide_bfloat() -> Loaded:
    module = Loaded(mlir_runtime.TRUNCATE_TO_BFLOAT, 0)
    llvm.add_symbol("__truncsfbf2", module.addresses[0])
    return module


def load(number: int, text: str, level: int) -> Compiled:
    if "bfloat" in text:
        _provide_bfloat()
    module = loaded[number] = Loaded(text, level)
    return Compiled(module.outline, host_layout(), module.has_state, module.symbols)


def unload(numbers: list[int]) -> None:
    for number in numbers:
        loaded.pop(number, None)


def infer_attributes(text: str) -> str:
    """The module with what the optimiser can prove of its functions, in their order."""
    with jobs.parsed(text, host_layout()) as module:
        for function in module.functions:
            function.linkage = "external"
        jobs.run_passes(module, _host_machine(), 1)
        return str(module)


JOBS: list[Callable[..., object]] = [load, host_layout, host_triple, infer_attributes]
