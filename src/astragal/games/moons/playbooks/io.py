"""Io, who welcomes the Red."""

from astragal.games.moons import ledger
from astragal.games.moons.home import NEED_SEGMENTS, Need, territory
from astragal.games.moons.moments import (
    CALLING_TIDE,
    HURT,
    PROTECTION_COUNT,
    RED_COMES,
    REROLLS,
    TIES,
    Attempt,
    Blow,
)
from astragal.games.moons.playbooks.parts import Gift, MoonMove, playbook
from astragal.games.moons.sheet import Changed
from astragal.games.moons.territory import tick_need
from astragal.rules import GM, Context, OneOf, Option, question

IO = playbook("io", "MO-70")
HUNGERS = {
    "a fight": "It goes for the strongest thing in reach",
    "what matters": "It goes for what someone here loves most",
    "a way out": "It goes through whatever holds things in place",
}


@IO.on(TIES)
def two_witnesses(ctx: Context, me: Changed, _: None) -> None:
    first = ledger.someone(ctx, me, "Who has seen you go Red?", "MO-65")
    ledger.gain(ctx, first, me, "Saw the Red")
    second = ledger.someone(ctx, me, "Who else has seen you go Red?", "MO-65", but=(first,))
    ledger.gain(ctx, second, me, "Saw the Red")


@question
def starving_for(ctx: Context, me: Changed) -> OneOf[str]:
    options = [
        Option(want.split()[-1], want.capitalize(), want, how) for want, how in HUNGERS.items()
    ]
    return OneOf(me, "What is it starving for?", options, rule="MO-70", wants="either")


IO.on(RED_COMES)(lambda ctx, me, _: starving_for(ctx, me))

FURNACE_HEART = Gift(
    "io",
    "furnace_heart",
    "Furnace Heart",
    "Warm what you touch, or set it alight.",
    rule="MO-66",
    stat="true",
    nearby="The heat eats the air.",
)


@question
def takes_the_air(ctx: Context) -> OneOf[Need | None]:
    options = [
        Option[Need | None]("tick", f"Tick {need}", need)
        for need in territory(ctx).needs
        if need.name.casefold() == "air" and need.marked < NEED_SEGMENTS
    ]
    spare = Option[Need | None]("spare", "No", None)
    prompt = "Does it take the Territory’s air?"
    return OneOf(GM, prompt, [*options[:1], spare], "spare", rule="MO-66", wants="either")


@FURNACE_HEART.move("flame")
def furnace_heart(ctx: Context, me: Changed, attempt: Attempt) -> None:
    if "nearby" in FURNACE_HEART.use(ctx, me, attempt).picks and (air := takes_the_air(ctx)):
        tick_need(ctx, air)


HAND_ON_THE_LEASH = MoonMove(
    "io",
    "hand_on_the_leash",
    "Hand on the Leash",
    "Call the Red at any Tide, and always choose one more protection.",
    rule="MO-67",
)
HAND_ON_THE_LEASH.alters(CALLING_TIDE)(lambda me, _: 0)
HAND_ON_THE_LEASH.alters(PROTECTION_COUNT)(lambda me, count: count + 1)

BURN_HOTTER = MoonMove(
    "io",
    "burn_hotter",
    "Burn Hotter",
    "A Ride may reroll both dice. The new faces stand.",
    rule="MO-68",
)
BURN_HOTTER.alters(REROLLS)(lambda me, _: 2)

SOMEBODY_HAS_TO = MoonMove(
    "io",
    "somebody_has_to",
    "Somebody Has To",
    "When Standing Between gets you hurt, you may mark 1 Tide for 1 less harm.",
    rule="MO-69",
)


@question.passing(False)
def tide_for_harm(ctx: Context, me: Changed, harm: int) -> OneOf[bool]:
    trade = [Option("tide", f"Mark 1 Tide, and take {harm - 1}", True)] * me.tide_moves
    options = [*trade, Option("harm", f"Take {harm} harm", False)]
    return OneOf(me, "Somebody Has To?", options, "harm", rule="MO-69", wants="either")


@SOMEBODY_HAS_TO.on(HURT)
def take_it_in_tide(ctx: Context, me: Changed, blow: Blow) -> Blow:
    if not (blow.amount and "shielding" in blow.kinds and tide_for_harm(ctx, me, blow.amount)):
        return blow
    ctx.tell("Somebody Has To: 1 less harm.", rule="MO-69")
    ctx.add(me, tide=1)
    return blow._replace(amount=blow.amount - 1)
