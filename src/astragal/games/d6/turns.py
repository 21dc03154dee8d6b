"""D6-05, D6-06: whose turn it is, and what is left of it."""

from astragal.games.d6.harm import go_without_breath
from astragal.games.d6.sheet import D6Rulings, Member
from astragal.games.d6.standing import enter, standing
from astragal.rules import (
    Context,
    Reader,
    Refusal,
    Turn,
    mark_turn,
    next_round,
    step,
    this_round,
    turn_of,
)

SIDES = ("First side", "Second side")
MAIN, MOVE = "main action", "movement"
ATTACKED = "attacked"
BUSY = "busy"
"""An action of theirs is waiting for someone, so the other side cannot start yet."""


def is_down(world: Reader, me: Member) -> str | None:
    return f"{me.name} is down." if standing(world, me).down else None


def not_their_turn(world: Reader, me: Member) -> str | None:
    fight, turn = this_round(world), turn_of(world, me)
    if fight and turn and turn.group != fight.phase:
        return "It is the other side’s turn."
    return f"{me.name}’s turn is over." if turn and turn.done else None


def cannot_spend(world: Reader, me: Member, *parts: str) -> str | None:
    """Outside a fight, nothing is counted."""
    if reason := is_down(world, me) or not_their_turn(world, me):
        return reason
    turn = turn_of(world, me)
    if turn and BUSY in turn.spent:
        return f"{me.name}’s last action is waiting for an answer."
    gone = [part for part in parts if turn and part in turn.spent]
    return f"{me.name} has used this turn’s {gone[0]}." if gone else None


def no_main_action(world: Reader, me: Member) -> str | None:
    return cannot_spend(world, me, MAIN)


def not_in_the_fight(world: Reader, me: Member) -> str | None:
    return "Join the fight first." if this_round(world) and not turn_of(world, me) else None


def check_can_reach(world: Reader, me: Member, other: Member) -> None:
    """D6-05: an onlooker has no turn to spend, and could otherwise act on a fight without end."""
    if turn_of(world, other) and not turn_of(world, me):
        raise Refusal(f"{other.name} is in the fight; join it first.")


def has_attacked(world: Reader, me: Member) -> str | None:
    """D6-11: that rules out all-out defense, now or held."""
    turn = turn_of(world, me)
    return f"{me.name} has attacked this turn." if turn and ATTACKED in turn.spent else None


def _left(spent: tuple[str, ...]) -> str:
    left = [part for part in (MAIN, MOVE) if part not in spent]
    return f"{' and '.join(left)} left".capitalize() if left else ""


def spend(ctx: Context, me: Member, *parts: str) -> None:
    """Outside a fight, a main action ends what the start of a turn would."""
    if turn := turn_of(ctx, me):
        spent = tuple(dict.fromkeys((*turn.spent, *parts)))
        done = turn.done or not _left(spent)
        mark_turn(ctx, me, spent=spent, note="" if done else _left(spent), done=done)
    elif MAIN in parts:
        _lapse(ctx, me)


def _lapse(ctx: Context, me: Member) -> None:
    """D6-R4, D6-R5."""
    mine = ctx.set(enter(ctx, me), stance="", helping="", free_attack=False)
    if mine.holds and ctx.rulings(D6Rulings).holds_lapse:
        ctx.tell(f"{me.name}’s hold lapses.", rule="D6-R5")
        ctx.set(mine, holds=())


@step
def carry_on(ctx: Context, me: Member) -> None:
    """Their action is over. The other side starts if this one has finished."""
    if (turn := turn_of(ctx, me)) and BUSY in turn.spent:
        mark_turn(ctx, me, spent=tuple(part for part in turn.spent if part != BUSY))
    change_sides(ctx)


def _side(ctx: Context, name: str) -> list[tuple[Member, Turn]]:
    fight = this_round(ctx)
    turns = ((who, fight and fight.turn_of(who)) for who in ctx.present(Member))
    return [(who, turn) for who, turn in turns if turn and turn.group == name]


def start_turn(ctx: Context, who: Member) -> None:
    _lapse(ctx, who)
    if enter(ctx, who).breath:
        go_without_breath(ctx, who)
    down = enter(ctx, who).down
    mark_turn(ctx, who, spent=(), done=down, note="Down" if down else _left(()))


def change_sides(ctx: Context) -> None:
    # Twice at most: if no one on either side can act, it waits for people.
    for _ in SIDES:
        if (fight := this_round(ctx)) is None:
            return
        side = _side(ctx, fight.phase)
        if any(BUSY in turn.spent or not (turn.done or is_down(ctx, who)) for who, turn in side):
            return
        for who, _turn in side:
            mark_turn(ctx, who, done=True)
            if not ctx.rulings(D6Rulings).stances_last:
                ctx.set(enter(ctx, who), stance="")
        if fight.phase == SIDES[0]:
            ctx.set(fight, phase=SIDES[1])
        else:
            next_round(ctx, SIDES[0])
            ctx.tell(f"Round {fight.number + 1}.", rule="D6-05")
        coming = _side(ctx, SIDES[fight.phase == SIDES[0]])
        ctx.tell(f"Now: {', '.join(who.name for who, _ in coming) or 'no one'}.", rule="D6-05")
        for who, _turn in coming:
            start_turn(ctx, who)
