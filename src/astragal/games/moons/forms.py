"""MO-24, MO-106: shifting, at leisure or in a hurry."""

from typing import Annotated

from astragal.games.moons.declaring import move
from astragal.games.moons.harm import open_to, suffer
from astragal.games.moons.items import Implant
from astragal.games.moons.moments import Attempt, Blow
from astragal.games.moons.moves import announce, bearer_of, pay, roll_for, tell_result
from astragal.games.moons.red import MORE
from astragal.games.moons.results import STRONG_HIT
from astragal.games.moons.sheet import FORM_MODIFIERS, FORMS, STATS, Changed
from astragal.rules import (
    Choice,
    Condition,
    Context,
    Modifier,
    Number,
    Reader,
    action,
    change_item,
    listing,
    signed,
)

POWERED_DOWN = Condition(
    "powered_down", "Safe to shift", "Your next Shift tears no implant.", rule="MO-106"
)


def other_forms(_: object, me: Changed) -> dict[str, str]:
    return {form: FORMS[form] for form in me.forms if form != me.form}


def cannot_shift(_: Reader, me: Changed) -> str | None:
    if me.red:
        return "No one Shifts out of the Red; it has to end first."
    if me.stuck:
        return f"Stuck in {me.shape} ({me.stuck}); remove the cause first."
    return None if other_forms(None, me) else "You have no other form left."


def going_dark(me: Changed, form: str) -> list[Implant]:
    """The implants that are running now, if only on empty, and are not rated for that form."""
    shifted = me.having(form=form)
    running = (each for each in me.implants if each.state in ("working", "empty"))
    return [implant for implant in running if me.online(implant) and not shifted.online(implant)]


def can_tear(me: Changed, _: object = None) -> bool:
    return any(going_dark(me, form) for form in other_forms(None, me))


def what_changes(me: Changed, form: str) -> str:
    shifted = me.having(form=form)
    rolls = [f"{STATS[stat]} {signed(amount)}" for stat, amount in FORM_MODIFIERS[form].items()]
    lacks = ["no hands"] * (not shifted.has_hands) + ["no speech"] * (not shifted.speaks)
    offline = [f"{implant} offline" for implant in going_dark(me, form)]
    return f"{', '.join([f'Armor {shifted.armor()}', *rolls, *lacks, *offline])}."


Form = Annotated[str, Choice("Into", other_forms)]


@action(
    "Shift",
    "Change form, when nothing presses you.",
    rules=("MO-24", "MO-07", "MO-50", "MO-51", "MO-103"),
    icon="moon",
    unavailable=cannot_shift,
)
def shift(ctx: Context, me: Changed, *, form: Form) -> None:
    ctx.declare("Shift", what_changes(me, form))
    POWERED_DOWN.end(ctx, me)
    ctx.set(me, form=form)


@move(
    "shift",
    "Change form with no time to spare.",
    label="Shift under pressure",
    rules=("MO-24", "MO-106"),
    icon="moon",
    group=MORE,
    without=("against",),
    unavailable=cannot_shift,
)
def shift_under_pressure(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    form: Form,
    hurt: Annotated[
        int,
        Number(
            "Harm if an implant tears",
            0,
            3,
            note="The World says now. Armor will not reduce it",
            when=lambda _, me: can_tear(me),
        ),
    ] = 0,
) -> None:
    at_risk = [] if me.has(POWERED_DOWN.id) else going_dark(me, form)
    risks = tuple(Modifier(implant.name, 0, "tears on 9 or less", shown="!") for implant in at_risk)
    result = roll_for(ctx, me, attempt, announce(ctx, me, attempt._replace(bonuses=risks)))
    tell_result(ctx, me, attempt, result)
    POWERED_DOWN.end(ctx, me)
    ctx.set(me, form=form)
    tearing = bool(at_risk) and result is not STRONG_HIT
    if tearing and (bearer := bearer_of(me, attempt)) is not me:
        ctx.tell(
            f"Nothing tears. The World has a move against {bearer.name} for it.", rule="MO-R31"
        )
        open_to(ctx, bearer, "soft")
    elif tearing:
        torn = listing([implant.name for implant in at_risk])
        ctx.tell(f"The Shift tears {me.name}’s {torn}.", rule="MO-106")
        for implant in at_risk:
            change_item(ctx, me, "implants", implant, lambda now: now.having(state="damaged"))
        if hurt:
            suffer(ctx, me, Blow(hurt, f"torn {torn}", ("price",)))
    pay(ctx, me, attempt, result)
