"""The basic moves, in the order of their buttons. Their results are in `boxes.toml`."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.boxes import Pick, box_of
from astragal.games.moons.declaring import move
from astragal.games.moons.forms import POWERED_DOWN, can_tear
from astragal.games.moons.harm import OWES
from astragal.games.moons.moments import Attempt
from astragal.games.moons.moves import make_move, resisting
from astragal.games.moons.red import MORE
from astragal.games.moons.results import CONCEDED
from astragal.games.moons.sheet import STATS, Changed
from astragal.rules import (
    GM,
    Character,
    Choice,
    Context,
    Offer,
    OneOf,
    Option,
    Reader,
    Target,
    listing,
    question,
)

WHAT_IT_IS_FOR = Pick(id="purpose", name="What is this place for?")


@move(
    "act_under_pressure",
    "Keep going while something threatens you.",
    rules=("MO-13", "MO-06"),
    icon="bolt",
    opposed=True,
)
def act_under_pressure(
    ctx: Context, me: Changed, attempt: Attempt, *, stat: Annotated[str, Choice("Stat", STATS)]
) -> None:
    make_move(ctx, me, attempt._replace(stat=stat))


@move("unleash", "Name your aim, and use force.", rules=("MO-14",), icon="claw", opposed=True)
def unleash(ctx: Context, me: Changed, attempt: Attempt) -> None:
    made = make_move(ctx, me, attempt)
    left = [pick.name for pick in box_of(ctx, "unleash").options if pick.key not in made.picks]
    if made.hit and not left:
        OWES.end(ctx, me)
    elif made.hit and made.result is not CONCEDED:
        who = rival.name if (rival := resisting(attempt)) else "The World"
        quoted = listing([f"“{name}”" for name in left])
        ctx.tell(f"Not protected: {quoted}. {who} says what that costs.", rule="MO-14")


@move("stand_between", "Take a threat meant for someone else.", rules=("MO-15",), icon="shield")
def stand_between(ctx: Context, me: Changed, attempt: Attempt) -> None:
    make_move(ctx, me, attempt)


@question
def new_leverage(ctx: Context, me: Changed, about: str) -> OneOf[Character | None]:
    others = [who for who in ctx.present(Character) if who.id != me.id]
    others = [who for who in others if who.id == about] or sorted(others, key=lambda c: not c.foe)
    options: list[Option[Character | None]] = [
        Option(who.id, f"A Claim over {who.name}", who) for who in others
    ]
    return OneOf(
        GM,
        f"Does what they want give {me.name} new leverage?",
        [Option("no", "No", None), *options],
        "no",
        rule="MO-16",
        wants="either",
    )


@move("read_the_room", "Study the scene, and get honest answers.", rules=("MO-16",), icon="eye")
def read_the_room(ctx: Context, me: Changed, attempt: Attempt) -> None:
    made = make_move(ctx, me, attempt._replace(extras=(WHAT_IT_IS_FOR,) if me.across else ()))
    about = attempt.against.id if attempt.against else ""
    if "wants" in made.picks and (who := new_leverage(ctx, me, about)):
        ledger.gain(ctx, ctx.now(me), who, "Knows what they want")


@move(
    "sway",
    "Find out what would bring an NPC round.",
    rules=("MO-17",),
    icon="talk",
    without=("against",),
)
def sway(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    against: Annotated[
        Character | None, ledger.npc("Whom", note="A packmate is made an offer, with no roll")
    ] = None,
) -> None:
    make_move(ctx, me, attempt._replace(against=against))


def _no_way_in(_: Reader, me: Changed) -> str | None:
    return None if me.has_hands else "Beast has no hands; shift, or use a bone-wired interface."


@move(
    "jack_in",
    "Make a system do one thing.",
    rules=("MO-18",),
    icon="plug",
    opposed=True,
    unavailable=_no_way_in,
)
def jack_in(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    powering_down: Annotated[
        Changed | None,
        Target("Power down the implants of", Changed, can_tear, note="Before a hurried Shift"),
    ] = None,
) -> None:
    helped = (powering_down.id,) if powering_down else ()
    if make_move(ctx, me, attempt._replace(also_affects=helped)).hit and powering_down:
        ctx.tell(f"{powering_down.name} can shift without tearing anything.", rule="MO-106")
        POWERED_DOWN.give(ctx, powering_down, ends="session")


@question
def which_way(ctx: Context, tended: Character, carer: Changed) -> OneOf[bool]:
    options = [
        Option("seen", f"I let {carer.name} see me", True, "They gain a Claim over you"),
        Option("saw", f"I saw who {carer.name} is", False, "You gain a Claim over them"),
    ]
    prompt = f"Which way does {tended.name}’s Claim go?"
    return OneOf(ledger.seat_of(ctx, tended), prompt, options, rule="MO-19", wants="either")


def _neediest_first(world: Reader, me: Changed) -> list[Offer]:
    others = sorted(ledger.packmates(world, me), key=lambda who: (-who.harm, -who.tide))
    return [Offer("Tend", start={"who": others[0].id} if others else {})]


@move(
    "tend",
    "Care for someone, when it may not be enough.",
    rules=("MO-19",),
    icon="pulse",
    offers=_neediest_first,
    without=("against",),
)
def tend(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    who: Annotated[Character, Target("Whom", Character)],
) -> None:
    if isinstance(who, Changed):
        attempt = attempt._replace(beneficiary=who)
    else:
        attempt = attempt._replace(barred=("heal", "calm", "ease"))
    if make_move(ctx, me, attempt._replace(against=who)).hit:
        if which_way(ctx, who, me):
            ledger.gain(ctx, ctx.now(me), who, "Saw them at their weakest")
        else:
            ledger.gain(ctx, ctx.now(who), me, "Saw how they care")


@move("hunt", "Follow a trail, or find a way in.", rules=("MO-20",), icon="paw", opposed=True)
def hunt(ctx: Context, me: Changed, attempt: Attempt) -> None:
    make_move(ctx, me, attempt)


@move("source_it", "Ask around for what is not on sale.", rules=("MO-20",), icon="aim", group=MORE)
def source_it(ctx: Context, me: Changed, attempt: Attempt) -> None:
    make_move(ctx, me, attempt)
