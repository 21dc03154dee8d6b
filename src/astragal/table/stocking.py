"""Filling a list from outside, as one action: who may, what it would change, and doing it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from astragal.errors import NotAllowed, Refusal
from astragal.rules import GM, Character, Item, Record, adding, listing
from astragal.rules.context import Records
from astragal.rules.events import Begun, Change, Line
from astragal.rules.fields import MOST_ITEMS
from astragal.rules.inputs import read_choice
from astragal.rules.items import replacing
from astragal.rules.props import KeptFoe
from astragal.rules.records import Scene
from astragal.table.campaign import Campaign
from astragal.table.conduct import as_reviewed, check_conduct
from astragal.table.corrections import add_item
from astragal.table.gm_tools import fresh
from astragal.table.permissions import check_act
from astragal.table.requests import Fill
from astragal.table.scenes import FIRST_SCENE
from astragal.table.seats import Seat
from astragal.table.shelves import Shelf, find_shelf, shelves
from astragal.table.undo import FILL
from astragal.table.writing import Writer

MOST_KEPT = 1000
Standards = Callable[[type[Item], str], Sequence[Item]]
"""The items that a sheet's list, of that kind and label, can name."""
Fate = Literal["new", "same", "differs"]


def same_name(name: str) -> str:
    return " ".join(name.replace("’", "'").casefold().split())


@dataclass(frozen=True)
class Destination:
    """A list that a seat may fill. Foes have no `holder`."""

    shelf: Shelf
    holder: Record | None
    held: Sequence[Any]
    standards: Standards

    @property
    def title(self) -> str:
        return f"{self.holder.title}: {self.shelf.label}" if self.holder else "Your library of foes"

    @property
    def room(self) -> int:
        return max(0, (MOST_ITEMS if self.holder else MOST_KEPT) - len(self.held))

    def namesakes(self) -> dict[str, Any]:
        return {same_name(thing.name): thing for thing in reversed(self.held)}

    def fates(self, things: Sequence[Any]) -> list[Fate]:
        held, found = self.namesakes(), list[Fate]()
        for thing in things:
            old = held.get(same_name(thing.name))
            found.append("new" if not old else "same" if old == _as(old, thing) else "differs")
        return found


def _as(old: Any, new: Any) -> Any:
    """Whatever knew the old one by its key will know the new one."""
    return new.having(id=old.id, name=old.name)


def holders(campaign: Campaign, seat: Seat, shelf: Shelf) -> list[Record]:
    """The records with that list that the seat can correct."""
    world = campaign.known_to(seat, FIRST_SCENE)
    return [
        record
        for record in (world.anywhere(shelf.holder) if shelf.holder else ())
        if seat.runs(record) and shelf.record in ("", record.id)
        if not getattr(record, "foe", False)
    ]


def destination(campaign: Campaign, seat: Seat, name: str, into: str | None) -> Destination:
    """Items need the same leave as adding one by hand."""
    game = campaign.game
    shelf, world = find_shelf(game, name), campaign.known_to(seat, FIRST_SCENE)
    standards = _standards(world)
    if into and not shelf.on_sheets and into != shelf.record:
        raise Refusal(f"{shelf.label} go on no character’s sheet; leave out the character.")
    if shelf.foes:
        if not seat.gm:
            raise NotAllowed(f"Only the {game.gm} keeps a library of foes; ask them.")
        return Destination(shelf, None, library(campaign), standards)
    if shelf.on_sheets and not into and len(mine := holders(campaign, seat, shelf)) != 1:
        names = listing((who.title for who in mine), "or") if mine else "one, once there is one"
        raise Refusal(f"{shelf.label} go on a character’s sheet; name {names}.")
    into = shelf.record or into or mine[0].id
    if shelf.on_sheets and into not in world.records:
        into = read_choice(
            into, "character", {w.id: w.title for w in holders(campaign, seat, shelf)}
        )
    inputs = {"field": shelf.field, "name": "Anything"}
    holder, checked = check_act(world, seat, add_item, into, inputs)
    if shelf.holder is None or not isinstance(holder, shelf.holder):
        raise Refusal(f"That sheet has no such list of {shelf.label}; pick another character.")
    check_conduct(campaign, seat, world.read(Scene, FIRST_SCENE), add_item, holder, checked)
    if as_reviewed(campaign, seat, world, add_item, holder, checked) is not add_item:
        raise NotAllowed("Here staff approve each correction; ask them to import this for you.")
    return Destination(shelf, holder, getattr(holder, shelf.field), standards)


