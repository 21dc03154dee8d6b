from fractions import Fraction

import pytest
from skerry import GAME

import astragal
from astragal.testing import CHECKS, explore


def test_two_dice_miss_a_swell_of_1_only_if_both_slip():
    assert astragal.odds("skerry row", oars=2, swell=1)["turns_back"] == Fraction(1, 4)


@pytest.mark.parametrize("check", CHECKS)
def test_the_harness(check):
    check(explore(GAME))
