"""BE-R16: moving, and the actions of a fight that roll no dice."""

from typing import Annotated

from astragal.games.below import conditions as c
from astragal.games.below.afflictions import relieve
from astragal.games.below.rolling import element_part, shown
from astragal.games.below.sheet import BelowRulings, Fighter, Person
from astragal.games.below.terms import ROUND, range_band
from astragal.games.below.turns import (
    cannot_act,
    cannot_pay,
    helpless,
    open_turn,
    spend,
)
from astragal.rules import Choice, Context, Offer, Reader, Refusal, Target, Text, action, refuse

GROUP = "More actions"
PACES = {"move": "one", "dash": "both", "sprint": "slow", "jump": "one"}
"""What each takes of a turn."""
GROUNDS = {"open": "Open", "rough": "Rough, climbing or crawling", "wild": "Wild land"}
SMALL = {"ready": "Ready an action", "draw": "Draw or stow", "reload": "Reload", "other": "Other"}
STANCES = {
    c.FULL_DEFENSE.id: "both",
    c.BRACED.id: "slow",
    c.RECKLESS.id: "free",
    c.BELLY_DOWN.id: "free",
}


def _cannot_stand(world: Reader, me: Fighter) -> str | None:
    down = c.PRONE.cases(me) or c.BELLY_DOWN.cases(me)
    return cannot_act(world, me) if down else f"{me.name} is already standing."


@action(
    "Stand up",
    "One action.",
    rules=("BE-74",),
    unless=_cannot_stand,
    icon="skin",
)
def stand_up(ctx: Context, me: Fighter) -> None:
    ctx.tell(f"{me.name} gets up.", rule="BE-74")
    spend(ctx, me, "Stands up")
    relieve(ctx, me, c.PRONE, c.BELLY_DOWN)


def _cannot_move(world: Reader, me: Fighter) -> str | None:
    held = (f"{me.name} is {each.name}." for each in (c.GRABBED, c.PRONE) if each.cases(me))
    return next(held, None) or cannot_act(world, me)


def _paces(world: Reader, me: Fighter) -> dict[str, str]:
    possible = (pace for pace, cost in PACES.items() if not cannot_pay(world, me, cost))
    return {pace: pace.title() for pace in possible if pace != "jump" or isinstance(me, Person)}


@action(
    "Move",
    "Leaving Melee is free.",
    rules=("BE-21", "BE-R16"),
    offers=lambda world, me: [
        Offer("Move", note=f"{me.movement} m an action", group="" if open_turn(world, me) else None)
    ],
    unavailable=_cannot_move,
    icon="next",
    group=GROUP,
)
def move(
    ctx: Context,
    me: Fighter,
    *,
    pace: Annotated[str, Choice("How", _paces)] = "move",
    ground: Annotated[str, Choice("Ground", GROUNDS)] = "open",
) -> None:
    rulings, cost = ctx.rulings(BelowRulings), PACES[pace]
    times = {"dash": rulings.dash, "sprint": rulings.sprint}.get(pace, 1)
    air = element_part(ctx, me, "air").amount if isinstance(me, Person) else 0
    if not isinstance(me, Person):
        shown(ctx, me, "speed")
    price = max([*GROUNDS].index(ground) + 1, 2 * bool(c.BELLY_DOWN.cases(me)))
    meters = air if pace == "jump" else me.movement * times // price
    fear = " Not towards what frightens them." * bool(c.FRIGHTENED.cases(me))
    ctx.declare(pace.title(), f"Up to {meters} m: as far as {range_band(meters)} range.{fear}")
    spend(ctx, me, f"{pace.title()}, {meters} m", cost)


def _stances(world: Reader, me: Fighter) -> dict[str, str]:
    if not open_turn(world, me):
        return {}
    able = (id for id, cost in STANCES.items() if not (cannot_pay(world, me, cost) or me.has(id)))
    return {id: world.game.conditions[id].name for id in able}


@action(
    "Take a stance",
    rules=("BE-R16",),
    offers=lambda world, me: [
        Offer(name, {"stance": id}, note=world.game.conditions[id].text)
        for id, name in _stances(world, me).items()
    ],
    unavailable=lambda world, me: (
        helpless(world, me)
        or (None if open_turn(world, me) else "That is for your turn in a fight.")
    ),
    icon="shield",
    group=GROUP,
)
def take_stance(
    ctx: Context, me: Fighter, *, stance: Annotated[str, Choice("Stance", _stances)]
) -> None:
    condition = ctx.game.conditions[stance]
    if condition is c.BELLY_DOWN and c.PRONE.cases(me):
        raise Refusal(f"{me.name} is Prone, which is worse; stand up first.")
    ctx.tell(f"{condition.name}. {condition.text}", rule="BE-R16")
    spend(ctx, me, condition.name, STANCES[stance])
    if condition is c.FULL_DEFENSE:
        shown(ctx, me, "atropos" if isinstance(me, Person) else "defense")
    if condition is c.BRACED:
        condition.give(ctx, me, seconds=2 * ROUND, ends=c.FIGHT)
    else:
        condition.give(ctx, me, ends=c.FIGHT if condition is c.BELLY_DOWN else "round")


def _cannot_study(world: Reader, me: Fighter) -> str | None:
    return cannot_pay(world, me, "slow") if open_turn(world, me) else "That is for a Slow turn."


@action(
    "Study",
    "Advantage on one attack on them next round.",
    rules=("BE-R16",),
    unless=_cannot_study,
    icon="eye",
    group=GROUP,
)
def study(ctx: Context, me: Fighter, *, target: Annotated[Fighter, Target("Who", Fighter)]) -> None:
    spend(ctx, me, f"Studies {target.name}", "slow")
    name = f"Studying {target.name}"
    c.STUDYING.give(ctx, me, name=name, seconds=2 * ROUND, ends=c.FIGHT, source=target.id, uses=1)


def _no_action(world: Reader, me: Fighter) -> str | None:
    return cannot_act(world, me) if open_turn(world, me) else "That is for your turn in a fight."


@action(
    "Something else",
    "Ready, draw, reload, or anything that takes one action.",
    rules=("BE-59", "BE-R16"),
    unless=_no_action,
    group=GROUP,
)
def small_action(
    ctx: Context,
    me: Fighter,
    *,
    what: Annotated[str, Choice("What", SMALL)] = "ready",
    detail: Annotated[str, Text("In your words", 120)] = "",
) -> None:
    refuse("Say what you do." if what == "other" and not detail else None)
    ctx.tell(detail if what == "other" else f"{SMALL[what]}. {detail}".strip())
    spend(ctx, me, detail or SMALL[what])
