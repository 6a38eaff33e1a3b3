"""The playground with LLVM loaded, in Chromium, against the command line and its native LLVM."""

import re

import pytest
from playwright.sync_api import expect

import irlab
from tests.pages import label_faults
from tests.playground import (
    answered,
    ask,
    assert_as_the_command_line,
    follow,
    load_llvm,
    wait_for_state,
    watched,
)

GEP = """%Sample = type { i16, double }
define double @value(ptr %p, i64 %i) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %base = load ptr, ptr %slot
  %field = getelementptr inbounds %Sample, ptr %base, i64 %i, i32 1
  %value = load double, ptr %field
  ret double %value
}"""
INCREMENT = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}"
PACKET = """#include <stdint.h>
struct Packet { char tag; unsigned ready : 1, count : 11; long id; union { double d; uint8_t b[3]; }; };"""
THIRD = "struct S { short id; double v; };\ndouble third(struct S *s) { return s[2].v; }"
BASES = "struct A { int i; char c; A(); };\nstruct B : A { char d; virtual void f(); };"
OVERRUN = "int main(void) {\n  int a[2] = {1, 2}, i = 2;\n  return a[i];\n}"
PRINTING = '#include <stdio.h>\nint main(void) { printf("%zu <b>\\n", sizeof(long)); return 3; }'
LOOP = "define void @f() {\n br label %l\nl:\n br label %l\n}"
TARGETS = ("x86_64-pc-windows-msvc", "aarch64-unknown-linux-gnu", "i686-unknown-linux-gnu", "avr")

SAME = {
    **{f"opt-O{level}": ("opt", GEP, f"-O{level}") for level in range(4)},
    **{f"opt-{target}": ("opt", GEP, f"--target {target}") for target in TARGETS},
    "opt-c": ("opt", THIRD, ""),
    "opt-pasted": ("opt", "Why?\n> " + GEP.replace("\n", "\n> "), ""),
    "passes": ("passes", GEP, ""),
    "passes-watch": ("passes", GEP, "--watch alloca"),
    "clang": ("clang", THIRD, ""),
    **{f"clang-{target}": ("clang", THIRD, f"-O2 --target {target}") for target in TARGETS},
    **{f"layout-{target}": ("layout", PACKET, f"--target {target}") for target in TARGETS},
    "layout-c++": ("layout", BASES, ""),
    "layout-triple": ("layout", "{ i8, i64, ptr }", "--target sparcv9-sun-solaris"),
    "explain-c": ("explain", THIRD, ""),
    "trace-c": ("trace", OVERRUN, ""),
    "trace-printf": ("trace", PRINTING, ""),
    "parse-error": ("opt", INCREMENT.replace("ret i32", "ret i64"), ""),
    "verifier-error": ("opt", INCREMENT.replace("%a, 1", "%b, 1"), ""),
    "c-error": ("clang", "int f(void) {\n  return x;\n}", ""),
    "no-such-triple": ("layout", "i32", "--target nonsense"),
    "run": ("run", INCREMENT, "-8"),
    "run-array": ("run", THIRD.replace("short id; ", ""), "-O2 double:1,2,3.5"),
    "run-in-place": ("run", "void twice(int *p, int n) { while (n--) p[n] *= 2; }", "i32:1,2,3 2"),
    "run-wide": ("run", INCREMENT.replace("i32", "i128"), str(2**100)),
    "run-library": ("run", "#include <math.h>\ndouble f(double x) { return pow(x, 3); }", "1.5"),
}


@pytest.fixture(scope="module")
def page(browser, address):
    with watched(browser, address) as page:
        page.goto(f"{address}/book/playground.html")
        load_llvm(page)
        yield page


def verdict(page):
    return page.wait_for_selector(".il-llvm-verdict:not(.il-stale)", state="attached").inner_text()


@pytest.mark.parametrize("name", SAME)
def test_it_answers_as_the_command_line_does(page, name, tmp_path):
    assert_as_the_command_line(page, tmp_path, *SAME[name])


@pytest.mark.parametrize("target", TARGETS[:3])
def test_abi_gives_the_native_signature(page, target):
    source = "struct P { float x, y; int id; };\nstruct P moved(struct P p, signed char by);"
    signature = re.search("declare .*", str(irlab.abi(source, target=target)))[0]
    said = ask(page, source, "abi", f"--target {target}").text_content()
    assert signature in said
    assert "names no registers" in said


def test_an_answer_that_may_differ_says_so(page):
    assert "may vectorise" in ask(page, GEP, "opt").inner_text()
    assert "may vectorise" not in ask(page, THIRD, "clang").inner_text()
    said = ask(page, PRINTING, "run").inner_text()
    assert all(part in said for part in ("Compiled for wasm32", "It returned 3", "4 <b>"))


