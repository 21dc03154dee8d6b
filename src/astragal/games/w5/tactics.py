"""How a simulated fight goes."""

from functools import lru_cache
from operator import not_
from typing import Annotated, TypeVar, cast

from msgspec.structs import replace

from astragal.games.w5.attacks import Side, outcome_of, trade_blows
from astragal.games.w5.conflicts import AMBUSH, locked_with, rank_of, start_of_turn
from astragal.games.w5.contests import clash
from astragal.games.w5.damage import EXPOSED, Blow, keep_burning, marks_from
from astragal.games.w5.defenses import arms, can_answer, guard, having_faced, wielding
from astragal.games.w5.delirium import be_seen
from astragal.games.w5.forms import FORMS
from astragal.games.w5.items import HARMS, THROWN, Weapon
from astragal.games.w5.pools import Pool, build_pool
from astragal.games.w5.regeneration import CHECKS, REGENERATED, regenerate
from astragal.games.w5.rolling import Hand, willpower_reroll
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.shifting import shift
from astragal.games.w5.traits import EVERY_SKILL
from astragal.games.w5.turns import DOWN, FRENZY, KILLED, SHIFTED, helpless, standing
from astragal.rules import (
    FALLEN,
    Action,
    Asking,
    Combat,
    Context,
    Field,
    Modifier,
    Moves,
    Reader,
    Record,
    Tally,
    Turn,
    WhichDice,
    end_of,
    first_round,
    opponents,
    step,
    the_one,
    then,
    this_round,
)

T = TypeVar("T")
Plan = tuple[str, str, Weapon]
"""Who attacks, whom, and with what."""
Plans = tuple[Plan, ...]
Rank = tuple[int, ...]

FRAY, STAY = "simulated-fray", "stay"
SHAPES = {key: f"Take {FORMS[key].name}" for key in ("crinos", "hispo", "glabro")} | {
    STAY: "Stay as they are"
}
WILLPOWER = {"save": "Save it to hold back frenzy", "reroll": "Reroll failed dice"}
_LASTING = {each.id for each in (FRENZY, DOWN, EXPOSED)}
_OF_THIS_TURN = {each.id for each in (AMBUSH, SHIFTED, REGENERATED, KILLED)}


class Fray(Record, frozen=True, kw_only=True):
    """What one turn leaves to the next. The table keeps this on its sheets, with each turn's
    number, so that no two turns there are ever alike."""

    id: str = FRAY
    begun: bool = False
    locked: frozenset[tuple[str, str]] = frozenset()


_OPENING = Fray()


class W5Tactics(Combat, frozen=True, kw_only=True):
    form: Annotated[str, Field("Forms", choices=SHAPES)] = "crinos"
    willpower: Annotated[str, Field("Willpower", choices=WILLPOWER)] = "save"

    round_name = "turn"

    def stated(self) -> list[str]:
        forms = "Garou stay in the form that they have now."
        if self.form != STAY:
            forms = f"Garou shift to {FORMS[self.form].name} at once, even on their last Rage."
        rerolls = "No one rerolls."
        if self.willpower == "reroll":
            rerolls = "While a box is unmarked, they also reroll any three failed dice."
        return [
            *super().stated(),
            f"{forms} They regenerate when that cannot lose them the wolf, or when unconscious.",
            f"In Crinos they spend Willpower to hold back frenzy. {rerolls}",
            "Everyone attacks with the weapon that promises most, in the usual order. Two who go "
            "for each other, both at range or both close, make one roll. Any other attack meets "
            "a defense, from limited cover.",
            "A side loses when all of it is down as a turn ends. No one strikes the fallen, so a "
            "Garou who could be finished off is only counted unconscious.",
            "Left out: Gifts, specialties, armor, holds, split pools, new Rage from provocation, "
            "the Delirium, running away, and what a frenzy does once the foes are down.",
        ]

    def begin(self, ctx: Context) -> None:
        _begin(ctx, self.everyone)

    def round(self, ctx: Context) -> Moves:
        living = [
            who.id for who in ctx.read_each(Fighter, self.everyone) if who.status not in FALLEN
        ]
        return _turn(self, ctx.read(Fray, FRAY).begun, *living)

    def fallen(self, world: Reader, who: str) -> str:
        return _fallen(world.read(Fighter, who))

    def answer(self, ctx: Context, asking: Asking[T]) -> T:
        if asking.build is willpower_reroll.build and self.willpower == "reroll":
            return cast(T, _failed_dice(cast(WhichDice, asking.question(ctx))))
        return super().answer(ctx, asking)


