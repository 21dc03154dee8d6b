"""Each case through the rule functions that the table plays."""

from functools import partial
from operator import sub

import astragal
import astragal.analysis.sweeps
import astragal.api
from astragal.analysis.core_rolls import EmptyTable
from astragal.analysis.exact_fights import Chain
from astragal.analysis.fights import Fight
from astragal.analysis.odds import BUDGET
from astragal.analysis.policies import defaults
from astragal.analysis.solver import Solver
from astragal.analysis.world import World
from astragal.dice.notation import distribution
from astragal.games.d6.pools import successes
from astragal.games.d6.sheet import Member
from astragal.games.d6.tactics import D6Tactics
from astragal.rules.game import find_game

W5, D6, MOONS = map(find_game, ("w5", "d6", "moons"))
MOVE = {"modifier": 1, "world": True, "ride": True, "lean": True}


def core_roll(game, **inputs):
    return EmptyTable(game, game.rolls[0], {}).odds(inputs)


test = partial(core_roll, W5, harmful=False, reroll="none")


def grid():
    swept = astragal.sweep(
        "w5 test", pool=range(1, 21), rage=range(6), difficulty=range(1, 9), workers=1
    )
    return {tuple(cell.inputs.values()): cell.odds for cell in swept}


def solve(game, records, policy, rule, *args):
    world = World(game, {record.id: record for record in records}, "")
    return Solver(policy, True, BUDGET, True, True).solve_rule(world, rule, *args)


def margin():
    def contest(ctx):
        return ctx.judge(sub, (successes, "Ada", 12), (successes, "Bo", 10))

    return solve(D6, [], defaults, contest).weights


def duel():
    ada, bo = (
        Member(id=name, name=name, strength=dice, constitution=8)
        for name, dice in (("Ada", 12), ("Bo", 10))
    )
    tactics = D6Tactics(party=("Ada",), foes=("Bo",))
    endings = Chain(Fight("d6", "scene", (*D6.blank_table, ada, bo), tactics)).endings()
    return {ending.outcome: weight for ending, weight in endings.weights.items()}


def notation(dice):
    return distribution(dice, 5).weights


CASES = {
    "pool": [partial(test, pool=10, rage=3, difficulty=4)],
    "big pool": [partial(test, pool=20, rage=5, difficulty=4)],
    "failures": [partial(test, pool=10, rage=3, difficulty=4, reroll="failures")],
    "best": [partial(test, pool=10, rage=3, difficulty=4, reroll="best")],
    "small best": [partial(test, pool=4, rage=1, difficulty=5, reroll="best")],
    "grid": [grid],
    "margin": [margin],
    "duel": [duel],
    "move": [partial(core_roll, MOONS, **MOVE)],
    **{
        dice: [partial(notation, dice)]
        for dice in ("4d6kh3", "20d10kh5", "100d6", "10d6!", "50d20kh10")
    },
}
BY_NAME = {
    "pool": partial(astragal.odds, "w5 test", pool=10, rage=3, difficulty=4),
    "move": partial(astragal.odds, "moons move", **MOVE),
}
