"""Noting which records some work reads, so that it need be done again only when those change."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from astragal.rules.context import Records
from astragal.rules.records import Record
from astragal.rules.secrets import Concealed

if TYPE_CHECKING:
    from astragal.rules.game import Game

R = TypeVar("R", bound=Record)
Query = str | type[Record] | None
"""The record with an id, those of a type, or all of them."""


class Unchanging(Records):
    """For records that will be read many times over."""

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._kinds: dict[type[Record], Any] = {}

    def anywhere(self, kind: type[R]) -> tuple[R, ...]:
        found: tuple[R, ...] | None = self._kinds.get(kind)
        if found is None:
            found = self._kinds[kind] = super().anywhere(kind)
        return found


@lru_cache(maxsize=2048)
def unchanging(game: "Game", records: tuple[Record, ...], scene: str) -> Records:
    """One object for equal records, so that work can be remembered under it."""
    return Unchanging(game, {record.id: record for record in records}, scene)


class Traced(Records):
    def __init__(self, plain: Records, reads: set[Any] | None = None) -> None:
        self.plain = plain
        self.reads: set[Query] = set() if reads is None else reads
        super().__init__(plain.game, _Noted(plain.records, self.reads), plain.scene)

    def find(self, kind: type[R], id: str) -> R | None:
        self.reads.add(id)
        return self.plain.find(kind, id)

    def anywhere(self, kind: type[R]) -> tuple[R, ...]:
        self.reads.add(kind)
        return self.plain.anywhere(kind)


class _Noted(Mapping[str, Record]):
    def __init__(self, records: Mapping[str, Record], reads: set[Query]) -> None:
        self._records, self._reads = records, reads

    def __getitem__(self, id: str) -> Record:
        if isinstance(id, str):
            self._reads.add(id)
        return self._records[id]

    def __iter__(self) -> Iterator[str]:
        self._reads.add(None)
        return iter(self._records)

    def __len__(self) -> int:
        self._reads.add(None)
        return len(self._records)


def answer(world: Records, query: Query) -> object:
    if isinstance(query, str):
        return world.records.get(query)
    return world.anywhere(query) if query else tuple(world.records.values())


def same(one: object, other: object) -> bool:
    try:
        return one is other or one == other
    except Concealed:  # a secret in one has been revealed in the other
        return False


class Footprint:
    """What was read, and what it was."""

    __slots__ = ("_answers",)

    def __init__(self, world: Records, reads: Iterable[Query]) -> None:
        self._answers = tuple([(query, answer(world, query)) for query in reads])

    @property
    def reads(self) -> set[Query]:
        return {query for query, _ in self._answers}

    def holds_in(self, world: Records) -> bool:
        return all(same(answer(world, query), was) for query, was in self._answers)
