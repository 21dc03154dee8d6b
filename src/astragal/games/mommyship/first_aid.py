"""Care on the spot: bleeding, Lethal Injuries, fires."""

from typing import Annotated

from astragal.games.mommyship.checks import Roll, announce, face_the_cost, throw
from astragal.games.mommyship.conditions import LOSS_OF_CONFIDENCE
from astragal.games.mommyship.death import LETHAL, knock_out
from astragal.games.mommyship.edges import Source, situation
from astragal.games.mommyship.ranges import check_reach, step_up_to
from astragal.games.mommyship.rolling import RESULTS
from astragal.games.mommyship.sheet import Crew, Fighter
from astragal.games.mommyship.turns import DYING, FLEETING, cannot_act, take_turn
from astragal.games.mommyship.wounds import BLEEDING, CONCUSSED, NEEDS_SURGERY
from astragal.rules import (
    Context,
    Edge,
    EdgeInput,
    Offer,
    Outcome,
    Reader,
    Refusal,
    Target,
    action,
    end_effects,
    listing,
    step,
)

MEDICAL_SKILLS = ("Surgery", "Field Medicine", "First Aid")


def _medical_skills(me: Crew) -> list[str]:
    """Best first. A concussion takes their use, and not only their bonus (MS-R9)."""
    return [] if CONCUSSED.cases(me) else [name for name in MEDICAL_SKILLS if name in me.skills]


def treatable(who: Fighter, me: Crew) -> set[str]:
    """The kinds of effect that `me` could end (MS-R10, MS-R11)."""
    kinds = {LETHAL.id, DYING.id}
    kinds |= {BLEEDING.id} if me.carries("First Aid Kit") else set()
    kinds |= {NEEDS_SURGERY.id} if "Surgery" in _medical_skills(me) else set()
    return kinds & {effect.kind for effect in who.effects}


def _needs_aid(who: Fighter, me: Crew) -> bool:
    return bool(treatable(who, me) or BLEEDING.cases(who))


def _best_skill(me: Crew) -> str | None:
    doubted = {effect.on for effect in LOSS_OF_CONFIDENCE.cases(me)}
    return min(_medical_skills(me), key=lambda name: name in doubted, default=None)


def _cannot_aid(world: Reader, me: Crew) -> str | None:
    everyone = world.present(Fighter)
    if any(treatable(who, me) for who in everyone):
        return cannot_act(world, me)
    if any(_needs_aid(who, me) for who in everyone):
        return "Stopping Bleeding takes a First Aid Kit; get one first."
    return "No one needs first aid."


@step
def _attend(ctx: Context, me: Crew, who: Fighter, edge: Edge) -> tuple[Roll, Outcome]:
    if not treatable(who, me):
        raise Refusal(f"Stopping {who.name}’s Bleeding takes a First Aid Kit; get one first.")
    check_reach(ctx, me, who)
    skill = _best_skill(me)
    untrained = Source("No medical Skill", "none" if skill else "disadvantage")
    roll = Roll("smarts", skill, (situation(edge), untrained))
    aim = announce(ctx, me, roll, f"First aid for {who.name}")
    step_up_to(ctx, me, who)
    take_turn(ctx, me, f"Aids {who.name}")
    return roll, throw(ctx, me, aim).result


@action(
    "First aid",
    "A Smarts Check stops a Lethal Injury or dying, and with a First Aid Kit, Bleeding.",
    rules=("MS-08", "MS-R10", "MS-R11"),
    outcomes=RESULTS,
    offers=lambda world, me: [
        Offer(f"First aid for {who.name}", {"who": who.id})
        for who in world.present(Fighter)
        if _needs_aid(who, me)
    ],
    unavailable=_cannot_aid,
    icon="plus",
)
def first_aid(
    ctx: Context,
    me: Crew,
    *,
    who: Annotated[Fighter, Target("Who", Fighter, _needs_aid, oneself=True)],
    edge: EdgeInput = "none",
) -> None:
    roll, result = _attend(ctx, me, who, edge)
    ctx.settle(result.key)
    face_the_cost(ctx, me, roll, result)
    if result.worth and (who := ctx.now(who)).present:
        kinds = treatable(who, me)
        ctx.tell(f"{who.name} is patched up.", rule="MS-R11")
        end_effects(ctx, who, lambda effect: effect.kind in kinds)
        if DYING.id in kinds:
            knock_out(ctx, who, "The worst is past.", "MS-R10")


def fleeting(who: Fighter, _: object = None) -> list[str]:
    return [e.name.partition(":")[0] for e in who.effects if e.source == FLEETING]


@action(
    "Recover",
    "Your action puts out a fire, or gets someone back their breath, sight, footing or grip.",
    rules=("MS-23", "MS-R9"),
    offers=lambda world, me: [
        Offer(
            "Recover" if who.id == me.id else f"Help {who.name} recover",
            {"who": who.id},
            note=listing(fleeting(who)),
        )
        for who in world.present(Fighter)
        if fleeting(who) and who.foe == me.foe
    ],
    unavailable=cannot_act,
    icon="hand",
)
def recover(
    ctx: Context,
    me: Fighter,
    *,
    who: Annotated[Fighter, Target("Who", Fighter, fleeting, oneself=True)],
) -> None:
    check_reach(ctx, me, who)
    step_up_to(ctx, me, who)
    take_turn(ctx, me, "Recovers" if who.id == me.id else f"Helps {who.name}")
    end_effects(ctx, who, lambda effect: effect.source == FLEETING)
