"""Verdicts on rolls: a call of a plain function for each result, in place of a run of the rule."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from astragal.analysis.branching import BEYOND, Branch, Branching, Deeper, End, Rule
from astragal.analysis.graph import Node, results, then
from astragal.analysis.world import Did, World
from astragal.dice.weights import Dist, jointly, merged
from astragal.rules.actions import Action

T = TypeVar("T")
_IN_TURN = object()
"""Drawn where rolls that are judged together have to be followed one by one."""


def _bare(step: Rule) -> Rule:
    return getattr(step, "__wrapped__", step)


class Judging(Branching):
    def judge(self, verdict: Callable[..., T], *rolls: tuple[Any, ...]) -> T:
        if not self._merge:
            return super().judge(verdict, *rolls)
        for found in self._drawn:
            if found is not _IN_TURN:
                return self._take(found)  # type: ignore[no-any-return]
            break
        else:
            before = self._world
            if (node := self._judged(verdict, rolls)) is not None:
                if type(node) is Dist and len(node.weights) == 1:
                    return self._certainly(next(iter(node.weights)))  # type: ignore[no-any-return]
                raise Branch(node)
            self._world = before
            self._certainly(_IN_TURN)
        return verdict(*[self.run_step(_bare(roll[0]), roll[1:]) for roll in rolls])

    def _judged(self, verdict: Rule, rolls: Sequence[tuple[Any, ...]]) -> Node | None:
        """The verdicts, or None if the rolls have to be followed one by one."""
        before, chances, ways = self._world, [], 1
        for roll in rolls:
            call = _bare(roll[0]), roll[1:]
            pure = None if self._world.behind else self._pure.get(call)
            node = pure or self._solved(*call)
            if type(node) is Dist and BEYOND not in node.weights:
                chance = node if pure else self._only_chance(node)
                if chance is not None:
                    chances.append(chance)
                    ways *= len(chance.weights)
                    continue
            if ways > 1 or len(chances) < len(rolls) - 1:
                return None
            earlier = [result for chance in chances for result in chance.weights]
            return self._judged_last(partial(verdict, *earlier), node, before)
        self._spend(ways // 4)
        judged: Dist[Any] = jointly(verdict, chances)
        if (after := self._world) is not before:
            judged = jointly(lambda found: Did(found, after), [judged])
        return judged

    def _judged_last(self, verdict: Rule, node: Node, before: World) -> Node:
        """Only this roll is in doubt, so it may ask, and leave the world in several ways."""
        world, ends = self._world, results(node)
        self._spend(len(ends) // 4)
        found: dict[Any, Any] = {}
        for end in ends:
            if type(end) is Did:
                found[end] = Did(verdict(end.result), end.world)
            elif end is BEYOND:
                found[end] = end
            else:
                found[end] = verdict(end) if world is before else Did(verdict(end), world)
        return then(node, found, {})

    def _end_by(self, verdict: Rule, roll: Rule, args: tuple[Any, ...], action: Action) -> End:
        """Every outcome that a step's results give, with the world as it is now."""
        node = self._solved(_bare(roll), args)
        firsts = node.weights if type(node) is Dist else results(node)
        self._spend(len(firsts) // 4)
        outcomes: list[Any] = [
            verdict(end.result) if type(end) is Did else end if end is BEYOND else verdict(end)
            for end in firsts
        ]
        if type(node) is Dist:
            node = merged(outcomes, node.weights.values(), node.total)
        else:
            node = then(node, dict(zip(firsts, outcomes, strict=True)), {})
        return self._end_in(node, set(outcomes), action)

    def _end_in(self, node: Node, outcomes: Iterable[Any], action: Action) -> End:
        world = self._world
        ends = {o: o if o is BEYOND else Did(action.outcome(o.key).key, world) for o in outcomes}
        return End(Deeper(then(node, ends, {})))

    def _only_chance(self, node: Dist[Any]) -> Dist[Any] | None:
        """A step's results, if the world is the same after all of them. That world is then the
        present one."""
        if Did not in map(type, node.weights):
            return node
        worlds = {end.world for end in node.weights if type(end) is Did}
        if len(worlds) > 1 or any(type(end) is not Did for end in node.weights):
            return None
        self._world = worlds.pop()
        return Dist({end.result: weight for end, weight in node.weights.items()}, node.total)
