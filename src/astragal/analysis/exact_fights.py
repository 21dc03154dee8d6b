"""A fight with few states, solved exactly as a Markov chain.

A state is the records and the moves still to come in the round. Moves that roll nothing are played
straight through. One that rolls is solved once for each state of the records that it reads.
"""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, NoReturn, TypeVar

from astragal.analysis.branching import BEYOND, TOO_MANY, Did
from astragal.analysis.chain import Edges, ends_of
from astragal.analysis.fights import Ending, Fight
from astragal.analysis.sampler import ROSTER, Sampler, State, records_in, state_of
from astragal.analysis.solver import Solver
from astragal.analysis.world import World
from astragal.dice.weights import Dist
from astragal.errors import TooCostly
from astragal.rules.context import Asking, Context
from astragal.rules.game import find_game
from astragal.rules.records import Record
from astragal.rules.tactics import Move, Tactics

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Pending = tuple[Move, ...]
Effects = list[tuple[int, State, Pending]]
"""Each way that a move can go: its weight, the records that change and the moves that follow."""

BUDGET = 100_000
"""Counted in edges between states, so that giving up is repeatable: about half a second."""
PER_STATE, PER_RUN = 10, 2
MOVE_SHARE = 25
"""One move may take this fraction of the budget, in runs. More ways than that lead to too many
states, and a long move, such as everyone's Initiative, would be slow to show it."""
NEGLIGIBLE = 1e-9


class _Rolls(BaseException):
    pass


