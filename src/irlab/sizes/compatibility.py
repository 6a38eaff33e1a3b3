"""Whether a module that was made for one data layout means the same under another."""

from irlab.errors import InputError, abridged
from irlab.ir.module import Module
from irlab.ir.types import Ptr, Type
from irlab.sizes.datalayout import DataLayout
from irlab.sizes.rules import Sizes


def differences(
    module: Module, own: DataLayout, host: DataLayout, ignoring: Type | None = None
) -> list[str]:
    found = []
    if own.big_endian != host.big_endian:
        found.append(f"it is {'big' if own.big_endian else 'little'}-endian, and the host is not")
    theirs, ours = Sizes(own, module.definitions), Sizes(host, module.definitions)
    written = (
        found for scope in module.scopes for found in scope.types() if isinstance(found, Type)
    )
    for type_ in dict.fromkeys([Ptr(), *written]):
        if type_ == ignoring:
            continue
        try:
            there, here = theirs.measure(type_), ours.measure(type_)
        except InputError:
            continue
        name = f"`{abridged(type_, 50)}`"
        if there.offsets != here.offsets:
            found.append(
                f"{name} has its fields at {abridged(list(there.offsets))} there "
                f"and at {abridged(list(here.offsets))} here"
            )
        elif there.size != here.size:
            found.append(f"{name} has {there.size} bytes there and {here.size} here")
        elif isinstance(type_, Ptr):
            widths = [layout.pointer(type_.space).index_bits for layout in (own, host)]
            if widths[0] != widths[1]:
                found.append(f"{name} has a {widths[0]}-bit index there and {widths[1]} bits here")
    return found
