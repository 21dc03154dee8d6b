"""How a simulated fight goes."""

from functools import lru_cache
from typing import Annotated

from astragal.games.d6.harm import hurt
from astragal.games.d6.opposing import against
from astragal.games.d6.pools import Pool, throw
from astragal.games.d6.sheet import Member
from astragal.games.d6.standing import Standing, enter, standing_id
from astragal.games.d6.strikes import Weapon, attack_pool, damage_from, guard, weapons
from astragal.rules import Combat, Context, Field, Moves, Reader, step, the_one, then

FIRST = {"party": "The party", "foes": "The foes"}


class D6Tactics(Combat, frozen=True, kw_only=True):
    first: Annotated[str, Field("Who goes first", choices=FIRST)] = "party"

    def stated(self) -> list[str]:
        return [
            f"{FIRST[self.first]} go{'es' * (self.first == 'party')} first.",
            *super().stated(),
            "Everyone attacks each turn with the weapon in hand that promises most, always "
            "parries, and keeps the cover that they have now.",
            "No one goes all-out, holds an action, helps or runs. The fallen stay down.",
        ]

    def begin(self, ctx: Context) -> None:
        _begin(ctx, self.everyone)

    def round(self, ctx: Context) -> Moves:
        return _round(self)

    def fallen(self, world: Reader, who: str) -> str:
        return "Down" if world.read(Standing, standing_id(world.scene, who)).down else ""


@step
def _begin(ctx: Context, everyone: tuple[str, ...]) -> None:
    for id in everyone:
        calm = enter(ctx, ctx.read(Member, id))
        ctx.set(calm, stance="", helping="", holds=(), free_attack=False)


@lru_cache(maxsize=16)
def _round(tactics: D6Tactics) -> Moves:
    order = tactics.everyone if tactics.first == "party" else tactics.foes + tactics.party
    return tuple([then(_turn, tactics, id) for id in order])


def _turn(ctx: Context, tactics: D6Tactics, me: str) -> Moves:
    if (target := tactics.opponent(ctx, me)) is None:
        return None
    weapon, pool = _best_attack(ctx, me)
    return [then(_attack, target, weapon, pool, _guard(ctx, target, weapon))]


@step
def _best_attack(ctx: Context, id: str) -> tuple[Weapon, Pool]:
    """A die is worth a third of a point of damage."""
    me = ctx.read(Member, id)
    attacks = [(weapon, attack_pool(ctx, me, weapon)) for weapon in weapons(ctx, me).values()]
    return the_one(max(attacks, key=lambda attack: attack[1].dice + 3 * attack[0].damage))


@step
def _guard(ctx: Context, id: str, weapon: Weapon) -> Pool:
    return the_one(guard(ctx, ctx.read(Member, id), weapon))


def _attack(ctx: Context, target: str, weapon: Weapon, pool: Pool, defense: Pool) -> None:
    if (damage := _damage(ctx, weapon, pool, defense)) is not None:
        _hurt(ctx, target, damage)


@step
def _damage(ctx: Context, weapon: Weapon, pool: Pool, defense: Pool) -> int | None:
    return damage_from(against(ctx, pool, throw(ctx, pool), defense.who, defense), weapon)


@step
def _hurt(ctx: Context, id: str, damage: int) -> None:
    hurt(ctx, ctx.read(Member, id), damage)
