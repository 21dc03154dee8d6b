"""Rage rising and falling, and what follows for the body."""

from astragal.games.w5.forms import FORMS
from astragal.games.w5.sheet import MOST_RAGE, Garou
from astragal.games.w5.turns import FRENZY, frenzied
from astragal.rules import Context, Die, Outcome, counted, step

CHECK = Die(10, look="rage", lit=("passed",), failed=5, passed=5)

LOSES_THE_WOLF = Outcome("loses_the_wolf", "Loses the wolf", 0, "bad")
RAGE_DROPS = Outcome("rage_drops", "Rage drops", 1, "mixed")
RAGE_HOLDS = Outcome("rage_holds", "Rage holds", 1, "good")
CHECK_RESULTS = (LOSES_THE_WOLF, RAGE_DROPS, RAGE_HOLDS)


def in_checks(count: int) -> str:
    return counted(count, "Rage check") if count else ""


def take_form(ctx: Context, me: Garou, form: str) -> Garou:
    """W5-60, W5-62. Any checks have been paid."""
    before = ctx.now(me)
    if before.health_superficial + before.health_aggravated > before.in_form(form).health:
        ctx.tell("The wounds in the extra boxes move to the ordinary track.", rule="W5-R8")
    me = ctx.change(me, lambda now: now.in_form(form))
    if before.form == "crinos" and form != "crinos":
        if me.rage > 1:
            ctx.tell("Leaving Crinos drops Rage to 1.", rule="W5-62")
            me = ctx.set(me, rage=1)
        if me.unconscious and not before.unconscious:
            ctx.tell(headline=f"{me.name} falls unconscious", tone="bad", rule="W5-42")
    return me


def end_frenzy(ctx: Context, me: Garou) -> None:
    """W5-70."""
    ctx.tell(f"{me.name}’s frenzy ends, and the wolf goes with it.", rule="W5-70")
    ctx.set(FRENZY.end(ctx, me), rage=0)
    take_form(ctx, me, me.natural_form)


def without_rage(ctx: Context, me: Garou) -> None:
    """W5-52, W5-69: what ends at Rage 0."""
    me = ctx.now(me)
    if me.rage:
        return
    if frenzied(me):
        end_frenzy(ctx, me)
    elif me.body.supernatural:
        ctx.tell(f"{me.name} falls back to {FORMS[me.natural_form].name}.", rule="W5-R9")
        take_form(ctx, me, me.natural_form)


def lose_rage(ctx: Context, me: Garou, points: int) -> Outcome:
    """Follow it with `without_rage`, once whatever this paid for has happened."""
    had = ctx.now(me).rage
    if ctx.add(me, rage=-points).rage:
        return RAGE_DROPS if points else RAGE_HOLDS
    if had:
        ctx.tell(headline=f"{me.name} loses the wolf", tone="bad", rule="W5-52")
    return LOSES_THE_WOLF


@step
def rage_checks(ctx: Context, me: Garou, count: int) -> Outcome:
    """W5-16, W5-51."""
    if not count:
        return RAGE_HOLDS
    failed = ctx.count(CHECK, count, "failed")
    result = f"{failed} fail{'s' * (failed == 1)}" if failed else "Rage holds"
    ctx.tell(f"{in_checks(count)}: {result}.", rule="W5-51")
    return lose_rage(ctx, me, failed)


def gain_rage(ctx: Context, me: Garou, points: int, restoring: bool = False) -> None:
    """W5-50. Only a `restoring` source brings back a lost wolf (W5-52)."""
    me = ctx.now(me)
    if not me.rage and not restoring:
        ctx.tell(f"{me.name} has lost the wolf, and gains no Rage from this.", rule="W5-52")
        return
    excess = me.rage + points - MOST_RAGE
    ctx.add(me, rage=points)
    if excess > 0:
        ctx.tell(f"Rage past {MOST_RAGE} wears on {me.name}’s Willpower.", rule="W5-50")
        ctx.change(me, lambda now: now.with_track("willpower", lambda t: t.marked(excess)))
