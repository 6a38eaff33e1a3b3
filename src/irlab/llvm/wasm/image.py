"""The mirrors of one call, side by side as they lie in a WebAssembly memory."""

from irlab.errors import InputError, RunError
from irlab.llvm.guards import GUARD, PAGE, check_guards
from irlab.llvm.mirrors import argument_pointer, objects_in
from irlab.values.binding import Binding
from irlab.values.pointers import Pointer

BASE = 8 * 2**20  # the stack lies below, and the module's globals above
_MOST_BYTES = 128 * 2**20


class Image:
    def __init__(self, binding: Binding) -> None:
        if sum(len(region.data) for region in binding.regions) > _MOST_BYTES:
            raise InputError("limit", "in a page, the arguments may have at most 128 MiB")
        self._binding, self.data = binding, bytearray()
        self.mirrors: list[int] = []
        for data, address, _ in binding.regions:
            self.data += GUARD * (PAGE + address % PAGE)
            self.mirrors.append(BASE + len(self.data))
            self.data += data
            self.data += GUARD * (PAGE + -len(self.data) % PAGE)
        for region, at, _, target, offset in binding.relocations:
            item, start = binding.objects[target], self.mirrors[region] - BASE + at
            address = (self.mirrors[item.region] + item.first + offset) % 2**32
            self.data[start : start + 4] = address.to_bytes(4, "little")

    def write_back(self, after: bytes) -> list[bytes]:
        """Gives what each region holds after the call. The arguments change all, or not at all."""
        contents = [self._checked(number, after) for number in range(len(self.mirrors))]
        for region, mirror, new in zip(self._binding.regions, self.mirrors, contents, strict=True):
            if (old := bytes(self.data[mirror - BASE :][: len(new)])) != new:
                region.write_changes(0, old, new)
        return contents

    def _checked(self, region: int, after: bytes) -> bytes:
        objects, start = objects_in(self._binding, region), self.mirrors[region] - BASE
        stop = start + len(self._binding.regions[region].data)
        name = objects[0].name if objects else "the call's frame"
        check_guards(name, stop - start, after[start - PAGE : start], after[stop : stop + PAGE])
        for item in objects:
            own = slice(start + item.start, start + item.start + item.size)
            if not item.writable and after[own] != self.data[own]:
                raise RunError("read-only", f"the code wrote to `{item.name}`, which is read-only")
        return after[start:stop]

    def pointer_at(self, address: int) -> Pointer | None:
        if address == 0:
            return None
        return argument_pointer(self._binding, self.mirrors, address) or Pointer(None, address)
