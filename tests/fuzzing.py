"""Damaged input for every reader. Each must take it or refuse it clearly, within a cap on time and
memory. For a long run: python -m tests.fuzzing --cases 3000 --seed 2 [READER...]"""

import argparse
import csv
import io
import json
import re
import resource
import signal
import sqlite3
import sys
import time
import traceback
import warnings
from collections import Counter
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

import astragal
from astragal import Refusal
from astragal.exchange import exports, foreign
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.characters import arrival, exportable
from astragal.exchange.columns import columns_of
from astragal.exchange.files import text_of
from astragal.exchange.formats import CampaignFile
from astragal.exchange.house_files import house_rules_file, house_rules_in
from astragal.exchange.list_imports import find_list, lists_for, preview_list
from astragal.exchange.opening import open_export
from astragal.exchange.script_files import parse_script
from astragal.rules.fields import fields_of
from astragal.rules.house import only_list
from astragal.table import Act, Database, Lobby, Table, backups, pictures
from astragal.table.requests import Bring
from astragal.table.script import play_script
from astragal.web.screen import Screen
from tests.exchange.evenings import EXAMPLES, GAMES, new_table
from tests.exchange.listing import workbook

MOST_SECONDS, MOST_BYTES = 10, 1_500_000_000
"""Of CPU for one case, and of address space for the whole run."""
NUMBERS = [0, -1, 1, 7, 101, 10**4, 10**9, 2**31, 2**63 - 1, -(2**63), 10**30, 0.5, 1e308]
WORDS = [
    "",
    " ",
    "\0",
    "\n",
    "²",
    "٣",
    "İ",
    "🎲",
    "\u202e",
    "x" * 5000,
    "<b>",
    "=1+1",
    "../a",
    "%s",
]
WORDS += ["d6", "9999d9999", "1/0", "true", "nan", "scene", "settings", "{0}", "-", "9" * 5000]
SHAPES = [None, True, [], {}, [[]], [None], {"": {}}, {"type": "scene/1"}]
MARKS = [
    *(bytes([each]) for each in b"\0\xff\xc3\"'[]{}<>,;=\\\r\n\t#&."),
    b"\xef\xbb\xbf",
    b"\\ud800",
]
MODIFIERS = ["kh2", "kl9", "dl1", "ro1", "rr<3", "rr<99", "!", "!!", "e>0", "xo", "min2", "max0"]
MODIFIERS += ["cs>2", "+d4", "*9999", "/d2", "/0", "-2", ">=7"]
NOTATION = ["d6", "2d6", "4d6", "d20", "3d4", "dF", "d%", "10", "100", "9999", "99999999999", "kh"]
NOTATION += ["kl", "dl", "dh", "ph", "ro", "rr", "!!", "xo", "min", "max", "cs", ">=", "<=", "[a]"]
NOTATION += "dd01236++-*/(){},kr!xe<>=[]# \t²٣.×−\0"


def pick(chance, *lists):
    return chance.choice(chance.choice(lists))


def torn(chance, data):
    """Bytes changed, cut, repeated or put in."""
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 8))):
        at = chance.randrange(chance.choice((len(data), min(len(data), 64))) + 1)
        end = at + chance.choice((1, 1, 4, 50, len(data)))
        noise = chance.randbytes(len(data[at:end][:50]))
        repeated = data[at:end][:50] * chance.choice((2, 3000))
        data[at:end] = chance.choice((b"", noise, noise, repeated, chance.choice(MARKS)))
    return bytes(data)


def reworded(chance, data):
    """Text that is mostly still well formed, so that it gets past the parser."""
    for _ in range(chance.choice((1, 1, 3))):
        found = list(re.finditer(rb'-?\d+|(?<=")[^"\n<>=]+(?=")|(?<=>)[^<]+|[a-z_]{3,}', data))
        if not found:
            break
        spot, other = chance.choice(found), chance.choice(found)[0]
        new = str(pick(chance, NUMBERS) if spot[0].isdigit() else pick(chance, WORDS)).encode()
        data = data[: spot.start()] + chance.choice((new, new, other)) + data[spot.end() :]
    return data


def damaged_text(chance, data):
    return chance.choice((torn, reworded, reworded))(chance, data)


def damaged_toml(chance, data):
    if chance.random() < 0.3:
        return damaged_text(chance, data)
    spot = chance.choice(list(re.finditer(rb'(?<= = )("[^"\n]*"|[\w-]+)', data)))
    new = json.dumps(pick(chance, [0, 1, 2, 3], NUMBERS, WORDS, [True, [], [1], {}]))
    return data[: spot.start()] + new.encode() + data[spot.end() :]


def _places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from _places(inner)


