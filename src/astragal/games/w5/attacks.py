"""W5-21, W5-22, W5-30: contests that do damage, with claws, guns or words."""

from typing import Annotated, NamedTuple

from astragal.games.w5.contests import (
    Clash,
    as_it_is_now,
    clash,
    half_for_them,
    open_with,
    square_up,
)
from astragal.games.w5.damage import Blow, hurt
from astragal.games.w5.defenses import (
    COVER_TABLE,
    arms,
    commit,
    defend,
    dice_spent,
    earlier_opponents,
    face_off,
    out_of_reach,
    pool_to_strike,
    show_arms,
    wielding,
)
from astragal.games.w5.inputs import (
    Also,
    Attribute,
    Bonus,
    Extra,
    Half,
    Opponent,
    Skill,
    Specialty,
    TheirAlso,
    TheirAttribute,
    TheirExtra,
    TheirHalf,
    TheirSkill,
    for_garou,
)
from astragal.games.w5.items import THROWN, UNARMED, Weapon
from astragal.games.w5.pools import Approach
from astragal.games.w5.rolling import BRUTAL_FAILURE, CRITICAL_WIN, TOTAL_FAILURE, Hand
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Fighter
from astragal.games.w5.turns import (
    BROKEN,
    DECLARED,
    ENGAGED,
    cannot_act,
    cannot_begin,
    count_for,
    helpless,
    in_frenzy,
    take_turn,
)
from astragal.rules import (
    Choice,
    Context,
    Number,
    Offer,
    Outcome,
    Reader,
    Refusal,
    Toggle,
    action,
    either,
    keyed,
    refuse,
    step,
    this_round,
)

FIGHT = "Fight"
MISS = Outcome("failure", "Attack misses", 0, "bad")
BOTH_HIT = Outcome("tie", "Both are hit", 1, "mixed")
HIT = Outcome("win", "Attack hits", 2, "good")
CRITICAL_HIT = Outcome("critical_win", "Critical hit", 2, "good")
EXCHANGES = (BRUTAL_FAILURE, TOTAL_FAILURE, MISS, BOTH_HIT, HIT, CRITICAL_HIT)


class Side(NamedTuple):
    """`blow` is what a win adds to its margin, if this side can do harm."""

    hand: Hand
    blow: Blow | None = None
    means: str = ""

    @classmethod
    def armed(cls, hand: Hand, weapon: Weapon | None) -> "Side":
        return cls(hand, Blow(weapon.damage, weapon.harm), weapon.name) if weapon else cls(hand)


def land(ctx: Context, side: Side, victim: Fighter, margin: int, tie: bool = False) -> None:
    if side.blow is None:
        return
    added = side.blow.amount if not tie or ruled(ctx).ties_add_weapons else 0
    if ctx.telling:
        parts = f"margin {margin}, {side.means} +{added}" if added else f"margin {margin}"
        text = f"{side.hand.who.name} deals {margin + added} to {victim.name} ({parts})."
        ctx.tell(text, rule="W5-R4" if tie else "W5-30")
    hurt(ctx, victim, Blow(margin + added, *side.blow[1:]), side.hand.who)


def outcome_of(fought: Clash, two_sided: bool) -> Outcome:
    if not fought.result.worth:
        return fought.result if fought.result in EXCHANGES else MISS
    if two_sided and not fought.lead:
        return BOTH_HIT
    return CRITICAL_HIT if fought.result is CRITICAL_WIN else HIT


def exchange(ctx: Context, actor: Side, opponent: Side) -> None:
    hands, two_sided = (actor.hand, opponent.hand), opponent.blow is not None

    def verdict(fought: Clash) -> Outcome:
        result = outcome_of(fought, two_sided)
        fought.tell(ctx, hands, result, "W5-22" if two_sided else "W5-21")
        return result

    fought = ctx.settle_by(verdict, clash, *hands)
    trade_blows(ctx, actor, opponent, outcome_of(fought, two_sided), fought.lead)


