"""A Short Rest and a Full Night's Rest."""

from typing import Annotated

from astragal.games.below.harm import set_level
from astragal.games.below.hazards import EACH_ROUND, NO_AIR, weathered
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.terms import KINDS, MENTAL, PHYSICAL, Kind
from astragal.games.below.timekeeping import advance, close_scene, drop_fleeting
from astragal.rules import HOUR, Choice, Context, Offer, Reader, Refusal, Targets, action, mid_fight

RESTS = {"short": "Short Rest", "night": "Full Night’s Rest"}
HOURS = {"short": 1, "night": 8}


def after_rest(who: Person, kind: Kind, night: bool) -> int:
    """BE-48, BE-49, BE-50. It may be over the maximum."""
    level = who.level(kind)
    if not night and who.is_cut("rest", kind):
        return level
    if level < 0:
        return level + night if kind is PHYSICAL else 1
    size: int = getattr(who, kind.size)
    return who.full(kind) if night else level + max(1, (size + 1) // 2)


def _recover(ctx: Context, who: Person, night: bool, haunted: bool) -> None:
    if who.rested and not night:
        text = f"{who.name} has had a Short Rest since last sleeping, and gains nothing."
        ctx.tell(text, rule="BE-16", audience=who.secrets)
        return
    for kind in KINDS.values():
        if not (haunted and kind is MENTAL and who.sanity == 0):
            set_level(ctx, who, kind, after_rest(who, kind, night))
    ctx.add(who, ki=who.full_ki if night else max(1, who.klotho))
    stuck = min(who.exhausted, weathered(who))
    ctx.set(who, rested=not night, exhausted=max(stuck, 0 if night else who.exhausted - 1))


def _anyone_overwhelmed(world: Reader, _: object) -> bool:
    return any(who.sanity == 0 for who in world.present(Person))


@action(
    "Rest",
    "The clock moves on by 1 hour, or by 8 and the Scene ends.",
    by="gm",
    rules=("BE-16", "BE-23", "BE-48", "BE-49", "BE-50", "BE-68", "BE-70"),
    offers=lambda *_: [
        Offer(name, {"length": key}, "moon" if key == "night" else "pulse")
        for key, name in RESTS.items()
    ],
    unless=mid_fight,
)
def rest(
    ctx: Context,
    *,
    length: Annotated[str, Choice("How long", RESTS)],
    who: Annotated[tuple[Person, ...], Targets("Who", Person, everyone=True)],
    haunted: Annotated[
        tuple[Person, ...],
        Targets(
            "Still near what Overwhelmed them",
            Person,
            lambda who, _: who.sanity == 0,
            least=0,
            when=_anyone_overwhelmed,
        ),
    ] = (),
) -> None:
    for each in ctx.present(Fighter):
        for danger in (*EACH_ROUND, NO_AIR):
            if danger.cases(each):
                raise Refusal(f"{each.name} would not last: end “{danger.name}” before a rest.")
    ctx.tell(headline=RESTS[length])
    drop_fleeting(ctx)
    if not advance(ctx, HOURS[length] * HOUR):
        ctx.tell("The rest is broken, and no one gains from it.", rule="BE-48")
        return
    ctx.tell("They wake." if length == "night" else "An hour later.", rule="BE-48")
    for each in who:
        if (now := ctx.now(each)).present:
            _recover(ctx, now, length == "night", each in haunted)
    if length == "night":
        close_scene(ctx)
