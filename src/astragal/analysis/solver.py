"""The driver for exact odds: every result of every roll, weighted.

A rule runs from the top over the values that its branch has drawn so far. Where they run out it
is unwound, and run again once for each thing that could come next. A step is solved apart from
its caller, once, so that its caller runs again only for each different result.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from math import prod
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from msgspec import Struct

from astragal.analysis.graph import Chance, Choose, Node, Then, results
from astragal.analysis.policies import Policy, best_answers, defaults, worst_dice
from astragal.analysis.throws import readings, rerolls
from astragal.analysis.world import World
from astragal.dice import notation as dice_notation
from astragal.dice.pools import Die, Tally, counts, tallies, throws
from astragal.dice.sources import GivenDice
from astragal.dice.weights import Dist, jointly, mix
from astragal.errors import TooCostly
from astragal.rules.actions import Action
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.context import Asking, Context
from astragal.rules.events import Declared, Modifier, OutcomeKey
from astragal.rules.inputs import Value
from astragal.rules.questions import Key, Question
from astragal.rules.records import Record
from astragal.rules.secrets import Concealed, Hidden
from astragal.rules.stored import name_and_version
from astragal.rules.throws import Dice, Throw
from astragal.rules.trail import Answered, Made, Mark, Read, Rolled, Run, Unreplayable

T = TypeVar("T")
R = TypeVar("R", bound=Record)
M = TypeVar("M", bound=Mark)
Rule = Callable[..., Any]
Solved = dict[tuple[Any, ...], Node]

BEYOND = object()
"""The result of a branch that passed a loop's cut-off."""
UNKNOWN = "unknown consequences"
"""Flags a branch whose consequences go on to depend on a secret."""
_WEIGHED = (defaults, best_answers, worst_dice)
"""The policies under which a reroll is weighed as a whole, and not asked about."""
_IN_TURN = object()
"""Drawn where rolls that are judged together have to be followed one by one."""
MANY = 4
_NOTHING: Iterator[Any] = iter(())
TOO_MANY = "This has too many possibilities for exact odds; use fewer dice or simulate it."


class Did(Struct, frozen=True):
    """A result that comes with a changed world."""

    result: Any
    world: World


class Memo:
    """Solved steps. Solvers share those that they would solve alike."""

    def __init__(self) -> None:
        self._solved: dict[tuple[Any, ...], tuple[Solved, Solved]] = {}

    def steps(self, *settings: object) -> tuple[Solved, Solved]:
        """Those that depend on their arguments alone, and those that touch records."""
        return self._solved.setdefault(settings, ({}, {}))


class _Deeper(NamedTuple):
    node: Node


def _as_node(end: Any) -> Node:
    return end.node if type(end) is _Deeper else Dist({end: 1}, 1)


def _bare(step: Rule) -> Rule:
    return getattr(step, "__wrapped__", step)


class _Branch(BaseException):
    """Carries a node to continue from, or the sign and the answers of an open question."""


class _End(BaseException):
    pass


class _Looked(BaseException):
    pass


class _Unseen:
    """A world that a rule must not look at."""

    def __getattr__(self, _: str) -> NoReturn:
        raise _Looked