def trade_blows(ctx: Context, actor: Side, opponent: Side, result: Outcome, lead: int) -> None:
    me, them = actor.hand.who, opponent.hand.who
    if result is BOTH_HIT:
        land(ctx, opponent, me, 1, tie=True)
        land(ctx, actor, them, 1, tie=True)
    elif result.worth:
        count_for(ctx, me, "won")
        land(ctx, actor, them, lead - opponent.hand.undefended, tie=not lead)
    elif lead < 0:
        count_for(ctx, them, "won")
        land(ctx, opponent, me, -lead)


@step
def engage(
    ctx: Context,
    me: Fighter,
    weapon: Weapon,
    approach: Approach,
    target: Fighter,
    cover: str,
    dice: int,
    half: bool,
    their_extra: int,
    their_half: bool,
) -> tuple[Side, Side]:
    """Everything up to the roll. The action is spent first, so that a pause cannot free it."""
    refuse(out_of_reach(ctx, me, target))
    spent, title = dice_spent(ctx, me), f"{weapon.name} at {target.name}"
    left = pool_to_strike(ctx, me, approach, spent, 0).size
    if dice > left:
        raise Refusal(f"{me.name} has {left} dice for this, not {dice}; use fewer.")
    declared = pool_to_strike(ctx, me, approach, spent, dice)
    commit(ctx, me, target, weapon.name, left, declared.size)
    half = open_with(ctx, declared, half, title)
    face_off(ctx, me, target, not weapon.ranged)
    defense = defend(ctx, target, me, weapon.ranged, cover, their_extra)
    opposing = half_for_them(ctx, me, defense.pool.hand, their_half)
    pool = as_it_is_now(ctx, declared, pool_to_strike(ctx, me, approach, spent, dice), half, title)
    return Side.armed(pool.hand, weapon), Side.armed(opposing, defense.weapon)


def likely_target(world: Reader, me: Fighter) -> dict[str, str]:
    for id in [case.on for case in (*DECLARED.cases(me), *reversed(ENGAGED.cases(me)))]:
        who = world.find(Fighter, id)
        if who and who.present and not (helpless(world, who) or out_of_reach(world, me, who)):
            return {"target": id}
    return {}


def _attacks(world: Reader, me: Fighter) -> list[Offer]:
    """In a conflict, the declared weapon is on show, or else all the likely ones."""
    weapons, start = arms(world, me), likely_target(world, me)
    shown = [w for w in weapons for plan in DECLARED.cases(me) if plan.source == w.key]
    shown = shown or [w for w in weapons if w.key not in (UNARMED.key, THROWN.key)] or [weapons[0]]
    whom = f" at {world.read(Fighter, start['target']).name}" if start else ""
    return [
        Offer(
            weapon.name,
            {"weapon": weapon.key} | ({} if weapon.ranged else {"cover": "limited"}),
            "aim" if weapon.ranged else "claw",
            f"+{weapon.damage} damage{whom}" if whom else weapon.summary,
            start if weapon in shown else {},
            "" if weapon in shown and (me.foe or this_round(world)) else FIGHT,
        )
        for weapon in weapons
    ]


Split = Annotated[
    int,
    Number(
        "Split the pool",
        0,
        30,
        note="Dice for this target, or 0 for all",
        when=lambda world, _: this_round(world),
    ),
]


@step
def _take_up(
    ctx: Context, me: Fighter, weapon: str, specialty: bool, harmful: bool, extra: int, bonus: int
) -> tuple[Fighter, Weapon, Approach]:
    me = show_arms(ctx, me)
    arm = keyed(arms(ctx, me), weapon)
    assert arm is not None
    plain = wielding(arm)
    return me, arm, plain._replace(specialty=specialty, harmful=harmful, extra=extra, bonus=bonus)