@lru_cache(maxsize=8192)
def _fallen(who: Fighter) -> str:
    if not helpless(None, who):
        return ""
    if who.status in FALLEN:
        return who.status.title()
    return "Unconscious" if who.unconscious else "Down"


def _failed_dice(question: WhichDice) -> tuple[Tally, ...]:
    """As many as may be rerolled, or none. Ordinary dice go first."""
    assert isinstance(question.to, Fighter)
    wanted, picked = question.up_to, []
    if not question.to.willpower_left or sum(pool.failure for pool in question.pools) < wanted:
        return question.default_value()
    for pool in question.pools:
        count = min(wanted, pool.failure)
        wanted -= count
        picked.append(pool.die.tally(tuple(count * (c == "failure") for c in pool.die.classes)))
    return tuple(picked)


@step
def _begin(ctx: Context, everyone: tuple[str, ...]) -> None:
    """A turn that is under way starts again. The board then stays as it is, and whatever would
    only tell equal states apart is settled now: secrets, witnesses and the count of contests."""
    fighters, conflict = [ctx.read(Fighter, id) for id in everyone], this_round(ctx)
    locked = [(who.id, id) for who in fighters for id in locked_with(ctx, who)]
    kept = _LASTING | _OF_THIS_TURN if conflict else _LASTING
    for who in fighters:
        ctx.set(
            who,
            hidden=False,
            status=who.status if who.status in FALLEN else "present",
            revealed=who.revealing("physical", *EVERY_SKILL).revealed,
            effects=tuple(effect for effect in who.effects if effect.kind in kept),
        )
    for record in filter(None, (conflict, standing(ctx))):
        ctx.remove(record)
    first_round(ctx, map(Turn.of, fighters))
    be_seen(ctx)
    ctx.create(Fray(locked=frozenset(locked)))


@lru_cache(maxsize=1024)
def _turn(tactics: W5Tactics, begun: bool, *living: str) -> Moves:
    return *[then(_upkeep, id, begun, tactics.form) for id in living], then(_declare, tactics)


@step
def _upkeep(ctx: Context, id: str, begun: bool, form: str) -> None:
    """W5-R9."""
    me = ctx.read(Fighter, id)
    if begun:
        end_of(ctx, "turn", me)
        for exposure in EXPOSED.cases(me):
            keep_burning(ctx, me, exposure)
    if not isinstance(me, Garou) or not ctx.now(me).present:
        return
    if begun:
        start_of_turn(ctx, me, me.has(KILLED.id))
    me = ctx.now(me)
    if form not in (STAY, me.form) and me.rage and _may(ctx, me, shift):
        ctx.start(shift, me, form=form)
        me = ctx.now(me)
    if (kind := _wound_to_heal(me)) and _may(ctx, me, regenerate):
        ctx.start(regenerate, me, kind=kind)
    REGENERATED.end(ctx, me)


def _may(world: Reader, me: Garou, action: Action) -> bool:
    return not (action.unavailable and action.unavailable(world, me))


def _wound_to_heal(me: Garou) -> str | None:
    if me.unconscious:
        return "aggravated"
    safe = (kind for kind, checks in CHECKS.items() if me.rage > checks)
    return next((kind for kind in safe if getattr(me, f"health_{kind}")), None)


def _declare(ctx: Context, tactics: W5Tactics) -> Moves:
    locked, ranks = ctx.read(Fray, FRAY).locked, {}
    stands = map(not_, map(_fallen, ctx.read_each(Fighter, tactics.everyone)))
    for me, target in opponents(tactics, *stands).items():
        weapon, apart, close = _best_weapon(ctx, me, _what_hurts(ctx, target))
        ranks[me, target, weapon] = close if (me, target) in locked else apart
    return [then(_act, tactics, tuple(sorted(ranks, key=ranks.__getitem__)), ())]


