"""Buying, wearing, mending and handing over gear."""

from collections.abc import Iterator
from typing import Annotated

from astragal.games.mommyship.armor import SUIT_CHANGED
from astragal.games.mommyship.catalog import (
    ARMOR_TABLE,
    CHEM_TABLE,
    TOOL_TABLE,
    WEAPON_TABLE,
    Tool,
    loaded,
    whole,
)
from astragal.games.mommyship.checks import Roll, SkillInput, announce, face_the_cost, throw
from astragal.games.mommyship.edges import give_edge, situation
from astragal.games.mommyship.items import Armor, Gear, Weapon, credits
from astragal.games.mommyship.rolling import FAILURE, RESULTS, SUCCESS
from astragal.games.mommyship.sheet import MOST_CREDITS, Crew, Everyone
from astragal.games.mommyship.turns import (
    STRAINING,
    cannot_act,
    helpless,
    not_in_a_fight,
    take_turn,
)
from astragal.rules import (
    FALLEN,
    HOUR,
    LIVING,
    Choice,
    Condition,
    Context,
    EdgeInput,
    Effect,
    Item,
    Number,
    Offer,
    Own,
    Reader,
    Refusal,
    Target,
    Toggle,
    action,
    change_item,
    give_item,
    hand_over,
    keyed,
    take_item,
)

PAMPHLET, REPAIR_KIT, RELOAD = "Pamphlet", "Repair Kit", "reload:"
REPAIRING = Condition("repairing", "Repairing", "Whole again when time is up.", rule="MS-R18")


def spend(ctx: Context, me: Crew, price: int, what: str) -> None:
    if price > me.credits:
        raise Refusal(
            f"{what} costs {credits(price)}, and {me.name} has {credits(me.credits)}; "
            f"find {credits(price - me.credits)} more."
        )
    ctx.add(me, credits=-price)


def _wares(world: Reader, me: Crew) -> dict[str, tuple[str, int]]:
    """Each with its name and price."""
    reloads = {
        RELOAD + weapon.key: (f"{weapon.name} reload", weapon.reload_price)
        for weapon in me.weapons
        if weapon.reload_price
    }
    tools, chems = TOOL_TABLE.of(world).rows, CHEM_TABLE.of(world).rows
    weapons, armor = WEAPON_TABLE.of(world).rows, ARMOR_TABLE.of(world).rows
    wares: tuple[Tool | Weapon | Armor, ...] = (*tools, *chems, *weapons, *armor)
    return reloads | {each.key: (each.name, each.price) for each in wares}


def equip(ctx: Context, me: Crew, name: str, count: int = 1) -> None:
    """Someone with no armor on puts it on."""
    weapon, armor = WEAPON_TABLE.of(ctx).get(name), ARMOR_TABLE.of(ctx).get(name)
    if not (weapon or armor):
        give_item(ctx, me, "gear", Gear(name=name, count=count))
    for _ in range(count):
        if weapon:
            give_item(ctx, me, "weapons", loaded(weapon))
        elif armor:
            give_item(ctx, me, "armor", whole(armor).having(worn=not ctx.now(me).suit))
    SUIT_CHANGED(ctx, ctx.now(me), None)


@action("Buy or find", rules=("MS-53", "MS-R17", "MS-R18", "MS-R19"), icon="mark", group="Gear")
def buy(
    ctx: Context,
    me: Crew,
    *,
    item: Annotated[
        str,
        Choice(
            "What",
            lambda world, me: {k: f"{n} · {credits(p)}" for k, (n, p) in _wares(world, me).items()},
        ),
    ],
    count: Annotated[int, Number("How many", 1, 20)] = 1,
    found: Annotated[bool, Toggle("Found, not bought")] = False,
) -> None:
    name, price = _wares(ctx, me)[item]
    ctx.tell(f"{me.name} {'finds' if found else 'buys'}: {Gear(name=name, count=count)}.")
    spend(ctx, me, 0 if found else price * count, "That")
    if weapon := item.startswith(RELOAD) and keyed(me.weapons, item.removeprefix(RELOAD)):
        change_item(ctx, me, "weapons", weapon, lambda now: now.plus(reloads=count))
    else:
        equip(ctx, me, name, count)


def _belongings(me: Crew) -> Iterator[tuple[str, str, Item]]:
    """Each with its option's key and its list."""
    for field in ("weapons", "armor", "gear"):
        for item in getattr(me, field):
            if getattr(item, "count", 1):
                yield f"{field}:{item.key}", field, item


Receiver = Annotated[Crew, Target("To", Crew, statuses=LIVING)]


