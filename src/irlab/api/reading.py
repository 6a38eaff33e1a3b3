"""Reads an input, and chooses the target that it is read for."""

import os
from collections.abc import Callable
from typing import TypeAlias

from irlab.ir.c_source import CSource
from irlab.ir.inputs import text_of
from irlab.ir.module import Module
from irlab.llvm.chosen import llvm
from irlab.sizes.datalayout import DataLayout
from irlab.sizes.rules import Sizes
from irlab.sizes.targets import DEFAULT_TRIPLE, choose_layout, spelled_out

Input: TypeAlias = str | bytes | os.PathLike[str] | CSource


def read_for_target(
    read: Callable[[str], Module], ir: Input, target: str | None, datalayout: str | None
) -> tuple[Module, Sizes]:
    """Which address space a name stands for is known only once the layout is."""
    module = read(text := text_of(ir))
    layout = layout_for(module, target, datalayout)
    if (numbered := layout.numbered(text)) != text:
        module = read(numbered)
    return module, Sizes(layout, module.definitions)


def sizes_for(module: Module | None, target: str | None, datalayout: str | None) -> Sizes:
    return Sizes(layout_for(module, target, datalayout), module.definitions if module else None)


def triple_for(module: Module, target: str | None) -> str:
    return spelled_out(target or module.triple or DEFAULT_TRIPLE)


def layout_for(
    module: Module | None, target: str | None, datalayout: str | None = None
) -> DataLayout:
    return choose_layout(module, target, datalayout, lambda triple: llvm().datalayout_of(triple))
