"""A simulated run of moves, and who goes Red in it."""

from typing import Annotated, Any, ClassVar, TypeVar, cast

from astragal.games.moons.basic_moves import act_under_pressure
from astragal.games.moons.declaring import is_dying
from astragal.games.moons.harm import OWES
from astragal.games.moons.ledger import Claim
from astragal.games.moons.moments import Attempt, Faces
from astragal.games.moons.playbooks.callisto import refuse_the_red
from astragal.games.moons.results import MISS, result_of
from astragal.games.moons.riding import ride_the_tide
from astragal.games.moons.rolling import modifiers
from astragal.games.moons.sheet import BROKEN, STATS, Changed
from astragal.games.moons.world_moves import world_move
from astragal.rules import (
    FALLEN,
    Asking,
    Context,
    Field,
    Moves,
    Outcome,
    Reader,
    SoFar,
    Tactics,
    counted,
    first_round,
    read_round,
    step,
    then,
    this_round,
    total_of,
)

T = TypeVar("T")

SOMEONE_RED = Outcome("red", "Someone goes Red", 0, "bad")
NO_ONE_RED = Outcome("calm", "No one goes Red", 1, "good")
GOES_RED = "Red"
ROLLED = {"best": "Their best stat", **STATS}
RIDES = {
    "never": "Never",
    "careful": "On a miss, but not into the last box",
    "miss": "On any miss",
    "always": "Whenever it could help",
}
RISES = {
    "never": "Never",
    "some": "On one miss in three",
    "miss": "On every miss",
    "always": "On every miss and costly hit",
}


class MoonsTactics(Tactics, frozen=True, kw_only=True):
    """No one's moves bear on another's, so each makes all of theirs in turn as the run begins:
    the states then add up, where side by side they would multiply. The rounds only count off the
    moves until the first Red. So one run gives each one's chance, anyone's, and how soon."""

    moves: Annotated[int, Field("Moves each", 1, 50)] = 10
    stat: Annotated[str, Field("They roll", choices=ROLLED)] = "best"
    ride: Annotated[str, Field("They Ride the Tide", choices=RIDES)] = "miss"
    rise: Annotated[str, Field("The World marks Tide", choices=RISES)] = "some"

    label: ClassVar[str] = "Test a run of moves"
    outcomes: ClassVar[tuple[Outcome, ...]] = (SOMEONE_RED, NO_ONE_RED)
    needs_foes: ClassVar[bool] = False
    round_name: ClassVar[str] = "move"

    @property
    def most_rounds(self) -> int:
        return self.moves

    def stated(self) -> list[str]:
        stat = STATS.get(self.stat, "their best stat")
        return [
            f"Each makes {counted(self.moves, 'move')}, or stops on going Red: Act Under Pressure "
            f"with {stat}, from the form, Tide and harm that they have now.",
            f"They Ride the Tide {RIDES[self.ride].lower()}."
            if self.ride != "never"
            else "No one Rides the Tide.",
            f"The World marks 1 Tide {RISES[self.rise].lower()}, and does no harm."
            if self.rise != "never"
            else "The World marks no Tide, and does no harm.",
            "Anyone with Still Standing holds the Red in, unless that would leave them Broken.",
            "No one spends a Claim, takes a flank or clears Tide.",
        ]

    def begin(self, ctx: Context) -> Moves:
        _gather(ctx, self.party)
        return [then(_go_on, self, self.party, 0, None)]

    def round(self, ctx: Context) -> Moves:
        return [then(_count_off)] if this_round(ctx) else None

    def fallen(self, world: Reader, who: str) -> str:
        me = world.find(Changed, who)
        if me is None:
            return "Does not roll"
        if me.status in FALLEN:
            return me.status.title()
        if me.red:
            return "Red already" if me.status == "away" else GOES_RED
        return "Dying" if is_dying(me) else ""

    def verdict(self, world: Reader) -> Outcome | None:
        if this_round(world) or GOES_RED not in [self.fallen(world, id) for id in self.party]:
            return None
        return SOMEONE_RED

    def answer(self, ctx: Context, asking: Asking[T]) -> T:
        if asking.build is ride_the_tide.build:
            offered = cast(list[Faces], asking.question(ctx).values())
            return cast(T, self._reroll(ctx.now(asking.args[0]), asking.args[2], offered))
        if asking.build is refuse_the_red.build:
            return cast(T, ctx.now(asking.args[0]).harm + 1 < BROKEN)
        return super().answer(ctx, asking)

    def _reroll(self, me: Changed, roll: SoFar, offered: list[Faces]) -> Faces:
        """The dice that gain most on average."""
        missed = result_of(roll.total) is MISS
        careful = missed and me.tide + 1 < me.tide_boxes
        if not {"never": False, "careful": careful, "miss": missed, "always": True}[self.ride]:
            return ()
        return max(filter(None, offered), key=lambda dice: 3.5 * len(dice) - sum(dice), default=())


@step
def _gather(ctx: Context, party: tuple[str, ...]) -> None:
    for claim in ctx.all(Claim):
        ctx.remove(claim)
    for id in party:
        if (me := ctx.find(Changed, id)) and me.status not in FALLEN:
            ctx.set(me, status="away" if me.red else "present")


def _go_on(
    ctx: Context, tactics: MoonsTactics, party: tuple[str, ...], made: int, soonest: int | None
) -> Moves:
    """The first of `party` has `made` so many moves. `soonest` is the earliest Red so far."""
    if not party:
        if soonest:
            ctx.set(first_round(ctx, ()), number=soonest)
        return None
    fallen = tactics.fallen(ctx, party[0])
    if not fallen and made < tactics.moves:
        return [then(_move, tactics, party[0]), then(_go_on, tactics, party, made + 1, soonest)]
    if made:
        _forget(ctx, party[0])
    if fallen == GOES_RED:
        soonest = min(made, soonest or made)
    return [then(_go_on, tactics, party[1:], 0, soonest)]


@step
def _move(ctx: Context, tactics: MoonsTactics, id: str) -> None:
    me = ctx.read(Changed, id)
    stat = _best_stat(ctx, me) if tactics.stat == "best" else tactics.stat
    plain: dict[str, Any] = {n: each.default for n, each in act_under_pressure.parameters.items()}
    ctx.start(act_under_pressure, me, **plain | {"stat": stat})
    for owed in () if tactics.fallen(ctx, id) else OWES.cases(ctx.now(me)):
        if _tide_rises(ctx, tactics.rise, owed.on == "hard"):
            ctx.start(world_move, who=id, cost="tide")
    # Neither bears on the Red, and both would keep equal states apart.
    ctx.set(OWES.end(ctx, me), xp=0, advances=0, earned=0)


def _best_stat(world: Reader, me: Changed) -> str:
    move = act_under_pressure.id
    return max(STATS, key=lambda stat: total_of(modifiers(world, me, Attempt(move, stat=stat))))


def _tide_rises(ctx: Context, rise: str, missed: bool) -> bool:
    if rise == "some":
        return missed and ctx.total("1d3") == 1
    return rise == "always" or (rise == "miss" and missed)


@step
def _forget(ctx: Context, id: str) -> None:
    """All but how their run ended."""
    me = ctx.read(Changed, id)
    harm = me.harm if is_dying(me) else 0
    ctx.change(me, lambda now: Changed(id=id, status=now.status, red=now.red, harm=harm))


@step
def _count_off(ctx: Context) -> None:
    left = read_round(ctx)
    if left.number > 1:
        ctx.add(left, number=-1)
    else:
        ctx.remove(left)
