"""What each Moon says on its playbook. Its moves and its Red's hooks are in `playbooks`."""

from pathlib import Path
from typing import Annotated

from astragal.rules import Field, Item, RuleTable, load


class Moon(Item, frozen=True, kw_only=True):
    """A sketch has no `stats`, and no moves. House rules can change its words, which are read
    through `Changed.words_in`."""

    about: Annotated[str, Field("About", long=True)] = ""
    red: Annotated[str, Field("Its Red")] = ""
    wants: Annotated[str, Field("What that wants", long=True)] = ""
    can: Annotated[str, Field("What that can do", long=True)] = ""
    asks: Annotated[str, Field("Questions for its player", long=True)] = ""
    protection: Annotated[str, Field("Its protection")] = ""
    place: Annotated[str, Field("Its place on the other side")] = ""
    ends: Annotated[str, Field("How its Red ends")] = (
        "It ends when it has what it wants, or is Called Back."
    )
    crossroads: Annotated[str, Field("Its crossroads")] = ""
    stats: tuple[int, ...] = ()
    scars: int = 1
    implants: int = 1
    walk_costs: int = 2

    @property
    def sketch(self) -> bool:
        return not self.stats


MOONS = {
    id: moon.having(id=id)
    for id, moon in load(Path(__file__).with_name("moons.toml"), dict[str, Moon]).items()
}
MOON_NAMES = {id: moon.name for id, moon in MOONS.items()}
MOON_TABLE = RuleTable(
    "moons", "The Moons’ words", MOONS.values(), rule="MO-84", closed=True, fixed=("name",)
)
