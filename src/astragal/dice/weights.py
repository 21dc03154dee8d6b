"""Exact distributions as whole-number weights, which add and multiply faster than fractions."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Dist(Generic[T]):
    """Each result's weight, and their sum. No weight is zero; treat it as immutable."""

    __slots__ = ("total", "weights")

    def __init__(self, weights: dict[T, int], total: int) -> None:
        self.weights = weights
        self.total = total

    def fractions(self) -> dict[T, Fraction]:
        return {result: Fraction(weight, self.total) for result, weight in self.weights.items()}


def merged(results: Iterable[T], weights: Iterable[int], total: int) -> Dist[T]:
    """Adds up the weights of equal results."""
    sums: dict[T, int] = {}
    get = sums.get
    for result, weight in zip(results, weights):  # noqa: B905 (strict takes longer than most sums)
        sums[result] = get(result, 0) + weight
    return Dist(sums, total)


def jointly(function: Callable[..., T], dists: Sequence[Dist[Any]]) -> Dist[T]:
    """A function of one independent draw from each."""
    first, *others = dists
    if not others:
        return merged(map(function, first.weights), first.weights.values(), first.total)
    if others[1:]:
        together = jointly(lambda *drawn: drawn, others)
        return jointly(lambda one, drawn: function(one, *drawn), [first, together])
    (rest,) = others
    sums: dict[T, int] = {}
    get, pairs = sums.get, rest.weights.items()
    for one, weight in first.weights.items():
        for other, share in pairs:
            result = function(one, other)
            sums[result] = get(result, 0) + weight * share
    return Dist(sums, first.total * rest.total)


def mix(parts: Iterable[tuple[int, Dist[T]]]) -> Dist[T]:
    """The distribution of picking one of these by its weight, then drawing from it."""
    parts = list(parts)
    scale = lcm(*{dist.total for _, dist in parts})
    weights: dict[T, int] = {}
    get = weights.get
    total = 0
    for share, dist in parts:
        total += share
        share *= scale // dist.total
        for result, weight in dist.weights.items():
            weights[result] = get(result, 0) + share * weight
    return Dist(weights, total * scale)
