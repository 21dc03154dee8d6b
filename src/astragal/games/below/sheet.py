"""The sheets of 20 Below: people, creatures, and the campaign's rulings."""

from itertools import compress
from typing import Annotated

from astragal.games.below import terms as terms
from astragal.games.below.items import Armor, Descriptors, Gift, Mark, Noted, Scar, Skill, names_in
from astragal.games.below.items import Weapon as Weapon
from astragal.games.below.terms import CORRUPTION, ELEMENTS, KINDS, PHYSICAL, PULL, Kind
from astragal.rules import (
    EVERYONE,
    GM,
    Affected,
    Audience,
    Character,
    Field,
    Item,
    Part,
    Rulings,
    all_but,
    is_secret,
)

RANKS = {
    "player": "Player character",
    "ordinary": "Ordinary NPC",
    "gifted": "Gifted NPC",
    "special": "Special NPC",
}
IN_PLAIN_SIGHT = frozenset({"armor", "exhausted", "marks", "scars", "named"})
SEEN_WHEN_SPENT = frozenset({"ki", *(kind.track for kind in KINDS.values())})
STATES = ("unconscious", "dying", "humiliated", "overwhelmed", "shattered", "exhausted")
CORRUPTION_FIELDS = frozenset({"corruption", "signs", "hold"})


class Fighter(Character, frozen=True, kw_only=True):
    """What people and creatures share."""

    soak: Annotated[int, Field("Soak", 0, 10)] = 0
    potence: Annotated[int, Field("Potence", 0, 10)] = 1
    initiative: Annotated[int, Field("Initiative", 0, 10)] = 1
    psyche: Annotated[int, Field("Psyche", 0, 10)] = 0
    presence: Annotated[int, Field("Presence", 0, 10)] = 0
    health_levels: Annotated[
        int, Field("Health Levels", "lowest_health", "full_health", worse="down")
    ] = 5
    poise: Annotated[int, Field("Poise", "lowest_poise", "full_poise", worse="down")] = 5
    sanity: Annotated[int, Field("Sanity", "lowest_sanity", "full_sanity", worse="down")] = 5
    exhausted: Annotated[int, Field("Exhausted", 0, 5, worse="up")] = 0
    armor: Annotated[tuple[Armor, ...], Field("Armor")] = ()

    def audience_of(self, field: str) -> Audience:
        """BE-R20. A value that is not a number here is one that this copy's reader may not see."""
        if field in SEEN_WHEN_SPENT:
            value = getattr(self, field)
            if isinstance(value, int) and value <= 0:
                return EVERYONE
        return EVERYONE if field in IN_PLAIN_SIGHT else Character.audience_of(self, field)

    @property
    def secrets(self) -> Audience:
        """Who may hear of what goes on in this sheet's numbers."""
        return GM if self.foe else EVERYONE

    def level(self, kind: Kind) -> int:
        level: int = getattr(self, kind.track)
        return level

    def full(self, kind: Kind) -> int:
        return self.bounds(kind.track)[1] or 0

    def lowest(self, kind: Kind) -> int:
        return self.bounds(kind.track)[0] or 0

    def defense_field(self, kind: Kind) -> str:
        return kind.deflects

    def defense_from(self, kind: Kind) -> int:
        """BE-20. Lower is safer."""
        sub_stat: int = getattr(self, kind.deflects)
        return 10 - sub_stat

    def armor_on(self, zone: str) -> Armor | None:
        """BE-38, BE-39: one item to a Zone, and a broken one covers nothing."""
        return next((a for a in self.armor if a.worn and a.levels and zone in a.zones), None)

    @property
    def states(self) -> tuple[str, ...]:
        """The Conditions that follow from the tracks, so that no correction can leave one stale."""
        out_cold = self.health_levels <= 0 and "unstoppable" not in self.abilities
        holds = (
            out_cold or self.exhausted == 5,
            self.health_levels < 0,
            self.poise < 0,
            self.sanity == 0,
            self.sanity < 0,
            self.exhausted > 0,
        )
        return tuple(compress(STATES, holds))

    def has(self, ability: str) -> bool:
        return Character.has(self, ability) or (ability in STATES and ability in self.states)

    @property
    def active_scars(self) -> tuple[Scar, ...]:
        return ()

    def is_cut(self, cut: str, kind: Kind | None = None) -> bool:
        return any(s.cut == cut and (not kind or s.kind == kind.id) for s in self.active_scars)

    @property
    def stride(self) -> int:
        raise NotImplementedError

    @property
    def movement(self) -> int:
        """In meters. BE-73, BE-R17."""
        if self.has("grabbed"):
            return 0
        meters = max(0, self.stride - 2 * self.is_cut("movement"))
        return meters // 2 if self.exhausted >= 3 else meters

    # BE-19

    @property
    def full_poise(self) -> int:
        return 5 + self.presence

    @property
    def full_sanity(self) -> int:
        return 5 + self.psyche


