"""W5-55: changing form, and paying to keep one."""

from typing import Annotated

from astragal.games.w5.delirium import be_seen
from astragal.games.w5.forms import FORM_NAMES, FORM_TABLE, FORMS, Form, form_of
from astragal.games.w5.sheet import Garou
from astragal.games.w5.turns import (
    SHIFTED,
    cannot_begin,
    for_the_turn,
    frenzied,
    helpless,
    in_frenzy,
    this_turn,
)
from astragal.games.w5.wolf import (
    CHECK_RESULTS,
    LOSES_THE_WOLF,
    in_checks,
    rage_checks,
    take_form,
    without_rage,
)
from astragal.rules import (
    Choice,
    Context,
    Offer,
    OneOf,
    Option,
    Outcome,
    Reader,
    Refusal,
    action,
    either,
    question,
    this_round,
)

SHIFTS = Outcome("shifts", "No check needed", 1, "good")


def _cost_and_gains(form: Form) -> str:
    gains = {"Physical": form.physical, "Health": form.health}
    cost = in_checks(form.checks) or "Free"
    return " · ".join([cost, *(f"+{amount} {name}" for name, amount in gains.items() if amount)])


def _forms(world: Reader, me: Garou) -> list[Offer]:
    urgent = this_round(world) and not _cannot_shift(world, me)
    return [
        Offer(
            f"Shift to {form.name}",
            {"form": form.key},
            "claw" if form.key == "crinos" else "skin" if form.hands else "paw",
            _cost_and_gains(form),
            group="" if urgent and form.key == "crinos" else "Change form",
        )
        for form in FORM_TABLE.of(world).rows
        if form.key != me.form and (me.rage or not form.supernatural)
    ]


def _has_shifted(world: Reader, me: Garou) -> str | None:
    return f"{me.name} has shifted this turn." if this_turn(world, SHIFTED, me) else None


_cannot_shift = either(cannot_begin, in_frenzy, _has_shifted)


@action(
    "Shift",
    "In a conflict, it takes dice from this turn’s action.",
    rules=("W5-55", "W5-56", "W5-51", "W5-R7"),
    outcomes=(*CHECK_RESULTS, SHIFTS),
    offers=_forms,
    unavailable=_cannot_shift,
)
def shift(ctx: Context, me: Garou, *, form: Annotated[str, Choice("Form", FORM_NAMES)]) -> None:
    new = form_of(ctx, form)
    if form == me.form:
        raise Refusal(f"{me.name} is already in {new.name}; pick another form.")
    if new.supernatural and not me.rage:
        raise Refusal(f"{new.name} needs Rage, and {me.name} has none; howl at the moon first.")
    ctx.declare(
        f"Shift to {new.name}", f"{_cost_and_gains(new)}. {new.note}", dice=in_checks(new.checks)
    )
    for_the_turn(ctx, SHIFTED, me)
    result = rage_checks(ctx, me, new.checks) if new.checks else SHIFTS
    ctx.settle(result.key)
    if result is LOSES_THE_WOLF:
        ctx.tell("The shift fails.", rule="W5-55")
        without_rage(ctx, me)
    else:
        ctx.tell(headline=new.name, tone="good", rule=new.rule)
        take_form(ctx, me, form)
        be_seen(ctx)


@question
def keep_the_form(ctx: Context, me: Garou) -> OneOf[bool]:
    options = [Option("revert", f"Go back to {FORMS[me.natural_form].name}", False)]
    if me.rage and me.body.supernatural:
        options.insert(
            0,
            Option(
                "keep", f"Stay in {me.body.name}", True, in_checks(form_of(ctx, me.form).checks)
            ),
        )
    prompt = "A new scene: keep your form?"
    return OneOf(me, prompt, options, "revert", rule="W5-55", wants="either")


@action("", by="rules")
def maintain_form(ctx: Context, me: Garou) -> None:
    """The unconscious cannot shift, so they pay for as long as they can (W5-R10)."""
    keeps = bool(helpless(ctx, me)) or keep_the_form(ctx, me)
    me = ctx.now(me)
    if keeps:
        ctx.tell(f"{me.name} holds on to {me.body.name}.", rule="W5-55")
        rage_checks(ctx, me, form_of(ctx, me.form).checks if me.rage else 0)
        without_rage(ctx, me)
    elif me.body.supernatural and not frenzied(me):
        ctx.tell(f"{me.name} goes back to {FORMS[me.natural_form].name}.", rule="W5-55")
        take_form(ctx, me, me.natural_form)