def _standards(world: Records) -> Standards:
    shared = [
        (shelf.label, getattr(world.records[shelf.record], shelf.field))
        for shelf in shelves(world.game).values()
        if shelf.record in world.records
    ]

    def standards(kind: type[Item], label: str) -> list[Item]:
        listed = [
            i for name, items in shared if name == label and type(items) is tuple for i in items
        ]
        return listed + [item for item in world.game.standard_items(world) if type(item) is kind]

    return standards


def _kept(campaign: Campaign) -> list[KeptFoe]:
    return [record for record in campaign.records.values() if isinstance(record, KeptFoe)]


def library(campaign: Campaign) -> list[Record]:
    return [campaign.game.codec.record(kept.stored) for kept in _kept(campaign)]


def fill(writer: Writer, request: Fill) -> str:
    place = destination(writer.campaign, writer.seat, request.list, request.into)
    fates = list(zip(request.things, place.fates(request.things), strict=True))
    new = [thing for thing, fate in fates if fate == "new"]
    again = [thing for thing, fate in fates if fate == "differs" and request.replace]
    if not new and not again:
        raise Refusal("All of those are here already, so there is nothing to import.")
    if len(new) > place.room:
        raise Refusal(
            f"There is room for {place.room} more, and these are {len(new)}; "
            "import fewer, or remove some first."
        )
    for thing in (*new, *again):
        thing.check()
    done = [
        f"{len(things)} {verb}" for verb, things in (("added", new), ("replaced", again)) if things
    ]
    holder = place.holder and writer.stage.records[place.holder.id]
    audience = holder.audience_of(place.shelf.field) if holder and not holder.hidden else GM
    writer.stage.events += [
        Begun(FILL, "Import", audience=audience),
        Line(f"{place.title}: {listing(done)}.", audience=audience),
    ]
    writer.put(_items(place, holder, new, again) if holder else _foes(writer, new, again))
    return writer.commit(writer.id, FIRST_SCENE)


def _items(place: Destination, holder: Record, new: list[Any], again: list[Any]) -> list[Change]:
    items, held = tuple(place.held), place.namesakes()
    for item in again:
        items = replacing(items, _as(held[same_name(item.name)], item))
    for item in new:
        items = adding(items, item)
    return [Change(holder, holder.having(**{place.shelf.field: items}))]


def _foes(writer: Writer, new: list[Any], again: list[Any]) -> list[Change]:
    held = {same_name(kept.name): kept for kept in reversed(_kept(writer.campaign))}
    changes = []
    for number, foe in enumerate((*new, *again)):
        old = held.get(same_name(foe.name))
        # The library is offered in the order of its ids.
        id = old.id if old else f"kept_foe-{writer.id}-{number:03}"
        changes.append(
            Change(old, KeptFoe(id=id, name=foe.name, stored=writer.game.codec.encode(foe)))
        )
    return changes


def to_copy(campaign: Campaign, shelf: Shelf) -> list[Any]:
    """All that a campaign has for such a list, each name once. It may hold any secret."""
    records = list(campaign.records.values())
    if shelf.foes:
        foes = (r for r in (*library(campaign), *records) if isinstance(r, Character) and r.foe)
        things: list[Any] = [
            fresh(foe).having(id="", portrait="", revealed=type(foe)().revealed) for foe in foes
        ]
    else:
        assert shelf.holder is not None
        things = [
            i for r in records if isinstance(r, shelf.holder) for i in getattr(r, shelf.field)
        ]
    named = {same_name(thing.name): thing for thing in reversed(things)}
    return [named[name] for name in sorted(named)]
