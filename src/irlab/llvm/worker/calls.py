"""Calls compiled code on mirrors of the caller's buffers."""

import ctypes
import mmap
import operator
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import Any

import llvmlite.binding as llvm

from irlab.errors import RunError
from irlab.llvm.guards import GUARD, PAGE, check_guards
from irlab.llvm.messages import CHUNK, Buffer, Call, Returned
from irlab.llvm.worker.engine import Loaded, loaded

_POINTER_SIZE = ctypes.sizeof(ctypes.c_void_p)
_TRAMPOLINE = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


class _Mirror:
    """A copy of a buffer, between guard bytes that show an overrun."""

    def __init__(self, buffer: Buffer) -> None:
        self.buffer, self._start = buffer, PAGE + buffer.misalignment
        self._end = self._start + buffer.size
        self._memory = mmap.mmap(-1, self._end + PAGE)
        self._memory[: self._start], self._memory[self._end :] = GUARD * self._start, GUARD * PAGE
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory, self._start))
        # To tell later what changed. A large one goes to a file, and takes no memory.
        self.original = SpooledTemporaryFile(CHUNK)  # noqa: SIM115 (`drop_mirrors` closes it)

    def write(self, at: int, content: bytes) -> None:
        self._memory[self._start + at : self._start + at + len(content)] = content

    def read(self, at: int, size: int) -> bytes:
        return self._memory[self._start + at : min(self._start + at + size, self._end)]

    def check_guards(self) -> None:
        before, after = self._memory[: self._start], self._memory[self._end :]
        check_guards(self.buffer.name, self.buffer.size, before, after)


_mirrors: dict[int, _Mirror] = {}


def fill_mirror(buffer: Buffer, at: int, content: bytes) -> None:
    """The chunks come in order."""
    if at == 0:
        _mirrors[buffer.region] = _Mirror(buffer)
    _mirrors[buffer.region].write(at, content)
    _mirrors[buffer.region].original.write(content)


def read_mirror(region: int, at: int) -> tuple[bytes, bytes]:
    """A chunk as it was before the call, and as it is now."""
    mirror = _mirrors[region]
    mirror.original.seek(at)
    return mirror.original.read(CHUNK), mirror.read(at, CHUNK)


def drop_mirrors() -> None:
    while _mirrors:
        _mirrors.popitem()[1].original.close()


@lru_cache(maxsize=64)
def _trampoline(ir: str) -> tuple[Loaded, Any]:
    module = Loaded(ir, 0)
    return module, _TRAMPOLINE(module.addresses[0])


def call(request: Call) -> Returned:
    _, trampoline = _trampoline(request.trampoline)
    frame = _Mirror(Buffer(0, "the call's frame", len(request.frame), 0))
    frame.write(0, request.frame)
    mirrors = [frame, *_mirrors.values()]
    for region, at, target, offset in request.fixups:
        address = (mirrors[target].address + offset) % 256**_POINTER_SIZE
        mirrors[region].write(at, address.to_bytes(_POINTER_SIZE, sys.byteorder))
    function, times = loaded[request.module].addresses[request.function], []
    for _ in range(request.repeat):
        start = time.perf_counter()
        try:
            trampoline(function, frame.address)
        except OSError as error:  # on Windows ctypes catches the crash, and the process lives on
            raise RunError("crash", f"the code crashed: {error}") from None
        times.append(time.perf_counter() - start)
    for mirror in mirrors:
        mirror.check_guards()
    chunks = (
        (n, at) for n, mirror in _mirrors.items() for at in range(0, mirror.buffer.size, CHUNK)
    )
    changed = [chunk for chunk in chunks if operator.ne(*read_mirror(*chunk))]
    addresses = [mirror.address for mirror in mirrors]
    return Returned(frame.read(0, len(request.frame)), addresses, changed, min(times))


def read_memory(address: int, size: int) -> bytes:
    return ctypes.string_at(address, size)


def free(address: int) -> None:
    """With the `free` that compiled code would call."""
    ctypes.CFUNCTYPE(None, ctypes.c_void_p)(llvm.address_of_symbol("free"))(address)


JOBS: list[Callable[..., object]] = [
    fill_mirror,
    read_mirror,
    drop_mirrors,
    call,
    read_memory,
    free,
]
