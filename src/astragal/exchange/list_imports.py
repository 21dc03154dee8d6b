"""Importing a list: first a preview, which changes nothing, and then one action."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from astragal.errors import NotAllowed, Refusal
from astragal.exchange.columns import own_columns
from astragal.exchange.lists import read_list
from astragal.rules.charts import in_words
from astragal.rules.fields import Labelled
from astragal.rules.play import short_id
from astragal.table import Seat, Table
from astragal.table.requests import Fill
from astragal.table.shelves import Shelf, open_lists, shelves
from astragal.table.stocking import Destination, Fate, destination, holders, to_copy


class Previewed(NamedTuple):
    name: str
    details: str
    fate: Fate


@dataclass
class ListPreview:
    place: Destination
    things: list[Any]
    notes: list[str]

    @property
    def rows(self) -> list[Previewed]:
        fates = zip(self.things, self.place.fates(self.things), strict=True)
        return [Previewed(thing.name, details_of(thing), fate) for thing, fate in fates]

    @property
    def digest(self) -> str:
        """To tell that what is imported is what was shown."""
        return short_id(repr(self.things))

    def request(self, replace: bool, picked: Collection[int] | None = None, key: str = "") -> Fill:
        things = (t for place, t in enumerate(self.things) if picked is None or place in picked)
        into = self.place.holder.id if self.place.holder else None
        return Fill(self.place.shelf.key, tuple(things), into, replace, key=key)


def details_of(thing: Labelled) -> str:
    parts = []
    for column in own_columns(type(thing))[1:]:
        value = getattr(thing, column.name)
        if value is True:
            parts.append(column.heading)
        elif value != "none" and (value or (column.default and value is not False)):
            parts.append(f"{column.heading}: {in_words(value, column.field)}")
    for within, label in open_lists(type(thing)).items():
        for item in getattr(thing, within):
            inner = details_of(item).replace(" · ", ", ")
            parts.append(f"{label}: {item.name}" + f" ({inner})" * bool(inner))
    return " · ".join(parts)


def lists_for(table: Table, seat: Seat) -> list[tuple[Shelf, dict[str, str]]]:
    """Each with the titles, by id, of the records on which the seat could fill it."""
    with table.reading(seat.campaign) as campaign:
        seat = campaign.seat(seat.id)
        found = [
            (shelf, {record.id: record.title for record in holders(campaign, seat, shelf)})
            for shelf in shelves(campaign.game).values()
        ]
    return [(shelf, titles) for shelf, titles in found if titles or (shelf.foes and seat.gm)]


def find_list(table: Table, seat: Seat, name: str, into: str | None = None) -> Destination:
    with table.reading(seat.campaign) as campaign:
        return destination(campaign, campaign.seat(seat.id), name, into)


def is_typed(file: str) -> bool:
    """Whether a file of that name, or of none, may be a plain list and not a spreadsheet's."""
    return not file or file.lower().endswith((".txt", ".md"))


def preview_list(place: Destination, data: bytes, pasted: bool = False) -> ListPreview:
    found = read_list(data, place.shelf, place.standards, pasted)
    return _preview(place, found.things, found.notes)


def preview_copy(table: Table, place: Destination, source: Seat | str) -> ListPreview:
    """The `source` is a GM's seat or, for the host alone, a campaign's id."""
    with table.reading(source if isinstance(source, str) else source.campaign) as campaign:
        if isinstance(source, Seat) and not campaign.seat(source.id).gm:
            raise NotAllowed(f"Only its {campaign.game.gm} can copy from that campaign; ask them.")
        if not any(shelf is place.shelf for shelf in shelves(campaign.game).values()):
            raise Refusal(f"{campaign.name} plays {campaign.game.name}; pick one of this game.")
        if not (things := to_copy(campaign, place.shelf)):
            raise Refusal(f"{campaign.name} has no {place.shelf.label}; pick another campaign.")
    return _preview(place, things, [])


def _preview(place: Destination, things: list[Any], notes: list[str]) -> ListPreview:
    if (new := place.fates(things).count("new")) > place.room:
        notes = [f"There is room for only {place.room} of these {new}.", *notes]
    return ListPreview(place, things, notes)
