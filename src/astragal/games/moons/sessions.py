"""Opening a session with the wake and the Pulse, and closing it with XP and the check-in."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.boxes import box_of
from astragal.games.moons.home import PACK, TERRITORY, pack, territory
from astragal.games.moons.results import COSTLY_HIT, RESULTS
from astragal.games.moons.rites import count_as_a_rite, mourn
from astragal.games.moons.rolling import MoveRoll, dice_for
from astragal.games.moons.sheet import Changed
from astragal.games.moons.territory import open_clocks, tick
from astragal.rules import (
    GM,
    Context,
    Modifier,
    OneOf,
    Option,
    Toggle,
    action,
    end_of,
    question,
    signed,
)

MOST_GROUP_XP = 2


@action(
    "Open a session",
    "Any wake comes first, then the Pulse.",
    by="gm",
    rules=("MO-37", "MO-122"),
    unless=lambda world, _: "End this session first." if pack(world).in_session else None,
    icon="flag",
)
def open_session(ctx: Context) -> None:
    ours = ctx.change(pack(ctx), lambda now: now.plus(session=1).having(in_session=True))
    dead = [who for id in ours.unmourned if (who := ctx.find(Changed, id)) and who.status == "dead"]
    opening = "It opens with the wake." if dead else "It opens on a quiet scene."
    ctx.tell(opening, headline=f"Session {ours.session}", rule="MO-37")
    for who in dead:
        count_as_a_rite(ctx)
        mourn(ctx, ctx.present(Changed), who, who.name)
    if territory(ctx).held:
        ctx.tell("Any one player Takes the Pulse.", rule="MO-122")
        ctx.set(pack(ctx), pulse_due=True)


@question
def needs_doing(ctx: Context) -> OneOf[str]:
    options = [Option(key, f"Tick {name}", key) for key, name in open_clocks(ctx).items()]
    options = options or [Option("none", "Every clock is full", "")]
    return OneOf(GM, "What needs doing?", options, rule="MO-R24", wants="either")


@action(
    "Take the Pulse",
    "How is the Territory? One player rolls for everyone.",
    rules=("MO-R24", "MO-122", "MO-44"),
    outcomes=RESULTS,
    unless=lambda world, _: None if pack(world).pulse_due else "It is taken as a session opens.",
    icon="pulse",
)
def take_the_pulse(ctx: Context, me: Changed) -> None:
    heart = territory(ctx).heart
    sources = [Modifier("Heart", heart, "the Territory’s")]
    ctx.declare("Take the Pulse", f"Heart {signed(heart)}", dice=dice_for(heart), modifiers=sources)
    ctx.set(pack(ctx), pulse_due=False)
    result = ctx.settle_sum(MoveRoll(me.id, (PACK, TERRITORY), may_ride=False, modifier=heart))
    ctx.tell(box_of(ctx, "pulse").says(result.key), rule="MO-R24")
    if result is COSTLY_HIT:
        tick(ctx, needs_doing(ctx))


@question
def at_the_crossroads(ctx: Context, me: Changed) -> OneOf[bool]:
    options = [
        Option("yes", "Yes", True, "1 XP. Say what you chose, and what was at stake"),
        Option("no", "Not this time", False),
    ]
    return OneOf(
        me,
        "Did you make a real choice at your crossroads?",
        options,
        "no",
        detail=me.words_in(ctx).crossroads,
        rule="MO-113",
        wants="either",
    )


@action(
    "End the session",
    "Each yes that the players agree on is 1 XP for all, up to 2.",
    by="gm",
    rules=("MO-113", "MO-04"),
    start=lambda world, _: {"held": pack(world).held_a_rite},
    unless=lambda world, _: None if pack(world).in_session else "No session is open.",
    icon="flag",
)
def end_session(
    ctx: Context,
    *,
    held: Annotated[
        bool, Toggle("The pack held together", note="A rite, a Revelry, a meal")
    ] = False,
    shown: Annotated[bool, Toggle("Someone showed something true")] = False,
    wanted: Annotated[bool, Toggle("Someone let a want show")] = False,
    provided: Annotated[bool, Toggle("The Territory got or kept what it needed")] = False,
    crossed: Annotated[bool, Toggle("Someone crossed, and came back different")] = False,
) -> None:
    xp = min(MOST_GROUP_XP, held + shown + wanted + provided + crossed)
    everyone = ledger.whole_pack(ctx)
    ctx.tell(f"Everyone marks {xp} XP.", headline="The session ends", rule="MO-113")
    ctx.set(pack(ctx), in_session=False, pulse_due=False, held_a_rite=False)
    for who in everyone:
        ctx.change(who, lambda now: now.marking_xp(xp))
    for who in ctx.all(Changed, anywhere=True):
        if who.effects and not who.hidden:
            end_of(ctx, "session", who)
    answers = ctx.ask_all([at_the_crossroads.of(who) for who in everyone])
    for who in (who for who, chose in zip(everyone, answers, strict=True) if chose):
        ctx.tell(f"{who.name} chose at the crossroads.", rule="MO-113")
        ctx.change(who, Changed.marking_xp)
    ctx.tell(
        "Check in: did anyone get more than they wanted tonight, or less? "
        "Lines and veils can be added at any time, with no name on them.",
        rule="MO-04",
    )
