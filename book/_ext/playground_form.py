"""The `playground-form` directive: the playground's controls, and its examples already answered."""

import json
import tomllib
from argparse import Action
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from irlab.apps.options import parser_for
from irlab.apps.page_backend import PageBackend
from irlab.apps.playground import COMMANDS, Question, reply_to
from irlab.draw.figure import escape
from irlab.llvm.chosen import using

MENUS = Path(__file__).with_name("playground.toml")
AS_TYPED = 'spellcheck="false" autocapitalize="off"'


class PlaygroundForm(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        menus = tomllib.loads(MENUS.read_text(encoding="utf-8"))
        return [nodes.raw("", form(**menus), format="html")]


def form(
    labels: dict[str, str],
    commands: dict[str, Any],
    targets: dict[str, str],
    examples: dict[str, Any],
) -> str:
    questions = [Question(**example) for example in examples.values()]
    with using(PageBackend()):  # as the page answers before it has loaded LLVM
        replies = [reply_to(question) for question in questions]
    flags = all_flags()
    data = {
        "examples": [
            {"question": question._asdict(), "reply": reply}
            for question, reply in zip(questions, replies, strict=True)
        ],
        "commands": commands,
        "flagsWithValues": [flag for flag, action in flags.items() if action.nargs != 0],
    }
    script = json.dumps(data).replace("<", "\\u003c")
    example_menu = option("", "Your own") + grouped(
        [
            (option(str(number), title, is_selected=number == 0), "needs" in replies[number])
            for number, title in enumerate(examples)
        ]
    )
    command_menu = grouped(
        [(option(name, one["title"]), "needs_llvm" in one) for name, one in commands.items()]
    )
    target_menu = "".join(map(option, targets, targets.values())) + option("", "Another triple…")
    fields = "\n".join(field(name, label, flags.get(name)) for name, label in labels.items())
    return f"""<div class="irlab irlab-playground"><div class="il-panes"><form autocomplete="off">
<div class="il-fields il-menus">
<label>Example <select name="example">{example_menu}</select></label>
<label>Show <select name="command">{command_menu}</select></label>
<label>Target <select name="target">{target_menu}</select></label>
<label hidden>Triple <input name="triple" placeholder="mips64-linux-gnu" {AS_TYPED}></label>
</div>
<div class="il-question">
<label for="playground-text">IR, C, a type, a dtype or a memref</label>
<div class="il-editor"><textarea name="text" id="playground-text" rows="10" {AS_TYPED}>
{escape(questions[0].text)}</textarea></div>
<div class="il-marks"></div>
<div class="il-fields il-options">{fields}</div>
<div class="il-fields"><label>All options, as on the command line
<input name="options" placeholder="--help lists them" aria-describedby="options-hint" {AS_TYPED}>
</label><button type="button" name="copy">Copy link</button></div>
<div class="il-caption" id="options-hint"></div>
<div class="il-notice" role="status"></div>
<noscript>Without JavaScript, this page can only show its first example.</noscript></div>
<div class="il-engines"><div class="il-status"></div><div class="il-llvm"></div></div></form>
<div class="il-answer" role="region" aria-label="Answer">
<div class="il-llvm-verdict"></div><div class="il-view">{replies[0]["html"]}</div></div></div>
<script type="application/json">{script}</script></div>"""


def all_flags() -> dict[str, Action]:
    parsers = [parser_for(command, in_terminal=False) for command in COMMANDS]
    actions = [action for parser in parsers for action in parser._actions]
    return {flag: action for action in actions for flag in action.option_strings}


def field(name: str, label: str, action: Action | None) -> str:
    """Of the kind that the command line's parser implies. The page shows those that fit."""
    if action and action.nargs == 0:
        return f'<label hidden><input type="checkbox" name="{name}"> {escape(label)}</label>'
    if action and action.choices:
        choices = "".join(option(str(choice), str(choice)) for choice in ("", *action.choices))
        return f'<label hidden>{escape(label)} <select name="{name}">{choices}</select></label>'
    return f'<label hidden>{escape(label)} <input name="{name}" {AS_TYPED}></label>'


def option(value: str, title: str, is_selected: bool = False) -> str:
    return f'<option value="{escape(value)}"{" selected" * is_selected}>{escape(title)}</option>'


def grouped(options: list[tuple[str, bool]]) -> str:
    """Each comes with whether it needs LLVM."""
    without = "".join(markup for markup, needs_llvm in options if not needs_llvm)
    with_llvm = "".join(markup for markup, needs_llvm in options if needs_llvm)
    return f'{without}<optgroup label="With LLVM">{with_llvm}</optgroup>'


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("playground-form", PlaygroundForm)
    return {"parallel_read_safe": True}
