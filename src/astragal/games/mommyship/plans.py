"""What someone in a simulated fight chooses to do with their round."""

from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from astragal.games.mommyship import conditions as c
from astragal.games.mommyship.attacks import (
    RECHARGING,
    arms,
    attack_roll,
    can_be_reloaded,
    damage_bonus,
    damage_dice,
    reload,
    usual_skill,
)
from astragal.games.mommyship.checks import Aim, take_aim
from astragal.games.mommyship.death import LETHAL
from astragal.games.mommyship.first_aid import fleeting, recover
from astragal.games.mommyship.items import BANDS, Armor, Weapon
from astragal.games.mommyship.ranges import MOVED, band_between, cannot_move, move, steps
from astragal.games.mommyship.sheet import STATS, Crew, Fighter, Foe
from astragal.games.mommyship.turns import SENSELESS, helpless, is_aware
from astragal.games.mommyship.wounds import BLEEDING, NEEDS_SURGERY, SHORT_OF_BREATH
from astragal.games.mommyship.written_dice import read_dice
from astragal.rules import (
    Action,
    Combat,
    Context,
    Effect,
    Reader,
    Refusal,
    opponents,
    step,
    the_one,
)


class Shot(Struct, frozen=True, cache_hash=True):
    """An attack, whomever it is aimed at. `me` is in outline."""

    me: Fighter
    weapon: Weapon
    dice: str
    ranged: bool
    aim: Aim


class Attack(Struct, frozen=True):
    shot: Shot
    target: str
    closing_in: bool


class Errand(NamedTuple):
    """An action of the table's that is not an attack."""

    who: str
    action: Action
    inputs: tuple[tuple[str, str | tuple[str, ...]], ...]


Plan = Attack | Errand
GONE = {"dead": "Dead", "retired": "Retired", "away": "Fled"}
_NO_BEARING = {
    each.id
    for each in (
        *(BLEEDING, LETHAL, NEEDS_SURGERY, SHORT_OF_BREATH, c.DEATH_WISH, c.DEFLATED),
        *(c.FRIGHTENED, c.HAUNTED, c.NIGHTMARES, c.SPIRALING, c.SUSPICIOUS),
    )
}
"""On a choice of attack, or its roll. A Panic Check reads the sheet afresh."""
_BEARING = ("id", "name", "cover", "abilities", "skills", "gear", *STATS)
"""All of a crew sheet that an attack reads, besides conditions, weapons and armor."""
_bearing = attrgetter(*_BEARING)
_SENSELESS = {state.id: place for place, state in enumerate(SENSELESS)}
_FATES = (*map(str.capitalize, SENSELESS.values()), "")


def fate_of(who: Fighter) -> str:
    """How they are out of the fight, if they are."""
    if who.status in GONE:
        return GONE[who.status]
    worst = len(_SENSELESS)
    for effect in who.effects:
        if effect.kind in _SENSELESS and _SENSELESS[effect.kind] < worst:
            worst = _SENSELESS[effect.kind]
    return _FATES[worst]


def plans_for(ctx: Context, tactics: Combat, group: tuple[str, ...]) -> tuple[Plan, ...]:
    """Of those in the group who stand, and have someone to attack."""
    fighters, plans = ctx.read_each(Fighter, tactics.everyone), []
    stands = [who.status not in GONE and (not who.effects or is_aware(who)) for who in fighters]
    for place, target, side in _pairings(tactics, group, *stands):
        if plan := _plan(ctx, _in_outline(fighters[place]), target, side):
            plans.append(plan)
    return tuple(plans)


@lru_cache(maxsize=4096)
def _pairings(
    tactics: Combat, group: tuple[str, ...], *stands: bool
) -> list[tuple[int, str, tuple[str, ...]]]:
    """Each one's place in `everyone`, their target and their own side."""
    targets, party = opponents(tactics, *stands), tactics.party
    return [
        (tactics.everyone.index(id), targets[id], party if id in party else tactics.foes)
        for id in group
        if id in targets
    ]


