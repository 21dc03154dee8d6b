"""What people do about Corruption: the GM's calls, and the ways of getting better."""

from typing import Annotated

from astragal.games.below.corruption import (
    PERIODS,
    SCHEDULES,
    Locus,
    Near,
    exposure,
    lower,
    take_stock,
)
from astragal.games.below.fate import cannot_spend, party_of, pool_tokens, spend_tokens
from astragal.games.below.sheet import Person
from astragal.games.below.terms import CLAIMED, CONDUIT, MARKED, PULL, TELL
from astragal.games.below.turns import helpless
from astragal.rules import (
    GM,
    Choice,
    Context,
    Number,
    Offer,
    Reader,
    Refusal,
    Target,
    Targets,
    Text,
    Toggle,
    action,
    counted,
    give_item,
    keyed,
    take_item,
    time_now,
)

GROUP = "Corruption"
DISENTANGLING = 6


@action("Build a locus", by="gm", rules=("BE-81", "BE-82"), audience=GM, icon="plus", group=GROUP)
def build_locus(
    ctx: Context,
    *,
    name: Annotated[str, Text("Name", 60)],
    intensity: Annotated[int, Number("Intensity, in dice", 1, 5)] = 2,
    schedule: Annotated[str, Choice("Schedule", SCHEDULES)] = "contact",
    way_in: Annotated[str, Text("How it gets in")] = "",
    tell: Annotated[str, Text("Its Tell", note="The other players will read this")] = "",
    pull: Annotated[str, Text("Its Pull")] = "",
    mark: Annotated[str, Text("Its Mark")] = "",
    cure: Annotated[str, Text("Its cure")] = "",
    rare: Annotated[bool, Toggle("Each die that gets over gives a level")] = False,
    corruption: Annotated[int, Number("Corruption, if a creature", 0, 10)] = 0,
    ki: Annotated[int, Number("Ki, if a creature", 0, 99)] = 0,
) -> None:
    ctx.tell(f"A locus: {name}.", rule="BE-82", audience=GM)
    locus = Locus(name=name, dice=intensity, schedule=schedule, way_in=way_in, rare=rare, ki=ki)
    ctx.create(locus.having(tell=tell, pull=pull, mark=mark, cure=cure, corruption=corruption))


def _loci(world: Reader, _: object) -> dict[str, str]:
    return {locus.id: locus.name for locus in world.all(Locus) if not locus.sealed}


def _no_locus(world: Reader, _: object) -> str | None:
    return None if _loci(world, _) else "There is no locus; build one first."


OneLocus = Annotated[str, Choice("Locus", _loci)]
Party = Annotated[tuple[Person, ...], Targets("Who", Person, lambda who, _: not who.foe)]


@action(
    "Expose",
    "Rolled in secret. A first level shows to all but its own player.",
    by="gm",
    rules=("BE-83", "BE-84", "BE-85", "BE-R19"),
    unless=_no_locus,
    audience=GM,
    icon="eye",
    group=GROUP,
)
def expose_to(
    ctx: Context,
    *,
    locus: OneLocus,
    who: Party,
    once: Annotated[bool, Toggle("Roll once, now", note="Whatever its schedule")] = False,
) -> None:
    found = ctx.read(Locus, locus)
    take_stock(ctx)
    for each in who:
        if once or found.schedule not in PERIODS:
            ctx.start(exposure, each, locus=locus)
        elif not keyed(found.near, each.id):
            text = f"{each.name} is near {found.name}, which rolls each {found.schedule}."
            ctx.tell(text, rule="BE-82", audience=GM)
            give_item(ctx, found, "near", Near(id=each.id, name=each.name, since=time_now(ctx)))


def _no_one_near(world: Reader, _: object) -> str | None:
    near = any(locus.near and not locus.sealed for locus in world.all(Locus))
    return None if near else "No one is near a locus."


def _part(ctx: Context, locus: Locus, ids: list[str]) -> None:
    for near in locus.near:
        if near.id in ids:
            take_item(ctx, locus, "near", near)
            if (who := ctx.find(Person, near.id)) and who.hold.locus == locus.id:
                ctx.set(who, hold=who.hold.having(away_since=time_now(ctx)))


@action(
    "They get away",
    "The exposures stop, and their time away begins.",
    by="gm",
    rules=("BE-86",),
    unless=_no_one_near,
    audience=GM,
    icon="back",
    group=GROUP,
)
def get_away(ctx: Context, *, locus: OneLocus, who: Party) -> None:
    found = ctx.read(Locus, locus)
    ctx.tell(f"They leave {found.name} behind.", rule="BE-86", audience=GM)
    _part(ctx, found, [each.id for each in who])


