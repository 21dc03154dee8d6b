"""BE-R5: experience, and what it buys."""

from typing import Annotated

from astragal.games.below.descriptors import bad_descriptor
from astragal.games.below.items import Descriptors, Skill, names_in
from astragal.games.below.sheet import BelowRulings, Person
from astragal.games.below.skills import entries, entry_called
from astragal.games.below.terms import ELEMENT_OF, KINDS, MASTER, SUB_STATS, TIERS
from astragal.games.below.turns import not_in_a_fight
from astragal.rules import (
    Choice,
    Context,
    Number,
    Reader,
    Refusal,
    Targets,
    Text,
    action,
    change_item,
    give_item,
    refuse,
    without,
)


def tier_price(world: Reader, tier: int) -> int:
    return max(1, world.rulings(BelowRulings).tier_cost * tier)


def point_price(world: Reader, me: Person, stat: str) -> int:
    return world.rulings(BelowRulings).element_cost * me.element(ELEMENT_OF[stat])


def _pay(ctx: Context, me: Person, price: int) -> None:
    if price > me.xp:
        raise Refusal(f"XP is {me.xp}; that needs {price}.")
    ctx.add(me, xp=-price)


def _trainable(world: Reader, me: Person) -> dict[str, str]:
    return {
        entry.key: f"{entry.name} to {TIERS[tier + 1]}, {tier_price(world, tier)} XP"
        for entry in entries(world)
        if (tier := entry.tier(me)) < MASTER
    }


@action(
    "Raise a Skill",
    "The higher its tier, the more XP it takes.",
    rules=("BE-R5",),
    when=lambda _, me: me.xp,
    unavailable=not_in_a_fight,
    icon="plus",
    group="Downtime",
)
def raise_skill(
    ctx: Context, me: Person, *, skill: Annotated[str, Choice("Skill", _trainable)]
) -> None:
    entry = entry_called(ctx, skill)
    tier = entry.tier(me)
    _pay(ctx, me, tier_price(ctx, tier))
    if training := entry.training(me):
        change_item(ctx, me, "skills", training, lambda now: now.having(tier=tier + 1))
    else:
        give_item(ctx, me, "skills", Skill(id=entry.key, name=entry.name, tier=tier + 1))


def _raisable(world: Reader, me: Person) -> dict[str, str]:
    return {
        stat: f"{name} to {getattr(me, stat) + 1}, {point_price(world, me, stat)} XP"
        for stat, name in SUB_STATS.items()
        if me.element(ELEMENT_OF[stat]) < 10
    }


@action(
    "Raise an Element",
    "It takes XP by its score. The point goes to one sub-stat, with a Descriptor.",
    rules=("BE-17", "BE-18", "BE-R5"),
    when=lambda world, me: me.xp >= world.rulings(BelowRulings).element_cost,
    unavailable=not_in_a_fight,
    icon="plus",
    group="Downtime",
)
def raise_element(
    ctx: Context,
    me: Person,
    *,
    stat: Annotated[str, Choice("Sub-stat", _raisable)],
    descriptor: Annotated[str, Text("Its new Descriptor", 40)],
) -> None:
    words = [*me.described(stat), *names_in(descriptor)]
    refuse(None if len(names_in(descriptor)) == 1 else "A point earns one Descriptor; give one.")
    refuse(bad_descriptor(words))
    _pay(ctx, me, point_price(ctx, me, stat))
    described = Descriptors(id=stat, name=", ".join(words))
    ctx.set(me, descriptors=(*without(me.descriptors, stat), described))
    ctx.add(me, **{stat: 1})
    for kind in KINDS.values():
        if kind.size == stat and me.level(kind) > 0:  # BE-19: the new Level has taken no hit
            ctx.add(me, **{kind.track: 1})


@action("Award XP", "Up to 5 a game.", by="gm", rules=("BE-R5",), icon="plus", group="Fate and XP")
def award_xp(
    ctx: Context,
    *,
    who: Annotated[
        tuple[Person, ...], Targets("Who", Person, lambda who, _: not who.foe, everyone=True)
    ],
    xp: Annotated[int, Number("XP", 1, 5)] = 3,
) -> None:
    for each in who:
        ctx.add(each, xp=xp)
