"""W5-54, W5-R18: Gifts and Rites, which the table enters."""

from typing import Annotated

from astragal.games.w5.contests import decide, square_up
from astragal.games.w5.difficulty import put_to_the_test
from astragal.games.w5.inputs import Bonus, Difficulty, Extra, Harmful, How, Specialty, TheirExtra
from astragal.games.w5.items import GIFT_KINDS, SECOND_TRAITS, Gift, Power
from astragal.games.w5.pools import Approach, Pool, build_pool
from astragal.games.w5.rolling import RESULTS, spend_willpower, willpower_to_spend
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.traits import EVERY_ATTRIBUTE, named, pool_name
from astragal.games.w5.turns import (
    cannot_begin,
    frenzied,
    helpless,
    in_frenzy,
    lost_the_wolf,
    take_turn,
)
from astragal.games.w5.wolf import CHECK_RESULTS, in_checks, rage_checks, without_rage
from astragal.rules import (
    Choice,
    Context,
    Modifier,
    Number,
    Offer,
    Outcome,
    Own,
    Reader,
    Refusal,
    Target,
    Targets,
    Text,
    Toggle,
    action,
    either,
    give_item,
    refuse,
    without,
)

POWERS = "Gifts and Rites"
RITE = "rite"
RULES = ("W5-54", "W5-51", "W5-76", "W5-R18")
RESISTANCES = {
    "mind": ("composure", "resolve"),
    "body": ("stamina", "resolve"),
    "senses": ("wits", "awareness"),
    "speed": ("dexterity", "athletics"),
}
_cannot_call = either(cannot_begin, in_frenzy, lost_the_wolf)


def _why_not(world: Reader, me: Garou, power: Power) -> str | None:
    if power.supernatural and not me.body.supernatural:
        return f"{power.name} needs Glabro, Crinos or Hispo; shift first."
    if power.willpower > willpower_to_spend(me):
        return f"{power.name} costs {power.willpower} Willpower, and {me.name} cannot spend that."
    return either(helpless, in_frenzy, lost_the_wolf)(world, me)


def _pay(ctx: Context, me: Garou, power: Power) -> Outcome | None:
    """None if it can no longer be used. Its own checks do not change its pool (W5-R2)."""
    if reason := _why_not(ctx, ctx.now(me), power):
        ctx.tell(reason)
        return None
    ctx.tell(f"{me.name} calls on {power.name}. {power.note}".strip(), rule="W5-R18")
    spend_willpower(ctx, me, power.willpower)
    return rage_checks(ctx, me, power.checks)


def _offers(powers: tuple[Power, ...], input: str, rolled: bool, prefix: str = "") -> list[Offer]:
    return [
        Offer(power.name, {input: prefix + power.key}, note=power.summary)
        for power in powers
        if bool(power.attribute) == rolled
    ]


def _approach(power: Power, specialty: bool, harmful: bool, extra: int, bonus: int) -> Approach:
    skill = power.trait or None
    return Approach(power.attribute, skill, specialty, harmful, (), extra, bonus, power=True)


@action(
    "Use a Gift",
    "At the start of a turn.",
    rules=RULES,
    outcomes=RESULTS,
    offers=lambda _, me: _offers(me.gifts, "gift", rolled=True),
    unavailable=_cannot_call,
    icon="moon",
    group=POWERS,
)
def use_gift(
    ctx: Context,
    me: Garou,
    *,
    gift: Annotated[Gift, Own("Gift", "gifts", lambda gift: gift.attribute)],
    difficulty: Difficulty = "3",
    against: Annotated[Fighter | None, Target("Or against", Fighter)] = None,
    resisting: Annotated[
        str, Choice("Who resists with", {k: pool_name(*pool) for k, pool in RESISTANCES.items()})
    ] = "mind",
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    how: How = "roll",
    bonus: Bonus = 0,
    their_extra: TheirExtra = 0,
) -> None:
    refuse(_why_not(ctx, me, gift))
    approach = _approach(gift, specialty, harmful, extra, bonus)

    def build() -> Pool:
        return build_pool(ctx, me, approach)._replace(title=gift.name)

    def begin(_: object = None) -> bool:
        take_turn(ctx, me, gift.name)
        return _pay(ctx, me, gift) is not None

    if against is None:
        put_to_the_test(ctx, build, difficulty, how, begin=begin)
    elif how == "win":
        raise Refusal("A contest has no Difficulty to double; roll it, or take half.")
    else:
        also = ("mental_power",) if resisting == "mind" else ()
        theirs = Approach(*RESISTANCES[resisting], also=also, extra=their_extra, reaction=True)
        hands = square_up(ctx, me, approach, against, theirs, how == "half", gift.name)
        if begin():
            decide(ctx, *hands)
    without_rage(ctx, me)


