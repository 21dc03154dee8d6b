"""BE-17, BE-18, BE-R5: making a character."""

from typing import Annotated

from astragal.games.below.conditions import (
    ALERTNESS,
    AMBIDEXTROUS,
    CONCENTRATION,
    HEIGHTENED_SENSES,
    NEVER_OFF_BALANCE,
    UNSTOPPABLE,
)
from astragal.games.below.descriptors import describing, descriptors_for, descriptors_problem
from astragal.games.below.items import WEAPON_TABLE, Skill
from astragal.games.below.sheet import BelowRulings, Person
from astragal.games.below.skills import entries, listed_skills
from astragal.games.below.terms import ELEMENT_OF, ELEMENTS, SUB_STATS, TIERS, TRAINED
from astragal.rules import (
    Choices,
    Context,
    Creation,
    Number,
    Reader,
    Refusal,
    Text,
    action,
    counted,
    quote,
    unnamed,
)

BOONS = (
    *(AMBIDEXTROUS, UNSTOPPABLE, CONCENTRATION, ALERTNESS, HEIGHTENED_SENSES),
    *NEVER_OFF_BALANCE.values(),
)
GIVES = {
    "soak": "The wall against Physical dice",
    "potence": "Lifting, forcing and grappling",
    "initiative": "Going first",
    "psyche": "Sanity, its wall, and Social Defense",
    "ferocity": "What Ki adds to Physical dice",
    "presence": "Poise, its wall, and Mental Defense",
    "stamina": "Fate Tokens held and spent",
    "health": "Health Levels",
    "atropos": "Physical Defense",
    "klotho": "Lucky Number, criticals and Ki regained",
}


@action(
    "Name",
    "Who you are.",
    start=lambda _, me: {"nature": me.nature},
)
def pick_name(
    ctx: Context,
    me: Person,
    *,
    name: Annotated[str, Text("Name", 60)],
    nature: Annotated[str, Text("Nature", 60, note="Playing it earns Fate Tokens")] = "",
) -> None:
    ctx.set(me, name=name, nature=nature)


def _points(stat: str) -> Number:
    return Number(f"{ELEMENT_OF[stat].title()}: {stat.title()}", 0, 10, note=GIVES[stat])


def points_spent(me: Person) -> int:
    return sum(map(me.element, ELEMENTS)) - len(ELEMENTS)


def _out_of_range(me: Person) -> str | None:
    for element, (one, other) in ELEMENTS.items():
        if not 1 <= (score := me.element(element)) <= 10:
            pair = f"{one.title()} and {other.title()}"
            return f"{element.title()} is {score}; {pair} must add up to between 1 and 10."
    return None


@action(
    "Elements",
    "Each is the sum of its two sub-stats, from 1 to 10. The split is for good.",
    rules=("BE-17", "BE-R5"),
    start=lambda _, me: {stat: getattr(me, stat) for stat in SUB_STATS},
)
def pick_elements(
    ctx: Context,
    me: Person,
    *,
    soak: Annotated[int, _points("soak")] = 0,
    potence: Annotated[int, _points("potence")] = 1,
    initiative: Annotated[int, _points("initiative")] = 1,
    psyche: Annotated[int, _points("psyche")] = 0,
    ferocity: Annotated[int, _points("ferocity")] = 1,
    presence: Annotated[int, _points("presence")] = 0,
    stamina: Annotated[int, _points("stamina")] = 1,
    health: Annotated[int, _points("health")] = 0,
    atropos: Annotated[int, _points("atropos")] = 1,
    klotho: Annotated[int, _points("klotho")] = 0,
) -> None:
    points = soak, potence, initiative, psyche, ferocity, presence, stamina, health, atropos, klotho
    made = me.having(**dict(zip(SUB_STATS, points, strict=True))).refreshed()
    scores = ", ".join(f"{element.title()} {made.element(element)}" for element in ELEMENTS)
    budget = f"{points_spent(made)} of {ctx.rulings(BelowRulings).points} points"
    ctx.declare("Elements", f"{scores}: {budget}. {_out_of_range(made) or ''}".strip())
    ctx.change(me, lambda _: made)


def _overspent(spent: int, budget: int, what: str) -> str | None:
    return f"That is {spent} {what}, and the table allows {budget}." if spent > budget else None


def elements_problem(world: Reader, me: Person) -> str | None:
    rulings = world.rulings(BelowRulings)
    if reason := _out_of_range(me):
        return reason
    if rulings.points and not points_spent(me):
        return f"Each starts at 1. Share out {rulings.points} more points."
    return _overspent(points_spent(me), rulings.points, "points") if rulings.budgets_bind else None


def _words(stat: str) -> Text:
    return Text(stat.title(), 300, when=lambda _, me: getattr(me, stat))


