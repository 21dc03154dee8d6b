"""MS-53: what can be bought."""

from pathlib import Path
from typing import Annotated

import msgspec

from astragal.games.mommyship.edges import ROLL_TAGS
from astragal.games.mommyship.items import Armor, Price, Weapon
from astragal.games.mommyship.written_dice import check_dice
from astragal.rules import Field, Item, Reader, RuleTable, load

WORKS_AS = {"": "Nothing more", "antirad": "Antirad", "zen": "Zenzetrine", "clotted": "Quickoag"}


class Tool(Item, frozen=True, kw_only=True):
    price: Price = 0


class Chem(Tool, frozen=True, kw_only=True):
    text: Annotated[str, Field("What it does", long=True)] = ""
    health: Annotated[str, Field("Health regained", dice=True)] = ""
    damage: Annotated[str, Field("Damage", dice=True)] = ""
    relief: Annotated[int, Field("Stress lifted", 0, 20)] = 0
    boosts: Annotated[str, Field("[+] on", choices=ROLL_TAGS)] = ""
    condition: Annotated[str, Field("It works as", choices=WORKS_AS)] = ""
    minutes: Annotated[str, Field("Minutes that those last", dice=True)] = ""
    cryosickness: Annotated[str, Field("Hours of cryosickness that it leaves", dice=True)] = ""
    helps_rest: Annotated[bool, Field("Can help the next rest instead")] = False

    def check(self) -> None:
        super().check()
        check_dice(self.health, self.damage, self.minutes, self.cryosickness)


class _Catalog(msgspec.Struct, forbid_unknown_fields=True):
    weapons: dict[str, Weapon]
    armor: dict[str, Armor]
    chems: dict[str, Chem]
    tools: dict[str, int]


_CATALOG = load(Path(__file__).with_name("catalog.toml"), _Catalog)
WEAPONS = {name: w.having(name=name, shots=w.magazine) for name, w in _CATALOG.weapons.items()}
ARMOR = {name: armor.having(name=name, full_ap=armor.ap) for name, armor in _CATALOG.armor.items()}
CHEMS = {name: chem.having(name=name) for name, chem in _CATALOG.chems.items()}

WEAPON_TABLE = RuleTable(
    "weapons", "Weapons", WEAPONS.values(), rule="MS-R17", fixed=("shots", "reloads")
)
ARMOR_TABLE = RuleTable("armor", "Armor", ARMOR.values(), rule="MS-R18", fixed=("worn", "full_ap"))
CHEM_TABLE = RuleTable("chems", "Chems", CHEMS.values(), rule="MS-R19")
TOOL_TABLE = RuleTable(
    "tools",
    "Tools",
    (Tool(name=name, price=price) for name, price in _CATALOG.tools.items()),
    rule="MS-R19",
)


def loaded(weapon: Weapon) -> Weapon:
    return weapon.having(shots=weapon.magazine)


def whole(armor: Armor) -> Armor:
    return armor.having(full_ap=armor.ap)


def as_sold(world: Reader) -> list[Item]:
    weapons, armor = WEAPON_TABLE.of(world).rows, ARMOR_TABLE.of(world).rows
    return [*map(loaded, weapons), *map(whole, armor)]
