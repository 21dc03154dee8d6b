"""Keeping and dropping among like dice, a face at a time instead of a roll at a time."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb

from astragal.dice.notation.arithmetic import bits, certain, mapped, repeated, slot_width, unpacked
from astragal.dice.notation.budget import Budget, product_cost, words
from astragal.dice.notation.meaning import highest_stay, how_many_stay
from astragal.dice.notation.steps import Score, Step
from astragal.dice.weights import Dist


def staying(keeps: Sequence[Step], size: int) -> tuple[int, int]:
    """The slice of `size` values, sorted lowest first, that these keeps and drops leave."""
    start, stop = 0, size
    for kind, _, amount in keeps:
        stay = how_many_stay(kind, amount, stop - start)
        start, stop = (stop - stay, stop) if highest_stay(kind) else (start, start + stay)
    return start, stop


def ranked_sum(
    die: Dist[int], count: int, start: int, stop: int, score: Score, budget: Budget
) -> Dist[int]:
    """The summed scores of the slice `start:stop` of `count` such dice, sorted lowest first."""
    if start >= stop:
        return certain(0)
    if stop - start == count or len(die.weights) == 1:
        return repeated(mapped(die, score, budget), stop - start, budget)
    budget.expect_weights((bits(die) - 1) * count)
    total = die.total**count
    budget.expect_weights(total.bit_length())
    budget.fill(len(die.weights), 1_000)
    faces = [(score(value), weight) for value, weight in sorted(die.weights.items())]
    if count - start < stop:
        faces.reverse()
        start, stop = count - stop, count - start
    if stop == 1:
        return _first(faces, count, total, budget)
    scores = [score for score, _ in faces]
    step = scores[1] - scores[0]
    fair = die.total == len(faces) and abs(step) == 1
    if fair and not start and scores == [*range(scores[0], scores[0] + step * len(faces), step)]:
        weights = _fair_head(len(faces), count, stop, total, budget)
        if step < 0:
            weights.reverse()
        return Dist(dict(enumerate(weights, min(scores) * stop)), total)
    return _sweep(faces, count, start, stop, total, budget)


def _first(faces: list[tuple[int, int]], count: int, total: int, budget: Budget) -> Dist[int]:
    """The score of whichever face comes first in `faces` among those rolled."""
    size = total.bit_length()
    budget.expect_entries(len(faces), size)
    budget.fill(len(faces), 600 + product_cost(size // 2, size // 2))
    weights: dict[int, int] = {}
    later, ways = sum(weight for _, weight in faces), total
    for score, weight in faces:
        later -= weight
        without = later**count
        weights[score] = weights.get(score, 0) + ways - without
        ways = without
    return Dist(weights, total)


def _fair_head(sides: int, count: int, keep: int, total: int, budget: Budget) -> list[int]:
    """The weight of each sum of the lowest `keep` among fair dice numbered from 0.

    If the last die kept shows f and j dice are below it, the sum's polynomial is
    x^(f (keep - j)) (1 - x^f)^j / (1 - x)^j. The numerator has few terms, and dividing by 1 - x
    is a running sum, which Horner's rule shares among every f and j.
    """
    size, slots = total.bit_length(), (sides - 1) * keep + 1
    term = 150 + product_cost(size, keep // 2) // 2
    each = 600 + product_cost(size // 2, size // 2) + keep * (term // 2 + 50 + 3 * words(size))
    budget.spend(sides * (keep + 2) * each)
    budget.expect_entries(2 * slots, size + keep)

    spare = count - keep
    # For each f, the ways for the dice not below it to leave no more than `spare` above it.
    enough = [(sides - face) ** spare for face in range(sides)]
    too_many = [*enough[1:], 0]
    weights = [0] * slots
    for below in range(keep - 1, -1, -1):
        weights = [*accumulate(weights)]
        places, edge = comb(count, below), comb(count - below - 1, spare)
        terms, times = [], 1
        for r in range(below + 1):
            terms.append((keep - below + r, times))
            times = times * (r - below) // (r + 1)
        for face in range(sides):
            above = sides - 1 - face
            enough[face] = (above + 1) * enough[face] - edge * above * too_many[face]
            ways = places * enough[face]
            for power, times in terms:
                weights[face * power] += times * ways
    return weights


def _sweep(
    faces: list[tuple[int, int]], count: int, start: int, stop: int, total: int, budget: Budget
) -> Dist[int]:
    """Deal the dice out to the faces in order, scoring those dealt from `start` up to `stop`.

    `dealt[n]` is the packed polynomial of scores so far when n dice have been dealt. Once `stop`
    are dealt the rest cannot matter, so they are only counted.
    """
    floor = min(score for score, _ in faces)
    slots = (max(score for score, _ in faces) - floor) * (stop - start) + 1
    width = slot_width(total.bit_length())
    later = sum(weight for _, weight in faces)
    heaviest = max(weight for _, weight in faces)
    factor_bits = (
        min(count, stop * count.bit_length()) // 3 + stop * (heaviest - 1).bit_length() // 3
    )
    length = 8 * width * slots
    deal = 700 + words(length) * (2 + words(factor_bits)) + 6 * words(8 * width)
    close = 1_500 + words(length) * (3 + words(8 * width)) + 2 * product_cost(8 * width, 8 * width)
    budget.spend(len(faces) * stop * (deal * (stop + 1) // 2 + close) + slots * (500 + 20 * width))
    budget.expect_entries(slots, 8 * width * stop)

    dealt = [1] + [0] * (stop - 1)
    finished = 0
    for score, weight in faces:
        shift = 8 * width * (score - floor)
        later -= weight
        # Downwards, so that no entry is added to before it has been read.
        for n in range(stop - 1, -1, -1):
            if not (so_far := dealt[n]):
                continue
            left, first_scored = count - n, max(n, start)
            too_few, ways = 0, 1
            for here in range(stop - n):
                too_few = too_few * later + ways
                if here and later:
                    dealt[n + here] += so_far * ways << shift * max(n + here - first_scored, 0)
                ways = ways * weight * (left - here) // (here + 1)
            enough = (weight + later) ** left - too_few * later ** (count - stop + 1)
            finished += so_far * enough << shift * (stop - first_scored)
    return unpacked(finished, width, floor * (stop - start), total)