class _Steady(Sampler):
    """Plays a move unless it rolls."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise _Rolls

    roll = total = _refuse

    def tally(self, die: Any, count: int, audience: Any = None) -> Any:
        return self._refuse() if count > 0 else die.none

    def drawing(self, dist: Dist[T]) -> Iterator[T]:
        return iter(self._refuse, None) if len(dist.weights) > 1 else super().drawing(dist)


class _Mover(Solver):
    """Solves a move, and notes what it read."""

    def __init__(self, tactics: Tactics, budget: int) -> None:
        super().__init__(lambda _: (), True, budget, True, True)
        self._tactics, self.each = tactics, budget
        self.seen: dict[str, None] = {}

    def effects(self, world: World, move: Move) -> Dist[Any]:
        self.seen, self.left = {}, self.each
        self._worldly.clear()  # a step taken from there would not say what it read
        ends = self.solve_rule(world, _following, move)
        assert isinstance(ends, Dist)
        if BEYOND in ends.weights:
            raise TooCostly(TOO_MANY)
        return ends

    def find(self, kind: type[R], id: str) -> R | None:
        self.seen[id] = None
        return super().find(kind, id)

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        found = super().all(kind, anywhere=anywhere)
        self.seen |= dict.fromkeys([ROSTER, *[record.id for record in found]])
        return found

    def create(self, record: R) -> R:
        self.seen[ROSTER] = None
        return super().create(record)

    def remove(self, record: Record) -> None:
        self.seen[ROSTER] = None
        super().remove(record)

    def flag(self, name: str) -> None:
        pass

    def _ask(self, asking: Asking[Any]) -> Any:
        return self._tactics.answer(self, asking)


def _following(ctx: Context, move: Move) -> Pending:
    return tuple(move[0](ctx, *move[1:]) or ())


def _begin(ctx: Context, tactics: Tactics) -> Any:
    return tactics.begin(ctx)


class Chain:
    """Raises `TooCostly` where the states are too many."""

    def __init__(self, fight: Fight, budget: int = BUDGET) -> None:
        self._fight, self._tactics, self._budget = fight, fight.tactics, budget
        self._game = find_game(fight.game)
        self._steady = _Steady(self._game, fight.scene, fight.tactics)
        self._mover = _Mover(fight.tactics, budget // MOVE_SHARE)
        self._solved: dict[Move, dict[tuple[str, ...], dict[Any, Effects]]] = {}
        self._numbers: dict[tuple[Pending, int], dict[tuple[Any, ...], int]] = {}
        self._states: list[tuple[State, Pending, int]] = []
        self._edges: list[Edges] = []
        self._opens_round: list[bool] = []
        self._endings: dict[int, Ending] = {}

        self._states.append((state_of(fight.table), ((_begin, fight.tactics),), 0))
        for state in self._states:
            self._edges.append(edges := self._onward(*state))
            self._budget -= PER_STATE + len(edges)
            if self._budget < PER_STATE * (len(self._states) - len(self._edges)):
                raise TooCostly(TOO_MANY)
        self._ends = ends_of(self._edges, self._budget * 4)

    def endings(self) -> Dist[Ending]:
        weights: dict[Ending, int] = {}
        for number, weight in self._ends.weights.items():
            if (ending := self._endings.get(number)) is None:  # it would go on for ever
                self._steady.state = self._states[number][0]
                ending = Ending.of(self._steady, self._tactics, self._tactics.outcomes[-1].key)
            weights[ending] = weights.get(ending, 0) + weight
        return Dist(weights, self._ends.total)

    def lengths(self, most: int) -> dict[int, float]:
        """The chance of being decided in each round up to `most`, until the rest is negligible."""
        shares = [
            [(to, w / sum(edges.values())) for to, w in edges.items()] for edges in self._edges
        ]
        undecided = self._tactics.outcomes[-1].key
        lengths: dict[int, float] = {}
        now = {0: 1.0}
        for round in range(most + 1):
            later: dict[int, float] = {}
            while now:
                spread: dict[int, float] = {}
                for number, chance in now.items():
                    if (ending := self._endings.get(number)) and ending.outcome != undecided:
                        lengths[round] = lengths.get(round, 0) + chance
                    into = later if self._opens_round[number] else spread
                    for to, share in shares[number] if chance > NEGLIGIBLE**2 else ():
                        into[to] = into.get(to, 0) + chance * share
                now = spread
            if sum(later.values()) < NEGLIGIBLE:
                break
            now = later
        return lengths

    def _onward(self, state: State, pending: Pending, rounds: int) -> Edges:
        """Plays up to the next roll or the end of the round."""
        steady, tactics = self._steady, self._tactics
        steady.state = state
        outcome = None if pending else tactics.verdict(steady)
        if outcome:
            pending = tuple(tactics.aftermath(steady) or ())
        if opens := not pending:
            if outcome or rounds == tactics.most_rounds:
                key = (outcome or tactics.outcomes[-1]).key
                self._endings[len(self._edges)] = Ending.of(steady, tactics, key)
                self._opens_round.append(False)
                return {}
            pending = tuple(tactics.round(steady) or ())
            state = steady.state.copy()
            rounds += tactics.most_rounds is not None
        self._opens_round.append(opens)
        while pending:
            move, pending = pending[0], pending[1:]
            if (effects := self._known(state, move)) is None:
                steady.state = state
                try:
                    pending = _following(steady, move) + pending
                    state = steady.state.copy()
                    continue
                except _Rolls:
                    effects = self._solve(state, move)
            return self._branching(state, effects, pending, rounds)
        return self._branching(state, [(1, {}, ())], (), rounds)

    def _branching(self, state: State, effects: Effects, rest: Pending, rounds: int) -> Edges:
        edges: Edges = {}
        states, last = self._states, None
        for weight, changes, following in effects:
            if following != last:
                pending, last = following + rest, following
                numbers = self._numbers.setdefault((pending, rounds), {})
            after = state | changes
            to = numbers.setdefault(tuple(after.values()), len(states))
            if to == len(states):
                states.append((after, pending, rounds))
            edges[to] = edges.get(to, 0) + weight
        return edges

    def _known(self, state: State, move: Move) -> Effects | None:
        for ids, solved in self._solved.get(move, {}).items():
            if effects := solved.get(tuple(map(state.get, ids))):
                return effects
        return None

    def _solve(self, state: State, move: Move) -> Effects:
        world = World(self._game, records_in(state), self._fight.scene)
        effects = []
        for end, weight in self._mover.effects(world, move).weights.items():
            following, changes = end, {}
            if type(end) is Did:
                following, changes = end.result, self._changes(end.world)
            effects.append((weight, changes, following))
        self._budget -= PER_RUN * (self._mover.each - self._mover.left)
        ids = tuple(self._mover.seen)
        solved = self._solved.setdefault(move, {}).setdefault(ids, {})
        solved[tuple(map(state.get, ids))] = effects
        return effects

    def _changes(self, world: World) -> State:
        changes: State = {
            id: record and self._steady.shared(record)
            for id, record in sorted(world.changed, key=itemgetter(0))
        }
        if ROSTER in self._mover.seen:
            changes[ROSTER] = state_of(world.records)[ROSTER]
        return changes
