"""Judges IR by what it does: checked execution on seeded inputs, beside a solution."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from irlab import api
from irlab.draw.figure import Figure, stack
from irlab.draw.render import render
from irlab.errors import InputError, IrlabError
from irlab.exercises.misses import Miss, complaint_miss, difference, told
from irlab.ir.edits import Edit, edited
from irlab.ir.inputs import text_of
from irlab.ir.module import Module
from irlab.ir.paste.losses import check_whole
from irlab.ir.paste.repair import read_repaired
from irlab.ir.signature import Signature
from irlab.ir.types import Type
from irlab.machine.arguments import Arguments
from irlab.machine.interpreter import run_checked
from irlab.machine.trace import Trace
from irlab.sizes.rules import Sizes
from irlab.values.binding import Binding, bind
from irlab.values.buffers import NUMPY_ALIGNMENT
from irlab.values.pointers import Pointer

MAX_STEPS = 20_000
_CANDIDATES = 200
_SMALLEST = 4
_ROUNDS = 12


class Round(NamedTuple):
    seed: int
    target: str


class _Run(NamedTuple):
    trace: Trace
    outcome: tuple[Any, ...]
    undefined: Sequence[int] = ()
    """For each argument's object, the bits that were left with no value."""


class Grader:
    def __init__(
        self,
        solution: str,
        inputs: Callable[..., Any],
        targets: Sequence[str],
        given: str,
        cases: Sequence[Any] = (),
    ) -> None:
        self.solution, self.inputs, self.targets, self.given = solution, inputs, targets, given
        self._cases = [case if isinstance(case, tuple) else (case,) for case in cases]
        # The solution's last function is the one to call. Those before it are its helpers.
        self.signature = list(read_repaired(solution).functions.values())[-1].signature
        self._expected = cache(self._run_solution)

    @cached_property
    def rounds(self) -> list[Round]:
        return [Round(seed, target) for seed in self._seeds() for target in self.targets]

    def _seeds(self) -> Sequence[int]:
        """The smallest inputs come first, so the first that fails is the smallest that does."""

        def arguments(seed: int) -> Sequence[Any]:
            return self.arguments(Round(seed, self.targets[0]))

        if self._cases:
            return sorted(range(len(self._cases)), key=lambda seed: _size(arguments(seed)))
        seeds = {str(arguments(seed)): seed for seed in reversed(range(_CANDIDATES))}
        by_size = sorted(seeds.values(), key=lambda seed: (_size(arguments(seed)), seed))
        rest = by_size[_SMALLEST:]
        spread = rest[:: -max(1, len(rest) // (_ROUNDS - _SMALLEST))][: _ROUNDS - _SMALLEST]
        return [*by_size[:_SMALLEST], *spread[::-1]]

    def arguments(self, round_: Round) -> Sequence[Any]:
        case = self._cases[round_.seed] if self._cases else ()
        found = self.inputs(random.Random(round_.seed), *case)
        return list(found[round_.target] if isinstance(found, Mapping) else found)

    def bind(self, round_: Round, signature: Signature, sizes: Sizes) -> Binding:
        """A verdict must not depend on where the host happened to put an array."""
        binding = bind(signature, self.arguments(round_), sizes)
        binding.regions = [
            r._replace(align=NUMPY_ALIGNMENT) if r.address else r for r in binding.regions
        ]
        return binding

    def told(self, round_: Round) -> str:
        """An input, in words."""
        pairs = zip(self.signature.parameters, self.arguments(round_), strict=True)
        return ", ".join(f"`{parameter.name}` = {told(value)}" for parameter, value in pairs)

    def _link(self, ir: str) -> Module:
        return read_repaired(f"{ir}\n{self.given}")

    def _run(self, module: Module, round_: Round) -> _Run:
        function = module.function(self.signature.name)
        sizes = api.sizes_for(module, round_.target, None)
        binding = self.bind(round_, function.signature, sizes)
        undefined: list[int] = []

        def conclude(result: Any, arguments: Arguments) -> Any:
            undefined.extend(arguments.undefined_bits())
            return result

        run = run_checked(module, function, sizes, binding, MAX_STEPS, conclude)
        if run.fault:  # where it faults tells one overrun from another
            refused = [(a.offset, a.size) for a in run.accesses[-1:] if not a.allowed]
            return _Run(run, (run.fault.code, *refused))
        names = [item.name for item in binding.objects]
        contents = [
            _comparable(item.box.value, names)
            if item.box
            else bytes(binding.regions[item.region].data)
            for item in binding.objects
        ]
        return _Run(run, (_comparable(run.result, names), len(run.poisoned), *contents), undefined)

    @cached_property
    def linked_solution(self) -> Module:
        return self._link(self.solution)

    def _run_solution(self, round_: Round) -> _Run:
        run = self._run(self.linked_solution, round_)
        if run.trace.fault or run.trace.result_origin or run.trace.poisoned:
            raise InputError("exercise", f"the puzzle's own solution fails:\n{run.trace}")
        return run

    def accepted(self, answer: api.Input) -> str:
        """The answer as LLVM will take it. Raises with the diagnosis if it will not."""
        text = self._without_declarations(answer) if self.given else text_of(answer)
        lines = text.count("\n") + 1
        try:
            ir = api.verified(f"{text}\n{self.given}" if self.given else text)
        except IrlabError as error:
            if not self.given or (error.diagnostic.line or 0) <= lines:
                raise
            api.verified(text)  # an answer that is cut short runs on into the given code
            message = f"this clashes with the code that is given: {error.diagnostic.message}"
            raise InputError("invalid", message) from None
        function = read_repaired(ir).functions.get(self.signature.name)
        if function is None or _type_of(function.signature) != _type_of(self.signature):
            raise InputError("signature", f"the answer must define `{self.signature}`")
        return "\n".join(ir.split("\n")[:lines])

    def _without_declarations(self, answer: api.Input) -> str:
        """An answer may declare what it is given, but LLVM takes each name only once."""
        module, given, edits = read_repaired(answer), Module(self.given), []
        check_whole(module)
        text = module.source.text
        for name in (*given.functions, *given.declarations):
            if name in module.functions and name in given.functions:
                raise module.functions[name].header.error(f"`{name}` is given: do not define it")
            if name in module.declarations:
                span = module.declarations[name].header
                blank = "\n" * text.count("\n", span.start, span.end)
                edits.append(Edit(span.start, span.end, blank))
        return edited(text, edits)

    def miss(self, ir: str, rule: Callable[[Trace], object] | None) -> Miss | None:
        """The first round that goes wrong, or else the first that `rule` complains of."""
        module, traces = self._link(ir), {}
        for round_ in self.rounds:
            theirs, ours = self._run(module, round_), self._expected(round_)
            traces[round_] = theirs.trace
            if theirs.outcome != ours.outcome or _lacks_values(theirs, ours):
                draw = partial(self._draw, ir, round_, theirs.trace)
                return Miss(draw, (round_, theirs.outcome), cache(partial(self._outcomes, module)))
        for round_, trace in traces.items():
            if complaint := rule and rule(trace):
                return complaint_miss(complaint, f"The input: {self._setting(round_)}.")
        return None

    def _outcomes(self, module: Module) -> list[object]:
        outcomes: list[object] = []
        for round_ in self.rounds:
            trace, outcome, _ = self._run(module, round_)
            outcomes.append(outcome)
            if trace.fault and trace.fault.code in ("limit", "unsupported"):
                break
        return outcomes

    def _setting(self, round_: Round) -> str:
        where = f", on `{round_.target}`" if len(self.targets) > 1 else ""
        return (self.told(round_) or "no arguments") + where

    def _draw(self, ir: str, round_: Round, trace: Trace) -> Figure:
        parts = [f"The smallest failing input: {self._setting(round_)}."]
        own, module = Module(ir), self._link(ir)
        if own.datalayout or own.triple:
            parts.append("The puzzle chooses the target, so your `target` lines have no effect.")
        # The reader cannot see the given code, so run again with their call standing for it.
        spans = {
            i.span.line: i.span for f in own.functions.values() for i in f.instructions({"call"})
        }
        calls = [c for c in trace.calls if c.line in spans and c.function not in own.functions]
        if calls:
            name, _, line = calls[-1]
            module.source.stand_in = len(own.source.tokens), spans[line]
            if trace.fault and trace.fault.line > ir.count("\n") + 1:
                parts.append(f"It goes wrong inside `{name}`, which line {line} calls.")
        theirs, ours = self._run(module, round_), self._expected(round_)
        if _lacks_values(theirs, ours) and not theirs.trace.poisoned:
            parts.append("Yours leaves undefined bits where there should be a value.")
        same_result = theirs.outcome[0] == ours.outcome[0]
        return stack([render(parts), difference(theirs.trace, ours.trace, same_result, MAX_STEPS)])


def _lacks_values(theirs: _Run, ours: _Run) -> bool:
    """Where the solution leaves bits undefined, as it may in padding, so may an answer."""
    pairs = zip(theirs.undefined, ours.undefined, strict=False)  # a run that faults has none
    return any(unset & ~excused for unset, excused in pairs)


def _type_of(signature: Signature) -> list[Type]:
    return [signature.result, *(parameter.type for parameter in signature.parameters)]


def _comparable(value: Any, names: list[str]) -> Any:
    """A pointer's object goes by its position, as the reader may rename the parameters."""
    if isinstance(value, Pointer):
        return [name == value.object for name in names], value.offset
    if isinstance(value, tuple):
        return [_comparable(part, names) for part in value]
    return repr(value)


def _size(value: Any) -> float:
    if isinstance(value, tuple | list):
        return sum(map(_size, value))
    if isinstance(value, int | float):
        return -value + 0.5 if value < 0 else value
    return getattr(value, "size", 0)
