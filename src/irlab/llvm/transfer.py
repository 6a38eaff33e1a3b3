"""One call's memory on its way to the worker and back. It travels in chunks, to bound the cost."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from irlab.errors import InputError, RunError
from irlab.llvm.guards import PAGE
from irlab.llvm.messages import CHUNK, Buffer, Fixup, Returned, Symbol
from irlab.llvm.mirrors import argument_pointer, objects_in
from irlab.llvm.process import Worker, shared
from irlab.memrefs.returned import ReturnedMemref
from irlab.memrefs.strided import Strided
from irlab.values.binding import Binding, Object
from irlab.values.pointers import Pointer

MAX_MIRRORED = 2**30


class Transfer:
    def __init__(self, worker: Worker, binding: Binding) -> None:
        self._worker, self._binding = worker, binding
        self.met_foreign_pointer = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._binding.objects and self._worker.usable:
            self._worker.ask("drop_mirrors")

    def send(self) -> tuple[bytes, list[Fixup]]:
        """Mirrors the buffers in the worker. The frame and the pointers go with the call itself."""
        frame, *regions = self._binding.regions
        objects = self._binding.objects
        if (size := sum(len(region.data) for region in regions)) >= MAX_MIRRORED:
            largest = max(objects, key=lambda item: len(self._binding.regions[item.region].data))
            raise InputError(
                "limit",
                f"a call copies the whole buffer behind each array, and these have {size >> 20:,} "
                f"MiB, most of it behind `{largest.name}`; they must have less than 1 GiB",
                "Pass `.copy()` of the part that the function needs.",
            )
        for number, (data, address, _) in enumerate(regions, 1):
            buffer = Buffer(
                number, objects_in(self._binding, number)[0].name, len(data), address % PAGE
            )
            for at in range(0, len(data) or 1, CHUNK):
                self._worker.ask("fill_mirror", buffer, at, bytes(data[at : at + CHUNK]))
        fixups = [
            Fixup(region, at, objects[target].region, objects[target].first + offset)
            for region, at, _, target, offset in self._binding.relocations
        ]
        return bytes(frame.data), fixups

    def write_back(self, returned: Returned, is_never_written: Callable[[str], bool]) -> None:
        for item in self._binding.objects:
            if not item.writable:
                self._require_unchanged(item, returned, is_never_written)
        for region, at in returned.changed:
            chunks = self._worker.ask("read_mirror", region, at)
            self._binding.regions[region].write_changes(at, *chunks)

    def free_results(self) -> None:
        """A returned memref is its caller's to free, if it is on the heap."""
        results = [item for item in self._binding.objects if isinstance(item.value, ReturnedMemref)]
        pointers = [item.box.value[0] for item in results if item.box]
        for address in {p.offset for p in pointers if p and p.object is None}:
            self._worker.ask("free", address, running="free")

    def _require_unchanged(
        self, item: Object, returned: Returned, is_never_written: Callable[[str], bool]
    ) -> None:
        """Bytes do not show which pointer wrote them. Where two could have, LLVM is asked."""
        writers = [other for other in objects_in(self._binding, item.region) if other.writable]
        changed = [at for region, at in returned.changed if region == item.region]
        if not changed or (writers and not any(self._changes(item, at) for at in changed)):
            return
        hint = "Your arrays are as they were."
        for writer in writers:
            if writer.start < item.start + item.size and item.start < writer.start + writer.size:
                if is_never_written(item.name):
                    return
                hint += f" If the store was to `{writer.name}`, which overlaps it, pass a copy."
                break
        raise RunError("read-only", f"the code wrote to `{item.name}`, which is read-only", hint)

    def _changes(self, item: Object, at: int) -> bool:
        """Whether the chunk at `at` differs within the object."""
        own = slice(max(item.start - at, 0), max(item.start + item.size - at, 0))
        old, new = self._worker.ask("read_mirror", item.region, at)
        return bool(old[own] != new[own])

    def pointer_at(self, mirrors: list[int], symbols: list[Symbol], address: int) -> Pointer | None:
        if address == 0:
            return None
        if into_argument := argument_pointer(self._binding, mirrors, address):
            return into_argument
        self.met_foreign_pointer = True
        read = partial(_copy_out, self._worker, address)
        for symbol in symbols:
            if 0 <= (offset := address - symbol.address) < symbol.size:
                return Pointer(symbol.name, offset, Pointer(None, symbol.address), read=read)
        return Pointer(None, address, read=read)


def _copy_out(worker: Worker, address: int, layout: Strided) -> Any:
    """Elements that lie in the worker's own memory."""
    span = layout.span
    if span.stop - span.start >= MAX_MIRRORED:
        raise RunError("limit", "the result is over the limit of 1 GiB")
    with shared as current:
        if current is not worker:
            raise RunError("no-object", "the result was lost when compiled code crashed")
        content = worker.ask("read_memory", address + span.start, len(span), running="the read")
    return layout.over(bytearray(content))
