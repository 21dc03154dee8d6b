import os
import subprocess
import sys
from random import Random

import pytest

from astragal.dice.sources import RandomDice


@pytest.mark.parametrize(("low", "high"), [(1, 1), (-1, 1), (1, 8), (1, 20), (0, 99), (1, 10**30)])
def test_seeded_faces_are_the_standard_librarys(low, high):
    dice, random = RandomDice(7), Random(7)
    for _ in range(200):
        assert dice.face(low, high) == random.randint(low, high)


def test_a_die_with_no_faces_is_an_error():
    with pytest.raises(ValueError, match="No face"):
        RandomDice(0).face(1, 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_unseeded_rolls_repeat_neither_after_a_fork_nor_after_random_seed():
    code = """
import os, random, astragal
child = os.fork()
for _ in range(2):
    random.seed(1)
    os.write(1, b"%d " % astragal.roll("d" + "9" * 30).total)
if child:
    os.waitpid(child, 0)
"""
    assert len(set(subprocess.check_output([sys.executable, "-c", code]).split())) == 4
