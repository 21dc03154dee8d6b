"""Stat Checks and Saves."""

from typing import Annotated

from msgspec import Struct

from astragal.games.mommyship.edges import Edges, Source, edges_of, situation
from astragal.games.mommyship.panic import roll_panic
from astragal.games.mommyship.ranges import close_crew
from astragal.games.mommyship.rolling import (
    CRITICAL_FAILURE,
    D10,
    FAILURE,
    MARKS,
    RESULTS,
    SUCCESS,
    Reading,
    roll_dice,
    roll_under,
)
from astragal.games.mommyship.sheet import (
    SAVES,
    STATS,
    Contractor,
    Crew,
    Everyone,
    Fighter,
    Foe,
    MommyshipRulings,
    Npc,
)
from astragal.games.mommyship.skills import SKILLS, tier_of
from astragal.games.mommyship.stress import gain_stress
from astragal.games.mommyship.turns import has_fallen, helpless, take_turn
from astragal.games.mommyship.written_dice import read_dice
from astragal.rules import (
    Choice,
    Context,
    Edge,
    EdgeInput,
    Modifier,
    Moment,
    Offer,
    OneOf,
    Option,
    Outcome,
    Reader,
    Refusal,
    Text,
    action,
    question,
    reveal,
    signed,
    step,
    total_of,
)

ROLLS = {key: f"{name} Check" for key, name in STATS.items()} | {
    key: f"{name} Save" for key, name in SAVES.items()
}
_SKILL_NAMED = {name.lower(): name for name in SKILLS}
SKILL_USED = Moment[Modifier]("a Skill is about to add its bonus")
SAVE_FAILED = Moment[str]("someone has failed this Save")
CLOSE_SAVE_FAILED = Moment[None]("Close crew have failed a Save")


class Roll(Struct, frozen=True):
    """A Check or Save. Failing it costs `stress`, which may be dice (MS-R4)."""

    stat: str
    skill: str | None = None
    sources: tuple[Source, ...] = ()
    tag: str = ""
    stress: str = "1"


class Aim(Struct, frozen=True):
    roll: Roll
    modifiers: tuple[Modifier, ...]
    edges: Edges
    target: int

    @property
    def under(self) -> str:
        return f"{self.target}{MARKS[self.edges.edge]}"

    @property
    def sources(self) -> tuple[Modifier, ...]:
        return (*self.modifiers, *self.edges.modifiers)


def _skill_bonus(ctx: Context, who: Fighter, roll: Roll, skill: str) -> Modifier:
    tier = tier_of(ctx, skill)
    if isinstance(who, Contractor):
        return Modifier(skill, tier.contractor_bonus, tier.name)
    bonus, note = (tier.bonus, tier.name) if if_held(who, skill) else (0, "Only its Patch")
    if roll.stat in SAVES and not ctx.rulings(MommyshipRulings).skills_help_saves:
        return Modifier(skill, bonus, "Skills do not help Saves here", dropped=True)
    return SKILL_USED(ctx, who, Modifier(skill, bonus, note))


def take_aim(ctx: Context, who: Fighter, roll: Roll) -> Aim:
    """Rolling shows the table a foe's number."""
    if isinstance(who, Foe) and roll.stat not in who.revealed:
        who = reveal(ctx, who, roll.stat)
    number = getattr(who, roll.stat)
    modifiers = [Modifier(roll.stat.title(), number, shown=str(number))]
    if roll.skill:
        modifiers.append(_skill_bonus(ctx, who, roll, roll.skill))
    helped = {modifier.source.lower() for modifier in modifiers if not modifier.dropped}
    for gear in who.gear if isinstance(who, Crew) else ():
        if gear.bonus and gear.count and gear.helps.strip().lower() in helped:
            modifiers.append(Modifier(gear.name.removesuffix(f" +{gear.bonus}"), gear.bonus))
    kind = "check" if roll.stat in (*STATS, "combat") else "save"
    tags = ("all", kind, roll.stat, roll.skill or "", roll.tag)
    return Aim(roll, tuple(modifiers), edges_of(ctx, who, tags, *roll.sources), total_of(modifiers))


@step
def announce(ctx: Context, who: Fighter, roll: Roll, title: str = "") -> Aim:
    """For an action's own roll."""
    aim = take_aim(ctx, who, roll)
    name = ROLLS.get(roll.stat, roll.stat.title())
    summary = f"{name} under {aim.under}" if title else f"Under {aim.under}"
    ctx.declare(title or name, summary, dice=f"under {aim.under}", modifiers=aim.sources)
    return aim


