"""MO-114 to MO-116: spending advances."""

from collections.abc import Callable
from typing import Annotated

from astragal.games.moons.harm import leave_scar
from astragal.games.moons.home import territory
from astragal.games.moons.items import MOVES, OwnMove
from astragal.games.moons.moon import MOONS
from astragal.games.moons.playbooks.parts import Gift, gift_of, moon_moves
from astragal.games.moons.rites import count_as_a_rite, make_a_place
from astragal.games.moons.sheet import STATS, Changed, MoonsRulings
from astragal.games.moons.territory import no_home
from astragal.rules import (
    Action,
    Choice,
    Choices,
    Context,
    Item,
    Option,
    Reader,
    Refusal,
    SomeOf,
    Text,
    action,
    either,
    give_item,
    question,
)

VETERAN = 5
HIGHEST_STAT = 3
Why = Callable[[Reader, Changed], str | None]
Scar = Annotated[str, Text("A scar from age or work, if you like", 120)]
MoveName = Annotated[str, Text("The move’s name", 60)]
MoveText = Annotated[str, Text("What it does", 400)]
Helps = Annotated[str, Choice("Gives +1, when it applies, to", MOVES)]


def advance(
    label: str, about: str, rule: str, closed: Why
) -> Callable[[Callable[..., None]], Action]:
    """An advance is offered while there is one to spend, unless `closed` says why not."""

    def cannot(world: Reader, me: Changed) -> str | None:
        return closed(world, me) if me.advances else "You have no advance to spend; 5 XP earn one."

    return action(
        label,
        about,
        rules=(rule, "MO-33"),
        unless=cannot,
        icon="plus",
        group="Take an advance",
    )


def limited(key: str, times: int = 1) -> Why:
    reason = f"That advance can be taken only {'once' if times == 1 else f'{times} times'}."
    return lambda _, me: reason if me.taken.count(key) >= times else None


def pay(ctx: Context, me: Changed, key: str, text: str, scar: str, cost: int = 1) -> None:
    ctx.tell(f"{me.name} {text}.", rule="MO-114")
    ctx.change(me, lambda now: now.plus(advances=-cost).having(taken=(*now.taken, key)))
    leave_scar(ctx, me, scar)


def _raisable(_: Reader, me: Changed) -> dict[str, str]:
    return {stat: name for stat, name in STATS.items() if getattr(me, stat) < HIGHEST_STAT}


@advance("Raise a stat", "By 1, up to +3. Three times at most.", "MO-114", limited("stat", 3))
def raise_stat(
    ctx: Context, me: Changed, *, stat: Annotated[str, Choice("Stat", _raisable)], scar: Scar = ""
) -> None:
    pay(ctx, me, "stat", f"raises {STATS[stat]}", scar)
    ctx.add(me, **{stat: 1})


def _own_moves(world: Reader, me: Changed) -> dict[str, str]:
    moves = moon_moves(world).items()
    return {id: m.name for id, m in moves if m.moon == me.moon and id not in me.abilities}


@advance(
    "Learn a move",
    "From your own Moon.",
    "MO-114",
    lambda world, me: None if _own_moves(world, me) else "Your Moon has no move left to learn.",
)
def learn_move(
    ctx: Context, me: Changed, *, move: Annotated[str, Choice("Move", _own_moves)], scar: Scar = ""
) -> None:
    learned = moon_moves(ctx)[move]
    ctx.declare(learned.name, learned.text)
    pay(ctx, me, "move", "learns a move", scar)
    ctx.change(me, lambda now: now.gaining(move))


@advance(
    "Write a Moon move",
    "Your Moon is a sketch, so write its move with the World.",
    "MO-R27",
    lambda _, me: None if me.playbook and me.playbook.sketch else "Your Moon has its own moves.",
)
def write_moon_move(
    ctx: Context,
    me: Changed,
    *,
    name: MoveName,
    text: MoveText,
    helps: Helps = "none",
    scar: Scar = "",
) -> None:
    pay(ctx, me, "move", "learns a move", scar)
    give_item(ctx, me, "own_moves", OwnMove(name=name, text=text, helps=helps, source="moon"))


def _foreign_moves(world: Reader, me: Changed) -> dict[str, str]:
    return {
        id: f"{MOONS[move.moon].name}: {move.name}"
        for id, move in moon_moves(world).items()
        if move.moon != me.moon and f"walk:{move.moon}" not in me.taken and id not in me.abilities
    }


def _walk_cost(me: Changed) -> int:
    return me.playbook.walk_costs if me.playbook else 2


def _cannot_walk(world: Reader, me: Changed) -> str | None:
    if me.advances < _walk_cost(me):
        return f"Another Moon’s move costs {_walk_cost(me)} advances; you have {me.advances}."
    return None if _foreign_moves(world, me) else "You have a move from every other Moon."


