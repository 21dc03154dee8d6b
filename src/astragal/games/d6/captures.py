"""D6-R9, D6-R13: taking a captive, escaping, and death. Each needs the other player's consent."""

from typing import Annotated

from astragal.games.d6.checks import Down, offers_for_the_down
from astragal.games.d6.contests import RESULTS, Kind, oppose
from astragal.games.d6.harm import Capture, defeat_if_captive, earn, hurt
from astragal.games.d6.holds import begin
from astragal.games.d6.sheet import D6Rulings, Member
from astragal.games.d6.standing import enter
from astragal.games.d6.turns import (
    MAIN,
    carry_on,
    change_sides,
    check_can_reach,
    is_down,
    no_main_action,
)
from astragal.rules import (
    Choice,
    Context,
    Number,
    Offer,
    OneOf,
    Option,
    Reader,
    Refusal,
    Target,
    action,
    counted,
    question,
)

WILLS = {"captive": "The captive", "captor": "The captor", "neither": "Neither"}
ESCAPES = {
    "break": Kind("Break free", ("strength", "escape"), ("strength", "guard")),
    "slip": Kind("Slip away", ("intelligence", "escape"), ("intelligence", "guard")),
    "talk": Kind("Talk your way out", ("charisma", "escape"), ("intelligence", "guard")),
}


@question
def consent(ctx: Context, who: Member, prompt: str, detail: str) -> OneOf[bool]:
    options = [Option("yes", "I agree", True), Option("no", "I do not", False)]
    return OneOf(who, prompt, options, "no", detail=detail, rule="D6-R13", wants="either")


def _capture_of(world: Reader, captive: str) -> Capture | None:
    return next((each for each in world.all(Capture) if each.captive == captive), None)


@action(
    "Take a captive",
    "Their player must agree, and to the number of checks.",
    rules=("D6-28", "D6-R9", "D6-R13"),
    unavailable=is_down,
    icon="lock",
    group="Captives",
)
def capture(
    ctx: Context,
    me: Member,
    *,
    captive: Annotated[Member, Target("Who", Member)],
    unwilling: Annotated[str, Choice("Which character is unwilling", WILLS)] = "captive",
    checks: Annotated[
        int | None, Number("Checks until defeat", 1, 20, note="Empty is the house rule")
    ] = None,
) -> None:
    if held := _capture_of(ctx, captive.id):
        raise Refusal(f"{held.title} already; pick someone else.")
    checks = checks or ctx.rulings(D6Rulings).capture_checks
    terms = (
        f"Unwilling: {WILLS[unwilling].lower()}. Defeat after {counted(checks, 'failed escape')}."
    )
    ctx.tell(terms, rule="D6-R9")
    agreed = consent(ctx, captive, f"May {me.name} capture {captive.name}?", terms)
    if not agreed or _capture_of(ctx, captive.id):
        ctx.tell("There is no capture.", rule="D6-R13")
        return
    enter(ctx, me)
    enter(ctx, captive)
    made = Capture(scene=ctx.scene, captor=me.id, captive=captive.id, names=(me.name, captive.name))
    ctx.tell(f"{made.title}.", rule="D6-R9")
    ctx.create(made.having(unwilling=unwilling != "neither", checks=checks))


@question
def captives_fate(ctx: Context, captor: Member, name: str) -> OneOf[bool]:
    options = [Option("defeat", f"Defeat {name}", True), Option("spare", f"Spare {name}", False)]
    detail = "It earns the same either way."
    prompt = f"{name} has been held long enough."
    return OneOf(captor, prompt, options, "spare", detail=detail, rule="D6-29", wants="either")


def _run_its_course(ctx: Context, held: Capture) -> None:
    """D6-29. The point is settled first: the captive may get out while the captor decides."""
    captor, captive = ctx.read(Member, held.captor), ctx.read(Member, held.captive)
    earn(ctx, held, captor.id, f"Held {captive.name}, a captive")
    ctx.set(held, served=True)
    defeats = captives_fate(ctx, captor, captive.name)
    if ctx.find(Capture, held.id) is None:
        return
    ctx.tell(f"{captor.name} {'defeats' if defeats else 'spares'} {captive.name}.", rule="D6-29")
    if defeats:
        ctx.remove(held)
        hurt(ctx, captive, enter(ctx, captive).hp)


