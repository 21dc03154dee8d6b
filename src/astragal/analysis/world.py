"""The table as one branch of the solver has left it."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

from msgspec import Struct

from astragal.rules.context import Records
from astragal.rules.game import Game
from astragal.rules.records import Record
from astragal.rules.tracing import Query

R = TypeVar("R", bound=Record)
Changed = frozenset[tuple[str, Record | None]]
Key = tuple[Changed, frozenset[str], int]


class World(Records):
    """Immutable, and one object for each state, so that comparing and hashing are by identity.

    `behind` counts the marks of a paused action's trail still to be replayed, plus one for its
    open question; it is 0 once the branch has caught up with the present.
    """

    def __init__(
        self, game: Game, records: Mapping[str, Record], scene: str, behind: int = 0
    ) -> None:
        super().__init__(game, records, scene)
        self.behind = behind
        self.start = records
        self.changed: Changed = frozenset()
        self.flags: frozenset[str] = frozenset()
        self._worlds: dict[Key, World] = {(self.changed, self.flags, behind): self}
        self._all: dict[tuple[type[Record], bool], Any] = {}
        self._next: dict[tuple[str, Record | None] | None, World] = {}
        """By the change made or, under None, a mark further along the trail."""

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        records: tuple[R, ...] | None = self._all.get((kind, anywhere))
        if records is None:
            records = self._all[kind, anywhere] = super().all(kind, anywhere=anywhere)
        return records

    def holding(self, ids: tuple[str, ...]) -> Hashable:
        """Equal for worlds that cannot be told apart by reading these."""
        return self.scene, *map(self.records.get, ids)

    def putting(self, id: str, record: Record | None) -> "World":
        if record is self.records.get(id):
            return self
        if (world := self._next.get((id, record))) is None:
            changed = [pair for pair in self.changed if pair[0] != id]
            if record not in {self.start.get(id)}:  # a set, so that hashes spare the blanks
                changed.append((id, record))
            key = frozenset(changed), self.flags, self.behind
            if (world := self._worlds.get(key)) is None:
                records = dict(self.records)
                if record is None:
                    records.pop(id, None)
                else:
                    records[id] = record
                world = self._another(key, records, {})
            self._next[id, record] = world
        return world

    def flagging(self, name: str) -> "World":
        key = self.changed, self.flags | {name}, self.behind
        return self._worlds.get(key) or self._another(key, self.records, self._all)

    def catching_up(self) -> "World":
        if (world := self._next.get(None)) is None:
            key = self.changed, self.flags, self.behind - 1
            world = self._worlds.get(key) or self._another(key, self.records, self._all)
            self._next[None] = world
        return world

    def release(self) -> None:
        """Once no more will follow from it. They all refer to each other, and would otherwise wait
        for the garbage collector, which stalls every table."""
        for world in self._worlds.values():
            world._next.clear()
        self._worlds.clear()

    def _another(
        self, key: Key, records: Mapping[str, Record], all: dict[tuple[type[Record], bool], Any]
    ) -> "World":
        world = self._worlds[key] = object.__new__(type(self))
        world.game, world.records, world.scene = self.game, records, self.scene
        world.start, world._worlds, world._all, world._next = self.start, self._worlds, all, {}
        world.changed, world.flags, world.behind = key
        return world


class Did(Struct, frozen=True):
    """A result that comes with a changed world."""

    result: Any
    world: World


class TracedWorld(World):
    """It and all that follow from it note what they are asked for in `reads`."""

    reads: set[Query]

    def find(self, kind: type[R], id: str) -> R | None:
        self.reads.add(id)
        return super().find(kind, id)

    def anywhere(self, kind: type[R]) -> tuple[R, ...]:
        self.reads.update((kind, self.scene))
        return super().anywhere(kind)

    def holding(self, ids: tuple[str, ...]) -> Hashable:
        self.reads.update(ids)
        return super().holding(ids)

    def _another(self, *given: Any) -> World:
        world = super()._another(*given)
        vars(world)["reads"] = self.reads
        return world
