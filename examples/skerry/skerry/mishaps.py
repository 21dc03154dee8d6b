from typing import Annotated

from astragal.rules import Context, Die, Field, Row, RuleTable
from skerry.sheet import Rower

D6 = Die(6)


class Mishap(Row, frozen=True, kw_only=True):
    water: Annotated[int, Field("Water shipped", 0, 4)] = 0


ROWS = (
    Mishap(faces="1-2", name="Lost in the fog"),
    Mishap(faces="3-5", name="A wave over the bow", water=1),
    Mishap(faces="6", name="Onto the rocks", water=2),
)
MISHAPS = RuleTable("mishaps", "Mishaps", ROWS, rule="SK-3", die=D6)


def suffer_a_mishap(ctx: Context, me: Rower) -> None:
    mishap = MISHAPS.of(ctx).at(ctx.roll(D6)[0])
    ctx.tell(f"{mishap.name}.", tone="bad", rule="SK-3")
    if ctx.add(me, water=mishap.water).water == 4:
        ctx.flag("Swamped")
        ctx.tell(headline=f"{me.name} is swamped", tone="bad", rule="SK-3")
