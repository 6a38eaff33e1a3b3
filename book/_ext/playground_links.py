"""Links into the playground, with an example filled in. docs/playground.md has their format."""

import ast
import re
import shlex
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from irlab.apps.page_backend import PageBackend
from irlab.apps.playground import COMMANDS, Question, figure_for
from irlab.errors import IrlabError, abridged
from irlab.ir.c_source import CSource, c_or_text
from irlab.llvm.chosen import using

PAGE = "book/playground"
INVITATION = "Open this in the playground"


class Link(nodes.Inline, nodes.TextElement):
    """Stands for a link until it is known where its page lies."""


def fragment(question: Question) -> str:
    fields = question._asdict()
    pairs = [
        f"&{name}={quote(fields[name], safe='')}"
        for name in ("command", "target", "options", "text")
        if fields[name] != Question._field_defaults[name]
    ]
    return "v=1" + "".join(pairs)


def from_line(line: str, text: str, default: str) -> Question:
    """`line` is a command and its options, as after `%%llvm`."""
    command, options = re.fullmatch(r"\s*([a-z]*)\s*(.*?)\s*", line, re.DOTALL).groups()
    return Question(text.strip("\n"), command or default, options)


def from_cell(source: str) -> Question | None:
    """From a `%%llvm` cell, or one that ends in a call such as `irlab.layout("i32", at=2)`."""
    if source.startswith("%%llvm"):
        line, _, text = source.removeprefix("%%llvm").partition("\n")
        return from_line(line, text, "explain")
    try:
        *before, last = ast.parse(source).body
        match last:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("irlab"), command), given, keywords)):
                text, *values = [literal(node, before) for node in given]
                named = {keyword.arg: literal(keyword.value, before) for keyword in keywords}
            case _:
                return None
    except (SyntaxError, ValueError):
        return None
    if not isinstance(text, str) or None in named:
        return None
    words = [word(value) for value in values]
    for name, value in named.items():
        words += [f"--{name.replace('_', '-')}", word(value)] * (value is not None)
    return Question(text.strip("\n"), command, shlex.join(words))


def literal(node: ast.expr, before: list[ast.stmt]) -> Any:
    """A name will do, if the cell gives it a literal value."""
    for statement in reversed(before):
        match node, statement:
            case ast.Name(wanted), ast.Assign([ast.Name(name)], value) if name == wanted:
                return ast.literal_eval(value)
    return ast.literal_eval(node)


def word(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return "null" if value is None else str(value)


def can_answer(question: Question) -> bool:
    """A diagnosis is an answer. A complaint about a variable of the notebook is not."""
    if question.command not in ("auto", *COMMANDS) or isinstance(c_or_text(question.text), CSource):
        return False
    try:
        with using(PageBackend()):
            figure_for(question)
    except IrlabError as error:
        return error.diagnostic.code not in ("usage", "argument", "needs-llvm")
    return True


def invitation(question: Question) -> nodes.paragraph:
    link = Link("", INVITATION, fragment=fragment(question))
    return nodes.paragraph("", "", link, classes=["irlab-invitation"])


class PlaygroundRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        question = Question(self.text.replace("\\n", "\n"))
        title = f"{INVITATION}: {abridged(question.text)}"
        return [Link("", "try it", fragment=fragment(question), title=title)], []


class PlaygroundExample(SphinxDirective):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        question = from_line("".join(self.arguments), "\n".join(self.content), "auto")
        if not can_answer(question):
            raise self.error("the playground cannot answer this: check the command and options")
        code = nodes.literal_block(question.text, question.text, language="llvm")
        return [code, invitation(question)]


def link_cells(app: Sphinx, tree: nodes.document) -> None:
    for cell in list(tree.findall(nodes.container)):
        if cell.get("nb_element") != "cell_code":
            continue
        title = cell.parent[0].astext() if isinstance(cell.parent, nodes.section) else ""
        if not (title.startswith("Try your own") or "tag_playground" in cell["classes"]):
            continue
        for part in cell.findall(nodes.container):
            if part.get("nb_element") == "cell_code_source":
                question = from_cell(part.astext())
                if question and can_answer(question):
                    cell.parent.insert(cell.parent.index(cell), invitation(question))


def resolve_links(app: Sphinx, tree: nodes.document, page: str) -> None:
    for link in list(tree.findall(Link)):
        if PAGE not in app.env.found_docs:  # a reader's own table of contents may leave it out
            link.parent.remove(link)
            continue
        address = f"{app.builder.get_relative_uri(page, PAGE)}#{link['fragment']}"
        reference = nodes.reference("", link.astext(), internal=True, refuri=address)
        if "title" in link:
            reference["reftitle"] = link["title"]
        link.replace_self(reference)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_role("playground", PlaygroundRole())
    app.add_directive("playground", PlaygroundExample)
    app.connect("doctree-read", link_cells)
    app.connect("doctree-resolved", resolve_links)
    return {"parallel_read_safe": True}
