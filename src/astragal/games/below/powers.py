"""Attacks with a Gift, and a creature's."""

from typing import Annotated

from astragal.games.below.aiming import (
    RULES,
    Aim,
    Defender,
    Distance,
    Situation,
    approaches,
    as_chosen,
    cannot_attack,
    make_attack,
    no_attack_now,
    opening,
)
from astragal.games.below.conditions import BLINDED, DEAFENED
from astragal.games.below.edges import Advantages, Disadvantages, Source, by_hand
from astragal.games.below.items import Gift
from astragal.games.below.rolling import element_part, shown
from astragal.games.below.sheet import Creature, Fighter, Person
from astragal.games.below.striking import RESULTS, Blow
from astragal.games.below.terms import KINDS, PHYSICAL
from astragal.rules import (
    Choice,
    Context,
    Modifier,
    Offer,
    Own,
    Reader,
    Refusal,
    action,
    step,
)


def price_of(me: Fighter, gift: Gift, target: Fighter) -> int:
    """In Ki, if it can be used. BE-72: what needs a sense fails if either of them lacks it."""
    lacking = {"sight": BLINDED, "hearing": DEAFENED}.get(gift.needs)
    for each in (me, target):
        if lacking and lacking.cases(each):
            raise Refusal(f"{gift.name} works by {gift.needs}, and {each.name} is {lacking.name}.")
    if not (isinstance(me, Person) and gift.ki):
        return 0
    if (price := gift.ki + me.ki_price - 1) > me.ki:
        raise Refusal(f"Ki is {me.ki}; {gift.name} needs {price}.")
    return price


def plain_attack(ctx: Context, me: Creature) -> Gift:
    return Gift(name="Attack", kind=PHYSICAL.id, dice=shown(ctx, me, "dice"))


def gift_blow(
    ctx: Context,
    me: Fighter,
    gift: Gift,
    target: Fighter,
    element: str,
    sources: tuple[Source, ...] = (),
) -> Blow:
    """BE-33. A creature has its Attack, and no `element`."""
    if element == "moira" and gift.kind == PHYSICAL.id:
        raise Refusal("Moira never carries a Physical attack; pick another approach.")
    price, to_hit = price_of(me, gift, target), None
    if not gift.sure and isinstance(me, Person):
        to_hit = element_part(ctx, me, element)
    elif not gift.sure:
        to_hit = Modifier("Attack", shown(ctx, me, "attack"))
    return Blow(
        gift.name,
        KINDS[gift.kind],
        gift.dice,
        to_hit,
        sources,
        boost="" if gift.source == "own" else gift.source,
        cost=gift.cost,
        inflicts=gift.inflicts,
        venom=gift.venom,
        ki=price,
    )


@step
def _call_on(
    ctx: Context,
    me: Fighter,
    gift: Gift,
    target: Fighter,
    element: str,
    meters: int,
    aim: str | None,
    situation: tuple[str, ...],
    *edges: int,
) -> Blow:
    blow = gift_blow(ctx, me, gift, target, element, by_hand(*edges))
    return as_chosen(blow, aim, situation, meters)


def _gift_offers(world: Reader, me: Person | Creature) -> list[Offer]:
    start = opening(world, me)
    return [
        Offer(
            gift.name,
            {"gift": gift.key} | ({} if gift.kind == PHYSICAL.id else {"meters": 1}),
            "bolt",
            gift.summary,
            start,
        )
        for gift in me.gifts
        if gift.dice
    ]


AttackGift = Own("Gift", "gifts", lambda gift: gift.dice)


@action(
    "Attack with a Gift",
    "The odds are of Levels lost, before anyone spends more Ki.",
    rules=(*RULES, "BE-27", "BE-33"),
    outcomes=RESULTS,
    offers=_gift_offers,
    unavailable=cannot_attack,
)
def gift_attack(
    ctx: Context,
    me: Person,
    *,
    gift: Annotated[Gift, AttackGift],
    target: Defender,
    element: Annotated[str, Choice("Approach", approaches)],
    meters: Distance = 1,
    aim: Aim = None,
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    blow = _call_on(ctx, me, gift, target, element, meters, aim, (), advantages, disadvantages)
    make_attack(ctx, me, target, blow)


@action(
    "Attack",
    "Rolling shows the table its Attack and dice.",
    rules=(*RULES, "BE-33", "BE-R9"),
    outcomes=RESULTS,
    offers=lambda world, me: [
        Offer("Attack", {"gift": ""}, note=f"{me.dice}d10 against Soak", start=opening(world, me)),
        *_gift_offers(world, me),
    ],
    unavailable=no_attack_now,
    icon="claw",
)
def creature_attack(
    ctx: Context,
    me: Creature,
    *,
    target: Defender,
    gift: Annotated[Gift | None, AttackGift] = None,
    meters: Distance = 1,
    aim: Aim = None,
    situation: Situation = (),
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    gift = gift or plain_attack(ctx, me)
    blow = _call_on(ctx, me, gift, target, "", meters, aim, situation, advantages, disadvantages)
    make_attack(ctx, ctx.now(me), target, blow)
