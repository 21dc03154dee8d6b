"""A fight, round by round: Initiative, surprise, declaring brackets and bumping them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated

from astragal.games.below.afflictions import afflict
from astragal.games.below.calls import Side, challenger_wins, contest
from astragal.games.below.conditions import SURPRISED, THIS_TURN
from astragal.games.below.harm import let_go, pay_ki
from astragal.games.below.rolling import D10, difficulty_of, shown
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.skills import entry_called
from astragal.games.below.terms import ROUND
from astragal.games.below.timekeeping import advance, close_fight
from astragal.games.below.turns import (
    ACTING,
    BRACKETS,
    DECLARING,
    ENDING,
    FAST,
    NORMAL,
    Place,
    can_be_fast,
    end_turn,
    helpless,
    open_turn,
    place_id,
    place_of,
    seat,
    turn_begun,
)
from astragal.rules import (
    Choice,
    Context,
    Offer,
    OneOf,
    Option,
    Reader,
    Record,
    Refusal,
    Round,
    Target,
    Targets,
    action,
    end_of,
    first_round,
    mark_turn,
    mid_fight,
    next_round,
    no_fight,
    question,
    read_round,
    this_round,
    without,
)

NOTES = (
    "Go first, with 1 action.",
    "2 actions.",
    "Go last, with 1 empowered action, such as Aim.",
)
Fighters = Annotated[tuple[Fighter, ...], Targets("Who is in it", Fighter, everyone=True)]


def _roll_off(ctx: Context, tied: list[Fighter]) -> list[Fighter]:
    for _ in ctx.again(2) if len(tied) > 1 else ():
        faces = {}
        for who in tied:
            faces[who.id] = ctx.roll(D10)[0]
            ctx.tell(f"{who.name} rolls off a tie.", rule="BE-R15")
        if len(set(faces.values())) > 1:
            runs = [[who for who in tied if faces[who.id] == face] for face in range(10, 0, -1)]
            return [who for run in runs for who in _roll_off(ctx, run)]
    return tied


def initiative_order(
    ctx: Context, fighters: Sequence[Fighter], count: int
) -> Iterator[tuple[Fighter, tuple[int, ...]]]:
    """BE-57, BE-R15. A latecomer loses a dead heat with the `count` who are already there."""
    ranks = {}
    for who in fighters:
        bonus = shown(ctx, who, "initiative")
        total = ctx.roll(D10)[0] + bonus
        if ctx.telling:
            ctx.tell(f"{who.name}: Initiative {total}.", rule="BE-57")
        ranks[who.id] = (-total, -bonus, int(who.foe or getattr(who, "rank", "") != "player"))
    in_order = sorted(fighters, key=lambda who: ranks[who.id])
    for rank, tied in groupby(in_order, lambda who: ranks[who.id]):
        for who in _roll_off(ctx, list(tied)):
            count += 1
            yield who, (*rank, count)


def _roll_initiative(ctx: Context, fighters: tuple[Fighter, ...]) -> None:
    for who, order in initiative_order(ctx, fighters, len(ctx.all(Place))):
        ctx.create(Place(id=place_id(ctx, who), scene=ctx.scene, order=order))
        _line_up(ctx, who)


def _line_up(ctx: Context, who: Fighter) -> None:
    if (fight := this_round(ctx)) and (place := place_of(ctx, who)):
        fresh = Place(id=place.id, scene=place.scene, order=place.order, round=fight.number)
        ctx.change(place, lambda _: fresh)
        note = f"Initiative {place.initiative}"
        mark_turn(ctx, who, rank=(NORMAL, *place.order), group="", note=note)


def _in_it(world: Reader) -> tuple[Fighter, ...]:
    return tuple(who for who in world.present(Fighter) if place_of(world, who))


def _is_round(world: Reader, number: int) -> bool:
    fight = this_round(world)
    return fight is not None and fight.number == number


@question
def bracket(ctx: Context, who: Fighter) -> OneOf[int]:
    """BE-58."""
    fight = this_round(ctx)
    options = [
        Option(name.lower(), name, value, NOTES[value])
        for value, name in enumerate(BRACKETS)
        if value == NORMAL or (who.present and (value != FAST or can_be_fast(who)))
    ]
    prompt = f"{who.name}’s bracket for round {fight.number if fight else 1}?"
    detail = "No one sees it until all have chosen."
    return OneOf(
        who, prompt, options, "normal", detail=detail, rule="BE-58", wants="either", during=fight
    )


@action("", by="rules")
def declare_brackets(ctx: Context) -> None:
    able = [who for who in _in_it(ctx) if not helpless(ctx, who)]
    chosen = ctx.ask_all([bracket.of(who) for who in able])
    fight = read_round(ctx)
    said = (f"{who.name} {BRACKETS[each]}" for who, each in zip(able, chosen, strict=True))
    ctx.tell(f"Brackets: {', '.join(said) or 'no one can act'}.", rule="BE-58")
    for who, each in zip(able, chosen, strict=True):
        if place := place_of(ctx, who):
            ctx.set(place, declared=each)
    if fight.phase == DECLARING:
        ctx.set(fight, phase=ACTING)
    for who in _in_it(ctx):
        seat(ctx, who)


@action("", by="rules")
def roll_for_initiative(ctx: Context, *, who: Fighters) -> None:
    _roll_initiative(ctx, who)


@action("", by="rules")
def spot_ambush(
    ctx: Context, me: Fighter, *, lurker: Annotated[Fighter, Target("Lurker", Fighter)]
) -> None:
    """BE-65: the one who watches is the resister."""
    sides = Side(lurker, entry_called(ctx, "Stealth")), Side(me, entry_called(ctx, "Perception"))
    if challenger_wins(*contest(ctx, sides, difficulty_of(ctx))):
        afflict(ctx, me, SURPRISED)


@action(
    "Start a fight",
    by="gm",
    rules=("BE-57", "BE-58", "BE-65", "BE-R15"),
    unless=mid_fight,
    icon="aim",
)
def start_fight(
    ctx: Context,
    *,
    who: Fighters,
    lurker: Annotated[
        Fighter | None, Target("Ambush by", Fighter, note="The other side rolls Perception")
    ] = None,
    surprised: Annotated[tuple[Fighter, ...], Targets("Simply Surprised", Fighter, least=0)] = (),
) -> None:
    ctx.tell(headline="Round 1", rule="BE-57")
    for each in surprised:
        afflict(ctx, each, SURPRISED)
    for each in who if lurker else ():
        people = isinstance(each, Person) or isinstance(lurker, Person)
        if lurker and people and each.foe != lurker.foe and each not in surprised:
            ctx.start(spot_ambush, each, lurker=lurker.id)
    for old in ctx.all(Place):  # left by a fight whose start was undone
        ctx.remove(old)
    first_round(ctx, (), DECLARING)
    ctx.start(roll_for_initiative, who=tuple(each.id for each in who))
    ctx.start(declare_brackets)


def _cannot_join(world: Reader, who: Fighter) -> str | None:
    already = f"{who.name} is already in the fight." if place_of(world, who) else None
    return no_fight(world, who) or already


@action(
    "Join the fight",
    "Roll Initiative, then pick a bracket.",
    rules=("BE-57",),
    unless=_cannot_join,
    icon="flag",
)
def join_fight(ctx: Context, me: Fighter) -> None:
    _roll_initiative(ctx, (me,))
    declared = NORMAL if helpless(ctx, me) else bracket(ctx, me)
    if place := place_of(ctx, me):
        ctx.set(place, declared=declared)
        seat(ctx, me)


def _bumps(world: Reader, me: Person) -> dict[str, str]:
    place = open_turn(world, me)
    if place is None or place.begun or place.staggered(me) or helpless(world, me):
        return {}
    now = place.bracket(me)
    soonest = max(FAST if can_be_fast(me) else NORMAL, now - me.ki_uses)
    return {BRACKETS[to].lower(): BRACKETS[to] for to in reversed(range(soonest, now))}


@action(
    "Bump your bracket",
    "Go sooner, for Ki. What you can do stays the same.",
    rules=("BE-60", "BE-R15"),
    offers=lambda world, me: [
        Offer(f"Bump to {name}", {"to": key}, note=f"{steps * me.ki_price} Ki; the same actions")
        for steps, (key, name) in enumerate(_bumps(world, me).items(), 1)
    ],
    unavailable=lambda world, me: (
        None if _bumps(world, me) else "A bump takes Ki, and a declared turn that has not begun."
    ),
    icon="bolt",
)
def bump(ctx: Context, me: Person, *, to: Annotated[str, Choice("To", _bumps)]) -> None:
    place, sooner = ctx.read(Place, place_id(ctx, me)), BRACKETS.index(to.title())
    ctx.tell(f"{me.name} bumps to {to.title()}.", rule="BE-60")
    pay_ki(ctx, me, place.bracket(me) - sooner)
    ctx.set(place, bumps=place.declared - sooner)
    seat(ctx, me)


def _no_turn(world: Reader, me: Fighter) -> str | None:
    return None if open_turn(world, me) else f"{me.name} has no turn to end."


@action(
    "End your turn",
    "Leave any action unused.",
    rules=("BE-59",),
    unless=_no_turn,
    icon="done",
)
def pass_turn(ctx: Context, me: Fighter) -> None:
    ctx.tell(f"{me.name}’s turn is over.")
    end_turn(ctx, me)


def _close_turn(ctx: Context, who: Fighter) -> None:
    """BE-R15: for a bystander, each round stands for a turn."""
    if place_of(ctx, who):
        end_turn(ctx, who)
    else:
        end_of(ctx, THIS_TURN, who)
        ctx.change(who, turn_begun)


def _close_round(ctx: Context) -> int | None:
    """Gives its number, unless the fight has moved on while a question waited. One that is
    ended again during that wait takes no second toll."""
    fight = read_round(ctx)
    if fight.phase != ENDING:
        for who in ctx.present(Fighter):
            _close_turn(ctx, who)
        ctx.set(fight, phase=ENDING)
        advance(ctx, ROUND)
    if not _is_round(ctx, fight.number):
        return None
    end_of(ctx, "round")
    return fight.number


@action(
    "End the round",
    "Bleeding, fire and lack of air take their toll. Then all declare again.",
    by="gm",
    rules=("BE-58", "BE-77"),
    unless=no_fight,
    icon="next",
)
def end_round(ctx: Context) -> None:
    if number := _close_round(ctx):
        ctx.tell(headline=f"Round {number + 1}", rule="BE-58")
        next_round(ctx, DECLARING)
        for who in ctx.all(Fighter):
            _line_up(ctx, who)
        ctx.start(declare_brackets)


@action(
    "End the fight",
    "A round that is under way still takes its toll.",
    by="gm",
    rules=("BE-58",),
    unless=no_fight,
    icon="flag",
)
def end_fight(ctx: Context) -> None:
    """The board goes first, so that no bracket is still asked for while a wound's dice wait."""
    fight = read_round(ctx)
    ctx.tell("The fight is over.")
    ctx.remove(fight)
    _clear_up(ctx)
    if fight.phase == ACTING:
        advance(ctx, ROUND)


def _clear_up(ctx: Context) -> None:
    for place in ctx.all(Place):
        ctx.remove(place)
    close_fight(ctx)


def clear_up_after(ctx: Context, gone: Record) -> None:
    """What a fight or a fighter leaves behind when the GM removes them. No time passes."""
    if isinstance(gone, Round):
        _clear_up(ctx)
    elif isinstance(gone, Fighter):
        let_go(ctx, gone)
        if (fight := this_round(ctx)) and (place := place_of(ctx, gone)):
            if fight.phase == DECLARING:  # their question is one with everyone else's
                raise Refusal(f"Brackets are being declared; remove {gone.name} once they are in.")
            ctx.remove(place)
            ctx.set(fight, turns=without(fight.turns, gone.id))
