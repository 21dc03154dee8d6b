"""W5-18: one pool against another."""

from msgspec import Struct
from msgspec.structs import replace

from astragal.games.w5.difficulty import Verdict, conclude, may_take_half
from astragal.games.w5.inputs import (
    Also,
    Attribute,
    Bonus,
    Extra,
    Half,
    Harmful,
    Helpers,
    Opponent,
    Skill,
    Specialty,
    TheirAlso,
    TheirAttribute,
    TheirExtra,
    TheirHalf,
    TheirSkill,
)
from astragal.games.w5.npcs import Npc
from astragal.games.w5.pools import Approach, Pool, build_pool, team_pool
from astragal.games.w5.rolling import RESULTS, Hand, Score, judge, throw_both
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.simple_tests import OTHER_ROLLS
from astragal.games.w5.turns import count_for, helpless, take_turn
from astragal.rules import (
    Context,
    Modifier,
    OneOf,
    Option,
    Outcome,
    Refusal,
    action,
    question,
    signed,
    step,
)


class Clash(Struct, frozen=True, gc=False):
    """`lead` is the actor's successes less the opponent's."""

    verdict: Verdict
    lead: int

    @property
    def result(self) -> Outcome:
        return self.verdict.result

    def tell(self, ctx: Context, sides: tuple[Hand, Hand], result: Outcome, rule: str) -> None:
        if not ctx.telling:
            return
        ahead = sides[self.lead < 0].who.name
        text = f"{ahead} leads by {abs(self.lead)}." if self.lead else "The successes are level."
        ctx.tell(text, headline=result.label, tone=result.tone, rule=rule)


@question.passing(False)
def claim_a_specialty(ctx: Context, me: Garou, skill: str | None) -> OneOf[bool]:
    options = [Option("no", "No", False)]
    if known := me.specialties_in(skill):
        options.append(Option("yes", "Yes: +1 die", True, ", ".join(known)))
    return OneOf(me, "Does your specialty apply?", options, "no", rule="W5-04", wants="failure")


def _in_words(sources: tuple[Modifier, ...]) -> str:
    return ", ".join(f"{m.source} {signed(m.amount)}" for m in sources if not m.dropped)


def no_defense(ctx: Context, who: Fighter) -> Pool:
    ctx.tell(f"{who.name} puts up no defense, so the Difficulty is 1.", rule="W5-R4")
    return Pool("No defense", (), Hand(who, 0, undefended=True))


def opposing_pool(ctx: Context, who: Fighter, approach: Approach, doing: str) -> Pool:
    """It is told by `introduce`, once it is final."""
    if helpless(ctx, ctx.now(who)):
        return no_defense(ctx, who)
    specialty = isinstance(who, Garou) and claim_a_specialty(ctx, who, approach.skill)
    pool = build_pool(ctx, who, approach._replace(specialty=specialty))
    return pool._replace(title=doing).holding(named=True, wants="failure")


def introduce(ctx: Context, pool: Pool) -> Pool:
    if pool.sources or pool.fails:
        text = f"{pool.hand.who.name} {pool.title}: {pool.fails or _in_words(pool.sources)}."
        ctx.tell(text, rule="W5-18")
    return pool


def open_with(ctx: Context, pool: Pool, half: bool, title: str, against: str = "") -> bool:
    """Declares the actor's pool, and gives whether they take half."""
    (pool.holding(half=True) if half else pool).declare(ctx, against, title)
    return half and may_take_half(ctx, pool.hand.who)


def half_for_them(ctx: Context, actor: Fighter, theirs: Hand, half: bool) -> Hand:
    """W5-10. Acting for an NPC, the Storyteller has allowed it already."""
    if half and (isinstance(actor, Npc) or may_take_half(ctx, theirs.who)):
        return replace(theirs, half=True)
    return theirs


