"""The sheets that the whole table shares: the Territory and the pack."""

from typing import Annotated, ClassVar

from astragal.games.moons.boxes import BOXES as BOXES
from astragal.games.moons.items import Design, OwnAnima
from astragal.rules import EVERYONE, Audience, Field, Item, Reader, Record

TERRITORY, PACK = "territory", "pack"
NEED_SEGMENTS = 4
RITE_KINDS = {
    "homecoming": "A homecoming",
    "mourning": "A mourning",
    "naming": "A naming",
    "custom": "Only itself",
}
STARTING_RITES = 3


class Need(Item, frozen=True, kw_only=True):
    marked: Annotated[int, Field("Segments", 0, NEED_SEGMENTS, worse="up")] = 0


class Requirement(Item, frozen=True, kw_only=True):
    met: Annotated[bool, Field("In hand")] = False


class Rite(Item, frozen=True, kw_only=True):
    how: Annotated[str, Field("What it means, and how it is done", long=True)] = ""
    kind: Annotated[str, Field("It works as", choices=RITE_KINDS)] = "custom"


class Place(Item, frozen=True, kw_only=True):
    like: Annotated[str, Field("What it is like", long=True)] = ""


class Territory(Record, tag="territory/1", frozen=True, kw_only=True):
    """MO-117."""

    id: str = TERRITORY
    name: Annotated[str, Field("Name")] = "The Territory"
    body: Annotated[str, Field("Body")] = ""
    population: Annotated[str, Field("Population")] = ""
    known_for: Annotated[str, Field("Known for")] = ""
    revelry: Annotated[str, Field("Revelry")] = ""
    other_side: Annotated[str, Field("The other side", long=True)] = ""
    heart: Annotated[int, Field("Heart", -1, 3)] = 1
    needs: Annotated[tuple[Need, ...], Field("Needs")] = ()
    assets: Annotated[tuple[Item, ...], Field("Assets")] = ()
    notes: Annotated[str, Field("Notes", long=True)] = ""

    shared: ClassVar[bool] = True

    @property
    def held(self) -> bool:
        """Whether it has been built, and not lost since."""
        return bool(self.needs)


class Front(Record, tag="front/1", frozen=True, kw_only=True):
    """MO-119."""

    name: Annotated[str, Field("Faction")] = "A front"
    marked: Annotated[int, Field("Segments marked", 0, "segments", worse="up")] = 0
    segments: Annotated[int, Field("Segments", 2, 8)] = 4
    toward: Annotated[str, Field("Counting toward", seen_by="gm")] = ""
    told: Annotated[bool, Field("The players know what it counts toward")] = False

    removable: ClassVar[bool] = True

    def audience_of(self, field: str) -> Audience:
        return EVERYONE if self.told else super().audience_of(field)


class Project(Record, tag="project/1", frozen=True, kw_only=True):
    """MO-R25. Its name is the result that was agreed."""

    name: Annotated[str, Field("Result")] = "A project"
    requirements: Annotated[tuple[Requirement, ...], Field("It takes")] = ()

    shared: ClassVar[bool] = True
    removable: ClassVar[bool] = True

    @property
    def done(self) -> bool:
        return bool(self.requirements) and all(each.met for each in self.requirements)


class Pack(Record, tag="pack/1", frozen=True, kw_only=True):
    """What stays with the pack if it loses its Territory."""

    id: str = PACK
    nomadic: Annotated[bool, Field("Nomadic", worse="up")] = False
    rites: Annotated[tuple[Rite, ...], Field("Rites")] = (
        Rite(id="homecoming", name="The homecoming", kind="homecoming"),
        Rite(id="mourning", name="The mourning", kind="mourning"),
    )
    places: Annotated[tuple[Place, ...], Field("Places in the Between")] = ()
    animas: Annotated[tuple[OwnAnima, ...], Field("The table’s Anima")] = ()
    designs: Annotated[tuple[Design, ...], Field("The table’s implants")] = ()

    session: Annotated[int, Field("Session", 0, 9999, quiet=True)] = 0
    in_session: bool = True
    """Session zero is open from the start."""
    pulse_due: bool = False
    held_a_rite: bool = False
    unmourned: tuple[str, ...] = ()

    shared: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return "The pack"


def territory(world: Reader) -> Territory:
    return world.read(Territory, TERRITORY)


def pack(world: Reader) -> Pack:
    return world.read(Pack, PACK)
