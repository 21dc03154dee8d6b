"""What a release wrote opens whole in every later one.

Never save a released version's files again. If one fails here, give the changed record a version
and an upgrader, or the database a migration.
"""

import json
from contextlib import closing
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from astragal.cli import main
from astragal.dice.sources import RandomDice
from astragal.exchange.campaigns import import_campaign
from astragal.exchange.characters import arrival
from astragal.exchange.exports import campaign_file
from astragal.exchange.formats import VERSION
from astragal.exchange.opening import open_export
from astragal.rules.props import Countdown
from astragal.table import IN_MEMORY, Database, Lobby, Reply, Table, Undo
from astragal.table.reckoning import never
from astragal.table.taking import draft_id
from tests.databases import run_sql
from tests.exchange.evenings import GAMES
from tests.exchange.saving import SAVED

ARCHIVES = {f"{path.parent.name}/{path.stem}": path for path in sorted(SAVED.glob("*/*.zip"))}
MIGRATION = "SELECT version_num FROM alembic_version"


@pytest.fixture(params=ARCHIVES)
def saved(request, tmp_path):
    with ZipFile(ARCHIVES[request.param]) as zipped:
        zipped.extractall(tmp_path)
    return tmp_path


@pytest.fixture(params=["database", "export"])
def opened(request, saved):
    export = (saved / "campaign.json").read_bytes()
    next_steps = json.loads((saved / "next.json").read_bytes())
    path = saved / ("table.sqlite" if request.param == "database" else "new.sqlite")
    with closing(Database(path)) as database:
        table = Table(database, RandomDice(0))
        if request.param == "database":
            gm = Lobby(table).seat_for(next_steps["key"])
        else:
            gm = Lobby(table).gm_of(import_campaign(table, open_export(export)).id)
        yield SimpleNamespace(table=table, gm=gm, path=path, was=json.loads(export), **next_steps)


def lost(old, new, place="$"):
    """Where `new` lacks something of `old`. It may have more, and a record may be upgraded."""
    if isinstance(old, dict) and isinstance(new, dict):
        upgraded = "/" in str(old.get("type")) and old["type"] != new.get("type")
        for key in ["id"] if upgraded else old:
            yield from lost(old[key], new.get(key), f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, f"{place}[{number}]")
    elif old != new:
        yield place


def records_in(opened):
    with opened.table.reading(opened.gm.campaign) as campaign:
        return campaign.records


def passes_check(opened):
    return main(["check", "--database", str(opened.path)]) == 0


def test_it_opens_whole_resumes_and_undoes(opened):
    table, gm, was = opened.table, opened.gm, opened.was
    now = json.loads(campaign_file(table, gm.campaign).data)
    assert list(lost(was | {"version": VERSION}, now)) == []
    assert passes_check(opened)

    asked = next(each for each in table.questions(gm, never) if each.id == opened.question)
    assert asked.shape != "stuck"
    told = len(table.card(gm, asked.action).lines)
    table.act(gm, Reply(asked.id, opened.answer))
    assert asked.id not in [each.id for each in table.questions(gm, never)]
    assert len(table.card(gm, asked.action).lines) > told

    table.act(gm, Undo(asked.action))
    assert records_in(opened) == before(asked.action, was, table.find_game(was["game"]))
    assert years_go_by(opened)
    table.act(gm, Undo(opened.clock))
    assert not years_go_by(opened)
    assert passes_check(opened)


def before(action, export, game):
    """The records as the saved log has them just before the action began."""
    records = {}
    for entry in export["log"]:
        if entry["action"] == action:
            break
        for change in (event for event in entry.get("events", ()) if event["type"] == "change"):
            records[(change.get("after") or change["before"])["id"]] = change.get("after")
    return {id: game.codec.revive(data) for id, data in records.items() if data}


def years_go_by(opened):
    return any(
        isinstance(r, Countdown) and r.name == "Years go by" for r in records_in(opened).values()
    )


def test_its_character_can_be_imported(saved):
    data = (saved / "character.json").read_bytes()
    was = json.loads(data)
    with closing(Database(IN_MEMORY)) as database:
        table = Table(database)
        gm, _ = Lobby(table).create(was["game"], "Later")
        id = draft_id(table.act(gm, arrival(table, gm, open_export(data)).request))
        assert table.view(gm, buttons=False).records[id].name == was["character"]["name"]


@pytest.mark.parametrize("game", GAMES)
def test_the_present_formats_have_been_saved(game, tmp_path):
    Database(tmp_path / "new.sqlite").close()
    formats = []
    for archive in SAVED.glob(f"*/{game}.zip"):
        with ZipFile(archive) as zipped:
            migration = run_sql(zipped.extract("table.sqlite", tmp_path), MIGRATION)
            formats.append((migration, json.loads(zipped.read("campaign.json"))["version"]))
    present = run_sql(tmp_path / "new.sqlite", MIGRATION), VERSION
    assert present in formats, "Raise the version, and run python -m tests.exchange.saving."