def damaged_json(chance, data):
    if chance.random() < 0.2:
        return damaged_text(chance, data)
    places = list(_places(value := json.loads(data)))
    for holder, key in chance.sample(places, chance.choice((1, 1, 3))):
        with suppress(LookupError):
            old = holder[key]
            alike = [h[k] for h, k in chance.sample(places, min(40, len(places))) if k == key]
            like = {int: NUMBERS, str: WORDS, list: [old and [old] * 2, []]}.get(type(old), SHAPES)
            holder[key] = json.loads(json.dumps(pick(chance, like, like, alike or like, SHAPES)))
            if isinstance(old, list) and chance.random() < 0.3:
                holder[key] = old * 2
            elif chance.random() < 0.1:
                del holder[key]
    return json.dumps(value).encode()


def damaged_zip(chance, data):
    if chance.random() < 0.2:
        return torn(chance, data)
    with ZipFile(io.BytesIO(data)) as old, ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        chosen = pick(chance, old.namelist(), ["xl/worksheets/sheet1.xml"])
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, damaged_text(chance, part) if name == chosen else part)
    return out.getvalue()


@cache
def _ready(game):
    table = new_table()
    gm, _ = Lobby(table).try_it(game)
    who = table.view(gm, buttons=False).free_characters[0].id
    Lobby(table).join(table.view(gm, buttons=False).invitation, "Ana", who)
    table.act(gm, Act("roll", inputs={"notation": "2d6"}))
    return table, gm, who


@contextmanager
def borrowed(game):
    """A table that is put back as it was afterwards."""
    table, gm, who = _ready(game)
    with table.database.reading() as db:
        db.rollback()
        connection = db.connection.driver_connection
    before = connection.serialize()
    try:
        yield table, gm, who
    finally:
        connection.deserialize(before)


def look(table, gm, actor=None):
    """What was taken in must also draw."""
    Screen(table, gm, actor=actor).regions()


def notation(chance):
    parts = pick(chance, [NOTATION, MODIFIERS])
    text = "".join(chance.choices(parts, k=chance.choice((1, 2, 3, 3, 4, 5, 8))))
    text = chance.choice(("", "3d6", "d20", "{2d4,d8}", "(" * 60)) + text * chance.choice(
        (1, 1, 99)
    )
    astragal.roll(text, seed=1)
    if (len(text) < 30 and not re.search(r"\d{3}|%|!|x|e", text)) or chance.random() < 0.02:
        astragal.odds(text, depth=2)


@cache
def _campaign(game):
    table, gm, _ = _ready(game)
    return exports.campaign_file(table, gm.campaign).data


def campaigns(chance):
    game = chance.choice(GAMES)
    file = open_export(damaged_json(chance, _campaign(game)))
    if isinstance(file, CampaignFile):
        with borrowed(game) as (table, *_):
            look(table, Lobby(table).gm_of(import_campaign(table, file).id))


def characters(chance):
    with borrowed(chance.choice(GAMES)) as (table, gm, _):
        sound = exports.character_file(table, gm, chance.choice(exportable(table, gm)).id).data
        coming = arrival(table, gm, open_export(damaged_json(chance, sound)))
        look(table, gm, f"character-{table.act(gm, coming.request)}")


def foreign_characters(chance):
    path = chance.choice(sorted(Path(__file__).parent.glob("exchange/foreign/*.json")))
    game, data = "w5" if path.stem == "garou" else "mommyship", path.read_bytes()
    with borrowed(game) as (table, gm, _):
        value = foreign.open_json(data := damaged_json(chance, data))
        found = foreign.convert(table.find_game(game), value, len(data))
        foreign.check_arrival(table, gm, found)
        look(table, gm, f"character-{table.act(gm, Bring(found.who))}")


def _list(chance, damaged):
    with borrowed(chance.choice(GAMES)) as (table, gm, _):
        shelf, holders = chance.choice(lists_for(table, gm))
        place = find_list(table, gm, shelf.key, next(iter(holders), None))
        columns = columns_of(shelf.kind)[: chance.choice((1, 3, 99))]
        rows = [[column.heading for column in columns]]
        for name in ("Lamp", "Rope"):
            cells = [None] * 3 * len(columns) + [1, 2, pick(chance, NUMBERS, WORDS[3:])]
            rows.append([name, *(chance.choice(cells) for _ in columns[1:])])
        preview = preview_list(place, *damaged(rows))
        table.act(gm, preview.request(False))
        look(table, gm, next(iter(holders), None))


def csv_lists(chance):
    def damaged(rows):
        csv.writer(text := io.StringIO(), delimiter=chance.choice(",;\t")).writerows(rows)
        data = text.getvalue().encode(chance.choice(("utf-8", "utf-8", "utf-16")))
        return damaged_text(chance, data), chance.random() < 0.3

    _list(chance, damaged)


def xlsx_lists(chance):
    _list(chance, lambda rows: (damaged_zip(chance, workbook(Sheet=rows)), False))


