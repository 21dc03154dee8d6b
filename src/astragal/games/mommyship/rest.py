"""Resting: the Rest Save against Stress, and the Body Save to heal."""

from typing import Annotated

from astragal.games.mommyship.checks import (
    NamedSkill,
    Roll,
    SkillInput,
    face_the_cost,
    if_held,
    roll_in_passing,
)
from astragal.games.mommyship.edges import Source
from astragal.games.mommyship.hazards import EXHAUSTED, ON_THE_MOVE
from astragal.games.mommyship.rolling import RESULTS, Reading
from astragal.games.mommyship.sheet import SAVES, Crew, Everyone, MommyshipRulings
from astragal.games.mommyship.turns import FLEETING, UNDER_THE_CUP, is_aware
from astragal.games.mommyship.wounds import BURNING
from astragal.rules import (
    HOUR,
    Choice,
    Condition,
    Context,
    Edge,
    Number,
    OneOf,
    Option,
    Outcome,
    action,
    counted,
    end_effects,
    mid_fight,
    pass_time,
    question,
    step,
    until_midnight,
)

NO_SAVE = Outcome("no_save", "No Rest Save")
HEALED = Condition("healed", "Tried to heal", "Once a day.", rule="MS-49", quiet=True)
PLACES = {"safe": "Safe", "unsafe": "Unsafe [−]", "hostile": "Hostile"}
Place = Annotated[str, Choice("The place is", PLACES, note="A hostile one allows no Rest Save")]
Hours = Annotated[int, Number("Hours", 1, 48)]


@question
def how_to_rest(ctx: Context, me: Crew, place: str) -> OneOf[Edge | None]:
    options: list[Option[Edge | None]] = []
    if place != "hostile" and is_aware(me) and me.stress > me.minimum_stress:
        options += [
            Option("rest", "Just rest", "none"),
            Option("unwind", "Unwind first [+]", "advantage", "Drink, pray, play: say how"),
        ]
    options.append(Option("skip", "Make no Rest Save", None))
    detail = "A success sheds its ones digit in Stress. A failure adds 1."
    return OneOf(me, "Make a Rest Save?", options, "skip", detail=detail, rule="MS-11")


@step
def _try_to_rest(
    ctx: Context, me: Crew, place: str, skill: str | None
) -> tuple[Crew, str, Reading] | None:
    if not (leisure := how_to_rest(ctx, me, place)):
        return None
    return _rest_save(ctx, ctx.now(me), place, skill, leisure)


@step
def _rest_save(
    ctx: Context, me: Crew, place: str, skill: str | None, leisure: Edge
) -> tuple[Crew, str, Reading]:
    unsafe = Source("An unsafe place", "disadvantage" if place == "unsafe" else "none")
    worst = min(SAVES, key=lambda save: getattr(me, save))
    roll = Roll(worst, skill, sources=(Source("Leisure", leisure), unsafe), tag="rest")
    reading = roll_in_passing(ctx, me, roll, "Rest Save.", "MS-11")
    return me, worst, reading if reading.result.worth else Reading(reading.result)


@step
def _after_the_save(
    ctx: Context, me: Crew, save: str, reading: Reading, hours: int, skill: str | None
) -> None:
    if reading.result.worth:
        shed = f"up to {reading.digit}" if reading.digit else "no"
        ctx.tell(f"By its ones digit, it sheds {shed} Stress.", rule="MS-11")
        ctx.add(me, stress=-reading.digit)
    face_the_cost(ctx, me, Roll(save), reading.result)
    _sleep(ctx, me, hours, skill)


def _sleep(ctx: Context, me: Crew, hours: int, skill: str | None) -> None:
    if hours >= 6 and ctx.now(me).present:
        ctx.start(heal_in_sleep, me, hours=hours, skill=skill)


@action("", by="rules")
def heal_in_sleep(ctx: Context, me: Crew, *, hours: Hours = 6, skill: SkillInput = None) -> None:
    """MS-49: a try after 6 hours, and another for each further day of the same rest."""
    if HEALED.cases(me):
        return
    for _ in range(1 + (hours - 6) // 24):
        me = ctx.now(me)
        if me.present and me.health < me.maximum_health and not UNDER_THE_CUP.cases(me):
            _try_to_heal(ctx, me, skill)


def _try_to_heal(ctx: Context, me: Crew, skill: str | None) -> None:
    HEALED.give(ctx, me, seconds=until_midnight(ctx))
    roll = Roll("body", skill, tag="heal")
    result = roll_in_passing(ctx, me, roll, "Healing.", "MS-49").result
    if result.worth:
        ctx.change(me, lambda now: now.having(health=now.maximum_health))
    elif not ctx.rulings(MommyshipRulings).healing_is_safe:
        face_the_cost(ctx, me, roll, result)


@action("", by="rules", outcomes=(NO_SAVE, *RESULTS))
def rested(ctx: Context, me: Crew, *, hours: Hours, place: Place, skill: SkillInput = None) -> None:
    if tried := _try_to_rest(ctx, me, place, skill):
        me, save, reading = tried
        ctx.settle(reading.result.key)
        _after_the_save(ctx, me, save, reading, hours, skill)
    else:
        ctx.settle(NO_SAVE.key)
        _sleep(ctx, me, hours, skill)


def rest_for(ctx: Context, who: tuple[Crew, ...], hours: int) -> list[Crew]:
    """Passes the time, and gives those who have had all of it. They have caught their breath
    (MS-R9), and after 8 hours are no longer exhausted (MS-41)."""
    for me in who:
        ON_THE_MOVE.end(ctx, me)
    if not pass_time(ctx, hours * HOUR):
        return []
    resting = [now for me in who if (now := ctx.find(Crew, me.id)) and now.present]
    for me in resting:
        end_effects(ctx, me, lambda effect: effect.source == FLEETING and effect.kind != BURNING.id)
        if hours >= 8:
            EXHAUSTED.end(ctx, me)
    return resting


@action(
    "Rest",
    "The hours pass. Each player may make a Rest Save, and after 6 hours the hurt try to heal.",
    by="gm",
    rules=("MS-11", "MS-12", "MS-49"),
    unavailable=mid_fight,
    icon="moon",
    group="Downtime",
)
def rest(
    ctx: Context,
    *,
    who: Everyone,
    hours: Hours = 8,
    place: Place = "safe",
    skill: NamedSkill = None,
) -> None:
    ctx.tell(f"They rest for {counted(hours, 'hour')}.")
    for me in rest_for(ctx, who, hours):
        ctx.start(rested, me, hours=hours, place=place, skill=if_held(me, skill))
