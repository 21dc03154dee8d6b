"""MS-24: attacking, and ammunition."""

from collections.abc import Iterator
from typing import Annotated, cast

from astragal.games.mommyship.armor import EXPOSED
from astragal.games.mommyship.checks import Roll, SkillInput, announce, face_the_cost, throw
from astragal.games.mommyship.damage import Hit, strike
from astragal.games.mommyship.edges import edges_of, situation
from astragal.games.mommyship.items import BANDS, COLUMNS, TRAITS, Weapon
from astragal.games.mommyship.ranges import band_between, check_reach, step_up_to, steps
from astragal.games.mommyship.rolling import CRITICAL_SUCCESS, RESULTS
from astragal.games.mommyship.sheet import Crew, Fighter
from astragal.games.mommyship.turns import (
    FIGHTING,
    STRAINING,
    acts_first,
    cannot_act,
    for_rounds,
    take_turn,
)
from astragal.rules import (
    Choice,
    Condition,
    Context,
    Edge,
    EdgeInput,
    Offer,
    OneOf,
    Option,
    Outcome,
    Own,
    Reader,
    Refusal,
    Target,
    Toggle,
    action,
    add_to_item,
    change_item,
    keyed,
    question,
    step,
    take_item,
    this_round,
)

UNARMED = Weapon(name="Unarmed", damage="0", plus_tenth_of="strength")
STOPPED = Outcome("stopped", "No attack", 0, "bad")
RECHARGING = Condition("recharging", "Recharging", "It cannot fire yet.", rule="MS-R17")
TARGET = Target("Target", Fighter)


def arms(me: Fighter) -> tuple[Weapon, ...]:
    bare_hands = isinstance(me, Crew) and not keyed(me.weapons, UNARMED.key)
    return (*me.weapons, UNARMED) if bare_hands else me.weapons


def usual_skill(me: Fighter, weapon: Weapon) -> str | None:
    """What the form opens on. Whether it fits is still the table's call."""
    by_special = {"blast": "Explosives", "melt": "Neurocombat"}
    usual = "Hand-to-Hand Combat" if weapon.reach == "adjacent" else "Firearms"
    skill = by_special.get(weapon.special, usual)
    return skill if skill in getattr(me, "skills", ()) else None


def attack_offers(world: Reader, me: Fighter) -> Iterator[Offer]:
    group = "" if this_round(world) or me.foe else "In a fight"
    for weapon in arms(me):
        start = {"target": TARGET.first(world, me), "skill": usual_skill(me, weapon)}
        start = {name: value for name, value in start.items() if value}
        yield Offer(weapon.name, {"weapon": weapon.key}, "aim", weapon.summary, start, group)


def damage_dice(world: Reader, me: Fighter, weapon: Weapon, target: Fighter, hurl: bool) -> str:
    """Refuses an attack that cannot be made."""
    if weapon.magazine and not weapon.shots:
        raise Refusal(f"The {weapon.name} is empty; reload it.")
    if any(effect.on == weapon.key for effect in RECHARGING.cases(me)):
        raise Refusal(f"The {weapon.name} needs a round between shots; use something else.")
    if hurl and weapon.special != "throw":
        raise Refusal(f"The {weapon.name} is not made for throwing; attack with it instead.")
    reach, band = "close" if hurl else weapon.reach, band_between(world, me, target)
    if reach == "adjacent":
        check_reach(world, me, target)
    elif steps(band) == steps(reach) + 1 and weapon.far_damage:
        return weapon.far_damage
    elif steps(band) > steps(reach):
        raise Refusal(
            f"{target.name} is at {BANDS[band]} Range, and the {weapon.name} reaches "
            f"{BANDS[reach]}; move closer."
        )
    return weapon.damage


def attack_roll(me: Fighter, weapon: Weapon, skill: str | None, edge: Edge = "none") -> Roll:
    stat = TRAITS[weapon.trait] if isinstance(me, Crew) else "combat"
    return Roll(stat, skill, (situation(edge),))


def goes_ahead(ctx: Context, me: Fighter) -> bool:
    return STRAINING(ctx, me, FIGHTING(ctx, me, True))


def use_up(ctx: Context, me: Fighter, weapon: Weapon, ranged: bool) -> None:
    if weapon.special == "blast":
        take_item(ctx, me, "weapons", weapon)
    elif weapon.magazine:
        add_to_item(ctx, me, "weapons", weapon, shots=-1)
    if weapon.special == "recharge":
        for_rounds(ctx, RECHARGING, me, 1, name=f"{weapon.name} recharging", on=weapon.key)
    if ranged and me.cover:
        for_rounds(ctx, EXPOSED, me, 0 if acts_first(ctx, me) else 1, ends="turn")


