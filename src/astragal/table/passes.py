"""Getting back into a seat: by knocking, for the GM to answer, or by a link from the old device."""

from datetime import timedelta
from hashlib import sha256

from sqlalchemy import Connection, Row, delete, insert, select

from astragal.errors import NotAllowed, NotFound
from astragal.table import schema, seats
from astragal.table.campaign import Campaign
from astragal.table.lists import knocks
from astragal.table.seats import Seat
from astragal.table.table import Table

GOOD_FOR = timedelta(minutes=30)
_ROW = schema.passes.c


class Passes:
    """A pass is a key that opens nothing yet. A seat has one knock and one link at a time."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def _issue(self, campaign: Campaign, seat: Seat, knock: bool) -> str:
        key, theirs = self.table.token(), _ROW.seat == seat.id
        number = f"{int(sha256(b'number' + key.encode()).hexdigest(), 16) % 10_000:04}" * knock
        campaign.db.execute(delete(schema.passes).where(theirs, (_ROW.number != "") == knock))
        row = {"hash": seats.hashed(key), "campaign": campaign.id, "seat": seat.id}
        until = self.table.now(GOOD_FOR)
        campaign.db.execute(insert(schema.passes).values(**row, number=number, until=until))
        return key

    def _find(self, db: Connection, key: str) -> Row[*tuple[object, ...]] | None:
        live = _ROW.hash == seats.hashed(key), _ROW.until > self.table.now()
        return db.execute(select(schema.passes).where(*live)).first()

    def knock(self, campaign: str, seat: str) -> str:
        with self.table.writing(campaign) as found:
            theirs = next((each for each in found.seats if each.id == seat), None)
            if theirs is None or not theirs.can_return:
                raise NotFound("There is no such player here; pick a name from the list.")
            return self._issue(found, theirs, knock=True)

    def number_of(self, key: str) -> str | None:
        """While the knock waits."""
        with self.table.database.reading() as db:
            row = self._find(db, key)
            return row.number if row else None

    def answer(self, gm: Seat, seat: str, number: str, let_in: bool) -> None:
        with self.table.writing(gm.campaign) as campaign:
            if not campaign.seat(gm.id).gm:
                raise NotAllowed(f"Only the {campaign.game.gm} can let someone in; ask them.")
            if not any(
                (k.seat, k.number) == (seat, number) for k in knocks(campaign, self.table.now())
            ):
                raise NotFound(
                    "That person is no longer waiting; ask them to tap their name again."
                )
            which = _ROW.seat == seat, _ROW.number == number
            if let_in:
                hash = campaign.db.scalar(select(_ROW.hash).where(*which))
                campaign.db.execute(insert(schema.keys).values(hash=hash, seat=seat))
            campaign.db.execute(delete(schema.passes).where(*which))

    def link(self, seat: Seat) -> str:
        self.table.limits.acting.spend(seat.id)
        with self.table.database.writing(seat.campaign, quietly=True) as db:
            campaign = Campaign(db, seat.campaign, self.table.find_game)
            return self._issue(campaign, campaign.seat(seat.id), knock=False)

    def spend(self, link: str) -> tuple[Seat, str]:
        """Gives the seat and a new key to it."""
        with self.table.database.writing() as db:
            row = self._find(db, link)
            if row is None or row.number:
                raise NotFound("That link is used or too old; make another on the old device.")
            db.execute(delete(schema.passes).where(_ROW.hash == row.hash))
            seat = Campaign(db, row.campaign, self.table.find_game).seat(row.seat)
            return seat, seats.add_key(db, self.table.token(), seat)
