"""`std::cout` and `std::cerr`, laid out as in libstdc++ because inlined code looks inside."""

from typing import Any

from irlab.ir.instructions import Call
from irlab.ir.types import Float, Int, Ptr, Type
from irlab.machine.faults import unsupported
from irlab.machine.memory.poison import definite
from irlab.machine.memory.values import Address, Integer, PointerValue, Value
from irlab.machine.ops.floats import format_of
from irlab.machine.shims.formats import Conversion, within_limit
from irlab.machine.shims.shim import Row, Script, library_object
from irlab.machine.shims.stdio import Printer
from irlab.machine.state import Callback, State
from irlab.sizes.rules import signed

STREAMS = {"_ZSt4cout": "std::cout", "_ZSt4cerr": "std::cerr", "_ZSt4clog": "std::clog"}
_NEWLINE = 10
_IOS = 8  # where a stream's virtual base lies
_MEMBERS: dict[str, tuple[int, Type]] = {
    "vtable": (0, Ptr()),
    "precision": (_IOS + 8, Int(64)),
    "width": (_IOS + 16, Int(64)),
    "flags": (_IOS + 24, Int(32)),
    "fill": (_IOS + 224, Int(8)),
    "has_fill": (_IOS + 225, Int(8)),
    "ctype": (_IOS + 240, Ptr()),
}
_FLAGS = (
    *("boolalpha", "dec", "fixed", "hex", "internal", "left", "oct", "right", "scientific"),
    *("showbase", "showpoint", "showpos", "skipws", "unitbuf", "uppercase"),
)
_SETTERS = {"Setw": "width", "Setprecision": "precision", "Setfill": "fill"}


def stream_object(name: str, state: State) -> Address:
    if state.sizes.bits(Ptr()) != 64:
        raise unsupported(f"`{STREAMS[name]}` where a pointer does not have 64 bits")
    stream = library_object(state, STREAMS[name], bytes(272))
    order = state.sizes.datalayout.byte_order
    vtable = library_object(state, "vtable of std::ostream", _IOS.to_bytes(8, order) + bytes(16))
    # `endl` widens its newline through a table in this.
    ctype = library_object(state, "std::ctype<char>", bytes(56) + b"\1" + bytes(range(256)))
    flags = sum(1 << _FLAGS.index(flag) for flag in ("dec", "skipws"))
    values = (Address(vtable.address + 24, vtable.object), 6, 0, flags, ord(" "), 1, ctype)
    assert stream.object
    for (offset, type_), value in zip(_MEMBERS.values(), values, strict=True):
        state.codecs[type_].write(stream.object.storage, offset, value)
    return stream


