"""A fight that plays itself, and many of them from one seed."""

import gc
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

from astragal.analysis.sampler import Sampler, state_of
from astragal.rules.context import Reader
from astragal.rules.events import OutcomeKey
from astragal.rules.game import find_game
from astragal.rules.records import Record
from astragal.rules.tactics import Moves, Tactics

BATCH = 100
MOST_ROUNDS = 200
"""A sampled fight that lasts longer is undecided."""


class Fight(NamedTuple):
    """Plain data, so that it can be sent to a worker."""

    game: str
    scene: str
    records: tuple[Record, ...]
    tactics: Tactics

    @property
    def table(self) -> Mapping[str, Record]:
        return {record.id: record for record in self.records if record.scene in ("", self.scene)}


class Ending(NamedTuple):
    """`fallen` has a word, or none, for each of the party and then each foe."""

    outcome: OutcomeKey
    fallen: tuple[str, ...]

    @classmethod
    def of(cls, world: Reader, tactics: Tactics, outcome: OutcomeKey) -> "Ending":
        return cls(outcome, tuple([tactics.fallen(world, id) for id in tactics.everyone]))


Tallied = Counter[tuple[Ending, int]]
"""How many fights had each ending after so many rounds."""


def play_batch(fight: Fight, seed: int, batch: int, size: int = BATCH) -> Tallied:
    """Each batch has dice of its own, so it does not matter which worker plays it."""
    sampler, start = _sampler(fight, get_ident()), state_of(fight.table)
    sampler.random.seed(f"{seed}/{batch}")
    tallied: Tallied = Counter()
    with _collector_paused():
        for _ in range(size):
            sampler.state = start
            tallied[play(sampler, fight.tactics)] += 1
    return tallied


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A fight leaves next to no cycles, and the collector would search all that is remembered."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@lru_cache(maxsize=2)
def _sampler(fight: Fight, thread: int) -> Sampler:
    """Kept between batches for what it remembers, and never shared between threads."""
    return Sampler(find_game(fight.game), fight.scene, fight.tactics)


def play(ctx: Sampler, tactics: Tactics) -> tuple[Ending, int]:
    _make(ctx, tactics.begin(ctx))
    rounds, most = 0, tactics.most_rounds or MOST_ROUNDS
    while (outcome := tactics.verdict(ctx)) is None and rounds < most:
        rounds += 1
        _make(ctx, tactics.round(ctx))
    while outcome and (moves := tactics.aftermath(ctx)):
        _make(ctx, moves)
    return Ending.of(ctx, tactics, (outcome or tactics.outcomes[-1]).key), rounds


def _make(ctx: Sampler, moves: Moves) -> None:
    first = (ctx,)  # adding tuples builds no list, as a starred argument after another does
    for move in moves or ():
        if following := move[0](*first + move[1:]):
            _make(ctx, following)
