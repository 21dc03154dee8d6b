"""What every attack's form asks, and what its answers do to the blow."""

from typing import Annotated

from msgspec.structs import replace

from astragal.games.below.conditions import FULL_DEFENSE, PRONE
from astragal.games.below.edges import OFF_HAND, Source
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.striking import Blow, pick_off, strike
from astragal.games.below.terms import PHYSICAL, ZONES
from astragal.games.below.turns import (
    FAST,
    cannot_act,
    cannot_pay,
    helpless,
    is_empowered,
    open_turn,
    place_of,
)
from astragal.rules import (
    Choice,
    Choices,
    Context,
    Number,
    Reader,
    Target,
    refuse,
    step,
)

RULES = ("BE-26", "BE-28", "BE-34", "BE-35", "BE-37", "BE-44", "BE-R10", "BE-R20")
APPROACHES = {
    "earth": "force",
    "air": "precision",
    "fire": "intensity",
    "water": "adaptation",
    "moira": "fate",
}
SITUATIONS = {
    "off_hand": OFF_HAND,
    "cover": Source("Partial cover", -1),
    "moving": Source("On the move", -1),
}
CALLED = {zone: name for zone, name in ZONES.items() if zone != "torso"} | {"thing": "Something"}


def approaches(_: Reader, me: Person) -> dict[str, str]:
    return {e: f"{e.title()} {me.element(e)}, {word}" for e, word in APPROACHES.items()}


def physical_approaches(world: Reader, me: Person) -> dict[str, str]:
    """BE-27: Moira never carries a Physical attack."""
    return {key: label for key, label in approaches(world, me).items() if key != "moira"}


def _situations(world: Reader, me: Fighter) -> dict[str, str]:
    place = open_turn(world, me)
    fast = place is not None and place.declared == FAST
    return {key: each.name for key, each in SITUATIONS.items() if key != "moving" or fast}


def _has_time(world: Reader, me: Fighter) -> bool:
    return not place_of(world, me) or is_empowered(world, me)


Defender = Annotated[Fighter, Target("Target", Fighter)]
Approach = Annotated[str, Choice("Approach", physical_approaches)]
Distance = Annotated[int, Number("Distance in meters", 0, 999)]
Situation = Annotated[tuple[str, ...], Choices("What applies", _situations)]
AIMS = {"aim": "Aim"} | {zone: f"Called shot: {name}" for zone, name in CALLED.items()}
Aim = Annotated[str | None, Choice("Empowered", AIMS, when=_has_time)]
PlainAim = Annotated[str | None, Choice("Empowered", {"aim": "Aim"}, when=_has_time)]


def cannot_attack(world: Reader, me: Fighter) -> str | None:
    for stance in (PRONE, FULL_DEFENSE):
        if stance.cases(me):
            return f"{stance.name}: {me.name} cannot attack."
    return helpless(world, me)


def no_attack_now(world: Reader, me: Fighter) -> str | None:
    return cannot_attack(world, me) or cannot_act(world, me)


def opening(world: Reader, me: Fighter) -> dict[str, object]:
    """What an attack's form opens on."""
    start: dict[str, object] = {"aim": "aim"} if is_empowered(world, me) else {}
    if isinstance(me, Person):
        start["element"] = max(physical_approaches(world, me), key=me.element)
    return start


def as_chosen(blow: Blow, aim: str | None, situation: tuple[str, ...], meters: int) -> Blow:
    """BE-40, BE-59: Aim gives Advantage; a called shot picks the Zone instead."""
    sources = blow.sources + tuple(SITUATIONS[each] for each in situation)
    if blow.kind is PHYSICAL:
        blow = replace(blow, tags=blow.tags | {"melee" if meters <= 1 else "shot", "sight"})
    if aim is None:
        return replace(blow, sources=sources)
    if aim == "aim":
        return replace(blow, sources=(*sources, Source("Aim", 1)), cost="slow")
    return replace(blow, sources=sources, zone=aim, cost="slow")


@step
def check_can_pay(ctx: Context, me: Fighter, cost: str) -> None:
    refuse(cannot_pay(ctx, me, cost))


def make_attack(ctx: Context, me: Fighter, target: Fighter, blow: Blow) -> None:
    check_can_pay(ctx, me, blow.cost)
    if blow.zone in ZONES:
        strike(ctx, me, target, blow)
    else:
        pick_off(ctx, me, target, blow)
    if blow.zone != "torso":
        text = f"A called shot ({CALLED[blow.zone].lower()}): the GM says what a hit does."
        ctx.tell(text, rule="BE-40")
