"""MO-49: a newcomer's starting Claims. They wait until there is a pack to hold them."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.moments import TIES
from astragal.games.moons.sheet import Changed
from astragal.rules import Context, Refusal, Target, action


@action(
    "Join the pack",
    "Once everyone is made: your starting Claims.",
    rules=("MO-49",),
    unless=lambda _, me: None if me.newcomer else "You have your starting Claims.",
    icon="paw",
)
def join_the_pack(
    ctx: Context,
    me: Changed,
    *,
    confidant: Annotated[
        Changed | None, Target("Who knows the worst about you", Changed, statuses=("present",))
    ] = None,
) -> None:
    if confidant is None and ledger.packmates(ctx, me):
        raise Refusal("Someone in the pack knows your worst; pick who.")
    ctx.set(me, newcomer=False)
    ctx.tell(
        f"{me.name} joins the pack. What brings them back: {me.leash or 'none yet'}.", rule="MO-49"
    )
    if confidant:
        ledger.gain(ctx, confidant, me, "Knows the worst")
    TIES(ctx, me, None)
    ctx.tell("Say what gives each Claim its weight. Its holder can reword it.", rule="MO-49")
