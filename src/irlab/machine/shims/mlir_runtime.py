"""`memrefCopy`, from MLIR's runtime library. A `memref.copy` of a strided view becomes a call."""

import math
import operator
from itertools import product

from irlab.ir.types import Ptr
from irlab.machine.faults import FaultError
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Address, Integer, PointerValue
from irlab.machine.shims.shim import Row, Shim

_MOST_ELEMENTS = 2**21


class MlirRuntime(Shim):
    def copy(self, size: Integer, source: PointerValue, target: PointerValue) -> None:
        """Each of the two is an unranked memref: a rank, and a pointer to a descriptor."""
        size = definite(size, "the size of an element")
        from_, shape, from_strides = self._view(source, size)
        to, to_shape, to_strides = self._view(target, size)
        if shape != to_shape or min(shape, default=0) < 0:
            message = f"{self._site.what} copies a memref of shape {shape} to one of {to_shape}"
            raise FaultError("bad-call", message)
        if (count := math.prod(shape)) > _MOST_ELEMENTS:
            message = f"{self._site.what} is over the limit of {_MOST_ELEMENTS:,} elements"
            raise FaultError("limit", message)
        self._memory.extra_steps += 2 * count
        for index in product(*map(range, shape)) if count else ():
            element = self._past(from_, sum(map(operator.mul, index, from_strides)))
            self._copy(self._past(to, sum(map(operator.mul, index, to_strides))), element, size)

    def _view(self, unranked: PointerValue, size: int) -> tuple[Address, list[int], list[int]]:
        """Its first element, its sizes, and its strides in bytes."""
        rank, descriptor = self._load_i64(unranked, 0), self._load(Ptr(), unranked, 8)
        pointer = self._word_size
        aligned, count = self._load(Ptr(), descriptor, pointer), 1 + 2 * max(rank, 0)
        offset, *rest = (self._load_i64(descriptor, 2 * pointer + 8 * n) for n in range(count))
        return self._past(aligned, offset * size), rest[:rank], [size * n for n in rest[rank:]]


ROWS: list[Row] = [("memrefCopy", "v:ipp", MlirRuntime, MlirRuntime.copy)]