@step
def _contractor_roll(ctx: Context, target: int, edge: Edge) -> Reading:
    """MS-R21: a d10, with no Criticals."""
    faces = list(ctx.roll(D10, 1 if edge == "none" else 2))
    face = faces.pop(-1 if edge == "disadvantage" else 0)
    result = SUCCESS if face < target else FAILURE
    text = f"{face} is {'' if result.worth else 'not '}under {target}."
    ctx.tell(text, headline=result.label, dropped=faces, tone=result.tone, rule="MS-R21")
    return Reading(result)


def throw(ctx: Context, who: Fighter, aim: Aim) -> Reading:
    aim.edges.spend(ctx, who)
    target, edge = aim.target, aim.edges.edge
    if isinstance(who, Contractor):
        return _contractor_roll(ctx, target, edge)
    return roll_under(ctx, who, target, edge, aim.roll.tag == "rest")


def face_the_cost(ctx: Context, who: Fighter, roll: Roll, result: Outcome) -> None:
    """MS-R3: Stress, then Trauma Responses, then Panic against the new Stress."""
    if result.worth or type(who) is not Crew:
        return
    if result is CRITICAL_FAILURE:
        _pay_dearly(ctx, who, roll.stat, roll.stress)
    else:
        _take_the_stress(ctx, who, roll.stat, roll.stress)


@step
def _pay_dearly(ctx: Context, who: Crew, stat: str, dice: str) -> None:
    """Only a Critical Failure branches enough to repay being a step."""
    if _take_the_stress(ctx, who, stat, dice):
        roll_panic(ctx, who, "none")


def _take_the_stress(ctx: Context, who: Crew, stat: str, dice: str) -> bool:
    if has_fallen(ctx, who):
        return False
    stress = roll_dice(ctx, dice)
    if ctx.telling and "d" in dice.lower():
        ctx.tell(f"It costs {stress} Stress.", rule="MS-R4")
    gain_stress(ctx, who, stress, stat)
    if stat in SAVES:
        SAVE_FAILED(ctx, who, stat)
        for crew in close_crew(ctx, who):
            CLOSE_SAVE_FAILED(ctx, crew, None)
    return True


def roll_in_passing(ctx: Context, who: Fighter, roll: Roll, why: str, rule: str) -> Reading:
    """A roll that another rule calls for, without its cost."""
    return throw(ctx, *_aim_in_passing(ctx, who, roll, why, rule))


@step
def _aim_in_passing(
    ctx: Context, who: Fighter, roll: Roll, why: str, rule: str
) -> tuple[Fighter, Aim]:
    """An NPC's roll is Instinct (MS-R21)."""
    who = ctx.now(who)
    if isinstance(who, Npc) and roll.stat in ROLLS:
        roll = Roll("instinct", sources=roll.sources)
    aim = take_aim(ctx, who, roll)
    if ctx.telling:
        counted = [m for m in aim.sources[1:] if not m.dropped]
        parts = [f"{m.source} {m.shown or signed(m.amount)}" for m in counted]
        sources = f" ({', '.join(parts)})" if parts else ""
        name = ROLLS.get(roll.stat, roll.stat.title())
        ctx.tell(f"{why} {who.name}’s {name}, under {aim.under}{sources}:".strip(), rule=rule)
    return who, aim


@step
def passes(ctx: Context, who: Fighter, roll: Roll, why: str, rule: str) -> bool:
    result = roll_in_passing(ctx, who, roll, why, rule).result
    face_the_cost(ctx, who, roll, result)
    return result.worth > 0


def skills_of(world: Reader, me: Fighter) -> dict[str, str]:
    tiers = {name: tier_of(world, name) for name in getattr(me, "skills", ())}
    hired = isinstance(me, Contractor)
    held = {n: f"{n} +{t.contractor_bonus if hired else t.bonus}" for n, t in tiers.items()}
    for gear in me.gear if isinstance(me, Crew) else ():
        if gear.bonus and gear.count and (name := _SKILL_NAMED.get(gear.helps.strip().lower())):
            held.setdefault(name, f"{name}, by its Patch")
    return held


