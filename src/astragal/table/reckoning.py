"""Odds as work that can be done now, later or in another process, from what one seat knows.

A view is whole without its odds. It hands each piece of work to a `Reckon`, with the place for
the result, so a front door can send the buttons first and the odds when they are ready.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from astragal.caching import cached_property
from astragal.errors import Refusal
from astragal.rules.audience import Viewer
from astragal.rules.context import Records
from astragal.rules.tracing import Footprint, Query, Traced

T = TypeVar("T")

# Budgets, in runs of a rule.
QUICK = 4_000
"""What a server does itself. It gives more than this to its workers."""
BUDGET = 60_000
"""For odds that nobody asked for. Past it, a page shows none."""
CONSEQUENCES = 2_000
"""The same for following an action past its outcome, which is worth less of a wait."""
ON_DEMAND = 100_000


@dataclass(frozen=True, eq=False)
class Job(ABC, Generic[T]):
    """It holds only masked records, and can be pickled."""

    world: Records
    viewer: Viewer

    budget = BUDGET
    traced = False
    """Whether its result stands until a record that it has read changes, and not just any."""

    @abstractmethod
    def work(self, budget: int) -> T:
        """Raises `TooCostly` if a larger budget would give more, and otherwise gives the same
        whatever the budget."""

    @cached_property
    def _question(self) -> Hashable:
        rest = [getattr(self, name) for name in list(self.__dataclass_fields__)[1:]]
        return type(self), self.world.game, self.world.scene, _digest(rest)

    @cached_property
    def key(self) -> Hashable:
        """The same for as long as all that the seat knows is, whatever secrets change."""
        return self._question, self.world

    @property
    def remembered(self) -> list[T]:
        """Holds the result, if there is one yet."""
        if not self.traced:
            return _recent(self.key)
        kept = _memory(self._question)[:]
        return [result for footprint, result in kept if footprint.holds_in(self.world)]

    def result(self, budget: int | None = None) -> T:
        memory = self.remembered
        return memory[0] if memory else self.keep(*self.solved(budget))

    def solved(self, budget: int | None = None) -> tuple[T, set[Query]]:
        """With what it read, for `keep`, which may be in another process."""
        budget = self.budget if budget is None else budget
        if not self.traced:
            return self.work(budget), set()
        world = Traced(self.world)
        return replace(self, world=world).work(budget), world.reads

    def keep(self, result: T, reads: set[Query]) -> T:
        if self.traced:
            _memory(self._question)[:] = [(Footprint(self.world, reads), result)]
        else:
            _recent(self.key)[:] = [result]
        return result


@lru_cache(maxsize=16_384)
def _memory(_: Hashable) -> list[Any]:
    return []


@lru_cache(maxsize=256)
def _recent(_: Hashable) -> list[Any]:
    """These results are large, and of no more use once any record has changed."""
    return []


def _digest(value: object) -> bytes:
    return sha256(msgspec.json.encode(value, enc_hook=lambda _: {"hidden": True})).digest()


class Wanted(NamedTuple):
    """`show` puts the job's result in the view, or with None takes it out. `place` names the
    button or the question, and stays the same when its odds change."""

    place: Hashable
    job: Job[Any]
    show: Callable[[Any], None]


Reckon = Callable[[Wanted], object]


def at_once(wanted: Wanted) -> None:
    with suppress(Refusal):
        wanted.show(wanted.job.result())


def never(_: Wanted) -> None:
    pass
