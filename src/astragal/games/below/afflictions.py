"""Getting a Condition, holding focus against distraction, and getting rid of a Condition."""

from typing import Annotated

from astragal.games.below import conditions as c
from astragal.games.below.edges import Roll
from astragal.games.below.items import INFLICTED
from astragal.games.below.rolling import RESULTS, Difficulty, difficulty_of, make_roll, shown
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.turns import is_empowered, open_turn, seat
from astragal.rules import (
    Choice,
    Condition,
    Context,
    Modifier,
    Number,
    Reader,
    Refusal,
    Target,
    Targets,
    action,
    end_effects,
)

ENDS = {
    c.OFF_BALANCE: c.NEXT_TURN,
    c.STAGGERED: c.NEXT_TURN,
    c.SURPRISED: "round",
    c.GRABBED: c.FIGHT,
    c.PRONE: c.FIGHT,
    c.FLUSTERED: "Scene",
    c.FRIGHTENED: "Scene",
}
GIVEN = INFLICTED | {each.id: each.name for each in (c.OFF_BALANCE, c.SURPRISED, c.FLUSTERED)}
Everyone = Annotated[tuple[Fighter, ...], Targets("Who", Fighter)]


def spared(ctx: Context, who: Fighter, condition: Condition) -> bool:
    if c.AFFLICTING(ctx, who, condition):
        return False
    ctx.tell(f"{who.name} cannot be {condition.name}.", rule=condition.rule)
    return True


def afflict(
    ctx: Context, who: Fighter, condition: Condition, by: Fighter | None = None, number: int = 1
) -> None:
    """`number` is the successes that a venom takes, or the Hardness of a grip with no holder."""
    who = ctx.now(who)
    if not who.present or spared(ctx, who, condition):
        return
    if condition is c.STAGGERED and condition.cases(who):
        return
    by = by if condition in (c.GRABBED, c.FRIGHTENED) else None
    by_a_thing = condition is c.GRABBED and not by
    condition.give(
        ctx,
        who,
        name=f"{condition.name} by {by.name}" if by else "",
        source=by.id if by else "",
        ends="" if by_a_thing else ENDS.get(condition, ""),
        uses=max(1, number) if condition is c.ENVENOMED else 0,
        amount=number if by_a_thing else 0,
    )
    if condition is c.STAGGERED:
        seat(ctx, who)


def relieve(ctx: Context, who: Fighter, *conditions: Condition) -> None:
    ids = [condition.id for condition in conditions]
    end_effects(ctx, who, lambda effect: effect.kind in ids)
    if c.STAGGERED in conditions:
        seat(ctx, who)


@action("", by="rules", outcomes=RESULTS)
def hold_focus(ctx: Context, me: Fighter, *, difficulty: Difficulty = "usual") -> None:
    """BE-63, BE-64. A creature's Atropos is what its Defense would come from."""
    if isinstance(me, Person):
        atropos = shown(ctx, me, "atropos")
    else:
        atropos = 10 - shown(ctx, me, "defense")
    parts = Modifier("Atropos", atropos), Modifier("Difficulty", difficulty_of(ctx, difficulty))
    result = make_roll(ctx, me, Roll("Hold focus", parts)).result
    ctx.settle(result.key)
    if result.worth:
        return
    if (place := open_turn(ctx, me)) and place.empowered(ctx.now(me)):
        ctx.tell(f"{me.name} is Distracted, and has one plain Normal action.", rule="BE-63")
        ctx.set(place, distracted=True)
        seat(ctx, me)
    else:
        c.DISTRACTED.give(ctx, me, uses=1, ends="Scene")


def shake_focus(ctx: Context, who: Fighter) -> None:
    """BE-63: for what distracts only during a Slow action."""
    awake = who.present and not who.has(c.UNCONSCIOUS.id)
    if awake and is_empowered(ctx, who) and not spared(ctx, who, c.DISTRACTED):
        ctx.start(hold_focus, who)


@action("Give a Condition", by="gm", rules=("BE-72", "BE-74", "BE-75", "BE-76"), icon="mark")
def give_condition(
    ctx: Context,
    *,
    who: Everyone,
    condition: Annotated[str, Choice("Condition", GIVEN)],
    source: Annotated[Fighter | None, Target("Held or frightened by", Fighter)] = None,
    number: Annotated[
        int, Number("Strength", 0, 10, note="Successes against a venom, or a grip’s Hardness")
    ] = 1,
) -> None:
    ctx.tell(f"{GIVEN[condition]}.", rule=ctx.game.conditions[condition].rule)
    for each in who:
        afflict(ctx, each, ctx.game.conditions[condition], source, number)


def _in_force(world: Reader, _: object) -> dict[str, str]:
    kinds = {effect.kind for who in world.present(Fighter) for effect in who.effects}
    return {id: each.name for id, each in world.game.conditions.items() if id in kinds}


@action(
    "End a Condition",
    "Its cause is gone, or they are out of the cold.",
    by="gm",
    rules=("BE-72", "BE-75"),
    unavailable=lambda world, _: None if _in_force(world, _) else "No one has a Condition.",
    icon="done",
    group="Hazards",
)
def end_condition(
    ctx: Context,
    *,
    condition: Annotated[str, Choice("Condition", _in_force)],
    who: Annotated[tuple[Fighter, ...], Targets("Who", Fighter, everyone=True)],
) -> None:
    ending = ctx.game.conditions[condition]
    if not any(ending.cases(each) for each in who):
        raise Refusal(f"None of those has {ending.name}; tick someone who does.")
    ctx.tell(f"{ending.name} ends.", rule=ending.rule)
    for each in who:
        relieve(ctx, each, ending)


@action(
    "Distract",
    "Each rolls Atropos to hold focus.",
    by="gm",
    rules=("BE-64", "BE-R19"),
    icon="bolt",
    group="Rolls",
)
def distract(ctx: Context, *, who: Everyone, difficulty: Difficulty = "usual") -> None:
    ctx.tell("Something breaks in on them.", rule="BE-64")
    for each in who:
        if not spared(ctx, each, c.DISTRACTED):
            ctx.start(hold_focus, each, difficulty=difficulty)