@question
def which_wound(ctx: Context, me: Fighter, columns: tuple[str, ...]) -> OneOf[str]:
    options = [Option(column, COLUMNS[column], column) for column in columns]
    return OneOf(me, "Which kind of Wound?", options, columns[0], rule="MS-R17", wants="either")


def hit_from(
    ctx: Context,
    me: Fighter,
    weapon: Weapon,
    dice: str,
    ranged: bool,
    result: Outcome,
    at_crew: bool,
) -> Hit:
    edges = edges_of(ctx, me, ("all", "damage"))
    edges.spend(ctx, me)
    columns = tuple(dict.fromkeys((weapon.wound, weapon.other_wound or weapon.wound)))
    return Hit(
        source=f"{me.name}’s {weapon.name}",
        dice=dice,
        bonus=damage_bonus(me, weapon),
        edge=edges.edge,
        wounds=3 if weapon.special == "snipe" and result is CRITICAL_SUCCESS else 0,
        column=which_wound(ctx, me, columns) if at_crew else weapon.wound,
        wound_edge=cast(Edge, weapon.wound_edge),
        ranged=ranged,
        anti_armor=weapon.anti_armor,
        pierces=weapon.pierces,
        scorches=weapon.special == "burn",
        special=weapon.special,
    )


def damage_bonus(me: Fighter, weapon: Weapon) -> int:
    return int(getattr(me, weapon.plus_tenth_of, 0)) // 10


@step
def _go_for(
    ctx: Context, me: Fighter, target: Fighter, weapon: Weapon, ranged: bool, roll: Roll
) -> Outcome:
    aim = announce(ctx, me, roll, f"{weapon.name} at {target.name}")
    take_turn(ctx, me, f"Attacks {target.name}")
    if not goes_ahead(ctx, me):
        return STOPPED
    if not ranged:
        step_up_to(ctx, me, target)
    use_up(ctx, me, weapon, ranged)
    return throw(ctx, me, aim).result


@action(
    "Attack",
    "A hit rolls damage. A miss costs 1 Stress, and things get worse.",
    rules=("MS-24", "MS-31", "MS-R12", "MS-R17"),
    outcomes=(STOPPED, *RESULTS),
    offers=attack_offers,
    unavailable=cannot_act,
)
def attack(
    ctx: Context,
    me: Fighter,
    *,
    weapon: Annotated[str, Choice("Weapon", lambda _, me: {w.key: w.name for w in arms(me)})],
    target: Annotated[Fighter, TARGET],
    skill: SkillInput = None,
    edge: EdgeInput = "none",
    hurl: Annotated[
        bool, Toggle("Throw it", when=lambda _, me: any(w.special == "throw" for w in me.weapons))
    ] = False,
) -> None:
    used = cast(Weapon, keyed(arms(me), weapon))
    dice, ranged = damage_dice(ctx, me, used, target, hurl), hurl or used.reach != "adjacent"
    roll = attack_roll(me, used, skill, edge)
    result = _go_for(ctx, me, target, used, ranged, roll)
    ctx.settle(result.key)
    if result is STOPPED:
        return
    if result.worth:
        hit = hit_from(ctx, ctx.now(me), used, dice, ranged, result, isinstance(target, Crew))
        strike(ctx, target, hit)
        return
    if isinstance(me, Crew):
        ctx.tell("A miss, and the situation gets worse.", rule="MS-24")
    face_the_cost(ctx, me, roll, result)


def can_be_reloaded(weapon: Weapon) -> bool:
    return weapon.reloads > 0 and weapon.shots < weapon.magazine


@action(
    "Reload",
    "It takes your action.",
    rules=("MS-23", "MS-R17"),
    offers=lambda _, me: [
        Offer(f"Reload the {weapon.name}", {"weapon": weapon.key}, note=f"{weapon.reloads} left")
        for weapon in me.weapons
        if can_be_reloaded(weapon)
    ],
    unavailable=cannot_act,
    icon="plus",
)
def reload(
    ctx: Context,
    me: Fighter,
    *,
    weapon: Annotated[Weapon, Own("Weapon", "weapons", can_be_reloaded)],
) -> None:
    take_turn(ctx, me, "Reloads")
    change_item(ctx, me, "weapons", weapon, lambda w: w.having(shots=w.magazine).plus(reloads=-1))