def _act(ctx: Context, tactics: W5Tactics, plans: Plans, made: Plans) -> Moves:
    """The next attack of the turn, after those already `made`."""
    plan = None
    while plans and not plan:
        plan, plans = _revised(ctx, tactics, plans[0]), plans[1:]
    if not plan:
        ctx.change(_OPENING, lambda _: _left_by(made))
        return None
    me, target, weapon = plan
    for place, theirs in enumerate(plans):
        if theirs[0] == target:
            reply = _revised(ctx, tactics, theirs)
            if reply and reply[1] == me and can_answer(reply[2], weapon.ranged):
                opponent = _armed(ctx, target, reply[2], tactics.willpower)
                plans = plans[:place] + plans[place + 1 :]
                break
    else:
        faced = [
            one if other == target else other for one, other, _ in made if target in (one, other)
        ]
        more = having_faced(list(dict.fromkeys(faced)), me)
        opponent = _guarding(ctx, target, weapon.ranged, more, tactics.willpower)
    actor = _armed(ctx, me, weapon, tactics.willpower)
    return [then(_exchange, actor, opponent), then(_act, tactics, plans, (*made, plan))]


def _revised(ctx: Context, tactics: W5Tactics, plan: Plan) -> Plan | None:
    """Whoever's target has fallen picks another."""
    me, target, _ = plan
    if _fallen(ctx.read(Fighter, me)):
        return None
    if not _fallen(ctx.read(Fighter, target)):
        return plan
    other = tactics.opponent(ctx, me)
    return (me, other, _best_weapon(ctx, me, _what_hurts(ctx, other))[0]) if other else None


@lru_cache(maxsize=4096)
def _left_by(made: Plans) -> Fray:
    close = [(me, target) for me, target, weapon in made if not weapon.ranged]
    return Fray(begun=True, locked=frozenset(close + [(b, a) for a, b in close]))


@step
def _what_hurts(ctx: Context, id: str) -> frozenset[str]:
    """The kinds of harm that are Aggravated to them."""
    who = ctx.read(Fighter, id)
    return frozenset(harm for harm in HARMS if marks_from(ctx, who, Blow(1, harm))[1])


@step
def _best_weapon(ctx: Context, id: str, grievous: frozenset[str]) -> tuple[Weapon, Rank, Rank]:
    """With its place in the order when apart from the target, and when locked with them.

    A die is worth half a point of damage. Aggravated is worth four times Superficial, which is
    halved and has to fill a track twice over.
    """
    me = ctx.read(Fighter, id)

    def promise(weapon: Weapon) -> int:
        damage = build_pool(ctx, me, wielding(weapon)).size + 2 * weapon.damage
        return damage * (4 if weapon.harm in grievous else 1)

    weapon = max((weapon for weapon in arms(ctx, me) if weapon.key != THROWN.key), key=promise)
    return weapon, rank_of(ctx, me, weapon, False), rank_of(ctx, me, weapon, True)


@step
def _armed(ctx: Context, id: str, weapon: Weapon, willpower: str) -> Side:
    pool = build_pool(ctx, ctx.read(Fighter, id), wielding(weapon))
    return Side.armed(_hand(pool, willpower), weapon)


@step
def _guarding(
    ctx: Context, id: str, ranged: bool, more: tuple[Modifier, ...], willpower: str
) -> Side:
    return Side(_hand(guard(ctx, ctx.read(Fighter, id), ranged, "limited", more), willpower))


def _hand(pool: Pool, willpower: str) -> Hand:
    """Rules read the holder afresh, so a blank sheet can stand for them, and equal dice are
    then one hand whatever their wounds."""
    hand = pool.hand
    who = _blank(type(hand.who), hand.who.id)
    return the_one(replace(hand, who=who, reroll=hand.reroll and willpower == "reroll"))


@lru_cache(maxsize=256)
def _blank(kind: type[Fighter], id: str) -> Fighter:
    return kind(id=id)


def _exchange(ctx: Context, ours: Side, theirs: Side) -> None:
    fought = clash(ctx, ours.hand, theirs.hand)
    trade_blows(ctx, ours, theirs, outcome_of(fought, theirs.blow is not None), fought.lead)
