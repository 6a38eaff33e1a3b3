"""Tells IR from prose, row by row.

A row that goes on with a statement is IR, whatever it holds. So is a row in doubt: a wrong guess
then gives an error, and not a wrong answer.
"""

import re
from typing import NamedTuple

from irlab.ir.parse.keywords import ENGLISH, OPCODES
from irlab.ir.parse.types import simple_type
from irlab.ir.paste.sentences import AGGREGATE, NAME, TYPE, is_ir_token, stretches
from irlab.ir.tokens import TOKEN, depth_after, is_comment

# A line that starts like this starts a statement, whatever else it holds.
_STATEMENT = re.compile(
    rf"""[ \t]*+(?: [%@!$^]{NAME}[ \t]*= | (?:store|br|ret|call|invoke)[ ](?:i\d+|ptr|label|void)\b
                    (?![ ][a-zA-Z]+[ ][a-z]+[ ][a-z])
                  | (?:define|declare)\b[^@`]*+@{NAME}[ \t]*\( | {NAME}:[ \t]*; | \d+:
                  | target[ ]+(?:datalayout|triple)[ ]*= | source_filename | attributes[ ]+\#
                  | module[ ]asm | to[ ]label[ ]% | \#dbg_ | unreachable[ \t]*(?:;|$) )""",
    re.VERBOSE,
)
# Nearly all of a compiler's lines. With no English word in it, such a line needs no closer look.
_PLAIN = re.compile(
    r"""(?: [ ]++(?: %[-\w.]++[ ]= | (?:store|br|ret|call|invoke|to)[ ](?:i\d+|ptr|label|void)\b )
          | [ ]++(?:\#dbg_|tail[ ]call[ ]void[ ]@) | define[ ](?=.*@) | \$\S++[ ]=[ ]comdat )
        (?: [-\w.$%@!\#,()\[\]{}*<>\ ]++ | "[^"]*+" )*+ (?<=[\w)\]{])
      | [-\w.]++:[ ]++;.* | !\d++[ ]=[ ].*[)}] | (?:;.*)?""",
    re.VERBOSE | re.ASCII,
)
_CONTINUES_A_STATEMENT = re.compile(
    rf"\s*(?:,\s*(?:$|{TYPE}|align\b|!)|(?={AGGREGATE})[^;=:]*$|\}}$|target( datalayout| triple)?$)"
)
_UNFINISHED = re.compile(r"(?:[,=]|getelementptr|inbounds|nuw|= type|, (?:ptr|i\d+))\s*$")
_NOT_ONLY_IR = re.compile(r"\?|`| = .* = | i\d+ -?\d+[.:](?: |$)")
_WORD = re.compile(r"(?<![^\s(])[A-Za-z]++(?![^\s.,!)])")
_STRING_OR_COMMENT = re.compile(r'"[^"]*"|;.*')
_REMARK = re.compile(r'"[^"\n]*"|;.*|((?:^|[ \t])(?://|<-+|<=+|←|#[ \t]|\\$).*)')
_REMARK_SIGNS = " \t/#<-=←"
_C_STATEMENT = re.compile(r"\s*(?:\w[^%@;]*[\w\])]|\});")
_BEFORE_A_C_BRACE = re.compile(r"\s*(?:typedef|struct|union|class|enum)\b|.*[);}]\s*$")
_BEFORE_A_TYPE = frozenset({"type", "alloca", "load", "getelementptr", "inbounds", "nuw", ",", "<"})


class Split(NamedTuple):
    ir: str
    rest: str = ""
    is_remark: bool = True  # false if the rest may be code that was lost


