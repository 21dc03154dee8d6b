"""The roll behind every move: its modifiers, then the dice, Claims and Tide."""

from typing import Annotated

from astragal.games.moons.boxes import box_of
from astragal.games.moons.conditions import troubles
from astragal.games.moons.leaning import (
    KEEP,
    Lean,
    Reach,
    Standing,
    lean_on,
    lean_option,
    players_lean,
    players_reach,
    tell_total,
    usable_claims,
    who_could_lean,
)
from astragal.games.moons.moments import EDGES, REROLLS, RIDING, Attempt, Faces
from astragal.games.moons.results import RESULTS
from astragal.games.moons.sheet import BROKEN, FORMS, STATS, Changed, MoonsRulings
from astragal.rules import (
    GM,
    Context,
    Die,
    Modifier,
    Number,
    OneOf,
    Option,
    Outcome,
    Reader,
    action,
    question,
    signed,
    step,
)

D6 = Die(6)


def is_wounded(world: Reader, me: Changed) -> bool:
    return me.severity(world.rulings(MoonsRulings)) == "Wounded"


def modifiers(world: Reader, me: Changed, attempt: Attempt) -> list[Modifier]:
    """MO-07, MO-08, MO-21, MO-28."""
    found = []
    if (stat := attempt.stat) in STATS:
        found.append(Modifier(STATS[stat], getattr(me, stat), "your stat"))
    if form := me.form_modifier(stat):
        found.append(Modifier(FORMS[me.form], form, "your form"))
    found += attempt.bonuses
    for edge in EDGES(me, (), attempt.move):
        if edge.amount and (edge.certain or edge.key in attempt.using):
            found.append(Modifier(edge.label, edge.amount, "your move"))
    if attempt.flank:
        found.append(Modifier("Flanked", +1, f"by {attempt.flank.name}"))
    if attempt.advantage:
        found.append(Modifier("Advantage", +1, "circumstance"))
    if attempt.obstacle:
        found.append(Modifier("Obstacle", -attempt.obstacle, "circumstance"))
    if attempt.condition and (names := troubles(me)):
        shared = bool(attempt.obstacle)
        note = "dropped: only one penalty counts" if shared else "condition"
        found.append(Modifier(", ".join(names), -1, note, dropped=shared))
    if me.harm >= BROKEN:
        found.append(Modifier("Broken", -1, "on every roll"))
    elif attempt.wounded and is_wounded(world, me):
        found.append(Modifier("Wounded", -1, "the injury interferes"))
    return found


def dice_for(modifier: int) -> str:
    return f"2d6 {'−' if modifier < 0 else '+'} {abs(modifier)}"


def rerolls(me: Changed, faces: Faces, roll: Standing, reach: Reach) -> list[Faces]:
    """MO-22, MO-R12: the rerolls that are legal and could better the result, alone, with a
    helping Claim or against a hindering one."""
    if not (faces and me.tide_moves):
        return []
    now = reach.prospects(roll)
    return [
        dice
        for dice in REROLLS(me, tuple([(face,) for face in sorted(set(faces))]), faces)
        if reach.prospects(roll, 6 * len(dice) - sum(dice)) != now
    ]


@question.passing(())
def ride_the_tide(ctx: Context, me: Changed, faces: Faces, roll: Standing) -> OneOf[Faces]:
    options: list[Option[Faces]] = [
        Option(f"reroll_{dice[0]}", f"Reroll the {dice[0]}", dice)
        if len(dice) == 1
        else Option("reroll_both", "Reroll both", dice)
        for dice in rerolls(me, faces, roll, players_reach(ctx, roll))
    ]
    keep = Option[Faces]("keep", "Keep the roll", ())
    detail = box_of(ctx, "ride").text if options else ""
    return OneOf(me, "Ride the Tide?", [*options, keep], "keep", detail=detail, rule="MO-R12")


