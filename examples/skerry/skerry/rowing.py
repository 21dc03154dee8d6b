from typing import Annotated

from astragal.rules import Context, Die, Number, OneOf, Option, Outcome, action, question, step
from skerry.mishaps import suffer_a_mishap
from skerry.sheet import Rower, SkerryRulings

OAR = Die(6, lit=["stroke"], slip=3, stroke=3)
TURNS_BACK = Outcome("turns_back", "Turns back", worth=0, tone="bad")
LANDS = Outcome("lands", "Lands the mail", worth=1, tone="good")
RESULTS = (TURNS_BACK, LANDS)
Oars = Annotated[int, Number("Oars", 1, 6, usual=3)]
Swell = Annotated[int, Number("Swell", 1, 5)]


@step
def strokes(ctx: Context, dice: int) -> int:
    made = ctx.tally(OAR, dice).stroke
    ctx.tell(f"Strokes: {made}.", rule="SK-1")
    return made


@question.passing(False)
def pull_harder(ctx: Context, me: Rower) -> OneOf[bool]:
    pull = [Option("pull", "Spend 1 Breath", True)] if me.breath else []
    return OneOf(me, "Pull harder?", [*pull, Option("stop", "Turn back", False)], "stop")


def cross(ctx: Context, me: Rower, oars: int, swell: int) -> Outcome:
    ctx.declare("Row", f"Against Swell {swell}", dice=f"{oars}d6")
    made = strokes(ctx, oars)
    if made < swell and pull_harder(ctx, me):
        ctx.tell(f"{me.name} pulls harder.", rule="SK-2")
        ctx.add(me, breath=-1)
        made += strokes(ctx, ctx.rulings(SkerryRulings).pull)
    result = LANDS if made >= swell else TURNS_BACK
    ctx.tell(headline=result.label, tone=result.tone)
    ctx.settle(result.key)
    return result


@action(
    "Row",
    "Carry a letter to the next island.",
    rules=("SK-1", "SK-2", "SK-3"),
    outcomes=RESULTS,
    unavailable=lambda _, me: "Swamped; bail first." if me.water == 4 else None,
)
def row(ctx: Context, me: Rower, *, swell: Swell = 2) -> None:
    if cross(ctx, me, me.oars, swell) is LANDS:
        ctx.add(me, letters=1)
    else:
        suffer_a_mishap(ctx, me)


@action("Bail", "Lose 2 Water, and get 1 Breath back.")
def bail(ctx: Context, me: Rower) -> None:
    ctx.add(me, water=-2, breath=1)


@action("Row", id="row", rules=("SK-1",), outcomes=RESULTS)
def plain_row(ctx: Context, me: Rower, *, oars: Oars, swell: Swell = 2) -> None:
    cross(ctx, me, oars, swell)
