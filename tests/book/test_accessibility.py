"""axe-core finds nothing wrong with the book's pages."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.book.test_site import PAGES
from tests.playground import ask, watched

# Contrast takes half of axe's time, so it is checked on a few pages with many kinds of figure.
COLOURFUL = ["lessons/04-gep", "lessons/14-interchange", "book/reference", "search"]
WIDTHS = {"light": 1280, "dark": 390}


@pytest.fixture(params=WIDTHS)
def page(request, browser, address):
    with watched(browser, address, color_scheme=request.param) as page:
        page.set_viewport_size({"width": WIDTHS[request.param], "height": 800})
        yield page


def visit(page, address, name):
    if name == "search":
        page.goto(f"{address}/search.html?q=padding")
        page.wait_for_selector("#search-results li")
    else:
        page.goto(f"{address}/{name}.html")


def violations(page, within=None, contrast=True):
    page.evaluate(
        "for (const fold of document.querySelectorAll('article details')) fold.open = true"
    )
    # Something that is still fading in has less contrast than it will have.
    page.evaluate("for (const animation of document.getAnimations()) animation.cancel()")
    options = {"resultTypes": ["violations"], "rules": {"color-contrast": {"enabled": contrast}}}
    found = Axe().run(page, within, options).response["violations"]
    return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


@pytest.mark.parametrize("page", ["light"], indirect=True)
@pytest.mark.parametrize("name", [name for name in PAGES if name not in COLOURFUL])
def test_a_page_apart_from_contrast(page, address, name):
    visit(page, address, name)
    assert violations(page, contrast=False) == []


@pytest.mark.parametrize("name", COLOURFUL)
def test_a_page_in_full(page, address, name):
    visit(page, address, name)
    assert violations(page) == []


def test_the_playground_with_an_answer_and_with_an_error(page, address):
    visit(page, address, "book/playground")
    assert violations(page) == []
    ask(page, "%q = getelementptr { i8, i32 }, ptr %p, i64 0, i64 1")
    assert page.locator(".il-view .il-error").count()
    assert violations(page) == []


def test_an_opened_puzzle_with_its_verdict(page, address):
    visit(page, address, "lessons/04-gep")
    page.get_by_role("button", name="Solve it here").first.click()
    answer = page.locator(".irlab-solving textarea")
    answer.fill(f"{answer.input_value()} ; tried")
    answer.press("Control+Enter")
    page.locator(".irlab-solving").get_by_text("Not yet").wait_for()
    assert violations(page, ".irlab-solving") == []


def test_axe_sees_a_fault(page, address):
    visit(page, address, "book/cheat-sheet")
    faults = '<button></button><p style="color: #777; background: #888">faint</p>'
    page.locator("article").evaluate("(article, html) => article.innerHTML += html", faults)
    assert {rule for rule, _ in violations(page)} == {"button-name", "color-contrast"}
