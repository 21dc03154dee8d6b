"""Callisto, the last one standing."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.declaring import granted
from astragal.games.moons.harm import mark_harm, suffer
from astragal.games.moons.items import Scar
from astragal.games.moons.moments import (
    EDGES,
    MARKING,
    RED_ENDS,
    ROLLING,
    TIDE_FILLS,
    TIES,
    Attempt,
    Blow,
    Edge,
)
from astragal.games.moons.playbooks.parts import Gift, MoonMove, playbook
from astragal.games.moons.sheet import Changed
from astragal.games.moons.tide import ease
from astragal.rules import (
    Character,
    Condition,
    Context,
    OneOf,
    Option,
    Own,
    Target,
    Targets,
    question,
)

CALLISTO = playbook("callisto", "MO-83")


@question
def saw_the_scar(ctx: Context, me: Changed) -> OneOf[Changed | None]:
    options = [Option[Changed | None](who.id, who.name, who) for who in ledger.packmates(ctx, me)]
    options = options or [Option("none", "No one", None)]
    return OneOf(
        me, "Which packmate has seen your worst scar?", options, rule="MO-78", wants="either"
    )


@CALLISTO.on(TIES)
def the_old_pack(ctx: Context, me: Changed, _: None) -> None:
    witness = ledger.someone(ctx, me, "Who was there when your old pack ended?", "MO-78")
    ledger.gain(ctx, me, witness, "Was there when the old pack ended")
    ctx.tell(f"Say whether {witness.name} knows that {me.name} survived.", rule="MO-78")
    if packmate := saw_the_scar(ctx, me):
        ledger.gain(ctx, packmate, me, "Has seen the worst scar")


@CALLISTO.on(MARKING)
def hold_harm_off(ctx: Context, me: Changed, blow: Blow) -> Blow:
    if not me.red:
        return blow
    ctx.tell("This Red does not fall. The harm waits until it ends.", rule="MO-83")
    ctx.add(me, banked=blow.amount)
    return blow._replace(amount=0)


@CALLISTO.on(RED_ENDS)
def all_at_once(ctx: Context, me: Changed, kept: tuple[str, ...]) -> tuple[str, ...]:
    if me.banked:
        ctx.tell(f"The {me.banked} harm that it held off lands at once.", rule="MO-83")
        blow = Blow(me.banked, "all that the Red held off")
        mark_harm(ctx, me, MARKING(ctx, ctx.set(me, banked=0), blow))
    return kept


LOAD_BEARING = Gift(
    "callisto",
    "load_bearing",
    "Load-Bearing",
    "Make what you touch hold when it should give. Say for how long.",
    rule="MO-79",
    stat="true",
    nearby="The World says where the strain goes.",
)


@LOAD_BEARING.move("shield")
def load_bearing(ctx: Context, me: Changed, attempt: Attempt) -> None:
    LOAD_BEARING.use(ctx, me, attempt)


STILL_STANDING = MoonMove(
    "callisto",
    "still_standing",
    "Still Standing",
    "When your Tide would fill, you may leave the last box empty and take 1 harm, with no armor.",
    rule="MO-80",
)


@question.passing(False)
def refuse_the_red(ctx: Context, me: Changed) -> OneOf[bool]:
    refuse = [Option("refuse", "Hold it in", True, "Say what that does to your body")]
    options = [*refuse * (not me.red and not me.tide_moves), Option("red", "Go Red", False)]
    return OneOf(me, "Still Standing?", options, "red", rule="MO-80", wants="either")


@STILL_STANDING.on(TIDE_FILLS)
def hold_it_in(ctx: Context, me: Changed, comes: bool) -> bool:
    if not (comes and refuse_the_red(ctx, me)):
        return comes
    ctx.tell(f"{me.name} refuses the Red.", rule="MO-80")
    ctx.add(me, tide=-1)
    suffer(ctx, me, Blow(1, "holding in the Red", ("price",)))
    return False


WHERE_IT_CAME_FROM = MoonMove(
    "callisto",
    "where_it_came_from",
    "Where It Came From",
    "Tell the truth about a scar. You both ease 1 Tide or a condition, and they gain a Claim.",
    rule="MO-81",
)


@granted(WHERE_IT_CAME_FROM)(icon="talk")
def where_it_came_from(
    ctx: Context,
    me: Changed,
    *,
    scar: Annotated[Scar, Own("Which scar", "scars")],
    who: Annotated[Character, Target("Who asked", Character)],
) -> None:
    ctx.tell(f"{me.name} tells {who.name} the truth.", rule="MO-81")
    ease(ctx, (me, who) if isinstance(who, Changed) else (me,), "MO-81")
    ledger.gain(ctx, ctx.now(who), me, f"Was told about it: {scar}")


SEEN_WORSE = MoonMove(
    "callisto",
    "seen_worse",
    "Seen Worse",
    "Before something terrible, tell of worse. Each who goes ahead has +1 on their first roll.",
    rule="MO-82",
)
STEADIED = Condition("steadied", "Heard worse", "+1 on your first roll at it.", rule="MO-82")


@granted(SEEN_WORSE)(icon="talk")
def seen_worse(
    ctx: Context,
    me: Changed,
    *,
    who: Annotated[tuple[Changed, ...], Targets("Who goes ahead", Changed, everyone=True)],
) -> None:
    ctx.tell(f"{me.name} has seen worse.", rule="MO-82")
    for packmate in who:
        STEADIED.give(ctx, packmate, ends="session")


@STEADIED.alters(EDGES)
def first_roll(me: Changed, edges: tuple[Edge, ...], move: str) -> tuple[Edge, ...]:
    return (*edges, Edge(SEEN_WORSE.id, SEEN_WORSE.name, +1, likely=True))


@STEADIED.on(ROLLING)
def use_it_up(ctx: Context, me: Changed, attempt: Attempt) -> Attempt:
    if SEEN_WORSE.id in attempt.using:
        STEADIED.end(ctx, me)
    return attempt