@step
def _plan(ctx: Context, me: Fighter, target: str, side: tuple[str, ...]) -> Plan | None:
    """A weapon that takes a round to bring to bear promises half as much."""
    if helpless(ctx, me):
        return None
    if fleeting(me):
        return Errand(me.id, recover, (("who", me.id),))
    mark = Fighter(id=target)  # Range needs no more of them, so their wounds are not read.
    band = band_between(ctx, me, mark)
    plans: list[tuple[float, Plan]] = []
    for shot in _shots(ctx, me):
        weapon = shot.weapon
        if weapon.special == "blast" and _is_among(ctx, mark, side):
            continue
        try:
            dice = damage_dice(ctx, me, weapon, mark, False)
        except Refusal:
            if errand := _get_ready(ctx, me, weapon, mark):
                plans.append((_promise(shot) / 2, errand))
            continue
        shot = shot if dice == shot.dice else replace(shot, dice=dice)
        closing_in = weapon.reach == "adjacent" != band
        plans.append((_promise(shot), Attack(the_one(shot), target, closing_in)))
    return max(plans, key=lambda each: each[0])[1] if plans else None


@step
def _shots(ctx: Context, me: Fighter) -> tuple[Shot, ...]:
    aims = [(w, take_aim(ctx, me, attack_roll(me, w, usual_skill(me, w)))) for w in arms(me)]
    return tuple([Shot(me, w, w.damage, w.reach != "adjacent", aim) for w, aim in aims])


def _promise(shot: Shot) -> float:
    """A rough guide: the number to roll under, times the middle of the damage."""
    count, sides, plus = read_dice(shot.dice)
    return shot.aim.target * (count * (sides + 1) / 2 + plus + damage_bonus(shot.me, shot.weapon))


def _is_among(world: Reader, mark: Fighter, side: tuple[str, ...]) -> bool:
    near = (id for id in side if band_between(world, Fighter(id=id), mark) == "adjacent")
    return any(world.read(Fighter, id).present for id in near)


def _get_ready(world: Reader, me: Fighter, weapon: Weapon, mark: Fighter) -> Errand | None:
    if weapon.magazine and not weapon.shots:
        return Errand(me.id, reload, (("weapon", weapon.key),)) if can_be_reloaded(weapon) else None
    away = steps(band_between(world, me, mark))
    if away <= steps("close") or RECHARGING.cases(me) or MOVED.cases(me) or cannot_move(world, me):
        return None
    return Errand(me.id, move, (("band", list(BANDS)[away - 1]), ("of", (mark.id,))))


def _in_outline(me: Fighter) -> Fighter:
    """Without what changes from round to round and has no bearing on an attack, so that one plan
    serves for many states."""
    if type(me) is not Crew:
        return _npc_in_outline(me)
    effects = me.effects and _timeless(me.effects)
    return _crew_in_outline(effects, _topped_up(me.weapons), _worn(me.armor), _bearing(me))


@lru_cache(maxsize=4096)
def _crew_in_outline(
    effects: tuple[Effect, ...],
    weapons: tuple[Weapon, ...],
    armor: tuple[Armor, ...],
    bearing: tuple[Any, ...],
) -> Crew:
    rest = dict(zip(_BEARING, bearing, strict=True))
    return Crew(effects=effects, weapons=weapons, armor=armor, **rest)


@lru_cache(maxsize=4096)
def _npc_in_outline(me: Fighter) -> Fighter:
    """Unlike crew, they are in the same few states again and again."""
    me = replace(me, effects=_timeless(me.effects), weapons=_topped_up(me.weapons), wounds=0, ap=0)
    return the_one(replace(me, health=1) if isinstance(me, Foe) else me)


@lru_cache(maxsize=4096)
def _timeless(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    return tuple([_undated(effect) for effect in effects if effect.kind not in _NO_BEARING])


@lru_cache(maxsize=1024)
def _undated(effect: Effect) -> Effect:
    return the_one(replace(effect, since=0, until=None))


@lru_cache(maxsize=256)
def _topped_up(weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
    return the_one(
        tuple([w.having(shots=w.magazine, reloads=0) if w.shots else w for w in weapons])
    )


@lru_cache(maxsize=256)
def _worn(armor: tuple[Armor, ...]) -> tuple[Armor, ...]:
    """A lone suit is only whole or broken. Of several, AP settles which one counts."""
    return the_one((armor[0].having(ap=min(1, armor[0].ap)),)) if len(armor) == 1 else armor