@pytest.mark.parametrize(
    ("text", "command", "options", "told"),
    [
        ("%q = getelementptr i8, ptr %p, i64 1", "opt", "", "only in a function"),
        ("long second(long *a) { return a[1]; }", "run", "i64:1,2", "gets an array of i64"),
        ("struct P { int x, y; } f(int a) { return (struct P){a}; }", "run", "4", "is sret"),
        (
            '@s = global [3 x i8] c"%ld"\ndeclare i32 @printf(ptr, ...)',
            "run",
            "",
            "%ld has another",
        ),
        (GEP, "opt", "--passes sroa", "no pass by its name"),
        ("define void @f() { unreachable }", "run", "", "trapped on wasm32"),
        ("int f(int n) { return f(n + 1) + 1; }", "run", "0", "trapped on wasm32"),
        ("#include <stdlib.h>\nint main(void) { exit(4); }", "run", "", "exit with status 4"),
        ("int g(void);\nint main(void) { return g(); }", "run", "", "nothing defines @g"),
        ("void f(int *p) { p[2] = 1; }", "run", "i32:1,2", "past the end"),
        (
            'target triple = "x86_64-unknown-linux-gnu"\n'
            "define ptr @f(ptr %p) {\n %q = getelementptr ptr, ptr %p, i64 1\n ret ptr %q\n}",
            "run",
            "i64[2]",
            "line 3 has an array of pointers",
        ),
    ],
)
def test_it_says_what_went_wrong(page, text, command, options, told):
    assert told in ask(page, text, command, options).inner_text()


def test_llvms_verdict_stands_beside_ours(page):
    assert "%field = getelementptr" in ask(page, GEP).inner_text()
    assert "accepts this IR" in verdict(page)
    ask(page, "define i32 @f() {\n %0 = add i32 1, 2\n ret i32 %0\n}")
    assert "line 2: instruction expected to be numbered '%1'" in verdict(page)
    expect(page.locator(".pce-line[data-mark=error]")).to_contain_text("%0 = add")
    ask(page, "{ i8, i32 }")
    assert verdict(page) == ""


def test_the_verdict_is_for_the_chosen_target(page):
    ask(page, "%a = alloca i32", target="amdgcn-amd-amdhsa")
    assert "must be in addrspace(5)" in verdict(page)


def test_any_triple_can_be_typed(page):
    ask(page, "{ i8, i32 }")
    page.select_option("[name=target]", label="Another triple…")
    page.fill("[name=triple]", "m68k-unknown-linux-gnu")
    assert "6 bytes, aligned to 2" in answered(page).inner_text()


def test_the_examples_that_need_llvm_have_answers_that_fit_a_phone(page):
    labels = page.locator("[name=example] optgroup option").all_text_contents()
    assert labels
    for label in labels:
        page.select_option("[name=example]", label=label)
        assert not answered(page).query_selector(".il-problem"), label
        assert label_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_each_link_that_a_page_opens_with_gets_an_answer(page, site):
    pattern = r'<a [^<>]*href="[./\w]*playground\.html#(v=1[^"]*)"'
    links = {p.stem: re.findall(pattern, p.read_text()) for p in site.glob("*/*.html")}
    assert any("Slot" in link for link in links["04-gep"])
    for fragment in sorted({link.replace("&amp;", "&") for ls in links.values() for link in ls}):
        view = follow(page, fragment)
        assert view.query_selector(
            ".il-line, .il-bar, .il-problem, .il-verdict, .il-code, .il-note"
        )
        assert not re.search("needs LLVM|runs only the|cannot run here|gave up", view.inner_text())


def test_a_failed_assertion_ends_in_a_message_and_a_fresh_worker(page):
    source = "#pragma clang __debug assert\nint x;"
    with page.expect_worker():
        assert "LLVM gave up" in ask(page, source, "clang").inner_text()
    assert page.input_value("[name=text]") == source
    assert "It returned 2" in ask(page, INCREMENT, "run", "1").inner_text()


def test_an_endless_run_ends_at_its_limit_and_can_be_run_again(page):
    ask(page, "", "run", "--timeout 1")
    page.fill("[name=text]", LOOP)
    wait_for_state(page, "stopped")
    assert "time limit of 1 s" in page.inner_text(".il-status")
    assert page.input_value("[name=text]") == LOOP
    assert page.inner_text(".il-view") == ""
    page.get_by_role("button", name="Run again").click()
    wait_for_state(page, "running")
    wait_for_state(page, "stopped")
    assert "It returned 2" in ask(page, INCREMENT, "run", "1").inner_text()