def lean_could_matter(me: Changed, faces: Faces, roll: Standing, reach: Reach, amount: int) -> bool:
    """Whether it changes the result now, or after a Ride on these faces or a player's Claim."""
    leaned = roll.leaned_on(amount)
    if reach.prospects(roll) != reach.prospects(leaned):
        return True
    swings = {
        new - sum(dice)
        for dice in (*rerolls(me, faces, roll, reach), *rerolls(me, faces, leaned, reach))
        for new in range(len(dice), 6 * len(dice) + 1)
    }
    return any(reach.prospects(roll, swing) != reach.prospects(leaned, swing) for swing in swings)


def _is_open(roll: Standing, reach: Reach, amount: int) -> bool:
    """A second Claim works against the first, so it is only worth shutting the players out."""
    if roll.hindered:
        return amount > 0 and bool(reach.up)
    return amount < 0 and bool(reach.down) if roll.helped else True


@question.passing(None)
def worlds_claim(ctx: Context, me: Changed, faces: Faces, roll: Standing) -> OneOf[Lean | None]:
    claims = usable_claims(ctx, roll, worlds=True)
    reach = players_reach(ctx, roll) if claims else None
    options = [
        lean_option(ctx, claim, amount)
        for amount in (-ctx.rulings(MoonsRulings).hinder, +1)
        if reach
        and _is_open(roll, reach, amount)
        and lean_could_matter(me, faces, roll, reach, amount)
        for claim in claims
    ]
    return OneOf(GM, "Commit a Claim?", [*options, KEEP], "keep", rule="MO-09", wants="either")


def roll_move(
    ctx: Context, me: Changed, modifier: int, affects: tuple[str, ...], *, may_ride: bool = True
) -> Outcome:
    before = Standing(me.id, affects, modifier)
    return _throw(ctx, me, before, who_could_lean(ctx, before), may_ride)


@step
def _throw(
    ctx: Context, me: Changed, before: Standing, spenders: tuple[Changed, ...], may_ride: bool
) -> Outcome:
    """MO-09: the dice, the World's Claims, then the Ride, then the players' Claims."""
    faces = ctx.roll(D6, 2)
    roll = before.plus(sum(faces))
    if ctx.telling:
        text = f"{sum(faces)} on the dice, {signed(before.total)} from modifiers."
        tell_total(ctx, text, roll, "MO-05")

    while not (roll.helped and roll.hindered) and (
        lean := worlds_claim(ctx, me, faces if may_ride else (), roll)
    ):
        roll = lean_on(ctx, roll, lean)

    if may_ride and (old := ride_the_tide(ctx, me, faces, roll)):
        shown = (old, () if len(old) == 2 else (sum(faces) - old[0],)) if ctx.telling else None
        return _ride(ctx, me, roll.plus(-sum(old)), len(old), spenders, shown)
    return players_lean(ctx, me, roll, spenders)


@step
def _ride(
    ctx: Context,
    me: Changed,
    rest: Standing,
    dice: int,
    spenders: tuple[Changed, ...],
    shown: tuple[Faces, Faces] | None,
) -> Outcome:
    """`rest` is the roll without the dice that are rerolled. `shown` are those, and the others."""
    new = ctx.roll(D6, dice)
    roll = rest.plus(sum(new))
    if shown:
        text = f"{me.name} Rides the Tide, rerolling the {' and the '.join(map(str, shown[0]))}."
        tell_total(ctx, text, roll, "MO-22", D6.showing(shown[1] + new))
    _mark_tide(ctx, me)
    return players_lean(ctx, me, roll, spenders)


@step
def _mark_tide(ctx: Context, me: Changed) -> None:
    ctx.add(me, tide=RIDING(ctx, ctx.now(me), 1))


@action("Move", "2d6 plus a modifier.", id="move", rules=("MO-05",), outcomes=RESULTS)
def plain_move(
    ctx: Context, me: Changed, *, modifier: Annotated[int, Number("Modifier", -20, 20)] = 0
) -> None:
    ctx.settle(roll_move(ctx, me, modifier, (me.id,)).key)
