"""Holds each access to `noalias`, `readonly`, alias scopes and `!tbaa`.

Two accesses conflict only if one writes, so a byte remembers its last write and the reads since.
"""

from dataclasses import dataclass
from typing import TypeAlias

from irlab.errors import plural
from irlab.ir.metadata import Node
from irlab.machine.faults import FaultError
from irlab.machine.memory.allocation import Allocation
from irlab.machine.memory.claims import AccessSite, Claims, Loan, Promise, Scopes, TypeTag, in_force
from irlab.machine.memory.history import History
from irlab.machine.memory.values import Address
from irlab.machine.trace import Kind, Origin

# These bound the cost of one access. What lies beyond them is missed, never blamed.
_MOST_READS = 8
_MOST_LOANS = 64
_NO_CLAIMS = Claims()

# For one call of a function, when each of its scopes was last declared.
Declared: TypeAlias = dict[Node, int]


@dataclass(slots=True, eq=False)
class _Touch:
    kind: Kind
    pointer: Address
    owner: Allocation
    size: int
    site: AccessSite
    time: int
    loan: Loan | None
    tag: TypeTag | None
    scopes: Scopes | None
    declared: Declared

    @property
    def extent(self) -> str:
        return f"{plural(self.size, 'byte')} at {self.owner.place(self.pointer.address)}"

    def __str__(self) -> str:
        return f"this {self.site.what} {self.kind}s {self.extent}"


class Aliasing:
    def __init__(self) -> None:
        self.time = 0  # moves on whenever a promise comes into force
        self.exclusive_loans = self.guarded_loans = 0
        self.declared: Declared = {}
        self.around: tuple[Scopes, Declared] | None = None  # of the innermost call that has scopes
        self.read_only: tuple[Promise, int] | None = None  # a function that may not write, and when
        self.doubts: set[str] = set()  # conflicts that a correct program could have too

    def tick(self) -> int:
        self.time += 1
        return self.time

    def check(
        self, kind: Kind, pointer: Address, owner: Allocation, size: int, site: AccessSite
    ) -> int:
        """Returns the number of runs of bytes that it had to look at."""
        claims, storage, writes = site.claims or _NO_CLAIMS, owner.storage, kind == "write"
        loan, tag, scopes, declared = pointer.loan, claims.tag, claims.scopes, self.declared
        if loan and loan.is_over:
            loan = in_force(loan)
        if self.around and not scopes:
            scopes, declared = self.around
        now = _Touch(kind, pointer, owner, size, site, self.time, loan, tag, scopes, declared)
        if loan and loan.guard and (writes or loan.guard.word == "readnone"):
            raise loan.guard.broken(str(now), f"no {kind} through that pointer", "readonly")
        if self.read_only and writes and not owner.is_in_library:
            promise, start = self.read_only
            if owner.born < start or owner.site.kind == "global":
                raise promise.broken(str(now), "no write but to its own variables", "readonly")
        if storage.history is None and (scopes or (tag and writes)):
            storage.history = History()
        if storage.history is None:
            return 0
        at = owner.start + pointer.address - owner.base
        return storage.history.update(at, size, now, self._write if writes else self._read, writes)

    def _write(self, past: tuple[_Touch, ...], now: _Touch) -> tuple[_Touch, ...]:
        """A write may give its bytes a new type, as C allows on the heap and C++ anywhere."""
        tag, history = past[0].tag if past else None, now.owner.storage.history
        if tag is not now.tag and tag and now.tag and history and tag.excludes(now.tag):
            history.retyped = now.time = self.tick()
        if self.exclusive_loans or now.scopes:
            for earlier in past:
                if earlier.loan is not now.loan:
                    self._compare_loans(earlier, now)
                if earlier.scopes is not now.scopes:
                    self._compare_scopes(earlier, now)
        return (now,)

    def _read(self, past: tuple[_Touch, ...], now: _Touch) -> tuple[_Touch, ...]:
        written = past[0] if past and past[0].kind == "write" else None
        if written and written.tag is not now.tag:
            self._compare_types(written, now)
        if not (self.exclusive_loans or now.scopes):
            return past
        if written and written.loan is not now.loan:
            self._compare_loans(written, now)
        if written and written.scopes is not now.scopes:
            self._compare_scopes(written, now)
        # Of reads that claim the same, the latest conflicts with all that the others do.
        if past and (last := past[-1]) is not written:
            if last.loan is now.loan and last.scopes is now.scopes:
                past = past[:-1]
            elif len(past) > _MOST_READS:
                past = _thinned(past)
        return (*past, now)

    def _compare_types(self, earlier: _Touch, now: _Touch) -> None:
        stored, loaded = earlier.tag, now.tag
        if stored and loaded and stored.excludes(loaded):
            types = f"It reads {loaded.description} where {stored.description} was stored"
            # In memory that was used again, a struct's unset member holds leftovers, and is copied.
            history = now.owner.storage.history
            is_sure = history is not None and earlier.time >= history.retyped
            self._blame(
                "!tbaa", earlier, now, f"{types}, which their `!tbaa` tags rule out", is_sure
            )

    def _compare_loans(self, earlier: _Touch, now: _Touch) -> None:
        """Looks for a `noalias` in force at both accesses that only one of them is based on."""
        ours, theirs = now.loan, in_force(earlier.loan)
        for _ in range(_MOST_LOANS):
            if ours and (theirs is None or ours.start > theirs.start):
                loan, ours, based = ours, ours.parent, "this one"
            elif theirs and theirs is not ours:
                loan, theirs, based = theirs, theirs.parent, "the earlier one"
            else:
                return
            if loan.exclusive and loan.start <= earlier.time:
                _, subject, span = loan.exclusive
                reason = (
                    f"Only {based} is based on {subject}, and `noalias` on line {span.line} "
                    "promised that no other pointer would share the bytes that change"
                )
                # A pointer that was made from an integer may be based on anything.
                is_sure = bool(earlier.pointer.object and now.pointer.object)
                self._blame("noalias", earlier, now, reason, is_sure)

    def _compare_scopes(self, earlier: _Touch, now: _Touch) -> None:
        first, second = earlier.scopes, now.scopes
        if first and second and earlier.declared is now.declared:
            for scopes in first.separating(second):
                if all(now.declared.get(scope, 0) <= earlier.time for scope in scopes):
                    reason = "`!alias.scope` and `!noalias` promised that the two share no bytes"
                    is_sure = scopes.isdisjoint(first.doubtful | second.doubtful)
                    self._blame("!alias.scope", earlier, now, reason, is_sure)

    def _blame(
        self, word: str, earlier: _Touch, now: _Touch, reason: str, is_sure: bool = True
    ) -> None:
        if not is_sure or any((t.site.claims or _NO_CLAIMS).speculative for t in (earlier, now)):
            self.doubts.add(word)
            return
        (what, span, *_), verb = earlier.site, "wrote" if earlier.kind == "write" else "read"
        extent = "them" if earlier.extent == now.extent else earlier.extent
        rule = word.lstrip("!")
        raise FaultError(
            "tbaa" if word == "!tbaa" else "noalias",
            f"{now}, after the {what} on line {span.line} {verb} {extent}. {reason}",
            Origin(span.line, span.citing(rule), rule, f"this {what} {verb} {earlier.extent}"),
        )


def _thinned(past: tuple[_Touch, ...]) -> tuple[_Touch, ...]:
    """One of each sort, and if those are still too many, the oldest."""
    distinct = {(each.kind, in_force(each.loan), each.scopes): each for each in past}
    return tuple(distinct.values())[:_MOST_READS]
