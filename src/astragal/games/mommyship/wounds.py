"""From lost Health to Wounds, and what each Wound does."""

from pathlib import Path
from typing import Annotated, cast

from msgspec.structs import replace

from astragal.games.mommyship.armor import SUIT_CHANGED, through_proofing, wear_down
from astragal.games.mommyship.checks import SKILL_USED
from astragal.games.mommyship.death import LETHAL, death_save, die
from astragal.games.mommyship.edges import ROLL_TAGS, Source, edges_of, give_edge
from astragal.games.mommyship.items import COLUMNS, Injury
from astragal.games.mommyship.overdose import DOSE, overdoses
from astragal.games.mommyship.ranges import PARALYZED, close_crew
from astragal.games.mommyship.rolling import MARKS, TABLE_D10, roll_dice
from astragal.games.mommyship.sheet import SAVES, STATS, Contractor, Crew, Fighter, Foe
from astragal.games.mommyship.stress import gain_stress, lose, shift_minimum
from astragal.games.mommyship.turns import (
    FLEETING,
    ROUND,
    UNCONSCIOUS,
    UNDER_THE_CUP,
    for_rounds,
    has_fallen,
    round_end,
)
from astragal.games.mommyship.written_dice import check_dice, most_of
from astragal.rules import (
    EVERYONE,
    FALLEN,
    GM,
    Condition,
    Context,
    Edge,
    Effect,
    Field,
    Modifier,
    OneOf,
    Option,
    Reader,
    Row,
    Rows,
    RuleTable,
    counted,
    give_item,
    load,
    question,
    step,
)

BLEEDING = Condition(
    "bleeding", "Bleeding", "That much damage a round, past armor.", rule="MS-39", stacks=True
)
CLOTTED = Condition("clotted", "Quickoag", "Bleeding does no harm for now.", rule="MS-R19")
BURNING = Condition("burning", "On fire", "Damage each round until it is put out.", rule="MS-R9")
CONCUSSED = Condition("concussed", "Concussion", "Skills add nothing.", rule="MS-R9")
SET_BACK = Condition("set_back", "Set back", "It takes an action to recover.", rule="MS-R9")
SHORT_OF_BREATH = Condition("short_of_breath", "Broken rib", "Uses twice the air.", rule="MS-R9")
NEEDS_SURGERY = Condition(
    "needs_surgery", "Lodged bullet", "A Medpod cannot heal it before surgery.", rule="MS-R9"
)
SEVERITIES = {
    "flesh": "Flesh Wound",
    "minor": "Minor Injury",
    "major": "Major Injury",
    "lethal": "Lethal Injury",
    "fatal": "Fatal Injury",
}
_BY_FACE = ("flesh", *["minor"] * 4, *["major"] * 2, *["lethal"] * 2, "fatal")
_LEAVES = {"": "None"} | {
    each.id: each.name for each in (CONCUSSED, SET_BACK, SHORT_OF_BREATH, NEEDS_SURGERY, PARALYZED)
}
_CHEM_CHECKS = {"": "None", "none": "Plain", "advantage": "At [+]", "disadvantage": "At [−]"}


class Wound(Row, frozen=True, kw_only=True):
    """A Lethal Injury brings a Death Save unless aided in time, and a Fatal one at once."""

    text: Annotated[str, Field("What happens", long=True)] = ""
    severity: Annotated[str, Field("Severity", choices=SEVERITIES)] = "minor"
    bleeding: Annotated[int, Field("Bleeding", 0, 99)] = 0
    burning: Annotated[str, Field("On fire, for this much a round", dice=True)] = ""
    hinders: Annotated[str, Field("[−] on", choices=ROLL_TAGS)] = ""
    uses: Annotated[str, Field("For only so many rolls", dice=True)] = ""
    condition: Annotated[str, Field("Condition", choices=_LEAVES)] = ""
    fleeting: Annotated[bool, Field("One action shakes it off")] = False
    loses: Annotated[str, Field("Points come off", choices={"": "Nothing"} | STATS | SAVES)] = ""
    points: Annotated[str, Field("Points lost", dice=True)] = ""
    ap: Annotated[str, Field("AP lost", dice=True)] = ""
    stress: Annotated[str, Field("Stress gained", dice=True)] = ""
    close_crew_stress: Annotated[int, Field("Stress to Close crew", 0, 20)] = 0
    minimum_stress: Annotated[int, Field("Minimum Stress rises by", 0, 18)] = 0
    out: Annotated[str, Field("Rounds unconscious", dice=True)] = ""
    chem_check: Annotated[str, Field("Chem Check", choices=_CHEM_CHECKS)] = ""
    maims: Annotated[bool, Field("Does not grow back")] = False
    kills: Annotated[bool, Field("Kills outright")] = False

    def check(self) -> None:
        super().check()
        check_dice(self.burning, self.uses, self.points, self.ap, self.stress, self.out)


