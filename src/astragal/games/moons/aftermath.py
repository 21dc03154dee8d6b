"""MO-55 to MO-57: how the Red ends, and what it leaves."""

from collections.abc import Callable
from typing import Annotated, Any

from astragal.games.moons import ledger
from astragal.games.moons.conditions import afflict, which_condition
from astragal.games.moons.declaring import move
from astragal.games.moons.items import STATES, Implant
from astragal.games.moons.moments import RED_ENDS, RED_WRECKS, Attempt
from astragal.games.moons.moves import bearer_of, make_move
from astragal.games.moons.red import spares
from astragal.games.moons.sheet import BROKEN, FORMS, Changed
from astragal.rules import (
    GM,
    Character,
    Context,
    Modifier,
    Offer,
    OneOf,
    Option,
    Reader,
    Refusal,
    SomeOf,
    Target,
    Toggle,
    action,
    change_item,
    question,
    record_options,
)

Wreck = tuple[Implant, str]
InTheRed = Annotated[Changed, Target("Whom", Changed, lambda who, _: who.red)]


@question
def waking(ctx: Context, me: Changed) -> OneOf[str]:
    forms = [me.form] if me.having(red=False).stuck else me.forms or [me.form]
    return OneOf(
        me,
        "Where do you come to?",
        [Option(form, f"I wake in {FORMS[form]}", form) for form in forms],
        me.form,
        detail="Tell the table what you sense, before anyone tells you anything.",
        rule="MO-56",
        always=True,
        wants="either",
    )


@question
def witnesses(ctx: Context, me: Changed, unseen: bool) -> SomeOf[Character]:
    others = [who for who in ctx.present(Character) if who.id != me.id and not (unseen and who.foe)]
    return SomeOf(
        GM,
        f"Who saw {me.name}’s Red?",
        record_options(sorted(others, key=lambda who: who.foe)),
        default=tuple(who.id for who in others if not who.foe),
        detail="Each gains a Claim.",
        rule="MO-56",
    )


@question
def wreckage(ctx: Context, me: Changed, safe: bool) -> SomeOf[Wreck]:
    """Only the World's choice destroys one, so with all of them damaged it may pick none."""
    at_risk = me.implants if not safe and RED_WRECKS(me, True) else ()
    options = [
        Option[Wreck](
            f"{state}:{implant.key}", f"{implant}: {STATES[state].lower()}", (implant, state)
        )
        for implant in at_risk
        for state in ("damaged", "destroyed")
        if implant.state not in (state, "destroyed")
    ]
    mildest = tuple(option.key for option in options if option.value[1] == "damaged")[:1]
    return SomeOf(
        GM,
        f"What did the Red do to {me.name}’s implants?",
        options,
        len(mildest),
        default=mildest,
        detail="Pick at least one." if mildest else "None is left whole.",
        rule="MO-57",
    )


@action("", by="rules")
def aftermath(ctx: Context, me: Changed) -> None:
    form = waking(ctx, me)
    me = ctx.now(me)
    if not me.red:
        return
    kept = tuple(protection.key for protection in me.protections)
    memory = "They remember all of it." if "memory" in kept else "They remember none of it."
    ctx.tell(memory, headline=f"{me.name} comes back", rule="MO-57")
    ctx.set(me, red=False, tide=0, form=form, hunger="", protections=(), directed=False)
    RED_ENDS(ctx, ctx.now(me), kept)
    ctx.start(reckoning, me, unseen="unseen" in kept, safe="cyberware" in kept)


@action("", by="rules")
def reckoning(
    ctx: Context,
    me: Changed,
    *,
    unseen: Annotated[bool, Toggle("No outsider saw it")],
    safe: Annotated[bool, Toggle("Its cyberware was protected")],
) -> None:
    """Apart from the waking, whose options would otherwise seem to bring a condition."""
    askings: list[Any] = [
        which_condition.of(me, "Which condition follows from it?", False, "MO-56"),
        witnesses.of(me, unseen),
        wreckage.of(me, safe),
    ]
    condition, saw, wrecks = ctx.ask_all(askings)
    ctx.tell("The aftermath. If the Red left a scar, add it to the sheet.", rule="MO-56")
    afflict(ctx, me, condition, "after the Red")
    for implant, state in wrecks:
        change_item(ctx, me, "implants", implant, _becoming(state))
    for who in saw:
        ledger.gain(ctx, who, me, "Saw the Red")


def _becoming(state: str) -> Callable[[Implant], Implant]:
    return lambda implant: implant.having(state=state)


def _for_each_red(label: str) -> Callable[[Reader, Changed], list[Offer]]:
    return lambda world, me: [
        Offer(label.format(who.name), {"who": who.id})
        for who in ledger.packmates(world, me)
        if who.red
    ]


@move(
    "call_back",
    "Stay with them, and reach them with anything that they can sense.",
    rules=("MO-25", "MO-55"),
    icon="hand",
    without=("against",),
    offers=_for_each_red("Call {} Back"),
)
def call_back(
    ctx: Context,
    me: Changed,
    attempt: Attempt,
    *,
    who: InTheRed,
    leash: Annotated[bool, Toggle("You use their leash", note="+1")] = False,
) -> None:
    bonuses = (Modifier("Leash", +1, who.leash),) if leash else ()
    bearer = bearer_of(me, attempt)
    fatal = bearer.harm + bearer.banked >= BROKEN
    harmless = spares(who, bearer) or (who.protected("no_killing") and fatal)
    attempt = attempt._replace(against=who, bonuses=bonuses, barred=("harm",) if harmless else ())
    if make_move(ctx, me, attempt).hit:
        ctx.start(aftermath, who)


@action(
    "Call Back, in safety",
    "No roll, if the World agrees that staying risks nothing.",
    rules=("MO-25", "MO-55"),
    offers=_for_each_red("Sit with {}, in safety"),
    icon="hand",
)
def sit_with(ctx: Context, me: Changed, *, who: InTheRed) -> None:
    ctx.tell(f"{me.name} stays with {who.name} until the Red lets go.", rule="MO-25")
    ctx.start(aftermath, who)


def _sated(world: Reader, me: Changed) -> list[Offer]:
    return [Offer("The Red is sated", note=me.words_in(world).ends)] * me.red


@action(
    "The Red is sated",
    "It has what it wanted.",
    rules=("MO-55", "MO-56"),
    offers=_sated,
    unavailable=lambda _, me: None if me.red else "You are not in the Red.",
    icon="flame",
)
def sate_the_red(ctx: Context, me: Changed) -> None:
    ctx.tell(f"{me.name}’s Red has what it wanted.", rule="MO-55")
    ctx.start(aftermath, me)


@action(
    "A recording of the Red",
    "Someone watches it, and knows who it is.",
    by="gm",
    rules=("MO-56",),
    icon="eye",
    group="Claims",
)
def watch_recording(
    ctx: Context,
    *,
    viewer: Annotated[Character, Target("Who watches", Character)],
    who: Annotated[Changed, Target("Whose Red", Changed)],
) -> None:
    if viewer.id == who.id:
        raise Refusal("No one holds a Claim over themselves; pick another viewer.")
    ledger.gain(ctx, viewer, who, "Saw the Red, on a recording")
