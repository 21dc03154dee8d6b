"""Gaining Stress, and losing points from Stats and Saves."""

from typing import Annotated

from astragal.games.mommyship.rolling import roll_dice
from astragal.games.mommyship.sheet import MAXIMUM_STRESS, SAVES, STATS, Crew, Everyone
from astragal.rules import (
    GM,
    Context,
    OneOf,
    Option,
    Stock,
    Text,
    action,
    keyed,
    question,
    replacing,
    without,
)


def losing(who: Crew, stat: str, points: int) -> Crew:
    """Remembers the loss, which is as far as a treatment restores (MS-R13). Negative points
    restore."""
    lost = who.lost_from(stat)
    after = who.plus(**{stat: -max(points, -lost)})
    lost = max(0, lost + getattr(who, stat) - getattr(after, stat))
    loss = Stock(id=stat, name=stat.title(), count=min(lost, 999))
    if not lost:
        return after.having(lost=without(who.lost, stat))
    return after.having(
        lost=replacing(who.lost, loss) if keyed(who.lost, stat) else (*who.lost, loss)
    )


def lose(ctx: Context, who: Crew, stat: str, points: int) -> None:
    ctx.change(who, lambda now: losing(now, stat, points))


def shift_minimum(ctx: Context, who: Crew, by: int) -> None:
    """A raised minimum lifts Stress to it (MS-R4)."""
    ctx.change(who, lambda now: now.plus(minimum_stress=by).plus(stress=0))


@question
def overflow_onto(ctx: Context, who: Crew) -> OneOf[str]:
    options = [Option(key, name, key) for key, name in (SAVES | STATS).items()]
    prompt = f"What does {who.name}’s Stress wear down?"
    return OneOf(GM, prompt, options, "sanity", rule="MS-10", wants="either")


def gain_stress(ctx: Context, who: Crew, amount: int, rolled: str | None = None) -> None:
    """MS-10: each point past the maximum lowers what was `rolled`, or the Warden's pick."""
    excess = ctx.now(who).stress + amount - MAXIMUM_STRESS
    ctx.add(who, stress=amount)
    if excess > 0:
        stat = rolled or overflow_onto(ctx, who)
        ctx.tell(f"{who.name} can take no more Stress, so loses {stat.title()}.", rule="MS-10")
        lose(ctx, who, stat, excess)


@action("Give Stress", "For a place or a sight.", by="gm", rules=("MS-09", "MS-10"), icon="pulse")
def give_stress(
    ctx: Context,
    *,
    who: Everyone,
    amount: Annotated[str, Text("Stress, such as 2 or 1d5", 12)] = "1",
) -> None:
    for crew in who:
        points = roll_dice(ctx, amount)
        ctx.tell(f"{crew.name} takes {points} Stress.", rule="MS-09")
        gain_stress(ctx, crew, points)
