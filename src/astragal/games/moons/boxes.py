"""Move boxes. The book's are missing, so ours are rulings, and a table can rewrite each one."""

from pathlib import Path
from typing import Annotated, ClassVar

from astragal.games.moons.sheet import STATS
from astragal.rules import Chart, Field, Item, Reader, Record, Rewritable, load

RESULTS = {"strong_hit": "10+", "costly_hit": "7–9", "miss": "6−"}
EFFECTS = {
    "nothing": "Nothing on the sheet",
    "harm": "Take 1 harm, after armor",
    "price": "Pay 1 harm as a price",
    "tide": "Mark 1 Tide",
    "heal": "Clear 1 harm",
    "calm": "Clear 1 Tide",
    "ease": "Clear a condition",
}
Results = tuple[str, ...]


class Pick(Item, frozen=True, kw_only=True):
    """One of a move's options. A move knows the few that it treats specially by their ids."""

    effect: Annotated[str, Field("It does", choices=EFFECTS)] = "nothing"
    on: Annotated[Results, Field("Offered on", choices=RESULTS)] = tuple(RESULTS)


def _option(pick: Pick) -> str:
    only = ", ".join(label for result, label in RESULTS.items() if result in pick.on)
    return pick.name if len(pick.on) == len(RESULTS) else f"{pick.name} ({only or 'never'})"


class Box(Record, tag="box/1", frozen=True, kw_only=True):
    """It is a record only once a table has rewritten it. One with `text` is not rolled."""

    name: str
    rule: str
    prompt: str = "Which?"
    trigger: Annotated[str, Field("When", long=True)] = ""
    text: Annotated[str, Field("What happens", long=True)] = ""
    stat: Annotated[str, Field("Stat", choices={"none": "None", **STATS})] = "none"
    strong_hit: Annotated[str, Field("On 10+", long=True)] = ""
    costly_hit: Annotated[str, Field("On 7–9", long=True)] = ""
    miss: Annotated[str, Field("On 6−", long=True)] = "The World makes a hard move."
    options: Annotated[tuple[Pick, ...], Field("Options")] = ()
    strong_hit_picks: Annotated[int, Field("Picks on 10+", 0, 9)] = 0
    costly_hit_picks: Annotated[int, Field("Picks on 7–9", 0, 9)] = 0
    miss_picks: Annotated[int, Field("Picks on 6−", 0, 9)] = 0
    world_picks: Annotated[Results, Field("The World picks on", choices=RESULTS)] = ()
    world_moves: Annotated[Results, Field("The World makes a move on", choices=RESULTS)] = ("miss",)
    rolled: bool = True
    has_options: bool = True

    shared: ClassVar[bool] = True
    removable: ClassVar[bool] = True
    on_demand: ClassVar[bool] = True

    @property
    def rewritable(self) -> str:
        """The fields that mean something for this move."""
        if not self.rolled:
            return "trigger text"
        picks = " ".join(f"{result}_picks" for result in RESULTS)
        options = f"options {picks} world_picks world_moves" if self.has_options else ""
        stat = "stat" if BOXES[self.id.removeprefix(PREFIX)].stat in STATS else ""
        return f"trigger {stat} {' '.join(RESULTS)} {options}"

    def says(self, result: object) -> str:
        return str(getattr(self, str(result)))

    def picks(self, result: object) -> int:
        return int(getattr(self, f"{result}_picks"))

    @property
    def rows(self) -> list[tuple[str, str]]:
        if not self.rolled:
            return [("Then", self.text)]
        rows = [("Roll", f"+{STATS[self.stat]}")] if self.stat in STATS else []
        for result, label in RESULTS.items():
            who = "The World picks" if result in self.world_picks else "Pick"
            picks = f" {who} {self.picks(result)}." if self.picks(result) else ""
            rows.append((label, self.says(result) + picks))
        return rows + [("Options", " · ".join(map(_option, self.options)))] * bool(self.options)

    @property
    def chart(self) -> Chart:
        return [("When", self.trigger), *self.rows]


PREFIX = "box-"
BOXES = {
    move: box.having(id=PREFIX + move)
    for move, box in load(Path(__file__).with_name("boxes.toml"), dict[str, Box]).items()
}
BOX_TABLES = {
    move: Rewritable(
        move,
        box.name,
        box,
        rule=box.rule,
        fixed={*Box.__struct_fields__} - {"name", *box.rewritable.split()},
        group="Move boxes",
    )
    for move, box in BOXES.items()
}


def box_of(world: Reader, move: str) -> Box:
    return BOX_TABLES[move].of(world)
