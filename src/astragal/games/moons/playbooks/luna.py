"""Luna, the keeper."""

from typing import Annotated

from astragal.games.moons import ledger, rites
from astragal.games.moons.between import Company, cannot_cross, carry
from astragal.games.moons.conditions import use, used
from astragal.games.moons.declaring import OWN, granted, move
from astragal.games.moons.harm import can_heal, heal, open_to
from astragal.games.moons.moments import CROSSED, MARKING, MENU, TIES, Attempt, Blow, Menu
from astragal.games.moons.moves import announce, bear, roll_for
from astragal.games.moons.playbooks.parts import Gift, MoonMove, playbook
from astragal.games.moons.results import COSTLY_HIT, MISS
from astragal.games.moons.sheet import Changed
from astragal.games.moons.tide import ease, mark_tide
from astragal.rules import Condition, Context, Offer, Outcome, Reader, Refusal, Target, Text, Toggle

LUNA = playbook("luna", "MO-64")


@LUNA.on(TIES)
def over_every_packmate(ctx: Context, me: Changed, _: None) -> None:
    for who in ctx.all(Changed, anywhere=True):
        if who.status in ("present", "away") and not who.hidden:
            ledger.gain(ctx, me, who, "Keeps their story")


DEEP_ROOTS = Gift(
    "luna",
    "deep_roots",
    "Deep Roots",
    "Make something living grow. A hit can close a wound for 1 harm.",
    rule="MO-60",
    stat="keen",
    nearby="The World says what nearby withers or runs wild.",
)
ROOTED = Condition("rooted", "Rooted", "Deep Roots has done all it can.", rule="MO-60", quiet=True)
Patient = Target("Whose wound it closes", Changed, can_heal, oneself=True)
Fresh = Annotated[
    bool, Toggle("There is new treatment, or things have changed", note="Needed for a second try")
]


@ROOTED.on(MARKING)
def a_new_injury(ctx: Context, me: Changed, blow: Blow) -> Blow:
    ROOTED.end(ctx, me)
    return blow


def _check_unrooted(who: Changed | None, changed: bool) -> None:
    if who and who.has(ROOTED.id) and not changed:
        raise Refusal(f"Deep Roots has been tried on {who.name}’s injury; something must change.")


@DEEP_ROOTS.move("paw")
def deep_roots(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    heals: Annotated[Changed | None, Patient] = None,
    changed: Fresh = False,
) -> None:
    _check_unrooted(heals, changed)
    if not heals:
        DEEP_ROOTS.use(ctx, me, attempt)
        return

    def mend(result: Outcome) -> None:
        ROOTED.give(ctx, heals)
        if result is not MISS:
            ctx.tell(f"{heals.name}’s wound closes.", rule="MO-60")
            heal(ctx, heals)

    DEEP_ROOTS.use(ctx, me, attempt._replace(also_affects=(heals.id,)), mend)


@granted(DEEP_ROOTS)(
    "Close a wound",
    "Deep Roots with no roll, if the World says that it is certain.",
    offers=lambda world, _: [Offer("Close a wound")] * any(map(can_heal, world.present(Changed))),
    icon="pulse",
)
def close_a_wound(
    ctx: Context, me: Changed, *, heals: Annotated[Changed, Patient], changed: Fresh = False
) -> None:
    _check_unrooted(heals, changed)
    ctx.tell(f"{heals.name}’s wound closes.", rule="MO-60")
    ROOTED.give(ctx, heals)
    heal(ctx, heals)


OLD_WORDS = MoonMove(
    "luna",
    "old_words",
    "The Old Words",
    "Lead a rite anywhere, +True. On a hit the others ease a second time; on 10+ you do too.",
    rule="MO-61",
)


@move(
    "old_words",
    OLD_WORDS.text,
    rules=("MO-R29",),
    group=OWN,
    without=("against",),
    ability=OLD_WORDS,
)
def old_words(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    rite: rites.WhichRite,
    company: rites.Company,
    safe: rites.Safe = True,
    mourned: rites.Mourned = "",
) -> None:
    performed = rites.checked(ctx, rite, company, mourned)
    attempt = attempt._replace(stat="true", also_affects=tuple(who.id for who in company))
    result = roll_for(ctx, me, attempt, announce(ctx, me, attempt))
    rites.perform(ctx, me, performed, company, safe, mourned)
    bearer = bear(ctx, me, attempt, result, handed_over=False)
    if result is MISS:
        ctx.tell("The rite does no more than usual, and something has heard.", rule="MO-61")
        ctx.change(me, Changed.marking_xp)
        open_to(ctx, bearer, "hard")
    elif result is COSTLY_HIT:
        ctx.tell(f"The old words ease everyone but {me.name}.", rule="MO-61")
        ease(ctx, company, "MO-61")
        mark_tide(ctx, bearer)
    else:
        ctx.tell("The old words ease everyone.", rule="MO-61")
        ease(ctx, (me, *company), "MO-61")


LONG_MEMORY = MoonMove(
    "luna",
    "long_memory",
    "Long Memory",
    "Once a session, you already know of someone you have just met, and gain a Claim.",
    rule="MO-62",
)


@granted(LONG_MEMORY)(
    unavailable=lambda _, me: "Used this session." if used(me, LONG_MEMORY.id) else None
)
def long_memory(
    ctx: Context,
    me: Changed,
    *,
    name: Annotated[str, Text("Their name", 60)],
    knows: Annotated[str, Text("What you know of them", 120)],
    tell: Annotated[bool, Toggle("You tell them", note="They gain a Claim over you too")] = False,
) -> None:
    who = ledger.named(ctx, name)
    if who.id == me.id:
        raise Refusal("That is your own name; name someone you have just met.")
    use(ctx, me, LONG_MEMORY.id)
    ledger.gain(ctx, me, who, knows)
    if tell:
        ledger.gain(ctx, who, me, "Was told what you know")


FOREST = MoonMove(
    "luna",
    "forest",
    "The Forest That Isn’t There",
    "Lead a crossing straight to Luna’s forest, with no roll and all your gear.",
    rule="MO-63",
)
IN_THE_FOREST = Condition(
    "in_the_forest", "In Luna’s forest", "Leaving returns you to your starting point.", rule="MO-63"
)


def _cannot_enter(world: Reader, me: Changed) -> str | None:
    return "You are in the Between already." if me.across else cannot_cross(world, me)


@granted(FOREST)(unavailable=_cannot_enter, rules=("MO-128",))
def enter_the_forest(ctx: Context, me: Changed, *, company: Company = ()) -> None:
    ctx.tell("Everything carried comes too. The World says whether anything follows.", rule="MO-63")
    carry(ctx, (me, *company), across=True)
    for who in (me, *company):
        IN_THE_FOREST.give(ctx, who)


@IN_THE_FOREST.alters(MENU)
def where_you_went_in(me: Changed, menu: Menu, move: str, result: Outcome) -> Menu:
    if move != "cross_over":
        return menu
    return menu._replace(options=tuple(pick for pick in menu.options if pick.key != "elsewhere"))


@IN_THE_FOREST.on(CROSSED)
def out_of_the_forest(ctx: Context, me: Changed, home: bool) -> bool:
    if home:
        ctx.tell(f"{me.name} comes out where they went in.", rule="MO-63")
    IN_THE_FOREST.end(ctx, me)
    return home
