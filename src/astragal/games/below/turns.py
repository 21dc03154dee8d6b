"""Who can act, when in a round they do, and what an action costs."""

from astragal.games.below.conditions import (
    NEXT_TURN,
    SHATTERED,
    STAGGERED,
    THIS_TURN,
    UNCONSCIOUS,
)
from astragal.games.below.sheet import Fighter
from astragal.rules import (
    Context,
    Reader,
    Record,
    counted,
    end_of,
    mark_turn,
    this_round,
)

FAST, NORMAL, SLOW = range(3)
BRACKETS = ("Fast", "Normal", "Slow")
DECLARING, ACTING, ENDING = "Declaring", "", "Ending"


class Place(Record, tag="place/1", frozen=True, kw_only=True):
    """Someone's part in a fight. `order` holds for all of it, and the rest for one round."""

    order: tuple[int, ...] = ()
    declared: int = NORMAL
    bumps: int = 0
    distracted: bool = False
    begun: bool = False
    used: int = 0
    round: int = 0

    @property
    def occasion(self) -> object:
        return self.round

    @property
    def initiative(self) -> int:
        return -self.order[0]

    def staggered(self, who: Fighter) -> bool:
        """Being Staggered partway through a turn tells on the next one."""
        return any(not self.begun or case.ends == THIS_TURN for case in STAGGERED.cases(who))

    def bracket(self, who: Fighter) -> int:
        """BE-60, BE-63, BE-71."""
        bracket = self.declared - self.bumps
        if self.distracted:
            bracket = min(bracket, NORMAL)
        return min(SLOW, bracket + self.staggered(who))

    def actions(self, who: Fighter) -> int:
        """BE-59, BE-R15: what was declared sets this, and a bump does not change it."""
        return 2 if self.declared == NORMAL and not self.staggered(who) else 1

    def empowered(self, who: Fighter) -> bool:
        return self.declared == SLOW and not (self.distracted or self.staggered(who))

    def cannot_pay(self, who: Fighter, cost: str) -> str | None:
        if cost == "slow" and not self.empowered(who):
            return "That is an empowered action; it takes a Slow bracket that nothing has spoiled."
        if cost == "both" and self.actions(who) - self.used < 2:
            return "That takes both actions of a Normal bracket."
        if cost == "normal" and self.declared == FAST and not self.staggered(who):
            return "That takes a Normal action, and a Fast bracket has none."
        return None

    def paying(self, cost: str) -> "Place":
        return self.having(used=self.used + {"free": 0, "both": 2}.get(cost, 1))

    def is_spent(self, who: Fighter) -> bool:
        return self.used >= self.actions(who)


def place_id(world: Reader, who: Record) -> str:
    return f"place-{world.scene}-{who.id}"


def place_of(world: Reader, who: Fighter) -> Place | None:
    return world.find(Place, place_id(world, who)) if this_round(world) else None


def open_turn(world: Reader, who: Fighter) -> Place | None:
    """Their place, if the brackets are known and their turn is not over."""
    fight = this_round(world)
    turn = fight.turn_of(who) if fight and fight.phase == ACTING else None
    return place_of(world, who) if turn and not turn.done else None


def is_empowered(world: Reader, who: Fighter) -> bool:
    place = open_turn(world, who)
    return place is not None and place.empowered(who)


def can_be_fast(who: Fighter) -> bool:
    return who.exhausted < 3 and not who.is_cut("fast")


def seat(ctx: Context, who: Fighter) -> None:
    """BE-58: put them on the board by bracket, then by Initiative."""
    if place := open_turn(ctx, who := ctx.now(who)):
        left = counted(max(1, place.actions(who) - place.used), "action")
        note = f"Initiative {place.initiative} · {'empowered' if place.empowered(who) else left}"
        bracket = place.bracket(who)
        mark_turn(ctx, who, rank=(bracket, *place.order), group=BRACKETS[bracket], note=note)


def helpless(_: object, who: Fighter) -> str | None:
    states = (state for state in (UNCONSCIOUS, SHATTERED) if state.id in who.states)
    return next((f"{who.name} is {state.name}." for state in states), None)


def cannot_pay(world: Reader, who: Fighter, cost: str = "one") -> str | None:
    """`cost` is one of `COSTS`, or "normal" (BE-77). Outside a fight there is time for anything."""
    fight, place = this_round(world), place_of(world, who)
    if (reason := helpless(world, who)) or not (fight and place) or cost == "free":
        return reason
    if fight.phase == DECLARING:
        return "Everyone declares a bracket first."
    if not open_turn(world, who):
        return f"{who.name}’s turn is over for this round."
    return place.cannot_pay(who, cost)


def cannot_act(world: Reader, who: Fighter) -> str | None:
    return cannot_pay(world, who)


def not_in_a_fight(world: Reader, who: Fighter) -> str | None:
    return "There is no time for that in a fight." if place_of(world, who) else helpless(world, who)


def turn_begun(who: Fighter) -> Fighter:
    effects = (e.having(ends=THIS_TURN) if e.ends == NEXT_TURN else e for e in who.effects)
    return who.having(effects=tuple(effects))


def _begin_turn(ctx: Context, who: Fighter, place: Place) -> None:
    if not place.begun:
        ctx.set(place, begun=True)
        ctx.change(who, turn_begun)


def end_turn(ctx: Context, who: Fighter, doing: str = "") -> None:
    if place := open_turn(ctx, who):
        _begin_turn(ctx, who, place)
        mark_turn(ctx, who, done=True, note=doing)
        end_of(ctx, THIS_TURN, who)


def spend(ctx: Context, who: Fighter, doing: str, cost: str = "one") -> None:
    """Weigh a roll before this, since the last action ends the turn and what lasts until then.
    It refuses nothing, so that an action that has waited on a question can still be finished."""
    if cost == "free" or not (place := open_turn(ctx, who)):
        return
    _begin_turn(ctx, who, place)
    place = ctx.change(place, lambda now: now.paying(cost))
    if place.is_spent(ctx.now(who)):
        end_turn(ctx, who, doing)
    else:
        seat(ctx, who)