def _can_join(who: Garou, _: object) -> bool:
    return bool(who.rage) and not (helpless(None, who) or frenzied(who))


@action(
    "Perform a Rite",
    "Everyone who joins in adds a Rage die, and one more die if they know it.",
    rules=RULES,
    outcomes=RESULTS,
    offers=lambda _, me: _offers(me.rites, "rite", rolled=True),
    unavailable=_cannot_call,
    icon="flame",
    group=POWERS,
)
def perform_rite(
    ctx: Context,
    me: Garou,
    *,
    rite: Annotated[Power, Own("Rite", "rites", lambda rite: rite.attribute)],
    difficulty: Difficulty = "3",
    others: Annotated[
        tuple[Garou, ...], Targets("Who joins in", Garou, _can_join, False, ("present",), 0)
    ] = (),
    specialty: Specialty = False,
    extra: Extra = 0,
    how: How = "roll",
    bonus: Bonus = 0,
) -> None:
    refuse(_why_not(ctx, me, rite))

    def build() -> Pool:
        pool = build_pool(ctx, me, _approach(rite, specialty, False, extra, bonus))
        name = rite.name.casefold()
        trained = {w.id: any(r.name.casefold() == name for r in w.rites) for w in others}
        joined = (Modifier(w.name, 1 + trained[w.id], "Knows it" * trained[w.id]) for w in others)
        return pool._replace(title=rite.name, sources=(*pool.sources, *joined)).holding(
            ordinary=pool.hand.ordinary + sum(trained.values()), rage=pool.hand.rage + len(others)
        )

    def begin(_: Pool) -> bool:
        for who in (me, *others):
            take_turn(ctx, who, rite.name)
        return _pay(ctx, me, rite) is not None

    put_to_the_test(ctx, build, difficulty, how, begin=begin)
    without_rage(ctx, me)


def _unrolled(me: Garou) -> dict[str, Power]:
    powers = {gift.key: gift for gift in me.gifts} | {f"{RITE}:{r.key}": r for r in me.rites}
    return {key: power for key, power in powers.items() if not power.attribute}


@action(
    "Call on it",
    "It needs no test, and takes no action.",
    rules=RULES,
    outcomes=CHECK_RESULTS,
    offers=lambda _, me: [
        *_offers(me.gifts, "power", rolled=False),
        *_offers(me.rites, "power", rolled=False, prefix=f"{RITE}:"),
    ],
    unavailable=_cannot_call,
    icon="moon",
    group=POWERS,
)
def invoke(
    ctx: Context,
    me: Garou,
    *,
    power: Annotated[
        str, Choice("Gift or Rite", lambda _, me: {k: p.name for k, p in _unrolled(me).items()})
    ],
) -> None:
    called = _unrolled(me)[power]
    refuse(_why_not(ctx, me, called))
    ctx.declare(called.name, called.cost, dice=in_checks(called.checks))
    if result := _pay(ctx, me, called):
        ctx.settle(result.key)
    without_rage(ctx, me)


@action(
    "Add a Gift or a Rite",
    "Copy its name, cost and pool from your book.",
    rules=("W5-R18",),
    icon="plus",
    group=POWERS,
)
def learn(
    ctx: Context,
    me: Garou,
    *,
    name: Annotated[str, Text("Name", 60)],
    kind: Annotated[str, Choice("Kind", GIFT_KINDS | {RITE: "Rite"})] = "native",
    checks: Annotated[int, Number("Rage checks", 0, 3)] = 1,
    willpower: Annotated[int, Number("Willpower cost", 0, 3)] = 0,
    attribute: Annotated[
        str | None, Choice("Attribute", named(*EVERY_ATTRIBUTE), note="None if it is not rolled")
    ] = None,
    trait: Annotated[str | None, Choice("Plus", SECOND_TRAITS)] = None,
    supernatural: Annotated[bool, Toggle("Needs a supernatural form")] = False,
    note: Annotated[str, Text("What it does", 300)] = "",
) -> None:
    if trait and not attribute:
        raise Refusal(f"A pool with {pool_name(trait)} needs an Attribute too; pick one.")
    power = (Power if kind == RITE else Gift)(name=name, checks=checks, willpower=willpower)
    power = power.having(
        attribute=attribute or "", trait=trait or "", supernatural=supernatural, note=note
    )
    if isinstance(power, Gift):
        power = power.having(kind=kind)
    field = "rites" if kind == RITE else "gifts"
    if me.status == "draft":  # a new character has one of each kind, so this replaces the last
        for old in getattr(me, field):
            if getattr(old, "kind", RITE) == kind:
                me = ctx.set(me, **{field: without(getattr(me, field), old.key)})
    give_item(ctx, me, field, power)
