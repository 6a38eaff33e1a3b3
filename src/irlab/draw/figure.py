"""A figure is HTML and the same facts as text. These are the pieces that all figures share."""

import html
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from irlab.draw.style import style_for_output, style_sheet
from irlab.errors import abridged, printable

# Set while the book is built: its pages link the style sheet, and have no kernel.
BOOK_VARIABLE = "IRLAB_BOOK"
KEYS = 16  # how many partners one figure can tell apart
_MOST_TABLE_ROWS = 120


def in_book() -> bool:
    return bool(os.environ.get(BOOK_VARIABLE))


@dataclass(frozen=True)
class Figure:
    html: str
    text: str

    def __repr__(self) -> str:
        return printable(self.text).strip("\n")

    def page(self) -> str:
        """A whole HTML document that needs nothing else."""
        return (
            '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>irlab</title>\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<style>{style_sheet()}</style>\n<div class="irlab">\n{self.html}\n</div>\n</html>\n'
        )

    def _repr_html_(self) -> str:
        if in_book():
            return f'<div class="irlab">{self.html}</div>'
        # Where the figure would have no style, its text shows in its place: see figures.css.
        return (
            f'{style_for_output()}<div class="irlab" style="display:none" data-trusted="">\n'
            f"{self.html}\n</div>\n"
            f'<pre class="irlab-plain">{escape(self.text)}</pre>'
        )


NOTHING = Figure("", "")
DIVIDER = Figure('<div class="il-divider"></div>', " ")


def escape(text: object) -> str:
    return html.escape(printable(str(text)))


def prose(text: str) -> str:
    """Escaped text, in which backticks mark code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def key_class(key: int | None) -> str:
    """Things with one key have one colour, and light up together."""
    return f" il-k{key}" if key is not None and key < KEYS else ""


def chip(text: object, key: int | None, focusable: bool = False) -> str:
    focus = " tabindex=0" if focusable else ""
    return f'<b class="il-chip{key_class(key)}"{focus}>{escape(text)}</b>'


def stack(figures: Iterable[Figure]) -> Figure:
    parts = list(figures)
    return Figure(
        "\n".join(part.html for part in parts), "\n".join(part.text for part in parts if part.text)
    )


def line(markup: str, text: str) -> Figure:
    """One line of code or arithmetic."""
    return Figure(f'<div class="il-line">{markup}</div>', text)


def plain_line(text: str) -> Figure:
    return line(escape(abridged(text, 300)), abridged(text, 300))


def note(text: str) -> Figure:
    return Figure(f'<div class="il-note">{prose(text)}</div>', text)


def caption(text: str) -> Figure:
    return Figure(f'<div class="il-caption">{prose(text)}</div>', text)


def folded(summary: str, content: str, is_open: bool = False) -> str:
    """Markup that shows once its summary, which is markup too, is clicked."""
    opening = f'<details class="il-more"{" open" if is_open else ""}>'
    return f"{opening}<summary>{summary}</summary>{content}</details>"


def verdict(good: bool, text: str) -> Figure:
    kind, sign = ("good", "✓") if good else ("bad", "✗")
    return Figure(f'<div class="il-verdict il-{kind}">{sign} {prose(text)}</div>', f"{sign} {text}")


def columns(figures: Sequence[Figure]) -> Figure:
    """Side by side where there is room, and one under another where there is not."""
    cells = "\n".join(f"<div>\n{figure.html}\n</div>" for figure in figures)
    return Figure(f'<div class="il-columns">\n{cells}\n</div>', stack(figures).text)


def table(
    header: Sequence[str], rows: Sequence[Sequence[object]], keys: Sequence[int | None] = ()
) -> Figure:
    texts = [[str(cell) for cell in row] for row in rows]
    head = "".join(f'<th scope="col">{prose(title)}</th>' for title in header)
    lines = [f'<div class="il-table" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>']
    for number, row in enumerate(texts[:_MOST_TABLE_ROWS]):
        key = key_class(keys[number] if keys else None).strip()
        cells = "".join(f"<td>{prose(cell)}</td>" for cell in row)
        lines.append(f'<tr class="{key}">{cells}</tr>' if key else f"<tr>{cells}</tr>")
    if (more := len(texts) - _MOST_TABLE_ROWS) > 0:
        lines.append(f'<tr><td colspan="{len(header)}">… and {more} more</td></tr>')
    return Figure(
        "\n".join([*lines, "</tbody></table></div>"]), f"\n{text_table([header, *texts])}\n"
    )


def text_table(rows: Sequence[Sequence[str]]) -> str:
    plain = [[cell.replace("`", "") for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*plain, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in plain)
