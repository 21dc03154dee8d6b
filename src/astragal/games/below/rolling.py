"""The core roll, and all that can come of one: rerolls, the Lucky Number, losing balance."""

from typing import Annotated

from msgspec import Struct

from astragal.games.below.conditions import HELPED, NEVER_OFF_BALANCE, NEXT_TURN, OFF_BALANCE
from astragal.games.below.edges import Roll, weigh
from astragal.games.below.sheet import BelowRulings, Fighter, Person
from astragal.games.below.terms import DIFFICULTIES, ELEMENTS, EXPERT, MASTER
from astragal.rules import (
    Choice,
    Context,
    Die,
    Edge,
    EdgeInput,
    Effect,
    Item,
    Modifier,
    Moment,
    Number,
    OneOf,
    Option,
    Outcome,
    Reader,
    RuleTable,
    action,
    question,
    reveal,
    step,
    this_round,
    use_effect,
)

D10 = Die(10)

CATASTROPHE = Outcome("catastrophe", "Catastrophe", 0, "bad")
FAILURE = Outcome("failure", "Failure", 0, "bad")
SUCCESS = Outcome("success", "Success", 1, "good")
CRITICAL_SUCCESS = Outcome("critical_success", "Critical success", 1, "good")
RESULTS = (CATASTROPHE, FAILURE, SUCCESS, CRITICAL_SUCCESS)

SECOND_CHANCE = Moment[tuple[Roll, bool]]("this roll is a catastrophe; true allows a reroll")
DIFFICULTY_TABLE = RuleTable(
    "difficulties",
    "Names of the Difficulties",
    (Item(id=str(number), name=name) for number, name in enumerate(DIFFICULTIES)),
    rule="BE-R2",
    closed=True,
)


def _difficulties(world: Reader, _: object) -> dict[str, str]:
    usual = world.rulings(BelowRulings).difficulty
    ladder = {number: f"{number}, {name}" for number, name in DIFFICULTY_TABLE.names(world).items()}
    return {"usual": f"{usual}, as usual"} | ladder


Difficulty = Annotated[str, Choice("Difficulty", _difficulties, note="High is easy")]


def difficulty_of(world: Reader, given: str = "usual") -> int:
    return world.rulings(BelowRulings).difficulty if given == "usual" else int(given)


def shown(ctx: Context, who: Fighter, field: str) -> int:
    """A number that is being used in the open. A foe's is known from then on (BE-R20)."""
    if who.foe and field not in who.revealed:
        who = reveal(ctx, who, field)
    number: int = getattr(who, field)
    return number


def element_part(ctx: Context, who: Person, element: str) -> Modifier:
    return Modifier(element.title(), sum(shown(ctx, who, stat) for stat in ELEMENTS[element]))


class Reading(Struct, frozen=True, gc=False):
    """`margin` is how far under the target it fell, and is kept only where that matters."""

    result: Outcome
    lucky: bool = False
    margin: int = 0


@step
def _kept(ctx: Context, edge: Edge) -> tuple[int, tuple[int, ...]]:
    """The total, and for the story the die that was dropped."""
    faces = list(ctx.roll(D10, 2 if edge == "none" else 3))
    dropped = () if edge == "none" else (faces.pop(-1 if edge == "advantage" else 0),)
    return sum(faces), dropped if ctx.telling else ()


@step
def _two_d10(
    ctx: Context, target: int, edge: Edge, critical_to: int, lucky: int, opposed: bool
) -> Reading:
    """BE-01, BE-02, BE-03."""
    total, dropped = _kept(ctx, edge)
    if total <= critical_to:
        result = CRITICAL_SUCCESS
    elif total == 20:
        result = CATASTROPHE
    else:
        result = SUCCESS if total <= target else FAILURE
    if ctx.telling:
        text = f"Rolled {total}, target {target}."
        ctx.tell(text, headline=result.label, dropped=dropped, tone=result.tone, rule="BE-01")
    return Reading(result, total == lucky, target - total if opposed and result.worth else 0)


def core_roll(
    ctx: Context, target: int, edge: Edge, tier: int = 0, lucky: int = 0, opposed: bool = False
) -> Reading:
    hopeless = target < 2 and not ctx.rulings(BelowRulings).two_always_wins
    critical_to = 0 if hopeless else 3 if tier >= EXPERT else 2
    return _two_d10(ctx, target, edge, critical_to, lucky, opposed)


