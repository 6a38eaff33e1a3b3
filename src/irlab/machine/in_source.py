"""A fault in the terms of the source program: its file and line, its variables and fields."""

import re
from collections.abc import Iterable
from dataclasses import replace

from irlab.gep.source_names import SourceNames
from irlab.ir.function import Function
from irlab.ir.instructions import Access, Instruction
from irlab.ir.tokens import Span
from irlab.machine.faults import place
from irlab.machine.state import State
from irlab.machine.trace import Fault, MemoryObject
from irlab.source.debug_info import DebugInfo, SourceLine
from irlab.source.names import Base, Route, name_from
from irlab.source.types import ArrayType, SourceType
from irlab.source.variables import Variables

# The system's headers, those that come with irlab's Clang, and Rust's sources.
_STANDARD_LIBRARY = re.compile(
    r"/usr/include/|/include/c\+\+/|\blibc(xx|xxabi)?/include/|library/(core|alloc|std)/src/"
)


class InSource:
    def __init__(self, state: State) -> None:
        self._state, self._debug_info = state, DebugInfo(state.module)

    def annotated(self, fault: Fault, span: Span, subject: MemoryObject | None) -> Fault:
        """`subject` is the object at fault, where no access was refused."""
        if not self._debug_info.is_present:
            return fault
        callers = (frame.caller.call.span for frame in self._state.frames[::-1] if frame.caller)
        facts, origin = [], fault.origin
        if expression := self._expression(span.line, span.code):
            facts.append(f"this is `{expression}`")
        elif origin and (loaded := self._expression(origin.line, origin.instruction)):
            facts.append(f"line {origin.line} reads `{loaded}`")
        offset = size = None
        if refused := self._state.memory.refused:
            subject, offset, size = refused[1].described(), refused[2], refused[3]
        elif origin and origin.target:
            subject, offset = origin.target, origin.offset
        if subject and (base := self._base(subject)):
            is_heap, part = subject.kind == "heap", _part(base, offset, size)
            # By now the pointer that a block was allocated for may point elsewhere.
            if part and part != expression and not (is_heap and expression):
                facts.append(f"{place(subject.name, offset or 0)} is `{part}`")
            elif is_heap:
                facts.append(f"`{subject.name}` was allocated for `{base.expression}`")
            elif base.kind == "object":
                facts.append(f"`{subject.name}` is `{base.expression}`")
        message = fault.message + (f". In the source, {', and '.join(facts)}" if facts else "")
        return replace(fault, message=message, source=self._line([span, *callers]))

    def _line(self, spans: Iterable[Span]) -> SourceLine | None:
        """The innermost that is the program's own. Optimised code may have lost its number."""
        lines = (line for span in spans for line in self._debug_info.lines_of(span) if line.file)
        own = next((line for line in lines if not _STANDARD_LIBRARY.search(line.file)), None)
        return own if own and own.line else None

    def _is_own(self, span: Span) -> bool:
        return not _STANDARD_LIBRARY.search(next(self._debug_info.lines_of(span)).file)

    def _function_at(self, line: int) -> Function | None:
        above = [each for each in self._state.module.functions.values() if each.header.line <= line]
        return max(above, key=lambda function: function.header.line, default=None)

    def _expression(self, line: int, code: str) -> str | None:
        """What the load or the store on a line touches."""
        if function := self._function_at(line):
            for access in function.instructions(("load", "store", "atomicrmw", "cmpxchg")):
                if (access.span.line, access.span.code) == (line, code):
                    return self._accessed(function, access)[0]
        return None

    def _accessed(
        self, function: Function, access: Instruction
    ) -> tuple[str | None, SourceType | None]:
        assert isinstance(access, Access)
        sizes = self._state.sizes
        names = SourceNames(function, sizes, self._debug_info)
        name = names.at(access, access.pointer, sizes.measure(access.memory_type).store_size)
        if not name or not name.part or not self._is_own(access.span):
            return None, None
        return name.expression, name.part.type

    def _base(self, target: MemoryObject) -> Base | None:
        """The variable that an object is, or that was first given a pointer to it."""
        name = re.sub(r"#\d+$", "", target.name)
        if target.kind == "global":
            variable = self._debug_info.global_variable(name)
            return Base(*variable, "object") if variable and variable.name else None
        if not (function := self._function_at(target.line or 0)):
            return None
        variables = Variables(function, self._state.module.metadata, self._debug_info)
        for variable in variables.stored_at(name):
            return Base(*variable, "object")
        definition = function.definition(name, function.header)
        span = definition.span if isinstance(definition, Instruction) else function.header
        if target.kind == "stack" or not self._is_own(span):
            return None
        for variable, _ in variables.equal_to(name, span):
            return Base.behind(*variable)
        for store in function.instructions(("store",), {name}):
            if store.operands[1].local == name:
                expression, type_ = self._accessed(function, store)
                return Base.behind(expression, type_) if expression and type_ else None
        return None


def _part(base: Base, offset: int | None, size: int | None) -> str | None:
    """The element or the field that an access touches, or else the one at which it starts."""
    if offset is None:
        return None
    if isinstance(base.type, ArrayType):  # so that an index may be out of range
        base = Base(base.expression, base.type.element, "pointer")
    route = Route(offset, {}, strides=frozenset({base.type.size}))
    names = (name_from(base, route, length, "debug-info") for length in (size, None))
    return next((name.expression for name in names if name and name.is_exact), None)
