"""One rule's odds, or two side by side, cut down to what a page shows."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from astragal.analysis.subjects import Chances, RollSubject, Subject
from astragal.dice.figures import average, bands, in_whole_numbers
from astragal.errors import Refusal
from astragal.rules.actions import CUT_OFF, Inputs

MOST_ROWS = 100
BANDS = 60


class Variant(NamedTuple):
    """A core roll or notation with every input set. `name` tells it from the other."""

    name: str
    subject: Subject
    values: Inputs


class Figure(NamedTuple):
    """A chance, or else an average."""

    label: str
    value: Fraction
    is_chance: bool


class Row(NamedTuple):
    """For each variant, the chance of this result, and of this one or a better."""

    label: str
    chances: tuple[Fraction, ...]
    at_least: tuple[Fraction, ...]


class Spread(NamedTuple):
    """The results that the variants in `names` have in common."""

    names: tuple[str, ...]
    heading: str
    rows: list[Row]
    banded: bool = False

    @property
    def beyond(self) -> Fraction:
        """The most chance that any variant leaves past a loop's cut-off."""
        return 1 - min(max(row.at_least[n] for row in self.rows) for n in range(len(self.names)))


class Comparison(NamedTuple):
    figures: list[Figure]
    spreads: list[Spread]

    @property
    def difference(self) -> Figure | None:
        """The second less the first, if they are the same kind of number."""
        first, second = self.figures[0], self.figures[-1]
        if len(self.figures) == 1 or first.is_chance != second.is_chance:
            return None
        return Figure("Difference", second.value - first.value, first.is_chance)


def compare(variants: Sequence[Variant]) -> Comparison:
    solved = [(variant, _solve(variant, len(variants) > 1)) for variant in variants]
    alike = len({_results(variant.subject) for variant in variants}) == 1
    return Comparison(
        [chief_figure(variant.subject, odds) for variant, odds in solved],
        [_spread(solved)] if alike else [_spread([each]) for each in solved],
    )


def chief_figure(subject: Subject, odds: Chances) -> Figure:
    """The chance of success or, for notation that is not a comparison, the average."""
    if isinstance(subject, RollSubject):
        chance = Fraction(sum(odds.get(each.key, 0) for each in subject.successes))
        return Figure(subject.success, chance, True)
    yes_or_no = odds.keys() <= {0, 1}
    return Figure(
        "Chance of 1" if yes_or_no else "Average", average(*in_whole_numbers(odds)), yes_or_no
    )


def _solve(variant: Variant, one_of_two: bool) -> Chances:
    """Without what lies past a cut-off, which is no better or worse than any result."""
    try:
        odds = variant.subject.solver()(variant.values)
    except Refusal as refusal:
        if one_of_two:
            refusal.args = (f"{variant.name}: {refusal}",)
        raise
    return {key: chance for key, chance in odds.items() if key != CUT_OFF.key}


def _results(subject: Subject) -> tuple[tuple[Any, str], ...]:
    """Worst first. Notation has none, as any total can be set beside any other."""
    outcomes = subject.action.outcomes if isinstance(subject, RollSubject) else ()
    return tuple((outcome.key, outcome.label) for outcome in outcomes)


def _spread(solved: Sequence[tuple[Variant, Chances]]) -> Spread:
    names = tuple(variant.name for variant, _ in solved)
    counted = [in_whole_numbers(odds) for _, odds in solved]
    if outcomes := _results(solved[0][0].subject):
        rows = _rows([(label, [key]) for key, label in outcomes], counted)
        return Spread(names, "Outcome", rows[::-1])
    (first, one), (second, other) = counted[0], counted[-1]
    both = {t: first.get(t, 0) * other + second.get(t, 0) * one for t in sorted({*first, *second})}
    rows = _rows(list(bands(both, MOST_ROWS, BANDS).items()), counted)
    return Spread(names, "Total", rows, len(rows) < len(both))


def _rows(
    groups: Sequence[tuple[str, Sequence[Any]]], counted: Sequence[tuple[dict[Any, int], int]]
) -> list[Row]:
    rows, left = [], tuple(Fraction(sum(weights.values()), whole) for weights, whole in counted)
    for label, keys in groups:
        chances = tuple(
            Fraction(sum(weights.get(key, 0) for key in keys), whole) for weights, whole in counted
        )
        rows.append(Row(label, chances, left))
        left = tuple(rest - chance for rest, chance in zip(left, chances, strict=True))
    return rows
