"""Exact odds of an action's outcomes and consequences, from what one seat knows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from astragal.analysis.branching import BEYOND, Did, Memo
from astragal.analysis.graph import Node, best, replying, results
from astragal.analysis.policies import Policy, defaults
from astragal.analysis.solver import UNKNOWN, Solver
from astragal.analysis.world import TracedWorld, World
from astragal.caching import cached_property
from astragal.dice.weights import Dist
from astragal.errors import Refusal
from astragal.rules.actions import Action, Outcome
from astragal.rules.context import Records
from astragal.rules.events import Declared, OutcomeKey
from astragal.rules.questions import Key
from astragal.rules.records import Record
from astragal.rules.secrets import Concealed, Hidden
from astragal.rules.tracing import Traced
from astragal.rules.trail import Read, Run, Unreplayable

BUDGET = 1_500_000
"""Runs of a rule: a few seconds."""
MOST_CASES = 150

Supposed = Mapping[tuple[str, ...], Any]


class Unknowable(Refusal):
    """The odds turn on secrets that have too many possible values."""


class Throughout(NamedTuple):
    """The one value that every case is to suppose for a secret, without saying so."""

    value: Any


Values = Callable[[Hidden], Sequence[Any] | Throughout]
"""Which values of a secret to solve for."""


class Odds(Struct, frozen=True, dict=True):
    """The odds if each secret that matters has the value in `supposing`, by its label."""

    action: Action
    ends: Dist[Any]
    supposing: tuple[tuple[str, Any], ...] = ()

    def _ends(self) -> Iterator[tuple[Did, int]]:
        return ((end, w) for end, w in self.ends.weights.items() if end is not BEYOND)

    @cached_property
    def outcomes(self) -> dict[OutcomeKey, Fraction]:
        """In the order declared, without the impossible ones."""
        return chances_of(self.action.outcomes, self.ends)

    @property
    def beyond(self) -> Fraction:
        """The chance that lies past a loop's cut-off, and so is counted in nothing else."""
        return Fraction(self.ends.weights.get(BEYOND, 0), self.ends.total)

    @cached_property
    def success(self) -> Fraction:
        worthy = (p for key, p in self.outcomes.items() if self.action.outcome(key).worth > 0)
        return sum(worthy, Fraction(0))

    @property
    def worth(self) -> Fraction:
        each = (p * self.action.outcome(key).worth for key, p in self.outcomes.items())
        return sum(each, Fraction(0))

    @property
    def complete(self) -> bool:
        """False if some consequences turn on a secret, and were not followed."""
        return all(UNKNOWN not in end.world.flags for end, _ in self._ends())

    def chances(self, of: Callable[[World], Any]) -> dict[Any, Fraction]:
        """The chance of each thing that `of` lists for the table as the action leaves it."""
        weights: dict[Any, int] = {}
        for end, weight in self._ends():
            for thing in dict.fromkeys(of(end.world)):
                weights[thing] = weights.get(thing, 0) + weight
        return {thing: Fraction(w, self.ends.total) for thing, w in weights.items()}

    @property
    def flags(self) -> dict[str, Fraction]:
        """The chance of each consequence that the rule names, such as "Panic"."""
        return self.chances(lambda world: sorted(world.flags - {UNKNOWN}))


def chances_of(outcomes: Sequence[Outcome], ends: Dist[Any]) -> dict[OutcomeKey, Fraction]:
    """In the order given, without the impossible ones."""
    weights = {outcome.key: 0 for outcome in outcomes}
    for end, weight in ends.weights.items():
        if end is not BEYOND and end.result is not None:
            weights[end.result] += weight
    return {key: Fraction(weight, ends.total) for key, weight in weights.items() if weight}


def played_best(action: Action, node: Node) -> Dist[Any]:
    """With each question that was left open answered for the outcome's worth."""
    if isinstance(node, Dist):
        return node
    worth = {
        end: 0 if end is BEYOND or end.result is None else action.outcome(end.result).worth
        for end in results(node)
    }
    return best(node, worth)


