"""The intrinsics that deal with a function's own frame: lifetimes, saved stacks and `...`."""

from irlab.ir.instructions import Call
from irlab.ir.types import Int, Ptr
from irlab.machine.faults import FaultError, unsupported
from irlab.machine.memory.allocation import OUTSIDE_LIFETIME, Allocation, AllocationSite
from irlab.machine.memory.claims import AccessSite
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import NULL, Address, PointerValue, Value
from irlab.machine.shims.shim import Row, Shim
from irlab.machine.state import State
from irlab.sizes.rules import round_up

# x86-64's `va_list`: two counts of registers used, the arguments in memory, the saved registers.
_VA_LIST_SIZE = 24
_ALL_REGISTERS_USED = (48, 176)


class Stack(Shim):
    def _alloca(self, pointer: Value) -> Allocation | None:
        if type(pointer) is not Address:
            return None
        allocation = pointer.object
        if allocation not in self._memory.addresses.live or allocation.site.kind != "stack":
            raise unsupported(f"`{self._name}` on anything but an `alloca`")
        assert allocation is not None
        return allocation

    def lifetime_start(self, *operands: Value) -> None:
        """Until LLVM 22 a size came before the pointer."""
        if allocation := self._alloca(operands[-1]):
            allocation.barrier = allocation.storage.history = None
            allocation.storage.fill(0, allocation.size, 0, 0xFF)
            self._memory.charge_for_moving(allocation.storage, allocation.size)

    def lifetime_end(self, *operands: Value) -> None:
        if (allocation := self._alloca(operands[-1])) and not allocation.barrier:
            allocation.barrier = (OUTSIDE_LIFETIME, f"its lifetime ended on line {self._line}")

    def save(self) -> Value:
        """The pointer is good for nothing else, so it may as well be a count."""
        return Address(len(self._state.frames[-1].allocas) + 1, None)

    def restore(self, saved: PointerValue) -> None:
        allocas, kept = self._state.frames[-1].allocas, definite(saved, "the stack").address - 1
        if not 0 <= kept <= len(allocas):
            message = "this pointer is not from an `llvm.stacksave` that is still in force"
            raise FaultError("bad-call", message)
        barrier = ("use-after-return", f"the `llvm.stackrestore` on line {self._line} released it")
        while len(allocas) > kept:
            self._memory.release(allocas.pop(), barrier)

    def va_start(self, pointer: PointerValue) -> None:
        """Claims that the registers are used up, so that Clang's code looks in memory."""
        state = self._state
        check_va_list(self._name, state)
        if (arguments := state.frames[-1].variadic) is None:
            raise FaultError("bad-call", "`llvm.va_start` needs a function that takes `...`")
        storage, at = state.memory.touch("write", pointer, _VA_LIST_SIZE, 1, self._site)
        for number, used in enumerate(_ALL_REGISTERS_USED):
            state.codecs[Int(32)].write(storage, at + 4 * number, used)
        state.codecs[Ptr()].write(storage, at + 8, arguments)
        state.codecs[Ptr()].write(storage, at + 16, NULL)

    def va_copy(self, to: PointerValue, from_: PointerValue) -> None:
        self._copy(to, from_, _VA_LIST_SIZE)


def check_va_list(user: str, state: State) -> None:
    triple = state.triple
    if not triple.startswith("x86_64") or "windows" in triple or state.sizes.bits(Ptr()) != 64:
        raise unsupported(f"`{user}` on any target but x86-64 Unix")


def pass_in_memory(call: Call, first: int, values: list[Value], state: State) -> Allocation:
    """Lay out a call's arguments from number `first` on, as x86-64 does on its stack."""
    places, end = [], 0
    for operand, attributes in zip(
        call.arguments[first:], call.argument_attributes[first:], strict=False
    ):
        measure = state.sizes.measure(attributes.byval or operand.type)
        align = attributes.align if attributes.byval else 0
        places.append(round_up(end, max(8, align or measure.alignment.abi)))
        end = places[-1] + round_up(measure.size, 8)
    by = f"the extra arguments of the call on line {call.span.line}"
    allocation = state.memory.allocate(AllocationSite("...", "stack", call.span.line, by), end, 16)
    for number, at in enumerate(places, first):
        value = values[number]
        if (copied := call.argument_attributes[number].byval) and isinstance(value, PointerValue):
            size, site = state.sizes.measure(copied).size, AccessSite("call", call.span)
            allocation.storage.copy(at, *state.memory.touch("read", value, size, 1, site), size)
        else:
            state.codecs[call.operands[number].type].write(allocation.storage, at, value)
    return allocation


ROWS: list[Row] = [
    ("llvm.lifetime.start", "v:i?p", Stack, Stack.lifetime_start),
    ("llvm.lifetime.end", "v:i?p", Stack, Stack.lifetime_end),
    ("llvm.stacksave", "p:", Stack, Stack.save),
    ("llvm.stackrestore", "v:p", Stack, Stack.restore),
    ("llvm.va_start", "v:p", Stack, Stack.va_start),
    ("llvm.va_copy", "v:pp", Stack, Stack.va_copy),
]
