"""The packages that the pages run on: each pinned by hash, fetched once and kept in a cache."""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class UnavailableError(Exception):
    pass


class Package(NamedTuple):
    name: str
    version: str
    integrity: str  # as `npm view NAME@VERSION dist.integrity` prints it
    wheel_tag: str = ""  # with one it comes through pip, and otherwise through npm

    @property
    def file(self) -> str:
        stem = f"{self.name.lstrip('@').replace('/', '-')}-{self.version}"
        return f"{stem}-{self.wheel_tag}.whl" if self.wheel_tag else f"{stem}.tgz"


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
CLANG = Package(
    "@yowasp/clang",
    "22.0.0-git20695-13",
    "sha512-nNIUdoQKrttdSEvO7gpkgczB1fhRtiWEqxYNJHloD9EBf0HBu1bvcYnkTYTmUacXDItRGTFWnogWKnfSe+04Cg==",
)
NUMPY = Package(
    "numpy",
    "2.6.0rc1",
    "sha512-6Ch7AOl3icz9+k4sNIEpVOaKL1za3A3Eh6jafCig2K7XZ+ts2X9vpZ5M8N714XuQI7HvG9RZZ/FfbnRYXSarfA==",
    "cp314-cp314-pyemscripten_2026_0_wasm32",
)
EDITOR = Package(
    "prism-code-editor",
    "5.4.0",
    "sha512-8y4SdQxwHa/lnxIbFf2w8N2D1OwxcskDRw774ov4XEEa1e5alqqrAZk08YXgaxisc1RuJdFbCTI+4tU3Plljqw==",
)


def fetch(package: Package) -> bytes:
    """From the user's cache if it is there and sound, so that a later build needs no network."""
    try:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "irlab")
        cached = cache / package.file
        if cached.is_file() and integrity(content := cached.read_bytes()) == package.integrity:
            return content
        client, command = download_command(package)
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=600)
            fetched = Path(folder, package.file)
            if integrity(content := fetched.read_bytes()) != package.integrity:
                raise UnavailableError(f"{package.file} does not have the pinned hash")
            fetched.replace(cached)
    except subprocess.SubprocessError:
        raise UnavailableError(f"{client} failed to fetch {package.file}") from None
    except OSError as error:
        raise UnavailableError(str(error)) from None
    return content


def download_command(package: Package) -> tuple[str, list[str]]:
    """The client's name, and the command with which it puts the file in the working directory."""
    if package.wheel_tag:
        python, _, platform = package.wheel_tag.split("-")
        return "pip", [
            *(sys.executable, "-m", "pip", "download", f"{package.name}=={package.version}"),
            *("--platform", platform, "--python-version", python.removeprefix("cp")),
            *("--only-binary=:all:", "--no-deps", "--retries=0", "--no-input"),
        ]
    if not (npm := shutil.which("npm")):
        raise UnavailableError("npm is not installed")
    wanted = f"{package.name}@{package.version}"
    return "npm", [npm, "pack", wanted, "--ignore-scripts", "--fetch-retries=0"]


def integrity(content: bytes) -> str:
    return f"sha512-{base64.b64encode(hashlib.sha512(content).digest()).decode()}"
