"""How a simulated fight goes."""

from typing import Annotated, TypeVar, cast

from astragal.games.mommyship.attacks import STOPPED, goes_ahead, hit_from, use_up
from astragal.games.mommyship.checks import face_the_cost, throw
from astragal.games.mommyship.damage import HeldHit, Hit, land, land_held_hits
from astragal.games.mommyship.death import lift_the_cup
from astragal.games.mommyship.encounters import go_to_rolls, roll_turn_order, spring_on, start_fight
from astragal.games.mommyship.plans import Attack, Plan, Shot, fate_of, plans_for
from astragal.games.mommyship.ranges import step_up_to
from astragal.games.mommyship.sheet import Fighter, Foe
from astragal.games.mommyship.species import be_reliable
from astragal.games.mommyship.turns import (
    COMMITTING,
    IN_ORDER,
    ROLLING_AT_ONCE,
    ROUND,
    UNDER_THE_CUP,
    is_aware,
)
from astragal.rules import (
    FALLEN,
    MINUTE,
    Affected,
    Asking,
    Combat,
    Context,
    Field,
    Move,
    Moves,
    Outcome,
    Reader,
    end_of,
    mark_turn,
    next_round,
    pass_time,
    read_round,
    step,
    then,
    this_round,
)

T = TypeVar("T")

SOON = 30 * MINUTE
"""The clock stands still while nothing is due this soon, so that states can repeat."""


class MommyshipTactics(Combat, frozen=True, kw_only=True):
    surprise: Annotated[bool, Field("The crew are surprised")] = False
    strict: Annotated[bool, Field("Strict turn order")] = False

    def stated(self) -> list[str]:
        order = "Speed Checks set a strict order" if self.strict else "Everyone acts at once"
        surprise = ", after a Fear Save for surprise" if self.surprise else ""
        return [
            f"{order}{surprise}. A fight that is under way goes on from where it stands.",
            *super().stated(),
            "Everyone attacks with the weapon that promises most, reloads, and runs closer when "
            "out of range. They keep the Cover that they have, and throw no grenade at someone "
            "who is Adjacent to their own side.",
            "Anyone winded, knocked down or on fire spends a round to recover. Humans are "
            "Reliable at their first failure.",
            "The senseless are left alone until they wake. Death Saves are turned over when the "
            "fight ends; Bleeding and Lethal Injuries are not followed past that.",
            "No one gives first aid, takes a Chem or retreats, though a Coward may flee. A miss "
            "costs only its Stress, and the Warden calls for no extra Saves or Panic Checks.",
        ]

    def begin(self, ctx: Context) -> Moves:
        in_order, midway = _muster(ctx, self.everyone)
        moves = [then(_finish_round, self)] * midway
        moves += [then(_surprise, id) for id in self.party if self.surprise]
        return moves + [then(_roll_for_order)] * (self.strict and not in_order)

    def round(self, ctx: Context) -> Moves:
        return _round(ctx, self)

    def aftermath(self, world: Reader) -> Moves:
        fighters = world.read_each(Fighter, self.everyone)
        return [then(_turn_over, w.id) for w in fighters if UNDER_THE_CUP.cases(w) and w.present]

    def fallen(self, world: Reader, who: str) -> str:
        return fate_of(world.read(Fighter, who))

    def answer(self, ctx: Context, asking: Asking[T]) -> T:
        if asking.build is be_reliable.build:
            return cast(T, any(asking.question(ctx).values()))
        return super().answer(ctx, asking)


# Before the first round


@step
def _muster(ctx: Context, everyone: tuple[str, ...]) -> tuple[bool, bool]:
    """Gives whether the fight is in strict order, and whether it is midway through a round."""
    for bystander in ctx.present(Fighter):
        if bystander.id not in everyone:
            ctx.set(bystander, status="away")
    listed = [ctx.read(Fighter, id) for id in everyone]
    fighters = [ctx.change(who, _on_the_field) for who in listed if who.status not in FALLEN]
    if not this_round(ctx):
        ctx.start(start_fight, who=tuple(who.id for who in fighters))
    for who in fighters:
        mark_turn(ctx, who)
    if (fight := read_round(ctx)).phase == COMMITTING:
        ctx.start(go_to_rolls)
    return fight.phase == IN_ORDER, any(turn.done for turn in fight.turns) or bool(ctx.all(HeldHit))


