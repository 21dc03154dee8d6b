"""Who wins a fight, how long it takes and who falls: exactly if that is cheap, or else sampled."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Executor, Future, wait
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from math import sqrt
from typing import NamedTuple, TypeVar

from astragal.analysis.exact_fights import Chain
from astragal.analysis.fights import BATCH, MOST_ROUNDS, Ending, Fight, Tallied, play_batch
from astragal.errors import Refusal, TooCostly, quote
from astragal.rules.events import OutcomeKey

T = TypeVar("T")
Progress = Callable[[int, int], object]

FIGHTS, MOST_FIGHTS = 1_000, 1_000_000
SEEDS = 1_000_000
"""A seed that is picked for someone is below this, so that it is short to type."""
Z = 1.959964
"""For intervals that hold the true value 95 times in 100."""
AHEAD = 64
"""Batches handed out at a time, so that a long simulation does not fill the executor's queue."""
LOOK_EVERY = 0.1


class Chance(NamedTuple):
    """With Wilson's interval, if it is from a sample."""

    value: Fraction
    low: float
    high: float


@dataclass(frozen=True)
class Report:
    """`sampled` is how many fights were played, and 0 if the chances are exact. `lengths` is the
    chance of being decided in each round."""

    fight: Fight
    endings: Mapping[Ending, int]
    lengths: Mapping[int, float]
    sampled: int = 0
    seed: int | None = None

    def chance(self, of: Callable[[Ending], object]) -> Chance:
        count = sum(weight for ending, weight in self.endings.items() if of(ending))
        value = Fraction(count, sum(self.endings.values()))
        p, n = float(value), self.sampled
        if not n:
            return Chance(value, p, p)
        middle = (p + Z**2 / (2 * n)) / (1 + Z**2 / n)
        reach = Z * sqrt(p * (1 - p) / n + Z**2 / (4 * n * n)) / (1 + Z**2 / n)
        return Chance(value, middle - reach if p else 0.0, middle + reach if p < 1 else 1.0)

    @property
    def outcomes(self) -> dict[OutcomeKey, Chance]:
        keys = [outcome.key for outcome in self.fight.tactics.outcomes]
        return {key: self.chance(partial(_ended, key)) for key in keys}

    def falls(self, *ids: str) -> Chance:
        """That any of them is out of it at the end."""
        places = [self.fight.tactics.everyone.index(id) for id in ids]
        return self.chance(lambda ending: any(ending.fallen[place] for place in places))

    def fates(self, *ids: str) -> dict[str, Chance]:
        """For each way of being out of it, by its word, that any of them is."""
        places = [self.fight.tactics.everyone.index(id) for id in ids]
        words = sorted({ending.fallen[place] for ending in self.endings for place in places} - {""})
        return {word: self.chance(partial(_fell, places, word)) for word in words}

    @property
    def mean_length(self) -> tuple[float, float] | None:
        """In rounds, of the fights that are decided, with its margin; None if none is."""
        if not (decided := sum(self.lengths.values())):
            return None
        mean = sum(rounds * p for rounds, p in self.lengths.items()) / decided
        spread = sum((rounds - mean) ** 2 * p for rounds, p in self.lengths.items()) / decided
        return mean, Z * sqrt(spread / max(1, decided * self.sampled - 1)) if self.sampled else 0.0


def _ended(key: OutcomeKey, ending: Ending) -> bool:
    return ending.outcome == key


def _fell(places: list[int], word: str, ending: Ending) -> bool:
    return word in [ending.fallen[place] for place in places]


def solve(fight: Fight) -> Report | None:
    """None where the states are too many."""
    try:
        chain = Chain(fight)
    except TooCostly:
        return None
    return Report(fight, chain.endings().weights, chain.lengths(MOST_ROUNDS))


def simulate(
    fight: Fight,
    fights: int = FIGHTS,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress = lambda *_: None,
    *,
    exact: bool = True,
    ahead: int = AHEAD,
    enough: Callable[[int], bool] = lambda _: False,
) -> Report:
    """The report is the same on any executor, or none.

    `progress` is told the fights played and their number, several times a second on an executor.
    To cancel, raise from it. Without `exact`, even a small fight is sampled.

    On an executor, it waits for no more once `enough` holds of the fights played. The report is
    then the one that asking for so many would give.
    """
    if type(fights) is not int or not 1 <= fights <= MOST_FIGHTS:
        raise Refusal(f"The fights cannot be {quote(repr(fights))}; give 1 to {MOST_FIGHTS:,}.")
    if type(seed) is not int:
        raise Refusal(f"The seed cannot be {quote(repr(seed))}; give a whole number.")
    tallied: Tallied = Counter()

    def calls() -> Iterator[Callable[[], Report | Tallied | None]]:
        if exact:
            yield partial(solve, fight)
        for batch, start in enumerate(range(0, fights, BATCH)):
            yield partial(play_batch, fight, seed, batch, min(BATCH, fights - start))

    def tell() -> None:
        progress(tallied.total(), fights)

    def satisfied() -> bool:
        return bool(tallied) and enough(tallied.total())

    results = (
        _in_order(executor, calls(), tell, ahead, satisfied)
        if executor
        else (call() for call in calls())
    )
    with closing(results):
        for result in results:
            if isinstance(result, Report):
                return result
            tallied.update(result)
            tell()
    endings: Counter[Ending] = Counter()
    lengths: Counter[int] = Counter()
    for (ending, rounds), count in tallied.items():
        endings[ending] += count
        if ending.outcome != fight.tactics.outcomes[-1].key:
            lengths[rounds] += count
    played = tallied.total()
    shares = {rounds: lengths[rounds] / played for rounds in sorted(lengths)}
    return Report(fight, endings, shares, played, seed)


def _in_order(
    executor: Executor,
    calls: Iterator[Callable[[], T]],
    waiting: Callable[[], object],
    ahead: int,
    satisfied: Callable[[], bool],
) -> Generator[T, None, None]:
    futures: deque[Future[T]] = deque()
    try:
        while True:
            for call in islice(calls, ahead - len(futures)):
                futures.append(executor.submit(call))
            if not futures:
                return
            while not futures[0].done():
                if satisfied():
                    return
                if not wait([futures[0]], LOOK_EVERY).done:
                    waiting()
            yield futures.popleft().result()
    finally:
        for future in futures:
            future.cancel()
