"""A solved step holds in any world where the records that it read are the same."""

from collections.abc import Hashable
from typing import Any

from msgspec import Struct

from astragal.analysis.graph import Node
from astragal.analysis.world import Did, World
from astragal.dice.weights import Dist

Ids = tuple[str, ...]


class Solution(Struct):
    """`read` are the ids of all that it depends on, or None if that is the whole world."""

    node: Node
    read: Ids | None
    world: World


class Solutions:
    """Those of one step with one set of arguments."""

    __slots__ = ("_by_records", "in_world")

    def __init__(self) -> None:
        self.in_world: dict[World, Solution] = {}
        self._by_records: dict[Ids, dict[Hashable, Solution]] = {}

    def add(self, solution: Solution) -> None:
        self.in_world[solution.world] = solution
        if (read := solution.read) is not None and type(solution.node) is Dist:
            self._by_records.setdefault(read, {})[solution.world.holding(read)] = solution

    def carried_to(self, world: World) -> Solution | None:
        """One from another world, with its changes made to this one."""
        for read, solved in self._by_records.items():
            if (found := solved.get(world.holding(read))) is not None:
                moved = self.in_world[world] = Solution(_moved(found, read, world), read, world)
                return moved
        return None


def _moved(solution: Solution, read: Ids, world: World) -> Node:
    node, before = solution.node, solution.world.records
    assert type(node) is Dist
    weights: dict[Any, int] = {}
    for end, weight in node.weights.items():
        if type(end) is Did:
            after, there = end.world.records, world
            for id in read:
                if (record := after.get(id)) is not before.get(id):
                    there = there.putting(id, record)
            end = Did(end.result, there)
        weights[end] = weight
    return Dist(weights, node.total)
