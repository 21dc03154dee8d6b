"""Characters, and the numbers on their sheets that abilities can alter."""

from typing import Annotated, ClassVar, NamedTuple

from astragal.games.moons.items import RATINGS as RATINGS
from astragal.games.moons.items import STATES as STATES
from astragal.games.moons.items import (
    WORKS_IN,
    Implant,
    Injury,
    OwnMove,
    Promise,
    Protection,
    Scar,
)
from astragal.games.moons.moon import MOON_NAMES, MOON_TABLE, MOONS, Moon
from astragal.rules import Character, Field, Reader, Rulings, Trait

STATS = {stat: stat.title() for stat in ("fierce", "keen", "sly", "wired", "true")}
FORMS = {"skin": "Skin", "fur": "Fur", "beast": "Beast"}
FORM_MODIFIERS = {
    "skin": {"fierce": -1, "keen": -1, "wired": +1},
    "fur": {},
    "beast": {"keen": +1, "sly": -1, "wired": -1},
}
FORM_ARMOR = {"skin": 0, "fur": 1, "beast": 0}
RED_ARMOR = 2
BROKEN, DYING = 3, 4
XP_BOXES = 5
CLAIM_CAP = 3
OWN_MOVES = "own_moves"


class Armor(NamedTuple):
    """Only the `best` piece counts; `added` goes on top of it."""

    best: int
    added: int = 0


ARMOR = Trait[Armor, [tuple[str, ...]]]("armor against harm of these kinds")
TIDE_BOXES = Trait[int, []]("the length of the Tide track")
MOST_CLAIMS = Trait[int, []]("the most Claims held over one person")
RATED_FORMS = Trait[tuple[str, ...], []]("the forms in which an implant works")
HAS_HANDS = Trait[bool, []]("hands, or another way into a system")
SPEAKS = Trait[bool, []]("speech")
STUCK = Trait[str, []]("what stops a Shift")
TROUBLES = Trait[tuple[str, ...], []]("conditions that last as long as their cause")


