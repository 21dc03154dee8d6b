"""What a sheet lists: Skills, weapons, Gifts, armor, marks and scars."""

from typing import Annotated, ClassVar

from astragal.games.below.terms import KIND_NAMES, TIERS, VITALS, ZONES
from astragal.rules import Field, Item, Reader, RuleTable


class Range(Item, frozen=True, kw_only=True):
    normal: Annotated[int, Field("Meters with no Disadvantage", 1, 999)] = 1
    long: Annotated[int, Field("Meters at most", "normal", 999)] = 1

    def __str__(self) -> str:
        return self.name if self.long == 1 else f"{self.name} {self.normal}/{self.long} m"


_METERS = {
    "melee": (1, 1),
    "thrown": (5, 15),
    "shotgun": (5, 15),
    "handgun": (15, 40),
    "bow": (20, 50),
    "rifle": (100, 250),
    "heavy": (300, 800),
}
RANGE_TABLE = RuleTable(
    "ranges",
    "Ranges",
    (Range(id=id, name=id.title(), normal=n, long=long) for id, (n, long) in _METERS.items()),
    rule="BE-R9",
    closed=True,
    fixed=("name",),
)
REACHES = RANGE_TABLE.usual.names
COSTS = {"one": "One action", "both": "Both Normal actions", "slow": "Slow", "free": "Free"}
INFLICTED = {
    id: id.replace("_", " ").capitalize()
    for id in (
        *("bleeding", "on_fire", "staggered", "prone", "grabbed"),
        *("frightened", "envenomed", "blinded", "deafened"),
    )
}
SOURCES = {"own": "As its wall", "ferocity": "Ferocity", "presence": "Presence", "psyche": "Psyche"}
SENSES = {"none": "Neither", "sight": "Sight", "hearing": "Hearing"}
MERCIES = {
    "stabilizes": "Stabilizes",
    "closes": "Closes wounds",
    "mends": "Leaves no mark",
    "scars": "Heals scars",
}
CUTS = {
    "none": "Nothing",
    "rest": "A Short Rest heals none of this Vital",
    "movement": "2 m less Movement",
    "fast": "No Fast bracket",
    "infusion": "No Ki Infusion on this kind of attack",
    "help": "Cannot be helped",
}


def names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def mentions(text: str, *names: str) -> bool:
    return bool({n.casefold() for n in names_in(text)} & {name.casefold() for name in names})


class Skill(Item, frozen=True, kw_only=True):
    """Training in an entry of the table's list, which holds its Element."""

    tier: Annotated[int, Field("Tier", 0, 5, words=TIERS.__getitem__)] = 1


class Descriptors(Item, frozen=True, kw_only=True):
    """Those of the sub-stat that is its id, with commas between."""

    importable: ClassVar[bool] = False


class Noted(Item, frozen=True, kw_only=True):
    note: Annotated[str, Field("Note")] = ""


class Weapon(Item, frozen=True, kw_only=True):
    dice: Annotated[int, Field("Dice", 1, 10)] = 2
    reach: Annotated[str, Field("Range", choices=REACHES)] = "melee"
    cost: Annotated[str, Field("Takes", choices=COSTS)] = "one"
    inflicts: Annotated[tuple[str, ...], Field("A hit inflicts", choices=INFLICTED)] = ()

    def range_in(self, world: Reader) -> Range:
        return RANGE_TABLE.of(world).row(self.reach)


FISTS = Weapon(name="Fists", dice=1)
WEAPONS = {
    name: Weapon(name=name, dice=dice, reach=reach)
    for name, dice, reach in (
        ("Club", 2, "melee"),
        ("Knife", 3, "melee"),
        ("Throwing knife", 3, "thrown"),
        ("Sword", 3, "melee"),
        ("Bow", 3, "bow"),
        ("Handgun", 3, "handgun"),
        ("Two-handed weapon", 4, "melee"),
        ("Shotgun", 4, "shotgun"),
        ("Rifle", 4, "rifle"),
        ("Anti-materiel rifle", 5, "heavy"),
    )
}
WEAPON_TABLE = RuleTable("weapons", "Weapons", WEAPONS.values(), rule="BE-R9")


class Gift(Noted, frozen=True, kw_only=True):
    """Also a creature's special attack. One with dice is an attack."""

    ki: Annotated[int, Field("Ki cost", 0, 20)] = 1
    cost: Annotated[str, Field("Takes", choices=COSTS)] = "one"
    needs: Annotated[str, Field("Works by", choices=SENSES)] = "none"
    dice: Annotated[int, Field("Attack dice", 0, 10)] = 0
    kind: Annotated[str, Field("Kind of attack", choices=KIND_NAMES)] = "mental"
    source: Annotated[str, Field("Infusion adds", choices=SOURCES)] = "own"
    sure: Annotated[bool, Field("Needs no roll to hit")] = False
    inflicts: Annotated[tuple[str, ...], Field("Inflicts", choices=INFLICTED)] = ()
    venom: Annotated[int, Field("Successes to shake off its venom", 1, 9)] = 1
    heals: Annotated[int, Field("Health Levels healed", 0, 15)] = 0
    does: Annotated[tuple[str, ...], Field("It also", choices=MERCIES)] = ()

    @property
    def summary(self) -> str:
        parts = (
            self.dice and f"{self.dice}d10 {KIND_NAMES[self.kind]}",
            self.dice and self.sure and "No roll to hit",
            self.heals and f"Heals {self.heals}",
            *(INFLICTED[each] for each in self.inflicts),
            *(MERCIES[each] for each in self.does),
            self.ki and f"{self.ki} Ki",
        )
        return " · ".join(str(part) for part in parts if part)


class Armor(Item, frozen=True, kw_only=True):
    """BE-38."""

    hardness: Annotated[int, Field("Hardness", 0, 10)] = 3
    levels: Annotated[int, Field("Levels", 0, "full", worse="down")] = 2
    full: Annotated[int, Field("Levels when whole", 1, 20)] = 2
    zones: Annotated[tuple[str, ...], Field("Covers", choices=ZONES)] = ("torso",)
    worn: Annotated[bool, Field("Worn")] = False


class Trace(Noted, frozen=True, kw_only=True):
    """While `pending` it stands in for one that someone has yet to name."""

    pending: bool = False

    importable: ClassVar[bool] = False

    @property
    def reported(self) -> bool:
        return not self.pending


class Mark(Trace, frozen=True, kw_only=True):
    kind: Annotated[str, Field("Vital", choices=VITALS)] = "physical"


class Scar(Trace, frozen=True, kw_only=True):
    """BE-56. It is `fresh` until its Vital has been 1 or more, and deepens meanwhile. A
    `passing` one is the effect that lasts only while its bearer is Overwhelmed."""

    kind: Annotated[str, Field("Kind", choices=KIND_NAMES)] = "physical"
    depth: Annotated[int, Field("Depth", 1, 15, worse="up")] = 1
    hinders: Annotated[str, Field("Disadvantage on these Skills")] = ""
    opening: Annotated[str, Field("+1 die from attacks with")] = ""
    cut: Annotated[str, Field("Cuts", choices=CUTS)] = "none"
    fresh: bool = False
    passing: bool = False

    @property
    def summary(self) -> str:
        parts = (
            self.hinders and f"Disadvantage on {self.hinders}",
            self.opening and f"+1 die from {self.opening}",
            self.cut != "none" and CUTS[self.cut],
            self.note,
        )
        return ". ".join(str(part) for part in parts if part)
