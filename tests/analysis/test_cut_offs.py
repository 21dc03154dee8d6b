"""The toy game's `kindle` rolls until it is not a 6, three times at most. A 5 wins."""

from dataclasses import replace
from fractions import Fraction

import pytest

import astragal
from astragal.cli import main
from astragal.discord.figures import odds_in_words
from astragal.rules import Outcome
from astragal.rules.declarations import Mistake, check_whole
from tests.toy_game import GAME
from tests.toy_game.alone import kindle

# One way to win and four to lose, after no 6, one or two: 36 + 6 + 1 in 216 for each.
CHANCES = {"win": Fraction(43, 216), "lose": Fraction(172, 216), "beyond": Fraction(1, 216)}


@pytest.fixture(autouse=True)
def toy(install):
    install("lamplight", {"toy": "tests.toy_game:GAME"})


def test_odds_end_with_the_chance_past_the_cut_off():
    assert list(astragal.odds("toy kindle").items()) == list(CHANCES.items())


def test_a_sweep_has_a_column_for_it():
    swept = astragal.sweep("toy kindle", workers=1)
    assert swept[0].odds == CHANCES
    assert swept.to_csv(exact=True).split() == ["win,lose,beyond,out_of", "43,172,1,216"]
    headings, figures = swept.to_table().splitlines()[1:]
    assert headings.endswith("Past the cut-off") and figures.endswith("0.46%")


def test_the_terminal_and_discord_name_it(capsys):
    assert main(["odds", "toy", "kindle"]) == 0
    for shown in capsys.readouterr().out, odds_in_words("toy kindle"):
        assert "Past the cut-off 0.46%" in " ".join(shown.split())


def test_a_core_roll_cannot_take_its_key():
    far = replace(kindle, outcomes=(*kindle.outcomes, Outcome("beyond", "Far")))
    with pytest.raises(Mistake, match="rename that outcome of kindle"):
        check_whole(replace(GAME, rolls=(far,)))
