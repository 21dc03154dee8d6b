"""The move with no sheet, for `astragal roll` and `astragal odds`."""

from typing import Annotated

from astragal.games.moons.home import Pack, Territory
from astragal.games.moons.ledger import Claim
from astragal.games.moons.results import RESULTS
from astragal.games.moons.rolling import MoveRoll
from astragal.games.moons.sheet import Changed
from astragal.rules import Context, Number, Toggle, action


@action(
    "Move",
    "2d6 plus a modifier.",
    id="move",
    rules=("MO-05", "MO-09", "MO-22", "MO-23", "MO-R13"),
    outcomes=RESULTS,
    answers=lambda given: "best" if given["world"] or given["ride"] or given["lean"] else "default",
)
def plain_move(
    ctx: Context,
    me: Changed,
    *,
    modifier: Annotated[int, Number("Modifier", -20, 20)] = 0,
    world: Annotated[bool, Toggle("The World has a Claim to commit")] = False,
    ride: Annotated[bool, Toggle("Ride the Tide if it helps")] = False,
    lean: Annotated[bool, Toggle("The pack has a Claim to Lean on")] = False,
) -> None:
    for held, kind in ((world, Territory), (lean, Pack)):
        if held:
            holder = ctx.create(kind())
            ctx.create(Claim(id=f"of-{holder.id}", holder=holder.id, target=me.id, reason="A debt"))
    ctx.settle_sum(MoveRoll(me.id, (me.id,), ride, hostile=True, modifier=modifier))
