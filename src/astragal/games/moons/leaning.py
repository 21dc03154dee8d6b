"""MO-23: spending Claims on a roll. A seat is asked only if its Claim could change the result."""

from typing import NamedTuple

from astragal.games.moons import ledger
from astragal.games.moons.boxes import box_of
from astragal.games.moons.dice import Roll, tell_total
from astragal.games.moons.home import PACK, TERRITORY
from astragal.games.moons.ledger import Claim
from astragal.games.moons.results import result_of
from astragal.games.moons.sheet import Changed, MoonsRulings
from astragal.rules import (
    Character,
    Context,
    OneOf,
    Opening,
    Option,
    Outcome,
    Reader,
    Record,
    Say,
    SoFar,
    Sway,
    question,
    signed,
)

HELP, HINDER = "help", "hinder"
HELPING = Sway(HELP, +1)


class Lean(NamedTuple):
    claim: Claim
    sway: Sway


KEEP = Option[Lean | None]("keep", "Spend nothing", None)


def hindering(world: Reader) -> Sway:
    return Sway(HINDER, -world.rulings(MoonsRulings).hinder)


def spender(roll: Roll, claim: Claim) -> str:
    """The roller speaks for the pack (MO-44)."""
    return roll.roller if claim.holder == PACK else claim.holder


def usable_claims(world: Reader, roll: Roll, *, worlds: bool) -> list[Claim]:
    """The World's or the players' Claims over anyone whom the roll affects. A player must be in
    the scene to spend one."""
    over = [claim for claim in world.all(Claim) if claim.count and claim.target in roll.affects]
    people = world.all(Character, anywhere=worlds) if over else ()
    known = {who.id: who for who in people if not who.hidden}
    holders = {TERRITORY if worlds else PACK} | {
        id
        for id, who in known.items()
        if who.status not in ("away", "draft") and ledger.is_the_worlds(who) == worlds
    }
    return [c for c in over if c.holder in holders and c.target in (*known, PACK, TERRITORY)]


def players_says(world: Reader, roll: Roll) -> list[Say]:
    return _says(world, roll, usable_claims(world, roll, worlds=False))


def _says(world: Reader, roll: Roll, claims: list[Claim]) -> list[Say]:
    spenders = dict.fromkeys([spender(roll, claim) for claim in claims])
    both = (HELPING, hindering(world)) if spenders.keys() - {roll.roller} else ()
    return [
        Say((HELPING,), "success", who) if who == roll.roller else Say(both, "either", who)
        for who in spenders
    ]


class Reach(NamedTuple):
    """How far the players' Claims could move a roll, down and up."""

    down: int
    up: int

    def prospects(self, now: SoFar, swing: int = 0) -> tuple[Outcome, ...]:
        """The result if they hinder, if they do nothing and if they help."""
        total = now.total + swing
        down, up = 0 if HINDER in now.used else self.down, 0 if HELP in now.used else self.up
        return result_of(total + down), result_of(total), result_of(total + up)


def players_reach(world: Reader, roll: Roll) -> Reach:
    amounts = [0, *[sway.amount for say in players_says(world, roll) for sway in say.sways]]
    return Reach(min(amounts), max(amounts))


def lean_option(world: Reader, claim: Claim, sway: Sway) -> Option[Lean | None]:
    together = " Decide this together." if claim.holder == PACK else ""
    return Option(
        f"{sway.kind}:{claim.id}",
        f"{sway.kind.title()}, {signed(sway.amount)}",
        Lean(claim, sway),
        f"{ledger.describe(world, claim)}.{together}",
    )


def _could_matter(now: SoFar, sway: Sway, rivals: list[Sway]) -> bool:
    """A Lean that moves nothing alone can still cancel someone else's."""
    totals = [now.total, *[now.total + other.amount for other in rivals if other.kind != sway.kind]]
    return any(result_of(total + sway.amount) is not result_of(total) for total in totals)


@question.passing(None)
def players_claim(ctx: Context, holder: Changed, roll: Roll, now: SoFar) -> OneOf[Lean | None]:
    claims = usable_claims(ctx, roll, worlds=False)
    says = {say.who: say for say in _says(ctx, roll, claims)}
    theirs = says.pop(holder.id, Say(()))
    rivals = [sway for say in says.values() for sway in now.open(say)]
    options = [
        lean_option(ctx, claim, sway)
        for sway in now.open(theirs)
        if _could_matter(now, sway, rivals)
        for claim in claims
        if spender(roll, claim) == holder.id
    ]
    return OneOf(
        holder,
        "Lean on a Claim?",
        [*options, KEEP],
        "keep",
        detail=box_of(ctx, "lean").text if options else "",
        rule="MO-R13",
        wants=theirs.wants,
    )


@question
def rival_leans(ctx: Context, roller: Changed, leans: tuple[Lean, ...]) -> OneOf[Lean | None]:
    """MO-R13. Those not picked keep their Claims."""
    held = {claim.id for claim in ledger.claims(ctx)}
    options = [lean_option(ctx, claim, sway) for claim, sway in leans if claim.id in held]
    options = options or [KEEP]
    return OneOf(roller, "Whose Claim counts?", options, options[0].key, rule="MO-R13")


def _players_lean(ctx: Context, roll: Roll, now: SoFar) -> SoFar:
    holders = ctx.read_each(Changed, [say.who for say in players_says(ctx, roll)])
    answers = ctx.ask_all([players_claim.of(who, roll, now) for who in holders])
    for kind in (HELP, HINDER):
        if leans := tuple([lean for lean in answers if lean and lean.sway.kind == kind]):
            now = lean_on(ctx, now, rival_leans(ctx, ctx.read(Changed, roll.roller), leans))
    return now


PLAYERS_CLAIMS = Opening(players_says, _players_lean)


def lean_on(ctx: Context, now: SoFar, lean: Lean | None) -> SoFar:
    if lean is None:
        return now
    claim, sway = lean
    now = now.after(sway)
    holder = ctx.read(Record, claim.holder)
    if ctx.telling:
        tell_total(ctx, f"{holder.title} Leans for {signed(sway.amount)}.", now, "MO-23")
    ledger.spend(ctx, claim)
    return now
