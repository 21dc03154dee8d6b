"""Where moves, Anima and implants hook in. The traits that a sheet shows are in `sheet`."""

from typing import NamedTuple

from astragal.games.moons.boxes import Pick
from astragal.games.moons.sheet import Changed
from astragal.rules import Modifier, Moment, Outcome, Record, Trait

Faces = tuple[int, ...]


class Attempt(NamedTuple):
    """A move, as it is set up before the dice.

    `move` is its box. `using` holds the keys of the edges that apply. The `beneficiary`, if not
    the roller, makes its choices. It has `extras` beside its box's options, and none whose key
    or effect is `barred`. A `grave` one has no default.
    """

    move: str
    name: str = ""
    stat: str = ""
    against: Record | None = None
    flank: Changed | None = None
    advantage: bool = False
    obstacle: int = 0
    condition: bool = False
    wounded: bool = False
    using: tuple[str, ...] = ()
    opposed: bool = False
    bonuses: tuple[Modifier, ...] = ()
    also_affects: tuple[str, ...] = ()
    beneficiary: Changed | None = None
    extras: tuple[Pick, ...] = ()
    barred: tuple[str, ...] = ()
    grave: bool = False


class Made(NamedTuple):
    """A move with its result, and the keys of the options that were picked."""

    attempt: Attempt
    result: Outcome
    picks: tuple[str, ...] = ()

    @property
    def hit(self) -> bool:
        return self.result.worth > 0


class Edge(NamedTuple):
    """Something that may apply to a move. The player ticks it, unless it is `certain`; one that
    is `likely` starts ticked."""

    key: str
    label: str
    amount: int = 0
    certain: bool = False
    likely: bool = False


class Menu(NamedTuple):
    options: tuple[Pick, ...]
    picks: int

    def adding(self, option: Pick) -> "Menu":
        return self._replace(options=(*self.options, option))

    def with_more(self, picks: int = 1) -> "Menu":
        return self._replace(picks=self.picks + picks)


class Blow(NamedTuple):
    """Harm on its way. `kinds` are keys of `harm.KINDS`."""

    amount: int
    injury: str
    kinds: tuple[str, ...] = ()


EDGES = Trait[tuple[Edge, ...], [str]]("what may apply to this move")
REROLLS = Trait[int, []]("the most dice that a Ride may reroll")
TAKES_THE_COST = Trait[bool, []]("whether whoever takes the flank bears the costs alone")
MENU = Trait[Menu, [str, Outcome]]("the options of this move with this result")
CALLING_TIDE = Trait[int, []]("the Tide that calling the Red needs")
PROTECTION_COUNT = Trait[int, []]("how many protections are chosen")
RED_WRECKS = Trait[bool, []]("whether the Red can damage implants")

ROLLING = Moment[Attempt]("the dice are about to be thrown")
RIDING = Moment[int]("a Ride is about to mark this much Tide")
RESOLVED = Moment[Made]("a move has its result, and its options are picked")
HURT = Moment[Blow]("harm has got past armor")
MARKING = Moment[Blow]("harm is about to be marked")
TIDE_FILLS = Moment[bool]("the track is full, and the Red comes if this stays true")
RED_COMES = Moment[str]("the Red has come, wanting this")
RED_ENDS = Moment[tuple[str, ...]]("the Red has ended, having had these protections")
CROSSED = Moment[bool]("a crossing is over, and has brought this traveller home or not")
ASKED = Moment[Record]("a Claim was spent to Ask this person")
TIES = Moment[None]("a newcomer takes their Moon’s Claims")
