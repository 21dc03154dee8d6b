"""Exact odds as figures for people, on a terminal or a page."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, groupby
from math import lcm
from typing import TypeVar

T = TypeVar("T")


def in_whole_numbers(chances: Mapping[T, Fraction]) -> tuple[dict[T, int], int]:
    """Weights, and what they are out of. Adding thousands of long fractions takes seconds."""
    whole = lcm(*{chance.denominator for chance in chances.values()})
    return {key: c.numerator * (whole // c.denominator) for key, c in chances.items()}, whole


def average(weights: Mapping[int, int], whole: int) -> Fraction:
    return Fraction(sum(total * weight for total, weight in weights.items()), whole)


def bands(weights: Mapping[int, int], most: int, count: int) -> dict[str, list[int]]:
    """The totals of each row, lowest first, by its label: one each or, if there are more than
    `most`, about `count` equal bands and the two thin tails."""
    if len(weights) <= most:
        return {str(total): [total] for total in weights}
    running = list(zip(weights, accumulate(weights.values()), strict=True))
    whole = running[-1][1]
    thin = whole // 10_000
    low = next(total for total, so_far in running if so_far > thin)
    high = next(total for total, so_far in running if so_far >= whole - thin)
    size = (high - low) // count + 1
    rows = {}
    for _, band in groupby(weights, lambda total: min(max((total - low) // size, -1), count)):
        totals = list(band)
        rows[f"{totals[0]} to {totals[-1]}" if totals[1:] else str(totals[0])] = totals
    return rows


def chart(
    chances: Mapping[int, Fraction], most: int, count: int
) -> tuple[Fraction, list[tuple[str, str, str, Fraction]]]:
    """The average, and for each of the `bands` its label, its chance, the chance of at least
    that, and its height beside the tallest."""
    weights, whole = in_whole_numbers(chances)
    sums = {
        label: sum([weights[total] for total in totals])
        for label, totals in bands(weights, most, count).items()
    }
    tallest, left, rows = max(sums.values()), whole, []
    for label, weight in sums.items():
        chance, at_least = percent(Fraction(weight, whole)), percent(Fraction(left, whole))
        rows.append((label, chance, at_least, Fraction(weight, tallest)))
        left -= weight
    return average(weights, whole), rows


def bar(share: Fraction, width: int) -> str:
    return "█" * round(share * width)


def percent(chance: Fraction) -> str:
    """Never rounds to impossible or certain."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    shown = two_places(chance * 100)
    return {"0.00": "<0.01%", "100.00": ">99.99%"}.get(shown, f"{shown}%")


def two_places(number: Fraction) -> str:
    hundredths = (abs(number.numerator) * 200 // number.denominator + 1) // 2
    return f"{'-' if number < 0 and hundredths else ''}{hundredths // 100}.{hundredths % 100:02}"
