"""Builds a small book around the playground, serves it, and works its controls."""

import contextlib
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat

from irlab.apps.course import copy_course

LOADING = 120_000  # ms; Pyodide needs a few seconds, and far more on a busy machine


def small_book(folder, pages=(), environment=None):
    """The playground, and `pages`, which maps names under book/ to Markdown or to a notebook."""
    copy_course(folder)
    pages = {"commands": "# Commands\n", **dict(pages)}
    for name, text in pages.items():
        if isinstance(text, str):
            (folder / "book" / f"{name}.md").write_text(text, encoding="utf-8")
        else:
            nbformat.write(text, folder / "book" / f"{name}.ipynb")
    chapters = "".join(f"  - file: book/{name}\n" for name in pages)
    (folder / "_toc.yml").write_text(
        f"format: jb-book\nroot: book/playground\nchapters:\n{chapters}"
    )
    command = [sys.executable, "-m", "irlab", "book", str(folder)]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return folder / "_build" / "html"


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def wait_for_state(page, state):
    page.wait_for_selector(f".il-status[data-state={state}]", state="attached", timeout=LOADING)


def wait_for_llvm(page, state="loaded"):
    """Ends early, and fails, if loading ends in another way."""
    ends = ", ".join(f"[data-llvm={end}]" for end in (state, "loaded", "failed", "missing"))
    box = page.wait_for_selector(f".il-llvm:is({ends})", state="attached", timeout=LOADING)
    assert box.get_attribute("data-llvm") == state, box.text_content()


def load_llvm(page):
    """Presses "Load LLVM", unless this browser has accepted it already, and waits for it."""
    if page.locator(".il-llvm[data-llvm=offer]").count():
        page.get_by_role("button", name="Load LLVM").first.click()
    wait_for_llvm(page)


def answered(page):
    """The playground's figure, once it answers what the controls hold."""
    return page.wait_for_selector(".il-view:not(.il-stale)", timeout=LOADING)


def ask(page, text, command="auto", options="", target=""):
    page.evaluate(
        """question => {
          const controls = document.querySelector(".irlab-playground form").elements;
          for (const name in question) controls[name].value = question[name];
          controls.text.dispatchEvent(new Event("input", { bubbles: true }));
        }""",
        {"text": text, "command": command, "options": options, "target": target},
    )
    return answered(page)


def follow(page, fragment):
    page.evaluate(
        """hash => new Promise(resolve => {
          addEventListener("hashchange", () => resolve(), { once: true });
          location.hash = hash;
        })""",
        fragment,
    )
    return answered(page)


@contextlib.contextmanager
def watched(browser, address, **options):
    """A page that may raise no error, and whose requests to anywhere else are refused and fail."""
    troubles = []

    def refuse(route):
        troubles.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 390, "height": 800}, **options) as context:
        context.route(lambda url: not url.startswith(address), refuse)
        context.set_default_timeout(LOADING)
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        yield page
    assert troubles == []


def as_parsed(page, markup):
    """HTML as the browser spells it, to compare with an element's."""
    return page.evaluate(
        "innerHTML => Object.assign(document.createElement('div'), { innerHTML }).innerHTML", markup
    )