class Hold(Part, frozen=True, kw_only=True):
    """The bookkeeping of Corruption: the id of the `locus`, the `level` that the times were last
    set for, and whether the character's player has been told."""

    locus: str = ""
    level: int = 0
    away_since: int = 0
    pulled_since: int = 0
    known: bool = False


class Person(Fighter, tag="person/1", frozen=True, kw_only=True):
    """An Element is the sum of its two sub-stats (BE-17)."""

    nature: Annotated[str, Field("Nature")] = ""
    ferocity: Annotated[int, Field("Ferocity", 0, 10)] = 1
    stamina: Annotated[int, Field("Stamina", 0, 10)] = 1
    health: Annotated[int, Field("Health", 0, 10)] = 0
    atropos: Annotated[int, Field("Atropos", 0, 10)] = 1
    klotho: Annotated[int, Field("Klotho", 0, 10)] = 0
    descriptors: Annotated[tuple[Descriptors, ...], Field("Descriptors")] = ()
    ki: Annotated[int, Field("Ki", 0, "full_ki")] = 0
    tokens: Annotated[int, Field("Fate Tokens", 0, "most_tokens")] = 0
    spends: Annotated[int, Field("Token spends this Scene", 0, 10, quiet=True)] = 0
    rested: Annotated[bool, Field("Short Rest used", off="Can Short Rest again")] = False
    xp: Annotated[int, Field("XP", 0, 9999)] = 0
    skills: Annotated[tuple[Skill, ...], Field("Skills")] = ()
    weapons: Annotated[tuple[Weapon, ...], Field("Weapons")] = ()
    gifts: Annotated[tuple[Gift, ...], Field("Gifts")] = ()
    boons: Annotated[tuple[Noted, ...], Field("Other Boons")] = ()
    flaws: Annotated[tuple[Noted, ...], Field("Flaws")] = ()
    marks: Annotated[tuple[Mark, ...], Field("Marks")] = ()
    scars: Annotated[tuple[Scar, ...], Field("Scars", worse="up")] = ()
    gear: Annotated[str, Field("Gear", long=True)] = ""
    notes: Annotated[str, Field("Private notes", seen_by="player", long=True)] = ""
    rank: Annotated[str, Field("Cast as", choices=RANKS)] = "player"
    named: Annotated[bool, Field("Named, so can survive 0")] = True
    corruption: Annotated[
        int, Field("Corruption", 0, 5, worse="up", words=CORRUPTION.__getitem__)
    ] = 0
    signs: Annotated[str, Field("Signs of Corruption", quiet=True)] = ""
    hold: Hold = Hold()

    def audience_of(self, field: str) -> Audience:
        """BE-R19: a clean sheet is hidden from its player just as a Tell is."""
        if field in CORRUPTION_FIELDS and not self.foe and not self.knows_corruption:
            return all_but(self.id)
        return Fighter.audience_of(self, field)

    @property
    def knows_corruption(self) -> bool:
        level = self.corruption
        return isinstance(level, int) and (level >= PULL or (level > 0 and self.hold.known))

    def element(self, name: str) -> int:
        first, second = ELEMENTS[name]
        element: int = getattr(self, first) + getattr(self, second)
        return element

    def described(self, sub_stat: str) -> list[str]:
        return [w for each in self.descriptors if each.id == sub_stat for w in names_in(each.name)]

    @property
    def active_scars(self) -> tuple[Scar, ...]:
        overwhelmed = isinstance(self.sanity, int) and self.sanity == 0
        return tuple([scar for scar in self.scars if overwhelmed or not scar.passing])

    @property
    def stride(self) -> int:
        """BE-21."""
        return 5 + self.element("air")

    @property
    def carrying(self) -> int:
        """BE-22, in kg."""
        return self.potence**2 * 10

    @property
    def full_ki(self) -> int:
        """BE-25, BE-R6."""
        return 1 if self.rank == "ordinary" else max(map(self.element, ELEMENTS)) + 8

    @property
    def ki_price(self) -> int:
        """BE-R17: of one die, Level or step."""
        return 2 if self.exhausted >= 4 else 1

    @property
    def ki_uses(self) -> int:
        return self.ki // self.ki_price

    @property
    def holds_tokens(self) -> bool:
        return self.rank in ("player", "special")

    @property
    def most_tokens(self) -> int:
        """BE-R7."""
        return 3 * self.stamina * self.holds_tokens

    @property
    def spends_left(self) -> int:
        return max(0, self.stamina - self.spends)

    # BE-19: each Vital runs as far below zero as above.

    @property
    def full_health(self) -> int:
        return 5 + self.health

    @property
    def lowest_health(self) -> int:
        return -self.full_health

    @property
    def lowest_poise(self) -> int:
        return -self.full_poise

    @property
    def lowest_sanity(self) -> int:
        return -self.full_sanity

    def refreshed(self) -> "Person":
        """With every Vital and Ki full."""
        vitals = {kind.track: self.full(kind) for kind in KINDS.values()}
        return self.having(**vitals, ki=self.full_ki, tokens=min(self.tokens, self.most_tokens))


