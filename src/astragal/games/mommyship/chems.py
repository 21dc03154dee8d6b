"""MS-R19: taking a Chem, or giving one."""

from collections.abc import Iterator
from typing import Annotated

from astragal.games.mommyship.catalog import CHEM_TABLE, Chem
from astragal.games.mommyship.cryosleep import CRYOSICK
from astragal.games.mommyship.death import death_save
from astragal.games.mommyship.edges import give_edge
from astragal.games.mommyship.items import Gear
from astragal.games.mommyship.overdose import DOSE, overdoses
from astragal.games.mommyship.panic import PANIC_BONUSES
from astragal.games.mommyship.ranges import check_reach, step_up_to
from astragal.games.mommyship.rolling import roll_dice
from astragal.games.mommyship.sheet import Crew
from astragal.games.mommyship.turns import cannot_act, has_fallen, take_turn
from astragal.games.mommyship.wounds import hurt
from astragal.rules import (
    DAY,
    HOUR,
    MINUTE,
    Choice,
    Condition,
    Context,
    Modifier,
    Offer,
    Reader,
    Target,
    Toggle,
    action,
    keyed,
    take_item,
    time_now,
)

ZEN = Condition("zen", "Zenzetrine", "+5 to the next Panic Check.", rule="MS-R19")


@ZEN.on(PANIC_BONUSES)
def stay_calm(ctx: Context, me: Crew, bonuses: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    ZEN.end(ctx, me)
    return (*bonuses, Modifier(ZEN.name, 5))


def chem_in(world: Reader, gear: Gear) -> Chem | None:
    return CHEM_TABLE.of(world).get(gear.name) if gear.count else None


def _chems(world: Reader, me: Crew) -> dict[str, str]:
    return {gear.key: str(gear) for gear in me.gear if chem_in(world, gear)}


def chem_offers(world: Reader, me: Crew) -> Iterator[Offer]:
    for gear in me.gear:
        if chem := chem_in(world, gear):
            yield Offer(str(gear), {"chem": gear.key}, note=chem.text, start={"who": me.id})


def _has_a_choice(world: Reader, me: Crew) -> bool:
    return any(chem and chem.helps_rest for chem in (chem_in(world, g) for g in me.gear))


@action(
    "Use a Chem",
    "From the second in a day, each risks an overdose.",
    rules=("MS-47", "MS-R19"),
    offers=chem_offers,
    unavailable=cannot_act,
    icon="drop",
    group="Care",
)
def use_chem(
    ctx: Context,
    me: Crew,
    *,
    chem: Annotated[str, Choice("Chem", _chems)],
    who: Annotated[Crew | None, Target("On", Crew, oneself=True)] = None,
    for_rest: Annotated[bool, Toggle("Automed: for the next rest", when=_has_a_choice)] = False,
) -> None:
    who, gear = who or me, keyed(me.gear, chem)
    effect = gear and chem_in(ctx, gear)
    assert gear and effect
    check_reach(ctx, me, who)
    step_up_to(ctx, me, who)
    take_turn(ctx, me, f"Uses {gear.name}")
    take_item(ctx, me, "gear", gear)
    if for_rest and effect.helps_rest:
        give_edge(ctx, who, "advantage", gear.name, "heal", uses=1)
    else:
        _take_effect(ctx, who, gear.name, effect)
    doses = len(DOSE.cases(DOSE.give(ctx, who, seconds=DAY)))
    if doses > 1 and not has_fallen(ctx, who) and overdoses(ctx, doses, "none"):
        death_save(ctx, who)


def _take_effect(ctx: Context, who: Crew, name: str, chem: Chem) -> None:
    health, damage = roll_dice(ctx, chem.health), roll_dice(ctx, chem.damage)
    minutes = roll_dice(ctx, chem.minutes)
    ctx.tell(f"{who.name} takes {name}{': ' * bool(chem.text)}{chem.text}.", rule="MS-R19")
    ctx.add(who, health=health, stress=-chem.relief)
    if chem.boosts:
        give_edge(ctx, who, "advantage", name, chem.boosts, seconds=minutes * MINUTE or None)
    if chem.condition:
        ctx.game.conditions[chem.condition].give(ctx, who, seconds=minutes * MINUTE or None)
    for sickness in CRYOSICK.cases(who) if chem.cryosickness else ():
        seconds = roll_dice(ctx, chem.cryosickness) * HOUR
        if sickness.until is None or seconds < sickness.until - time_now(ctx):
            ctx.tell("The cryosickness eases." if seconds else "The cryosickness lifts.")
            CRYOSICK.end(ctx, who)
            if seconds:
                CRYOSICK.give(ctx, who, seconds=seconds)
    hurt(ctx, who, damage, "organic")
