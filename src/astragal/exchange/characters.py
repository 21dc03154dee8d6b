"""One character, out of a campaign and into any other of the same game."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from astragal.errors import NotFound, Refusal
from astragal.exchange.formats import HEAD, CharacterFile
from astragal.exchange.soundness import Damaged, at
from astragal.rules.clock import time_now
from astragal.rules.context import Records
from astragal.rules.fields import fields_of, item_kinds
from astragal.rules.inputs import read_choice, read_text
from astragal.rules.records import Character
from astragal.rules.secrets import Hidden, mask
from astragal.table import Seat, Table, pictures
from astragal.table.bringing import beyond, check_may_bring
from astragal.table.campaign import Campaign
from astragal.table.requests import Bring
from astragal.table.scenes import FIRST_SCENE

MOST_ITEMS = 1000
"""More than can be typed in, since play adds to some lists."""


class Arrival(Struct):
    """What an import would do. `afresh` are the labels of the fields that it starts anew."""

    request: Bring
    afresh: list[str]


def exportable(table: Table, seat: Seat) -> list[Character]:
    """Those that the seat plays, as it sees them. The GM plays everyone."""
    with table.reading(seat.campaign) as campaign:
        return _exportable(campaign, campaign.seat(seat.id))


def _exportable(campaign: Campaign, seat: Seat) -> list[Character]:
    found = (
        mask(who, seat.viewer)
        for who in campaign.records.values()
        if isinstance(who, Character) and who.shows(seat.viewer) and seat.speaks_for(who.id)
    )
    return sorted(found, key=lambda who: (who.foe, who.name.casefold()))


def export_character(table: Table, seat: Seat, named: str) -> tuple[str, CharacterFile]:
    """By id or by name. Gives the name, and the sheet without what is secret from the seat."""
    with table.reading(seat.campaign) as campaign:
        own = {who.id: who for who in _exportable(campaign, campaign.seat(seat.id))}
        who = own[read_choice(named, "character", {id: who.name for id, who in own.items()})]
        withheld = [n for n in who.__struct_fields__ if isinstance(getattr(who, n), Hidden)]
        portrait = b""
        with suppress(NotFound):
            portrait = pictures.picture(campaign, who.portrait)
        sheet = msgspec.to_builtins(who.having(scene="", portrait=""), enc_hook=lambda _: None)
        for name in withheld:
            del sheet[name]
        return who.name, CharacterFile(
            **HEAD,
            game=campaign.game.id,
            character=sheet,
            withheld=tuple(withheld),
            clock=_time(campaign),
            portrait=portrait,
        )


def _time(campaign: Campaign) -> int:
    return time_now(Records(campaign.game, campaign.records, FIRST_SCENE))


def arrival(table: Table, seat: Seat, file: CharacterFile) -> Arrival:
    """Changes nothing. Conditions keep the time that they had left."""
    who = file.character
    if not isinstance(who, Character):
        raise Damaged("character", "That record is not a character; export one that is.")
    with at("character"):
        _check_as_typed(who)
    with at("portrait"):
        portrait = file.portrait and pictures.redrawn(file.portrait, portrait=True)
    with table.reading(seat.campaign) as campaign:
        if file.game != campaign.game.id:
            raise Refusal(
                f"{who.name} is for {table.find_game(file.game).name}, and this campaign is "
                f"{campaign.game.name}; import into one of that game."
            )
        check_may_bring(campaign, seat := campaign.seat(seat.id), who)
        later = _time(campaign) - file.clock
    effects = (
        each.having(
            since=each.since + later,
            until=None if each.until is None else each.until + later,
            cause="",
        )
        for each in who.effects
    )
    declared = fields_of(type(who))
    afresh = dict.fromkeys((*file.withheld, *beyond(seat, who)))
    labels = [declared[name].label for name in afresh if name in declared]
    return Arrival(Bring(who.having(effects=tuple(effects)), portrait), labels)


def _check_as_typed(who: Character) -> None:
    who.check()
    for name, field in fields_of(type(who)).items():
        value = getattr(who, name)
        if isinstance(value, str) and name != "name":
            read_text(value, field.label, field.longest(name))
        elif name in item_kinds(type(who)) and len(value) > MOST_ITEMS:
            raise Refusal(f"{field.label} has {len(value)} items; keep to {MOST_ITEMS}.")
