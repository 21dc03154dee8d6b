"""D6-08: held actions, which go before whatever sets them off."""

from typing import Annotated

from astragal.games.d6.catalog import USES, catalog
from astragal.games.d6.pools import pool_of, throw_with_help
from astragal.games.d6.sheet import Member, stat_names
from astragal.games.d6.standing import Hold, build_of, enter, standing, those_here
from astragal.games.d6.strikes import UNARMED, attack_pool, land, strike, weapon_names, weapons
from astragal.games.d6.turns import (
    BUSY,
    MAIN,
    MOVE,
    cannot_spend,
    carry_on,
    has_attacked,
    is_down,
    not_in_the_fight,
    spend,
)
from astragal.rules import (
    Choice,
    Context,
    Offer,
    OneOf,
    Option,
    Reader,
    Refusal,
    Text,
    Toggle,
    action,
    question,
    record_options,
    refuse,
    step,
)

HELD = {
    "attack": "Attack",
    "all_out_attack": "All-out attack",
    "all_out_defense": "All-out defense",
    "all_out_movement": "All-out movement",
    "help": "Help",
    "other": "Something else",
    "nothing": "Do not hold it",
}


def _cannot_hold(world: Reader, me: Member) -> str | None:
    nothing_left = cannot_spend(world, me, MAIN) and cannot_spend(world, me, MOVE)
    return not_in_the_fight(world, me) or nothing_left


@action(
    "Hold an action",
    "Say what sets it off. It then goes before anyone else’s action.",
    rules=("D6-08", "D6-09", "D6-13", "D6-R5"),
    start=lambda world, me: {"weapon": next(iter(weapons(world, me)))},
    unavailable=_cannot_hold,
    icon="time",
    group="Tactics",
)
def hold(
    ctx: Context,
    me: Member,
    *,
    trigger: Annotated[str, Text("If", 200)],
    main: Annotated[str, Choice("Then, as your main action", HELD)] = "attack",
    weapon: Annotated[
        str,
        Choice("To attack with", weapon_names),
    ] = UNARMED,
    move: Annotated[bool, Toggle("Hold your movement")] = False,
) -> None:
    parts = [MAIN] * (main != "nothing") + [MOVE] * move
    if not parts:
        raise Refusal("That holds nothing; hold the main action, the movement or both.")
    refuse(cannot_spend(ctx, me, *parts))
    if main == "all_out_defense" and (reason := has_attacked(ctx, me)):
        raise Refusal(f"{reason} Hold something other than all-out defense.")
    spend(ctx, me, *parts)
    then = " and ".join([HELD[main].lower()] * (MAIN in parts) + ["move"] * move)
    held = Hold(
        name=f"If {trigger.removeprefix('If ').removeprefix('if ')}: {then}",
        main=main if MAIN in parts else "",
        move=move,
        weapon=weapon,
        order=1 + max((h.order for _, s in those_here(ctx) for h in s.holds), default=0),
    )
    ctx.tell(f"{me.name} holds. {held.name}.", rule="D6-08")
    mine = enter(ctx, me)
    ctx.set(mine, holds=(*mine.holds, held.having(id=f"hold-{held.order}")))
    carry_on(ctx, me)


@question.passing(False)
def set_off(ctx: Context, holder: Member, key: str, doing: str) -> OneOf[bool]:
    held = [each for each in standing(ctx, holder).holds if each.key == key]
    options = [Option("fire", "Act first", True, each.name) for each in held]
    options.append(Option("wait", "Keep holding", False))
    prompt = f"{doing} Does that set off {holder.name}’s hold?"
    return OneOf(holder, prompt, options, "wait", rule="D6-08", wants="either")


@question
def held_for(ctx: Context, me: Member, prompt: str, likeliest: str) -> OneOf[Member | None]:
    others = [who for who in ctx.present(Member) if who.id != me.id]
    options: list[Option[Member | None]] = [*record_options(others)]  # type: ignore[list-item]
    options = options or [Option("none", "No one", None)]
    return OneOf(me, prompt, options, likeliest, rule="D6-08", wants="either")


