"""`astragal import` for lists and for other programs' characters: a preview, then the import."""

import sys
from pathlib import Path
from typing import Any

import click

from astragal.cli.streams import inert, print_json
from astragal.errors import Refusal
from astragal.exchange.files import read_file
from astragal.exchange.foreign import check_arrival, convert
from astragal.exchange.grids import LARGEST_LIST
from astragal.exchange.list_imports import ListPreview, is_typed, preview_list
from astragal.exchange.list_templates import csv_template, xlsx_template
from astragal.rules.game import Game
from astragal.table import Seat, Table
from astragal.table.requests import Bring
from astragal.table.shelves import find_shelf
from astragal.table.stocking import Destination
from astragal.table.taking import draft_id


def game_of(table: Table, gm: Seat) -> Game:
    return table.find_game(table.view(gm, cards=0, buttons=False).game)


def template_for(game: Game, name: str, path: str) -> bytes:
    makers = {".csv": csv_template, ".xlsx": xlsx_template}
    if (suffix := Path(path).suffix.lower()) not in makers:
        raise Refusal("A template is CSV or xlsx; end its name with .csv or .xlsx.")
    return makers[suffix](find_shelf(game, name))


def read_list(place: Destination, path: str) -> ListPreview:
    if path == "-":
        return preview_list(place, sys.stdin.buffer.read(LARGEST_LIST + 1), pasted=True)
    return preview_list(place, read_file(path, "list", LARGEST_LIST), is_typed(path))


def import_list(
    table: Table, gm: Seat, preview: ListPreview, replace: bool, yes: bool, as_json: bool
) -> None:
    fates = {"new": "add", "same": "here already", "differs": "replace" if replace else "keep"}
    rows = [row._asdict() | {"fate": fates[row.fate]} for row in preview.rows]
    lines = [preview.place.title, *("  {name} ({fate}) {details}".format(**row) for row in rows)]
    lines += _under("Check these", preview.notes)
    if any(row["fate"] == "keep" for row in rows):
        lines.append("Those marked “keep” differ from what is here; --replace overwrites them.")
    changes = any(row["fate"] in ("add", "replace") for row in rows)
    action = None
    if _agreed(lines, changes, yes, as_json):
        action = table.act(gm, preview.request(replace))
    _close({"action": action, "rows": rows, "notes": preview.notes}, changes, as_json)


def import_foreign(table: Table, gm: Seat, value: Any, size: int, yes: bool, as_json: bool) -> None:
    found = convert(game_of(table, gm), value, size)
    check_arrival(table, gm, found)
    lines = [f"{found.who.name}, from {found.source}"]
    lines += [f"  {label}: {' '.join(words.split())}" for label, words in found.sheet.items()]
    lines += [*_under("Guessed or changed", found.guesses), *_under("Not placed", found.unplaced)]
    action = table.act(gm, Bring(found.who)) if _agreed(lines, True, yes, as_json) else None
    result = {"action": action, "character": action and draft_id(action), "name": found.who.name}
    more = {"sheet": found.sheet, "guesses": found.guesses, "unplaced": found.unplaced}
    _close(result | more, True, as_json)


def _under(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading}:", *(f"  {line}" for line in lines)] if lines else []


def _agreed(preview: list[str], changes: bool, yes: bool, as_json: bool) -> bool:
    if not as_json:
        print("\n".join(inert(" ".join(line.splitlines()).rstrip()) for line in preview))
    can_ask = not as_json and sys.stdin.isatty()
    return changes and (yes or (can_ask and click.confirm("Import?", default=True)))


def _close(result: dict[str, Any], changes: bool, as_json: bool) -> None:
    if as_json:
        print_json(result)
    elif result["action"]:
        print("Imported. It can be undone from the story.")
    else:
        print("Nothing was imported" + ("; --yes imports without asking." if changes else "."))
