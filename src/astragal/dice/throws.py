"""Several kinds of dice that are read as one pool, and the odds of throwing some again.

A rule that reads only totals, such as successes and tens, cannot tell most tallies apart. So the
totals are written as the digits of one number, its code, and pools are added by adding codes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, compress, product, starmap
from math import lcm, prod
from operator import sub
from typing import Generic, NoReturn, TypeVar

from astragal.dice.pools import Die, afford
from astragal.dice.weights import Dist, merged

T = TypeVar("T")
Pools = tuple[tuple[Die, int], ...]
Coded = list[tuple[int, int]]
"""Codes, each with its weight."""


class _Unread:
    """Stands for a total that is not known yet. Any use of it raises."""

    def _raise(self, *_: object) -> NoReturn:
        raise TypeError

    __bool__ = __eq__ = __ne__ = __hash__ = __repr__ = __format__ = _raise


class Totals(Generic[T]):
    """What `read`, which takes the total of each of these classes, makes of these pools."""

    def __init__(self, pools: Pools, classes: Sequence[str], read: Callable[..., T]) -> None:
        self.pools, self._read = pools, read
        self._digits = [1 + sum([n for die, n in pools if c in die.classes]) for c in classes]
        self.size = prod(self._digits)
        afford(self.size)
        self._thrown: dict[tuple[Die, int], Coded] = {}
        self._place = {c: prod(self._digits[at + 1 :]) for at, c in enumerate(classes)}

    def places(self, die: Die) -> list[int]:
        """What a die of each class adds to a code."""
        return [self._place.get(name, 0) for name in die.classes]

    def thrown(self, die: Die, count: int) -> Coded:
        if (coded := self._thrown.get((die, count))) is None:
            worth = [[place * n for n in range(count + 1)] for place in self.places(die)]
            coded = self._thrown[die, count] = die.falls(count, worth)
        return coded

    def add(self, weights: list[int], one: Coded, other: Coded) -> None:
        for code, weight in one:
            for more, share in other:
                weights[code + more] += weight * share

    def together(self, counts: Sequence[int], kept: int = 0) -> Coded:
        """So many dice from each pool, added to a code."""
        coded = [(kept, 1)]
        for (die, _), count in zip(self.pools, counts, strict=True):
            if count:
                thrown = self.thrown(die, count)
                coded = [(code + more, w * share) for code, w in coded for more, share in thrown]
        return coded

    def with_first(self, count: int, others: Coded) -> list[int]:
        """The weight of every code, once so many dice of the first pool are added."""
        weights = [0] * self.size
        self.add(weights, others, self.thrown(self.pools[0][0], count))
        return weights

    def readings(self, weights: list[int]) -> Iterator[T]:
        """Of the codes that have any weight."""
        return starmap(self._read, compress(product(*map(range, self._digits)), weights))

    def odds(self, counts: Sequence[int], kept: int = 0) -> Dist[T]:
        """The first pool is left unthrown wherever the others settle the reading."""
        first = self.pools[0][0]
        digits = zip(self._place.items(), self._digits, strict=True)
        apart = {name: (place, size) for (name, place), size in digits if name not in first.classes}
        alike: dict[tuple[int, ...], Coded] = {}
        for code, weight in self.together([0, *counts[1:]], kept):
            known = tuple([code // place % size for place, size in apart.values()])
            alike.setdefault(known, []).append((code, weight))
        unsettled: Coded = []
        settled, shares = [], []
        for known, coded in alike.items():
            totals = dict.fromkeys(self._place, _Unread()) | dict(zip(apart, known, strict=True))
            try:
                hash(reading := self._read(*totals.values()))
            except (TypeError, AttributeError):
                unsettled += coded
            else:
                settled.append(reading)
                shares.append(first.sides ** counts[0] * sum([weight for _, weight in coded]))
        weights = self.with_first(counts[0], unsettled)
        shares += filter(None, weights)
        return merged(chain(settled, self.readings(weights)), shares, sum(shares))


def cheapest_first(sizes: Sequence[int], up_to: int) -> list[tuple[int, ...]]:
    """How many dice can be picked from each pool: fewest first, then from earlier pools."""
    picks = product(*[range(min(size, up_to) + 1) for size in sizes])
    return sorted([p for p in picks if sum(p) <= up_to], key=lambda p: (sum(p), p[::-1]))


class Rerolls(Generic[T]):
    """A throw after which up to so many dice may be thrown again, unless its reading `stands`.

    `classes` are those that may be picked, worst first, so only the lowest dice of each pool are
    worth picking. A result is the last reading, and whether any dice were picked.
    """

    def __init__(
        self, totals: Totals[T], classes: Sequence[str], up_to: int, stands: Callable[[T], bool]
    ) -> None:
        self._totals, sizes = totals, [count for _, count in totals.pools]
        self._picks = cheapest_first(sizes, up_to)
        weights = totals.with_first(sizes[0], totals.together([0, *sizes[1:]]))
        codes = compress(range(totals.size), weights)
        self._reading = dict(zip(codes, totals.readings(weights), strict=True))
        self._readings = dict.fromkeys(self._reading.values())
        final = set(filter(stands, self._readings))
        self._final = {code for code, reading in self._reading.items() if reading in final}
        self._scale = lcm(*[die.sides for die, _ in totals.pools]) ** up_to
        self._fresh = [self._thrown_again(pick) for pick in self._picks]

        ladders, self._weights = [], [1]
        for die, count in totals.pools:
            falls = list(self._falls(die, count, classes, up_to))
            afford(len(self._weights) * len(falls))
            self._weights = [w * weight for w in self._weights for weight, _ in falls]
            ladders.append(list(zip(*[ladder for _, ladder in falls], strict=True)))
        self._kept: list[list[int]] = []
        """For each pick and each first throw, the code of the dice kept; below 0 if too few."""
        for pick in self._picks:
            kept = [0]
            for ladder, count in zip(ladders, pick, strict=True):
                kept = [code + more for code in kept for more in ladder[count]]
            self._kept.append(kept)

    def _thrown_again(self, pick: tuple[int, ...]) -> Coded:
        coded = self._totals.together(pick)
        scale = self._scale // sum([weight for _, weight in coded])
        return [(code, weight * scale) for code, weight in coded]

    def _falls(
        self, die: Die, count: int, classes: Sequence[str], up_to: int
    ) -> Iterator[tuple[int, list[int]]]:
        """Each way that a pool can fall: its weight, and its code less 0, 1, 2… of its dice."""
        places, names = self._totals.places(die), list(die.classes)
        order = [names.index(name) for name in classes if name in names]
        too_few = [-self._totals.size] * up_to
        falls = zip(die.falls(count), self._totals.thrown(die, count), strict=True)
        for (counts, _), (code, weight) in falls:
            lost = [code]
            for at in order:
                lost += [places[at]] * counts[at]
            yield weight, [*accumulate(lost[: up_to + 1], sub), *too_few][: up_to + 1]

    @property
    def results(self) -> list[tuple[T, bool]]:
        return [(reading, again) for again in (False, True) for reading in self._readings]

    def best(self, worth: Mapping[tuple[T, bool], int]) -> Dist[tuple[T, bool]]:
        """With the pick of highest mean worth, and the cheapest on a tie."""
        kept = {code: worth[reading, False] for code, reading in self._reading.items()}
        again = [0] * self._totals.size
        for code, reading in self._reading.items():
            again[code] = worth[reading, True]
        never = min(kept.values()) * self._scale
        means = [[kept[code] * self._scale for code in self._kept[0]]]
        for codes, fresh in zip(self._kept[1:], self._fresh[1:], strict=True):
            mean = {
                code: sum([again[code + more] * w for more, w in fresh]) if code >= 0 else never
                for code in set(codes)
            }
            means.append([mean[code] for code in codes])
        return self._taking([each.index(max(each)) for each in zip(*means, strict=True)])

    def most(self) -> Dist[tuple[T, bool]]:
        """With as many dice picked as can be, from the earlier pools first."""
        taken = [0] * len(self._weights)
        for pick in sorted(range(len(self._picks)), key=self._picks.__getitem__):
            taken = [
                t if code < 0 else pick for t, code in zip(taken, self._kept[pick], strict=True)
            ]
        return self._taking(taken)

    def _taking(self, picks: list[int]) -> Dist[tuple[T, bool]]:
        kept: list[dict[int, int]] = [{} for _ in self._picks]
        final, throws = self._final, zip(*self._kept, strict=True)
        for pick, codes, weight in zip(picks, throws, self._weights, strict=True):
            if codes[0] in final:
                pick = 0
            weights, code = kept[pick], codes[pick]
            weights[code] = weights.get(code, 0) + weight
        stood, thrown = [0] * self._totals.size, [0] * self._totals.size
        for pick, fresh in enumerate(self._fresh):
            self._totals.add(thrown if pick else stood, fresh, list(kept[pick].items()))
        ends: dict[tuple[T, bool], int] = {}
        for again, after in ((False, stood), (True, thrown)):
            readings = map(self._reading.__getitem__, compress(range(len(after)), after))
            for reading, weight in merged(readings, filter(None, after), 0).weights.items():
                ends[reading, again] = weight
        return Dist(ends, sum(self._weights) * self._scale)
