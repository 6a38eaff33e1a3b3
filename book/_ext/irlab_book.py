"""What the book needs from Sphinx beyond Jupyter Book's defaults."""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers.c_cpp import CppLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Error, Keyword, Name, Number, String, Text
from sphinx.application import Sphinx

import irlab
from irlab.draw.figure import BOOK_VARIABLE
from irlab.draw.style import style_sheet
from irlab.exercises.prediction import script
from irlab.ir.c_source import CSource, c_or_text
from irlab.ir.parse.keywords import OPCODES, TOP_LEVEL
from irlab.ir.parse.types import simple_type
from irlab.ir.tokens import TOKEN, is_comment, is_name

LOOKS_LIKE_IR = re.compile(r"^\s*(define |declare |%\S+ = )", re.MULTILINE)
QUOTED = re.compile(r"""(\w?(?:"{3}\\?|["']))(.*?)("{3}|["']|)""", re.DOTALL)


class IRLexer(Lexer):
    """irlab's own tokens. The lexer in Pygments rejects current IR such as `range(...)`."""

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        end = 0
        for match in TOKEN.finditer(text):
            yield end, Text, text[end : match.start()]
            yield match.start(), token_kind(match[0]), match[0]
            end = match.end()
        yield end, Text, text[end:]


class LessonLexer(PythonLexer):
    """Python, in which a string of IR or of C is coloured as such."""

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        if text.startswith("%%llvm"):
            line, newline, body = text.partition("\n")
            yield 0, Name.Decorator, line + newline
            yield from (c_tokens(body) or IRLexer().get_tokens_unprocessed(body))
            return
        tokens = super().get_tokens_unprocessed(text)
        for is_string, group in groupby(tokens, lambda token: token[1] in String):
            run = list(group)
            joined = "".join(value for _, _, value in run)
            if is_string and "\n" in joined and LOOKS_LIKE_IR.search(joined):
                yield from IRLexer().get_tokens_unprocessed(joined)
            elif (quoted := QUOTED.fullmatch(joined)) and (code := c_tokens(quoted[2])):
                yield from [(0, String, quoted[1]), *code, (0, String, quoted[3])]
            else:
                yield from run


def c_tokens(text: str) -> list[tuple[int, Any, str]]:
    """Empty, unless the text is C or C++."""
    # A message may quote C among its words.
    if "`" in text or not isinstance(c_or_text(text), CSource):
        return []
    # The backslash of a Python escape is no C, and Sphinx warns of any token in error.
    tokens = CppLexer().get_tokens_unprocessed(text)
    return [(at, Text if kind is Error else kind, value) for at, kind, value in tokens]


def token_kind(token: str) -> Any:
    if is_comment(token):
        return Comment
    if is_name(token):
        return Name.Variable
    if token in OPCODES or token in TOP_LEVEL or token == "type":
        return Keyword
    if simple_type(token):
        return Keyword.Type
    if token.lstrip("-")[:1].isdigit():
        return Number
    return String if '"' in token else Text


def fingerprint(source: Path) -> str:
    """Of all that a lesson's output depends on, besides the lesson."""
    digest = hashlib.sha256()
    code = (Path(irlab.__file__).parent, Path(__file__).parent)
    for folder in (*code, source / "lessons"):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".ipynb" and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()


def write_figure_assets(app: Sphinx) -> None:
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    (static / "figures.css").write_text(style_sheet(), encoding="utf-8")
    (static / "prediction.js").write_text(script(), encoding="utf-8")


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Its scripts throw on every page, and would fetch more from the network."""

    def is_wanted(asset: Any) -> bool:
        return "thebe" not in f"{asset.filename} {asset.attributes.get('body', '')}".lower()

    for kind in ("script_files", "css_files"):
        context[kind][:] = filter(is_wanted, context[kind])


def empty_icon_script(app: Sphinx, error: Exception | None) -> None:
    """The theme loads 1.5 MB of icons as a script, though it has them as a font too."""
    script = Path(app.outdir, "_static", "scripts", "fontawesome.js")
    if script.exists():
        script.write_bytes(b"")


def setup(app: Sphinx) -> dict[str, Any]:
    os.environ[BOOK_VARIABLE] = "1"  # the kernels inherit it
    # When this changes, Sphinx reads, and so runs, every page again.
    app.add_config_value("irlab_fingerprint", fingerprint(Path(app.srcdir)), "env")
    app.add_lexer("llvm", IRLexer)
    app.add_lexer("ipython3", LessonLexer)
    app.add_css_file("figures.css")
    app.add_css_file("book.css")
    app.add_js_file("store.js")
    app.add_js_file("explorer.js")
    app.add_js_file("prediction.js")
    for name in ("anchors", "cited_lines", "code_lines", "download", "exercise_names"):
        app.setup_extension(name)
    app.setup_extension("search_entries")
    for part in ("assets", "form", "links"):
        app.setup_extension(f"playground_{part}")
    app.connect("builder-inited", write_figure_assets)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("build-finished", empty_icon_script)
    return {"parallel_read_safe": True}
