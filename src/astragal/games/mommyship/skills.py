"""MS-16: the Skills and their tree."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from astragal.games.mommyship.items import Price
from astragal.rules import Field, Item, Reader, Refusal, RuleTable, load


class Tier(Item, frozen=True, kw_only=True):
    bonus: Annotated[int, Field("Bonus", 0, 50)] = 0
    years: Annotated[int, Field("Years of study", 1, 20)] = 1
    price: Price = 0
    contractor_bonus: Annotated[int, Field("A contractor’s bonus", 0, 9)] = 0
    contractor_pay: Annotated[int, Field("A contractor’s pay for a month", 0, 99_999)] = 0


TIERS = TRAINED, EXPERT, MASTER = (
    Tier(name="Trained", bonus=10, years=2, price=10_000, contractor_bonus=1, contractor_pay=300),
    Tier(name="Expert", bonus=15, years=4, price=50_000, contractor_bonus=2, contractor_pay=600),
    Tier(name="Master", bonus=20, years=6, price=200_000, contractor_bonus=3, contractor_pay=900),
)
_TREE = load(Path(__file__).with_name("skills.toml"), dict[str, dict[str, tuple[str, ...]]])
_TIER_OF = {name: tier for tier in TIERS for name in _TREE[tier.name.lower()]}
SKILL_NAMES = {name: name for name in _TIER_OF}
_NEEDED = {name: name for name, tier in _TIER_OF.items() if tier is not MASTER}


class Skill(Item, frozen=True, kw_only=True):
    needs: Annotated[tuple[str, ...], Field("Needs one of", choices=_NEEDED)] = ()

    @property
    def tier(self) -> Tier:
        """Which it is. `tier_of` has the campaign's numbers."""
        return _TIER_OF[self.name]

    def is_open_to(self, held: Collection[str]) -> bool:
        return not self.needs or any(need in held for need in self.needs)

    def check(self) -> None:
        super().check()
        for need in self.needs if self.name in _TIER_OF else ():
            if TIERS.index(_TIER_OF[need]) >= TIERS.index(self.tier):
                raise Refusal(f"{self.name} cannot need {need}; pick Skills of a lower tier.")


SKILLS = {
    name: Skill(name=name, needs=needs) for tier in _TREE.values() for name, needs in tier.items()
}
SKILL_TABLE = RuleTable(
    "skills", "Skills", SKILLS.values(), rule="MS-R6", closed=True, fixed=("name",)
)
TIER_TABLE = RuleTable("tiers", "Skill tiers", TIERS, rule="MS-16", closed=True, fixed=("name",))


def tier_of(world: Reader, skill: str) -> Tier:
    return TIER_TABLE.of(world).row(_TIER_OF[skill].name)


def learnable(world: Reader, held: Collection[str], *tiers: Tier) -> list[str]:
    return [
        skill.name
        for skill in SKILL_TABLE.of(world).rows
        if skill.name not in held and skill.tier in (tiers or TIERS) and skill.is_open_to(held)
    ]
