"""What someone in a simulated fight chooses to do with their round."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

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
from astragal.games.mommyship.items import BANDS, Armor, Weapon, read_dice
from astragal.games.mommyship.ranges import MOVED, band_between, cannot_move, move, steps
from astragal.games.mommyship.sheet import Crew, Fighter, Foe
from astragal.games.mommyship.turns import helpless
from astragal.games.mommyship.wounds import BLEEDING
from astragal.rules import Action, Context, Effect, Reader, Refusal, step


class Shot(Struct, frozen=True, cache_hash=True):
    """An attack, whomever it is aimed at. `me` is in outline."""

    me: Fighter
    weapon: Weapon
    dice: str
    aim: Aim


class Attack(NamedTuple):
    shot: Shot
    target: str
    closing_in: bool


class Errand(NamedTuple):
    """An action of the table's that is not an attack."""

    who: str
    action: Action
    inputs: tuple[tuple[str, str | tuple[str, ...]], ...]


Plan = Attack | Errand


def plan_for(ctx: Context, id: str, target: str, side: tuple[str, ...]) -> Plan | None:
    return _plan(ctx, _in_outline(ctx.read(Fighter, id)), target, side)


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
        plans.append((_promise(shot), Attack(shot, target, closing_in)))
    return max(plans, key=lambda each: each[0])[1] if plans else None


@step
def _shots(ctx: Context, me: Fighter) -> tuple[Shot, ...]:
    aims = [(w, take_aim(ctx, me, attack_roll(me, w, usual_skill(me, w)))) for w in arms(me)]
    return tuple([Shot(me, weapon, weapon.damage, aim) for weapon, aim in aims])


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


@lru_cache(maxsize=1024)
def _in_outline(me: Fighter) -> Fighter:
    """Without what changes from round to round and has no bearing on an attack, so that one plan
    serves for many states."""
    effects, weapons = _timeless(me.effects), _topped_up(me.weapons)
    if isinstance(me, Crew):
        return replace(me, effects=effects, weapons=weapons, armor=_worn(me.armor), **_CREW)
    return replace(me, effects=effects, weapons=weapons, **(_FOE if isinstance(me, Foe) else _NPC))


_NPC = {"wounds": 0, "ap": 0}
_FOE = _NPC | {"health": 1}
_CREW = {"wounds": 0, "health": 1, "stress": 1, "minimum_stress": 1, "injuries": ()}


@lru_cache(maxsize=4096)
def _timeless(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    kept = (effect for effect in effects if effect.kind not in (BLEEDING.id, LETHAL.id))
    return tuple([effect.having(since=0, until=None) for effect in kept])


@lru_cache(maxsize=256)
def _topped_up(weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
    return tuple([w.having(shots=w.magazine, reloads=0) if w.shots else w for w in weapons])


@lru_cache(maxsize=256)
def _worn(armor: tuple[Armor, ...]) -> tuple[Armor, ...]:
    """Of several suits, AP settles which one counts."""
    return (armor[0].having(ap=0),) if len(armor) == 1 else armor
