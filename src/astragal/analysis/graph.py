"""What the solver builds where a question is left open, and the best way through it.

Everywhere else a part of a rule is already a plain distribution.
"""

from collections.abc import Mapping
from math import lcm
from typing import Any, NamedTuple

from astragal.dice.throws import Rerolls
from astragal.dice.weights import Dist, jointly, mix


class Choose(NamedTuple):
    """The asked seat takes the highest worth times `sign`; a tie goes to the earlier option."""

    sign: int
    options: list["Node"]


class Chance(NamedTuple):
    branches: list[tuple[int, "Node"]]


class Then(NamedTuple):
    """A step with an open question in it, and what follows each of its results: an end, or more."""

    first: "Node"
    ends: dict[Any, Any]
    after: dict[Any, "Node"]


class Pick(NamedTuple):
    """A throw, with a choice of dice to reroll however it falls."""

    sign: int
    rerolls: Rerolls[Any]


class Replies(NamedTuple):
    """What comes of each reply to a paused action's question. Nothing before that is in doubt, so
    it stands at the root or `first` in a `Then`, and what follows is solved once for them all."""

    options: list["Node"]
    results: dict[Any, None]

    @classmethod
    def of(cls, options: list["Node"]) -> "Replies":
        return cls(options, results(Choose(0, options)))


Node = Dist[Any] | Choose | Chance | Then | Pick | Replies


def then(first: Node, ends: dict[Any, Any], after: dict[Any, Node]) -> Node:
    """A `Then`, or something plainer that comes to the same."""
    if isinstance(first, Dist):
        done: dict[Any, int] = {}
        deeper: list[tuple[int, Node]] = []
        for result, weight in first.weights.items():
            if after and result in after:
                deeper.append((weight, after[result]))
            else:
                end = ends[result]
                done[end] = done.get(end, 0) + weight
        return either(done, deeper) if deeper else Dist(done, first.total)
    if isinstance(first, Replies) and after:
        return Replies.of([then(option, ends, after) for option in first.options])
    if isinstance(first, Then) and not (first.after or after):
        return Then(first.first, {result: ends[end] for result, end in first.ends.items()}, {})
    return Then(first, ends, after)


def either(done: dict[Any, int], deeper: list[tuple[int, Any]]) -> Node:
    """One of these ends, or of these nodes, by its weight."""
    if share := sum(done.values()):
        deeper.append((share, Dist(done, share)))
    return mix(deeper) if all(type(rest) is Dist for _, rest in deeper) else Chance(deeper)


def replying(node: Node, reply: int) -> Node:
    """With the reply that has this place among them."""
    if isinstance(node, Then):
        return then(replying(node.first, reply), node.ends, node.after)
    return node.options[reply] if isinstance(node, Replies) else node


def results(node: Node, found: dict[Any, None] | None = None) -> dict[Any, None]:
    """Everything that a node can end in, in a stable order."""
    found = {} if found is None else found
    if isinstance(node, Dist):
        found.update(dict.fromkeys(node.weights))
    elif isinstance(node, Choose):
        for option in node.options:
            results(option, found)
    elif isinstance(node, Chance):
        for _, branch in node.branches:
            results(branch, found)
    elif isinstance(node, Pick):
        found.update(dict.fromkeys(node.rerolls.results))
    elif isinstance(node, Replies):
        found.update(node.results)
    else:
        found.update(dict.fromkeys(node.ends.values()))
        for after in node.after.values():
            results(after, found)
    return found


def best(node: Node, worth: Mapping[Any, int]) -> Dist[Any]:
    """Expectimax in whole numbers."""
    if isinstance(node, Dist):
        return node
    if isinstance(node, Chance):
        return mix((weight, best(branch, worth)) for weight, branch in node.branches)
    if isinstance(node, Choose):
        chosen, top = None, 0
        for option in node.options:
            dist = option if isinstance(option, Dist) else best(option, worth)
            score = _score(dist, worth)
            if chosen is None or node.sign * (score * chosen.total - top * dist.total) > 0:
                chosen, top = dist, score
        assert chosen is not None
        return chosen
    if isinstance(node, Pick):
        return node.rerolls.best({end: node.sign * value for end, value in worth.items()})
    assert isinstance(node, Then), "a reply has to be given first"
    if not node.after:
        worths = {result: worth[end] for result, end in node.ends.items()}
        return jointly(node.ends.__getitem__, [best(node.first, worths)])
    after = {result: Dist({end: 1}, 1) for result, end in node.ends.items()}
    after |= {result: best(rest, worth) for result, rest in node.after.items()}
    scale = lcm(*{dist.total for dist in after.values()})
    first = best(node.first, {r: scale // d.total * _score(d, worth) for r, d in after.items()})
    return mix((weight, after[result]) for result, weight in first.weights.items())


def _score(dist: Dist[Any], worth: Mapping[Any, int]) -> int:
    score = 0
    for result, weight in dist.weights.items():
        score += worth[result] * weight
    return score
