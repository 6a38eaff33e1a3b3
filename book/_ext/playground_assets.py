"""Gives the pages that run Python, and only those, what they need for it."""

import json
import zipfile
from pathlib import Path
from typing import Any

import runtimes
from pinned import UnavailableError
from sphinx.application import Sphinx
from sphinx.util import logging

import irlab

RUNTIMES = {
    "Pyodide": runtimes.copy_pyodide,
    "NumPy": runtimes.copy_numpy,
    "LLVM": runtimes.copy_llvm,
    "Editor": runtimes.copy_editor,
}
LOADERS = ("downloads.js", "status.js", "llvm-loader.js", "python.js")
PLAYGROUND = ("link.js", "editor.js", "option-fields.js", "answer.js", "page.js")
SCRIPTS = {
    '<div class="irlab irlab-playground">': PLAYGROUND,
    '<div class="irlab irlab-solve">': ("puzzle.js",),
}


def write_assets(app: Sphinx) -> None:
    static = Path(app.outdir, "_static")
    (static / "playground").mkdir(parents=True, exist_ok=True)
    pack_library(static / "playground" / "irlab.zip", Path(app.srcdir, "lessons"))
    downloads = {
        "library": f"irlab.zip?v={app.config.irlab_fingerprint[:12]}",
        "cdn": runtimes.PYODIDE_CDN,
    }
    for name, copy in RUNTIMES.items():
        try:
            downloads[name.lower()] = copy(static)
        except UnavailableError as why:
            # No warning, which would fail the build.
            logging.getLogger(__name__).info(
                f"{name} is not copied into the book: {why}. The pages that need it will say so."
            )
    script = f"window.irlabDownloads = {json.dumps(downloads, indent=2)};\n"
    (static / "playground" / "downloads.js").write_text(script, encoding="utf-8")


def pack_library(path: Path, lessons: Path) -> None:
    package = Path(irlab.__file__).parent
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(package.rglob("*")):
            name = file.relative_to(package).as_posix()
            if file.suffix in (".py", ".json") and not name.startswith("_course/"):
                archive.writestr(f"irlab/{name}", file.read_bytes())
        # A page imports a puzzle's rules, and their modules read recordings.
        for file in sorted([*lessons.glob("puzzles/**/*.py"), *lessons.glob("recordings/*.json")]):
            archive.writestr(file.relative_to(lessons).as_posix(), file.read_bytes())


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    body = context.get("body", "")
    scripts = [name for mark, names in SCRIPTS.items() if mark in body for name in names]
    if not scripts:
        return
    for name in (*LOADERS, *scripts):
        app.add_js_file(f"playground/{name}", loading_method="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("playground/playground.css")
    app.add_css_file("playground/loading.css")
    app.add_css_file("playground/page.css")
    app.connect("builder-inited", write_assets)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
