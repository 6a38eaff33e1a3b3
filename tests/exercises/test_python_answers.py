"""Lesson 16's answers, given as source, as a page gives them."""

import json
import re

import pytest

from irlab.apps.page import Page
from irlab.exercises.stored_puzzle import store_puzzle
from tests.lessons import puzzles

STAGE = puzzles()["stage_1"]
SOLUTION = STAGE.shown_solution


@pytest.fixture(scope="module")
def told():
    stored = store_puzzle(STAGE)

    def text_of_reply(source):
        reply = json.loads(Page().respond(json.dumps({"puzzle": stored, "answer": source})))
        return re.sub("<[^>]*>", "", reply["html"])

    return text_of_reply


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (STAGE.starter, "Your turn"),
        (SOLUTION, "Solved"),
        (f"from puzzles.front_end import stage_1\n{SOLUTION}\nstage_1.check(field)", "Solved"),
        (f"{STAGE.starter}# tried", "Only the first step of the path is taken."),
        ("def field(dtype, path)\n    pass", "line 1: this is not Python: expected"),
        ("\0", "this is not Python"),
        ("", "must define field"),
        ("import sys\nsys.exit(1)", "This raises SystemExit: 1\non line 2"),
        ("def field(dtype, path):\n    raise SystemExit(1)", "on line 2:\nraise SystemExit(1)"),
        ("x = 1\neval('(')", "on line 2:\neval("),
        (f"{SOLUTION}\nirlab.optimize('define void @f() {{ ret void }}')", "Not graded"),
        ("field = 3", "must define field"),
        ("x = 1\nimport scipy_is_absent", "on line 2:\nimport scipy_is_absent"),
        ("def field(dtype, path):\n    return path[9]", "on line 2:\nreturn path[9]\nThe call"),
        ("def field(dtype, path):\n    return '%field = add ptr %record, 1'", "not valid IR"),
        (f"print('<b>', np.int8(3))\n{SOLUTION}", "It printed 1 line.\n&lt;b&gt; 3"),
        (f"for n in range(99): print(n)\n{SOLUTION}", "99 lines. These are the first 12."),
    ],
)
def test_what_a_reader_is_told(told, source, words):
    assert words in told(source)
