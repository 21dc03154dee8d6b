"""Seats and their keys. A key is a random token, and only its hash is stored."""

import json
from functools import lru_cache
from hashlib import sha256
from typing import Any

from msgspec import Struct, convert
from msgspec.json import decode
from msgspec.structs import replace
from sqlalchemy import Connection, Row, bindparam, insert, select, update

from astragal.errors import NotAllowed
from astragal.rules.audience import Viewer
from astragal.rules.records import Record, Scene
from astragal.table import schema


class Seat(Struct, frozen=True):
    """The GM counts as `staff`. `blocked` are seats. The scenes that it `narrates`, and their
    `npcs`, follow from the records. One that is `watching` sees only what is public. `standing`
    lists the questions whose default it always takes, each as a key and its prompt."""

    id: str
    campaign: str
    name: str
    gm: bool = False
    characters: tuple[str, ...] = ()
    staff: bool = False
    muted: bool = False
    banned: bool = False
    blocked: tuple[str, ...] = ()
    removed: bool = False
    watching: bool = False
    standing: tuple[tuple[str, str], ...] = ()
    narrates: tuple[str, ...] = ()
    npcs: tuple[str, ...] = ()

    @property
    def plays(self) -> tuple[str, ...]:
        return self.characters + self.npcs

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.id, self.gm, self.plays, self.staff, self.watching)

    @property
    def can_return(self) -> bool:
        """By knocking. The host lets the GM back in."""
        return not (self.gm or self.banned or self.removed or self.watching)

    def speaks_for(self, *characters: str) -> bool:
        return self.gm or any(character in self.plays for character in characters)

    def runs(self, record: Record) -> bool:
        """Whether it may correct a record, or act as it."""
        return (
            self.speaks_for(record.owner)
            or (record.shared and bool(self.characters))
            or (record.staffed and self.staff)
        )

    def is_in(self, scene: Scene) -> bool:
        """As more than a reader."""
        cast = any(id in scene.cast for id in self.characters)
        return scene.everyone or cast or scene.id in self.narrates

    def seen_by(self, other: "Seat") -> "Seat":
        if other.id == self.id:
            return self
        private = replace(self, blocked=(), standing=(), narrates=(), npcs=())
        return replace(private, muted=self.muted and other.staff)


def still_seated(seat: Seat | None) -> Seat:
    if seat and seat.banned:
        raise NotAllowed("Staff have banned this seat; ask them if you think it a mistake.")
    if seat is None or seat.removed:
        raise NotAllowed("This seat is no longer at the table; ask the GM for an invitation.")
    return seat


_LISTS = ("characters", "blocked", "standing")
_STORED = (
    "id",
    "campaign",
    "name",
    "gm",
    "staff",
    "muted",
    "banned",
    "removed",
    "watching",
    *_LISTS,
)


_IN_ORDER = (
    select(schema.seats)
    .where(schema.seats.c.campaign == bindparam("id"))
    .order_by(schema.seats.c.place)
)
_WITH_KEY = select(schema.seats).join(schema.keys).where(schema.keys.c.hash == bindparam("hash"))


@lru_cache(maxsize=4096)
def _seat(row: Row[*tuple[object, ...]]) -> Seat:
    values: dict[str, Any] = {str(name): value for name, value in row._asdict().items()}
    return convert(values | {name: decode(values[name]) for name in _LISTS}, Seat)


def _row(seat: Seat) -> dict[str, object]:
    values = {name: getattr(seat, name) for name in _STORED}
    return values | {name: json.dumps(values[name]) for name in _LISTS}


def hashed(key: str) -> str:
    return sha256(key.encode(errors="replace")).hexdigest()


def seats_of(db: Connection, campaign: str) -> list[Seat]:
    return [_seat(row) for row in db.execute(_IN_ORDER, {"id": campaign}).all()]


def add_seat(db: Connection, seat: Seat, place: int) -> None:
    db.execute(insert(schema.seats).values(place=place, **_row(seat)))


def save_seat(db: Connection, seat: Seat) -> None:
    db.execute(update(schema.seats).where(schema.seats.c.id == seat.id).values(**_row(seat)))


def add_key(db: Connection, key: str, seat: Seat | None) -> str:
    db.execute(insert(schema.keys).values(hash=hashed(key), seat=seat.id if seat else None))
    return key


def seat_with_key(db: Connection, key: str) -> Seat | None:
    row = db.execute(_WITH_KEY, {"hash": hashed(key)}).first()
    return None if row is None else _seat(row)


def is_host_key(db: Connection, key: str) -> bool:
    row = db.execute(select(schema.keys).where(schema.keys.c.hash == hashed(key))).first()
    return row is not None and row.seat is None
