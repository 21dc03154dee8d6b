"""--rules FILE."""

import pickle
from fractions import Fraction

import pytest

from astragal import api
from astragal.cli.subjects import house_in


@pytest.fixture
def strict(tmp_path):
    path = tmp_path / "strict.toml"
    path.write_text('game = "below"\n[rulings]\ntwo_always_wins = false\n')
    return path


def test_a_roll_and_its_odds(run, strict):
    line = "below check target=1 --json"
    assert run(f"odds {line}").json["odds"]["critical_success"] == "1/100"
    assert "critical_success" not in run(f"odds {line} --rules", strict).json["odds"]
    assert run(f"roll {line} --dice 1,1 --rules", strict).json["outcome"] == "failure"
    named = run(f"odds {line} rulings.two_always_wins=true --rules", strict)
    assert named.json["odds"]["critical_success"] == "1/100"


def test_a_sweep_and_its_workers(run, strict):
    cells = run("sweep below check target=1..2 --json --rules", strict).json["cells"]
    assert [cell["odds"].get("critical_success") for cell in cells] == [None, "1/100"]
    sent = pickle.loads(pickle.dumps(api.sweep_subject("below check", None, house_in(str(strict)))))
    assert sent.solver()({"target": 1})["failure"] == Fraction(99, 100)


def test_a_simulated_fight_uses_the_tables(run, tmp_path):
    path = tmp_path / "talons.toml"
    path.write_text(
        'game = "w5"\n[tables.natural_weapons]\n'
        'claws = { damage = 10, harm = "aggravated" }\nbite = { damage = 10 }\n'
    )
    line = "simulate w5 --fights 20 --seed 1 --workers 1 --json"
    usual, deadly = run(line).json, run(f"{line} --rules", path).json
    assert deadly["length"]["mean"] < usual["length"]["mean"]


def test_refusals(run, strict):
    run("odds d6 check pool=2 --rules", strict).assert_refused("“below”", "“d6”")
    run("odds 2d6 --rules", strict).assert_refused("leave them out of dice notation")
    run("sweep {n}d6 n=1 --rules", strict).assert_refused("leave them out of dice notation")
    run("odds d6 check pool=2 --rules nowhere.toml").assert_refused("cannot be read")
    strict.write_text('game = "below"\ntables.weapons.Clubb.dice = 3')
    run("odds below check target=1 --rules", strict).assert_refused("did you mean Club")
