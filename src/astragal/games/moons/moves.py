"""Making a move, from its modifiers to its costs. Abilities come in only through `moments`."""

from collections.abc import Callable

from astragal.games.moons.boxes import box_of
from astragal.games.moons.choices import choose
from astragal.games.moons.death import FINAL_ACT
from astragal.games.moons.harm import OWES, open_to
from astragal.games.moons.home import PACK
from astragal.games.moons.ledger import is_the_worlds
from astragal.games.moons.moments import RESOLVED, ROLLING, TAKES_THE_COST, Attempt, Made
from astragal.games.moons.red import spares
from astragal.games.moons.results import CONCEDED, MISS, STRONG_HIT
from astragal.games.moons.rolling import MoveRoll, dice_for, modifiers
from astragal.games.moons.sheet import STATS, Changed
from astragal.rules import (
    Character,
    Context,
    OneOf,
    Option,
    Outcome,
    Refusal,
    question,
    signed,
    total_of,
)

OnResult = Callable[[Outcome], None]


def make_move(
    ctx: Context, me: Changed, attempt: Attempt, on_result: OnResult | None = None
) -> Made:
    """`on_result` is what the result does to a sheet, which comes before what it costs."""
    modifier = announce(ctx, me, attempt)
    if conceded(ctx, me, attempt):
        result = CONCEDED
    else:
        result = roll_for(ctx, me, attempt, modifier)
        tell_result(ctx, me, attempt, result)
    if on_result:
        on_result(result)
    return Made(attempt, result) if result is CONCEDED else pay(ctx, me, attempt, result)


def announce(ctx: Context, me: Changed, attempt: Attempt) -> int:
    """Gives the total modifier."""
    if me.has(FINAL_ACT.id):
        ctx.declare(attempt.name, "A final act", dice="no dice")
        return 0
    sources = modifiers(ctx, me, attempt)
    modifier = total_of(sources)
    summary = f"{STATS.get(attempt.stat, '')} {signed(modifier)} in {me.shape}".strip()
    ctx.declare(attempt.name, summary, dice=dice_for(modifier), modifiers=sources)
    return modifier


@question
def concede_or_resist(ctx: Context, who: Changed, rival: str, move: str) -> OneOf[bool]:
    options = [
        Option("resist", "Resist", False, f"{rival} rolls once, and that settles it"),
        Option("concede", "Concede", True, "It happens as they said; you say how you take it"),
    ]
    prompt = f"{rival} uses {move} against you"
    return OneOf(who, prompt, options, "resist", rule="MO-10", wants="either")


def resisting(attempt: Attempt) -> Changed | None:
    who = attempt.against
    return who if attempt.opposed and isinstance(who, Changed) and not is_the_worlds(who) else None


def conceded(ctx: Context, me: Changed, attempt: Attempt) -> bool:
    """MO-10."""
    if attempt.opposed and isinstance(attempt.against, Character) and spares(me, attempt.against):
        raise Refusal(f"This Red does not touch {attempt.against.name}; its protections bind it.")
    who = resisting(attempt)
    if not (who and concede_or_resist(ctx, who, me.name, attempt.name)):
        return False
    ctx.tell("It happens as described.", headline=f"{who.name} concedes", rule="MO-10")
    ctx.settle(CONCEDED.key)
    return True


def roll_for(ctx: Context, me: Changed, attempt: Attempt, modifier: int) -> Outcome:
    if me.has(FINAL_ACT.id):
        ctx.tell("No roll is needed.", headline="A strong hit", tone="good", rule="MO-36")
        ctx.settle(STRONG_HIT.key)
        return STRONG_HIT
    ROLLING(ctx, me, attempt)
    others = (attempt.against, attempt.flank, attempt.beneficiary)
    affects = (me.id, PACK, *(who.id for who in others if who), *attempt.also_affects)
    return ctx.settle_sum(MoveRoll(me.id, affects, modifier=modifier))


def conclude(ctx: Context, me: Changed, attempt: Attempt, result: Outcome) -> Made:
    tell_result(ctx, me, attempt, result)
    return pay(ctx, me, attempt, result)


def tell_result(ctx: Context, me: Changed, attempt: Attempt, result: Outcome) -> None:
    box = box_of(ctx, attempt.move)
    ctx.tell(box.says(result.key), rule=box.rule)
    if result is MISS:
        ctx.change(me, Changed.marking_xp)


def pay(ctx: Context, me: Changed, attempt: Attempt, result: Outcome) -> Made:
    handed_over = result.key in box_of(ctx, attempt.move).world_moves
    bearer = bear(ctx, me, attempt, result, handed_over)
    picks = choose(ctx, me, bearer, attempt, result)
    return RESOLVED(ctx, ctx.now(me), Made(attempt, result, picks))


def bearer_of(me: Changed, attempt: Attempt) -> Changed:
    """Whoever the costs of a 9 or less would land on."""
    return attempt.flank if attempt.flank and TAKES_THE_COST(attempt.flank, False) else me


def bear(
    ctx: Context, me: Changed, attempt: Attempt, result: Outcome, handed_over: bool
) -> Changed:
    """MO-11, MO-21. Gives whoever the move's own costs land on."""
    strength = "hard" if result is MISS else "soft"
    bearer, flank = me, attempt.flank
    OWES.end(ctx, me)
    if flank and result is not STRONG_HIT:
        if (bearer := bearer_of(me, attempt)) is flank:
            ctx.tell(
                f"The costs land on {flank.name}. For one that only {me.name} could bear, "
                f"the World gives {flank.name} a soft move or another cost.",
                rule="MO-21",
            )
        else:
            ctx.tell(f"{flank.name} took the flank. {box_of(ctx, 'flank').text}", rule="MO-R10")
            open_to(ctx, flank, strength, attempt.move)
    if handed_over:
        open_to(ctx, bearer, strength, attempt.move)
    return bearer
