"""MO-26, MO-125 to MO-128: calling the pack, and crossing to the other side."""

from collections.abc import Iterable
from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.conditions import afflict
from astragal.games.moons.declaring import move
from astragal.games.moons.moments import CROSSED, Attempt
from astragal.games.moons.moves import announce, conclude, roll_for
from astragal.games.moons.red import MORE
from astragal.games.moons.results import UNANSWERED
from astragal.games.moons.sheet import Changed, MoonsRulings
from astragal.games.moons.tide import mark_tide
from astragal.rules import (
    GM,
    Choice,
    Context,
    Modifier,
    Offer,
    OneOf,
    Option,
    Reader,
    Record,
    Targets,
    action,
    listing,
    question,
)

PLACES = {
    "ordinary": "Ordinary",
    "thin": "Thin: grieved in, or feared",
    "thick": "Thick: no one feels a thing",
    "hidden": "Hidden on purpose",
}


@question
def answers_the_howl(ctx: Context, who: Changed, caller: str) -> OneOf[bool]:
    options = [Option("answer", "Answer", True), Option("silent", "Stay silent", False)]
    return OneOf(who, f"{caller} Howls", options, "answer", rule="MO-26", wants="either")


@move(
    "howl",
    "Call the pack. The odds suppose that everyone answers.",
    rules=("MO-26",),
    icon="talk",
    group=MORE,
    without=("against", "flank"),
    other_outcomes=(UNANSWERED,),
)
def howl(ctx: Context, me: Changed, attempt: Attempt) -> None:
    ctx.declare(attempt.name, "+1 for each who answers", dice="if anyone answers")
    holders = dict.fromkeys(c.holder for c in ledger.claims(ctx) if c.target == me.id)
    if me.across and holders:
        names = listing([ctx.read(Record, id).title for id in holders])
        ctx.tell(
            f"In the Between, all who hold a Claim over {me.name} hear: {names}.", rule="MO-26"
        )
    others = [who for who in ledger.whole_pack(ctx) if who.id != me.id]
    replies = ctx.ask_all([answers_the_howl.of(who, me.name) for who in others])
    coming = [who for who, answers in zip(others, replies, strict=True) if answers]
    if not coming:
        ctx.tell("No one is coming.", headline="No answer", tone="bad", rule="MO-26")
        ctx.settle(UNANSWERED.key)
        return
    most = ctx.rulings(MoonsRulings).most_answers
    bonuses = (
        Modifier(who.name, +1, "answers" if n < most else "dropped: past the cap", n >= most)
        for n, who in enumerate(coming)
    )
    attempt = attempt._replace(bonuses=tuple(bonuses), also_affects=tuple(w.id for w in coming))
    conclude(ctx, me, attempt, roll_for(ctx, me, attempt, announce(ctx, ctx.now(me), attempt)))


def can_go_with(who: Changed, leader: Changed) -> bool:
    return bool(who.across) == bool(leader.across) and not who.protected("no_crossing")


def cannot_cross(_: Reader, me: Changed) -> str | None:
    return "This Red does not cross over." if me.protected("no_crossing") else None


Company = Annotated[
    tuple[Changed, ...], Targets("Who crosses with you", Changed, can_go_with, least=0)
]


def carry(ctx: Context, everyone: Iterable[Changed], *, across: bool) -> None:
    everyone = [who for who in everyone if bool(ctx.now(who).across) != across]
    if everyone:
        where = "In the Between" if across else "Back on this side"
        ctx.tell(f"{where}: {listing([who.name for who in everyone])}.", rule="MO-125")
    for who in everyone:
        ctx.set(who, across=int(across))


@question.passing(False)
def bares_a_truth(ctx: Context, who: Changed) -> OneOf[bool]:
    options = [
        Option("bare", "Say a true thing", True, "+1, and each who hears gains a Claim over you"),
        Option("quiet", "Keep quiet", False),
    ]
    detail = "Something that matters, which the others did not know."
    return OneOf(who, "Bare your soul?", options, "quiet", detail=detail, rule="MO-127")


@move(
    "cross_over",
    "Into the Between or out of it. One leads, and rolls for all.",
    rules=("MO-125", "MO-126", "MO-127", "MO-129"),
    icon="next",
    group=MORE,
    without=("against",),
    offers=lambda _, me: [Offer("Cross back", group="")] if me.across else [Offer("Cross Over")],
    unavailable=cannot_cross,
)
def cross_over(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    company: Company = (),
    place: Annotated[str, Choice("The place on this side", PLACES)] = "ordinary",
) -> None:
    penalty = {"thick": 1, "hidden": ctx.rulings(MoonsRulings).hidden_place}.get(place, 0)
    attempt = attempt._replace(
        advantage=attempt.advantage or place == "thin",
        obstacle=max(attempt.obstacle, penalty),
        also_affects=tuple(who.id for who in company),
    )
    modifier = announce(ctx, me, attempt)
    everyone = (me, *company)
    if company:
        said = ctx.ask_all([bares_a_truth.of(who) for who in everyone])
        speakers = [who for who, bares in zip(everyone, said, strict=True) if bares]
        for speaker in speakers:
            for hearer in everyone:
                ledger.gain(ctx, hearer, speaker, "Heard a truth at the crossing")
        if speakers:
            truths = tuple(Modifier(f"{who.name}’s truth", +1) for who in speakers)
            modifier = announce(ctx, me, attempt._replace(bonuses=truths))
    made = conclude(ctx, me, attempt, roll_for(ctx, me, attempt, modifier))
    home = bool(me.across) and made.hit
    carry(ctx, everyone, across=not home)
    for who in everyone:
        CROSSED(ctx, ctx.now(who), home)


@question
def what_it_takes(ctx: Context, who: Changed) -> OneOf[str]:
    options = [Option(kind, kind.title(), kind) for kind in ("alone", "feral")]
    options += [Option("tide", "Mark 1 Tide", "tide")] * who.tide_moves
    return OneOf(
        GM,
        f"What does the Between take from {who.name}?",
        [*options, Option("warn", "Only another warning", "")],
        "warn",
        rule="MO-128",
        wants="either",
    )


def _travellers(world: Reader) -> list[Changed]:
    return [who for who in world.present(Changed) if who.across]


@action(
    "Another scene across",
    "The first was free, the second warns, and the rest can cost.",
    by="gm",
    rules=("MO-128",),
    unless=lambda world, _: None if _travellers(world) else "No one is in the Between.",
    icon="time",
)
def linger(ctx: Context) -> None:
    warned = []
    for who in _travellers(ctx):
        ctx.tell(f"The Between wears at {who.name}.", rule="MO-128")
        if ctx.add(who, across=1).across > 2:
            warned.append(who)
    for who, cost in zip(warned, ctx.ask_all([what_it_takes.of(w) for w in warned]), strict=True):
        if cost == "tide":
            mark_tide(ctx, who)
        elif cost:
            afflict(ctx, who, cost, "too long in the Between")
