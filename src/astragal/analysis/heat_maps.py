"""One figure over two inputs: of a variant, or of one less another."""

from collections.abc import Sequence
from fractions import Fraction
from time import process_time
from typing import NamedTuple

from astragal.analysis.comparing import Figure, Variant, chief_figure
from astragal.analysis.subjects import Chances, RollSubject, Subject
from astragal.dice.figures import in_whole_numbers
from astragal.errors import Refusal
from astragal.rules.actions import Inputs

SECONDS = 3
"""No further cell is begun after this much processor time."""


class Measure(NamedTuple):
    """The chance of an outcome, by its key as text, or of at least a total. With neither, it is
    the chief figure."""

    outcome: str = ""
    at_least: int | None = None


class Spot(NamedTuple):
    """A cell: the inputs in which it differs from the variant, and what it shows."""

    values: Inputs
    measure: Measure


class HeatMap(NamedTuple):
    """A cell is None where it has no answer, and `gaps` says why."""

    cells: list[list[Fraction | None]]
    is_chance: bool
    gaps: list[str]


def heat_map(
    variants: Sequence[Variant], spots: Sequence[Sequence[Spot]], seconds: float = SECONDS
) -> HeatMap:
    stop, solvers = process_time() + seconds, [each.subject.solver() for each in variants]
    chances = [True] * len(variants)
    gaps: dict[str, str] = {}

    def cell(spot: Spot) -> Fraction | None:
        figures = []
        for place, (variant, solve) in enumerate(zip(variants, solvers, strict=True)):
            if process_time() > stop:
                gaps["late"] = "The rest would take too long; give the map fewer or smaller values."
                return None
            try:
                odds = solve(variant.values | spot.values)
            except Refusal as refusal:
                gaps.setdefault("refused", f"Some cells have no answer. {refusal}")
                return None
            figures.append(_measure(variant.subject, odds, spot.measure))
            chances[place] &= figures[-1].is_chance
        return figures[1].value - figures[0].value if figures[1:] else figures[0].value

    cells = [[cell(spot) for spot in row] for row in spots]
    rolls = [isinstance(variant.subject, RollSubject) for variant in variants]
    if any(rolls) and not all(chances):
        raise Refusal(
            "A chance and an average have no difference; end the notation with a comparison, "
            "as in 2d6 >= 7."
        )
    return HeatMap(cells, all(chances), list(gaps.values()))


def _measure(subject: Subject, odds: Chances, measure: Measure) -> Figure:
    if measure.outcome:
        found = (chance for key, chance in odds.items() if str(key) == measure.outcome)
        return Figure("", next(found, Fraction(0)), True)
    if measure.at_least is not None:
        weights, whole = in_whole_numbers(odds)
        ways = sum(weight for total, weight in weights.items() if total >= measure.at_least)
        return Figure("", Fraction(ways, whole), True)
    return chief_figure(subject, odds)
