"""House rules as a file."""

import codecs
import random
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from astragal import Refusal
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.exports import campaign_file
from astragal.exchange.house_files import house_rules_file, house_rules_in
from astragal.exchange.opening import open_export
from astragal.rules.context import Records
from astragal.rules.fields import item_kinds
from astragal.rules.game import installed_games
from astragal.rules.house import changed_by, only_list
from astragal.table.house_rules import would_change
from tests.exchange.evenings import new_table
from tests.games.playing import GM, Playing, blank_world

SHIP = blank_world("mommyship")
HEAD = 'game = "mommyship"\n'
AWKWARD = 'a "b" \\ {0.x} {{7*7}} %s <i> \x7f ’ # ]] = 🎲'


def loaded(world, text):
    data = text if isinstance(text, bytes) else text.encode()
    changed = changed_by(world, house_rules_in(data, world), afresh=True)
    return Records(world.game, world.records | {new.id: new for _, new in changed}, "")


def edits(table, owner, chance):
    """One change to each field, as data."""
    for name, field in table.fields(owner).items():
        value = getattr(owner, name)
        if name in item_kinds(type(owner)):
            yield {name: {AWKWARD: {"added": True}}}
            for row in (*value[:1], *value[-2:-1]):
                yield from ({name: {row.key: edit}} for edit in edits(table, row, chance))
            yield from ({name: {row.key: {"removed": True}}} for row in value[-1:])
        elif isinstance(value, bool):
            yield {name: not value}
        elif isinstance(value, int):
            yield {name: value + (1 if value == owner.bounds(name)[0] else -1)}
        elif field.choices:
            picked = chance.choice(list(field.choices))
            yield {name: [picked] if isinstance(value, tuple) else picked}
        else:
            yield {name: "Plain"}
            yield {name: "1d10+2" if field.dice else f"{AWKWARD}\n{name}"}


@pytest.mark.parametrize("game", installed_games(), ids=lambda game: game.id)
def test_whatever_is_changed_is_saved_and_loaded_as_it_was(game):
    world, chance = blank_world(game.id), random.Random(1)
    everything = (game.ruling_table, *game.tables)
    for table in everything:
        for edit in edits(table, table.usual, chance):
            edit = edit.get(only_list(table), edit)
            data = {"rulings": edit} if table is everything[0] else {"tables": {table.id: edit}}
            with suppress(Refusal):
                [(_, new)] = changed_by(world, data, afresh=False)
                world = Records(game, world.records | {new.id: new}, "")
    assert all(table.of(world) != table.usual for table in everything)
    again = loaded(blank_world(game.id), house_rules_file(world))
    assert [table.of(again) for table in everything] == [table.of(world) for table in everything]
    usual = loaded(world, house_rules_file(blank_world(game.id)))
    assert all(table.of(usual) == table.usual for table in everything)


def test_a_file_changes_only_what_it_names():
    first = loaded(SHIP, HEAD + "rulings.pamphlets = 3\ntables.armor.Vest.ap = 9")
    text = HEAD + "rulings.d5_rounds_up = true\ntables.tools.Rebreather.price = 1"
    assert would_change(first, house_rules_in(text.encode(), first)) == {
        "Rulings": ["Each d5 rounds up"],
        "Tools": ["Rebreather: Price 500 → 1"],
    }


