"""MO-52 to MO-54: going Red, and choosing what it will not do."""

from typing import Annotated

from astragal.games.moons.items import Protection
from astragal.games.moons.moments import CALLING_TIDE, PROTECTION_COUNT, RED_COMES, TIDE_FILLS
from astragal.games.moons.sheet import Changed
from astragal.rules import (
    Character,
    Context,
    InWords,
    Offer,
    OneOf,
    Option,
    Reader,
    SomeOf,
    Target,
    Text,
    Toggle,
    action,
    listing,
    question,
)

MORE = "More moves"
PROTECTIONS = {
    "spares": "It does not touch one person",
    "no_killing": "It does not kill",
    "stays": "It does not leave this place",
    "unseen": "It ends before an outsider sees it",
    "memory": "You remember it all",
    "cyberware": "Your cyberware survives",
    "no_crossing": "It does not cross over",
}


def go_red_if_full(ctx: Context, me: Changed) -> None:
    def is_full() -> bool:
        now = ctx.now(me)
        return now.tide >= now.tide_boxes and not now.red and now.status != "dead"

    if is_full() and TIDE_FILLS(ctx, ctx.now(me), True) and is_full():
        go_red(ctx, me, called=False)


def go_red(ctx: Context, me: Changed, *, called: bool) -> None:
    moon = me.words_in(ctx)
    ctx.tell(
        f"{moon.red}. {moon.wants} {moon.can}".strip() if moon.red else "Say what it looks like.",
        headline=f"{me.name} {'calls the' if called else 'goes'} Red",
        tone="bad",
        rule="MO-52",
    )
    if moon.asks:
        ctx.tell(f"If this is the first time, answer these. {moon.asks}", rule="MO-53")
    ctx.set(me, red=True, hunger="", protections=(), directed=False)
    ctx.start(shape_the_red, me, called=called)


def protections_offered(world: Reader, me: Changed) -> dict[str, str]:
    return PROTECTIONS | ({"moon": me.words_in(world).protection} if me.playbook else {})


@question
def protections(ctx: Context, me: Changed, called: bool) -> SomeOf[str]:
    count = PROTECTION_COUNT(me, 3 if called else 2)
    return SomeOf(
        me,
        f"Choose {count} protections",
        [Option(key, name, key) for key, name in protections_offered(ctx, me).items()],
        count,
        count,
        None,
        detail="Say how it looks and hunts. These bind it, even when the World directs it.",
        rule="MO-53",
    )


@question
def spared(ctx: Context, me: Changed) -> OneOf[tuple[str, str]]:
    others = sorted(ctx.present(Character), key=lambda who: who.foe)
    options = [Option(who.id, who.name, (who.id, who.name)) for who in others if who.id != me.id]
    options.append(Option("else", "Someone else", ("", "the one you named")))
    return OneOf(me, "Whom does it not touch?", options, rule="MO-53", wants="either")


@question
def bounds(ctx: Context, me: Changed) -> InWords:
    return InWords(me, "Where does it stay?", limit=80, detail="Name its boundaries.", rule="MO-53")


@action("", by="rules")
def shape_the_red(ctx: Context, me: Changed, *, called: Annotated[bool, Toggle("Called")]) -> None:
    chosen = []
    for key in protections(ctx, me, called):
        name, about = protections_offered(ctx, me).get(key, "Its Moon’s own"), ""
        if key == "spares":
            about, person = spared(ctx, me)
            name = f"It does not touch {person}"
        elif key == "stays":
            name = f"It does not leave {bounds(ctx, me) or 'this place'}"
        chosen.append(Protection(id=key, name=name, about=about))
    if not ctx.now(me).red:
        return
    ctx.tell(f"{'. '.join(each.name for each in chosen)}.", rule="MO-53")
    ctx.set(me, protections=tuple(chosen))
    if hunger := RED_COMES(ctx, ctx.now(me), ""):
        ctx.tell(f"{me.name}’s Red wants {hunger}.", rule="MO-52")
        ctx.set(me, hunger=hunger)


def spares(red: Changed, who: Character) -> bool:
    protection = red.protected("spares")
    return bool(protection and protection.about == who.id)


def _cannot_call(_: Reader, me: Changed) -> str | None:
    if me.red:
        return "You are in the Red already."
    needed = CALLING_TIDE(me, 3)
    return f"Tide is {me.tide}; calling the Red needs {needed}." if me.tide < needed else None


@action(
    "Call the Red",
    "Let it come, for one more protection.",
    rules=("MO-52", "MO-53", "MO-R28"),
    when=lambda _, me: not me.red,
    unavailable=_cannot_call,
    icon="flame",
    group=MORE,
)
def call_the_red(ctx: Context, me: Changed) -> None:
    go_red(ctx, me, called=me.tide < me.tide_boxes)


def undirected(who: Changed, _: object = None) -> bool:
    return who.red and not who.directed


def _directions(world: Reader, _: None) -> list[Offer]:
    return [
        Offer(f"Direct {who.name}’s Red", {"who": who.id})
        for who in world.present(Changed)
        if undirected(who)
    ]


@action(
    "Direct the Red",
    "Once an episode, name something that it wants.",
    by="gm",
    rules=("MO-54",),
    offers=_directions,
    icon="flame",
)
def direct_the_red(
    ctx: Context,
    *,
    who: Annotated[Changed, Target("Whose", Changed, undirected)],
    wants: Annotated[str, Text("It goes after")],
) -> None:
    binding = listing([each.name[:1].lower() + each.name[1:] for each in who.protections])
    ctx.declare("Direct the Red", f"Still, {binding}." if who.protections else "")
    ctx.tell(f"{who.name}’s Red goes after {wants}.", rule="MO-54")
    ctx.set(who, directed=True)
