"""One attack of any kind, in the order of BE-R10: hit, dice, Infusion, armor or wall."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from astragal.games.below.afflictions import afflict
from astragal.games.below.conditions import FULL_DEFENSE
from astragal.games.below.edges import Roll, Source, openings, weigh
from astragal.games.below.harm import levels_lost, pay_ki, so_many_through, suffer, wall_die
from astragal.games.below.items import Armor, mentions
from astragal.games.below.rolling import CRITICAL_SUCCESS, declare, shown, throw
from astragal.games.below.sheet import BelowRulings, Fighter, Person
from astragal.games.below.terms import PHYSICAL, Kind
from astragal.games.below.turns import spend
from astragal.rules import (
    Context,
    Modifier,
    Outcome,
    Tally,
    WhichDice,
    change_item,
    counted,
    keyed,
    question,
    step,
)

MOST_DICE = 12
MISS = Outcome("miss", "Miss", 0, "bad")
DENTED = Outcome("armor", "Armor −1", 0, "mixed")
ON_THE_MARK = Outcome("hit", "Hits it", 1, "good")
LEVELS = [
    Outcome(n, counted(n, "Level"), n, "good" if n else "mixed") for n in range(MOST_DICE + 1)
]
RESULTS = (MISS, LEVELS[0], DENTED, *LEVELS[1:], ON_THE_MARK)


class Blow(Struct, frozen=True, cache_hash=True):
    """`to_hit` is None for a pool that needs no roll. `boost` names the sub-stat that Ki adds,
    if not the kind's own. `zone` is where it strikes, `cost` what it takes of a turn, and
    `ki` what it takes to make."""

    name: str
    kind: Kind
    dice: int
    to_hit: Modifier | None
    sources: tuple[Source, ...] = ()
    tags: frozenset[str] = frozenset()
    boost: str = ""
    zone: str = "torso"
    cost: str = "one"
    inflicts: tuple[str, ...] = ()
    venom: int = 1
    ki: int = 0


class Wall(NamedTuple):
    """What the dice must beat. Past `most` of them, more that connect would be discarded."""

    name: str
    height: int
    most: int = MOST_DICE


class Attack(Struct, frozen=True, cache_hash=True):
    """A blow as it meets one target. `scars` are theirs, and have each added a die."""

    blow: Blow
    roll: Roll | None
    armor: Armor | None
    scars: tuple[str, ...]


class Hit(Struct, frozen=True):
    through: int
    dents: bool = False


class Swing(Struct, frozen=True):
    outcome: Outcome
    target: Fighter
    attack: Attack
    hit: Hit | None


def _unrolled(blow: Blow) -> int:
    return (blow.dice + 1) // 2


@question
def ki_infusion(ctx: Context, me: Person, dice: Tally, boost: str, useful: int) -> WhichDice:
    """BE-34: only a die that the boost would carry over can be picked, and only so many of them
    as would count."""
    return WhichDice(
        me,
        "Infuse with Ki?",
        (dice,),
        ("needs_Ki",),
        up_to=min(me.ki_uses, useful),
        verb="Infuse",
        decline="Spend no Ki",
        detail=f"{me.ki_price} Ki a die adds your {boost.title()}, {getattr(me, boost)}.",
        rule="BE-34",
        always=me.foe and me.ki > 0,
    )


@step
def roll_dice(ctx: Context, me: Fighter, blow: Blow, wall: Wall, critical: bool) -> int:
    """Gives how many connect. BE-37: a critical lands half unrolled, and lifts the rest."""
    free = _unrolled(blow) if critical else 0
    stat, lift, boost = blow.boost or blow.kind.boost, 0, 0
    if isinstance(me, Person):
        lift = shown(ctx, me, "klotho") if critical else 0
        boost = 0 if me.is_cut("infusion", blow.kind) else shown(ctx, me, stat)
    if critical:
        rest = f" The rest add Klotho, {lift}." if lift and blow.dice > free else ""
        ctx.tell(f"A critical hit: {free} of {blow.dice} connect unrolled.{rest}", rule="BE-37")
    die = wall_die(wall.height - lift, boost)
    if ctx.lets_pass:
        return free + ctx.count(die, blow.dice - free, "through")
    dice = ctx.tally(die, blow.dice - free)
    through = free + dice.through
    text = f"Against {wall.name} {wall.height}."
    ctx.tell(text, headline=so_many_through(through), rule="BE-28")
    useful = min(dice.needs_Ki, wall.most - through)
    if isinstance(me, Person) and useful > 0:
        (infused,) = ki_infusion(ctx, me, dice, stat, useful)
        if infused.size:
            through += infused.size
            text = f"{me.name} infuses {infused.size}."
            ctx.tell(text, headline=so_many_through(through), rule="BE-34")
            pay_ki(ctx, me, infused.size)
    return through


def aim_at(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> Roll:
    """BE-26: an Attribute against their Defense, with no Skill."""
    assert blow.to_hit is not None
    shown(ctx, target, target.defense_field(blow.kind))
    defense = target.defense_from(blow.kind)
    parts = [blow.to_hit, Modifier(f"{target.name}’s {blow.kind.name} Defense", defense)]
    if blow.kind is PHYSICAL and FULL_DEFENSE.cases(target):
        parts.append(Modifier(FULL_DEFENSE.name, -min(4, defense)))
    tags = blow.tags | {"attack", blow.kind.id}
    sources = blow.sources + openings(target, tags)
    title = f"{blow.name} against {target.name}"
    return weigh(ctx, me, Roll(title, tuple(parts), tags, sources, against=target.id))


def _most_lost(target: Fighter, kind: Kind) -> int:
    """As far as the table knows: a foe's secret Vital limits nothing in the open (BE-R20)."""
    if not target.audience_of(kind.track).everyone:
        return MOST_DICE
    return max(1, target.level(kind)) if target.foe else levels_lost(target, kind, MOST_DICE)


