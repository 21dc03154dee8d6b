"""Doors, walls and cover."""

from typing import Annotated, ClassVar

from astragal.games.below.aiming import no_attack_now
from astragal.games.below.attacks import weapons
from astragal.games.below.harm import dice_over
from astragal.games.below.items import Gift
from astragal.games.below.powers import gift_blow, plain_attack
from astragal.games.below.rolling import shown
from astragal.games.below.sheet import Creature, Fighter, Person
from astragal.games.below.striking import LEVELS, Blow, Wall, pay_for_gift, roll_dice
from astragal.games.below.terms import PHYSICAL
from astragal.games.below.turns import (
    cannot_act,
    cannot_pay,
    spend,
)
from astragal.rules import (
    Choice,
    Context,
    Field,
    Item,
    Outcome,
    Reader,
    Record,
    RuleTable,
    Target,
    Text,
    Toggle,
    action,
    refuse,
)

# BE-R12: each pair is a `Material`, as (hardness, levels).
_MATERIALS = {
    "Paper or cloth": (0, 1),
    "Glass": (1, 1),
    "Snow": (1, 3),
    "Rope": (2, 1),
    "Drywall or light wood": (2, 2),
    "Cheap lock": (3, 1),
    "Chain-link": (3, 2),
    "Ice or thin wood": (3, 2),
    "Handcuffs": (4, 1),
    "Sandbags": (4, 4),
    "Sheet metal or solid wood": (5, 3),
    "Brick": (6, 4),
    "Bulletproof glass": (7, 3),
    "Steel plate": (7, 4),
    "Stone": (7, 5),
    "Reinforced concrete": (8, 5),
    "Vault steel": (9, 6),
    "Fortress stone": (9, 8),
    "Modern vault": (10, 8),
}


class Material(Item, frozen=True, kw_only=True):
    hardness: Annotated[int, Field("Hardness", 0, 10)] = 0
    levels: Annotated[int, Field("Levels", 1, 20)] = 1


MATERIAL_TABLE = RuleTable(
    "materials",
    "Materials",
    (Material(name=name, hardness=hard, levels=n) for name, (hard, n) in _MATERIALS.items()),
    rule="BE-R12",
)
GIVES_WAY = Outcome("breaks", "It gives way", 20, "good")


class Thing(Record, tag="thing/1", frozen=True, kw_only=True):
    name: Annotated[str, Field("Name")] = "A thing"
    hardness: Annotated[int, Field("Hardness", 0, 10)] = 5
    levels: Annotated[int, Field("Levels", 0, 99, worse="down")] = 3

    removable: ClassVar[bool] = True


Unbroken = Annotated[Thing, Target("What", Thing, lambda thing, _: thing.levels)]


@action(
    "Add a thing",
    "A door, a wall or cover. Tap it afterwards to change its numbers.",
    by="gm",
    rules=("BE-43", "BE-R12"),
    icon="square",
    group="Foes and things",
)
def add_thing(
    ctx: Context,
    *,
    material: Annotated[str, MATERIAL_TABLE.choice("Made of")],
    name: Annotated[str, Text("Name", 60)] = "",
) -> None:
    row = MATERIAL_TABLE.of(ctx).row(material)
    name, hardness, levels = name or row.name, row.hardness, row.levels
    ctx.declare(name, f"Hardness {hardness}, Levels {levels}")
    ctx.create(Thing(scene=ctx.scene, name=name, hardness=hardness, levels=levels))


def _wear_down(ctx: Context, thing: Thing, levels: int) -> None:
    if levels and not ctx.add(thing, levels=-levels).levels:
        ctx.flag("Broken")
        ctx.tell(headline=f"{thing.name} breaks", rule="BE-43")


def _any_unbroken(world: Reader, _: object) -> bool:
    return any(thing.levels for thing in world.all(Thing))


@action(
    "Force something",
    "Potence against its Hardness.",
    rules=("BE-41", "BE-42", "BE-43"),
    outcomes=(*LEVELS, GIVES_WAY),
    when=_any_unbroken,
    unavailable=cannot_act,
    icon="hand",
    group="Strength",
)
def force(
    ctx: Context,
    me: Fighter,
    *,
    thing: Unbroken,
    resisted: Annotated[bool, Toggle("Someone is holding it")] = False,
) -> None:
    potence = shown(ctx, me, "potence")
    easy = potence >= thing.hardness and not resisted
    summary = f"Potence {potence} against Hardness {thing.hardness}"
    ctx.declare(f"Force {thing.name}", summary, dice="" if easy else f"{potence}d10")
    spend(ctx, me, f"Forces {thing.name}")
    if easy:
        ctx.tell("It needs no roll.", rule="BE-41")
    levels = thing.levels if easy else dice_over(ctx, potence, thing.hardness, "Hardness", "BE-42")
    ctx.settle(GIVES_WAY.key if easy else levels)
    _wear_down(ctx, thing, levels)


def _physical_gifts(me: Fighter) -> dict[str, Gift]:
    gifts: tuple[Gift, ...] = getattr(me, "gifts", ())
    return {f"gift:{gift.key}": gift for gift in gifts if gift.dice and gift.kind == PHYSICAL.id}


def _means(world: Reader, me: Fighter) -> dict[str, str]:
    gifts = {key: gift.name for key, gift in _physical_gifts(me).items()}
    if isinstance(me, Person):
        return {key: weapon.name for key, weapon in weapons(world, me).items()} | gifts
    return {"attack": "Attack"} | gifts


def _blow_at_a_thing(ctx: Context, me: Fighter, means: str) -> Blow:
    """BE-R12: it needs no roll to hit."""
    gift = _physical_gifts(me).get(means)
    if not gift and isinstance(me, Creature):
        gift = plain_attack(ctx, me)
    if gift:
        return gift_blow(ctx, me, gift.having(sure=True), me, "")
    assert isinstance(me, Person)
    used = weapons(ctx, me)[means]
    return Blow(used.name, PHYSICAL, used.dice, None, cost=used.cost)


@action(
    "Attack a thing",
    "If the GM agrees that this could hurt it.",
    rules=("BE-43", "BE-R12"),
    outcomes=tuple(LEVELS),
    when=_any_unbroken,
    unavailable=no_attack_now,
    icon="aim",
    group="Strength",
)
def attack_thing(
    ctx: Context, me: Fighter, *, thing: Unbroken, weapon: Annotated[str, Choice("With", _means)]
) -> None:
    blow = _blow_at_a_thing(ctx, me, weapon)
    refuse(cannot_pay(ctx, me, blow.cost))
    pool = f"{blow.dice}d10"
    ctx.declare(f"{blow.name} against {thing.name}", f"Hardness {thing.hardness}", dice=pool)
    spend(ctx, me, blow.name, blow.cost)
    if blow.ki:
        pay_for_gift(ctx, me, blow.ki)
    levels = roll_dice(ctx, me, blow, Wall("Hardness", thing.hardness, thing.levels), False)
    ctx.settle(levels)
    _wear_down(ctx, thing, levels)
