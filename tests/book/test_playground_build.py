"""What the build does for the playground: its links, and doing without Pyodide."""

import html
import os
import re
from importlib import import_module

import pytest

from tests.playground import served, small_book, wait_for_llvm, wait_for_state, watched
from tests.tools import ROOT

PAGE = r"""# Errors

{playground}`%T = type opaque\n<2 x %T>`

```{playground} layout --at 6
{ i8, i32 }
```
"""


@pytest.fixture
def extension(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "book" / "_ext")
    return import_module


@pytest.fixture(scope="module")
def without_npm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offline")
    nowhere = str(folder / "empty")
    environment = {**os.environ, "PATH": nowhere, "XDG_CACHE_HOME": nowhere}
    return small_book(folder / "course", {"mine": PAGE}, environment)


def test_without_npm_the_page_offers_the_cdn_and_does_not_contact_it(browser, without_npm):
    with served(without_npm) as address, watched(browser, address) as page:
        page.goto(f"{address}/book/playground.html")
        wait_for_state(page, "offer")
        page.fill("[name=text]", "i32")
        assert page.get_by_role("button", name="Load it from cdn.jsdelivr.net").is_visible()


def test_without_npm_the_page_says_that_it_lacks_llvm_and_line_numbers(browser, without_npm):
    with served(without_npm) as address, watched(browser, address) as page:
        page.goto(f"{address}/book/playground.html")
        wait_for_llvm(page, "missing")
        said = page.inner_text(".irlab-playground")
        assert "built without LLVM" in said
        assert "built without line numbers" in said
        page.select_option("[name=example]", label="A NumPy record")
        assert "24 bytes" in page.inner_text(".il-view")


def test_markdown_makes_links_and_gets_no_script_for_them(without_npm):
    page = html.unescape((without_npm / "book" / "mine.html").read_text())
    assert re.findall(r'href="playground\.html#([^"]+)"', page) == [
        "v=1&text=%25T%20%3D%20type%20opaque%0A%3C2%20x%20%25T%3E",
        "v=1&command=layout&options=--at%206&text=%7B%20i8%2C%20i32%20%7D",
    ]
    assert "python.js" not in page


@pytest.mark.parametrize(
    ("script", "why"), [("echo other > pyodide-{}.tgz", "pinned hash"), ("exit 1", "failed")]
)
def test_only_the_pinned_package_is_used(extension, tmp_path, monkeypatch, script, why):
    pinned, runtimes = extension("pinned"), extension("runtimes")
    (npm := tmp_path / "npm").write_text(f"#!/bin/sh\n{script.format(pinned.PYODIDE.version)}\n")
    npm.chmod(0o755)
    (tmp_path / "irlab").mkdir()
    (tmp_path / "irlab" / pinned.PYODIDE.file).write_text("a damaged copy in the cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(pinned.UnavailableError, match=why):
        runtimes.copy_pyodide(tmp_path / "static")
    assert not (tmp_path / "static").exists()
