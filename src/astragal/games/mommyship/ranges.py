"""MS-25: how far apart people are, and moving."""

from typing import Annotated, ClassVar

from astragal.games.mommyship.items import BANDS
from astragal.games.mommyship.sheet import Crew, Fighter
from astragal.games.mommyship.turns import STRAINING, cannot_act, is_aware, take_turn
from astragal.rules import (
    Choice,
    Condition,
    Context,
    Field,
    Item,
    Offer,
    Reader,
    Record,
    Refusal,
    RuleTable,
    Target,
    Targets,
    action,
    listing,
    this_round,
)

PARALYZED = Condition("paralyzed", "Legs paralyzed", "Cannot move unaided.", rule="MS-R9")
MOVED = Condition("moved", "Moved", "Moving again takes the action.", rule="MS-23", quiet=True)


class Cover(Item, frozen=True, kw_only=True):
    ap: Annotated[int, Field("AP", 0, 30)] = 0

    def __str__(self) -> str:
        return f"{self.name} (AP {self.ap})" if self.ap else self.name


COVER_TABLE = RuleTable(
    "cover",
    "Cover",
    (
        Cover(id=str(ap), name=name, ap=ap)
        for name, ap in (("None", 0), ("Insignificant", 5), ("Light", 10), ("Heavy", 20))
    ),
    rule="MS-30",
)


class Distance(Record, tag="distance/1", frozen=True, kw_only=True):
    """Two who have none are Close (MS-R12)."""

    pair: tuple[str, ...] = ()
    band: Annotated[str, Field("Range", choices=BANDS, quiet=True)] = "close"

    removable: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return "A range"


def _id(world: Reader, one: Record, other: Record) -> str:
    first, second = (one.id, other.id) if one.id < other.id else (other.id, one.id)
    return f"range-{world.scene}-{first}-{second}"


steps = tuple(BANDS).index


def band_between(world: Reader, one: Record, other: Record) -> str:
    if one.id == other.id:
        return "adjacent"
    distance = world.find(Distance, _id(world, one, other))
    return distance.band if distance else "close"


def set_band(ctx: Context, one: Record, other: Record, band: str) -> None:
    if distance := ctx.find(Distance, id := _id(ctx, one, other)):
        ctx.set(distance, band=band)
    elif band != "close" and one.id != other.id:
        pair = tuple(sorted((one.id, other.id)))
        ctx.create(Distance(id=id, scene=ctx.scene, pair=pair, band=band))


def _placed(band: str) -> str:
    return "Adjacent to" if band == "adjacent" else f"at {BANDS[band]} Range from"


def close_crew(world: Reader, who: Fighter) -> list[Crew]:
    """The others who are Close or nearer, and can see what happens."""
    return [
        crew
        for crew in world.present(Crew)
        if crew.id != who.id and is_aware(crew) and steps(band_between(world, who, crew)) <= 1
    ]


def check_reach(world: Reader, me: Fighter, other: Fighter) -> None:
    """Someone Close can be reached with the round's move."""
    band = band_between(world, me, other)
    if band != "adjacent" and PARALYZED.cases(me):
        raise Refusal(f"{me.name} cannot walk, so {other.name} must come Adjacent.")
    if steps(band) > 1:
        raise Refusal(f"{other.name} is at {BANDS[band]} Range; get Close first.")
    if band == "close" and MOVED.cases(me):
        raise Refusal(f"{me.name} has moved this round, and {other.name} is not Adjacent.")


def step_up_to(ctx: Context, me: Fighter, other: Fighter) -> None:
    if band_between(ctx, me, other) != "adjacent" and this_round(ctx):
        set_band(ctx, me, other, "adjacent")
        if ctx.now(me).cover:
            ctx.set(me, cover=0)


def _spend_move(ctx: Context, me: Fighter, doing: str) -> None:
    if MOVED.cases(me):
        take_turn(ctx, me, doing)
    elif this_round(ctx):
        MOVED.give(ctx, me, ends="round")


def cannot_move(world: Reader, me: Fighter) -> str | None:
    return f"{me.name} cannot walk." if PARALYZED.cases(me) else cannot_act(world, me)


@action(
    "Move",
    "Within Close Range it is free, once a round. Farther is a run, and all that you do.",
    rules=("MS-23", "MS-25", "MS-R12"),
    unavailable=cannot_move,
    icon="next",
    group="In a fight",
)
def move(
    ctx: Context,
    me: Fighter,
    *,
    band: Annotated[str, Choice("To this range", BANDS)] = "adjacent",
    of: Annotated[tuple[Fighter, ...], Targets("Of", Fighter)],
) -> None:
    bands = [(steps(band_between(ctx, me, other)), steps(band)) for other in of]
    running = any(now != then and max(now, then) > 1 for now, then in bands)
    if this_round(ctx) and any(max(pair) == 3 and min(pair) < 2 for pair in bands):
        raise Refusal("Extreme Range is over a round away; run to Long Range first.")
    if running and MOVED.cases(me):
        raise Refusal(f"A run takes the whole round, and {me.name} has moved already.")
    if running:
        take_turn(ctx, me, "Runs")
        if not STRAINING(ctx, me, True):
            return
    else:
        _spend_move(ctx, me, "Moves")
    others = listing(other.name for other in of)
    ctx.tell(f"{me.name} is now {_placed(band)} {others}.", rule="MS-25")
    ctx.set(me, cover=0)
    for other in of:
        set_band(ctx, me, other, band)


@action(
    "Take Cover",
    "It stops ranged hits until you shoot or move. In a fight it is your move.",
    rules=("MS-30", "MS-31", "MS-R8"),
    offers=lambda _, me: [Offer("Change Cover" if me.cover else "Take Cover")],
    unavailable=cannot_move,
    icon="shield",
    group="In a fight",
)
def take_cover(
    ctx: Context, me: Fighter, *, cover: Annotated[str, COVER_TABLE.choice("Cover", str)] = "10"
) -> None:
    ctx.set(me, cover=COVER_TABLE.of(ctx).row(cover).ap)
    _spend_move(ctx, me, "Takes Cover")


@action("Set range", by="gm", rules=("MS-25", "MS-R12"), icon="next", group="Fights")
def set_range(
    ctx: Context,
    *,
    who: Annotated[Fighter, Target("Who", Fighter)],
    band: Annotated[str, Choice("Is at this range", BANDS)] = "long",
    of: Annotated[tuple[Fighter, ...], Targets("From", Fighter, everyone=True)],
) -> None:
    others = [other for other in of if other.id != who.id]
    if not others:
        raise Refusal(f"A range is between two; tick someone besides {who.name}.")
    names = listing(other.name for other in others)
    ctx.tell(f"{who.name} is {_placed(band)} {names}.", rule="MS-25")
    for other in others:
        set_band(ctx, who, other, band)
