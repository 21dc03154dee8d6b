"""Building a pool and rolling it."""

from typing import NamedTuple

from astragal.games.d6.catalog import catalog
from astragal.games.d6.sheet import SECRET_OF_AN_NPC, Member, stat_names
from astragal.games.d6.standing import Standing, build_of, enter
from astragal.rules import Context, Die, Modifier, Outcome, Reader, counted, step, total_of

DICE = {low: Die(6, lit=("success",), failure=low - 1, success=7 - low) for low in range(2, 7)}
STOPPED = Outcome("stopped", "Stopped", 0, "bad")


class Pool(NamedTuple):
    """A die succeeds on `low` or more."""

    who: str
    modifiers: tuple[Modifier, ...]
    low: int = 5
    wins_ties: bool = False
    helpers: tuple["Pool", ...] = ()

    @property
    def dice(self) -> int:
        return total_of(self.modifiers)


@step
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
        ctx.tell(f"{who}: {counted(count, 'success', 'successes')}.", rule="D6-01")
    return count


def throw(ctx: Context, pool: Pool) -> int:
    """D6-04: helpers' successes add up."""
    count = successes(ctx, pool.who, pool.dice, pool.low)
    for helper in pool.helpers:
        count += throw(ctx, helper)
    return count


def helpers_of(world: Reader, who: Member) -> list[Member]:
    ids = [each.who for each in world.all(Standing) if each.helping == who.id and not each.down]
    return [helper for helper in world.present(Member) if helper.id in ids] if ids else []


def with_help(ctx: Context, who: Member, pool: Pool, stat: str, kind: str) -> Pool:
    """D6-04, D6-R5: each helper rolls the same stat, and that uses their help up."""
    helpers = []
    for helper in helpers_of(ctx, who):
        ctx.set(enter(ctx, helper), helping="")
        helpers.append(pool_of(ctx, helper, stat, kind)._replace(who=f"{helper.name}, helping"))
    return pool._replace(helpers=tuple(helpers)) if helpers else pool


def throw_with_help(ctx: Context, who: Member, pool: Pool, stat: str, kind: str) -> int:
    return throw(ctx, with_help(ctx, who, pool, stat, kind))


def declare(ctx: Context, title: str, summary: str, pool: Pool) -> None:
    ctx.declare(title, summary, dice=f"{pool.dice}d6", modifiers=pool.modifiers)
