"""MO-101 to MO-108: getting an implant, its terms, and getting it out."""

from pathlib import Path
from typing import Annotated

from msgspec.structs import asdict

from astragal.games.moons import ledger
from astragal.games.moons.conditions import afflict
from astragal.games.moons.declaring import move
from astragal.games.moons.home import pack
from astragal.games.moons.items import RATINGS, STATES, Design, Implant
from astragal.games.moons.ledger import Claim
from astragal.games.moons.moments import Attempt
from astragal.games.moons.moves import make_move
from astragal.games.moons.sheet import Changed
from astragal.rules import (
    Choice,
    Context,
    Offer,
    Own,
    Reader,
    Refusal,
    RuleTable,
    Text,
    action,
    change_item,
    give_item,
    load,
    take_item,
)

CYBERWARE = "Cyberware"
SAMPLES = {
    id: design.having(id=id)
    for id, design in load(Path(__file__).with_name("implants.toml"), dict[str, Design]).items()
}
IMPLANT_TABLE = RuleTable("implants", "Sample implants", SAMPLES.values(), rule="MO-108")
FLAWS = {
    flaw.lower().replace(" ", "_"): flaw
    for flaw in (
        "Reports home",
        "Needs a fix",
        "Overheats",
        "Loud",
        "Twitchy",
        "Itches",
        "Backdoor",
        "Kill switch",
        "Recall",
    )
}
DEALS = {
    "leased": "Leased: its maker holds a Claim",
    "owned": "Owned outright",
    "paid_for": "Owned: whoever paid holds a Claim",
    "secondhand": "Owned, secondhand: one more flaw",
    "stolen": "Owned, stolen: you are Hunted",
    "unlocked": "Unlocked: its installer holds a Claim",
    "tampered": "Unlocked: one more flaw",
}
TERMS_OF = {"leased": "leased", "unlocked": "unlocked", "tampered": "unlocked"}
CLAIMS_FOR = {"leased": "The lease on", "paid_for": "Paid for", "unlocked": "Unlocked"}
FLAWED = ("secondhand", "tampered")


def designs(world: Reader) -> dict[str, Design]:
    samples = {design.key: design for design in IMPLANT_TABLE.of(world).rows}
    return samples | {f"ours:{design.key}": design for design in pack(world).designs}


Model = Annotated[
    str, Choice("Implant", lambda world, _: {id: d.name for id, d in designs(world).items()})
]
Deal = Annotated[str, Choice("Terms", DEALS)]
Hand = Annotated[
    str, Text("Who has a hand on it", 60, note="Its maker, payer, installer or robbed owner")
]
Flaw = Annotated[str | None, Choice("One more flaw", FLAWS, note="If its terms call for one")]


def built(ctx: Context, model: str, deal: str, who: str, flaw: str | None) -> Implant:
    design = designs(ctx)[model]
    tags = ". ".join(filter(None, (RATINGS[design.rating], design.usually)))
    ctx.declare(design.name, f"{tags}. {design.purpose} {design.adjusts}".strip())
    # On other terms, its maker is not the one with a hand on it: no corp jailbreaks its own.
    if not who and deal in ("leased", "unlocked") and deal in (design.usual_terms or (deal,)):
        who = design.maker
    if not who and deal in (*CLAIMS_FOR, "stolen"):
        raise Refusal("On those terms someone has a hand on it; give their name.")
    flaws = design.flaws
    if deal in FLAWED:
        if flaw is None or FLAWS[flaw].lower() in flaws.lower():
            raise Refusal(f"Those terms add a flaw; pick one besides “{flaws}”.")
        flaws = f"{flaws}, {FLAWS[flaw].lower()}"
    terms = TERMS_OF.get(deal, "owned")
    return Implant(**asdict(design.having(flaws=flaws, maker=who)), terms=terms, deal=deal)


def fit(ctx: Context, me: Changed, implant: Implant) -> None:
    take_terms(ctx, me, give_item(ctx, me, "implants", implant).implants[-1])


def take_terms(ctx: Context, me: Changed, implant: Implant) -> None:
    """MO-104, MO-105."""
    if implant.deal in CLAIMS_FOR and implant.maker:
        reason = f"{CLAIMS_FOR[implant.deal]} the {implant.name}"
        lease = implant.key if implant.deal == "leased" else ""
        ledger.gain(ctx, ledger.named(ctx, implant.maker), me, reason, lease=lease)
    elif implant.deal == "stolen":
        ctx.tell(f"{implant.maker} wants the {implant.name} back.", rule="MO-105")
        afflict(ctx, me, "hunted", f"by {implant.maker}")


@action(
    "Get an implant",
    "A sample, or one that the table wrote.",
    rules=("MO-101", "MO-104", "MO-105", "MO-108"),
    icon="plug",
    group=CYBERWARE,
)
def get_implant(
    ctx: Context,
    me: Changed,
    *,
    model: Model,
    deal: Deal = "leased",
    who: Hand = "",
    flaw: Flaw = None,
) -> None:
    fit(ctx, me, built(ctx, model, deal, who, flaw))


def take_out(ctx: Context, me: Changed, implant: Implant) -> None:
    take_item(ctx, me, "implants", implant)
    for claim in ctx.all(Claim):
        if (claim.target, claim.lease) == (me.id, implant.key):
            ctx.tell("The Claim that its lease supported is gone.", rule="MO-104")
            ctx.remove(claim)


def _mendable(implant: Implant) -> bool:
    return implant.state not in ("working", "destroyed")


@action(
    "Have it seen to",
    "A repair, refill or restart: by its maker under a lease, or by someone found with Source It.",
    rules=("MO-103",),
    when=lambda _, me: any(map(_mendable, me.implants)),
    icon="done",
    group=CYBERWARE,
)
def mend_implant(
    ctx: Context, me: Changed, *, implant: Annotated[Implant, Own("Which", "implants", _mendable)]
) -> None:
    by = f"{implant.maker}, who will have questions" if implant.terms == "leased" else "other hands"
    ctx.tell(f"The {implant} ({STATES[implant.state].lower()}) is seen to by {by}.", rule="MO-103")
    change_item(ctx, me, "implants", implant, lambda now: now.having(state="working"))


Which = Annotated[Implant, Own("Which", "implants")]


@action(
    "Have it removed",
    "With time, and a steady hand.",
    rules=("MO-104",),
    when=lambda _, me: me.implants,
    icon="minus",
    group=CYBERWARE,
)
def remove_implant(ctx: Context, me: Changed, *, implant: Which) -> None:
    take_out(ctx, me, implant)


@move(
    "act_under_pressure",
    "Act Under Pressure, before someone triggers it.",
    label="Tear it out",
    rules=("MO-107",),
    icon="claw",
    group=CYBERWARE,
    offers=lambda _, me: [Offer("Tear it out")] if me.implants else [],
)
def tear_out(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    implant: Which,
    stat: Annotated[str, Choice("Stat", {"fierce": "Fierce", "wired": "Wired"})] = "fierce",
) -> None:
    if make_move(ctx, me, attempt._replace(stat=stat)).hit:
        ctx.tell(f"The {implant} comes out.", rule="MO-107")
        take_out(ctx, me, implant)
