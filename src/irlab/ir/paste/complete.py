"""Closes a fragment: lone instructions get a function, and undefined values become parameters."""

import contextlib
from collections.abc import Iterator

from irlab.errors import InputError
from irlab.ir.edits import Edit, edited
from irlab.ir.function import Function
from irlab.ir.instructions import Branch, Invoke, Phi, Unknown
from irlab.ir.module import Module
from irlab.ir.parse.keywords import OPCODES, TERMINATORS
from irlab.ir.parse.statements import Statement
from irlab.ir.tokens import canonical, is_name, is_numbered
from irlab.ir.types import LABEL, VOID, Type


def completed(text: str) -> str:
    """A whole module comes back unchanged. No value gets a type that the text does not give it."""
    module = Module(text)
    if lone := [statement for statement in module.top_level() if _is_code(statement)]:
        module = Module(_wrapped(module, lone))
    edits: list[Edit] = []
    for function in module.scopes:
        if isinstance(function, Function):
            with contextlib.suppress(InputError):  # a header that cannot be read stays as it is
                undefined = _undefined(module, function)
                edits += [*_new_parameters(function, undefined), *_ending(function, undefined)]
    closed = edited(module.source.text, edits).rstrip("\n")
    return "\n".join([closed, *_declarations(module), ""])


def _is_code(statement: Statement) -> bool:
    if statement.name:
        return statement.defines_local
    return statement.keyword in OPCODES or statement.keyword[-1] in ":}"


def _wrapped(module: Module, lone: list[Statement]) -> str:
    text, spans = module.source.text, [statement.span(module.source) for statement in lone]
    rest = edited(text, [Edit(span.start, span.end, "") for span in spans]).rstrip()
    lines = [
        ("" if statement.label else "  ") + text[span.start : span.end]
        for statement, span in zip(lone, spans, strict=True)
        if statement.keyword != "}"
    ]
    if not lines:
        return rest
    # An entry block with no name would take the number 0, which the fragment may need.
    if not lone[0].label and any(is_numbered(statement.name or "") for statement in lone):
        lines.insert(0, "fragment:")
    returns = [module.scopes[0].read(statement) for statement in lone if statement.keyword == "ret"]
    result = returns[-1].operands[0].type if returns and returns[-1].operands else VOID
    return "\n".join([rest, f"define {result} @fragment() {{", *lines, "}"])


def _undefined(module: Module, function: Function) -> dict[str, Type]:
    """Local names that are used but not defined, each with the type that it is used as."""
    defined = {statement.name or statement.label for statement in function.statements}
    defined |= {parameter.name for parameter in function.signature.parameters}
    missing = {name for name in function.local_names() - defined if name not in module.definitions}
    if not missing:
        return {}
    used: dict[str, Type] = {}
    numbers_itself = False
    with_results = {statement.keyword for statement in function.statements if statement.name}
    for instruction in function.instructions(OPCODES | with_results):
        numbers_itself |= instruction.name is None and instruction.type != VOID
        for operand in sorted(instruction.operands, key=lambda operand: operand.span.first):
            used.setdefault(operand.local or "", operand.type)
        if isinstance(instruction, Branch | Invoke | Unknown):
            used |= dict.fromkeys(instruction.successors, LABEL)
        elif isinstance(instruction, Phi):
            used |= dict.fromkeys(instruction.predecessors, LABEL)
    # LLVM numbers what has no name, so a number that is not written may well be defined.
    return {
        name: type_
        for name, type_ in used.items()
        if name in missing and not (is_numbered(name) and (numbers_itself or type_ == LABEL))
    }


def _new_parameters(function: Function, undefined: dict[str, Type]) -> Iterator[Edit]:
    # A new parameter gets a name, since numbers must come in order.
    renamed = {
        name: f"%outer.{name[1:]}" if is_numbered(name) else name
        for name, type_ in undefined.items()
        if type_ != LABEL
    }
    if not renamed:
        return
    source, signature = function.source, function.signature
    closing_bracket = signature.trailer.first - 1
    listed = ", ".join(f"{undefined[old]} {new}" for old, new in renamed.items())
    if signature.variadic:
        yield Edit.insert(source.start_of(closing_bracket - 1), f"{listed}, ")
    else:
        separator = ", " if signature.parameters else ""
        yield Edit.insert(source.start_of(closing_bracket), separator + listed)
    for at in range(function.header.stop, function.span.stop):
        if is_numbered(token := source.tokens[at]) and token in renamed:
            yield Edit(source.start_of(at), source.end_of(at), renamed[token])


def _ending(function: Function, undefined: dict[str, Type]) -> Iterator[Edit]:
    """What the function lacks of its braces, its last terminator and the blocks that it names."""
    last = function.statements[-2 if function.is_closed else -1]
    lines = [] if function.header.tokens[-1] == "{" else ["{"]
    if last.keyword == "define" or last.keyword in OPCODES - TERMINATORS or last.label:
        lines.append("  ret void" if function.signature.result == VOID else "  unreachable")
    lines += [f"{name[1:]}:\n  unreachable" for name, type_ in undefined.items() if type_ == LABEL]
    if not function.is_closed:
        lines.append("}")
    if lines:
        yield Edit.insert(last.span(function.source).end, "\n".join(["", *lines]))


def _declarations(module: Module) -> list[str]:
    """Calls and addresses do not depend on a global's own type, so it gets an empty one."""
    tokens = module.source.tokens
    defined = {*module.functions, *module.declarations, *module.globals}
    lines: dict[str, str] = {}
    for at, token in enumerate(tokens):
        if token[0] != "@" or not is_name(token) or (name := canonical(token)) in defined:
            continue
        if tokens[at + 1 : at + 2] != ["("]:
            qualified = at >= 4 and tokens[at - 4] == "addrspace"
            space = f" addrspace({tokens[at - 2]})" if qualified else ""
            lines.setdefault(name, f"{name} = external{space} global {{}}")
        elif not name.startswith("@llvm."):  # the parser declares intrinsics itself
            lines[name] = f"declare void {name}(...)"
    return list(lines.values())
