"""Attacks with a weapon, and with words."""

from typing import Annotated

from astragal.games.below.aiming import (
    RULES,
    Aim,
    Approach,
    Defender,
    Distance,
    PlainAim,
    Situation,
    as_chosen,
    cannot_attack,
    check_can_pay,
    make_attack,
    no_attack_now,
    opening,
)
from astragal.games.below.checks import DescriptorInput, argued_element
from astragal.games.below.dozens import take_your_turn
from astragal.games.below.edges import Advantages, Disadvantages, Source, by_hand
from astragal.games.below.items import FISTS, Weapon
from astragal.games.below.rolling import element_part
from astragal.games.below.sheet import BelowRulings, Fighter, Person
from astragal.games.below.skills import entries, entry_called
from astragal.games.below.striking import RESULTS, Blow, strike
from astragal.games.below.terms import PHYSICAL, SOCIAL, range_band
from astragal.games.below.turns import (
    is_empowered,
)
from astragal.rules import (
    Choice,
    Context,
    Offer,
    Reader,
    Refusal,
    action,
    step,
)


def weapons(world: Reader, me: Person) -> dict[str, Weapon]:
    fists = FISTS.having(dice=world.rulings(BelowRulings).fists)
    return {weapon.key: weapon for weapon in (*me.weapons, fists)}


WeaponInput = Annotated[
    str,
    Choice(
        "Weapon", lambda world, me: {key: each.name for key, each in weapons(world, me).items()}
    ),
]


def weapon_blow(
    ctx: Context,
    me: Person,
    used: Weapon,
    element: str,
    meters: int,
    sources: tuple[Source, ...] = (),
) -> Blow:
    reach = used.range_in(ctx)
    normal, long = reach.normal, reach.long
    if meters > long:
        raise Refusal(f"{used.name} reaches {long} m, not {meters} m; get closer first.")
    far = Source(f"Long range ({range_band(meters)})", -(meters > normal))
    to_hit = element_part(ctx, me, element)
    return Blow(
        used.name,
        PHYSICAL,
        used.dice,
        to_hit,
        (far, *sources),
        cost=used.cost,
        inflicts=used.inflicts,
    )


@step
def _take_up(
    ctx: Context,
    me: Person,
    weapon: str,
    element: str,
    meters: int,
    aim: str | None,
    situation: tuple[str, ...],
    *edges: int,
) -> Blow:
    blow = weapon_blow(ctx, me, weapons(ctx, me)[weapon], element, meters, by_hand(*edges))
    return as_chosen(blow, aim, situation, meters)


def _weapon_offers(world: Reader, me: Person) -> list[Offer]:
    start = opening(world, me)
    return [
        Offer(
            weapon.name,
            {"weapon": key} | ({"meters": 1} if weapon.reach == "melee" else {}),
            "aim",
            f"{weapon.dice}d10 against Soak",
            start | {"meters": 5},
            group="Strength" if key == FISTS.key and me.weapons else None,
        )
        for key, weapon in weapons(world, me).items()
    ]


@action(
    "Attack",
    "The odds are of Health Levels lost, before anyone spends Ki.",
    rules=(*RULES, "BE-27", "BE-29", "BE-39", "BE-40", "BE-R8"),
    outcomes=RESULTS,
    offers=_weapon_offers,
    unavailable=lambda world, me: (
        cannot_attack if any(w.cost == "free" for w in me.weapons) else no_attack_now
    )(world, me),
)
def attack(
    ctx: Context,
    me: Person,
    *,
    weapon: WeaponInput,
    target: Defender,
    element: Approach,
    meters: Distance = 1,
    aim: Aim = None,
    situation: Situation = (),
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    blow = _take_up(ctx, me, weapon, element, meters, aim, situation, advantages, disadvantages)
    make_attack(ctx, me, target, blow)


def _cutting_skills(world: Reader, me: Person) -> dict[str, str]:
    best_first = sorted((e for e in entries(world) if e.attacks), key=lambda e: -e.tier(me))
    return {e.key: f"{e.name}, {e.tier(me) + 1}d10" for e in best_first}


@step
def _choose_words(
    ctx: Context,
    me: Person,
    skill: str,
    target: Fighter,
    descriptor: str | None,
    aim: str | None,
    *edges: int,
) -> tuple[Person, Fighter, Blow]:
    check_can_pay(ctx, me, "slow" if aim else "one")
    entry = entry_called(ctx, skill)
    take_your_turn(ctx, me, target)
    element = argued_element(ctx, me, entry, descriptor)
    me, target = ctx.now(me), ctx.now(target)
    to_hit = element_part(ctx, me, element)
    blow = Blow(entry.name, SOCIAL, entry.tier(me) + 1, to_hit, by_hand(*edges))
    return me, target, as_chosen(blow, aim, (), 0)


@action(
    "Social attack",
    "The odds are of Poise lost, before anyone spends Ki.",
    rules=(*RULES, "BE-30", "BE-31", "BE-32", "BE-R8"),
    outcomes=RESULTS,
    offers=lambda world, me: [
        Offer(
            "Social attack",
            note="Your Skill’s dice against Presence",
            start={"aim": "aim"} if is_empowered(world, me) else {},
        )
    ],
    unavailable=no_attack_now,
    icon="talk",
)
def social_attack(
    ctx: Context,
    me: Person,
    *,
    skill: Annotated[str, Choice("Skill", _cutting_skills)],
    target: Defender,
    descriptor: DescriptorInput = None,
    aim: PlainAim = None,
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    strike(ctx, *_choose_words(ctx, me, skill, target, descriptor, aim, advantages, disadvantages))
