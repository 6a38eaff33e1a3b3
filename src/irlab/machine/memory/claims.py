"""What a pointer or an instruction claims about the bytes that it may share with others."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from irlab.ir.metadata import Node
from irlab.ir.tokens import Span
from irlab.ir.types import Type
from irlab.machine.faults import FaultError
from irlab.machine.memory.allocation import Allocation
from irlab.machine.trace import Origin


class Promise(NamedTuple):
    word: str  # such as `noalias`
    subject: str  # what it stands on, in words
    span: Span

    def __str__(self) -> str:
        return f"`{self.word}` on {self.subject} (line {self.span.line})"

    def broken(self, fact: str, promised: str, code: str) -> FaultError:
        told = f"{self} promised {promised}"
        origin = Origin(self.span.line, self.span.code, self.word.partition("(")[0], told)
        return FaultError(code, f"{fact}, but {told}", origin)


@dataclass(slots=True, eq=False)
class Loan:
    """An argument with a promise, for one call. Every pointer that is based on it carries it."""

    object: Allocation
    parent: Loan | None  # what the argument itself was based on
    start: int
    exclusive: Promise | None  # `noalias`
    guard: Promise | None  # `readonly` or `readnone`, its own or an ancestor's
    is_over: bool = False


def in_force(loan: Loan | None) -> Loan | None:
    """Calls nest, so the ancestors of a loan that is in force are in force too."""
    while loan and loan.is_over:
        loan = loan.parent
    return loan


class TypeTag(NamedTuple):
    """A `!tbaa` tag. A place is a type's name and an offset in it."""

    root: object
    place: tuple[str, int]
    reached: frozenset[tuple[str, int]]  # the place, the members there, and their parents
    description: str

    def excludes(self, other: TypeTag) -> bool:
        related = self.place in other.reached or other.place in self.reached
        return not related and self.root == other.root


@dataclass(slots=True, eq=False)
class Scopes:
    inside: tuple[frozenset[Node], ...]  # `!alias.scope`, one set for each domain
    outside: frozenset[Node]  # `!noalias`
    doubtful: frozenset[Node]  # those for which it is not clear how long they last here
    _separating: dict[Scopes, list[frozenset[Node]]] = field(default_factory=dict)

    def separating(self, other: Scopes) -> list[frozenset[Node]]:
        """The sets of scopes by which the two claim to share no bytes."""
        if other not in self._separating:
            ours = filter(other.outside.issuperset, self.inside)
            self._separating[other] = [*ours, *filter(self.outside.issuperset, other.inside)]
        return self._separating[other]


@dataclass(slots=True, eq=False)
class Claims:
    tag: TypeTag | None = None
    scopes: Scopes | None = None
    speculative: bool = False  # a load that may read bytes which the program never asked for


class AccessSite(NamedTuple):
    """An instruction that touches memory, and what it claims."""

    what: str
    span: Span
    type: Type | None = None
    address_from: Span | None = None
    claims: Claims | None = None
