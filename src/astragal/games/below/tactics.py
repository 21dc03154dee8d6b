"""How a simulated fight goes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, TypeVar, cast

from astragal.games.below import conditions as c
from astragal.games.below.aiming import approaches, as_chosen, physical_approaches
from astragal.games.below.attacks import weapon_blow, weapons
from astragal.games.below.care import recover, stanch
from astragal.games.below.fights import initiative_order
from astragal.games.below.harm import levels_lost, preserve, wall_die
from astragal.games.below.hazards import NO_AIR
from astragal.games.below.maneuvers import STANCES, stand_up
from astragal.games.below.powers import gift_blow, plain_attack
from astragal.games.below.sheet import Creature, Fighter, Person
from astragal.games.below.striking import (
    Attack,
    Blow,
    ki_infusion,
    land,
    line_up,
    pay_for_gift,
    roll_attack,
)
from astragal.games.below.terms import KINDS, PHYSICAL, ROUND, SOCIAL, SUB_STATS
from astragal.games.below.turns import NORMAL, SLOW, Place, helpless, place_id, place_of, turn_begun
from astragal.rules import (
    FALLEN,
    Asking,
    Combat,
    Context,
    Effect,
    Field,
    Moves,
    Reader,
    Record,
    Refusal,
    Turn,
    change_item,
    end_of,
    first_round,
    rivals,
    step,
    the_one,
    then,
    this_round,
)

T = TypeVar("T")

FRAY = "simulated-fray"
KI = {"spend": "Spend it freely", "save": "Only to stay standing", "none": "Spend none"}
_KI_STATED = {
    "spend": "Ki goes on Gifts, on infusing every die that it would carry over, and on preserving "
    "a Level that would leave them at 0 or below.",
    "save": "Ki goes only on preserving a Level that would leave them at 0 or below.",
    "none": "No one spends Ki.",
}
_MANEUVERS = {*STANCES, c.STUDYING.id}
_ROLLED_IN_THE_OPEN = (*SUB_STATS, "attack", "defense", "dice")
_PLAIN = Place(declared=NORMAL)


class Fray(Record, frozen=True, kw_only=True):
    """Stands for the table's board, on which no two rounds are alike. `order` is by Initiative,
    and `slow` are those who have a Slow attack. Only they ever have a `Place`, from declaring it
    until their turn, so that a wound can distract them."""

    id: str = FRAY
    order: tuple[str, ...] = ()
    slow: tuple[str, ...] = ()


class BelowTactics(Combat, frozen=True, kw_only=True):
    ki: Annotated[str, Field("Ki", choices=KI)] = "spend"

    def stated(self) -> list[str]:
        return [
            *super().stated(),
            "In Initiative order, everyone takes two Normal actions, or a Slow attack that is "
            "worth more. They get up if Prone and put themselves out if on fire. Otherwise they "
            "use the weapon or Gift that promises most, with their best Element.",
            _KI_STATED[self.ki],
            "A side loses when all of it is unconscious, Shattered or out as a round ends. No one "
            "strikes or tends the fallen, but they can bleed or burn to death.",
            "Left out: Fate Tokens, Social attacks, healing, stopping Bleeding, grabs and escapes, "
            "stances, Aim, bumps, range, cover, weather and running away.",
        ]

    def begin(self, ctx: Context) -> Moves:
        return _begin(ctx, self)

    def round(self, ctx: Context) -> Moves:
        fray = ctx.read(Fray, FRAY)
        declaring = [then(_declare, self, id) for id in fray.slow]
        return [*declaring, then(_next_turn, self, fray.order), then(_close_round, self)]

    def fallen(self, world: Reader, who: str) -> str:
        return _fallen(world.read(Fighter, who))

    def answer(self, ctx: Context, asking: Asking[T]) -> T:
        if asking.build is ki_infusion.build and self.ki == "spend":
            return asking.question(ctx).values()[-1]
        if asking.build is preserve.build and self.ki != "none":
            who, kind, through = asking.args
            who = ctx.now(who)
            drops = levels_lost(who, kind, through) >= max(1, who.level(kind))
            return cast(T, int(drops and who.ki_uses > 0))
        return super().answer(ctx, asking)


@lru_cache(maxsize=16384)
def _fallen(who: Fighter) -> str:
    if who.status in FALLEN:
        return who.status.title()
    if not (isinstance(who, Person) and who.named):
        if min(map(who.level, KINDS.values())) <= 0:
            return "Out"
    elif who.health_levels <= who.lowest_health:
        return "Dead"
    if not helpless(None, who):
        return ""
    return next(each.name for each in (c.DYING, c.UNCONSCIOUS, c.SHATTERED) if who.has(each.id))


@lru_cache(maxsize=16384)
def _stand_in(who: Fighter) -> Fighter | None:
    """With the same Conditions and the same attacks, but no count of Levels or Ki, so that an
    attack is planned once whatever the wounds. Rules read those afresh. None for the fallen."""
    if _fallen(who):
        return None
    tracks = {kind.track: max(-1, min(1, who.level(kind))) for kind in KINDS.values()}
    if isinstance(who, Person):
        dearest = max([gift.ki + who.ki_price - 1 for gift in who.gifts if gift.dice], default=0)
        tracks["ki"] = min(who.ki, dearest)
    return the_one(who.having(**tracks))


# Before the first round


@step
def _begin(ctx: Context, tactics: BelowTactics) -> Moves:
    """A round that is under way starts again, with the same Initiative."""
    fighters = [ctx.change(ctx.read(Fighter, id), _readied) for id in tactics.everyone]
    placed = tuple((place.order, who.id) for who in fighters if (place := place_of(ctx, who)))
    count = len(ctx.all(Place)) if this_round(ctx) else 0
    for record in filter(None, (this_round(ctx), *ctx.all(Place))):
        ctx.remove(record)
    first_round(ctx, map(Turn.of, fighters))
    for who in fighters if tactics.ki != "none" else ():
        for state in (c.SHATTERED, c.OVERWHELMED):
            if isinstance(who, Person) and who.named and who.ki_uses and who.has(state.id):
                ctx.start(recover, who, condition=state.id)
    ctx.create(Fray(slow=tuple(who.id for who in fighters if _has_a_slow_attack(who))))
    newcomers = tuple(who for who in fighters if who.id not in [id for _, id in placed])
    return (then(_roll_initiative, newcomers, placed, count),)


def _readied(who: Fighter) -> Fighter:
    """Whatever would only tell equal states apart is settled now: the numbers that rolls reveal,
    and the Tokens that Lucky Numbers bring."""
    who = who.revealing(*_ROLLED_IN_THE_OPEN).having(
        hidden=False,
        status=who.status if who.status in FALLEN or _fallen(who) == "Out" else "present",
        effects=tuple(effect for effect in who.effects if effect.kind not in _MANEUVERS),
    )
    return who.having(tokens=who.most_tokens) if isinstance(who, Person) else who


def _has_a_slow_attack(who: Fighter) -> bool:
    means = *getattr(who, "weapons", ()), *getattr(who, "gifts", ())
    return any(each.dice and each.cost == "slow" for each in means)


def _roll_initiative(
    ctx: Context,
    fighters: tuple[Fighter, ...],
    placed: tuple[tuple[tuple[int, ...], str], ...],
    count: int,
) -> None:
    rolled = [(order, who.id) for who, order in initiative_order(ctx, fighters, count)]
    ctx.set(ctx.read(Fray, FRAY), order=tuple([id for _, id in sorted([*placed, *rolled])]))


# A round


def _declare(ctx: Context, tactics: BelowTactics, id: str) -> None:
    other = tactics.opponent(ctx, id)
    me, target = (_stand_in(ctx.read(Fighter, each)) for each in (id, other or id))
    if other and me and target and _worth_going_slow(ctx, me, target, tactics.ki):
        ctx.create(Place(id=place_id(ctx, me), scene=ctx.scene, order=(0,), declared=SLOW))


@step
def _worth_going_slow(ctx: Context, me: Fighter, target: Fighter, ki: str) -> bool:
    if any(each.cases(me) for each in (c.STAGGERED, c.PRONE, c.ON_FIRE)):
        return False
    return _best(_attacks(ctx, me, target, ki), target, 2).blow.cost == "slow"


def _next_turn(ctx: Context, tactics: BelowTactics, waiting: tuple[str, ...]) -> Moves:
    me = ctx.read(Fighter, waiting[0])
    if _is_plain(me):
        moves, rest = _act(ctx, tactics, me.id, _PLAIN) or (), waiting[1:]
    else:
        me, place = _who_is_up(ctx, waiting)
        if place is not _PLAIN:
            ctx.remove(place)
        ctx.change(me, turn_begun)
        moves = then(_act, tactics, me.id, place), then(_end_turn, me.id)
        rest = tuple([id for id in waiting if id != me.id])
    return (*moves, then(_next_turn, tactics, rest)) if rest else moves


@lru_cache(maxsize=16384)
def _is_plain(who: Fighter) -> bool:
    """Whether they are sure to be in the Normal bracket, with nothing that their turn ends."""
    timed = any(effect.ends in (c.THIS_TURN, c.NEXT_TURN) for effect in who.effects)
    return not (timed or _PLAIN.staggered(who) or _has_a_slow_attack(who))


def _who_is_up(world: Reader, waiting: tuple[str, ...]) -> tuple[Fighter, Place]:
    """The first who is in the Normal bracket, or else the first of the Slow."""
    for id in (*waiting, waiting[0]):
        who = world.read(Fighter, id)
        place = world.find(Place, place_id(world, who)) or _PLAIN
        if place.bracket(who) == NORMAL:
            break
    return who, place


def _end_turn(ctx: Context, id: str) -> None:
    end_of(ctx, c.THIS_TURN, ctx.read(Fighter, id))


def _close_round(ctx: Context, tactics: BelowTactics) -> Moves:
    return [then(_take_the_toll, id) for id in tactics.everyone if ctx.read(Fighter, id).effects]


@step
def _take_the_toll(ctx: Context, id: str) -> None:
    """The clock stands still, so a lack of air grows older instead."""
    who = ctx.read(Fighter, id)
    for effect in who.effects:
        condition = ctx.game.conditions.get(effect.kind)
        if condition and condition.tick and condition.period == ROUND and ctx.now(who).present:
            if condition is NO_AIR:
                change_item(ctx, who, "effects", effect, _a_round_older)
                effect = _a_round_older(effect)
            condition.tick(ctx, ctx.now(who), effect)
    end_of(ctx, "round", who)


def _a_round_older(effect: Effect) -> Effect:
    return effect.having(since=effect.since - ROUND)


# An action


def _act(ctx: Context, tactics: BelowTactics, id: str, place: Place) -> Moves:
    if me := _stand_in(ctx.read(Fighter, id)):
        for other in rivals(tactics, id):
            if target := _stand_in(ctx.read(Fighter, other)):
                return _plan(ctx, tactics, me, target, place)
    return None


@step
def _plan(ctx: Context, tactics: BelowTactics, me: Fighter, target: Fighter, place: Place) -> Moves:
    """An attack that takes no action is made once, as the turn begins."""
    if c.PRONE.cases(me) or c.ON_FIRE.cases(me):
        move, cost = then(_look_after_oneself, me.id), "one"
    else:
        attacks = [
            a
            for a in _attacks(ctx, me, target, tactics.ki)
            if not place.cannot_pay(me, a.blow.cost)
        ]
        free = [a for a in attacks if a.blow.cost == "free"]
        rest = [a for a in attacks if a not in free]
        attack = _best(free if free and not place.begun else rest, target, place.actions(me))
        move, cost = then(_attack, me, target, attack), attack.blow.cost
    place = place.paying(cost).having(begun=True)
    return (move,) if place.is_spent(me) else (move, then(_act, tactics, me.id, place))


def _look_after_oneself(ctx: Context, id: str) -> None:
    me = ctx.read(Fighter, id)
    if c.PRONE.cases(me):
        ctx.start(stand_up, me)
    else:
        ctx.start(stanch, me, who=id)


@step
def _attacks(ctx: Context, me: Fighter, target: Fighter, ki: str) -> tuple[Attack, ...]:
    blows = (
        b for b in _blows(ctx, me, target) if b.kind is not SOCIAL and (ki == "spend" or not b.ki)
    )
    return tuple(line_up(ctx, me, target, as_chosen(blow, None, (), 1)) for blow in blows)


def _blows(ctx: Context, me: Fighter, target: Fighter) -> Iterator[Blow]:
    physical = other = ""
    if isinstance(me, Person):
        physical, other = (
            max(ways(ctx, me), key=me.element) for ways in (physical_approaches, approaches)
        )
        yield from (weapon_blow(ctx, me, each, physical, 1) for each in weapons(ctx, me).values())
        gifts = me.gifts
    else:
        assert isinstance(me, Creature)
        gifts = plain_attack(ctx, me), *me.gifts
    for gift in gifts:
        if gift.dice:
            with suppress(Refusal):  # for lack of Ki, or of a sense
                yield gift_blow(
                    ctx, me, gift, target, physical if gift.kind == PHYSICAL.id else other
                )


def _best(attacks: Sequence[Attack], target: Fighter, actions: int) -> Attack:
    """By a rough guess at the share of the target's Vital that each takes for an action. A point
    of the target number is worth 5%, and a Condition that they lack is worth a Level."""

    def promise(attack: Attack) -> float:
        blow, roll = attack.blow, attack.roll
        chance = max(1, min(20, roll.target - 1)) / 20 if roll else 1
        over = wall_die(getattr(target, blow.kind.wall)).classes["through"] / 10
        levels = blow.dice * max(over, 0.01) + sum(not target.has(id) for id in blow.inflicts)
        return chance * levels / target.full(blow.kind) / (1 if blow.cost == "one" else actions)

    return max(attacks, key=promise)


def _attack(ctx: Context, me: Fighter, target: Fighter, attack: Attack) -> None:
    if attack.blow.ki:
        pay_for_gift(ctx, me, attack.blow.ki)
    if hit := roll_attack(ctx, me, target, attack):
        land(ctx, me, target, attack, hit)
