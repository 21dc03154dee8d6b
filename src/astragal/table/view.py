"""The only way out. Pages, JSON and scripts are all drawn from what this gives a seat."""

from fractions import Fraction
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from astragal.errors import NotAllowed, NotFound
from astragal.rules.context import Records
from astragal.rules.records import FALLEN, Character, Record, Scene
from astragal.rules.secrets import Hidden, mask
from astragal.table.asking import Open, questions
from astragal.table.buttons import buttons_of
from astragal.table.campaign import Campaign
from astragal.table.offers import Button
from astragal.table.reckoning import Reckon, never
from astragal.table.seats import Seat
from astragal.table.story import Card, Teller, story
from astragal.table.writing import free_characters


class View(Struct):
    """A field of a record that the seat may not see is `Hidden`, and null in JSON.

    `buttons` are those of `actor`, and `calls` those that need no character. `elsewhere` are
    the seat's characters who are not in the scene. `odds` is whether the seat gets any.
    """

    campaign: str
    game: str
    seat: Seat
    seats: list[Seat]
    scene: Scene
    records: dict[str, Record]
    actor: str | None
    buttons: list[Button]
    calls: list[Button]
    questions: list[Open]
    story: list[Card]
    earlier: bool
    free_characters: list[Character]
    elsewhere: list[Character]
    invitation: str | None
    odds: bool


def sees_odds(campaign: Campaign, seat: Seat) -> bool:
    return seat.gm or campaign.settings.odds


def check_sees_odds(campaign: Campaign, seat: Seat) -> None:
    if not sees_odds(campaign, seat):
        raise NotAllowed(f"The {campaign.game.gm} has turned odds and advice off; ask them.")


def view(
    campaign: Campaign,
    seat: Seat,
    scene: str | None,
    actor: str | None,
    cards: int,
    buttons: bool,
    until: str | None,
    reckon: Reckon,
    tell: Teller = story,
) -> View:
    world = campaign.known_to(seat, scene)
    bare = campaign.steady(
        ("view", seat, scene, actor), lambda: _bare(campaign, seat, world, actor)
    )
    reckon = reckon if bare.odds else never
    asked = questions(campaign, seat, world.scene, reckon)
    told, earlier = tell(campaign, seat, world.scene, cards, until)
    return replace(
        bare,
        buttons=buttons_of(world, seat, bare.actor, reckon) if bare.actor and buttons else [],
        calls=buttons_of(world, seat, "", reckon) if buttons else [],
        questions=asked,
        story=told,
        earlier=earlier,
    )


def _bare(campaign: Campaign, seat: Seat, world: Records, actor: str | None) -> View:
    """With no buttons, questions or story."""
    playable = {who.id: who for who in world.all(Character) if seat.speaks_for(who.id)}
    if actor and actor not in playable:
        raise NotFound("You play no such character; pick one of your own.")
    held = sorted(
        (playable[id] for id in seat.plays if id in playable),
        key=lambda who: (who.foe, who.status != "draft", who.status in FALLEN),
    )
    me = playable[actor] if actor else next(iter(held), None)
    return View(
        campaign.name,
        campaign.game.id,
        seat,
        [other.seen_by(seat) for other in campaign.seats if not other.removed],
        world.read(Scene, world.scene),
        {record.id: record for record in world.all(Record)},
        me.id if me else None,
        [],
        [],
        [],
        [],
        False,
        [mask(who, seat.viewer) for who in free_characters(campaign)],
        [who for id in seat.characters if id not in playable if (who := world.find(Character, id))],
        campaign.invitation if seat.staff else None,
        sees_odds(campaign, seat),
    )


def to_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_plain)


def _plain(value: object) -> Any:
    if isinstance(value, Hidden):
        return None
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError(type(value))
