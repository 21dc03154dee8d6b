"""Learning a Skill, by study or by implant."""

from typing import Annotated

from astragal.games.mommyship.checks import Roll, face_the_cost, roll_in_passing
from astragal.games.mommyship.edges import Source, give_edge
from astragal.games.mommyship.items import credits
from astragal.games.mommyship.rolling import CRITICAL_FAILURE, CRITICAL_SUCCESS, roll_dice
from astragal.games.mommyship.sheet import SAVES, Crew
from astragal.games.mommyship.shopping import spend
from astragal.games.mommyship.skills import (
    EXPERT,
    MASTER,
    SKILLS,
    TRAINED,
    Tier,
    learnable,
    tier_of,
)
from astragal.games.mommyship.turns import has_fallen, not_in_a_fight
from astragal.games.mommyship.wounds import wound
from astragal.rules import (
    DAY,
    YEAR,
    Choice,
    Condition,
    Context,
    Edge,
    Effect,
    Reader,
    Toggle,
    action,
    counted,
    take_item,
)

STUDYING = Condition("studying", "Studying", "Learned when time is up.", rule="MS-17")
IMPLANT = Condition("implant", "Implant", "Fitted on Shore Leave of 2 weeks.", rule="MS-18")
IMPLANT_COST = 5
IMPLANT_EDGES: dict[Tier, Edge] = {TRAINED: "advantage", EXPERT: "none", MASTER: "disadvantage"}


def _to_learn(times: int) -> Choice:
    def options(world: Reader, me: Crew) -> dict[str, str]:
        begun = {effect.on for effect in (*STUDYING.cases(me), *IMPLANT.cases(me))}
        tiers = {
            name: tier_of(world, name) for name in learnable(world, me.skills) if name not in begun
        }
        return {n: f"{n}, {tier.name} · {credits(tier.price * times)}" for n, tier in tiers.items()}

    return Choice("Skill", options)


def _learn(ctx: Context, me: Crew, skill: str) -> None:
    ctx.tell(f"{me.name} has learned {skill}.", tone="good")
    ctx.change(me, lambda now: now.having(skills=tuple(dict.fromkeys((*now.skills, skill)))))


@action(
    "Study a Skill",
    "It takes years, by its tier.",
    rules=("MS-16", "MS-17"),
    unavailable=not_in_a_fight,
    icon="story",
    group="Downtime",
)
def study(
    ctx: Context,
    me: Crew,
    *,
    skill: Annotated[str, _to_learn(1)],
    full_time: Annotated[bool, Toggle("Full time", note="Half as long")] = False,
) -> None:
    tier = tier_of(ctx, skill)
    spend(ctx, me, tier.price, f"Studying {skill}")
    seconds = tier.years * YEAR // (2 if full_time else 1)
    STUDYING.give(ctx, me, name=f"Studying {skill}", on=skill, seconds=seconds)


@STUDYING.runs_out
def graduate(ctx: Context, me: Crew, effect: Effect) -> None:
    _learn(ctx, me, effect.on)


@action(
    "Buy an implant",
    "It is fitted on your next Shore Leave of 2 weeks or more.",
    rules=("MS-16", "MS-18", "MS-19"),
    unavailable=not_in_a_fight,
    icon="plug",
    group="Downtime",
)
def buy_implant(
    ctx: Context,
    me: Crew,
    *,
    skill: Annotated[str, _to_learn(IMPLANT_COST)],
    save: Annotated[str, Choice("The Save that fits it", SAVES)] = "body",
) -> None:
    spend(ctx, me, tier_of(ctx, skill).price * IMPLANT_COST, f"An implant of {skill}")
    IMPLANT.give(ctx, me, name=f"Implant of {skill}, not fitted", on=skill, source=save)


@action("", by="rules")
def fit_implants(ctx: Context, me: Crew) -> None:
    """MS-19."""
    for implant in IMPLANT.cases(me):
        take_item(ctx, me, "effects", implant)
    for implant in IMPLANT.cases(me):
        if has_fallen(ctx, me):
            return
        skill, tier = implant.on, SKILLS[implant.on].tier
        roll = Roll(implant.source, None, (Source(tier.name, IMPLANT_EDGES[tier]),), "implant")
        result = roll_in_passing(ctx, me, roll, f"An implant of {skill}.", "MS-18").result
        face_the_cost(ctx, me, roll, result)
        if result is CRITICAL_FAILURE:
            ctx.tell(f"{me.name}’s body rejects it.", tone="bad", rule="MS-19")
            wound(ctx, me, 1)
            continue
        _learn(ctx, me, skill)
        if result is not CRITICAL_SUCCESS:
            days = roll_dice(ctx, "1d10" if result.worth else "1d100")
            ctx.tell(f"It takes {counted(days, 'day')} to settle.", rule="MS-19")
            if days:
                give_edge(ctx, me, "disadvantage", "New implant", skill, seconds=days * DAY)
