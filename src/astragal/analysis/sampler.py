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
from itertools import accumulate, count, product
from random import Random
from typing import Any, TypeVar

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
Draw = Callable[[], Any]
Roster = frozenset[tuple[str, type[Record]]]
State = dict[str, Any]
"""Each record by its id, None for one that has gone, and under `ROSTER` which there are."""

ROSTER = "\0"
MOST_LEAVES = 100_000
FEW_WAYS = 1_000
TRIAL = 1_000
"""A step that has had so many more misses than hits is no longer remembered."""
STRANGERS = 200
"""Nor is one that has had new arguments so many times more than ten for each hit."""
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


class _Memory:
    """Of one step, a tree for each set of arguments. A node is a record's id or a draw, and the
    node after each value of that. A leaf is None, and the result with the changes."""

    __slots__ = ("draws", "hits", "misses", "trees")

    def __init__(self, rule: Callable[..., Any]) -> None:
        self.hits = self.misses = 0
        self.draws: dict[Any, Draw | None] | None = {} if takes_plain_values(rule) else None
        self.trees: dict[tuple[Any, ...], Any] | None = {}


class Sampler(Context):
    telling = False

    def __init__(self, game: Game, scene: str, tactics: Tactics) -> None:
        self.game, self.scene, self._tactics = game, scene, tactics
        self.state: State = {}
        self.random = Random()
        self._log: list[tuple[str | Draw, Any]] = []
        self._depth = self._leaves = 0
        self._redraw: list[Any] = []
        self._draws: dict[Any, Draw] = {}
        self._memory: dict[Callable[..., Any], _Memory] = {}
        self._same: dict[Any, Any] = {}
        self._ids: dict[tuple[Any, type[Record], bool], list[str]] = {}

    def run_step(self, rule: Callable[..., T], args: tuple[Any, ...]) -> T:
        try:
            memory = self._memory[rule]
        except KeyError:
            memory = self._memory[rule] = _Memory(rule)
        if (draws := memory.draws) is not None:
            try:
                draw = draws[args]
            except KeyError:
                results = results_of(self.game, rule, args)
                draw = draws[args] = self.drawing(results) if results else None
            if draw:
                return self._draw(draw) if self._depth else draw()  # type: ignore[no-any-return]
        if (trees := memory.trees) is None:
            return rule(self, *args)
        if self._depth:
            return self._within(rule, args, memory, trees.get(args))
        state, node = self.state, trees.get(args)
        drawn: tuple[Any, ...] = ()
        while node is not None:
            what, after = node
            if what is None:
                result, changes = after
                if changes:
                    state |= changes
                memory.hits += 1
                return result  # type: ignore[no-any-return]
            if type(what) is str:
                node = after.get(state.get(what))
            else:
                value = what()
                node, drawn = after.get(value), (value,) + drawn  # noqa: RUF005 - builds no list
        self._redraw = list(drawn)
        try:
            return self._learn(rule, args, memory)
        finally:
            self._log.clear()

    def _within(
        self, rule: Callable[..., T], args: tuple[Any, ...], memory: _Memory, node: Any
    ) -> T:
        """The same walk, inside a step that is being learnt and has to know of it."""
        state, log = self.state, self._log
        mark = len(log)
        while node is not None:
            what, after = node
            if what is None:
                result, changes = after
                state |= changes
                memory.hits += 1
                return result  # type: ignore[no-any-return]
            if type(what) is str:
                value = state.get(what)
            else:
                value = self._redraw.pop() if self._redraw else what()
            log.append((what, value))
            node = after.get(value)
        if len(log) > mark:
            self._redraw += [value for what, value in log[mark:][::-1] if type(what) is not str]
            del log[mark:]
        return self._learn(rule, args, memory)

    def _learn(self, rule: Callable[..., T], args: tuple[Any, ...], memory: _Memory) -> T:
        mark = len(self._log)
        self._depth += 1
        try:
            result = rule(self, *args)
        finally:
            self._depth -= 1
        memory.misses += 1
        if (trees := memory.trees) is not None:
            self._remember(trees, args, self._log[mark:], result)
            if memory.misses > TRIAL + memory.hits or len(trees) > STRANGERS + 10 * memory.hits:
                memory.trees = None
        self._leaves += 1
        if self._leaves > MOST_LEAVES:
            self._leaves, self._same = 0, {}
            self._memory.clear()
        return result

    def _remember(
        self, branches: dict[Any, Any], key: Any, path: list[tuple[str | Draw, Any]], result: Any
    ) -> None:
        state, seen, changes = self.state, set(), {}
        for what, value in path:
            if type(what) is str:
                if what in seen:
                    continue
                seen.add(what)
                if (now := state.get(what)) is not value:
                    changes[what] = now
            if (node := branches.get(key)) is None:
                node = branches[key] = what, {}
            branches, key = node[1], value
        branches[key] = None, (result, changes or _UNCHANGED)

    # Reading

    def _read(self, id: str) -> Any:
        value = self.state.get(id)
        if self._depth:
            self._log.append((id, value))
        return value

    def find(self, kind: type[R], id: str) -> R | None:
        record = self.state.get(id)
        if self._depth:
            self._log.append((id, record))
        return record if isinstance(record, kind) else None

    def read(self, kind: type[R], id: str) -> R:
        record = self.state.get(id)
        if self._depth:
            self._log.append((id, record))
        if not isinstance(record, kind):
            raise Gone
        return record

    def now(self, record: R) -> R:
        if (now := self.state.get(record.id)) is None or self._depth:
            return self.read(type(record), record.id)
        return now  # type: ignore[no-any-return]

    def read_each(self, kind: type[R], ids: Iterable[str]) -> list[R]:
        return (
            super().read_each(kind, ids) if self._depth else list(map(self.state.__getitem__, ids))
        )

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        key = self._read(ROSTER), kind, anywhere
        if (ids := self._ids.get(key)) is None:
            world = Records(self.game, records_in(self.state), self.scene)
            found = world.all(kind, anywhere=anywhere)
            ids = self._ids[key] = [record.id for record in found]
        records = tuple(map(self.state.__getitem__, ids))
        if self._depth:
            self._log += zip(ids, records, strict=True)
        return records

    # Dice

    def _draw(self, draw: Draw) -> Any:
        if not self._depth:
            return draw()
        value = self._redraw.pop() if self._redraw else draw()
        self._log.append((draw, value))
        return value

    def drawing(self, dist: Dist[T]) -> Callable[[], T]:
        values, random = list(dist.weights), self.random.random
        if not values[1:]:
            return lambda: values[0]
        cuts = [weight / dist.total for weight in accumulate(dist.weights.values())]
        return lambda: values[bisect(cuts, random())]

    def throwing(self, die: Die, count: int) -> Callable[[], tuple[int, ...]]:
        first, sides, random, dice = die.first, die.sides, self.random.random, range(count)
        if (ways := sides**count) <= FEW_WAYS:
            falls = [tuple(sorted(f)) for f in product(range(first, first + sides), repeat=count)]
            return lambda: falls[int(random() * ways)]
        return lambda: tuple(sorted([first + int(random() * sides) for _ in dice]))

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
        if self._depth or (now := self.state.get(record.id)) is None:
            after = how(self.read(type(record), record.id))
            after = self._same.setdefault(after, after)
        else:
            after = how(now)
        self.state[record.id] = after
        return after

    def add(self, record: R, **amounts: int) -> R:
        if self._depth or (now := self.state.get(record.id)) is None:
            return super().add(record, **amounts)
        after: R = added(now, amounts)
        self.state[record.id] = after
        return after

    def set(self, record: R, **values: Any) -> R:
        if self._depth or (now := self.state.get(record.id)) is None:
            return super().set(record, **values)
        after: R = replace(now, **values)
        self.state[record.id] = after
        return after

    def shared(self, record: R) -> R:
        return self._same.setdefault(record, record)  # type: ignore[no-any-return]

    def create(self, record: R) -> R:
        id = record.id or "new"
        while self._read(id) is not None:
            id += "+"
        record = self.state[id] = record.having(id=id)
        self.state[ROSTER] = _toggled(self._read(ROSTER), id, type(record))
        return record

    def remove(self, record: Record) -> None:
        self.state[self.now(record).id] = None
        self.state[ROSTER] = _toggled(self._read(ROSTER), record.id, type(record))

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
