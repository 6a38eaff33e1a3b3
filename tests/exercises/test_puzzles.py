import re

import numpy as np
import pytest

import irlab
from irlab.draw.figure import BOOK_VARIABLE

HEADER = "define i32 @get(ptr %p, i64 %i) {\n"
READ = "%q = getelementptr i32, ptr %p, i64 %i\n %v = load i32, ptr %q\n ret i32 %v }"
BYTES = "Over `i8` the index counts bytes."


def make(solution=HEADER + READ, **options):
    return irlab.puzzle(
        "Read element `%i`.",
        solution,
        inputs=lambda rng: (np.array(rng.sample(range(999), 8), "i4"), rng.randrange(8)),
        hints=["first hint", "second hint"],
        explanation="why it works",
        mistakes={BYTES: ("getelementptr i32", "getelementptr i8")},
        **options,
    )


@pytest.mark.parametrize(
    "answer",
    [
        "```llvm\ndefine i32 @get(i32* %array, i64 %n) {\n"
        + READ.replace("%p", "%array").replace("%i", "%n")
        + "\n```",
        HEADER
        + "%all = load <8 x i32>, ptr %p, align 4\n %v = extractelement <8 x i32> %all, i64 %i\n ret i32 %v }",
        HEADER
        + "%a = ptrtoint ptr %p to i64\n %b = shl i64 %i, 2\n %c = add i64 %a, %b\n %q = inttoptr i64 %c to ptr\n %v = load i32, ptr %q\n ret i32 %v }",
    ],
)
def test_any_right_answer_passes(answer):
    assert make().check(answer).passed


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("ret i32 394 }", "should return"),
        ("ret i32 poison }", "poison"),
        ("%j = and i64 %i, 3\n" + READ.replace("%i", "%j"), "`%i` = [4-7]"),
        (
            READ.replace("ret", "store i32 1, ptr %p\n ret"),
            "Yours writes 1 at `%p` . 0. It should write nothing",
        ),
        (
            "%far = getelementptr i32, ptr %p, i64 8\n %x = load i32, ptr %far\n" + READ,
            "Out of bounds",
        ),
        (
            READ.replace("i32, ptr %p, i64 %i", "inbounds [9 x i32], ptr %p, i64 1, i64 -9"),
            "poison",
        ),
        ("br label %l\n l: br label %l }", "endless"),
        ("%v = call i32 @get(ptr %p, i64 %i)\n ret i32 %v }", "endless"),
        ("%v = load i32, ptr null\n ret i32 %v }", "Null pointer"),
        (READ.replace("i64 %i", "i64 0, i64 %i"), "has no parts"),
        ("ret i32 %nothing }", "undefined value"),
    ],
)
def test_a_wrong_answer_is_told_why(body, words):
    verdict = make().check(HEADER + body)
    assert not verdict.passed
    assert re.search(words, str(verdict))


@pytest.mark.parametrize("answer", ["", "no idea", None, "define i32 @get(ptr %p) { ret i32 0 }"])
def test_nothing_that_is_handed_in_raises(answer):
    assert str(make().check(answer)).startswith("✗ Not yet.")


def test_a_misconception_is_known_by_its_behaviour():
    verdict = make().check(HEADER + READ.replace("i32, ptr %p,", "[0 x i8], ptr %p, i64 0,"))
    assert verdict.mistake == BYTES
    assert "`%i` = 1." in str(verdict)


def test_hints_open_one_at_a_time(browser):
    page = browser.new_page()
    page.set_content(make().check(HEADER + "ret i32 0 }")._repr_html_())
    texts = ["first hint", "second hint", "why it works"]
    for opened in range(len(texts)):
        assert [text in page.inner_text(".irlab") for text in texts] == [
            n < opened for n in range(3)
        ]
        page.locator("summary").nth(opened).press("Enter")
    assert "why it works" in page.inner_text(".irlab")


