"""The playground in Chromium: its start, and from a keystroke to the frame with the new figure."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tests.playground import answered, load_llvm, served, small_book, wait_for_state

KEYSTROKES = 30
# By example, the text whose last digit is typed over.
EDITS = {
    "explain": ("A GEP, index by index", "i64 1"),
    "layout": ("A struct and its padding", "i16"),
    "ptradd": ("A GEP in byte form", "[4"),
    "dtype": ("A NumPy record", "'i2', 3"),
    "memref": ("A strided memref", "offset: 3"),
    "trace": ("A loop that runs too far", "[ 0"),
}
LLVM_EDITS = {
    "IR": ("What the optimiser makes of a GEP", "i16"),
    "C": ("From C to IR", "samples[2"),
}
WATCH = """place => {
  const text = document.querySelector("[name=text]");
  text.focus();
  text.setSelectionRange(place - 1, place);
  window.taken = new Promise(resolve => {
    let start;
    text.addEventListener("keydown", event => (start = event.timeStamp), { once: true });
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(document.querySelector(".il-view"), { childList: true });
  });
}"""


def run() -> list[tuple[str, str, str, bool]]:
    what, goal = "Keystroke to figure in the playground", "under 100 ms"
    if not (chromium := shutil.which("chromium")):
        return [(what, "not measured: Chromium is not installed", goal, False)]
    with tempfile.TemporaryDirectory() as folder:
        site = small_book(Path(folder))
        if not (any(site.glob("_static/pyodide-*")) and any(site.glob("_static/llvm-*"))):
            return [(what, "not measured: the build did not get Pyodide and LLVM", goal, False)]
        with served(site) as address, sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            start = time.perf_counter()
            page.goto(f"{address}/book/playground.html")
            wait_for_state(page, "ready")
            python = time.perf_counter() - start
            rows = [_row(what, page, EDITS, 100)]
            start = time.perf_counter()
            load_llvm(page)
            llvm = time.perf_counter() - start
            rows.append(_row("The same, with LLVM loaded", page, EDITS, 100))
            rows.append(_row("An edit to optimised IR in the playground", page, LLVM_EDITS, 300))
    started = f"Python {python:.1f} s, LLVM {llvm:.1f} s more"
    return [*rows, ("Playground ready, served locally", started, "Python under 15 s", python < 15)]


def _row(
    what: str, page: Page, edits: dict[str, tuple[str, str]], most_ms: int
) -> tuple[str, str, str, bool]:
    medians = {name: _typing(page, *edit) for name, edit in edits.items()}
    measured = ", ".join(f"{name}: {taken:.0f} ms" for name, taken in medians.items())
    return what, measured, f"under {most_ms} ms", max(medians.values()) < most_ms


def _typing(page: Page, example: str, edited: str) -> float:
    page.select_option("[name=example]", label=example)
    answered(page)
    place = page.input_value("[name=text]").index(edited) + len(edited)
    times = []
    for number in range(KEYSTROKES):
        page.evaluate(WATCH, place)
        page.keyboard.press("789"[number % 3])  # never the example, whose answer is stored
        times.append(page.evaluate("window.taken"))
    return median(times)
