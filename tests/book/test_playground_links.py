"""Each explorer and each "try your own" opens what the reader sees in the playground."""

import html
import re
from importlib import import_module
from urllib.parse import parse_qsl

import numpy as np
import pytest

import irlab
from irlab import show
from irlab.apps.playground import Question, figure_for, reply_to
from irlab.draw.figure import BOOK_VARIABLE
from irlab.draw.render import render
from irlab.exercises.static import static_html
from tests.lessons import BY_NUMBER, cells, devices, run_cell, variables
from tests.tools import ROOT

SAMPLE = 12
# What, in a state's text, says that its IR is at fault on purpose.
AT_FAULT = {
    6: "✗ that is undefined behaviour",
    7: "✗ Refused",
    10: "Out of bounds",
    12: "makes poison",
    20: "✗ The promise is broken",
}
OWN_AT_FAULT = {6, 7, 10, 20, 21}
# These explorers show the very figure that their last link gives.
SAME_FIGURE = {2, 3, 4, 6, 8, 17, 18}
# These tell a number that their last link's trace returns.
SAME_RESULT = {11: r"the JIT read (\d+)", 15: r"the JIT sums (\d+)", 20: r"checked\n.* 0x(\w+)\n"}


@pytest.fixture
def links(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "book" / "_ext")
    return import_module("playground_links")


def questions(markup):
    fragments = re.findall(r'playground\.html#v=1&amp;([^"]+)"', markup)
    return [Question(**dict(parse_qsl(html.unescape(fragment)))) for fragment in fragments]


def is_at_fault(question):
    """The page shows LLVM's verdict beside the answer, and only LLVM minds an undefined name."""
    is_refused = "no definition" in question.text and "accepts" not in str(
        show.rejection(question.text)
    )
    return is_refused or "il-error" in reply_to(question)["html"]


@pytest.mark.parametrize("lesson", BY_NUMBER)
def test_every_state_has_a_link_that_gives_its_answer(lesson, monkeypatch):
    explorers = devices(BY_NUMBER[lesson])["explorer"]
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    for explorer in explorers:
        figures = [explorer.draw(state) for state in explorer.states()]
        assert all(questions(figure.html) for figure in figures)
        by_link = {tuple(questions(figure.html)): figure for figure in figures}
        assert len(by_link) > 1
        # The LLVM in a page runs no pass by name.
        assert not any("--passes" in question.options for asked in by_link for question in asked)
        for asked, figure in list(by_link.items())[:: max(1, len(by_link) // SAMPLE) | 1]:
            on_purpose = lesson in AT_FAULT and AT_FAULT[lesson] in figure.text
            assert any(map(is_at_fault, asked)) == on_purpose, asked
            answer = figure_for(asked[-1]).text
            if lesson in SAME_FIGURE:
                assert answer.strip() in figure.text
            if lesson in SAME_RESULT and not on_purpose:
                number = re.search(SAME_RESULT[lesson], figure.text)[1]
                assert f"returned {int(number, 16 if lesson == 20 else 10)}," in answer


@pytest.mark.parametrize("lesson", BY_NUMBER)
def test_try_your_own_has_a_link_that_gives_an_answer(lesson, links, monkeypatch):
    path = BY_NUMBER[lesson]
    names = vars(variables(path))
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    if own := [cell for cell in cells(path) if cell.id == "playground-link"]:
        asked = questions(render(run_cell(own[0], names)).html)
    else:
        asked = [links.from_cell(cells(path)[-1].source)]
    assert asked
    for question in asked:
        assert links.can_answer(question)
        assert is_at_fault(question) == (lesson in OWN_AT_FAULT)


def test_arguments_become_words_and_only_a_book_has_the_link(monkeypatch):
    record = np.array([(1, 258)], [("a", "u1"), ("b", ">i2")])[0]
    values = [None, -1, (2, 3), np.zeros(4, "f8"), np.array([65535], "u2"), record, "a b"]
    assert show.playground("trace", "i8", *values) is None
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    link = show.playground("trace", '\n  "><b>&\n    x', *values, target="avr", what="<it>")
    words = "null -1 2,3 'double[4]' i16:-1 i8:1,1,2 'a b'"
    assert questions(link.html) == [Question('"><b>&\n  x', "trace", words, "avr")]
    assert "Open &lt;it&gt; in" in link.html
    with pytest.raises(irlab.InputError, match="contiguous"):
        show.playground("trace", "i8", np.arange(4)[::2])


def test_states_share_the_lines_of_their_links(monkeypatch):
    monkeypatch.setenv(BOOK_VARIABLE, "1")

    def link(n):
        return show.playground("trace", f"shared\n{n}\nend", n)

    page = static_html(irlab.explore(link, n=range(50)))
    assert page.count("shared") == 2  # in the first state's figure, and among the lines


@pytest.mark.parametrize(
    ("cell", "question"),
    [
        ("%%llvm\n%q = x", Question("%q = x", "explain")),
        ("%%llvm --type 'i8'\n%q = x", Question("%q = x", "explain", "--type 'i8'")),
        ('irlab.memref("memref<4xi8>", at=(2,))', Question("memref<4xi8>", "memref", "--at 2")),
        ('t = "i8"\nirlab.layout(t, target="avr")', Question("i8", "layout", "--target avr")),
        ("irlab.record([('x', 'f8')])", Question("[('x', 'f8')]", "dtype")),
        ("irlab.layout(elsewhere)", None),
        ("%load_ext irlab", None),
        ("", None),
    ],
)
def test_a_cell_becomes_a_question(links, cell, question):
    assert links.from_cell(cell) == question


def test_a_cell_that_needs_its_notebook_gets_no_link(links):
    ir = "define void @f(ptr %p) { ret void }"
    lines = ("trace null", "trace table", "run null", "assembly")
    offered = [links.can_answer(links.from_cell(f"%%llvm {line}\n{ir}")) for line in lines]
    assert offered == [True, False, True, False]
