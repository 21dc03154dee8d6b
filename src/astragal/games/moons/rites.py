"""MO-109 to MO-111: performing the pack's rites."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.home import Place, Rite, pack
from astragal.games.moons.sheet import Changed
from astragal.games.moons.tide import ease
from astragal.rules import (
    Choice,
    Context,
    InWords,
    Offer,
    OneOf,
    Reader,
    Refusal,
    Targets,
    Text,
    Toggle,
    action,
    give_item,
    keyed,
    listing,
    question,
    record_options,
)

HOME = "Rites and home"
WhichRite = Annotated[
    str, Choice("Rite", lambda world, _: {r.key: r.name for r in pack(world).rites})
]
Company = Annotated[tuple[Changed, ...], Targets("With", Changed, least=0, everyone=True)]
Safe = Annotated[bool, Toggle("Somewhere safe", note="A homecoming needs it")]
Mourned = Annotated[str, Text("If a mourning, for whom", 60)]


def checked(world: Reader, key: str, company: tuple[Changed, ...], mourned: str) -> Rite:
    rite = keyed(pack(world).rites, key)
    assert rite is not None
    if rite.kind == "mourning" and not mourned:
        raise Refusal("A mourning is for someone; give their name.")
    if rite.kind == "naming" and not company:
        raise Refusal("A naming needs a witness; tick who is with you.")
    return rite


def count_as_a_rite(ctx: Context) -> None:
    """For the first of the questions that end a session."""
    ctx.set(pack(ctx), held_a_rite=True)


def perform(
    ctx: Context, me: Changed, rite: Rite, company: tuple[Changed, ...], safe: bool, mourned: str
) -> None:
    everyone = (me, *company)
    ctx.tell(
        f"{rite}, with {listing([who.name for who in everyone])}. {rite.how}".strip(), rule="MO-109"
    )
    count_as_a_rite(ctx)
    if rite.kind == "homecoming" and safe:
        ctx.tell("Each clears 1 Tide or a fitting condition.", rule="MO-110")
        ease(ctx, everyone, "MO-110")
    elif rite.kind == "mourning":
        dead = (
            who
            for who in ctx.all(Changed, anywhere=True)
            if who.status == "dead" and not who.hidden
        )
        known = next((who for who in dead if who.name.casefold() == mourned.casefold()), None)
        mourn(ctx, everyone, known or me, known.name if known else mourned)
    elif rite.kind == "naming":
        _name(ctx, me, everyone)


@question
def their_place(ctx: Context, speaker: Changed, name: str) -> InWords:
    prompt = f"What is {name}’s place in the Between like?"
    return InWords(speaker, prompt, limit=300, rule="MO-110")


def make_a_place(ctx: Context, speaker: Changed, name: str) -> None:
    place = Place(name=f"{name}’s place", like=their_place(ctx, speaker, name))
    ctx.tell(f"The Between keeps a place for {name}. {place.like}".strip(), rule="MO-110")
    give_item(ctx, pack(ctx), "places", place)


def mourn(ctx: Context, mourners: tuple[Changed, ...], speaker: Changed, name: str) -> None:
    """The `speaker` describes the place: the dead themselves, if a player had them."""
    ctx.tell(f"Each mourner says one true thing about {name}.", rule="MO-110")
    ctx.change(
        pack(ctx),
        lambda now: now.having(unmourned=tuple(i for i in now.unmourned if i != speaker.id)),
    )
    make_a_place(ctx, speaker, name)
    ease(ctx, mourners, "MO-110")


@question
def in_the_rite(
    ctx: Context, asked: Changed, prompt: str, among: tuple[Changed, ...]
) -> OneOf[Changed]:
    return OneOf(asked, prompt, record_options(among), rule="MO-111", wants="either")


@question
def new_name(ctx: Context, me: Changed) -> InWords:
    detail = "Leave it empty to keep the one that you have."
    return InWords(me, "What name do you take?", limit=60, detail=detail, rule="MO-111")


def _name(ctx: Context, leader: Changed, everyone: tuple[Changed, ...]) -> None:
    named = in_the_rite(ctx, leader, "Who is named?", everyone)
    others = tuple(who for who in everyone if who.id != named.id)
    witness = in_the_rite(ctx, named, "Who witnesses it?", others)
    if name := new_name(ctx, named):
        ctx.set(named, name=name)
    ledger.gain(ctx, ctx.now(named), witness, "A naming")
    ledger.gain(ctx, witness, ctx.now(named), "A naming")


@action(
    "Perform a rite",
    "It works only when you play it out.",
    rules=("MO-109", "MO-110", "MO-111"),
    offers=lambda world, _: [Offer(r.name, {"rite": r.key}, note=r.how) for r in pack(world).rites],
    icon="moon",
    group=HOME,
)
def perform_rite(
    ctx: Context,
    me: Changed,
    *,
    rite: WhichRite,
    company: Company,
    safe: Safe = True,
    mourned: Mourned = "",
) -> None:
    perform(ctx, me, checked(ctx, rite, company, mourned), company, safe, mourned)