class Solver(Context):
    """Solves one action. `budget` counts runs of a rule, so that a refusal is repeatable."""

    _world: World

    def __init__(
        self,
        policy: Policy,
        consequences: bool,
        budget: int,
        merge: bool,
        children: bool,
        memo: Memo | None = None,
    ) -> None:
        # Without merging, nothing is skipped: that is what the short cuts are checked against.
        self.telling = not merge
        self.declared: Declared | None = None
        self._policy, self._consequences = policy, consequences
        self.left, self._merge, self._children = budget, merge, children
        self._pure, self._worldly = memo.steps(policy, children) if memo else ({}, {})
        self._supposing: Solved = {}
        self._suppositions = self._replies = 0
        self._drawn = _NOTHING
        self._certain: list[Any] = []
        self._touched = self._branched = False
        self._depth = 0
        self._outcome: OutcomeKey | None = None
        self._end: Did | None = None
        self._ready: tuple[Callable[[], None], World] | None = None

    def solve(
        self,
        world: World,
        action: Action,
        run: Run,
        supposed: Mapping[tuple[str, ...], Any],
        reply: tuple[int, Key] | None = None,
    ) -> Node:
        """Every `Did(outcome, world)` that the run can end in. `reply` answers the open question
        at that place; `supposed` gives values to secret answers on the trail."""
        self.game, self.scene = world.game, world.scene
        self._action, self._past, self._reply, self._supposed = action, run.trail, reply, supposed
        self._supposing, self._ready = {}, None
        try:
            return self._run(Solver._whole, (run,), world)
        except RecursionError:  # a loop with no cut-off goes deep before it spends the budget
            raise TooCostly(TOO_MANY) from None

    def solve_rule(self, world: World, rule: Rule, *args: Any) -> Node:
        """Every result of a part of a rule; as a `Did`, if it changes anything."""
        self.game, self.scene, self._reply, self._supposed = world.game, world.scene, None, {}
        self._depth = 1
        try:
            return self._run(rule, args, world)
        except RecursionError:
            raise TooCostly(TOO_MANY) from None
        finally:
            self._depth = 0

    def _whole(self, run: Run) -> Did:
        self._outcome = self._end = None
        try:
            if self._ready is None:
                self._ready = self._action.ready(self, run.actor, run.inputs), self._world
            rule, self._world = self._ready
            rule()
        except Concealed:
            if self._outcome is None:
                raise
            self.flag(UNKNOWN)
        except Exception:
            if self._end is None:  # or else it is in the consequences, which were not asked for
                raise
        return self._end or Did(self._outcome, self._world)

    # Branching

    def _run(self, rule: Rule, args: tuple[Any, ...], world: World) -> Node:
        self._drawn, self._world, self._certain = _NOTHING, world, []
        try:
            result = rule(self, *args)
        except _Branch as branch:
            need = branch.args
        except _End as end:
            return Dist({end.args[0]: 1}, 1)
        else:
            changed = self._world is not world and self._depth
            return Dist({Did(result, self._world) if changed else result: 1}, 1)
        return self._expand(rule, args, world, self._certain, *need)

    def _each(
        self,
        rule: Rule,
        args: tuple[Any, ...],
        world: World,
        drawn: list[Any],
        values: Collection[Any],
    ) -> list[Any]:
        """For each next value, the rule's result or, as `_Deeper`, all that lies beyond."""
        self._spend(len(values))
        tails = self._tails(rule, args, world, drawn, values) if len(values) >= MANY else {}
        ends: list[Any] = []
        certain: list[Any] = []
        self._certain, drawn, within = certain, [*drawn, None], self._depth
        for value in values:
            if value is BEYOND:
                ends.append(BEYOND)
                continue
            if tails and type(value) is Did and value.result in tails:
                result = tails[value.result]
                ends.append(result if within and value.world is world else Did(result, value.world))
                continue
            drawn[-1] = value
            self._drawn, self._world = iter(drawn), world
            try:
                result = rule(self, *args)
            except _Branch as branch:
                need = branch.args
            except _End as end:
                ends.append(end.args[0])
                certain.clear()
                continue
            else:
                ends.append(
                    Did(result, self._world) if within and self._world is not world else result
                )
                certain.clear()
                continue
            ends.append(_Deeper(self._expand(rule, args, world, drawn + certain, *need)))
            certain.clear()
            self._certain = certain
        return ends

    def _tails(
        self,
        rule: Rule,
        args: tuple[Any, ...],
        world: World,
        drawn: list[Any],
        values: Collection[Any],
    ) -> dict[Any, Any]:
        """A step may give one result with many worlds. If the rule then ends without looking at the
        world, one run serves for them all. Gives the rule's result for each such result."""
        counts = Counter([value.result for value in values if type(value) is Did])
        tails, unseen = {}, cast(World, _Unseen())
        for result in [result for result, count in counts.items() if count >= MANY]:
            self._drawn, self._world = iter([*drawn, Did(result, unseen)]), world
            self._certain = []
            with suppress(_Looked, _Branch, _End):
                end = rule(self, *args)
                tails[result] = end if self._depth else end.result
        return tails

    def _expand(
        self,
        rule: Rule,
        args: tuple[Any, ...],
        world: World,
        drawn: list[Any],
        node: Node | None,
        sign: int = 0,
        answers: Sequence[Any] = (),
    ) -> Node:
        self._branched = True
        if node is None:
            return Choose(sign, list(map(_as_node, self._each(rule, args, world, drawn, answers))))
        if not isinstance(node, Dist):
            firsts = results(node)
            after = map(_as_node, self._each(rule, args, world, drawn, firsts))
            return Then(node, dict(zip(firsts, after, strict=True)))

        done: dict[Any, int] = {}
        deeper: list[tuple[int, Any]] = []
        ends = self._each(rule, args, world, drawn, node.weights)
        for end, weight in zip(ends, node.weights.values(), strict=True):
            if type(end) is _Deeper:
                deeper.append((weight, end.node))
            else:
                done[end] = done.get(end, 0) + weight
        if not deeper:
            return Dist(done, node.total)
        if share := sum(done.values()):
            deeper.append((share, Dist(done, share)))
        return mix(deeper) if all(type(rest) is Dist for _, rest in deeper) else Chance(deeper)

    def _spend(self, runs: int) -> None:
        self.left -= runs
        if self.left < 0:
            raise TooCostly(TOO_MANY)

    def _take(self, value: Any) -> Any:
        if type(value) is Did:
            self._world = value.world
            return value.result
        return value

    def _certainly(self, value: Any) -> Any:
        """Go on with the only thing that can come next, and remember it for later runs."""
        if value is BEYOND:
            raise _End(BEYOND)
        self._certain.append(value)
        return self._take(value)

    def run_step(self, rule: Callable[..., T], args: tuple[Any, ...]) -> T:
        if not self._merge:
            return rule(self, *args)
        for value in self._drawn:
            if type(value) is Did:
                value, self._world = value.result, value.world
            return value  # type: ignore[no-any-return]
        return self._call(rule, args)  # type: ignore[no-any-return]

    def judge(self, verdict: Callable[..., T], *rolls: tuple[Any, ...]) -> T:
        if not self._merge:
            return super().judge(verdict, *rolls)
        for found in self._drawn:
            if found is not _IN_TURN:
                return self._take(found)  # type: ignore[no-any-return]
            break
        else:
            before, chances = self._world, []
            for roll in rolls:
                if (chance := self._only_chance(_bare(roll[0]), roll[1:])) is None:
                    break
                chances.append(chance)
            else:
                self._spend(prod([len(chance.weights) for chance in chances]) // 4)
                judged: Dist[Any] = jointly(verdict, chances)
                if (after := self._world) is not before:
                    judged = jointly(lambda found: Did(found, after), [judged])
                raise _Branch(judged)
            self._world = before
            self._certainly(_IN_TURN)
        return verdict(*[self.run_step(_bare(roll[0]), roll[1:]) for roll in rolls])

    def _only_chance(self, rule: Rule, args: tuple[Any, ...]) -> Dist[Any] | None:
        """The step's results, if it leaves no question open and the world is the same after all
        of them. That world is then the present one."""
        pure = None if self._world.behind else self._pure.get((rule, args))
        node = pure or self._solved(rule, args)
        if type(node) is not Dist or BEYOND in node.weights:
            return None
        if pure or not (worlds := {e.world for e in node.weights if type(e) is Did}):
            return node
        if len(worlds) > 1 or any(type(end) is not Did for end in node.weights):
            return None
        self._world = worlds.pop()
        return Dist({end.result: weight for end, weight in node.weights.items()}, node.total)

    def _call(self, rule: Rule, args: tuple[Any, ...]) -> Any:
        node = self._solved(rule, args)
        if type(node) is Dist and len(node.weights) == 1:
            return self._certainly(next(iter(node.weights)))
        raise _Branch(node)

    def _solved(self, rule: Rule, args: tuple[Any, ...]) -> Node:
        world = self._world
        node = None if world.behind else self._pure.get((rule, args))
        if node is None:
            key = rule, args, world
            if (node := self._worldly.get(key)) is not None:
                self._touched = True
            elif world.behind and (node := self._worldly.get((*key, self._reply))) is not None:
                self._touched = True
                self._replies += 1
            elif (node := self._supposing.get(key)) is not None:
                self._touched = True
                self._suppositions += 1
                self._replies += bool(world.behind)
            else:
                node = self._solve_step(rule, args, world)
        return node

    def _solve_step(self, rule: Rule, args: tuple[Any, ...], world: World) -> Node:
        """Remembers the step under as little as it turned out to depend on."""
        caller, suppositions = (self._drawn, self._certain), self._suppositions
        touched, replies, self._touched = self._touched, self._replies, False
        self._depth += 1
        try:
            node = self._run(rule, args, world)
            if self._suppositions != suppositions:
                self._supposing[rule, args, world] = node
            elif self._replies != replies:
                self._worldly[rule, args, world, self._reply] = node
            elif self._touched or world.behind:
                self._worldly[rule, args, world] = node
            else:
                self._pure[rule, args] = node
            return node
        finally:
            self._depth -= 1
            self._touched |= touched
            self._world = world
            self._drawn, self._certain = caller

    def _recall(self, kind: type[M], what: str) -> M:
        """The next mark of a paused action's trail."""
        behind = self._world.behind
        mark = self._past[1 - behind] if behind > 1 else None
        if not isinstance(mark, kind) or mark.what != what:
            raise Unreplayable
        self._world = self._world.catching_up()
        return mark

    # Reading. With only the open question left to catch up on, reads are of the present.

    def find(self, kind: type[R], id: str) -> R | None:
        self._touched = True
        if self._world.behind > 1:
            return next((r for r in self._recall(Read, id).records if isinstance(r, kind)), None)
        return self._world.find(kind, id)

    def all(self, kind: type[R]) -> tuple[R, ...]:
        self._touched = True
        if self._world.behind > 1:
            return tuple(r for r in self._recall(Read, "").records if isinstance(r, kind))
        return self._world.all(kind)

    # Dice

    def roll(self, die: Die, count: int = 1, audience: Audience = EVERYONE) -> tuple[int, ...]:
        if self._world.behind:
            return tuple(sorted(self._recall(Rolled, f"{int(count)}{die}").faces))
        for faces in self._drawn:
            return faces  # type: ignore[no-any-return]
        raise _Branch(throws(die, max(0, count)))

    def tally(self, die: Die, count: int, audience: Audience = EVERYONE) -> Tally:
        if self._world.behind:
            return die.showing(self._recall(Rolled, f"{int(count)}{die}").faces)
        if count <= 0:
            return die.none
        for dice in self._drawn:
            return dice  # type: ignore[no-any-return]
        raise _Branch(tallies(die, count))

    def count(self, die: Die, dice: int, of: str) -> int:
        if self._world.behind or not self._merge or dice <= 0:
            return super().count(die, dice, of)
        for counted in self._drawn:
            return counted  # type: ignore[no-any-return]
        raise _Branch(counts(die, dice, of))

    def throw(self, throw: Throw[T], kept: Dice | None = None) -> T:
        policy = self._policy
        if self._world.behind or not self._merge or not (kept or policy in _WEIGHED):
            return super().throw(throw, kept)
        if kept or policy is defaults:
            for reading in self._drawn:
                return reading  # type: ignore[no-any-return]
            if (node := self._pure.get((throw, kept))) is None:
                node = self._pure[throw, kept] = readings(throw, kept)
            raise _Branch(node)
        for reading, again in self._drawn:
            if again:
                throw.pay(self)
            return reading  # type: ignore[no-any-return]
        most = throw.most_picked(self)
        if (node := self._pure.get((throw, most))) is None:
            node = self._pure[throw, most] = rerolls(throw, most, worst=policy is worst_dice)
        raise _Branch(node)

    def total(self, notation: str, audience: Audience = EVERYONE) -> int:
        if self._world.behind:
            faces = self._recall(Rolled, notation).faces
            return dice_notation.roll(notation, GivenDice(faces)).total
        for total in self._drawn:
            return total  # type: ignore[no-any-return]
        raise _Branch(dice_notation.distribution(notation))

    def again(self, cut_off: int) -> Iterator[int]:
        turn = limit = 0
        while self._world.behind or limit < cut_off:
            limit += not self._world.behind
            yield turn
            turn += 1
        raise _End(BEYOND)

    # Questions

    @property
    def lets_pass(self) -> bool:  # type: ignore[override]
        return self._merge and self._policy is defaults and not self._world.behind

    def ask_all(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        if self._world.behind and askings:
            return self._recall_answers(askings)
        return tuple([self._ask(asking) for asking in askings])

    def _ask(self, asking: Asking[Any]) -> Any:
        for answer in self._drawn:
            return answer
        if asking.passed and self._policy is defaults:
            return self._certainly(asking.passed[0])
        question = asking.question(self)
        if question.answer_seen_by is not None:
            self._touched = True
            name = repr((asking.build.__name__, question.asked, question.prompt))
            return self._certainly(self._suppose(question, name))
        answers = self._policy(question)
        if len(answers) == 1:
            return self._certainly(answers[0])
        raise _Branch(None, -1 if question.wants == "failure" else 1, answers)

    def _recall_answers(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        questions = [asking.question(self) for asking in askings]
        if self._world.behind == 1:
            assert self._reply is not None
            self._replies += 1
            self._world = self._world.catching_up()
            return tuple(
                question.value(self._reply[1])
                if place == self._reply[0]
                else question.default_value()
                for place, question in enumerate(questions)
            )
        answers = []
        for asking, question in zip(askings, questions, strict=True):
            key: Any = self._recall(Answered, asking.build.__name__).key
            if isinstance(key, Hidden):
                answers.append(self._suppose(question, str(self._world.behind)))
            else:
                answers.append(question.value(key))
        return tuple(answers)

    def _suppose(self, question: Question[T], name: str) -> T:
        self._suppositions += 1
        secret = ("answer", name)
        if secret not in self._supposed:
            raise Concealed(Hidden(secret, question.prompt.rstrip("?"), question.keys()))
        return question.value(self._supposed[secret])

    # Changes. Those that the trail holds are in the present records already.

    def change(self, record: R, how: Callable[[R], R]) -> R:
        if self._world.behind:
            self.now(record)  # the trail holds a read from before it, and one from after
            return self.now(record)
        for did in self._drawn:
            return self._take(did)  # type: ignore[no-any-return]
        after = how(self.now(record))
        self._certainly(Did(after, self._world.putting(after.id, after)))
        return after

    def create(self, record: R) -> R:
        self._touched = True
        if self._world.behind:
            return record.having(id=self._recall(Made, name_and_version(type(record))[0]).id)
        id = record.id or "new"
        while id in self._world.records:
            id += "+"
        record = record.having(id=id)
        self._world = self._world.putting(id, record)
        return record

    def remove(self, record: Record) -> None:
        self.now(record)
        if not self._world.behind:
            self._world = self._world.putting(record.id, None)

    def start(self, action: Action, actor: Record | None = None, **inputs: Value) -> None:
        if self._world.behind:
            self._recall(Made, action.id)
        elif self._children:
            for did in self._drawn:
                self._take(did)
                return
            self._call(_child, (action, actor.id if actor else "", tuple(inputs.items())))

    def because(self, cause: str) -> Any:
        return nullcontext()  # only undo cares, and a cause would keep equal branches apart

    def flag(self, name: str) -> None:
        self._touched = True
        self._world = self._world.flagging(name)

    # Telling

    def declare(
        self,
        title: str,
        summary: str = "",
        *,
        dice: str = "",
        modifiers: Iterable[Modifier] = (),
        audience: Audience = EVERYONE,
    ) -> None:
        if self.declared is None and not self._branched:
            self.declared = Declared(title, summary, dice, tuple(modifiers), audience)

    def tell(self, text: str = "", **_: Any) -> None:
        pass

    def settle(self, outcome: OutcomeKey, audience: Audience = EVERYONE) -> None:
        if self._depth:
            return  # a child's
        self._outcome = self._action.outcome(outcome).key
        if not self._consequences and not self._world.behind:
            # Raising is dear, and many rules end here anyway. The rest stop when they next draw.
            self._end = Did(self._outcome, self._world)
            self._drawn = iter(self._stop, None)

    def _stop(self) -> NoReturn:
        raise _End(self._end)


def _child(ctx: Context, action: Action, actor: str, inputs: tuple[tuple[str, Value], ...]) -> None:
    action.run(ctx, actor, dict(inputs))