def house_rules(chance):
    with borrowed(chance.choice(GAMES)) as (table, gm, _):
        world = Screen(table, gm, cards=0, buttons=False).world
        text = house_rules_file(world)
        lists = [each for each in world.game.tables if only_list(each)]
        if lists and chance.random() < 0.6:
            rows = chance.choice(lists)
            row = chance.choice(getattr(rows.of(world), only_list(rows)))
            field = chance.choice([*fields_of(type(row)), "removed"])
            text = (
                f'game = "{world.game.id}"\n[tables.{rows.id}.{json.dumps(row.key)}]\n{field} = 2'
            )
        rules = house_rules_in(damaged_toml(chance, text.encode()), world)
        table.act(gm, Act("house_rules", None, {"changes": json.dumps(rules), "afresh": True}))
        look(table, gm)


def scripts(chance):
    data = (EXAMPLES / chance.choice(GAMES) / "core-roll.toml").read_bytes()
    data = re.sub(rb"(?m)^#.*\n", b"", data)
    play_script(parse_script(text_of(damaged_toml(chance, data), "script")))


@cache
def _picture(format):
    image, exif = Image.radial_gradient("L").resize((24, 16)).convert("RGB"), Image.Exif()
    exif[0x112], exif[0x10F], exif[0x11A] = 6, "Camera", 72
    frames = {"save_all": True, "append_images": [image.rotate(90)]} if format != "JPEG" else {}
    image.save(out := io.BytesIO(), format, exif=exif, **frames)
    return out.getvalue()


def portraits(chance):
    data = bytearray(_picture(chance.choice(pictures.FORMATS)))
    data[chance.randrange(len(data))] = chance.randrange(256)
    pictures.redrawn(pick(chance, [bytes(data), torn(chance, data)]), chance.random() < 0.2)


@cache
def _backup():
    with TemporaryDirectory() as folder:
        backups.back_up(_ready("d6")[0].database, path := Path(folder, "backup"))
        return path.read_bytes()


def _changed_cell(chance, path):
    with closing(sqlite3.connect(path)) as db, db, suppress(sqlite3.Error):
        tables = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        name = pick(chance, tables, ["campaigns", "seats", "records", "entries"])
        column = chance.choice(db.execute(f"PRAGMA table_info({name})").fetchall())[1]
        (old,) = db.execute(f"SELECT {column} FROM {name}").fetchone() or ("",)
        worn = damaged_text(chance, str(old).encode()).decode(errors="replace")
        value = pick(chance, [worn], WORDS, NUMBERS[:8], [None, b"\xff"])
        changing = f"UPDATE {name} SET {column} = ? WHERE rowid = 1", [value]
        dropping = [f"DROP TABLE {name}"], [f"ALTER TABLE {name} DROP {column}"]
        db.execute(*pick(chance, [changing], [changing], dropping))


def backup_files(chance):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "backup")).write_bytes(data := _backup())
        if chance.random() < 0.5:
            _changed_cell(chance, path)
        else:
            used = [found.start() for found in re.finditer(rb"[^\0]", data)]
            worn = bytearray(data)
            for at in chance.sample(used, chance.choice((1, 5))):
                worn[at] = chance.randrange(256)
            path.write_bytes(pick(chance, [worn, worn, torn(chance, data)]))
        with backups.opened(path) as backup, closing(Database(Path(folder, "live"))) as live:
            for listed in backups.restore(table := Table(live), backup):
                look(table, Lobby(table).gm_of(listed.id))


READERS = {
    notation: 20,
    campaigns: 1,
    characters: 1,
    foreign_characters: 1,
    csv_lists: 1,
    xlsx_lists: 0.5,
    house_rules: 2,
    scripts: 1,
    portraits: 4,
    backup_files: 0.4,
}
"""Each with its share of the cases."""


class TooSlow(BaseException):
    pass


def _too_slow(*_):
    raise TooSlow(f"over {MOST_SECONDS} seconds")


def outcome(reader, seed):
    """ "taken", "refused" or else the fault."""
    signal.signal(signal.SIGPROF, _too_slow)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        reader(Random(seed))
    except Refusal as refusal:
        clear = re.fullmatch(r"([^\n\0]{15,1500}[.?]\n){1,6}", f"{refusal}\n")
        return "refused" if clear else f"an unclear refusal: {str(refusal)[:300]!r}"
    except (Exception, TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        *_, ours = (frame for frame in frames if re.search(r"/(astragal|tests)/", frame.filename))
        return f"{Path(ours.filename).name}:{ours.lineno} {error!r:.200}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "taken"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*")
    parser.add_argument("--cases", type=int, default=16)
    parser.add_argument("--seed", type=int, default=1)
    given, faults = parser.parse_args(), 0
    warnings.simplefilter("ignore")  # libraries remark on the damage
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    for reader, share in READERS.items():
        name, seen, slowest = reader.__name__, Counter(), 0
        if given.readers and name not in given.readers:
            continue
        for case in range(round(given.cases * share)):
            seed, began = f"{name} {given.seed} {case}", time.process_time()
            found = outcome(reader, seed)
            slowest = max(slowest, time.process_time() - began)
            if found not in ("taken", "refused"):
                faults += 1
                print(f"  {seed}: {found}", flush=True)
            seen[found] += 1
        print(f"{name}: {seen['taken']} taken, {seen['refused']} refused, slowest {slowest:.2f} s")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
