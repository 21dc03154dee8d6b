"""Where a Markov chain ends, exactly. It knows nothing of fights."""

from collections.abc import Iterator, Sequence
from math import gcd

from astragal.dice.weights import Dist
from astragal.errors import TooCostly

Edges = dict[int, int]
"""The weight of each state that can come next. One with none is an end."""


def ends_of(chain: Sequence[Edges], budget: int) -> Dist[int]:
    """From state 0. Where states lead only to each other for ever, one of them counts as an end.

    Each state hands its whole weight on, once. A state in a loop is first written out of the
    others' edges, so that nothing comes back to it. `budget` limits that work.
    """
    waiting, ended, total = {0: 1}, {}, 1
    for loop in reversed(list(_loops(chain))):
        left = {state: dict(chain[state]) for state in loop} if loop[1:] else {}
        for state in loop:
            edges = left.pop(state) if left else chain[state]
            if state in edges:
                edges = {to: weight for to, weight in edges.items() if to != state}
            ways = sum(edges.values())
            for other in left.values() if edges else ():
                budget -= 1 + _bypass(other, state, edges, ways)
            if budget < 0:
                raise TooCostly("This goes round in too many ways for exact odds; simulate it.")
            if not (weight := waiting.pop(state, 0)):
                continue
            if not edges:
                ended[state] = weight, total
                continue
            share, rest = divmod(weight, ways)
            if rest:
                finer = ways // gcd(rest, ways)
                waiting = {to: weight * finer for to, weight in waiting.items()}
                share, total = weight * finer // ways, total * finer
            get = waiting.get
            for to, weight in edges.items():
                waiting[to] = get(to, 0) + share * weight
    scales = {then: total // then for then in {then for _, then in ended.values()}}
    return Dist({state: weight * scales[then] for state, (weight, then) in ended.items()}, total)


def _bypass(edges: Edges, state: int, onward: Edges, ways: int) -> int:
    """Gives the work that it took."""
    if not (share := edges.pop(state, 0)):
        return 0
    for to in edges:
        edges[to] *= ways
    for to, weight in onward.items():
        edges[to] = edges.get(to, 0) + share * weight
    if (common := gcd(*edges.values())) > 1:
        for to in edges:
            edges[to] //= common
    return len(edges) * (1 + ways.bit_length() // 256) ** 2


def _loops(chain: Sequence[Edges]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each after all that it leads to."""
    done = len(chain)
    low, stack = [-1] * done, [0]
    low[0] = 0
    path = [(0, 0, iter(chain[0]))]
    while path:
        state, place, onward = path[-1]
        for to in onward:
            if low[to] < 0:
                low[to] = len(stack)
                path.append((to, len(stack), iter(chain[to])))
                stack.append(to)
                break
            if low[to] < low[state]:
                low[state] = low[to]
        else:
            path.pop()
            if low[state] == place:
                loop = stack[place:]
                del stack[place:]
                for each in loop:
                    low[each] = done
                yield loop
            elif low[state] < low[above := path[-1][0]]:
                low[above] = low[state]
