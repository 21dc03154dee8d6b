"""MS-47: the Chem Check."""

from astragal.games.mommyship.rolling import D10, MARKS
from astragal.rules import Condition, Context, Edge, step

DOSE = Condition("dose", "Dose", "A Chem taken in the last day.", rule="MS-47", stacks=True)


@step
def overdoses(ctx: Context, doses: int, edge: Edge) -> bool:
    faces = list(ctx.roll(D10, 1 if edge == "none" else 2))
    face = faces.pop(-1 if edge == "advantage" else 0)
    fails = face < doses
    ctx.tell(
        f"Chem Check{MARKS[edge]}: {face} is {'' if fails else 'not '}under {doses} doses.",
        headline="Overdose" if fails else "",
        dropped=faces,
        tone="bad",
        rule="MS-47",
    )
    return fails
