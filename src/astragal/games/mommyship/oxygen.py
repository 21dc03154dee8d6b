"""Breathing: vacuum, a suit's tank, and a ship whose life support is off."""

from typing import Annotated

from astragal.games.mommyship.armor import SUIT_CHANGED
from astragal.games.mommyship.checks import Roll, passes
from astragal.games.mommyship.death import DIED, death_save, die
from astragal.games.mommyship.edges import ROLLING, Edges, Source
from astragal.games.mommyship.items import Armor
from astragal.games.mommyship.rolling import roll_dice
from astragal.games.mommyship.sheet import Crew, Fighter
from astragal.games.mommyship.species import MACHINE
from astragal.games.mommyship.turns import STRAINING, UNCONSCIOUS
from astragal.games.mommyship.wounds import SHORT_OF_BREATH, can_suffer
from astragal.rules import (
    DAY,
    HOUR,
    LIVING,
    MINUTE,
    Affected,
    Condition,
    Context,
    Effect,
    Field,
    Number,
    Reader,
    action,
    counted,
    end_effects,
    take_item,
    time_now,
)

NO_OXYGEN = Condition("no_oxygen", "No oxygen", "There is nothing to breathe.", rule="MS-43")
TOXIC_AIR = Condition(
    "toxic_air", "Toxic air", "Unprotected, 1d10 a round; a Body Save halves it.", rule="MS-37"
)
SUIT_AIR = Condition("suit_air", "Suit air", "Breathing from the tank.", rule="MS-R18")
EMPTY_TANK = Condition("empty_tank", "Empty tank", "It refills in good air.", rule="MS-R18")
SHUT_TANK = Condition("shut_tank", "Shut tank", "It is part used.", rule="MS-R18", quiet=True)
CHOKING = Condition("choking", "Choking", "Unconscious when time runs out.", rule="MS-43")
SUFFOCATING = Condition("suffocating", "Suffocating", "Dead when time runs out.", rule="MS-43")

STALE_AIR = Condition(
    "stale_air", "Life support off", "Exertion uses more oxygen.", rule="MS-44", quiet=True
)
EXERTED = Condition("exerted", "Exerted today", "Uses 2 more oxygen.", rule="MS-44", quiet=True)
HARD_AT_WORK = Condition("hard_at_work", "Hard at work", "Uses 2 more oxygen a day.", rule="MS-44")
THIN_AIR = Condition("thin_air", "Thin air", "[−] on all rolls, unless on a tank.", rule="MS-45")
RUNNING_DOWN = Condition("running_down", "Running down", "Daily.", rule="MS-44", quiet=True)
SHIP = "life-support"


class LifeSupport(Affected, tag="life_support/1", frozen=True, kw_only=True):
    """There is one while it is off. `others` are breathers who have no sheet."""

    id: str = SHIP
    supply: Annotated[int, Field("Oxygen", 0, 99_999, worse="down")] = 0
    others: Annotated[int, Field("Others breathing", 0, 999)] = 0

    @property
    def title(self) -> str:
        return "The ship"


def breathes(me: Fighter) -> bool:
    return not me.has(MACHINE.id)


def has_a_filter(me: Crew) -> bool:
    return bool(me.carries("Rebreather") or ((suit := me.unbroken_suit) and suit.filters))


def _rate(who: Fighter) -> int:
    return 2 if SHORT_OF_BREATH.cases(who) else 1


def _shut_tank(ctx: Context, me: Crew) -> Crew:
    """The effect is `on` the seconds of air that are left."""
    for tank in SUIT_AIR.cases(me):
        if tank.until is not None:
            left = (tank.until - time_now(ctx)) * int(tank.on or 1)
            SHUT_TANK.give(ctx, me, on=str(left), source=tank.source)
    return SUIT_AIR.end(ctx, me)


