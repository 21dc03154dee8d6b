"""MS-R21: making foes, and hiring and paying contractors."""

from typing import Annotated

from astragal.games.mommyship.catalog import WEAPON_TABLE, loaded
from astragal.games.mommyship.checks import Roll, passes
from astragal.games.mommyship.conditions import introduce
from astragal.games.mommyship.edges import Source
from astragal.games.mommyship.items import BANDS, COLUMNS, Weapon, credits
from astragal.games.mommyship.oxygen import share_the_air
from astragal.games.mommyship.rolling import dice_for, roll_dice
from astragal.games.mommyship.sheet import Contractor, Crew, Foe
from astragal.games.mommyship.skills import SKILLS
from astragal.rules import (
    GM,
    Choice,
    Choices,
    Context,
    Number,
    Offer,
    Target,
    Text,
    Toggle,
    action,
    bring_in,
    counted,
)

Name = Annotated[str, Text("Name", 60)]
Ap = Annotated[int, Number("AP", 0, 30)]


@action("Make a foe", by="gm", rules=("MS-R21",), audience=GM, icon="claw", group="Fights")
def make_foe(
    ctx: Context,
    *,
    name: Name,
    combat: Annotated[int, Number("Combat", 0, 99)] = 40,
    instinct: Annotated[int, Number("Instinct", 0, 99)] = 40,
    health: Annotated[int, Number("Health", 1, 200)] = 10,
    wounds: Annotated[int, Number("Wounds", 1, 10)] = 1,
    ap: Ap = 0,
    attack: Annotated[str, Text("Its attack", 60)] = "Claws",
    damage: Annotated[str, Text("Damage", 12)] = "1d10",
    reach: Annotated[str, Choice("Range", BANDS)] = "adjacent",
    column: Annotated[str, Choice("Kind of Wound", COLUMNS)] = "bleeding",
    hidden: Annotated[bool, Toggle("Hidden from the players")] = False,
) -> None:
    weapon = Weapon(name=attack, damage=damage, reach=reach, wound=column)
    weapon.check()
    foe = Foe(name=name, combat=combat, instinct=instinct, ap=ap, weapons=(weapon,), hidden=hidden)
    bring_in(ctx, foe.having(health=health, maximum_health=health, maximum_wounds=wounds))


@action("Hire a contractor", by="gm", rules=("MS-54", "MS-R21"), icon="skin", group="Downtime")
def hire(
    ctx: Context,
    *,
    name: Name,
    combat: Annotated[int, Number("Combat", 1, 7)] = 3,
    instinct: Annotated[int, Number("Instinct", 1, 5)] = 3,
    wounds: Annotated[int, Number("Wounds", 1, 5)] = 1,
    ap: Ap = 0,
    weapon: Annotated[str, WEAPON_TABLE.choice("Weapon")] = "Crowbar",
    skills: Annotated[tuple[str, ...], Choices("Skills", {name: name for name in SKILLS})] = (),
) -> None:
    hired = Contractor(
        name=name,
        combat=combat,
        instinct=instinct,
        loyalty=roll_dice(ctx, dice_for(ctx, "loyalty")),
        maximum_wounds=wounds,
        ap=ap,
        weapons=(loaded(WEAPON_TABLE.of(ctx).row(weapon)),),
        skills=skills,
    ).plus(loyalty=0)
    text = f"{name} signs on for {credits(hired.pay(ctx))} a month, with Loyalty {hired.loyalty}."
    ctx.tell(text, rule="MS-R21")
    ctx.create(hired)
    share_the_air(ctx)
    introduce(ctx, ctx.present(Crew), "crewmate")


@action(
    "Pay a contractor",
    "Full pay for a job raises Loyalty. Short pay tests it at [−].",
    rules=("MS-R21",),
    offers=lambda world, _: [
        Offer(f"Pay {who.name}", {"who": who.id}, note=f"{credits(who.pay(world))} a month")
        for who in world.present(Contractor)
    ],
    icon="mark",
    group="Downtime",
)
def pay_contractor(
    ctx: Context,
    me: Crew,
    *,
    who: Annotated[Contractor, Target("Who", Contractor)],
    months: Annotated[int, Number("Months", 1, 120)] = 1,
    danger: Annotated[bool, Toggle("It was dangerous", note="Roll for more months’ pay")] = False,
    share: Annotated[int, Number("Percent paid", 0, 100)] = 100,
) -> None:
    months += roll_dice(ctx, dice_for(ctx, "danger")) if danger else 0
    owed = who.pay(ctx) * months
    paid = min(me.credits, owed * share // 100)
    text = f"{who.name} is owed {credits(owed)} for {counted(months, 'month')}"
    ctx.tell(f"{text}, and gets {'it all' if paid == owed else credits(paid)}.", rule="MS-R21")
    ctx.add(me, credits=-paid)
    roll = Roll("loyalty", sources=(Source("Short pay", "disadvantage"),))
    if paid == owed:
        ctx.add(who, loyalty=1)
    elif not passes(ctx, who, roll, "", "MS-R21"):
        ctx.tell(f"{who.name} walks off the job.", tone="bad", rule="MS-R21")
        ctx.set(who, status="away")
        share_the_air(ctx)