def declare(ctx: Context, roll: Roll, then: str = "") -> None:
    with_edge = "" if roll.edge == "none" else f", with {roll.edge.title()}"
    ctx.declare(
        roll.title,
        f"{roll.target} or under{with_edge}{then}",
        dice="2d10" if roll.edge == "none" else "3d10",
        modifiers=[*roll.parts, *(source.modifier for source in roll.sources)],
    )


def _allow_rerolls(tier: int) -> None:
    @NEVER_OFF_BALANCE[tier].on(SECOND_CHANCE)
    def allow(ctx: Context, _: Fighter, so_far: tuple[Roll, bool]) -> tuple[Roll, bool]:
        roll, allowed = so_far
        covered = "attack" in roll.tags or tier == 3 or (tier == 2 and bool(this_round(ctx)))
        return roll, allowed or covered


for _tier in NEVER_OFF_BALANCE:
    _allow_rerolls(_tier)


@question
def roll_again(ctx: Context, who: Fighter) -> OneOf[bool]:
    options = [Option("reroll", "Reroll it", True), Option("keep", "Let it stand", False)]
    return OneOf(who, "Never Off Balance: reroll?", options, "reroll", rule="BE-62")


@step
def gain_tokens(ctx: Context, who: Person, count: int, why: str, rule: str) -> None:
    who = ctx.now(who)
    lost = " There is no room for more." if who.tokens + count > who.most_tokens else ""
    ctx.tell(why + lost, rule=rule, audience=who.secrets)
    ctx.add(who, tokens=count)


@step
def _mishap(ctx: Context, who: Fighter, used: tuple[Effect, ...]) -> None:
    """BE-11, BE-61."""
    found = (ctx.find(Fighter, case.source) for case in used if case.kind == HELPED.id)
    helpers = [helper for helper in found if helper]
    for helper in helpers:
        ctx.tell(f"{helper.name} was helping, and is caught in it too.", rule="BE-11")
    for each in (who, *helpers) if this_round(ctx) else ():
        OFF_BALANCE.give(ctx, each, ends=NEXT_TURN)


def _roll_once(ctx: Context, who: Fighter, roll: Roll) -> Reading:
    """BE-24. Only a 20 is ever rerolled, so no roll earns a second Token."""
    lucky = who.klotho if isinstance(who, Person) and who.holds_tokens else 0
    opposed = "opposed" in roll.tags
    reading = core_roll(ctx, roll.target, roll.edge, roll.tier, lucky, opposed)
    if reading.lucky and isinstance(who, Person):
        gain_tokens(ctx, who, 1, f"{lucky} is {who.name}’s Lucky Number.", "BE-24")
        return Reading(reading.result, margin=reading.margin)
    return reading


def throw(ctx: Context, who: Fighter, roll: Roll) -> Reading:
    """For a roll that has been weighed and declared."""
    for effect in roll.used:
        use_effect(ctx, who, effect)
    reading = _roll_once(ctx, who, roll)
    if reading.result is not CATASTROPHE:
        return reading

    if SECOND_CHANCE(ctx, who, (roll, False))[1] and roll_again(ctx, who):
        ctx.tell(f"{who.name} rolls again.", rule="BE-62")
        reading = _roll_once(ctx, ctx.now(who), roll)
    if reading.result is CATASTROPHE and roll.tier == MASTER:
        ctx.tell("A Master rolls a catastrophe again.", rule="BE-R3")
        reading = Reading(FAILURE if _roll_once(ctx, who, roll).result.worth else CATASTROPHE)
        label = reading.result.label
        ctx.tell("Only a success softens it.", headline=label, tone="bad", rule="BE-R3")
    if reading.result is CATASTROPHE:
        _mishap(ctx, who, roll.used)
    return reading


def make_roll(ctx: Context, who: Fighter, roll: Roll) -> Reading:
    who = ctx.now(who)
    roll = weigh(ctx, who, roll)
    declare(ctx, roll)
    return throw(ctx, who, roll)


@action(
    "Check", "2d10 at or under a target.", id="check", rules=("BE-01", "BE-R1"), outcomes=RESULTS
)
def plain_check(
    ctx: Context,
    *,
    target: Annotated[int, Number("Target", 0, 40, usual=11)],
    edge: EdgeInput = "none",
) -> None:
    ctx.settle(core_roll(ctx, target, edge).result.key)