@lru_cache(maxsize=8192)
def _wall_of(target: Fighter, kind: Kind, armor: Armor | None) -> Wall:
    if armor:
        return Wall(f"{armor.name}, Hardness", armor.hardness, 1)
    return Wall(kind.wall.title(), getattr(target, kind.wall), _most_lost(target, kind))


def line_up(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> Attack:
    sore = tuple(scar.name for scar in target.active_scars if mentions(scar.opening, blow.name))
    if sore:
        blow = replace(blow, dice=min(MOST_DICE, blow.dice + len(sore)))
    roll = aim_at(ctx, me, target, blow) if blow.to_hit else None
    return Attack(blow, roll, target.armor_on(blow.zone) if blow.kind is PHYSICAL else None, sore)


@step
def _prepare(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> Attack:
    attack = line_up(ctx, me, target, blow)
    blow, wall = attack.blow, _wall_of(target, blow.kind, attack.armor)
    pool = f"{blow.dice}d10{''.join(f' (+1 for {name})' for name in attack.scars)}"
    known = attack.armor or target.audience_of(blow.kind.wall).everyone
    pool += f" against {wall.name} {wall.height if known else '?'}"
    if attack.roll:
        declare(ctx, attack.roll, f"; then {pool}")
    else:
        ctx.declare(f"{blow.name} against {target.name}", pool, dice=f"{blow.dice}d10")
    _pay(ctx, me, blow)
    return attack


@step
def _pay(ctx: Context, me: Fighter, blow: Blow) -> None:
    spend(ctx, me, blow.name, blow.cost)
    if blow.ki:
        pay_for_gift(ctx, me, blow.ki)


@step
def pay_for_gift(ctx: Context, me: Fighter, ki: int) -> None:
    ctx.add(me, ki=-ki)


@step
def _roll_to_hit(ctx: Context, me: Fighter, roll: Roll) -> Outcome:
    return throw(ctx, me, roll).result


def roll_attack(ctx: Context, me: Fighter, target: Fighter, attack: Attack) -> Hit | None:
    blow, armor = attack.blow, attack.armor
    result = _roll_to_hit(ctx, me, attack.roll) if attack.roll else None
    if result and not result.worth:
        return None
    critical = result is CRITICAL_SUCCESS
    target = ctx.now(target)
    wall = _wall_of(target, blow.kind, armor)
    if not armor:
        shown(ctx, target, blow.kind.wall)
        return Hit(roll_dice(ctx, me, blow, wall, critical))
    past = 0
    if critical and not ctx.rulings(BelowRulings).armor_stops_criticals:
        past = _unrolled(blow)
        wall = wall._replace(most=wall.most + past)
    return Hit(past, dents=roll_dice(ctx, me, blow, wall, critical) > past)


def land(ctx: Context, me: Fighter, target: Fighter, attack: Attack, hit: Hit) -> None:
    blow = attack.blow
    if attack.armor:
        _stop(ctx, target, attack.armor, hit.dents)
    if ctx.telling and (most := _most_lost(target, blow.kind)) < hit.through:
        ctx.tell(f"Only {counted(most, 'Level')} can be lost to this attack.", rule="BE-44")
    suffer(ctx, target, blow.kind, hit.through)
    for id in blow.inflicts:
        _inflict(ctx, me, target, id, blow.venom)


@step
def _inflict(ctx: Context, me: Fighter, target: Fighter, id: str, venom: int) -> None:
    afflict(ctx, target, ctx.game.conditions[id], me, venom)


@step
def _swing(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> Swing:
    attack = _prepare(ctx, me, target, blow)
    if (hit := roll_attack(ctx, me, target, attack)) is None:
        return Swing(MISS, target, attack, None)
    target = ctx.now(target)
    levels = min(hit.through, _most_lost(target, blow.kind))
    return Swing(DENTED if hit.dents and not levels else LEVELS[levels], target, attack, hit)


def strike(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> None:
    """Settles on the Levels that it costs, before any are preserved."""
    swing = ctx.settle_by(lambda swing: swing.outcome, _swing, me, target, blow)
    if swing.hit:
        land(ctx, me, swing.target, swing.attack, swing.hit)


def pick_off(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> None:
    """BE-40: a called shot at a strap or a weapon meets no Zone and no Soak, so it rolls no
    dice. What it achieves is the GM's call."""
    roll = aim_at(ctx, me, target, blow) if blow.to_hit else None
    if roll:
        declare(ctx, roll)
    else:
        ctx.declare(f"{blow.name} against {target.name}", "No roll is needed")
    _pay(ctx, me, blow)
    hit = roll is None or throw(ctx, me, roll).result.worth
    ctx.settle((ON_THE_MARK if hit else MISS).key)


@step
def _stop(ctx: Context, target: Fighter, armor: Armor, beaten: bool) -> None:
    """BE-39."""
    if not beaten:
        ctx.tell(f"{armor.name} turns it aside.", rule="BE-39")
        return
    now = keyed(ctx.now(target).armor, armor.key)
    breaks = ", and breaks" if now and now.levels == 1 else ""
    ctx.tell(headline=f"{armor.name} takes the hit{breaks}", rule="BE-39")
    change_item(ctx, target, "armor", armor, lambda now: now.plus(levels=-1))
