"""One look at the database for many screens, so that a campaign is read once for all its seats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from astragal.table.campaign import Campaign, Entry
from astragal.table.table import Table

T = TypeVar("T")


def in_one_look(table: Table, readers: Sequence[Callable[[Table], T]]) -> list[T | Exception]:
    """What each gives or raises. Trouble with the database is raised for them all."""
    results: list[T | Exception] = []
    with table.database.reading() as db:
        still = _Still(table, db)
        for read in readers:
            try:
                results.append(read(still))
            except SQLAlchemyError:
                raise
            except Exception as error:
                results.append(error)
    return results


class _Still(Table):
    def __init__(self, table: Table, db: Connection) -> None:
        vars(self).update(vars(table))
        self._db, self._campaigns = db, dict[str, Campaign]()

    @contextmanager
    def reading(self, campaign: str) -> Iterator[Campaign]:
        if campaign not in self._campaigns:
            self._campaigns[campaign] = _StillCampaign(
                self._db, campaign, self.find_game, self._recall
            )
        yield self._campaigns[campaign]


class _StillCampaign(Campaign):
    def __init__(self, *given: object) -> None:
        super().__init__(*given)  # type: ignore[arg-type]
        self._after: dict[tuple[int, int], list[Entry]] = {}
        self._of: dict[str, list[Entry]] = {}

    def entries_after(self, number: int, most: int) -> list[Entry]:
        if (number, most) not in self._after:
            self._after[number, most] = super().entries_after(number, most)
        return self._after[number, most]

    def entries_of(self, actions: Iterable[str]) -> dict[str, list[Entry]]:
        wanted = list(actions)
        if unread := [id for id in wanted if id not in self._of]:
            self._of |= super().entries_of(unread)
        return {id: self._of[id] for id in wanted if id in self._of}