def _crew_skills(world: Reader, _: object) -> dict[str, str]:
    names = sorted({name for me in world.present(Crew) for name in me.skills})
    return {name: name for name in names}


def if_held(who: Fighter, skill: str | None) -> str | None:
    return skill if skill in getattr(who, "skills", ()) else None


SkillInput = Annotated[str | None, Choice("Skill", skills_of)]
NamedSkill = Annotated[
    str | None,
    Choice("A Skill that helps", _crew_skills, note="For the rolls of those who have it"),
]
Stat = Annotated[str, Choice("Stat or Save", ROLLS)]


def _roll_own(ctx: Context, me: Fighter, aim: Aim) -> None:
    result = throw(ctx, me, aim).result
    ctx.settle(result.key)
    face_the_cost(ctx, me, aim.roll, result)


@action(
    "Check or Save",
    "Roll under the number. Failing costs 1 Stress.",
    rules=("MS-03", "MS-05", "MS-07", "MS-08", "MS-R2"),
    outcomes=RESULTS,
    offers=lambda *_: [
        Offer(name, {"stat": key}, "shield" if key in SAVES else "act")
        for key, name in ROLLS.items()
    ],
)
def check(
    ctx: Context, me: Crew, *, stat: Stat, skill: SkillInput = None, edge: EdgeInput = "none"
) -> None:
    if stat in STATS and (reason := helpless(ctx, me)):
        raise Refusal(f"{reason} Only Saves can be rolled until that ends.")
    aim = announce(ctx, me, Roll(stat, skill, (situation(edge),)))
    if stat in STATS:
        take_turn(ctx, me, ROLLS[stat])
    _roll_own(ctx, me, aim)


def _npc_stats(_: Reader, npc: Npc) -> dict[str, str]:
    return {s: s.title() for s in ("combat", "instinct", "loyalty") if hasattr(npc, s)}


@action(
    "Roll",
    "Roll under the number, which the table then knows.",
    rules=("MS-R21",),
    outcomes=RESULTS,
    offers=lambda world, npc: [Offer(n, {"stat": s}) for s, n in _npc_stats(world, npc).items()],
)
def npc_check(
    ctx: Context,
    npc: Npc,
    *,
    stat: Annotated[str, Choice("Stat", _npc_stats)],
    skill: SkillInput = None,
    edge: EdgeInput = "none",
) -> None:
    _roll_own(ctx, npc, announce(ctx, npc, Roll(stat, skill, (situation(edge),))))


@question
def fitting_skill(ctx: Context, me: Crew, stat: str) -> OneOf[str | None]:
    options: list[Option[str | None]] = [Option("none", "Roll", None)]
    if stat in STATS or ctx.rulings(MommyshipRulings).skills_help_saves:
        options += [Option(k, f"Roll with {label}", k) for k, label in skills_of(ctx, me).items()]
    prompt = f"The Warden calls for a {ROLLS[stat]}."
    detail = "Add a Skill only if it fits."
    return OneOf(
        me, prompt, options, "none", detail=detail, rule="MS-07", always=True, wants="either"
    )


StressInput = Annotated[str, Text("Stress on a failure, such as 1d5", 12)]


@step
def _answer_the_call(
    ctx: Context, me: Crew, stat: str, edge: Edge, stress: str
) -> tuple[Crew, Roll, Outcome]:
    roll = Roll(stat, fitting_skill(ctx, me, stat), (situation(edge),), stress=stress)
    me = ctx.now(me)
    return me, roll, throw(ctx, me, announce(ctx, me, roll)).result


@action("", by="rules", outcomes=RESULTS)
def called_check(
    ctx: Context, me: Crew, *, stat: Stat, edge: EdgeInput = "none", stress: StressInput = "1"
) -> None:
    me, roll, result = _answer_the_call(ctx, me, stat, edge, stress)
    ctx.settle(result.key)
    face_the_cost(ctx, me, roll, result)


@action("Call for a roll", by="gm", rules=("MS-01", "MS-03", "MS-R4"))
def call_for_roll(
    ctx: Context,
    *,
    who: Everyone,
    stat: Stat = "fear",
    edge: EdgeInput = "none",
    stress: StressInput = "1",
) -> None:
    read_dice(stress)
    ctx.tell(f"The Warden calls for a {ROLLS[stat]}{MARKS[edge]}.")
    for crew in who:
        ctx.start(called_check, crew, stat=stat, edge=edge, stress=stress)
