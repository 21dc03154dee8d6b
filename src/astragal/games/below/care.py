"""Pulling oneself together, and looking after someone else."""

from collections.abc import Callable
from typing import Annotated

from astragal.games.below import conditions as c
from astragal.games.below.afflictions import afflict, relieve
from astragal.games.below.checks import DescriptorInput, argued_roll, roll_as_action
from astragal.games.below.edges import Advantages, Disadvantages, Roll, by_hand
from astragal.games.below.harm import pay_ki, set_level
from astragal.games.below.items import Gift
from astragal.games.below.powers import price_of
from astragal.games.below.rolling import RESULTS, SUCCESS, Difficulty, difficulty_of, shown
from astragal.games.below.sheet import Fighter, Person
from astragal.games.below.skills import entry_called
from astragal.games.below.terms import MENTAL, PHYSICAL, SOCIAL
from astragal.games.below.turns import (
    cannot_act,
    cannot_pay,
    helpless,
    not_in_a_fight,
    spend,
)
from astragal.rules import (
    DAY,
    Choice,
    Context,
    Modifier,
    Offer,
    Own,
    Reader,
    Target,
    Toggle,
    action,
    refuse,
    take_item,
)

GROUP = "Help and healing"
LIFTED = {c.SHATTERED.id: MENTAL, c.OVERWHELMED.id: MENTAL, c.HUMILIATED.id: SOCIAL}


def _liftable(world: Reader, me: Person) -> dict[str, str]:
    return {id: world.game.conditions[id].name for id in (*LIFTED, c.STAGGERED.id) if me.has(id)}


@action(
    "Recover with Ki",
    rules=("BE-50", "BE-68", "BE-69", "BE-71"),
    offers=lambda world, me: [
        Offer(
            f"End {name}",
            {"condition": id},
            note=f"{me.ki_price} Ki" + (f": {LIFTED[id].vital} to 1" if id in LIFTED else ""),
        )
        for id, name in _liftable(world, me).items()
    ],
    unavailable=lambda _, me: None if me.ki_uses else f"Ki is {me.ki}; that needs {me.ki_price}.",
    icon="flame",
)
def recover(
    ctx: Context, me: Person, *, condition: Annotated[str, Choice("From", _liftable)]
) -> None:
    ended = ctx.game.conditions[condition]
    ctx.tell(f"{me.name} is no longer {ended.name}.", rule=ended.rule)
    pay_ki(ctx, me)
    if condition in LIFTED:
        set_level(ctx, me, LIFTED[condition], 1)
    else:
        relieve(ctx, me, ended)


def _not_flustered(world: Reader, me: Person) -> str | None:
    return cannot_act(world, me) if c.FLUSTERED.cases(me) else f"{me.name} is not Flustered."


@action(
    "Regain composure",
    "An action: Presence + Difficulty ends Flustered.",
    rules=("BE-66",),
    outcomes=RESULTS,
    unless=_not_flustered,
    icon="shield",
)
def compose(
    ctx: Context,
    me: Person,
    *,
    difficulty: Difficulty = "usual",
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
) -> None:
    presence = Modifier("Presence", shown(ctx, me, "presence"))
    parts = presence, Modifier("Difficulty", difficulty_of(ctx, difficulty))
    roll = Roll("Regain composure", parts, sources=by_hand(advantages, disadvantages))
    result = roll_as_action(ctx, me, roll)
    ctx.settle(result.key)
    if result.worth:
        relieve(ctx, me, c.FLUSTERED)


def _is_dying(who: Fighter, _: object = None) -> bool:
    return who.audience_of(PHYSICAL.track).everyone and who.health_levels < 0


def _is_open(who: Fighter, _: object = None) -> bool:
    return bool(c.BLEEDING.cases(who) or c.ON_FIRE.cases(who))


def _is_envenomed(who: Fighter, _: object = None) -> bool:
    return bool(c.ENVENOMED.cases(who))


def _for_each(
    needs: Callable[[Fighter], bool], label: str, oneself: bool = True
) -> Callable[[Reader, Fighter], list[Offer]]:
    """Those on one's own side stand at the top of the Act tab; the rest are in a fold."""
    return lambda world, me: [
        Offer(label.format(who.name), {"who": who.id}, group="" if who.foe == me.foe else GROUP)
        for who in world.present(Fighter)
        if needs(who) and (oneself or who.id != me.id)
    ]


def _stabilize(ctx: Context, who: Fighter) -> None:
    if (who := ctx.now(who)).present and who.health_levels < 0:
        ctx.tell(headline=f"{who.name} is stable", tone="good", rule="BE-46")
        set_level(ctx, who, PHYSICAL, 0)


