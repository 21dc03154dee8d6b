import csv
import io
import json
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from itertools import count, product
from multiprocessing import get_context

import psutil
import pytest

import astragal
from astragal.analysis import sweeps, workers
from astragal.analysis.house_rules import cited_by, house_rules
from astragal.analysis.subjects import RollSubject
from astragal.analysis.swept import Cell, Sweep
from astragal.rules.game import installed_games

GRID = {"pool": range(1, 6), "rage": [2, 0], "difficulty": "1..3", "harmful": "all"}


def table(text):
    return list(csv.reader(io.StringIO(text)))


def test_a_core_roll_over_a_range():
    """D6-02: each die succeeds one time in three."""
    swept = astragal.sweep("d6 check", pool=range(1, 9))
    assert [(cell.inputs, cell.odds["failure"]) for cell in swept] == [
        ({"pool": n}, Fraction(2, 3) ** n) for n in range(1, 9)
    ]


def test_each_cell_is_what_odds_gives_and_the_first_input_changes_slowest():
    swept = astragal.sweep("w5 test", **GRID, reroll=["none", "best"])
    order = product(range(1, 6), (2, 0), (1, 2, 3), (False, True), ("none", "best"))
    assert [tuple(cell.inputs.values()) for cell in swept] == list(order)
    for inputs, odds in swept:
        assert list(odds.items()) == list(astragal.odds("w5 test", **inputs).items())


def test_notation_with_numbers_that_vary():
    swept = astragal.sweep("{N}d4kh1 + {bonus} >= 3", n=[1, 2, 3], bonus="-1..0")
    assert [cell.odds[1] for cell in swept] == [
        1 - Fraction(2 - bonus, 4) ** n for n in (1, 2, 3) for bonus in (-1, 0)
    ]
    assert astragal.sweep("{d6,d{sides}}kh1", sides=1)[0].odds == astragal.odds("d6")
    assert astragal.sweep("{dF}kh1")[0].odds == astragal.odds("dF")
    assert max(astragal.sweep("d{s}!", s=6, depth=1)[0].odds) == 12


def test_house_rules_change_sweeps_odds_and_rolls():
    """BE-R1: two 1s are one roll in a hundred."""
    swept = astragal.sweep("below check", target=1, rulings={"two_always_wins": [True, False]})
    assert [cell.odds.get("critical_success", 0) for cell in swept] == [Fraction(1, 100), 0]
    for inputs, odds in swept:
        assert astragal.odds("below check", **inputs) == odds
    off = {"target": 1, "rulings": {"two_always_wins": False}}
    assert astragal.odds("below check", **off) == swept[1].odds
    assert astragal.roll("below check", dice=[1, 1], **off).outcome == "failure"


@pytest.mark.parametrize("game", installed_games(), ids=lambda game: game.id)
def test_a_roll_cites_every_house_rule_that_changes_it(game):
    """The lab offers only those."""
    for action in game.rolls:
        subject = RollSubject(game, action)
        low = {n: list(p.input.possible()[:2]) for n, p in action.parameters.items()}
        low |= {"modifier": [0]} if "modifier" in low else {}  # at its lowest, nothing tells
        usual = [cell.odds for cell in sweeps.sweep(subject, low, workers=1)]
        changing = [
            name
            for name, rule in house_rules(game).items()
            for other in [next(v for v in rule.input.possible() if v != rule.default)]
            if [c.odds for c in sweeps.sweep(subject, low | {name: other}, workers=1)] != usual
        ]
        assert changing == cited_by(game, action)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ThreadPoolExecutor(3),
        lambda: ProcessPoolExecutor(1, get_context("spawn")),
        lambda: workers.Workers(2),
    ],
    ids=["threads", "processes", "workers"],
)
def test_any_executor_gives_the_same(make):
    with make() as executor:
        for what, inputs in ("w5 test", GRID), ("{n}d6kh2", {"n": range(2, 5)}):
            there = astragal.sweep(what, executor=executor, **inputs)
            assert there.to_json() == astragal.sweep(what, workers=1, **inputs).to_json()
        with pytest.raises(astragal.Refusal, match=r"^At n=0 m=0: .*zero"):
            astragal.sweep("d6/{n}+{m}", n=range(-20, 20), m=range(3), executor=executor)