class Analyst:
    """Solves one run, new or paused, sharing work between answers and between secrets' values.

    `known` and `run` must already be masked for the seat that asks. Without `children`, the
    consequences leave out the actions that this one starts, which are other people's rolls.
    Analysts of one game can share a `memo`.
    """

    def __init__(
        self,
        known: Records,
        action: Action,
        run: Run,
        *,
        values: Values = lambda secret: secret.possible,
        policy: Policy = defaults,
        consequences: bool = False,
        budget: int = BUDGET,
        merge: bool = True,
        children: bool = True,
        memo: Memo | None = None,
    ) -> None:
        self._values = values
        self._known, self._action, self._run = known, action, run
        self._solver = Solver(policy, consequences, budget, merge, children, memo)
        self._starts: dict[tuple[Any, ...], tuple[World, Run]] = {}

    def __del__(self) -> None:
        for world, _ in self._starts.values():
            if world is not self._known:
                world.release()

    @property
    def declared(self) -> Declared | None:
        """What the rule said that it was about to roll, once `odds` has been tried."""
        return self._solver.declared

    def odds(self, reply: tuple[int, Key] | None = None) -> list[Odds]:
        """One answer, or one for each possible value of the secrets that it turns on."""
        return self.compare([reply])[0]

    def compare(self, replies: list[tuple[int, Key]] | list[Any]) -> list[list[Odds]]:
        """`odds` for each reply, all over the same values of the secrets."""
        action, given = self._action, [reply for reply in replies if reply is not None]
        cases: list[list[Odds]] = []
        always: Supposed = {}
        todo: list[tuple[Supposed, tuple[tuple[str, Any], ...]]] = [(always, ())]
        while todo:
            supposed, labels = todo.pop(0)
            try:
                nodes = self._each_reply(supposed, given)
                cases.append([Odds(action, played_best(action, node), labels) for node in nodes])
            except (Concealed, KeyError) as error:
                secret = (
                    error.secret if isinstance(error, Concealed) else next(iter(error.args), None)
                )
                if not isinstance(secret, Hidden):
                    raise
                values = self._values(secret)
                if isinstance(values, Throughout) and secret.key not in supposed:
                    always = {**always, secret.key: values.value}
                    cases, todo = [], [(always, ())]
                    continue
                if (
                    not values
                    or secret.key in supposed
                    or len(cases) + len(todo) + len(values) > MOST_CASES
                ):
                    raise Unknowable("The odds turn on something that is still secret.") from None
                todo += [
                    ({**supposed, secret.key: value}, (*labels, (secret.label, value)))
                    for value in values
                ]
            except Unreplayable:
                continue  # with that value, things would not have gone as they did
        if not cases:
            raise Unknowable("The odds turn on something that is still secret.")
        return [list(odds) for odds in zip(*cases, strict=True)]

    def _each_reply(self, supposed: Supposed, replies: Sequence[tuple[int, Key]]) -> list[Node]:
        node = self._solve(supposed, replies)
        if len(replies) > 1 and isinstance(node, Dist):
            # A secret cut short the step that asks, and it may not do so for every reply.
            return [replying(self._solve(supposed, [reply]), 0) for reply in replies]
        return [replying(node, at) for at in range(len(replies) or 1)]

    def _solve(self, supposed: Supposed, replies: Sequence[tuple[int, Key]]) -> Node:
        fields = tuple(item for item in supposed.items() if item[0][0] not in ("input", "answer"))
        if fields not in self._starts:
            self._starts[fields] = self._supposing(dict(fields))
        world, run = self._starts[fields]
        if supposed:
            inputs = {name: supposed.get(("input", name), v) for name, v in run.inputs.items()}
            run = replace(run, inputs=inputs)
        return self._solver.solve(world, self._action, run, supposed, replies)

    def _supposing(self, supposed: Supposed) -> tuple[World, Run]:
        filling: dict[str, dict[str, Any]] = {}
        for (id, field), value in supposed.items():
            filling.setdefault(id, {})[field] = value

        def fill(record: Record) -> Record:
            if record.id not in filling:
                return record
            given = filling[record.id].items()
            values = {f: value for f, value in given if isinstance(getattr(record, f), Hidden)}
            return record.having(**values) if values else record

        known, run = self._known, self._run
        if isinstance(known, World) and not supposed and not run.asked:
            return known, run  # steps that read it are remembered by its identity
        plain = known.plain if isinstance(known, Traced) else known
        records = dict(plain.records)
        records |= {id: fill(records[id]) for id in filling if id in records}
        trail = tuple(
            replace(mark, records=tuple(map(fill, mark.records)))
            if filling and isinstance(mark, Read)
            else mark
            for mark in run.trail
        )
        behind = len(trail) + 1 if run.asked else 0
        if not isinstance(known, Traced):
            return World(known.game, records, known.scene, behind), replace(run, trail=trail)
        world = TracedWorld(known.game, records, known.scene, behind)
        world.reads = known.reads
        return world, replace(run, trail=trail)
