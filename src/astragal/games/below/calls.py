"""Rolls that the GM calls for: from each, from a group, and from two who want opposite things."""

from typing import Annotated, NamedTuple

from msgspec.structs import replace

from astragal.games.below.checks import ONLY_IF, allow_element, skill_roll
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
from astragal.games.below.turns import helpless
from astragal.rules import (
    EDGES,
    Choice,
    Choices,
    Context,
    Edge,
    EdgeInput,
    OneOf,
    Option,
    Outcome,
    Reader,
    Refusal,
    Target,
    Targets,
    Toggle,
    action,
    question,
    refuse,
    step,
)

BY_FATE = "token"
RESISTED = Outcome("resister", "The resister holds", 0, "mixed")
PREVAILS = Outcome("challenger", "The challenger wins", 1, "good")


def _anyone_hindered(world: Reader, _: object) -> bool:
    return any(each.cases(who) for who in world.present(Person) for each, _ in ONLY_IF.values())


Needs = Annotated[
    tuple[str, ...],
    Choices(
        "What applies", {key: label for key, (_, label) in ONLY_IF.items()}, when=_anyone_hindered
    ),
]


class Side(NamedTuple):
    who: Fighter
    entry: Entry
    edge: Edge = "none"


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


def _gms_call(edge: Edge) -> Source:
    return Source("The GM’s call", (edge == "advantage") - (edge == "disadvantage"))


@step
def _attempt(
    ctx: Context,
    who: Person,
    entry: Entry,
    difficulty: int,
    how: str,
    edge: Edge,
    needs: tuple[str, ...],
) -> Outcome:
    if how == BY_FATE:
        succeed_by_fate(ctx, who, f"{entry.name}.")
        return SUCCESS
    roll = _roll_for(ctx, who, entry, difficulty, how).plus(_gms_call(edge), tags=needs)
    return make_roll(ctx, who, roll).result


@action("", by="rules", outcomes=RESULTS)
def called_check(
    ctx: Context,
    me: Person,
    *,
    skill: ListedSkill,
    difficulty: Difficulty,
    edge: EdgeInput,
    needs: Needs = (),
) -> None:
    entry, number = entry_called(ctx, skill), difficulty_of(ctx, difficulty)
    (way,) = _approaches(ctx, ((me, entry),), number, True)
    ctx.settle(_attempt(ctx, me, entry, number, way, edge, needs).key)


Awake = Targets("Who", Person, lambda who, _: not helpless(_, who), everyone=True)


@action("Call for a roll", by="gm", rules=("BE-01", "BE-10", "BE-12", "BE-13", "BE-R2"))
def call_for_roll(
    ctx: Context,
    *,
    who: Annotated[tuple[Person, ...], Awake],
    skill: ListedSkill,
    difficulty: Difficulty = "usual",
    edge: EdgeInput = "none",
    needs: Needs = (),
    group: Annotated[bool, Toggle("As a group", note="At least half must succeed")] = False,
) -> None:
    entry, number = entry_called(ctx, skill), difficulty_of(ctx, difficulty)
    ctx.tell(f"The GM calls for {entry.name}{', as a group' * group}, at Difficulty {number}.")
    if not group:
        for each in who:
            ctx.start(
                called_check, each, skill=skill, difficulty=str(number), edge=edge, needs=needs
            )
        return
    ways = _approaches(ctx, tuple([(each, entry) for each in who]), number, True)
    results = [
        _attempt(ctx, each, entry, number, way, edge, needs)
        for each, way in zip(who, ways, strict=True)
    ]
    passed = sum(result.worth for result in results)
    spoiled = CATASTROPHE in results
    text = "A catastrophe spoils it for all." if spoiled else f"{passed} of {len(who)} succeed."
    if 2 * passed >= len(who) and not spoiled:
        ctx.tell(text, headline="The group succeeds", tone="good", rule="BE-13")
    else:
        ctx.flag("The group fails")
        ctx.tell(text, headline="The group fails", tone="bad", rule="BE-13")


@step
def _roll_against(ctx: Context, side: Side, difficulty: int, element: str, foe: str) -> Reading:
    assert isinstance(side.who, Person)
    roll = _roll_for(ctx, side.who, side.entry, difficulty, element)
    roll = roll.plus(_gms_call(side.edge), tags=("opposed",))
    return make_roll(ctx, side.who, replace(roll, against=foe))


def _printed(creature: Creature, entry: Entry, otherwise: int) -> int:
    return next((each.number for each in creature.printed if entry.names(each)), otherwise)


def contest(
    ctx: Context, sides: tuple[Side, Side], difficulty: int, ask: bool = False
) -> tuple[Reading, ...]:
    """BE-09. BE-10: a creature's printed number is the Difficulty, and it succeeds exactly when
    its opponent does not. Whoever cannot act fails without a roll."""
    if not any(isinstance(side.who, Person) for side in sides):
        raise Refusal("Creatures never roll against each other; say who wins.")
    able = [side for side in sides if not helpless(ctx, side.who)]
    people = tuple((who, entry) for who, entry, _ in able if isinstance(who, Person))
    for who, entry, _ in sides:
        if isinstance(who, Creature):
            difficulty = _printed(who, entry, difficulty)
    ways = _approaches(ctx, people, difficulty, False) if ask else [e.element for _, e in people]
    elements = {who.id: way for (who, _), way in zip(people, ways, strict=True)}
    rolled = {
        side.who.id: _roll_against(ctx, side, difficulty, elements[side.who.id], other.who.id)
        for side, other in (sides, sides[::-1])
        if side.who.id in elements
    }
    beaten = any(each.result.worth for each in rolled.values())
    return tuple(
        rolled.get(side.who.id, Reading(SUCCESS if side in able and not beaten else FAILURE))
        for side in sides
    )


def challenger_wins(challenger: Reading, resister: Reading) -> bool:
    if not (challenger.result.worth and resister.result.worth):
        return bool(challenger.result.worth)
    return challenger.margin > resister.margin


def _refuse_the_same(one: Fighter, other: Fighter) -> None:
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
    challengers_edge: Annotated[Edge, Choice("Challenger’s edge", EDGES)] = "none",
    resisters_edge: Annotated[Edge, Choice("Resister’s edge", EDGES)] = "none",
) -> None:
    _refuse_the_same(challenger, resister)
    sides = (
        Side(challenger, entry_called(ctx, skill), challengers_edge),
        Side(resister, entry_called(ctx, resists_with), resisters_edge),
    )
    ctx.tell(" against ".join(f"{who.name}’s {entry.name}" for who, entry, _ in sides) + ".")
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
    runners_edge: Annotated[Edge, Choice("Runner’s edge", EDGES)] = "none",
    chasers_edge: Annotated[Edge, Choice("Chaser’s edge", EDGES)] = "none",
) -> None:
    _refuse_the_same(runner, chaser)
    ctx.tell(f"{chaser.name} chases {runner.name}.")
    entry = entry_called(ctx, "Athletics")
    sides = Side(runner, entry, runners_edge), Side(chaser, entry, chasers_edge)
    readings = contest(ctx, sides, ctx.rulings(BelowRulings).chase)
    lagging = [w for w, r in zip((runner, chaser), readings, strict=True) if not r.result.worth]
    lone = lagging[0] if len(lagging) == 1 else None
    headline = f"{lone.name} moves half" if lone else "Both keep their pace"
    ctx.tell(headline=headline, rule="BE-R16")
