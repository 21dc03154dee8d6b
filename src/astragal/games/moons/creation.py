"""MO-46 to MO-48: making a character."""

from typing import Annotated

from astragal.games.moons import implants
from astragal.games.moons.advances import Helps, MoveName, MoveText
from astragal.games.moons.anima import animas
from astragal.games.moons.home import pack
from astragal.games.moons.items import Implant, OwnMove, Scar
from astragal.games.moons.moon import MOON_TABLE, MOONS
from astragal.games.moons.playbooks.parts import Gift, gift_of, moon_moves
from astragal.games.moons.sheet import STATS, Changed, MoonsRulings
from astragal.rules import (
    Choice,
    Context,
    Creation,
    Number,
    Option,
    Own,
    Reader,
    SomeOf,
    Text,
    action,
    adding,
    counted,
    give_item,
    keyed,
    listing,
    question,
    signed,
    take_item,
    unnamed,
)

ARRAY = (2, 1, 1, 0, -1)
MOVES_BESIDES_THE_GIFT = 2
LIFE = {"fur": "Fur", "origin": "where you Changed", "dependant": "dependant", "leash": "leash"}


@action("Names", "The pack’s name for you, and the corp’s.", rules=("MO-48",))
def pick_names(
    ctx: Context,
    me: Changed,
    *,
    name: Annotated[str, Text("Pack name", 60)],
    id_name: Annotated[str, Text("Name on your corp ID", 60, note="If it is different")] = "",
) -> None:
    ctx.set(me, name=name, id_name=id_name or name)


def _playable_moons(world: Reader, _: object) -> dict[str, str]:
    sketches = world.rulings(MoonsRulings).sketches
    return {id: moon.name for id, moon in MOONS.items() if sketches or not moon.sketch}


@action("Moon", "Your playbook. It suggests your stats.", rules=("MO-46", "MO-84", "MO-R27"))
def pick_moon(
    ctx: Context, me: Changed, *, moon: Annotated[str, Choice("Moon", _playable_moons)]
) -> None:
    picked = MOON_TABLE.of(ctx).row(moon)
    ctx.declare(picked.name, picked.about + " It is only a sketch." * picked.sketch)
    if moon == me.moon:
        return
    others = (id for id in me.abilities if id not in moon_moves(ctx))
    ctx.set(
        me,
        moon=moon,
        abilities=(*gift_of(ctx, moon), *others),
        own_moves=tuple(move for move in me.own_moves if move.source != "moon"),
        unwritten=False,
        **dict(zip(STATS, picked.stats or ARRAY, strict=True)),
    )


def moon_problem(world: Reader, me: Changed) -> str | None:
    written = listing([moon.name for moon in MOONS.values() if not moon.sketch], "or")
    if not me.playbook:
        return f"Pick {written}."
    if me.playbook.sketch and not world.rulings(MoonsRulings).sketches:
        return f"{me.playbook.name} is only a sketch; pick {written}, or change the house rules."
    return None


def _animas(world: Reader, _: object) -> dict[str, str]:
    ours = {f"ours:{anima.key}": anima.name for anima in pack(world).animas}
    return {id: anima.animal for id, anima in animas(world).items()} | ours


@action(
    "Anima", "Your animal. The table can write its own, on the Sheet.", rules=("MO-46", "MO-85")
)
def pick_anima(
    ctx: Context, me: Changed, *, anima: Annotated[str, Choice("Anima", _animas)]
) -> None:
    abilities = tuple(id for id in me.abilities if id not in animas(ctx))
    moves = tuple(move for move in me.own_moves if move.source != "anima")
    if sample := animas(ctx).get(anima):
        ctx.declare(sample.animal, f"{sample.name}: {sample.text}")
        abilities += (sample.id,)
        words = sample.animal, sample.tells, sample.question
    else:
        ours = keyed(pack(ctx).animas, anima.removeprefix("ours:"))
        assert ours is not None
        ctx.declare(ours.name, f"{ours.move}: {ours.text}")
        moves = adding(
            moves, OwnMove(name=ours.move or ours.name, text=ours.text, helps=ours.helps)
        )
        words = ours.name, ours.tells, ours.question
    ctx.set(
        me, abilities=abilities, own_moves=moves, anima=words[0], tells=words[1], question=words[2]
    )