class Printed(Item, frozen=True, kw_only=True):
    """BE-10: a creature's Skill, as the Difficulty of rolling against it."""

    number: Annotated[int, Field("Difficulty against it", 0, 10)] = 5


class Creature(Fighter, tag="creature/1", frozen=True, kw_only=True):
    """BE-R9: a stat card. It is out at 0."""

    foe: bool = True
    attack: Annotated[int, Field("Attack", 1, 10)] = 4
    defense: Annotated[int, Field("Defense", 0, 10)] = 6
    dice: Annotated[int, Field("Weapon dice", 1, 10)] = 2
    full_health: Annotated[int, Field("Full Health", 1, 30)] = 5
    speed: Annotated[int, Field("Movement", 0, 99)] = 8
    gifts: Annotated[tuple[Gift, ...], Field("Special attacks")] = ()
    printed: Annotated[tuple[Printed, ...], Field("Skills")] = ()
    notes: Annotated[str, Field("Notes", long=True)] = ""

    @property
    def states(self) -> tuple[str, ...]:
        """To a player's odds it is on its feet, or it would be out of play (BE-47)."""
        return () if is_secret(self.health_levels) else super().states

    def has(self, ability: str) -> bool:
        """To a player's odds it has only the Conditions that show."""
        return Affected.has(self, ability) if is_secret(self.abilities) else super().has(ability)

    def defense_field(self, kind: Kind) -> str:
        return "defense" if kind is PHYSICAL else kind.deflects

    def defense_from(self, kind: Kind) -> int:
        return self.defense if kind is PHYSICAL else super().defense_from(kind)

    @property
    def stride(self) -> int:
        return self.speed

    @property
    def lowest_health(self) -> int:
        return 0

    lowest_poise = lowest_sanity = lowest_health


class BelowRulings(Rulings, tag="rulings/1", frozen=True, kw_only=True):
    two_always_wins: Annotated[
        bool, Field("A 2 succeeds even at a target under 2", rule="BE-R1")
    ] = True
    difficulty: Annotated[int, Field("The usual Difficulty", 0, 10, rule="BE-R2")] = 5
    advantage_from: Annotated[
        int, Field("Advantage begins at tier", 3, 4, rule="BE-R3", words=terms.TIERS.__getitem__)
    ] = 3
    points: Annotated[int, Field("Element points at creation", 0, 45, rule="BE-R5")] = 20
    tiers: Annotated[int, Field("Skill tiers at creation", 0, 99, rule="BE-R5")] = 15
    starting_tokens: Annotated[int, Field("Fate Tokens at creation", 0, 9, rule="BE-R5")] = 1
    tier_cost: Annotated[int, Field("XP to raise a Skill, times its tier", 1, 20, rule="BE-R5")] = 2
    element_cost: Annotated[
        int, Field("XP to raise an Element, times its score", 1, 20, rule="BE-R5")
    ] = 9
    budgets_bind: Annotated[bool, Field("Creation refuses overspending", rule="BE-R5")] = False
    sunrise: Annotated[int, Field("The hour of sunrise", 0, 23, rule="BE-R7")] = 6
    sunrise_token: Annotated[bool, Field("A Fate Token at each sunrise", rule="BE-R7")] = True
    fists: Annotated[int, Field("Dice of bare fists", 1, 10, rule="BE-29")] = 1
    armor_stops_criticals: Annotated[
        bool, Field("Armor stops a critical’s free dice", rule="BE-R11")
    ] = True
    gift_weeks: Annotated[
        int, Field("Weeks for a Gift to heal a scar, per depth", 1, 52, rule="BE-R14")
    ] = 1
    skill_months: Annotated[
        int, Field("Months for a Skill to heal a scar, per depth", 1, 12, rule="BE-R14")
    ] = 1
    dash: Annotated[int, Field("A Dash is Movement times", 1, 10, rule="BE-R16")] = 2
    sprint: Annotated[int, Field("A Sprint is Movement times", 1, 10, rule="BE-R16")] = 5
    chase: Annotated[int, Field("A chase’s Difficulty", 0, 10, rule="BE-R16")] = 6
    fall_meters: Annotated[int, Field("Meters fallen for each die", 1, 20, rule="BE-R18")] = 4
    venom: Annotated[int, Field("Venom’s Difficulty", 0, 10, rule="BE-76")] = 8
