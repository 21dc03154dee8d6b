"""MO-27 to MO-34: harm, healing and scars."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.boxes import box_of
from astragal.games.moons.conditions import BODY, use, used
from astragal.games.moons.items import Injury, Scar
from astragal.games.moons.moments import HURT, MARKING, Blow
from astragal.games.moons.red import MORE, go_red_if_full, spares
from astragal.games.moons.sheet import BROKEN, DYING, Changed
from astragal.rules import (
    Choices,
    Condition,
    Context,
    Number,
    Own,
    Refusal,
    Target,
    Text,
    action,
    adding,
    give_item,
)

KINDS = {
    "silver": "Silver",
    "airless": "Water, vacuum or thin air",
    "shielding": "While Standing Between",
    "price": "Paid as a price",
    "net": "Already after armor",
}
Amount = Annotated[
    int, Number("Harm", 1, 4, note="Before armor: a punch 1, a knife or gun 2, a grenade 3")
]
What = Annotated[str, Text("The injury", 80)]
Kinds = Annotated[tuple[str, ...], Choices("It is", KINDS)]

OWES = Condition(
    "owes", "Open to a move", "The World has a move to make.", rule="MO-11", quiet=True
)


def open_to(ctx: Context, who: Changed, strength: str, after: str = "") -> None:
    """Puts a "soft" or "hard" move among the World's quick calls, `after` the move that earned
    it. No one waits for it."""
    OWES.end(ctx, who)
    OWES.give(ctx, who, on=strength, source=after, ends="session")


def cost_in_harm(amount: int, injury: str, move: str) -> Blow:
    """MO-R22: what a move costs, or the World's move that follows it, is after armor."""
    return Blow(amount, injury, ("net", "shielding") if move == "stand_between" else ("net",))


def past_armor(me: Changed, blow: Blow) -> int:
    armor = 0 if {"price", "net"} & set(blow.kinds) else me.armor(blow.kinds)
    return max(0, blow.amount - armor)


def suffer(ctx: Context, me: Changed, blow: Blow) -> int:
    """MO-R22. Gives the harm that was taken in the end."""
    me = ctx.now(me)
    through = past_armor(me, blow)
    armor = f", less {blow.amount - through} for armor" if through < blow.amount else ""
    ctx.tell(f"{me.name} faces {blow.amount} harm{armor}: {blow.injury}.", rule="MO-30")
    blow = HURT(ctx, me, blow._replace(amount=through)) if through else blow._replace(amount=0)
    if blow.amount:
        mark_harm(ctx, me, MARKING(ctx, ctx.now(me), blow))
    go_red_if_full(ctx, me)
    return blow.amount


def mark_harm(ctx: Context, me: Changed, blow: Blow) -> None:
    def marking(now: Changed) -> Changed:
        if not (marked := min(blow.amount, DYING - now.harm)):
            return now
        injury = Injury(name=blow.injury, harm=marked)
        return now.plus(harm=marked).having(injuries=adding(now.injuries, injury))

    before = ctx.now(me).harm
    if before < DYING == ctx.change(me, marking).harm:
        ctx.tell("Roll Dying.", headline=f"{me.name} is Dying", tone="bad", rule="MO-35")


def can_heal(me: Changed, _: object = None) -> bool:
    """Only the Dying move clears the last box."""
    return 0 < me.harm < DYING


def clearing_a_box(me: Changed) -> Changed:
    """The latest injury mends first. The third box leaves a scar (MO-33)."""
    *older, latest = me.injuries or (Injury(name="A bad wound"),)
    mended = (*older, latest.plus(harm=-1)) if latest.harm > 1 else tuple(older)
    scars = adding(me.scars, Scar(name=latest.name)) if me.harm == BROKEN else me.scars
    return me.plus(harm=-1).having(injuries=mended if me.harm > 1 else (), scars=scars)


def heal(ctx: Context, me: Changed) -> None:
    if ctx.now(me).harm == BROKEN:
        ctx.tell(f"It leaves {me.name} a scar. Say how it shows.", rule="MO-33")
    ctx.change(me, lambda now: clearing_a_box(now) if can_heal(now) else now)


@action(
    "Deal harm",
    "Armor and moves are worked out for you.",
    by="gm",
    rules=("MO-29", "MO-27", "MO-30", "MO-R22"),
    icon="drop",
)
def deal_harm(
    ctx: Context,
    *,
    who: Annotated[Changed, Target("Who", Changed)],
    amount: Amount = 2,
    injury: What = "",
    kinds: Kinds = (),
) -> None:
    suffer(ctx, who, Blow(amount, injury or "a wound", kinds))


@action(
    "Certain treatment",
    "Care that is sure to work clears 1 harm. No one rolls, and no Claim comes of it.",
    by="gm",
    rules=("MO-32", "MO-33"),
    when=lambda world, _: any(map(can_heal, world.present(Changed))),
    icon="pulse",
)
def treat(ctx: Context, *, who: Annotated[Changed, Target("Who", Changed, can_heal)]) -> None:
    ctx.tell(f"{who.name} is treated.", rule="MO-32")
    heal(ctx, who)


@action(
    "Draw Blood",
    "You hurt a packmate, meant or not.",
    rules=("MO-R11", "MO-30"),
    icon="drop",
    group=MORE,
)
def draw_blood(
    ctx: Context,
    me: Changed,
    *,
    who: Annotated[Changed, Target("Whose", Changed)],
    amount: Amount = 2,
    injury: What = "",
    kinds: Kinds = (),
) -> None:
    if spares(me, who):
        raise Refusal(f"This Red does not touch {who.name}; its protections bind it.")
    blow = Blow(amount, injury or f"hurt by {me.name}", kinds)
    fatal = past_armor(who, blow) + who.harm + who.banked - BROKEN
    if me.protected("no_killing") and fatal > 0:
        ctx.tell("This Red does not kill, so it stops short.", rule="MO-53")
        blow = blow._replace(amount=max(0, amount - fatal))
    if suffer(ctx, who, blow):
        ctx.tell(box_of(ctx, "draw_blood").text, rule="MO-R11")
        ledger.gain(ctx, ctx.now(who), me, "Drew my blood")


def leave_scar(ctx: Context, me: Changed, scar: str) -> None:
    if scar:
        give_item(ctx, me, "scars", Scar(name=scar))


@action(
    "A scar gets in the way",
    "Once a session: a complication, and 1 XP.",
    rules=("MO-34",),
    when=lambda _, me: me.scars,
    unavailable=lambda _, me: "Used this session." if used(me, "scar") else None,
    icon="mark",
    group=BODY,
)
def scar_hinders(
    ctx: Context, me: Changed, *, scar: Annotated[Scar, Own("Which", "scars")]
) -> None:
    ctx.tell(f"{me.name}’s scar gets in the way: {scar}. The World complicates it.", rule="MO-34")
    use(ctx, me, "scar")
    open_to(ctx, me, "soft")
    ctx.change(me, Changed.marking_xp)
