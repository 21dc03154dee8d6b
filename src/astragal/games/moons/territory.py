"""MO-117 to MO-124: building the Territory, its clocks, and losing it."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.home import (
    NEED_SEGMENTS,
    TERRITORY,
    Front,
    Need,
    Territory,
    pack,
    territory,
)
from astragal.games.moons.ledger import Claim
from astragal.games.moons.sheet import Changed, MoonsRulings
from astragal.rules import (
    GM,
    Choice,
    Choices,
    Context,
    Field,
    InWords,
    Item,
    Number,
    Reader,
    Refusal,
    Rows,
    RuleTable,
    Text,
    Toggle,
    action,
    change_item,
    give_item,
    keyed,
    question,
)

GROUP = "The Territory"
NEEDS = {need.lower(): need for need in ("Air", "Water", "Power", "Food", "Quiet", "Room")}
_QUESTIONS = {
    "Purpose": "What was the district built for, and what goes on in it now?",
    "Before": "Who held it before the pack, and where did they go?",
    "Debts": "What do the pack and the district owe each other?",
    "Fur": "Where does Fur draw no second look, and where is it dangerous?",
    "Air": "Who holds the air contract, and on what terms?",
    "Smell": "How does the maintenance layer smell?",
    "Neighbors": "Which neighbor would you fight for, and which would you give up?",
    "Knowing": "Who knows what you are, and keeps quiet?",
    "Claims": "Who else has a hold on the district, and why?",
    "Silence": "What does everyone avoid talking about?",
    "Good": "What here is simply good?",
    "Revelry": "What is the Revelry, who comes, and what happened last time?",
    "Care": "Who does the ink and the fur, and where can you spend a day in Beast?",
}


class Topic(Item, frozen=True, kw_only=True):
    question: Annotated[str, Field("The World asks", long=True)] = ""


def _enough_to_ask(table: Rows[Topic]) -> None:
    if len(table.rows) < 5:
        raise Refusal("The World asks five or six questions; keep at least five.")


QUESTION_TABLE = RuleTable(
    "questions",
    "Questions about the district",
    (Topic(id=name.lower(), name=name, question=text) for name, text in _QUESTIONS.items()),
    rule="MO-120",
    check=_enough_to_ask,
)


def no_home(world: Reader, _: object) -> str | None:
    return None if territory(world).held else "The pack has no Territory; build one first."


@action(
    "Ask about the district",
    "Pick five or six questions, and build the Territory from the answers.",
    by="gm",
    rules=("MO-120",),
    when=lambda world, _: not territory(world).held,
    icon="talk",
)
def ask_about_home(
    ctx: Context,
    *,
    topics: Annotated[tuple[str, ...], Choices("Questions", QUESTION_TABLE.names, 5)],
) -> None:
    if len(topics) > 6:
        raise Refusal(f"That is {len(topics)} questions; pick five or six.")
    for topic in topics:
        ctx.tell(QUESTION_TABLE.of(ctx).row(topic).question)


@question
def an_asset(ctx: Context, me: Changed) -> InWords:
    detail = "A place, a thing or a person that someone else would want."
    return InWords(me, "What does the district have?", None, 80, detail=detail, rule="MO-120")


@action("", by="rules")
def name_an_asset(ctx: Context, me: Changed) -> None:
    asset = Item(name=an_asset(ctx, me))
    ctx.tell(f"{me.name} names an asset.", rule="MO-120")
    give_item(ctx, territory(ctx), "assets", asset)


@action(
    "Build the Territory",
    "Then each player is asked for an asset.",
    by="gm",
    rules=("MO-117", "MO-118", "MO-120"),
    unless=lambda world, _: "The pack has a Territory." if territory(world).held else None,
    icon="flag",
)
def build_territory(
    ctx: Context,
    *,
    name: Annotated[str, Text("What its people call it", 60)],
    needs: Annotated[tuple[str, ...], Choices("Needs", NEEDS, 3, note="Three to five")],
    strained: Annotated[str, Choice("Already running short", NEEDS)],
    body: Annotated[str, Text("World, city and layer")] = "A middle ring of the Hive, on Ceres",
    population: Annotated[str, Text("Population")] = "",
    known_for: Annotated[str, Text("Known for")] = "",
    revelry: Annotated[str, Text("Its Revelry")] = "",
    other_side: Annotated[str, Text("Its other side", 500)] = "",
    holders: Annotated[
        str,
        Text("Who holds a Claim over it", 300, note="Halcyon: the air contract; The Ledger: water"),
    ] = "",
    owed: Annotated[str, Text("What it owes the pack", 120, note="Only if the debt is real")] = "",
) -> None:
    if len(needs) > 5:
        raise Refusal("That is six Needs; pick three to five.")
    if strained not in needs:
        raise Refusal(f"{NEEDS[strained]} is not one of its Needs; tick it, or pick one that is.")
    ctx.remove(territory(ctx))
    ctx.tell(f"{NEEDS[strained]} is already running short.", headline=name, rule="MO-120")
    home = ctx.create(
        Territory(
            name=name,
            body=body,
            population=population,
            known_for=known_for,
            revelry=revelry,
            other_side=other_side,
            needs=tuple(Need(id=id, name=NEEDS[id], marked=int(id == strained)) for id in needs),
        )
    )
    ctx.set(pack(ctx), nomadic=False)
    for holder, _, reason in (entry.partition(":") for entry in holders.split(";")):
        if holder.strip():
            who = ledger.named(ctx, holder.strip()[:60])
            ledger.gain(ctx, who, home, reason.strip() or "A hold on the district")
    if owed:
        ledger.gain(ctx, pack(ctx), home, owed)
    for who in ctx.present(Changed):
        ctx.start(name_an_asset, who)


@action(
    "Add a front",
    "Everyone sees how full its clock is. Two or three are enough.",
    by="gm",
    rules=("MO-119", "MO-R26"),
    icon="plus",
    group=GROUP,
)
def add_front(
    ctx: Context,
    *,
    faction: Annotated[str, Text("Faction", 60)],
    toward: Annotated[str, Text("It counts toward", audience=GM)] = "",
    told: Annotated[bool, Toggle("The players know that")] = False,
) -> None:
    ctx.tell(f"{faction} presses on the Territory.", rule="MO-119")
    segments = ctx.rulings(MoonsRulings).front_segments
    name = ledger.named(ctx, faction).name
    ctx.create(Front(name=name, toward=toward, told=told, segments=segments))


def clocks(world: Reader, _: object = None) -> dict[str, str]:
    needs = {f"need:{need.key}": need.name for need in territory(world).needs}
    return needs | {front.id: front.name for front in world.all(Front) if not front.hidden}


def open_clocks(world: Reader) -> dict[str, str]:
    full = {f"need:{n.key}" for n in territory(world).needs if n.marked == NEED_SEGMENTS}
    full |= {front.id for front in world.all(Front) if front.marked == front.segments}
    return {key: name for key, name in clocks(world).items() if key not in full}


def tick_need(ctx: Context, need: Need, by: int = 1) -> None:
    before = keyed(territory(ctx).needs, need.key)
    home = change_item(ctx, territory(ctx), "needs", need, lambda now: now.plus(marked=by))
    after = keyed(home.needs, need.key)
    if before and after and before.marked < after.marked == NEED_SEGMENTS:
        text = "The World makes a hard move against the Territory."
        ctx.tell(text, headline=f"{need} runs out", tone="bad", rule="MO-118")


def tick(ctx: Context, clock: str, by: int = 1) -> None:
    if need := keyed(territory(ctx).needs, clock.removeprefix("need:")):
        tick_need(ctx, need, by)
    elif (front := ctx.find(Front, clock)) and (
        front.marked < ctx.add(front, marked=by).marked == front.segments
    ):
        text = "What it was counting toward comes to pass."
        ctx.tell(text, headline=f"{front.name} moves", tone="bad", rule="MO-R26")


@action(
    "Tick a clock",
    "A Need or a front.",
    by="gm",
    rules=("MO-118", "MO-119", "MO-R26"),
    when=lambda world, _: clocks(world),
    icon="time",
)
def tick_clock(
    ctx: Context,
    *,
    clock: Annotated[str, Choice("Which", clocks)],
    by: Annotated[int, Number("Segments", -4, 4, note="Below 0 clears them")] = 1,
) -> None:
    if not by:
        raise Refusal("0 segments would change nothing; give more, or fewer to clear some.")
    ctx.tell(f"The clock for {clocks(ctx)[clock]} {'ticks' if by > 0 else 'eases'}.", rule="MO-118")
    tick(ctx, clock, by)


@action(
    "A favor or a letdown",
    "The pack gains a Claim over the Territory, or the other way round.",
    by="gm",
    rules=("MO-121", "MO-44"),
    unless=no_home,
    icon="mark",
    group=GROUP,
)
def judge_the_pack(
    ctx: Context,
    *,
    it_was: Annotated[str, Choice("It was", {"favor": "A real favor", "letdown": "A letdown"})],
    reason: Annotated[str, Text("What the pack did", 120)],
) -> None:
    parties = pack(ctx), territory(ctx)
    holder, target = parties if it_was == "favor" else parties[::-1]
    ledger.gain(ctx, holder, target, reason)


@question
def carried_and_left(ctx: Context, me: Changed) -> InWords:
    return InWords(me, "What one thing do you carry out, and what do you leave?", rule="MO-124")


@action("", by="rules")
def leave_home(ctx: Context, me: Changed) -> None:
    if said := carried_and_left(ctx, me):
        ctx.tell(f"{me.name}: {said}", rule="MO-124")


@action(
    "Lose the Territory",
    "The pack is Nomadic until it builds another. Its rites and places stay.",
    by="gm",
    rules=("MO-124", "MO-R26"),
    unless=no_home,
    icon="close",
    group=GROUP,
)
def lose_territory(ctx: Context) -> None:
    text = "Its dead keep their places on the other side."
    ctx.tell(text, headline=f"{territory(ctx).name} is lost", tone="bad", rule="MO-124")
    ctx.set(pack(ctx), nomadic=True, pulse_due=False)
    for claim in ctx.all(Claim):
        if TERRITORY in (claim.holder, claim.target):
            ctx.remove(claim)
    for front in ctx.all(Front):
        ctx.remove(front)
    ctx.remove(territory(ctx))
    ctx.create(Territory())
    for who in ctx.present(Changed):
        ctx.start(leave_home, who)
