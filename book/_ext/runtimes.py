"""Puts Pyodide, NumPy, LLVM and the editor in the built book, and describes each to the pages.

Addresses in a description are relative to `_static/playground/`.
"""

import gzip
import hashlib
import io
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from c_headers import pack_headers
from pinned import CLANG, EDITOR, NUMPY, PYODIDE, fetch

PYODIDE_FOLDER = f"pyodide-{PYODIDE.version}"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE.version}/full/"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
EDITOR_FILES = (
    "LICENSE",
    "dist/index.js",
    "dist/core-BIWFpCIO.js",
    "dist/core-Dr0o9A-8.js",
    "dist/layout.css",
)
LLVM_MODULES = ("llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm")
# What links a C program for wasm32. The package has 28 MB more, which every call would mount.
LINKED = (
    "lib",
    "lib/wasm32-unknown-wasip1",
    "lib/wasm32-unknown-wasip1/libclang_rt.builtins.a",
    "lib/wasm32-wasip1",
    "lib/wasm32-wasip1/crt1-command.o",
    "lib/wasm32-wasip1/crt1-reactor.o",
    "lib/wasm32-wasip1/libc.a",
    "lib/wasm32-wasip1/libc-printscan-long-double.a",
    "lib/wasm32-wasip1/libm.a",
)


def copy_pyodide(static: Path) -> str:
    _fill(static / PYODIDE_FOLDER, _pyodide_files)
    return f"../{PYODIDE_FOLDER}/"


def copy_editor(static: Path) -> str:
    folder = static / f"{EDITOR.name}-{EDITOR.version}"
    _fill(folder, _editor_files)
    return f"../{folder.name}/"


def copy_numpy(static: Path) -> dict[str, Any]:
    folder = static / f"numpy-{NUMPY.version}"
    _fill(folder, lambda: {NUMPY.file: fetch(NUMPY)})
    return {"address": f"../{folder.name}/{NUMPY.file}", "integrity": NUMPY.integrity}


def copy_llvm(static: Path) -> dict[str, Any]:
    folder = static / f"llvm-{CLANG.version}"
    _fill(folder, _llvm_files)
    with tempfile.TemporaryDirectory() as scratch:
        pack_headers(headers := Path(scratch, "headers.zip"))
        (folder / "headers.zip.gz").write_bytes(_compressed(headers.read_bytes()))
    files = []
    for path in sorted(folder.glob("*.gz")):
        content = path.read_bytes()
        # A browser keeps a file under its address, so that changes with the content.
        address = f"../{folder.name}/{path.name}?v={hashlib.sha256(content).hexdigest()[:12]}"
        files.append({"name": path.stem, "address": address, "size": len(content)})
    return {"bundle": f"../{folder.name}/bundle.js", "files": files}


def _fill(folder: Path, contents: Callable[[], dict[str, bytes]]) -> None:
    if folder.is_dir():
        return
    files = contents()
    # An interrupted copy must not pass for a whole one.
    partial = folder.with_name(f".{folder.name}.partial")
    partial.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (partial / name).write_bytes(content)
    partial.rename(folder)


def _pyodide_files() -> dict[str, bytes]:
    members = _members(fetch(PYODIDE))
    return {name: members[f"package/{name}"] for name in PYODIDE_FILES}


def _editor_files() -> dict[str, bytes]:
    members = _members(fetch(EDITOR))
    return {Path(name).name: members[f"package/{name}"] for name in EDITOR_FILES}


def _llvm_files() -> dict[str, bytes]:
    members = _members(fetch(CLANG))
    large = {name: members[f"package/gen/{name}"] for name in LLVM_MODULES}
    large["llvm-resources.tar"] = _libraries(members["package/gen/llvm-resources.tar"])
    return {
        "bundle.js": members["package/gen/bundle.js"],
        **{f"{name}.gz": _compressed(content) for name, content in large.items()},
    }


def _members(package: bytes) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def _libraries(resources: bytes) -> bytes:
    """Cut out as bytes: `tarfile` would end a folder's name in `/`, which bundle.js misreads."""
    with tarfile.open(fileobj=io.BytesIO(resources)) as archive:
        members = [archive.getmember(name) for name in LINKED]
    records = [resources[member.offset : member.offset_data + member.size] for member in members]
    padded = [record + bytes(-len(record) % tarfile.BLOCKSIZE) for record in records]
    return b"".join(padded) + bytes(2 * tarfile.BLOCKSIZE)


def _compressed(content: bytes) -> bytes:
    """Static hosts do not compress these, so the page unpacks them. That also checks their CRC."""
    return gzip.compress(content, compresslevel=6, mtime=0)