def anima_problem(world: Reader, me: Changed) -> str | None:
    written = sum(move.source == "anima" for move in me.own_moves)
    count = len(animas(world).keys() & me.abilities) + written
    if count > 1:
        return f"You have {count} Anima moves, and start with one; pick your Anima again."
    return None if count and me.anima else "Pick your animal."


@action(
    "Stats",
    "+2, +1, +1, 0 and −1, in any order.",
    rules=("MO-47",),
    start=lambda _, me: {stat: getattr(me, stat) for stat in STATS},
)
def pick_stats(
    ctx: Context,
    me: Changed,
    *,
    fierce: Annotated[int, Number("Fierce", -1, 3, note="Force")] = 2,
    keen: Annotated[int, Number("Keen", -1, 3, note="Noticing")] = 1,
    sly: Annotated[int, Number("Sly", -1, 3, note="Getting through to people")] = 0,
    wired: Annotated[int, Number("Wired", -1, 3, note="Machines")] = -1,
    true: Annotated[int, Number("True", -1, 3, note="Holding on, and caring")] = 1,
) -> None:
    me = me.having(fierce=fierce, keen=keen, sly=sly, wired=wired, true=true)
    ctx.declare("Stats", stats_problem(ctx, me) or "")
    ctx.set(me, **{stat: getattr(me, stat) for stat in STATS})


def stats_problem(_: Reader, me: Changed) -> str | None:
    stats = sorted((getattr(me, stat) for stat in STATS), reverse=True)
    if tuple(stats) == ARRAY:
        return None
    yours = f"; yours are {', '.join(map(signed, stats))}" if any(stats) else ""
    return f"Stats start as {listing(list(map(signed, ARRAY)))}{yours}."


@question
def starting_moves(ctx: Context, me: Changed) -> SomeOf[str]:
    options = [
        Option(id, move.name, id, move.text)
        for id, move in moon_moves(ctx).items()
        if move.moon == me.moon and not isinstance(move, Gift)
    ]
    count = MOVES_BESIDES_THE_GIFT
    return SomeOf(me, f"Pick {count} moves", options, count, count, me.abilities, rule="MO-46")


def _is_a_sketch(me: Changed) -> bool:
    return bool(me.playbook and me.playbook.sketch)


@action(
    "Moves",
    "Your Moon’s gift, and two more.",
    rules=("MO-46",),
    when=lambda _, me: not _is_a_sketch(me),
    unavailable=lambda _, me: None if me.playbook else "Pick a Moon first.",
)
def pick_moves(ctx: Context, me: Changed) -> None:
    picked = (*gift_of(ctx, me.moon), *starting_moves(ctx, me))
    theirs = moon_moves(ctx)
    ctx.change(
        me,
        lambda now: now.having(abilities=(*picked, *(a for a in now.abilities if a not in theirs))),
    )


def moves_problem(world: Reader, me: Changed) -> str | None:
    moves = [move for id, move in moon_moves(world).items() if id in me.abilities]
    if foreign := [move.name for move in moves if move.moon != me.moon]:
        return f"{listing(foreign)}: not of your Moon. Pick your moves again."
    whole = len(moves) == 1 + MOVES_BESIDES_THE_GIFT and any(isinstance(m, Gift) for m in moves)
    return (
        None
        if whole or _is_a_sketch(me)
        else "You need your Moon’s gift and two more of its moves."
    )


@action(
    "Write a move",
    "A sketch has none, so write up to three with the World.",
    rules=("MO-R27",),
    when=lambda _, me: _is_a_sketch(me),
)
def write_starting_move(
    ctx: Context, me: Changed, *, name: MoveName, text: MoveText, helps: Helps = "none"
) -> None:
    give_item(ctx, me, "own_moves", OwnMove(name=name, text=text, helps=helps, source="moon"))


