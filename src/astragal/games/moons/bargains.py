"""Claims away from the dice: gaining them, paying with them, and promises."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.boxes import box_of
from astragal.games.moons.home import PACK
from astragal.games.moons.items import Promise
from astragal.games.moons.ledger import Claim, party
from astragal.games.moons.moments import ASKED
from astragal.games.moons.sheet import Changed
from astragal.rules import (
    Character,
    Choice,
    Context,
    Number,
    OneOf,
    Option,
    Own,
    Reader,
    Record,
    Refusal,
    Text,
    action,
    give_item,
    question,
    take_item,
)

CLAIMS = "Claims"
Holder = Annotated[Record, party("Who holds it")]
Over = Annotated[Record, party("Over whom")]
Reason = Annotated[str, Text("What gives it weight", 120)]
Count = Annotated[int, Number("How many", 1, 3)]


@question
def consent(ctx: Context, target: Record, holder: Record, reason: str) -> OneOf[bool]:
    return OneOf(
        ledger.seat_of(ctx, target),
        f"Does {holder.title} gain a Claim over {target.title}?",
        [Option("agree", "Agree", True), Option("refuse", "No", False)],
        "refuse",
        detail=reason,
        rule="MO-42",
        wants="either",
    )


def _propose(
    ctx: Context, holder: Record, target: Record, reason: str, count: int, agreed: bool
) -> None:
    if holder.id == target.id:
        raise Refusal("No one holds a Claim over themselves; pick two different people.")
    said = reason if count == 1 else f"{reason} ({count} Claims)"
    if agreed or consent(ctx, target, holder, said):
        ledger.gain(ctx, ctx.now(holder), target, reason, count)
    else:
        ctx.tell(f"No Claim over {target.title} comes of it.", rule="MO-42")


@action(
    "Give a Claim",
    "A player is asked before one is held over their character.",
    by="gm",
    rules=("MO-40", "MO-41", "MO-42", "MO-44"),
    icon="mark",
)
def give_claim(
    ctx: Context, *, holder: Holder, target: Over, reason: Reason, count: Count = 1
) -> None:
    _propose(ctx, holder, target, reason, count, ledger.is_the_worlds(target))


@action(
    "Propose a Claim",
    "Say what a scene revealed or left owing. Its target must agree.",
    rules=("MO-40", "MO-41", "MO-42"),
    start=lambda _, me: {"holder": me.id},
    icon="mark",
    group=CLAIMS,
)
def propose_claim(
    ctx: Context, me: Changed, *, holder: Holder, target: Over, reason: Reason, count: Count = 1
) -> None:
    _propose(ctx, holder, target, reason, count, target.id == me.id)


def held_by(world: Reader, me: Character) -> dict[str, str]:
    """A player can also spend the pack's, once the table agrees."""
    mine = (me.id, PACK) if isinstance(me, Changed) else (me.id,)
    return {c.id: ledger.describe(world, c) for c in ledger.claims(world) if c.holder in mine}


def over_people(world: Reader, me: Character) -> dict[str, str]:
    people = {who.id for who in world.all(Character, anywhere=True) if who.status != "dead"}
    return {
        c.id: ledger.describe(world, c)
        for c in ledger.claims(world)
        if c.holder == me.id and c.target in people
    }


@action(
    "Pay with a Claim",
    "Forgive one as the price of a bargain. Say so before anyone agrees.",
    rules=("MO-43", "MO-44"),
    when=held_by,
    icon="mark",
    group=CLAIMS,
)
def pay_with_claim(
    ctx: Context,
    me: Character,
    *,
    claim: Annotated[str, Choice("Which", held_by)],
    buys: Annotated[str, Text("What it buys")] = "",
) -> None:
    spent = ctx.read(Claim, claim)
    for_what = f" It buys {buys}." if buys else ""
    ctx.tell(f"A Claim is forgiven: {ledger.describe(ctx, spent)}.{for_what}", rule="MO-43")
    ledger.spend(ctx, spent)


