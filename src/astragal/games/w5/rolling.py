"""Throwing a pool: the dice, the Willpower reroll, and what the dice mean."""

from collections.abc import Callable
from typing import Literal, TypeVar

from msgspec import Struct

from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Fighter
from astragal.games.w5.turns import frenzied
from astragal.rules import (
    Context,
    Dice,
    Die,
    Outcome,
    Tally,
    Throw,
    WhichDice,
    counted,
    question,
    step,
)

T = TypeVar("T")

ORDINARY = Die(10, lit=("success", "ten"), failure=5, success=4, ten=1)
RAGE = Die(10, look="rage", lit=("success", "ten"), brutal=2, failure=3, success=4, ten=1)
NOT_BRUTAL = ("failure", "success", "ten")

BRUTAL_FAILURE = Outcome("brutal_failure", "Brutal failure", 0, "bad")
TOTAL_FAILURE = Outcome("total_failure", "Total failure", 0, "bad")
FAILURE = Outcome("failure", "Failure", 0, "bad")
WIN = Outcome("win", "Win", 1, "good")
CRITICAL_WIN = Outcome("critical_win", "Critical win", 1, "good")
RESULTS = (BRUTAL_FAILURE, TOTAL_FAILURE, FAILURE, WIN, CRITICAL_WIN)


class Hand(Struct, frozen=True, cache_hash=True, gc=False):
    """The dice that someone is about to throw. `named` puts their name to the throw, where a
    card holds several. `wants` is how they hope that the action ends. An `undefended` target
    has no dice, and is Difficulty 1 to strike (W5-R4)."""

    who: Fighter
    ordinary: int
    rage: int = 0
    harmful: bool = False
    reroll: bool = False
    half: bool = False
    named: bool = False
    wants: Literal["success", "failure"] = "success"
    undefended: bool = False

    @property
    def size(self) -> int:
        return self.ordinary + self.rage

    @property
    def may_reroll(self) -> bool:
        return self.reroll and not self.half and self.size > 0


class Score(Struct, frozen=True, gc=False):
    successes: int
    critical: bool = False
    brutal_failure: bool = False

    def __str__(self) -> str:
        if self.brutal_failure:
            return "A Brutal outcome"
        return counted(self.successes, "success", "successes")


BRUTAL = Score(0, False, True)


def in_dice(count: int) -> str:
    return counted(count, "die", "dice")


def judge(rolled: Score, difficulty: int) -> Outcome:
    """W5-R1."""
    if rolled.brutal_failure:
        return BRUTAL_FAILURE
    if not rolled.successes:
        return TOTAL_FAILURE
    if rolled.successes < difficulty:
        return FAILURE
    return CRITICAL_WIN if rolled.critical else WIN


def could_improve(ordinary: Tally, rage: Tally, harmful: bool) -> bool:
    """Whether some reroll could score more: by a failed die, a new pair of 10s or Brutal harm."""
    if ordinary.failure or rage.failure:
        return True
    if ordinary.success + rage.success + (ordinary.ten + rage.ten) % 2 >= 2:
        return True
    # By now, giving up two dice breaks a pair of 10s, which costs all 4 that Brutal harm adds.
    return harmful and rage.brutal == 1 and rage.size > 1


@step
def _spend(ctx: Context, me: Fighter, points: int) -> None:
    ctx.change(me, lambda now: now.with_track("willpower", lambda track: track.marked(points)))


def spend_willpower(ctx: Context, me: Fighter, points: int = 1) -> None:
    """W5-34."""
    _spend(ctx, me, points)


def willpower_to_spend(me: Fighter) -> int:
    """An empty box can be marked twice (W5-34), and frenzy spends none (W5-68)."""
    return 0 if frenzied(me) else 2 * me.willpower_left + me.willpower_superficial


def _most_rerolled(ctx: Context, me: Fighter) -> int:
    """W5-15."""
    can_pay = willpower_to_spend(me) and (me.willpower_left or ruled(ctx).reroll_when_spent)
    return 3 if can_pay else 0


