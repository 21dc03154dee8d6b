"""Losing HP, going down, and what a capture earns."""

from typing import Annotated, ClassVar

from astragal.games.d6.pools import pool_of, throw
from astragal.games.d6.sheet import D6Rulings, Member
from astragal.games.d6.standing import build_of, enter
from astragal.rules import Context, Field, Item, Record, counted, give_item


class Capture(Record, tag="capture/1", frozen=True, kw_only=True):
    """D6-R9. Once it is `served`, the captor has had the point and the captive gets none."""

    captor: str = ""
    captive: str = ""
    names: tuple[str, str] = ("", "")
    unwilling: Annotated[bool, Field("One of them is unwilling")] = True
    checks: Annotated[int, Field("Checks agreed", 1, 20)] = 3
    passed: Annotated[int, Field("Checks so far", 0, 999)] = 0
    served: bool = False

    removable: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return f"{self.names[0]} holds {self.names[1]}"


def earn(ctx: Context, capture: Capture, who: str, deed: str) -> None:
    """D6-28, D6-29."""
    member = ctx.find(Member, who)
    if member is None or member.foe or capture.served:
        return
    if capture.unwilling:
        ctx.tell(f"{member.name} earns a point, to claim when the scene closes.", rule="D6-28")
        give_item(ctx, enter(ctx, member), "earned", Item(name=deed))
    else:
        ctx.tell("Both were willing, so it earns no point.", rule="D6-28")


def defeat_if_captive(ctx: Context, who: Member) -> None:
    """D6-28, D6-R9."""
    for capture in ctx.all(Capture):
        if capture.captive == who.id:
            ctx.remove(capture)
            earn(ctx, capture, capture.captor, f"Defeated {who.name}, a captive")


def hurt(ctx: Context, who: Member, damage: int) -> None:
    before = enter(ctx, who)
    if before.down or not ctx.add(before, hp=-damage).down:
        return
    ctx.flag("Down")
    ctx.tell(headline=f"{who.name} is down", tone="bad", rule="D6-R1")
    ctx.set(before, stance="", holds=(), helping="", free_attack=False, breath=0)
    defeat_if_captive(ctx, who)


def go_without_breath(ctx: Context, who: Member) -> None:
    """D6-20, D6-R8: one more turn of it."""
    held, limit = ctx.add(enter(ctx, who), breath=1).breath, build_of(ctx, who).dice["constitution"]
    if held <= limit:
        ctx.tell(f"{who.name} has breath for {counted(limit - held, 'more turn')}.", rule="D6-20")
        return
    ctx.tell(f"{who.name} is out of breath.", rule="D6-R8")
    if not throw(ctx, pool_of(ctx, who, "constitution", "breath")):
        hurt(ctx, who, ctx.rulings(D6Rulings).breathless)