def as_it_is_now(ctx: Context, declared: Pool, now: Pool, half: bool, title: str) -> Pool:
    """The actor's pool may have changed while a question waited."""
    if (now.size, now.hand.rage) != (declared.size, declared.hand.rage):
        now.declare(ctx, title=title)
    return now.holding(named=True, half=half or now.hand.half)


@step
def clash(ctx: Context, actor: Hand, opponent: Hand) -> Clash:
    return throw_both(ctx, actor, opponent, _compare)


def _compare(ours: Score, theirs: Score) -> Clash:
    """A tie goes to the actor, unless neither side has a success (W5-R4)."""
    return Clash(
        Verdict.of(judge(ours, theirs.successes), ours.critical), ours.successes - theirs.successes
    )


@step
def _square_up(
    ctx: Context,
    me: Fighter,
    ours: Approach,
    them: Fighter,
    theirs: Approach,
    half: bool,
    title: str,
    helpers: tuple[Garou, ...],
) -> tuple[Hand, Hand]:
    declared = team_pool(ctx, me, helpers, ours)
    title = f"{title or declared.title} against {them.name}"
    half = open_with(ctx, declared, half, title)
    opposing = introduce(ctx, opposing_pool(ctx, them, theirs, "resists"))
    now = team_pool(ctx, me, helpers, ours)
    return as_it_is_now(ctx, declared, now, half, title).hand, opposing.hand


def square_up(
    ctx: Context,
    me: Fighter,
    ours: Approach,
    them: Fighter,
    theirs: Approach,
    half: bool,
    title: str = "",
    helpers: tuple[Garou, ...] = (),
) -> tuple[Hand, Hand]:
    """Both sides' dice. Glabro unsettles only humans, so not another Garou (W5-58)."""
    if isinstance(me, Garou) and isinstance(them, Garou):
        ours = ours._replace(also=(*ours.also, "not_humans"))
        theirs = theirs._replace(also=(*theirs.also, "not_humans"))
    return _square_up(ctx, me, ours, them, theirs, half, title, helpers)


def decide(ctx: Context, actor: Hand, opponent: Hand) -> None:
    """Rolls and settles a contest that does no damage."""
    fought = clash(ctx, actor, opponent)
    result = fought.result
    fought.tell(ctx, (actor, opponent), result, "W5-18")
    conclude(ctx, actor.who, fought.verdict)
    if result.worth or fought.lead < 0:
        count_for(ctx, actor.who if result.worth else opponent.who, "won")


@action(
    "Contest",
    "Your pool against theirs. A tie is yours.",
    rules=("W5-18", "W5-12", "W5-R3", "W5-R4"),
    outcomes=RESULTS,
    start=lambda *_: {"skill": "stealth", "their_skill": "awareness"},
    unavailable=helpless,
    icon="bolt",
    group=OTHER_ROLLS,
)
def contest(
    ctx: Context,
    me: Fighter,
    *,
    against: Opponent,
    attribute: Attribute = "dexterity",
    skill: Skill = None,
    their_trait: TheirAttribute = "wits",
    their_skill: TheirSkill = None,
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    also: Also = (),
    helpers: Helpers = (),
    half: Half = False,
    bonus: Bonus = 0,
    their_extra: TheirExtra = 0,
    their_also: TheirAlso = (),
    their_half: TheirHalf = False,
) -> None:
    ours = Approach(attribute, skill, specialty, harmful, also, extra, bonus)
    if any(helper.id == against.id for helper in helpers):
        raise Refusal(f"{against.name} cannot be on both sides; leave them out of the teamwork.")
    for who in (me, *helpers):
        take_turn(ctx, who, f"{ours.title} against {against.name}")
    theirs = Approach(their_trait, their_skill, also=their_also, extra=their_extra, reaction=True)
    hand, opposing = square_up(ctx, me, ours, against, theirs, half, helpers=helpers)
    decide(ctx, hand, half_for_them(ctx, me, opposing, their_half))
