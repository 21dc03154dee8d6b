"""The passing of time: it jumps from each tick or expiry to the next, so a year costs no more
than a round."""

from functools import cache
from math import inf
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated

from astragal.rules.actions import action
from astragal.rules.clock import CLOCK_ID, UNITS, Clock, span
from astragal.rules.conditions import Condition, run_out
from astragal.rules.context import Context, Reader
from astragal.rules.inputs import Choice, Number
from astragal.rules.items import keyed
from astragal.rules.records import Affected, Effect

if TYPE_CHECKING:
    from astragal.rules.game import Game

MOST_TICKS = 60
"""After so many, people should look at what is happening before more time goes by."""
_WAIT, _ENDS = itemgetter(0), itemgetter(1)


def pass_time(ctx: Context, seconds: int, *, if_due_in: int | None = None) -> bool:
    """Gives whether all of it passed. A question in a tick holds the clock until answered.

    With `if_due_in`, the clock stands still unless something ticks or runs out that soon.
    """
    ticks = 0
    while seconds > 0:
        if ticks >= MOST_TICKS:
            left = span(seconds, ctx.game.round_seconds)
            ctx.tell(f"So much is happening that the clock stops, with {left} still to go.")
            return False
        clock = ctx.read(Clock, CLOCK_ID)
        coming = _coming(ctx, clock.now)
        wait = min(map(_WAIT, coming)) if coming else inf
        if if_due_in is not None and wait > if_due_in:
            return False
        if wait > seconds:
            ctx.add(clock, now=seconds)
            break
        ctx.add(clock, now=int(wait))
        seconds, if_due_in = seconds - int(wait), None
        for after, ends, bearer, effect in sorted(coming, key=_ENDS):
            if after == wait:
                ticks += not ends
                _happen(ctx, bearer.id, effect.key, ends)
    return True


def _coming(world: Reader, now: int) -> list[tuple[int, bool, Affected, Effect]]:
    """Each next tick and each end: how long until it, and whether it is the end."""
    ticking, coming = _ticking(world.game), []
    for bearer in world.all(Affected):
        if not (bearer.effects and bearer.present):
            continue
        for effect in bearer.effects:
            if effect.kind in ticking and ticking[effect.kind].ticking(world, bearer, effect):
                condition = ticking[effect.kind]
                period = condition.period(world) if callable(condition.period) else condition.period
                done = max(0, now - effect.since) // period
                coming.append((effect.since + (done + 1) * period - now, False, bearer, effect))
            if (until := effect.until) is not None:
                coming.append((until - now if until > now else 0, True, bearer, effect))
    return coming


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
