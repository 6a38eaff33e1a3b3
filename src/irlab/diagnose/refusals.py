"""What LLVM refuses in a whole module, though an excerpt may have it and `explain` lets it pass.

This stands in for the verifier where there is none. It may miss a fault, but must never invent one.
"""

from collections import Counter

from irlab.diagnose.names import check_function
from irlab.diagnose.opcodes import check_opcode
from irlab.ir.function import Function
from irlab.ir.instructions import Branch, Phi, Unknown
from irlab.ir.module import Module
from irlab.ir.parse.keywords import OPCODES
from irlab.ir.tokens import Span


def check_module(module: Module) -> None:
    for statement in module.top_level():
        span, name = statement.span(module.source), statement.name or ""
        if statement.keyword in OPCODES or statement.label:
            raise span.error("this stands outside any function")
        if statement.keyword == "type" and module.defined_at.get(name, span) != span:
            raise span.error(f"`{name}` is defined twice")
    symbols = _symbols(module)
    for function in module.functions.values():
        check_function(function)
        _check_local_names(function)
        _check_incoming_values(function)
        for instruction in (each for block in function.blocks.values() for each in block):
            if isinstance(instruction, Unknown):
                continue
            check_opcode(instruction)
            for operand in instruction.operands:
                symbol = operand.symbol
                if symbol and symbol not in symbols and not _may_go_undeclared(symbol):
                    hint = "A function from elsewhere needs a `declare`."
                    raise operand.value_span.error(f"`{symbol}` is not defined", hint)


def _may_go_undeclared(name: str) -> bool:
    """An intrinsic may, and a number may be that of a global with no name."""
    return name.startswith("@llvm.") or name[1:].isdigit()


def _symbols(module: Module) -> set[str]:
    symbols = set(module.globals)
    for statement in module.statements():
        if statement.keyword in ("define", "declare"):
            function = Function(module.source, module.definitions, statement)
            if function.name in symbols:
                raise function.header.error(f"`{function.name}` is declared or defined twice")
            symbols.add(function.name)
    return symbols


def _check_local_names(function: Function) -> None:
    """Parameters, blocks and values share their names, and their numbers must rise."""
    labels = {s.label: s.span(function.source) for s in function.statements if s.label}
    named: list[tuple[str, Span, str]] = [
        (parameter.name, function.header, "a parameter")
        for parameter in function.signature.parameters
    ]
    for name, block in function.blocks.items():
        kind = "a block" if name in labels else "a block with no label"
        named.append((name, labels.get(name, block[0].span), kind))
        named += [(each.name, each.span, "a value") for each in block if each.name]
    holders, least = dict[str, str](), 0
    for name, span, kind in named:
        is_number = name[1:].isascii() and name[1:].isdigit() and len(name) < 20
        advice = f"Number this one `%{least}`, or give it a name." if is_number else ""
        if name in holders:
            raise span.error(f"`{name}` is already the name of {holders[name]}", advice)
        if is_number and int(name[1:]) < least:
            raise span.error(f"numbers must rise, and `{name}` follows `%{least - 1}`", advice)
        holders[name] = kind
        least = int(name[1:]) + 1 if is_number else least


def _check_incoming_values(function: Function) -> None:
    """A phi lists a block once for each edge from it."""
    edges = Counter(
        (name, label)
        for name, block in function.blocks.items()
        if isinstance(block[-1], Branch)
        for label in block[-1].successors
    )
    for name, block in function.blocks.items():
        for phi in (each for each in block if isinstance(each, Phi)):
            for source, count in Counter(phi.predecessors).items():
                if edges[source, name] not in (0, count):
                    raise phi.error(f"a `phi` needs one value for each branch from `{source}`")
