"""A throw weighed as a whole, against a run of the rule for every way that its dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest

import astragal
from astragal.analysis.branching import Did
from astragal.analysis.graph import best, results
from astragal.analysis.policies import POLICIES
from astragal.analysis.solver import Solver
from astragal.analysis.world import World
from astragal.dice.pools import Die, counts
from astragal.dice.throws import Totals, added
from astragal.games.w5 import GAME
from astragal.games.w5.rolling import Hand, throw
from astragal.games.w5.sheet import Garou


def solved(hand, policy, merge, need):
    world = World(GAME, {record.id: record for record in (GAME.rulings(), hand.who)}, "")
    node = Solver(POLICIES[policy], True, 10**6, merge, True).solve_rule(world, throw, hand)
    facts = {end: (end.result, True) if type(end) is Did else (end, False) for end in results(node)}
    sign = -1 if hand.wants == "failure" else 1
    worth = {end: sign * (score.successes >= need) for end, (score, _) in facts.items()}
    return {facts[end]: chance for end, chance in best(node, worth).fractions().items()}


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("seed", range(8))
def test_the_short_cut_gives_the_same_scores_and_spends_the_same(policy, seed):
    random = Random(seed)
    spent = {"willpower_aggravated": 9} if seed == 7 else {}
    hand = Hand(
        Garou(id="ada", **spent),
        ordinary=random.randint(seed % 2 == 0, 2),
        rage=random.randint(seed % 2, 2),
        harmful=random.random() < 0.5,
        reroll=seed != 6,
        wants=random.choice(["success", "failure"]),
    )
    need = random.randint(1, 5)
    assert solved(hand, policy, True, need) == solved(hand, policy, False, need)


def test_rerolling_the_failures_matches_a_count_of_faces():
    """Three ordinary dice and one Rage die, which cannot be rerolled on a 1 or 2."""
    kinds = {1: 2, 3: 3, 6: 4, 10: 1}
    wins = Counter()
    for first, again in product(product(kinds, repeat=4), product(kinds, repeat=3)):
        failed = [at for at, face in enumerate(first) if face < 6 and (at, face) != (3, 1)][:3]
        faces = list(first)
        for at, face in zip(failed, again, strict=False):
            faces[at] = face
        weight = 1
        for face in first + again:
            weight *= kinds[face]
        wins[sum(face >= 6 for face in faces) + faces.count(10) // 2 * 2 >= 5] += weight
    odds = astragal.odds("w5 test", pool=4, rage=1, difficulty=5, reroll="failures")
    assert odds["critical_win"] == Fraction(wins[True], 10**7) < Fraction(1157593, 10**7)


def test_a_roll_rerolls_ordinary_failures_before_rage_dice():
    dice = [2, 7, 3, 4, 5, 8, 9, 10]
    rolled = astragal.roll("w5 test", dice, pool=5, rage=2, difficulty=4, reroll="failures")
    assert rolled.outcome == "win"
    assert rolled.lines[-2].headline == "4 successes"


@pytest.mark.parametrize("classes", [(2, 3, 1), (0, 6, 0), (6, 0, 0)])
def test_one_class_is_counted_as_its_tallies_would_be(classes):
    die = Die(6, **dict(zip(("hit", "miss", "other"), classes, strict=True)))
    hits = Counter(
        sum(face <= classes[0] for face in faces) for faces in product(range(1, 7), repeat=3)
    )
    assert counts(die, 3, "hit").weights == hits


@pytest.mark.parametrize(
    "read",
    [
        lambda hit, skull: -1 if skull >= 2 else hit,
        lambda hit, skull: hit if skull < 3 else 0,
        lambda hit, skull: -1 if skull > 2 else hit * (skull <= 1),
        lambda hit, skull: -1 if skull > 2 else hit if hit < 3 else hit + (skull > 0),
        lambda hit, skull: hit + (skull == 1),
        lambda hit, skull: hit - skull,
        lambda hit, skull: (hit > skull, hit >= skull),
        lambda hit, skull: (hit + 1, skull),
        lambda hit, skull: skull,
    ],
)
def test_totals_are_merged_only_where_a_rule_cannot_tell_them_apart(read):
    plain, cursed = Die(3, miss=2, hit=1), Die(4, skull=1, miss=1, hit=2)
    wanted = Counter(
        read((first + second).count("h"), second.count("s"))
        for first in product("mmh", repeat=2)
        for second in product("smhh", repeat=3)
    )
    odds = Totals(((plain, 2), (cursed, 3)), ("hit", "skull"), read).odds()
    assert (odds.weights, odds.total) == (wanted, 9 * 64)


def test_three_rolls_are_judged_together():
    def roll(ctx, sides):
        return ctx.total(f"1d{sides}")

    def rule(ctx):
        return ctx.judge(lambda a, b, c: a * b > c, (roll, 2), (roll, 3), (roll, 4))

    wins = sum(a * b > c for a, b, c in product((1, 2), (1, 2, 3), (1, 2, 3, 4)))
    node = Solver(POLICIES["default"], True, 1000, True, True).solve_rule(World(GAME, {}, ""), rule)
    assert node.fractions()[True] == Fraction(wins, 24)


@pytest.mark.parametrize("dice", [0, 3, 19, 20, 45])
def test_dice_are_added_exactly_however_long_the_weights(dice):
    wanted = [0] * (dice + 3)
    for start, weight in ((0, 1), (2, 3)):
        for hits in range(dice + 1):
            wanted[start + hits] += weight * comb(dice, hits) * 9**hits
    assert list(added([(0, 1), (2, 3)], [(0, 1), (1, 9)], dice, dice + 3)) == wanted
