"""What a place does to those who stay in it. Each hazard is a condition that ticks."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from astragal.games.mommyship.armor import through_proofing
from astragal.games.mommyship.checks import NamedSkill, Roll, if_held, passes
from astragal.games.mommyship.death import die, knock_out
from astragal.games.mommyship.edges import with_edge
from astragal.games.mommyship.oxygen import (
    HARD_AT_WORK,
    NO_OXYGEN,
    SUIT_AIR,
    TOXIC_AIR,
    breathes,
    draw_breath,
    has_a_filter,
)
from astragal.games.mommyship.rolling import roll_dice
from astragal.games.mommyship.sheet import SAVES, STATS, Crew, Everyone
from astragal.games.mommyship.species import is_immune
from astragal.games.mommyship.stress import losing
from astragal.games.mommyship.turns import (
    ROUND,
    STRAINING,
    UNCONSCIOUS,
    has_fallen,
    is_aware,
    round_end,
)
from astragal.games.mommyship.wounds import can_suffer, hurt
from astragal.rules import (
    DAY,
    HOUR,
    WEEK,
    Choice,
    Condition,
    Context,
    Effect,
    Number,
    Reader,
    action,
    counted,
    end_effects,
    replacing,
    time_now,
)


def _hindering(id: str, name: str, text: str, rule: str) -> Condition:
    return with_edge(Condition(id, name, text, rule=rule), "disadvantage", "all")


CORROSIVE_AIR = Condition("corrosive_air", "Corrosive air", "That much a round.", rule="MS-38")
RADIATION = Condition(
    "radiation", "Radiation", "At 2 it saps everything. At 3 it can kill.", rule="MS-46"
)
ANTIRAD = Condition("antirad", "Antirad", "Radiation counts one level lower.", rule="MS-R19")
LETHAL_DOSE = Condition("lethal_dose", "Lethal dose", "Dead when time runs out.", rule="MS-46")
COLD = Condition("cold", "Extreme cold", "An hourly Body Save, or succumb.", rule="MS-48")
HEAT = Condition("heat", "Extreme heat", "An hourly Body Save, or succumb.", rule="MS-48")
ON_THE_MOVE = Condition(
    "on_the_move", "No rest", "After 12 hours, an hourly Body Save.", rule="MS-41"
)
EXHAUSTED = _hindering("exhausted", "Exhausted", "[−] on all until 8 hours’ rest.", "MS-41")
NO_FOOD = Condition("no_food", "No food", "Starving when time runs out.", rule="MS-42")
STARVING = _hindering("starving", "Starving", "[−] on all. Dead when time runs out.", "MS-42")
THIRSTY = _hindering(
    "thirsty", "Scarce water", "[−] on all. Exertion takes a Body Save, or you faint.", "MS-42"
)


def _body_save(hazard: Effect) -> Roll:
    """A hazard is `on` the Skill that helps against it, if any."""
    return Roll("body", hazard.on or None)


def _succumbs(ctx: Context, me: Crew, hazard: Effect, why: str, rule: str) -> bool:
    return not (passes(ctx, me, _body_save(hazard), why, rule) or has_fallen(ctx, me))


def _chokes(world: Reader, me: Crew, _: Effect) -> bool:
    masked = has_a_filter(me) or SUIT_AIR.cases(me)
    return can_suffer(world, me) and breathes(me) and not (masked or is_immune(me, "bad air"))


@TOXIC_AIR.every(ROUND, when=_chokes)
def breathe_poison(ctx: Context, me: Crew, effect: Effect) -> None:
    halved = passes(ctx, me, _body_save(effect), "Toxic air.", "MS-37")
    if has_fallen(ctx, me):
        return
    damage = roll_dice(ctx, "1d10") // (2 if halved else 1)
    ctx.tell(f"{me.name} takes {damage} from the air.", rule="MS-37")
    hurt(ctx, me, damage, "organic")


def _corrodes(world: Reader, me: Crew, _: Effect) -> bool:
    proof = me.suit and me.suit.ap and me.suit.stops == "all"
    return can_suffer(world, me) and not (proof or is_immune(me, "bad air"))


@CORROSIVE_AIR.every(ROUND, when=_corrodes)
def corrode(ctx: Context, me: Crew, effect: Effect) -> None:
    ctx.tell(f"The air eats at {me.name} for {effect.amount}.", rule="MS-38")
    hurt(ctx, me, through_proofing(ctx, me, effect.amount), "fire")


def _level(me: Crew, effect: Effect) -> int:
    shielded = ((suit := me.unbroken_suit) and suit.shielded) or is_immune(me, "radiation")
    return 0 if shielded else min(effect.amount, 3) - bool(ANTIRAD.cases(me))


def _irradiates(world: Reader, me: Crew, effect: Effect) -> bool:
    sapped = _level(me, effect) == 2 and any(getattr(me, stat) for stat in STATS | SAVES)
    dosed = _level(me, effect) == 3 and not LETHAL_DOSE.cases(me)
    return can_suffer(world, me) and (sapped or dosed)


def _sapped(me: Crew) -> Crew:
    for stat in STATS | SAVES:
        me = losing(me, stat, 1)
    return me


@RADIATION.every(ROUND, when=_irradiates)
def irradiate(ctx: Context, me: Crew, effect: Effect) -> None:
    if _level(me, effect) == 2:
        ctx.tell(f"Radiation saps {me.name}.", rule="MS-46")
        ctx.change(me, _sapped)
    elif _succumbs(ctx, me, effect, "Lethal radiation.", "MS-46"):
        days = roll_dice(ctx, "1d5")
        ctx.tell(f"{me.name} has {counted(days, 'day')} to live.", tone="bad", rule="MS-46")
        LETHAL_DOSE.give(ctx, me, seconds=days * DAY)


@LETHAL_DOSE.runs_out
def radiation_sickness(ctx: Context, me: Crew, _: Effect) -> None:
    die(ctx, me, "The radiation has run its course.")


def _feels_it(world: Reader, me: Crew, effect: Effect) -> bool:
    proof = ((suit := me.unbroken_suit) and suit.insulated) or is_immune(me, effect.kind)
    succumbed = any(case.source == effect.kind for case in UNCONSCIOUS.cases(me))
    return can_suffer(world, me) and not (proof or succumbed)


@COLD.every(HOUR, when=_feels_it)
@HEAT.every(HOUR, when=_feels_it)
def endure(ctx: Context, me: Crew, effect: Effect) -> None:
    if _succumbs(ctx, me, effect, f"{effect.name}.", "MS-48"):
        ctx.tell(f"{me.name} succumbs to the {effect.kind}.", tone="bad", rule="MS-48")
        UNCONSCIOUS.give(ctx, me, source=effect.kind)


@ON_THE_MOVE.every(HOUR, when=lambda _, me, __: is_aware(me))
def tire(ctx: Context, me: Crew, effect: Effect) -> None:
    if _succumbs(ctx, me, effect, "Exhaustion.", "MS-41"):
        ctx.tell(f"{me.name} takes 1 damage.", rule="MS-41")
        hurt(ctx, me, 1, "organic")
    if time_now(ctx) - effect.since >= DAY:
        EXHAUSTED.give(ctx, me)


@NO_FOOD.runs_out
def hunger(ctx: Context, me: Crew, _: Effect) -> None:
    ctx.tell(f"{me.name} has gone a day without food.", rule="MS-42")
    STARVING.give(ctx, me, seconds=3 * WEEK - DAY, source=NO_FOOD.id)


@STARVING.runs_out
def starve(ctx: Context, me: Crew, _: Effect) -> None:
    die(ctx, me, "Three weeks without food.")


@THIRSTY.on(STRAINING)
def stay_upright(ctx: Context, me: Crew, able: bool) -> bool:
    if able and not passes(ctx, me, _body_save(THIRSTY.cases(me)[0]), "Scarce water.", "MS-42"):
        knock_out(ctx, me, "A faint.", "MS-42")
        return False
    return able


class Hazard(NamedTuple):
    """It first ticks one period after `delay`, and lasts until it is ended or `runs_out`."""

    condition: Condition
    label: str = ""
    level: int = 0
    delay: int = 0
    runs_out: int | None = None


HAZARDS = {
    "no_oxygen": Hazard(NO_OXYGEN),
    "toxic_air": Hazard(TOXIC_AIR),
    "corrosive_air": Hazard(CORROSIVE_AIR),
    "radiation_1": Hazard(RADIATION, "Radiation 1: trace", 1),
    "radiation_2": Hazard(RADIATION, "Radiation 2: acute", 2),
    "radiation_3": Hazard(RADIATION, "Radiation 3: lethal", 3),
    "cold": Hazard(COLD),
    "heat": Hazard(HEAT),
    "no_rest": Hazard(ON_THE_MOVE, delay=12 * HOUR),
    "no_food": Hazard(NO_FOOD, runs_out=DAY),
    "scarce_water": Hazard(THIRSTY),
    "hard_at_work": Hazard(HARD_AT_WORK, "Hard at work, with life support off"),
}


def _of(hazard: str, me: Crew) -> Iterator[Effect]:
    return (effect for effect in me.effects if hazard in (effect.kind, effect.source))


@action(
    "Start a hazard",
    "It does its harm as time passes.",
    by="gm",
    rules=("MS-37", "MS-38", "MS-41", "MS-42", "MS-43", "MS-46", "MS-48"),
    icon="flame",
    group="Survival",
)
def start_hazard(
    ctx: Context,
    *,
    hazard: Annotated[
        str, Choice("Hazard", {id: h.label or h.condition.name for id, h in HAZARDS.items()})
    ],
    who: Everyone,
    damage: Annotated[int, Number("Damage a round", 1, 10, note="For corrosive air only")] = 1,
    skill: NamedSkill = None,
) -> None:
    condition, label, level, delay, runs_out = HAZARDS[hazard]
    ctx.tell(f"{label or condition.name}.", rule=condition.rule)
    amount = damage if condition is CORROSIVE_AIR else level
    since = round_end(ctx) if condition.period == ROUND else time_now(ctx) + delay
    for me in who:
        on = if_held(me, skill) or ""
        if cases := condition.cases(me):
            ctx.set(me, effects=replacing(me.effects, cases[0].having(amount=amount, on=on)))
        elif not any(_of(condition.id, me)):
            condition.give(ctx, me, amount=amount, on=on, since=since, seconds=runs_out)
        draw_breath(ctx, me)


def _present_hazards(world: Reader, _: object) -> dict[str, str]:
    crew = world.present(Crew)
    conditions = (hazard.condition for hazard in HAZARDS.values())
    return {c.id: c.name for c in conditions if any(any(_of(c.id, me)) for me in crew)}


@action(
    "End a hazard",
    by="gm",
    rules=("MS-R22",),
    when=_present_hazards,
    icon="done",
    group="Survival",
)
def end_hazard(
    ctx: Context, *, hazard: Annotated[str, Choice("Hazard", _present_hazards)], who: Everyone
) -> None:
    ctx.tell(f"A hazard ends: {ctx.game.conditions[hazard].name}.")
    for me in who:
        draw_breath(ctx, end_effects(ctx, me, lambda e: hazard in (e.kind, e.source)))