CLEAN = HEAD + "[rulings]\npamphlets = 50\nd5_rounds_up = true\n[tables.armor.Vest]\nap = 9\n"


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.upper().replace("TRUE", "true").encode(),
        CLEAN.replace("50", '"50"').replace("true", '"Yes"').replace("9", "9.0").encode(),
        CLEAN.replace("d5_rounds_up", "d5-rounds-up").replace("\n", "\n\xa0\xa0").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
    ],
)
def test_as_people_write_it(data):
    assert would_change(SHIP, house_rules_in(data, SHIP)) == {
        "Rulings": ["Each d5 rounds up", "Percent of trinkets that are pamphlets 17 → 50"],
        "Armor": ["Vest: AP 4 → 9"],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[rulings]", 'begin it with the line game = "mommyship"'),
        ('game = "w5"', "for “w5”, and this game is Mommyship"),
        (HEAD + "version = 2", "newer Astragal"),
        (HEAD + "[ruling]", "did you mean rulings?"),
        (HEAD + "pamphlets = 2", "move it under [rulings]"),
        (HEAD + "rulings.pamflets = 2", "did you mean pamphlets?"),
        (HEAD + "rulings.pamphlets = 101", "from 0 to 100, not “101”"),
        (HEAD + "rulings.pamphlets = 1.5", "whole number"),
        (HEAD + "rulings.pamphlets = true", "whole number"),
        (HEAD + "rulings.pamphlets = [1]", "cannot be a list"),
        (HEAD + "rulings.pamphlets = 1\nrulings.Pamphlets = 2", "twice"),
        (HEAD + "rulings.pamphlets = 1\nrulings.pamphlets = 2", "twice"),
        (HEAD + "rulings.d5_rounds_up = 3", "true or false"),
        (HEAD + "rulings = 3", "stands where a section should"),
        (HEAD + "[tables.panik]", "did you mean panic?"),
        (HEAD + "[[tables.panic]]", "In Panic: A list stands"),
        (HEAD + "tables.armor.Vets.ap = 1", "did you mean Vest"),
        (HEAD + "tables.armor.Vest.prise = 1", "In Armor, “Vest”: There is no key called"),
        (HEAD + "tables.armor.Vest.id = 'x'", "no key called “id”"),
        (HEAD + "tables.armor.Vest.added = true", "has that row already"),
        (HEAD + "tables.armor.Vest.name = 1979-05-27", "must be text"),
        (HEAD + "tables.armor.Vest.ap = 1\ntables.armor.vest.ap = 2", "twice"),
        (HEAD + "tables.panic.Nervous.relief = \"__import__('os')\"", "cannot be rolled"),
        (HEAD + "x = “y”", "curly quotes"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        house_rules_in(text.encode(), SHIP)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * 1_000_001, "larger than 1 MB"),
        ("a = [" + "1," * 400_000 + "]", "over 50,000 keys and values"),
        ("a = " + "[" * 41, "over 40 deep"),
        ("a = " + "{b = " * 41, "over 40 deep"),
        ("a" + ' . "b"' * 41 + " = 1", "over 40 deep"),
        ("[a" + ".b" * 41 + "]", "over 40 deep"),
        ("a = 0x" + "f" * 5000, "a number too long"),
    ],
    ids=range(7),
)
def test_a_file_past_a_limit_is_refused_before_it_is_parsed(text, message, monkeypatch):
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(Refusal, match=message):
        house_rules_in(text.encode(), SHIP)


def test_brackets_and_dots_in_text_are_no_nesting():
    words = "[." * 60
    text = f'{HEAD}# {words}\ntables.panic.Nervous.text = """{words}"""'
    assert loaded(SHIP, text).records["table-panic"].at(2).text == words


def test_the_manuals_file_loads_and_it_lists_every_table():
    page = (Path(__file__).parents[2] / "docs" / "house-rules.md").read_text(encoding="utf-8")
    [text] = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert loaded(SHIP, text).records["table-death"].at(6).name == "Comatose"
    for game in installed_games():
        [line] = (line for line in page.splitlines() if line.startswith(f"| {game.name} | `"))
        assert {t.id for t in game.tables if t.group == "Tables"} <= {*re.findall(r"`(\w+)`", line)}


def test_a_campaigns_export_carries_its_tables():
    ours, theirs = Playing("mommyship"), new_table()
    ours.house(death={"Comatose": {"faces": "3-7"}, "Dead": {"faces": "8-9"}})
    data = campaign_file(ours.table, ours.seat(GM).campaign).data
    with theirs.reading(import_campaign(theirs, open_export(data)).id) as campaign:
        assert campaign.records["table-death"].at(7).name == "Comatose"