@question
def will_answer(ctx: Context, who: Changed, asker: str, claim: str, text: str) -> OneOf[bool]:
    honest = [Option("answer", "Answer honestly", True, "The Claim is spent")]
    refuse = Option("refuse", "Refuse", False, "They keep the Claim")
    options = [*honest * ledger.still_held(ctx, claim), refuse]
    return OneOf(
        who, f"{asker} Asks", options, "refuse", detail=text, rule="MO-R19", wants="either"
    )


@action(
    "Ask",
    "Spend a Claim for one honest answer.",
    rules=("MO-R19",),
    when=over_people,
    icon="talk",
    group=CLAIMS,
)
def ask(
    ctx: Context,
    me: Character,
    *,
    claim: Annotated[str, Choice("With", over_people)],
    text: Annotated[str, Text("Your question")] = "",
) -> None:
    spent = ctx.read(Claim, claim)
    who = ctx.read(Character, spent.target)
    ctx.tell(f"{me.name} Asks {who.name}{f': {text}' if text else '.'}")
    if not ledger.is_the_worlds(who):
        assert isinstance(who, Changed)
        if not will_answer(ctx, who, me.name, claim, text):
            ctx.tell(f"{who.name} does not answer, and the Claim is not spent.", rule="MO-R19")
            return
    ctx.tell(box_of(ctx, "ask").text, rule="MO-R19")
    ledger.spend(ctx, spent)
    if isinstance(me, Changed):
        ASKED(ctx, ctx.now(me), who)


@action(
    "Make a promise",
    "The price of a Sway or a Source It, and when it is due.",
    rules=("MO-17",),
    icon="talk",
    group=CLAIMS,
)
def promise(
    ctx: Context,
    me: Changed,
    *,
    to: Annotated[Character, ledger.npc("To whom")],
    price: Annotated[str, Text("What you will do", 120)],
    deadline: Annotated[str, Text("By when", 60)],
) -> None:
    ctx.tell(f"{me.name} makes {to.name} a promise.", rule="MO-17")
    give_item(ctx, me, "promises", Promise(name=price, to=to.id, deadline=deadline))


@action(
    "A promise falls due",
    "Keep it, or they gain a Claim.",
    rules=("MO-17",),
    when=lambda _, me: me.promises,
    icon="time",
    group=CLAIMS,
)
def promise_due(
    ctx: Context,
    me: Changed,
    *,
    promise: Annotated[Promise, Own("Which", "promises")],
    was: Annotated[str, Choice("It was", {"kept": "Kept", "broken": "Broken"})] = "kept",
) -> None:
    ctx.tell(f"{me.name}’s promise is {was}.", rule="MO-17")
    take_item(ctx, me, "promises", promise)
    if was == "broken" and (owed := ctx.find(Character, promise.to)) and not owed.hidden:
        ledger.gain(ctx, owed, me, f"A broken promise: {promise.name}")


def every_claim(world: Reader, _: object) -> dict[str, str]:
    return {claim.id: ledger.describe(world, claim) for claim in ledger.claims(world)}


@action(
    "Settle a debt",
    "Clears every Claim that rested on it.",
    by="gm",
    rules=("MO-45",),
    icon="done",
    group=CLAIMS,
)
def settle_debt(ctx: Context, *, debt: Annotated[str, Choice("Which", every_claim)]) -> None:
    claim = ctx.read(Claim, debt)
    ctx.tell(f"A debt is settled: {ledger.describe(ctx, claim)}.", rule="MO-45")
    ctx.remove(claim)


@action(
    "Name an heir",
    "Death clears no Claim; someone inherits it.",
    by="gm",
    rules=("MO-45",),
    icon="next",
    group=CLAIMS,
)
def name_heir(
    ctx: Context,
    *,
    debt: Annotated[str, Choice("Which", every_claim)],
    heir: Annotated[Record, party("Who inherits it")],
) -> None:
    claim = ctx.read(Claim, debt)
    if heir.id in (claim.holder, claim.target):
        raise Refusal(f"{heir.title} is already part of that Claim; name someone else.")
    ctx.tell(f"{heir.title} inherits a debt: {ledger.describe(ctx, claim)}.", rule="MO-45")
    ctx.remove(claim)
    ledger.gain(ctx, heir, ctx.read(Record, claim.target), claim.reason, claim.count, claim.lease)
