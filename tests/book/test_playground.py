"""The playground in Chromium, with the real Pyodide."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.pages import label_faults
from tests.playground import (
    answered,
    ask,
    assert_as_the_command_line,
    follow,
    wait_for_state,
    watched,
    without_tools,
)
from tests.tools import ROOT

DATA = ROOT / "tests" / "data"
CASES = json.loads((DATA / "cases.json").read_text())
FILES = [*sorted(DATA.glob("ir/*.ll")), *sorted(DATA.glob("paste/*.txt"))]
STORE = "define void @f(ptr %p) {\n store i32 7, ptr %p\n ret void\n}"
ARGV = "define i8 @main(i32 %n, ptr %v) {\n %s = load ptr, ptr %v\n %c = load i8, ptr %s\n ret i8 %c\n}"
ENDLESS = (
    "define void @f() {\n %p = alloca i8\n br label %l\nl:\n store i8 1, ptr %p\n br label %l\n}"
)
TARGET_SIZED = "[('a', 'u1'), ('b', 'l'), ('c', int), ('d', 'O'), ('e', 'g'), ('f', 'p', 2)]"
QUESTIONS = {
    **{f"{c}-{f.stem}": (c, f.read_text(), "") for f in FILES for c in ("explain", "ptradd")},
    **{f"avr-{f.stem}": ("explain", f.read_text(), "--target avr") for f in DATA.glob("ir/lay*")},
    **{c["id"]: ("memref", c["input"], "") for c in CASES if c["topic"] == "memref"},
    **{c["id"]: ("dtype", c["input"], "") for c in CASES if c["topic"] == "dtype"},
    **{
        f"dtype-{target}": ("dtype", TARGET_SIZED, f"--align --target {target}")
        for target in (
            "x86_64-linux-gnu",
            "x86_64-windows-msvc",
            "i686-linux-gnu",
            "s390x-linux-gnu",
        )
    },
    "memref-at": ("memref", "memref<4x5xi16, strided<[10, 2], offset: 3>>", "--at 2,3"),
    "layout-at": ("layout", "{ i8, i32, double }", "--at 6"),
    "layout-huge": ("layout", "[1099511627776 x { i8, i64 }]", "--at 0x7000000003"),
    "layout-targets": ("layout", "{ i8, ptr }", "--target avr --target wasm32"),
    "layout-deep": ("layout", "[1 x " * 199 + "i8" + "]" * 199, ""),
    "layout-too-deep": ("layout", "{" * 5000, ""),
    "trace": ("trace", STORE, "i32:1,2"),
    "trace-zeros": ("trace", STORE, "double[3] --target powerpc64-unknown-linux-gnu"),
    "trace-overrun": ("trace", STORE, "i8:1,2,3"),
    "trace-null": ("trace", STORE, "null"),
    "trace-too-large": ("trace", STORE, "i8:300"),
    "trace-argv": ("trace", ARGV, ""),
}


@pytest.fixture(scope="module")
def loaded(browser, address):
    with watched(browser, address, permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto(f"{address}/book/playground.html")
        wait_for_state(page, "ready")
        yield page


@pytest.fixture
def fresh(browser, address):
    with watched(browser, address) as page:
        yield page


@pytest.mark.parametrize("name", sorted(QUESTIONS))
def test_it_answers_as_the_command_line_does(loaded, name, tmp_path):
    assert_as_the_command_line(loaded, tmp_path, *QUESTIONS[name])


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("%P = type { i8, i64 }  [2 x %P]", "layout"),
        ("{ i8, ", "layout"),
        (" memref<?x4xf32>", "memref"),
        ("%H = type opaque\n%h = alloca %H", "explain"),
        ("%q = getelementptr i32, ptr %p, i64 2", "explain"),
    ],
)
def test_it_tells_what_was_pasted(loaded, text, command):
    assert ask(loaded, text).inner_html() == ask(loaded, text, command).inner_html()


def test_a_function_that_is_given_arguments_is_traced(loaded):
    assert "with no fault" in ask(loaded, STORE, options="i32:1").inner_text()


@pytest.mark.parametrize(
    ("question", "told"),
    [
        (("struct P { char c; int i; };",), "needs LLVM"),
        (("i32", "layout", "--target m68k"), "the layout of this target needs LLVM"),
        (("i32", "layout", "--at 'x"), "cannot read the options"),
        (("i32", "layout", "--html x"), "unrecognized arguments"),
        (("i32", "layout", "--help"), "say what lies at this byte"),
        ((" \n",), "Paste some IR"),
    ],
)
def test_it_says_what_it_cannot_do(loaded, question, told):
    assert told in ask(loaded, *question).inner_text()


def test_every_example_is_what_python_answers_and_fits_a_phone(loaded):
    for number in range(loaded.locator("[name=example] option").count() - 1):
        loaded.select_option("[name=example]", str(number))
        stored = answered(loaded).inner_html()
        assert label_faults(loaded) == []
        assert loaded.evaluate("document.documentElement.scrollWidth") <= 390
        loaded.press("[name=options]", "End")
        loaded.press("[name=options]", "Space")
        assert loaded.input_value("[name=example]") == ""
        assert without_tools(answered(loaded).inner_html()) == without_tools(stored)


def test_looking_at_an_example_does_not_lose_what_was_typed(loaded):
    ask(loaded, "[7 x i8]")
    loaded.press("[name=example]", "ArrowDown")
    assert "%Sensor" in loaded.input_value("[name=text]")
    loaded.press("[name=example]", "ArrowUp")
    assert loaded.input_value("[name=text]") == "[7 x i8]"


def test_a_link_of_version_1_works_for_ever(fresh, address):
    fresh.goto(
        f"{address}/book/playground.html#v=1&command=layout&target=i686-linux-gnu"
        "&options=--at%205&text=%7B%20i8%2C%0A%20double%20%7D"
    )
    values = [fresh.input_value(f"[name={n}]") for n in ("command", "target", "options", "text")]
    assert values == ["layout", "i686-linux-gnu", "--at 5", "{ i8,\n double }"]
    assert "12 bytes" in answered(fresh).inner_text()


@pytest.mark.parametrize(
    ("command", "text"), [("auto", "getelementptr ptr, ptr %p, i8 1"), ("layout", "{ ptr }")]
)
def test_an_examples_targets_do_not_outrank_the_menu(loaded, command, text):
    loaded.select_option("[name=example]", label="One struct, three targets")
    assert "avr" in answered(loaded).inner_text()
    loaded.fill("[name=text]", text)
    loaded.select_option("[name=command]", command)
    loaded.select_option("[name=target]", "wasm32-unknown-unknown")
    said = answered(loaded).inner_text()
    assert ("wasm32" in said, "avr" in said) == (True, False)


def test_a_links_own_target_option_still_wins_and_says_so(loaded):
    link = (
        "v=1&target=wasm32&options=--target%20avr&text=getelementptr%20ptr,%20ptr%20%25p,%20i8%201"
    )
    said = follow(loaded, link).inner_text()
    assert "%p + 2" in said
    assert "not the Target menu" in said


def test_a_copied_link_brings_back_the_same_text(loaded):
    text = "; “é” 𝛑 + & = # %41 (a) *b* 'c'\n[2 x i16] ; end."
    ask(loaded, text, "layout", "--at 1", "avr")
    loaded.press("[name=copy]", "Enter")
    expect(loaded.locator(".il-notice")).to_have_text("The link is copied.")
    fragment = loaded.evaluate("navigator.clipboard.readText()").split("#", 1)[1]
    assert re.fullmatch(
        r"v=1&command=layout&target=avr&options=--at%201&text=[\w%.-]*%2E", fragment
    )
    follow(loaded, "v=1&text=i8")
    follow(loaded, fragment)
    assert loaded.input_value("[name=text]") == text


@pytest.mark.parametrize("field", ["text", "command", "target", "options"])
def test_markup_in_a_link_stays_text(loaded, field):
    markup = '</textarea></select><img class="from-link">'
    fields = {"text": "i32", field: markup}
    follow(loaded, loaded.evaluate("f => 'v=1&' + new URLSearchParams(f)", fields))
    assert loaded.input_value(f"[name={field}]") == markup
    assert loaded.locator(".from-link").count() == 0


def test_links_that_cannot_be_followed(loaded):
    assert "no command lab" in follow(loaded, "v=1&command=lab&text=x").inner_text()
    follow(loaded, "v=1&text=i8%2")  # cut off in the middle of a character
    assert loaded.input_value("[name=text]") == "i8%2"
    follow(loaded, "v=2&text=i64")
    assert "newer edition" in loaded.inner_text(".il-notice")
    assert loaded.input_value("[name=text]") == "i8%2"


def test_it_opens_on_an_example_and_keeps_what_is_typed_while_it_loads(fresh, address):
    held = []
    fresh.context.route("**/pyodide.asm.wasm", lambda route: held.append(route))
    fresh.goto(f"{address}/book/playground.html")
    assert "%p + 104" in fresh.inner_text(".il-view")
    expect(fresh.locator(".il-status progress")).to_be_visible()
    fresh.fill("[name=text]", "[3 x i16]")
    while not held:
        fresh.wait_for_timeout(50)
    held[0].continue_()
    assert "6 bytes" in answered(fresh).inner_text()
    assert fresh.input_value("[name=text]") == "[3 x i16]"


def test_a_long_run_can_be_stopped_or_overtaken(loaded):
    ask(loaded, "", "trace")
    loaded.fill("[name=text]", ENDLESS)
    loaded.get_by_role("button", name="Stop").press("Enter")
    wait_for_state(loaded, "stopped")
    expect(loaded.locator("[name=text]")).to_be_focused()
    assert "with no fault" in ask(loaded, STORE, "trace", "i32:1").inner_text()
    loaded.fill("[name=text]", ENDLESS)
    loaded.fill("[name=options]", "")
    wait_for_state(loaded, "running")
    loaded.fill("[name=text]", "define i8 @g() { ret i8 42 }")
    wait_for_state(loaded, "loading")
    assert "returned 42" in answered(loaded).inner_text()


def test_a_failed_download_can_be_tried_again(fresh, address):
    fresh.context.route("**/pyodide.asm.wasm", lambda route: route.fulfill(status=503), times=1)
    fresh.goto(f"{address}/book/playground.html#v=1&text=i64")
    wait_for_state(fresh, "failed")
    fresh.get_by_role("button", name="Try again").click()
    assert "8 bytes" in answered(fresh).inner_text()


def test_from_a_file_it_shows_its_examples_and_how_to_serve_it(browser, site):
    with watched(browser, "file:") as page:
        page.goto((site / "book" / "playground.html").as_uri())
        assert "make serve" in page.inner_text(".il-status")
        page.select_option("[name=example]", label="A loop that runs too far")
        assert "Out of bounds" in answered(page).inner_text()
