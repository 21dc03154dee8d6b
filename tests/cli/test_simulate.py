import re
import sqlite3
from contextlib import closing
from fractions import Fraction

import psutil
import pytest

from astragal.cli import simulating
from astragal.rules.game import game_ids
from astragal.table import Act, Database, Lobby, Table, database

DUEL = """
game = "d6"
table = "empty"
rulings.base_hp = 0
record = [
    { type = "member", id = "ivo", name = "Ivo" },
    { type = "member", id = "rat", name = "Rat", foe = true },
]
"""
WOUND = """
[[step]]
act = "deal_damage"
inputs = { who = ["%s"], damage = 1 }
"""


@pytest.fixture(autouse=True)
def usual_database(tmp_path, monkeypatch):
    path = tmp_path / "my tables #1?" / "astragal.sqlite"
    monkeypatch.setattr(database, "default_path", lambda: path)
    return path


@pytest.fixture
def last_blow(tmp_path):
    """One die each and 1 HP left: a blow lands with chance 1/3 × 2/3, so the first to strike wins
    with chance 1 / (1 + 7/9)."""
    path = tmp_path / "duel.toml"
    path.write_text(DUEL + WOUND % "ivo" + WOUND % "rat")
    return path


def test_a_scripts_end_is_solved_exactly(run, last_blow):
    found = run("simulate --workers 1 --json", last_blow).json
    assert (found["exact"], found["fights"], found["seed"]) == (True, 0, None)
    assert found["outcomes"]["party"]["fraction"] == "9/16"
    assert found["party"][0]["how"]["Down"]["fraction"] == "7/16"
    ends = 1 - Fraction(7, 9) ** 2
    assert found["length"]["mean"] == pytest.approx(1 / ends)
    assert found["length"]["deviation"] == pytest.approx((1 - ends) ** 0.5 / ends, rel=1e-5)

    out = run("simulate --workers 1 first=foes", last_blow).out
    assert "The foes win about 6 times in 10." in out
    assert re.search(r"The party wins +43\.75%  █{9}\n", out)
    assert "2.5 rounds on average, and usually 1 to 6 rounds" in out
    assert "The foes go first." in out
    assert "Exact" in out


def test_the_seed_that_is_shown_repeats_a_sample_on_any_workers(run, last_blow):
    first = run("simulate --sample --workers 2", last_blow).out
    seed = re.search(r"1,000 fights; --seed (\d+) ", first)[1]
    assert run(f"simulate --sample --workers 1 --seed {seed}", last_blow).out == first
    chance, low, high = re.search(r"wins +(\S+)% +(\S+)% to (\S+)%", first).groups()
    assert 48 < float(chance) < 65
    assert float(high) - float(low) == pytest.approx(6.1, abs=0.3)


@pytest.mark.parametrize("game", game_ids())
def test_each_games_ready_table(run, game):
    found = run(f"simulate {game} --sample --fights 10 --workers 1 --json").json
    assert (found["fights"], len(found["party"])) == (10, 6)
    assert sum(each["chance"] for each in found["outcomes"].values()) == pytest.approx(1)
    assert found["tactics"]


def test_sides_counts_and_house_rules(run):
    line = "simulate d6 --party 'brother ansel' --foes 'hound:2, Brack' --sample --fights 50"
    usual = run(f"{line} --seed 1 --workers 1 --json").json
    assert [who["name"] for who in usual["foes"]] == [
        "Gate Hound",
        "Gate Hound 2",
        "Sergeant Brack",
    ]
    tough = run(f"{line} --seed 1 --workers 1 --json rulings.base_hp=20").json
    assert tough["length"]["mean"] > 1.5 * usual["length"]["mean"]


def test_a_campaign_is_read_and_not_changed(run, usual_database):
    run("simulate Friday").assert_refused("no game, script or campaign")
    assert not usual_database.parent.exists()
    with closing(Database()) as open:
        table = Table(open)
        gm, _ = Lobby(table).create("d6", "Friday night")
        for who, hidden in (("osric", False), ("hound", True)):
            table.act(gm, Act("add_character", inputs={"character": who, "hidden": hidden}))
        beside_a_server = run("simulate friday NIGHT --workers 1 --json").json
    assert [who["name"] for who in beside_a_server["foes"]] == ["Gate Hound"]
    before = usual_database.read_bytes()
    line = f"simulate {gm.campaign} --scene 'first scene' --workers 1 --json --database"
    assert run(line, usual_database).json == beside_a_server
    assert usual_database.read_bytes() == before

    run("simulate 'Fridy night'").assert_refused("did you mean Friday night")
    run("simulate 'Friday night' --scene Docks").assert_refused("no scene “Docks”")
    with closing(Database()) as open:
        Lobby(Table(open)).create("w5", "Friday night")
    run("simulate 'Friday night'").assert_refused("2 campaigns", gm.campaign)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE alembic_version SET version_num = 'future'", "newer"),
        ("DELETE FROM alembic_version", "older"),
        ("DROP TABLE campaigns", "belongs to another program"),
    ],
)
def test_a_database_of_another_version_is_left_alone(run, usual_database, change, words):
    Database().close()
    with closing(sqlite3.connect(usual_database)) as db, db:
        db.execute(change)
    before = usual_database.read_bytes()
    run("simulate Friday").assert_refused(words)
    assert usual_database.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "nothing to simulate"),
        ("w6", "no game, script or campaign"),
        ("gone.toml", "cannot be read"),
        ("x --database gone.sqlite", "There is no database at"),
        ("d6 --foes hound sergeant", "join names with commas"),
        ("d6 --foes hound:0", "no foes"),
        ("d6 --foes hound:2.5", "whole number"),
        ("d6 --party ''", "No one is in the party"),
        ("d6 foes=hound", "write --foes"),
        ("d6 frist=foes", "did you mean first"),
        ("d6 first=", "choose party or foes"),
        ("d6 aim=focus aim=spread", "twice"),
        ("d6 rulings.luck=1", "house rule"),
        ("d6 --fights 0", "1 to 1,000,000"),
        ("moons --foes okafor", "has no foes"),
    ],
)
def test_refusals(run, line, words):
    run(f"simulate {line}").assert_refused(words)


def test_a_script_that_fails_is_not_simulated(run, last_blow):
    last_blow.write_text(DUEL + "[[step]]\nexpect.records.ivo.strength = 9")
    run("simulate", last_blow).assert_refused("step 1")


def test_an_interrupt_prints_nothing_and_leaves_no_worker(run, monkeypatch):
    def interrupted(fight, fights, seed, executor, progress, exact):
        executor.submit(int).result()
        assert set(psutil.Process().children()) - before
        raise KeyboardInterrupt

    before = set(psutil.Process().children())
    monkeypatch.setattr(simulating, "simulate", interrupted)
    result = run("simulate d6 --workers 2")
    assert (result.status, result.out, result.err) == (130, "", "")
    assert not set(psutil.Process().children()) - before
