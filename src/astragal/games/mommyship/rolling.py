"""Reading the dice."""

from typing import Annotated

from msgspec import Struct

from astragal.games.mommyship.sheet import MommyshipRulings
from astragal.games.mommyship.written_dice import read_dice
from astragal.rules import (
    Character,
    Context,
    Die,
    Edge,
    Field,
    Item,
    Moment,
    Outcome,
    Reader,
    RuleTable,
    step,
)

D100 = Die(100, first=0)
D10 = Die(10)
TABLE_D10 = Die(10, first=0, look="danger")

CRITICAL_FAILURE = Outcome("critical_failure", "Critical Failure", 0, "bad")
FAILURE = Outcome("failure", "Failure", 0, "bad")
SUCCESS = Outcome("success", "Success", 1, "good")
CRITICAL_SUCCESS = Outcome("critical_success", "Critical Success", 1, "good")
RESULTS = (CRITICAL_FAILURE, FAILURE, SUCCESS, CRITICAL_SUCCESS)
MARKS = {"none": "", "advantage": " [+]", "disadvantage": " [−]"}

DIE_READ = Moment[Outcome]("a d100 has been read")
ROLL_FAILED = Moment[Outcome]("the kept d100 has failed")


class Reading(Struct, frozen=True, cache_hash=True):
    """`digit` is what a Rest Save would shed, and is 0 for any other roll."""

    result: Outcome
    digit: int = 0


def read_d100(face: int, target: int) -> Outcome:
    """MS-03, MS-04, MS-05."""
    doubles = face % 11 == 0
    if face == 0 or (face < target and face < 90):
        return CRITICAL_SUCCESS if doubles else SUCCESS
    return CRITICAL_FAILURE if doubles else FAILURE


def _reason(face: int, target: int, result: Outcome) -> str:
    ending = ", and it is doubles." if result in (CRITICAL_SUCCESS, CRITICAL_FAILURE) else "."
    if face == 0:
        return f"00 beats any target{ending}"
    if face < target and not result.worth:
        return f"90 to 99 always fails{ending}"
    return f"{face:02} is {'' if result.worth else 'not '}under {target}{ending}"


@step
def _as_rolled(ctx: Context, target: int, alone: bool, resting: bool) -> Reading:
    (face,) = ctx.roll(D100)
    as_rolled = read_d100(face, target)
    if ctx.telling and alone:
        reason = _reason(face, target, as_rolled)
        ctx.tell(reason, headline=as_rolled.label, tone=as_rolled.tone, rule="MS-03")
    elif ctx.telling:
        ctx.tell(f"{as_rolled.label}: {_reason(face, target, as_rolled)}", rule="MS-03")
    digit = resting and (face % 10 or 10 * ctx.rulings(MommyshipRulings).rest_zero_is_ten)
    return Reading(as_rolled, int(digit))


def one_d100(ctx: Context, who: Character, target: int, alone: bool, resting: bool) -> Reading:
    reading = _as_rolled(ctx, target, alone, resting)
    result = DIE_READ(ctx, who, reading.result)
    return reading if result is reading.result else Reading(result, reading.digit)


def _rank(reading: Reading) -> tuple[int, int]:
    return RESULTS.index(reading.result), reading.digit


@step
def roll_under(ctx: Context, who: Character, target: int, edge: Edge, resting: bool) -> Reading:
    """MS-06. Best and worst rank results, not numbers (MS-R2), in the order of MS-R3."""

    def stands(one: Reading, other: Reading) -> Reading:
        keep, which = (max, "better") if edge == "advantage" else (min, "worse")
        kept = keep(one, other, key=_rank)
        if ctx.telling:
            text = f"With{MARKS[edge]} the {which} of the two stands."
            ctx.tell(text, headline=kept.result.label, tone=kept.result.tone, rule="MS-R2")
        return kept

    die = one_d100, who, target, False, resting
    kept = (
        one_d100(ctx, who, target, True, resting) if edge == "none" else ctx.judge(stands, die, die)
    )
    return kept if kept.result.worth else Reading(ROLL_FAILED(ctx, who, kept.result), kept.digit)


@step
def roll_dice(ctx: Context, dice: str) -> int:
    """MS-02, for "3", "1d5", "2d10+3" or a blank."""
    count, sides, plus = read_dice(dice or "0")
    if sides == 5 and ctx.rulings(MommyshipRulings).d5_rounds_up:
        total = sum((face + 1) // 2 for face in ctx.roll(D10, count))
    elif sides == 5:
        total = max(1, ctx.total(f"{count}d10") // 2)
    elif sides == 100:
        total = sum(ctx.roll(D100, count))
    else:
        total = ctx.total(f"{count}d{sides}") if count else 0
    return max(0, total + plus)


@step
def roll_twice(ctx: Context, dice: str, edge: Edge) -> int:
    """For a total of which more is better. An edge rolls the whole of it twice (MS-R2)."""
    total = roll_dice(ctx, dice)
    if edge == "none" or not read_dice(dice)[0]:
        return total
    return (max if edge == "advantage" else min)(total, roll_dice(ctx, dice))


class Amount(Item, frozen=True, kw_only=True):
    dice: Annotated[str, Field("Dice", dice=True)] = "1"

    def check(self) -> None:
        super().check()
        read_dice(self.dice)


AMOUNT_TABLE = RuleTable(
    "other_dice",
    "Other dice",
    (
        Amount(id="human_health", name="A Human’s extra Health", dice="1d5"),
        Amount(
            id="faint", name="Minutes of a faint, or after first aid for the dying", dice="2d10"
        ),
        Amount(id="leave", name="Days of Shore Leave", dice="2d10"),
        Amount(id="loyalty", name="A new contractor’s Loyalty", dice="1d5+2"),
        Amount(id="danger", name="Months of danger pay", dice="1d5"),
    ),
    rule="MS-R22",
    closed=True,
    fixed=("name",),
)


def dice_for(world: Reader, what: str) -> str:
    return AMOUNT_TABLE.of(world).row(what).dice
