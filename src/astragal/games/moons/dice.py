"""MO-05: two dice and a modifier."""

from typing import ClassVar

from astragal.games.moons.results import headline, result_of
from astragal.rules import Context, Die, Outcome, SoFar, Sum, Tally, signed

D6 = Die(6)


class Roll(Sum, frozen=True):
    """`roller` and those whom it `affects` are ids. At the table, nothing is assumed of what the
    World wants; a `hostile` one wants a miss."""

    roller: str
    affects: tuple[str, ...]
    may_ride: bool = True
    hostile: bool = False

    die: ClassVar[Die] = D6
    dice: ClassVar[int] = 2

    def read(self, total: int) -> Outcome:
        return result_of(total)

    def show(self, ctx: Context, now: SoFar) -> None:
        text = f"{sum(now.faces)} on the dice, {signed(self.modifier)} from modifiers."
        tell_total(ctx, text, now, "MO-05")


def tell_total(ctx: Context, text: str, now: SoFar, rule: str, *dice: Tally) -> None:
    tone = result_of(now.total).tone
    ctx.tell(text, headline=headline(now.total), dice=dice or None, tone=tone, rule=rule)