def _open_tank(ctx: Context, me: Crew, suit: Armor) -> None:
    """The effect is `on` the rate at which it was timed."""
    rate, air = _rate(me), suit.air * HOUR
    if any((tank.source, tank.on) == (suit.key, str(rate)) for tank in SUIT_AIR.cases(me)):
        return
    for tank in SHUT_TANK.cases(_shut_tank(ctx, me)):
        if tank.source == suit.key:
            air = int(tank.on or air)
            take_item(ctx, me, "effects", tank)
    SUIT_AIR.give(ctx, me, seconds=air // rate, on=str(rate), source=suit.key)


def _tend_tank(ctx: Context, me: Crew, airless: bool) -> bool:
    """Gives whether they are breathing from it."""
    suit, empty = me.suit, {effect.source for effect in EMPTY_TANK.cases(me)}
    unfiltered = TOXIC_AIR.cases(me) and not has_a_filter(me)
    if not (airless or (breathes(me) and unfiltered)):
        SUIT_AIR.end(ctx, me)
        SHUT_TANK.end(ctx, me)
        EMPTY_TANK.end(ctx, me)
    elif suit and suit.holds_air and suit.key not in empty:
        _open_tank(ctx, me, suit)
        return True
    else:
        _shut_tank(ctx, me)
    return False


def draw_breath(ctx: Context, me: Fighter, _: None = None) -> None:
    """Bring the tank and the choking into line with the air and the suit as they are now."""
    me = ctx.now(me)
    airless = breathes(me) and bool(NO_OXYGEN.cases(me))
    on_a_tank = isinstance(me, Crew) and _tend_tank(ctx, me, airless)
    if on_a_tank or not airless:
        kinds = (CHOKING.id, SUFFOCATING.id)
        end_effects(ctx, me, lambda effect: effect.kind in kinds or effect.source == CHOKING.id)
    elif not (CHOKING.cases(me) or SUFFOCATING.cases(me)):
        CHOKING.give(ctx, me, seconds=15)


NO_OXYGEN.on(SUIT_CHANGED)(draw_breath)
TOXIC_AIR.on(SUIT_CHANGED)(draw_breath)


@SUIT_AIR.runs_out
def tank_empties(ctx: Context, me: Crew, effect: Effect) -> None:
    ctx.tell(f"{me.name}’s tank is empty.", rule="MS-R18")
    draw_breath(ctx, EMPTY_TANK.give(ctx, me, source=effect.source))


@CHOKING.runs_out
def black_out(ctx: Context, me: Fighter, _: Effect) -> None:
    minutes = roll_dice(ctx, "1d5")
    ctx.tell(f"{me.name} blacks out, with {counted(minutes, 'minute')} to live.", rule="MS-43")
    UNCONSCIOUS.give(ctx, me, source=CHOKING.id)
    SUFFOCATING.give(ctx, me, seconds=minutes * MINUTE)


@SUFFOCATING.runs_out
def suffocate(ctx: Context, me: Fighter, _: Effect) -> None:
    die(ctx, me, "There was no air.")


@THIN_AIR.on(ROLLING)
def light_headed(_: Context, me: Fighter, edges: Edges) -> Edges:
    return edges if SUIT_AIR.cases(me) else edges.plus(Source(THIN_AIR.name, "disadvantage"), "all")


@STALE_AIR.on(STRAINING)
def pant(ctx: Context, me: Fighter, able: bool) -> bool:
    if able:
        EXERTED.give(ctx, me)
    return able


def breathers(world: Reader) -> list[Fighter]:
    return [who for who in world.present(Fighter) if not who.foe and breathes(who)]


def share_the_air(ctx: Context) -> None:
    """For when the ship's supply, or who is breathing it, has changed."""
    if (ship := ctx.find(LifeSupport, SHIP)) is None:
        return
    aboard = breathers(ctx)
    for who in aboard:
        STALE_AIR.give(ctx, who)
        if ship.supply < 2 * (len(aboard) + ship.others):
            THIN_AIR.give(ctx, who)
        else:
            THIN_AIR.end(ctx, who)
        if not ship.supply:
            draw_breath(ctx, NO_OXYGEN.give(ctx, who, source=SHIP))


@STALE_AIR.on(DIED)
def one_fewer(ctx: Context, _: Fighter, __: None) -> None:
    share_the_air(ctx)


@RUNNING_DOWN.every(DAY, when=lambda world, ship, _: ship.supply or _can_breathe(world))
def breathe_it_down(ctx: Context, ship: LifeSupport, _: Effect) -> None:
    """MS-44, MS-45: subtract, then test."""
    aboard, used = breathers(ctx), ship.others
    for who in aboard:
        exerting = EXERTED.cases(who) or HARD_AT_WORK.cases(who)
        used += (3 if exerting else 1) * _rate(who)
        EXERTED.end(ctx, who)
    if not used:
        return
    ctx.tell(f"Another day uses {used} oxygen.", rule="MS-44")
    ship = ctx.add(ship, supply=-used)
    share_the_air(ctx)
    for who in aboard if ship.supply < len(aboard) + ship.others else ():
        if can_suffer(ctx, who) and not passes(ctx, who, Roll("body"), "Too little air.", "MS-45"):
            death_save(ctx, who)


def _can_breathe(world: Reader) -> bool:
    return any(not NO_OXYGEN.cases(who) for who in breathers(world))


def _is_off(world: Reader) -> bool:
    return world.find(LifeSupport, SHIP) is not None


@action(
    "Life support fails",
    by="gm",
    rules=("MS-44", "MS-45"),
    unless=lambda world, _: "Life support is off already." if _is_off(world) else None,
    icon="plug",
    group="Survival",
)
def cut_life_support(
    ctx: Context,
    *,
    capacity: Annotated[int, Number("The ship’s maximum crew", 1, 999)] = 6,
    others: Annotated[int, Number("Others breathing", 0, 999, note="Those with no sheet")] = 0,
) -> None:
    supply = roll_dice(ctx, "1d10") * capacity
    ctx.tell("Life support is off.", headline=f"Oxygen: {supply}", tone="bad", rule="MS-44")
    RUNNING_DOWN.give(ctx, ctx.create(LifeSupport(supply=supply, others=others)))
    share_the_air(ctx)


@action(
    "Life support is back",
    by="gm",
    rules=("MS-44",),
    unless=lambda world, _: None if _is_off(world) else "Life support is on already.",
    icon="plug",
    group="Survival",
)
def restore_life_support(ctx: Context) -> None:
    ctx.tell("Life support is back on.", rule="MS-44")
    ctx.remove(ctx.read(LifeSupport, SHIP))
    kinds = (STALE_AIR.id, EXERTED.id, THIN_AIR.id)
    for who in ctx.all(Fighter):
        end_effects(ctx, who, lambda effect: effect.kind in kinds or effect.source == SHIP)
        if not who.foe and who.status in LIVING and not who.hidden:
            draw_breath(ctx, who)
