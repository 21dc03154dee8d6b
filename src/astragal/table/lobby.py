"""Getting to a table: the host, new campaigns, invitations and seats."""

from collections.abc import Sequence
from hashlib import sha256

from msgspec import Struct
from sqlalchemy import insert, select, update

from astragal.errors import NotAllowed, NotFound, Refusal, listing, quote
from astragal.rules.events import Begun, Change, Line
from astragal.rules.inputs import read_text
from astragal.rules.play import short_id
from astragal.rules.props import BOUNDARIES_ID, Boundaries, Note
from astragal.rules.records import Character, Record, Scene
from astragal.rules.secrets import mask
from astragal.table import schema, seats, undo
from astragal.table.campaign import Campaign
from astragal.table.capacity import check_seats
from astragal.table.requests import Take
from astragal.table.scenes import FIRST_SCENE
from astragal.table.seats import Seat
from astragal.table.table import Table
from astragal.table.writing import Writer, free_characters

# No 0, O, 1, I, L or U, which are misheard and misread.
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 8


class Listed(Struct):
    id: str
    game: str
    name: str
    created: str


class Invitation(Struct):
    code: str
    campaign: str
    name: str
    game: str
    characters: list[Character]
    returning: list[Seat]
    boundaries: Boundaries
    recap: Note | None
    open: bool


class NameTaken(Refusal):
    pass


def tidy_code(code: str) -> str:
    return "".join(c for c in code.upper() if c.isascii() and c.isalnum())


def _check_door(campaign: Campaign) -> None:
    if campaign.settings.door_closed:
        raise NotAllowed(f"This table takes no one new; ask the {campaign.game.gm} to open it.")


