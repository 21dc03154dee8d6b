"""MS-15: the Conditions that Panic leaves."""

from typing import Annotated

from msgspec.structs import replace

from astragal.games.mommyship.checks import CLOSE_SAVE_FAILED, SKILL_USED, Roll, passes
from astragal.games.mommyship.edges import Source, with_edge
from astragal.games.mommyship.panic import PANIC_TABLE, Panic, afflict
from astragal.games.mommyship.rolling import CRITICAL_FAILURE, CRITICAL_SUCCESS, DIE_READ
from astragal.games.mommyship.sheet import Crew, Everyone
from astragal.games.mommyship.stress import gain_stress
from astragal.games.mommyship.turns import FIGHTING, is_aware
from astragal.rules import (
    Choice,
    Condition,
    Context,
    Modifier,
    Moment,
    Outcome,
    Reader,
    Target,
    action,
    this_round,
)

MEETING = Moment[str]("someone meets one of the MEETINGS")
MEETINGS = {
    "stranger": "A stranger or an enemy",
    "crewmate": "A new crewmate",
    "fear": "What frightened them",
}


def _condition(name: str, text: str) -> Condition:
    return Condition(name.lower().replace(" ", "_"), name, text, rule="MS-R5")


COWARD = _condition("Coward", "Pass a Fear Save to join a fight, or flee.")
STEELED = Condition("steeled", "Steeled", "Has faced this fight.", rule="MS-R22", quiet=True)
FRIGHTENED = _condition("Frightened", "Meeting the cause takes a Fear Save [−], or 1d5 Stress.")
NIGHTMARES = with_edge(_condition("Nightmares", "Rest Saves are at [−]."), "disadvantage", "rest")
LOSS_OF_CONFIDENCE = _condition("Loss of Confidence", "That Skill adds nothing.")
DEFLATED = _condition("Deflated", "1 Stress each time that Close crew fail a Save.")
DOOMED = _condition("Doomed", "Each Critical Success is a Critical Failure.")
SUSPICIOUS = _condition("Suspicious", "Each new crewmate takes a Fear Save.")
HAUNTED = _condition("Haunted", "You have a visitor, and it will want things.")
DEATH_WISH = _condition("Death Wish", "Pass a Sanity Save or attack each stranger or enemy.")
SPIRALING = with_edge(_condition("Spiraling", "Panic Checks are at [−]."), "disadvantage", "panic")


def lasting(world: Reader) -> dict[str, Panic]:
    """The rows whose Conditions last until they are treated."""
    rows = PANIC_TABLE.of(world).rows
    return {row.condition: row for row in rows if row.condition and not row.lasts}


@COWARD.on(FIGHTING)
def find_courage(ctx: Context, me: Crew, willing: bool) -> bool:
    if not willing or STEELED.cases(me):
        return willing
    if not passes(ctx, me, Roll("fear"), "Coward.", "MS-R5"):
        ctx.tell(headline=f"{me.name} flees", tone="bad", rule="MS-R5")
        return False
    if this_round(ctx):
        STEELED.give(ctx, me, ends="fight")
    return True


@FRIGHTENED.on(MEETING)
def face_it(ctx: Context, me: Crew, met: str) -> str:
    if met == "fear":
        roll = Roll("fear", sources=(Source("Frightened", "disadvantage"),), stress="1d5")
        passes(ctx, me, roll, "Frightened.", "MS-R5")
    return met


@LOSS_OF_CONFIDENCE.on(SKILL_USED)
def doubt(_: Context, me: Crew, skill: Modifier) -> Modifier:
    doubted = any(effect.on == skill.source for effect in LOSS_OF_CONFIDENCE.cases(me))
    return replace(skill, dropped=True, note="Loss of Confidence") if doubted else skill


@DEFLATED.on(CLOSE_SAVE_FAILED)
def sink(ctx: Context, me: Crew, _: None) -> None:
    ctx.tell(f"{me.name} is Deflated.", rule="MS-R5")
    gain_stress(ctx, me, 1)


@DOOMED.on(DIE_READ)
def luck_turns(ctx: Context, me: Crew, result: Outcome) -> Outcome:
    if result is not CRITICAL_SUCCESS:
        return result
    ctx.tell(f"{me.name} is Doomed.", headline=CRITICAL_FAILURE.label, tone="bad", rule="MS-R5")
    return CRITICAL_FAILURE


@SUSPICIOUS.on(MEETING)
def size_them_up(ctx: Context, me: Crew, met: str) -> str:
    if met == "crewmate":
        passes(ctx, me, Roll("fear"), "Suspicious.", "MS-R5")
    return met


@DEATH_WISH.on(MEETING)
def hold_back(ctx: Context, me: Crew, met: str) -> str:
    if met == "stranger" and not passes(ctx, me, Roll("sanity"), "Death Wish.", "MS-R5"):
        ctx.tell(headline=f"{me.name} must attack at once", tone="bad", rule="MS-R5")
    return met


Met = Annotated[str, Choice("They meet", MEETINGS)]


@action("", by="rules")
def meeting(ctx: Context, me: Crew, *, met: Met) -> None:
    MEETING(ctx, me, met)


def introduce(ctx: Context, crew: tuple[Crew, ...], met: str) -> None:
    for each in crew:
        if is_aware(each):
            ctx.start(meeting, each, met=met)


@action(
    "They meet someone",
    "Rolls for anyone who is Frightened, Suspicious or has a Death Wish.",
    by="gm",
    rules=("MS-R5",),
    icon="skin",
    group="Horror",
)
def meet(
    ctx: Context,
    *,
    met: Met,
    who: Everyone,
) -> None:
    ctx.tell(f"They meet {MEETINGS[met].lower()}.")
    introduce(ctx, who, met)


@action("Give a Condition", by="gm", rules=("MS-15",), icon="mark", group="Horror")
def give_condition(
    ctx: Context,
    *,
    who: Annotated[Crew, Target("Who", Crew)],
    condition: Annotated[
        str,
        Choice("Condition", lambda world, _: {id: row.name for id, row in lasting(world).items()}),
    ],
) -> None:
    afflict(ctx, who, lasting(ctx)[condition])