@question
def held_check(ctx: Context, me: Member) -> OneOf[tuple[str, str]]:
    """Gives the stat, if any, and the use that a perk of theirs is for."""
    names, perks = stat_names(catalog(ctx)), {perk.kind for perk in build_of(ctx, me).perks}
    options = [Option(stat, name, (stat, "")) for stat, name in names.items()]
    options += [
        Option(f"{stat}:{kind}", f"{names[stat]}: {use}", (stat, kind))
        for stat, uses in USES.items()
        for kind, use in uses.items()
        if kind in perks
    ]
    options.append(Option("none", "No roll", ("", "")))
    return OneOf(me, "Does it take a check?", options, "none", rule="D6-08", wants="either")


def _fire(ctx: Context, me: Member, held: Hold, cause: str) -> None:
    mine = enter(ctx, me)
    if held not in mine.holds:
        return
    ctx.tell(f"{held.name}.", headline=f"{me.name} acts first", rule="D6-08")
    ctx.set(mine, holds=tuple(other for other in mine.holds if other != held))
    if moves := held.move + (held.main == "all_out_movement"):
        ctx.tell(f"{me.name} moves{' twice' * (moves == 2)}.", rule="D6-13")
    attacks = held.main in ("attack", "all_out_attack")
    if attacks and mine.stance == "defense":
        ctx.tell(f"{me.name} is defending all-out, so makes no attacks.", rule="D6-11")
        return
    if held.main in ("all_out_attack", "all_out_defense"):
        ctx.set(mine, stance=held.main.removeprefix("all_out_"))
    if attacks and (target := held_for(ctx, me, "Attack whom?", cause)):
        arms = weapons(ctx, ctx.now(me))
        weapon = arms.get(held.weapon, arms[UNARMED])
        land(ctx, me, target, strike(ctx, me, target, weapon, attack_pool(ctx, me, weapon)))
    elif held.main == "help" and (friend := held_for(ctx, me, "Help whom?", cause)):
        ctx.set(mine, helping=friend.id)
    elif held.main == "other":
        stat, kind = held_check(ctx, me)
        if stat:
            throw_with_help(ctx, me, pool_of(ctx, me, stat, kind), stat, kind)


def _interrupt(ctx: Context, me: Member, doing: str, own: tuple[Hold, ...] = ()) -> None:
    """D6-09, D6-R5: higher Dexterity first, then whoever declared first."""
    others = [(who, held) for who, s in those_here(ctx) if who.id != me.id for held in s.holds]
    answers = ctx.ask_all([set_off.of(who, held.key, doing) for who, held in others])
    firing = [pair for pair, fires in zip(others, answers, strict=True) if fires]
    firing += [(me, held) for held in own]
    if len(firing) > 1:
        dexterity = {who.id: _dexterity(ctx, who) for who, _ in firing}
        firing.sort(key=lambda pair: (-dexterity[pair[0].id], pair[1].order))
    for who, held in firing:
        _fire(ctx, who, held, me.id)


def _dexterity(ctx: Context, who: Member) -> int:
    who = ctx.change(who, lambda now: now.revealing("dexterity") if now.foe else now)
    return build_of(ctx, who).dice["dexterity"]


@step
def begin(ctx: Context, me: Member, doing: str, *parts: str) -> bool:
    """Spend these parts of the turn, and let held actions go first. Gives whether they can
    still do it; if so, `carry_on` follows when they have."""
    enter(ctx, me)
    spend(ctx, me, *parts, BUSY)
    _interrupt(ctx, me, f"{me.name} {doing}.")
    if not is_down(ctx, me):
        return True
    ctx.tell(f"{me.name} goes down before it is done.", rule="D6-08")
    carry_on(ctx, me)
    return False


def _holds(world: Reader, me: Member) -> dict[str, str]:
    return {held.key: held.name for held in standing(world, me).holds}


@action(
    "Your hold is set off",
    "For when it happens in the story, and not in someone’s action.",
    rules=("D6-08", "D6-09"),
    offers=lambda world, me: [
        Offer("Your hold is set off", {"held": key}, note=name)
        for key, name in _holds(world, me).items()
    ],
    icon="bolt",
)
def release_hold(ctx: Context, me: Member, *, held: Annotated[str, Choice("Hold", _holds)]) -> None:
    own = tuple(each for each in standing(ctx, me).holds if each.key == held)
    _interrupt(ctx, me, f"What {me.name} was waiting for has happened.", own)
    carry_on(ctx, me)
