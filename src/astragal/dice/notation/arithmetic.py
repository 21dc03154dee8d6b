"""Arithmetic on independent distributions, each operation paid for from a budget.

A distribution is a polynomial whose exponents are results and whose coefficients are weights.
Packed into one integer, a fixed number of bytes to a coefficient, it is multiplied at C's speed.
"""

from collections.abc import Callable
from itertools import accumulate
from math import gcd, lcm
from typing import TypeVar

from astragal.dice.notation.budget import Budget, product_cost, words
from astragal.dice.notation.meaning import COMPARISONS
from astragal.dice.weights import Dist, mix

T = TypeVar("T")
U = TypeVar("U")


def certain(result: T) -> Dist[T]:
    return Dist({result: 1}, 1)


def bits(dist: Dist[T]) -> int:
    return dist.total.bit_length()


def magnitude(dist: Dist[int]) -> int:
    return max(max(dist.weights), -min(dist.weights))


def mapped(dist: Dist[T], change: Callable[[T], U], budget: Budget, each: int = 400) -> Dist[U]:
    budget.fill(len(dist.weights), each + 10 * words(bits(dist)))
    weights: dict[U, int] = {}
    for result, weight in dist.weights.items():
        new = change(result)
        weights[new] = weights.get(new, 0) + weight
    return Dist(weights, dist.total)


def combined(
    left: Dist[T], right: Dist[T], join: Callable[[T, T], T], budget: Budget, each: int = 400
) -> Dist[T]:
    """Every pair of results, one by one: slow, but right for any operation."""
    budget.expect_weights(bits(left) + bits(right) - 1)
    # A result takes about as many bits to store as it takes units of work to make.
    size = bits(left) + bits(right) + each
    pairs = len(left.weights) * len(right.weights)
    budget.fill(pairs, each + product_cost(bits(left), bits(right)))
    weights: dict[T, int] = {}
    get = weights.get
    for a, a_weight in left.weights.items():
        for b, b_weight in right.weights.items():
            result = join(a, b)
            weights[result] = get(result, 0) + a_weight * b_weight
        budget.expect_entries(len(weights), size)
    return Dist(weights, left.total * right.total)