def test_a_long_sweep_moves_to_the_workers_and_leaves_none_behind(monkeypatch):
    alone, before = astragal.sweep("w5 test", workers=1, **GRID), psutil.Process().children()
    monkeypatch.setattr(sweeps, "START_UP", 0)
    seen = set()

    def watch(*_):
        seen.update(psutil.Process().children())

    subject = astragal.api.sweep_subject("w5 test", None)
    assert sweeps.sweep(subject, GRID, workers=2, progress=watch) == alone
    started = seen - set(before)
    assert len(started) == 2
    assert not any(child.is_running() for child in started)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-2..1", (-2, -1, 0, 1)),
        ("−2 .. −1", (-2, -1)),
        ("0..11:5", (0, 5, 10)),
        ("7, 1..2,+4,", (7, 1, 2, 4)),
        ("ALL", tuple(range(-20, 21))),
    ],
)
def test_ways_to_write_values(text, values):
    assert astragal.sweep("moons move", modifier=text).axes == {"modifier": values}


@pytest.mark.parametrize(
    ("what", "given", "words"),
    [
        ("d6 check", {"pool": "1-10"}, r"write 1\.\.10"),
        ("d6 check", {"pool": "1..."}, "not a range"),
        ("d6 check", {"pool": "9..1"}, r"backwards; write 1\.\.9"),
        ("d6 check", {"pool": "1..9:0"}, "step of 1 or more"),
        ("d6 check", {"pool": range(5, 1)}, "no values"),
        ("d6 check", {"pool": ","}, "no values"),
        ("d6 check", {"pool": range(199, 203)}, "0 to 200, not “201”"),
        ("d6 check", {"pool": [1, 2.5]}, "whole number"),
        ("d6 check", {"pool": None}, "whole number"),
        ("d6 check", {"pool": "1..3,2"}, "twice"),
        ("d6 check", {"pool": {1, 2}}, "give a list"),
        ("d6 check", {"pool": count()}, "more than 100,000 values"),
        ("d6 check", {"pol": 1}, "did you mean pool"),
        ("d6 check", {"need": 1}, "needs pool"),
        ("d6 check", {"pool": 1, "depth": 2}, "Depth is for"),
        ("d6 check", {"pool": 1, "rulings": {"unarmd": 1}}, "did you mean unarmed"),
        ("d6 check", {"pool": 1, "rulings": {"unarmed": 6}}, "0 to 5"),
        ("d6 check", {"pool": 1, "rulings": "unarmed"}, "rulings.NAME=VALUE"),
        ("d6 check", {"pool": 1, "rulings": {"half": 1}, "rulings.half": 2}, "twice"),
        ("d6 check", {"pool": 1, "executor": 4}, "concurrent.futures"),
        ("d6 check", {"pool": 1, "workers": 0}, "1 to 1,024"),
        ("d6 chek", {"pool": 1}, "did you mean check"),
        ("{a}+{b}", {"a": "1..1000", "b": "1..1000"}, "1,000 × 1,000 = 1,000,000 cells"),
        ("{n}d6", {}, "needs n"),
        ("{n}d6", {"m": 1}, "no place for “m”; give {n}"),
        ("3d6", {"n": 1}, "in braces"),
        ("1{n}d6", {"n": 2}, "At n=2"),
        ("{n}{n}d6", {"n": 2}, "At n=2"),
        (None, {}, "must be text"),
    ],
)
def test_bad_sweeps_are_refused(what, given, words):
    with pytest.raises(astragal.Refusal, match=words):
        astragal.sweep(what, **given)


def test_a_sweep_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(sweeps, "MOST_CHANCES", 54)
    assert len(astragal.sweep("d{s}", s="1..9")) == 9
    with pytest.raises(astragal.Refusal, match="more than 54 chances"):
        astragal.sweep("d{s}", s="1..10")


def test_csv_and_json():
    pools = astragal.sweep("d6 check", pool=[0, 2])
    assert table(pools.to_csv()) == [
        ["pool", "success", "failure"],
        ["0", "0.0", "1.0"],
        ["2", str(5 / 9), str(4 / 9)],
    ]
    assert table(pools.to_csv(exact=True))[::2] == [
        ["pool", "success", "failure", "out_of"],
        ["2", "5", "4", "9"],
    ]
    assert json.loads(pools.to_json())["cells"][1] == {
        "inputs": {"pool": 2},
        "odds": {"success": "5/9", "failure": "4/9"},
    }
    assert astragal.sweep("2d2+{n}", n=-4).to_csv(exact=True) == (
        "n,total,chance,at_least,out_of\n-4,-2,1,4,4\n-4,-1,2,3,4\n-4,0,1,1,4\n"
    )


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "\r=1"])
def test_no_csv_cell_can_run_as_a_formula(text):
    """Another game's choices can be any text."""
    subject = astragal.api.sweep_subject("d6 check", None)
    swept = Sweep(subject, {text: (text,)}, [Cell({text: text}, {"success": Fraction(1)})])
    assert [row[0][0] for row in table(swept.to_csv())] == ["'", "'"]
