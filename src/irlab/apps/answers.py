"""Carries a command out. The answer can then be shown as a figure, as text or as JSON."""

import sys
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from irlab import api
from irlab.apps.options import TAKE_C
from irlab.diagnose.aggregates import struct_by_value
from irlab.draw import json_form
from irlab.errors import Diagnostic, InputError, IrlabError, RunError, abridged
from irlab.ir.c_source import CSource, c_or_text
from irlab.ir.paste.read import read_paste
from irlab.ir.tokens import bare
from irlab.ir.types import VOID
from irlab.llvm.chosen import llvm
from irlab.llvm.clang import clang
from irlab.result import Compilation, Listing, Result


class Answer(NamedTuple):
    shown: object
    json: Callable[[], dict[str, Any]]
    failed: bool = False
    compilation: Compilation | None = None
    """For what is shown, if that is no `Result` and so cannot say."""


def answer(
    command: str,
    text: str,
    options: Namespace,
    variables: Mapping[str, Any],
    path: str | None = None,
) -> Answer:
    """`path` is the file that the text came from."""
    given = c_or_text(text, options.language, path) if command in TAKE_C else text
    if isinstance(given, CSource):
        return _answer_c(command, given, options, variables)
    shown, json, failed, _ = _answer(command, text, options, variables)
    # LLVM's results know nothing of the paste.
    is_llvms = command in ("run", "opt", "passes")
    prose = read_paste(text).prose if is_llvms else getattr(shown, "prose", ())
    if not prose:
        return Answer(shown, json, failed)
    from irlab.draw.code import prose_figure

    shown = shown.with_prose(prose) if isinstance(shown, Result) else [shown, prose_figure(prose)]
    listed = [{"line": one.line, "text": one.text} for one in prose]
    return Answer(shown, lambda: {**json(), "prose": listed}, failed)


def _answer_c(
    command: str, source: CSource, options: Namespace, variables: Mapping[str, Any]
) -> Answer:
    try:
        shown, json, failed, compilation = _answer(command, source, options, variables)
    except IrlabError as error:
        if (said := error.diagnostic).line and not said.code.startswith("compile-"):
            hint = f"{said.hint} The line counts in the IR that Clang made, not in the source."
            error.diagnostic = replace(said, hint=hint.strip())
        raise
    if not (compilation := compilation or getattr(shown, "compilation", None)):
        return Answer(shown, json, failed)
    warnings, ir = compilation.warnings, compilation.ir

    def with_warnings() -> dict[str, Any]:
        data = json()
        data["diagnostics"] = [
            *map(json_form.diagnostic_json, warnings),
            *data.get("diagnostics", ()),
        ]
        return data | ({"ir": ir} if ir else {})

    return Answer([*warnings, *shown] if isinstance(shown, list) else shown, with_warnings, failed)


def _answer(
    command: str, text: str | CSource, options: Namespace, variables: Mapping[str, Any]
) -> Answer:
    if command == "run":
        return _run(text, options, variables)
    if command == "trace":
        return _trace(text, options, variables)
    if command == "clang":
        return _listing(clang(text, options.opt, target=options.target, debug=options.debug))
    if command == "opt":
        return _listing(
            api.optimize(text, options.opt, passes=options.passes, target=options.target)
        )
    if command == "passes":
        return _passes(text, options)
    if command == "abi":
        from irlab.llvm.abi import abi

        passing = abi(text, target=_targets(options) or None, function=options.function)
        return Answer(passing, lambda: json_form.abi_json(passing))
    if command == "layout":
        return _layout(text, options)
    where = {"target": options.target, "datalayout": options.datalayout}
    if command == "ptradd":
        return _listing(api.ptradd(text, **where))
    if command == "dtype":
        record = api.record(text, align=options.align, **where)
        return Answer(record, lambda: json_form.each_json(record, json_form.record_json))
    if command == "memref":
        memref = api.memref(text, at=options.at, index_width=options.index_width, **where)
        return Answer(memref, lambda: json_form.each_json(memref, json_form.memref_json))
    found = api.explain(text, function=options.function, type=options.type, **where)
    return Answer(found, lambda: json_form.explanation_json(found), bool(found.errors))


def _listing(ir: Listing) -> Answer:
    return Answer(ir, lambda: {"ir": str(ir), "datalayout": ir.datalayout})


