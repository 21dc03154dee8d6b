"""Linking Discord to a table: a channel to a campaign or a scene, and a person to a seat."""

from datetime import timedelta
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import delete, insert, select

from astragal.errors import NotAllowed, NotFound, Refusal, quote
from astragal.rules.play import short_id
from astragal.rules.records import Scene
from astragal.table import schema, seats
from astragal.table.campaign import Campaign
from astragal.table.capacity import check_seats
from astragal.table.lobby import Lobby, NameTaken, tidy_code
from astragal.table.outlets import (
    OUTLET,
    Outlet,
    Sent,
    add_outlet,
    change_outlet,
    drop_outlets,
    keep_sent,
    outlets,
    sent_of,
)
from astragal.table.requests import Act
from astragal.table.seats import Seat
from astragal.table.story import find_card
from astragal.table.table import Table

GOOD_FOR = timedelta(minutes=30)
_CODE = schema.codes.c


class Caller(NamedTuple):
    """Someone in a channel. `moment` is an id that is older than any message sent from now on."""

    person: str
    channel: str
    channel_name: str
    moment: str


class Linked(Struct):
    """A channel, as staff see it. With no `scene`, it is the whole campaign's."""

    seat: str
    name: str
    scene: Scene | None


class Links:
    def __init__(self, table: Table) -> None:
        self.table = table

    def channel(self, channel: str) -> Outlet:
        with self.table.database.reading() as db:
            for outlet in outlets(db, OUTLET.channel == channel):
                return outlet
        raise NotFound(
            "No table is linked here; go to your table’s channel, or ask the GM to link this one."
        )

    def person(self, campaign: str, person: str) -> Outlet | None:
        with self.table.database.reading() as db:
            found = outlets(db, OUTLET.campaign == campaign, OUTLET.person == person)
            return found[0] if found else None

    def of_seat(self, seat: Seat) -> Outlet | None:
        with self.table.database.reading() as db:
            return next(iter(outlets(db, OUTLET.seat == seat.id)), None)

    def seat(self, outlet: Outlet) -> Seat:
        with self.table.reading(outlet.campaign) as campaign:
            return campaign.seat(outlet.seat)

    def channels(self, seat: Seat) -> list[Linked]:
        with self.table.reading(seat.campaign) as campaign:
            if not (seat := campaign.seat(seat.id)).staff:
                return []
            names = {each.id: each.name for each in campaign.seats}
            return [
                Linked(outlet.seat, names[outlet.seat], campaign.scene_for(seat, outlet.scene))
                for outlet in outlets(campaign.db, OUTLET.campaign == campaign.id)
                if outlet.channel and (not outlet.scene or campaign.scene_for(seat, outlet.scene))
            ]

    def code(self, seat: Seat, scene: str | None) -> str:
        """Links whoever spends it to the seat. With a `scene`, it links their channel too: to
        that scene, or to the whole campaign if it is empty. A seat has one code at a time."""
        self.table.limits.acting.spend(seat.id)
        code = Lobby(self.table).new_code()
        with self.table.database.writing(seat.campaign, quietly=True) as db:
            campaign = Campaign(db, seat.campaign, self.table.find_game)
            _check_may_link(campaign, campaign.seat(seat.id), scene)
            db.execute(delete(schema.codes).where(_CODE.seat == seat.id))
            row = {"campaign": campaign.id, "seat": seat.id, "scene": scene}
            until = self.table.now(GOOD_FOR)
            db.execute(insert(schema.codes).values(**row, hash=seats.hashed(code), until=until))
        return code

    def links_a_channel(self, code: str, caller: Caller) -> bool:
        return self._code(code, caller)[2] is not None

    def _code(self, code: str, caller: Caller) -> tuple[str, str, str | None]:
        live = _CODE.hash == seats.hashed(tidy_code(code)), _CODE.until > self.table.now()
        limit = self.table.limits.wrong_codes
        with limit.guessing(caller.person), self.table.database.reading() as db:
            if row := db.execute(select(schema.codes).where(*live)).first():
                return row.campaign, row.seat, row.scene
            raise _spent(code)

    def spend(self, code: str, caller: Caller) -> tuple[Seat, str | None]:
        """Gives the seat, and the `scene` that the code was made with."""
        id, seat_id, scene = self._code(code, caller)
        with self.table.writing(id) as campaign:
            row = _CODE.hash == seats.hashed(tidy_code(code))
            if not campaign.db.execute(delete(schema.codes).where(row)).rowcount:
                raise _spent(code)
            _check_may_link(campaign, seat := campaign.seat(seat_id), scene)
            if scene is not None:
                self._link_channel(campaign, caller, scene)
            if not outlets(campaign.db, OUTLET.seat == seat.id, OUTLET.person == caller.person):
                _link_person(campaign, caller, seat, secrets=False)
            return seat, scene

    def _link_channel(self, campaign: Campaign, caller: Caller, scene: str) -> None:
        db, here = campaign.db, OUTLET.channel == caller.channel
        if outlets(db, here, OUTLET.campaign != campaign.id):
            raise Refusal("Another campaign is linked here; use /disconnect, or another channel.")
        if outlets(db, here, OUTLET.scene == scene):
            return
        drop_outlets(db, here)
        drop_outlets(
            db, OUTLET.campaign == campaign.id, OUTLET.channel.is_not(None), OUTLET.scene == scene
        )
        check_seats(campaign, watching=True)
        name = f"#{caller.channel_name}"[:40]
        seat = Seat(short_id(self.table.token()), campaign.id, name, watching=True)
        seats.add_seat(db, seat, len(campaign.seats))
        _add(campaign, caller, seat, channel=caller.channel, scene=scene)

    def join(self, campaign: str, caller: Caller, name: str, character: str | None) -> Seat:
        """A linked channel is an invitation."""
        self.table.limits.joining.spend(caller.person)
        with self.table.writing(campaign) as found:
            if outlets(found.db, OUTLET.campaign == campaign, OUTLET.person == caller.person):
                raise Refusal("You have a seat here already; use /do to play.")
            try:
                seat = Lobby(self.table).admit(found, name, character)
            except NameTaken:
                raise Refusal(
                    f"{quote(name)} is already at this table; if that is you, pick Discord in "
                    "the menu of your web page, and if not, give /join another name."
                ) from None
            _link_person(found, caller, seat, secrets=True)
            return seat

    def notify(self, seat: Seat, pings: bool | None, secrets: bool | None) -> None:
        """None leaves one as it is."""
        self.table.limits.acting.spend(seat.id)
        given = {"pings": pings, "secrets": secrets}
        with self.table.writing(seat.campaign) as campaign:
            for outlet in outlets(campaign.db, OUTLET.seat == campaign.seat(seat.id).id):
                if changes := {name: on for name, on in given.items() if on is not None}:
                    change_outlet(campaign.db, outlet, **changes)

    def unlink(self, seat: Seat, which: str) -> None:
        """`which` is the seat of a channel, or the seat itself."""
        self.table.limits.acting.spend(seat.id)
        with self.table.writing(seat.campaign) as campaign:
            seat, where = campaign.seat(seat.id), [OUTLET.campaign == campaign.id]
            if which != seat.id:
                _check_may_link(campaign, seat, "")
                where.append(OUTLET.channel.is_not(None))
            drop_outlets(campaign.db, *where, OUTLET.seat == which)

    def record(self, seat: Seat, request: Act, channel: Outlet) -> str:
        """Take an action whose words the channel has already, and need not be sent."""
        self.table.limits.acting.spend(seat.id)
        with self.table.writing(seat.campaign) as campaign:
            action = self.table.write(campaign, seat := campaign.seat(seat.id), request)
            linked = outlets(campaign.db, OUTLET.seat == channel.seat)
            if linked and action not in sent_of(campaign.db, campaign.id, [action])[channel.seat]:
                keep_sent(campaign.db, channel, Sent(action, -find_card(campaign, seat, action)[0]))
            return action


def _spent(code: str) -> NotFound:
    return NotFound(f"The code {quote(code)} is wrong, used or too old; get another from the page.")


def _check_may_link(campaign: Campaign, seat: Seat, scene: str | None) -> None:
    if seat.watching:
        raise NotAllowed("This screen only watches; open the invitation to take a seat.")
    if scene is not None and not seat.staff:
        raise NotAllowed(f"Only the {campaign.game.gm} and staff can link a channel; ask them.")
    if scene:
        campaign.known_to(seat, scene)


def _link_person(campaign: Campaign, caller: Caller, seat: Seat, secrets: bool) -> None:
    theirs = (OUTLET.person == caller.person) | (OUTLET.seat == seat.id)
    drop_outlets(campaign.db, OUTLET.campaign == campaign.id, theirs)
    _add(campaign, caller, seat, person=caller.person, pings=True, secrets=secrets)


def _add(campaign: Campaign, caller: Caller, seat: Seat, **what: Any) -> None:
    now = campaign.next_number() - 1
    outlet = Outlet(seat.id, campaign.id, start=now, cursor=now, latest=caller.moment, **what)
    add_outlet(campaign.db, outlet)
