"""Corruption: its loci, exposure to them, and what time does.

Until a character's player knows, nothing here may touch what that player can see. So it gives no
Condition, never holds the clock, asks only the GM, and tells only the audience of the track.
"""

from typing import Annotated, ClassVar

from astragal.games.below.harm import so_many_through, wall_die
from astragal.games.below.sheet import Hold, Person
from astragal.games.below.terms import CLAIMED, CORRUPTION, MARKED, PULL, TELL
from astragal.rules import (
    DAY,
    GM,
    HOUR,
    MINUTE,
    WEEK,
    Condition,
    Context,
    Field,
    Item,
    Reader,
    Record,
    Tally,
    Target,
    WhichDice,
    action,
    change_item,
    keyed,
    question,
    time_now,
)

SCHEDULES = {
    "contact": "On contact",
    "day": "Each Day",
    "hour": "Each Hour",
    "minute": "Each Minute",
}
PERIODS = {"day": DAY, "hour": HOUR, "minute": MINUTE}
MOST_EXPOSURES = 60
LINGERING = Condition("pull", "The pull", "It lingers, whatever the track says.", rule="BE-86")


class Near(Item, frozen=True, kw_only=True):
    """Someone, by id, who is being exposed. `since` is when they came, or last rolled."""

    since: int = 0


class Locus(Record, tag="locus/1", frozen=True, kw_only=True):
    """BE-82. With a Corruption stat it is a creature."""

    hidden: bool = True
    name: Annotated[str, Field("Name")] = "A locus"
    dice: Annotated[int, Field("Intensity, in dice", 1, 5)] = 2
    way_in: Annotated[str, Field("How it gets in")] = ""
    schedule: Annotated[str, Field("Schedule", choices=SCHEDULES)] = "contact"
    tell: Annotated[str, Field("Its Tell")] = ""
    pull: Annotated[str, Field("Its Pull")] = ""
    mark: Annotated[str, Field("Its Mark")] = ""
    cure: Annotated[str, Field("Its cure")] = ""
    rare: Annotated[bool, Field("Each die that gets over gives a level")] = False
    corruption: Annotated[int, Field("Corruption, if a creature", 0, 10)] = 0
    ki: Annotated[int, Field("Ki", 0, 99)] = 0
    sealed: Annotated[bool, Field("Destroyed or sealed")] = False
    near: Annotated[tuple[Near, ...], Field("Being exposed", closed=True)] = ()

    removable: ClassVar[bool] = True
    felt: ClassVar[bool] = True

    def signs(self, level: int) -> str:
        signs = (
            level >= TELL and self.tell,
            level >= PULL and f"Drawn to {self.name}",
            level >= PULL and self.pull,
            level >= MARKED and self.mark,
        )
        return " · ".join(sign for sign in signs if sign)

    def can_reach(self, who: Person) -> bool:
        lift = self.corruption if self.ki else 0
        return not self.sealed and who.corruption < CLAIMED and who.klotho < 10 + lift


