"""Picking from a move's options, and what each kind of option does."""

from astragal.games.moons.boxes import Pick, box_of
from astragal.games.moons.conditions import clear_one_that_fits, conditions_of
from astragal.games.moons.harm import can_heal, cost_in_harm, heal, suffer
from astragal.games.moons.moments import MENU, Attempt, Blow, Menu
from astragal.games.moons.sheet import Changed
from astragal.games.moons.tide import calm, can_calm, mark_tide
from astragal.rules import GM, Context, OneOf, Option, Outcome, Reader, SomeOf, question

COSTS = ("harm", "price", "tide")


def menu_of(world: Reader, me: Changed, attempt: Attempt, result: Outcome) -> Menu:
    box = box_of(world, attempt.move)
    offered = tuple(pick for pick in box.options if result.key in pick.on)
    return MENU(me, Menu(offered + attempt.extras, box.picks(result.key)), attempt.move, result)


def is_open(pick: Pick, attempt: Attempt, bearer: Changed, beneficiary: Changed) -> bool:
    """A cost must be payable (MO-52), and a benefit must do something."""
    match pick.effect:
        case barred if barred in attempt.barred or pick.key in attempt.barred:
            return False
        case "tide":
            return bearer.tide_moves
        case "heal":
            return can_heal(beneficiary)
        case "calm":
            return can_calm(beneficiary)
        case "ease":
            return bool(conditions_of(beneficiary))
    return True


@question
def move_options(
    ctx: Context,
    bearer: Changed,
    beneficiary: Changed,
    attempt: Attempt,
    result: Outcome,
    menu: Menu,
) -> SomeOf[Pick]:
    box = box_of(ctx, attempt.move)
    return SomeOf(
        GM if result.key in box.world_picks else beneficiary,
        box.prompt,
        [
            Option(p.key, p.name, p)
            for p in menu.options
            if is_open(p, attempt, bearer, beneficiary)
        ],
        menu.picks,
        menu.picks,
        None,
        detail=f"Pick {menu.picks}.",
        rule=box.rule,
        wants="either",
    )


@question
def move_option(
    ctx: Context,
    bearer: Changed,
    beneficiary: Changed,
    attempt: Attempt,
    result: Outcome,
    menu: Menu,
) -> OneOf[tuple[Pick, ...]]:
    """One pick takes one tap."""
    several = move_options.build(ctx, bearer, beneficiary, attempt, result, menu)
    assert isinstance(several, SomeOf)
    options = [Option[tuple[Pick, ...]](o.key, o.label, (o.value,)) for o in several.options]
    free = (o.key for o in several.options if o.value.effect == "nothing" and not attempt.grave)
    return OneOf(
        several.to,
        several.prompt,
        options or [Option("none", "Nothing", ())],
        next(free, None),
        rule=several.rule,
        wants="either",
    )


def choose(
    ctx: Context, me: Changed, bearer: Changed, attempt: Attempt, result: Outcome
) -> tuple[str, ...]:
    """Costs land on the `bearer`. Gives the keys of the options picked."""
    menu = menu_of(ctx, ctx.now(me), attempt, result)
    return _pick_from(ctx, menu, bearer, attempt.beneficiary or me, attempt, result)


def _pick_from(
    ctx: Context,
    menu: Menu,
    bearer: Changed,
    beneficiary: Changed,
    attempt: Attempt,
    result: Outcome,
) -> tuple[str, ...]:
    """A pick that finds no condition to clear is made again, from the options left."""
    if not (menu.picks and menu.options):
        return ()
    ask = move_option if menu.picks == 1 else move_options
    picks = ask(ctx, bearer, beneficiary, attempt, result, menu)
    kept: tuple[str, ...] = ()
    for pick in picks:
        if pick.effect == "ease" and not clear_one_that_fits(ctx, beneficiary):
            continue
        ctx.tell(pick.name if pick.name[-1:] in ".?!" else f"{pick.name}.")
        _apply(ctx, pick, attempt, bearer if pick.effect in COSTS else beneficiary)
        kept += (pick.key,)
    if unused := len(picks) - len(kept):
        left = Menu(tuple(pick for pick in menu.options if pick not in picks), unused)
        kept += _pick_from(ctx, left, bearer, beneficiary, attempt, result)
    return kept


def _apply(ctx: Context, pick: Pick, attempt: Attempt, who: Changed) -> None:
    match pick.effect:
        case "harm":
            suffer(ctx, who, cost_in_harm(1, f"the cost of {attempt.name}", attempt.move))
        case "price":
            suffer(ctx, who, Blow(1, f"the price of {attempt.name}", ("price",)))
        case "tide":
            mark_tide(ctx, who)
        case "heal":
            heal(ctx, who)
        case "calm":
            calm(ctx, who)