def blended(parts: list[tuple[int, Dist[T]]], budget: Budget) -> Dist[T]:
    if len(parts) == 1:
        return parts[0][1]
    scale = 1
    for total in {dist.total for _, dist in parts}:
        budget.spend(3 * product_cost(scale.bit_length(), total.bit_length()))
        scale = lcm(scale, total)
        budget.expect_weights(scale.bit_length())
    size = scale.bit_length() + sum(share for share, _ in parts).bit_length()
    budget.expect_weights(size - 1)
    entries = sum(len(dist.weights) + 2 for _, dist in parts)
    budget.fill(entries, 250 + product_cost(size // 2, size // 2))
    budget.expect_entries(len(set().union(*(dist.weights for _, dist in parts))), size)
    return mix(parts)


def reduced(dist: Dist[T], budget: Budget) -> Dist[T]:
    size = bits(dist)
    budget.spend(len(dist.weights) * 40 + 3 * product_cost(size, size))
    # The extremes are the rarest results, so one of the two usually settles it.
    factor = gcd(dist.total, next(reversed(dist.weights.values())))
    for weight in dist.weights.values():
        if (factor := gcd(factor, weight)) == 1:
            return dist
        budget.spend(300 + product_cost(size, factor.bit_length()))
    return Dist({r: weight // factor for r, weight in dist.weights.items()}, dist.total // factor)


def compared(left: Dist[int], sign: str, right: Dist[int], budget: Budget) -> Dist[int]:
    """1 where the comparison holds and 0 where it does not, in one pass over the results."""
    budget.expect_weights(bits(left) + bits(right) - 1)
    entries = len(left.weights) + len(right.weights)
    budget.fill(entries, 600 + 2 * product_cost(bits(left), bits(right)))
    results = sorted(left.weights.keys() | right.weights.keys())
    ties = [right.weights.get(result, 0) for result in results]
    above = equal = 0
    for result, tie, up_to in zip(results, ties, accumulate(ties), strict=True):
        weight = left.weights.get(result, 0)
        above += weight * (up_to - tie)
        equal += weight * tie
    total = left.total * right.total
    holds = COMPARISONS[sign]
    true = above * holds(1, 0) + equal * holds(0, 0) + (total - above - equal) * holds(0, 1)
    return Dist({r: weight for r, weight in enumerate((total - true, true)) if weight}, total)


def added(left: Dist[int], right: Dist[int], budget: Budget) -> Dist[int]:
    pairs = len(left.weights) * len(right.weights)
    total = left.total * right.total
    width = slot_width(total.bit_length())
    spans = _span(left) + 1, _span(right) + 1
    packed_cost = _packing_cost(sum(spans), width) + product_cost(*(8 * width * s for s in spans))
    if pairs * (300 + product_cost(bits(left), bits(right))) <= packed_cost:
        return combined(left, right, int.__add__, budget)
    budget.expect_weights(total.bit_length())
    budget.expect_entries(sum(spans), total.bit_length())
    budget.spend(packed_cost)
    lowest = min(left.weights) + min(right.weights)
    return unpacked(_packed(left, width) * _packed(right, width), width, lowest, total)


def repeated(die: Dist[int], count: int, budget: Budget) -> Dist[int]:
    """The sum of `count` such dice."""
    if count <= 1:
        return die if count else certain(0)
    die = reduced(die, budget)
    budget.expect_weights((bits(die) - 1) * count)
    total = die.total**count
    size = total.bit_length()
    budget.expect_weights(size)
    lowest, span = min(die.weights) * count, _span(die)
    slots = span * count + 1
    if slots > len(die.weights) ** min(count, 64):
        return _one_by_one(die, count, budget)
    budget.expect_entries(slots, size)
    if die.total == span + 1 == len(die.weights):
        budget.fill(slots, 700 + 40 * words(size))
        return Dist(dict(enumerate(_fair_power(die.total, count), lowest)), total)
    width = slot_width(size)
    half = 4 * width * slots
    packed_cost = _packing_cost(slots, width) + product_cost(half, half)
    stepwise_cost = slots * (len(die.weights) + 3) * (120 + product_cost(size, bits(die)) // 2)
    budget.spend(min(packed_cost, stepwise_cost))
    if packed_cost < stepwise_cost:
        return unpacked(_packed(die, width) ** count, width, lowest, total)
    return Dist({result: w for result, w in enumerate(_power(die, count), lowest) if w}, total)


def _one_by_one(die: Dist[int], count: int, budget: Budget) -> Dist[int]:
    """For values so far apart that most sums between the least and the greatest cannot occur."""
    total = die
    for _ in range(count - 1):
        total = added(total, die, budget)
    return total


def _fair_power(sides: int, count: int) -> list[int]:
    """The coefficients of P = ((1 - x^s) / (1 - x))^n, each from three earlier ones.

    The recurrence equates coefficients in (1 - x)(1 - x^s)P' = nP(1 - s x^(s-1) + (s-1) x^s).
    The second half mirrors the first.
    """
    last = count * (sides - 1)
    weights = [0] * sides + [1]
    for k in range(last // 2):
        weight = (
            (k + count) * weights[-1]
            + (k + 1 - sides - count * sides) * weights[k + 1]
            + (last + sides - k) * weights[k]
        )
        weights.append(weight // (k + 1))
    half = weights[sides:]
    return half + half[: (last + 1) // 2][::-1]


def _power(die: Dist[int], count: int) -> list[int]:
    """The coefficients of P = D^n by J. C. P. Miller's recurrence, from DP' = nD'P."""
    (low, first), *rest = sorted(die.weights.items())
    terms = [(result - low, weight) for result, weight in rest]
    weights = [first**count]
    for k in range(1, _span(die) * count + 1):
        weight = sum([(j * (count + 1) - k) * w * weights[k - j] for j, w in terms if j <= k])
        weights.append(weight // (k * first))
    return weights


def slot_width(size: int) -> int:
    """The bytes that a packed coefficient needs to hold `size` bits."""
    return size // 8 + 1


def unpacked(packed: int, width: int, lowest: int, total: int) -> Dist[int]:
    raw = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    read = int.from_bytes
    weights = [read(raw[i : i + width], "little") for i in range(0, len(raw), width)]
    return Dist({result: w for result, w in enumerate(weights, lowest) if w}, total)


def _packed(dist: Dist[int], width: int) -> int:
    results = range(min(dist.weights), max(dist.weights) + 1)
    raw = b"".join([dist.weights.get(result, 0).to_bytes(width, "little") for result in results])
    return int.from_bytes(raw, "little")


def _packing_cost(slots: int, width: int) -> int:
    return 8_000 + slots * (700 + 20 * width)


def _span(dist: Dist[int]) -> int:
    return max(dist.weights) - min(dist.weights)