@action(
    "Hand over",
    "The fallen can pass things on too.",
    rules=("MS-23", "MS-R14"),
    statuses=(*LIVING, *FALLEN),
    when=lambda _, me: any(_belongings(me)),
    icon="hand",
    group="Gear",
)
def give(
    ctx: Context,
    me: Crew,
    *,
    item: Annotated[str, Choice("What", lambda _, me: {k: str(i) for k, _, i in _belongings(me)})],
    to: Receiver,
) -> None:
    field, thing = next((field, thing) for key, field, thing in _belongings(me) if key == item)
    ctx.tell(f"{to.name} gets {me.name}’s {thing.name}.")
    hand_over(ctx, me, to, field, thing.having(worn=False) if field == "armor" else thing)
    for who in (ctx.now(me), ctx.now(to)):
        if who.present:
            SUIT_CHANGED(ctx, who, None)


@action("Hand over credits", statuses=(*LIVING, *FALLEN), icon="hand", group="Gear")
def give_credits(
    ctx: Context,
    me: Crew,
    *,
    amount: Annotated[int, Number("Credits", 1, MOST_CREDITS)] = 100,
    to: Receiver,
) -> None:
    if amount > me.credits:
        raise Refusal(f"{me.name} has only {credits(me.credits)}; hand over that much or less.")
    ctx.add(me, credits=-amount)
    ctx.add(to, credits=amount)


@action("Pay the crew", by="gm", icon="mark", group="Downtime")
def pay_crew(
    ctx: Context,
    *,
    who: Everyone,
    amount: Annotated[
        int, Number("Credits each", -MOST_CREDITS, MOST_CREDITS, note="Under 0 is a bill")
    ] = 1000,
) -> None:
    for me in who:
        ctx.add(me, credits=amount)


@action(
    "Change armor",
    rules=("MS-R8", "MS-R18"),
    offers=lambda _, me: [
        Offer(f"{'Take off' if armor.worn else 'Put on'} the {armor.name}", {"armor": armor.key})
        for armor in me.armor
    ],
    unavailable=cannot_act,
    icon="shield",
    group="Gear",
)
def wear(ctx: Context, me: Crew, *, armor: Annotated[Armor, Own("Armor", "armor")]) -> None:
    take_turn(ctx, me, "Changes armor")
    suits = tuple(each.having(worn=each.key == armor.key and not armor.worn) for each in me.armor)
    SUIT_CHANGED(ctx, ctx.set(me, armor=suits), None)


def _is_damaged(armor: Armor) -> bool:
    return armor.ap < armor.full_ap


def _cannot_repair(world: Reader, me: Crew) -> str | None:
    if REPAIRING.cases(me):
        return f"{me.name} is at work on a repair already."
    return not_in_a_fight(world, me) or (
        None if me.carries(REPAIR_KIT) else "It takes a Repair Kit."
    )


@action(
    "Repair armor",
    "It takes hours and uses up a Repair Kit.",
    rules=("MS-28", "MS-R18"),
    outcomes=RESULTS,
    offers=lambda _, me: [
        Offer(f"Repair the {armor.name}", {"armor": armor.key})
        for armor in filter(_is_damaged, me.armor)
    ],
    unavailable=_cannot_repair,
    icon="sliders",
    group="Gear",
)
def repair(
    ctx: Context,
    me: Crew,
    *,
    armor: Annotated[Armor, Own("Armor", "armor", _is_damaged)],
    skill: SkillInput = None,
    edge: EdgeInput = "none",
) -> None:
    roll, title = Roll("smarts", skill, (situation(edge),)), f"Repair the {armor.name}"
    aim = None if armor.easy_repair else announce(ctx, me, roll, title)
    if not STRAINING(ctx, me, True):
        ctx.settle(FAILURE.key)
        return
    result = throw(ctx, me, aim).result if aim else SUCCESS
    ctx.settle(result.key)
    face_the_cost(ctx, me, roll, result)
    if result.worth and (kit := ctx.now(me).carries(REPAIR_KIT)):
        take_item(ctx, me, "gear", kit)
        seconds = armor.repair_hours * HOUR
        REPAIRING.give(ctx, me, name=f"Repairing {armor.name}", on=armor.key, seconds=seconds)


@REPAIRING.runs_out
def mended(ctx: Context, me: Crew, effect: Effect) -> None:
    if armor := keyed(me.armor, effect.on):
        ctx.tell(f"{me.name}’s {armor.name} is whole again.", rule="MS-R18")
        me = change_item(ctx, me, "armor", armor, lambda now: now.having(ap=now.full_ap))
        SUIT_CHANGED(ctx, me, None)


@action(
    "Read your pamphlet",
    "Say which Skill it is about. Your next roll is at [+].",
    rules=("MS-R14",),
    unless=lambda _, me: None if me.carries(PAMPHLET) else "You have none.",
    unavailable=helpless,
    icon="story",
    group="Gear",
)
def read_pamphlet(ctx: Context, me: Crew) -> None:
    take_item(ctx, me, "gear", me.carries(PAMPHLET) or Gear(name=PAMPHLET))
    give_edge(ctx, me, "advantage", PAMPHLET, "check,save", uses=1)
