"""Links into the playground, with an example filled in. docs/playground.md has their format."""

import ast
import re
import shlex
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from irlab.apps.playground import Question, figure_for
from irlab.draw.invitation import OPENING, PLAYGROUND, as_words, fragment, invitation
from irlab.errors import IrlabError, abridged

PAGE = "book/playground"
COMMAND_OF = {"record": "dtype", "optimize": "opt"}  # where a function has another name


class Link(nodes.Inline, nodes.TextElement):
    """Stands for a link until it is known where its page lies."""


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
    if command == "record" and not isinstance(text, str):
        text = repr(text)
    if not isinstance(text, str) or None in named:
        return None
    for name, value in named.items():
        if value is not None:
            values += [f"--{name.replace('_', '-')}", value]
    return Question(
        text.strip("\n"), COMMAND_OF.get(command, command), shlex.join(as_words(values))
    )


def literal(node: ast.expr, before: list[ast.stmt]) -> Any:
    """A name will do, if the cell gives it a literal value."""
    for statement in reversed(before):
        match node, statement:
            case ast.Name(wanted), ast.Assign([ast.Name(name)], value) if name == wanted:
                return ast.literal_eval(value)
    return ast.literal_eval(node)


def can_answer(question: Question) -> bool:
    """A diagnosis is an answer. A complaint about a variable of the notebook is not."""
    try:
        figure_for(question)
    except IrlabError as error:
        return error.diagnostic.code not in ("usage", "argument")
    return True


def link_to(question: Question) -> nodes.raw:
    return nodes.raw("", f"<p>{invitation(fragment(**question._asdict())).html}</p>", format="html")


class PlaygroundRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        text = self.text.replace("\\n", "\n")
        title = f"Open this in the playground: {abridged(text)}"
        return [Link("", "try it", fragment=fragment(text), title=title)], []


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
        return [code, link_to(question)]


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
                    cell.parent.insert(cell.parent.index(cell) + 1, link_to(question))


def resolve_links(app: Sphinx, tree: nodes.document, page: str) -> None:
    has_playground = PAGE in app.env.found_docs  # a reader's own contents may leave it out
    address = f"{app.builder.get_relative_uri(page, PAGE)}#"
    for link in list(tree.findall(Link)):
        uri, title = address + link["fragment"], link["title"]
        reference = nodes.reference("", link.astext(), internal=True, refuri=uri, reftitle=title)
        link.replace_self(reference if has_playground else [])
    old, new = (PLAYGROUND, address) if has_playground else (OPENING, "<a hidden")
    for raw in tree.findall(nodes.raw):
        raw[:] = [nodes.Text(raw.astext().replace(old, new))]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_role("playground", PlaygroundRole())
    app.add_directive("playground", PlaygroundExample)
    app.connect("doctree-read", link_cells)
    app.connect("doctree-resolved", resolve_links)
    return {"parallel_read_safe": True}
