"""The records of Mommyship."""

from typing import Annotated, ClassVar

from astragal.games.mommyship.items import Armor, Gear, Injury, Weapon, credits
from astragal.games.mommyship.skills import SKILLS as SKILLS
from astragal.games.mommyship.skills import tier_of
from astragal.rules import Affected, Character, Field, Part, Reader, Rulings, Stock, Targets

STATS = {stat: stat.title() for stat in ("strength", "speed", "smarts", "savvy")}
SAVES = {save: save.title() for save in ("sanity", "fear", "body")}
MAXIMUM_STRESS = 20
MOST_CREDITS = 1_000_000_000
Skills = Annotated[tuple[str, ...], Field("Skills", choices={name: name for name in SKILLS})]


class Fighter(Character, frozen=True, kw_only=True):
    """Crew, a contractor or a foe."""

    wounds: Annotated[int, Field("Wounds", 0, "maximum_wounds", worse="up")] = 0
    maximum_wounds: Annotated[int, Field("Maximum Wounds", 1, 10, worse="down")] = 2
    weapons: Annotated[tuple[Weapon, ...], Field("Weapons")] = ()
    cover: Annotated[int, Field("Cover", 0, 30, worse="down")] = 0

    one_side: ClassVar[bool] = True


class Picks(Part, frozen=True, kw_only=True):
    """What a draft has chosen, to be added when it joins play."""

    rolled: bool = False
    bonuses: tuple[tuple[str, int], ...] = ()
    start: str = ""


class Crew(Fighter, tag="crew/1", frozen=True, kw_only=True):
    pronouns: Annotated[str, Field("Pronouns")] = ""
    age: Annotated[str, Field("Age")] = ""
    occupation: Annotated[str, Field("Occupation")] = ""
    employer: Annotated[str, Field("Employer")] = ""
    high_score: Annotated[int, Field("High Score", 0, 999)] = 0
    species: Annotated[str, Field("Species")] = ""
    calling: Annotated[str, Field("Class")] = ""
    strength: Annotated[int, Field("Strength", 0, 150, worse="down")] = 35
    speed: Annotated[int, Field("Speed", 0, 150, worse="down")] = 35
    smarts: Annotated[int, Field("Smarts", 0, 150, worse="down")] = 35
    savvy: Annotated[int, Field("Savvy", 0, 150, worse="down")] = 35
    sanity: Annotated[int, Field("Sanity", 0, 150, worse="down")] = 20
    fear: Annotated[int, Field("Fear", 0, 150, worse="down")] = 20
    body: Annotated[int, Field("Body", 0, 150, worse="down")] = 20
    lost: Annotated[tuple[Stock, ...], Field("Points lost", quiet=True, closed=True)] = ()
    health: Annotated[int, Field("Health", 0, "maximum_health", worse="down")] = 15
    maximum_health: Annotated[int, Field("Maximum Health", 1, 50, worse="down")] = 15
    stress: Annotated[int, Field("Stress", "minimum_stress", MAXIMUM_STRESS, worse="up")] = 2
    minimum_stress: Annotated[int, Field("Minimum Stress", 1, MAXIMUM_STRESS, worse="up")] = 2
    skills: Skills = ()
    injuries: Annotated[tuple[Injury, ...], Field("Injuries", worse="up")] = ()
    armor: Annotated[tuple[Armor, ...], Field("Armor")] = ()
    gear: Annotated[tuple[Gear, ...], Field("Gear")] = ()
    credits: Annotated[int, Field("Credits", 0, MOST_CREDITS, words=credits)] = 0
    notes: Annotated[str, Field("Private notes", seen_by="player", long=True)] = ""
    death_die: Annotated[int, Field("Death die", 0, 9, seen_by="player", quiet=True)] = 0
    """Used only where the table has ruled that it is seen (MS-R1)."""
    picks: Picks = Picks()

    @property
    def suit(self) -> Armor | None:
        """Only the best that is worn counts (MS-R8)."""
        best = None
        for armor in self.armor:
            if armor.worn and (best is None or armor.ap > best.ap):
                best = armor
        return best

    @property
    def unbroken_suit(self) -> Armor | None:
        return suit if (suit := self.suit) and not suit.broken else None

    @property
    def ap(self) -> int:
        return suit.ap if (suit := self.suit) else 0

    def carries(self, name: str) -> Gear | None:
        return next((g for g in self.gear if g.name.lower() == name.lower() and g.count), None)

    def lost_from(self, stat: str) -> int:
        return sum(loss.count for loss in self.lost if loss.id == stat)


