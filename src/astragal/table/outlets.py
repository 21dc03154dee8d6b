"""A seat's outlet in Discord: a channel or a person, and the messages that it has been sent."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct, convert, json
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from astragal.table import schema

OUTLET, DELIVERY = schema.outlets.c, schema.deliveries.c


class Outlet(Struct, frozen=True):
    """A `channel` has a watching seat, so it is shown only what is public: one `scene`, or else
    all that have no channel of their own. A `person` may want `pings` for their questions, and
    their `secrets` sent to them.

    `latest` is the newest message that it is known to have, and `sending` is one that it may
    have too: its subject and its digest.
    """

    seat: str
    campaign: str
    channel: str | None = None
    person: str | None = None
    scene: str = ""
    pings: bool = False
    secrets: bool = False
    start: int = 0
    cursor: int = 0
    latest: str = ""
    sending: str = ""


class Message(Struct, frozen=True, array_like=True):
    """One that cannot be reached again has no `id`."""

    id: str
    digest: str


class Sent(Struct, frozen=True):
    """`place` is where a card stood in the story, and negative if the channel had its words
    already. A prompt has none."""

    subject: str
    place: int = 0
    messages: tuple[Message, ...] = ()


def outlets(db: Connection, *where: ColumnElement[bool]) -> list[Outlet]:
    """Those whose seat has not been removed."""
    query = select(schema.outlets).join(schema.seats).where(schema.seats.c.removed.is_(False))
    rows = db.execute(query.where(*where).order_by(schema.seats.c.place))
    return [convert({str(k): v for k, v in row._asdict().items()}, Outlet) for row in rows]


def add_outlet(db: Connection, outlet: Outlet) -> None:
    db.execute(insert(schema.outlets).values(asdict(outlet)))


def change_outlet(db: Connection, outlet: Outlet, **values: object) -> bool:
    """Gives whether it is still there."""
    same = OUTLET.seat == outlet.seat, OUTLET.person == outlet.person
    return bool(db.execute(update(schema.outlets).where(*same).values(values)).rowcount)


def drop_outlets(db: Connection, *where: ColumnElement[bool]) -> None:
    """A channel's seat goes with it."""
    seats = list(db.scalars(select(OUTLET.seat).where(*where)))
    watching = schema.seats.c.id.in_(seats), schema.seats.c.watching.is_(True)
    db.execute(update(schema.seats).where(*watching).values(removed=True))
    db.execute(delete(schema.deliveries).where(DELIVERY.seat.in_(seats)))
    db.execute(delete(schema.outlets).where(OUTLET.seat.in_(seats)))


def sent_of(db: Connection, campaign: str, subjects: Iterable[str]) -> dict[str, dict[str, Sent]]:
    """By seat and subject: these subjects, and every prompt."""
    seats = DELIVERY.seat.in_(select(OUTLET.seat).where(OUTLET.campaign == campaign))
    found: dict[str, dict[str, Sent]] = defaultdict(dict)
    # Apart, so that each can use its index.
    for wanted in DELIVERY.subject.in_(list(subjects)), DELIVERY.place == 0:
        for row in db.execute(select(schema.deliveries).where(seats, wanted)):
            messages = json.decode(row.messages, type=tuple[Message, ...])
            found[row.seat][row.subject] = Sent(row.subject, row.place, messages)
    return found


def forget_sent(db: Connection, outlet: Outlet, subject: str) -> None:
    row = DELIVERY.seat == outlet.seat, DELIVERY.subject == subject
    db.execute(delete(schema.deliveries).where(*row))


def keep_sent(db: Connection, outlet: Outlet, sent: Sent) -> None:
    forget_sent(db, outlet, sent.subject)
    row = asdict(sent) | {"seat": outlet.seat, "messages": json.encode(sent.messages).decode()}
    db.execute(insert(schema.deliveries).values(row))
