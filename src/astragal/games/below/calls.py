"""Rolls that the GM calls for: from each, from a group, and from two who want opposite things."""

from dataclasses import replace
from typing import Annotated

from astragal.games.below.checks import allow_element, skill_roll
from astragal.games.below.edges import Roll, Source
from astragal.games.below.fate import cannot_spend, succeed_by_fate
from astragal.games.below.rolling import (
    CATASTROPHE,
    FAILURE,
    RESULTS,
    SUCCESS,
    Difficulty,
    Reading,
    difficulty_of,
    make_roll,
)
from astragal.games.below.sheet import BelowRulings, Creature, Fighter, Person
from astragal.games.below.skills import Entry, ListedSkill, entry_called, listed_skills
from astragal.games.below.terms import ELEMENTS
from astragal.games.below.turns import helpless, refuse
from astragal.rules import (
    Choice,
    Context,
    EdgeInput,
    OneOf,
    Option,
    Outcome,
    Refusal,
    Target,
    Targets,
    Toggle,
    action,
    question,
    step,
)

BY_FATE = "token"
RESISTED = Outcome("resister", "The resister holds", 0, "mixed")
PREVAILS = Outcome("challenger", "The challenger wins", 1, "good")


def _words_for(me: Person, element: str) -> list[str]:
    return [word for stat in ELEMENTS[element] for word in me.described(stat)]


@question
def approach(ctx: Context, me: Person, entry: Entry, difficulty: int, tokens: bool) -> OneOf[str]:
    """Gives an Element, or `BY_FATE`."""
    options = [Option("roll", "Roll", entry.element)]
    for element in ELEMENTS if entry.tier(me) else ():
        words = _words_for(me, element)
        if words and me.element(element) > me.element(entry.element):
            label = f"Roll with {element.title()} {me.element(element)}"
            options.append(Option(element, label, element, f"If the GM agrees: {', '.join(words)}"))
    if tokens and not cannot_spend(ctx, me):
        options.append(Option(BY_FATE, "Succeed, for a Fate Token", BY_FATE))
    prompt = f"The GM calls for {entry.name}, at Difficulty {difficulty}."
    return OneOf(me, prompt, options, "roll", rule="BE-08", always=True, wants="either")


def _agreed(ctx: Context, who: Person, entry: Entry, way: str) -> str:
    """BE-08: another Element needs the GM's consent, here as in a check."""
    if way in (BY_FATE, entry.element):
        return way
    words = " or ".join(_words_for(who, way))
    return way if allow_element(ctx, who, entry, way, words) else entry.element


@step
def _approaches(
    ctx: Context, rollers: tuple[tuple[Person, Entry], ...], difficulty: int, tokens: bool
) -> tuple[str, ...]:
    """All are settled before anyone rolls."""
    ways = ctx.ask_all([approach.of(*each, difficulty, tokens) for each in rollers])
    return tuple([_agreed(ctx, *each, way) for each, way in zip(rollers, ways, strict=True)])


def _roll_for(ctx: Context, who: Person, entry: Entry, difficulty: int, element: str = "") -> Roll:
    who = ctx.now(who)
    return skill_roll(ctx, who, entry, difficulty, element, f"{who.name}’s {entry.name}")


@step
def _attempt(
    ctx: Context, who: Person, entry: Entry, difficulty: int, how: str, edge: str
) -> Outcome:
    if how == BY_FATE:
        succeed_by_fate(ctx, who, f"{entry.name}.")
        return SUCCESS
    called = Source("The GM’s call", (edge == "advantage") - (edge == "disadvantage"))
    return make_roll(ctx, who, _roll_for(ctx, who, entry, difficulty, how).plus(called)).result


@action("", by="rules", outcomes=RESULTS)
def called_check(
    ctx: Context, me: Person, *, skill: ListedSkill, difficulty: Difficulty, edge: EdgeInput
) -> None:
    entry, number = entry_called(ctx, skill), difficulty_of(ctx, difficulty)
    (way,) = _approaches(ctx, ((me, entry),), number, True)
    ctx.settle(_attempt(ctx, me, entry, number, way, edge).key)


Awake = Targets("Who", Person, lambda who, _: not helpless(_, who), everyone=True)


