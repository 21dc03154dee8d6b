"""Exact odds of a whole tree."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from astragal.dice.notation import meaning
from astragal.dice.notation.arithmetic import (
    added,
    bits,
    blended,
    certain,
    combined,
    compared,
    magnitude,
    mapped,
    reduced,
)
from astragal.dice.notation.budget import Budget, product_cost
from astragal.dice.notation.parser import parse
from astragal.dice.notation.pools import Pool, group_odds
from astragal.dice.notation.steps import Step
from astragal.dice.notation.tree import Chain, Dice, Group, Modifier, Node, Number, Wrapped
from astragal.dice.weights import Dist
from astragal.errors import Refusal


def distribution(text: str, depth: int = 10) -> Dist[int]:
    """The exact odds of each total, lowest first.

    A die explodes at most `depth` times, and the last die stands as it fell. Anything that could
    make the roll itself fail, such as a division by zero, is refused. So are odds that would take
    more than a second or two, with `TooCostly`.
    """
    expression = parse(text)
    if type(depth) is not int or depth < 0:
        raise Refusal("The depth is how often a die may explode; give a whole number, 0 or more.")
    budget = Budget(expression.notation)
    dist = _Solver(depth, budget).odds(expression.root)
    budget.present(dist)
    totals = sorted(dist.weights)
    if totals == list(dist.weights):
        return dist
    return Dist({total: dist.weights[total] for total in totals}, dist.total)


class _Solver:
    def __init__(self, depth: int, budget: Budget) -> None:
        self.depth = depth
        self.budget = budget
        self.dice = 0

    def odds(self, node: Node) -> Dist[int]:
        match node:
            case Number():
                self.budget.expect_results(node.value)
                return certain(node.value)
            case Wrapped():
                dist = self.odds(node.inner)
                if node.negated:
                    dist = mapped(dist, int.__neg__, self.budget)
            case Chain():
                dist = self.odds(node.first)
                for sign, right, column in node.links:
                    dist = self.operate(dist, sign, self.odds(right), column)
            case Dice():
                dist = self.term(node)
            case Group():
                dist = self.group(node)
        self.budget.expect_results(magnitude(dist))
        return reduced(dist, self.budget)

    def operate(self, left: Dist[int], sign: str, right: Dist[int], column: int) -> Dist[int]:
        budget = self.budget
        if sign in meaning.COMPARISONS:
            return compared(left, sign, right, budget)
        if sign == "-":
            right = mapped(right, int.__neg__, budget)
        if sign in "+-":
            return added(left, right, budget)
        if sign == "*":
            budget.expect_results(magnitude(left) * magnitude(right))
        elif 0 in right.weights:
            raise meaning.division_by_zero(column)
        return combined(left, right, meaning.OPERATORS[sign], budget)

    def term(self, term: Dice) -> Dist[int]:
        counts, sizes = self.odds(term.count), self.odds(term.sides)
        meaning.check_dice(min(counts.weights), min(sizes.weights), term.where)
        self.dice += max(counts.weights)
        if self.dice > meaning.MAX_DICE:
            raise meaning.too_many_dice(term.where)

        def solve(numbers: Sequence[int]) -> Dist[int]:
            count, sides, *amounts = numbers
            low, high = meaning.ends(sides, term.fudge)
            steps = _steps(term.modifiers, amounts, high, term.where)
            for step in steps:
                meaning.check_ends(*step, low, high, term.where)
            return Pool(count, low, high, self.depth, self.budget).odds(steps)

        return self.over([counts, sizes, *self.amounts(term.modifiers)], solve)

    def group(self, group: Group) -> Dist[int]:
        members = [self.odds(member) for member in group.members]

        def solve(amounts: Sequence[int]) -> Dist[int]:
            steps = _steps(group.modifiers, amounts, 0, group.where)
            return group_odds(members, steps, self.budget)

        return self.over(self.amounts(group.modifiers), solve)

    def amounts(self, modifiers: Sequence[Modifier]) -> list[Dist[int]]:
        return [self.odds(m.amount) if m.amount else certain(0) for m in modifiers]

    def over(
        self, numbers: list[Dist[int]], solve: Callable[[Sequence[int]], Dist[int]]
    ) -> Dist[int]:
        """Solve for every value that the numbers can take, and weigh the answers together."""
        known = [value for number in numbers for value in number.weights]
        if len(known) == len(numbers):
            self.budget.spend(15_000 + 1_000 * len(known))
            return self.budget.hold(solve(known))
        size = sum(bits(number) - 1 for number in numbers)
        self.budget.expect_weights(size)
        each = 25_000 + len(numbers) * (3_000 + product_cost(size // 2, size // 2))
        self.budget.spend(prod(len(number.weights) for number in numbers) * each)
        parts = [
            (
                prod(weight for _, weight in case),
                self.budget.hold(solve([value for value, _ in case])),
            )
            for case in product(*(number.weights.items() for number in numbers))
        ]
        return blended(parts, self.budget)


def _steps(
    modifiers: Sequence[Modifier], amounts: Sequence[int], top: int, where: str
) -> list[Step]:
    steps = []
    for modifier, amount in zip(modifiers, amounts, strict=True):
        if modifier.kind in meaning.KEEPS:
            meaning.check_keep(amount, where)
        steps.append(Step(modifier.kind, modifier.comparison, amount if modifier.amount else top))
    return steps
