"""MS-R13. A treatment is paid for at once, and takes effect when its time has passed."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

from astragal.games.mommyship.conditions import lasting
from astragal.games.mommyship.death import LETHAL
from astragal.games.mommyship.edges import give_edge
from astragal.games.mommyship.items import Injury, Price, credits
from astragal.games.mommyship.panic import CONDITIONS, afflict
from astragal.games.mommyship.rolling import D100, roll_dice
from astragal.games.mommyship.sheet import Crew
from astragal.games.mommyship.shopping import spend
from astragal.games.mommyship.stress import lose, shift_minimum
from astragal.games.mommyship.turns import DYING, INERT, UNDER_THE_CUP
from astragal.games.mommyship.wounds import BLEEDING, BURNING, NEEDS_SURGERY
from astragal.games.mommyship.written_dice import check_dice
from astragal.rules import (
    DAY,
    HOUR,
    WEEK,
    Choice,
    Condition,
    Context,
    Die,
    Effect,
    Field,
    Item,
    Reader,
    RuleTable,
    action,
    change_item,
    end_effects,
    keyed,
    load,
    span,
    step,
    take_item,
    this_round,
)

IN_TREATMENT = Condition("in_treatment", "In treatment", "It works when time is up.", rule="MS-50")
TOO_SOON = Condition("too_soon", "Treated this week", "Weekly.", rule="MS-R13", quiet=True)
CONVALESCING = Condition("convalescing", "Convalescing", "Should not be at work.", rule="MS-R13")
Aims = dict[str, str]
URGENT = {
    UNDER_THE_CUP: "is down; check their vitals",
    BURNING: "is on fire; put it out",
    DYING: "is dying; give first aid",
    LETHAL: "has a Lethal Injury; give first aid",
    BLEEDING: "is Bleeding; give first aid",
}
"""What would run its course long before a treatment did."""


def _lost(me: Crew, *stats: str) -> Aims:
    return {stat: stat.title() for stat in stats if me.lost_from(stat)}


def _untreated(me: Crew) -> list[Injury]:
    return [injury for injury in me.injuries if not injury.treated]


@step
def _goes_wrong(ctx: Context) -> bool:
    return ctx.roll(D100) == (0,)


def _restore(ctx: Context, me: Crew, stat: str, treatment: str) -> None:
    points = roll_dice(ctx, TREATMENT_TABLE.of(ctx).row(treatment).restores)
    ctx.tell(f"It restores up to {points} {stat.title()}.", rule="MS-R13")
    lose(ctx, me, stat, -points)


def _mend(ctx: Context, me: Crew, injury: Injury) -> None:
    end_effects(ctx, me, lambda effect: effect.source == injury.key)
    if injury.maims:
        change_item(ctx, me, "injuries", injury, lambda now: now.having(treated=True, note=""))
    else:
        take_item(ctx, me, "injuries", injury)


def counsel(ctx: Context, me: Crew, _: str) -> None:
    _restore(ctx, me, "sanity", "Counselor")
    if _goes_wrong(ctx) and (rows := list(lasting(ctx).values())):
        row = rows[ctx.roll(Die(len(rows)))[0] - 1 if rows[1:] else 0]
        ctx.tell(f"The session goes badly. {row.text}", tone="bad", rule="MS-R13")
        afflict(ctx, me, row)


def defragment(ctx: Context, me: Crew, condition: str) -> None:
    end_effects(ctx, me, lambda effect: effect.kind == condition)
    give_edge(ctx, me, "disadvantage", "Defragmented", "smarts,sanity,fear", seconds=4 * WEEK)
    if _goes_wrong(ctx):
        ctx.tell(headline=f"{me.name} remembers nothing", tone="bad", rule="MS-R13")


def massage(ctx: Context, me: Crew, _: str) -> None:
    shift_minimum(ctx, me, -1)
    give_edge(ctx, me, "disadvantage", "Nanogel", "check", seconds=DAY)


def immerse(ctx: Context, me: Crew, save: str) -> None:
    _restore(ctx, me, save, "Slicksim")
    if _goes_wrong(ctx):
        days, loss = roll_dice(ctx, "1d10"), roll_dice(ctx, "1d5")
        ctx.tell(f"{me.name} is stuck inside.", tone="bad", rule="MS-R13")
        INERT.give(ctx, me, name="Stuck in the Slicksim", seconds=days * DAY)
        lose(ctx, me, "body", loss)


def _medpod_aims(me: Crew) -> Aims:
    lodged = {effect.source for effect in NEEDS_SURGERY.cases(me)}
    aims = {injury.key: injury.name for injury in _untreated(me) if injury.key not in lodged}
    return aims | ({"wound": "A Wound"} if me.wounds > len(_untreated(me)) else {})


def isolate(ctx: Context, me: Crew, key: str) -> None:
    ctx.add(me, wounds=-1)
    if injury := keyed(me.injuries, key):
        _mend(ctx, me, injury)


def _pseudoflesh_aims(me: Crew) -> Aims:
    wounds = {"wounds": "All Wounds"} if me.wounds or _untreated(me) else {}
    return wounds | _lost(me, "speed", "strength", "body")


def inject(ctx: Context, me: Crew, aim: str) -> None:
    if aim == "wounds":
        for injury in _untreated(ctx.set(me, wounds=0)):
            _mend(ctx, me, injury)
    else:
        _restore(ctx, me, aim, "Pseudoflesh")
    give_edge(ctx, me, "disadvantage", "Pseudoflesh", "all", seconds=2 * WEEK)
    CONVALESCING.give(ctx, me, seconds=6 * WEEK)


def _psychosurgery_aims(me: Crew) -> Aims:
    minimum = {"minimum": "Minimum Stress"} if me.minimum_stress > 2 else {}
    return _lost(me, "smarts", "sanity", "fear") | minimum


def operate(ctx: Context, me: Crew, aim: str) -> None:
    if aim == "minimum":
        shift_minimum(ctx, me, min(0, 2 - me.minimum_stress))
    else:
        lose(ctx, me, aim, -me.lost_from(aim))
    give_edge(ctx, me, "disadvantage", "Psychosurgery", "all", seconds=4 * WEEK)


def _curable(me: Crew) -> Aims:
    return {e.kind: e.name for e in me.effects if e.kind in CONDITIONS and e.until is None}


class Treatment(Item, frozen=True, kw_only=True):
    price: Price = 0
    hours: Annotated[int, Field("Hours", 1, 9999)] = 1
    weekly: Annotated[bool, Field("Once a week at most")] = False
    restores: Annotated[str, Field("Points restored, where that is rolled", dice=True)] = ""
    gives: Annotated[str, Field("What it gives, in words")] = ""
    catch: Annotated[str, Field("Its catch, in words")] = ""

    def check(self) -> None:
        super().check()
        check_dice(self.restores)

    @property
    def seconds(self) -> int:
        return self.hours * HOUR


class Method(NamedTuple):
    """`aims` are what a treatment could do for someone, and `work` does one of them."""

    aims: Callable[[Crew], Aims]
    work: Callable[[Context, Crew, str], None]


METHODS = {
    "Counselor": Method(lambda me: _lost(me, "sanity"), counsel),
    "Defragmentation": Method(_curable, defragment),
    "Nanogel": Method(
        lambda me: {"minimum": "Minimum Stress"} if me.minimum_stress > 1 else {}, massage
    ),
    "Slicksim": Method(lambda me: _lost(me, "sanity", "fear"), immerse),
    "Medpod": Method(_medpod_aims, isolate),
    "Pseudoflesh": Method(_pseudoflesh_aims, inject),
    "Psychosurgery": Method(_psychosurgery_aims, operate),
}
_ROWS = load(Path(__file__).with_name("treatments.toml"), dict[str, Treatment])
TREATMENT_TABLE = RuleTable(
    "treatments",
    "Treatments",
    (_ROWS[name].having(name=name) for name in METHODS),
    rule="MS-R13",
    closed=True,
)


def _courses(world: Reader, me: Crew) -> dict[str, str]:
    too_soon = {effect.on for effect in TOO_SOON.cases(me)}
    return {
        f"{each.key.lower()}:{aim}": f"{each.name}: {label} · {credits(each.price)}"
        for each in TREATMENT_TABLE.of(world).rows
        if each.key not in too_soon
        for aim, label in METHODS[each.key].aims(me).items()
    }


def _cannot_be_treated(world: Reader, me: Crew) -> str | None:
    if this_round(world):
        return "There is no time for that in a fight."
    for condition, words in URGENT.items():
        if condition.cases(me):
            return f"{me.name} {words} first."
    if IN_TREATMENT.cases(me):
        return f"{me.name} is in treatment already."
    return None if _courses(world, me) else "No treatment would help now."


@action(
    "Get treatment",
    "For Wounds, Conditions and lost points.",
    rules=("MS-50", "MS-R13"),
    unavailable=_cannot_be_treated,
    icon="plus",
    group="Care",
)
def get_treatment(
    ctx: Context,
    me: Crew,
    *,
    course: Annotated[str, Choice("Treatment", _courses)],
) -> None:
    key, _, aim = course.partition(":")
    treatment = TREATMENT_TABLE.of(ctx).row(key.title())
    name = treatment.name
    ctx.declare(name, f"{treatment.gives}. Takes {span(treatment.seconds)}. {treatment.catch}.")
    spend(ctx, me, treatment.price, name)
    IN_TREATMENT.give(ctx, me, name=name, on=f"{treatment.key}:{aim}", seconds=treatment.seconds)
    if treatment.weekly:
        TOO_SOON.give(ctx, me, on=treatment.key, seconds=WEEK)


@IN_TREATMENT.runs_out
def discharge(ctx: Context, me: Crew, effect: Effect) -> None:
    key, _, aim = effect.on.partition(":")
    ctx.tell(f"{me.name}’s {effect.name} treatment is done.", rule="MS-R13")
    METHODS[key].work(ctx, me, aim)
