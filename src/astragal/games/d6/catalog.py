"""The community's own data: its perks, its items and any stats that it adds (D6-15, D6-R7)."""

from pathlib import Path
from typing import Annotated, ClassVar

from astragal.rules import Field, Item, Reader, Record, Rewritable, load

CATALOG_ID = "catalog"
USES = {
    "strength": {"breach": "Breaching", "lift": "Lifting"},
    "dexterity": {
        "locks": "Picking locks",
        "palm": "Palming",
        "dance": "Dancing",
        "sprint": "Sprinting",
        "vault": "Vaulting",
    },
    "constitution": {
        "exhaustion": "Exhaustion",
        "poison": "Poison",
        "disease": "Disease",
        "breath": "Holding breath",
    },
    "intelligence": {
        "traps": "Traps",
        "stabilize": "Stabilizing",
        "puzzles": "Puzzles",
        "hints": "Hints",
        "chemistry": "Chemistry",
    },
    "charisma": {"command": "Commanding a crew", "bend": "Bending an NPC"},
}
"""What each stat's checks are for."""
KINDS = {
    "melee": "Melee attacks",
    "parry": "Melee defense",
    "ranged": "Shooting and throwing",
    "cover": "Cover",
    "stealth": "Stealth",
    "perception": "Perception",
    "manipulate": "Manipulating",
    "resolve": "Resisting manipulation",
    "read": "Reading people",
    "front": "Being hard to read",
    "escape": "Escaping",
    "guard": "Keeping a captive",
} | {key: name for uses in USES.values() for key, name in uses.items()}


class Perk(Item, frozen=True, kw_only=True):
    price: Annotated[int, Field("Price", 0, 99)] = 1
    text: Annotated[str, Field("What it does", long=True)] = ""
    dice: Annotated[int, Field("Extra dice", 0, 10)] = 0
    success: Annotated[int, Field("Lowest face that succeeds", 2, 6)] = 5
    wins_ties: Annotated[bool, Field("Wins ties")] = False
    hp: Annotated[int, Field("Extra HP", 0, 50)] = 0
    capacity: Annotated[int, Field("Extra capacity", 0, 20)] = 0
    stat: Annotated[str, Field("Only with this stat")] = ""
    kind: Annotated[str, Field("Only for", choices={"": "Anything"} | KINDS)] = ""

    def fits(self, stat: str, kind: str) -> bool:
        """`stat` is its name."""
        return self.stat.strip().casefold() in ("", stat.casefold()) and self.kind in ("", kind)


class Gear(Item, frozen=True, kw_only=True):
    price: Annotated[int, Field("Listed price", 0, 99)] = 0
    weapon: Annotated[
        str, Field("Weapon", choices={"": "No", "melee": "Melee", "ranged": "Shot or thrown"})
    ] = ""
    damage: Annotated[int, Field("Damage bonus", 0, 20)] = 0
    stowed: Annotated[bool, Field("Stowed")] = False


class OwnStat(Item, frozen=True, kw_only=True):
    text: Annotated[str, Field("What it is for")] = ""


class Catalog(Record, tag="catalog/1", frozen=True, kw_only=True):
    id: str = CATALOG_ID
    perks: Annotated[tuple[Perk, ...], Field("Perks")] = ()
    items: Annotated[tuple[Gear, ...], Field("Items")] = ()
    stats: Annotated[tuple[OwnStat, ...], Field("Stats of our own")] = ()

    staffed: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return "The shop"

    def perk(self, held: Item) -> Perk | None:
        """A sheet holds only the name, so that rewriting a perk changes it for everyone."""
        same = (p for p in self.perks if p.key == held.key or p.name == held.name)
        return next(same, None)


SAMPLES = load(Path(__file__).with_name("catalog.toml"), Catalog)
SHOP = Rewritable("shop", "The shop", SAMPLES, rule="D6-R7")


def catalog(world: Reader) -> Catalog:
    return world.read(Catalog, CATALOG_ID)
