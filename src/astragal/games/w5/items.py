"""The lists on a sheet."""

from typing import Annotated

from astragal.games.w5.traits import (
    EVERY_ATTRIBUTE,
    EVERY_SKILL,
    RENOWN,
    named,
    pool_name,
    trait_name,
)
from astragal.rules import Field, Item, RuleTable, counted, signed

HARMS = {
    "blunt": "Superficial to anyone",
    "lethal": "Aggravated to mortals",
    "aggravated": "Aggravated to anyone",
    "silver": "Silver",
    "fire": "Fire",
}
WEAPON_SKILLS = named("brawl", "melee", "firearms") | {"athletics": "Athletics, thrown"}
GIFT_KINDS = named("native", "auspice", "tribe")
SECOND_TRAITS = named(*RENOWN, *EVERY_SKILL, *EVERY_ATTRIBUTE)


class Specialty(Item, frozen=True, kw_only=True):
    skill: Annotated[str, Field("Skill", choices=named(*EVERY_SKILL))] = "academics"

    def __str__(self) -> str:
        return f"{trait_name(self.skill)} ({self.name})"


class Weapon(Item, frozen=True, kw_only=True):
    """W5-R17."""

    damage: Annotated[int, Field("Damage rating", 0, 10)] = 1
    harm: Annotated[str, Field("Its damage is", choices=HARMS)] = "lethal"
    attribute: Annotated[str, Field("Attribute", choices=named(*EVERY_ATTRIBUTE))] = "strength"
    skill: Annotated[str, Field("Skill", choices=WEAPON_SKILLS)] = "melee"

    @property
    def ranged(self) -> bool:
        return self.skill in ("firearms", "athletics")

    @property
    def summary(self) -> str:
        return f"{pool_name(self.attribute, self.skill)} · +{self.damage}, {HARMS[self.harm]}"


UNARMED = Weapon(id="unarmed", name="Unarmed", damage=0, harm="blunt", skill="brawl")
CLAWS = Weapon(id="claws", name="Claws", damage=3, skill="brawl")
BITE = Weapon(id="bite", name="Bite", damage=1, harm="aggravated", skill="brawl")
THROWN = Weapon(id="thrown", name="Thrown object", attribute="dexterity", skill="athletics")
CLUB = Weapon(name="Club")
_GUN = Weapon(attribute="composure", skill="firearms")
WEAPONS = {
    weapon.name: weapon
    for weapon in (
        Weapon(name="Knife", attribute="dexterity"),
        CLUB,
        Weapon(name="Sword", damage=3, attribute="dexterity"),
        Weapon(name="Throwing knife", attribute="dexterity", skill="athletics"),
        _GUN.having(name="Pistol", damage=2),
        _GUN.having(name="Rifle", damage=3),
        _GUN.having(name="Shotgun", damage=4),
    )
}
WEAPON_TABLE = RuleTable("weapons", "Weapons", WEAPONS.values(), rule="W5-R17")
NATURAL_TABLE = RuleTable(
    "natural_weapons",
    "Natural weapons",
    (UNARMED, CLAWS, BITE, THROWN),
    rule="W5-R17",
    closed=True,
    fixed=("skill",),
)


class Power(Item, frozen=True, kw_only=True):
    """W5-R18: a Gift or a Rite. One with no Attribute is not rolled."""

    checks: Annotated[int, Field("Rage checks", 0, 3)] = 0
    willpower: Annotated[int, Field("Willpower cost", 0, 3)] = 0
    attribute: Annotated[
        str, Field("Attribute", choices={"": "No roll"} | named(*EVERY_ATTRIBUTE))
    ] = ""
    trait: Annotated[str, Field("Plus", choices={"": "Nothing"} | SECOND_TRAITS)] = ""
    supernatural: Annotated[bool, Field("Needs a supernatural form")] = False
    note: Annotated[str, Field("What it does")] = ""

    @property
    def cost(self) -> str:
        costs = [counted(self.checks, "Rage check")] * bool(self.checks)
        costs += [f"{self.willpower} Willpower"] * bool(self.willpower)
        return " and ".join(costs) or "Free"

    @property
    def summary(self) -> str:
        pool = pool_name(self.attribute, self.trait) if self.attribute else "no roll"
        return " · ".join([self.cost, pool, *["supernatural forms"] * self.supernatural])


class Gift(Power, frozen=True, kw_only=True):
    kind: Annotated[str, Field("Kind", choices=GIFT_KINDS)] = "native"


class Advantage(Item, frozen=True, kw_only=True):
    """Or a flaw."""

    dots: Annotated[int, Field("Dots", 1, 5)] = 1

    def __str__(self) -> str:
        return f"{self.name} {self.dots}"


class Experience(Item, frozen=True, kw_only=True):
    """A line of the ledger: points earned, or spent."""

    points: Annotated[int, Field("Points", -999, 999)] = 0

    def __str__(self) -> str:
        return f"{self.name} ({signed(self.points)} XP)"
