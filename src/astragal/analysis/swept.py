"""A finished sweep, as a table, JSON or CSV."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple, overload

from astragal.analysis.spreadsheets import to_csv
from astragal.analysis.subjects import RollSubject, Subject
from astragal.dice.figures import average, in_whole_numbers, percent, two_places
from astragal.errors import listing, spelled
from astragal.rules.actions import CUT_OFF, Outcome
from astragal.rules.inputs import Value

MOST_COLUMNS = 10
_SPREAD = {"Lowest": 0, "5%": 5, "Median": 50, "95%": 95, "Highest": 100}


class Cell(NamedTuple):
    """`odds` is what `astragal.odds` gives for these `inputs`."""

    inputs: Mapping[str, Any]
    odds: Mapping[Any, Fraction]


class Sweep(Sequence[Cell]):
    """Its cells, with the first input changing slowest. `axes` has each input's values."""

    def __init__(
        self, subject: Subject, axes: Mapping[str, tuple[Value, ...]], cells: Sequence[Cell]
    ) -> None:
        self._subject, self.axes, self._cells = subject, axes, cells

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._cells)

    @overload
    def __getitem__(self, place: int) -> Cell: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Cell]: ...
    def __getitem__(self, place: int | slice) -> Cell | Sequence[Cell]:
        return self._cells[place]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sweep) and self._cells == other._cells

    def __repr__(self) -> str:
        return f"<Sweep of {self._subject.name!r}: {len(self):,} cells>"

    def to_table(self, exact: bool = False) -> str:
        """For people: a line for each cell, in percentages or, if `exact`, fractions."""
        varied = [name for name, values in self.axes.items() if values[1:]]
        fixed = [f"{n}={spelled(values[0])}" for n, values in self.axes.items() if n not in varied]
        headings, figures = self._figures(exact)
        rows = [[*varied, *headings]] + [
            [*(spelled(cell.inputs[name]) for name in varied), *figures(cell.odds)] for cell in self
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        if idle := [name for name in varied if not self._turns_on(name)]:
            lines.append(f"These odds do not depend on {listing(idle, 'or')}.")
        return "\n".join([f"{self._subject.title}  {' '.join(fixed)}".strip(), *lines])

    def _columns(self, roll: RollSubject) -> list[Outcome]:
        cut_off = [CUT_OFF] if any(CUT_OFF.key in cell.odds for cell in self) else []
        return [*reversed(roll.action.outcomes), *cut_off]

    def _figures(self, exact: bool) -> tuple[list[str], Callable[[Mapping[Any, Any]], list[str]]]:
        chance, number = (str, str) if exact else (percent, two_places)
        never = Fraction(0)
        if isinstance(self._subject, RollSubject):
            best_first = self._columns(self._subject)
            return [outcome.label for outcome in best_first], lambda odds: [
                chance(odds.get(outcome.key, never)) for outcome in best_first
            ]
        totals = sorted({total for cell in self for total in cell.odds})
        few = len(totals) <= MOST_COLUMNS

        def figures(odds: Mapping[Any, Any]) -> list[str]:
            weights, whole = in_whole_numbers(odds)
            mean = number(average(weights, whole))
            if few:
                return [mean, *(chance(odds.get(total, never)) for total in totals)]
            running = list(zip(weights, accumulate(weights.values()), strict=True))
            return [mean] + [
                next(str(total) for total, so_far in running if so_far * 100 >= whole * share)
                for share in _SPREAD.values()
            ]

        return ["Average", *map(str, totals if few else _SPREAD)], figures

    def _turns_on(self, name: str) -> bool:
        first: dict[tuple[Value, ...], Mapping[Any, Fraction]] = {}
        return any(
            first.setdefault(tuple(v for n, v in inputs.items() if n != name), odds) != odds
            for inputs, odds in self
        )

    def to_json(self) -> str:
        """Chances are exact fractions, in strings."""
        import json

        cells = [
            {"inputs": inputs, "odds": {str(key): str(chance) for key, chance in odds.items()}}
            for inputs, odds in self
        ]
        return json.dumps({"subject": self._subject.name, "axes": self.axes, "cells": cells})

    def to_csv(self, exact: bool = False) -> str:
        """A row for each cell of a core roll, or for each total of each cell of notation.

        Chances are decimals or, if `exact`, whole numbers over a last column, `out_of`: a
        spreadsheet would read 1/12 as a date.
        """
        return to_csv(self._rows(exact))

    def _rows(self, exact: bool) -> Iterator[list[object]]:
        outcomes = None
        if isinstance(self._subject, RollSubject):
            outcomes = [outcome.key for outcome in self._columns(self._subject)]
        yield [*self.axes, *(outcomes or ("total", "chance", "at_least")), *["out_of"] * exact]
        for inputs, odds in self:
            weights, whole = in_whole_numbers(odds)

            def shares(*ways: int, whole: int = whole) -> list[object]:
                return [*ways, whole] if exact else [each / whole for each in ways]

            if outcomes:
                yield [*inputs.values(), *shares(*(weights.get(key, 0) for key in outcomes))]
                continue
            left = whole
            for total, weight in weights.items():
                yield [*inputs.values(), total, *shares(weight, left)]
                left -= weight
