"""libstdc++'s `std::string`, whose members a module only declares unless it is C++20."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from irlab.errors import abridged
from irlab.ir.instructions import Call
from irlab.ir.types import Int, Ptr
from irlab.machine.faults import FaultError
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Address, Value
from irlab.machine.shims.formats import within_limit
from irlab.machine.shims.heap import Heap
from irlab.machine.shims.lifecycle import thrown
from irlab.machine.shims.shim import Row
from irlab.machine.state import State

_CLASS = "_ZNK?St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
_LOCAL_CAPACITY = 15


class StdString(Heap):
    """A pointer, a length, and then either the capacity or the room for a short text."""

    releaser = "delete"

    def __init__(self, name: str, call: Call, state: State) -> None:
        super().__init__("std::string", call, state)
        self._member = re.sub(_CLASS, "", name)

    def unknown(self, *arguments: Value) -> None:
        problem = f"the member `{abridged(self._member)}` of `std::string` is not supported"
        raise FaultError("unsupported", f"{problem}. With `-std=c++20` the module defines it")

    def local(self, this: Address) -> Address:
        return self._past(this, 2 * self._word_size)

    def data(self, this: Address, index: int = 0) -> Address:
        return self._past(self._load(Ptr(), this), index)

    def size(self, this: Address) -> int:
        return int(self._load(self._size_type, this, self._word_size))

    def is_local(self, this: Address) -> bool:
        return self.data(this).address == self.local(this).address

    def capacity(self, this: Address) -> int:
        if self.is_local(this):
            return _LOCAL_CAPACITY
        return int(self._load(self._size_type, self.local(this)))

    def set_data(self, this: Address, data: Address, *allocator: Address) -> None:
        self._store(Ptr(), data, this)

    def set_capacity(self, this: Address, capacity: int) -> None:
        self._store(self._size_type, capacity, self.local(this))

    def set_size(self, this: Address, size: int) -> None:
        self._store(self._size_type, size, this, self._word_size)
        self._store(Int(8), 0, self.data(this, size))

    def checked(self, this: Address, index: int, is_element: bool = False) -> Address:
        if index + is_element > self.size(this):
            raise thrown("`std::out_of_range`")
        return self.data(this, index)

    def content(self, this: Address, start: int = 0, most: int = 2**64) -> bytes:
        return self._scan(self.checked(this, start), (), min(most, self.size(this) - start))

    def text(self, *given: Any) -> bytes:
        """What the last arguments stand for: a string, a range, a C string, or characters."""
        if isinstance(given[0], int):
            count = within_limit(given[0]) if given[1:] else 1
            return bytes([given[-1] & 0xFF]) * count
        if given[1:]:
            return (
                self._scan(given[0], (), given[1]) if given[0].address else self.text(given[1], 0)
            )
        return self._text(given[0]) if "PKc" in self._member else self.content(given[0])

    def copy_characters(self, to: Address, start: Address, end: Address) -> None:
        self._write(to, self._scan(start, (), max(end.address - start.address, 0)))

    def create(self, this: Address, capacity: Address, old: int) -> Address:
        room = _grown(self._load(self._size_type, capacity), old)
        self._store(self._size_type, room, capacity)
        return self._new(room + 1)

    def dispose(self, this: Address) -> None:
        if not self.is_local(this):
            self.free(self.data(this))

    def reserve(self, this: Address, wanted: int) -> None:
        if wanted > (old := self.capacity(this)):
            buffer = self._new((capacity := _grown(wanted, old)) + 1)
            self._write(buffer, self.content(this) + b"\0")
            self.dispose(this)
            self.set_data(this, buffer)
            self.set_capacity(this, capacity)

    def splice(self, this: Address, start: int, count: int, text: bytes = b"") -> Address:
        self.checked(this, start)
        text += self.content(this, min(start + count, self.size(this)))
        self.reserve(this, start + len(text))
        self._write(self.data(this, start), text)
        self.set_size(this, start + len(text))
        return this

    def replace(self, this: Address, start: int, count: int, *text: Value) -> Address:
        return self.splice(this, start, count, self.text(*text))

    def append(self, this: Address, *text: Value) -> Address:
        return self.replace(this, self.size(this), 0, *text)

    def assign(self, this: Address, *text: Value) -> Address:
        return self.replace(this, 0, self.size(this), *text)

    def resize(self, this: Address, size: int, fill: int = 0) -> None:
        kept = min(size, self.size(this))
        self.replace(this, kept, self.size(this), size - kept, fill)

    def construct(self, this: Address, text: bytes = b"") -> None:
        self.set_data(this, self.local(this))
        self.set_size(this, 0)
        self.splice(this, 0, 0, text)

    def move(self, this: Address, other: Address) -> None:
        """A long text stays where it is, so pointers into it stay good."""
        if self.is_local(other):
            self.construct(this, self.content(other))
        else:
            self.set_data(this, self.data(other))
            self.set_capacity(this, self.capacity(other))
            self.set_size(this, self.size(other))
        self.construct(other)

    def move_assign(self, this: Address, other: Address) -> Address:
        if this.address != other.address:
            self.dispose(this)
            self.move(this, other)
        return this

    def swap(self, this: Address, other: Address) -> None:
        site = self._allocation_site._replace(kind="stack")
        spare = self._memory.allocate(site, 4 * self._word_size, 16)
        for to, from_ in pairwise((held := Address(spare.base, spare), this, other, held)):
            self.move(to, from_)
        self._memory.release(spare, self._freed)

    def compare(self, this: Address, other: Address) -> int:
        x, y = self.content(this), self.text(other)
        return next((a - b for a, b in zip(x, y, strict=False) if a != b), len(x) - len(y))

    def find(self, this: Address, wanted: Any, start: int, *length: int) -> int:
        content, text = self.content(this), self.text(wanted, *length)
        if "rfind" in self._member:
            return content.rfind(text, 0, start + len(text))
        return content.find(text, start)


def _grown(wanted: int, old: int) -> int:
    return max(wanted, 2 * old) if wanted > old else wanted


def _on_definite(method: Callable[..., Any], shim: StdString, *arguments: Value) -> Any:
    return method(shim, *(definite(value, "an argument of `std::string`") for value in arguments))


_TEXT, _TEXT_TYPES = "(PKcm?|RKS4_|m?c)", "[pi]i?"
# The rest of the mangled name, the types, and a function of the shim and the call's arguments.
_MEMBERS: list[tuple[str, str, Callable[..., Any]]] = [
    ("C[12]E(v|RKS3_)", "v:pp?", lambda s, this, *allocator: s.construct(this)),
    ("C[12]ERKS4_", "v:pp", lambda s, this, other: s.construct(this, s.content(other))),
    ("C[12]E(PKcm|mc)RKS3_", "v:p[pi]ip", lambda s, this, x, y, _: s.construct(this, s.text(x, y))),
    ("12_M_constructEmc", "v:pii", lambda s, this, *text: s.construct(this, s.text(*text))),
    ("C[12]EOS4_", "v:pp", StdString.move),
    ("aSEOS4_", "p:pp", StdString.move_assign),
    ("4swapERS4_", "v:pp", StdString.swap),
    ("(D[12]|10_M_dispose)Ev", "v:p", StdString.dispose),
    ("(4size|6length)Ev", "i:p", StdString.size),
    ("5emptyEv", "i:p", lambda s, this: int(not s.size(this))),
    ("8capacityEv", "i:p", StdString.capacity),
    ("7reserveEm", "v:pi", StdString.reserve),
    ("(5c_str|4data|7_M_data|5begin|5front)Ev|ixEm", "p:pi?", StdString.data),
    ("3endEv", "p:p", lambda s, this: s.data(this, s.size(this))),
    ("4backEv", "p:p", lambda s, this: s.data(this, s.size(this) - 1)),
    ("2atEm", "p:pi", partial(StdString.checked, is_element=True)),
    (f"(pL|6append|9_M_append|9push_back)E{_TEXT}", f"[pv]:p{_TEXT_TYPES}", StdString.append),
    (f"(aS|6assign|9_M_assign)E{_TEXT}", f"[pv]:p{_TEXT_TYPES}", StdString.assign),
    (f"6insertEm{_TEXT}", f"p:pi{_TEXT_TYPES}", lambda s, this, at, *x: s.replace(this, at, 0, *x)),
    (
        f"(7replace|10_M_replace|14_M_replace_aux)Emm{_TEXT}",
        f"p:pii{_TEXT_TYPES}",
        StdString.replace,
    ),
    ("9_M_mutateEmmPKcm", "v:piipi", StdString.replace),
    ("(5erase|8_M_erase)Emm", "[pv]:pii", StdString.splice),
    ("5clearEv", "v:p", partial(StdString.set_size, size=0)),
    ("8pop_backEv", "v:p", lambda s, this: s.set_size(this, s.size(this) - 1)),
    ("6resizeEmc?", "v:pii?", StdString.resize),
    ("6substrEmm", "v:ppii", lambda s, result, *part: s.construct(result, s.content(*part))),
    ("7compareE(PKc|RKS4_)", "i:pp", StdString.compare),
    ("(4find|5rfind)E(PKcm?|RKS4_|c)m", "i:p[pi]ii?", StdString.find),
    # What the templates in the headers are written with.
    ("13_M_local_dataEv", "p:p", StdString.local),
    ("9_M_createERmm", "p:ppi", StdString.create),
    ("13_M_set_lengthEm", "v:pi", StdString.set_size),
    ("11_M_capacityEm", "v:pi", StdString.set_capacity),
    ("7_M_dataEPc|12_Alloc_hiderC[12]EPc.*", "v:ppp?", StdString.set_data),
    ("13_S_copy_charsEPc(PKcS7_|S5_S5_)", "v:ppp", StdString.copy_characters),
    ("13get_allocatorEv", "v:pp", lambda s, result, this: None),
    (".*", ".*", StdString.unknown),
]
ROWS: list[Row] = [
    (f"{_CLASS}({member})", types, StdString, partial(_on_definite, method))
    for member, types, method in _MEMBERS
]
