"""Odds as percentages and bars."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from astragal.cli.rows import Row, print_rows
from astragal.dice.figures import bar, chart, percent, two_places

if TYPE_CHECKING:
    from astragal.analysis.core_rolls import CoreRoll

MOST_ROWS = 100
BANDS = 30
BAR = 30


def show_outcomes(roll: "CoreRoll", chances: Mapping[Any, Fraction]) -> None:
    from astragal.cli.terminal import TONES, Terminal, heading

    out = Terminal()
    out.say(heading(roll))
    outcomes = [roll.outcome(key) for key in chances]
    width = max(len(outcome.label) for outcome in outcomes)
    for outcome, chance in zip(outcomes, chances.values(), strict=True):
        drawn = bar(chance, BAR), TONES[outcome.tone]
        out.row(f"  {outcome.label:<{width}}  {percent(chance):>7}  ", drawn)


def show_totals(notation: str, chances: Mapping[int, Fraction]) -> None:
    mean, rows = chart(chances, MOST_ROWS, BANDS)
    width = max(len("Total"), *(len(row[0]) for row in rows))
    lines: list[Row] = [
        [(notation.strip(), "bold"), f"  average {two_places(mean)}"],
        [(f"  {'Total':>{width}}   Chance  At least", "dim")],
    ]
    for label, chance, at_least, height in rows:
        drawn = bar(height, BAR), "cyan"
        lines.append([f"  {label:>{width}}  {chance:>7}  {at_least:>8}  ", drawn])
    if len(rows) < len(chances):
        lines.append([(f"These rows group {len(chances):,} totals; --json gives each one.", "dim")])
    print_rows(lines)
