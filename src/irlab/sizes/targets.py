"""Chooses the data layout for a question. The host never has a say."""

import json
import os
import re
from collections.abc import Callable
from functools import cache

from irlab.ir.module import Module
from irlab.sizes.datalayout import DataLayout

DEFAULT_TRIPLE = "x86_64-unknown-linux-gnu"
ASSUMED = "x86-64 Linux (the default)"
TABLE = os.path.join(os.path.dirname(__file__), "targets.json")
# The systems that change a layout, in the vendor's place.
_NO_VENDOR = re.compile(
    r"^(\w+)-(?=windows|mingw32|cygwin|macos|darwin|emscripten|linux-\w+[xn]32$)"
)


@cache
def known_targets() -> dict[str, str]:
    """Data layouts by triple, as `scripts/targets.py` got them from LLVM."""
    with open(TABLE, encoding="utf-8") as file:
        table: dict[str, str] = json.load(file)
    return table


def spelled_out(triple: str) -> str:
    """Unlike Clang, LLVM reads a triple's parts by position: `i686-windows-msvc` is no Windows."""
    with_vendor = _NO_VENDOR.sub(r"\1-pc-", triple)
    return with_vendor.replace("-mingw32", "-windows-gnu").replace("-cygwin", "-windows-cygnus")


def choose_layout(
    module: Module | None,
    target: str | None,
    datalayout: str | None,
    ask_llvm: Callable[[str], str],
) -> DataLayout:
    """The caller's choice comes first, then the module's, then x86-64 Linux."""

    def of_triple(triple: str, origin: str) -> DataLayout:
        full = spelled_out(triple)
        return DataLayout(known_targets().get(full) or ask_llvm(full), origin, triple)

    if datalayout is not None:
        return DataLayout(datalayout) if datalayout else DataLayout("", "LLVM's default layout")
    if target is not None:
        return of_triple(target, target)
    if module:
        module.check_one_target()
    if module and module.datalayout is not None:
        return DataLayout(module.datalayout, "the module's data layout")
    if module and module.triple:
        return of_triple(module.triple, module.triple)
    return of_triple(DEFAULT_TRIPLE, ASSUMED)
