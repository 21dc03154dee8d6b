"""W5-26: holds."""

from typing import Annotated

from astragal.games.w5.attacks import FIGHT, Side, engage, land
from astragal.games.w5.contests import clash, half_for_them, square_up
from astragal.games.w5.defenses import arms, face_off, show_arms
from astragal.games.w5.inputs import (
    Bonus,
    Extra,
    Half,
    Harmful,
    Opponent,
    Specialty,
    TheirExtra,
    TheirHalf,
)
from astragal.games.w5.items import UNARMED, Weapon
from astragal.games.w5.pools import Approach
from astragal.games.w5.sheet import Fighter
from astragal.games.w5.turns import (
    HELD,
    cannot_act,
    cannot_begin,
    count_for,
    for_the_turn,
    holder_of,
    note,
    take_turn,
    this_turn,
)
from astragal.rules import (
    Context,
    Offer,
    OneOf,
    Option,
    Outcome,
    Reader,
    Refusal,
    Target,
    action,
    end_effects,
    keyed,
    question,
    this_round,
)

GRAPPLE = UNARMED.having(id="grapple", name="Grapple")
SEIZED = note("seized", "Has been taken hold of this turn", "W5-26")
NO_HOLD = Outcome("no_hold", "No hold", 0, "bad")
HOLDS = Outcome("holds", "Takes hold", 1, "good")
LOSES = Outcome("loses", "Loses the struggle", 0, "bad")
WINS = Outcome("wins", "Wins the struggle", 1, "good")


@action(
    "Grapple",
    "Strength + Brawl. More successes hold them, and do no damage.",
    rules=("W5-26", "W5-R4"),
    outcomes=(NO_HOLD, HOLDS),
    unavailable=cannot_act,
    icon="hand",
    group=FIGHT,
)
def grapple(
    ctx: Context,
    me: Fighter,
    *,
    target: Opponent,
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    half: Half = False,
    bonus: Bonus = 0,
    their_extra: TheirExtra = 0,
    their_half: TheirHalf = False,
) -> None:
    approach = Approach("strength", "brawl", specialty, harmful, (), extra, bonus)
    actor, opponent = engage(
        ctx, me, GRAPPLE, approach, target, "limited", 0, half, their_extra, their_half
    )
    fought = clash(ctx, actor.hand, opponent.hand)
    lead = fought.lead
    result = HOLDS if lead > 0 else NO_HOLD
    fought.tell(ctx, (actor.hand, opponent.hand), result, "W5-26")
    ctx.settle(result.key)
    if lead:
        count_for(ctx, me if lead > 0 else target, "won")
    if lead > 0:
        HELD.give(ctx, HELD.end(ctx, target), name=f"Held by {me.name}", on=me.id, ends="conflict")
        for_the_turn(ctx, SEIZED, target)
    elif lead < 0:
        land(ctx, opponent, me, -lead)


def _holds(one: Fighter, other: Fighter) -> bool:
    """A hold that ends with this turn has been broken."""
    return any(hold.on == one.id and hold.ends != "turn" for hold in HELD.cases(other))


def _struggles(world: Reader, me: Fighter) -> list[Offer]:
    return [
        Offer(f"Keep hold of {who.name}" if _holds(me, who) else "Break free", {"against": who.id})
        for who in world.present(Fighter)
        if (_holds(me, who) and not this_turn(world, SEIZED, who))
        or (_holds(who, me) and holder_of(world, me) and not this_turn(world, SEIZED, me))
    ]


def _close_arms(world: Reader, who: Fighter) -> list[Weapon]:
    return [weapon for weapon in arms(world, who) if weapon.skill == "brawl"]


@question.passing("")
def press_the_hold(ctx: Context, holder: Fighter) -> OneOf[str]:
    options = [
        Option(w.key, f"Hurt them: {w.name}", w.key, w.summary) for w in _close_arms(ctx, holder)
    ]
    options.append(Option("just hold", "Just hold them", ""))
    prompt = f"What does {holder.name} do with the hold?"
    return OneOf(holder, prompt, options, "just hold", rule="W5-26", wants="either")


@action(
    "Struggle",
    "Strength + Brawl for both. A tie keeps the hold.",
    rules=("W5-26", "W5-R4"),
    outcomes=(LOSES, WINS),
    offers=_struggles,
    unavailable=cannot_begin,
    icon="hand",
)
def struggle(
    ctx: Context,
    me: Fighter,
    *,
    against: Annotated[
        Fighter, Target("Against", Fighter, lambda who, me: _holds(me, who) or _holds(who, me))
    ],
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    half: Half = False,
    bonus: Bonus = 0,
    their_extra: TheirExtra = 0,
    their_half: TheirHalf = False,
) -> None:
    holding = _holds(me, against)
    holder, held = (me, against) if holding else (against, me)
    if this_turn(ctx, SEIZED, held):
        raise Refusal(
            f"The struggle comes next turn; until then {held.name} can attack the holder."
        )
    only_holds = cannot_begin(ctx, holder)
    for who, other in ((me, against), (against, me)):
        take_turn(ctx, who, f"Struggles with {other.name}")
    face_off(ctx, me, against, close=True)
    ours = Approach("strength", "brawl", specialty, harmful, (), extra, bonus)
    theirs = Approach("strength", "brawl", extra=their_extra)
    hand, opposing = square_up(ctx, me, ours, against, theirs, half, "Struggle")
    opposing = half_for_them(ctx, me, opposing, their_half)
    lead = clash(ctx, hand, opposing).lead * (1 if holding else -1)
    kept = lead >= 0
    result = WINS if kept == holding else LOSES
    headline = f"{holder.name} keeps hold" if kept else f"{held.name} breaks free"
    ctx.tell(headline=headline, tone=result.tone, rule="W5-26")
    ctx.settle(result.key)
    count_for(ctx, holder if kept else held, "won")
    if not kept and this_round(ctx):
        HELD.give(ctx, held, name="Breaking free", on=holder.id, ends="turn")
    elif not kept:
        HELD.end(ctx, held)
    elif lead > 0 and not only_holds and (key := press_the_hold(ctx, show_arms(ctx, holder))):
        weapon = keyed(arms(ctx, ctx.now(holder)), key)
        land(
            ctx, Side.armed(hand if holding else opposing, weapon), held, lead - opposing.undefended
        )


@action(
    "Let go",
    "It takes no action.",
    rules=("W5-26",),
    offers=lambda world, me: [
        Offer(f"Let {who.name} go", {"who": who.id})
        for who in world.present(Fighter)
        if _holds(me, who)
    ],
    icon="hand",
    group=FIGHT,
)
def let_go(
    ctx: Context,
    me: Fighter,
    *,
    who: Annotated[Fighter, Target("Who", Fighter, lambda who, me: _holds(me, who))],
) -> None:
    ctx.tell(f"{me.name} lets {who.name} go.", rule="W5-26")
    end_effects(ctx, who, lambda effect: effect.kind == HELD.id)
