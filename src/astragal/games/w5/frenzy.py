"""W5-61, W5-65 to W5-70: frenzy."""

from typing import Annotated

from astragal.games.w5.delirium import be_seen
from astragal.games.w5.difficulty import roll_in_the_open
from astragal.games.w5.forms import form_of
from astragal.games.w5.inputs import SomeGarou
from astragal.games.w5.pools import Approach, build_pool
from astragal.games.w5.rolling import RESULTS, spend_willpower, willpower_to_spend
from astragal.games.w5.sheet import MOST_RAGE, Garou
from astragal.games.w5.turns import (
    FRENZY,
    frenzied,
    helpless,
    in_frenzy,
    lost_the_wolf,
    note,
)
from astragal.games.w5.wolf import end_frenzy, rage_checks, take_form
from astragal.rules import (
    Context,
    Offer,
    OneOf,
    Option,
    Outcome,
    Reader,
    Target,
    action,
    either,
    question,
)

RAMPAGING = note("rampaging", "Has failed to leave this frenzy", "W5-69")
_cannot_frenzy = either(helpless, lost_the_wolf)


def enter_frenzy(ctx: Context, me: Garou) -> None:
    """W5-66. Someone who is in Crinos already makes no checks (W5-R9)."""
    me = ctx.now(me)
    if frenzied(me) or _cannot_frenzy(ctx, me):
        return
    ctx.tell(FRENZY.text, headline=f"{me.name} frenzies", tone="bad", rule="W5-66")
    FRENZY.give(ctx, RAMPAGING.end(ctx, me))
    ctx.set(me, rage=MOST_RAGE)
    if me.form != "crinos":
        rage_checks(ctx, me, form_of(ctx, "crinos").checks)
        take_form(ctx, me, "crinos")
        be_seen(ctx)


@question
def hold_back(ctx: Context, me: Garou) -> OneOf[bool]:
    """Either answer costs something, so it has no default."""
    options = [Option("frenzy", "Give in to frenzy", False, "Rage goes to 5, and to 0 after it.")]
    if willpower_to_spend(me):
        options.insert(0, Option("spend", "Spend 1 Willpower", True))
    detail = "You are in Crinos, and killed nothing last turn."
    return OneOf(me, "Hold the frenzy back?", options, detail=detail, rule="W5-61", wants="either")


@action("", by="rules")
def crinos_hunger(ctx: Context, me: Garou) -> None:
    if hold_back(ctx, me):
        ctx.tell(f"{me.name} spends Willpower to stay in control.", rule="W5-61")
        spend_willpower(ctx, me)
    else:
        enter_frenzy(ctx, me)


def _willpower_test(ctx: Context, me: Garou, difficulty: int, title: str, named: bool) -> Outcome:
    pool = build_pool(ctx, me, Approach("willpower", reaction=True)).holding(named=named)
    pool.declare(ctx, f"Difficulty {difficulty}", title)
    return roll_in_the_open(ctx, pool.hand, difficulty).result


@action("", by="rules")
def provoked(ctx: Context, me: Garou) -> None:
    if not _willpower_test(ctx, me, 3 if me.form == "crinos" else 2, "Frenzy test", True).worth:
        enter_frenzy(ctx, me)


@action(
    "Frenzy test",
    "For extreme provocation, such as harm to a Touchstone.",
    by="gm",
    rules=("W5-65", "W5-66"),
    icon="claw",
)
def frenzy_test(ctx: Context, *, who: SomeGarou) -> None:
    ctx.tell("The provocation is extreme.", rule="W5-65")
    for each in who:
        if reason := _cannot_frenzy(ctx, each) or in_frenzy(ctx, each):
            ctx.tell(f"No test: {reason.partition(';')[0].rstrip('.')}.", rule="W5-R13")
        else:
            ctx.start(provoked, each)


def _cannot_calm(world: Reader, me: Garou) -> str | None:
    if not frenzied(me):
        return f"{me.name} is not in frenzy."
    return "That test has failed; the frenzy runs its course." if me.has(RAMPAGING.id) else None


@action(
    "Leave the frenzy",
    "A Willpower test, once every threat is down.",
    rules=("W5-67", "W5-69", "W5-70"),
    outcomes=RESULTS,
    offers=lambda *_: [Offer("Leave the frenzy", note="Once every threat is down")],
    when=lambda _, me: frenzied(me),
    unavailable=either(helpless, _cannot_calm),
    icon="shield",
)
def leave_frenzy(ctx: Context, me: Garou) -> None:
    result = _willpower_test(ctx, me, 2, "Leave the frenzy", False)
    ctx.settle(result.key)
    if result.worth:
        end_frenzy(ctx, me)
    else:
        ctx.tell("The frenzy goes on.", rule="W5-69")
        RAMPAGING.give(ctx, me, ends="scene")


def _frenzies(world: Reader, _: object) -> list[Offer]:
    raging = filter(frenzied, world.present(Garou))
    return [Offer(f"End {who.name}’s frenzy", {"who": who.id}) for who in raging]


@action(
    "End a frenzy",
    "No one else is standing, or a power has stopped it.",
    by="gm",
    rules=("W5-67", "W5-69", "W5-70"),
    offers=_frenzies,
    icon="done",
)
def stop_frenzy(
    ctx: Context, *, who: Annotated[Garou, Target("Who", Garou, lambda who, _: frenzied(who))]
) -> None:
    end_frenzy(ctx, who)