@action(
    "Stabilize",
    "First Aid, or a trauma kit, brings the Dying to 0.",
    rules=("BE-46", "BE-R13"),
    outcomes=RESULTS,
    offers=_for_each(_is_dying, "Stabilize {}", oneself=False),
    unavailable=cannot_act,
    icon="pulse",
)
def stabilize(
    ctx: Context,
    me: Person,
    *,
    who: Annotated[Fighter, Target("Who", Fighter, _is_dying)],
    difficulty: Difficulty = "usual",
    kit: Annotated[bool, Toggle("With a trauma kit", note="It needs no roll")] = False,
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
    descriptor: DescriptorInput = None,
) -> None:
    result = SUCCESS
    if kit:
        ctx.declare(f"A trauma kit for {who.name}", "No roll is needed")
        spend(ctx, me, "Trauma kit")
    else:
        roll = argued_roll(ctx, me, entry_called(ctx, "First Aid"), difficulty, descriptor)
        result = roll_as_action(ctx, ctx.now(me), roll.plus(*by_hand(advantages, disadvantages)))
    ctx.settle(result.key)
    if result.worth:
        _stabilize(ctx, who)


@action(
    "Stop the harm",
    "A Normal action stops Bleeding, or puts out a fire.",
    rules=("BE-77",),
    offers=_for_each(_is_open, "Stanch or smother: {}"),
    unavailable=lambda world, me: cannot_pay(world, me, "normal"),
    icon="drop",
)
def stanch(
    ctx: Context,
    me: Fighter,
    *,
    who: Annotated[Fighter, Target("Who", Fighter, _is_open, oneself=True)],
) -> None:
    worst = c.ON_FIRE if c.ON_FIRE.cases(who) else c.BLEEDING
    ctx.tell(f"{who.name} is no longer {worst.name.lower()}.", rule="BE-77")
    spend(ctx, me, f"Tends {who.name}")
    relieve(ctx, who, worst)


@action(
    "Treat venom",
    "Medicine gives Advantage on their next daily roll. Antitoxin cures.",
    rules=("BE-76",),
    outcomes=RESULTS,
    offers=_for_each(_is_envenomed, "Treat {}’s venom"),
    unavailable=cannot_act,
    icon="pulse",
)
def treat_venom(
    ctx: Context,
    me: Person,
    *,
    who: Annotated[Fighter, Target("Who", Fighter, _is_envenomed, oneself=True)],
    difficulty: Difficulty = "usual",
    antitoxin: Annotated[bool, Toggle("With antitoxin", note="It needs no roll")] = False,
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
    descriptor: DescriptorInput = None,
) -> None:
    if antitoxin:
        ctx.declare(f"Antitoxin for {who.name}", "No roll is needed")
        spend(ctx, me, "Antitoxin")
        ctx.settle(SUCCESS.key)
        relieve(ctx, who, c.ENVENOMED, c.TENDED)
        return
    refuse(not_in_a_fight(ctx, me))
    roll = argued_roll(ctx, me, entry_called(ctx, "Medicine"), difficulty, descriptor)
    result = roll_as_action(ctx, ctx.now(me), roll.plus(*by_hand(advantages, disadvantages)))
    ctx.settle(result.key)
    if result.worth:
        c.TENDED.give(ctx, who, seconds=DAY, uses=1)


def _mend(ctx: Context, who: Fighter) -> None:
    """BE-53: it is in time for the mark of a fall that they have not yet risen from."""
    c.MENDED.give(ctx, who, ends="Scene")
    if isinstance(who, Person) and who.health_levels <= 0:
        for mark in [mark for mark in who.marks if mark.kind == PHYSICAL.id][-1:]:
            take_item(ctx, who, "marks", mark)


@action(
    "Use a Gift",
    rules=("BE-R9", "BE-46", "BE-53"),
    offers=lambda _, me: [
        Offer(gift.name, {"gift": gift.key}, note=gift.summary or gift.note)
        for gift in me.gifts
        if not gift.dice
    ],
    unavailable=helpless,
    icon="bolt",
)
def use_gift(
    ctx: Context,
    me: Person,
    *,
    gift: Annotated[Gift, Own("Gift", "gifts", lambda gift: not gift.dice)],
    who: Annotated[Fighter | None, Target("On", Fighter, oneself=True)] = None,
) -> None:
    who = who or me
    refuse(cannot_pay(ctx, me, gift.cost))
    ctx.tell(
        f"{me.name} uses {gift.name}{f' on {who.name}' * (who.id != me.id)}. {gift.note}".strip()
    )
    ctx.add(me, ki=-price_of(me, gift, who))
    spend(ctx, me, gift.name, gift.cost)
    if "mends" in gift.does and not c.MENDED.cases(who):
        _mend(ctx, who)
    if "stabilizes" in gift.does:
        _stabilize(ctx, who)
    if "closes" in gift.does:
        relieve(ctx, who, c.BLEEDING)
    if gift.heals:
        set_level(ctx, who, PHYSICAL, ctx.now(who).health_levels + gift.heals)
    for id in gift.inflicts:
        afflict(ctx, who, ctx.game.conditions[id], me, gift.venom)
