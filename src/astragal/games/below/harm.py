"""Losing and regaining Levels: the stop at 0, Preserve, and what waits at each end of a Vital."""

from functools import cache
from typing import Annotated

from astragal.games.below.afflictions import Everyone, afflict, shake_focus
from astragal.games.below.conditions import FLUSTERED, GRABBED, MENDED, UNSTOPPABLE
from astragal.games.below.rolling import shown
from astragal.games.below.scars import add_scar, close_crossing, leave_mark, scar_for_depth
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.terms import KINDS, MENTAL, PHYSICAL, SOCIAL, VITALS, Kind
from astragal.rules import (
    Choice,
    Context,
    Die,
    Effect,
    HowMany,
    Number,
    Refusal,
    action,
    counted,
    end_effects,
    question,
    step,
)

AT_ZERO = {SOCIAL: ("Flustered", "BE-66"), MENTAL: ("Overwhelmed", "BE-68")}
BELOW_ZERO = {
    PHYSICAL: ("Dying", "BE-45"),
    SOCIAL: ("Humiliated", "BE-67"),
    MENTAL: ("Shattered", "BE-69"),
}


@cache
def wall_die(wall: int, boost: int = 0) -> Die:
    """BE-28: a die must be strictly over the wall. `boost` is what Ki would add."""
    stopped = min(10, max(0, wall))
    too_low = min(10, max(0, wall - boost))
    return Die(
        10, lit=("through",), stopped=too_low, needs_Ki=stopped - too_low, through=10 - stopped
    )


def so_many_through(count: int) -> str:
    return f"{count or 'None'} through"


@step
def dice_over(ctx: Context, count: int, wall: int, called: str, rule: str) -> int:
    """A pool that Ki cannot lift (BE-R6)."""
    through = ctx.count(wall_die(wall), count, "through")
    ctx.tell(f"Against {called} {wall}.", headline=so_many_through(through), rule=rule)
    return through


def levels_lost(who: Fighter, kind: Kind, through: int) -> int:
    """BE-44: one attack stops at 0, and from there takes 1 at most, until the track ends."""
    level = who.level(kind)
    return min(through, max(1, level), level - who.lowest(kind))


def pay_ki(ctx: Context, who: Person, uses: int = 1) -> None:
    who = ctx.now(who)
    if uses > who.ki_uses:
        raise Refusal(f"Ki is {who.ki}; that needs {uses * who.ki_price}.")
    ctx.add(who, ki=-uses * who.ki_price)


@question.passing(0)
def preserve(ctx: Context, who: Person, kind: Kind, through: int) -> HowMany:
    """BE-35."""
    lost = levels_lost(who, kind, through)
    return HowMany(
        who,
        f"Spend Ki to preserve {kind.vital}?",
        0,
        min(lost, who.ki_uses),
        0,
        detail=f"{kind.vital} is {who.level(kind)}, and you stand to lose {lost}. "
        f"Keep how many, at {who.ki_price} Ki each?".replace("-", "−"),
        rule="BE-35",
        wants="either",
        always=who.foe and who.ki > 0,
    )


def _with_level(who: Fighter, kind: Kind, level: int) -> Fighter:
    was, who = who.level(kind), who.having(**{kind.track: level})
    if isinstance(who, Person):
        if kind is MENTAL and level != was:
            who = who.having(scars=tuple(scar for scar in who.scars if not scar.passing))
        if max(was, level) > 0:
            who = close_crossing(who, kind)
    return who


def set_level(ctx: Context, who: Fighter, kind: Kind, level: int) -> Fighter:
    return ctx.change(who, lambda now: _with_level(now, kind, min(level, now.full(kind))))


def suffer(ctx: Context, who: Fighter, kind: Kind, through: int) -> None:
    """Take one attack's connecting dice, in the order of BE-R10."""
    if through and _lose_levels(ctx, who, kind, through):
        let_go(ctx, who)


