"""Removes what editors, mail and terminals add to pasted lines. Each line keeps its number."""

import re
from typing import NamedTuple

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"),
        **dict.fromkeys([*map(chr, range(0x2000, 0x200B)), *"\u00a0\u202f\u205f\u3000"], " "),
        **dict.fromkeys("\u2028\u2029\u0085", " "),
        **dict.fromkeys("“”„‟″«»", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("−–‐‑", "-"),  # noqa: RUF001
        "×": "x",
        "…": "...",
        "│": "|",
    }
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": " "}
_FENCE = r"(?:```+|~~~+)(?:[\w+]+(?=[ \t]*$)|llvm\b|mlir\b)?"
# The first alternative is a string constant, whose characters are data.
_DECORATION = re.compile(
    rf'(\b(?<![%@."])c"[^"\n]*"|!"[^"\n]*")|[^\0-\x7f]+|{"|".join(_ENTITIES)}|{_FENCE}|"""'
    r"|\x1b\[[\d;]*[mK]|</?(?:pre|code)>|\[/?code\]",
    re.MULTILINE,
)
_DECORATION_SIGNS = (*_ENTITIES, "```", "~~~", "\x1b", '"""', "pre>", "code>", "code]")
_MARGIN = re.compile(
    r"""[ \t]*+(?![%@][^@]|\d+:[ ]+;[ ]preds)
              (?: (?P<quote> =>|->|>(?![,*])|\|)
                | (?P<header> (?:\+\+\+|---)[ ][ab/]\S*.*|@@.*@@.*|-{3,}[ \t]*$)
                | (?P<added> \+)
                | (?P<removed> -(?!-|\d+[ \t]*(?:[,)>;]|$)))
                | (?P<prompt> \((?:lldb|gdb|Pdb)\)|In[ ]\[\d+\]:|Out\[\d+\]:|\$\d+[ ]=(?![ ]comdat))
                | (?:\S{1,200}\.\w+[-:](?=\d+[-:]))?
                  (?P<number> \d{1,9})(?P<after> [ \t]*\||[-:)]|\.(?!\d)|(?=[ \t]|$))
              )""",
    re.VERBOSE | re.ASCII,
)
_NUMBERED_LISTING = re.compile(
    r"\n[ \t>|+-]*+\d++[ \t:.)|>+-]++(?:define |declare |target |\}|%\S+ = type )"
)
_AWAITS_A_NUMBER = re.compile(r"(?:\bi\d+|\balign|[\[<(])[ \t]*$")
_NOTHING_MORE = re.compile(r"[ \t]*(;.*)?")


class Stripped(NamedTuple):
    rows: list[str]
    marks: dict[int, str]  # "added", "removed" or "header", for the rows that a diff marks


def plain_characters(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # One character is far quicker to look for than several.
    if text.isascii() and not any(sign[0] in text and sign in text for sign in _DECORATION_SIGNS):
        return text
    return _DECORATION.sub(_undecorated, text)


def _undecorated(match: re.Match[str]) -> str:
    found = match[0]
    if match[1] or not found.isascii():
        return found if match[1] else found.translate(_CHARACTERS)
    return _ENTITIES.get(found, "" if found[0] == "\x1b" else " ")


def strip_margins(text: str) -> Stripped:
    """Quote marks, diff marks, prompts and line numbers may come in any order."""
    text = plain_characters(text)
    rows, marks = text.split("\n"), dict[int, str]()
    matches = {row: match for row in set(rows) if (match := _MARGIN.match(row))}
    if not matches:
        return Stripped(rows, marks)
    numbered = bool(_NUMBERED_LISTING.search(f"\n{text}"))
    labels = set(re.findall(r"label %(\d+)", text))
    last_number = -2
    for at, match in enumerate(map(matches.get, rows)):
        start, has_number = 0, False
        while match:
            if match["number"]:
                expected = numbered and not has_number
                follows = expected and int(match["number"]) == last_number + 1
                previous = rows[at - 1][-40:] if at else ""
                if not follows and not _is_line_number(match, previous, expected, labels):
                    break
                last_number, has_number = last_number if has_number else int(match["number"]), True
            elif match.lastgroup in ("added", "removed", "header"):
                marks.setdefault(at, match.lastgroup)
            start, match = match.end(), _MARGIN.match(rows[at], match.end())
        rows[at] = rows[at][start:]
    return Stripped(rows, marks)


def has_margins(text: str) -> bool:
    """Whether the text is plainly a paste: it is quoted, numbered or fenced."""
    rows = plain_characters(text).split("\n")
    return bool(re.search(_FENCE, text)) or strip_margins(text).rows != rows


def _is_line_number(match: re.Match[str], previous: str, expected: bool, labels: set[str]) -> bool:
    """Otherwise it is a block's label, or part of an instruction that was wrapped."""
    row, end = match.string, match.end()
    alone = bool(_NOTHING_MORE.fullmatch(row, end))
    if match["after"] == ":":
        return expected or not (alone or match["number"] in labels)
    if match["after"] == ")" and _AWAITS_A_NUMBER.search(previous):
        return expected and not alone
    if match["after"]:
        return True
    if alone:
        return not _AWAITS_A_NUMBER.search(previous)
    return not re.match(r"[ \t]+(x\b|to\b|[,)])", row[end : end + 40])
