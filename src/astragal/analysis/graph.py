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


Node = Dist[Any] | Choose | Chance | Then | Pick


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
