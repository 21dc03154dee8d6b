"""The sheets of a Garou and of the pack."""

from collections.abc import Callable
from operator import attrgetter
from typing import Annotated, ClassVar, Self

from astragal.games.w5.forms import FORM_NAMES, NATURAL_FORMS, Form, form_of
from astragal.games.w5.forms import FORMS as FORMS
from astragal.games.w5.items import Advantage, Experience, Gift, Power, Specialty, Weapon
from astragal.games.w5.tracks import Track
from astragal.games.w5.traits import ATTRIBUTES as ATTRIBUTES
from astragal.games.w5.traits import RENOWN as RENOWN
from astragal.games.w5.traits import SKILLS as SKILLS
from astragal.games.w5.traits import TRACKERS
from astragal.rules import Affected, Character, Field, Item, Reader, Record, Stock

MOST_RAGE = 5
BOXES = 5
"""Of harano, and of hauglosk."""
_BOXES = {name: attrgetter(name, f"{name}_superficial", f"{name}_aggravated") for name in TRACKERS}


class Fighter(Character, frozen=True, kw_only=True):
    """A Garou or an NPC. Each kind says how many boxes its `health` and `willpower` have."""

    health_superficial: Annotated[
        int, Field("Superficial Health damage", 0, "health_not_aggravated", worse="up")
    ] = 0
    health_aggravated: Annotated[
        int, Field("Aggravated Health damage", 0, "health", worse="up")
    ] = 0
    willpower_superficial: Annotated[
        int, Field("Superficial Willpower damage", 0, "willpower_not_aggravated", worse="up")
    ] = 0
    willpower_aggravated: Annotated[
        int, Field("Aggravated Willpower damage", 0, "willpower", worse="up")
    ] = 0
    weapons: Annotated[tuple[Weapon, ...], Field("Weapons")] = ()
    armor: Annotated[int, Field("Armor", 0, 10)] = 0

    one_side: ClassVar[bool] = True

    def has(self, ability: str) -> bool:
        """This game has only conditions, which anyone can see on a foe."""
        return Affected.has(self, ability)

    def track(self, name: str) -> Track:
        return Track(*_BOXES[name](self))

    def with_track(self, name: str, how: Callable[[Track], Track]) -> Self:
        new = how(self.track(name))
        marks = {f"{name}_superficial": new.superficial, f"{name}_aggravated": new.aggravated}
        return self.having(**marks)

    def dice(self, trait: str) -> int:
        """What a trait gives a pool. A tracker gives its unmarked boxes (W5-17)."""
        dice: int = self.track(trait).left if trait in TRACKERS else getattr(self, trait)
        return dice

    @property
    def health_not_aggravated(self) -> int:
        return self.track("health").size - self.health_aggravated

    @property
    def willpower_not_aggravated(self) -> int:
        return self.track("willpower").size - self.willpower_aggravated

    @property
    def health_left(self) -> int:
        return self.track("health").left

    @property
    def willpower_left(self) -> int:
        return self.track("willpower").left

    @property
    def unconscious(self) -> bool:
        """W5-37, W5-42."""
        return self.track("health").all_aggravated


