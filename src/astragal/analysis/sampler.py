"""The driver for simulation: seeded dice, answers from tactics, and no story.

A step is remembered as a tree of the records that it read and the dice that it drew, with its
result and its changes at each leaf. Walking the tree draws just what running the step would, so
what is remembered never alters what a seed gives. A step that only rolls is solved, and is one draw
of its result, so that its callers' trees do not branch on every face.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache
from itertools import accumulate, count, product, repeat, starmap
from operator import getitem, itemgetter
from random import Random
from typing import Any, NoReturn, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from astragal.analysis.dice_steps import results_of, takes_plain_values
from astragal.dice import notation as dice_notation
from astragal.dice.pools import Die, Tally, tallies
from astragal.dice.weights import Dist
from astragal.errors import Gone
from astragal.rules.actions import Action
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.context import Asking, Context, Records
from astragal.rules.events import OutcomeKey, Tone
from astragal.rules.fields import added
from astragal.rules.game import Game
from astragal.rules.inputs import Value
from astragal.rules.records import Record
from astragal.rules.tactics import Tactics, the_one

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Draw = Iterator[Any]
"""Endless. Most are made of built-in iterators, so that drawing runs no Python."""
Roster = frozenset[tuple[str, type[Record]]]
State = dict[str, Any]
"""Each record by its id, None for one that has gone, and under `ROSTER` which there are."""

ROSTER = "\0"
MOST_LEAVES = 100_000
FEW_WAYS = 1_000
TRIAL = 500
"""A step that has had so many more misses than hits is no longer remembered."""
STRANGERS = 100
"""Nor is one that has had new arguments so many times more than three for each hit."""
_UNCHANGED: State = {}
_UNTOLD = nullcontext()


def state_of(records: Mapping[str, Record]) -> State:
    roster = frozenset((id, type(record)) for id, record in records.items())
    return {**records, ROSTER: the_one(roster)}


def records_in(state: State) -> dict[str, Record]:
    return {id: record for id, record in state.items() if isinstance(record, Record)}


@lru_cache(maxsize=4096)
def _toggled(roster: Roster, id: str, kind: type[Record]) -> Roster:
    """With a record that it lacked, or without one that it had."""
    return the_one(roster ^ {(id, kind)})


@lru_cache(maxsize=256)
def _reading(ids: tuple[str, ...]) -> Callable[[State], Any]:
    return itemgetter(*ids) if ids[1:] else lambda state: tuple(map(state.__getitem__, ids))


def _gone() -> NoReturn:
    raise Gone


class _Memory:
    """Of one step, a tree for each set of arguments.

    A fork is an endless iterator that reads a record or draws, the node after each value of that,
    and a `_Fork`. A leaf is the result, None and the changes.
    """

    __slots__ = ("draws", "hits", "misses", "trees")

    def __init__(self, rule: Callable[..., Any]) -> None:
        self.hits = self.misses = 0
        self.draws: dict[Any, Draw | None] | None = {} if takes_plain_values(rule) else None
        self.trees: dict[tuple[Any, ...], Any] | None = {}


class _Fork(Struct, gc=False):
    """The id that it reads, or None if it draws; and all that was drawn above it, last first."""

    id: str | None
    drawn: tuple[Any, ...]

    def drawn_with(self, value: Any) -> tuple[Any, ...]:
        return (value, *self.drawn) if self.id is None else self.drawn


class _Noting:
    """The state, as a step that is being learnt sees it."""

    __slots__ = ("_log", "_state")

    def __init__(self, state: State, log: list[tuple[str | Draw, Any]]) -> None:
        self._state, self._log = state, log

    def get(self, id: str) -> Any:
        value = self._state.get(id)
        self._log.append((id, value))
        return value

    __getitem__ = get


class Sampler(Context):
    telling = False

    def __init__(self, game: Game, scene: str, tactics: Tactics) -> None:
        self.game, self.scene, self._tactics = game, scene, tactics
        self.random = Random()
        self._state: State = {}
        self._learning = False
        self._log: list[tuple[str | Draw, Any]] = []
        self._noting = _Noting(self._state, self._log)
        self._seen: Any = self._state  # or `_noting`, while it is learning
        self._leaves = 0
        self._redraw: list[Any] = []
        self._draws: dict[Any, Draw] = {}
        self._watches: dict[str, Iterator[Any]] = {}
        self._memory: dict[Callable[..., Any], _Memory] = {}
        self._same: dict[Any, Any] = {}
        self._readers: dict[tuple[Any, type[Record], bool], Callable[[State], Any]] = {}

    @property
    def state(self) -> State:
        """Always the same dict, since the trees read from it. Setting it copies."""
        return self._state

    @state.setter
    def state(self, state: State) -> None:
        self._state.clear()
        self._state.update(state)

    def run_step(self, rule: Callable[..., T], args: tuple[Any, ...]) -> T:
        try:
            memory = self._memory[rule]
        except KeyError:
            memory = self._memory[rule] = _Memory(rule)
        if memory.draws is not None:
            try:
                draw = memory.draws[args]
            except KeyError:
                results = results_of(self.game, rule, args)
                draw = memory.draws[args] = self.drawing(results) if results else None
            if draw is not None:
                return self._draw(draw) if self._learning else next(draw)  # type: ignore[no-any-return]
        if memory.trees is None:
            return rule(self, *args)
        if self._learning:
            return self._within(rule, args, memory, memory.trees.get(args))
        more = None
        try:
            what, after, more = memory.trees[args]
            while after is not None:
                what, after, more = after[next(what)]
        except KeyError as unmet:
            drawn = () if more is None else more.drawn_with(*unmet.args)
        else:
            if more:
                self._state |= more
            memory.hits += 1
            return what  # type: ignore[no-any-return]
        self._redraw, self._learning, self._seen = list(drawn), True, self._noting
        try:
            return self._learn(rule, args, memory)
        finally:
            self._learning, self._seen = False, self._state
            self._log.clear()

    def _within(
        self, rule: Callable[..., T], args: tuple[Any, ...], memory: _Memory, node: Any
    ) -> T:
        """The same walk, inside a step that is being learnt and has to know of it."""
        log = self._log
        mark = len(log)
        while node is not None:
            what, after, more = node
            if after is None:
                self._state |= more
                memory.hits += 1
                return what  # type: ignore[no-any-return]
            node = after.get(self._draw(what) if more.id is None else self._noting.get(more.id))
        if len(log) > mark:
            self._redraw += [value for what, value in log[mark:][::-1] if type(what) is not str]
            del log[mark:]
        return self._learn(rule, args, memory)

    def _learn(self, rule: Callable[..., T], args: tuple[Any, ...], memory: _Memory) -> T:
        mark = len(self._log)
        result = rule(self, *args)
        memory.misses += 1
        if (trees := memory.trees) is not None:
            self._remember(trees, args, self._log[mark:], result)
            if memory.misses > TRIAL + memory.hits or len(trees) > STRANGERS + 3 * memory.hits:
                memory.trees = None
        self._leaves += 1
        if self._leaves > MOST_LEAVES:
            self._leaves, self._same = 0, {}
            self._memory.clear()
        return result

    def _remember(
        self, branches: dict[Any, Any], key: Any, path: list[tuple[str | Draw, Any]], result: Any
    ) -> None:
        state, seen, changes = self._state, set(), {}
        drawn: tuple[Any, ...] = ()
        for what, value in path:
            if what in seen:
                continue
            if (node := branches.get(key)) is None:
                node = branches[key] = self._fork(what, drawn)
            branches, key = node[1], value
            if isinstance(what, str):
                seen.add(what)
                if (now := state.get(what)) is not value:
                    changes[what] = now
            else:
                drawn = value, *drawn
        branches[key] = result, None, changes or _UNCHANGED

    def _fork(self, what: str | Draw, drawn: tuple[Any, ...]) -> tuple[Any, ...]:
        if not isinstance(what, str):
            return what, {}, _Fork(None, drawn)
        if what not in self._watches:
            self._watches[what] = map(self._state.get, repeat(what))
        return self._watches[what], {}, _Fork(what, drawn)

    # Reading

    def find(self, kind: type[R], id: str) -> R | None:
        record = self._seen.get(id)
        return record if record is None or isinstance(record, kind) else None

    def read(self, kind: type[R], id: str) -> R:
        """Takes the kind on trust, since checking it costs more than the reading."""
        return self._seen.get(id) or _gone()  # type: ignore[no-any-return]

    def now(self, record: R) -> R:
        return self._seen.get(record.id) or _gone()  # type: ignore[no-any-return]

    def read_each(self, kind: type[R], ids: Iterable[str]) -> list[R]:
        return [*map(self._seen.get, ids)]

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        key = self._seen.get(ROSTER), kind, anywhere
        if (read := self._readers.get(key)) is None:
            world = Records(self.game, records_in(self._state), self.scene)
            found = world.all(kind, anywhere=anywhere)
            read = self._readers[key] = _reading(tuple([record.id for record in found]))
        return read(self._seen)  # type: ignore[no-any-return]

    # Dice

    def _draw(self, draw: Draw) -> Any:
        if not self._learning:
            return next(draw)
        value = self._redraw.pop() if self._redraw else next(draw)
        self._log.append((draw, value))
        return value

    def drawing(self, dist: Dist[T]) -> Iterator[T]:
        values = list(dist.weights)
        if not values[1:]:
            return repeat(values[0])
        cuts = [weight / dist.total for weight in accumulate(dist.weights.values())]
        chances = starmap(self.random.random, repeat(()))
        return map(getitem, repeat(values), map(bisect, repeat(cuts), chances))

    def throwing(self, die: Die, count: int) -> Iterator[tuple[int, ...]]:
        first, sides, random, dice = die.first, die.sides, self.random.random, range(count)
        if (ways := sides**count) <= FEW_WAYS:
            falls = [tuple(sorted(f)) for f in product(range(first, first + sides), repeat=count)]
            return iter(lambda: falls[int(random() * ways)], None)
        return iter(lambda: tuple(sorted([first + int(random() * sides) for _ in dice])), None)

    def roll(self, die: Die, count: int = 1, audience: Audience = EVERYONE) -> tuple[int, ...]:
        if (draw := self._draws.get((count, die))) is None:
            draw = self._draws[count, die] = self.throwing(die, count)
        return self._draw(draw)  # type: ignore[no-any-return]

    def tally(self, die: Die, count: int, audience: Audience = EVERYONE) -> Tally:
        if count <= 0:
            return die.none
        if (draw := self._draws.get((die, count))) is None:
            draw = self._draws[die, count] = self.drawing(tallies(die, count))
        return self._draw(draw)  # type: ignore[no-any-return]

    def total(self, notation: str, audience: Audience = EVERYONE) -> int:
        if (draw := self._draws.get(notation)) is None:
            draw = self._draws[notation] = self.drawing(dice_notation.distribution(notation))
        return self._draw(draw)  # type: ignore[no-any-return]

    def again(self, cut_off: int) -> Iterator[int]:
        return count()

    def ask_all(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        return tuple([self._tactics.answer(self, asking) for asking in askings])

    # Changes. Equal records that a step makes are one object, so looking them up compares nothing.

    def change(self, record: R, how: Callable[[R], R]) -> R:
        after = how(self._seen.get(record.id) or _gone())
        self._state[record.id] = after = self.shared(after) if self._learning else after
        return after

    def add(self, record: R, **amounts: int) -> R:
        after: R = added(self._seen.get(record.id) or _gone(), amounts)
        self._state[record.id] = after = self.shared(after) if self._learning else after
        return after

    def set(self, record: R, **values: Any) -> R:
        after: R = replace(self._seen.get(record.id) or _gone(), **values)
        self._state[record.id] = after = self.shared(after) if self._learning else after
        return after

    def shared(self, record: R) -> R:
        return self._same.setdefault(record, record)  # type: ignore[no-any-return]

    def create(self, record: R) -> R:
        id = record.id or "new"
        while self._seen.get(id) is not None:
            id += "+"
        record = self._state[id] = the_one(record if id == record.id else replace(record, id=id))
        self._state[ROSTER] = _toggled(self._seen.get(ROSTER), id, type(record))
        return record

    def remove(self, record: Record) -> None:
        self._state[self.now(record).id] = None
        self._state[ROSTER] = _toggled(self._seen.get(ROSTER), record.id, type(record))

    def start(self, action: Action, actor: Record | None = None, **inputs: Value) -> None:
        action.run(self, actor.id if actor else "", inputs)

    # Telling

    def because(self, cause: str) -> Any:
        return _UNTOLD

    def declare(self, title: str, summary: str = "", **_: Any) -> None:
        pass

    def tell(
        self,
        text: str = "",
        *,
        headline: str = "",
        dice: Iterable[Tally] | None = None,
        dropped: Iterable[int] = (),
        tone: Tone = "",
        rule: str = "",
        audience: Audience = EVERYONE,
    ) -> None:
        pass

    def settle(self, outcome: OutcomeKey, audience: Audience = EVERYONE) -> None:
        pass

    def flag(self, name: str) -> None:
        pass
