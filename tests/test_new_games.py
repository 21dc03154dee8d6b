"""A game installed beside Astragal: the example, the least that one can be, and broken ones."""

import json
import re
import runpy
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from pathlib import Path

import pytest

from astragal.cli import main
from astragal.rules.game import broken_games, installed_games
from astragal.table import Act, Lobby, Take
from astragal.table.taking import draft_id
from astragal.testing import CHECKS, explore
from tests.conftest import SKERRY
from tests.games.playing import Playing, consequences, outcomes
from tests.web.test_http import Site

FILES = [p for p in sorted(SKERRY.rglob("*")) if p.suffix in (".py", ".toml")]
LEAST = """
from pathlib import Path
from typing import Annotated

from astragal.rules import Character, Context, Field, Game, Item, Number, action

class Cat(Character, tag="cat/1", frozen=True, kw_only=True):
    lives: Annotated[int, Field("Lives", 0, 9, worse="down")] = 9
    toys: Annotated[tuple[Item, ...], Field("Toys")] = ()

@action("Leap")
def leap(ctx: Context, me: Cat, *, feet: Annotated[int, Number("Feet", 1, 6)] = 3) -> None:
    ctx.add(me, lives=-(ctx.total("1d6") < feet))

GAME = Game(
    id="cats", name="Cats", tagline="Leap.", folder=Path(__file__).parent,
    records=(Cat,), actions=(leap,),
)
"""


def cats(install, old="", new="", **files):
    assert old in LEAST
    named = {f"cats/{name}.toml": text for name, text in files.items()}
    install("cats", {"cats": "cats:GAME"}, {"cats/__init__.py": LEAST.replace(old, new), **named})


def as_host(site, path):
    return site.client.get(path, headers={"Cookie": f"astragal_host={site.host}"})


