"""W5-R15: making a character."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from astragal.games.w5.advancement import trained_skills
from astragal.games.w5.forms import NATURAL_FORMS
from astragal.games.w5.gifts import RITE, learn
from astragal.games.w5.items import GIFT_KINDS, Advantage, Specialty
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Garou
from astragal.games.w5.traits import (
    AUSPICE_TABLE,
    EVERY_ATTRIBUTE,
    EVERY_SKILL,
    RENOWN,
    TRACKERS,
    TRIBE_TABLE,
    named,
    trait_name,
)
from astragal.rules import (
    Choice,
    Context,
    Creation,
    Field,
    Item,
    Number,
    Offer,
    OneOf,
    Option,
    Reader,
    Refusal,
    RuleTable,
    SomeOf,
    Text,
    action,
    adding,
    counted,
    give_item,
    listing,
    question,
    unnamed,
)

Spread = Mapping[int, int]
"""How many traits have each rating. The rest have the lowest that is left out."""

MOST_TOUCHSTONES = 3
RULES = ("W5-R15",)


class SkillSpread(Item, frozen=True, kw_only=True):
    at_5: Annotated[int, Field("Skills at 5", 0, 27)] = 0
    at_4: Annotated[int, Field("Skills at 4", 0, 27)] = 0
    at_3: Annotated[int, Field("Skills at 3", 0, 27)] = 0
    at_2: Annotated[int, Field("Skills at 2", 0, 27)] = 0
    at_1: Annotated[int, Field("Skills at 1", 0, 27)] = 1

    @property
    def spread(self) -> Spread:
        return {dots: n for dots in range(5, 0, -1) if (n := getattr(self, f"at_{dots}"))}

    def check(self) -> None:
        super().check()
        if not 1 <= (count := sum(self.spread.values())) <= len(EVERY_SKILL):
            raise Refusal(f"That rates {count} Skills; rate from 1 to {len(EVERY_SKILL)}.")


SPREAD_TABLE = RuleTable(
    "skill_spreads",
    "Skill spreads",
    (
        SkillSpread(name="Specialist", at_4=1, at_3=3, at_2=3, at_1=3),
        SkillSpread(name="Balanced", at_3=3, at_2=5, at_1=7),
        SkillSpread(name="Jack of all trades", at_3=1, at_2=8, at_1=10),
    ),
    rule="W5-R15",
)


def _attribute_spread(world: Reader) -> Spread:
    rulings = ruled(world)
    counts = {4: rulings.attributes_at_4, 3: rulings.attributes_at_3, 1: rulings.attributes_at_1}
    return {dots: count for dots, count in counts.items() if count}


def in_words(spread: Spread) -> str:
    return ", ".join(f"{count} at {dots}" for dots, count in spread.items())


def _spread_of(me: Garou, traits: tuple[str, ...], rest: int) -> Spread:
    counts = Counter(getattr(me, trait) for trait in traits)
    return {dots: counts[dots] for dots in sorted(counts, reverse=True) if dots != rest}


@action("Name", "Who you are.", rules=RULES)
def pick_name(
    ctx: Context,
    me: Garou,
    *,
    name: Annotated[str, Text("Name", 60)],
    concept: Annotated[str, Text("Concept", 100)] = "",
) -> None:
    ctx.set(me, name=name, concept=concept)


@action("Tribe and auspice", "Your tribe gives 2 dots of its Renown.", rules=("W5-R16", *RULES))
def pick_tribe(
    ctx: Context,
    me: Garou,
    *,
    tribe: Annotated[str, TRIBE_TABLE.choice("Tribe", lambda t: f"{t.name} ({t.renown.title()})")],
    auspice: Annotated[str, AUSPICE_TABLE.choice("Auspice")],
    renown: Annotated[str, Choice("One more dot of", named(*RENOWN))],
    born: Annotated[str, Choice("Natural form", NATURAL_FORMS)] = "homid",
) -> None:
    own, moon = TRIBE_TABLE.of(ctx).row(tribe), AUSPICE_TABLE.of(ctx).row(auspice)
    dots = {each: 2 * (each == own.renown) + (each == renown) for each in RENOWN}
    ctx.set(me, tribe=own.name, auspice=moon.name, natural_form=born, **dots)
    ctx.change(me, lambda now: now.in_form(born))


def tribe_problem(world: Reader, me: Garou) -> str | None:
    tribe = TRIBE_TABLE.of(world).get(me.tribe)
    if not (tribe and AUSPICE_TABLE.of(world).get(me.auspice)):
        return "Pick a tribe and an auspice."
    own, total = tribe.renown, sum(getattr(me, renown) for renown in RENOWN)
    if total != 3 or getattr(me, own) < 2:
        return f"A new {me.tribe} has 3 dots of Renown, at least 2 of them {own.title()}."
    if me.harano or me.hauglosk or me.ledger:
        return "Harano, hauglosk and experience start empty; clear them."
    return None


@question
def the_one_at(
    ctx: Context, me: Garou, dots: int, among: tuple[str, ...]
) -> OneOf[tuple[str, ...]]:
    options = [Option[tuple[str, ...]](trait, trait_name(trait), (trait,)) for trait in among]
    return OneOf(me, f"Which has {counted(dots, 'dot')}?", options, wants="either")


@question
def those_at(ctx: Context, me: Garou, dots: int, count: int, among: tuple[str, ...]) -> SomeOf[str]:
    options = [Option(trait, trait_name(trait), trait) for trait in among]
    prompt = f"Which {count} have {counted(dots, 'dot')}?"
    return SomeOf(me, prompt, options, count, count, None, wants="either")


def _deal_out(ctx: Context, me: Garou, spread: Spread, traits: tuple[str, ...], rest: int) -> None:
    ratings: dict[str, int] = {}
    for dots, count in spread.items():
        left = tuple(trait for trait in traits if trait not in ratings)
        picked = (
            the_one_at(ctx, me, dots, left) if count == 1 else those_at(ctx, me, dots, count, left)
        )
        ratings |= dict.fromkeys(picked, dots)
    # Marks could be left outside tracks that have just shrunk.
    marks = {f"{track}_{kind}": 0 for track in TRACKERS for kind in ("superficial", "aggravated")}
    ctx.set(me, **{trait: ratings.get(trait, rest) for trait in traits}, **marks)


@action("Attributes", "Those that you do not pick are at 2.", rules=RULES)
def pick_attributes(ctx: Context, me: Garou) -> None:
    _deal_out(ctx, me, _attribute_spread(ctx), EVERY_ATTRIBUTE, 2)


def attributes_problem(world: Reader, me: Garou) -> str | None:
    spread, wanted = _spread_of(me, EVERY_ATTRIBUTE, 2), _attribute_spread(world)
    if spread == wanted:
        return None
    found = f" You have {in_words(spread)}." if spread else ""
    return f"Put {in_words(wanted)}, and the rest at 2.{found}"


@action("Skills", "Deep, broad or in between.", rules=RULES)
def pick_skills(
    ctx: Context,
    me: Garou,
    *,
    spread: Annotated[str, SPREAD_TABLE.choice("Spread")] = "Balanced",
) -> None:
    row = SPREAD_TABLE.of(ctx).row(spread)
    ctx.declare("Skills", f"{row.name}: {in_words(row.spread)}")
    _deal_out(ctx, me, row.spread, EVERY_SKILL, 0)


def skills_problem(world: Reader, me: Garou) -> str | None:
    spread = _spread_of(me, EVERY_SKILL, 0)
    spreads = SPREAD_TABLE.of(world)
    if any(row.spread == spread for row in spreads.rows):
        return None
    choices = listing(spreads.names.values(), "or")
    return f"{in_words(spread)} is no spread; pick {choices}." if spread else f"Pick {choices}."


@action(
    "Specialties",
    "Each in a Skill that you have. One too many replaces the first.",
    rules=("W5-04", *RULES),
    unavailable=lambda world, me: None if trained_skills(world, me) else "Pick your Skills first.",
)
def pick_specialty(
    ctx: Context,
    me: Garou,
    *,
    skill: Annotated[str, Choice("Skill", trained_skills)],
    name: Annotated[str, Text("Specialty", 40)],
) -> None:
    ctx.set(
        me,
        specialties=adding(me.specialties, Specialty(name=name, skill=skill))[
            -ruled(ctx).specialties :
        ],
    )


def specialties_problem(world: Reader, me: Garou) -> str | None:
    for specialty in me.specialties:
        if not me.dice(specialty.skill):
            return f"{specialty} needs a dot in that Skill."
    count, wanted = len(me.specialties), ruled(world).specialties
    return None if count == wanted else f"You have {count} of {wanted} specialties."


def _missing_kinds(me: Garou) -> list[str]:
    known = [gift.kind for gift in me.gifts] + [RITE] * len(me.rites)
    return [kind for kind in (*GIFT_KINDS, RITE) if kind not in known]


def _next_gift(_: Reader, me: Garou) -> list[Offer]:
    return [Offer("Gifts and a Rite", start={"kind": next(iter(_missing_kinds(me)), "native")})]


pick_gift = replace(learn, id="pick_gift", label="Gifts and a Rite", group="", offers=_next_gift)


def gifts_problem(_: Reader, me: Garou) -> str | None:
    if missing := _missing_kinds(me):
        wanted = ("a Rite" if kind == RITE else f"your {kind} Gift" for kind in missing)
        return f"Add {listing(wanted)}."
    if len(me.gifts) > len(GIFT_KINDS) or len(me.rites) > 1:
        return "A new character has 3 Gifts and 1 Rite; take the others off the sheet."
    return None


def _dots(items: tuple[Advantage, ...]) -> int:
    return sum(item.dots for item in items)


@action(
    "Advantages and flaws",
    "What helps you, and what holds you back.",
    rules=RULES,
    start=lambda world, me: {
        "kind": "advantages" if _dots(me.advantages) < ruled(world).advantages else "flaws"
    },
)
def pick_advantage(
    ctx: Context,
    me: Garou,
    *,
    name: Annotated[str, Text("Name", 60)],
    kind: Annotated[
        str, Choice("Kind", {"advantages": "Advantage", "flaws": "Flaw"})
    ] = "advantages",
    dots: Annotated[int, Number("Dots", 1, 5)] = 2,
) -> None:
    give_item(ctx, me, kind, Advantage(name=name, dots=dots))


def advantages_problem(world: Reader, me: Garou) -> str | None:
    good, bad = _dots(me.advantages), _dots(me.flaws)
    advantages, flaws = ruled(world).advantages, ruled(world).flaws
    if (good, bad) == (advantages, flaws):
        return None
    fix = " Take some off on your sheet." if good > advantages or bad > flaws else ""
    return (
        f"You have {good} of {advantages} dots of advantages, and {bad} of {flaws} of flaws.{fix}"
    )


@action("Touchstones", "One to three people who keep you grounded.", rules=RULES)
def pick_touchstones(
    ctx: Context,
    me: Garou,
    *,
    first: Annotated[str, Text("Someone who matters", 80)],
    second: Annotated[str, Text("Another, if you like", 80)] = "",
    third: Annotated[str, Text("And a third", 80)] = "",
) -> None:
    names = dict.fromkeys(filter(None, (first, second, third)))
    ctx.set(me, touchstones=tuple(Item(name=name) for name in names))


def touchstones_problem(_: Reader, me: Garou) -> str | None:
    fits = 1 <= len(me.touchstones) <= MOST_TOUCHSTONES
    return None if fits else f"Name 1 to {MOST_TOUCHSTONES} Touchstones."


CREATION = Creation(
    Garou,
    {
        pick_name: unnamed,
        pick_tribe: tribe_problem,
        pick_attributes: attributes_problem,
        pick_skills: skills_problem,
        pick_specialty: specialties_problem,
        pick_gift: gifts_problem,
        pick_advantage: advantages_problem,
        pick_touchstones: touchstones_problem,
    },
)
