"""Potence against a body: grabbing, escaping, disarming and shoving. None of it costs Health."""

from typing import Annotated

from astragal.games.below.afflictions import afflict
from astragal.games.below.aiming import Defender, cannot_attack, no_attack_now, physical_approaches
from astragal.games.below.conditions import BRACED, GRABBED
from astragal.games.below.edges import Advantages, Disadvantages, Source, by_hand
from astragal.games.below.harm import dice_over
from astragal.games.below.rolling import declare, element_part, shown, throw
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.striking import MISS, Blow, aim_at
from astragal.games.below.terms import PHYSICAL
from astragal.games.below.turns import cannot_act, cannot_pay, spend
from astragal.rules import (
    Choice,
    Context,
    Modifier,
    Offer,
    Outcome,
    Reader,
    Refusal,
    action,
    counted,
    refuse,
    step,
    take_item,
)

GROUP = "Strength"
RESISTED = Outcome("resisted", "Resisted", 0, "bad")
DONE = Outcome("done", "It works", 1, "good")
STEPS = tuple(Outcome(n, counted(n, "step"), n, "good" if n else "bad") for n in range(11))
Approach = Annotated[
    str | None,
    Choice(
        "Approach, if not Earth",
        lambda world, me: physical_approaches(world, me) if isinstance(me, Person) else {},
    ),
]


def _potence_over(ctx: Context, me: Fighter, other: Fighter, wall: str) -> int:
    """BE-42."""
    dice, height = shown(ctx, me, "potence"), shown(ctx, other, wall)
    return dice_over(ctx, dice, height, f"{other.name}’s {wall.title()}", "BE-42")


@step
def _lay_hands(
    ctx: Context,
    me: Fighter,
    target: Fighter,
    name: str,
    element: str | None,
    sources: tuple[Source, ...],
    cost: str,
) -> bool:
    if isinstance(me, Person):
        to_hit = element_part(ctx, me, element or "earth")
    else:
        to_hit = Modifier("Attack", shown(ctx, me, "attack"))
    blow = Blow(name, PHYSICAL, 0, to_hit, sources, frozenset({"melee", "sight"}))
    roll = aim_at(ctx, me, target, blow)
    declare(ctx, roll)
    spend(ctx, me, name, cost)
    return bool(throw(ctx, me, roll).result.worth)


@action(
    "Grab",
    "Hit, then any Potence die over their Soak holds them.",
    rules=("BE-73", "BE-R12", "BE-R16"),
    outcomes=(MISS, RESISTED, DONE),
    unavailable=no_attack_now,
    icon="hand",
    group=GROUP,
)
def grab(
    ctx: Context,
    me: Fighter,
    *,
    target: Defender,
    element: Approach = None,
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    if not _lay_hands(ctx, me, target, "Grab", element, by_hand(advantages, disadvantages), "one"):
        ctx.settle(MISS.key)
    elif not _potence_over(ctx, me, target, "soak"):
        ctx.settle(RESISTED.key)
    else:
        ctx.settle(DONE.key)
        afflict(ctx, target, GRABBED, me)


def _cannot_escape(world: Reader, me: Fighter) -> str | None:
    return cannot_act(world, me) if GRABBED.cases(me) else f"Nothing is holding {me.name}."


@action(
    "Escape",
    "Any Potence die over the holder’s Potence, or the grip’s Hardness.",
    rules=("BE-73", "BE-R12"),
    outcomes=(RESISTED, DONE),
    unless=_cannot_escape,
    icon="hand",
)
def escape(ctx: Context, me: Fighter) -> None:
    grip, dice = GRABBED.cases(me)[0], shown(ctx, me, "potence")
    ctx.declare("Escape", grip.name, dice=f"{dice}d10")
    spend(ctx, me, "Struggles")
    if holder := ctx.find(Fighter, grip.source):
        free = _potence_over(ctx, me, holder, "potence")
    else:
        free = dice_over(ctx, dice, grip.amount, "Hardness", "BE-42")
    ctx.settle((DONE if free else RESISTED).key)
    if free:
        ctx.tell(headline=f"{me.name} is free", tone="good", rule="BE-73")
        take_item(ctx, me, "effects", grip)


def _no_slow_attack(world: Reader, me: Fighter) -> str | None:
    return cannot_attack(world, me) or cannot_pay(world, me, "slow")


@action(
    "Disarm",
    "A called shot, then any Potence die over their Potence.",
    rules=("BE-40", "BE-R16"),
    outcomes=(MISS, RESISTED, DONE),
    unless=_no_slow_attack,
    icon="aim",
    group=GROUP,
)
def disarm(
    ctx: Context,
    me: Fighter,
    *,
    target: Defender,
    element: Approach = None,
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    sources = by_hand(advantages, disadvantages)
    if not _lay_hands(ctx, me, target, "Disarm", element, sources, "slow"):
        ctx.settle(MISS.key)
    elif not _potence_over(ctx, me, target, "potence"):
        ctx.settle(RESISTED.key)
    else:
        ctx.settle(DONE.key)
        ctx.tell(headline=f"{target.name} drops it", tone="good", rule="BE-R16")


WAYS = {"wrestle": "Wrestle", "bulldoze": "Bulldoze"}


@action(
    "Overpower",
    "Each Potence die over their Soak is one step.",
    rules=("BE-42", "BE-R16"),
    outcomes=STEPS,
    offers=lambda world, me: [
        Offer("Overpower", {"way": "wrestle"}),
        *(
            [Offer("Bulldoze", {"way": "bulldoze"}, note="Empowered: shove them 1 m a step")]
            if not cannot_pay(world, me, "slow")
            else []
        ),
    ],
    unavailable=cannot_act,
    icon="paw",
    group=GROUP,
)
def overpower(
    ctx: Context,
    me: Fighter,
    *,
    target: Defender,
    way: Annotated[str, Choice("How", WAYS)] = "wrestle",
) -> None:
    shove = way == "bulldoze"
    refuse(cannot_pay(ctx, me, "slow" if shove else "one"))
    if shove and BRACED.cases(target):
        raise Refusal(f"{target.name} is Braced, and cannot be shoved; try something else.")
    dice = f"{shown(ctx, me, 'potence')}d10"
    ctx.declare(f"{WAYS[way]} {target.name}", f"{dice} against Soak {target.soak}", dice=dice)
    spend(ctx, me, WAYS[way], "slow" if shove else "one")
    steps = _potence_over(ctx, me, target, "soak")
    ctx.settle(steps)
    if shove and steps:
        ctx.tell(headline=f"{target.name} is shoved {steps} m", tone="good", rule="BE-R16")
