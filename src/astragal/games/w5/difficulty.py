"""A pool against a Difficulty, which may be the Storyteller's secret.

W5-06: until the Storyteller tells the result, a secret Difficulty shapes nothing but the lines and
the details of questions that are the Storyteller's alone.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from astragal.games.w5.inputs import HARDEST, SECRET
from astragal.games.w5.pools import Pool
from astragal.games.w5.rolling import (
    BRUTAL_FAILURE,
    CRITICAL_WIN,
    FAILURE,
    TOTAL_FAILURE,
    WIN,
    Hand,
    Score,
    in_dice,
    judge,
    throw,
)
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Fighter
from astragal.games.w5.turns import note
from astragal.rules import (
    EVERYONE,
    GM,
    Audience,
    Context,
    HowMany,
    OneOf,
    Option,
    Outcome,
    Refusal,
    question,
    step,
)

NEAR_MISS = note("near_miss", "Has just failed with some successes", "W5-13")
EXPLAINED_BY = {BRUTAL_FAILURE: "W5-46", TOTAL_FAILURE: "W5-09", CRITICAL_WIN: "W5-08"}


class Verdict(Struct, frozen=True, cache_hash=True):
    """A `near` miss can still become a win (W5-13), even for free if it was `critical` (W5-08)."""

    result: Outcome
    near: bool = False
    critical: bool = False

    @staticmethod
    @cache
    def of(result: Outcome, critical: bool) -> "Verdict":
        return Verdict(result, result is FAILURE, result is FAILURE and critical)


def _tell_result(
    ctx: Context,
    hand: Hand,
    rolled: Score,
    difficulty: int | None,
    audience: Audience,
    result: Outcome,
) -> None:
    text = "The Difficulty stays secret."
    if difficulty is not None:
        margin = f" The margin is {rolled.successes - difficulty}." if result.worth else ""
        text = f"Against Difficulty {difficulty}.{margin}"
    ctx.tell(
        f"{hand.who.name}: {text}" if hand.named else text,
        headline=result.label,
        tone=result.tone,
        rule=EXPLAINED_BY.get(result, "W5-05"),
        audience=audience,
    )


@question
def secret_difficulty(ctx: Context) -> HowMany:
    return HowMany(
        GM, "Difficulty?", 1, HARDEST, 3, rule="W5-06", answer_seen_by=GM, wants="either"
    )


@question.passing(False)
def how_much_to_tell(ctx: Context, name: str) -> OneOf[bool]:
    options = [
        Option("result", "Tell only the result", False),
        Option("difficulty", "Tell the Difficulty too", True),
    ]
    return OneOf(GM, f"Tell {name} the result?", options, "result", rule="W5-06", wants="either")


def judging(
    ctx: Context, hand: Hand, difficulty: int, audience: Audience = EVERYONE
) -> Callable[[Score], Outcome]:
    """Judges a roll of this hand, and tells the result."""

    def result_of(rolled: Score) -> Outcome:
        result = judge(rolled, difficulty)
        if ctx.telling:
            _tell_result(ctx, hand, rolled, difficulty, audience, result)
        return result

    return result_of


def roll_in_the_open(ctx: Context, hand: Hand, difficulty: int) -> Verdict:
    result_of = judging(ctx, hand, difficulty)
    return ctx.judge(lambda rolled: Verdict.of(result_of(rolled), rolled.critical), (throw, hand))


_roll_openly = step(roll_in_the_open)


def _roll_in_secret(ctx: Context, hand: Hand, difficulty: int) -> Verdict:
    result_of = judging(ctx, hand, difficulty, GM)

    def verdict(rolled: Score) -> tuple[Verdict, Score | None]:
        return Verdict.of(result_of(rolled), rolled.critical), rolled if ctx.telling else None

    found, to_tell = ctx.judge(verdict, (throw, hand))
    told = difficulty if how_much_to_tell(ctx, hand.who.name) else None
    if to_tell:
        _tell_result(ctx, hand, to_tell, told, EVERYONE, found.result)
    return found


@question.passing(True)
def allow_shortcut(ctx: Context, request: str, detail: str, rule: str) -> OneOf[bool]:
    options = [Option("allow", "Allow it", True), Option("roll", "Have it rolled", False)]
    return OneOf(GM, request, options, "allow", detail=detail, rule=rule, wants="either")


def may_take_half(ctx: Context, who: Fighter) -> bool:
    """W5-10."""
    return ruled(ctx).half_at_will or allow_shortcut(ctx, f"May {who.name} take half?", "", "W5-10")


def _may_win_unrolled(ctx: Context, pool: Pool, difficulty: int) -> bool:
    """W5-11."""
    detail = f"{in_dice(pool.size)} against Difficulty {difficulty}; twice that is the usual bar."
    return allow_shortcut(ctx, f"An automatic win for {pool.hand.who.name}?", detail, "W5-11")


def tell_automatic_win(ctx: Context, who: Fighter, why: str, rule: str = "W5-11") -> Outcome:
    ctx.tell(f"{who.name} {why}", headline=WIN.label, tone=WIN.tone, rule=rule)
    return WIN


def tell_outright_failure(ctx: Context, pool: Pool) -> Outcome:
    ctx.tell(f"{pool.fails}.", headline=FAILURE.label, tone=FAILURE.tone, rule="W5-59")
    return FAILURE


def conclude(ctx: Context, who: Fighter, verdict: Verdict) -> Outcome:
    ctx.settle(verdict.result.key)
    _note_how_near(ctx, who, verdict.near, verdict.critical)
    return verdict.result


@step
def _note_how_near(ctx: Context, who: Fighter, near: bool, critical: bool) -> None:
    NEAR_MISS.end(ctx, who)
    if near and not who.foe:
        NEAR_MISS.give(ctx, who, ends="scene", on="critical" * critical)


class Ready(NamedTuple):
    """A test that has been declared. `granted` is "win" or "half", if either was allowed."""

    pool: Pool
    hidden: bool
    difficulty: int
    granted: str


def put_to_the_test(
    ctx: Context,
    build: Callable[[], Pool],
    difficulty: str,
    how: str = "roll",
    *,
    begin: Callable[[Pool], object] = lambda _: True,
) -> Outcome | None:
    """Declares, rolls and settles. `begin` pays for the test, or calls it off with False."""
    ready = get_ready(ctx, build, difficulty, how)
    return None if begin(ready.pool) is False else see_it_through(ctx, ready, ready.difficulty)


def get_ready(
    ctx: Context, build: Callable[[], Pool], difficulty: str, how: str, ask: bool = True
) -> Ready:
    """`build` runs again once the Storyteller has answered, since Rage or wounds may have
    changed. They are asked for a secret Difficulty only with `ask`."""
    pool = build()
    hidden, against = difficulty == SECRET, f"Difficulty {difficulty}"
    unrolled = how == "win" and not pool.fails
    if unrolled and not hidden and pool.size < 2 * int(difficulty):
        raise Refusal(
            f"An automatic win at Difficulty {difficulty} needs {2 * int(difficulty)} dice, "
            f"and this pool has {pool.size}; roll it, or take half."
        )
    if unrolled:
        ctx.declare(pool.title, f"{in_dice(pool.size)}, {against}", modifiers=pool.sources)
    else:
        (pool.holding(half=True) if how == "half" else pool).declare(ctx, against)

    number, granted = 0, False
    if not pool.fails:
        number = int(difficulty) if not hidden else secret_difficulty(ctx) if ask else 0
        if how != "roll":
            who = pool.hand.who
            granted = _may_win_unrolled(ctx, pool, number) if unrolled else may_take_half(ctx, who)
        if hidden or how != "roll":
            was, pool = pool, build().holding(half=True) if granted else build()
            if (how != "roll" and not granted) or (pool.size, pool.hand.rage) != (
                was.size,
                was.hand.rage,
            ):
                pool.declare(ctx, against)
    return Ready(pool, hidden, number, how if granted else "")


def see_it_through(ctx: Context, ready: Ready, difficulty: int) -> Outcome:
    pool, who = ready.pool, ready.pool.hand.who
    if pool.fails:
        return conclude(ctx, who, Verdict(tell_outright_failure(ctx, pool)))
    if ready.granted == "win":
        return conclude(ctx, who, Verdict(tell_automatic_win(ctx, who, "wins with no roll.")))
    roll = _roll_in_secret if ready.hidden else _roll_openly
    return conclude(ctx, who, roll(ctx, pool.hand, difficulty))
