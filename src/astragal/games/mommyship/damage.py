"""A hit, from its damage dice to what it leaves behind."""

from typing import Annotated, ClassVar, NamedTuple

from astragal.games.mommyship.armor import through_armor, through_cover, through_proofing
from astragal.games.mommyship.checks import Roll, passes
from astragal.games.mommyship.edges import Source
from astragal.games.mommyship.items import COLUMNS
from astragal.games.mommyship.ranges import band_between
from astragal.games.mommyship.rolling import MARKS, roll_dice, roll_twice
from astragal.games.mommyship.sheet import Contractor, Fighter, Foe
from astragal.games.mommyship.species import MACHINE
from astragal.games.mommyship.turns import (
    IN_ORDER,
    INERT,
    STUNNED,
    UNCONSCIOUS,
    for_rounds,
    has_fallen,
    round_end,
)
from astragal.games.mommyship.wounds import BLEEDING, hurt, set_alight, wound
from astragal.games.mommyship.written_dice import read_dice
from astragal.rules import (
    Choice,
    Condition,
    Context,
    Edge,
    Field,
    Number,
    Part,
    Record,
    Targets,
    Text,
    Toggle,
    action,
    counted,
    flag_damage,
    reveal,
    step,
    this_round,
)


class Hit(Part, frozen=True, kw_only=True):
    """`wounds` are dealt directly, in place of damage."""

    source: str = ""
    dice: str = "0"
    bonus: int = 0
    edge: Edge = "none"
    wounds: int = 0
    column: str = ""
    wound_edge: Edge = "none"
    ranged: bool = False
    skips_armor: bool = False
    anti_armor: bool = False
    pierces: int = 0
    scorches: bool = False
    special: str = ""


class HeldHit(Record, tag="held_hit/1", frozen=True, kw_only=True):
    """MS-20: damage waits until everyone has rolled."""

    target: str = ""
    source: str = ""
    hit: Annotated[Hit, Field("Hit", seen_by="gm")] = Hit()
    cause: str = ""
    order: int = 0

    removable: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return f"The hit from {self.source}"


class Rider(NamedTuple):
    """What a weapon does to someone who fails a Save (MS-R17)."""

    save: str
    condition: Condition
    rounds: str
    if_hurt: bool = False
    spares: tuple[str, ...] = ()


RIDERS = {
    "stun": Rider("body", STUNNED, "1"),
    "tranq": Rider("body", UNCONSCIOUS, "1d10", True, ("machine", "huge")),
    "melt": Rider("sanity", INERT, "1d10", True, ("machine",)),
}


def strike(ctx: Context, target: Fighter, hit: Hit) -> None:
    fight = this_round(ctx)
    if fight is None or fight.phase == IN_ORDER:
        land(ctx, target, hit)
        return
    ctx.tell("The damage comes at the end of the round.", rule="MS-20")
    order = 1 + max((held.order for held in ctx.all(HeldHit)), default=0)
    held = HeldHit(target=target.id, source=hit.source, hit=hit, cause=ctx.cause, order=order)
    ctx.create(held.having(scene=ctx.scene))


def land_held_hits(ctx: Context) -> None:
    """Each lands even if its maker has fallen (MS-R12)."""
    for held in sorted(ctx.all(HeldHit), key=lambda held: held.order):
        with ctx.because(held.cause):
            ctx.start(land_held_hit, held)


@action("", by="rules")
def land_held_hit(ctx: Context, held: HeldHit) -> None:
    ctx.remove(held)
    target = ctx.find(Fighter, held.target)
    if target and not target.hidden and target.status != "away":
        land(ctx, target, held.hit)


def land(ctx: Context, target: Fighter, hit: Hit) -> None:
    """A blast still goes off where its target has fallen."""
    if has_fallen(ctx, target) and hit.special != "blast":
        ctx.tell(f"{hit.source} can do no more to {target.name}.")
        return
    if hit.wounds:
        text = f"{hit.source} deals {target.name} {counted(hit.wounds, 'Wound')}, past any armor."
        ctx.tell(text, rule="MS-32")
        wound(ctx, target, hit.wounds, hit.column, hit.wound_edge)
        return
    damage = roll_twice(ctx, hit.dice, hit.edge) + hit.bonus
    if ctx.telling:
        dice = f"{hit.dice}{f' + {hit.bonus}' if hit.bonus else ''}{MARKS[hit.edge]}"
        text = f"{hit.source} hits {target.name}" + (f": {dice}." if "d" in dice.lower() else ".")
        ctx.tell(text, headline=f"{damage} damage", rule="MS-26")
    flag_damage(ctx, target, "health", damage)
    _take(ctx, target, damage, hit)
    for other in ctx.present(Fighter) if hit.special == "blast" else ():
        near = other.id != target.id and band_between(ctx, target, other) == "adjacent"
        if near and not passes(ctx, other, Roll("body"), "The blast.", "MS-R17"):
            _take(ctx, other, damage, hit)