def _passes(text: str | CSource, options: Namespace) -> Answer:
    chosen = {name: getattr(options, name) for name in ("function", "watch", "passes", "target")}
    found = api.passes(text, options.opt, **chosen)
    steps = found.steps if options.step in (None, "all") else (found.step(options.step),)
    shown = found if options.step is None or not steps else list(steps)
    return Answer(
        shown,
        lambda: {"steps": list(map(json_form.pass_step_json, steps))},
        compilation=found.compilation,
    )


def _targets(options: Namespace) -> list[str]:
    return [target.strip() for given in options.target or () for target in given.split(",")]


def _layout(text: str | CSource, options: Namespace) -> Answer:
    targets = _targets(options)
    target: Any = targets if len(targets) > 1 else next(iter(targets), None)
    layout = api.layout(
        text, at=options.at, target=target, datalayout=options.datalayout, name=options.type
    )
    return Answer(layout, lambda: json_form.each_json(layout, json_form.layout_json))


def _run(text: str | CSource, options: Namespace, variables: Mapping[str, Any]) -> Answer:
    from irlab.apps.arguments import read_values
    from irlab.draw.figure import Figure, note
    from irlab.machine.trace import value_json, value_text

    module = api.jit(text, options.opt, timeout=options.timeout)
    function = module[_called(list(module), options)]
    values = read_values(function.signature, options.values, variables, sys.byteorder)
    warnings = [] if isinstance(text, CSource) else _by_value_warnings(text)
    try:
        result = function(*values)
    except RunError as error:
        causes = [f"Line {one.line} may be the cause: {one.message}." for one in warnings[:1]]
        hint = " ".join([error.diagnostic.hint, *causes]).strip()
        error.diagnostic = replace(error.diagnostic, hint=hint)
        raise
    pairs = zip(function.signature.parameters, map(_as_array, values), strict=True)
    arrays = {parameter.name: value for parameter, value in pairs if getattr(value, "ndim", 0)}
    returned = "null" if result is None else value_text(result)
    # Printed, the result stands alone, for scripts to read.
    told = Figure(note(f"It returned `{returned}`.").html, returned)
    if function.signature.result == VOID:
        told = Figure(note("It returned nothing.").html, "(nothing)")
    lines = [f"{name} = {array}" for name, array in arrays.items()]
    return Answer(
        [*warnings, told, *lines],
        lambda: {
            "diagnostics": list(map(json_form.diagnostic_json, warnings)),
            "result": value_json(result),
            "arrays": {name: value_json(array.tolist()) for name, array in arrays.items()},
        },
        compilation=module.compilation,
    )


def _by_value_warnings(text: str) -> list[Diagnostic]:
    """The code runs on this machine, whatever target it names."""
    triple = llvm().host_triple()
    module, sizes = api.read_for_target(read_paste, text, None, llvm().host_layout())
    functions = (module.declarations | module.functions).values()
    return [warning for one in functions for warning in struct_by_value(one, triple, sizes)]


def _as_array(value: Any) -> Any:
    from irlab.apps.arguments import FORMATS
    from irlab.values.pointers import Elements

    if not isinstance(value, Elements):
        return value
    import numpy as np

    return np.frombuffer(value.data, FORMATS[value.type.text])


def _trace(text: str | CSource, options: Namespace, variables: Mapping[str, Any]) -> Answer:
    from irlab.apps.arguments import read_values

    module, sizes, compilation = api.read_to_trace(text, None, options.target, options.datalayout)
    names = [bare(function.signature.name) for function in module.functions.values()]
    function = module.function(_called(names, options))
    values = read_values(function.signature, options.values, variables, sizes.datalayout.byte_order)
    run = api.trace_function(module, sizes, function, values).with_compilation(compilation)
    return Answer(run, run.to_json, run.fault is not None)


def _called(names: list[str], options: Namespace) -> str | None:
    if not options.call and len(names) > 1 and "main" not in names:
        message = f"there is no `main`, and {len(names)} functions to choose from"
        hint = f"Name one with `--call`: {abridged(', '.join(names), 300)}."
        raise InputError("usage", message, hint)
    # C++ mangles the name of a plain function as `_Z`, its length, itself and its parameters.
    mangled = [
        name for name in names if name.startswith(f"_Z{len(options.call or '')}{options.call}")
    ]
    return mangled[0] if len(mangled) == 1 and options.call not in names else options.call or None
