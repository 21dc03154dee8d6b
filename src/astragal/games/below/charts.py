"""The game's tables, and how people read them."""

from collections.abc import Callable
from typing import Any

from astragal.games.below.descriptors import DESCRIPTOR_TABLE
from astragal.games.below.hazards import CLIMATE_TABLE, HAZARD_TABLE
from astragal.games.below.items import RANGE_TABLE, WEAPON_TABLE
from astragal.games.below.rolling import DIFFICULTY_TABLE
from astragal.games.below.scars import SCAR_TABLE
from astragal.games.below.skills import SKILL_TABLE, SORTS
from astragal.games.below.terms import ELEMENT_OF, KINDS
from astragal.games.below.things import MATERIAL_TABLE
from astragal.rules import Chart, Reader, Rewritable

TABLES: tuple[Rewritable[Any], ...] = (
    SKILL_TABLE,
    WEAPON_TABLE,
    RANGE_TABLE,
    SCAR_TABLE,
    MATERIAL_TABLE,
    HAZARD_TABLE,
    CLIMATE_TABLE,
    DIFFICULTY_TABLE,
    DESCRIPTOR_TABLE,
)
CHARTS: dict[str, Callable[[Reader], Chart]] = {
    "BE-18": lambda world: [
        ("Element", "Sub-stat", "Suggestions"),
        *(
            (ELEMENT_OF[row.key].title(), row.name, row.words)
            for row in DESCRIPTOR_TABLE.of(world).rows
        ),
    ],
    "BE-28": lambda _: [
        ("Attack", "Defense", "Wall", "Costs", "Ki adds"),
        *(
            (k.name, f"10 − {k.deflects.title()}", k.wall.title(), k.vital, k.boost.title())
            for k in KINDS.values()
        ),
    ],
    "BE-R2": lambda world: [
        ("Difficulty", "Means"),
        *((n, name[0].upper() + name[1:]) for n, name in DIFFICULTY_TABLE.names(world).items()),
    ],
    "BE-R5": lambda world: [
        ("Skill", "Element", "Its rolls are", "Also"),
        *(
            (
                e.name,
                e.element.title(),
                SORTS[e.sort],
                "Attacks" * e.attacks + "Everyday" * e.everyday,
            )
            for e in SKILL_TABLE.of(world).entries
        ),
    ],
    "BE-R9": lambda world: [
        ("Weapon", "Dice", "Range"),
        *((w.name, w.dice, str(w.range_in(world))) for w in WEAPON_TABLE.of(world).rows),
    ],
    "BE-R14": lambda world: [
        ("Scar", "Kind", "Effect"),
        *((scar.name, scar.kind.title(), scar.summary) for scar in SCAR_TABLE.of(world).rows),
    ],
}
