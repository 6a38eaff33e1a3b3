"""Blanks what is no IR in a paste, and lists it. Line numbers stay the reader's."""

from typing import NamedTuple

from irlab.errors import Diagnostic, Place, Prose
from irlab.ir.paste.margins import strip_margins
from irlab.ir.paste.rows import RowReader, Split, is_plain

_GEP = "getelementptr"


class Paste(NamedTuple):
    text: str
    warnings: tuple[Diagnostic, ...]
    prose: tuple[Prose, ...] = ()
    translated_lines: frozenset[int] = frozenset()


def clean(text: str, with_types: bool = False) -> Paste:
    """`with_types` takes the types out of sentences, as well as the statements."""
    rows, marks = strip_margins(text)
    rows, is_diff = _rejoin_split_keyword(rows), "added" in marks.values()
    reader, prose, warnings = RowReader(with_types), [], []
    plain = set() if marks else set(filter(is_plain, set(rows)))
    for at, row in enumerate(rows):
        if row in plain:
            reader.take_plain(row)
            continue
        mark = marks.get(at)
        if mark == "removed" and _GEP in row:
            fate = "is left out" if is_diff else "is read all the same"
            message = f"a diff marks this line as removed, and its GEP {fate}"
            warnings.append(Diagnostic("diff", message, "", Place(at + 1), "warning"))
        if mark == "removed" and is_diff:
            split = Split("", row)
        elif mark == "header":  # the code between two hunks is left out
            split = Split("", "...", is_remark=False)
        else:
            split = reader.split(row, _following(rows, at))
        rows[at] = split.ir
        if rest := split.rest.strip():
            prose.append(Prose(at + 1, rest, split.is_remark))
    return Paste("\n".join(rows), tuple(warnings), tuple(prose))


def _following(rows: list[str], at: int) -> str:
    return next(filter(str.strip, rows[at + 1 : at + 3]), "")[:300]


def _rejoin_split_keyword(rows: list[str]) -> list[str]:
    """A terminal wraps in mid-word. Elsewhere that gives an error, but here it would hide a GEP."""
    if "".join(rows).count(_GEP) == "\n".join(rows).count(_GEP):
        return rows
    for number in range(len(rows) - 1):
        seam = rows[number][-12:] + rows[number + 1][:12]
        if _GEP in seam:
            rows[number], rows[number + 1] = rows[number] + rows[number + 1], ""
    return rows
