"""What wears a body down with no one attacking: wounds, venom, falls, lack of air, weather."""

from typing import Annotated

from astragal.games.below import conditions as c
from astragal.games.below.afflictions import Everyone
from astragal.games.below.edges import Roll
from astragal.games.below.harm import dice_over, let_go, suffer
from astragal.games.below.rolling import Difficulty, difficulty_of, element_part, make_roll, shown
from astragal.games.below.sheet import BelowRulings, Fighter, Person
from astragal.games.below.terms import PHYSICAL, ROUND
from astragal.rules import (
    DAY,
    MINUTE,
    Choice,
    Condition,
    Context,
    Effect,
    Field,
    Item,
    Modifier,
    Number,
    Reader,
    Refusal,
    RuleTable,
    Targets,
    Toggle,
    action,
    change_item,
    counted,
    step,
    time_now,
    use_effect,
)

GROUP = "Hazards"
NO_AIR = Condition("no_air", "No air", "Stamina rounds, then 1 Health a round.", rule="BE-79")
IN_FLAMES = Condition(
    "burning_room", "In a burning room", "Dice against Soak each round.", rule="BE-R18"
)


class Climate(Item, frozen=True, kw_only=True):
    minutes: Annotated[int, Field("Minutes to a level of Exhausted", 1, 9999)] = 60


class Hazard(Item, frozen=True, kw_only=True):
    dice: Annotated[int, Field("Dice", 1, 10)] = 1


CLIMATE_TABLE = RuleTable(
    "climates",
    "Cold and heat",
    (
        Climate(id="cold", name="Underdressed in the cold"),
        Climate(id="bitter_cold", name="Wet, in wind or at −20°", minutes=30),
        Climate(id="cold_water", name="In cold water", minutes=1),
        Climate(id="heat", name="Toiling in heat, or no water"),
        Climate(id="airless_heat", name="In airless heat", minutes=30),
    ),
    rule="BE-R18",
    closed=True,
    fixed=("name",),
)
CLIMATES = tuple(
    Condition(row.key, row.name, "Levels of Exhausted build up.", rule="BE-80")
    for row in CLIMATE_TABLE.usual.rows
)
SURROUNDINGS = {each.id: each for each in (NO_AIR, IN_FLAMES, *CLIMATES)}
EACH_ROUND = (c.BLEEDING, c.ON_FIRE, IN_FLAMES)
HAZARD_TABLE = RuleTable(
    "hazards",
    "Hazard dice",
    (
        Hazard(id="fall", name="The longest fall", dice=5),
        Hazard(id="vehicle", name="A vehicle", dice=3),
        Hazard(id="speeding", name="A vehicle at speed", dice=5),
        Hazard(id=IN_FLAMES.id, name="A round in a burning room"),
        Hazard(id=c.ON_FIRE.id, name="A round On Fire", dice=2),
        Hazard(id=c.BLEEDING.id, name="A round of Bleeding"),
    ),
    rule="BE-R18",
    closed=True,
    fixed=("name",),
)
Dice = Annotated[int, Number("Dice", 0, 10)]


@step
def hurt(ctx: Context, who: Fighter, dice: int, rule: str) -> None:
    """BE-78. Armor is no help (BE-R11)."""
    suffer(ctx, who, PHYSICAL, dice_over(ctx, dice, shown(ctx, who, "soak"), "Soak", rule))


def _burns(condition: Condition) -> None:
    @condition.every(ROUND)
    def tick(ctx: Context, who: Fighter, _: Effect) -> None:
        ctx.tell(f"{who.name}: {condition.name}.", rule=condition.rule)
        hurt(ctx, who, HAZARD_TABLE.of(ctx).row(condition.id).dice, condition.rule)


def tire(ctx: Context, who: Fighter) -> None:
    if ctx.add(who, exhausted=1).exhausted == 5:
        ctx.flag("Collapses")
        ctx.tell(headline=f"{who.name} collapses", tone="bad", rule="BE-R17")
        let_go(ctx, who)


def _wearies(condition: Condition) -> None:
    """Its `amount` counts the levels that it has given, which no rest clears while it lasts."""

    def period(world: Reader) -> int:
        return CLIMATE_TABLE.of(world).row(condition.id).minutes * MINUTE

    @condition.every(period, when=lambda _, who, __: who.exhausted < 5)
    def tick(ctx: Context, who: Fighter, effect: Effect) -> None:
        ctx.tell(f"{who.name}: {condition.name.lower()}.", rule="BE-80")
        change_item(ctx, who, "effects", effect, lambda now: now.plus(amount=1))
        tire(ctx, who)


for _each in EACH_ROUND:
    _burns(_each)
for _each in CLIMATES:
    _wearies(_each)


def weathered(who: Fighter) -> int:
    """BE-70: the levels of Exhausted from an environment that they are still in."""
    return sum(case.amount for climate in CLIMATES for case in climate.cases(who))


@NO_AIR.every(ROUND)
def choke(ctx: Context, who: Fighter, effect: Effect) -> None:
    breath = shown(ctx, who, "stamina") if isinstance(who, Person) else 0
    if time_now(ctx) - effect.since > breath * ROUND:
        ctx.tell(f"{who.name} has no air.", rule="BE-79")
        suffer(ctx, who, PHYSICAL, 1)


