"""MO-22, MO-R12: marking Tide to reroll."""

from astragal.games.moons.boxes import box_of
from astragal.games.moons.dice import D6, Roll, tell_total
from astragal.games.moons.leaning import Reach, players_reach
from astragal.games.moons.moments import REROLLS, RIDING, Faces
from astragal.games.moons.sheet import Changed
from astragal.rules import Context, OneOf, Opening, Option, Reader, Say, SoFar, Sway, question, step

RIDE = "ride"


def riders_says(world: Reader, roll: Roll) -> list[Say]:
    if not (roll.may_ride and (me := world.read(Changed, roll.roller)).tide_moves):
        return []
    return [Say(tuple([Sway(RIDE, dice=dice + 1) for dice in range(REROLLS(me, 1))]))]


def rerolls(says: list[Say], now: SoFar, reach: Reach) -> list[Faces]:
    """Those that could better the result, with or without the players' Claims."""
    stands = reach.prospects(now)
    return [
        dice
        for say in says
        for sway in now.open(say)
        for dice in now.picks(sway)
        if reach.prospects(now, D6.last * len(dice) - sum(dice)) != stands
    ]


@question.passing(())
def ride_the_tide(ctx: Context, me: Changed, roll: Roll, now: SoFar) -> OneOf[Faces]:
    options: list[Option[Faces]] = [
        Option(f"reroll_{dice[0]}", f"Reroll the {dice[0]}", dice)
        if len(dice) == 1
        else Option("reroll_both", "Reroll both", dice)
        for dice in rerolls(riders_says(ctx, roll), now, players_reach(ctx, roll))
    ]
    keep = Option[Faces]("keep", "Keep the roll", ())
    detail = box_of(ctx, "ride").text if options else ""
    return OneOf(me, "Ride the Tide?", [*options, keep], "keep", detail=detail, rule="MO-R12")


def _ride(ctx: Context, roll: Roll, now: SoFar) -> SoFar:
    me = ctx.read(Changed, roll.roller)
    if old := ride_the_tide(ctx, me, roll, now):
        now = roll.rethrow(ctx, now.after(Sway(RIDE, dice=len(old)), old))
        if ctx.telling:
            text = f"{me.name} Rides the Tide, rerolling the {' and the '.join(map(str, old))}."
            tell_total(ctx, text, now, "MO-22", D6.showing(now.faces))
        _mark_tide(ctx, me)
    return SoFar((), now.total, now.used)  # the faces would only keep equal totals apart


@step
def _mark_tide(ctx: Context, me: Changed) -> None:
    ctx.add(me, tide=RIDING(ctx, ctx.now(me), 1))


THE_RIDE = Opening(riders_says, _ride)
