"""The roll that needs no sheet."""

from typing import Annotated

from astragal.games.mommyship.rolling import RESULTS, roll_under
from astragal.games.mommyship.sheet import Crew
from astragal.rules import Context, EdgeInput, Number, action


@action("Check", "A d100 under a target.", id="check", rules=("MS-03",), outcomes=RESULTS)
def plain_check(
    ctx: Context,
    me: Crew,
    *,
    target: Annotated[int, Number("Target", 0, 200, usual=45)],
    edge: EdgeInput = "none",
) -> None:
    ctx.settle(roll_under(ctx, me, target, edge, False).result.key)
