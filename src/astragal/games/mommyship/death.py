"""The Death Save. Its die is not rolled until the cup is lifted, so nothing can leak (MS-R10)."""

from typing import Annotated, Any

from astragal.games.mommyship.ranges import check_reach, step_up_to
from astragal.games.mommyship.rolling import TABLE_D10, dice_for, roll_dice
from astragal.games.mommyship.sheet import Crew, Fighter, MommyshipRulings
from astragal.games.mommyship.turns import (
    COMA,
    DYING,
    UNCONSCIOUS,
    UNDER_THE_CUP,
    cannot_act,
    for_rounds,
    has_fallen,
    take_turn,
)
from astragal.games.mommyship.written_dice import check_dice
from astragal.rules import (
    GM,
    MINUTE,
    Condition,
    Context,
    Effect,
    Field,
    Moment,
    Offer,
    Reader,
    Refusal,
    Row,
    RuleTable,
    Target,
    action,
    only,
)

_FATES = {fate: fate.title() for fate in ("unconscious", "dying", "comatose", "dead")}


class Fate(Row, frozen=True, kw_only=True):
    result: Annotated[str, Field("They are", choices=_FATES)] = "dead"
    lasts: Annotated[str, Field("Minutes unconscious, or rounds dying", dice=True)] = ""
    health_lost: Annotated[str, Field("Maximum Health lost", dice=True)] = ""

    def check(self) -> None:
        super().check()
        check_dice(self.lasts, self.health_lost)
        if self.result in ("unconscious", "dying") and not self.lasts:
            raise Refusal(f"Being {self.result} needs a time; give a number, or dice such as 1d5.")


DEATH_TABLE = RuleTable(
    "death",
    "Death Save",
    (
        Fate(faces="0", name="Unconscious", result="unconscious", lasts="2d10", health_lost="1d5"),
        Fate(faces="1-2", name="Dying", result="dying", lasts="1d5"),
        Fate(faces="3-4", name="Comatose", result="comatose"),
        Fate(faces="5-9", name="Dead"),
    ),
    rule="MS-36",
    die=TABLE_D10,
)
SEEN = "seen"
DIED = Moment[None]("someone has died")
LETHAL = Condition(
    "lethal", "Lethal Injury", "A Death Save, unless aided in time.", rule="MS-34", stacks=True
)


def die(ctx: Context, who: Fighter, how: str = "") -> None:
    ctx.flag("Death")
    ctx.tell(how, headline=f"{who.name} is dead", tone="bad")
    DIED(ctx, ctx.set(who, status="dead"), None)
    if isinstance(who, Crew):
        ctx.tell("Crew who see this may need a Panic Check.", rule="MS-14", audience=GM)


def death_save(ctx: Context, who: Fighter) -> None:
    if has_fallen(ctx, who):
        return
    ctx.flag("Death Save")
    seen = isinstance(who, Crew) and ctx.rulings(MommyshipRulings).death_die_is_seen
    ctx.tell(
        f"{who.name} is down. The die stays under the cup until someone checks for vitals.",
        headline="Death Save",
        tone="bad",
        rule="MS-35",
    )
    if isinstance(who, Crew) and seen:
        (face,) = ctx.roll(TABLE_D10, audience=only(who.id))
        ctx.tell(
            f"Under the cup: {DEATH_TABLE.of(ctx).at(face).name}.",
            rule="MS-R1",
            audience=only(who.id),
        )
        worst = max(face, ctx.now(who).death_die) if _seen(ctx.now(who)) else face
        ctx.set(who, death_die=worst)
    UNDER_THE_CUP.give(ctx, who, on=SEEN if seen else "")


def _seen(who: Fighter) -> int:
    return sum(cup.on == SEEN for cup in UNDER_THE_CUP.cases(who))


@LETHAL.runs_out
def too_late(ctx: Context, who: Fighter, _: Effect) -> None:
    ctx.tell(f"No one has reached {who.name} in time.", rule="MS-34")
    death_save(ctx, who)


