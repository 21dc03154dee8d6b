"""Who can act, and what a turn of a conflict remembers."""

from typing import Annotated, Any

from astragal.games.w5.sheet import Fighter, Garou
from astragal.rules import (
    FALLEN,
    Condition,
    Context,
    Effect,
    Field,
    Reader,
    Record,
    mark_turn,
    step,
    this_round,
    turn_of,
)

FRENZY = Condition(
    "frenzy",
    "Frenzy",
    "Attack the provoker, then attackers, those who flee, and bystanders. No Gifts, Willpower "
    "or dodging, and no penalty for wounds.",
    rule="W5-68",
)
HELD = Condition("held", "Held", "Cannot move, and acts only against the holder.", rule="W5-26")
DOWN = Condition("down", "Down", "Too badly hurt to go on.", rule="W5-35")
BROKEN = Condition("broken", "Broken down", "Has lost face, and the argument.", rule="W5-37")


def note(id: str, text: str, rule: str) -> Condition:
    """Bookkeeping, which no one is shown."""
    return Condition(id, text, text, rule=rule, quiet=True)


SHIFTED = note("shifted", "Has shifted this turn", "W5-55")
KILLED = note("killed", "Has killed this turn", "W5-61")
FACED = note("faced", "Has faced this opponent this turn", "W5-25")
SPLIT = note("split", "Has spent so many dice on this opponent", "W5-25")
ENGAGED = note("engaged", "Was in close combat with this opponent in that turn", "W5-20")
DECLARED = note("declared", "Means to use this weapon on that opponent", "W5-19")

ROLLING = "Roll"


class Standing(Record, tag="standing/1", frozen=True, kw_only=True):
    """W5-29: how a conflict has gone for each side."""

    pack_won: Annotated[int, Field("Contests that the pack has won", 0, quiet=True)] = 0
    foes_won: Annotated[int, Field("Contests that the foes have won", 0, quiet=True)] = 0
    pack_hurt: Annotated[int, Field("Aggravated damage to the pack", 0, quiet=True)] = 0
    foes_hurt: Annotated[
        int, Field("Aggravated damage to the foes", 0, quiet=True, seen_by="gm")
    ] = 0


def standing(world: Reader) -> Standing | None:
    return world.find(Standing, f"standing-{world.scene}")


def count_for(ctx: Context, who: Fighter, what: str, amount: int = 1) -> None:
    if amount and (now := standing(ctx)):
        ctx.add(now, **{f"{'foes' if who.foe else 'pack'}_{what}": amount})


def frenzied(who: Fighter) -> bool:
    return who.has(FRENZY.id)


def helpless(_: Reader | None, who: Fighter) -> str | None:
    if who.status in FALLEN:
        return f"{who.name} is {who.status}."
    if who.unconscious:
        return f"{who.name} is unconscious."
    return f"{who.name} is down." if who.has(DOWN.id) else None


def has_acted(world: Reader, who: Fighter) -> str | None:
    turn = turn_of(world, who)
    return f"{who.name} has acted this turn." if turn and turn.done else None


def cannot_act(world: Reader, who: Fighter) -> str | None:
    """W5-19."""
    return helpless(world, who) or has_acted(world, who)


def has_begun(world: Reader, who: Fighter) -> str | None:
    """Part of a split pool is part of the action, and the rest is only for attacks (W5-25)."""
    if reason := has_acted(world, who):
        return reason
    return f"{who.name} has split a pool this turn." if this_turn(world, SPLIT, who) else None


def cannot_begin(world: Reader, who: Fighter) -> str | None:
    """For what comes at the start of a turn, or takes a whole action."""
    return helpless(world, who) or has_begun(world, who)


def lost_the_wolf(_: Reader, me: Garou) -> str | None:
    """W5-52."""
    return None if me.rage else f"{me.name} has lost the wolf; howl at the moon first."


def in_frenzy(_: Reader, who: Fighter) -> str | None:
    return f"{who.name} is in frenzy; that must end first." if frenzied(who) else None


def no_conflict(world: Reader, _: object = None) -> str | None:
    return None if this_round(world) else "There is no conflict; start one first."


def for_the_turn(ctx: Context, condition: Condition, who: Fighter, **details: Any) -> None:
    """Outside a conflict there are no turns to count."""
    if this_round(ctx):
        mark_turn(ctx, who)
        condition.give(ctx, who, ends="turn", **details)


def this_turn(world: Reader, condition: Condition, who: Fighter) -> tuple[Effect, ...]:
    """What is left over from a conflict that was undone, or is in another scene, does not count."""
    cases = condition.cases(who)
    return cases if cases and this_round(world) else ()


def take_turn(ctx: Context, who: Fighter, doing: str, done: bool = True) -> None:
    _take_turn(ctx, who, doing, done)


@step
def _take_turn(ctx: Context, who: Fighter, doing: str, done: bool) -> None:
    if conflict := this_round(ctx):
        ctx.set(conflict, phase=ROLLING)
        mark_turn(ctx, who, done=done, note=doing)


def holder_of(world: Reader, who: Fighter) -> Fighter | None:
    """A hold lasts only while its holder stands."""
    holders = (world.find(Fighter, hold.on) for hold in HELD.cases(who))
    return next((h for h in holders if h and h.present and not helpless(world, h)), None)
