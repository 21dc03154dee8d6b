"""How a plain function is followed down every branch.

A rule runs from the top over the values that its branch has drawn so far. Where they run out it
is unwound, and run again once for each thing that could come next. A step is solved apart from
its caller, once, so that its caller runs again only for each different result.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from msgspec import Struct

from astragal.analysis.graph import Chance, Choose, Node, Then, results
from astragal.analysis.world import World
from astragal.dice.weights import Dist, jointly, mix
from astragal.errors import TooCostly
from astragal.rules.context import Context
from astragal.rules.questions import Key

T = TypeVar("T")
Rule = Callable[..., Any]
Solved = dict[tuple[Any, ...], Node]

BEYOND = object()
"""The result of a branch that passed a loop's cut-off."""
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


class Branch(BaseException):
    """Carries a node to continue from, or the sign and the answers of an open question."""


class End(BaseException):
    pass


class _Looked(BaseException):
    pass


class _Unseen:
    """A world that a rule must not look at."""

    def __getattr__(self, _: str) -> NoReturn:
        raise _Looked


class Branching(Context):
    """`budget` counts runs of a rule, so that a refusal is repeatable."""

    _world: World

    def __init__(self, budget: int, merge: bool, steps: tuple[Solved, Solved]) -> None:
        # Without merging, nothing is skipped: that is what the short cuts are checked against.
        self.telling = not merge
        self.left, self._merge = budget, merge
        self._pure, self._worldly = steps
        self._supposing: Solved = {}
        self._reply: tuple[int, Key] | None = None
        # Whether a step reads the records, a secret or the reply decides how it is remembered.
        self._touched, self._suppositions, self._replies = False, 0, 0
        self._drawn = _NOTHING
        self._certain: list[Any] = []
        self._branched, self._depth = False, 0

    def solve_rule(self, world: World, rule: Rule, *args: Any) -> Node:
        """Every result of a part of a rule; as a `Did`, if it changes anything."""
        self.game, self.scene = world.game, world.scene
        self._depth = 1
        try:
            return self._run(rule, args, world)
        except RecursionError:
            raise TooCostly(TOO_MANY) from None
        finally:
            self._depth = 0

    def _run(self, rule: Rule, args: tuple[Any, ...], world: World) -> Node:
        self._drawn, self._world, self._certain = _NOTHING, world, []
        try:
            result = rule(self, *args)
        except Branch as branch:
            need = branch.args
        except End as end:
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
        many = len(values) >= MANY and Did in map(type, values)
        tails = self._tails(rule, args, world, drawn, values) if many else {}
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
            except Branch as branch:
                need = branch.args
            except End as end:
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
        counts: dict[Any, int] = {}
        for value in values:
            if type(value) is Did:
                counts[value.result] = counts.get(value.result, 0) + 1
        tails, unseen = {}, cast(World, _Unseen())
        for result in [result for result, count in counts.items() if count >= MANY]:
            self._drawn, self._world = iter([*drawn, Did(result, unseen)]), world
            self._certain = []
            with suppress(_Looked, Branch, End):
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
            firsts, then = results(node), Then(node, {}, {})
            ends = self._each(rule, args, world, drawn, firsts)
            for first, end in zip(firsts, ends, strict=True):
                if type(end) is _Deeper:
                    then.after[first] = end.node
                else:
                    then.ends[first] = end
            return then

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
            raise End(BEYOND)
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
                raise Branch(judged)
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
        raise Branch(node)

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
