"""A character's own weapons and armor."""

from typing import Annotated

from astragal.games.below.items import WEAPON_TABLE, Armor
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.turns import (
    cannot_act,
    not_in_a_fight,
    spend,
)
from astragal.rules import (
    Context,
    Offer,
    Own,
    action,
    change_item,
    give_item,
)


@action(
    "Pick up a weapon",
    "Or add one of your own on the sheet.",
    rules=("BE-29", "BE-R9"),
    unavailable=cannot_act,
    icon="plus",
    group="Downtime",
)
def take_weapon(
    ctx: Context,
    me: Person,
    *,
    weapon: Annotated[str, WEAPON_TABLE.choice("Weapon")],
) -> None:
    taken = WEAPON_TABLE.of(ctx).row(weapon)
    spend(ctx, me, f"Picks up a {taken.name.lower()}")
    give_item(ctx, me, "weapons", taken)


@action(
    "Put on armor",
    "Whatever covers the same Zone comes off.",
    rules=("BE-38",),
    offers=lambda _, me: [
        Offer(f"Put on {each.name}", {"armor": each.key}) for each in me.armor if not each.worn
    ],
    unavailable=not_in_a_fight,
    icon="shield",
    group="Downtime",
)
def wear(ctx: Context, me: Fighter, *, armor: Annotated[Armor, Own("Armor", "armor")]) -> None:
    def worn(each: Armor) -> bool:
        return each.key == armor.key or (each.worn and not {*each.zones} & {*armor.zones})

    ctx.set(me, armor=tuple(each.having(worn=worn(each)) for each in me.armor))


@action(
    "Repair armor",
    "The GM says what it takes.",
    rules=("BE-39",),
    offers=lambda _, me: [
        Offer(f"Repair {a.name}", {"armor": a.key}) for a in me.armor if a.levels < a.full
    ],
    unavailable=not_in_a_fight,
    icon="shield",
    group="Downtime",
)
def repair(ctx: Context, me: Fighter, *, armor: Annotated[Armor, Own("Armor", "armor")]) -> None:
    change_item(ctx, me, "armor", armor, lambda now: now.having(levels=now.full))
