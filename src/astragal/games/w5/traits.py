"""W5-R14, W5-R16: the names on a sheet."""

from typing import Annotated

from astragal.rules import Field, Item, RuleTable

ATTRIBUTES = {
    "physical": ("strength", "dexterity", "stamina"),
    "social": ("charisma", "manipulation", "composure"),
    "mental": ("intelligence", "wits", "resolve"),
}
SKILLS = {
    "physical": (
        "athletics",
        "brawl",
        "craft",
        "drive",
        "firearms",
        "larceny",
        "melee",
        "stealth",
        "survival",
    ),
    "social": (
        "animal_ken",
        "etiquette",
        "insight",
        "intimidation",
        "leadership",
        "performance",
        "persuasion",
        "streetwise",
        "subterfuge",
    ),
    "mental": (
        "academics",
        "awareness",
        "finance",
        "investigation",
        "medicine",
        "occult",
        "politics",
        "science",
        "technology",
    ),
}
GROUP_OF = {
    trait: group for traits in (ATTRIBUTES, SKILLS) for group in traits for trait in traits[group]
}
EVERY_ATTRIBUTE = tuple(trait for group in ATTRIBUTES.values() for trait in group)
EVERY_SKILL = tuple(sorted(trait for group in SKILLS.values() for trait in group))
RENOWN = ("glory", "honor", "wisdom")
TRACKERS = ("health", "willpower")

AUSPICES = ("Ragabash", "Theurge", "Philodox", "Galliard", "Ahroun")
TRIBES = {
    "Black Fury": "glory",
    "Bone Gnawer": "honor",
    "Children of Gaia": "wisdom",
    "Galestalker": "honor",
    "Ghost Council": "wisdom",
    "Glass Walker": "wisdom",
    "Hart Warden": "glory",
    "Red Talon": "honor",
    "Shadow Lord": "glory",
    "Silent Strider": "wisdom",
    "Silver Fang": "honor",
}
"""Each with its Renown."""


class Tribe(Item, frozen=True, kw_only=True):
    renown: Annotated[str, Field("Renown", choices={r: r.title() for r in RENOWN})] = "glory"


TRIBE_TABLE = RuleTable(
    "tribes", "Tribes", (Tribe(name=n, renown=r) for n, r in TRIBES.items()), rule="W5-R16"
)
AUSPICE_TABLE = RuleTable("auspices", "Auspices", (Item(name=n) for n in AUSPICES), rule="W5-R16")


def trait_name(trait: str) -> str:
    return trait.replace("_", " ").title()


def named(*traits: str) -> dict[str, str]:
    return {trait: trait_name(trait) for trait in traits}


def pool_name(*traits: str | None) -> str:
    return " + ".join(trait_name(trait) for trait in traits if trait)


def group_of(attribute: str, skill: str | None) -> str:
    """W5-R6. A tracker's pool has none."""
    if skill in EVERY_SKILL:
        return GROUP_OF[skill]
    if {attribute, skill} == {"composure", "resolve"}:
        return "mental"
    return GROUP_OF.get(attribute, "")
