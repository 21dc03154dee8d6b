"""W5-77, W5-R17, W5-R19: Renown's chagrin, experience, and getting gear."""

from typing import Annotated

from astragal.games.w5.harano import SPIRIT
from astragal.games.w5.healing import DOWNTIME
from astragal.games.w5.inputs import EveryGarou
from astragal.games.w5.items import CLUB, WEAPON_TABLE, Experience, Specialty
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.traits import EVERY_ATTRIBUTE, EVERY_SKILL, RENOWN, named, trait_name
from astragal.rules import (
    GM,
    Choice,
    Context,
    HowMany,
    Number,
    Offer,
    Reader,
    Refusal,
    Target,
    Text,
    Toggle,
    action,
    give_item,
    question,
)

CHAGRIN = {"1": "In chagrin", "2": "Under the Rite of Shame", "0": "Lifted"}


@action(
    "Chagrin",
    "For a notable act against a Renown. A worthy deed or the Rite of Contrition lifts it.",
    by="gm",
    rules=("W5-77",),
    icon="mark",
    group=SPIRIT,
)
def chagrin(
    ctx: Context,
    *,
    who: Annotated[Garou, Target("Who", Garou)],
    renown: Annotated[str, Choice("Renown", named(*RENOWN))],
    level: Annotated[str, Choice("It is", CHAGRIN)] = "1",
) -> None:
    state = f"counts {level} less in pools" if int(level) else "is whole again"
    ctx.tell(f"{who.name}’s {renown.title()} {state}.", rule="W5-77")
    ctx.set(who, **{f"{renown}_chagrin": int(level)})


def enter(ctx: Context, me: Garou, what: str, points: int) -> None:
    if points:
        give_item(ctx, me, "ledger", Experience(name=what, points=points))


@action("Give experience", by="gm", rules=("W5-R19",), icon="plus", group="Other calls")
def give_experience(
    ctx: Context,
    *,
    who: EveryGarou,
    points: Annotated[int, Number("Points", 1, 99)] = 1,
    reason: Annotated[str, Text("For", 60)] = "",
) -> None:
    for each in who:
        enter(ctx, each, reason or "Awarded", points)


def _spend(ctx: Context, me: Garou, what: str, cost: int) -> None:
    if cost > me.experience:
        raise Refusal(
            f"{what} costs {cost} XP, and {me.name} has {me.experience}; earn more first."
        )
    enter(ctx, me, what, -cost)


def _cost(world: Reader, me: Garou, trait: str) -> int:
    costs = ruled(world)
    each = costs.skill_cost if trait in EVERY_SKILL else costs.attribute_cost
    rating: int = getattr(me, trait)
    return (costs.renown_cost if trait in RENOWN else each) * (rating + 1)


def _raisable(world: Reader, me: Garou) -> dict[str, str]:
    return {
        trait: f"{trait_name(trait)} {getattr(me, trait) + 1}: {_cost(world, me, trait)} XP"
        for trait in (*EVERY_SKILL, *EVERY_ATTRIBUTE, *RENOWN)
        if getattr(me, trait) < 5
    }


def _no_experience(_: Reader, me: Garou) -> str | None:
    return None if me.experience > 0 else f"{me.name} has no experience to spend."


def _spending(label: str, me: Garou) -> list[Offer]:
    return [Offer(label, note=f"{me.experience} XP to spend")]


@action(
    "Raise a trait",
    rules=("W5-R19", "W5-77"),
    offers=lambda _, me: _spending("Raise a trait", me),
    unless=_no_experience,
    icon="plus",
    group=DOWNTIME,
)
def raise_trait(ctx: Context, me: Garou, *, trait: Annotated[str, Choice("To", _raisable)]) -> None:
    if trait in RENOWN and me.chagrin(trait):
        raise Refusal(f"{me.name}’s {trait.title()} is in chagrin; that must be lifted first.")
    _spend(ctx, me, f"{trait_name(trait)} {getattr(me, trait) + 1}", _cost(ctx, me, trait))
    ctx.add(me, **{trait: 1})


def trained_skills(_: Reader, me: Garou) -> dict[str, str]:
    return named(*(skill for skill in EVERY_SKILL if me.dice(skill)))


@action(
    "Learn a specialty",
    rules=("W5-R19",),
    offers=lambda _, me: _spending("Learn a specialty", me),
    unless=_no_experience,
    icon="plus",
    group=DOWNTIME,
)
def learn_specialty(
    ctx: Context,
    me: Garou,
    *,
    skill: Annotated[str, Choice("Skill", trained_skills)],
    name: Annotated[str, Text("Specialty", 40)],
) -> None:
    specialty = Specialty(name=name, skill=skill)
    _spend(ctx, me, str(specialty), ruled(ctx).specialty_cost)
    give_item(ctx, me, "specialties", specialty)


@question
def name_the_price(ctx: Context, me: Garou, what: str) -> HowMany:
    prompt, detail = f"What does {me.name} pay for {what}?", "0 turns it down."
    return HowMany(GM, prompt, 0, max(0, me.experience), 0, detail=detail, wants="either")


@action(
    "Buy something else",
    "The Storyteller names the price. Then add it to your sheet.",
    rules=("W5-R19",),
    offers=lambda _, me: _spending("Buy something else", me),
    unless=_no_experience,
    icon="plus",
    group=DOWNTIME,
)
def buy(
    ctx: Context, me: Garou, *, what: Annotated[str, Text("A Gift, an advantage…", 60)]
) -> None:
    price = name_the_price(ctx, me, what)
    ctx.tell(f"{me.name} gains {what}." if price else f"{me.name} cannot have {what} yet.")
    enter(ctx, me, what, -price)


@action("Take a weapon", "One of the usual ones.", rules=("W5-R17",), icon="aim", group=DOWNTIME)
def take_weapon(
    ctx: Context,
    me: Fighter,
    *,
    weapon: Annotated[str, WEAPON_TABLE.choice("Weapon", lambda w: f"{w.name} +{w.damage}")],
    silver: Annotated[bool, Toggle("Silver")] = False,
) -> None:
    taken = WEAPON_TABLE.of(ctx).row(weapon)
    if silver and (taken.harm == "blunt" or taken.key == CLUB.key):
        raise Refusal(f"Silver must cut or pierce, and a {taken.name.lower()} does neither.")
    silvered = taken.having(id="", name=f"Silver {taken.name.lower()}", harm="silver")
    give_item(ctx, me, "weapons", silvered if silver else taken)
