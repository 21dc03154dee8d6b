"""The game's tables, and how people read them."""

from collections.abc import Callable
from typing import Any

from astragal.games.w5.creation import SPREAD_TABLE, in_words
from astragal.games.w5.defenses import COVER_TABLE
from astragal.games.w5.delirium import REACTION_TABLE
from astragal.games.w5.forms import FORM_TABLE
from astragal.games.w5.items import HARMS, NATURAL_TABLE, WEAPON_TABLE
from astragal.games.w5.strength import LIFT_TABLE
from astragal.games.w5.traits import (
    ATTRIBUTES,
    AUSPICE_TABLE,
    RENOWN,
    SKILLS,
    TRIBE_TABLE,
    named,
    pool_name,
)
from astragal.rules import Chart, Reader, Rewritable

TABLES: tuple[Rewritable[Any], ...] = (
    WEAPON_TABLE,
    NATURAL_TABLE,
    COVER_TABLE,
    FORM_TABLE,
    LIFT_TABLE,
    REACTION_TABLE,
    SPREAD_TABLE,
    TRIBE_TABLE,
    AUSPICE_TABLE,
)


def _names(*traits: str) -> str:
    return ", ".join(named(*traits).values())


CHARTS: dict[str, Callable[[Reader], Chart]] = {
    "W5-28": lambda world: [
        ("Strength", "Kilograms", "Feats"),
        *((row.key, row.kilograms, row.feats) for row in LIFT_TABLE.of(world).rows),
    ],
    "W5-55": lambda world: [
        ("Form", "Rage checks", "Physical dice", "Extra Health", "Superficial healed by a check"),
        *(
            (f.name, f.checks, f.physical, f.health, f.regenerates)
            for f in FORM_TABLE.of(world).rows
        ),
    ],
    "W5-R14": lambda _: [
        ("Kind", "Attributes", "Skills"),
        *((kind.title(), _names(*ATTRIBUTES[kind]), _names(*SKILLS[kind])) for kind in ATTRIBUTES),
    ],
    "W5-R15": lambda world: [
        ("Spread", "Skills"),
        *((row.name, in_words(row.spread)) for row in SPREAD_TABLE.of(world).rows),
    ],
    "W5-R16": lambda world: [
        ("Renown", "Tribes"),
        *(
            (r.title(), ", ".join(t.name for t in TRIBE_TABLE.of(world).rows if t.renown == r))
            for r in RENOWN
        ),
    ],
    "W5-R17": lambda world: [
        ("Weapon", "Pool", "Rating", "Damage"),
        *(
            (w.name, pool_name(w.attribute, w.skill), f"+{w.damage}", HARMS[w.harm])
            for w in (*NATURAL_TABLE.of(world).rows, *WEAPON_TABLE.of(world).rows)
        ),
    ],
}
