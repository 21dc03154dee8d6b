"""One attack, from its dice to its damage."""

from typing import NamedTuple

from astragal.games.d6.harm import hurt
from astragal.games.d6.opposing import against, can_resist, defend
from astragal.games.d6.pools import Pool, pool_of, throw_with_help, with_help
from astragal.games.d6.sheet import D6Rulings, Member
from astragal.games.d6.standing import COVERS, STANCES, enter, standing
from astragal.rules import Context, Modifier, Reader, step

UNARMED, THROWN = "unarmed", "thrown"
WEAPON = "item:"


class Weapon(NamedTuple):
    name: str
    kind: str
    damage: int

    @property
    def stat(self) -> str:
        """D6-16, D6-18."""
        return "strength" if self.kind == "melee" else "dexterity"

    @property
    def contest(self) -> str:
        return "Strength against Strength" if self.kind == "melee" else "Dexterity against cover"


def weapons(world: Reader, me: Member) -> dict[str, Weapon]:
    """Those at hand first."""
    bare = world.rulings(D6Rulings).unarmed
    held = {
        WEAPON + item.key: Weapon(item.name, item.weapon, item.damage)
        for item in me.items
        if item.weapon and not item.stowed
    }
    return held | {
        UNARMED: Weapon("Melee", "melee", bare),
        THROWN: Weapon("Throw something", "ranged", bare),
    }


def weapon_names(world: Reader, me: Member) -> dict[str, str]:
    return {key: weapon.name for key, weapon in weapons(world, me).items()}


def attack_pool(ctx: Context, me: Member, weapon: Weapon, all_out: bool = False) -> Pool:
    """D6-10."""
    all_out = all_out or standing(ctx, me).stance == "attack"
    extra = [Modifier(STANCES["attack"], 3)] if all_out else []
    return pool_of(ctx, me, weapon.stat, weapon.kind, *extra)


def guard(ctx: Context, target: Member, weapon: Weapon) -> Pool:
    """D6-11, D6-18, D6-R3: a parry, or their cover."""
    theirs = enter(ctx, target)
    bonus = 3 if weapon.kind == "melee" else 2
    extra = [Modifier(STANCES["defense"], bonus)] if theirs.stance == "defense" else []
    if weapon.kind == "melee":
        return pool_of(ctx, target, "strength", "parry", *extra)
    dice = 0 if theirs.cover == "open" else getattr(ctx.rulings(D6Rulings), theirs.cover)
    pool = pool_of(ctx, target, "", "cover", Modifier(COVERS[theirs.cover], dice), *extra)
    return pool._replace(who=f"{target.name}’s cover")


def _defense(ctx: Context, me: Member, target: Member, weapon: Weapon, attack: int) -> Pool | None:
    """D6-10. Even a parry that cannot win lessens the damage, so it is always offered."""
    if enter(ctx, target).stance == "attack":
        ctx.tell(f"{target.name} is attacking all-out: no defense, and no cover.", rule="D6-10")
        return None
    if weapon.kind == "melee":
        if not (can_resist(ctx, target, attack) and defend(ctx, target, me.name, "Strength")):
            return None
        return with_help(ctx, target, guard(ctx, target, weapon), "strength", "parry")
    cover = guard(ctx, target, weapon)
    return cover if attack and cover.dice else None


def damage_from(margin: int | None, weapon: Weapon) -> int | None:
    """D6-R2. A miss has no margin, and does none."""
    return None if margin is None else margin + weapon.damage


@step
def strike(ctx: Context, me: Member, target: Member, weapon: Weapon, pool: Pool) -> int | None:
    attack = throw_with_help(ctx, me, pool, weapon.stat, weapon.kind)
    defense = _defense(ctx, me, target, weapon, attack)
    return damage_from(against(ctx, pool, attack, target.name, defense), weapon)


def land(ctx: Context, me: Member, target: Member, damage: int | None) -> None:
    if damage is not None:
        ctx.tell(f"{me.name} deals {damage}.", rule="D6-R2")
        hurt(ctx, target, damage)
