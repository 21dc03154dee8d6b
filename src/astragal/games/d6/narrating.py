"""D6-R12: what whoever opened a scene does in place of a GM."""

from typing import Annotated

from astragal.games.d6.catalog import USES, catalog
from astragal.games.d6.checks import (
    CHECK_KINDS,
    FAILURE,
    SUCCESS,
    Need,
    Stat,
    Trap,
    roll_check,
)
from astragal.games.d6.harm import hurt
from astragal.games.d6.sheet import MOST_DICE, Member, stat_names
from astragal.games.d6.standing import COVERS, enter, standing
from astragal.games.d6.turns import change_sides
from astragal.rules import (
    Choice,
    Context,
    Number,
    OneOf,
    Option,
    Refusal,
    Target,
    Targets,
    Text,
    action,
    no_fight,
    question,
)

Some = Annotated[tuple[Member, ...], Targets("Who", Member)]
Use = Annotated[str | None, Choice("What for", CHECK_KINDS, note="This sets the stat")]


@question
def called_to_roll(ctx: Context, me: Member, prompt: str) -> OneOf[None]:
    return OneOf(me, prompt, [Option("roll", "Roll", None)], "roll", rule="D6-02", always=True)


@action("", by="rules", outcomes=(FAILURE, SUCCESS))
def called_check(ctx: Context, me: Member, *, stat: Stat, need: Need, kind: Use = None) -> None:
    title = f"{stat_names(catalog(ctx)).get(stat, stat)} check"
    enter(ctx, me)
    called_to_roll(ctx, me, f"{title}, needing {need}.")
    roll_check(ctx, me, title, stat, kind or "", need, False)


@action(
    "Call for a check", "It takes no action.", by="narrator", rules=("D6-02", "D6-19", "D6-R12")
)
def call_for_check(
    ctx: Context, *, who: Some, stat: Stat, need: Need = 1, kind: Use = None
) -> None:
    stat = next((name for name, uses in USES.items() if kind in uses), stat)
    ctx.tell(f"{CHECK_KINDS[kind]}: a check is called for." if kind else "A check is called for.")
    for each in who:
        ctx.start(called_check, each, stat=stat, need=need, kind=kind)


@action("Set cover", by="narrator", rules=("D6-R3", "D6-R12"), icon="shield")
def set_cover(
    ctx: Context, *, who: Some, cover: Annotated[str, Choice("Cover", COVERS)] = "half"
) -> None:
    for each in who:
        ctx.set(enter(ctx, each), cover=cover)


@action("Deal damage", by="narrator", rules=("D6-R1", "D6-R12"), icon="drop")
def deal_damage(
    ctx: Context, *, who: Some, damage: Annotated[int, Number("Damage", 1, 99)] = 1
) -> None:
    for each in who:
        hurt(ctx, each, damage)
    change_sides(ctx)


@action(
    "Grant an opportunity attack",
    by="narrator",
    rules=("D6-11", "D6-R12"),
    icon="bolt",
    unless=no_fight,
)
def grant_attack(ctx: Context, *, who: Annotated[Member, Target("To", Member)]) -> None:
    if standing(ctx, who).defends_all_out:
        raise Refusal(f"{who.name} is defending all-out, so makes no attacks; pick someone else.")
    ctx.tell(f"{who.name} may make an opportunity attack.", rule="D6-R12")
    ctx.set(enter(ctx, who), free_attack=True)


@action(
    "Spring a trap",
    by="narrator",
    rules=("D6-R14",),
    when=lambda world, _: world.all(Trap),
    icon="lock",
)
def spring_trap(ctx: Context, *, trap: Annotated[Trap, Target("Trap", Trap)], who: Some) -> None:
    ctx.tell(f"{trap.name} goes off, for {trap.lethality}.", rule="D6-R14")
    ctx.remove(trap)
    for each in who:
        hurt(ctx, each, trap.lethality)
    change_sides(ctx)


@action(
    "Add an NPC", "It exists in this scene alone.", by="narrator", rules=("D6-R12",), icon="plus"
)
def add_npc(
    ctx: Context,
    *,
    name: Annotated[str, Text("Name", 60)],
    strength: Annotated[int, Number("Strength", 1, MOST_DICE)] = 2,
    dexterity: Annotated[int, Number("Dexterity", 1, MOST_DICE)] = 2,
    constitution: Annotated[int, Number("Constitution", 1, MOST_DICE)] = 2,
    intelligence: Annotated[int, Number("Intelligence", 1, MOST_DICE)] = 2,
    charisma: Annotated[int, Number("Charisma", 1, MOST_DICE)] = 2,
) -> None:
    ctx.tell(f"{name} enters the scene.")
    npc = Member(name=name, foe=True, scene=ctx.scene, strength=strength, dexterity=dexterity)
    ctx.create(npc.having(constitution=constitution, intelligence=intelligence, charisma=charisma))
