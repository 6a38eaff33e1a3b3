"""Everything that an instruction can see or change: memory, the globals and the call stack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from irlab.ir.function import Function
from irlab.ir.instructions import Call, Instruction
from irlab.ir.module import Module
from irlab.ir.tokens import Span
from irlab.ir.types import Type
from irlab.machine.constants import Constants
from irlab.machine.memory.allocation import Allocation
from irlab.machine.memory.claims import Claims
from irlab.machine.memory.codec import Codecs
from irlab.machine.memory.objects import Memory
from irlab.machine.memory.values import Address, Operation, Registers, Value
from irlab.machine.trace import Origin
from irlab.sizes.rules import Sizes
from irlab.sizes.targets import DEFAULT_TRIPLE

Step: TypeAlias = Callable[[Registers], "Segment | None"]
# A promise that lasts for a call. It may replace arguments, and gives what to do with the result.
Ending: TypeAlias = Callable[[Value], None]
Term: TypeAlias = Callable[[Registers], Ending | None]


@dataclass(slots=True, eq=False)
class Segment:
    """Steps that always run together. Only the last returns something: what runs next."""

    steps: list[Step] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    count: int = 0  # of instructions, which unlike steps include the `phi`s
    weight: int = 0  # against the limit: wide and long values cost more than one step
    has_run: bool = False

    def add(self, step: Step, span: Span) -> None:
        self.steps.append(step)
        self.spans.append(span)


class Continuation(NamedTuple):
    """Where a call's result goes, and what runs once its callee has returned."""

    call: Call
    slot: int
    check: Operation | None
    resume: Segment


@dataclass(slots=True)
class Frame:
    function: str
    registers: Registers
    cost: int
    caller: Continuation | None
    allocas: list[Allocation] = field(default_factory=list)
    variadic: Address | None = None
    endings: Sequence[Ending | None] = ()


class Callback(NamedTuple):
    """A call that the library makes, with pointers for arguments."""

    result: Type
    function: Value
    arguments: tuple[Value, ...] = ()


@dataclass
class Process:
    """What the standard library remembers between calls."""

    output: bytearray = field(default_factory=bytearray)
    exit_handlers: list[Callback] = field(default_factory=list)
    exit_status: int | None = None
    # For each heap object, the function that may release it and the alignment that was asked for.
    blocks: dict[Allocation, tuple[str, int | None]] = field(default_factory=dict)
    statics: dict[str, Any] = field(default_factory=dict)


class State:
    def __init__(self, module: Module, sizes: Sizes) -> None:
        self.module, self.sizes = module, sizes
        # What the code was compiled for, which decides the C library's conventions.
        self.triple = module.triple or sizes.datalayout.triple or DEFAULT_TRIPLE
        self.memory = Memory(sizes.datalayout)
        self.codecs = Codecs(sizes, self.memory.addresses.expose)
        self.constants = Constants(module, self.codecs, self.memory)
        self.process = Process()
        self.claims: dict[Instruction, Claims] = {}
        self.segments: dict[Function, dict[Instruction, Segment]] = {}  # of all that is translated
        self.frames: list[Frame] = []
        self.calls: list[tuple[Function, Span, list[Value]]] = []
        self.unset_results: list[tuple[str, Origin]] = []
        self.result: Value = None