def _on_the_field(who: Fighter) -> Fighter:
    """What the table has learned of a foe would only keep equal states apart."""
    who = who.having(status="present", hidden=False)
    return who.revealing("ap", "build", "combat", "instinct") if isinstance(who, Foe) else who


def _finish_round(ctx: Context, tactics: MommyshipTactics) -> Moves:
    *turns, end = _round(ctx, tactics)
    return [*turns, then(land_held_hits), end]


def _surprise(ctx: Context, id: str) -> None:
    if (me := ctx.read(Fighter, id)).present:
        spring_on(ctx, (me,))


def _roll_for_order(ctx: Context) -> None:
    ctx.start(roll_turn_order)


# A round


@step
def _round(ctx: Context, tactics: MommyshipTactics) -> tuple[Move, ...]:
    fight, everyone = read_round(ctx), tactics.everyone
    waiting = tuple(turn.id for turn in fight.order if turn.id in everyone and not turn.done)
    groups = [(id,) for id in waiting] if fight.phase == IN_ORDER else [waiting]
    return *[then(_commit, tactics, group) for group in groups], then(_end_round)


def _commit(ctx: Context, tactics: MommyshipTactics, group: tuple[str, ...]) -> Moves:
    plans = plans_for(ctx, tactics, group)
    return [then(_act, plans)] if plans else None


def _act(ctx: Context, plans: tuple[Plan, ...]) -> Moves:
    """MS-20: hits land once the last has rolled."""
    landing = []
    for plan in plans:
        if not isinstance(plan, Attack):
            ctx.start(plan.action, ctx.read(Fighter, plan.who), **dict(plan.inputs))
            continue
        shot = plan.shot
        me = shot.me
        result, hit = _roll_to_hit(ctx, shot)
        if result is STOPPED:
            _flee(ctx, ctx.now(me))
            continue
        if plan.closing_in:
            step_up_to(ctx, me, Fighter(id=plan.target))
        use_up(ctx, me, shot.weapon, shot.ranged)
        if hit:
            landing.append(then(_land, plan.target, hit))
        else:
            face_the_cost(ctx, me, shot.aim.roll, result)
    return landing


def _flee(ctx: Context, me: Fighter) -> None:
    if me.present and is_aware(me):
        ctx.set(me, status="away")


@step
def _roll_to_hit(ctx: Context, shot: Shot) -> tuple[Outcome, Hit | None]:
    me = shot.me
    if "turn" in [effect.ends for effect in me.effects]:
        end_of(ctx, "turn", me)
    if not goes_ahead(ctx, me):
        return STOPPED, None
    result = throw(ctx, me, shot.aim).result
    return result, _hit(ctx, shot, result) if result.worth else None


@step
def _hit(ctx: Context, shot: Shot, result: Outcome) -> Hit:
    return hit_from(ctx, shot.me, shot.weapon, shot.dice, shot.ranged, result, False)


def _land(ctx: Context, target: str, hit: Hit) -> None:
    if (who := ctx.read(Fighter, target)).status != "away":
        land(ctx, who, hit)


def _end_round(ctx: Context) -> None:
    pass_time(ctx, ROUND, if_due_in=SOON)
    if "round" in [effect.ends for who in ctx.all(Affected) for effect in who.effects]:
        end_of(ctx, "round")
    _clear_the_board(ctx)


@step
def _clear_the_board(ctx: Context) -> None:
    next_round(ctx, IN_ORDER if read_round(ctx).phase == IN_ORDER else ROLLING_AT_ONCE)
    ctx.set(read_round(ctx), number=1)


def _turn_over(ctx: Context, id: str) -> None:
    lift_the_cup(ctx, ctx.read(Fighter, id))
