"""W5-19, W5-20, W5-29: a conflict, turn by turn."""

from typing import Annotated

from astragal.games.w5.attacks import FIGHT, likely_target
from astragal.games.w5.damage import EXPOSED, keep_burning
from astragal.games.w5.defenses import arms, out_of_reach, show_arms
from astragal.games.w5.delirium import be_seen
from astragal.games.w5.frenzy import crinos_hunger
from astragal.games.w5.grappling import GRAPPLE
from astragal.games.w5.items import Weapon
from astragal.games.w5.sheet import Fighter, Garou
from astragal.games.w5.turns import (
    DECLARED,
    ENGAGED,
    HELD,
    KILLED,
    ROLLING,
    Standing,
    cannot_act,
    for_the_turn,
    frenzied,
    helpless,
    holder_of,
    no_conflict,
    note,
    standing,
    this_turn,
)
from astragal.games.w5.wolf import end_frenzy, without_rage
from astragal.rules import (
    GM,
    Choice,
    Context,
    Offer,
    Reader,
    Refusal,
    Target,
    Targets,
    Text,
    Toggle,
    Turn,
    action,
    either,
    end_effects,
    end_of,
    first_round,
    keyed,
    mark_turn,
    next_round,
    read_round,
    refuse,
    reveal,
    this_round,
)

STEPS = (
    "By surprise",
    "Locked in close combat",
    "Ranged",
    "Closing in",
    "Everything else",
    "Not declared",
)
SURPRISE, LOCKED, RANGED, CLOSING, OTHER, UNDECLARED = range(len(STEPS))
PLAYERS_DECLARE, STORYTELLER_DECLARES = "Players declare", "Storyteller declares"
SOMETHING_ELSE = "other"
USUAL_TURNS = 3
AMBUSH = note("ambush", "Goes first this turn", "W5-20")
ENDINGS = {
    "fought_out": "It has been fought out",
    "overwhelmed": "The pack wins automatically",
    "broke_off": "The pack breaks off",
    "retreat": "The foes retreat",
    "most_won": "Most contests won",
    "least_hurt": "Least Aggravated damage taken",
    "changed": "The situation changes",
    "one_roll": "One roll has settled it",
}


def _already_fighting(world: Reader, _: object) -> str | None:
    return "A conflict is under way; end it first." if this_round(world) else None


def _on_the_board(world: Reader) -> list[Fighter]:
    conflict = read_round(world)
    return [who for who in world.all(Fighter) if conflict.turn_of(who)]


def _taking_part(world: Reader) -> list[Fighter]:
    return [who for who in _on_the_board(world) if who.present]


def _let_lapse(ctx: Context, who: Fighter, *occasions: str) -> None:
    """Whoever is no longer there leaves the conflict behind, untold: they may be hidden."""
    if not who.present:
        end_effects(ctx, who, lambda effect: effect.ends in ("turn", "conflict"))
    for occasion in occasions:
        end_of(ctx, occasion, who)


def _undeclared(who: Fighter) -> Turn:
    return Turn.of(who, UNDECLARED, int(who.foe), group=STEPS[UNDECLARED])


@action(
    "Start a conflict",
    by="gm",
    rules=("W5-19", "W5-20"),
    unless=_already_fighting,
    icon="aim",
)
def start_conflict(
    ctx: Context,
    *,
    who: Annotated[tuple[Fighter, ...], Targets("Who is in it", Fighter, everyone=True)],
    surprise: Annotated[
        str | None, Choice("Who has surprise", {"pack": "The pack", "foes": "The foes"})
    ] = None,
) -> None:
    ctx.tell("Turn 1. Shift and regenerate now, then say what you do.", rule="W5-19")
    first_round(ctx, map(_undeclared, who), PLAYERS_DECLARE)
    if standing(ctx) is None:
        ctx.create(Standing(id=f"standing-{ctx.scene}", scene=ctx.scene))
    for each in who:
        end_of(ctx, "turn", each)
        if surprise == ("foes" if each.foe else "pack"):
            for_the_turn(ctx, AMBUSH, each)
    if any(isinstance(each, Garou) and each.form == "crinos" for each in who):
        be_seen(ctx)


def _plans(world: Reader, me: Fighter) -> dict[str, str]:
    return {w.key: w.name for w in (*arms(world, me), GRAPPLE)} | {SOMETHING_ELSE: "Something else"}


def locked_with(world: Reader, me: Fighter) -> list[str]:
    """Those whom they have fought at close quarters, this turn or last."""
    cases = this_turn(world, ENGAGED, me)
    return [case.on for case in cases if case.amount >= read_round(world).number - 1]


def _step(me: Fighter, weapon: Weapon | None, locked: bool) -> int:
    if me.has(AMBUSH.id):
        return SURPRISE
    if weapon is None:
        return OTHER
    return RANGED if weapon.ranged else LOCKED if locked else CLOSING


def _speed(ctx: Context, me: Fighter, weapon: Weapon | None) -> tuple[int, int]:
    """An NPC's Physical pool stands in for Dexterity + Wits (W5-R19)."""
    if isinstance(me, Garou):
        return me.dexterity + me.wits, me.dice(weapon.skill) if weapon else 0
    return reveal(ctx, me, "physical").dice("physical"), 0


def rank_of(ctx: Context, me: Fighter, weapon: Weapon | None, locked: bool) -> tuple[int, int, int]:
    """W5-20: the lowest goes first. It begins with one of the STEPS."""
    speed, dots = _speed(ctx, me, weapon)
    return _step(me, weapon, locked), -speed, -dots