@step
def _lose_levels(ctx: Context, who: Fighter, kind: Kind, through: int) -> bool:
    """Gives whether they drop."""
    saved = 0
    if isinstance(who, Person) and (saved := preserve(ctx, who, kind, through)):
        ctx.tell(f"{who.name} preserves {counted(saved, 'Level')}.", rule="BE-35")
        pay_ki(ctx, who, saved)
    who = ctx.now(who)
    if (lost := levels_lost(who, kind, through) - saved) <= 0:
        return False
    who = set_level(ctx, who, kind, who.level(kind) - lost)
    drops = who.level(kind) <= 0 and _fall(ctx, who, kind)
    if kind is PHYSICAL:
        shake_focus(ctx, ctx.now(who))
    return drops


def _announce(ctx: Context, who: Fighter, state: str, rule: str, text: str = "") -> None:
    ctx.flag(state[0].upper() + state[1:])
    ctx.tell(text, headline=f"{who.name} is {state}", tone="bad", rule=rule)


def _fall(ctx: Context, who: Fighter, kind: Kind) -> bool:
    if isinstance(who, Person) and who.level(kind) < 0:
        shown(ctx, who, kind.size)  # everyone will see whether that was the floor
    if not (isinstance(who, Person) and who.named):
        _announce(ctx, who, "out", "BE-47", "The GM says what becomes of them.")
        ctx.set(who, status="away")
        return True
    if who.level(kind) == 0:
        _reach_zero(ctx, who, kind)
        return kind is PHYSICAL and not who.has(UNSTOPPABLE.id)
    if who.level(kind) > who.lowest(kind):
        _announce(ctx, who, *BELOW_ZERO[kind])
        scar_for_depth(ctx, who, kind)
        return False
    _reach_the_floor(ctx, who, kind)
    return kind is PHYSICAL


def let_go(ctx: Context, holder: Fighter) -> None:
    """BE-R12: a holder who drops holds no one."""

    def held(effect: Effect) -> bool:
        return effect.kind == GRABBED.id and effect.source == holder.id

    for each in ctx.all(Fighter):
        if each.effects and each.present and any(map(held, each.effects)):
            end_effects(ctx, each, held)


def _reach_zero(ctx: Context, who: Person, kind: Kind) -> None:
    if kind is not PHYSICAL:
        _announce(ctx, who, *AT_ZERO[kind])
        _lose_composure(ctx, who, kind)
    else:
        _announce(ctx, who, "still standing at 0" if who.has(UNSTOPPABLE.id) else "down", "BE-45")
    if not (kind is PHYSICAL and MENDED.cases(who)):
        leave_mark(ctx, who, kind)


def _lose_composure(ctx: Context, who: Person, kind: Kind) -> None:
    if kind is SOCIAL:
        afflict(ctx, who, FLUSTERED)
    else:
        add_scar(ctx, who, MENTAL, passing=True)


def _reach_the_floor(ctx: Context, who: Person, kind: Kind) -> None:
    if kind is PHYSICAL:
        _announce(ctx, who, "dead", "BE-45")
        ctx.set(who, status="dead")
        return
    scar_for_depth(ctx, who, kind)
    cost = ", at the cost of 1 Sanity" * (kind is SOCIAL)
    text = f"{kind.vital} has hit its floor, and resets to 0{cost}."
    _announce(ctx, who, f"{AT_ZERO[kind][0]} again", "BE-51" if cost else "BE-52", text)
    set_level(ctx, who, kind, 0)
    _lose_composure(ctx, who, kind)
    if kind is SOCIAL:
        suffer(ctx, who, MENTAL, 1)


@action(
    "Take Levels",
    "As one attack that has got past the wall.",
    by="gm",
    rules=("BE-35", "BE-44", "BE-47"),
    icon="drop",
)
def take_levels(
    ctx: Context,
    *,
    who: Everyone,
    vital: Annotated[str, Choice("Vital", VITALS)] = "physical",
    levels: Annotated[int, Number("Levels", 1, 15)] = 1,
) -> None:
    for each in who:
        ctx.start(levels_taken, each, vital=vital, levels=levels)


@action("", by="rules")
def levels_taken(
    ctx: Context,
    me: Fighter,
    *,
    vital: Annotated[str, Choice("Vital", VITALS)],
    levels: Annotated[int, Number("Levels", 1, 15)],
) -> None:
    ctx.tell(f"{me.name} is hit for {counted(levels, 'Level')} of {VITALS[vital]}.", rule="BE-44")
    suffer(ctx, me, KINDS[vital], levels)
