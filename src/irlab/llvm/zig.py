"""Runs the Clang inside the `ziglang` package, or the one that `IRLAB_CLANG` names."""

import os
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec

from irlab.errors import InputError
from irlab.llvm.backend import ClangOutput
from irlab.llvm.headers import header_arguments

SETTING = "IRLAB_CLANG"


def run_clang(
    source: str, language: str, triple: str, arguments: Sequence[str], timeout: float
) -> ClangOutput:
    if other := os.environ.get(SETTING):
        program, folder = [other], None
    else:
        # Not `zig cc`, which writes a cache. Headers are found from the working folder,
        # so that no output names a path of this machine.
        package = package_folder()
        program = [os.path.join(package, "zig"), "clang", *header_arguments(language, triple)]
        folder = os.path.join(package, "lib")
    command = [*program, f"--target={triple}", *arguments, "-x", language, "-o", "-", "-"]
    try:
        done = subprocess.run(
            command, input=source.encode(), capture_output=True, cwd=folder, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise InputError("limit", f"Clang did not finish within {timeout:g} s") from None
    except OSError as error:
        hint = f"Correct or unset `{SETTING}`." if other else "Install `ziglang` again."
        raise InputError("no-clang", f"cannot run `{program[0]}`: {error.strerror}", hint) from None
    output, messages = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    return ClangOutput(done.returncode == 0, output, messages)


def package_folder() -> str:
    if not (spec := find_spec("ziglang")) or not spec.origin:
        hint = f"Install it with pip, or name a Clang in `{SETTING}`."
        raise InputError("no-clang", "the package `ziglang`, which holds Clang, is missing", hint)
    return os.path.dirname(spec.origin)