@step
def _take(ctx: Context, who: Fighter, damage: int, hit: Hit) -> None:
    if has_fallen(ctx, who):
        return
    if hit.ranged and damage:
        damage = through_cover(ctx, who, damage, hit.anti_armor)
        if not damage:
            return
    if hit.scorches:
        damage = through_proofing(ctx, who, damage)
        if not damage:
            return
    if damage and not hit.skips_armor:
        damage = through_armor(ctx, who, damage, hit.anti_armor, hit.pierces)
    hurt(ctx, who, damage, hit.column, hit.wound_edge)
    if not hit.special or has_fallen(ctx, who):
        return
    if hit.special == "burn":
        roll = Roll("body", sources=(Source("The flames", "disadvantage"),))
        if not (passes(ctx, who, roll, "It may catch.", "MS-R17") or has_fallen(ctx, who)):
            set_alight(ctx, who, "2d10")
    elif (rider := RIDERS.get(hit.special)) and (damage or not rider.if_hurt):
        _ride(ctx, who, rider)


def _ride(ctx: Context, who: Fighter, rider: Rider) -> None:
    if isinstance(who, Foe) and rider.spares:
        build = reveal(ctx, who, "build").build
    else:
        build = "machine" if who.has(MACHINE.id) else "flesh"
    if build in rider.spares:
        ctx.tell(f"It has no further effect on {who.name}.", rule="MS-R17")
    elif not (passes(ctx, who, Roll(rider.save), "", "MS-R17") or has_fallen(ctx, who)):
        rounds = roll_dice(ctx, rider.rounds)
        ctx.tell(f"{who.name} is out of it for {counted(rounds, 'round')}.", rule="MS-R17")
        for_rounds(ctx, rider.condition, who, rounds)


Victims = Annotated[tuple[Fighter, ...], Targets("Who", Fighter)]
Column = Annotated[str | None, Choice("Kind of Wound", COLUMNS, note="If none, you are asked")]
_EDGES = {"none": "Plain", "advantage": "[+]", "disadvantage": "[−]"}
WoundEdge = Annotated[Edge, Choice("Their Wound roll", _EDGES)]
ARMOR = {"counts": "Counts", "anti": "Anti-armor", "skipped": "Skipped"}


@action("Deal damage", by="gm", rules=("MS-26", "MS-28", "MS-29", "MS-31", "MS-R7"), icon="drop")
def deal_damage(
    ctx: Context,
    *,
    who: Victims,
    damage: Annotated[str, Text("Damage, such as 7 or 2d10", 12)] = "1d10",
    column: Column = None,
    armor: Annotated[str, Choice("Armor", ARMOR)] = "counts",
    cover: Annotated[bool, Toggle("Cover counts")] = False,
    wound_edge: WoundEdge = "none",
    edge: Annotated[Edge, Choice("The damage roll", _EDGES, note="[+] is the higher")] = "none",
) -> None:
    read_dice(damage)
    hit = Hit(
        source="Something",
        dice=damage,
        edge=edge,
        column=column or "",
        wound_edge=wound_edge,
        ranged=cover,
        skips_armor=armor == "skipped",
        anti_armor=armor == "anti",
        scorches=column == "fire",
    )
    for each in who:
        land(ctx, each, hit)


@action("Deal Wounds", by="gm", rules=("MS-32", "MS-R7", "MS-R9"), icon="claw", group="Fights")
def deal_wounds(
    ctx: Context,
    *,
    who: Victims,
    wounds: Annotated[int, Number("Wounds", 1, 5)] = 1,
    column: Column = None,
    wound_edge: WoundEdge = "none",
) -> None:
    hit = Hit(source="Something", wounds=wounds, column=column or "", wound_edge=wound_edge)
    for each in who:
        land(ctx, each, hit)


@action(
    "Cause Bleeding",
    "For a weapon or a mishap. It adds to any that they have.",
    by="gm",
    rules=("MS-39",),
    icon="drop",
    group="Fights",
)
def cause_bleeding(
    ctx: Context,
    *,
    who: Annotated[
        tuple[Fighter, ...], Targets("Who", Fighter, lambda who, _: not isinstance(who, Contractor))
    ],
    amount: Annotated[int, Number("Damage a round", 1, 99)] = 1,
) -> None:
    for each in who:
        ctx.tell(f"{each.name} gains Bleeding +{amount}.", rule="MS-39")
        BLEEDING.give(ctx, each, amount=amount, since=round_end(ctx))
