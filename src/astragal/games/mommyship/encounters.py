"""MS-20: a fight, round by round."""

from typing import Annotated

from astragal.games.mommyship.checks import NamedSkill, Roll, SkillInput, if_held, passes
from astragal.games.mommyship.conditions import introduce
from astragal.games.mommyship.damage import land_held_hits
from astragal.games.mommyship.ranges import Distance
from astragal.games.mommyship.sheet import Crew, Fighter, MommyshipRulings
from astragal.games.mommyship.turns import (
    AFTER,
    BEFORE,
    COMMITTING,
    FOES,
    IN_ORDER,
    ROLLING_AT_ONCE,
    ROUND,
    SURPRISED,
    helpless,
    is_aware,
)
from astragal.rules import (
    Affected,
    Context,
    Reader,
    Round,
    Targets,
    Text,
    Toggle,
    Turn,
    action,
    end_of,
    first_round,
    mark_turn,
    mid_fight,
    next_round,
    no_fight,
    pass_time,
    read_round,
    this_round,
)


def _not_committing(world: Reader, _: object) -> str | None:
    fight = this_round(world)
    return None if fight and fight.phase == COMMITTING else "No one is committing now."


def _opening_phase(world: Reader) -> str:
    return COMMITTING if world.rulings(MommyshipRulings).commit_on_screen else ROLLING_AT_ONCE


@action(
    "Start a fight",
    by="gm",
    rules=("MS-20", "MS-21", "MS-22"),
    unless=mid_fight,
    icon="aim",
)
def start_fight(
    ctx: Context,
    *,
    who: Annotated[tuple[Fighter, ...], Targets("Who is in it", Fighter, everyone=True)],
    threat: Annotated[str, Text("What will happen if no one acts", 500)] = "",
    surprise: Annotated[bool, Toggle("Surprise", note="A Fear Save, or lose this round")] = False,
    strict: Annotated[bool, Toggle("Strict turn order", note="By Speed Checks")] = False,
    skill: NamedSkill = None,
) -> None:
    ctx.tell(threat, headline="Round 1", rule="MS-20")
    turns = (Turn.of(each, int(each.foe), group="Foes" if each.foe else "Crew") for each in who)
    first_round(ctx, turns, _opening_phase(ctx))
    crew = tuple(each for each in who if isinstance(each, Crew))
    introduce(ctx, crew, "stranger")
    if surprise:
        spring_on(ctx, who, skill)
    if strict:
        _roll_for_order(ctx, skill)


def spring_on(ctx: Context, who: tuple[Fighter, ...], skill: str | None = None) -> None:
    for each in who:
        if not each.foe and is_aware(each):
            ctx.start(surprised, each, skill=if_held(each, skill))


@action(
    "Surprise",
    "For an ambush or a horror partway through. A Fear Save, or lose this round.",
    by="gm",
    rules=("MS-21",),
    unless=no_fight,
    icon="bolt",
    group="Fights",
)
def ambush(
    ctx: Context,
    *,
    who: Annotated[
        tuple[Fighter, ...], Targets("Who", Fighter, lambda who, _: not who.foe, everyone=True)
    ],
    skill: NamedSkill = None,
) -> None:
    spring_on(ctx, who, skill)


@action("", by="rules")
def surprised(ctx: Context, me: Fighter, *, skill: SkillInput = None) -> None:
    if not passes(ctx, me, Roll("fear", skill), "Surprise!", "MS-21") and this_round(ctx):
        SURPRISED.give(ctx, me, ends="round")
        mark_turn(ctx, me, done=True, note="Surprised")


def _roll_for_order(ctx: Context, skill: str | None) -> None:
    fight = ctx.set(read_round(ctx), phase=IN_ORDER)
    for each in ctx.present(Fighter):
        if fight.turn_of(each) and (each.foe or not is_aware(each)):
            rank, group = FOES if each.foe else AFTER
            mark_turn(ctx, each, rank=(rank,), group=group)
        elif fight.turn_of(each):
            ctx.start(take_a_place, each, skill=if_held(each, skill))


@action("", by="rules")
def take_a_place(ctx: Context, me: Fighter, *, skill: SkillInput = None) -> None:
    quick = passes(ctx, me, Roll("speed", skill), "Turn order.", "MS-22")
    rank, group = BEFORE if quick else AFTER
    mark_turn(ctx, me, rank=(rank,), group=group)


@action(
    "Roll turn order",
    "Speed Checks, for a strict order or after a big change.",
    by="gm",
    rules=("MS-22",),
    unless=no_fight,
    icon="bolt",
    group="Fights",
)
def roll_turn_order(ctx: Context, *, skill: NamedSkill = None) -> None:
    _roll_for_order(ctx, skill)


def _call_for_rolls(ctx: Context) -> None:
    ctx.tell("Everyone rolls.", rule="MS-20")
    ctx.set(read_round(ctx), phase=ROLLING_AT_ONCE)


@action(
    "Commit",
    "Say what you will do this round.",
    rules=("MS-20", "MS-23"),
    unless=_not_committing,
    unavailable=helpless,
    icon="flag",
)
def commit(ctx: Context, me: Crew, *, plan: Annotated[str, Text("What you will do", 120)]) -> None:
    ctx.tell(plan)
    mark_turn(ctx, me, note=plan)
    undecided = {turn.id for turn in read_round(ctx).waiting(ctx) if not turn.note}
    if not any(crew.id in undecided and not helpless(ctx, crew) for crew in ctx.present(Crew)):
        _call_for_rolls(ctx)


@action(
    "Go on to the rolls",
    "Without waiting for the rest to commit.",
    by="gm",
    rules=("MS-20",),
    unless=_not_committing,
)
def go_to_rolls(ctx: Context) -> None:
    _call_for_rolls(ctx)


def _close_round(ctx: Context) -> Round | None:
    """Gives the round, unless the fight has moved on while a question waited."""
    number = read_round(ctx).number
    land_held_hits(ctx)
    pass_time(ctx, ROUND)
    fight = this_round(ctx)
    if fight is None or fight.number != number:
        return None
    end_of(ctx, "round")
    return fight


@action(
    "End the round",
    "Damage and Wounds land, then 10 seconds pass.",
    by="gm",
    rules=("MS-20", "MS-R11"),
    unless=no_fight,
    icon="next",
)
def end_round(ctx: Context, *, threat: Annotated[str, Text("What looms next", 500)] = "") -> None:
    if fight := _close_round(ctx):
        ctx.tell(threat, headline=f"Round {fight.number + 1}", rule="MS-20")
        next_round(ctx, IN_ORDER if fight.phase == IN_ORDER else _opening_phase(ctx))


@action(
    "End the fight",
    "Its last round ends first.",
    by="gm",
    rules=("MS-20",),
    unless=no_fight,
    icon="flag",
)
def end_fight(ctx: Context) -> None:
    if fight := _close_round(ctx):
        ctx.tell("The fight is over.")
        ctx.remove(fight)
        end_of(ctx, "fight")
        end_of(ctx, "threat")
        for who in ctx.present(Fighter):
            ctx.set(who, cover=0)
        for distance in ctx.all(Distance):
            if distance.band == "adjacent":
                ctx.remove(distance)


def _no_threat(world: Reader, _: object) -> str | None:
    effects = (effect for who in world.present(Affected) for effect in who.effects)
    return None if any(e.ends == "threat" for e in effects) else "Nothing is waiting on that."


@action(
    "The threat is over",
    by="gm",
    rules=("MS-R15",),
    unless=_no_threat,
    icon="done",
)
def end_threat(ctx: Context) -> None:
    end_of(ctx, "threat")
