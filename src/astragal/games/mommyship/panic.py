"""The Panic Check and its table."""

from pathlib import Path
from typing import Annotated

from astragal.games.mommyship.death import death_save
from astragal.games.mommyship.edges import ROLL_TAGS, Edges, edges_of, give_edge, situation
from astragal.games.mommyship.ranges import close_crew
from astragal.games.mommyship.rolling import MARKS, roll_dice
from astragal.games.mommyship.sheet import Crew, Everyone
from astragal.games.mommyship.stress import gain_stress, shift_minimum
from astragal.games.mommyship.turns import is_aware
from astragal.games.mommyship.written_dice import check_dice
from astragal.rules import (
    Context,
    Die,
    Edge,
    EdgeInput,
    Field,
    Modifier,
    Moment,
    OneOf,
    Option,
    Outcome,
    Refusal,
    Row,
    Rows,
    RuleTable,
    action,
    load,
    question,
    seconds_in,
    step,
    total_of,
)

PANIC_DIE = Die(20, look="danger")
PANICS = Outcome("panic", "Panic", 0, "bad")
HOLDS = Outcome("holds", "Holds it together", 1, "good")
PANIC_BONUSES = Moment[tuple[Modifier, ...]]("the Panic Die is about to be rolled")
PANICKED = Moment[None]("someone has panicked")
CONDITIONS = {"": "None"} | {
    name.lower().replace(" ", "_"): name
    for name in (
        *("Coward", "Frightened", "Nightmares", "Loss of Confidence", "Deflated", "Doomed"),
        *("Suspicious", "Haunted", "Death Wish", "Spiraling", "Inert"),
    )
}
_UNITS = {unit: unit.title() for unit in ("rounds", "minutes", "hours", "days", "weeks")}


class Panic(Row, frozen=True, kw_only=True):
    text: Annotated[str, Field("What happens", long=True)] = ""
    stress: Annotated[int, Field("Stress gained", 0, 20)] = 0
    relief: Annotated[str, Field("Stress lifted", dice=True)] = ""
    minimum_stress: Annotated[int, Field("Minimum Stress rises by", 0, 18)] = 0
    close_crew_stress: Annotated[int, Field("Stress to Close crew", 0, 20)] = 0
    all_crew_stress: Annotated[int, Field("Stress to the whole crew", 0, 20)] = 0
    helps: Annotated[str, Field("[+] on", choices=ROLL_TAGS)] = ""
    hinders: Annotated[str, Field("[−] on", choices=ROLL_TAGS)] = ""
    condition: Annotated[str, Field("Condition", choices=CONDITIONS)] = ""
    lasts: Annotated[str, Field("How long those last (blank is for good)", dice=True)] = ""
    unit: Annotated[str, Field("Counted in", choices=_UNITS)] = "minutes"
    weakens: Annotated[bool, Field("One Wound fewer to spare")] = False
    retires: Annotated[bool, Field("The character retires")] = False
    again: Annotated[bool, Field("The Panic Die rolls again")] = False

    def check(self) -> None:
        super().check()
        check_dice(self.relief, self.lasts)


def _comes_to_an_end(table: Rows[Panic]) -> None:
    if all(row.again for row in table.rows if row.faces):
        raise Refusal("Every row would roll the Panic Die again, for ever; let one end it.")


_ROWS = load(Path(__file__).with_name("panic.toml"), dict[str, Panic])
PANIC_TABLE = RuleTable(
    "panic",
    "Panic",
    (row.having(faces=faces) for faces, row in _ROWS.items()),
    rule="MS-R5",
    die=PANIC_DIE,
    check=_comes_to_an_end,
)


@step
def panic_die(
    ctx: Context, table: Rows[Panic], name: str, stress: int, bonus: int, edge: Edge
) -> int:
    """MS-13. Gives the row, or 0 for a pass. A pass is best, then the lower row (MS-R2)."""
    faces = ctx.roll(PANIC_DIE, 1 if edge == "none" else 2)
    best_first = sorted(faces, key=lambda face: face if face + bonus <= stress else 0)
    face = best_first.pop(-1 if edge == "disadvantage" else 0)
    row = face if face + bonus <= stress else 0
    rolled = f"{face} + {bonus}" if bonus else face
    ctx.tell(
        f"{name}’s Panic Check{MARKS[edge]}: {rolled} is {'not ' if row else ''}over "
        f"Stress {stress}.",
        headline=f"Panic: {table.at(row).name}" if row else HOLDS.label,
        dropped=best_first,
        tone="bad" if row else "good",
        rule="MS-13",
    )
    return row


def _edges(ctx: Context, me: Crew, edge: Edge) -> Edges:
    return edges_of(ctx, me, ("all", "panic"), situation(edge))


