"""MS-40. A sleeper is away, so neither time nor the air touches them."""

from typing import Annotated

from astragal.games.mommyship.edges import with_edge
from astragal.games.mommyship.oxygen import share_the_air
from astragal.games.mommyship.sheet import Crew, Everyone
from astragal.games.mommyship.species import is_immune
from astragal.games.mommyship.turns import CRYOSLEEP
from astragal.rules import DAY, Condition, Context, Number, Targets, action, time_now

CRYOSICK = with_edge(
    Condition("cryosick", "Cryosick", "[−] on all rolls. A Stimpack cures it.", rule="MS-40"),
    "disadvantage",
    "all",
)
SLEEPERS = Targets("Who", Crew, lambda me, _: CRYOSLEEP.cases(me), statuses=("away", "present"))


@action("Cryosleep", by="gm", rules=("MS-12", "MS-40"), icon="moon", group="Survival")
def enter_cryosleep(ctx: Context, *, who: Everyone) -> None:
    ctx.tell("The pods close.", rule="MS-40")
    for me in who:
        ctx.set(CRYOSLEEP.give(ctx, me), status="away")
    share_the_air(ctx)


def _thawed(me: Crew, now: int) -> Crew:
    """Every timer takes up where it stopped."""
    slept = now - CRYOSLEEP.cases(me)[0].since
    effects = (
        e.having(since=e.since + slept, until=None if e.until is None else e.until + slept)
        for e in me.effects
        if e.kind != CRYOSLEEP.id
    )
    return me.having(effects=tuple(effects), status="present")


@action(
    "Wake from cryosleep",
    by="gm",
    rules=("MS-40",),
    when=SLEEPERS.options,
    start=lambda world, _: {"who": tuple(SLEEPERS.options(world, None))},
    icon="moon",
)
def wake_from_cryosleep(
    ctx: Context,
    *,
    who: Annotated[tuple[Crew, ...], SLEEPERS],
    days: Annotated[int, Number("Days of cryosickness", 0, 7, note="Fewer in better pods")] = 7,
) -> None:
    ctx.tell("The pods open.", rule="MS-40")
    now = time_now(ctx)
    for me in who:
        ctx.change(me, lambda asleep: _thawed(asleep, now))
        if days and not is_immune(me, "cryosickness"):
            CRYOSICK.give(ctx, me, seconds=days * DAY)
    share_the_air(ctx)
