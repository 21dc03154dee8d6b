"""BE-R7: Fate Tokens, the two caps on them, and what they buy."""

from typing import Annotated

from astragal.games.below import conditions as c
from astragal.games.below.afflictions import relieve, shake_focus
from astragal.games.below.harm import set_level
from astragal.games.below.items import Noted
from astragal.games.below.rolling import gain_tokens
from astragal.games.below.sheet import BelowRulings, Fighter, Person
from astragal.games.below.terms import PHYSICAL
from astragal.games.below.turns import helpless
from astragal.rules import (
    DAY,
    GM,
    HOUR,
    Choice,
    Condition,
    Context,
    Field,
    HowMany,
    Number,
    Offer,
    Own,
    Reader,
    Record,
    Refusal,
    Target,
    Targets,
    Text,
    Toggle,
    action,
    counted,
    either,
    question,
    refuse,
    time_now,
)

SHRUGGED = (c.OFF_BALANCE, c.STAGGERED, c.DISTRACTED, c.SURPRISED, c.FLUSTERED, c.FRIGHTENED)
IGNORING = Condition("ignoring", "Ignoring a Flaw", "It does not count this Scene.", rule="BE-R7")
GROUP = "Fate Tokens"


class Fate(Record, tag="fate/1", frozen=True, kw_only=True):
    """The GM's side of the Tokens. `sunrises` counts those that have been paid."""

    id: str = "fate"
    tokens: Annotated[int, Field("Fate Tokens", 0, 999)] = 0
    surcharge: Annotated[int, Field("Added to the next Kotodama", 0, 99)] = 0
    sunrises: int = 0

    @property
    def title(self) -> str:
        return "The GM"


def fate(world: Reader) -> Fate:
    return world.read(Fate, "fate")


def cannot_spend(_: Reader, me: Person, tokens: int = 1, spends: int = 1) -> str | None:
    if me.tokens < tokens:
        return f"{me.name} has {counted(me.tokens, 'Fate Token')}; that needs {tokens}."
    if me.spends_left < spends:
        return f"Stamina {me.stamina} allows {counted(me.stamina, 'Token spend')} a Scene."
    return None


def spend_tokens(ctx: Context, me: Person, tokens: int = 1, spends: int = 1) -> None:
    refuse(cannot_spend(ctx, ctx.now(me), tokens, spends))
    ctx.add(me, tokens=-tokens, spends=spends)
    if not me.foe:
        ctx.add(fate(ctx), tokens=tokens)


def greet_the_sun(ctx: Context) -> None:
    passed = (time_now(ctx) + DAY - ctx.rulings(BelowRulings).sunrise * HOUR) // DAY
    if (count := passed - fate(ctx).sunrises) <= 0:
        return
    ctx.set(fate(ctx), sunrises=passed)
    if ctx.rulings(BelowRulings).sunrise_token:
        ctx.tell(f"{counted(count, 'sunrise')}: a Fate Token for each.", rule="BE-R7")
        for who in ctx.present(Person):
            ctx.add(who, tokens=count)


@action(
    "Get Back Up",
    "1 Fate Token: Health 1, and on your feet.",
    rules=("BE-46",),
    unless=lambda _, me: None if me.health_levels < 0 else "Only the Dying can Get Back Up.",
    unavailable=cannot_spend,
    icon="pulse",
)
def get_back_up(ctx: Context, me: Person) -> None:
    ctx.tell(headline=f"{me.name} gets back up", tone="good", rule="BE-46")
    spend_tokens(ctx, me)
    set_level(ctx, me, PHYSICAL, 1)


def _shruggable(_: Reader, me: Person) -> dict[str, str]:
    return {each.id: each.name for each in SHRUGGED if each.cases(me)}


@action(
    "Shrug Off",
    "1 Fate Token ends it, but not what caused it.",
    rules=("BE-61", "BE-R7"),
    offers=lambda world, me: [
        Offer(f"Shrug off {name}", {"condition": id})
        for id, name in _shruggable(world, me).items()
        if me.tokens
    ],
    unavailable=cannot_spend,
    icon="fox",
)
def shrug_off(
    ctx: Context, me: Person, *, condition: Annotated[str, Choice("Condition", _shruggable)]
) -> None:
    ctx.tell(f"{me.name} shrugs it off.", rule="BE-R7")
    spend_tokens(ctx, me)
    relieve(ctx, me, ctx.game.conditions[condition])


def succeed_by_fate(ctx: Context, me: Person, task: str) -> None:
    ctx.tell(
        f"{me.name} spends a Fate Token: {task}", headline="Success", tone="good", rule="BE-R7"
    )
    spend_tokens(ctx, me)


@action(
    "Succeed without rolling",
    "1 Fate Token.",
    rules=("BE-R7",),
    unavailable=either(helpless, cannot_spend),
    icon="done",
    group=GROUP,
)
def buy_success(ctx: Context, me: Person, *, task: Annotated[str, Text("At what", 120)]) -> None:
    succeed_by_fate(ctx, me, task)


