"""W5-41, W5-42: Medicine and rest."""

from typing import Annotated

from astragal.games.w5.difficulty import NEAR_MISS, put_to_the_test
from astragal.games.w5.inputs import Bonus, Extra, Helpers, How, Specialty
from astragal.games.w5.pools import Approach, Pool, team_pool
from astragal.games.w5.rolling import RESULTS
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.turns import (
    DOWN,
    helpless,
    in_frenzy,
    note,
)
from astragal.rules import (
    EVERYONE,
    GM,
    Context,
    Effect,
    Target,
    Targets,
    action,
    counted,
    either,
    end_of,
    reveal,
)

DOWNTIME = "Downtime"
TREATED = note("treated", "Has been treated tonight", "W5-41")


def _needs_treatment(who: Fighter, _: object) -> bool:
    """An NPC's wounds are not known until someone looks."""
    return not who.has(TREATED.id) and (who.foe or who.health_aggravated > 0)


@action(
    "Treat wounds",
    "Overnight, some Aggravated damage becomes Superficial.",
    rules=("W5-41", "W5-R11"),
    outcomes=RESULTS,
    when=lambda _, me: me.medicine > 0,
    unavailable=either(
        helpless, in_frenzy, lambda _, me: None if me.medicine else "That needs a dot of Medicine."
    ),
    icon="pulse",
    group=DOWNTIME,
)
def treat(
    ctx: Context,
    me: Garou,
    *,
    patient: Annotated[Fighter, Target("Patient", Fighter, _needs_treatment, oneself=True)],
    specialty: Specialty = False,
    extra: Extra = 0,
    helpers: Helpers = (),
    how: How = "roll",
    bonus: Bonus = 0,
) -> None:
    if patient.foe:
        patient = reveal(ctx, patient, "health_aggravated")
    approach = Approach("intelligence", "medicine", specialty, extra=extra, bonus=bonus)

    def build() -> Pool:
        return team_pool(ctx, me, [helper for helper in helpers if helper.medicine], approach)

    medic = build().hand.who
    difficulty = max(1, patient.health_aggravated) + (patient.id == medic.id)
    result = put_to_the_test(ctx, build, str(difficulty), how)
    NEAR_MISS.end(ctx, medic)
    levels = (medic.dice("medicine") + 1) // 2 if result and result.worth else 0
    if levels:
        text = f"By morning, up to {levels} of {patient.name}’s Aggravated will be Superficial."
        ctx.tell(text, rule="W5-41")
    TREATED.give(ctx, patient, amount=levels, ends="night")


@TREATED.runs_out
def mend(ctx: Context, patient: Fighter, treatment: Effect) -> None:
    if treatment.amount:
        ctx.tell(f"{patient.name}’s treatment takes.", rule="W5-41")
        ctx.change(
            patient, lambda now: now.with_track("health", lambda t: t.eased(treatment.amount))
        )


@action(
    "A night passes",
    "Treatment takes, resting Garou heal 1 Aggravated, and the moon can be howled at again.",
    by="gm",
    rules=("W5-41", "W5-42", "W5-48"),
    icon="moon",
    group="Time",
)
def night(
    ctx: Context,
    *,
    resting: Annotated[tuple[Garou, ...], Targets("Who rests", Garou, least=0, everyone=True)],
) -> None:
    ctx.tell("A night passes.")
    away = [me for me in ctx.all(Garou) if me.status == "away" and not me.hidden]
    end_of(ctx, "night", *ctx.present(Fighter), *away)
    for me in map(ctx.now, resting):
        if me.health_aggravated:
            ctx.tell(f"{me.name} heals 1 Aggravated by resting.", rule="W5-42")
            ctx.change(me, lambda now: now.with_track("health", lambda t: t.healed(aggravated=1)))


@action(
    "Hospital",
    "A week for each level of Aggravated damage, with no roll.",
    by="gm",
    rules=("W5-41",),
    icon="pulse",
    group="Time",
)
def hospital(ctx: Context, *, patient: Annotated[Fighter, Target("Patient", Fighter)]) -> None:
    weeks = counted(patient.health_aggravated, "week")
    text = f"{patient.name} is whole again after {weeks} in hospital."
    ctx.tell(text, rule="W5-41", audience=GM if patient.foe else EVERYONE)
    ctx.set(DOWN.end(ctx, patient), health_superficial=0, health_aggravated=0)