@action(
    "Attack",
    "The margin and the weapon are the damage.",
    rules=("W5-21", "W5-22", "W5-23", "W5-25", "W5-30", "W5-46", "W5-R4"),
    outcomes=EXCHANGES,
    offers=_attacks,
    unavailable=cannot_act,
)
def attack(
    ctx: Context,
    me: Fighter,
    *,
    weapon: Annotated[
        str, Choice("Weapon", lambda world, me: {w.key: w.name for w in arms(world, me)})
    ],
    target: Opponent,
    cover: Annotated[str, COVER_TABLE.choice("Their cover")] = "limited",
    specialty: Specialty = False,
    harmful: Annotated[
        bool, Toggle("Rage helps", note="Off for a sniper’s shot", when=for_garou)
    ] = True,
    extra: Extra = 0,
    split: Split = 0,
    half: Half = False,
    bonus: Bonus = 0,
    their_extra: TheirExtra = 0,
    their_half: TheirHalf = False,
) -> None:
    me, arm, approach = _take_up(ctx, me, weapon, specialty, harmful, extra, bonus)
    exchange(
        ctx, *engage(ctx, me, arm, approach, target, cover, split, half, their_extra, their_half)
    )


def _has_broken_down(_: Reader, who: Fighter) -> str | None:
    return f"{who.name} has broken down." if who.has(BROKEN.id) else None


@action(
    "Social attack",
    "The margin and the audience are damage to Willpower.",
    rules=("W5-21", "W5-22", "W5-30", "W5-31", "W5-37"),
    outcomes=EXCHANGES,
    start=lambda *_: {"skill": "persuasion", "their_skill": "insight"},
    unavailable=either(cannot_begin, in_frenzy, _has_broken_down),
    icon="talk",
    group=FIGHT,
)
def social_attack(
    ctx: Context,
    me: Fighter,
    *,
    target: Opponent,
    attribute: Attribute = "charisma",
    skill: Skill = None,
    their_trait: TheirAttribute = "composure",
    their_skill: TheirSkill = None,
    two_sided: Annotated[bool, Toggle("They hit back", note="It takes their action")] = False,
    audience: Annotated[int, Number("Audience", 0, 4, note="Added to the damage")] = 0,
    cutting: Annotated[
        bool, Toggle("Aggravated", note="It bares a secret, or comes from someone close")
    ] = False,
    their_cutting: Annotated[bool, Toggle("Theirs is Aggravated", note="If they hit back")] = False,
    specialty: Specialty = False,
    harmful: Annotated[
        bool, Toggle("Rage helps", note="Two Brutal dice add 4 instead of failing", when=for_garou)
    ] = False,
    extra: Extra = 0,
    also: Also = (),
    half: Half = False,
    bonus: Bonus = 0,
    their_extra: TheirExtra = 0,
    their_also: TheirAlso = (),
    their_half: TheirHalf = False,
) -> None:
    ours = Approach(attribute, skill, specialty, harmful, also, extra, bonus)
    two_sided = two_sided and not (cannot_begin(ctx, target) or _has_broken_down(ctx, target))
    more = () if two_sided else earlier_opponents(ctx, target, me)
    theirs = Approach(
        their_trait,
        their_skill,
        also=their_also,
        extra=their_extra,
        more=more,
        reaction=not two_sided,
    )
    take_turn(ctx, me, f"Words with {target.name}")
    if two_sided:
        take_turn(ctx, target, f"Words with {me.name}")
    face_off(ctx, me, target, close=False)
    hand, opposing = square_up(ctx, me, ours, target, theirs, half)
    opposing = half_for_them(ctx, me, opposing, their_half)
    words, retort = (
        Blow(audience, "aggravated" if cuts else "blunt", "willpower", social=True)
        for cuts in (cutting, their_cutting)
    )
    exchange(
        ctx,
        Side(hand, words, "audience"),
        Side(opposing, retort if two_sided else None, "audience"),
    )
