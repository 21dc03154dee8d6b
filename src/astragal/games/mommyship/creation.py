"""MS-R14: making a character."""

from typing import Annotated

from astragal.games.mommyship.classes import CLASS_TABLE, class_problem, one_skill, pick_class
from astragal.games.mommyship.conditions import introduce
from astragal.games.mommyship.items import Gear, credits
from astragal.games.mommyship.rolling import D100, dice_for, roll_dice
from astragal.games.mommyship.sheet import SAVES, STATS, Crew, MommyshipRulings
from astragal.games.mommyship.shopping import PAMPHLET, equip
from astragal.games.mommyship.skills import MASTER, SKILLS
from astragal.games.mommyship.species import IMMUNITIES, TRAITS_OF
from astragal.games.mommyship.written_dice import most_of, read_dice
from astragal.rules import (
    Choice,
    Context,
    Creation,
    Field,
    Item,
    OneOf,
    Option,
    Reader,
    Refusal,
    Row,
    RuleTable,
    Text,
    action,
    give_item,
    listing,
    question,
    step,
    unnamed,
)


class Starting(Item, frozen=True, kw_only=True):
    dice: Annotated[str, Field("Dice", dice=True)] = "2d10"

    def check(self) -> None:
        super().check()
        if self.name != "Credits" and not 1 <= self.least <= most_of(self.dice) <= 99:
            raise Refusal(f"That gives {self.least} to {most_of(self.dice)}; keep it from 1 to 99.")
        read_dice(self.dice)

    @property
    def least(self) -> int:
        count, sides, plus = read_dice(self.dice)
        # Each d5 is half a d10, and their sum is halved as one.
        return plus + (max(1, count // 2) if sides == 5 else count * (sides != 100))


STARTING_TABLE = RuleTable(
    "starting_dice",
    "Starting dice",
    (
        Starting(name="Stats", dice="2d10+25"),
        Starting(name="Saves", dice="2d10+10"),
        Starting(name="Health", dice="1d10+10"),
        Starting(name="Credits", dice="2d10"),
    ),
    rule="MS-R14",
    closed=True,
    fixed=("name",),
)
ROLLED_AS = (
    dict.fromkeys(STATS, "Stats") | dict.fromkeys(SAVES, "Saves") | {"maximum_health": "Health"}
)


class Bonus(Item, frozen=True, kw_only=True):
    points: Annotated[int, Field("Points", 0, 70)] = 0


BONUS_TABLE = RuleTable(
    "species",
    "Species’ bonuses",
    (
        Bonus(id="alien_best", name="Alien: one Stat", points=10),
        Bonus(id="alien_second", name="Alien: another Stat", points=5),
        Bonus(id="alien_save", name="Alien: Body or Sanity", points=30),
        Bonus(id="human_savvy", name="Human: Savvy", points=10),
        Bonus(id="human_saves", name="Human: all Saves", points=10),
        Bonus(id="mech_stat", name="Mech: Smarts or Strength", points=10),
        Bonus(id="mech_fear", name="Mech: Fear", points=60),
    ),
    rule="MS-R15",
    closed=True,
    fixed=("name",),
)
SPECIES = {
    "Alien": "+{alien_best} and +{alien_second} to two Stats, +{alien_save} Body or Sanity, "
    "milder Wounds, and one immunity.",
    "Human": "+{human_savvy} Savvy, +{human_saves} to all Saves, +{health} Health, "
    "and Reliable once a day.",
    "Mech": "+{mech_stat} Smarts or Strength, +{mech_fear} Fear, one more Wound, "
    "and no need to breathe.",
}


def _starts(world: Reader, _: object) -> dict[str, str]:
    dice = STARTING_TABLE.of(world).row("Credits").dice
    return {
        "loadout": f"Your class’s loadout and {dice}×10cr",
        "credits": f"{dice}×100cr, and no gear",
    }


_PATCHED = sorted(
    [*STATS.values(), *SAVES.values(), *(n for n, s in SKILLS.items() if s.tier is not MASTER)]
)
_PATCHES = (
    *((name, bonus) for bonus in (1, 2) for name in _PATCHED),
    *((name, 3) for name in ("Body", "Fear", "Smarts", "Sanity", "Savvy", "Speed", "Strength")),
    ("Body", 4),
    ("Fear", 4),
    ("", 3),
)
_HELPED = {"": "Any one Skill"} | {n: n for n in (*STATS.values(), *SAVES.values(), *SKILLS)}


class Patch(Row, frozen=True, kw_only=True):
    helps: Annotated[str, Field("Helps", choices=_HELPED)] = ""
    bonus: Annotated[int, Field("Bonus", 0, 20)] = 1


PATCH_TABLE = RuleTable(
    "patches",
    "Patches",
    (
        Patch(name=f"{helps or 'Any Skill'} +{bonus}", faces=str(face), helps=helps, bonus=bonus)
        for face, (helps, bonus) in enumerate(_PATCHES)
    ),
    rule="MS-R14",
    die=D100,
)


@action("Name", "Who you are.", rules=("MS-51",))
def pick_name(
    ctx: Context,
    me: Crew,
    *,
    name: Annotated[str, Text("Name", 60)],
    pronouns: Annotated[str, Text("Pronouns", 30)] = "",
    age: Annotated[str, Text("Age", 30)] = "",
    occupation: Annotated[str, Text("Occupation", 60)] = "",
    employer: Annotated[str, Text("Employer", 60)] = "",
) -> None:
    ctx.set(me, name=name, pronouns=pronouns, age=age, occupation=occupation, employer=employer)


@action(
    "Roll your numbers",
    "Stats, Saves and Health, once.",
    rules=("MS-R14",),
    unavailable=lambda _, me: "Rolled." if me.picks.rolled else None,
)
def roll_numbers(ctx: Context, me: Crew) -> None:
    numbers = {}
    for field, row in ROLLED_AS.items():
        numbers[field] = roll_dice(ctx, STARTING_TABLE.of(ctx).row(row).dice)
        ctx.tell(f"{field.removeprefix('maximum_').title()} {numbers[field]}")
    ctx.set(me, **numbers, health=numbers["maximum_health"], picks=me.picks.having(rolled=True))


def numbers_problem(world: Reader, me: Crew) -> str | None:
    if not me.picks.rolled:
        return "Roll for Stats, Saves and Health."
    for field, key in ROLLED_AS.items():
        row = STARTING_TABLE.of(world).row(key)
        dice, low, high = row.dice, row.least, most_of(row.dice)
        if not low <= (number := getattr(me, field)) <= high:
            name = field.replace("_", " ").title()
            return f"{name} is {number}, but {dice} gives {low} to {high}."
    if (me.stress, me.minimum_stress, me.wounds, me.maximum_wounds) != (2, 2, 0, 2):
        return "Everyone starts with Stress 2, Minimum Stress 2, and 0 of 2 Wounds."
    return None


def _numbers(_: Reader, me: Crew) -> dict[str, str]:
    return {key: f"{name} {getattr(me, key)}" for key, name in (STATS | SAVES).items()}


@action(
    "Swap two numbers",
    "If you like: two Stats, or two Saves.",
    rules=("MS-R14",),
    when=lambda _, me: me.picks.rolled,
)
def swap_numbers(
    ctx: Context,
    me: Crew,
    *,
    one: Annotated[str, Choice("This", _numbers)] = "strength",
    other: Annotated[str, Choice("With", _numbers)] = "speed",
) -> None:
    if (one in STATS) != (other in STATS):
        raise Refusal("A Stat cannot swap with a Save; pick two Stats or two Saves.")
    ctx.set(me, **{one: getattr(me, other), other: getattr(me, one)})


@question
def raised(ctx: Context, me: Crew, bonus: int, among: tuple[str, ...]) -> OneOf[tuple[str, int]]:
    options = [Option(key, _numbers(ctx, me)[key], (key, bonus)) for key in among]
    return OneOf(me, f"What gets +{bonus}?", options, rule="MS-R15", wants="either")


@question
def immunity(ctx: Context, me: Crew) -> OneOf[str]:
    options = [Option(name, name.capitalize(), a.id) for name, a in IMMUNITIES.items()]
    return OneOf(me, "What are you immune to?", options, rule="MS-R15", wants="either")


@action("Species", "Its bonuses are added when you finish.", rules=("MS-52", "MS-R15"))
def pick_species(
    ctx: Context,
    me: Crew,
    *,
    species: Annotated[str, Choice("Species", {name: name for name in SPECIES})] = "Human",
) -> None:
    points = {row.key: row.points for row in BONUS_TABLE.of(ctx).rows}
    ctx.declare(species, SPECIES[species].format(**points, health=dice_for(ctx, "human_health")))
    traits = tuple(trait.id for trait in TRAITS_OF[species])
    if species == "Alien":
        best = raised(ctx, me, points["alien_best"], tuple(STATS))
        second = raised(
            ctx, me, points["alien_second"], tuple(stat for stat in STATS if stat != best[0])
        )
        bonuses = [best, second, raised(ctx, me, points["alien_save"], ("body", "sanity"))]
        traits += (immunity(ctx, me),)
    elif species == "Mech":
        stat = raised(ctx, me, points["mech_stat"], ("smarts", "strength"))
        bonuses = [stat, ("fear", points["mech_fear"]), ("maximum_wounds", 1)]
    else:
        bonuses = [
            ("savvy", points["human_savvy"]),
            *((save, points["human_saves"]) for save in SAVES),
        ]
    me = ctx.now(me)
    ctx.set(me, species=species, abilities=traits, picks=me.picks.having(bonuses=tuple(bonuses)))


def species_problem(_: Reader, me: Crew) -> str | None:
    if me.species not in SPECIES or not me.picks.bonuses:
        return f"Pick {listing(SPECIES, 'or')}."
    others = set(me.abilities) - {trait.id for trait in TRAITS_OF[me.species]}
    immunities = others & {trait.id for trait in IMMUNITIES.values()}
    if others != immunities or len(immunities) != (me.species == "Alien"):
        return f"Those are not the traits of the {me.species} species; pick it again."
    return None


@action("Gear", "A loadout, or more credits.", rules=("MS-R14", "MS-R16"))
def pick_start(
    ctx: Context, me: Crew, *, start: Annotated[str, Choice("Start with", _starts)] = "loadout"
) -> None:
    if start == "loadout" and (calling := CLASS_TABLE.of(ctx).get(me.calling)):
        ctx.declare("Gear", f"{listing(calling.loadout)}.")
    ctx.set(me, picks=me.picks.having(start=start))


def start_problem(_: Reader, me: Crew) -> str | None:
    if me.weapons or me.armor or me.gear or me.credits:
        return "Gear and credits come when you finish; take these off the sheet."
    return None if me.picks.start else "Take a loadout, or more credits."


@step
def _has_a_pamphlet(ctx: Context) -> bool:
    return ctx.roll(D100)[0] < ctx.rulings(MommyshipRulings).pamphlets


@action("", by="rules")
def draw_patch(ctx: Context, me: Crew) -> None:
    """It may ask, so it runs on its own: a draft left half finished could be finished again."""
    patch = PATCH_TABLE.of(ctx).at(ctx.roll(D100)[0])
    helps, bonus = patch.helps, patch.bonus
    ctx.tell(f"A Patch: +{bonus} to {helps or 'any one Skill'}.", rule="MS-R14")
    helps = helps or one_skill(ctx, me, "Which Skill is your Patch for?", tuple(SKILLS))
    give_item(ctx, me, "gear", Gear(name=f"{helps} Patch +{bonus}", helps=helps, bonus=bonus))


def complete(ctx: Context, me: Crew) -> None:
    ctx.add(me, **dict(me.picks.bonuses))
    if me.species == "Human":
        health = roll_dice(ctx, dice_for(ctx, "human_health"))
        ctx.tell(f"A Human has {health} more Health.", rule="MS-R15")
        ctx.change(me, lambda now: now.plus(maximum_health=health).plus(health=health))

    calling = CLASS_TABLE.of(ctx).get(me.calling) if me.picks.start != "credits" else None
    purse = roll_dice(ctx, STARTING_TABLE.of(ctx).row("Credits").dice) * (10 if calling else 100)
    ctx.tell(f"{me.name} has {credits(purse)}.", rule="MS-R14")
    ctx.add(me, credits=purse)
    for name in calling.loadout if calling else ():
        equip(ctx, me, name)

    trinket = PAMPHLET if _has_a_pamphlet(ctx) else "Trinket"
    ctx.tell(f"A {trinket.lower()}: say what it is.", rule="MS-R14")
    equip(ctx, me, trinket)
    ctx.start(draw_patch, me)
    introduce(ctx, ctx.present(Crew), "crewmate")


CREATION = Creation(
    Crew,
    {
        pick_name: unnamed,
        roll_numbers: numbers_problem,
        swap_numbers: lambda *_: None,
        pick_species: species_problem,
        pick_class: class_problem,
        pick_start: start_problem,
    },
    complete,
)