def test_the_manual_shows_every_file_of_the_example_as_it_is():
    page = (Path(__file__).parents[1] / "docs" / "writing-a-game.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"(?ms)^`([\w/.]+)`\n\n```\w+\n(.*?)^```", page))
    assert shown == {p.relative_to(SKERRY).as_posix(): p.read_text("utf-8") for p in FILES}
    assert sum(text.count("\n") for text in shown.values()) < 200


def test_the_examples_own_tests_pass(skerry):
    theirs = runpy.run_path(str(SKERRY / "test_skerry.py"))
    theirs["test_two_dice_miss_a_swell_of_1_only_if_both_slip"]()
    tour = explore(skerry)
    for check in CHECKS:
        check(tour)


def test_the_harness_imports_no_tool_of_ours():
    tools = {"pytest", "hypothesis", "playwright", "icepool", "d20", "httpx2", "discord"}
    code = f"import sys, astragal.testing; sys.exit(bool({tools} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_example_has_the_commands(skerry, capsys):
    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    assert "Skerry Post" in run("games") and "rulings.pull=2" in run("games skerry")
    assert json.loads(run("roll skerry row oars=2 --dice 4,6 --json"))["outcome"] == "lands"
    assert json.loads(run("odds skerry row oars=4 --json"))["odds"]["lands"] == "11/16"
    cells = json.loads(run("sweep skerry row oars=1..3 swell=1 --json"))["cells"]
    assert [cell["odds"]["lands"] for cell in cells] == ["1/2", "3/4", "7/8"]


def test_the_example_has_odds_advice_and_house_rules(skerry):
    table = Playing("skerry")
    table.edit("tor", water=2)
    forecast = table.all_the_odds("tor", "row", swell=2)
    assert outcomes(forecast)["lands"] == Fraction(1, 2)
    assert consequences(forecast)["Swamped"] == Fraction(1, 2) * Fraction(1, 6)
    table.act("tor", "row", swell=2, dice=[5, 1, 1])
    assert {answer: odds.least for answer, odds in table.options("tor").items()} == {
        "pull": Fraction(3, 4),
        "stop": 0,
    }
    table.edit("rulings", pull=3)
    table.house(mishaps={"Lost in the fog": {"water": 2}})
    assert table.options("tor")["pull"].least == Fraction(7, 8)
    table.answer("tor", "pull", dice=[1, 2, 3, 1])
    assert (table["tor"].breath, table["tor"].water) == (2, 4)


def test_the_example_has_a_look_a_sheet_and_the_lab(skerry, tmp_path):
    site = Site(tmp_path / "table.sqlite", "skerry")
    assert re.search(r'aria-label="Skerry Post">\s*<svg class="art"', as_host(site, "/").text)
    assert "[data-game=skerry]" in site.client.get("/static/games/skerry/theme.css").text
    id, cookie = site.cookie(site.join("Ana", "inga"))
    page = site.client.get(f"/seat/{id}", headers=cookie).text
    assert all(words in page for words in ("The Puffin", "Breath <b>2</b>", "Oars", "Bail"))
    assert "Onto the rocks" in site.client.get(f"/seat/{id}/why?rule=SK-3", headers=cookie).text
    with site.client:
        assert "68.8" in site.client.get("/lab?a=skerry+row&a.oars=4&a.swell=2").text


def test_one_module_is_enough(install, tmp_path):
    cats(install)
    site = Site(tmp_path / "table.sqlite", "cats")
    for key in (site.gm, site.join("Ana", "cat"), site.join("Ben", "new")):
        id, cookie = site.cookie(key)
        page = site.client.get(f"/seat/{id}", headers=cookie).text
        assert "Lives <b>9</b>" in page
    assert "Toys" in page and "Finish" in page


@pytest.mark.parametrize(
    ("old", "new", "files", "message"),
    [
        ("from typing", "import yarn\nfrom typing", {}, "named 'yarn' (__init__.py, line 3)"),
        ("from typing", "raise SystemExit(3)\nfrom typing", {}, "SystemExit: 3"),
        ("def leap(", "def leap((", {}, "SyntaxError"),
        ("GAME = Game(", "GAME = dict(", {}, "its entry point, cats:GAME, is not a Game"),
        ('id="cats"', 'id="dogs"', {}, "give it and its entry point the same name"),
        ('@action("Leap")', "", {}, "leap cannot be among its actions; decorate it with @action"),
        ("(leap,)", "(leap)", {}, "one alone needs a comma"),
        ("(leap,)", "(leap, leap)", {}, "2 of its actions are called 'leap'"),
        ("(leap,)", "(), rolls=(leap,)", {}, "the core roll leap has no outcomes"),
        ('tag="cat/1", ', "", {}, 'Cat needs a tag with a name and a version, like "claim/1"'),
        ("me: Cat, *,", "me: Cat,", {}, "inputs go after a *"),
        ("me: Cat", "me", {}, "must be its actor"),
        ('Annotated[int, Number("Feet", 1, 6)]', "int", {}, "Input feet of leap needs"),
        ('"Leap")', '"Leap", rules=("C-1",))', {}, "it cites C-1, which reference.toml lacks"),
        ("] = 9", "] = 10", {}, "Lives cannot be 10"),
        ("] = ()", "] = []", {}, "Cat holds a list, set or dict; use a tuple"),
        ("", "", {"ready": "record = ["}, "in ready.toml, "),
        ("", "", {"ready": '[[record]]\ntype = "cot"'}, "no type of record “cot”"),
        ("", "", {"reference": '[C-1]\ntitle = "x"'}, "in reference.toml, Object missing"),
    ],
)
def test_a_mistake_is_named_and_the_other_games_load(install, old, new, files, message):
    usual = [game.id for game in installed_games()]
    cats(install, old, new, **files)
    [reason] = broken_games()
    assert reason.startswith("The game “cats” cannot be loaded: ") and message in reason
    assert [game.id for game in installed_games()] == usual


def test_a_game_that_breaks_leaves_the_rest_of_the_server_working(install, tmp_path, capsys):
    cats(install, "def leap(", "def leap((")
    site = Site(tmp_path / "table.sqlite", "d6")
    lobby = Lobby(site.table)
    stranded, key = lobby.try_it("mommyship")
    site.table.act(stranded, Act("edit", "settings", {"field": "answer_hours", "value": "1"}))
    draft = draft_id(site.table.act(stranded, Take("new")))
    site.table.act(stranded, Act("pick_class", draft, {"calling": "Marine"}))
    with site.table.database.writing() as db:
        db.exec_driver_sql("update campaigns set game = 'cats' where game = 'mommyship'")

    id, cookie = site.cookie(site.gm)
    both = {"Cookie": f"{cookie['Cookie']}; astragal_seat_{stranded.id}={key}"}
    both["Cookie"] += f"; astragal_host={site.host}"
    for path in (f"/seat/{id}", f"/seat/{id}/exchange"):
        assert site.client.get(path, headers=both).status_code == 200
    for path in ("/", f"/seat/{stranded.id}"):
        assert "The game “cats” cannot be loaded" in site.client.get(path, headers=both).text
    site.table.clock = lambda: datetime.now(UTC) + timedelta(hours=2)
    site.table.expire()

    assert main(["games"]) == 0
    out, err = capsys.readouterr()
    assert "Mommyship" in out and "SyntaxError" in err
    assert main(["odds", "cats", "leap"]) == 2
