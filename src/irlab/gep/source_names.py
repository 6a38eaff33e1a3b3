"""Names a function's addresses as its source does, by following each pointer's source type."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from irlab.errors import InputError
from irlab.gep.routes import defining, routes
from irlab.gep.walk import Walk, walk
from irlab.ir.function import Scope
from irlab.ir.instructions import Access, Call, GetElementPtr, Instruction, Operand, Value
from irlab.ir.tbaa import Tag, access_tag, demangled
from irlab.ir.tokens import Span
from irlab.ir.types import Named
from irlab.ir.uses import Uses
from irlab.sizes.rules import Sizes
from irlab.source.debug_info import DebugInfo
from irlab.source.names import Base, Route, SourceName, agreed, name_from
from irlab.source.types import Scalar, SourceType
from irlab.source.variables import Variables

Item = TypeVar("Item")
_MAX_DEPTH = 24  # loads and GEPs followed for one name, beyond those that were named before
_LONGEST_EXPRESSION = 160


class SourceNames:
    """For one scope. Nothing is read until a name is asked for."""

    def __init__(
        self, scope: Scope, sizes: Sizes, debug_info: DebugInfo, given: SourceType | None = None
    ) -> None:
        self._scope, self._sizes, self._debug_info = scope, sizes, debug_info
        self._metadata, self._given = debug_info.metadata, given
        self._named: dict[Span, SourceName | None] = {}  # the GEPs and the loads
        self._depth = 0
        self._uses = Uses(scope)

    @property
    def has_expressions(self) -> bool:
        """Whether a name can be more than a type, which is all that `!tbaa` gives."""
        return self._debug_info.is_present or bool(self._given)

    def at(self, instruction: Instruction, pointer: Operand, size: int | None) -> SourceName | None:
        """`size` bytes at an operand of an instruction, or with no size, the address alone."""
        if not self._debug_info.may_name:
            return None
        tag = self._struct_tag(instruction) if isinstance(instruction, Access) else None
        return self._name(pointer.value, instruction.span, size, tag)

    def of_gep(self, walked: Walk) -> SourceName | None:
        """What it points to. If it is only loaded from and stored to, that says how many bytes."""
        if not (self._debug_info.may_name or self._given):
            return None
        return self._once(walked.gep, lambda: self._name_gep(walked))

    def _once(
        self, instruction: Instruction, find_name: Callable[[], SourceName | None]
    ) -> SourceName | None:
        span = instruction.span
        if span not in self._named and self._depth < _MAX_DEPTH:
            self._named[span] = None  # unreachable code may make a pointer from itself
            self._depth += 1
            self._named[span] = find_name()
            self._depth -= 1
        return self._named.get(span)

    def _name_gep(self, walked: Walk) -> SourceName | None:
        gep, steps = walked.gep, walked.steps
        span, users = self._uses.statement_of(gep).span(self._scope.source), self._uses.through(gep)
        accesses = [user for user in users if isinstance(user, Access)]
        size = tag = None
        if is_access := bool(accesses) and accesses == users:
            size, tag = _only(map(self._size_of, accesses)), _only(map(self._struct_tag, accesses))
        elif steps and (steps[1:] or isinstance(gep.source_type, Named)):
            size = self._sizes.measure(steps[-1].reached).size or None
        name, given = self._name(gep, span, size, tag, is_access), self._given
        if given and walked.is_in_bytes and not (name and name.part and name.type == given.name):
            return self._name_as_given(given, gep, span, size if is_access else None)
        is_halfway = users and not accesses and all(step.kind != "field" for step in steps)
        if is_halfway and name and name.part and not self._is_on_the_way(name, users):
            return SourceName(name.type, None, name.origin, base=name.base)
        return name

    def _is_on_the_way(self, name: SourceName, users: Sequence[Instruction]) -> bool:
        """The optimiser reorders an address's terms, so a part of the sum may land anywhere."""
        stem = _path_parts(name)
        for user in users:
            with contextlib.suppress(InputError):
                later = isinstance(user, GetElementPtr) and self.of_gep(walk(user, self._sizes))
                if later and _path_parts(later)[: len(stem)] == stem:
                    return True
        return False

    def _name(
        self, value: Value, use: Span, size: int | None, tag: Tag | None, is_access: bool = True
    ) -> SourceName | None:
        bases = list(self._bases(value, use))
        claimed = {tag.base.name} if tag else set()
        checked = ((base, route._replace(structs=route.structs | claimed)) for base, route in bases)
        found = (name_from(*pair, size, "debug-info", is_access) for pair in checked)
        if name := agreed([name for name in found if name]):
            return name
        if tag:
            return SourceName(demangled(tag.base.name), None, "tbaa", offset=tag.offset)
        known = [base for base, _ in bases if not isinstance(base.type, Scalar)]
        if len({base.type for base in known}) == 1:
            return SourceName(known[0].type.name, None, "debug-info", base=known[0])
        return None if known else self._pointee_by_tag(value, use)

    def _pointee_by_tag(self, value: Value, use: Span) -> SourceName | None:
        """Since Clang 20, a load of a `Probe *` has the tag `p1 _ZTS5Probe`."""
        for name, _ in routes(self._scope, self._sizes, value, use):
            load = defining(self._scope, name, use)
            tag = access_tag(self._metadata, load.span) if isinstance(load, Access) else None
            if tag and tag.access.name.startswith("p1 _ZTS"):
                pointee = SourceType(demangled(tag.access.name.removeprefix("p1 ")), 0)
                return SourceName(pointee.name, None, "tbaa", base=Base(name, pointee, "pointer"))
        return None

    def _name_as_given(
        self, given: SourceType, value: Value, use: Span, size: int | None
    ) -> SourceName | None:
        found = list(routes(self._scope, self._sizes, value, use))
        if not found:
            return None
        root, route = found[-1]
        base = Base(root, given, "pointer")
        route = Route(route.constant, route.scales, strides=frozenset({given.size}))
        name = name_from(base, route, size, "given") or name_from(base, route, None, "given")
        return name or SourceName(given.name, None, "given", base=base)

    def _bases(self, value: Value, use: Span) -> Iterator[tuple[Base, Route]]:
        """All that the source calls the pointers on the way to an address, best name first."""
        if not self._debug_info.is_present:
            return
        inlined: list[tuple[Base | None, Route]] = []
        own: list[tuple[Base | None, Route]] = []
        for name, route in reversed(list(routes(self._scope, self._sizes, value, use))):
            route = route._replace(scales=self._named_terms(route, use))
            own += [(Base(*stored, "object"), route) for stored in self._variables.stored_at(name)]
            for variable, is_inlined in self._variables.equal_to(name, use):
                (inlined if is_inlined else own).append((Base.behind(*variable), route))
            own.append((self._base_by_definition(name, use), route))
        for base, route in own + inlined:
            if base and base.type.name != "void":
                yield base, route

    def _base_by_definition(self, name: str, use: Span) -> Base | None:
        """A global, or what a loaded or a returned pointer points to."""
        if variable := self._debug_info.global_variable(name):
            return Base(*variable, "object")
        definition = defining(self._scope, name, use)
        if isinstance(definition, Call) and definition.callee.symbol:
            result = self._debug_info.result_of(definition.callee.symbol)
            return result and Base.behind(*result)
        if (loaded := self._name_of_load(definition)) and loaded.part and loaded.expression:
            is_short = len(loaded.expression) < _LONGEST_EXPRESSION
            return Base.behind(loaded.expression if is_short else name, loaded.part.type)
        return None

    def _name_of_load(self, load: Instruction | None) -> SourceName | None:
        if not isinstance(load, Access) or load.opcode != "load":
            return None
        name = self._once(load, lambda: self.at(load, load.pointer, self._size_of(load)))
        return name if name and name.is_exact else None

    def _named_terms(self, route: Route, use: Span) -> dict[str, int]:
        named = {self._name_of_index(index, use): n for index, n in route.scales.items()}
        return named if len(named) == len(route.scales) else dict(route.scales)

    def _name_of_index(self, index: str, use: Span) -> str:
        """The variable or the field that holds it, if one does. Widening it changes nothing."""
        definition = defining(self._scope, index, use)
        names = [index]
        if definition and definition.opcode in ("sext", "zext") and definition.operands[0].local:
            names.append(definition.operands[0].local)
        for name in names:
            for variable, _ in self._variables.equal_to(name, use):
                return variable.name
        loaded = self._name_of_load(defining(self._scope, names[-1], use))
        expression = loaded.expression if loaded else None
        return expression if expression and "[" not in expression else index

    def _struct_tag(self, access: Access) -> Tag | None:
        tag = access_tag(self._metadata, access.span)
        return tag if tag and tag.base != tag.access and tag.base.name else None

    def _size_of(self, access: Access) -> int | None:
        with contextlib.suppress(InputError):
            measure = self._sizes.measure(access.memory_type)
            return None if measure.scalable else measure.store_size or None
        return None

    @cached_property
    def _variables(self) -> Variables:
        return Variables(self._scope, self._metadata, self._debug_info)


def _only(items: Iterable[Item]) -> Item | None:
    distinct = set(items)
    return distinct.pop() if len(distinct) == 1 else None


def _path_parts(name: SourceName) -> list[str]:
    """The names and the subscripts of its expression."""
    return re.findall(r"\w+|\[[^\]]*\]", name.expression or "")