@action("Call for a roll", by="gm", rules=("BE-01", "BE-10", "BE-12", "BE-13", "BE-R2"))
def call_for_roll(
    ctx: Context,
    *,
    who: Annotated[tuple[Person, ...], Awake],
    skill: ListedSkill,
    difficulty: Difficulty = "usual",
    edge: EdgeInput = "none",
    group: Annotated[bool, Toggle("As a group", note="At least half must succeed")] = False,
) -> None:
    entry, number = entry_called(ctx, skill), difficulty_of(ctx, difficulty)
    ctx.tell(f"The GM calls for {entry.name}{', as a group' * group}, at Difficulty {number}.")
    if not group:
        for each in who:
            ctx.start(called_check, each, skill=skill, difficulty=str(number), edge=edge)
        return
    ways = _approaches(ctx, tuple([(each, entry) for each in who]), number, True)
    results = [_attempt(ctx, e, entry, number, w, edge) for e, w in zip(who, ways, strict=True)]
    passed = sum(result.worth for result in results)
    spoiled = CATASTROPHE in results
    text = "A catastrophe spoils it for all." if spoiled else f"{passed} of {len(who)} succeed."
    if 2 * passed >= len(who) and not spoiled:
        ctx.tell(text, headline="The group succeeds", tone="good", rule="BE-13")
    else:
        ctx.flag("The group fails")
        ctx.tell(text, headline="The group fails", tone="bad", rule="BE-13")


@step
def _side(ctx: Context, who: Person, entry: Entry, difficulty: int, how: str, foe: str) -> Reading:
    roll = _roll_for(ctx, who, entry, difficulty, how).plus(tags=("opposed",))
    return make_roll(ctx, who, replace(roll, against=foe))


def _printed(creature: Creature, entry: Entry, otherwise: int) -> int:
    return next((each.number for each in creature.printed if entry.names(each)), otherwise)


def contest(
    ctx: Context, sides: tuple[tuple[Fighter, Entry], ...], difficulty: int, ask: bool = False
) -> tuple[Reading, ...]:
    """BE-09. BE-10: a creature's printed number is the Difficulty, and it succeeds exactly when
    its opponent does not."""
    people = [(who, entry) for who, entry in sides if isinstance(who, Person)]
    if not people:
        raise Refusal("Creatures never roll against each other; say who wins.")
    for who, entry in sides:
        if isinstance(who, Creature):
            difficulty = _printed(who, entry, difficulty)
    ways = [entry.element for _, entry in people]
    if ask:
        ways = [*_approaches(ctx, tuple(people), difficulty, False)]
    rolled = {
        who.id: _side(ctx, who, entry, difficulty, how, foe)
        for (who, entry), how in zip(people, ways, strict=True)
        for foe in [next(other.id for other, _ in sides if other.id != who.id)]
    }
    unrolled = Reading(FAILURE if next(iter(rolled.values())).result.worth else SUCCESS)
    return tuple(rolled.get(who.id, unrolled) for who, _ in sides)


def challenger_wins(challenger: Reading, resister: Reading) -> bool:
    if not (challenger.result.worth and resister.result.worth):
        return bool(challenger.result.worth)
    return challenger.margin > resister.margin


def _two(one: Fighter, other: Fighter) -> None:
    refuse(f"That is {one.name} twice; pick two sides." if one.id == other.id else None)


@action(
    "Opposed roll",
    "A tie, or two failures, goes to the one who resists.",
    by="gm",
    rules=("BE-09", "BE-10", "BE-R4"),
    outcomes=(RESISTED, PREVAILS),
    icon="shield",
    group="Rolls",
)
def opposed_roll(
    ctx: Context,
    *,
    challenger: Annotated[Fighter, Target("Challenger", Fighter)],
    skill: ListedSkill,
    resister: Annotated[Fighter, Target("Resister", Fighter)],
    resists_with: Annotated[str, Choice("Resists with", listed_skills)],
    difficulty: Difficulty = "usual",
) -> None:
    _two(challenger, resister)
    sides = (challenger, entry_called(ctx, skill)), (resister, entry_called(ctx, resists_with))
    ctx.tell(" against ".join(f"{who.name}’s {entry.name}" for who, entry in sides) + ".")
    won = challenger_wins(*contest(ctx, sides, difficulty_of(ctx, difficulty), ask=True))
    ctx.settle((PREVAILS if won else RESISTED).key)
    ctx.tell(headline=f"{(challenger if won else resister).name} wins", rule="BE-09")


@action(
    "Chase",
    "One round of it. Whoever fails alone covers half the ground.",
    by="gm",
    rules=("BE-R16",),
    icon="next",
    group="Rolls",
)
def chase(
    ctx: Context,
    *,
    runner: Annotated[Fighter, Target("Runner", Fighter)],
    chaser: Annotated[Fighter, Target("Chaser", Fighter)],
) -> None:
    _two(runner, chaser)
    ctx.tell(f"{chaser.name} chases {runner.name}.")
    entry = entry_called(ctx, "Athletics")
    readings = contest(ctx, ((runner, entry), (chaser, entry)), ctx.rulings(BelowRulings).chase)
    lagging = [w for w, r in zip((runner, chaser), readings, strict=True) if not r.result.worth]
    lone = lagging[0] if len(lagging) == 1 else None
    headline = f"{lone.name} moves half" if lone else "Both keep their pace"
    ctx.tell(headline=headline, rule="BE-R16")
