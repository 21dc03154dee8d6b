"""W5-30 to W5-43: damage, from its type to the end of the track."""

from typing import Annotated, NamedTuple

from astragal.games.w5.items import HARMS
from astragal.games.w5.npcs import Npc
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.tracks import Track
from astragal.games.w5.traits import TRACKERS, named
from astragal.games.w5.turns import BROKEN, DOWN, FRENZY, KILLED, count_for, for_the_turn
from astragal.games.w5.wolf import gain_rage
from astragal.rules import (
    EVERYONE,
    FALLEN,
    GM,
    Choice,
    Condition,
    Context,
    Effect,
    Number,
    Reader,
    Refusal,
    Targets,
    Toggle,
    action,
    flag_damage,
    step,
    this_round,
)

TOUCH, ANNIHILATION = "silver_touch", "annihilation"
BANES = ("silver", TOUCH, "fire")
SOURCES = HARMS | {TOUCH: "The touch of silver", ANNIHILATION: "Annihilation"}
EXPOSED = Condition("exposed", "Exposed", "Takes this damage again each turn.", rule="W5-38")


class Blow(NamedTuple):
    """`harm` is one of the SOURCES. A `social` one can break its victim (W5-37)."""

    amount: int
    harm: str
    track: str = "health"
    social: bool = False


def _is_werewolf(who: Fighter) -> bool:
    return not isinstance(who, Npc) or who.nature == "werewolf"


def _burns_at_a_touch(who: Fighter) -> bool:
    """W5-43. An NPC's sheet has no form, so a werewolf's is taken on the Storyteller's word."""
    return who.body.supernatural if isinstance(who, Garou) else _is_werewolf(who)


def _is_aggravated(world: Reader, who: Fighter, blow: Blow) -> bool:
    """W5-31, W5-32, W5-43."""
    if blow.harm in ("aggravated", "fire", TOUCH):
        return True
    if blow.harm == "blunt" or blow.track == "willpower":
        return False
    if blow.harm == "silver" and _is_werewolf(who):
        return not (
            isinstance(who, Garou) and who.form == "lupus" and ruled(world).silver_spares_lupus
        )
    return isinstance(who, Npc) and who.mortal


def marks_from(world: Reader, who: Fighter, blow: Blow) -> tuple[int, bool]:
    """W5-33: how many levels, and whether they are Aggravated."""
    aggravated = _is_aggravated(world, who, blow)
    halved = not aggravated and (blow.track == "health" or ruled(world).halve_willpower)
    return (blow.amount + 1) // 2 if halved else blow.amount, aggravated


def _die(ctx: Context, who: Fighter, text: str, rule: str) -> None:
    ctx.tell(text, headline=f"{who.name} is dead", tone="bad", rule=rule)
    if isinstance(who, Garou):
        ctx.change(FRENZY.end(ctx, who), lambda now: now.in_form(now.natural_form))
    ctx.set(who, status="dead")


def _end_of_the_track(ctx: Context, who: Fighter, blow: Blow, before: Track) -> None:
    """W5-35, W5-37, W5-42. It is all in plain sight, since the track is full."""
    track, body = who.track(blow.track), blow.track == "health"
    if not track.full:
        return
    if track.all_aggravated and body:
        if not _is_werewolf(who):
            _die(ctx, who, "Health is all Aggravated.", "W5-37")
        elif not before.all_aggravated:
            text = "Fire or silver would now kill."
            ctx.tell(text, headline=f"{who.name} falls unconscious", tone="bad", rule="W5-42")
        elif blow.harm in BANES and _is_aggravated(ctx, who, blow):
            _die(ctx, who, "Fire or silver, with no Health left.", "W5-42")
    elif track.all_aggravated and blow.social:
        ctx.tell(BROKEN.text, headline=f"{who.name} breaks down", tone="bad", rule="W5-37")
        BROKEN.give(ctx, who, ends="scene")
    elif body and isinstance(who, Npc) and who.mortal and ruled(ctx).mortals_drop:
        ctx.tell(f"{who.name} drops.", rule="W5-35")
        DOWN.give(ctx, who)
    elif not before.full:
        pools = "Physical" if body else "Social and Mental"
        ctx.tell(f"{who.name} is Impaired: {pools} pools lose 2 dice.", tone="bad", rule="W5-35")


