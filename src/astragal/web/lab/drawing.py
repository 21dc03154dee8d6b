"""The lab's numbers as words, bars and shades."""

from collections.abc import Iterable
from fractions import Fraction

from astragal.analysis.heat_maps import HeatMap
from astragal.dice.figures import percent, two_places
from astragal.errors import Refusal
from astragal.table.wording import percent as whole_percent

SHADES = 8
_HALF = Fraction(1, 2)


def refused(result: object) -> bool:
    return isinstance(result, Refusal)


def figure(value: Fraction, is_chance: bool = True) -> str:
    return percent(value) if is_chance else two_places(value).replace("-", "−")


def change(value: Fraction, is_chance: bool = True) -> str:
    """Of a chance, in percentage points. Never 0 for what is not."""
    size = two_places(abs(value) * (100 if is_chance else 1))
    return ("≈0" if size == "0.00" else _sign(value) + size) if value else "0"


def width(value: Fraction, longest: Fraction) -> str:
    return f"{float(value / longest) if longest else 0:.1%}"


def in_cell(value: Fraction, is_chance: bool, is_change: bool) -> str:
    """As short as it can be."""
    if is_chance:
        size = whole_percent(abs(value)).rstrip("%")
    else:
        tenths = int(abs(value) * 10 + _HALF)
        size = f"{tenths // 10}.{tenths % 10}"
    if value and (size == "0.0" or (size == "<1" and is_change)):
        return "≈0"
    return (_sign(value) if is_change or value < 0 else "") + size


def shades(heat: HeatMap, is_change: bool) -> Iterable[list[str]]:
    """A class for each cell. Chances are shaded from 0 to 1, and the rest across the map."""
    values = [value for row in heat.cells for value in row if value is not None] or [Fraction(0)]
    low, high = (Fraction(0), Fraction(1)) if heat.is_chance else (min(values), max(values))
    if is_change:
        low, high = Fraction(0), max(map(abs, values))

    def shade(value: Fraction | None) -> str:
        if value is None or low == high:
            return ""
        share = ((abs(value) if is_change else value) - low) / (high - low)
        return f"heat-{int(share * SHADES + _HALF)}{' less' * (is_change and value < 0)}"

    return [[shade(value) for value in row] for row in heat.cells]


def _sign(value: Fraction) -> str:
    return "+" if value > 0 else "−" if value else ""