@c.ENVENOMED.every(DAY, when=lambda _, who, __: isinstance(who, Person))
def fight_the_venom(ctx: Context, who: Person, effect: Effect) -> None:
    parts = element_part(ctx, who, "water"), Modifier("Venom", ctx.rulings(BelowRulings).venom)
    tags = frozenset({"venom", "never at disadvantage"})
    if make_roll(ctx, who, Roll(f"{who.name} fights the venom", parts, tags)).result.worth:
        use_effect(ctx, who, effect)


@action("", by="rules")
def hazard_strikes(ctx: Context, me: Fighter, *, dice: Dice) -> None:
    ctx.tell(f"{me.name} takes {dice}d10.", rule="BE-78")
    hurt(ctx, me, dice, "BE-78")


HAZARDS = {
    "fall": "A fall",
    "soft_fall": "A fall with a soft landing",
    "vehicle": "Hit by a vehicle",
    "speeding": "Hit by a vehicle at speed",
    "other": "Something else",
}


@action(
    "Sudden harm",
    "Dice against Soak. Armor is no help.",
    by="gm",
    rules=("BE-78", "BE-R18"),
    icon="bolt",
    group=GROUP,
)
def hazard(
    ctx: Context,
    *,
    who: Everyone,
    what: Annotated[str, Choice("What", HAZARDS)] = "fall",
    meters: Annotated[int, Number("Meters fallen", 0, 999)] = 4,
    pool: Annotated[int, Number("Dice, for something else", 1, 10)] = 3,
) -> None:
    listed = {row.key: row.dice for row in HAZARD_TABLE.of(ctx).rows}
    fall = min(listed["fall"], meters // ctx.rulings(BelowRulings).fall_meters)
    dice = (listed | {"fall": fall, "soft_fall": fall // 2, "other": pool})[what]
    ctx.declare(HAZARDS[what], f"{dice}d10 against Soak" if dice else "Too slight to do harm")
    for each in who if dice else ():
        ctx.start(hazard_strikes, each, dice=dice)


@action(
    "Cold, heat, no air",
    "It tells as time passes, until you end the Condition.",
    by="gm",
    rules=("BE-70", "BE-79", "BE-80", "BE-R18"),
    icon="moon",
    group=GROUP,
)
def surroundings(
    ctx: Context,
    *,
    who: Annotated[tuple[Fighter, ...], Targets("Who", Fighter, everyone=True)],
    what: Annotated[str, Choice("What", {id: each.name for id, each in SURROUNDINGS.items()})],
    geared: Annotated[tuple[Fighter, ...], Targets("Dressed for the cold", Fighter, least=0)] = (),
) -> None:
    condition = SURROUNDINGS[what]
    ctx.tell(f"{condition.name}. {condition.text}", rule=condition.rule)
    for each in who:
        if "cold" in what and each in geared:
            ctx.tell(f"{each.name} is dressed for it.", rule="BE-80")
        elif not condition.cases(each):
            condition.give(ctx, each)


@step
def _keep_going(ctx: Context, who: Person, difficulty: int) -> None:
    parts = element_part(ctx, who, "water"), Modifier("Difficulty", difficulty)
    roll = Roll(f"{who.name} keeps going", parts, frozenset({"physical"}))
    if not make_roll(ctx, who, roll).result.worth:
        tire(ctx, who)


@action("", by="rules")
def strain(
    ctx: Context, me: Person, *, rolls: Annotated[int, Number("Rolls", 0, 24)], start: Difficulty
) -> None:
    for done in range(rolls):
        if ctx.now(me).exhausted < 5:
            _keep_going(ctx, me, max(0, difficulty_of(ctx, start) - done))


@action(
    "Long effort",
    "Past Stamina, a Water roll for each unit of time. It does not move the clock.",
    by="gm",
    rules=("BE-70", "BE-R16", "BE-R17"),
    icon="time",
    group=GROUP,
)
def long_effort(
    ctx: Context,
    *,
    who: Annotated[tuple[Person, ...], Targets("Who", Person, everyone=True)],
    units: Annotated[int, Number("Rounds, minutes or hours of it", 1, 24)] = 4,
    travel: Annotated[bool, Toggle("Hours of travel", note="4 more come free")] = False,
    difficulty: Difficulty = "usual",
) -> None:
    if spent := [each.name for each in who if each.exhausted == 5]:
        raise Refusal(f"{spent[0]} has collapsed; leave them out.")
    for each in who:
        rolls = max(0, units - shown(ctx, each, "stamina") - 4 * travel)
        text = f"{each.name}: {counted(rolls, 'roll')}."
        if travel:
            pace = 3 + element_part(ctx, each, "air").amount / 5
            text += f" At {pace:g} km/h they cover {pace * units:g} km."
        ctx.tell(text, rule="BE-R16" if travel else "BE-R17")
        if rolls:
            ctx.start(strain, each, rolls=rolls, start=difficulty)