class Garou(Fighter, tag="garou/1", frozen=True, kw_only=True):
    concept: Annotated[str, Field("Concept")] = ""
    tribe: Annotated[str, Field("Tribe")] = ""
    auspice: Annotated[str, Field("Auspice")] = ""
    patron: Annotated[str, Field("Patron")] = ""
    favor: Annotated[str, Field("Favor")] = ""
    ban: Annotated[str, Field("Ban")] = ""
    natural_form: Annotated[str, Field("Natural form", choices=NATURAL_FORMS)] = "homid"
    form: Annotated[str, Field("Form", choices=FORM_NAMES)] = "homid"
    rage: Annotated[int, Field("Rage", 0, MOST_RAGE)] = 2
    harano: Annotated[int, Field("Harano", 0, BOXES, worse="up")] = 0
    hauglosk: Annotated[int, Field("Hauglosk", 0, BOXES, worse="up")] = 0

    glory: Annotated[int, Field("Glory", 0, 5)] = 0
    honor: Annotated[int, Field("Honor", 0, 5)] = 0
    wisdom: Annotated[int, Field("Wisdom", 0, 5)] = 0
    glory_chagrin: Annotated[int, Field("Glory chagrin", 0, 2, worse="up")] = 0
    honor_chagrin: Annotated[int, Field("Honor chagrin", 0, 2, worse="up")] = 0
    wisdom_chagrin: Annotated[int, Field("Wisdom chagrin", 0, 2, worse="up")] = 0

    strength: Annotated[int, Field("Strength", 1, 5)] = 2
    dexterity: Annotated[int, Field("Dexterity", 1, 5)] = 2
    stamina: Annotated[int, Field("Stamina", 1, 5)] = 2
    charisma: Annotated[int, Field("Charisma", 1, 5)] = 2
    manipulation: Annotated[int, Field("Manipulation", 1, 5)] = 2
    composure: Annotated[int, Field("Composure", 1, 5)] = 2
    intelligence: Annotated[int, Field("Intelligence", 1, 5)] = 2
    wits: Annotated[int, Field("Wits", 1, 5)] = 2
    resolve: Annotated[int, Field("Resolve", 1, 5)] = 2

    athletics: Annotated[int, Field("Athletics", 0, 5)] = 0
    brawl: Annotated[int, Field("Brawl", 0, 5)] = 0
    craft: Annotated[int, Field("Craft", 0, 5)] = 0
    drive: Annotated[int, Field("Drive", 0, 5)] = 0
    firearms: Annotated[int, Field("Firearms", 0, 5)] = 0
    larceny: Annotated[int, Field("Larceny", 0, 5)] = 0
    melee: Annotated[int, Field("Melee", 0, 5)] = 0
    stealth: Annotated[int, Field("Stealth", 0, 5)] = 0
    survival: Annotated[int, Field("Survival", 0, 5)] = 0
    animal_ken: Annotated[int, Field("Animal Ken", 0, 5)] = 0
    etiquette: Annotated[int, Field("Etiquette", 0, 5)] = 0
    insight: Annotated[int, Field("Insight", 0, 5)] = 0
    intimidation: Annotated[int, Field("Intimidation", 0, 5)] = 0
    leadership: Annotated[int, Field("Leadership", 0, 5)] = 0
    performance: Annotated[int, Field("Performance", 0, 5)] = 0
    persuasion: Annotated[int, Field("Persuasion", 0, 5)] = 0
    streetwise: Annotated[int, Field("Streetwise", 0, 5)] = 0
    subterfuge: Annotated[int, Field("Subterfuge", 0, 5)] = 0
    academics: Annotated[int, Field("Academics", 0, 5)] = 0
    awareness: Annotated[int, Field("Awareness", 0, 5)] = 0
    finance: Annotated[int, Field("Finance", 0, 5)] = 0
    investigation: Annotated[int, Field("Investigation", 0, 5)] = 0
    medicine: Annotated[int, Field("Medicine", 0, 5)] = 0
    occult: Annotated[int, Field("Occult", 0, 5)] = 0
    politics: Annotated[int, Field("Politics", 0, 5)] = 0
    science: Annotated[int, Field("Science", 0, 5)] = 0
    technology: Annotated[int, Field("Technology", 0, 5)] = 0

    specialties: Annotated[tuple[Specialty, ...], Field("Specialties")] = ()
    gifts: Annotated[tuple[Gift, ...], Field("Gifts")] = ()
    rites: Annotated[tuple[Power, ...], Field("Rites")] = ()
    advantages: Annotated[tuple[Advantage, ...], Field("Advantages")] = ()
    flaws: Annotated[tuple[Advantage, ...], Field("Flaws")] = ()
    touchstones: Annotated[tuple[Item, ...], Field("Touchstones")] = ()
    gear: Annotated[tuple[Stock, ...], Field("Gear")] = ()
    ledger: Annotated[tuple[Experience, ...], Field("Experience")] = ()
    notes: Annotated[str, Field("Private notes", seen_by="player", long=True)] = ""

    @property
    def body(self) -> Form:
        return FORMS[self.form]

    def body_in(self, world: Reader) -> Form:
        return form_of(world, self.form)

    @property
    def health(self) -> int:
        """W5-17, W5-60."""
        return self.stamina + 3 + self.body.health

    @property
    def willpower(self) -> int:
        return self.composure + self.resolve

    @property
    def experience(self) -> int:
        """What is still unspent."""
        return sum(entry.points for entry in self.ledger)

    def chagrin(self, renown: str) -> int:
        level: int = getattr(self, f"{renown}_chagrin")
        return level

    def dice(self, trait: str) -> int:
        """W5-77."""
        rating = super().dice(trait)
        return max(0, rating - self.chagrin(trait)) if trait in RENOWN else rating

    def specialties_in(self, skill: str | None) -> list[str]:
        return [specialty.name for specialty in self.specialties if specialty.skill == skill]

    def in_form(self, form: str) -> Self:
        """W5-60: the marks move to the new form's track."""
        shifted, health = self.having(form=form), self.track("health")
        return shifted.with_track("health", lambda new: health.resized(new.size))


PACK = "pack"


class Pack(Record, tag="pack/1", frozen=True, kw_only=True):
    """It also counts the chronicle's stories and sessions (W5-01)."""

    id: str = PACK
    name: Annotated[str, Field("Name")] = "The pack"
    territory: Annotated[int, Field("Territory", 0, 5)] = 0
    community: Annotated[int, Field("Community", 0, 5)] = 0
    spirit: Annotated[int, Field("Spirit", 0, 5)] = 0
    tenets: Annotated[tuple[Item, ...], Field("Tenets")] = ()
    story: Annotated[int, Field("Story", 1, 999)] = 1
    session: Annotated[int, Field("Session", 1, 9999)] = 1

    shared: ClassVar[bool] = True