@step
def _test_nerve(ctx: Context, me: Crew, edge: Edge) -> int:
    edges = _edges(ctx, me, edge)
    edges.spend(ctx, me)
    return panic_die(
        ctx,
        PANIC_TABLE.of(ctx),
        me.name,
        me.stress,
        total_of(PANIC_BONUSES(ctx, me, ())),
        edges.edge,
    )


@step
def roll_panic(ctx: Context, me: Crew, edge: Edge) -> None:
    me = ctx.now(me)
    if row := _test_nerve(ctx, me, edge):
        panic(ctx, me, row)


def panic(ctx: Context, me: Crew, row: int) -> None:
    """MS-R5."""
    _break_down(ctx, me, row)
    PANICKED(ctx, ctx.now(me), None)


@step
def _break_down(ctx: Context, me: Crew, row: int) -> None:
    ctx.flag("Panic")
    table = PANIC_TABLE.of(ctx)
    for _ in ctx.again(cut_off=3):
        suffer(ctx, me, table.at(row))
        if not table.at(row).again:
            break
        (row,) = ctx.roll(PANIC_DIE)
        ctx.tell(headline=f"Panic: {table.at(row).name}", tone="bad", rule="MS-R5")


@question
def doubted_skill(ctx: Context, me: Crew) -> OneOf[str]:
    options = [Option(name, name, name) for name in me.skills] or [Option("none", "None", "")]
    return OneOf(me, "Which Skill do you stop trusting?", options, rule="MS-R5", wants="either")


def afflict(ctx: Context, me: Crew, row: Panic, seconds: int | None = None) -> None:
    """Give a row's Condition. A repeated one does not stack."""
    condition = ctx.game.conditions[row.condition]
    if row.condition != "loss_of_confidence":
        condition.give(ctx, me, name=row.name, seconds=seconds)
    elif not condition.cases(ctx.now(me)):
        skill = doubted_skill(ctx, me)
        condition.give(ctx, me, name=f"{row.name}: {skill}" if skill else row.name, on=skill)


@step
def _let_it_out(ctx: Context, me: Crew, row: Panic) -> None:
    relief = roll_dice(ctx, row.relief)
    ctx.tell(row.text, rule="MS-R5")
    if relief:
        ctx.add(me, stress=-relief)
    if row.minimum_stress:
        shift_minimum(ctx, me, row.minimum_stress)


@step
def suffer(ctx: Context, me: Crew, row: Panic) -> None:
    seconds = seconds_in(ctx, ctx.duration(roll_dice, row.lasts), row.unit) if row.lasts else None
    _let_it_out(ctx, me, row)
    if row.helps:
        give_edge(ctx, me, "advantage", row.name, row.helps, seconds=seconds)
    if row.hinders:
        give_edge(ctx, me, "disadvantage", row.name, row.hinders, seconds=seconds)
    if row.condition:
        afflict(ctx, me, row, seconds)
    if row.stress:
        gain_stress(ctx, me, row.stress)
    for crew in close_crew(ctx, me) if row.close_crew_stress else ():
        gain_stress(ctx, crew, row.close_crew_stress)
    for crew in ctx.present(Crew) if row.all_crew_stress else ():
        if crew.id == me.id or is_aware(crew):
            gain_stress(ctx, crew, row.all_crew_stress)
    if row.weakens and ctx.now(me).maximum_wounds > 1:
        me = ctx.change(me, lambda now: now.plus(maximum_wounds=-1).plus(wounds=0))
        if me.wounds == me.maximum_wounds:
            death_save(ctx, me)
    if row.retires:
        ctx.set(me, status="retired")


@action(
    "Panic Check",
    "Roll the d20 over your Stress.",
    rules=("MS-13", "MS-14", "MS-R5"),
    outcomes=(PANICS, HOLDS),
    icon="pulse",
)
def panic_check(ctx: Context, me: Crew, *, edge: EdgeInput = "none") -> None:
    edges, bonuses = _edges(ctx, me, edge), PANIC_BONUSES(ctx, me, ())
    over = f"{me.stress}{MARKS[edges.edge]}"
    modifiers = (*bonuses, *edges.modifiers)
    ctx.declare("Panic Check", f"Over Stress {over}", dice=f"over {over}", modifiers=modifiers)
    edges.spend(ctx, me)
    row = panic_die(ctx, PANIC_TABLE.of(ctx), me.name, me.stress, total_of(bonuses), edges.edge)
    ctx.settle((PANICS if row else HOLDS).key)
    if row:
        panic(ctx, me, row)


@action("", by="rules")
def called_panic(ctx: Context, me: Crew, *, edge: EdgeInput = "none") -> None:
    roll_panic(ctx, me, edge)


@action("Call for Panic", by="gm", rules=("MS-13", "MS-14"), icon="pulse")
def call_for_panic(
    ctx: Context,
    *,
    who: Everyone,
    edge: EdgeInput = "none",
) -> None:
    for crew in who:
        ctx.start(called_panic, crew, edge=edge)