def _move_on(ctx: Context) -> None:
    conflict = read_round(ctx)
    waiting = [
        who for who in _taking_part(ctx) if not (who.has(DECLARED.id) or cannot_act(ctx, who))
    ]
    if conflict.phase != ROLLING:
        players = any(not who.foe for who in waiting)
        ctx.set(
            conflict,
            phase=PLAYERS_DECLARE if players else STORYTELLER_DECLARES if waiting else ROLLING,
        )


def _declaring(world: Reader, me: Fighter) -> list[Offer]:
    if no_conflict(world) or cannot_act(world, me):
        return []
    foes = (who for who in _taking_part(world) if who.foe != me.foe and not helpless(world, who))
    start = likely_target(world, me) or {"target": next((who.id for who in foes), "")}
    if me.has(DECLARED.id):
        return [Offer("Declare again", start=start, group=FIGHT)]
    return [Offer("Declare", note="Say what you do, for your place in the order", start=start)]


@action(
    "Declare",
    "Two who declare against each other make one roll.",
    rules=("W5-19", "W5-20"),
    offers=_declaring,
    unavailable=either(no_conflict, cannot_act),
    icon="flag",
)
def declare(
    ctx: Context,
    me: Fighter,
    *,
    plan: Annotated[str, Choice("With", _plans)],
    target: Annotated[Fighter | None, Target("Against", Fighter)] = None,
    words: Annotated[str, Text("In your words", 120)] = "",
    split: Annotated[bool, Toggle("Split the pool", note="To harm several")] = False,
) -> None:
    weapon, aim, intent = None, "", words or "Something else"
    if plan != SOMETHING_ELSE:
        if target is None:
            raise Refusal("An attack needs a target; pick whom it is against.")
        refuse(out_of_reach(ctx, me, target))
        weapon = keyed((*arms(ctx, show_arms(ctx, me)), GRAPPLE), plan)
        aim, intent = target.id, f"{_plans(ctx, me)[plan]} at {target.name}"
    ctx.tell(f"{intent}: {words}" if weapon and words else intent)
    rank = rank_of(ctx, me, weapon, aim in locked_with(ctx, me))
    DECLARED.end(ctx, me)
    for_the_turn(ctx, DECLARED, me, on=aim, source=plan, amount=int(split))
    mark_turn(ctx, me, rank=rank, group=STEPS[rank[0]], note=intent)
    _move_on(ctx)


def start_of_turn(ctx: Context, me: Garou, killed: bool) -> None:
    """W5-61, W5-69, W5-R9."""
    without_rage(ctx, me)
    me = ctx.now(me)
    if frenzied(me):
        if all(who.id == me.id or helpless(ctx, who) for who in _taking_part(ctx)):
            ctx.tell("No one else is standing.", rule="W5-69")
            end_frenzy(ctx, me)
    elif me.form == "crinos" and not killed and not helpless(ctx, me):
        ctx.start(crinos_hunger, me)


def _in_crinos(who: Garou, _: object) -> bool:
    return who.form == "crinos" and not frenzied(who) and not who.has(KILLED.id)


@action(
    "Next turn",
    "Anyone in Crinos who killed nothing spends Willpower, or frenzies.",
    by="gm",
    rules=("W5-19", "W5-61", "W5-R9"),
    unless=no_conflict,
    icon="next",
)
def next_turn(
    ctx: Context,
    *,
    killers: Annotated[
        tuple[Garou, ...], Targets("Killed someone with no sheet", Garou, _in_crinos, least=0)
    ] = (),
) -> None:
    everyone, number = _taking_part(ctx), read_round(ctx).number + 1
    sated = {who.id for who in (*killers, *(who for who in everyone if who.has(KILLED.id)))}
    ctx.tell(f"Turn {number} begins.", rule="W5-19")
    for who in _on_the_board(ctx):
        _let_lapse(ctx, who, "turn")
    next_round(ctx, PLAYERS_DECLARE)
    ctx.set(read_round(ctx), turns=tuple(map(_undeclared, everyone)))
    for who in everyone:
        for exposure in EXPOSED.cases(who):
            keep_burning(ctx, who, exposure)
    for who in everyone:
        if who.has(HELD.id) and not holder_of(ctx, who):
            HELD.end(ctx, who)
    for who in everyone:
        if isinstance(who, Garou) and ctx.now(who).present:
            start_of_turn(ctx, who, who.id in sated)
    if number == USUAL_TURNS + 1:
        text = f"{USUAL_TURNS} turns have gone by: consider ending it. {_tally(ctx)}"
        ctx.tell(text, rule="W5-29", audience=GM)


def _tally(world: Reader) -> str:
    now = standing(world) or Standing()
    return (
        f"Contests won: the pack {now.pack_won}, the foes {now.foes_won}. "
        f"Aggravated damage taken: the pack {now.pack_hurt}, the foes {now.foes_hurt}."
    )


def close_conflict(ctx: Context) -> None:
    for who in _on_the_board(ctx):
        _let_lapse(ctx, who, "turn", "conflict")
    for record in filter(None, (read_round(ctx), standing(ctx))):
        ctx.remove(record)


@action(
    "End the conflict",
    "About three turns is usually enough.",
    by="gm",
    rules=("W5-29", "W5-11"),
    unless=no_conflict,
    icon="flag",
)
def end_conflict(
    ctx: Context, *, how: Annotated[str, Choice("How", ENDINGS)] = "fought_out"
) -> None:
    ctx.declare("End the conflict", _tally(ctx), audience=GM)
    now, headline = standing(ctx) or Standing(), "The conflict is over"
    leads = {"most_won": now.pack_won - now.foes_won, "least_hurt": now.foes_hurt - now.pack_hurt}
    if how in leads:
        lead = leads[how]
        headline = "The pack wins" if lead > 0 else "The foes win" if lead else "Neither side wins"
    ctx.tell(f"{ENDINGS[how]}.", headline=headline, rule="W5-29")
    close_conflict(ctx)
