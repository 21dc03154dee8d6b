"""Checks, and those that do something: stabilizing, traps and holding breath."""

from typing import Annotated, ClassVar

from astragal.games.d6.catalog import KINDS, USES, catalog
from astragal.games.d6.harm import go_without_breath
from astragal.games.d6.holds import begin
from astragal.games.d6.pools import STOPPED, declare, pool_of, throw_with_help
from astragal.games.d6.sheet import D6Rulings, Member, stat_names
from astragal.games.d6.standing import build_of, enter, standing, those_here
from astragal.games.d6.turns import (
    MAIN,
    carry_on,
    check_can_reach,
    is_down,
    no_main_action,
)
from astragal.rules import (
    Choice,
    Context,
    Field,
    Number,
    Offer,
    Outcome,
    Reader,
    Record,
    Refusal,
    Text,
    Toggle,
    action,
    listing,
    turn_of,
)

FAILURE = Outcome("failure", "Failure", 0, "bad")
SUCCESS = Outcome("success", "Success", 1, "good")
RESULTS = (STOPPED, FAILURE, SUCCESS)
CHECK_KINDS = {key: name for uses in USES.values() for key, name in uses.items()}

Need = Annotated[int, Number("Successes needed", 1, 100)]
Stat = Annotated[str, Choice("Stat", lambda world, _: stat_names(catalog(world)))]


class Trap(Record, tag="trap/1", frozen=True, kw_only=True):
    name: Annotated[str, Field("Name")] = "A trap"
    lethality: Annotated[int, Field("Lethality", 0, 999)] = 1

    removable: ClassVar[bool] = True


def judge(ctx: Context, rolled: int, need: int) -> bool:
    """D6-02."""
    result = SUCCESS if rolled >= need else FAILURE
    ctx.tell(f"It needed {need}.", headline=result.label, tone=result.tone, rule="D6-02")
    ctx.settle(result.key)
    return rolled >= need


def roll_check(
    ctx: Context, me: Member, title: str, stat: str, kind: str, need: int, takes_the_action: bool
) -> int:
    """Gives the successes, or 0 if there are too few."""
    pool = pool_of(ctx, me, stat, kind)
    declare(ctx, title, f"{pool.dice}d6, needing {need}", pool)
    if takes_the_action and not begin(ctx, me, f"acts ({title})", MAIN):
        ctx.settle(STOPPED.key)
        return 0
    rolled = throw_with_help(ctx, me, pool, stat, kind)
    return rolled if judge(ctx, rolled, need) else 0


def check_kind(stat: str, kind: str | None) -> None:
    if kind and kind not in USES.get(stat, {kind}):
        owner = next(name for name, uses in USES.items() if kind in uses)
        raise Refusal(f"{KINDS[kind]} is a {owner.title()} check; roll that instead.")


def _perks_kinds(world: Reader, me: Member) -> dict[str, str]:
    return {p.kind: KINDS[p.kind] for p in build_of(world, me).perks if p.kind in CHECK_KINDS}


def _check_offers(world: Reader, me: Member) -> list[Offer]:
    notes = {stat: listing(uses.values()).capitalize() for stat, uses in USES.items()}
    notes |= {own.key: own.text for own in catalog(world).stats}
    group = "Checks" if turn_of(world, me) else ""
    names = stat_names(catalog(world))
    return [Offer(name, {"stat": key}, note=notes[key], group=group) for key, name in names.items()]


@action(
    "Check",
    "One die a point. Each 5 or 6 is a success.",
    rules=("D6-01", "D6-02"),
    outcomes=RESULTS,
    offers=_check_offers,
)
def check(
    ctx: Context,
    me: Member,
    *,
    stat: Stat,
    need: Need = 1,
    kind: Annotated[str | None, Choice("A perk’s use", _perks_kinds)] = None,
) -> None:
    """Constitution only resists, so it takes no action."""
    acts = stat != "constitution"
    check_kind(stat, kind)
    if acts and (reason := no_main_action(ctx, me)):
        raise Refusal(f"{reason} Only Constitution can be rolled now.")
    roll_check(ctx, me, f"{stat_names(catalog(ctx))[stat]} check", stat, kind or "", need, acts)
    carry_on(ctx, me)


def _those_down(world: Reader, me: Member | None) -> dict[str, str]:
    return {who.id: who.name for who, theirs in those_here(world) if theirs.down}


Down = Annotated[str, Choice("Who", _those_down)]


def offers_for_the_down(label: str, world: Reader, me: Member) -> list[Offer]:
    down = _those_down(world, me)
    return [Offer(f"{label} {name}", {"who": id}) for id, name in down.items() if id != me.id]


@action(
    "Stabilize",
    "An Intelligence check brings them round with 1 HP.",
    rules=("D6-21", "D6-R1"),
    outcomes=RESULTS,
    offers=lambda world, me: offers_for_the_down("Stabilize", world, me),
    unavailable=no_main_action,
    icon="plus",
)
def stabilize(ctx: Context, me: Member, *, who: Down) -> None:
    patient, need = ctx.read(Member, who), ctx.rulings(D6Rulings).stabilize
    check_can_reach(ctx, me, patient)
    if roll_check(ctx, me, f"Stabilize {patient.name}", "intelligence", "stabilize", need, True):
        ctx.change(enter(ctx, patient), lambda now: now.having(hp=max(now.hp, 1)))
    carry_on(ctx, me)


@action(
    "Set a trap",
    "An Intelligence check. Its successes are how lethal the trap is.",
    rules=("D6-21", "D6-R14"),
    outcomes=RESULTS,
    unavailable=no_main_action,
    icon="lock",
    group="Tactics",
)
def set_trap(
    ctx: Context, me: Member, *, name: Annotated[str, Text("What", 60)] = "A trap", need: Need = 1
) -> None:
    if rolled := roll_check(ctx, me, "Set a trap", "intelligence", "traps", need, True):
        ctx.tell(f"{name} is set, with lethality {rolled}.", rule="D6-R14")
        ctx.create(Trap(scene=ctx.scene, name=name, lethality=rolled))
    carry_on(ctx, me)


def _breath_offers(world: Reader, me: Member) -> list[Offer]:
    if not standing(world, me).breath:
        return [Offer("Hold your breath", {"breathe": False})]
    more = (
        [] if turn_of(world, me) else [Offer("Hold it another turn", {"breathe": False}, group="")]
    )
    return [*more, Offer("Breathe again", {"breathe": True}, group="")]


@action(
    "Hold your breath",
    "It lasts a turn for each point of Constitution.",
    rules=("D6-20", "D6-R8"),
    offers=_breath_offers,
    unavailable=is_down,
    icon="drop",
    group="Tactics",
)
def hold_breath(
    ctx: Context, me: Member, *, breathe: Annotated[bool, Toggle("Breathe again")] = False
) -> None:
    if breathe:
        ctx.tell(f"{me.name} breathes again.", rule="D6-20")
        ctx.set(enter(ctx, me), breath=0)
    else:
        go_without_breath(ctx, me)
