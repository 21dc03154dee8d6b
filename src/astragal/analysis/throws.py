"""The odds of a `Throw` as a whole, in place of a run for each way that its dice can fall."""

from functools import lru_cache
from operator import mul
from typing import Any

from astragal.analysis.graph import Node, Pick
from astragal.dice.throws import Rerolls, Totals
from astragal.dice.weights import Dist
from astragal.rules.throws import Dice, Throw, classes_read


@lru_cache(maxsize=16)
def _totals(throw: Throw[Any]) -> Totals[Any]:
    """Kept, since advice weighs every reroll of one throw in turn."""
    return Totals(throw.pools, classes_read(type(throw)), throw.read)


@lru_cache(maxsize=16)
def _at_first(throw: Throw[Any]) -> Dist[Any]:
    """Kept, since a preview runs its rule as far as the dice, and then again for the odds."""
    return _totals(throw).odds()


def readings(throw: Throw[Any], kept: Dice | None) -> Dist[Any]:
    """With no reroll to come."""
    if kept is None:
        return _at_first(throw)
    totals = _totals(throw)
    code = sum([sum(map(mul, dice.counts, totals.places(dice.die))) for dice in kept])
    return totals.odds_after(code, tuple(throw.missing(kept)))


def rerolls(throw: Throw[Any], most: int, *, worst: bool) -> Node:
    """Each result is a reading, and whether dice were rerolled to get it."""
    if not most:
        stood = readings(throw, None)
        return Dist({(end, False): weight for end, weight in stood.weights.items()}, stood.total)
    if worst:
        return Rerolls(_totals(throw), throw.pickable[:1], most, throw.stands).most()
    sign = -1 if throw.wants == "failure" else 1
    return Pick(sign, Rerolls(_totals(throw), throw.pickable, most, throw.stands))