@question.passing((ORDINARY.none, RAGE.none))
def willpower_reroll(ctx: Context, hand: Hand, ordinary: Tally, rage: Tally) -> WhichDice:
    """W5-15, W5-R3. Nothing here knows the Difficulty, which may be a secret."""
    me = ctx.now(hand.who)
    return WhichDice(
        me,
        "Spend Willpower?",
        (ordinary, rage),
        NOT_BRUTAL,
        up_to=_most_rerolled(ctx, me) * could_improve(ordinary, rage, hand.harmful),
        verb="Reroll",
        decline="Keep the roll",
        detail="The outcomes are your opponent’s." if hand.wants == "failure" else "",
        rule="W5-15",
        wants=hand.wants,
    )


class Throwing(Throw[Score], frozen=True):
    hand: Hand

    pickable = NOT_BRUTAL

    @property
    def pools(self) -> tuple[tuple[Die, int], ...]:
        return (ORDINARY, self.hand.ordinary), (RAGE, self.hand.rage)

    def read(self, success: int, ten: int, brutal: int) -> Score:
        """W5-05, W5-08, W5-46. Tens pair across both kinds of dice (W5-R1)."""
        if brutal >= 2 and not self.hand.harmful:
            return BRUTAL
        return Score(success + ten + ten // 2 * 2 + 4 * (brutal >= 2), ten >= 2)

    def show(self, ctx: Context, dice: Dice, reading: Score) -> None:
        if reading.brutal_failure:
            text, rule = "Two Brutal dice: the test fails, and something is wrecked.", "W5-46"
        elif dice[1].brutal >= 2:
            text, rule = "A Brutal outcome: 4 more successes, since the aim is harm.", "W5-46"
        elif reading.critical:
            text, rule = "Each pair of 10s adds 2.", "W5-08"
        else:
            text, rule = "", "W5-05"
        if self.hand.named:
            text = f"{self.hand.who.name} rolls. {text}".strip()
        ctx.tell(text, headline=str(reading), dice=dice, rule=rule)

    @property
    def wants(self) -> Literal["success", "failure"]:
        return self.hand.wants

    def stands(self, reading: Score) -> bool:
        return reading.brutal_failure or not self.hand.reroll

    def most_picked(self, ctx: Context) -> int:
        return _most_rerolled(ctx, ctx.now(self.hand.who)) if self.hand.reroll else 0

    def pick(self, ctx: Context, dice: Dice) -> Dice:
        return willpower_reroll(ctx, self.hand, dice[0], dice[1])

    def announce(self, ctx: Context, picked: int) -> None:
        name = self.hand.who.name
        ctx.tell(f"{name} spends Willpower to reroll {in_dice(picked)}.", rule="W5-15")

    def pay(self, ctx: Context) -> None:
        spend_willpower(ctx, self.hand.who)


def throw(ctx: Context, hand: Hand) -> Score:
    if not hand.ordinary and not hand.rage:
        return Score(0)
    if hand.half:
        half = Score(hand.size // 2)
        text = f"{hand.who.name} takes half of {in_dice(hand.size)}: {half}."
        ctx.tell(text, rule="W5-10")
        return half
    return ctx.throw(Throwing(hand))


def throw_both(
    ctx: Context, actor: Hand, opponent: Hand, compare: Callable[[Score, Score], T]
) -> T:
    """W5-R3: both throws are on the table before anyone spends Willpower, the actor first."""
    if not opponent.may_reroll or ctx.lets_pass:
        return ctx.judge(
            lambda theirs, ours: compare(ours, theirs), (throw, opponent), (throw, actor)
        )
    if not actor.may_reroll:
        return ctx.judge(compare, (throw, actor), (throw, opponent))
    answer = Throwing(opponent)
    dice = answer.first(ctx)
    return compare(throw(ctx, actor), answer.finish(ctx, dice))