def _is_unaware(who: Person, _: object = None) -> bool:
    return not who.foe and who.corruption == TELL and not who.knows_corruption


def _is_marked(who: Person, _: object = None) -> bool:
    return not who.foe and who.corruption == MARKED


@action(
    "Reveal a Tell",
    "Its own player sees the track from now on.",
    by="gm",
    rules=("BE-R19",),
    offers=lambda world, _: [
        Offer(f"Show {who.name} their Tell", {"who": who.id})
        for who in world.present(Person)
        if _is_unaware(who)
    ],
    icon="eye",
    group=GROUP,
)
def reveal_tell(
    ctx: Context, *, who: Annotated[Person, Target("Who", Person, _is_unaware)]
) -> None:
    take_stock(ctx)
    ctx.tell(who.signs, headline=f"{who.name} notices the Tell", tone="bad", rule="BE-R19")
    ctx.change(who, lambda now: now.having(hold=now.hold.having(known=True)))


@action(
    "Cure a Mark",
    "They have found their locus’s cure.",
    by="gm",
    rules=("BE-87",),
    offers=lambda world, _: [
        Offer(f"Cure {who.name}’s Mark", {"who": who.id})
        for who in world.present(Person)
        if _is_marked(who)
    ],
    icon="pulse",
    group=GROUP,
)
def cure_mark(ctx: Context, *, who: Annotated[Person, Target("Who", Person, _is_marked)]) -> None:
    take_stock(ctx)
    lower(ctx, who, PULL, "The cure works.", "BE-87")


@action(
    "Seal a locus",
    "It exposes no one again, and its Conduits become Marked.",
    by="gm",
    rules=("BE-87",),
    unless=_no_locus,
    audience=GM,
    icon="lock",
    group=GROUP,
)
def seal_locus(ctx: Context, *, locus: OneLocus) -> None:
    found = ctx.read(Locus, locus)
    take_stock(ctx)
    ctx.tell(f"{found.name} is destroyed or sealed.", rule="BE-87", audience=GM)
    _part(ctx, found, [near.id for near in found.near])
    ctx.set(found, sealed=True)
    for who in ctx.all(Person):
        if who.corruption == CONDUIT and who.hold.locus == locus:
            lower(ctx, who, MARKED, f"They are cut off from {found.name}.", "BE-87")


def _cannot_burn(_: Reader, me: Person) -> str | None:
    known = not me.foe and me.knows_corruption and me.corruption < CLAIMED
    return None if known else f"{me.name} knows of no Corruption that Tokens can burn."


@action(
    "Burn away Corruption",
    "1 Fate Token, and one spend, a level. The pull stays.",
    rules=("BE-88",),
    unless=_cannot_burn,
    unavailable=cannot_spend,
    icon="flame",
    group="Fate Tokens",
)
def burn_corruption(
    ctx: Context, me: Person, *, levels: Annotated[int, Number("Levels", 1, 4)] = 1
) -> None:
    if levels > me.corruption:
        raise Refusal(f"Corruption is {me.corruption}; burn no more than that.")
    spend_tokens(ctx, me, levels, levels)
    take_stock(ctx)
    why = f"{me.name} burns {counted(levels, 'Fate Token')}."
    lower(ctx, me, me.corruption - levels, why, "BE-88")


def _is_claimed(who: Person, _: object = None) -> bool:
    return not who.foe and who.knows_corruption and who.corruption == CLAIMED


@action(
    "Disentangle",
    f"A Kotodama of {DISENTANGLING} Fate Tokens, pooled by the party, frees the Claimed.",
    rules=("BE-87",),
    offers=lambda world, me: [
        Offer(f"Free {who.name}", {"who": who.id})
        for who in world.all(Person)
        if _is_claimed(who) and who.status in ("present", "retired") and not me.foe
    ],
    unavailable=helpless,
    icon="talk",
    group="Fate Tokens",
)
def disentangle(
    ctx: Context,
    me: Person,
    *,
    who: Annotated[
        Person, Target("Who", Person, _is_claimed, oneself=True, statuses=("present", "retired"))
    ],
) -> None:
    ctx.tell(f"{me.name} calls on the party to free {who.name}.", rule="BE-87")
    if pool_tokens(ctx, party_of(ctx, me), DISENTANGLING, f"It frees {who.name}."):
        take_stock(ctx)
        lower(ctx, who, 0, "The source lets go.", "BE-87")
        ctx.set(who, status="present")
