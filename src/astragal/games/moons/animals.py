"""MO-86 to MO-96: the sample Anima."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.anima import Anima
from astragal.games.moons.bargains import over_people
from astragal.games.moons.boxes import Pick
from astragal.games.moons.conditions import afflict, use, used, which_condition
from astragal.games.moons.declaring import granted
from astragal.games.moons.ledger import Claim
from astragal.games.moons.moments import (
    EDGES,
    HURT,
    MENU,
    RESOLVED,
    RIDING,
    TAKES_THE_COST,
    Blow,
    Edge,
    Made,
    Menu,
)
from astragal.games.moons.results import STRONG_HIT
from astragal.games.moons.sheet import ARMOR, TIDE_BOXES, Armor, Changed, Npc
from astragal.rules import (
    Character,
    Choice,
    Condition,
    Context,
    OneOf,
    Option,
    Outcome,
    Refusal,
    SomeOf,
    Text,
    question,
    record_options,
)

Edges = tuple[Edge, ...]

WOLF = Anima(
    "Wolf",
    "Pack Tactics",
    "When you take the flank, the costs of a 9 or less land on you in place of the roller.",
    tells="Stands too close; bolts food",
    question="How did your coming change the pack?",
    rule="MO-86",
)
WOLF.alters(TAKES_THE_COST)(lambda me, _: True)

FOX = Anima(
    "Fox",
    "Somebody Else’s Problem",
    "When you are caught, spend a Claim over someone present, and onlookers blame them.",
    tells="Ears twitch at your own lies",
    question="Who always sees through you?",
    rule="MO-87",
)


@granted(FOX)(
    unavailable=lambda world, me: None if over_people(world, me) else "You hold no Claim to spend.",
    icon="fox",
)
def pin_it_on_them(
    ctx: Context, me: Changed, *, claim: Annotated[str, Choice("With", over_people)]
) -> None:
    spent = ctx.read(Claim, claim)
    blamed = ctx.read(Character, spent.target)
    ctx.tell(f"Everyone watching believes that it was {blamed.name}.", rule="MO-87")
    ledger.spend(ctx, spent)


BEAR = Anima(
    "Bear",
    "Slow to Anger",
    "Your Tide track has six boxes.",
    tells="Sleeps through anything",
    question="Which one sentence would send you Red?",
    rule="MO-88",
)
BEAR.alters(TIDE_BOXES)(lambda me, boxes: boxes + 1)

CAT = Anima(
    "Cat",
    "Nine Lives",
    "Once a session, take a condition of the World’s choosing in place of harm.",
    tells="Hardly blinks",
    question="Whose are you, really?",
    rule="MO-89",
)


@question.passing(False)
def nine_lives(ctx: Context, me: Changed, harm: int) -> OneOf[bool]:
    swap = [Option("swap", "Take a condition instead", True, "Once a session")]
    options = [*swap * (not used(me, CAT.id)), Option("harm", f"Take {harm} harm", False)]
    return OneOf(me, "Nine Lives?", options, "harm", rule="MO-89", wants="either")


@CAT.on(HURT)
def land_on_your_feet(ctx: Context, me: Changed, blow: Blow) -> Blow:
    if not blow.amount or not nine_lives(ctx, me, blow.amount):
        return blow
    ctx.tell(f"{me.name} spends a life, and takes no harm.", rule="MO-89")
    use(ctx, me, CAT.id)
    condition = which_condition(ctx, me, f"Which condition does {me.name} take?", True, "MO-89")
    afflict(ctx, me, condition, "a narrow escape")
    return blow._replace(amount=0)


RAT = Anima(
    "Rat",
    "Ways In",
    "In Beast, a further +1 to Hunt for a way in.",
    tells="Always knows where the food is",
    question="What have you met in the walls, and kept quiet about?",
    rule="MO-90",
)


@RAT.alters(EDGES)
def ways_in(me: Changed, edges: Edges, move: str) -> Edges:
    applies = move == "hunt" and me.form == "beast" and not me.red
    return (*edges, Edge(RAT.id, RAT.name, +1)) if applies else edges


HYENA = Anima(
    "Hyena",
    "Laughing",
    "Spend an Unleash protection on menace, for a Claim over each of two outsiders who watch.",
    tells="The laugh",
    question="What does the pack keep you for?",
    rule="MO-91",
)


@HYENA.alters(MENU)
def menace(me: Changed, menu: Menu, move: str, result: Outcome) -> Menu:
    display = Pick(id="menace", name="A display of menace, for Claims")
    return menu.adding(display) if move == "unleash" else menu


@question
def frightened(ctx: Context, me: Changed) -> SomeOf[Npc]:
    options = record_options(ctx.present(Npc))
    return SomeOf(me, "Who was watching?", options, 0, 2, detail="Pick up to 2.", rule="MO-91")


@HYENA.on(RESOLVED)
def laugh(ctx: Context, me: Changed, made: Made) -> Made:
    for who in frightened(ctx, me) if "menace" in made.picks else ():
        ledger.gain(ctx, me, who, "Is afraid of what they saw")
    return made


COYOTE = Anima(
    "Coyote",
    "Better Story",
    "+1 to Sway with a story that beats the truth. On 9 or less the World may make it true.",
    tells="Grins at funerals",
    question="Which of your lies is coming true?",
    rule="MO-92",
)


@COYOTE.alters(EDGES)
def better_story(me: Changed, edges: Edges, move: str) -> Edges:
    return (*edges, Edge(COYOTE.id, COYOTE.name, +1)) if move == "sway" else edges


@COYOTE.on(RESOLVED)
def it_comes_true(ctx: Context, me: Changed, made: Made) -> Made:
    if COYOTE.id in made.attempt.using and made.result is not STRONG_HIT:
        ctx.tell("The story may come true, if the World likes.", rule="MO-92")
    return made


OTTER = Anima(
    "Otter",
    "Breathe",
    "+2 armor, on top of your best, against water, vacuum and thin air.",
    tells="Restless hands; holds hands asleep",
    question="What did you drop so as not to sink?",
    rule="MO-93",
)


@OTTER.alters(ARMOR)
def breathe(me: Changed, armor: Armor, kinds: tuple[str, ...]) -> Armor:
    return armor._replace(added=armor.added + 2) if "airless" in kinds else armor


DEER = Anima(
    "Deer",
    "Prey Knows",
    "Read the Room always tells you who the predator is, for free.",
    tells="Freezes, then bolts",
    question="What made you stop running, the night you Changed?",
    rule="MO-94",
)


@DEER.on(RESOLVED)
def prey_knows(ctx: Context, me: Changed, made: Made) -> Made:
    if made.attempt.move == "read_the_room":
        ctx.tell("And for free: who here is a predator?", rule="MO-94")
    return made


CORVID = Anima(
    "Corvid",
    "Carrion",
    "When you see someone die, take something of theirs: 2 Claims over one who cared for them.",
    tells="Collects things",
    question="Which dead person’s keepsake do you carry, and who misses it?",
    rule="MO-95",
)


@granted(CORVID)(icon="bone")
def carrion(
    ctx: Context,
    me: Changed,
    *,
    name: Annotated[str, Text("Who cared for the dead", 60)],
    keepsake: Annotated[str, Text("What you have that they will want", 120)],
) -> None:
    who = ledger.named(ctx, name)
    if who.id == me.id:
        raise Refusal("That is your own name; name someone else who cared for the dead.")
    ledger.gain(ctx, me, who, keepsake, 2)


DRAGON = Anima(
    "Dragon",
    "Hoard",
    "While you hold your hoard, each session’s first Ride marks no Tide.",
    tells="Taken for rich",
    question="What is your hoard, and who has found out?",
    rule="MO-96",
)
HOARD = Condition("hoard", "Hoard", "Remove this if you lose it.", rule="MO-96")


@granted(DRAGON)("Name your hoard", when=lambda _, me: not me.has(HOARD.id))
def name_hoard(ctx: Context, me: Changed, *, thing: Annotated[str, Text("What it is", 60)]) -> None:
    HOARD.give(ctx, me, name=f"Hoard: {thing}")


@DRAGON.on(RIDING)
def first_ride(ctx: Context, me: Changed, tide: int) -> int:
    if used(me, DRAGON.id):
        return tide
    use(ctx, me, DRAGON.id)
    if not me.has(HOARD.id):
        return tide
    ctx.tell("The hoard pays for this Ride.", rule="MO-96")
    return 0
