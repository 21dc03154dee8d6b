"""The ways to start a test, and to rescue one that has failed."""

from typing import Annotated

from astragal.games.w5.difficulty import (
    NEAR_MISS,
    Ready,
    get_ready,
    put_to_the_test,
    roll_in_the_open,
    see_it_through,
    tell_automatic_win,
)
from astragal.games.w5.inputs import (
    HARDEST,
    SECRET,
    Also,
    Bonus,
    Difficulty,
    Extra,
    Group,
    Harmful,
    Helpers,
    How,
    Skill,
    SomeGarou,
    Specialty,
    rated,
)
from astragal.games.w5.npcs import Npc
from astragal.games.w5.pools import Approach, Pool, build_pool, team_pool
from astragal.games.w5.rolling import RESULTS
from astragal.games.w5.sheet import Garou
from astragal.games.w5.traits import (
    ATTRIBUTES,
    EVERY_ATTRIBUTE,
    EVERY_SKILL,
    GROUP_OF,
    TRACKERS,
    named,
    trait_name,
)
from astragal.games.w5.turns import helpless, take_turn
from astragal.rules import (
    GM,
    Choice,
    Context,
    Number,
    Offer,
    OneOf,
    Option,
    Reader,
    Refusal,
    Target,
    Text,
    Toggle,
    action,
    question,
    step,
    this_round,
)

RULES = ("W5-03", "W5-05", "W5-06", "W5-07", "W5-08", "W5-15", "W5-45", "W5-46", "W5-R1")
OTHER_ROLLS = "Other rolls"
USUAL_ATTRIBUTE = {"physical": "dexterity", "social": "charisma", "mental": "wits"}
OWN_ATTRIBUTE = {
    **dict.fromkeys(("brawl", "melee"), "strength"),
    **dict.fromkeys(("academics", "finance", "medicine", "science", "technology"), "intelligence"),
    **dict.fromkeys(("insight", "survival"), "wits"),
    "firearms": "composure",
    "subterfuge": "manipulation",
}

FirstTrait = Annotated[
    str, Choice("Attribute", lambda _, me: rated(EVERY_ATTRIBUTE + TRACKERS, me))
]


def _best_skills(world: Reader, me: Garou) -> list[Offer]:
    """A button for each of the best Skills, with its usual Attribute, and one for any pool."""
    group = "Tests" if this_round(world) else ""
    offers = []
    for skill in sorted(EVERY_SKILL, key=lambda skill: -me.dice(skill))[:5]:
        attribute = OWN_ATTRIBUTE.get(skill, USUAL_ATTRIBUTE[GROUP_OF[skill]])
        start = {"attribute": attribute, "harmful": skill in ("brawl", "melee", "firearms")}
        offers.append(Offer(trait_name(skill), {"skill": skill}, start=start, group=group))
    alone = {"attribute": "willpower", "skill": "", "group": ""}
    return [
        *offers,
        Offer("Another test", note="Any Attribute and Skill", icon="plus", group=group),
        Offer(
            "Willpower test",
            {**alone, "specialty": False, "helpers": ()},
            "shield",
            group=OTHER_ROLLS,
        ),
    ]


def _check_tracker(attribute: str, skill: str | None) -> None:
    if attribute in TRACKERS and skill:
        raise Refusal(f"{attribute.title()} is rolled alone; leave out the Skill.")


@action(
    "Test",
    "Each 6 or more is a success.",
    rules=(*RULES, "W5-10", "W5-11", "W5-12"),
    outcomes=RESULTS,
    offers=_best_skills,
    unavailable=helpless,
)
def test(
    ctx: Context,
    me: Garou,
    *,
    attribute: FirstTrait,
    skill: Skill = None,
    difficulty: Difficulty = "3",
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    also: Also = (),
    helpers: Helpers = (),
    how: How = "roll",
    bonus: Bonus = 0,
    group: Group = None,
) -> None:
    _check_tracker(attribute, skill)
    reaction = attribute in TRACKERS
    approach = Approach(
        attribute, skill, specialty, harmful, also, extra, bonus, group, (), reaction
    )

    def begin(_: Pool) -> None:
        for who in () if reaction else (me, *helpers):
            take_turn(ctx, who, approach.title)

    put_to_the_test(
        ctx, lambda: team_pool(ctx, me, helpers, approach), difficulty, how, begin=begin
    )


@question
def ready_to_roll(ctx: Context, me: Garou, approach: Approach) -> OneOf[tuple[bool, str]]:
    """Whether a specialty applies, and how the test is settled."""
    options = [Option("roll", "Roll", (False, "roll"))]
    if known := me.specialties_in(approach.skill):
        note = ", ".join(known)
        options.append(Option("specialty", "Roll with a specialty", (True, "roll"), note))
    options.append(Option("half", "Ask to take half", (False, "half")))
    return OneOf(me, f"Roll {approach.title}?", options, "roll", rule="W5-04", wants="either")


