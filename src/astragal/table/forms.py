"""Half-filled forms, for a front door whose messages cannot hold them. They outlast a restart."""

from datetime import timedelta

from sqlalchemy import delete, insert, select

from astragal.errors import NotFound
from astragal.table import schema
from astragal.table.seats import Seat
from astragal.table.table import Table

KEPT_FOR = timedelta(days=30)
_ROW = schema.forms.c


def keep_form(table: Table, seat: Seat, id: str, data: str) -> None:
    old = (_ROW.id == id) | (_ROW.until < table.now())
    row = {"id": id, "seat": seat.id, "until": table.now(KEPT_FOR), "data": data}
    with table.database.writing(seat.campaign, quietly=True) as db:
        db.execute(delete(schema.forms).where(_ROW.seat == seat.id, old))
        db.execute(insert(schema.forms).values(row))


def find_form(table: Table, seat: Seat, id: str) -> str:
    with table.database.reading() as db:
        data = db.scalar(select(_ROW.data).where(_ROW.id == id, _ROW.seat == seat.id))
    if data is None:
        raise NotFound("That form is too old, or is not yours; start it again.")
    return str(data)
