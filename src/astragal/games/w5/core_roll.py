"""The test with no sheet, for `astragal roll` and `astragal odds`."""

from typing import Annotated

from astragal.games.w5.difficulty import judging
from astragal.games.w5.inputs import Harmful
from astragal.games.w5.rolling import RESULTS, Hand, throw
from astragal.games.w5.sheet import MOST_RAGE, Garou
from astragal.rules import Answers, Choice, Context, Number, action

REROLLS = {"none": "None", "failures": "The failures", "best": "Best"}
ANSWERS: dict[str, Answers] = {"none": "default", "failures": "worst", "best": "best"}


@action(
    "Test",
    "A pool of d10s against a Difficulty.",
    id="test",
    rules=("W5-05", "W5-08", "W5-15", "W5-45", "W5-46", "W5-R1"),
    outcomes=RESULTS,
    answers=lambda inputs: ANSWERS[str(inputs["reroll"])],
)
def plain_test(
    ctx: Context,
    me: Garou,
    *,
    pool: Annotated[int, Number("Pool", 1, 50, usual=6)],
    rage: Annotated[int, Number("Rage", 0, MOST_RAGE)] = 0,
    difficulty: Annotated[int, Number("Difficulty", 1, 50, usual=3)],
    harmful: Harmful = False,
    reroll: Annotated[str, Choice("Willpower reroll", REROLLS)] = "none",
) -> None:
    rage = min(rage, pool)
    hand = Hand(me, pool - rage, rage, harmful, reroll=True)
    ctx.settle_by(judging(ctx, hand, difficulty), throw, hand)
