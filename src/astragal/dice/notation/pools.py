"""The odds of a term or a group whose numbers are all known, by the cheapest way that fits."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, repeat
from typing import TypeVar

from astragal.dice.notation.arithmetic import added, blended, certain, mapped, repeated
from astragal.dice.notation.budget import Budget
from astragal.dice.notation.hands import Hand, Hands
from astragal.dice.notation.meaning import ADDS_DICE, CLAMPS, KEEPS
from astragal.dice.notation.ranks import ranked_sum, staying
from astragal.dice.notation.steps import Path, Score, Step, Summary, Sums, scorer, split
from astragal.dice.weights import Dist

T = TypeVar("T")

# Steps that treat each die by itself, then the keeps and drops that follow them.
Stage = tuple[list[Step], list[Step]]


def group_odds(members: Sequence[Dist[int]], steps: Sequence[Step], budget: Budget) -> Dist[int]:
    keeps = [step for step in steps if step.kind in KEEPS]
    score = scorer(steps[len(keeps) :])
    size = len(members)
    start, stop = staying(keeps, size)
    if start == stop:
        return certain(0)
    if stop - start == size:
        total = certain(0)
        for member in members:
            total = added(total, mapped(member, score, budget), budget)
        return total
    first = members[0]
    budget.fill(sum(len(member.weights) for member in members), 100)
    dense = max(first.weights) - min(first.weights) < 4 * len(first.weights)
    if dense and all(member.weights == first.weights for member in members):
        return ranked_sum(first, size, start, stop, score, budget)
    hands = Hands(_shortest(start, stop, size), score, budget)
    return hands.totals(hands.gather(map(hands.of, members)), score)


class Pool:
    """`count` dice numbered from `low` to `high`."""

    def __init__(self, count: int, low: int, high: int, depth: int, budget: Budget) -> None:
        sides = high - low + 1 if count else 1
        budget.expect_entries(sides, 0)
        budget.fill(sides, 400)
        self.fresh = Dist(dict.fromkeys(range(low, low + sides), 1), sides)
        self.count = count
        self.depth = depth
        self.budget = budget

    def odds(self, steps: Sequence[Step]) -> Dist[int]:
        if not self.count:
            return certain(0)
        budget = self.budget
        stages, last = _stages(steps)
        rolling = [i for i, step in enumerate(last) if step.kind not in (*CLAMPS, "cs")]
        cut = rolling[-1] + 1 if rolling else 0
        last, scoring = last[:cut], last[cut:]
        budget.spend(len(self.fresh.weights) * len(scoring) * 300)
        score = cache(scorer(scoring)) if scoring else int
        if len(stages) == 1 and not last and (quick := self._ranked(*stages[0], score)):
            return quick
        ending = self._path(last, Sums(budget, score if scoring else None))
        if not stages:
            return repeated(ending.follow(self.fresh), self.count, budget)

        hands, rolled = self._hands(stages, None if last else score)
        if not last:
            return hands.totals(rolled, score)
        worth = cache(lambda value: ending.follow(certain(value)))
        parts = []
        for (values, _), weight in hands.kept(rolled).weights.items():
            total = certain(0)
            for value in values:
                total = added(total, worth(value), budget)
            parts.append((weight, budget.hold(total)))
        return blended(parts, budget)

    def _ranked(self, steps: list[Step], keeps: list[Step], score: Score) -> Dist[int] | None:
        """The odds, if the keeps meet like dice, or two kinds of dice that rank apart."""
        budget, count = self.budget, self.count
        if not steps:
            return ranked_sum(self.fresh, count, *staying(keeps, count), score, budget)
        if not any(step.kind in ADDS_DICE for step in steps):
            die = self._path(steps, Sums(budget)).follow(self.fresh)
            if max(die.weights) - min(die.weights) > 100 * len(die.weights):
                return None
            return ranked_sum(die, count, *staying(keeps, count), score, budget)
        if len(steps) > 1:
            return None
        calm, hit = split(self.fresh, steps[0], budget)
        if not calm.total or not hit.total:
            return None
        lower, upper = sorted((calm, hit), key=lambda die: min(die.weights))
        if max(lower.weights) > min(upper.weights):
            return None

        # Given how many dice explode and how many do not, each kind is a pool of like dice.
        # A die ends at most one calm one, so both numbers fit in one integer.
        base = count + 1
        census = Sums(budget, lambda value: base if value in hit.weights else 1)
        censuses = repeated(self._path(steps, census).follow(self.fresh), count, budget)

        @cache
        def part(die: Dist[int], size: int, start: int, stop: int) -> Dist[int]:
            return budget.hold(ranked_sum(die, size, start, stop, score, budget))

        budget.fill(len(censuses.weights), 3_000 + 600 * len(keeps))
        shares: dict[tuple[Dist[int], Dist[int]], int] = {}
        for key, weight in censuses.weights.items():
            hits, calms = divmod(key, base)
            below, above = (calms, hits) if lower is calm else (hits, calms)
            start, stop = staying(keeps, below + above)
            pair = (
                part(lower, below, min(start, below), min(stop, below)),
                part(upper, above, max(start - below, 0), max(stop - below, 0)),
            )
            shares[pair] = shares.get(pair, 0) + weight
        parts = [(w, budget.hold(added(a, b, budget))) for (a, b), w in shares.items()]
        return blended(parts, budget)

    def _hands(self, stages: list[Stage], score: Score | None) -> tuple[Hands, Dist[Hand]]:
        """The hands that reach the last stage's keeps, and the summary that they are in."""
        summaries = [Hands(keeps, None, self.budget) for _, keeps in stages[:-1]]
        summaries.append(Hands(stages[-1][1], score, self.budget))
        hands = summaries[0]
        one = self._path(stages[0][0], hands).follow(self.fresh)
        rolled = hands.gather(repeat(one, self.count))
        for (steps, _), following in zip(stages[1:], summaries[1:], strict=True):
            rolled = self._carry_on(hands.kept(rolled), steps, following)
            hands = following
        return hands, rolled

    def _carry_on(self, kept: Dist[Hand], steps: list[Step], hands: Hands) -> Dist[Hand]:
        path = self._path(steps, hands)
        becomes = cache(lambda value: path.follow(certain(value)))
        parts = [
            (weight, self.budget.hold(hands.gather(map(becomes, values))))
            for (values, _), weight in kept.weights.items()
        ]
        return blended(parts, self.budget)

    def _path(self, steps: Sequence[Step], summary: Summary[T]) -> Path[T]:
        return Path(steps, summary, self.fresh, self.depth, self.budget)


def _stages(steps: Sequence[Step]) -> tuple[list[Stage], list[Step]]:
    """The steps up to the last keep or drop, in stages, and the steps after it."""
    stages = []
    waiting: list[Step] = []
    for is_keep, run in groupby(steps, key=lambda step: step.kind in KEEPS):
        if is_keep:
            stages.append((waiting, list(run)))
            waiting = []
        else:
            waiting = list(run)
    return stages, waiting


def _shortest(start: int, stop: int, size: int) -> list[Step]:
    """Keeps and drops that leave `start:stop` of `size` values while remembering the fewest."""
    ways = [
        (stop, [("kl", stop), ("dl", start)]),
        (size - start, [("kh", size - start), ("dh", size - stop)]),
        (start + size - stop + 1, [("dl", start), ("dh", size - stop)]),
    ]
    return [Step(kind, "=", amount) for kind, amount in min(ways, key=lambda way: way[0])[1]]
