"""The passing of time: it jumps from each tick or expiry to the next, so a year costs no more
than a round."""

from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated

from astragal.rules.actions import action
from astragal.rules.clock import CLOCK_ID, UNITS, Clock, span, time_now
from astragal.rules.conditions import Condition, run_out
from astragal.rules.context import Context, Reader
from astragal.rules.inputs import Choice, Number
from astragal.rules.items import keyed
from astragal.rules.records import Affected

if TYPE_CHECKING:
    from astragal.rules.game import Game

MOST_TICKS = 60
"""After so many, people should look at what is happening before more time goes by."""


def pass_time(ctx: Context, seconds: int) -> bool:
    """Gives whether all of it passed. A question in a tick holds the clock until answered."""
    ticks = 0
    while seconds > 0:
        if ticks >= MOST_TICKS:
            left = span(seconds, ctx.game.round_seconds)
            ctx.tell(f"So much is happening that the clock stops, with {left} still to go.")
            return False
        now = time_now(ctx)
        bearers = [each for each in ctx.all(Affected) if each.effects and each.present]
        coming = list(_coming(ctx, bearers, now, seconds))
        step = min(coming)[0] if coming else seconds
        ctx.add(ctx.read(Clock, CLOCK_ID), now=step)
        seconds -= step
        for wait, ends, id, key in sorted(coming, key=itemgetter(1)):
            if wait == step:
                ticks += not ends
                _happen(ctx, id, key, ends)
    return True


def is_due(world: Reader, bearers: Iterable[Affected], seconds: int) -> bool:
    """Whether any of their effects would tick or run out in so much time."""
    return any(_coming(world, bearers, time_now(world), seconds))


def _coming(
    world: Reader, bearers: Iterable[Affected], now: int, seconds: int
) -> Iterator[tuple[int, bool, str, str]]:
    """Each next tick and each end within `seconds`: how long until it, whether it is the end, and
    the bearer's id and the effect's key."""
    ticking, last = _ticking(world.game), now + seconds
    for bearer in bearers:
        for effect in bearer.effects:
            if effect.kind in ticking and ticking[effect.kind].ticking(world, bearer, effect):
                condition = ticking[effect.kind]
                period = condition.period(world) if callable(condition.period) else condition.period
                done = max(0, now - effect.since) // period
                if (wait := effect.since + (done + 1) * period - now) <= seconds:
                    yield wait, False, bearer.id, effect.key
            if effect.until is not None and effect.until <= last:
                yield max(0, effect.until - now), True, bearer.id, effect.key


@cache
def _ticking(game: "Game") -> dict[str, Condition]:
    return {id: condition for id, condition in game.conditions.items() if condition.period}


def _happen(ctx: Context, id: str, key: str, ends: bool) -> None:
    """What came just before may have ended the effect, or its bearer."""
    bearer = ctx.find(Affected, id)
    if not (bearer and bearer.present and (effect := keyed(bearer.effects, key))):
        return
    if ends:
        run_out(ctx, bearer, effect)
        return
    condition = ctx.game.conditions[effect.kind]
    if condition.tick and condition.ticking(ctx, bearer, effect):
        with ctx.because(effect.cause):
            condition.tick(ctx, bearer, effect)


def units(world: Reader, _: object = None) -> dict[str, str]:
    return {f"{unit}s": f"{unit.title()}s" for unit in ("round", *reversed(UNITS))}


def seconds_in(world: Reader, count: int, unit: str) -> int:
    return count * (world.game.round_seconds if unit == "rounds" else UNITS[unit[:-1]])


Unit = Annotated[str, Choice("Of", units)]


@action("Pass time", "Effects tick and run out.", id="pass_time", by="gm", icon="time")
def let_time_pass(
    ctx: Context, *, count: Annotated[int, Number("How many", 1, 999)] = 1, unit: Unit = "rounds"
) -> None:
    seconds = seconds_in(ctx, count, unit)
    ctx.tell(f"Time passes: {span(seconds, ctx.game.round_seconds)}.")
    pass_time(ctx, seconds)