@action(
    "Refill Ki",
    "1 Fate Token.",
    rules=("BE-R7",),
    unavailable=lambda world, me: "Ki is full." if me.ki == me.full_ki else cannot_spend(world, me),
    icon="flame",
    group=GROUP,
)
def refill_ki(ctx: Context, me: Person) -> None:
    spend_tokens(ctx, me)
    ctx.set(me, ki=me.full_ki)


@action(
    "Ignore a Flaw",
    "1 Fate Token, for the Scene.",
    rules=("BE-R7",),
    when=lambda _, me: me.flaws,
    unavailable=cannot_spend,
    icon="shield",
    group=GROUP,
)
def ignore_flaw(ctx: Context, me: Person, *, flaw: Annotated[Noted, Own("Flaw", "flaws")]) -> None:
    spend_tokens(ctx, me)
    IGNORING.give(ctx, me, name=f"Ignoring {flaw.name}", on=flaw.key, ends="Scene")


@question
def put_in(ctx: Context, who: Person, price: int, purpose: str) -> HowMany:
    most = min(who.tokens, price) if who.spends_left else 0
    return HowMany(
        who,
        f"How many Fate Tokens does {who.name} put in?",
        0,
        most,
        0,
        detail=f"{purpose} It takes {price} in all. If they fall short, none are spent.",
        rule="BE-R7",
        wants="either",
        always=who.foe,
    )


def pool_tokens(ctx: Context, givers: tuple[Person, ...], price: int, purpose: str) -> bool:
    """Each giver makes one counted spend, in order, until the price is met."""
    price += fate(ctx).surcharge
    offered = ctx.ask_all([put_in.of(who, price, purpose) for who in givers])
    if sum(offered) < price:
        ctx.tell(f"{sum(offered)} of {price} is not enough; nothing is spent.", rule="BE-R7")
        return False
    ctx.tell(f"{counted(price, 'Fate Token')} are paid.", rule="BE-R7")
    for who, tokens in zip(givers, offered, strict=True):
        if tokens := min(tokens, price):
            spend_tokens(ctx, who, tokens)
            price -= tokens
    ctx.set(fate(ctx), surcharge=0)
    return True


def party_of(world: Reader, me: Person) -> tuple[Person, ...]:
    return me, *(who for who in world.present(Person) if who.foe == me.foe and who.id != me.id)


@question
def price_kotodama(ctx: Context, fact: str) -> HowMany:
    detail = f"{fact} Add magnitude 1 to 4, range 1 to 4, and more if it is unlikely. 0 refuses it."
    prompt = "What does that Kotodama cost?"
    return HowMany(GM, prompt, 0, 20, 2, detail=detail, rule="BE-R7", wants="either")


@action(
    "Kotodama",
    "Say a fact into the world. The GM names its price in Fate Tokens.",
    rules=("BE-R7", "BE-63"),
    unavailable=either(helpless, cannot_spend),
    icon="talk",
    group=GROUP,
)
def kotodama(
    ctx: Context,
    me: Person,
    *,
    fact: Annotated[str, Text("What is now true", 300)],
    target: Annotated[Fighter | None, Target("Aimed at", Fighter)] = None,
    pooled: Annotated[bool, Toggle("Ask the others to put in")] = False,
) -> None:
    ctx.tell(fact)
    if not (price := price_kotodama(ctx, fact)):
        ctx.tell("The GM says that it cannot be.", rule="BE-R7")
    elif pool_tokens(ctx, party_of(ctx, me) if pooled else (me,), price, fact):
        ctx.tell(headline="It is so", tone="good", rule="BE-R7")
        if target:
            shake_focus(ctx, ctx.now(target))


REASONS = {
    "nature": "for playing their Nature",
    "flaw": "for a Flaw that bit",
    "milestone": "for a milestone",
    "award": "from the GM",
}


@action("Award a Token", by="gm", rules=("BE-R7", "BE-54"), icon="plus", group="Fate and XP")
def award_token(
    ctx: Context,
    *,
    who: Annotated[tuple[Person, ...], Targets("Who", Person, lambda who, _: who.holds_tokens)],
    reason: Annotated[str, Choice("Why", REASONS)] = "nature",
) -> None:
    for each in who:
        gain_tokens(ctx, each, 1, f"{each.name} gains a Fate Token {REASONS[reason]}.", "BE-R7")


TWISTS = {
    "twist": "A twist: 1 small, 3 large, 5 or more huge",
    "fact": "A fact",
    "surcharge": "Make the next Kotodama dearer",
}


@action(
    "Spend your Tokens",
    "Each Token that a player spends comes to you.",
    by="gm",
    rules=("BE-R7",),
    icon="fox",
    group="Fate and XP",
)
def twist_fate(
    ctx: Context,
    *,
    on: Annotated[str, Choice("On", TWISTS)] = "twist",
    tokens: Annotated[int, Number("Tokens", 1, 20)] = 1,
    text: Annotated[str, Text("What happens", 300)] = "",
) -> None:
    if tokens > (held := fate(ctx).tokens):
        raise Refusal(f"You hold {counted(held, 'Fate Token')}; that needs {tokens}.")
    ctx.tell(text, headline="Fate turns", tone="bad", rule="BE-R7")
    ctx.add(fate(ctx), tokens=-tokens, surcharge=tokens * (on == "surcharge"))
