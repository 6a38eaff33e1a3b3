"""Finds the stretches of IR in one line, which may be a sentence or part of one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irlab.ir.parse.keywords import ENGLISH, OPCODES, VOCABULARY
from irlab.ir.parse.types import simple_type
from irlab.ir.tokens import CLOSERS, TOKEN, depth_after, is_comment, is_name

NAME = r'(?:[-\w$.\\]++|"[^"\n]*+")'
AGGREGATE = r"(?:[\[<][ ]*(?:\d+|vscale)[ ]+x\b|<?\{)"
TYPE = rf"(?:(?:i\d+|ptr|half|bfloat|float|double)\b|%{NAME}|{AGGREGATE})"
# These are slow to compile, and most input has no sentence. So each is compiled where it is used.
_OPENING = rf"""(?<![-\w])[%@]{NAME}[ \t]*=[ \t]*
      (?:(?:{"|".join(sorted(OPCODES))}|type|tail|global|constant|private|internal|external)\b|\n)
    | \bdefine\b[^@`]{{0,200}}@{NAME}\(
    | \btarget[ ](?:datalayout|triple)[ ]*=[ ]*"
    | \b(?:getelementptr|store|load)(?:[ ]+(?:inbounds|nusw|nuw|volatile))*+[ (]*+(?={TYPE}|\n)
      (?=[^`]{{0,300}}?(?:\bptr|[*>)])[ ]*(?:[%@]|null))"""
_STATEMENT = rf"(?x){_OPENING}"
_STRUCT = rf"\{{(?![^}}]{{0,200}};)(?=[^}}\n]{{0,200}}?{TYPE})"  # C's has a semicolon
_STATEMENT_OR_TYPE = rf"(?x){_OPENING} | (?<![\w=])(?:(?=[\[<][^{{]){AGGREGATE} | <?{_STRUCT})"
_OPERAND = re.compile(rf"\s*(?!%){TYPE}")
_INDEX = re.compile(r"(,\s*)?\bi\d+\s+[-%\d]")
_NUMBER = re.compile(r"-?\d[\w.+-]*")
_FULL_STOP = re.compile(r"(?:[%@]?[-\w.]*\w)?[.:]")
_PUNCTUATION = frozenset("()[]{}<>,=*!|")
_CONJUNCTIONS = frozenset({"and", "or", "!", "|"})
_DANGLING = frozenset({",", "(", "to", "from"})
_TAKES_ATTRIBUTES = frozenset({"call", "invoke", "define", "declare"})


class Stretch(NamedTuple):
    start: int
    end: int


def is_ir_token(token: str) -> bool:
    if token in VOCABULARY or token in _PUNCTUATION or simple_type(token):
        return True
    return (
        (len(token) > 1 and token[0] in '%@!#"')
        or token[:2] == 'c"'
        or bool(_NUMBER.fullmatch(token))
    )


def stretches(
    row: str, following: str, depth: int | None, with_types: bool = False
) -> Iterator[Stretch]:
    """`depth` counts the open brackets, if the row starts in IR. It may wrap into `following`."""
    opening = re.compile(_STATEMENT_OR_TYPE if with_types else _STATEMENT)
    wrapped, end = f"{row}\n{following}", 0
    if depth is not None:
        yield Stretch(0, end := _end_of_ir(row, 0, depth, following))
    while (found := opening.search(wrapped, end)) and (start := found.start()) < len(row):
        end = max(_end_of_ir(row, start, 0, following), start + 1)
        if row[start - 1 : start] in ("*", "_"):  # Markdown's emphasis
            end = start + len(row[start:end].rstrip("*_"))
        yield Stretch(start, end)


def _end_of_ir(row: str, start: int, depth: int, following: str) -> int:
    """Where the sentence goes on. Nothing is cut inside brackets."""
    kept: list[re.Match[str]] = []
    has_attributes = row[start] == "@"
    for match in TOKEN.finditer(row, start):
        token, previous = match[0], kept[-1][0] if kept else ""
        if not depth and (token == "`" or (token[0] == ";" and start)):
            break
        if not depth and kept and not is_comment(token):
            if previous in CLOSERS and token not in ("*", "}") and _defines_type(kept):
                break
            if _FULL_STOP.fullmatch(token) and (is_ir_token(token[:-1] or ",")):
                return match.end() - 1
            if _resumes_sentence(match, previous, has_attributes):
                break
        depth = depth_after(token, depth)
        has_attributes |= token in _TAKES_ATTRIBUTES
        kept.append(match)
    else:
        if depth or not start or is_ir_token((TOKEN.findall(following[:40]) or ["?"])[0]):
            return len(row)
    if _OPERAND.match(following) and kept and kept[-1][0] == ",":
        return kept[-1].end()
    while kept and kept[-1][0] in _DANGLING:
        kept.pop()
    end = kept[-1].end() if kept else start
    return len(row) if _has_stray_index(row, end) else end


def _defines_type(tokens: list[re.Match[str]]) -> bool:
    return [match[0] for match in tokens[1:3]] == ["=", "type"]


def _resumes_sentence(match: re.Match[str], previous: str, has_attributes: bool) -> bool:
    token, row = match[0], match.string
    if token in ("?", ")", "'"):
        return True
    if token.rstrip(".:") in ENGLISH:  # but a last `i` or `a` may be meant as an operand
        return len(token) > 1 or match.end() < len(row.rstrip())
    if token == "(":
        word = TOKEN.search(row, match.end())
        return bool(word and (word[0] in ENGLISH or not (has_attributes or is_ir_token(word[0]))))
    if previous == "," or token in _CONJUNCTIONS:
        ahead = TOKEN.search(row, match.end()) if token in _CONJUNCTIONS else match
        if previous != "=" and ahead and re.compile(_STATEMENT).match(row, ahead.start()):
            return True
    ends_value = is_name(previous) or previous in CLOSERS or bool(_NUMBER.fullmatch(previous))
    is_word = token in _CONJUNCTIONS or token[0] == '"' or not is_ir_token(token)
    return ends_value and is_word and token != "..." and token[-1] != ":" and not has_attributes


def _has_stray_index(row: str, end: int) -> bool:
    """As in `i64 1 (the row), i64 3`. Left in its statement, it gives an error there."""
    index = _INDEX.search(row, end, end + 200)
    return bool(index and index[1] and not re.compile(_STATEMENT).search(row, end, index.end()))