class RowReader:
    """Takes the rows in order, since what a row is depends on those above it."""

    def __init__(self, with_types: bool) -> None:
        self._with_types = with_types
        self._in_function = self._in_comment = False
        # The row above, if it is a statement whose brackets are not counted yet. Most are
        # followed by another statement, and never need to be.
        self._uncounted = ""
        self._above = ""  # the last row that was counted, or was prose
        self._ends_in_ir = False
        self._depth = 0  # of brackets

    def take_plain(self, row: str) -> None:
        """In place of `split`, for a row that `is_plain`."""
        if row and row[0] != ";":
            self._uncounted = row
            self._in_function |= row.startswith("define ")

    def split(self, row: str, following: str) -> Split:
        """`following` is the next row with text, into which a statement may wrap."""
        if row == "}" and self._uncounted and "{" not in self._uncounted:
            self._in_function, self._uncounted = False, row
            return Split(row)
        start = row.lstrip()[:2]
        if self._in_comment or start == "/*":
            self._in_comment = "*/" not in row
            return Split(row)
        if not start or start[0] == ";":
            return Split(row)
        return self._split_text(row, following)

    def _split_text(self, row: str, following: str) -> Split:
        code, remark = _split_remark(row)
        is_statement = bool(_STATEMENT.match(code))
        if self._uncounted and not is_statement:
            self._remember_ending(self._uncounted, 0, ends_in_ir=True)
        if not code.strip() and (self._in_function or self._depth):
            return self._lone_remark(row, remark)
        depth = 0 if is_statement else self._depth_at_start(code)
        if depth is None and not self._in_function:  # IR may be quoted in a C comment
            code, remark = row, ""
        ir, rest = code, ""
        if depth is None or _is_sentence(code):
            ir, rest = self._ir_in_sentence(code, following, depth)
        elif is_statement:
            self._uncounted = code
        else:
            self._remember_ending(code, depth, ends_in_ir=True)
        if "define" in ir or "}" in ir:
            self._track_function(_tokens(ir), depth or 0)
        return Split(ir, rest + remark, is_remark=not rest)

    def _lone_remark(self, row: str, remark: str) -> Split:
        """`//` is no comment in IR, so code behind it is never dropped in silence."""
        tokens = _tokens(remark.lstrip(_REMARK_SIGNS))
        if not tokens or self._is_prose(tokens):
            return Split("", remark)
        return Split(row) if self._depth else Split("", row, is_remark=False)

    def _track_function(self, tokens: list[str], depth: int) -> None:
        unclosed = depth + tokens.count("{") - tokens.count("}")
        if "define" in tokens:
            self._in_function = unclosed > 0 or tokens[-1] != "}"
        elif unclosed < 0:
            self._in_function = False

    def _remember_ending(self, ir: str, depth: int, ends_in_ir: bool) -> None:
        """`depth` counts the brackets that were open at the start of the row."""
        tokens = _tokens(ir)
        for token in tokens:
            depth = depth_after(token, depth)
        *_, before, last = "", "", *tokens
        in_function = self._in_function or "define" in tokens
        opens_body = in_function and (last, depth) == ("{", 1) and before not in _BEFORE_A_TYPE
        # A sentence inside brackets has spoilt its statement. The next lines may yet be read.
        self._depth = 0 if opens_body or not ENGLISH.isdisjoint(tokens) else depth
        self._above, self._ends_in_ir, self._uncounted = ir, ends_in_ir, ""

    def _depth_at_start(self, code: str) -> int | None:
        """The brackets that are open, or `None` if the row starts in prose."""
        if self._depth:
            return self._depth
        if not (tokens := _tokens(code)):
            return None
        if self._ends_in_ir and _UNFINISHED.search(self._above[-40:]) and tokens[0] not in ENGLISH:
            return 0
        if self._is_c(code):
            return None
        is_prose = not _CONTINUES_A_STATEMENT.match(code) and self._is_prose(tokens)
        return None if is_prose else 0

    def _ir_in_sentence(self, code: str, following: str, depth: int | None) -> tuple[str, str]:
        """The stretches of IR, and the text around them with `…` in their place."""
        with_types = self._with_types and not code.rstrip().endswith(");")  # no call's braces
        found = list(stretches(code, following, depth, with_types))
        if not found:
            self._above, self._ends_in_ir = code, False
            return "", code
        ir = " ".join(code[start:end] for start, end in found)
        edges = [0, *(edge for stretch in found for edge in stretch), len(code)]
        between = [code[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        ends_in_ir = ir.endswith(",") or not between[-1].strip()
        self._remember_ending(ir, depth or 0, ends_in_ir)
        return ir, "…".join(between) if "".join(between).strip() else ""

    def _is_c(self, code: str) -> bool:
        if code.strip() in ("{", "}"):
            is_after_c = not self._ends_in_ir and _BEFORE_A_C_BRACE.match(self._above)
            return bool(is_after_c) and not self._in_function
        return not self._in_function and bool(_C_STATEMENT.match(code))

    def _is_prose(self, tokens: list[str]) -> bool:
        if tokens[0][-1] == ":":
            is_label = self._in_function and (tokens[1:2] == [] or _starts_code(tokens[1]))
            return not is_label or (len(tokens) > 1 and self._is_prose(tokens[1:]))
        foreign = [token for token in tokens if token != "..." and not is_ir_token(token)]
        has_statement = "=" in tokens or not OPCODES.isdisjoint(tokens)
        if tokens[0] == "..." or (tokens[0] in foreign and has_statement):  # words lead up to it
            return True
        are_attributes = all(map(_is_attribute, foreign))
        has_operand = any(token[0] == "%" or simple_type(token) for token in tokens)
        if has_operand or any(token[0] == "@" for token in tokens[1:]):
            is_instruction = tokens[0].lower() in OPCODES and ENGLISH.isdisjoint(foreign)
            return not (are_attributes or is_instruction) or tokens[0] == "*"
        # With no type and no name, it can only be the end of the statement above.
        if "..." in tokens or not (self._ends_in_ir or self._in_function) or not are_attributes:
            return True
        return bool(foreign) and not (self._in_function and tokens[-1] == "{")


def is_plain(row: str) -> bool:
    if not _PLAIN.fullmatch(row) or "<-" in row or "*/" in row:
        return False
    return row[:1] in "!;" or ENGLISH.isdisjoint(row.replace("(", " ").split())


def _tokens(code: str) -> list[str]:
    return [token for token in TOKEN.findall(code) if not is_comment(token)]


def _is_sentence(code: str) -> bool:
    if code.lstrip()[:1] in "!^":  # metadata and summaries are full of words
        return False
    bare = _STRING_OR_COMMENT.sub('""', code)
    return not ENGLISH.isdisjoint(_WORD.findall(bare)) or bool(_NOT_ONLY_IR.search(bare))


def _starts_code(token: str) -> bool:
    return token in OPCODES or token[0] == "%"


def _is_attribute(word: str) -> bool:
    return word not in ENGLISH and bool(re.fullmatch(r"[a-z_][a-z_\d]*:?", word))


def _split_remark(row: str) -> tuple[str, str]:
    """What a writer added after a statement: an arrow, or a comment of another language."""
    if "//" in row or "<-" in row or "<=" in row or "# " in row or row[-1:] == "\\" or "←" in row:
        for match in _REMARK.finditer(row):
            if match[1] and not match[1].lstrip(_REMARK_SIGNS).startswith(","):
                return row[: match.start()], match[1].removesuffix("\\")
    return row, ""
