"""MO-09: the World commits its Claims before anyone else steps in."""

from astragal.games.moons.dice import D6, Roll
from astragal.games.moons.leaning import (
    HELP,
    HELPING,
    HINDER,
    KEEP,
    Lean,
    Reach,
    hindering,
    lean_on,
    lean_option,
    players_reach,
    usable_claims,
)
from astragal.games.moons.riding import rerolls, riders_says
from astragal.rules import GM, Context, OneOf, Opening, Reader, Say, SoFar, Sway, question


def _say(world: Reader, roll: Roll) -> Say:
    return Say((hindering(world), HELPING), "failure" if roll.hostile else "either")


def _worlds_says(world: Reader, roll: Roll) -> list[Say]:
    """One for each Claim, up to one on each side."""
    held = sum([claim.count for claim in usable_claims(world, roll, worlds=True)])
    return [_say(world, roll)] * min(2, held) if held else []


def _could_matter(now: SoFar, sway: Sway, rides: list[Say], reach: Reach) -> bool:
    """Whether it changes the result now, or after a Ride on these faces or a player's Claim."""
    # A second Claim works against the first, so it is only worth shutting the players out.
    if now.used and not (reach.up if sway.kind == HELP else reach.down):
        return False
    leaned = now.after(sway)
    if reach.prospects(now) != reach.prospects(leaned):
        return True
    swings = {
        new - sum(dice)
        for dice in (*rerolls(rides, now, reach), *rerolls(rides, leaned, reach))
        for new in range(len(dice), D6.last * len(dice) + 1)
    }
    return any(reach.prospects(now, swing) != reach.prospects(leaned, swing) for swing in swings)


@question.passing(None)
def worlds_claim(ctx: Context, roll: Roll, now: SoFar) -> OneOf[Lean | None]:
    claims, say = usable_claims(ctx, roll, worlds=True), _say(ctx, roll)
    rides, reach = riders_says(ctx, roll), players_reach(ctx, roll)
    options = [
        lean_option(ctx, claim, sway)
        for sway in now.open(say)
        if _could_matter(now, sway, rides, reach)
        for claim in claims
    ]
    return OneOf(GM, "Commit a Claim?", [*options, KEEP], "keep", rule="MO-09", wants=say.wants)


def _commit(ctx: Context, roll: Roll, now: SoFar) -> SoFar:
    while not now.used >= {HELP, HINDER} and (lean := worlds_claim(ctx, roll, now)):
        now = lean_on(ctx, now, lean)
    return now


WORLDS_CLAIMS = Opening(_worlds_says, _commit)
