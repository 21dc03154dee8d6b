"""The game's tables, and how people read them."""

from collections.abc import Callable
from typing import Any

from astragal.games.moons.boxes import BOX_TABLES, Box
from astragal.games.moons.implants import IMPLANT_TABLE
from astragal.games.moons.items import RATINGS
from astragal.games.moons.moon import MOON_TABLE
from astragal.games.moons.territory import QUESTION_TABLE
from astragal.rules import Chart, Reader, Rewritable

TABLES: tuple[Rewritable[Any], ...] = (
    MOON_TABLE,
    IMPLANT_TABLE,
    QUESTION_TABLE,
    *BOX_TABLES.values(),
)


def _box(table: Rewritable[Box]) -> Callable[[Reader], Chart]:
    return lambda world: table.of(world).chart


CHARTS: dict[str, Callable[[Reader], Chart]] = {
    **{table.rule: _box(table) for table in BOX_TABLES.values()},
    "MO-84": lambda world: [
        ("Moon", "Its Red", "Its protection"),
        *(
            (m.name, f"{m.red}. {m.wants}", m.protection)
            for m in MOON_TABLE.of(world).rows
            if m.sketch
        ),
    ],
    "MO-108": lambda world: [
        ("Implant", "Rating", "Usual terms", "It does", "Flaws"),
        *(
            (d.name, RATINGS[d.rating], d.usually, f"{d.purpose} {d.adjusts}".strip(), d.flaws)
            for d in IMPLANT_TABLE.of(world).rows
        ),
    ],
    "MO-120": lambda world: [
        ("Topic", "The World asks"),
        *((row.name, row.question) for row in QUESTION_TABLE.of(world).rows),
    ],
}
