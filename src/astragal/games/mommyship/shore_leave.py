"""MS-R20: Shore Leave turns Stress into better Saves."""

from typing import Annotated

from astragal.games.mommyship.checks import Roll, face_the_cost, roll_in_passing
from astragal.games.mommyship.items import DEAREST, credits
from astragal.games.mommyship.rest import rest_for
from astragal.games.mommyship.rolling import (
    CRITICAL_SUCCESS,
    FAILURE,
    dice_for,
    roll_dice,
    roll_twice,
)
from astragal.games.mommyship.sheet import (
    MAXIMUM_STRESS,
    SAVES,
    STATS,
    Crew,
    Everyone,
    MommyshipRulings,
)
from astragal.games.mommyship.training import IMPLANT, fit_implants
from astragal.games.mommyship.turns import is_aware
from astragal.games.mommyship.written_dice import check_dice
from astragal.rules import (
    EDGES,
    Context,
    Edge,
    Field,
    HowMany,
    Item,
    Number,
    OneOf,
    Option,
    RuleTable,
    action,
    counted,
    mid_fight,
    question,
    step,
)

IMPLANT_DAYS = 14


class Port(Item, frozen=True, kw_only=True):
    dice: Annotated[str, Field("Dice for its price", dice=True)] = "2d10"
    unit: Annotated[int, Field("Credits for each point rolled", 0, DEAREST)] = 100
    converts: Annotated[str, Field("Stress converted", dice=True)] = "1d5"
    most: Annotated[int, Field("Converted on a Critical Success", 0, MAXIMUM_STRESS)] = 5
    edge: Annotated[Edge, Field("Its roll to convert", choices=EDGES)] = "none"

    def check(self) -> None:
        super().check()
        check_dice(self.dice, self.converts)


PORT_TABLE = RuleTable(
    "ports",
    "Ports",
    (
        Port(name="C"),
        Port(name="B", unit=1000, converts="1d10", most=10),
        Port(name="A", unit=10_000, converts="2d10", most=20),
        Port(name="S", unit=100_000, converts=str(MAXIMUM_STRESS), most=MAXIMUM_STRESS),
        Port(name="X", dice="1d100", unit=10_000, converts="2d10", most=20, edge="advantage"),
    ),
    rule="MS-R20",
)
PortInput = Annotated[str, PORT_TABLE.choice("Class of port")]


@question
def pay_for_leave(ctx: Context, me: Crew, price: int) -> OneOf[bool]:
    can_pay = me.present and me.credits >= price
    pay = [Option("pay", f"Pay {credits(price)}", True)] if can_pay else []
    implant = " An implant is fitted only ashore." if IMPLANT.cases(me) else ""
    return OneOf(
        me,
        "Take Shore Leave?",
        [*pay, Option("stay", "Stay aboard", False)],
        "stay",
        detail=f"A passed Sanity Save turns Stress into better Saves.{implant}",
        rule="MS-R20",
        wants="either",
    )


@question
def points_to(ctx: Context, me: Crew, stat: str, left: int) -> HowMany:
    prompt = f"How many of {counted(left, 'point')} go to {stat.title()}?"
    detail = f"It is {getattr(me, stat)} now. What is left at the end goes to Body."
    return HowMany(me, prompt, 0, left, 0, detail=detail, rule="MS-R20", wants="either")


@action("", by="rules")
def go_ashore(
    ctx: Context, me: Crew, *, port: PortInput, days: Annotated[int, Number("Days", 1, 365)]
) -> None:
    place = PORT_TABLE.of(ctx).row(port)
    price = roll_dice(ctx, place.dice) * place.unit
    ctx.tell(f"It would cost {me.name} {credits(price)}.", rule="MS-R20")
    if not pay_for_leave(ctx, me, price):
        why = "cannot afford it, and " if ctx.now(me).credits < price else ""
        ctx.tell(f"{me.name} {why}stays aboard.")
        return
    ctx.add(me, credits=-price)
    _spend_leave(ctx, me, place, days)


@step
def _spend_leave(ctx: Context, me: Crew, place: Port, days: int) -> None:
    _unwind(ctx, me, place)
    me = ctx.now(me)
    if me.present and IMPLANT.cases(me):
        if days >= IMPLANT_DAYS:
            ctx.start(fit_implants, me)
        else:
            ctx.tell(f"{me.name}’s implant waits for a leave of 2 weeks.", rule="MS-18")


@step
def _unwind(ctx: Context, me: Crew, port: Port) -> None:
    roll = Roll("sanity")
    result = roll_in_passing(ctx, me, roll, "Shore Leave.", "MS-R20").result
    if not result.worth:
        if result is FAILURE:
            ctx.change(me, lambda now: now.having(stress=now.minimum_stress))
        face_the_cost(ctx, me, roll, result)
        return
    points = port.most if result is CRITICAL_SUCCESS else roll_twice(ctx, port.converts, port.edge)
    me = ctx.now(me)
    points = min(points, me.stress - me.minimum_stress)
    ctx.tell(f"{points} Stress converts, and the rest lifts.", rule="MS-R20")
    ctx.set(me, stress=me.minimum_stress)
    for stat in (STATS if ctx.rulings(MommyshipRulings).leave_raises_stats else {}) | SAVES:
        share = points if stat == "body" else points_to(ctx, me, stat, points)
        ctx.add(me, **{stat: share})
        points -= share


@action(
    "Shore Leave",
    "The days pass, then each player chooses whether to pay.",
    by="gm",
    rules=("MS-54", "MS-18", "MS-R20"),
    unavailable=mid_fight,
    icon="flag",
    group="Downtime",
)
def shore_leave(
    ctx: Context,
    *,
    port: PortInput = "C",
    who: Everyone,
    days: Annotated[int | None, Number("Days", 1, 365, note="Leave empty to roll")] = None,
) -> None:
    if days is None:
        fitting = any(IMPLANT.cases(me) for me in who)
        days = min(365, max(roll_dice(ctx, dice_for(ctx, "leave")), IMPLANT_DAYS if fitting else 1))
    ctx.tell(
        f"{counted(days, 'day')} in a class {PORT_TABLE.of(ctx).row(port).name} port.",
        rule="MS-R20",
    )
    for me in rest_for(ctx, who, days * 24):
        if is_aware(me):
            ctx.start(go_ashore, me, port=port, days=days)
