"""Starting a fight, passing the turn and ending it."""

from typing import Annotated

from astragal.games.d6.sheet import Member
from astragal.games.d6.standing import enter, those_here
from astragal.games.d6.turns import SIDES, change_sides, not_their_turn, start_turn
from astragal.rules import (
    Choice,
    Context,
    Reader,
    Refusal,
    Targets,
    Toggle,
    Turn,
    action,
    first_round,
    listing,
    mark_turn,
    no_fight,
    read_round,
    this_round,
    turn_of,
)


def _fighting(world: Reader, _: object) -> str | None:
    return "A fight is under way; join it." if this_round(world) else None


def _cannot_end_turn(world: Reader, me: Member) -> str | None:
    return not_their_turn(world, me) if turn_of(world, me) else f"{me.name} is in no fight."


@action("End your turn", rules=("D6-05",), icon="done", unless=_cannot_end_turn)
def end_turn(ctx: Context, me: Member) -> None:
    ctx.tell(f"{me.name} ends the turn.")
    mark_turn(ctx, me, done=True, note="")
    change_sides(ctx)


def _open_fight(ctx: Context, first: tuple[Member, ...], second: tuple[Member, ...]) -> None:
    if both := [who.name for who in first if who in second]:
        raise Refusal(f"{listing(both)} cannot be on both sides; untick one.")
    sides = first, second
    names = [listing(who.name for who in side) for side in sides]
    ctx.tell(f"{names[0]} against {names[1]}.", headline="Round 1", rule="D6-05")
    turns = (Turn.of(who, n, group=SIDES[n]) for n, side in enumerate(sides) for who in side)
    first_round(ctx, turns, SIDES[0])
    for who in second:
        enter(ctx, who)
    for who in first:
        start_turn(ctx, who)
    change_sides(ctx)


def _cannot_start(world: Reader, me: Member) -> str | None:
    npc = "The narrator starts an NPC’s fight; use their Call a fight." if me.foe else None
    return _fighting(world, me) or npc


@action(
    "Start a fight",
    "Sides take turns, yours first.",
    rules=("D6-05", "D6-06"),
    icon="flag",
    unless=_cannot_start,
)
def start_fight(
    ctx: Context,
    me: Member,
    *,
    against: Annotated[tuple[Member, ...], Targets("Against", Member)],
    allies: Annotated[tuple[Member, ...], Targets("On your side", Member, least=0)] = (),
) -> None:
    _open_fight(ctx, (me, *allies), against)


def _likely_sides(world: Reader, _: object) -> dict[str, list[str]]:
    here = world.present(Member)
    return {
        "party": [who.id for who in here if not who.foe],
        "opponents": [who.id for who in here if who.foe],
    }


@action(
    "Call a fight",
    "Pick both sides. The party goes first.",
    by="narrator",
    rules=("D6-05", "D6-06", "D6-R12"),
    start=_likely_sides,
    unless=_fighting,
    icon="flag",
)
def call_fight(
    ctx: Context,
    *,
    party: Annotated[tuple[Member, ...], Targets("The party", Member)],
    opponents: Annotated[tuple[Member, ...], Targets("Their opponents", Member)],
    ambush: Annotated[bool, Toggle("Ambush", note="The opponents go first")] = False,
) -> None:
    first, second = (opponents, party) if ambush else (party, opponents)
    _open_fight(ctx, first, second)


def _cannot_join(world: Reader, me: Member) -> str | None:
    return no_fight(world) or (f"{me.name} is in it already." if turn_of(world, me) else None)


@action("Join the fight", rules=("D6-05",), icon="flag", unless=_cannot_join)
def join_fight(
    ctx: Context, me: Member, *, side: Annotated[str, Choice("On the", {s: s for s in SIDES})]
) -> None:
    fight = read_round(ctx)
    ctx.tell(f"{me.name} joins the {side.lower()}.", rule="D6-05")
    rank = SIDES.index(side)
    mark_turn(ctx, me, rank=(rank,), group=side, done=rank < SIDES.index(fight.phase))
    enter(ctx, me)
    if side == fight.phase:
        start_turn(ctx, me)


def _their_turn(world: Reader, _: object) -> dict[str, str]:
    fight = this_round(world)
    return {t.id: t.name for t in fight.turns if t.group == fight.phase} if fight else {}


@action(
    "Skip a turn",
    "For someone who is overdue.",
    by="narrator",
    rules=("D6-R12",),
    icon="next",
    unless=no_fight,
)
def skip_turn(ctx: Context, *, who: Annotated[str, Choice("Whose", _their_turn)]) -> None:
    if member := ctx.find(Member, who):
        ctx.tell(f"{member.name}’s turn is skipped.", rule="D6-R12")
        mark_turn(ctx, member, done=True, note="", spent=())
    change_sides(ctx)


@action(
    "End the fight",
    by="narrator",
    rules=("D6-05",),
    icon="flag",
    unless=no_fight,
)
def end_fight(ctx: Context) -> None:
    ctx.tell("The fight is over.")
    if fight := this_round(ctx):
        ctx.remove(fight)
    for _, theirs in those_here(ctx):
        ctx.set(theirs, stance="", holds=(), free_attack=False)