class Lobby:
    """A method that gives a key gives it once: only its hash is kept."""

    def __init__(self, table: Table) -> None:
        self.table, self._database = table, table.database

    def new_host_key(self) -> str:
        with self._database.writing() as db:
            return seats.add_key(db, self.table.token(), None)

    def is_host(self, key: str) -> bool:
        with self._database.reading() as db:
            return seats.is_host_key(db, key)

    def seat_for(self, key: str) -> Seat:
        with self._database.reading() as db:
            if seat := seats.seat_with_key(db, key):
                return seats.still_seated(seat)
        raise NotAllowed("This key opens no seat; ask the GM for an invitation.")

    def campaigns(self) -> list[Listed]:
        """Newest first."""
        query = select(schema.campaigns).order_by(schema.campaigns.c.created.desc())
        with self._database.reading() as db:
            return [Listed(r.id, r.game, r.name, r.created) for r in db.execute(query)]

    def seats_of(self, campaign: str) -> list[Seat]:
        """For the host. The GM's comes first."""
        with self.table.reading(campaign) as found:
            return [seat for seat in found.seats if not seat.removed]

    def campaign_called(self, named: str | None) -> Listed:
        """The one with that name or id, or else the only one."""
        if not (every := self.campaigns()):
            raise Refusal("This database has no campaign; give another with --database.")
        wanted = (named or "").strip().casefold()
        found = [each for each in every if not named or wanted in (each.id, each.name.casefold())]
        if len(found) != 1:
            choices = listing((f"{quote(each.name)} ({each.id})" for each in found or every), "or")
            cause = "are several campaigns" if found else f"is no campaign {quote(named)}"
            raise Refusal(f"There {cause}; give the name or the id of {choices}.")
        return found[0]

    def try_it(self, game: str) -> tuple[Seat, str]:
        ready = self.table.find_game(game).ready
        return self.create(game, ready.name, ready.waiting, ready.scene, ready.opening)

    def create(
        self,
        game: str,
        name: str,
        records: Sequence[Record] = (),
        scene: str = "First scene",
        opening: str = "",
    ) -> tuple[Seat, str]:
        """Gives the GM's seat and its key. `records` may replace the default rulings and
        settings."""
        table, rules = self.table, self.table.find_game(game)
        name = read_text(name, "The campaign’s name", 80, required=True)
        id = short_id(table.token())
        gm = Seat(short_id(table.token()), id, rules.gm, gm=True, staff=True)
        starting = (Scene(id=FIRST_SCENE, name=scene), *rules.blank_table, *records)
        with self._database.writing() as db:
            db.execute(
                insert(schema.campaigns).values(
                    id=id, game=rules.id, name=name, invitation=self.new_code(), created=table.now()
                )
            )
            seats.add_seat(db, gm, 0)
            writer = Writer(Campaign(db, id, table.find_game), gm, table.dice, table.now())
            writer.stage.events.append(Begun(undo.BEGIN, ""))
            if opening:
                writer.stage.events.append(Line(opening))
            writer.put(Change(None, record) for record in {r.id: r for r in starting}.values())
            writer.commit(short_id(id), FIRST_SCENE)
            return gm, seats.add_key(db, table.token(), gm)

    def gm_of(self, campaign: str) -> Seat:
        """For whoever holds the database itself."""
        with self.table.reading(campaign) as found:
            return next(seat for seat in found.seats if seat.gm)

    def recover_gm(self, campaign: str) -> tuple[Seat, str]:
        """For the host, on any device."""
        with self.table.writing(campaign) as found:
            gm = next(seat for seat in found.seats if seat.gm)
            return gm, seats.add_key(found.db, self.table.token(), gm)

    def invitation(self, code: str) -> Invitation:
        with self.table.reading(self._invited_to(code)) as campaign:
            stranger = Seat("", campaign.id, "", watching=True)
            world = campaign.known_to(stranger, FIRST_SCENE)
            recaps = [note for note in world.all(Note) if note.recap]
            return Invitation(
                campaign.invitation,
                campaign.id,
                campaign.name,
                campaign.game.id,
                [mask(who, stranger.viewer) for who in free_characters(campaign)],
                [seat.seen_by(stranger) for seat in campaign.seats if seat.can_return],
                world.read(Boundaries, BOUNDARIES_ID),
                max(
                    recaps, key=lambda note: (note.written, len(note.name), note.name), default=None
                ),
                not campaign.settings.door_closed,
            )

    def watch(self, code: str, gm: Seat | None = None) -> tuple[Seat, str]:
        """A seat for a spectator or a TV. Only the `gm` gets one through a closed door."""
        with self.table.writing(self._invited_to(code)) as campaign:
            if not (gm and campaign.seat(gm.id).gm):
                _check_door(campaign)
            check_seats(campaign, watching=True)
            seat = Seat(short_id(self.table.token()), campaign.id, "Watching", watching=True)
            seats.add_seat(campaign.db, seat, len(campaign.seats))
            return seat, seats.add_key(campaign.db, self.table.token(), seat)

    def join(self, code: str, name: str, character: str | None = None) -> tuple[Seat, str]:
        with self.table.writing(self._invited_to(code)) as campaign:
            seat = self.admit(campaign, name, character)
            key = seats.add_key(campaign.db, self.table.token(), seat)
        return self.seat_for(key), key

    def admit(self, campaign: Campaign, name: str, character: str | None) -> Seat:
        name = " ".join(read_text(name, "Your name", 40, required=True).split())
        _check_door(campaign)
        check_seats(campaign, watching=False)
        if any(s.name.casefold() == name.casefold() and not s.removed for s in campaign.seats):
            raise NameTaken(
                f"{quote(name)} is already at this table; if that is you, tap it under "
                "“Played here before?”, and if not, add an initial."
            )
        seat = Seat(short_id(self.table.token()), campaign.id, name)
        seats.add_seat(campaign.db, seat, len(campaign.seats))
        if character:
            self.table.write(campaign, seat, Take(character))
        return seat

    def renew_invitation(self, seat: Seat) -> None:
        """The old link and code stop working. Those who have seats keep them."""
        self.table.limits.acting.spend(seat.id)
        with self.table.writing(seat.campaign) as campaign:
            if not campaign.seat(seat.id).staff:
                raise NotAllowed("Only staff can renew the invitation; ask them.")
            row = update(schema.campaigns).where(schema.campaigns.c.id == campaign.id)
            campaign.db.execute(row.values(invitation=self.new_code()))

    def check_code(self, code: str, sender: str) -> None:
        with self.table.limits.wrong_codes.guessing(sender):
            self._invited_to(code)

    def _invited_to(self, code: str) -> str:
        tidy = tidy_code(code)
        query = select(schema.campaigns.c.id).where(schema.campaigns.c.invitation == tidy)
        with self._database.reading() as db:
            if (campaign := db.scalar(query)) is None:
                raise NotFound(f"No table has the code {quote(code)}; check it with your GM.")
            return str(campaign)

    def new_code(self) -> str:
        digest = sha256(self.table.token().encode()).digest()
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])
