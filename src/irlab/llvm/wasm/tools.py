"""The Python side of the book's `llvm.js`."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from irlab.errors import LLVMError
from irlab.llvm.refusals import gave_up

# Seconds for one tool. The first calls are slow, since the browser compiles LLVM as it is used.
_PATIENCE = 60


class Finished(NamedTuple):
    succeeded: bool
    output: bytes
    messages: str


class Executed(NamedTuple):
    image: bytes
    printed: str
    seconds: float
    trap: str
    status: int | None  # if it called `exit`


class Tools:
    def __init__(self, script: Any, headers: str) -> None:
        """`script` is what `llvmTools` gives. `headers` is the path of a zip of C headers."""
        self._script, self._headers = script, headers
        self._unpacked: set[str] = set()
        self.has_crashed = False

    def run(self, command: Sequence[str], given: bytes, with_headers: bool = False) -> Finished:
        """The input is both the standard input and the file `<string>`."""
        late = f"LLVM did not finish within {_PATIENCE} s."
        done = self._script.run(list(command), given, with_headers, _PATIENCE, late)
        messages = done.messages.to_bytes().decode(errors="replace")
        if done.overflowed:
            raise LLVMError("limit", "LLVM printed more than the limit of 128 MiB")
        if done.trap:
            self.has_crashed = True
            raise gave_up(f"WebAssembly says: {done.trap}", messages)
        return Finished(done.succeeded, done.output.to_bytes(), messages)

    def unpack_headers(self, folders: Iterable[str]) -> None:
        """Each folder only when a target first needs it, since most readers try few targets."""
        if not (missing := {f"{folder}/" for folder in folders} - self._unpacked):
            return
        with zipfile.ZipFile(self._headers) as archive:
            for name in archive.namelist():
                if name.startswith(tuple(missing)):
                    self._script.addHeader(name, archive.read(name))
        self._unpacked |= missing

    def execute(self, binary: bytes, image: bytes, call: Mapping[str, object]) -> Executed:
        """`call` has the image's `base`, the `frame`, `repeat`, `seconds`, and what is `late`."""
        done = self._script.execute(binary, image, call)
        printed = done.printed.to_bytes().decode(errors="replace")
        return Executed(done.image.to_bytes(), printed, done.seconds, done.trap, done.status)
