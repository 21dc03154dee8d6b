"""Every export, as a named file. The page and the command both take them from here."""

from typing import NamedTuple

from astragal.exchange.campaigns import export_campaign
from astragal.exchange.characters import export_character
from astragal.exchange.formats import file_name, written
from astragal.exchange.rolls import rolls_csv
from astragal.exchange.seen import export_seen
from astragal.exchange.story import story_html, story_markdown
from astragal.rules.inputs import read_choice
from astragal.table import Seat, Table

JSON = "application/json"
FORMATS = {"json": "JSON", "md": "Markdown", "html": "HTML", "csv": "CSV"}


class File(NamedTuple):
    data: bytes
    name: str
    media_type: str


def campaign_file(table: Table, campaign: str) -> File:
    export = export_campaign(table, campaign)
    return File(written(export), file_name(export.name, table.now()[:10], extension="json"), JSON)


def character_file(table: Table, seat: Seat, character: str) -> File:
    name, export = export_character(table, seat, character)
    return File(written(export), file_name(name, extension="json"), JSON)


def seat_file(table: Table, seat: Seat, format: str, public: bool = False) -> File:
    format = read_choice(format, "format", FORMATS)
    seen = export_seen(table, seat, public)
    game = table.find_game(seen.game)
    match format:
        case "md":
            data, what, media_type = story_markdown(seen, game), "story", "text/markdown"
        case "html":
            data, what, media_type = story_html(seen, game), "story", "text/html"
        case "csv":
            data, what, media_type = rolls_csv(seen), "rolls", "text/csv"
        case _:
            data, what, media_type = written(seen), f"as {seen.seat}", JSON
    return File(data, file_name(seen.name, what, extension=format), media_type)
