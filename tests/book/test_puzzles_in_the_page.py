"""The lessons' puzzles, solved in Chromium, get the verdicts that they get in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.lessons import BY_NUMBER, LESSONS, devices
from tests.pages import label_faults
from tests.playground import as_parsed, load_llvm, watched

VERDICT = "xpath=following-sibling::div[1][not(contains(@class, 'il-stale'))]"


def check(box, answer):
    box.get_by_label("Your answer").fill(answer)
    box.get_by_label("Your answer").press("Control+Enter")
    return box.locator(VERDICT)


def assert_verdict(box, puzzle, typed, answer):
    theirs = as_parsed(box.page, puzzle.check(answer).html)
    assert check(box, typed).inner_html() == theirs


def solve_in_text(box, puzzle, starter):
    assert box.get_by_label("Your answer").input_value() == starter.strip("\n")
    assert "Not yet" in check(box, f"{starter} ; tried").inner_text()
    assert "Your turn" in check(box, f"{starter} \n").inner_text()
    for message, wrong in puzzle.mistakes.items():
        if "LLVM says" in puzzle.check(wrong).text:
            assert message.replace("`", "") in check(box, wrong).text_content()
        else:
            assert_verdict(box, puzzle, wrong, wrong)
    for right in (*puzzle.alternatives, puzzle.solution):
        assert_verdict(box, puzzle, right, right)


def solve_in_python(box, puzzle, starter):
    assert box.get_by_label("Your answer").input_value() == puzzle.starter.strip("\n")
    assert "Not yet" in check(box, f"{puzzle.starter}\n# tried").inner_text()
    assert_verdict(box, puzzle, puzzle.shown_solution, puzzle.solution)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_verdicts_without_llvm_and_then_with_it(browser, address, path):
    with watched(browser, address) as page:
        page.goto(f"{address}/lessons/{path.stem}.html")
        boxes = page.locator(".cell.tag_puzzle .irlab-solve").all()
        attempts = list(zip(boxes, devices(path)["puzzle"], strict=True))
        for box, (puzzle, starter) in attempts:
            box.get_by_role("button", name="Solve it here").press("Enter")
            assert "Your turn" in box.locator(VERDICT).inner_text()
            (solve_in_python if callable(starter) else solve_in_text)(box, puzzle, starter)
            assert label_faults(page) == []
        if not page.get_by_role("button", name="Load LLVM").count():
            return  # no answer here is IR
        load_llvm(page)
        for box, (puzzle, starter) in attempts:
            typed = puzzle.shown_solution if callable(starter) else puzzle.solution
            assert_verdict(box, puzzle, typed, puzzle.solution)
            for wrong in () if callable(starter) else puzzle.mistakes.values():
                if "LLVM says" in puzzle.check(wrong).text:
                    assert_verdict(box, puzzle, wrong, wrong)


def test_llvm_overturns_a_pass_that_only_irlabs_own_check_gave(browser, address):
    path = BY_NUMBER[1]
    puzzle, _ = devices(path)["puzzle"][0]
    with watched(browser, address) as page:
        page.goto(f"{address}/lessons/{path.stem}.html")
        box = page.locator(".irlab-solve").first
        box.get_by_role("button", name="Solve it here").click()
        unnamed_entry = "define i8 @g() {\n  %0 = add i8 1, 2\n  ret i8 %0\n}"
        assert "no label" in check(box, f"{puzzle.solution}\n{unnamed_entry}").inner_text()
        assert "Solved" in check(box, f"{puzzle.solution}\ndeclare zeroext ptr @g()").inner_text()
        assert "LLVM has not seen this answer" in box.inner_text()
        load_llvm(page)
        expect(box.locator(VERDICT)).to_contain_text("LLVM says")


def test_python_is_loaded_only_for_a_reader_who_starts_a_puzzle(browser, address):
    with watched(browser, address) as page:
        fetched = []
        page.context.on("request", lambda request: fetched.append(request.url))
        page.goto(f"{address}/lessons/04-gep.html", wait_until="networkidle")
        assert not [url for url in fetched if "pyodide" in url or "worker" in url]
        box = page.locator(".irlab-solve").first
        box.get_by_role("button", name="Solve it here").click()
        starter = box.get_by_label("Your answer").input_value()
        assert "must define" in check(box, "define void @g() { ret void }").inner_text()
        assert [url for url in fetched if "pyodide" in url]
        box.get_by_role("button", name="Start again").click()
        assert box.get_by_label("Your answer").input_value() == starter
        assert "Your turn" in box.locator(VERDICT).inner_text()


def test_from_a_file_a_puzzle_says_how_to_serve_the_book(browser, site):
    with watched(browser, "file:") as page:
        page.goto((site / "lessons" / "04-gep.html").as_uri())
        page.get_by_role("button", name="Solve it here").first.click()
        assert "make serve" in page.locator(".il-status").first.inner_text()