_ROWS = load(Path(__file__).with_name("wounds.toml"), dict[str, dict[int, Wound]])
WOUND_TABLES = {
    column: RuleTable(
        f"{column}_wounds",
        f"{name} Wounds",
        (row.having(faces=str(n), severity=_BY_FACE[n]) for n, row in _ROWS[column].items()),
        rule="MS-R9",
        die=TABLE_D10,
    )
    for column, name in COLUMNS.items()
}


def hurt(ctx: Context, who: Fighter, damage: int, column: str = "", edge: Edge = "none") -> None:
    """Damage that is past all armor (MS-26, MS-R7). With no column, the Warden picks one."""
    who = ctx.now(who)
    if damage <= 0 or who.status in FALLEN:
        return
    if type(who) is Contractor:
        wounded = damage >= who.loyalty
        verdict = "enough for a Wound" if wounded else "too little for a Wound"
        ctx.tell(f"Against Loyalty {who.loyalty}, {damage} is {verdict}.", rule="MS-R21")
        wound(ctx, who, int(wounded), column, edge)
        return
    assert type(who) is Crew or type(who) is Foe
    health, wounds = who.health - damage, 0
    while health <= 0:
        health, wounds = health + who.maximum_health, wounds + 1
        if who.wounds + wounds >= who.maximum_wounds:
            health = max(1, health)
    if wounds and ctx.telling:
        audience = GM if who.foe else EVERYONE
        text = f"Health runs out: {counted(wounds, 'Wound')}, and it starts again from the top."
        ctx.tell(text, rule="MS-26", audience=audience)
    ctx.set(who, health=health)
    if wounds:
        wound(ctx, who, wounds, column, edge)


def wound(ctx: Context, who: Fighter, count: int, column: str = "", edge: Edge = "none") -> None:
    """The Wounds of one hit, which stop at the maximum and bring one Death Save at most."""
    if not count or has_fallen(ctx, who):
        return
    who = ctx.now(who)
    count = min(count, max(1, who.maximum_wounds - who.wounds))
    who = ctx.add(who, wounds=count)
    fatal = who.wounds == who.maximum_wounds
    if type(who) is Crew:
        ctx.flag("Wound")
        column = column or wound_column(ctx, who)
        for _ in range(count):
            if not has_fallen(ctx, who):
                fatal |= injure(ctx, who, column, edge)
    if fatal:
        (die if who.foe else death_save)(ctx, who)


@question
def wound_column(ctx: Context, who: Crew) -> OneOf[str]:
    options = [Option(key, name, key) for key, name in COLUMNS.items()]
    prompt = f"What kind of Wound does {who.name} take?"
    return OneOf(GM, prompt, options, "blunt", rule="MS-32", wants="either")


@step
def wound_die(ctx: Context, table: Rows[Wound], column: str, edge: Edge) -> tuple[Wound, Injury]:
    """MS-33: the edge is the victim's, and lower is better."""
    faces = list(ctx.roll(TABLE_D10, 1 if edge == "none" else 2))
    face = faces.pop(-1 if edge == "disadvantage" else 0)
    row = table.at(face)
    text = f"{COLUMNS[column]}{MARKS[edge]}, {SEVERITIES[row.severity]}. {row.text}"
    ctx.tell(text, headline=f"Wound: {row.name}", dropped=faces, tone="bad", rule="MS-32")
    return row, Injury(id=f"{column}-{face}", name=row.name, note=row.text, maims=row.maims)


