"""What every game's table has beside the sheets: notes, clocks, boundaries and kept foes."""

from typing import Annotated, ClassVar

from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.fields import Field, Item
from astragal.rules.records import Record

BOUNDARIES_ID = "boundaries"


class Note(Record, tag="note/1", frozen=True, kw_only=True):
    """Until it is `public`, only its `keeper`'s seat sees it. With a picture it is a handout,
    and if it is a `table` the GM can roll for one of its lines."""

    name: str = ""
    text: str = ""
    picture: str = ""
    keeper: str = ""
    public: bool = False
    table: bool = False
    recap: bool = False
    written: str = ""

    @property
    def rows(self) -> list[str]:
        return [line.strip() for line in self.text.splitlines() if line.strip()]

    def audience_of(self, field: str) -> Audience:
        return EVERYONE if self.public else Audience(gm=False, seats=(self.keeper,))


class Countdown(Record, tag="countdown/1", frozen=True, kw_only=True):
    """A clock that the GM fills in."""

    name: Annotated[str, Field("Name")] = "A clock"
    filled: Annotated[int, Field("Filled", 0, "size", worse="up")] = 0
    size: Annotated[int, Field("Segments", 2, 12)] = 4

    removable: ClassVar[bool] = True


class Boundary(Item, frozen=True, kw_only=True):
    """A line never happens. A veil happens off-screen."""

    line: bool = True


class Boundaries(Record, tag="boundaries/1", frozen=True, kw_only=True):
    id: str = BOUNDARIES_ID
    topics: tuple[Boundary, ...] = ()


class KeptFoe(Record, tag="kept_foe/1", frozen=True, kw_only=True):
    """One of the GM's library. `stored` is the foe as JSON, so that upgraders apply on use."""

    hidden: bool = True
    name: str = ""
    stored: str = ""

    removable: ClassVar[bool] = True


PROPS = (Note, Countdown, Boundaries, KeptFoe)