def shift(ctx: Context, who: Person, level: int, at: int, by: Locus | None = None) -> None:
    """Move the track, as of a time on the clock. BE-85: `by` becomes their locus."""
    who = ctx.now(who)
    hold, was = who.hold, who.hold.level
    if was >= PULL > level:
        weeks = max(1, -((hold.pulled_since - at) // DAY))
        if at + weeks * WEEK > time_now(ctx):
            LINGERING.give(ctx, who, seconds=weeks * WEEK, since=at)
    hold = hold.having(
        level=level,
        locus=by.id if by else hold.locus,
        away_since=at if by or not TELL <= was <= PULL else hold.away_since,
        pulled_since=at if was < PULL <= level else hold.pulled_since,
        known=hold.known or level >= PULL,
    )
    locus = ctx.find(Locus, hold.locus)
    signs = locus.signs(level) if locus else who.signs if level else ""
    ctx.set(who, corruption=level, signs=signs, hold=hold if level else Hold())


def take_stock(ctx: Context) -> None:
    """Set the timers of any track that has been corrected by hand."""
    for who in ctx.all(Person):
        if not who.foe and who.corruption != who.hold.level:
            shift(ctx, who, who.corruption, time_now(ctx))


def lower(
    ctx: Context, who: Person, level: int, why: str, rule: str, at: int | None = None
) -> None:
    who = ctx.now(who)
    headline = f"{who.name}: {CORRUPTION[level]}" if level else f"{who.name} is clear"
    ctx.tell(why, headline=headline, rule=rule, audience=who.audience_of("corruption"))
    shift(ctx, who, level, time_now(ctx) if at is None else at)


@question
def locus_infuses(ctx: Context, locus: Locus, dice: Tally, useful: int) -> WhichDice:
    return WhichDice(
        GM,
        f"Does {locus.name} infuse?",
        (dice,),
        ("needs_Ki",),
        up_to=min(locus.ki, useful),
        verb="Infuse",
        decline="Spend no Ki",
        detail=f"1 Ki a die adds its Corruption, {locus.corruption}.",
        rule="BE-84",
        audience=GM,
        wants="either",
    )


def expose(ctx: Context, who: Person, locus: Locus, at: int) -> None:
    """BE-83, BE-84."""
    dice = ctx.tally(wall_die(who.klotho, locus.corruption if locus.ki else 0), locus.dice, GM)
    text = f"Exposure to {locus.name}, against {who.name}’s Klotho {who.klotho}."
    ctx.tell(text, headline=so_many_through(dice.through), rule="BE-83", audience=GM)
    over, most = dice.through, min(CLAIMED - who.corruption, 5 if locus.rare else 1)
    if (useful := min(dice.needs_Ki, most - over)) > 0:
        (infused,) = locus_infuses(ctx, locus, dice, useful)
        ctx.add(locus, ki=-infused.size)
        over += infused.size
    who = ctx.now(who)
    if (level := min(CLAIMED, who.corruption + min(over, most))) > who.corruption:
        after = who.having(corruption=level)
        ctx.tell(
            locus.signs(level),
            headline=f"{who.name}: {CORRUPTION[level]}",
            tone="bad",
            rule="BE-R19",
            audience=after.audience_of("corruption"),
        )
        shift(ctx, who, level, at, locus)
    elif who.hold.locus == locus.id:
        ctx.set(who, hold=who.hold.having(away_since=at))


@action("", by="rules", audience=GM)
def exposure(ctx: Context, me: Person, *, locus: Annotated[Locus, Target("Locus", Locus)]) -> None:
    expose(ctx, me, locus, time_now(ctx))


def _exposures(world: Reader, who: Person) -> list[tuple[int, Locus, Near]]:
    """Each locus that they are near, with when it next rolls."""
    return [
        (near.since + PERIODS[locus.schedule], locus, near)
        for locus in world.all(Locus)
        if locus.schedule in PERIODS and not locus.sealed and (near := keyed(locus.near, who.id))
    ]


def _fades_at(world: Reader, who: Person) -> int | None:
    """BE-86, BE-R19: time away works only on a Tell or a Pull."""
    own = world.find(Locus, who.hold.locus)
    if not TELL <= who.corruption <= PULL or (own and not own.sealed and keyed(own.near, who.id)):
        return None
    return who.hold.away_since + DAY


def _rolled_at(ctx: Context, locus: Locus, near: Near, at: int) -> None:
    change_item(ctx, locus, "near", near, lambda now: now.having(since=at))


@action("", by="rules", audience=GM)
def time_tells(ctx: Context, me: Person) -> None:
    """Whatever has fallen due, oldest first."""
    now = time_now(ctx)
    for _ in range(MOST_EXPOSURES):
        me = ctx.now(me)
        due = [each for each in _exposures(ctx, me) if each[0] <= now and each[1].can_reach(me)]
        at, locus, near = min(due, key=lambda each: each[0]) if due else (now + 1, None, None)
        if (fades := _fades_at(ctx, me)) is not None and fades < at:
            lower(ctx, me, me.corruption - 1, "A day away.", "BE-86", fades)
            if (me := ctx.now(me)).corruption:
                ctx.set(me, hold=me.hold.having(away_since=fades))
        elif locus and near:
            _rolled_at(ctx, locus, near, at)
            expose(ctx, me, locus, at)
        else:
            break
    else:
        text = f"That is {MOST_EXPOSURES} exposures for {me.name}; any more are left to you."
        ctx.tell(text, rule="BE-83", audience=GM)
    for at, locus, near in _exposures(ctx, me):
        if at <= now:
            _rolled_at(ctx, locus, near, now - (now - at) % PERIODS[locus.schedule])


def catch_up(ctx: Context) -> None:
    now = time_now(ctx)
    for who in ctx.present(Person):
        times = [_fades_at(ctx, who), *(at for at, *_ in _exposures(ctx, who))]
        if not who.foe and any(at is not None and at <= now for at in times):
            ctx.start(time_tells, who)
