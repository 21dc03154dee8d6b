"""The Mommyship site's sheet. It is a picture to write on, so it is copied into a form."""

import re

from astragal.games.mommyship.catalog import ARMOR, WEAPONS
from astragal.games.mommyship.classes import CLASSES
from astragal.games.mommyship.items import Armor, Gear, Injury, Weapon
from astragal.games.mommyship.sheet import MAXIMUM_STRESS, MOST_CREDITS, SAVES, STATS, Crew
from astragal.games.mommyship.skills import SKILLS
from astragal.games.mommyship.species import IMMUNITIES, TRAITS_OF
from astragal.rules import (
    Choice,
    Choices,
    Foreign,
    Importer,
    Input,
    Number,
    Text,
    quote,
    spelt_like,
)

_DETAILS = ("name", "pronouns", "age", "occupation", "employer")
_WEAPONS = {"primary": "Weapon (primary)", "secondary": "Weapon (secondary)"}
_HELPED = (*STATS.values(), *SAVES.values(), *SKILLS)
_LINES = "One to a line"

_FORM: dict[str, dict[str, Input]] = {
    "Personal details": {
        **{key: Text(key.title(), 80) for key in _DETAILS},
        "high_score": Number("High Score", 0, 999),
    },
    "Stats": {key: Number(name, 0, 150) for key, name in STATS.items()},
    "Saves": {key: Number(name, 0, 150) for key, name in SAVES.items()},
    "Health and Stress": {
        "health": Number("Health", 0, 50),
        "maximum_health": Number("Maximum Health", 1, 50),
        "wounds": Number("Wounds", 0, 10),
        "maximum_wounds": Number("Maximum Wounds", 1, 10),
        "stress": Number("Stress", 1, MAXIMUM_STRESS),
        "minimum_stress": Number("Minimum Stress", 1, MAXIMUM_STRESS),
        "wound_effects": Text("Wound effects", 2000, note=_LINES),
    },
    "Species and class": {
        "species": Choice("Species", {name: name for name in TRAITS_OF}),
        "immunity": Choice("An Alien’s immunity", {k: k.capitalize() for k in IMMUNITIES}),
        "class": Choice("Class", {name: name for name in CLASSES}),
        "skills": Choices("Skills", {name: name for name in sorted(SKILLS)}),
    },
    "Equipment": {
        **{key: Text(label, 80) for key, label in _WEAPONS.items()},
        "armor": Text("Armor", 80),
        "armor_points": Number("Armor Points", 0, 30),
        "credits": Number("Credits", 0, MOST_CREDITS),
        "gear": Text("Gear and equipment", 4000, note=_LINES),
        "patches": Text("Patches", 2000, note=f"{_LINES}, such as “Fear +2”"),
        "notes": Text("Personal notes", 4000),
    },
}


def _read(sheet: Foreign) -> Crew:
    species = sheet.choice("species", TRAITS_OF)
    if species is None:
        sheet.guess("No species is given, so it is Human.")
    traits = list(TRAITS_OF[species or "Human"])
    if species == "Alien" and (hazard := sheet.choice("immunity", IMMUNITIES)):
        traits.append(IMMUNITIES[hazard])
    elif species == "Alien":
        sheet.guess("This Alien has no immunity; pick one under Abilities on the sheet.")
    me = Crew(species=species or "Human", abilities=tuple(trait.id for trait in traits))

    for key, name in (STATS | SAVES).items():
        if sheet.number(key, -1) < 0:
            sheet.guess(f"{name} is not given, so it is {getattr(me, key)}.")
    health = sheet.number("maximum_health", sheet.number("health", me.health))
    if not (sheet.has("maximum_health") or sheet.has("health")):
        sheet.guess(f"Health is not given, so it is {health}.")
    least = sheet.number("minimum_stress", me.minimum_stress)
    skills = (each.choice("", SKILLS) for each in sheet.each("skills"))
    return sheet.fit(
        me,
        **{key: sheet.text(key) for key in (*_DETAILS, "notes")},
        **{key: sheet.number(key, getattr(me, key)) for key in (*STATS, *SAVES)},
        **{key: sheet.number(key, getattr(me, key)) for key in ("maximum_wounds", "wounds")},
        maximum_health=health,
        health=sheet.number("health", health),
        minimum_stress=least,
        stress=sheet.number("stress", least),
        high_score=sheet.number("high_score", 0),
        credits=sheet.number("credits", 0),
        calling=sheet.choice("class", CLASSES) or "",
        skills=tuple(dict.fromkeys(filter(None, skills))),
        injuries=[sheet.fit(Injury(), name=line) for line in sheet.lines("wound_effects")],
        weapons=[_weapon(sheet, name) for name in map(sheet.text, _WEAPONS) if name],
        armor=_armor(sheet),
        gear=[
            *(sheet.fit(Gear(), name=line) for line in sheet.lines("gear")),
            *(_patch(sheet, line) for line in sheet.lines("patches")),
        ],
    )


def _weapon(sheet: Foreign, name: str) -> Weapon:
    if standard := spelt_like(name, WEAPONS):
        return WEAPONS[standard]
    weapon = sheet.fit(Weapon(), name=name)
    sheet.guess(f"{quote(name)} is no standard weapon, so it is {weapon.summary}; correct it.")
    return weapon


def _armor(sheet: Foreign) -> list[Armor]:
    name, points = sheet.text("armor"), sheet.number("armor_points", -1)
    if not name and points <= 0:
        return []
    if standard := spelt_like(name, ARMOR):
        armor = ARMOR[standard]
    else:
        armor = sheet.fit(Armor(), name=name or "Armor")
        sheet.guess(f"{quote(armor.name)} is no standard armor, so it has only its Armor Points.")
    armor = sheet.fit(armor, ap=armor.ap if points < 0 else points, worn=True)
    return [armor.having(full_ap=max(armor.ap, armor.full_ap))]


def _patch(sheet: Foreign, line: str) -> Gear:
    bonus = re.search(r"\+ ?(\d{1,2})\b", line)
    named = [name for name in _HELPED if re.search(rf"\b{name}\b", line, re.IGNORECASE)]
    if not bonus or len(named) != 1:
        sheet.guess(f"The Patch {quote(line)} adds nothing; write one as “Fear +2”.")
        return sheet.fit(Gear(), name=line)
    name = line if "patch" in line.lower() else f"{line} Patch"
    return sheet.fit(Gear(), name=name, helps=named[0], bonus=int(bonus[1]))


SPACER_PROFILE = Importer(
    "the Mommyship site’s Spacer Profile",
    lambda sheet: sheet.has("smarts", "savvy"),
    _read,
    _FORM,
)
