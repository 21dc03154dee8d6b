"""The rolls that need no sheet."""

from functools import partial
from typing import Annotated

from astragal.games.d6.checks import FAILURE, SUCCESS, Need, judge
from astragal.games.d6.opposing import ATTACKER, DEFENDER, decide
from astragal.games.d6.pools import successes
from astragal.rules import Context, Number, action


@action("Check", "A pool of d6s.", id="check", rules=("D6-02",), outcomes=(FAILURE, SUCCESS))
def plain_check(
    ctx: Context, *, pool: Annotated[int, Number("Pool", 0, 200, usual=3)], need: Need = 1
) -> None:
    judge(ctx, successes(ctx, "The pool", pool), need)


@action(
    "Contest",
    "One pool against another.",
    id="contest",
    rules=("D6-03",),
    outcomes=(DEFENDER, ATTACKER),
)
def plain_contest(
    ctx: Context,
    *,
    attacker: Annotated[int, Number("Attacker’s pool", 0, 200, usual=4)],
    defender: Annotated[int, Number("Defender’s pool", 0, 200, usual=3)],
) -> None:
    won = ctx.judge(
        partial(decide, ctx, attacker="The attacker", defender="The defender"),
        (successes, "The attacker", attacker),
        (successes, "The defender", defender),
    )
    ctx.settle((ATTACKER if won else DEFENDER).key)