class Streams(Printer):
    def __init__(self, name: str, call: Call, state: State) -> None:
        super().__init__("operator<<", call, state)
        self._symbol = name

    def _member(self, stream: PointerValue, name: str, value: Value = None) -> Any:
        """Gives a member, and sets it if there is a value. It is no access of the program's."""
        offset, type_ = _MEMBERS[name]
        owner, start = self._memory.reach("write", stream, 1, 1, self._site)
        if start or owner.name not in STREAMS.values():
            raise unsupported("a stream other than `std::cout`, `std::cerr` and `std::clog`")
        _, read, write = self._state.codecs[type_]
        old = self._definite(read(owner.storage, offset))
        if value is not None:
            write(owner.storage, offset, value)
        return old

    def _flags(self, stream: PointerValue) -> set[str]:
        bits = self._member(stream, "flags")
        return {flag for bit, flag in enumerate(_FLAGS) if bits >> bit & 1}

    def _insert(self, stream: PointerValue, text: bytes) -> Value:
        flags, fill = self._flags(stream), bytes([self._member(stream, "fill")])
        width = within_limit(max(signed(self._member(stream, "width", 0), 64), 0))
        if "internal" in flags and width > len(text):
            raise unsupported("`std::internal`")
        self._print(text.ljust(width, fill) if "left" in flags else text.rjust(width, fill))
        return stream

    def text(
        self, stream: PointerValue, text: PointerValue, length: Integer | None = None
    ) -> Value:
        length = definite(length, "the length")
        return self._insert(
            stream, self._scan(text, (), length) if length is not None else self._text(text)
        )

    def string(self, stream: PointerValue, string: PointerValue) -> Value:
        return self.text(
            stream, self._load(Ptr(), string), self._load(self._size_type, string, self._word_size)
        )

    def character(self, stream: PointerValue, character: Integer) -> Value:
        return self._insert(stream, bytes([self._signed(character) & 0xFF]))

    def number(self, stream: PointerValue, value: Any) -> Value:
        type_, flags = self._call.arguments[1].type, self._flags(stream)
        value = definite(value, "what `operator<<` prints")
        show = "showpoint" if isinstance(type_, Float) else "showbase"
        options = "".join(sign for flag, sign in (("showpos", "+"), (show, "#")) if flag in flags)
        case = str.upper if "uppercase" in flags else str.lower
        if isinstance(type_, Float):
            if {"fixed", "scientific"} <= flags:
                raise unsupported("`std::hexfloat`")
            kind = "f" if "fixed" in flags else case("e" if "scientific" in flags else "g")
            form = Conversion(kind, options, 0, self._member(stream, "precision"))
            text = form.real(format_of(type_).decode(value))
        elif isinstance(value, Address):
            text = Conversion("x", "#").integer(value.address)
        elif type_ == Int(1) and "boolalpha" in flags:
            text = "true" if value else "false"
        elif flags & {"hex", "oct"}:
            text = Conversion(case("x") if "hex" in flags else "o", options).integer(value)
        elif self._symbol.removesuffix("EERSoT_")[-1] in "silx":
            text = Conversion("d", options).integer(signed(value, self._state.sizes.bits(type_)))
        else:
            text = str(value)
        return self._insert(stream, text.encode())

    def put(self, stream: PointerValue, character: Integer = _NEWLINE) -> Value:
        self._print(bytes([self._signed(character) & 0xFF]))
        return self.flush(stream)

    def flush(self, stream: PointerValue) -> Value:
        self._flags(stream)
        return stream

    def set(self, stream: PointerValue, value: Integer) -> Value:
        member = next(member for word, member in _SETTERS.items() if word in self._symbol)
        self._member(stream, member, max(self._signed(value), 0))
        return stream

    def manipulate(self, stream: PointerValue, manipulator: Value) -> Script:
        offset = _IOS if "ios_base" in self._symbol else 0
        yield Callback(Ptr(), manipulator, (self._past(stream, offset),))
        return stream


_CHAR = "St11char_traitsIcEERSt13basic_ostreamI"
_FREE_OPERATOR, _TEMPLATE = f"_ZStlsI{_CHAR}cT_ES5_", f"Ic{_CHAR}T_T0_ES6_"
_NUMBER = "([bstijlmxyfde]|PKv)"
ROWS: list[Row] = [
    (f"{_FREE_OPERATOR}PK[cah]", "p:pp", Streams, Streams.text),
    (f"_ZSt16__ostream_insert{_TEMPLATE}PKS3_l", "p:ppi", Streams, Streams.text),
    ("_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostream.*", "p:pp", Streams, Streams.string),
    (f"{_FREE_OPERATOR}[cah]", "p:pi", Streams, Streams.character),
    (f"_ZNSolsE{_NUMBER} _ZNSo9_M_insertI{_NUMBER}EERSoT_", "p:p[ifp]", Streams, Streams.number),
    ("_ZNSo3putEc", "p:pi", Streams, Streams.put),
    (f"_ZSt4endl{_TEMPLATE}", "p:p", Streams, Streams.put),
    (f"_ZNSo5flushEv _ZSt5flush{_TEMPLATE}", "p:p", Streams, Streams.flush),
    (rf"_ZStls{_TEMPLATE}St\d+_({'|'.join(_SETTERS)}).*", "p:pi", Streams, Streams.set),
    ("_ZNSolsEPFRSoS_E _ZNSolsEPFRSt8ios_baseS0_E", "p:pp", Streams, Streams.manipulate),
]