@step
def injure(ctx: Context, me: Crew, column: str, edge: Edge) -> bool:
    """Gives whether it calls for a Death Save now."""
    edges = edges_of(ctx, ctx.now(me), ("wound",), Source("The weapon", edge))
    row, injury = wound_die(ctx, WOUND_TABLES[column].of(ctx), column, edges.edge)
    key = give_item(ctx, me, "injuries", injury).injuries[-1].key
    if row.kills:
        die(ctx, me)
        return False
    _apply(ctx, me, row, FLEETING if row.fleeting else key)
    if row.severity == "lethal":
        rounds = roll_dice(ctx, "1d10")
        ctx.tell(f"A Death Save in {counted(rounds, 'round')}, unless aided.", rule="MS-34")
        for_rounds(ctx, LETHAL, me, rounds, source=key)
    if row.chem_check:
        return overdoses(ctx, max(2, len(DOSE.cases(ctx.now(me)))), cast(Edge, row.chem_check))
    return row.severity == "fatal"


def _rolled(ctx: Context, dice: str, what: str) -> int:
    amount = roll_dice(ctx, dice)
    if "d" in dice.lower():
        ctx.tell(f"{what}: {amount}.")
    return amount


def _apply(ctx: Context, me: Crew, row: Wound, source: str) -> None:
    if row.bleeding:
        BLEEDING.give(ctx, me, amount=row.bleeding, since=round_end(ctx), source=source)
    if row.burning:
        set_alight(ctx, me, row.burning)
    if row.hinders:
        uses = min(99, _rolled(ctx, row.uses, "Actions")) if row.uses else 0
        give_edge(ctx, me, "disadvantage", row.name, row.hinders, uses=uses, source=source)
    if row.condition:
        me = ctx.game.conditions[row.condition].give(ctx, me, name=row.name, source=source)
        if row.condition == SHORT_OF_BREATH.id:
            SUIT_CHANGED(ctx, me, None)
    if row.loses:
        lose(ctx, me, row.loses, _rolled(ctx, row.points, "Points lost"))
    if row.ap and (points := _rolled(ctx, row.ap, "AP lost")):
        wear_down(ctx, me, points)
    if row.out and (rounds := _rolled(ctx, row.out, "Rounds")):
        for_rounds(ctx, UNCONSCIOUS, me, rounds)
    if row.minimum_stress:
        shift_minimum(ctx, me, row.minimum_stress)
    if row.stress and (stress := _rolled(ctx, row.stress, "Stress")):
        gain_stress(ctx, me, stress)
    for crew in close_crew(ctx, me) if row.close_crew_stress else ():
        gain_stress(ctx, crew, row.close_crew_stress)


def set_alight(ctx: Context, who: Fighter, dice: str) -> None:
    """Of two fires, the fiercer burns."""
    fires = [dice, *(effect.on for effect in BURNING.cases(ctx.now(who)))]
    dice = max(fires, key=most_of)
    BURNING.end(ctx, who)
    BURNING.give(ctx, who, name=f"On fire, {dice}", on=dice, since=round_end(ctx), source=FLEETING)


def can_suffer(_: Reader, who: Fighter, __: object = None) -> bool:
    """MS-R10: damage over time waits while the cup is down."""
    return not UNDER_THE_CUP.cases(who)


def bleeds(world: Reader, me: Crew | Foe, _: Effect) -> bool:
    total = sum(effect.amount for effect in BLEEDING.cases(me))
    return can_suffer(world, me) and not (CLOTTED.cases(me) and total < me.maximum_health)


@BLEEDING.every(ROUND, when=bleeds)
def bleed(ctx: Context, me: Crew | Foe, effect: Effect) -> None:
    ctx.tell(f"{me.name} bleeds for {effect.amount}.", rule="MS-39")
    hurt(ctx, me, effect.amount, "bleeding")


@BURNING.every(ROUND, when=can_suffer)
def burn(ctx: Context, who: Fighter, effect: Effect) -> None:
    damage = roll_dice(ctx, effect.on)
    ctx.tell(f"{who.name} burns for {damage}.", rule="MS-R11")
    hurt(ctx, who, through_proofing(ctx, who, damage), "fire")


@CONCUSSED.on(SKILL_USED)
def forget(_: Context, __: Crew, skill: Modifier) -> Modifier:
    return replace(skill, dropped=True, note="Concussion")