def hurt(ctx: Context, who: Fighter, blow: Blow, by: Fighter | None) -> None:
    flag_damage(ctx, who, blow.track, blow.amount)
    if _suffer(ctx, who, blow) and by:
        _count_the_kill(ctx, by)


@step
def _count_the_kill(ctx: Context, killer: Fighter) -> None:
    """W5-61."""
    if ctx.find(Fighter, killer.id):
        for_the_turn(ctx, KILLED, killer)


@step
def _suffer(ctx: Context, who: Fighter, blow: Blow) -> bool:
    """Whether it kills. How a foe takes it would show what the foe is, so that is the
    Storyteller's to know."""
    who = ctx.now(who)
    if who.status in FALLEN or blow.amount <= 0:
        return False
    audience = GM if who.foe else EVERYONE
    if blow.harm == TOUCH and not _burns_at_a_touch(who):
        ctx.tell(f"Silver does not burn {who.name} in this form.", rule="W5-43", audience=audience)
        return False
    (levels, aggravated), before = marks_from(ctx, who, blow), who.track(blow.track)
    kind = "Aggravated" if aggravated else "Superficial"
    text = f"{who.name} takes {blow.amount} {kind} to {blow.track.title()}"
    text += f", halved to {levels}." if levels != blow.amount else "."
    if before.superficial + before.left * (not aggravated) and levels > before.left:
        text += " What does not fit turns Superficial marks to Aggravated."
    if blow.track == "health" and who.armor:
        text += f" Armor {who.armor} is the Storyteller’s to apply."
    ctx.tell(text, rule="W5-36" if levels > before.left else "W5-33", audience=audience)
    who = ctx.change(
        who, lambda now: now.with_track(blow.track, lambda t: t.marked(levels, aggravated))
    )

    _end_of_the_track(ctx, who, blow, before)
    sustained = who.track(blow.track).aggravated - before.aggravated
    count_for(ctx, who, "hurt", sustained)
    if ctx.now(who).status == "dead":
        return True
    if isinstance(who, Garou) and who.body.supernatural and blow.track == "health":
        _silver_rage(ctx, who, blow, sustained)
    return False


def _silver_rage(ctx: Context, me: Garou, blow: Blow, levels: int) -> None:
    """W5-43, W5-R12."""
    if blow.harm == TOUCH or (blow.harm == "silver" and ruled(ctx).silver_wounds_enrage):
        ctx.tell("Each level from silver is a point of Rage.", rule="W5-43")
        gain_rage(ctx, me, levels)


def keep_burning(ctx: Context, who: Fighter, exposure: Effect) -> None:
    with ctx.because(exposure.cause):
        ctx.tell(f"{who.name}: {exposure}.", rule="W5-38")
        hurt(ctx, who, Blow(exposure.amount, exposure.on, exposure.source), None)


@action("Deal damage", by="gm", rules=("W5-31", "W5-32", "W5-33", "W5-38", "W5-43"), icon="drop")
def deal_damage(
    ctx: Context,
    *,
    who: Annotated[tuple[Fighter, ...], Targets("Who", Fighter)],
    amount: Annotated[int, Number("Damage", 1, 30, note="Before halving")] = 1,
    harm: Annotated[str, Choice("Kind", SOURCES)] = "blunt",
    track: Annotated[str, Choice("To", named(*TRACKERS))] = "health",
    lasting: Annotated[
        bool, Toggle("Again each turn", note="Fire, say", when=lambda world, _: this_round(world))
    ] = False,
) -> None:
    if track == "willpower" and harm not in ("blunt", "aggravated"):
        raise Refusal("Willpower damage is simply Superficial or Aggravated; pick one of those.")
    for each in who:
        if harm == ANNIHILATION:
            _die(ctx, each, "Nothing is left to heal.", "W5-42")
            continue
        if each.foe:
            ctx.tell(f"{each.name} is hit for {amount}.")
        hurt(ctx, each, Blow(amount, harm, track), None)
        if lasting and this_round(ctx):
            name = f"{SOURCES[harm] if harm in BANES else 'Damage'}, each turn:"
            EXPOSED.give(
                ctx, each, name=name, amount=amount, on=harm, source=track, ends="conflict"
            )
