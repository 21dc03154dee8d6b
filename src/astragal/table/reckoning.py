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
    lasting = False
    """Whether a result is small, and wanted for as long as a page is open."""

    @abstractmethod
    def work(self, budget: int) -> T:
        """Raises `TooCostly` if a larger budget would give more, and otherwise gives the same
        whatever the budget."""

    def suits_anyone(self, result: T) -> bool:
        """Whether it is traced, and another viewer who knew all that it read would get the same."""
        return False

    @cached_property
    def _problem(self) -> Hashable:
        rest = [getattr(self, name) for name in list(self.__dataclass_fields__)[2:]]
        return type(self), self.world.game, self.world.scene, _digest(rest)

    @cached_property
    def key(self) -> Hashable:
        """The same for as long as all that the seat knows is, whatever secrets change."""
        return self._problem, self.viewer, self.world

    @property
    def remembered(self) -> list[T]:
        """Holds the result, if there is one yet."""
        if not self.traced:
            return _recent(self.key)
        return [result for footprint, result in self._kept[:] if footprint.holds_in(self.world)]

    @property
    def _kept(self) -> list[tuple[Footprint, T]]:
        return (_memory if self.lasting else _recent)((self._problem, self.viewer))

    def result(self, budget: int | None = None) -> T:
        if memory := self.remembered:
            return memory[0]
        # Not in `remembered`, or what a page is first sent would turn on what others know.
        for footprint, result in _lent(self._problem)[:]:
            if footprint.holds_in(self.world):
                return self.keep(result, footprint.reads)
        return self.keep(*self.solved(budget))

    def solved(self, budget: int | None = None) -> tuple[T, set[Query]]:
        """With what it read, for `keep`, which may be in another process."""
        budget = self.budget if budget is None else budget
        if not self.traced:
            return self.work(budget), set()
        world = Traced(self.world)
        return replace(self, world=world).work(budget), world.reads

    def keep(self, result: T, reads: set[Query]) -> T:
        if self.traced:
            kept = self._kept[:] = [(Footprint(self.world, reads), result)]
            if self.suits_anyone(result):
                _lent(self._problem)[:] = kept
        else:
            _recent(self.key)[:] = [result]
        return result


@lru_cache(maxsize=16_384)
def _memory(_: Hashable) -> list[Any]:
    return []


@lru_cache(maxsize=256)
def _recent(_: Hashable) -> list[Any]:
    """These results are large, and soon of no more use."""
    return []


@lru_cache(maxsize=128)
def _lent(_: Hashable) -> list[Any]:
    """A player and the GM mostly want the same advice, at the same moment."""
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
