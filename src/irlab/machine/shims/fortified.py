"""Under `_FORTIFY_SOURCE`, `sprintf` becomes `__sprintf_chk`, which is told more."""

import re
from collections.abc import Callable
from dataclasses import replace

from irlab.errors import plural
from irlab.ir.instructions import Call
from irlab.machine.faults import FaultError
from irlab.machine.memory.values import Address, Operation, Value
from irlab.machine.state import State

# The positions of the added arguments. The last is the room in the first argument, if that is
# written to.
_ADDED = {
    "v?printf": (0,),
    "v?fprintf": (1,),
    "v?sprintf": (1, 2),
    "v?snprintf": (2, 3),
    "strcpy|stpcpy|strcat": (2,),
    "memcpy|memmove|memset|strncpy|strncat": (3,),
}


def checked_form(
    name: str, call: Call, state: State, find: Callable[[str, Call, State], Operation]
) -> Operation | None:
    added = next((_ADDED[each] for each in _ADDED if re.fullmatch(f"__({each})_chk", name)), None)
    if not added or added[-1] >= len(call.arguments):
        return None
    kept = [number for number in range(len(call.arguments)) if number not in added]
    operands = (*(call.operands[number] for number in kept), call.callee)
    attributes = tuple(call.argument_attributes[number] for number in kept)
    plain_call = replace(call, operands=operands, argument_attributes=attributes)
    plain, log = find(f"@{name[2:-4]}", plain_call, state), state.memory.log

    def run(*values: Value) -> Value:
        before = log[-1:]
        result = plain(*(values[number] for number in kept))
        to, room = values[0], values[added[-1]]
        if added[-1] > 1 and log[-1:] != before and isinstance(to, Address) and type(room) is int:
            _, target, offset, size, *_ = log[-1]  # each of them ends with its furthest write
            # The room may be a field's, which is less than its object's.
            if target.base + offset + size > to.address + room:
                problem = f"it writes more than the {plural(room, 'byte')} that it has room for"
                raise FaultError("trap", f"`{name}` stops the program: {problem}")
        return result

    return run
