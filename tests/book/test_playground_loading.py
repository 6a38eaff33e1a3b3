"""How the page comes by LLVM and NumPy: only when asked, once, and with a way out of each failure."""

import re

import pytest
from playwright.sync_api import expect

from tests.playground import (
    answered,
    ask,
    load_llvm,
    served,
    wait_for_llvm,
    wait_for_state,
    watched,
)

FOLDED = "define i32 @f() {\n %x = add i32 40, 2\n ret i32 %x\n}"
CORE = "llvm.core.wasm.gz"


@pytest.fixture
def host(site, address):
    """A server of the test's own, since Playwright cannot see all that a worker fetches."""
    requests, faults = [], {}

    def tamper(name):
        requests.append(name)
        return faults.pop(name, None)

    with served(site, tamper) as url:
        yield url, requests, faults


@pytest.fixture
def page(browser, host):
    with watched(browser, host[0]) as page:
        page.goto(f"{host[0]}/book/playground.html")
        wait_for_state(page, "ready")
        yield page


def large(requests):
    return {name for name in requests if re.search(r"^llvm[.-].*gz|bundle\.js|\.whl", name)}


def test_llvm_comes_on_a_click_and_then_by_itself(page, host, site):
    _, requests, _ = host
    assert "has not loaded" in ask(page, FOLDED, "opt").inner_text()
    assert large(requests) == set()
    size = sum(file.stat().st_size for file in site.glob("_static/llvm-*/*.gz"))
    page.evaluate(
        """() => new MutationObserver(() => {
          window.sawProgress ||= document.querySelector(".il-llvm progress")?.value > 0;
        }).observe(document.querySelector(".il-llvm"), { childList: true, subtree: true })"""
    )
    page.get_by_role("button", name=f"Load LLVM ({size / 1e6:.0f} MB)").click()
    expect(page.locator(".il-view")).to_contain_text("ret i32 42")
    assert page.evaluate("window.sawProgress")
    assert CORE in requests

    requests.clear()
    page.reload()
    expect(page.locator(".il-view")).to_contain_text("ret i32 42")
    assert large(requests) <= {"bundle.js"}

    page.get_by_role("button", name="Forget LLVM").click()
    page.reload()
    wait_for_llvm(page, "offer")
    assert page.evaluate("caches.keys()") == []


def test_each_failed_load_says_what_failed_and_can_be_tried_again(page, host):
    _, _, faults = host
    ask(page, FOLDED, "opt")
    button = "Load LLVM"
    for name, change, told in [
        (CORE, lambda content: None, f"answered 503 for {CORE[:-3]}"),
        (CORE, lambda content: content[:1000], "came with 1000 bytes"),
        (CORE, lambda content: content[:-8] + bytes(8), "arrived damaged"),
        ("bundle.js", lambda content: None, "bundle.js did not arrive"),
    ]:
        faults[name] = change
        page.get_by_role("button", name=button).click()
        expect(page.locator(".il-llvm[data-llvm=failed]")).to_contain_text(told)
        button = "Try again"
    assert "4 bytes" in ask(page, "i32").inner_text()
    ask(page, FOLDED, "opt")
    page.get_by_role("button", name=button).click()
    expect(page.locator(".il-view")).to_contain_text("ret i32 42")


def test_a_damaged_copy_in_the_browser_is_replaced(page):
    load_llvm(page)
    page.evaluate(
        """async () => {
          const cache = await caches.open((await caches.keys())[0]);
          await cache.put((await cache.keys())[0], new Response("not gzip"));
        }"""
    )
    page.reload()
    wait_for_llvm(page, "failed")
    assert "was damaged, and is now removed" in page.inner_text(".il-llvm")
    page.get_by_role("button", name="Try again").click()
    wait_for_llvm(page)


def test_numpy_comes_with_the_first_dtype_and_is_held_to_its_hash(page, host, site):
    _, requests, faults = host
    ask(page, "memref<4xi8>")
    assert large(requests) == set()
    (wheel,) = site.glob("_static/numpy-*/*.whl")
    faults[wheel.name] = lambda content: content + b" "
    page.fill("[name=text]", "[('n', 'l'), ('o', 'O')]")
    wait_for_state(page, "broken")
    assert "NumPy could not be loaded" in page.inner_text(".il-status")
    page.get_by_role("button", name="Run again").click()
    assert "16 bytes" in answered(page).inner_text()
    assert large(requests) == {wheel.name}


def test_no_file_is_too_large_for_github_pages(site):
    assert max(file.stat().st_size for file in site.rglob("*")) < 100e6
