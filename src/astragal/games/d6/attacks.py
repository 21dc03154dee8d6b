"""Attacking, going all-out, moving and helping."""

from typing import Annotated

from astragal.games.d6.holds import begin
from astragal.games.d6.opposing import ATTACKER, DEFENDER
from astragal.games.d6.pools import STOPPED, Pool, declare
from astragal.games.d6.sheet import Member
from astragal.games.d6.standing import enter, standing
from astragal.games.d6.strikes import (
    THROWN,
    Weapon,
    attack_pool,
    land,
    strike,
    weapon_names,
    weapons,
)
from astragal.games.d6.turns import (
    ATTACKED,
    MAIN,
    MOVE,
    cannot_spend,
    carry_on,
    check_can_reach,
    has_attacked,
    is_down,
    no_main_action,
    not_in_the_fight,
    spend,
)
from astragal.rules import (
    Choice,
    Context,
    Offer,
    Reader,
    Refusal,
    Target,
    Text,
    Toggle,
    action,
    step,
    turn_of,
)


def _cannot_attack(world: Reader, me: Member) -> str | None:
    mine, turn = standing(world, me), turn_of(world, me)
    if reason := not_in_the_fight(world, me):
        return reason
    if (turn and mine.stance == "defense") or (mine.free_attack and mine.defends_all_out):
        return f"{me.name} is defending all-out, so makes no attacks."
    return is_down(world, me) if mine.free_attack else no_main_action(world, me)


def _first_opponent(world: Reader, me: Member) -> dict[str, str]:
    mine = turn_of(world, me)
    for who in world.present(Member) if mine else ():
        theirs = turn_of(world, who)
        if mine and theirs and theirs.group != mine.group and not is_down(world, who):
            return {"target": who.id}
    return {}


def _attack_offers(world: Reader, me: Member) -> list[Offer]:
    free = "Opportunity attack: " if standing(world, me).free_attack else ""
    start = _first_opponent(world, me)
    return [
        Offer(
            weapon.name,
            {"weapon": key},
            "claw" if weapon.kind == "melee" else "aim",
            free + weapon.contest + (f", +{weapon.damage} damage" if weapon.damage else ""),
            start,
            group="Tactics" if key == THROWN else "",
        )
        for key, weapon in weapons(world, me).items()
    ]


@step
def _commit(
    ctx: Context, me: Member, weapon: str, target: str, all_out: bool
) -> tuple[Weapon, Pool]:
    """Declares the attack, and spends what it takes."""
    used, free = weapons(ctx, me)[weapon], standing(ctx, me).free_attack and not all_out
    if not free and (reason := no_main_action(ctx, me)):
        raise Refusal(f"{reason} An opportunity attack cannot go all-out.")
    if not (free or turn_of(ctx, me)):
        ctx.set(enter(ctx, me), stance="")
    pool = attack_pool(ctx, me, used, all_out)
    declare(ctx, f"{used.name}: {target}", used.contest, pool)
    ctx.set(enter(ctx, me), free_attack=standing(ctx, me).free_attack and not free)
    spend(ctx, me, *((ATTACKED,) if free else (ATTACKED, MAIN)))
    if all_out:
        # Before any hold goes off, since there is no defense against that either.
        ctx.set(enter(ctx, me), stance="attack")
    return used, pool


@action(
    "Attack",
    "More successes wins, and deals the margin.",
    rules=("D6-16", "D6-18", "D6-10", "D6-R2", "D6-R3"),
    outcomes=(STOPPED, DEFENDER, ATTACKER),
    offers=_attack_offers,
    unavailable=_cannot_attack,
)
def attack(
    ctx: Context,
    me: Member,
    *,
    weapon: Annotated[str, Choice("With", weapon_names)] = "unarmed",
    target: Annotated[Member, Target("Against", Member)],
    all_out: Annotated[bool, Toggle("All-out", note="+3d6, but no defense or cover")] = False,
) -> None:
    used, pool = _commit(ctx, me, weapon, target.name, all_out)
    if not begin(ctx, me, f"attacks {target.name}{' all-out' * all_out}"):
        ctx.settle(STOPPED.key)
        return
    damage = strike(ctx, me, target, used, pool)
    ctx.settle((DEFENDER if damage is None else ATTACKER).key)
    land(ctx, me, target, damage)
    carry_on(ctx, me)


def _cannot_defend(world: Reader, me: Member) -> str | None:
    return no_main_action(world, me) or has_attacked(world, me)


@action(
    "All-out defense",
    "+3d6 against melee and +2d6 on cover, but no attacks of any kind.",
    rules=("D6-11", "D6-R4"),
    unavailable=_cannot_defend,
    icon="shield",
    group="Tactics",
)
def all_out_defense(ctx: Context, me: Member) -> None:
    if begin(ctx, me, "digs in", MAIN):
        ctx.tell(f"{me.name} defends all-out.", rule="D6-11")
        ctx.set(enter(ctx, me), stance="defense")
        carry_on(ctx, me)


def _has_moved(world: Reader, me: Member) -> bool:
    turn = turn_of(world, me)
    return turn is not None and MOVE in turn.spent


@action(
    "Move",
    "A second movement takes your main action.",
    rules=("D6-06", "D6-12"),
    offers=lambda world, me: [
        Offer("All-out movement", note="Give up your main action to move again.")
        if _has_moved(world, me)
        else Offer("Move", note="Your movement for this turn.")
    ],
    when=turn_of,
    unavailable=lambda world, me: cannot_spend(world, me, MAIN if _has_moved(world, me) else MOVE),
    icon="next",
)
def move(ctx: Context, me: Member, *, where: Annotated[str, Text("Where to", 200)] = "") -> None:
    again = _has_moved(ctx, me)
    if begin(ctx, me, f"moves {where}".strip(), MAIN if again else MOVE):
        text = f"{me.name} moves{' again' * again}{f': {where}' if where else '.'}"
        ctx.tell(text, rule="D6-12" if again else "D6-06")
        carry_on(ctx, me)


@action(
    "Help",
    "On their next roll you roll the same stat, and the successes add up.",
    id="help",
    rules=("D6-04", "D6-R5"),
    unavailable=no_main_action,
    icon="hand",
    group="Tactics",
)
def lend_a_hand(ctx: Context, me: Member, *, who: Annotated[Member, Target("Who", Member)]) -> None:
    check_can_reach(ctx, me, who)
    if begin(ctx, me, f"helps {who.name}", MAIN):
        ctx.tell(f"{me.name} will help with {who.name}’s next roll.", rule="D6-04")
        ctx.set(enter(ctx, me), helping=who.id)
        carry_on(ctx, me)


@action(
    "Do something else",
    "A second’s work that needs no roll, such as reloading or a speech. A few words are free.",
    rules=("D6-06", "D6-07"),
    when=turn_of,
    unavailable=no_main_action,
    icon="talk",
    group="Tactics",
)
def other_action(ctx: Context, me: Member, *, what: Annotated[str, Text("What", 200)]) -> None:
    if begin(ctx, me, f"acts ({what})", MAIN):
        ctx.tell(what, rule="D6-06")
        carry_on(ctx, me)
