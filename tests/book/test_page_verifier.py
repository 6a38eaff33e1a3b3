"""The checks that stand in for LLVM's verifier in a page, held to LLVM."""

import random

import pytest

import irlab
from irlab.apps.page_backend import PageBackend
from irlab.llvm.native import NativeBackend
from tests.book.mutants import mutants, slips
from tests.lessons import puzzles
from tests.tools import ROOT


def refusal(backend, ir):
    try:
        backend.verify(ir)
    except irlab.LLVMError as error:
        return error.diagnostic
    return None


def function(statements, before=""):
    lines = statements.replace(" | ", "\n")
    return f"define i32 @f(i32 %x, ptr %p) {{\n{lines}\n}}\n{before}"


LOOP = "entry: | br label %loop | loop: | "
# The statements of a function, the line at fault, and words of the message.
SLIPS = [
    ("%0 = add i32 %x, 1 | ret i32 %0", 2, "a block with no label"),
    ("%2 = add i32 %x, 1 | %1 = add i32 %2, 1 | ret i32 %1", 3, "numbers must rise"),
    ("%a = add i32 %b, 1 | %b = add i32 %x, 1 | ret i32 %a", 2, "not defined on every path"),
    ("%x = add i32 1, 1 | ret i32 %x", 2, "defined twice"),
    (f"{LOOP}%loop = add i32 %x, 1 | ret i32 %x", 5, "the name of a block"),
    ("ret i32 %y", 2, "`%y` is not defined"),
    ("br label %exit", 2, "no block `%exit`"),
    ("%a = add i64 %x, 1 | ret i32 0", 2, "is used as `i64`"),
    ("%a = add ptr %p, %p | ret i32 0", 2, "no `add` for the type `ptr`"),
    ("%a = zext i32 %x to i32 | ret i32 %a", 2, "cannot convert"),
    ("%a = select i32 %x, i32 1, i32 2 | ret i32 %a", 2, "tests an `i1`"),
    ("%a = and nuw i32 %x, 1 | ret i32 %a", 2, "no flag `nuw`"),
    ("ret i64 0", 2, "returns `i64`"),
    ("%a = call i32 @llvm.bswap.i32(ptr %p) | ret i32 %a", 2, "takes one integer"),
    ("%a = add i32 %x, 1", 2, "without a terminator"),
    (f"{LOOP}%i = phi i32 [0, %entry] | br label %loop", 5, "each block that leads here"),
    (f"{LOOP}%i = phi i32 [0, %entry], [0, %entry] | ret i32 %i", 5, "each branch"),
    (f"{LOOP}%a = add i32 %x, 1 | %i = phi i32 [0, %entry] | ret i32 %i", 6, "before all else"),
    ("entry: | br label %entry", 3, "entry block"),
    ("%a = call i32 @abs(i32 %x) | ret i32 %a", 2, "`@abs` is not defined"),
]
VALID = [
    function("%1 = add i32 %x, 1 | %7 = add i32 %1, 1 | add i32 %7, 1 | ret i32 %8"),
    function("entry: | %0 = add i32 %x, 1 | br label %1 | ret i32 %0"),
    function('%"0" = add i32 %x, 1 | ret i32 %"0"'),
    function("%a = call i32 @f(i64 0) | ret i32 %a"),
    function("%a = call i32 @llvm.bswap.i64(i32 %x) | ret i32 %a"),
    function("%a = load i32, ptr @0 | ret i32 %a", "@0 = global i32 0"),
    function("ret i32 0 | dead: | %a = add i32 %a, 1 | ret i32 %a"),
    function("e: | br i1 true, label %b, label %b | b: | %i = phi i32 [0, %e], [0, %e] | ret i32 %i"),
]  # fmt: skip


@pytest.mark.parametrize(("statements", "line", "words"), SLIPS)
def test_a_common_slip_is_caught(statements, line, words):
    assert refusal(NativeBackend(), function(statements))
    ours = refusal(PageBackend(), function(statements))
    assert ours.line == line and words in ours.message


@pytest.mark.parametrize("ir", VALID)
def test_odd_ir_that_llvm_accepts_is_accepted(ir):
    assert (refusal(NativeBackend(), ir), refusal(PageBackend(), ir)) == (None, None)


def test_what_real_compilers_wrote_is_accepted():
    files = (ROOT / "lessons" / "recordings").glob("*.json")
    texts = [irlab.recording(file.stem).output for file in files]
    valid = [text for text in texts if "define" in text and not refusal(NativeBackend(), text)]
    assert len(valid) > 20
    assert [ours for text in valid if (ours := refusal(PageBackend(), text))] == []


def mutated_answers():
    for name, puzzle in puzzles().items():
        if puzzle.grader:
            rng = random.Random(name)
            for kind in (mutants, slips):
                texts = list(kind(puzzle.solution, rng))
                for text in rng.sample(texts, min(len(texts), 60)):
                    yield f"{text}\n{puzzle.grader.given}"


@pytest.mark.slow
def test_of_mutated_answers_it_refuses_only_what_llvm_does_and_nearly_all_of_that():
    """`pytest -s` shows the counts."""
    answers = set(mutated_answers())
    theirs = {ir for ir in answers if refusal(NativeBackend(), ir)}
    ours = {ir for ir in answers if refusal(PageBackend(), ir)}
    print(f"Of {len(answers)} answers LLVM refuses {len(theirs)}, and irlab {len(ours)}")
    assert ours - theirs == set()
    assert len(answers - theirs) > 500 and len(ours) > 0.98 * len(theirs)
