"""Each case in icepool, in every way that could be its fastest."""

from functools import cache, partial
from operator import itemgetter

import icepool
from by_hand import (
    BRUTAL,
    GRID,
    HIT,
    MOONS,
    ORDINARY,
    RAGE,
    TEN,
    WINS,
    damage,
    failures,
    helped,
    kept,
    outcome,
    rerolls,
    summary,
    verdict,
)
from icepool import Die, d

first = itemgetter(0)


@cache
def dice():
    return Die(ORDINARY), Die(RAGE)


def ordinary(count):
    return count @ dice()[0]


def raging(count):
    return count @ dice()[1]


def both(n, m):
    return ordinary(n) + raging(m) if n and m else ordinary(n) if n else raging(m)


def pool(size, rage):
    return both(size - rage, rage).map(lambda total: outcome(total), star=False)


class Test(icepool.MultisetEvaluator):
    """Counts no further than Difficulty 4 needs."""

    def initial_state(self, *_):
        return 0, 0, False

    def next_state(self, state, order, face, plain, rage):
        hits, tens, brutal = state
        if face == BRUTAL:
            return hits, tens, rage >= 2
        if face in (HIT, TEN):
            hits = min(4, hits + plain + rage)
        return hits, min(4, plain + rage) if face == TEN else tens, brutal

    def final_outcome(self, state, *_):
        hits, tens, brutal = state
        return outcome(hits + 32 * tens + 2 * BRUTAL * brutal)


def evaluated(size, rage):
    return Test().evaluate(dice()[0].pool(size - rage), dice()[1].pool(rage))


def grid():
    cells = {}
    for size, rage in GRID:
        summed = both(max(0, size - rage), min(size, rage)).map(summary, star=False)
        for difficulty in range(1, 9):
            cells[size, rage, difficulty] = summed.map(verdict, difficulty, star=False)
    return cells


def failures_apart():
    """Uses the fact that the two kinds of dice meet only in how many rerolls are left."""
    by_left = {}
    for total, weight in ordinary(7).items():
        n = min(3, failures(total, 7))
        by_left.setdefault(3 - n, {})[ordinary(n) + total] = weight

    def rage(left):
        def again(total):
            m = min(left, failures(total, 3))
            return 2 * BRUTAL if total >= 2 * BRUTAL else raging(m) + total if m else total

        return raging(3).map(again, star=False)

    parts = {Die(plain) + rage(left): sum(plain.values()) for left, plain in by_left.items()}
    return Die(parts).map(lambda total: outcome(total), star=False)


def best(size, rage, difficulty):
    fresh, picks = cache(both), cache(kept)
    judged = cache(partial(outcome, difficulty=difficulty))

    @cache
    def after(reroll):
        total, n, m = reroll
        ends = fresh(n, m).map(lambda new: judged(total + new), star=False)
        return sum(map(ends.quantity, WINS)) * 10 ** (3 - n - m), ends

    def choose(ours, theirs):
        if theirs >= 2 * BRUTAL:
            return "brutal_failure"
        options = rerolls(picks(ours, size - rage), picks(theirs, rage))
        return max(map(after, options), key=first)[1]

    return icepool.map(choose, ordinary(size - rage), raging(rage), star=False)


def margin():
    die = Die({0: 2, 1: 1})
    return 12 @ die - 10 @ die


def blows():
    die = Die({0: 2, 1: 1})
    strong, weak = 12 @ die, 10 @ die
    return icepool.map(damage, strong, weak), icepool.map(damage, weak, strong)


def duel():
    """By recursion. As a Markov chain, with `repeat="inf"`, it takes over a minute."""
    ours, theirs = blows()
    # A round in which both miss changes nothing, so it is left out. Ours count as positive.
    our_turn = ours.map({0: -theirs}).reroll([0], depth="inf")

    @cache
    def we_strike(us, them):
        if us <= 0:
            return "foes"
        return our_turn.map(
            lambda hit: they_strike(us, them - hit) if hit > 0 else we_strike(us + hit, them),
            star=False,
        ).simplify()

    @cache
    def they_strike(us, them):
        if them <= 0:
            return "party"
        return theirs.map(lambda hit: we_strike(us - hit, them), star=False).simplify()

    return we_strike(20, 20)


def move():
    @cache
    def ride(rest):
        ends = d(6).map(lambda new: helped(rest + new), star=False)
        return sum(result * weight for result, weight in ends.items()), ends

    def roller(low, high, modifier):
        stands = helped(low + high + modifier)
        return max((6 * stands, stands), ride(high + modifier), ride(low + modifier), key=first)

    def world(one, other):
        faces = sorted((one, other))
        return min(roller(*faces, 1), roller(*faces, 0), key=first)[1]

    return icepool.map(world, d(6), d(6), star=False).map(MOONS.__getitem__, star=False)


CASES = {
    "pool": [partial(pool, 10, 3), partial(evaluated, 10, 3)],
    "big pool": [partial(pool, 20, 5), partial(evaluated, 20, 5)],
    "failures": [failures_apart],
    "best": [partial(best, 10, 3, 4)],
    "small best": [partial(best, 4, 1, 5)],
    "grid": [grid],
    "margin": [margin],
    "duel": [duel],
    "move": [move],
    "4d6kh3": [lambda: d(6).highest(4, 3)],
    "20d10kh5": [lambda: d(10).highest(20, 5)],
    "100d6": [lambda: 100 @ d(6)],
    "10d6!": [lambda: 10 @ d(6).explode(depth=5)],
    "50d20kh10": [lambda: d(20).highest(50, 10)],
}
