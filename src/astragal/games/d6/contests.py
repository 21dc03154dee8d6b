"""Contests of wits, and lie detection."""

from typing import Annotated, NamedTuple

from astragal.games.d6.catalog import catalog
from astragal.games.d6.checks import Stat
from astragal.games.d6.holds import begin
from astragal.games.d6.opposing import ATTACKER, DEFENDER, against, resist
from astragal.games.d6.pools import STOPPED, declare, pool_of, throw_with_help, with_help
from astragal.games.d6.sheet import STATS, Member, stat_names
from astragal.games.d6.standing import enter
from astragal.games.d6.turns import MAIN, carry_on, check_can_reach, is_down, no_main_action
from astragal.rules import (
    Choice,
    Context,
    Offer,
    OneOf,
    Option,
    Target,
    Text,
    action,
    only,
    question,
)

RESULTS = (STOPPED, DEFENDER, ATTACKER)


class Kind(NamedTuple):
    """Each side is a stat, and the kind of roll that its perks must be for."""

    name: str
    attack: tuple[str, str]
    defense: tuple[str, str]
    icon: str = "act"


# D6-21, D6-22
CONTESTS = {
    "sneak": Kind(
        "Sneak past", ("intelligence", "stealth"), ("intelligence", "perception"), "moon"
    ),
    "spot": Kind(
        "Spot someone", ("intelligence", "perception"), ("intelligence", "stealth"), "aim"
    ),
    "manipulate": Kind(
        "Manipulate", ("charisma", "manipulate"), ("intelligence", "resolve"), "talk"
    ),
    "read": Kind("Get a read", ("intelligence", "read"), ("charisma", "front"), "eye"),
}
Defender = Annotated[Member, Target("Against", Member)]


def oppose(ctx: Context, me: Member, defender: Member, kind: Kind) -> bool | None:
    """Gives whether they won, or None if they were stopped. It takes the main action."""
    check_can_reach(ctx, me, defender)
    names = stat_names(catalog(ctx))
    (stat, use), (their_stat, their_use) = kind.attack, kind.defense
    pool = pool_of(ctx, me, stat, use)
    declare(
        ctx, f"{kind.name}: {defender.name}", f"{names[stat]} against {names[their_stat]}", pool
    )
    if not begin(ctx, me, f"acts ({kind.name}: {defender.name})", MAIN):
        ctx.settle(STOPPED.key)
        return None
    attack = throw_with_help(ctx, me, pool, stat, use)
    defense = resist(ctx, defender, me.name, attack, (their_stat, names[their_stat]), their_use)
    won = against(ctx, pool, attack, defender.name, defense) is not None
    ctx.settle((ATTACKER if won else DEFENDER).key)
    return won


@action(
    "Contest",
    "More successes wins. A tie goes to the defender.",
    rules=("D6-03", "D6-21", "D6-22"),
    outcomes=RESULTS,
    offers=lambda *_: [
        Offer(k.name, {"kind": key}, k.icon, f"{STATS[k.attack[0]]} against {STATS[k.defense[0]]}")
        for key, k in CONTESTS.items()
    ],
    unavailable=no_main_action,
    group="Wits",
)
def contest(
    ctx: Context,
    me: Member,
    *,
    kind: Annotated[str, Choice("Contest", {key: kind.name for key, kind in CONTESTS.items()})],
    defender: Defender,
) -> None:
    oppose(ctx, me, defender, CONTESTS[kind])
    carry_on(ctx, me)


@question
def was_it_a_lie(ctx: Context, speaker: Member, statement: str) -> OneOf[bool]:
    """D6-R11."""
    return OneOf(
        speaker,
        f"Was it a lie? “{statement}”",
        [Option("truth", "It was true", False), Option("lie", "It was a lie", True)],
        detail="No one sees your answer, unless the reader wins.",
        rule="D6-R11",
        answer_seen_by=only(speaker.id, gm=False),
        always=True,
        wants="either",
    )


@action(
    "Detect a lie",
    "Intelligence against Charisma. Win, and you alone learn whether it was a lie.",
    rules=("D6-25", "D6-26", "D6-R11"),
    outcomes=(DEFENDER, ATTACKER),
    unavailable=is_down,
    icon="eye",
    group="Wits",
)
def detect_lie(
    ctx: Context,
    me: Member,
    *,
    speaker: Annotated[Member, Target("Who said it", Member)],
    statement: Annotated[str, Text("What they said", 300)],
) -> None:
    pool = pool_of(ctx, me, "intelligence", "read")
    declare(ctx, f"Detect a lie: {speaker.name}", "Intelligence against Charisma", pool)
    enter(ctx, speaker)
    ctx.tell(f"“{statement}”", rule="D6-25")
    lied = was_it_a_lie(ctx, speaker, statement)
    attack = throw_with_help(ctx, me, pool, "intelligence", "read")
    defense = with_help(
        ctx, speaker, pool_of(ctx, speaker, "charisma", "front"), "charisma", "front"
    )
    won = against(ctx, pool, attack, speaker.name, defense) is not None
    ctx.settle((ATTACKER if won else DEFENDER).key)
    if won:
        verdict = "It was a lie" if lied else "It was true"
        ctx.tell(headline=verdict, rule="D6-26", audience=only(me.id, speaker.id))
    else:
        ctx.tell(f"{me.name} cannot tell.", rule="D6-26")


@action(
    "Another contest",
    "Any stat against any other.",
    rules=("D6-03", "D6-15"),
    outcomes=RESULTS,
    unavailable=no_main_action,
    group="Wits",
)
def other_contest(
    ctx: Context,
    me: Member,
    *,
    stat: Stat,
    defender: Defender,
    their_stat: Annotated[str, Choice("Their stat", lambda world, _: stat_names(catalog(world)))],
) -> None:
    oppose(ctx, me, defender, Kind("Contest", (stat, ""), (their_stat, "")))
    carry_on(ctx, me)
