"""Who can act, and what an action costs in a fight."""

from operator import attrgetter
from typing import Any

from astragal.games.mommyship.sheet import Crew, Fighter
from astragal.rules import (
    FALLEN,
    Condition,
    Context,
    Moment,
    Reader,
    end_of,
    mark_turn,
    this_round,
    time_now,
)

ROUND = 10
COMMITTING, ROLLING_AT_ONCE, IN_ORDER = "Commit", "All at once", "In order"
BEFORE, FOES, AFTER = (0, "Before the foes"), (1, "Foes"), (2, "After the foes")
FLEETING = "fleeting"
"""The source of an effect that an action can shake off."""

UNCONSCIOUS = Condition("unconscious", "Unconscious", "Cannot act.", rule="MS-R22")
INERT = Condition("inert", "Inert", "Does not move or respond.", rule="MS-R5")
STUNNED = Condition("stunned", "Stunned", "Cannot act.", rule="MS-R17")
SURPRISED = Condition("surprised", "Surprised", "Cannot act this round.", rule="MS-21")
UNDER_THE_CUP = Condition(
    "under_the_cup",
    "Death Save",
    "Down, with a die under the cup until someone checks for vitals.",
    rule="MS-35",
    stacks=True,
)
DYING = Condition("dying", "Dying", "Dead when time runs out, unless aided.", rule="MS-36")
COMA = Condition("coma", "Comatose", "It would take something extraordinary.", rule="MS-36")
CRYOSLEEP = Condition("cryosleep", "In cryosleep", "Time stands still.", rule="MS-40")
SENSELESS = {
    UNDER_THE_CUP: "down",
    DYING: "dying",
    COMA: "comatose",
    CRYOSLEEP: "in cryosleep",
    UNCONSCIOUS: "unconscious",
    INERT: "inert",
}
_SENSELESS_IDS = frozenset(state.id for state in SENSELESS)
_KIND = attrgetter("kind")
HELPLESS = SENSELESS | {STUNNED: "stunned", SURPRISED: "too shocked to act"}

FIGHTING = Moment[bool]("someone means to attack; false stops them")
STRAINING = Moment[bool]("someone exerts themselves; false stops them")


def has_fallen(world: Reader, who: Fighter) -> bool:
    """A chain of consequences can kill or retire someone partway, and then stops for them."""
    return world.now(who).status in FALLEN


def is_aware(who: Fighter) -> bool:
    for effect in who.effects:  # noqa: SIM110 - quicker than `all`, and asked most
        if effect.kind in _SENSELESS_IDS:
            return False
    return True


def helpless(_: Reader, who: Fighter) -> str | None:
    kinds = set(map(_KIND, who.effects))
    states = (words for state, words in HELPLESS.items() if state.id in kinds)
    return next((f"{who.name} is {words}." for words in states), None)


def cannot_act(world: Reader, who: Fighter) -> str | None:
    """MS-23. A foe does as much in a round as the Warden says."""
    fight = this_round(world)
    if (reason := helpless(world, who)) or not fight or who.foe:
        return reason
    if fight.phase == COMMITTING and isinstance(who, Crew):
        return "Everyone commits first."
    turn = fight.turn_of(who)
    return f"{who.name} has acted this round." if turn and turn.done else None


def not_in_a_fight(world: Reader, who: Fighter) -> str | None:
    return "There is no time for that in a fight." if this_round(world) else helpless(world, who)


def take_turn(ctx: Context, who: Fighter, doing: str) -> None:
    """A second action in a round is part of the same turn."""
    if fight := this_round(ctx):
        if not ((turn := fight.turn_of(who)) and turn.done):
            end_of(ctx, "turn", who)
        mark_turn(ctx, who, done=True, note=doing)


def acts_first(world: Reader, who: Fighter) -> bool:
    """Whether their turn comes as a round opens, which is everyone's unless order is strict."""
    if (fight := this_round(world)) is None:
        return False
    turn = fight.turn_of(who)
    return fight.phase != IN_ORDER or bool(turn and turn.rank == BEFORE[:1])


def round_end(world: Reader) -> int:
    """MS-R11: what starts in a round counts from that round's end."""
    fight, now = this_round(world), time_now(world)
    return max(now, fight.began + ROUND) if fight else now


def for_rounds(ctx: Context, condition: Condition, who: Fighter, rounds: int, **more: Any) -> None:
    condition.give(ctx, who, seconds=rounds * ROUND, since=round_end(ctx), **more)
