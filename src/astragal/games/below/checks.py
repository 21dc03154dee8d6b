"""Skill checks that a player makes, and helping with one."""

from itertools import pairwise
from typing import Annotated

from astragal.games.below import conditions as c
from astragal.games.below.edges import (
    OFF_HAND,
    Advantages,
    Disadvantages,
    Roll,
    Source,
    by_hand,
    weigh,
)
from astragal.games.below.rolling import (
    RESULTS,
    Difficulty,
    declare,
    difficulty_of,
    element_part,
    gain_tokens,
    throw,
)
from astragal.games.below.sheet import BelowRulings, Person
from astragal.games.below.skills import Entry, entries, entry_called, listed_skills
from astragal.games.below.terms import ELEMENT_OF, NOVICE, TIERS, TRAINED
from astragal.games.below.turns import (
    cannot_act,
    helpless,
    is_empowered,
    open_turn,
    place_of,
    spend,
)
from astragal.rules import (
    GM,
    Choice,
    Choices,
    Context,
    Modifier,
    Offer,
    OneOf,
    Option,
    Outcome,
    Reader,
    Refusal,
    Target,
    action,
    question,
    step,
)

TIME_BANDS = (
    *("Round", "Minute", "Hour", "Scene", "Day"),
    *("Week", "Month", "Year", "Decade", "Century"),
)
UNHURRIED = {usual.lower(): f"{longer}, not {usual}" for usual, longer in pairwise(TIME_BANDS)}
SITUATIONS = {
    "off_hand": OFF_HAND,
    "tempt_fate": Source("Tempting fate", -1),
    "careful": Source("Careful Work", 1),
}
ONLY_IF = {
    "sight": (c.BLINDED, "Needs sight"),
    "hearing": (c.DEAFENED, "Needs hearing"),
    "composure": (c.FLUSTERED, "Needs composure"),
    "fear": (c.FRIGHTENED, "Faces a fear"),
}
NO_SKILL = Entry(name="No fitting Skill", id="untrained")


def skill_roll(
    ctx: Context, who: Person, entry: Entry, difficulty: int, element: str = "", title: str = ""
) -> Roll:
    """BE-06: with no Skill, the Element does not count. BE-07: training is one source."""
    tier = entry.tier(who)
    parts = [element_part(ctx, who, element or entry.element)] if tier else []
    parts.append(Modifier("Difficulty", difficulty))
    if entry.sort == "social" and who.has(c.HUMILIATED.id):
        parts.append(Modifier(c.HUMILIATED.name, note=c.HUMILIATED.text, shown="!"))
    net = (tier >= ctx.rulings(BelowRulings).advantage_from) - (tier == NOVICE)
    title = title or entry.name + ", Untrained" * (not tier and entry is not NO_SKILL)
    sources = (Source(TIERS[tier], net),)
    return Roll(
        title, tuple(parts), frozenset({entry.sort}), sources, (entry.key, entry.name), tier
    )


def _descriptors(_: Reader, me: Person) -> dict[str, str]:
    return {
        f"{stat}:{word}": f"{word} ({element.title()} {me.element(element)})"
        for stat, element in ELEMENT_OF.items()
        for word in me.described(stat)
    }


DescriptorInput = Annotated[str | None, Choice("A Descriptor, for another Element", _descriptors)]


@question
def allow_element(ctx: Context, me: Person, entry: Entry, element: str, word: str) -> OneOf[bool]:
    options = [
        Option("allow", f"Allow {element.title()}", True),
        Option("refuse", f"Keep {entry.element.title()}", False),
    ]
    prompt = f"Can {me.name} be {word} about {entry.name}?"
    return OneOf(GM, prompt, options, "allow", rule="BE-08", wants="either")


def argued_element(ctx: Context, me: Person, entry: Entry, descriptor: str | None) -> str:
    """BE-08: another Element takes a Descriptor and the GM's consent."""
    stat, _, word = (descriptor or "").partition(":")
    element = ELEMENT_OF.get(stat, entry.element)
    if element != entry.element and allow_element(ctx, me, entry, element, word):
        return element
    return entry.element


def argued_roll(
    ctx: Context, me: Person, entry: Entry, difficulty: str, descriptor: str | None
) -> Roll:
    """The Untrained add no Element, so they have none to argue for."""
    element = argued_element(ctx, me, entry, descriptor if entry.tier(me) else None)
    return skill_roll(ctx, ctx.now(me), entry, difficulty_of(ctx, difficulty), element)


