"""BE-25, BE-R9: making NPCs and creatures."""

from typing import Annotated

from astragal.games.below.descriptors import with_suggested_descriptors
from astragal.games.below.items import INFLICTED, WEAPON_TABLE, Gift, Skill
from astragal.games.below.sheet import RANKS, Creature, Hold, Person, Printed
from astragal.games.below.skills import listed_skills
from astragal.games.below.terms import ELEMENTS, KIND_NAMES, TRAINED
from astragal.rules import (
    GM,
    Choice,
    Choices,
    Context,
    Number,
    Text,
    Toggle,
    action,
    bring_in,
)

GROUP = "Foes and things"
NPC_RANKS = {rank: name for rank, name in RANKS.items() if rank != "player"}
Name = Annotated[str, Text("Name", 60)]
Named = Annotated[bool, Toggle("Named", note="Otherwise they are out at 0")]
Hidden = Annotated[bool, Toggle("Hidden from the players")]


@action(
    "Make a creature",
    "From its stat card. The rest can be set on its sheet.",
    by="gm",
    rules=("BE-10", "BE-33", "BE-R9"),
    audience=GM,
    icon="claw",
    group=GROUP,
)
def make_creature(
    ctx: Context,
    *,
    name: Name,
    attack: Annotated[int, Number("Attack", 1, 10)] = 4,
    defense: Annotated[int, Number("Defense", 0, 10, note="Low is hard to hit")] = 6,
    soak: Annotated[int, Number("Soak", 0, 10)] = 3,
    health: Annotated[int, Number("Health", 1, 30)] = 4,
    movement: Annotated[int, Number("Movement", 0, 99)] = 8,
    weapon_dice: Annotated[int, Number("Weapon dice", 1, 10)] = 2,
    stealth: Annotated[int, Number("Stealth", 0, 10, note="The Difficulty of spotting it")] = 5,
    special: Annotated[str, Text("A special attack, if any", 60)] = "",
    special_dice: Annotated[int, Number("Its dice", 1, 10)] = 3,
    kind: Annotated[str, Choice("Its kind", KIND_NAMES)] = "physical",
    sure: Annotated[bool, Toggle("It needs no roll to hit")] = False,
    inflicts: Annotated[tuple[str, ...], Choices("It inflicts", INFLICTED)] = (),
    hidden: Hidden = False,
) -> None:
    gift = Gift(name=special, ki=0, dice=special_dice, kind=kind, sure=sure, inflicts=inflicts)
    creature = Creature(
        name=name,
        attack=attack,
        defense=defense,
        soak=soak,
        health_levels=health,
        full_health=health,
        speed=movement,
        dice=weapon_dice,
        printed=(Printed(name="Stealth", number=stealth),),
        gifts=(gift,) if special else (),
        hidden=hidden,
    )
    bring_in(ctx, creature)


@action(
    "Make an NPC",
    "From one number. For more care, make a character and then recast them.",
    by="gm",
    rules=("BE-25", "BE-47"),
    audience=GM,
    icon="skin",
    group=GROUP,
)
def make_npc(
    ctx: Context,
    *,
    name: Name,
    level: Annotated[int, Number("Every Element at", 1, 10)] = 4,
    rank: Annotated[str, Choice("Cast as", NPC_RANKS)] = "ordinary",
    weapon: Annotated[str | None, WEAPON_TABLE.choice("Weapon")] = None,
    named: Named = False,
    foe: Annotated[bool, Toggle("A foe", note="Their sheet is your secret")] = True,
    hidden: Hidden = False,
    skills: Annotated[tuple[str, ...], Choices("Trained in", listed_skills)] = (),
) -> None:
    names = listed_skills(ctx)
    points = {
        stat: (level + 1 - place) // 2
        for pair in ELEMENTS.values()
        for place, stat in enumerate(pair)
    }
    npc = Person(name=name, rank=rank, named=named, foe=foe, hidden=hidden).having(
        **points,
        tokens=1,
        weapons=(WEAPON_TABLE.of(ctx).row(weapon),) if weapon else (),
        skills=tuple(Skill(id=key, name=names[key], tier=TRAINED) for key in skills),
    )
    bring_in(ctx, with_suggested_descriptors(ctx, npc.refreshed()))


@action(
    "Recast",
    "As a player character or an NPC.",
    by="gm",
    rules=("BE-25", "BE-47"),
    start=lambda _, me: {"rank": me.rank, "named": me.named},
    audience=GM,
    icon="skin",
    group="Downtime",
)
def recast(
    ctx: Context,
    me: Person,
    *,
    rank: Annotated[str, Choice("Cast as", RANKS)],
    named: Named = True,
    foe: Annotated[bool, Toggle("Make a foe from a copy", note="This sheet is kept")] = False,
) -> None:
    """A foe is a copy, because a player may hold this sheet and must still be able to read it."""
    cast = me.having(rank=rank, named=named).plus(ki=0, tokens=0)
    if foe:
        fresh = cast.having(effects=(), corruption=0, signs="", hold=Hold(), revealed=())
        bring_in(ctx, fresh.having(id="", foe=True, status="present"))
    else:
        ctx.tell(f"{me.name}: {RANKS[rank]}.", rule="BE-25", audience=GM)
        ctx.change(me, lambda _: cast)
