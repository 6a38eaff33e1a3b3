"""Builds a small book around the playground, serves it, and works its controls."""

import contextlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

import nbformat

from irlab.apps.cli import main
from irlab.apps.course import copy_course
from irlab.draw.figure import BOOK_VARIABLE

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


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        path = Path(self.translate_path(self.path))
        with contextlib.suppress(ConnectionError):  # a browser may hang up
            if not (change := self.server.tamper(path.name)):
                return super().do_GET()
            content = change(path.read_bytes())
            self.send_response(503 if content is None else 200)
            self.end_headers()
            self.wfile.write(content or b"")


@contextlib.contextmanager
def served(folder, tamper=lambda name: None):
    """`tamper` sees each file's name, and may give a function that changes or withholds its bytes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.tamper = tamper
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


def assert_as_the_command_line(page, folder, command, text, options):
    """The same figure, apart from what each says of its own tools, or else the same error."""
    saved = folder / "figure.html"
    with (
        patch.dict(os.environ, {BOOK_VARIABLE: "1"}),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode()))),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        main([command, "-", *shlex.split(options), "--json", "--html", str(saved)])
    view = ask(page, text, command, options)
    if saved.exists():
        figure = re.search(r'(?s)<div class="irlab">\n(.*)\n</div>\n</html>', saved.read_text())
        assert without_tools(view.inner_html()) == without_tools(as_parsed(page, figure[1]))
    else:
        (diagnostic,) = json.loads(printed.getvalue())["diagnostics"]
        assert diagnostic["message"].replace("`", "") in view.text_content().replace("`", "")
        assert not diagnostic["line"] or f"line {diagnostic['line']}" in view.text_content()


def without_tools(figure):
    """The page has caveats, another build of Clang, and no Numba."""
    caveat = r'<div class="il-caption">(The LLVM in this page|Compiled for).*?</div>\n'
    return re.sub(rf'{caveat}|clang version 22[^"]*|<div class="il-note">Numba.*', "", figure)
