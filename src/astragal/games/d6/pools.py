"""Building a pool and rolling it."""

from typing import NamedTuple

from astragal.games.d6.catalog import catalog
from astragal.games.d6.sheet import SECRET_OF_AN_NPC, Member, stat_names
from astragal.games.d6.standing import build_of, enter, those_here
from astragal.rules import Context, Die, Modifier, Outcome, step, total_of

DICE = {low: Die(6, lit=("success",), failure=low - 1, success=7 - low) for low in range(2, 7)}
STOPPED = Outcome("stopped", "Stopped", 0, "bad")


class Pool(NamedTuple):
    """A die succeeds on `low` or more."""

    who: str
    modifiers: tuple[Modifier, ...]
    low: int = 5
    wins_ties: bool = False

    @property
    def dice(self) -> int:
        return total_of(self.modifiers)


def pool_of(ctx: Context, who: Member, stat: str, kind: str = "", *extra: Modifier) -> Pool:
    """D6-01, D6-R7. Anyone can count an NPC's dice, so its stat is revealed."""
    enter(ctx, who)
    secret = stat in SECRET_OF_AN_NPC
    who = ctx.change(who, lambda now: now.revealing(stat) if now.foe and secret else now)
    build, name = build_of(ctx, who), stat_names(catalog(ctx)).get(stat, stat)
    perks = [perk for perk in build.perks if perk.fits(name, kind)]
    dice = build.dice.get(stat, 1)
    modifiers = [Modifier(name, dice, shown=str(dice))] if stat else []
    modifiers += extra
    for perk in perks:
        notes = [f"{perk.success} and up succeed"] * (perk.success != 5)
        notes += ["Wins ties"] * perk.wins_ties
        if perk.dice or notes:
            modifiers.append(Modifier(perk.name, perk.dice, ". ".join(notes)))
    low = min((perk.success for perk in perks if perk.success != 5), default=5)
    return Pool(who.name, tuple(modifiers), low, any(perk.wins_ties for perk in perks))


@step
def successes(ctx: Context, who: str, dice: int, low: int = 5) -> int:
    count = ctx.count(DICE[low], dice, "success")
    if ctx.telling:
        ctx.tell(f"{who}: {count} success{'' if count == 1 else 'es'}.", rule="D6-01")
    return count


def throw(ctx: Context, pool: Pool) -> int:
    return successes(ctx, pool.who, pool.dice, pool.low)


def throw_with_help(ctx: Context, who: Member, pool: Pool, stat: str, kind: str) -> int:
    """D6-04: each helper rolls the same stat, and the successes add up."""
    helpers = []
    for helper, theirs in those_here(ctx):
        if theirs.helping == who.id and not theirs.down:
            ctx.set(theirs, helping="")
            helpers.append(pool_of(ctx, helper, stat, kind)._replace(who=f"{helper.name}, helping"))
    return sum([throw(ctx, each) for each in (pool, *helpers)])


def declare(ctx: Context, title: str, summary: str, pool: Pool) -> None:
    ctx.declare(title, summary, dice=f"{pool.dice}d6", modifiers=pool.modifiers)
