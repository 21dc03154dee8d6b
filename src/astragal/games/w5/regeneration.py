"""W5-53: regeneration."""

from typing import Annotated

from astragal.games.w5.forms import form_of
from astragal.games.w5.sheet import Garou
from astragal.games.w5.traits import named
from astragal.games.w5.turns import (
    for_the_turn,
    has_begun,
    lost_the_wolf,
    note,
    this_turn,
)
from astragal.games.w5.wolf import CHECK_RESULTS, in_checks, rage_checks, without_rage
from astragal.rules import (
    Choice,
    Context,
    Offer,
    Reader,
    Refusal,
    action,
    either,
)

REGENERATED = note("regenerated", "Has regenerated this turn", "W5-53")
CHECKS = {"superficial": 1, "aggravated": 2}


def _cannot_regenerate(world: Reader, me: Garou) -> str | None:
    if not me.body.supernatural:
        return f"{me.body.name} cannot regenerate; shift to Glabro, Crinos or Hispo."
    return f"{me.name} has regenerated this turn." if this_turn(world, REGENERATED, me) else None


def _wounds(_: Reader, me: Garou) -> list[Offer]:
    return [
        Offer(f"Regenerate {kind.title()}", {"kind": kind})
        for kind in CHECKS
        if getattr(me, f"health_{kind}") and me.body.supernatural
    ]


@action(
    "Regenerate",
    "At the start of a turn. It takes no action.",
    rules=("W5-53", "W5-51", "W5-R10"),
    outcomes=CHECK_RESULTS,
    offers=_wounds,
    unavailable=either(_cannot_regenerate, lost_the_wolf, has_begun),
    icon="pulse",
)
def regenerate(
    ctx: Context,
    me: Garou,
    *,
    kind: Annotated[str, Choice("Damage", named(*CHECKS))] = "superficial",
) -> None:
    checks, most = CHECKS[kind], 1 if kind == "aggravated" else form_of(ctx, me.form).regenerates
    if not (levels := min(most, getattr(me, f"health_{kind}"))):
        raise Refusal(f"{me.name} has no {kind.title()} Health damage to regenerate.")
    healing = f"{levels} {kind.title()}"
    ctx.declare("Regenerate", f"Heals {healing}, for {in_checks(checks)}", dice=in_checks(checks))
    for_the_turn(ctx, REGENERATED, me)
    ctx.settle(rage_checks(ctx, me, checks).key)
    ctx.tell(
        f"{me.name} comes round." * me.unconscious,
        headline=f"Heals {healing}",
        tone="good",
        rule="W5-53",
    )
    ctx.change(me, lambda now: now.with_track("health", lambda t: t.healed(**{kind: levels})))
    without_rage(ctx, me)