@DYING.runs_out
def slips_away(ctx: Context, who: Fighter, _: Effect) -> None:
    die(ctx, who, "No help came.")


def knock_out(ctx: Context, who: Fighter, why: str, rule: str, dice: str = "") -> None:
    if has_fallen(ctx, who):
        return
    minutes = roll_dice(ctx, dice or dice_for(ctx, "faint"))
    ctx.tell(f"{why} {who.name} will wake in {minutes} minutes.", rule=rule)
    UNCONSCIOUS.give(ctx, who, seconds=minutes * MINUTE)


def lift_the_cup(ctx: Context, who: Fighter) -> None:
    """MS-36. Of several dice the worst applies, and it follows from the first Death Save."""
    cups = UNDER_THE_CUP.cases(who)
    with ctx.because(cups[0].cause):
        faces = list(ctx.roll(TABLE_D10, len(cups) - _seen(who)))
        known = [who.death_die] if isinstance(who, Crew) and _seen(who) else []
        face = max(faces + known)
        row = DEATH_TABLE.of(ctx).at(face)
        text = f"The Death die shows {face}."
        if face in faces:
            faces.remove(face)
        ctx.tell(
            text,
            headline=row.name * (row.result != "dead"),
            dropped=faces,
            tone="bad",
            rule="MS-36",
        )
        UNDER_THE_CUP.end(ctx, who)
        if isinstance(who, Crew):
            ctx.set(who, death_die=0)
        if row.result == "unconscious":
            knock_out(ctx, who, "There is a pulse.", "MS-36", row.lasts)
        elif row.result == "dying":
            rounds = roll_dice(ctx, row.lasts)
            ctx.tell(f"Rounds left without aid: {rounds}.", rule="MS-36")
            for_rounds(ctx, DYING, who, rounds)
        elif row.result == "comatose":
            COMA.give(ctx, who)
        else:
            die(ctx, who)
        if row.health_lost and row.result != "dead" and isinstance(who, Crew):
            loss = roll_dice(ctx, row.health_lost)
            ctx.tell("It leaves a mark.", rule="MS-36")
            ctx.change(who, lambda now: now.plus(maximum_health=-loss).plus(health=0))


def _is_down(who: Fighter, _: Any = None) -> bool:
    return bool(UNDER_THE_CUP.cases(who))


def _those_down(world: Reader, me: Fighter | None) -> list[Fighter]:
    return [who for who in world.present(Fighter) if _is_down(who) and not (me and me.id == who.id)]


Down = Annotated[Fighter, Target("Who", Fighter, _is_down)]


@action(
    "Check vitals",
    "It takes your turn, and lifts the cup.",
    rules=("MS-35", "MS-36", "MS-R10"),
    offers=lambda world, me: [
        Offer(f"Check {who.name}’s vitals", {"who": who.id}) for who in _those_down(world, me)
    ],
    unavailable=cannot_act,
    icon="pulse",
)
def check_vitals(ctx: Context, me: Fighter, *, who: Down) -> None:
    check_reach(ctx, me, who)
    step_up_to(ctx, me, who)
    take_turn(ctx, me, f"Checks {who.name}’s vitals")
    ctx.tell(f"{me.name} feels for {who.name}’s pulse.")
    lift_the_cup(ctx, who)


@action(
    "Lift the cup",
    "For when someone outside the cast checks for vitals.",
    by="gm",
    rules=("MS-35", "MS-36", "MS-R10"),
    when=lambda world, _: _those_down(world, None),
    icon="eye",
)
def reveal_death_save(ctx: Context, *, who: Down) -> None:
    ctx.tell(f"Someone checks {who.name}’s vitals.")
    lift_the_cup(ctx, who)


@action("Death Save", by="gm", rules=("MS-35", "MS-R10"), icon="lock", group="Fights")
def call_death_save(
    ctx: Context, *, who: Annotated[Fighter, Target("Who", Fighter, lambda who, _: not who.foe)]
) -> None:
    death_save(ctx, who)
