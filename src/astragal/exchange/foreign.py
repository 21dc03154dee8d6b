"""Characters from other programs, through the importers that games declare."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from astragal.errors import Refusal, listing
from astragal.exchange.files import LARGEST_CHARACTER, check_size, json_of
from astragal.rules import Character, Foreign, Importer
from astragal.rules.charts import in_words
from astragal.rules.context import Records
from astragal.rules.fields import fields_of, item_kinds
from astragal.rules.game import Game, installed_games
from astragal.rules.play import short_id
from astragal.table import Seat, Table
from astragal.table.bringing import check_may_bring

MOST_VALUES = 50_000


@dataclass
class Converted:
    """`source` is the importer's name."""

    who: Character
    source: str
    guesses: list[str]
    unplaced: list[str]

    @property
    def digest(self) -> str:
        return short_id(repr(self.who))

    @property
    def sheet(self) -> dict[str, str]:
        """In words, by label, without what is empty."""
        return {
            field.label: in_words(value, field)
            for name, field in fields_of(type(self.who)).items()
            if (value := getattr(self.who, name)) or _is_news(self.who, name)
            if name != "name"
        }


def _is_news(who: Character, name: str) -> bool:
    """An empty value, where a new sheet's is not."""
    return name not in item_kinds(type(who)) and bool(getattr(type(who)(), name))


def open_json(data: bytes) -> Any:
    """Ours or another program's."""
    if data.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"RIFF")):
        raise Refusal("A picture or a PDF cannot be read; give a JSON file, or type the sheet in.")
    return json_of(data, "file")


def _values_in(value: Any) -> int:
    """It stops counting past the limit."""
    found = [value]
    for each in found:
        if isinstance(each, dict | list) and len(found) <= MOST_VALUES:
            found += each.values() if isinstance(each, dict) else each
    return len(found)


def importer_for(game: Game, value: Any) -> Importer | None:
    return next((each for each in game.importers if each.recognises(Foreign(value))), None)


def convert(game: Game, value: Any, size: int) -> Converted:
    """Changes nothing. `size` is the file's, in bytes."""
    check_size(size, "character’s file", LARGEST_CHARACTER)
    if _values_in(value) > MOST_VALUES:
        raise Refusal(f"The file has over {MOST_VALUES:,} values; check that it is one character.")
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    if importer := importer_for(game, value):
        return _converted(importer, value)
    if isinstance(value, list) and value and importer_for(game, value[0]):
        raise Refusal(f"The file has {len(value)} characters; export them one at a time.")
    for other in installed_games():
        if importer := importer_for(other, value):
            raise Refusal(
                f"That file is from {importer.name}, and this campaign is {game.name}; "
                f"import it into a campaign of {other.name}."
            )
    sources = ["Astragal", *(each.name for each in game.importers if not each.form)]
    raise Refusal(f"That file is not a character from {listing(sources, 'or')}; export it again.")


def check_arrival(table: Table, seat: Seat, found: Converted) -> None:
    with table.reading(seat.campaign) as campaign:
        check_may_bring(campaign, campaign.seat(seat.id), found.who)


def convert_form(game: Game, importer: Importer, typed: Mapping[str, list[str]]) -> Converted:
    """`typed` has all the values that were sent for each key."""
    world, value = Records(game, {}, ""), dict[str, object]()
    for inputs in importer.form.values():
        for key, input in inputs.items():
            if sent := [text.replace("\r\n", "\n") for text in typed.get(key, ()) if text.strip()]:
                read = input.read(sent if input.shape == "several" else sent[-1], key, world, None)
                value[key] = list(read) if isinstance(read, tuple) else read
    if not value.get("name"):
        raise Refusal("The sheet has no name; write one.")
    return _converted(importer, value)


def _converted(importer: Importer, value: Any) -> Converted:
    file = Foreign(value)
    who = importer.read(file)
    who.check()
    return Converted(who, importer.name, file.guesses, file.unplaced)
