"""Each case in dyce, in every way that could be its fastest."""

import warnings
from fractions import Fraction
from functools import cache, partial
from operator import itemgetter

from by_hand import (
    BRUTAL,
    GRID,
    MOONS,
    ORDINARY,
    RAGE,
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
from dyce import H, P, expand, explode_n
from dyce.h import aggregate_weighted

warnings.simplefilter("ignore")
first = itemgetter(0)


@cache
def ordinary(count):
    return count @ H(ORDINARY) if count else H({0: 1})


@cache
def raging(count):
    return count @ H(RAGE) if count else H({0: 1})


def both(n, m):
    return ordinary(n) + raging(m) if n and m else ordinary(n) if n else raging(m)


def pool(size, rage):
    return both(size - rage, rage).apply(outcome)


def grid():
    cells = {}
    for size, rage in GRID:
        summed = both(max(0, size - rage), min(size, rage)).apply(summary)
        for difficulty in range(1, 9):
            cells[size, rage, difficulty] = summed.apply(verdict, difficulty)
    return cells


def failures_together():
    def again(plain, rage):
        if rage.outcome >= 2 * BRUTAL:
            return 2 * BRUTAL
        n = min(3, failures(plain.outcome, 7))
        return after(plain.outcome + rage.outcome, n, min(3 - n, failures(rage.outcome, 3)))

    fresh = cache(both)
    after = cache(lambda dice, n, m: fresh(n, m) + dice)
    return expand(again, ordinary(7), raging(3), min_path_probability=Fraction(0)).apply(outcome)


def failures_apart():
    """Uses the fact that the two kinds of dice meet only in how many rerolls are left."""
    by_left = {}
    for dice, weight in ordinary(7).items():
        n = min(3, failures(dice, 7))
        by_left.setdefault(3 - n, []).append((ordinary(n) + dice, weight))
    parts = []
    for left, plain in by_left.items():
        rage = aggregate_weighted(
            (2 * BRUTAL if dice >= 2 * BRUTAL else raging(m) + dice if m else dice, weight)
            for dice, weight in raging(3).items()
            for m in [min(left, failures(dice, 3))]
        )
        parts.append((aggregate_weighted(plain) + rage, sum(weight for _, weight in plain)))
    return aggregate_weighted(parts).apply(outcome)


def best(size, rage, difficulty):
    fresh = cache(both)
    judged = cache(partial(outcome, difficulty=difficulty))

    @cache
    def after(reroll):
        dice, n, m = reroll
        ends = fresh(n, m).apply(lambda new: judged(dice + new))
        return sum(ends.get(win, 0) for win in WINS) * 10 ** (3 - n - m), ends

    rages = [(kept(dice, rage), weight) for dice, weight in raging(rage).items()]
    return aggregate_weighted(
        (
            "brutal_failure"
            if theirs[0] >= 2 * BRUTAL
            else max(map(after, rerolls(ours, theirs)), key=first)[1],
            weight * share,
        )
        for dice, weight in ordinary(size - rage).items()
        for ours in [kept(dice, size - rage)]
        for theirs, share in rages
    )


def margin():
    die = H({0: 2, 1: 1})
    return 12 @ die - 10 @ die


def duel():
    die = H({0: 2, 1: 1})
    strong, weak = 12 @ die, 10 @ die
    ours, theirs = dict(strong.apply(damage, weak)), dict(weak.apply(damage, strong))
    we_miss, they_miss = ours.pop(0), theirs.pop(0)
    each = strong.total * weak.total
    # A round in which both miss changes nothing, so it is left out.
    our_turn = [(hit, 0, w * each) for hit, w in ours.items()]
    our_turn += [(0, hit, w * we_miss) for hit, w in theirs.items()]

    @cache
    def we_strike(us, them):
        if us <= 0:
            return "foes"
        return aggregate_weighted(
            (they_strike(us, them - dealt) if dealt else we_strike(us - taken, them), weight)
            for dealt, taken, weight in our_turn
        ).lowest_terms()

    @cache
    def they_strike(us, them):
        if them <= 0:
            return "party"
        hits = [(we_strike(us - hit, them), weight) for hit, weight in theirs.items()]
        return aggregate_weighted([*hits, (we_strike(us, them), they_miss)]).lowest_terms()

    return we_strike(20, 20)


def move():
    d6 = H(6)

    @cache
    def ride(rest):
        ends = d6.apply(lambda new: helped(rest + new))
        return sum(result * weight for result, weight in ends.items()), ends

    def roller(low, high, modifier):
        stands = helped(low + high + modifier)
        return max((6 * stands, stands), ride(high + modifier), ride(low + modifier), key=first)

    return aggregate_weighted(
        (min(roller(low, high, 1), roller(low, high, 0), key=first)[1], weight)
        for (low, high), weight in (2 @ P(d6)).rolls_with_counts()
    ).apply(MOONS.__getitem__)


CASES = {
    "pool": [partial(pool, 10, 3)],
    "big pool": [partial(pool, 20, 5)],
    "failures": [failures_together, failures_apart],
    "best": [partial(best, 10, 3, 4)],
    "small best": [partial(best, 4, 1, 5)],
    "grid": [grid],
    "margin": [margin],
    "duel": [duel],
    "move": [move],
    "4d6kh3": [lambda: (4 @ P(6)).at(slice(-3, None))],
    "20d10kh5": [lambda: (20 @ P(10)).at(slice(-5, None))],
    "100d6": [lambda: 100 @ H(6)],
    "10d6!": [lambda: 10 @ explode_n(H(6), n=5)],
    "50d20kh10": [lambda: (50 @ P(20)).at(slice(-10, None))],
}
