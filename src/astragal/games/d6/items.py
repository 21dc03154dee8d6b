"""D6-07: dropping, stowing, grabbing and giving each cost an action. Accepting is free."""

from typing import Annotated, Any, ClassVar

from astragal.games.d6.catalog import Gear
from astragal.games.d6.holds import begin
from astragal.games.d6.sheet import Member
from astragal.games.d6.standing import build_of
from astragal.games.d6.turns import MAIN, carry_on, check_can_reach, no_main_action
from astragal.rules import (
    Choice,
    Context,
    OneOf,
    Option,
    Own,
    Reader,
    Record,
    Target,
    action,
    change_item,
    give_item,
    hand_over,
    keyed,
    question,
    take_item,
)

STOWED = "stowed:"


class Dropped(Record, tag="dropped/1", frozen=True, kw_only=True):
    """It goes back to whoever dropped it when the scene closes."""

    item: Gear = Gear()
    by: str = ""

    removable: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return self.item.name


def flag_load(ctx: Context, who: Member) -> None:
    """D6-R8."""
    who = ctx.now(who)
    if not who.foe and len(who.items) > (capacity := build_of(ctx, who).capacity):
        text = f"{who.name} carries {len(who.items)} items, over a capacity of {capacity}."
        ctx.tell(text, tone="bad", rule="D6-R8")


_HANDLING: dict[str, Any] = {
    "rules": ("D6-07",),
    "unavailable": no_main_action,
    "icon": "hand",
    "group": "Items",
}


def _within_reach(world: Reader, me: Member) -> dict[str, str]:
    stowed = {STOWED + item.key: f"{item.name}, stowed" for item in me.items if item.stowed}
    return stowed | {each.id: f"{each.title}, on the ground" for each in world.all(Dropped)}


@action("Grab", "From your pack, or off the ground.", when=_within_reach, **_HANDLING)
def grab(ctx: Context, me: Member, *, item: Annotated[str, Choice("What", _within_reach)]) -> None:
    if not begin(ctx, me, "grabs something", MAIN):
        return
    if dropped := ctx.find(Dropped, item):
        ctx.remove(dropped)
        flag_load(ctx, give_item(ctx, me, "items", dropped.item))
    elif own := keyed(ctx.now(me).items, item.removeprefix(STOWED)):
        change_item(ctx, me, "items", own, lambda now: now.having(stowed=False))
    else:
        ctx.tell("It is gone.")
    carry_on(ctx, me)


@action(
    "Stow",
    "A stowed weapon must be grabbed before it is used.",
    when=lambda _, me: any(not item.stowed for item in me.items),
    **_HANDLING,
)
def stow(
    ctx: Context, me: Member, *, item: Annotated[Gear, Own("What", "items", lambda i: not i.stowed)]
) -> None:
    if begin(ctx, me, f"stows {item.name}", MAIN):
        change_item(ctx, me, "items", item, lambda now: now.having(stowed=True))
        carry_on(ctx, me)


Carried = Annotated[Gear, Own("What", "items")]


@action("Drop", "Anyone here can grab it.", when=lambda _, me: me.items, **_HANDLING)
def drop(ctx: Context, me: Member, *, item: Carried) -> None:
    if not begin(ctx, me, f"drops {item.name}", MAIN):
        return
    if keyed(ctx.now(me).items, item.key):
        take_item(ctx, me, "items", item)
        ctx.create(Dropped(scene=ctx.scene, item=item.having(stowed=False), by=me.id))
    carry_on(ctx, me)


@question
def accept(ctx: Context, who: Member, giver: Member, key: str) -> OneOf[bool]:
    item = keyed(giver.items, key)
    options = [Option("accept", "Take it", True, "It costs no action")] if item else []
    prompt = f"{giver.name} holds out {item.name if item else 'nothing'}."
    options.append(Option("refuse", "Leave it", False))
    return OneOf(who, prompt, options, "refuse", rule="D6-07", wants="either")


@action("Give", "Accepting it is free.", when=lambda _, me: me.items, **_HANDLING)
def give(
    ctx: Context, me: Member, *, item: Carried, to: Annotated[Member, Target("To", Member)]
) -> None:
    check_can_reach(ctx, me, to)
    if not begin(ctx, me, f"holds out {item.name} to {to.name}", MAIN):
        return
    if accept(ctx, to, me, item.key):
        hand_over(ctx, me, to, "items", item.having(stowed=False))
        flag_load(ctx, to)
    else:
        ctx.tell(f"{to.name} does not take it.", rule="D6-07")
    carry_on(ctx, me)