class Changed(Character, tag="changed/1", frozen=True, kw_only=True):
    """A player's character. `name` is the one that the pack uses."""

    id_name: Annotated[str, Field("Name on the corp ID")] = ""
    moon: Annotated[str, Field("Moon", choices={"none": "None yet", **MOON_NAMES})] = "none"
    anima: Annotated[str, Field("Anima")] = ""
    tells: Annotated[str, Field("Tells")] = ""
    question: Annotated[str, Field("Question")] = ""
    fur: Annotated[str, Field("Fur")] = ""
    origin: Annotated[str, Field("Changed")] = ""
    dependant: Annotated[str, Field("Dependant")] = ""
    leash: Annotated[str, Field("Leash")] = ""
    notes: Annotated[str, Field("Private notes", seen_by="player", long=True)] = ""

    fierce: Annotated[int, Field("Fierce", -1, 3)] = 0
    keen: Annotated[int, Field("Keen", -1, 3)] = 0
    sly: Annotated[int, Field("Sly", -1, 3)] = 0
    wired: Annotated[int, Field("Wired", -1, 3)] = 0
    true: Annotated[int, Field("True", -1, 3)] = 0
    own_moves: Annotated[tuple[OwnMove, ...], Field("Written moves")] = ()

    form: Annotated[str, Field("Form", choices=FORMS)] = "fur"
    lost_forms: Annotated[tuple[str, ...], Field("Lost forms", choices=FORMS, worse="up")] = ()
    stuck_by: Annotated[str, Field("Stuck because of")] = ""
    across: Annotated[int, Field("Scenes in the Between", 0, 99, quiet=True)] = 0
    """0 on this side."""

    tide: Annotated[int, Field("Tide", 0, "tide_boxes", worse="up")] = 0
    extra_box: Annotated[bool, Field("An extra Tide box")] = False
    red: Annotated[bool, Field("In the Red", worse="up", off="Out of the Red")] = False
    hunger: Annotated[str, Field("The Red wants", quiet=True)] = ""
    protections: Annotated[tuple[Protection, ...], Field("Protections", quiet=True)] = ()
    directed: Annotated[bool, Field("The World has directed this Red", quiet=True)] = False

    harm: Annotated[int, Field("Harm", 0, DYING, worse="up")] = 0
    banked: Annotated[int, Field("Harm held off", 0, 99, worse="up")] = 0
    gear_armor: Annotated[int, Field("Armor from gear", 0, 3)] = 0
    injuries: Annotated[tuple[Injury, ...], Field("Injuries", quiet=True)] = ()
    scars: Annotated[tuple[Scar, ...], Field("Scars")] = ()
    implants: Annotated[tuple[Implant, ...], Field("Implants")] = ()
    unwritten: Annotated[bool, Field("An unwritten implant", seen_by="player")] = False
    promises: Annotated[tuple[Promise, ...], Field("Promises", closed=True)] = ()

    xp: Annotated[int, Field("XP", 0, XP_BOXES - 1)] = 0
    advances: Annotated[int, Field("Advances to spend", 0, 99)] = 0
    earned: Annotated[int, Field("Advances earned", 0, 99, quiet=True)] = 0
    taken: tuple[str, ...] = ()
    """The advances that were spent on something with a limit."""
    newcomer: bool = False
    """Has yet to name their starting Claims."""

    one_side: ClassVar[bool] = True

    def has(self, ability: str) -> bool:
        """A Moon is the ability that holds its Red, and an adjustment needs a working implant."""
        return (
            ability == self.moon
            or super().has(ability)
            or (ability == OWN_MOVES and bool(self.own_moves))
            or bool(self.implants and self.adjusted_by(ability))
        )

    @property
    def playbook(self) -> Moon | None:
        return MOONS.get(self.moon)

    def words_in(self, world: Reader) -> Moon:
        """Their playbook as the campaign words it, or a blank one."""
        return MOON_TABLE.of(world).get(self.moon) or Moon(ends="")

    @property
    def shape(self) -> str:
        return "the Red" if self.red else FORMS[self.form]

    def form_modifier(self, stat: str) -> int:
        """MO-07. The Red has none (MO-R28)."""
        return 0 if self.red else FORM_MODIFIERS[self.form].get(stat, 0)

    @property
    def forms(self) -> tuple[str, ...]:
        return tuple(form for form in FORMS if form not in self.lost_forms)

    @property
    def stuck(self) -> str:
        return STUCK(self, self.stuck_by)

    @property
    def has_hands(self) -> bool:
        return HAS_HANDS(self, self.red or self.form != "beast")

    @property
    def speaks(self) -> bool:
        return SPEAKS(self, self.red or self.form != "beast")

    @property
    def tide_boxes(self) -> int:
        return TIDE_BOXES(self, 5 + self.extra_box)

    @property
    def tide_moves(self) -> bool:
        """Not in the Red, nor on a full track that is about to become it."""
        return not self.red and self.tide < self.tide_boxes

    @property
    def claim_cap(self) -> int:
        return MOST_CLAIMS(self, CLAIM_CAP)

    @property
    def lasting_troubles(self) -> tuple[str, ...]:
        return TROUBLES(self, ())

    def severity(self, rulings: "MoonsRulings") -> str:
        """MO-R21."""
        levels = (DYING, "Dying"), (BROKEN, "Broken"), (rulings.wounded_at, "Wounded")
        return next((name for harm, name in levels if self.harm >= harm), "")

    def protected(self, key: str) -> Protection | None:
        return next((each for each in self.protections if each.id == key and self.red), None)

    def armor(self, kinds: tuple[str, ...] = ()) -> int:
        """MO-30."""
        body = RED_ARMOR if self.red else FORM_ARMOR[self.form]
        return sum(
            ARMOR(self, Armor(max(0 if "silver" in kinds else body, self.gear_armor)), kinds)
        )

    def online(self, implant: Implant) -> bool:
        """MO-103. The Red counts as Fur."""
        return ("fur" if self.red else self.form) in RATED_FORMS(self, WORKS_IN[implant.rating])

    def works(self, implant: Implant) -> bool:
        return implant.state == "working" and self.online(implant)

    def adjusted_by(self, adjustment: str) -> list[Implant]:
        return [i for i in self.implants if i.adjustment == adjustment and self.works(i)]

    def marking_xp(self, amount: int = 1) -> "Changed":
        """MO-112, MO-R29."""
        advances, xp = divmod(self.xp + amount, XP_BOXES)
        return self.having(xp=xp).plus(advances=advances, earned=advances)


class Npc(Character, tag="npc/1", frozen=True, kw_only=True):
    """A person or a faction. They never roll, but they hold Claims."""

    foe: bool = True
    wants: Annotated[str, Field("Wants")] = ""

    one_side: ClassVar[bool] = True


class MoonsRulings(Rulings, tag="rulings/1", frozen=True, kw_only=True):
    hinder: Annotated[int, Field("A hindering Claim subtracts", 1, 3, rule="MO-R13")] = 1
    wounded_at: Annotated[int, Field("Wounded begins at harm", 1, 2, rule="MO-R21")] = 2
    hidden_place: Annotated[
        int, Field("Crossing at a hidden place subtracts", 1, 3, rule="MO-R17")
    ] = 2
    most_answers: Annotated[int, Field("A Howl’s answers add at most", 1, 6, rule="MO-R16")] = 3
    front_segments: Annotated[int, Field("A new front’s segments", 2, 8, rule="MO-R26")] = 4
    sketches: Annotated[bool, Field("The sketched Moons can be played", rule="MO-R27")] = False
