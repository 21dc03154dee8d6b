"""MO-11: what the World's moves can cost. No roll waits for one: it becomes a quick call."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.conditions import afflict, conditions_of
from astragal.games.moons.harm import OWES, cost_in_harm, suffer
from astragal.games.moons.sheet import Changed
from astragal.games.moons.tide import mark_tide
from astragal.rules import (
    GM,
    Choice,
    Context,
    Offer,
    Reader,
    Record,
    Refusal,
    Target,
    Text,
    action,
)

COSTS = {
    "position": "Position",
    "time": "Time",
    "resource": "A resource",
    "collateral": "Collateral",
    "harm": "1 harm, after armor",
    "worse_harm": "2 harm, after armor",
    "tide": "1 Tide",
    "claim": "A Claim",
    "exposure": "Exposure",
}


def _openings(world: Reader, _: None) -> list[Offer]:
    owed = [
        Offer(f"{effect.on.title()} move: {who.name}", {"who": who.id}, "flag")
        for who in world.present(Changed)
        for effect in OWES.cases(who)
    ]
    return [*owed, Offer("Make a move")]


def to_hand(world: Reader, who: Changed) -> str:
    """What the World could turn against them."""
    flaws = [f"{i.name} ({i.flaws})" for i in who.implants if i.flaws and i.state != "destroyed"]
    holders = [world.read(Record, c.holder) for c in ledger.claims(world) if c.target == who.id]
    found = {
        "Conditions": [effect.name for effect in conditions_of(who)],
        "Flaws": flaws,
        "Promises": list(map(str, who.promises)),
        "Claims": list(dict.fromkeys(h.title for h in holders if ledger.is_the_worlds(h))),
    }
    return " ".join(f"{label}: {'; '.join(some)}." for label, some in found.items() if some)


@action(
    "The World’s move",
    "Soft on a costly hit, so that they can still answer; hard on a miss.",
    by="gm",
    rules=("MO-11", "MO-12", "MO-R22"),
    offers=_openings,
    icon="bolt",
)
def world_move(
    ctx: Context,
    *,
    who: Annotated[Changed, Target("Against whom", Changed)],
    cost: Annotated[str, Choice("It costs them", COSTS)] = "position",
    what: Annotated[str, Text("What happens", 120)] = "",
    holder: Annotated[
        Record | None, ledger.party("Who gains by it", note="For a Claim, or a private exposure")
    ] = None,
) -> None:
    if at_hand := to_hand(ctx, who):
        ctx.declare("The World’s move", at_hand, audience=GM)
    if cost in ("claim", "exposure") and holder and holder.id == who.id:
        raise Refusal("No one holds a Claim over themselves; pick who else gains by it.")
    if cost == "claim" and not holder:
        raise Refusal("A Claim needs a holder; pick who gains by it.")
    ctx.tell(f"It costs {who.name}: {COSTS[cost]}. {what}".strip(), rule="MO-11")
    after = next((owed.source for owed in OWES.cases(who)), "")
    OWES.end(ctx, who)
    if cost in ("harm", "worse_harm"):
        suffer(ctx, who, cost_in_harm(1 if cost == "harm" else 2, what or "a wound", after))
    elif cost == "tide":
        mark_tide(ctx, who)
    elif cost in ("claim", "exposure") and holder:
        ledger.gain(ctx, holder, who, what or "Knows too much")
    elif cost == "exposure":
        afflict(ctx, who, "exposed", what or "it is out")
