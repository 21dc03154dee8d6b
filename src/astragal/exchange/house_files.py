"""House rules as a TOML file that people can read and write."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from astragal.errors import Refusal, quote, unknown
from astragal.exchange.files import MB, check_size, read_file, text_of
from astragal.exchange.toml_files import toml_of
from astragal.rules.context import Reader, Records
from astragal.rules.fields import Field
from astragal.rules.game import Game
from astragal.rules.house import RULINGS, TABLES, Data, as_data, changed_by
from astragal.rules.inputs import read_number
from astragal.rules.records import Record

WHAT, VERSION = "house rules file", 1
LARGEST, MOST_VALUES = MB, 50_000


def house_rules_in(data: bytes, world: Reader) -> Data:
    """What the file holds, once all of it is known to fit the campaign."""
    check_size(len(data), WHAT, LARGEST)
    found: Data = {}
    for key, value in toml_of(text_of(data, WHAT), WHAT, MOST_VALUES).items():
        if (name := key.strip().lower()) in found:
            raise Refusal(f"{quote(key)} is there twice; keep one.")
        found[name] = value
    _check_heading(found, world.game)
    rules = {name: value for name, value in found.items() if name not in ("game", "version")}
    changed_by(world, rules, afresh=True)
    return rules


def _check_heading(found: Data, game: Game) -> None:
    if not found:
        raise Refusal(f"The {WHAT} is empty; check that it is the right file.")
    if read_number(found.get("version", VERSION), "The version", 1, 999) > VERSION:
        raise Refusal(f"The {WHAT} was saved by a newer Astragal; update to load it.")
    named = found.get("game")
    if named is not None and str(named).strip().casefold() not in (game.id, game.name.casefold()):
        raise Refusal(
            f"These house rules are for {quote(named)}, and this game is {game.name} "
            f"(“{game.id}”); choose a file for this game."
        )
    homes = dict.fromkeys(game.ruling_table.fields(game.rulings()), "[rulings]")
    homes |= {table.id: f"[tables.{table.id}]" for table in game.tables}
    for name in found:
        if name not in (known := ("game", "version", RULINGS, TABLES)):
            if name in homes:
                raise Refusal(f"{quote(name)} stands at the top; move it under {homes[name]}.")
            raise unknown(f"key at the top of a {WHAT} called", name, known)
    if named is None:
        raise Refusal(f'The {WHAT} names no game; begin it with the line game = "{game.id}".')


def ruled_by(path: str | Path, game: Game, records: Mapping[str, Record]) -> dict[str, Record]:
    """The records that a file changes, as it leaves them."""
    world = Records(game, records, "")
    rules = house_rules_in(read_file(path, WHAT, LARGEST), world)
    changed = changed_by(world, rules, afresh=True)
    return {record.id: record for table, record in changed if record != table.of(world)}


def house_rules_file(world: Reader) -> str:
    game, data = world.game, as_data(world)
    usual = game.ruling_table.usual
    lines = [
        f"# House rules for {game.name}, saved by Astragal.",
        f"game = {_value(game.id)}",
        f"version = {VERSION}",
        "",
        f"[{RULINGS}]",
    ]
    for name, field in game.ruling_table.fields(usual).items():
        was, now = getattr(usual, name), data[RULINGS][name]
        note = _about(field, *usual.bounds(name)) + f". Usually {_value(was)}" * (was != now)
        lines.append(f"{name} = {_value(now)}  # {note}")
    if game.tables:
        lines += ["", "# Under each table is how it differs from the usual, if it does."]
    for id, changes in data[TABLES].items():
        lines += _sections((TABLES, id), changes, game.table(id).name)
    return "\n".join(lines) + "\n"


def _about(field: Field, low: int | None, high: int | None) -> str:
    return field.label + (f", {low} to {high}" if None not in (low, high) else "")


def _sections(path: tuple[str, ...], data: Data, note: str = "") -> Iterator[str]:
    values = {key: value for key, value in data.items() if not isinstance(value, dict)}
    if values or note:
        yield f"\n[{'.'.join(map(_key, path))}]" + f"  # {note}" * bool(note)
    yield from (f"{_key(key)} = {_value(value)}" for key, value in values.items())
    for key, inner in data.items():
        if isinstance(inner, dict):
            yield from _sections((*path, key), inner)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _value(key)


def _value(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
