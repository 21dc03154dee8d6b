"""What a character carries."""

from typing import Annotated, ClassVar

from astragal.games.mommyship.written_dice import check_dice, read_dice
from astragal.rules import EDGES, Field, Item, Stock

BANDS = {band: band.title() for band in ("adjacent", "close", "long", "extreme")}
TRAITS = {"light": "speed", "heavy": "strength", "tech": "smarts", "psychic": "savvy"}
COLUMNS = {c: c.title() for c in ("blunt", "bleeding", "gunshot", "fire", "gore", "organic")}
SPECIALS = {
    "": "Nothing",
    "blast": "Blast",
    "burn": "Sets alight",
    "melt": "Melts minds",
    "recharge": "Recharges",
    "snipe": "Snipes",
    "stun": "Stuns",
    "throw": "Can be thrown",
    "tranq": "Tranquilizes",
}
DEAREST = 10_000_000
Price = Annotated[int, Field("Price", 0, DEAREST)]


def credits(amount: int) -> str:
    return f"{amount:,}cr"


class Weapon(Item, frozen=True, kw_only=True):
    """MS-R17. One with no magazine needs no ammunition."""

    trait: Annotated[str, Field("Trait", choices={t: t.title() for t in TRAITS})] = "heavy"
    reach: Annotated[str, Field("Range", choices=BANDS)] = "adjacent"
    damage: Annotated[str, Field("Damage", dice=True)] = "1d10"
    plus_tenth_of: Annotated[
        str,
        Field("Plus a tenth of", choices={"": "Nothing", "strength": "Strength", "speed": "Speed"}),
    ] = ""
    far_damage: Annotated[str, Field("Damage one band farther", dice=True)] = ""
    shots: Annotated[int, Field("Shots", 0, 999, full="magazine")] = 0
    magazine: Annotated[int, Field("Magazine", 0, 999)] = 0
    reloads: Annotated[int, Field("Reloads", 0, 99)] = 0
    wound: Annotated[str, Field("Wound", choices=COLUMNS)] = "blunt"
    other_wound: Annotated[str, Field("Or this Wound", choices={"": "None"} | COLUMNS)] = ""
    wound_edge: Annotated[str, Field("The victim’s Wound roll", choices=EDGES)] = "none"
    anti_armor: Annotated[bool, Field("Anti-armor")] = False
    pierces: Annotated[int, Field("AP ignored", 0, 30)] = 0
    special: Annotated[str, Field("Special", choices=SPECIALS)] = ""
    note: Annotated[str, Field("Note")] = ""
    price: Price = 0
    reload_price: Annotated[int, Field("Price of a reload", 0, DEAREST)] = 0

    def check(self) -> None:
        super().check()
        read_dice(self.damage)
        check_dice(self.far_damage)

    @property
    def summary(self) -> str:
        tenth = f"{self.plus_tenth_of.title()}/10" if self.plus_tenth_of else ""
        damage = " + ".join(part for part in (self.damage, tenth) if part not in ("", "0"))
        shots = f" · {self.shots} of {self.magazine} shots" if self.magazine else ""
        return f"{damage or 0} · {BANDS[self.reach]}{shots}"


class Armor(Item, frozen=True, kw_only=True):
    """MS-R18."""

    worn: Annotated[bool, Field("Worn")] = False
    ap: Annotated[int, Field("AP", 0, 30, worse="down", full="full_ap")] = 1
    full_ap: Annotated[int, Field("AP when whole", 0, 30)] = 1
    repair_hours: Annotated[int, Field("Hours to repair", 1, 99)] = 3
    easy_repair: Annotated[bool, Field("Repaired without a Check")] = False
    air: Annotated[int, Field("Hours of air", 0, 99)] = 0
    sealed: Annotated[bool, Field("Decompresses at AP 0")] = False
    filters: Annotated[bool, Field("Air filter")] = False
    shielded: Annotated[bool, Field("Radiation shielding")] = False
    insulated: Annotated[bool, Field("Heat and cold proof")] = False
    stops: Annotated[
        str,
        Field("Fire and chemicals stopped", choices={"": "None", "half": "Half", "all": "All"}),
    ] = ""
    slow: Annotated[bool, Field("Speed [−]")] = False
    strong: Annotated[bool, Field("Strength [+]")] = False
    price: Price = 0

    @property
    def broken(self) -> bool:
        """MS-28. Gear that never had any AP has none to lose."""
        return self.ap == 0 < self.full_ap

    @property
    def holds_air(self) -> bool:
        return self.air > 0 and (self.ap > 0 or not self.sealed)

    @property
    def summary(self) -> str:
        features = {
            f"{self.air} h of air": self.air,
            "filter": self.filters,
            "shielded": self.shielded,
            "heat and cold proof": self.insulated,
            f"stops {self.stops} fire and chemical damage": self.stops,
            "Speed [−]": self.slow,
            "Strength [+]": self.strong,
        }
        return " · ".join(text for text, has in features.items() if has)


class Gear(Stock, frozen=True, kw_only=True):
    """A Patch adds its `bonus` to the Stat, Save or Skill that it `helps`."""

    helps: Annotated[str, Field("Helps this Stat, Save or Skill")] = ""
    bonus: Annotated[int, Field("Bonus", 0, 20)] = 0


class Injury(Item, frozen=True, kw_only=True):
    """What a Wound did. Its effects have its key as their source. One that `maims` stays on the
    sheet once it is treated."""

    note: Annotated[str, Field("Note")] = ""
    maims: Annotated[bool, Field("Does not grow back")] = False
    treated: Annotated[bool, Field("Treated")] = False

    importable: ClassVar[bool] = False
