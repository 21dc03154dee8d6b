"""Several kinds of dice that are read as one pool, and the odds of throwing some again.

A rule that reads only totals, such as successes and tens, cannot tell most tallies apart. So the
totals are written as the digits of one number, its code, and pools are added by adding codes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, compress, product, starmap
from math import lcm, prod
from operator import getitem, itemgetter, mul
from struct import unpack
from typing import Any, Generic, TypeVar

from astragal.dice.pools import Die, afford
from astragal.dice.unread import Between, Unread
from astragal.dice.weights import Dist, merged

T = TypeVar("T")
Pools = tuple[tuple[Die, int], ...]
Coded = list[tuple[int, int]]
"""Codes, each with its weight."""
_WEIGHT = itemgetter(1)


class Totals(Generic[T]):
    """What `read`, which takes the total of each of these classes, makes of these pools.

    The classes of the first pool are the low digits of a code. The other pools fix the high
    digits, and all the codes that share those are a block.
    """

    def __init__(self, pools: Pools, classes: Sequence[str], read: Callable[..., T]) -> None:
        self.pools, self._read, self._first = pools, read, pools[0][0]
        self._digits = dict.fromkeys(classes, 1)
        for die, count in pools:
            for name in die.classes:
                if name in classes:
                    self._digits[name] += count
        self._place: dict[str, int] = {}
        self.size = self._block = 1
        high_to_low = sorted(classes, key=self._first.classes.__contains__)
        for name in reversed(high_to_low):
            self._place[name] = self.size
            self.size *= self._digits[name]
            if name in self._first.classes:
                self._block = self.size
        afford(self.size)
        self._thrown: dict[tuple[Die, int], Coded] = {}
        self._together: dict[tuple[int, ...], Coded] = {}
        self._known: dict[int, T] = {}

    def places(self, die: Die) -> list[int]:
        """What a die of each class adds to a code."""
        return [self._place.get(name, 0) for name in die.classes]

    def thrown(self, die: Die, count: int) -> Coded:
        if (coded := self._thrown.get((die, count))) is None:
            places = self.places(die)
            if count == 1:
                coded = [face for face in zip(places, die.classes.values(), strict=True) if face[1]]
            else:
                coded = die.falls(count, places)
            self._thrown[die, count] = coded
        return coded

    def together(self, counts: tuple[int, ...]) -> Coded:
        """So many dice from each pool."""
        if (coded := self._together.get(counts)) is None:
            for (die, _), count in zip(self.pools, counts, strict=True):
                if count:
                    thrown = self.thrown(die, count)
                    coded = (
                        [(code + more, w * share) for code, w in coded for more, share in thrown]
                        if coded
                        else thrown
                    )
            coded = self._together[counts] = coded or [(0, 1)]
        return coded

    def _blocks(self) -> dict[int, Coded]:
        """What the other pools put in each block, by its first code. For their few dice, this is
        quicker than `together`."""
        weights = {0: 1}
        for die, count in self.pools[1:]:
            faces = self.thrown(die, 1)
            for _ in range(count):
                before, weights = weights, {}
                for code, weight in before.items():
                    for more, share in faces:
                        weights[code + more] = weights.get(code + more, 0) + weight * share
        blocks: dict[int, Coded] = {}
        for code, weight in weights.items():
            low = code % self._block
            blocks.setdefault(code - low, []).append((low, weight))
        return blocks

    def _totals(self, *starts: int) -> list[Sequence[Any]]:
        """The values of each total in these blocks; a stand-in, where they differ in it."""
        totals: list[Sequence[Any]] = []
        for name, size in self._digits.items():
            if name in self._first.classes:
                totals.append(range(size))
            else:
                low, *higher = sorted({start // self._place[name] % size for start in starts})
                totals.append((Between(low, higher[-1]) if higher else low,))
        return totals

    def _with_first(self, coded: Coded) -> Sequence[int]:
        """The weight of every code of a block, once the first pool is added."""
        die, count = self.pools[0]
        return added(coded, self.thrown(die, 1), count, self._block)

    def readings(self) -> dict[int, T]:
        """Of every code that the pools can give."""
        found: dict[int, T] = {}
        for start, coded in self._blocks().items():
            weights = self._with_first(coded)
            readings = starmap(self._read, compress(product(*self._totals(start)), weights))
            found.update(zip(compress(range(start, self.size), weights), readings, strict=True))
        return found

    def odds(self) -> Dist[T]:
        """The first pool is left unthrown wherever the others settle the reading. It is thrown
        once for all the other blocks, unless the rule can tell them apart."""
        die, count = self.pools[0]
        settled: dict[T, int] = {}
        blocks, unread, ways = self._blocks(), Unread(), die.sides**count
        for start in [*blocks]:
            try:
                reading = self._read(
                    *[t[0] if len(t) == 1 else unread for t in self._totals(start)]
                )
                so_far = settled.get(reading, 0)
            except TypeError:
                continue
            settled[reading] = so_far + ways * sum(map(_WEIGHT, blocks.pop(start)))
        try:
            weights = self._with(settled, blocks) if blocks else settled
        except TypeError:
            weights = settled
            for start, coded in blocks.items():
                weights = self._with(weights, {start: coded})
        return Dist(weights, sum(weights.values()))

    def _with(self, known: dict[T, int], blocks: dict[int, Coded]) -> dict[T, int]:
        """The weight of each reading, with those of these blocks added."""
        weights = self._with_first([*chain(*blocks.values())])
        readings = starmap(self._read, compress(product(*self._totals(*blocks)), weights))
        shares = chain(filter(None, weights), known.values())
        return merged(chain(readings, known), shares, 0).weights

    def odds_after(self, kept: int, counts: tuple[int, ...]) -> Dist[T]:
        """With a few dice from each pool added to a code."""
        known = self._known
        weights: dict[T, int] = {}
        for more, weight in self.together(counts):
            if (code := kept + more) not in known:
                totals = [code // self._place[name] % size for name, size in self._digits.items()]
                known[code] = self._read(*totals)
            weights[known[code]] = weights.get(known[code], 0) + weight
        return Dist(weights, sum(weights.values()))


def added(coded: Coded, faces: Coded, count: int, size: int) -> Sequence[int]:
    """The weight of each code below `size`, once so many dice with these faces are added.

    The weights lie side by side in one long number, so a die is a few shifts and sums of that.
    """
    total = sum(map(_WEIGHT, coded)) * sum(map(_WEIGHT, faces)) ** count
    words = total.bit_length() // 64 + 1
    packed = sum([weight << 64 * words * code for code, weight in coded])
    (nearest, most), *others = [(64 * words * code, weight) for code, weight in faces]
    for _ in range(count):
        before, packed = packed, packed * most << nearest
        for shift, weight in others:
            packed += before * weight << shift
    parts = unpack(f"<{words * size}Q", packed.to_bytes(8 * words * size, "little"))
    weights: Sequence[int] = parts[words - 1 :: words]
    for word in reversed(range(words - 1)):
        weights = [high << 64 | low for high, low in zip(weights, parts[word::words], strict=True)]
    return weights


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
        self._picks, self._up_to = cheapest_first(sizes, up_to), up_to
        self._reading = totals.readings()
        self.readings = dict.fromkeys(self._reading.values())
        final = set(filter(stands, self.readings))
        self._final = {code for code, reading in self._reading.items() if reading in final}
        self._sides = [die.sides for die, _ in totals.pools]
        self._scale = lcm(*self._sides) ** up_to
        self._fresh = [self._thrown_again(pick) for pick in self._picks]

        self._ladders: list[list[list[int]]] = []
        """For each pool and each way that it can fall, its code less 0, 1, 2… of its dice; below 0
        if it has too few."""
        self._weights = [1]
        for die, count in totals.pools:
            falls = list(self._falls(die, count, classes, up_to))
            afford(len(self._weights) * len(falls))
            self._weights = [w * weight for w in self._weights for weight, _ in falls]
            self._ladders.append([ladder for _, ladder in falls])
        self._rungs: list[list[Sequence[int]]] = [
            [*zip(*each, strict=True)] for each in self._ladders
        ]

    def _kept(self, pick: tuple[int, ...]) -> Sequence[int]:
        """For each first throw, the code of the dice kept; below 0 if too few."""
        kept, *others = map(getitem, self._rungs, pick)
        for rungs in others:
            kept = [code + more for code in kept for more in rungs]
        return kept

    def _thrown_again(self, pick: tuple[int, ...]) -> Coded:
        coded = self._totals.together(pick)
        scale = self._scale // prod(map(pow, self._sides, pick))
        return coded if scale == 1 else [(code, weight * scale) for code, weight in coded]

    def _falls(
        self, die: Die, count: int, classes: Sequence[str], up_to: int
    ) -> Iterator[tuple[int, list[int]]]:
        """Each way that a pool can fall: its weight, and its code less 0, 1, 2… of its dice."""
        places, names = self._totals.places(die), list(die.classes)
        order = [names.index(name) for name in classes if name in names]
        too_few = [-self._totals.size] * up_to
        for counts, weight in die.falls(count):
            ladder = [code := sum(map(mul, counts, places))]
            for at in order:
                for _ in range(min(counts[at], up_to)):
                    ladder.append(code := code - places[at])
            yield weight, (ladder + too_few)[: up_to + 1]

    @property
    def results(self) -> list[tuple[T, bool]]:
        return [(reading, again) for again in (False, True) for reading in self.readings]

    def best(self, worth: Mapping[tuple[T, bool], int]) -> Dist[tuple[T, bool]]:
        """With the pick of highest mean worth, and the cheapest on a tie."""
        kept = {code: worth[reading, False] for code, reading in self._reading.items()}
        again = [0] * self._totals.size
        for code, reading in self._reading.items():
            again[code] = worth[reading, True]
        never = min(kept.values()) * self._scale
        first, *others = every = [self._kept(pick) for pick in self._picks]
        means = [[kept[code] * self._scale for code in first]]
        for codes, fresh in zip(others, self._fresh[1:], strict=True):
            mean = dict.fromkeys(codes, never)
            for code in mean:
                if code >= 0:
                    total = 0
                    for more, weight in fresh:
                        total += again[code + more] * weight
                    mean[code] = total
            means.append(list(map(mean.__getitem__, codes)))
        picks = [each.index(max(each)) for each in zip(*means, strict=True)]
        return self._taking(first, picks, [every[pick][at] for at, pick in enumerate(picks)])

    def most(self) -> Dist[tuple[T, bool]]:
        """With as many dice picked as can be, from the earlier pools first."""
        throws: list[tuple[tuple[int, ...], int]] = [((), 0)]  # each with its pick and what is left
        for ladders in self._ladders:
            heights = [sum([rung >= 0 for rung in ladder]) - 1 for ladder in ladders]
            onward = {}
            for pick in {pick for pick, _ in throws}:
                counts = [min(height, self._up_to - sum(pick)) for height in heights]
                onward[pick] = [
                    ((*pick, n), rungs[n]) for n, rungs in zip(counts, ladders, strict=True)
                ]
            throws = [(more, code + left) for pick, code in throws for more, left in onward[pick]]
        place = {pick: at for at, pick in enumerate(self._picks)}
        picks = [place[pick] for pick, _ in throws]
        return self._taking(self._kept(self._picks[0]), picks, [code for _, code in throws])

    def _taking(
        self, first: Sequence[int], picks: list[int], left: list[int]
    ) -> Dist[tuple[T, bool]]:
        """For each first throw: its code, the pick, and the code that this leaves."""
        kept: list[dict[int, int]] = [{} for _ in self._picks]
        final = self._final
        for thrown, pick, code, weight in zip(first, picks, left, self._weights, strict=True):
            if thrown in final:
                pick, code = 0, thrown
            weights = kept[pick]
            weights[code] = weights.get(code, 0) + weight
        stood, after = [0] * self._totals.size, [0] * self._totals.size
        for pick, fresh in enumerate(self._fresh):
            into = after if pick else stood
            for code, weight in kept[pick].items():
                for more, share in fresh:
                    into[code + more] += weight * share
        ends: dict[tuple[T, bool], int] = {}
        for again, coded in ((False, stood), (True, after)):
            readings = map(self._reading.__getitem__, compress(range(len(coded)), coded))
            for reading, weight in merged(readings, filter(None, coded), 0).weights.items():
                ends[reading, again] = weight
        return Dist(ends, sum(self._weights) * self._scale)