@action(
    "Descriptors",
    "An adjective for each point, with commas between. Keep ours or write your own.",
    rules=("BE-18",),
    start=lambda world, me: {s: descriptors_for(world, me, s) for s in SUB_STATS},
)
def pick_descriptors(
    ctx: Context,
    me: Person,
    *,
    soak: Annotated[str, _words("soak")] = "",
    potence: Annotated[str, _words("potence")] = "",
    initiative: Annotated[str, _words("initiative")] = "",
    psyche: Annotated[str, _words("psyche")] = "",
    ferocity: Annotated[str, _words("ferocity")] = "",
    presence: Annotated[str, _words("presence")] = "",
    stamina: Annotated[str, _words("stamina")] = "",
    health: Annotated[str, _words("health")] = "",
    atropos: Annotated[str, _words("atropos")] = "",
    klotho: Annotated[str, _words("klotho")] = "",
) -> None:
    texts = soak, potence, initiative, psyche, ferocity, presence, stamina, health, atropos, klotho
    made = describing(me, dict(zip(SUB_STATS, texts, strict=True)))
    ctx.declare("Descriptors", descriptors_problem(ctx, made) or "One for each point.")
    ctx.set(me, descriptors=made.descriptors)


def tiers_spent(world: Reader, me: Person) -> int:
    return sum(entry.tier(me) - TRAINED * entry.everyday for entry in entries(world))


def _at(tier: int, note: str) -> Choices:
    return Choices(f"{TIERS[tier]}: {counted(tier, 'tier')}", listed_skills, note=note)


Picked = tuple[str, ...]


@action(
    "Skills",
    "Everyday Skills are Trained already. Add to the list on the Sheet tab.",
    rules=("BE-06", "BE-07", "BE-R3", "BE-R5"),
    start=lambda _, me: {
        name.lower(): [skill.key for skill in me.skills if skill.tier == tier]
        for tier, name in enumerate(TIERS)
        if tier
    },
)
def pick_skills(
    ctx: Context,
    me: Person,
    *,
    trained: Annotated[Picked, _at(2, "Your Element counts")] = (),
    adept: Annotated[Picked, _at(3, "With Advantage")] = (),
    expert: Annotated[Picked, _at(4, "A 3 is critical too")] = (),
    master: Annotated[Picked, _at(5, "Reroll a catastrophe")] = (),
    novice: Annotated[Picked, _at(1, "With Disadvantage")] = (),
) -> None:
    names, tiers = listed_skills(ctx), dict[str, int]()
    for tier, keys in enumerate((novice, trained, adept, expert, master), 1):
        for key in keys:
            if tiers.setdefault(key, tier) != tier:
                raise Refusal(f"{names[key]} is ticked at two tiers; untick one.")
    skills = tuple(Skill(id=key, name=names[key], tier=tier) for key, tier in tiers.items())
    spent = tiers_spent(ctx, me.having(skills=skills))
    ctx.declare("Skills", f"{spent} of {ctx.rulings(BelowRulings).tiers} tiers")
    ctx.set(me, skills=skills)


def skills_problem(world: Reader, me: Person) -> str | None:
    rulings = world.rulings(BelowRulings)
    for skill in me.skills:
        if not any(entry.names(skill) for entry in entries(world)):
            return f"{quote(skill.name)} is not on the Skill list; add it there, or drop it."
    if rulings.tiers and not me.skills:
        return f"Share out {rulings.tiers} tiers."
    spent = tiers_spent(world, me)
    return _overspent(spent, rulings.tiers, "tiers") if rulings.budgets_bind else None


@action(
    "Weapons and Boons",
    "If you like. Gifts, armor and Flaws are added on the sheet.",
    rules=("BE-29", "BE-R9"),
    start=lambda world, me: {
        "weapons": [w.key for w in me.weapons if w.key in WEAPON_TABLE.names(world)],
        "boons": me.abilities,
    },
)
def pick_gear(
    ctx: Context,
    me: Person,
    *,
    weapons: Annotated[Picked, Choices("Weapons", WEAPON_TABLE.names)] = (),
    boons: Annotated[
        Picked, Choices("Boons, if the GM agrees", {b.id: b.name for b in BOONS})
    ] = (),
) -> None:
    usual = WEAPON_TABLE.of(ctx)
    own = tuple(weapon for weapon in me.weapons if weapon.key not in usual.names)
    ctx.set(me, weapons=(*own, *map(usual.row, weapons)), abilities=boons)


def complete(ctx: Context, me: Person) -> None:
    rulings = ctx.rulings(BelowRulings)
    for spent, budget, what in (
        (points_spent(me), rulings.points, "Element points"),
        (tiers_spent(ctx, me), rulings.tiers, "Skill tiers"),
    ):
        if spent != budget:
            text = f"{me.name} has {spent} {what}, where the table expects {budget}."
            ctx.tell(text, tone="mixed", rule="BE-R5")
    tokens = ctx.rulings(BelowRulings).starting_tokens
    ctx.change(me, lambda now: now.having(tokens=tokens).plus(tokens=0).refreshed())


CREATION = Creation(
    Person,
    {
        pick_name: unnamed,
        pick_elements: elements_problem,
        pick_descriptors: descriptors_problem,
        pick_skills: skills_problem,
        pick_gear: lambda *_: None,
    },
    complete,
)
