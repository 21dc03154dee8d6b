"""D6-14, D6-R6: making a character. Each step can be taken again, and all is priced at the end."""

from typing import Annotated

from astragal.games.d6.catalog import catalog
from astragal.games.d6.sheet import MOST_DICE, STATS, D6Rulings, Member
from astragal.games.d6.shop import price_of_all, with_dice
from astragal.rules import (
    Choice,
    Choices,
    Context,
    Creation,
    Item,
    Number,
    Offer,
    Reader,
    Text,
    action,
    counted,
    keyed,
    unnamed,
)


def cost(world: Reader, me: Member) -> int:
    rulings, build = world.rulings(D6Rulings), me.build(catalog(world))
    stats = sum(dice - 1 for dice in build.dice.values()) * rulings.stat_price
    return stats + sum(p.price for p in build.perks) + price_of_all(me.items, me.charisma, rulings)


def _budget(world: Reader, me: Member) -> str:
    return f"{cost(world, me)} of {world.rulings(D6Rulings).starting_points} points spent."


def _shape(ctx: Context, title: str, me: Member, shaped: Member) -> None:
    ctx.declare(title, _budget(ctx, shaped))
    ctx.change(me, lambda _: shaped)


@action(
    "Name and role",
    "Fulfilling your role in a scene earns a point.",
    rules=("D6-27",),
)
def pick_name(
    ctx: Context,
    me: Member,
    *,
    name: Annotated[str, Text("Name", 60)],
    role: Annotated[str, Text("Role, such as Lockpick", 60)],
) -> None:
    ctx.set(me, name=name, role=role)


@action(
    "Stats",
    "Each starts at 1, and each point adds a die. Perks and items cost these same points.",
    rules=("D6-14", "D6-R6"),
    offers=lambda world, me: [
        Offer("Stats", note=_budget(world, me), start={s: getattr(me, s) for s in STATS})
    ],
)
def pick_stats(
    ctx: Context,
    me: Member,
    *,
    strength: Annotated[int, Number("Strength", 1, MOST_DICE, note="Melee, carrying")] = 1,
    dexterity: Annotated[int, Number("Dexterity", 1, MOST_DICE, note="Shooting, locks")] = 1,
    constitution: Annotated[int, Number("Constitution", 1, MOST_DICE, note="+2 HP a point")] = 1,
    intelligence: Annotated[int, Number("Intelligence", 1, MOST_DICE, note="Stealth, reading")] = 1,
    charisma: Annotated[int, Number("Charisma", 1, MOST_DICE, note="Lying, haggling")] = 1,
) -> None:
    dice = (strength, dexterity, constitution, intelligence, charisma)
    _shape(ctx, "Stats", me, me.having(**dict(zip(STATS, dice, strict=True))))


def _own_stats(world: Reader, _: object) -> dict[str, str]:
    return {own.key: own.name for own in catalog(world).stats}


@action(
    "Another stat",
    rules=("D6-15",),
    offers=lambda world, me: [
        Offer(own.name, {"stat": own.key}, note=own.text, start={"rating": dice[own.key]})
        for dice in [me.build(catalog(world)).dice]
        for own in catalog(world).stats
    ],
)
def pick_own_stat(
    ctx: Context,
    me: Member,
    *,
    stat: Annotated[str, Choice("Stat", _own_stats)],
    rating: Annotated[int, Number("Dice", 1, MOST_DICE)] = 1,
) -> None:
    name = _own_stats(ctx, me)[stat]
    _shape(ctx, name, me, with_dice(me, stat, name, rating))


@action(
    "Perks",
    "If you like.",
    rules=("D6-15", "D6-R7"),
    start=lambda _, me: {"perks": [perk.key for perk in me.perks]},
)
def pick_perks(
    ctx: Context,
    me: Member,
    *,
    perks: Annotated[
        tuple[str, ...],
        Choices(
            "Perks",
            lambda world, _: {
                p.key: f"{p.name} ({counted(p.price, 'point')}). {p.text}"
                for p in catalog(world).perks
            },
        ),
    ] = (),
) -> None:
    picked = (Item(id=p.key, name=p.name) for p in catalog(ctx).perks if p.key in perks)
    _shape(ctx, "Perks", me, me.having(perks=tuple(picked)))


@action(
    "Items",
    "The first few listed at 0 are free, and Charisma haggles.",
    rules=("D6-23", "D6-24", "D6-R6"),
    start=lambda _, me: {"items": [item.key for item in me.items]},
)
def pick_items(
    ctx: Context,
    me: Member,
    *,
    items: Annotated[
        tuple[str, ...],
        Choices(
            "Items", lambda world, _: {i.key: f"{i.name} · {i.price}" for i in catalog(world).items}
        ),
    ] = (),
) -> None:
    _shape(
        ctx, "Items", me, me.having(items=tuple(i for i in catalog(ctx).items if i.key in items))
    )


def name_problem(world: Reader, me: Member) -> str | None:
    return unnamed(world, me) or (None if me.role else "Give a role.")


def stats_problem(world: Reader, me: Member) -> str | None:
    over = cost(world, me) - world.rulings(D6Rulings).starting_points
    if me.earned or me.spent or me.bought or me.off_role:
        return "Points are counted when you finish; set them back to 0."
    if over > 0:
        return f"{_budget(world, me)} Give up {counted(over, 'point')}."
    return None if cost(world, me) or not over else "Spend your starting points."


def perks_problem(world: Reader, me: Member) -> str | None:
    unknown = (perk for perk in me.perks if not catalog(world).perk(perk))
    return next((f"The shop has no perk called {perk.name}." for perk in unknown), None)


def items_problem(world: Reader, me: Member) -> str | None:
    unknown = (i for i in me.items if i.having(stowed=False) != keyed(catalog(world).items, i.key))
    return next((f"{item.name} is not as the shop sells it." for item in unknown), None)


def complete(ctx: Context, me: Member) -> None:
    """What is not spent is kept. One that the GM allows anyway owes nothing."""
    spent, given = cost(ctx, me), ctx.rulings(D6Rulings).starting_points
    ctx.set(me, earned=max(given, spent), spent=spent, bought=len(me.items))


CREATION = Creation(
    Member,
    {
        pick_name: name_problem,
        pick_stats: stats_problem,
        pick_own_stat: lambda *_: None,
        pick_perks: perks_problem,
        pick_items: items_problem,
    },
    complete,
)