def test_a_solution_that_faults_is_the_authors_error():
    with pytest.raises(irlab.InputError, match="own solution fails"):
        make(HEADER + READ.replace("i32, ptr %p", "i32, ptr null")).check(HEADER + READ)


STARTER = HEADER + "  ret i32 0\n}"


@pytest.mark.parametrize(
    "answer", [STARTER, f"\n  {STARTER}\n\n", STARTER.replace("\n", " \t\r\n")]
)
def test_an_untouched_starter_gets_an_invitation_and_the_hints(answer):
    verdict = make(starter=STARTER).check(answer)
    assert (verdict.passed, verdict.mistake) == (False, None)
    assert verdict.text.startswith("Your turn.") and "first hint" in verdict.html
    assert "Not yet" not in verdict.html and "touch" not in verdict.html
    assert "Not yet" in make(starter=STARTER).check(answer.replace("0", "1")).text


def test_for_marking_a_verdict_holds_no_solution(monkeypatch):
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    for answer in (HEADER + READ, STARTER, HEADER + "ret i32 1 }"):
        verdict = make(starter=STARTER).check(answer, reveal=False)
        assert verdict.passed == (answer == HEADER + READ)
        for shown in (verdict.html, verdict.page(), verdict._repr_html_()):
            assert not re.search("getelementptr|first hint|why it works", shown)


def test_every_case_is_run_and_the_smallest_failure_is_shown():
    puzzle = irlab.puzzle(
        "",
        "define i32 @f(i32 %x) { ret i32 %x }",
        explanation="",
        hints=[],
        inputs=lambda rng, x: [x],
        cases=[7000, 300, *range(20)],
    )
    assert "22 runs" in puzzle.check(puzzle.solution).text
    cut = "define i32 @f(i32 %x) {\n %y = and i32 %x, 255\n ret i32 %y }"
    assert "`%x` = 300." in puzzle.check(cut).text


def test_rules_get_the_text_the_module_and_each_trace():
    texts, modules, traces = [], [], []
    puzzle = make(rule=texts.append, module_rule=modules.append, trace_rule=traces.append)
    assert puzzle.check(HEADER + READ).passed
    assert texts == [HEADER + READ] and list(modules[0].functions) == ["@get"]
    assert {trace.calls[0].arguments[1] for trace in traces} >= {"0", "7"}
    assert (
        "Too slow.\nThe input: `%p`" in make(trace_rule=lambda _: "Too slow.").check(texts[0]).text
    )


def test_a_python_answer_that_raises_shows_its_line_and_its_input():
    def halve(n):
        n -= 3
        return 6 // n

    puzzle = irlab.puzzle(
        "", abs, shown_solution="abs", explanation="", hints=[], rule=lambda f: f(5) and f(3)
    )
    text = puzzle.check(halve).text
    assert "ZeroDivisionError" in text and "`halve(3)`" in text
    assert f"line {halve.__code__.co_firstlineno + 2}:\nreturn 6 // n" in text


def test_a_clash_with_given_code_names_no_line_of_it():
    text = make(given="@table = global i8 0").check(f"@table = global i8 1\n{HEADER}{READ}").text
    assert "clashes with the code that is given" in text and "line" not in text


FILL = "define void @f(ptr %p) {{\n{}\nret void\n}}"
COPY_UNSET = "%t = alloca i32\ncall void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 4, i1 false)"


@pytest.mark.parametrize("unset", ["store i32 undef, ptr %p", COPY_UNSET])
def test_undefined_bits_are_not_zeros_unless_the_solution_leaves_them_too(unset):
    def filling(solution):
        return irlab.puzzle(
            "", solution, inputs=lambda rng: [np.ones(1, "i4")], hints=[], explanation=""
        )

    zeros, undefined = FILL.format("store i32 0, ptr %p"), FILL.format(unset)
    verdict = filling(zeros).check(undefined)
    assert not verdict.passed and "leaves undefined bits" in verdict.text
    assert filling(undefined).check(zeros).passed and filling(undefined).check(undefined).passed