def _situations(world: Reader, me: Person) -> dict[str, str]:
    options = {"action": "Takes an action"} if open_turn(world, me) else {}
    if is_empowered(world, me):
        options["careful"] = "Careful Work"
    options |= {key: label for key, (condition, label) in ONLY_IF.items() if condition.cases(me)}
    options["off_hand"] = "Off-hand"
    return options | ({"tempt_fate": "Disadvantage, for a Token"} if me.holds_tokens else {})


def _skill_offers(world: Reader, me: Person) -> list[Offer]:
    chips = ("careful",) if is_empowered(world, me) else ("action",)
    start = {"situation": chips} if open_turn(world, me) else {}
    group = "Skills" if place_of(world, me) else None
    known = sorted((e for e in entries(world) if e.tier(me)), key=lambda e: -e.tier(me))
    return [
        *(
            Offer(e.name, {"skill": e.key}, start=start, group=group)
            for e in known
            if e.training(me) or e.key == "Perception"
        ),
        Offer("Another Skill", note="Or none that fits", start=start, group=group),
    ]


@step
def roll_as_action(ctx: Context, me: Person, roll: Roll, cost: str = "one") -> Outcome:
    roll = weigh(ctx, me, roll)
    declare(ctx, roll)
    spend(ctx, me, roll.title, cost)
    return throw(ctx, me, roll).result


@action(
    "Check",
    "Roll your target or under.",
    rules=("BE-01", "BE-04", "BE-06", "BE-08", "BE-12", "BE-14", "BE-R2", "BE-R3"),
    outcomes=RESULTS,
    offers=_skill_offers,
    unavailable=helpless,
)
def check(
    ctx: Context,
    me: Person,
    *,
    skill: Annotated[
        str, Choice("Skill", lambda world, _: {NO_SKILL.key: NO_SKILL.name} | listed_skills(world))
    ],
    difficulty: Difficulty = "usual",
    situation: Annotated[tuple[str, ...], Choices("What applies", _situations)] = (),
    advantages: Advantages = 0,
    disadvantages: Disadvantages = 0,
    unhurried: Annotated[
        str | None,
        Choice("Take your time", UNHURRIED, when=lambda world, me: not place_of(world, me)),
    ] = None,
    descriptor: DescriptorInput = None,
) -> None:
    if unhurried and place_of(ctx, me):
        raise Refusal("No one can take their time in a fight; declare Slow for Careful Work.")
    entry = NO_SKILL if skill == NO_SKILL.key else entry_called(ctx, skill)
    roll = argued_roll(ctx, me, entry, difficulty, descriptor).plus(
        *(SITUATIONS[each] for each in situation if each in SITUATIONS),
        *([Source(f"Unhurried: {UNHURRIED[unhurried]}", 1)] if unhurried else []),
        *by_hand(advantages, disadvantages),
        tags=situation,
    )
    cost = "slow" if "careful" in situation else "one" if "action" in situation else "free"
    ctx.settle(roll_as_action(ctx, ctx.now(me), roll, cost).key)
    if "tempt_fate" in situation:
        gain_tokens(ctx, me, 1, f"{me.name} tempted fate.", "BE-R7")


def _trained(world: Reader, me: Person) -> dict[str, str]:
    return {entry.key: entry.name for entry in entries(world) if entry.tier(me) >= TRAINED}


@action(
    "Help",
    "Give Advantage in a Skill that you are Trained in. You share a catastrophe.",
    id="help",
    rules=("BE-11",),
    unavailable=cannot_act,
    icon="hand",
    group="Help and healing",
)
def give_help(
    ctx: Context,
    me: Person,
    *,
    who: Annotated[Person, Target("Who", Person, lambda who, me: who.foe == me.foe)],
    skill: Annotated[str, Choice("Skill", _trained)],
) -> None:
    if who.is_cut("help"):
        raise Refusal(f"A scar keeps {who.name} from taking help.")
    spend(ctx, me, "Help")
    ctx.tell(f"{me.name} helps {who.name} with {_trained(ctx, me)[skill]}.", rule="BE-11")
    name = f"Helped by {me.name}"
    c.HELPED.give(ctx, who, name=name, on=skill, source=me.id, uses=1, ends="Scene")
