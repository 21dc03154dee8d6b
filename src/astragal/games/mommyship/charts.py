"""The game's tables, and how people read them."""

from collections.abc import Callable
from typing import Any

from astragal.games.mommyship.catalog import (
    ARMOR_TABLE,
    CHEM_TABLE,
    TOOL_TABLE,
    WEAPON_TABLE,
    loaded,
)
from astragal.games.mommyship.classes import CLASS_TABLE
from astragal.games.mommyship.creation import BONUS_TABLE, PATCH_TABLE, STARTING_TABLE
from astragal.games.mommyship.death import DEATH_TABLE
from astragal.games.mommyship.items import COLUMNS, SPECIALS, Weapon, credits
from astragal.games.mommyship.panic import PANIC_TABLE
from astragal.games.mommyship.ranges import COVER_TABLE
from astragal.games.mommyship.rolling import AMOUNT_TABLE, MARKS
from astragal.games.mommyship.shore_leave import PORT_TABLE
from astragal.games.mommyship.skills import SKILL_TABLE, TIER_TABLE
from astragal.games.mommyship.treatments import TREATMENT_TABLE
from astragal.games.mommyship.wounds import WOUND_TABLES
from astragal.rules import Chart, Reader, Rewritable, span

TABLES: tuple[Rewritable[Any], ...] = (
    PANIC_TABLE,
    *WOUND_TABLES.values(),
    DEATH_TABLE,
    WEAPON_TABLE,
    ARMOR_TABLE,
    COVER_TABLE,
    CHEM_TABLE,
    TOOL_TABLE,
    TREATMENT_TABLE,
    PORT_TABLE,
    STARTING_TABLE,
    CLASS_TABLE,
    SKILL_TABLE,
    TIER_TABLE,
    PATCH_TABLE,
    BONUS_TABLE,
    AMOUNT_TABLE,
)


def _notes(weapon: Weapon) -> str:
    wounds = " or ".join(COLUMNS[c] for c in (weapon.wound, weapon.other_wound) if c)
    notes = (
        wounds + MARKS[weapon.wound_edge],
        weapon.far_damage and f"{weapon.far_damage} at Long Range",
        weapon.anti_armor and "anti-armor",
        weapon.pierces and f"ignores {weapon.pierces} AP",
        weapon.special and SPECIALS[weapon.special].lower(),
        weapon.note,
        weapon.reload_price and f"reload {credits(weapon.reload_price)}",
    )
    return "; ".join(str(note) for note in notes if note)


def _wounds(world: Reader) -> Chart:
    tables = [table.of(world) for table in WOUND_TABLES.values()]
    rows = ((n, *(f"{t.at(n).name}. {t.at(n).text}" for t in tables)) for n in range(10))
    return [("d10", *COLUMNS.values()), *rows]


CHARTS: dict[str, Callable[[Reader], Chart]] = {
    "MS-R5": lambda world: [
        ("d20", "Name", "Effect"),
        *((row.faces, row.name, row.text) for row in PANIC_TABLE.of(world).in_order),
    ],
    "MS-R6": lambda world: [
        ("Skill", "Tier", "Needs one of"),
        *((s.name, s.tier.name, ", ".join(s.needs)) for s in SKILL_TABLE.of(world).rows),
    ],
    "MS-R9": _wounds,
    "MS-R13": lambda world: [
        ("Treatment", "Price", "Time", "Gives", "Catch"),
        *(
            (t.name, credits(t.price), span(t.seconds) + ", weekly" * t.weekly, t.gives, t.catch)
            for t in TREATMENT_TABLE.of(world).rows
        ),
    ],
    "MS-R14": lambda world: [
        ("For", "Dice"),
        *((row.name, row.dice) for row in STARTING_TABLE.of(world).rows),
    ],
    "MS-R16": lambda world: [
        ("Class", "Skills", "Loadout"),
        *((each.name, each.summary, each.gear) for each in CLASS_TABLE.of(world).rows),
    ],
    "MS-R17": lambda world: [
        ("Weapon", "Price", "Trait", "Damage and range", "Wound and notes"),
        *(
            (w.name, credits(w.price), w.trait.title(), loaded(w).summary, _notes(w))
            for w in WEAPON_TABLE.of(world).rows
        ),
    ],
    "MS-R18": lambda world: [
        ("Armor", "Price", "AP", "Hours to repair", "Notes"),
        *(
            (a.name, credits(a.price), a.ap, a.repair_hours, a.summary)
            for a in ARMOR_TABLE.of(world).rows
        ),
    ],
    "MS-R19": lambda world: [
        ("Item", "Price", "Effect"),
        *((chem.name, credits(chem.price), chem.text) for chem in CHEM_TABLE.of(world).rows),
        *((tool.name, credits(tool.price), "Not a Chem") for tool in TOOL_TABLE.of(world).rows),
    ],
    "MS-R20": lambda world: [
        ("Port", "Price", "Stress converted"),
        *(
            (p.name, f"{p.dice} × {credits(p.unit)}", p.converts + MARKS[p.edge])
            for p in PORT_TABLE.of(world).rows
        ),
    ],
}
