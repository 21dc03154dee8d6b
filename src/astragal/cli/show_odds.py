"""Odds as percentages and bars."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, groupby
from math import lcm
from typing import TYPE_CHECKING, Any

from astragal.cli.rows import Row, print_rows

if TYPE_CHECKING:
    from astragal.analysis.core_rolls import CoreRoll

MOST_ROWS = 100
BANDS = 30
BAR = 30


def show_outcomes(roll: "CoreRoll", chances: Mapping[Any, Fraction]) -> None:
    from astragal.cli.terminal import TONES, Terminal, heading

    out = Terminal()
    out.say(heading(roll))
    outcomes = [roll.action.outcome(key) for key in chances]
    width = max(len(outcome.label) for outcome in outcomes)
    for outcome, chance in zip(outcomes, chances.values(), strict=True):
        bar = _bar(chance), TONES[outcome.tone]
        out.row(f"  {outcome.label:<{width}}  {percent(chance):>7}  ", bar)


def show_totals(notation: str, chances: Mapping[int, Fraction]) -> None:
    # Whole numbers, because adding thousands of long fractions takes seconds.
    whole = lcm(*{chance.denominator for chance in chances.values()})
    weights = {t: c.numerator * (whole // c.denominator) for t, c in sorted(chances.items())}
    mean = Fraction(sum(total * weight for total, weight in weights.items()), whole)
    rows = _rows(weights, whole)
    width = max(len("Total"), *map(len, rows))
    tallest, left = max(rows.values()), whole

    lines: list[Row] = [
        [(notation.strip(), "bold"), f"  average {_two_places(mean)}"],
        [(f"  {'Total':>{width}}   Chance  At least", "dim")],
    ]
    for label, weight in rows.items():
        chance, at_least = percent(Fraction(weight, whole)), percent(Fraction(left, whole))
        bar = _bar(Fraction(weight, tallest)), "cyan"
        lines.append([f"  {label:>{width}}  {chance:>7}  {at_least:>8}  ", bar])
        left -= weight
    if len(rows) < len(weights):
        lines.append([(f"These rows group {len(weights):,} totals; --json gives each one.", "dim")])
    print_rows(lines)


def _rows(weights: dict[int, int], whole: int) -> dict[str, int]:
    """A row for each total or, if there are too many, for equal bands and the two thin tails."""
    if len(weights) <= MOST_ROWS:
        return {str(total): weight for total, weight in weights.items()}
    running = list(zip(weights, accumulate(weights.values()), strict=True))
    thin = whole // 10_000
    low = next(total for total, so_far in running if so_far > thin)
    high = next(total for total, so_far in running if so_far >= whole - thin)
    size = (high - low) // BANDS + 1
    rows = {}
    for _, band in groupby(weights, lambda total: min(max((total - low) // size, -1), BANDS)):
        totals = list(band)
        label = f"{totals[0]} to {totals[-1]}" if totals[1:] else str(totals[0])
        rows[label] = sum(weights[total] for total in totals)
    return rows


def percent(chance: Fraction) -> str:
    """Never rounds to impossible or certain."""
    if chance == 1:
        return "100%"
    shown = _two_places(chance * 100)
    return {"0.00": "<0.01%", "100.00": ">99.99%"}.get(shown, f"{shown}%")


def _two_places(number: Fraction) -> str:
    hundredths = int(abs(number) * 100 + Fraction(1, 2))
    return f"{'-' if number < 0 and hundredths else ''}{hundredths // 100}.{hundredths % 100:02}"


def _bar(share: Fraction) -> str:
    return "█" * round(share * BAR)
