import importlib
import json
import subprocess
import sys

import numpy as np
import pytest

import irlab
from irlab.apps.page import Page
from irlab.apps.page_puzzles import reply_to_answer
from irlab.draw.figure import BOOK_VARIABLE
from irlab.exercises.stored_puzzle import UnstorableError, store_puzzle

RECORD = np.dtype([("tag", "u1"), ("pos", [("x", "i2"), ("y", "i2")])], align=True)
COPY = """define void @f(ptr %p, ptr %q) {
  %from = getelementptr i8, ptr %q, i64 0
  %value = load i16, ptr %from, align 1
  store i16 %value, ptr %p, align 1
  ret void
}"""
THROUGH = COPY.replace("%from =", "%inner = load ptr, ptr %q\n  %from =").replace(
    "%q, i64", "%inner, i64"
)
WITHOUT_NUMPY = """import json, sys
sys.modules["numpy"] = sys.modules["irlab.llvm.process"] = None
from irlab.apps.page import Page
print(json.dumps([json.loads(Page().respond(request))["html"] for request in json.load(sys.stdin)]))"""


def noise(rng, dtype="i2"):
    return np.frombuffer(bytearray(rng.randbytes(48)), dtype)


INPUTS = {
    "views that overlap": (COPY, lambda rng: ((a := noise(rng))[1:4], a[2:5])),
    "one array twice": (COPY, lambda rng: (a := noise(rng), a)),
    "strides": (COPY, lambda rng: (noise(rng).reshape(4, 6)[1:, ::2], noise(rng)[::-3])),
    "records": (COPY, lambda rng: (noise(rng, RECORD), noise(rng, RECORD)[2])),
    "bytes": (COPY, lambda rng: (bytearray(4), rng.randbytes(4))),
    "a box": (
        THROUGH,
        lambda rng: (noise(rng), irlab.Box("%T = type { ptr, float }", (noise(rng), 0.5))),
    ),
    "a descriptor": (THROUGH, lambda rng: (noise(rng), irlab.memref(noise(rng)[::2]))),
}


def in_the_page(stored, answer):
    return json.loads(Page().respond(json.dumps({"puzzle": stored, "answer": answer})))


def make(solution=COPY, **options):
    return irlab.puzzle("Copy it.", solution, explanation="So.", hints=["</script>"], **options)


@pytest.mark.parametrize("name", INPUTS)
def test_without_numpy_or_llvm_the_verdicts_are_the_same(name):
    solution, inputs = INPUTS[name]
    puzzle = make(solution, inputs=inputs, mistakes={"One too far.": ("i64 0", "i64 2")})
    answers = [solution.replace("i64 0", f"i64 {offset}") for offset in (0, 2, 7, 99)]
    requests = [json.dumps({"puzzle": store_puzzle(puzzle), "answer": a}) for a in answers]
    command = [sys.executable, "-c", WITHOUT_NUMPY]
    printed = subprocess.check_output(command, input=json.dumps(requests), text=True)
    verdicts = [puzzle.check(answer) for answer in answers]
    assert json.loads(printed) == [verdict.html for verdict in verdicts]
    assert [verdict.passed for verdict in verdicts] == [True, False, False, False]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"rule": lambda answer: None}, "Python code in the notebook"),
        ({"inputs": INPUTS["bytes"][1], "rule": lambda answer: None}, "Python code"),
        ({"solution": 1, "shown_solution": "1", "rule": bool}, "neither text nor a function"),
        ({"inputs": lambda rng: (np.zeros(99_999), np.zeros(1))}, "too large"),
    ],
)
def test_a_puzzle_that_cannot_be_stored_says_so_in_the_book(monkeypatch, options, why):
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    shown = make(**options).check(COPY)._repr_html_()
    assert "you need JupyterLab" in shown and why in shown
    assert "<form" not in shown


def test_only_the_book_gets_a_form(monkeypatch):
    verdict = make(inputs=INPUTS["bytes"][1]).check(f"{COPY} ; </textarea>")
    assert "<form" not in verdict._repr_html_()
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    shown = verdict._repr_html_()
    assert (shown.count("</textarea>"), shown.count("</script>")) == (1, 1)


@pytest.mark.parametrize(
    "answer",
    [
        COPY.replace("i64 0", "i64 0, i32 1"),
        COPY.replace("store i16", "store i32"),
        COPY.replace("  ret void\n", ""),
        COPY.replace("getelementptr i8", "getelementptr %T") + "\n%T = type { i8 }",
        COPY[:-1],
        "",
    ],
)
def test_ir_that_llvm_refuses_is_refused_without_it(answer):
    puzzle = make(inputs=INPUTS["bytes"][1])
    for shown in (puzzle.check(answer).html, in_the_page(store_puzzle(puzzle), answer)["html"]):
        assert "Not yet" in shown and "il-problem" in shown


RULES = """
def only_bytes(module):
    if any(gep.source_type.text != "i8" for gep in module.function().geps()):
        return "Step over bytes."

def needs_numpy(answer):
    import numpy

def needs_numba(answer):
    import numba
"""


def test_a_rule_travels_if_the_page_can_import_and_run_it(tmp_path, monkeypatch):
    folder = tmp_path / "lessons" / "puzzles"
    folder.mkdir(parents=True)
    (folder / "own_rules.py").write_text(RULES)
    monkeypatch.syspath_prepend(folder)
    rules, inputs = importlib.import_module("own_rules"), INPUTS["bytes"][1]
    stored = store_puzzle(make(inputs=inputs, module_rule=rules.only_bytes))
    assert "Solved" in in_the_page(stored, COPY)["html"]
    assert "Step over bytes." in in_the_page(stored, COPY.replace("ptr i8", "ptr i32"))["html"]
    with pytest.raises(UnstorableError, match="more than a browser has"):
        store_puzzle(make(inputs=inputs, rule=rules.needs_numba))
    stored = store_puzzle(make(rule=rules.needs_numpy))
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert in_the_page(stored, COPY) == {"needs": "numpy"}


def test_only_a_pass_that_llvm_has_not_seen_asks_for_it():
    stored = store_puzzle(make(inputs=INPUTS["bytes"][1]))
    refused = COPY.replace("load i16", "load fast i16")
    for answer in (COPY, refused):
        reply = in_the_page(stored, answer)
        assert "Solved" in reply["html"] and reply["needs"] == "llvm"
    assert "needs" not in in_the_page(stored, COPY.replace("i64 0", "i64 1"))
    assert "needs" not in reply_to_answer(stored, COPY)
    assert "expected type" in reply_to_answer(stored, refused)["html"]


def test_an_answer_that_only_llvm_can_grade_is_not_called_wrong():
    stored = store_puzzle(make(inputs=INPUTS["bytes"][1], targets=["armv6-linux-gnueabi"]))
    reply = in_the_page(stored, COPY)
    assert reply["needs"] == "llvm" and "Not graded" in reply["html"]
    assert "Solved" in reply_to_answer(stored, COPY)["html"]
