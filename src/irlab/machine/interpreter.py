"""Runs a function to its end or to its first fault."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from irlab.diagnose.names import check_function
from irlab.errors import InputError, RunError
from irlab.ir.function import Function
from irlab.ir.module import Module
from irlab.ir.tokens import Span
from irlab.ir.types import VOID
from irlab.machine.arguments import Arguments
from irlab.machine.callbacks import scripted, stand_in_call
from irlab.machine.calls import Routine, call_step, enter
from irlab.machine.faults import FaultError, as_fault_error
from irlab.machine.in_source import InSource
from irlab.machine.memory.values import Value
from irlab.machine.report import report
from irlab.machine.shims.lifecycle import construct, destruct
from irlab.machine.shims.shim import Script
from irlab.machine.shims.table import link_variables
from irlab.machine.state import Continuation, Frame, Segment, State
from irlab.machine.trace import Fault, Trace
from irlab.machine.translate import Translator
from irlab.sizes.rules import Sizes
from irlab.values.binding import Binding

_CALLS_SHOWN = 5


def run_checked(
    module: Module,
    function: Function,
    sizes: Sizes,
    binding: Binding,
    max_steps: int,
    conclude: Callable[[Any, Arguments], Any] = lambda result, arguments: result,
) -> Trace:
    """`conclude` makes the trace's result from the function's. It may still find a fault."""
    interpreter = _Interpreter(module, sizes, max_steps)
    state, returns, result = interpreter.state, function.signature.result, None
    try:
        arguments = Arguments(state, function, binding)
        fault = interpreter.run(function, arguments.values())
        if fault is None:
            if state.process.exit_status is not None:
                result = state.process.exit_status if function.name == "@main" else None
            elif returns != VOID:
                result = arguments.decode(returns, state.result)
            arguments.update_boxes()
            result = conclude(result, arguments)
            arguments.write_back()
    except (FaultError, InputError, RunError) as error:
        result, fault = None, interpreter.fault(as_fault_error(error), function.header)
    return report(state, function.name, result, fault, interpreter.steps)


class _Interpreter:
    """A function is read when it is first called, so the rest of a module may hold anything."""

    def __init__(self, module: Module, sizes: Sizes, max_steps: int) -> None:
        self.state = State(module, sizes)
        link_variables(self.state)
        self.steps = 0
        self._max_steps = self._left = max_steps
        self._routines: dict[str, Routine] = {}

    def _find(self, name: str) -> Routine | None:
        if name not in self._routines and (function := self.state.module.functions.get(name)):
            check_function(function)
            self._routines[name] = Translator(function, self.state, self._find).routine()
        return self._routines.get(name)

    def run(self, function: Function, arguments: list[Value]) -> Fault | None:
        """Destructors run when the program ends, and so not after a function other than `main`."""
        state, routine = self.state, self._find(function.name)
        assert routine is not None
        fault = self._run_script(construct(state), function.header)
        if not fault and state.process.exit_status is None:
            fault = self._run_from(enter(routine, arguments, None, state))
        if not fault and state.process.exit_status is None and function.name == "@main":
            fault = self._run_script(destruct(state), function.header)
        return fault

    def _run_script(self, script: Script, span: Span) -> Fault | None:
        """In a frame without a name, which stands for the C runtime."""
        end, state = Segment([lambda registers: None], [span]), self.state
        caller = Continuation(stand_in_call(span, VOID, 0), 0, None, end)
        state.frames[:] = [Frame("", [None], 0, None)]
        step = partial(call_step, state=state, find=self._find)
        fault = self._run_from(scripted(script, caller, state, step))
        state.frames.clear()
        return fault

    def _run_from(self, first: Segment) -> Fault | None:
        frames, memory = self.state.frames, self.state.memory
        following: Segment | None = first
        steps, left, depth = self.steps, self._left, 1
        try:
            while following is not None:
                segment, depth = following, len(frames)
                step, registers = segment.steps[0], frames[-1].registers
                segment.has_run = True
                steps += segment.count
                left -= segment.weight
                if left < memory.extra_steps:
                    message = f"the run is over the limit of {self._max_steps:,} steps"
                    raise FaultError("limit", message)
                for step in segment.steps:
                    following = step(registers)
        except FaultError as error:
            position = segment.steps.index(step)
            self.steps = steps - len(set(segment.spans[position:])) + 1
            del frames[depth:]  # a call that failed on the way in
            return self.fault(error, segment.spans[position])
        self.steps, self._left = steps, left
        return None

    def fault(self, error: FaultError, span: Span) -> Fault:
        frames = self.state.frames[-_CALLS_SHOWN - 1 :]
        calls = [
            (caller.function, callee.caller.call.span.line)
            for caller, callee in pairwise(frames)
            if callee.caller and caller.function
        ]
        message, origin, code = error.message, error.origin, span.citing(error.code)
        fault = Fault(error.code, span.line, message, origin, code, tuple(reversed(calls)))
        return InSource(self.state).annotated(fault, span, error.subject)
