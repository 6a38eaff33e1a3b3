"""Before LLVM 3.7, a variadic call named a pointer to its callee's type: `i32 (i8*, ...)*`.

Since then those words mean that the call returns such a pointer. The callee's header tells which.
"""

from collections.abc import Iterator

from irlab.errors import InputError
from irlab.ir.edits import Edit, edited
from irlab.ir.instructions import Call, Operand
from irlab.ir.module import Module
from irlab.ir.tokens import Span


def without_old_calls(module: Module) -> Module:
    """Without those stars, and with a warning at the first of them."""
    if "...)*" not in module.source.text or not (stars := list(_stars(module))):
        return module
    edits = [Edit(star.start, star.end, "") for star in stars]
    updated = Module(edited(module.source.text, edits), module.prose)
    message = "this call's function type ends in a `*`, a syntax that LLVM dropped in 3.7"
    warning = stars[0].warning("old-syntax", message, "Leave out the `*`.")
    updated.diagnostics = [*module.diagnostics, warning]
    updated.translated_lines = module.translated_lines
    return updated


def _stars(module: Module) -> Iterator[Span]:
    for scope in module.scopes:
        for call in scope.instructions({"call", "invoke"}, naming={"..."}):
            if isinstance(call, Call) and _is_variadic(call.callee, module):
                at = call.callee.span.first
                if module.source.tokens[at - 3 : at] == ["...", ")", "*"]:
                    yield Span(module.source, at - 1, at)


def _is_variadic(callee: Operand, module: Module) -> bool:
    """An excerpt often lacks the header of `@printf`, so a global without one is taken to be."""
    name = callee.spelling
    function = module.functions.get(name) or module.declarations.get(name)
    try:
        return function.signature.variadic if function else not callee.local
    except InputError:
        return False
