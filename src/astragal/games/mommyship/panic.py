"""The Panic Check and its table."""

from pathlib import Path
from typing import Annotated

import msgspec

from astragal.games.mommyship.death import death_save
from astragal.games.mommyship.edges import Edges, edges_of, give_edge, situation
from astragal.games.mommyship.ranges import close_crew
from astragal.games.mommyship.rolling import MARKS, roll_dice
from astragal.games.mommyship.sheet import Crew
from astragal.games.mommyship.stress import gain_stress, shift_minimum
from astragal.games.mommyship.turns import is_aware
from astragal.rules import (
    Context,
    Die,
    Edge,
    EdgeInput,
    Modifier,
    Moment,
    OneOf,
    Option,
    Outcome,
    RollTable,
    Targets,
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


class Row(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    text: str
    stress: int = 0
    relief: str = "0"
    minimum_stress: int = 0
    close_crew_stress: int = 0
    all_crew_stress: int = 0
    edge: tuple[Edge, str] | None = None
    condition: str = ""
    lasts: tuple[str, str] | None = None
    weakens: bool = False
    retires: bool = False
    again: bool = False


PANIC_TABLE = RollTable(PANIC_DIE, load(Path(__file__).with_name("panic.toml"), dict[str, Row]))


@step
def panic_die(ctx: Context, name: str, stress: int, bonus: int, edge: Edge) -> int:
    """MS-13. Gives the row, or 0 for a pass. A pass is best, then the lower row (MS-R2)."""
    faces = ctx.roll(PANIC_DIE, 1 if edge == "none" else 2)
    best_first = sorted(faces, key=lambda face: face if face + bonus <= stress else 0)
    face = best_first.pop(-1 if edge == "disadvantage" else 0)
    row = face if face + bonus <= stress else 0
    rolled = f"{face} + {bonus}" if bonus else face
    ctx.tell(
        f"{name}’s Panic Check{MARKS[edge]}: {rolled} is {'not ' if row else ''}over "
        f"Stress {stress}.",
        headline=f"Panic: {PANIC_TABLE[row].name}" if row else HOLDS.label,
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
    return panic_die(ctx, me.name, me.stress, total_of(PANIC_BONUSES(ctx, me, ())), edges.edge)


def roll_panic(ctx: Context, me: Crew, edge: Edge = "none") -> None:
    me = ctx.now(me)
    if row := _test_nerve(ctx, me, edge):
        panic(ctx, me, row)


def panic(ctx: Context, me: Crew, row: int) -> None:
    """MS-R5."""
    ctx.flag("Panic")
    for _ in ctx.again(cut_off=3):
        suffer(ctx, me, row)
        if not PANIC_TABLE[row].again:
            break
        (row,) = ctx.roll(PANIC_DIE)
        ctx.tell(headline=f"Panic: {PANIC_TABLE[row].name}", tone="bad", rule="MS-R5")
    PANICKED(ctx, ctx.now(me), None)


@question
def doubted_skill(ctx: Context, me: Crew) -> OneOf[str]:
    options = [Option(name, name, name) for name in me.skills] or [Option("none", "None", "")]
    return OneOf(me, "Which Skill do you stop trusting?", options, rule="MS-R5", wants="either")


def afflict(ctx: Context, me: Crew, row: Row, seconds: int | None = None) -> None:
    """Give a row's Condition. A repeated one does not stack."""
    condition = ctx.game.conditions[row.condition]
    if row.condition != "loss_of_confidence":
        condition.give(ctx, me, name=row.name, seconds=seconds)
    elif not condition.cases(ctx.now(me)):
        skill = doubted_skill(ctx, me)
        condition.give(ctx, me, name=f"{row.name}: {skill}" if skill else row.name, on=skill)


@step
def suffer(ctx: Context, me: Crew, number: int) -> None:
    row = PANIC_TABLE[number]
    seconds = seconds_in(ctx, roll_dice(ctx, row.lasts[0]), row.lasts[1]) if row.lasts else None
    relief = roll_dice(ctx, row.relief)
    ctx.tell(row.text, rule="MS-R5")
    if relief:
        ctx.add(me, stress=-relief)
    if row.minimum_stress:
        shift_minimum(ctx, me, row.minimum_stress)
    if row.edge:
        give_edge(ctx, me, row.edge[0], row.name, row.edge[1], seconds=seconds)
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
    row = panic_die(ctx, me.name, me.stress, total_of(bonuses), edges.edge)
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
    who: Annotated[tuple[Crew, ...], Targets("Who", Crew, everyone=True)],
    edge: EdgeInput = "none",
) -> None:
    for crew in who:
        ctx.start(called_panic, crew, edge=edge)
