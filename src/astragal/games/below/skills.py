"""BE-R5: the campaign's Skill list. The book has none, so it starts as ours and the table edits
it. An entry keeps its key when it is renamed, and rules and sheets know it by that."""

from typing import Annotated, ClassVar

from astragal.games.below.items import Skill
from astragal.games.below.sheet import Person
from astragal.games.below.terms import ELEMENT_NAMES, TRAINED
from astragal.rules import Choice, Field, Item, Reader, Record, Rewritable, keyed

SORTS = {"physical": "Physical", "social": "Social", "other": "Neither"}


class Entry(Item, frozen=True, kw_only=True):
    element: Annotated[str, Field("Element", choices=ELEMENT_NAMES)] = "air"
    sort: Annotated[str, Field("Its rolls are", choices=SORTS)] = "other"
    attacks: Annotated[bool, Field("Makes Social attacks")] = False
    everyday: Annotated[bool, Field("Everyone is Trained")] = False

    def names(self, item: Item) -> bool:
        return item.key == self.key or item.name.casefold() == self.name.casefold()

    def training(self, who: Person) -> Skill | None:
        return next((skill for skill in who.skills if self.names(skill)), None)

    def tier(self, who: Person) -> int:
        training = self.training(who)
        return max(training.tier if training else 0, TRAINED * self.everyday)


class SkillList(Record, tag="skill_list/1", frozen=True, kw_only=True):
    id: str = "skills"
    entries: Annotated[tuple[Entry, ...], Field("Skills")] = ()

    shared: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return "The Skill list"

    def entry_for(self, skill: Item) -> Entry | None:
        return next((entry for entry in self.entries if entry.names(skill)), None)


def _cutting(name: str, element: str = "fire") -> Entry:
    """BE-31."""
    return Entry(name=name, element=element, sort="social", attacks=True)


STARTING_LIST = SkillList(
    entries=(
        Entry(name="Athletics", element="earth", sort="physical"),
        Entry(name="Charm", element="fire", sort="social"),
        Entry(name="Craft", element="earth"),
        _cutting("Deception"),
        Entry(name="Driving", element="air", sort="physical", everyday=True),
        Entry(name="Etiquette", element="water", sort="social"),
        Entry(name="Firearms", element="air", sort="physical"),
        Entry(name="First Aid", element="water"),
        _cutting("Insight", "moira"),
        _cutting("Intimidation"),
        Entry(name="Investigation", element="air"),
        _cutting("Leadership"),
        Entry(name="Lore", element="moira"),
        Entry(name="Medicine", element="water"),
        Entry(name="Networking", element="fire", sort="social"),
        Entry(name="Perception", element="water", everyday=True),
        _cutting("Performance"),
        _cutting("Persuasion"),
        Entry(name="Psychology", element="air"),
        _cutting("Public Speaking"),
        _cutting("Ridicule"),
        Entry(name="Stealth", element="air", sort="physical"),
        Entry(name="Survival", element="water"),
    )
)
SKILL_TABLE = Rewritable("skills", "The Skill list", STARTING_LIST, rule="BE-R5")


def entries(world: Reader) -> tuple[Entry, ...]:
    return world.read(SkillList, STARTING_LIST.id).entries


def entry_called(world: Reader, key: str) -> Entry:
    """A rule may name a Skill that the table has struck off, and then rolls it as it first was."""
    listed = (*entries(world), *STARTING_LIST.entries)
    return keyed(entries(world), key) or next(
        (entry for entry in listed if entry.name.casefold() == key.casefold()), Entry(name=key)
    )


def listed_skills(world: Reader, _: object = None) -> dict[str, str]:
    return {e.key: e.name for e in sorted(entries(world), key=lambda e: e.name.casefold())}


ListedSkill = Annotated[str, Choice("Skill", listed_skills)]
