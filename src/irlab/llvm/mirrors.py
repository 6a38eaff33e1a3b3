"""From a mirror back to the argument whose memory it copies."""

from collections.abc import Sequence
from functools import partial

from irlab.llvm.guards import PAGE
from irlab.values.binding import Binding, Object
from irlab.values.pointers import Pointer


def objects_in(binding: Binding, region: int) -> list[Object]:
    return [item for item in binding.objects if item.region == region]


def argument_pointer(binding: Binding, mirrors: Sequence[int], address: int) -> Pointer | None:
    """`mirrors` has the address of each region's mirror."""
    # An address in the guard bytes still counts as that region's, unless it is in another.
    for margin in (0, PAGE - 1):
        for number, region in enumerate(binding.regions[1:], 1):
            if -margin <= (at := address - mirrors[number]) <= len(region.data) + margin:
                objects = objects_in(binding, number)
                spanning = (item for item in objects if 0 <= at - item.start < item.size)
                owner = next(spanning, objects[0])
                view = partial(binding.view, owner, at - owner.first)
                return Pointer(owner.name, at - owner.first, owner.value, read=view)
    return None
