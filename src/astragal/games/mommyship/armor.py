"""Cover and armor: what a hit goes through, and what that costs them."""

from astragal.games.mommyship.sheet import Crew, Fighter, Foe, MommyshipRulings
from astragal.rules import Condition, Context, Moment, add_to_item, reveal

EXPOSED = Condition("exposed", "Out of Cover", "Leaned out to shoot.", rule="MS-31")
SUIT_CHANGED = Moment[None]("what someone wears has changed, or how fast they breathe in it")


def wear_down(ctx: Context, who: Fighter, points: int) -> None:
    if type(who) is not Crew:
        ctx.add(who, ap=-points)
    elif (suit := ctx.now(who).suit) and suit.ap:
        who = add_to_item(ctx, who, "armor", suit, ap=-points)
        if points >= suit.ap:
            ending = "and decompresses" if suit.sealed else "through"
            ctx.tell(f"{who.name}’s {suit.name} is broken {ending}.", rule="MS-28")
            SUIT_CHANGED(ctx, who, None)


def through_cover(ctx: Context, who: Fighter, damage: int, anti_armor: bool) -> int:
    """MS-30, MS-R8."""
    who = ctx.now(who)
    if not who.cover or EXPOSED.cases(who):
        return damage
    if anti_armor:
        ctx.tell("It goes clean through the Cover.", rule="MS-29")
        ctx.add(who, cover=-1)
        return damage
    if damage < who.cover:
        ctx.tell(f"Cover {who.cover} stops it.", rule="MS-30")
        return 0
    ctx.tell(f"Cover takes {who.cover} and gives way: {damage - who.cover} left.", rule="MS-30")
    ctx.add(who, cover=-who.cover if ctx.rulings(MommyshipRulings).cover_is_destroyed else -1)
    return damage - who.cover


def through_armor(ctx: Context, who: Fighter, damage: int, anti_armor: bool, pierces: int) -> int:
    """MS-28, MS-29, MS-R8. A hit shows the table a foe's AP."""
    who = ctx.now(who)
    if type(who) is Foe and "ap" not in who.revealed:
        who = reveal(ctx, who, "ap")
    full: int = getattr(who, "ap")  # noqa: B009 - a field of NPCs, a property of crew
    if not full:
        return damage
    ap = max(0, full - pierces)
    if anti_armor:
        ctx.tell("It goes clean through the armor.", rule="MS-29")
        ap = 0
    elif damage < ap:
        if ctx.telling:
            ctx.tell(f"AP {ap} stops it.", rule="MS-28")
        return 0
    elif ctx.telling:
        ctx.tell(f"Armor takes {ap}: {damage - ap} gets through.", rule="MS-28")
    wear_down(ctx, who, 1)
    return damage - ap


def through_proofing(ctx: Context, who: Fighter, damage: int) -> int:
    """MS-R18, for fire and chemicals."""
    if not (isinstance(who, Crew) and (suit := ctx.now(who).suit) and suit.stops and suit.ap):
        return damage
    ctx.tell(f"The {suit.name} stops {suit.stops} of it.", rule="MS-R18")
    return damage // 2 if suit.stops == "half" else 0
