"""How a plain function is followed down every branch.

A rule runs from the top over the values that its branch has drawn so far. Where they run out it
is unwound, and run again once for each thing that could come next. A step is solved apart from
its caller, once, so that its caller runs again only for each different result.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any, NoReturn, TypeVar, cast

from msgspec import Struct

from astragal.analysis.footprints import Solution, Solutions
from astragal.analysis.graph import Choose, Node, Pick, Replies, either, results, then
from astragal.analysis.world import Did as Did
from astragal.analysis.world import World
from astragal.dice.unread import Unread
from astragal.dice.weights import Dist
from astragal.errors import TooCostly
from astragal.rules.context import Context

T = TypeVar("T")
Rule = Callable[..., Any]
Solved = dict[tuple[Any, ...], Node]
Steps = tuple[Solved, dict[tuple[Any, ...], Solutions]]

BEYOND = object()
"""The result of a branch that passed a loop's cut-off."""
MANY = 4
_NOTHING: Iterator[Any] = iter(())
TOO_MANY = "This has too many possibilities for exact odds; use fewer dice or simulate it."


class Memo:
    """Solved steps. Solvers share those that they would solve alike."""

    def __init__(self) -> None:
        self._solved: dict[tuple[Any, ...], Steps] = {}

    def steps(self, *settings: object) -> Steps:
        """Those that depend on their arguments alone, and those that touch records."""
        return self._solved.setdefault(settings, ({}, {}))


class Deeper(Struct):
    """An end that is not one result, but all that lies beyond."""

    node: Node


def _as_node(end: Any) -> Node:
    return end.node if type(end) is Deeper else Dist({end: 1}, 1)


def _by_value(kind: type) -> bool:
    return not issubclass(kind, (Did, Enum)) and kind.__eq__ is not object.__eq__


def _as_it_is(value: object) -> list[object]:
    return [value]


def _kept_or_rerolled(reading: object) -> list[object]:
    return [(reading, False), (reading, True)]


class Branch(BaseException):
    """Carries a node to continue from, or the sign and the answers of an open question. With a
    sign of 0 they are replies, and all are wanted."""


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

    def __init__(self, budget: int, merge: bool, steps: Steps) -> None:
        # Without merging, nothing is skipped: that is what the short cuts are checked against.
        self.telling = not merge
        self.left, self._merge = budget, merge
        self._pure, self._worldly = steps
        self._supposing: Solved = {}
        self._catching_up: Solved = {}
        # How a step is remembered turns on the ids that it has read, on whether it has touched
        # the world in any other way, and on whether it has supposed a secret.
        self._read: set[str] = set()
        self._touched, self._suppositions = False, 0
        self._looking: set[Rule] = set()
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
            return _as_node(end.args[0])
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
        """For each next value, the rule's result or a `Deeper`."""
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
            ends.append(Deeper(self._expand(rule, args, world, drawn + certain, *need)))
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
            options = list(map(_as_node, self._each(rule, args, world, drawn, answers)))
            return Choose(sign, options) if sign else Replies.of(options)
        worth_trying = self._depth and rule not in self._looking
        if isinstance(node, Pick) and worth_trying:
            readings = node.rerolls.readings
            if worlds := self._hands_on(rule, args, world, drawn, readings, _kept_or_rerolled):
                self._spend(2 * len(readings))
                handed = {
                    (reading, again): reading if after is world else Did(reading, after)
                    for again, after in zip((False, True), worlds, strict=True)
                    for reading in readings
                }
                return then(node, handed, {})
        if not isinstance(node, Dist):
            firsts, last, after = results(node), {}, {}
            ends = self._each(rule, args, world, drawn, firsts)
            for first, end in zip(firsts, ends, strict=True):
                if type(end) is Deeper:
                    after[first] = end.node
                else:
                    last[first] = end
            return then(node, last, after)

        if worth_trying and len(node.weights) >= MANY:
            worlds = self._hands_on(rule, args, world, drawn, node.weights, _as_it_is)
            if worlds == [world]:
                self._spend(len(node.weights))
                return node
            if worlds:
                self._looking.add(rule)
        done: dict[Any, int] = {}
        deeper: list[tuple[int, Any]] = []
        ends = self._each(rule, args, world, drawn, node.weights)
        for end, weight in zip(ends, node.weights.values(), strict=True):
            if type(end) is Deeper:
                deeper.append((weight, end.node))
            else:
                done[end] = done.get(end, 0) + weight
        return either(done, deeper) if deeper else Dist(done, node.total)

    def _hands_on(
        self,
        rule: Rule,
        args: tuple[Any, ...],
        world: World,
        drawn: list[Any],
        values: Iterable[Any],
        ways: Callable[[Unread], Iterable[Any]],
    ) -> list[World]:
        """If the step ends by giving back, unread, the value that it draws next: the world that it
        leaves for each of the `ways` to draw that. A stand-in cannot tell if it is compared by
        identity, so this is only for things that are compared by value."""
        kinds = {*map(type, values)}
        if kinds != {int} and (len(kinds) > 1 or not _by_value(*kinds)):
            return []
        unread, worlds = Unread(), []
        for way in ways(unread):
            self._drawn, self._world, self._certain = iter([*drawn, way]), world, []
            try:
                handed = rule(self, *args) is unread
            except (TypeError, Branch, End):
                handed = False
            if not handed:
                self._looking.add(rule)
                return []
            worlds.append(self._world)
        return worlds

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

    def _call(self, rule: Rule, args: tuple[Any, ...]) -> Any:
        node = self._solved(rule, args)
        if type(node) is Dist and len(node.weights) == 1:
            return self._certainly(next(iter(node.weights)))
        raise Branch(node)

    def _solved(self, rule: Rule, args: tuple[Any, ...]) -> Node:
        world, call = self._world, (rule, args)
        if world.behind:
            if (node := self._catching_up.get((call, world))) is not None:
                return node
        elif (node := self._pure.get(call)) is not None:
            return node
        elif (known := self._worldly.get(call)) and (
            found := known.in_world.get(world) or self._carried(known)
        ):
            if found.read is None:
                self._touched = True
            else:
                self._read.update(found.read)
            return found.node
        if self._supposing and (node := self._supposing.get((call, world))) is not None:
            self._suppositions += 1
            return node
        return self._solve_step(call, world)

    def _carried(self, known: Solutions) -> Solution | None:
        if (found := known.carried_to(self._world)) and type(found.node) is Dist:
            self._spend(len(found.node.weights) // 2)
        return found

    def _solve_step(self, call: tuple[Rule, tuple[Any, ...]], world: World) -> Node:
        """Remembers the step under as little as it turned out to depend on."""
        caller, suppositions = (self._drawn, self._certain), self._suppositions
        read, touched = self._read, self._touched
        self._read, self._touched = set(), False
        self._depth += 1
        try:
            node = self._run(*call, world)
            if self._suppositions != suppositions:
                self._supposing[call, world] = node
            elif world.behind:
                self._catching_up[call, world] = node
            elif self._touched or self._read:
                solution = Solution(node, None if self._touched else tuple(self._read), world)
                self._worldly.setdefault(call, Solutions()).add(solution)
            else:
                self._pure[call] = node
            return node
        finally:
            self._depth -= 1
            read |= self._read
            self._read, self._touched = read, touched or self._touched
            self._world = world
            self._drawn, self._certain = caller