def written_problem(_: Reader, me: Changed) -> str | None:
    written = sum(move.source == "moon" for move in me.own_moves)
    most = (1 + MOVES_BESIDES_THE_GIFT) * _is_a_sketch(me)
    return (
        f"You have {written} written Moon moves; start with {most} at most."
        if written > most
        else None
    )


def _life(_: Reader, me: Changed) -> dict[str, str]:
    scars = dict(zip(("scar", "old_scar"), (scar.name for scar in me.scars), strict=False))
    return {field: getattr(me, field) for field in LIFE} | scars


@action("Your life", "A few words for each.", rules=("MO-48",), start=_life)
def describe_life(
    ctx: Context,
    me: Changed,
    *,
    fur: Annotated[str, Text("Your Fur", note="Its color, its marks, what you wear")] = "",
    origin: Annotated[str, Text("Where you Changed", note="And what brought you here")] = "",
    dependant: Annotated[str, Text("Who depends on you", note="Outside the pack")] = "",
    leash: Annotated[str, Text("Your leash", note="What brings you back from the Red")] = "",
    scar: Annotated[str, Text("Your scar", 120, note="And where it came from")] = "",
    old_scar: Annotated[
        str,
        Text(
            "A scar from your old pack’s last night",
            120,
            when=lambda _, me: me.playbook and me.playbook.scars > 1,
        ),
    ] = "",
) -> None:
    scars: tuple[Scar, ...] = ()
    for name in filter(None, (scar, old_scar)):
        scars = adding(scars, Scar(name=name))
    ctx.set(me, fur=fur, origin=origin, dependant=dependant, leash=leash, scars=scars)


def life_problem(_: Reader, me: Changed) -> str | None:
    if missing := [label for field, label in LIFE.items() if not getattr(me, field)]:
        return f"Still blank: {listing(missing + ['scar'] * (not me.scars))}."
    if len(me.scars) != (scars := me.playbook.scars if me.playbook else 1):
        return f"You start with {counted(scars, 'scar')}, and have {len(me.scars)}."
    if me.harm or me.tide or me.xp or me.advances or me.earned or me.extra_box or me.red:
        return "Everyone starts unhurt, with no Tide, XP or advances; correct the sheet."
    return None


def _most_implants(me: Changed) -> int:
    return me.playbook.implants if me.playbook else 1


@action(
    "Implant", "If you want one. Its terms take hold when you finish.", rules=("MO-48", "MO-101")
)
def pick_implant(
    ctx: Context,
    me: Changed,
    *,
    model: implants.Model,
    deal: implants.Deal = "leased",
    who: implants.Hand = "",
    flaw: implants.Flaw = None,
) -> None:
    give_item(ctx, me, "implants", implants.built(ctx, model, deal, who, flaw))


def implants_problem(_: Reader, me: Changed) -> str | None:
    if len(me.implants) <= _most_implants(me):
        return None
    return f"You start with {counted(_most_implants(me), 'implant')} at most; drop one."


@action("Drop an implant", when=lambda _, me: me.implants)
def drop_implant(
    ctx: Context, me: Changed, *, implant: Annotated[Implant, Own("Which", "implants")]
) -> None:
    take_item(ctx, me, "implants", implant)


def complete(ctx: Context, me: Changed) -> None:
    # An unwritten implant is secret, so no problem may mention it: it just lapses without room.
    room = len(me.implants) < _most_implants(me)
    ctx.change(me, lambda now: now.having(newcomer=True, unwritten=now.unwritten and room))
    for implant in me.implants:
        implants.take_terms(ctx, me, implant)


CREATION = Creation(
    Changed,
    {
        pick_names: unnamed,
        pick_moon: moon_problem,
        pick_anima: anima_problem,
        pick_stats: stats_problem,
        pick_moves: moves_problem,
        write_starting_move: written_problem,
        describe_life: life_problem,
        pick_implant: implants_problem,
        drop_implant: lambda *_: None,
    },
    complete,
)