@step
def _heed_the_call(ctx: Context, me: Garou, approach: Approach, told: str) -> Ready:
    specialty, how = ready_to_roll(ctx, me, approach)

    def build() -> Pool:
        return build_pool(ctx, me, approach._replace(specialty=specialty)).holding(named=True)

    return get_ready(ctx, build, told, how, ask=False)


@action("", by="rules", outcomes=RESULTS)
def called_test(
    ctx: Context,
    me: Garou,
    *,
    attribute: FirstTrait,
    skill: Skill,
    told: Difficulty,
    difficulty: Annotated[int, Number("Difficulty", 1, HARDEST, audience=GM)],
    harmful: Harmful,
    extra: Extra,
    also: Also,
    group: Group,
) -> None:
    approach = Approach(attribute, skill, False, harmful, also, extra, 0, group, reaction=True)
    ready = _heed_the_call(ctx, me, approach, told)
    see_it_through(ctx, ready, difficulty if ready.hidden else ready.difficulty)


@action("Call for a test", by="gm", rules=("W5-02", "W5-14", "W5-47", *RULES), icon="lock")
def call_for_test(
    ctx: Context,
    *,
    who: SomeGarou,
    attribute: FirstTrait,
    skill: Skill = None,
    told: Difficulty = SECRET,
    difficulty: Annotated[
        int, Number("If secret, it is", 1, HARDEST, note="Only you see it", audience=GM)
    ] = 3,
    harmful: Harmful = False,
    extra: Extra = 0,
    also: Also = (),
    group: Group = None,
) -> None:
    _check_tracker(attribute, skill)
    ctx.tell(f"The Storyteller calls for {Approach(attribute, skill).title}.")
    for each in who:
        if reason := helpless(ctx, each):
            ctx.tell(reason)
            continue
        ctx.start(
            called_test,
            each,
            attribute=attribute,
            skill=skill,
            told=told,
            difficulty=difficulty,
            harmful=harmful,
            extra=extra,
            also=also,
            group=group,
        )


def _near_misses(world: Reader, _: object) -> list[Offer]:
    offers = []
    for who in world.present(Garou):
        for miss in NEAR_MISS.cases(who):
            offers.append(Offer(f"{who.name}: win at a cost", {"who": who.id}))
            if miss.on:
                offers.append(Offer(f"{who.name}: grant the critical", {"who": who.id, "cost": ""}))
    return offers


@question
def pay_the_cost(ctx: Context, me: Garou, cost: str) -> OneOf[bool]:
    options = [Option("accept", "Win, and pay", True), Option("refuse", "Fail instead", False)]
    return OneOf(me, "Win at a cost?", options, "refuse", detail=cost, rule="W5-13", wants="either")


@action(
    "Win at a cost",
    "The more successes were missing, the more it should cost.",
    by="gm",
    rules=("W5-13", "W5-08"),
    offers=_near_misses,
    icon="talk",
)
def win_at_a_cost(
    ctx: Context,
    *,
    who: Annotated[Garou, Target("Who", Garou, lambda who, _: who.has(NEAR_MISS.id))],
    cost: Annotated[str, Text("The cost", 300)] = "",
) -> None:
    critical = any(miss.on for miss in NEAR_MISS.cases(who))
    NEAR_MISS.end(ctx, who)
    if critical and not cost:
        tell_automatic_win(ctx, who, "has a pair of 10s, and wins after all.", "W5-08")
        return
    ctx.tell(f"{who.name} can win at a cost{f': {cost}' if cost else '.'}", rule="W5-13")
    if pay_the_cost(ctx, who, cost):
        ctx.tell(f"{who.name} pays.", headline="Win at a cost", tone="mixed")
    else:
        ctx.tell(f"{who.name} would rather fail.")


def _npc_pools(_: Reader, npc: Npc) -> dict[str, str]:
    return named(*ATTRIBUTES, *(skill for skill in EVERY_SKILL if getattr(npc, skill)))


@action(
    "Test",
    "Using a pool shows it to the table.",
    rules=("W5-05", "W5-10", "W5-R19"),
    outcomes=RESULTS,
    offers=lambda world, npc: [
        Offer(name, {"pool": key}, group="Tests") for key, name in _npc_pools(world, npc).items()
    ],
    unavailable=helpless,
)
def npc_test(
    ctx: Context,
    npc: Npc,
    *,
    pool: Annotated[str, Choice("Pool", _npc_pools)],
    difficulty: Annotated[int, Number("Difficulty", 1, HARDEST)] = 3,
    extra: Extra = 0,
    roll: Annotated[bool, Toggle("Roll it", note="Even if it would take half")] = False,
) -> None:
    group, skill = (pool, None) if pool in ATTRIBUTES else (GROUP_OF[pool], pool)
    built = build_pool(ctx, npc, Approach(ATTRIBUTES[group][0], skill, extra=extra))
    built = built.holding(half=False) if roll else built
    built.declare(ctx, f"Difficulty {difficulty}")
    take_turn(ctx, npc, built.title)
    ctx.settle(roll_in_the_open(ctx, built.hand, difficulty).result.key)