@advance(
    "Walk between Moons",
    "One move from each other Moon, for 2 advances, or 1 if Moonless. It is a rite.",
    "MO-115",
    _cannot_walk,
)
def walk_between_moons(
    ctx: Context,
    me: Changed,
    *,
    move: Annotated[str, Choice("Move", _foreign_moves)],
    scar: Scar = "",
) -> None:
    learned = moon_moves(ctx)[move]
    ctx.declare(learned.name, learned.text)
    text = f"walks to {MOONS[learned.moon].name}’s place, with the pack looking on"
    pay(ctx, me, f"walk:{learned.moon}", text, scar, _walk_cost(me))
    ctx.change(me, lambda now: now.gaining(move))
    count_as_a_rite(ctx)


@advance(
    "A second Anima move", "Write it with the World. Keep it small.", "MO-114", limited("anima")
)
def second_anima_move(
    ctx: Context,
    me: Changed,
    *,
    name: MoveName,
    text: MoveText,
    helps: Helps = "none",
    scar: Scar = "",
) -> None:
    pay(ctx, me, "anima", "grows into their Anima", scar)
    give_item(ctx, me, "own_moves", OwnMove(name=name, text=text, helps=helps))


@advance(
    "Another Tide box",
    "Once.",
    "MO-114",
    lambda _, me: "That advance can be taken only once." if me.extra_box else None,
)
def another_tide_box(ctx: Context, me: Changed, *, scar: Scar = "") -> None:
    pay(ctx, me, "box", "can hold more of the Tide", scar)
    ctx.set(me, extra_box=True)


@advance(
    "Bring home an asset",
    "Something that you built or won for the Territory.",
    "MO-114",
    either(no_home, limited("asset")),
)
def bring_an_asset(
    ctx: Context, me: Changed, *, asset: Annotated[str, Text("What", 80)], scar: Scar = ""
) -> None:
    pay(ctx, me, "asset", "brings something home", scar)
    give_item(ctx, territory(ctx), "assets", Item(name=asset))


def _too_young(_: Reader, me: Changed) -> str | None:
    return (
        f"That needs {VETERAN} advances earned; you have {me.earned}."
        if me.earned < VETERAN
        else None
    )


def _other_moons(world: Reader, me: Changed) -> dict[str, str]:
    sketches = world.rulings(MoonsRulings).sketches
    return {id: m.name for id, m in MOONS.items() if id != me.moon and (sketches or not m.sketch)}


def _old_moves(world: Reader, me: Changed) -> dict[str, str]:
    moves = moon_moves(world).items()
    written = {f"own:{move.key}": move.name for move in me.own_moves if move.source == "moon"}
    return {id: m.name for id, m in moves if m.moon == me.moon and id in me.abilities} | written


@question
def new_moves(ctx: Context, me: Changed, most: int) -> SomeOf[str]:
    options = [
        Option(id, move.name, id, move.text)
        for id, move in moon_moves(ctx).items()
        if id in _own_moves(ctx, me) and not isinstance(move, Gift)
    ]
    return SomeOf(me, f"Take up to {most} new moves", options, 0, most, rule="MO-116")


@advance(
    "Change your Moon",
    "Take its gift, Red and crossroads, and up to two of its moves.",
    "MO-116",
    either(_too_young, limited("moon")),
)
def change_moon(
    ctx: Context,
    me: Changed,
    *,
    moon: Annotated[str, Choice("Moon", _other_moons)],
    keep: Annotated[
        tuple[str, ...], Choices("Old moves to keep", _old_moves, note="Up to two")
    ] = (),
    scar: Scar = "",
) -> None:
    if len(keep) > 2:
        raise Refusal(f"That keeps {len(keep)} old moves; keep two at most.")
    if me.red:
        raise Refusal("No one changes Moon in the Red; it has to end first.")
    pay(ctx, me, "moon", f"walks to {MOONS[moon].name}’s place, and stays", scar)
    dropped = _old_moves(ctx, me).keys() - keep
    kept = (id for id in me.abilities if id not in dropped)
    ctx.set(
        me,
        moon=moon,
        abilities=tuple(dict.fromkeys((*kept, *gift_of(ctx, moon)))),
        own_moves=tuple(move for move in me.own_moves if f"own:{move.key}" not in dropped),
    )
    learned = new_moves(ctx, me, 2)
    ctx.change(me, lambda now: now.having(abilities=(*now.abilities, *learned)))


@advance("Retire", "They become an NPC, and you make a new character.", "MO-116", _too_young)
def retire(
    ctx: Context,
    me: Changed,
    *,
    how: Annotated[str, Choice("How", {"settle": "Settle", "stay": "Stay on the other side"})],
) -> None:
    pay(ctx, me, "retire", "settles down" if how == "settle" else "goes across for good", "")
    ctx.set(me, status="retired", across=int(how == "stay"))
    if how == "stay":
        make_a_place(ctx, me, me.name)
