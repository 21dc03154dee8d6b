"""BE-15: the passing of time, and the end of a Scene."""

from typing import Annotated

from astragal.games.below.conditions import FIGHT, NEXT_TURN, THIS_TURN
from astragal.games.below.corruption import catch_up, take_stock
from astragal.games.below.dozens import Dozens
from astragal.games.below.fate import greet_the_sun
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.terms import ROUND
from astragal.rules import (
    DAY,
    HOUR,
    MINUTE,
    MONTH,
    WEEK,
    YEAR,
    Choice,
    Context,
    Number,
    action,
    end_of,
    mid_fight,
    pass_time,
    span,
)

BANDS = {
    "rounds": ROUND,
    "minutes": MINUTE,
    "hours": HOUR,
    "days": DAY,
    "weeks": WEEK,
    "months": MONTH,
    "years": YEAR,
    "decades": 10 * YEAR,
    "centuries": 100 * YEAR,
}


def advance(ctx: Context, seconds: int) -> bool:
    """Gives whether all of it passed. Corruption is worked out afterwards and apart, so that the
    clock never stops or waits for a secret."""
    take_stock(ctx)
    finished = pass_time(ctx, seconds)
    greet_the_sun(ctx)
    catch_up(ctx)
    return finished


def _end_for_all(ctx: Context, occasion: str) -> None:
    """Those who are away as well, but not the hidden, whom the story must not name."""
    for who in ctx.all(Fighter):
        if not who.hidden:
            end_of(ctx, occasion, who)


def drop_fleeting(ctx: Context) -> None:
    """What is counted in turns and rounds means nothing outside a fight."""
    for occasion in ("round", THIS_TURN, NEXT_TURN):
        _end_for_all(ctx, occasion)


def close_fight(ctx: Context) -> None:
    drop_fleeting(ctx)
    _end_for_all(ctx, FIGHT)


def close_scene(ctx: Context) -> None:
    close_fight(ctx)
    _end_for_all(ctx, "Scene")
    for who in ctx.all(Person):
        ctx.set(who, spends=0)
    for dozens in ctx.all(Dozens):
        ctx.remove(dozens)


@action(
    "End the Scene",
    "Token spends come back, and what lasts a Scene ends.",
    by="gm",
    rules=("BE-15", "BE-R7"),
    unavailable=mid_fight,
    icon="flag",
)
def end_scene(ctx: Context) -> None:
    ctx.tell("The Scene ends.", rule="BE-15")
    close_scene(ctx)


@action(
    "Pass time",
    "Effects tick and run out. A Day or more ends the Scene.",
    id="pass_time",
    by="gm",
    rules=("BE-15",),
    unavailable=mid_fight,
    icon="time",
)
def let_time_pass(
    ctx: Context,
    *,
    count: Annotated[int, Number("How many", 1, 999)] = 1,
    unit: Annotated[str, Choice("Of", {band: band.title() for band in BANDS})] = "hours",
) -> None:
    ctx.tell(f"Time passes: {span(count * BANDS[unit], ROUND)}.")
    drop_fleeting(ctx)
    if count * BANDS[unit] >= DAY:  # BE-15: a Scene is the band below
        close_scene(ctx)
    advance(ctx, count * BANDS[unit])
