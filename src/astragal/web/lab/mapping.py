"""What the heat map is of, as the lab's address gives it.

`rows` and `columns` name inputs, and `row_values` and `column_values` may give their values.
`show` names an outcome or is "at_least", with a `total`. `of` is "a", "b" or "difference".
A choice that no longer applies, as the roll has changed, falls back on the first that does.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from astragal.analysis.heat_maps import Measure, Spot
from astragal.analysis.house_rules import LARGEST, PREFIX
from astragal.analysis.ranges import read_values
from astragal.analysis.subjects import DiceSubject, RollSubject
from astragal.errors import Refusal
from astragal.rules.inputs import Number, Value, read_number
from astragal.web.lab.sides import Dial, Query, Side

MOST_VALUES = 30
# As many as fit on a phone.
ROWS, COLUMNS = 12, 8
CHIEF, AT_LEAST, NOTHING, DIFFERENCE = "chief", "at_least", "-", "difference"


class Pick(NamedTuple):
    chosen: str
    options: Mapping[str, str]

    @property
    def label(self) -> str:
        return self.options[self.chosen]


@dataclass
class Axis:
    pick: Pick
    text: str
    values: dict[Value, str] = field(default_factory=dict)
    """With their headings."""


@dataclass
class Map:
    sides: list[Side]
    """One, or the two whose difference it shows."""
    of: Pick
    rows: Axis
    columns: Axis
    show: Pick
    total: str
    problem: Refusal | None = None
    measures: dict[str, Measure] = field(default_factory=dict)
    """By heading. A map of one input has a column for each."""

    @property
    def flat(self) -> bool:
        return self.columns.pick.chosen == NOTHING

    @property
    def shows_each(self) -> bool:
        return self.flat and AT_LEAST not in self.show.options

    @property
    def headings(self) -> list[str]:
        return list(self.measures if self.flat else self.columns.values.values())

    def spots(self) -> list[list[Spot]]:
        down, across = self.rows.pick.chosen, self.columns.pick.chosen
        columns = [{}] if self.flat else [{across: value} for value in self.columns.values]
        return [
            [Spot({down: row} | rest, each) for rest in columns for each in self.measures.values()]
            for row in self.rows.values
        ]

    def is_set(self, spot: Spot) -> bool:
        """Whether the sliders stand at this cell."""
        return all(side.values | spot.values == side.values for side in self.sides)

    def address(self) -> Iterator[tuple[str, str]]:
        pairs = {
            "of": self.of.chosen * (len(self.of.options) > 1),
            "rows": self.rows.pick.chosen,
            "row_values": self.rows.text,
            "columns": self.columns.pick.chosen * (len(self.columns.pick.options) > 1),
            "column_values": self.columns.text,
            "show": self.show.chosen * (self.show.chosen != CHIEF),
            "total": self.total * (self.show.chosen == AT_LEAST),
        }
        return ((name, text) for name, text in pairs.items() if text)


def read_map(query: Query, sides: Sequence[Side]) -> Map | None:
    """None if there is no input to vary."""
    offered = {side.key: [side] for side in sides} | ({DIFFERENCE: [*sides]} if sides[1:] else {})
    labels = {
        key: " minus ".join(side.name for side in reversed(shown))
        for key, shown in offered.items()
        if _dials(shown)
    }
    if not labels:
        return None
    of = _pick(query.get("of"), labels)
    shown, dials = offered[of.chosen], _dials(offered[of.chosen])
    if query.get("rows", next(iter(dials))) not in dials:
        query = {}
    rows = _axis(query, "rows", {name: dial.label for name, dial in dials.items()})
    others = {name: dial.label for name, dial in dials.items() if name != rows.pick.chosen}
    columns = _axis(query, "columns", others | {NOTHING: "Nothing"})
    show = _pick(query.get("show"), _measures(shown))
    map = Map(shown, of, rows, columns, show, query.get("total", "10"))
    try:
        for axis, count in (rows, ROWS), (columns, COLUMNS):
            if dial := dials.get(axis.pick.chosen):
                axis.values = _values(shown, dial, axis.text, count)
        map.measures = dict(
            _measure(map, k) for k in (show.options if map.shows_each else show[:1])
        )
    except Refusal as refusal:
        map.problem = refusal
    return map


def _dials(sides: Sequence[Side]) -> dict[str, Dial]:
    """Those that all have, and that can be varied. The likeliest axes come first."""
    shared = [
        dial
        for name, dial in sides[0].dials.items()
        if dial.shape in ("number", "toggle", "choice")
        and all(name in side.dials and side.dials[name].shape == dial.shape for side in sides)
    ]
    shared.sort(key=lambda dial: (dial.shape != "number", not dial.parameter.required))
    shared.sort(key=lambda dial: dial.name.startswith(PREFIX))
    return {dial.name: dial for dial in shared}


def _pick(sent: str | None, options: Mapping[str, str]) -> Pick:
    return Pick(sent if sent and sent in options else next(iter(options)), options)


def _axis(query: Query, name: str, options: Mapping[str, str]) -> Axis:
    pick = _pick(query.get(name), options)
    applies = query.get(name, pick.chosen) == pick.chosen != NOTHING
    return Axis(pick, query.get(f"{name[:-1]}_values", "").strip() * applies)


def _values(sides: Sequence[Side], dial: Dial, text: str, count: int) -> dict[Value, str]:
    wanted: object = text or "all"
    if not text and dial.shape == "number":
        wanted = _around(sides, dial, count)
    for side in sides:
        assert side.subject
        values = read_values(side.subject, dial.name, wanted, MOST_VALUES)
    return {value: dial.in_words(value) for value in values}


def _around(sides: Sequence[Side], dial: Dial, count: int) -> range:
    """Values that every side takes, near the first one's slider."""
    value = sides[0].values.get(dial.name)
    value = value if isinstance(value, int) else dial.usual
    numbers = [
        n for side in sides if isinstance(n := side.dials[dial.name].parameter.input, Number)
    ]
    low, high = max(number.low for number in numbers), min(number.high for number in numbers)
    if any(isinstance(side.subject, DiceSubject) for side in sides) and value >= 1:
        low = max(low, 1)
    step = 1 if abs(dial.usual) <= 20 else 10
    every = range(low + (value - low) % step, high + 1, step)
    start = max(0, min((value - every.start) // step - count // 2, len(every) - count))
    return every[start : start + count]


def _measures(sides: Sequence[Side]) -> dict[str, str]:
    rolls = [side.subject for side in sides if isinstance(side.subject, RollSubject)]
    if not rolls:
        return {CHIEF: "Average", AT_LEAST: "Chance of at least"}
    chief = {roll.success for roll in rolls}
    measures = {CHIEF: chief.pop() if len(chief) == 1 else "Success"}
    for outcome in reversed(rolls[0].action.outcomes) if len(rolls) == len(sides) else ():
        shared = all(outcome.key in [each.key for each in roll.action.outcomes] for roll in rolls)
        if shared and outcome.label != measures[CHIEF]:
            measures[str(outcome.key)] = outcome.label
    return measures


def _measure(map: Map, key: str) -> tuple[str, Measure]:
    label = map.show.options[key]
    if key == AT_LEAST:
        total = read_number(map.total, "The total", -LARGEST, LARGEST)
        return f"{label} {total}", Measure(at_least=total)
    return label, Measure("" if key == CHIEF else key)
