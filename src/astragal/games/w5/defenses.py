"""W5-22 to W5-25: what someone can fight with, and how they meet an attack."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeVar

from astragal.games.w5.contests import introduce, no_defense, opposing_pool
from astragal.games.w5.items import NATURAL_TABLE, THROWN, UNARMED, Weapon
from astragal.games.w5.pools import Approach, Pool, build_pool
from astragal.games.w5.rolling import in_dice
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.turns import (
    DECLARED,
    ENGAGED,
    FACED,
    SPLIT,
    cannot_act,
    for_the_turn,
    frenzied,
    helpless,
    holder_of,
    take_turn,
    this_turn,
)
from astragal.rules import (
    Context,
    Field,
    HowMany,
    Item,
    Modifier,
    OneOf,
    Option,
    Reader,
    RuleTable,
    is_secret,
    keyed,
    question,
    reveal,
    step,
    this_round,
)

F = TypeVar("F", bound=Fighter)
DEFEND = ("", False)
DODGE = Approach("dexterity", "athletics", reaction=True)


class Cover(Item, frozen=True, kw_only=True):
    dice: Annotated[int, Field("Dice to the dodge", -5, 5)] = 0


COVER_TABLE = RuleTable(
    "cover",
    "Cover",
    (
        Cover(id=key, name=key.title(), dice=dice)
        for key, dice in {"none": -2, "limited": 0, "good": 1, "superior": 2}.items()
    ),
    rule="W5-23",
    closed=True,
)


class Defense(NamedTuple):
    """With a weapon, the conflict is two-sided."""

    pool: Pool
    weapon: Weapon | None = None


def arms(world: Reader, who: Fighter) -> tuple[Weapon, ...]:
    """Best suited first. Frenzy closes in with natural weapons (W5-67)."""
    row = NATURAL_TABLE.of(world).row
    if not isinstance(who, Garou):
        return (*who.weapons, row(UNARMED.key))
    natural = tuple([row(weapon.key) for weapon in who.body.weapons])
    if frenzied(who) or not who.body.hands:
        return natural or (row(UNARMED.key),)
    return (*natural, *who.weapons, row(UNARMED.key), row(THROWN.key))


def show_arms(ctx: Context, who: F) -> F:
    return reveal(ctx, who, "weapons") if who.foe else ctx.now(who)


def wielding(weapon: Weapon) -> Approach:
    return Approach(weapon.attribute, weapon.skill, harmful=True)


def out_of_reach(world: Reader, me: Fighter, target: Fighter) -> str | None:
    """W5-25, W5-26."""
    if (holder := holder_of(world, me)) and holder.id != target.id:
        return f"{me.name} is held, and can act only against {holder.name}."
    if any(share.on == target.id for share in this_turn(world, SPLIT, me)):
        return f"{me.name} has attacked {target.name} this turn; the rest is for someone else."
    return None


def dice_spent(world: Reader, who: Fighter) -> int:
    return sum(share.amount for share in this_turn(world, SPLIT, who))


def share_of(pool: Pool, spent: int, dice: int) -> Pool:
    """W5-25: so many dice of those that are left, or with 0, all of them."""
    left = max(1, pool.size - spent)
    return pool.cut_to(min(dice or left, left), "Split pool")


def commit(ctx: Context, who: Fighter, target: Fighter, what: str, left: int, dice: int) -> None:
    """Spends the turn's action, or so many of the dice that are `left` of it."""
    take_turn(ctx, who, f"{what} at {target.name}", done=dice >= left)
    if dice < left:
        for_the_turn(ctx, SPLIT, who, on=target.id, amount=dice)


def face_off(ctx: Context, one: Fighter, other: Fighter, close: bool) -> None:
    if conflict := this_round(ctx):
        _face(ctx, one, other.id, close, conflict.number)
        _face(ctx, other, one.id, close, conflict.number)


@step
def _face(ctx: Context, who: Fighter, opponent: str, close: bool, turn: int) -> None:
    for_the_turn(ctx, FACED, who, on=opponent)
    if close:
        ENGAGED.give(ctx, who, on=opponent, amount=turn, ends="conflict")


def having_faced(faced: Sequence[str], attacker: str) -> tuple[Modifier, ...]:
    """W5-25."""
    earlier = faced.index(attacker) if attacker in faced else len(faced)
    return (Modifier("Earlier opponents", -earlier),) if earlier else ()


def earlier_opponents(world: Reader, who: Fighter, attacker: Fighter) -> tuple[Modifier, ...]:
    return having_faced([each.on for each in this_turn(world, FACED, who)], attacker.id)


def can_answer(weapon: Weapon, ranged: bool) -> bool:
    """W5-22, W5-23."""
    return weapon.ranged == ranged and weapon.key != THROWN.key


def _answers(world: Reader, me: Fighter, attacker: Fighter, ranged: bool) -> list[Weapon]:
    if cannot_act(world, me) or out_of_reach(world, me, attacker):
        return []
    return [weapon for weapon in arms(world, me) if can_answer(weapon, ranged)]


def _garou_guards(world: Reader, me: Garou) -> dict[Approach, int]:
    close = (weapon for weapon in arms(world, me) if not weapon.ranged)
    ways = [] if frenzied(me) else [DODGE]
    ways += [Approach(weapon.attribute, weapon.skill, reaction=True) for weapon in close]
    return {way: me.dice(way.attribute) + me.dice(way.skill or "") for way in ways}


