"""The odds of a `Throw` as a whole, in place of a run for each way that its dice can fall."""

from operator import mul
from typing import Any

from astragal.analysis.graph import Node, Pick
from astragal.dice.throws import Rerolls, Totals
from astragal.dice.weights import Dist
from astragal.rules.throws import Dice, Throw, classes_read


def _totals(throw: Throw[Any]) -> Totals[Any]:
    return Totals(throw.pools, classes_read(type(throw)), throw.read)


def readings(throw: Throw[Any], kept: Dice | None) -> Dist[Any]:
    """With no reroll to come."""
    totals = _totals(throw)
    if kept is None:
        return totals.odds([count for _, count in totals.pools])
    code = sum([sum(map(mul, dice.counts, totals.places(dice.die))) for dice in kept])
    return totals.odds(throw.missing(kept), code)


def rerolls(throw: Throw[Any], most: int, *, worst: bool) -> Node:
    """Each result is a reading, and whether dice were rerolled to get it."""
    if not most:
        stood = readings(throw, None)
        return Dist({(end, False): weight for end, weight in stood.weights.items()}, stood.total)
    if worst:
        return Rerolls(_totals(throw), throw.pickable[:1], most, throw.stands).most()
    sign = -1 if throw.wants == "failure" else 1
    return Pick(sign, Rerolls(_totals(throw), throw.pickable, most, throw.stands))
