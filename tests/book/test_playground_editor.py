"""The playground's editor and its fields, in Chromium."""

import shlex

import pytest
from playwright.sync_api import expect

from tests.playground import answered, ask, follow, wait_for_state, watched

SLIP = "; first\n> %q = getelementptr { i8, i32 }, ptr %p, i64 0, i64 1\n; last"
STORE = "define void @f(ptr %p, i32 %n) {\n store i32 %n, ptr %p\n ret void\n}"
LONG = "".join(f"%q{n} = getelementptr i32, ptr %p, i64 {n}\n" for n in range(3000)) + SLIP


@pytest.fixture(scope="module")
def page(browser, address):
    with watched(browser, address) as page:
        page.goto(f"{address}/book/playground.html")
        wait_for_state(page, "ready")
        page.wait_for_selector(".pce-line")
        yield page


def marked_lines(page):
    return page.locator(".pce-line[data-mark]").all_text_contents()


def field(page, name):
    return page.locator(f'.il-options [name="{name}"]')


def shown_fields(page):
    visible = page.locator(".il-options :is(input, select):visible")
    return visible.evaluate_all("fields => fields.map(field => field.name)")


def test_a_fix_is_one_click_and_can_be_undone(page):
    ask(page, SLIP)
    assert marked_lines(page) == [SLIP.splitlines(keepends=True)[1]]
    page.get_by_role("button", name="Fix line 2").click()
    assert page.input_value("[name=text]") == SLIP.replace("i64 1", "i32 1")
    assert "%p + 4" in answered(page).inner_text()
    assert marked_lines(page) == []
    page.keyboard.press("Control+z")
    assert page.input_value("[name=text]") == SLIP
    expect(page.get_by_role("button", name="Fix line 2")).to_be_enabled()


def test_a_fix_is_not_applied_to_a_text_that_has_changed(page):
    ask(page, SLIP)
    fix = page.get_by_role("button", name="Fix line 2").element_handle()
    ask(page, f"\n{SLIP}")
    fix.evaluate("button => button.onclick()")
    assert page.input_value("[name=text]") == f"\n{SLIP}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], ["Control+z"]),
        ([], ["x", "Control+z", "Control+z"]),
        (["Control+z"], ["Control+Shift+z"]),
    ],
)
def test_undo_and_redo_do_not_reach_into_an_earlier_text(page, before, after):
    # Only a fix of the last line leaves an edit that Chromium would append to the next text.
    ask(page, SLIP.removesuffix("\n; last"))
    page.get_by_role("button", name="Fix line 2").click()
    for key in before:
        page.keyboard.press(key)
    page.select_option("[name=example]", label="A strided memref")
    example = page.input_value("[name=text]")
    page.click("[name=text]")
    for key in after:
        page.keyboard.press(key)
    assert page.input_value("[name=text]") == example


def test_tab_leaves_the_editor(page):
    ask(page, SLIP)
    page.press("[name=text]", "Tab")
    expect(page.get_by_role("button", name="Error on line 2")).to_be_focused()


@pytest.mark.parametrize("width", [1280, 390])
def test_a_long_paste_leaves_its_answer_and_its_fault_in_view(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    ask(page, LONG)
    page.locator(".il-question").evaluate("box => box.scrollIntoView({ behavior: 'instant' })")
    page.get_by_role("button", name="Error on line 3002").click()
    expect(page.locator(".pce-line[data-mark]")).to_be_in_viewport()
    expect(page.locator(".il-view .il-problem")).to_be_in_viewport()


def test_without_the_component_a_plain_textarea_does_the_work(browser, address):
    with watched(browser, address) as page:
        page.route("**/prism-code-editor-*/*", lambda route: route.fulfill(status=404))
        page.goto(f"{address}/book/playground.html")
        expect(page.locator(".il-notice")).to_contain_text("line numbers could not be loaded")
        page.get_by_label("IR, C, a type").fill(SLIP)
        page.get_by_role("button", name="Fix line 2").click()
        assert "%p + 4" in answered(page).inner_text()


def test_the_fields_fit_the_command_that_was_picked(page):
    ask(page, "u1,f8")
    assert shown_fields(page) == ["--align"]
    page.get_by_label("Pad as C would").check()
    assert "16 bytes" in answered(page).inner_text()
    page.focus("[name=text]")
    ask(page, STORE)
    page.get_by_label("Arguments").press_sequentially("i32:1,2 -7")
    assert "with no fault" in answered(page).inner_text()
    assert shown_fields(page) == ["arguments", "--call", "--language"]


def test_a_field_changes_only_its_own_words(page):
    ask(page, STORE, "trace", "--datalayout '' i32:1,2 --call=\"f\" -7 --target avr")
    assert field(page, "arguments").input_value() == "i32:1,2 -7"
    assert field(page, "--call").input_value() == "f"
    field(page, "arguments").fill("")
    field(page, "arguments").press_sequentially("null -inf")
    assert page.input_value("[name=options]") == (
        "--datalayout '' --call=\"f\" --target avr null -inf"
    )


@pytest.mark.parametrize("value", ["load i32", "it's", '"a" \\ $b', "--at", "-x y", "é"])
def test_a_fields_text_is_one_word_to_python_and_comes_back(page, value):
    ask(page, "", "passes", "-O 1")
    field(page, "--watch").fill(value)
    options = page.input_value("[name=options]")
    assert shlex.split(options)[2:] in (["--watch", value], [f"--watch={value}"])
    ask(page, "", "passes")
    ask(page, "", "passes", options)
    assert (field(page, "--watch").input_value(), field(page, "-O").input_value()) == (value, "1")


def test_what_a_command_does_not_take_is_set_aside_and_comes_back(page):
    follow(page, "v=1&command=trace&options=i32:1%207%20--language%20c")
    page.select_option("[name=command]", "explain")
    assert page.input_value("[name=options]") == "--language c"
    assert "i32:1 7" in page.inner_text(".il-notice")
    page.select_option("[name=command]", "run")
    assert page.input_value("[name=options]") == "--language c i32:1 7"


def test_a_triple_that_the_menu_lacks_has_a_field(page):
    follow(page, "v=1&target=i686-linux-gnu&text=%7B%20ptr%20%7D")
    assert page.input_value("[name=triple]") == "i686-linux-gnu"
    page.fill("[name=triple]", "avr")
    assert "2 bytes" in answered(page).inner_text()
    page.wait_for_url("**/*target=avr*")
    page.select_option("[name=target]", label="x86-64 Linux")
    assert "8 bytes" in answered(page).inner_text()
    expect(page.locator("[name=triple]")).to_be_hidden()
