"""Instructions that stand behind the end of their block."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import pairwise

from irlab.errors import Diagnostic
from irlab.ir.function import Function, Scope
from irlab.ir.parse.keywords import OPCODES, TERMINATORS
from irlab.ir.parse.statements import Statement
from irlab.ir.tokens import is_numbered

# Older versions of LLVM print a numbered block's label only as a comment.
_LABEL_IN_A_COMMENT = re.compile(r";\s*(<label>|preds|No predecessors)")


def after_terminators(scope: Scope, prose_lines: Set[int] = frozenset()) -> Iterator[Diagnostic]:
    """LLVM starts a block with no name there, and so blames a later line, or none."""
    statements = scope.statements
    strays = [
        number
        for number, (end, following) in enumerate(pairwise(statements), 1)
        if end.keyword in TERMINATORS and following.keyword in OPCODES
    ]
    if strays and _branches_to_unlabelled_block(scope):
        return
    for number in strays:
        end, stray = statements[number - 1 : number + 1]
        span = stray.span(scope.source)
        gap = scope.source.text[end.span(scope.source).end : span.start]
        # Among lone instructions, a gap is likely to start another excerpt.
        is_apart = not isinstance(scope, Function) and gap.count("\n") > 1
        is_elided = not prose_lines.isdisjoint(range(span.line - gap.count("\n") + 1, span.line))
        if is_apart or is_elided or _LABEL_IN_A_COMMENT.search(gap):
            continue
        message = f"this `{stray.keyword}` comes after the `{end.keyword}` that ends its block"
        remedy = f"put it before the `{end.keyword}`"
        hint = f"It can never run: {remedy}, or start a new block with a label."
        if stray.keyword in TERMINATORS:
            hint = "It can never run. A block has one terminator: keep the one that you mean."
        warning = span.warning("after-terminator", message, hint)
        is_valid = not isinstance(scope, Function) or _is_terminated(statements, number)
        yield warning if is_valid else replace(warning, severity="error")


def _branches_to_unlabelled_block(scope: Scope) -> bool:
    targets = {name for word, name in pairwise(scope.span.tokens) if word == "label"}
    numbered = {name for name in targets if is_numbered(name)}
    return bool(numbered - {statement.label for statement in scope.statements})


def _is_terminated(statements: list[Statement], first: int) -> bool:
    """Whether the block that starts at this statement has an end of its own."""
    for number in range(first, len(statements)):
        if statements[number].keyword in TERMINATORS:
            return True
        if statements[number].label or statements[number].keyword == "}":
            return False
    return True  # the paste was cut short
