"""The objects of a run, and the rules that every access to them must keep."""

from typing import TypeAlias

from irlab.errors import plural
from irlab.machine.faults import MAX_BYTES, MAX_VALUE_BYTES, FaultError, place
from irlab.machine.memory.address_space import AddressSpace
from irlab.machine.memory.aliasing import Aliasing
from irlab.machine.memory.allocation import NO_BYTES, NOWHERE, Allocation, AllocationSite
from irlab.machine.memory.claims import AccessSite
from irlab.machine.memory.poison import misuse
from irlab.machine.memory.storage import PAGE, Storage
from irlab.machine.memory.values import Address, PointerValue, Value
from irlab.machine.trace import Kind
from irlab.sizes.datalayout import DataLayout

KEPT_ACCESSES = 20_000  # a long run keeps at least this many from its start and from its end
_BOOKKEEPING = 320  # bytes charged for each object, so that empty ones are not free

# An access: its kind, its object, its offset and size, its instruction, and the value if any.
Entry: TypeAlias = tuple[Kind, Allocation, int, int, AccessSite, Value]


class Memory:
    def __init__(self, datalayout: DataLayout) -> None:
        self.addresses = AddressSpace(datalayout)
        self.aliasing = Aliasing()
        self.log: list[Entry] = []
        self.omitted = 0
        self.refused: Entry | None = None
        self.extra_steps = 0  # what bulk operations cost beyond their one step
        self._used = 0
        self._serials: dict[str, int] = {}

    def charge(self, size: int) -> None:
        self._used += size
        if self._used > MAX_BYTES + 2**16:  # a little over, for the bookkeeping
            raise FaultError("limit", "the objects and frames would be over the limit of 256 MiB")

    def allocate(
        self, site: AllocationSite, size: int, align: int, defined: bool = False
    ) -> Allocation:
        self.charge(size + _BOOKKEEPING)
        self.extra_steps += size >> 11
        static = site.kind in ("global", "function")
        base = self.addresses.reserve(size, align, site.space, static)
        return self.adopt(site, base, size, Storage(size, defined))

    def adopt(self, site: AllocationSite, base: int, size: int, storage: Storage) -> Allocation:
        serial = self._serials[site.name] = self._serials.get(site.name, 0) + 1
        name = f"{site.name}#{serial}" if serial > 1 else site.name
        allocation = Allocation(site, name, base, size, storage, self.aliasing.time)
        self.addresses.live[allocation] = None
        return allocation

    def release(self, allocation: Allocation, barrier: tuple[str, str]) -> None:
        allocation.barrier, allocation.storage = barrier, NO_BYTES
        self._used -= allocation.size + _BOOKKEEPING
        del self.addresses.live[allocation]

    def owner(self, pointer: Address) -> Allocation | None:
        return pointer.object or self.addresses.exposed_at(pointer.address)

    def reach(
        self, kind: Kind, pointer: PointerValue, size: int, align: int, site: AccessSite
    ) -> tuple[Allocation, int]:
        """The object and the offset that an access touches, if it is allowed."""
        if not isinstance(pointer, Address):
            raise misuse(pointer, f"the address that this {site.what} {kind}s")
        allocation = pointer.object or self._guess_owner(kind, pointer, size, site)
        offset = pointer.address - allocation.base
        if (
            allocation.barrier is None
            and 0 <= offset <= allocation.size - size
            and not pointer.address % align
            and (allocation.writable or kind == "read")
        ):
            aliasing, history = self.aliasing, allocation.storage.history
            if history or pointer.loan or site.claims or aliasing.around or aliasing.read_only:
                try:
                    self.extra_steps += aliasing.check(kind, pointer, allocation, size, site) >> 1
                except FaultError:
                    self.refused = (kind, allocation, offset, size, site, None)
                    raise
            return allocation, offset
        if allocation is not NOWHERE:
            bits = self.addresses.datalayout.pointer(allocation.site.space).index_bits
            if offset >= 1 << bits - 1:
                offset -= 1 << bits  # it went below address zero
            self.refused = (kind, allocation, offset, size, site, None)
        raise _refusal(
            f"this {site.what} {kind}s {plural(size, 'byte')}", allocation, offset, size, align
        )

    def _guess_owner(self, kind: Kind, pointer: Address, size: int, site: AccessSite) -> Allocation:
        address = pointer.address
        if kind == "write" and self.aliasing.guarded_loans:  # it may be based on any of them
            self.aliasing.doubts.add("readonly")
        if allocation := self.addresses.exposed_at(address) or self.addresses.exposed_near(address):
            return allocation
        raise FaultError(
            "no-object",
            f"this {site.what} {kind}s {plural(size, 'byte')} through a pointer made from the "
            f"integer {address:#x}, and no object whose address was taken as an integer lies there",
        )

    def record(self, entry: Entry) -> None:
        log = self.log
        log.append(entry)
        if len(log) > 3 * KEPT_ACCESSES:
            del log[KEPT_ACCESSES : 2 * KEPT_ACCESSES]
            self.omitted += KEPT_ACCESSES

    def touch(
        self, kind: Kind, pointer: PointerValue, size: int, align: int, site: AccessSite
    ) -> tuple[Storage, int]:
        """Check and record an access to a range of bytes."""
        allocation, offset = self.reach(kind, pointer, size, align, site)
        self.record((kind, allocation, offset, size, site, None))
        self.charge_for_moving(allocation.storage, size)
        return allocation.storage, allocation.start + offset

    def charge_for_moving(self, storage: Storage, size: int) -> None:
        marked = len(storage.pages or ()) * PAGE
        self.extra_steps += (size >> 11) + (min(size, marked) >> 5)
        if marked:
            check_marked(min(size, marked))


def check_marked(size: int) -> None:
    """A byte of a pointer or of poison takes ten to model."""
    if size > MAX_VALUE_BYTES:
        message = "this handles more than the limit of 16 MiB of pointers or poison at once"
        raise FaultError("limit", message)


def _refusal(action: str, allocation: Allocation, offset: int, size: int, align: int) -> FaultError:
    if allocation is NOWHERE:
        return FaultError("null", f"{action} at {place('null', offset)}, where no object lies")
    action += f" at {allocation.place(allocation.base + offset, size)}"
    if allocation.barrier:
        code, reason = allocation.barrier
        return FaultError(code, f"{action}, but {reason}. {allocation.extent}")
    if not 0 <= offset <= allocation.size - size:
        return FaultError("out-of-bounds", f"{action}, and {allocation.extent}")
    if over := (allocation.base + offset) % align:
        return FaultError(
            "misaligned",
            f"{action} with `align {align}`, but that address is only sure to be a multiple of "
            f"{over & -over}. {allocation.extent}",
        )
    return FaultError("write-to-constant", f"{action}, which is read-only. {allocation.extent}")
