"""W5-01, W5-39, W5-40, W5-44: the ends of scenes, sessions and stories."""

from typing import Annotated

from astragal.games.w5.advancement import enter
from astragal.games.w5.conflicts import close_conflict
from astragal.games.w5.inputs import EveryGarou
from astragal.games.w5.sheet import PACK, Fighter, Garou, Pack
from astragal.games.w5.shifting import maintain_form
from astragal.games.w5.traits import TRIBE_TABLE
from astragal.games.w5.turns import HELD, frenzied
from astragal.games.w5.wolf import end_frenzy
from astragal.rules import (
    Choice,
    Context,
    Number,
    Targets,
    Toggle,
    action,
    end_of,
    this_round,
)

STARTING_RAGE = {"1": "1, rested", "2": "2, in doubt", "3": "3, in a crisis"}


@action(
    "End the scene",
    "Frenzies end, and supernatural forms are paid for again.",
    by="gm",
    rules=("W5-01", "W5-55", "W5-69"),
    icon="flag",
)
def end_scene(
    ctx: Context,
    *,
    who: Annotated[tuple[Fighter, ...], Targets("Who was in it", Fighter, everyone=True)],
) -> None:
    ctx.tell("The scene ends.", rule="W5-01")
    if this_round(ctx):
        close_conflict(ctx)
    for each in who:
        end_of(ctx, "scene", HELD.end(ctx, each))
        if isinstance(each, Garou) and frenzied(each):
            end_frenzy(ctx, each)
        elif isinstance(each, Garou) and each.body.supernatural:
            ctx.start(maintain_form, each)


def _refresh(me: Garou, health: bool) -> Garou:
    """W5-39."""
    me = me.with_track("willpower", lambda track: track.healed(max(me.composure, me.resolve)))
    return me.having(health_superficial=0) if health else me


@action(
    "Start a session",
    "Superficial damage heals.",
    by="gm",
    rules=("W5-39", "W5-44", "W5-R11"),
    icon="time",
    group="Time",
)
def start_session(
    ctx: Context,
    *,
    who: EveryGarou,
    health: Annotated[bool, Toggle("Health has had time to heal")] = True,
    rage: Annotated[
        str | None, Choice("Starting Rage", STARTING_RAGE, note="None leaves it as it is")
    ] = None,
) -> None:
    pack = ctx.read(Pack, PACK)
    ctx.tell(f"Story {pack.story}.", headline=f"Session {pack.session}", rule="W5-39")
    for me in who:
        ctx.change(me, lambda now: _refresh(now, health))
        if rage:
            ctx.set(me, rage=int(rage))


@action(
    "End the session",
    "Be generous about Renown, and mindful of a broken Ban.",
    by="gm",
    rules=("W5-40", "W5-01", "W5-R16", "W5-R19"),
    icon="time",
    group="Time",
)
def end_session(
    ctx: Context,
    *,
    who: EveryGarou,
    true: Annotated[
        tuple[Garou, ...],
        Targets("True to their tribe’s Renown", Garou, least=0, everyone=True),
    ],
    experience: Annotated[int, Number("Experience for each", 0, 20)] = 1,
    story: Annotated[bool, Toggle("The story ends too")] = False,
) -> None:
    pack = ctx.read(Pack, PACK)
    ending = f"So does story {pack.story}." if story else ""
    ctx.tell(ending, headline=f"Session {pack.session} ends", rule="W5-01")
    for me in who:
        enter(ctx, me, f"Session {pack.session}", experience)
    for me in ctx.all(Garou):
        end_of(ctx, "session", me)
    ctx.add(pack, session=1, story=int(story))
    for me in true:
        if me.willpower_aggravated:
            tribe = TRIBE_TABLE.of(ctx).get(me.tribe)
            renown = tribe.renown if tribe else "their tribe’s Renown"
            ctx.tell(f"{me.name} has lived by {renown}.", rule="W5-40")
            ctx.change(me, lambda now: now.with_track("willpower", lambda t: t.healed(0, 1)))