class Npc(Fighter, frozen=True, kw_only=True):
    """MS-R21."""

    ap: Annotated[int, Field("AP", 0, 30, worse="down")] = 0

    has = Affected.has
    """Species' traits are for crew alone."""


class Foe(Npc, tag="foe/1", frozen=True, kw_only=True):
    foe: bool = True
    revealed: tuple[str, ...] = ("cover",)
    combat: Annotated[int, Field("Combat", 0, 99)] = 40
    instinct: Annotated[int, Field("Instinct", 0, 99)] = 40
    health: Annotated[int, Field("Health", 0, "maximum_health", worse="down")] = 10
    maximum_health: Annotated[int, Field("Maximum Health", 1, 200)] = 10
    build: Annotated[
        str, Field("Build", choices={"flesh": "Flesh", "machine": "Machine", "huge": "Huge"})
    ] = "flesh"
    notes: Annotated[str, Field("Notes", long=True)] = ""


class Contractor(Npc, tag="contractor/1", frozen=True, kw_only=True):
    combat: Annotated[int, Field("Combat", 1, 10)] = 3
    instinct: Annotated[int, Field("Instinct", 1, 10)] = 3
    loyalty: Annotated[int, Field("Loyalty", 1, 10, worse="down")] = 5
    skills: Skills = ()

    def pay(self, world: Reader) -> int:
        """For a month."""
        rates = world.rulings(MommyshipRulings)
        skills = sum(tier_of(world, name).contractor_pay for name in self.skills)
        points = rates.combat_pay * (self.combat - 1) + rates.instinct_pay * (self.instinct - 1)
        return points + rates.wound_pay * (self.maximum_wounds - 1) + skills


class MommyshipRulings(Rulings, tag="rulings/1", frozen=True, kw_only=True):
    d5_rounds_up: Annotated[bool, Field("Each d5 rounds up", rule="MS-R1")] = False
    skills_help_saves: Annotated[bool, Field("Skills help Saves", rule="MS-R1")] = True
    rest_zero_is_ten: Annotated[bool, Field("A Rest Save’s 0 sheds 10", rule="MS-R1")] = False
    death_die_is_seen: Annotated[
        bool, Field("Its player and the Warden see the Death die", rule="MS-R1")
    ] = False
    healing_is_safe: Annotated[bool, Field("A failed Save to heal costs nothing", rule="MS-R1")] = (
        False
    )
    cover_is_destroyed: Annotated[
        bool, Field("Cover that gives way is destroyed", rule="MS-R8")
    ] = False
    commit_on_screen: Annotated[
        bool, Field("Players commit to each round on screen", rule="MS-20")
    ] = False
    leave_raises_stats: Annotated[bool, Field("Shore Leave can raise Stats too", rule="MS-R20")] = (
        False
    )
    pamphlets: Annotated[
        int, Field("Percent of trinkets that are pamphlets", 0, 100, rule="MS-R14")
    ] = 17
    combat_pay: Annotated[
        int, Field("A month’s pay for a point of Combat", 0, 99_999, rule="MS-R21")
    ] = 200
    instinct_pay: Annotated[
        int, Field("A month’s pay for a point of Instinct", 0, 99_999, rule="MS-R21")
    ] = 300
    wound_pay: Annotated[int, Field("A month’s pay for a Wound", 0, 99_999, rule="MS-R21")] = 750


Everyone = Annotated[tuple[Crew, ...], Targets("Who", Crew, everyone=True)]