def _npc_guards(npc: Fighter) -> dict[Approach, int]:
    """Only an exceptional pool can beat its dodge. A player's odds leave out what is secret."""

    def known(pool: str) -> int:
        return 0 if is_secret(npc.dice(pool)) else npc.dice(pool)

    ways = {DODGE: known("athletics") or known("physical")}
    ways[Approach("strength", "brawl", reaction=True)] = known("brawl")
    if not is_secret(npc.weapons) and any(weapon.skill == "melee" for weapon in npc.weapons):
        ways[Approach("strength", "melee", reaction=True)] = known("melee")
    return ways


def _way_to_guard(world: Reader, me: Fighter, ranged: bool) -> Approach:
    """W5-24, W5-25. In close combat it is whichever pool is the largest."""
    if ranged:
        return DODGE
    ways = _garou_guards(world, me) if isinstance(me, Garou) else _npc_guards(me)
    return max(ways, key=ways.__getitem__)


def _outnumbered(world: Reader, me: Fighter) -> bool:
    conflict = this_round(world)
    others = (who for who in world.present(Fighter) if conflict and conflict.turn_of(who))
    return sum(who.foe != me.foe and not helpless(world, who) for who in others) > 1


@question.passing(DEFEND)
def meet_the_attack(
    ctx: Context, me: Fighter, attacker: Fighter, ranged: bool
) -> OneOf[tuple[str, bool]]:
    """The weapon to answer with, if any, and whether with only part of the pool."""
    verb = "Shoot back" if ranged else "Fight back"
    weapons = _answers(ctx, me, attacker, ranged)
    weapons = [weapon for weapon in weapons if weapon.key != UNARMED.key] or weapons
    approach = _way_to_guard(ctx, me, ranged)
    label = "Dodge" if approach == DODGE else "Fend it off"
    options = [Option("defend", label, DEFEND, f"{approach.title}. A win deals no damage.")]
    options += [Option(w.key, f"{verb}: {w.name}", (w.key, False), w.summary) for w in weapons]
    if weapons and _outnumbered(ctx, me):
        note = "Keep the rest for another opponent."
        label = f"{weapons[0].name}, with part of the pool"
        options.append(Option("part of the pool", label, (weapons[0].key, True), note))
    return OneOf(
        me,
        f"How does {me.name} meet it?",
        options,
        "defend",
        detail="The outcomes are the attacker’s.",
        rule="W5-22",
        wants="failure",
        always=not me.foe,
    )


@question
def dice_for_this_one(ctx: Context, me: Fighter, left: int) -> HowMany:
    prompt = f"How many of {in_dice(left)} for this opponent?"
    return HowMany(me, prompt, 1, left, left, rule="W5-25", wants="either")


def _fight_back(
    ctx: Context, me: Fighter, attacker: Fighter, key: str, part: bool, extra: int
) -> Defense | None:
    """None if there is no such weapon to hand by now."""
    me = ctx.now(me)
    if (weapon := keyed(arms(ctx, me), key)) is None:
        return None
    pool = opposing_pool(
        ctx, me, wielding(weapon)._replace(extra=extra), f"answers with {weapon.name}"
    )
    spent = dice_spent(ctx, me)
    left = max(1, pool.size - spent)
    pool = share_of(pool, spent, dice_for_this_one(ctx, me, left) if part else 0)
    commit(ctx, me, attacker, weapon.name, left, pool.size)
    return Defense(introduce(ctx, pool), weapon)


def _defenseless(me: Fighter, ranged: bool) -> bool:
    """W5-67, W5-R4."""
    return bool(helpless(None, me)) or (ranged and frenzied(me))


def guard(
    ctx: Context, me: Fighter, ranged: bool, cover: str, more: tuple[Modifier, ...], extra: int = 0
) -> Pool:
    """A defense that deals no damage."""
    if _defenseless(me, ranged):
        return no_defense(ctx, me)
    approach = _way_to_guard(ctx, me, ranged)
    doing = "dodges" if approach == DODGE else "fends it off"
    if ranged and (dice := COVER_TABLE.of(ctx).row(cover).dice):
        more += (Modifier("No cover" if cover == "none" else "Cover", dice),)
    return introduce(ctx, opposing_pool(ctx, me, approach._replace(more=more, extra=extra), doing))


def defend(
    ctx: Context, me: Fighter, attacker: Fighter, ranged: bool, cover: str, extra: int
) -> Defense:
    """Someone who has declared is not asked: their action is for this attacker, or it is not.
    `extra` are the Storyteller's dice for them."""
    me = show_arms(ctx, me)
    if _defenseless(me, ranged):
        return Defense(no_defense(ctx, me))
    key, part = DEFEND
    plan = next(iter(this_turn(ctx, DECLARED, me)), None)
    if plan and plan.on == attacker.id and not dice_spent(ctx, me):
        if keyed(_answers(ctx, me, attacker, ranged), plan.source):
            key, part = plan.source, bool(plan.amount)
    elif not plan or dice_spent(ctx, me) or not me.foe:
        key, part = meet_the_attack(ctx, me, attacker, ranged)
    if key and (defense := _fight_back(ctx, me, attacker, key, part, extra)):
        return defense
    me = ctx.now(me)
    return Defense(guard(ctx, me, ranged, cover, earlier_opponents(ctx, me, attacker), extra))


def pool_to_strike(ctx: Context, me: Fighter, approach: Approach, spent: int, dice: int) -> Pool:
    return share_of(build_pool(ctx, me, approach), spent, dice)