@action(
    "Escape",
    "A contest against your captor.",
    rules=("D6-28", "D6-29", "D6-R9"),
    outcomes=RESULTS,
    offers=lambda *_: [Offer(kind.name, {"way": key}) for key, kind in ESCAPES.items()],
    unless=lambda world, me: None if _capture_of(world, me.id) else f"{me.name} is no captive.",
    unavailable=no_main_action,
    icon="bolt",
)
def escape(
    ctx: Context,
    me: Member,
    *,
    way: Annotated[str, Choice("How", {key: kind.name for key, kind in ESCAPES.items()})],
) -> None:
    held = _capture_of(ctx, me.id)
    assert held is not None
    captor = ctx.read(Member, held.captor)
    won = oppose(ctx, me, captor, ESCAPES[way])
    now = ctx.find(Capture, held.id)
    if now and won:
        ctx.tell(f"{me.name} is free.", rule="D6-29" if now.served else "D6-28")
        ctx.remove(now)
        earn(ctx, now, me.id, f"Escaped from {now.names[0]}")
    elif now and won is False and not is_down(ctx, captor):
        now = ctx.add(now, passed=1)
        if now.passed >= now.checks and not now.served:
            _run_its_course(ctx, now)
    carry_on(ctx, me)


def _captives(world: Reader, me: Member) -> dict[str, str]:
    return {each.id: each.names[1] for each in world.all(Capture) if each.captor == me.id}


Captive = Annotated[str, Choice("Captive", _captives)]


@action(
    "Held long enough",
    "If their player agrees that it has been as long as the checks would take.",
    rules=("D6-29",),
    offers=lambda world, me: [
        Offer(f"{name} has been held long enough", {"captive": id})
        for id, name in _captives(world, me).items()
        if not world.read(Capture, id).served
    ],
    unavailable=is_down,
    icon="time",
)
def wait_out(ctx: Context, me: Member, *, captive: Captive) -> None:
    held = ctx.read(Capture, captive)
    prompt = f"Has {me.name} held {held.names[1]} as long as defeat would take?"
    if not consent(
        ctx, ctx.read(Member, held.captive), prompt, "Escaping would then earn no point."
    ):
        ctx.tell("Not yet.", rule="D6-29")
    elif (now := ctx.find(Capture, captive)) and not now.served:
        _run_its_course(ctx, now)
        change_sides(ctx)


@action(
    "Let them go",
    rules=("D6-29",),
    offers=lambda world, me: [
        Offer(f"Let {name} go", {"captive": id}) for id, name in _captives(world, me).items()
    ],
    icon="hand",
)
def let_go(ctx: Context, me: Member, *, captive: Captive) -> None:
    held = ctx.read(Capture, captive)
    ctx.tell(f"{me.name} lets {held.names[1]} go.", rule="D6-29")
    ctx.remove(held)


@action(
    "Finish off",
    "They die only if their player agrees.",
    rules=("D6-R13",),
    offers=lambda world, me: offers_for_the_down("Finish off", world, me),
    unavailable=no_main_action,
    icon="claw",
    group="Captives",
)
def finish_off(ctx: Context, me: Member, *, who: Down) -> None:
    victim = ctx.read(Member, who)
    check_can_reach(ctx, me, victim)
    if not begin(ctx, me, f"stands over {victim.name}", MAIN):
        return
    if consent(ctx, victim, f"May {me.name} kill {victim.name}?", "It holds in every scene."):
        ctx.tell(headline=f"{victim.name} is dead", tone="bad", rule="D6-R13")
        defeat_if_captive(ctx, victim)
        ctx.set(victim, status="dead")
    else:
        ctx.tell(f"{victim.name} lives.", rule="D6-R13")
    carry_on(ctx, me)
