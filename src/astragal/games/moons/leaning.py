"""MO-23: spending Claims on a roll. A seat is asked only if its Claim could change the result."""

from typing import NamedTuple

from astragal.games.moons import ledger
from astragal.games.moons.boxes import box_of
from astragal.games.moons.home import PACK, TERRITORY
from astragal.games.moons.ledger import Claim
from astragal.games.moons.results import headline, result_of
from astragal.games.moons.sheet import Changed, MoonsRulings
from astragal.rules import (
    Character,
    Context,
    OneOf,
    Option,
    Outcome,
    Reader,
    Record,
    Tally,
    question,
    signed,
    step,
)


class Lean(NamedTuple):
    claim: Claim
    amount: int


KEEP = Option[Lean | None]("keep", "Spend nothing", None)


class Standing(NamedTuple):
    """A roll between its dice and its result. One Claim may help and one hinder."""

    roller: str
    affects: tuple[str, ...]
    total: int
    helped: bool = False
    hindered: bool = False

    def plus(self, amount: int) -> "Standing":
        return Standing(self.roller, self.affects, self.total + amount, self.helped, self.hindered)

    def leaned_on(self, amount: int) -> "Standing":
        helped, hindered = self.helped or amount > 0, self.hindered or amount < 0
        return Standing(self.roller, self.affects, self.total + amount, helped, hindered)

    def spender(self, claim: Claim) -> str:
        """The roller speaks for the pack (MO-44)."""
        return self.roller if claim.holder == PACK else claim.holder


def usable_claims(world: Reader, roll: Standing, *, worlds: bool) -> list[Claim]:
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


class Reach(NamedTuple):
    """How far the players' Claims could move a roll, down and up."""

    down: int
    up: int

    def prospects(self, roll: Standing, swing: int = 0) -> tuple[Outcome, ...]:
        """The result if they hinder, if they do nothing and if they help."""
        total = roll.total + swing
        down, up = 0 if roll.hindered else self.down, 0 if roll.helped else self.up
        return result_of(total + down), result_of(total), result_of(total + up)


def players_reach(world: Reader, roll: Standing) -> Reach:
    spenders = set(map(roll.spender, usable_claims(world, roll, worlds=False)))
    down = -world.rulings(MoonsRulings).hinder if spenders - {roll.roller} else 0
    return Reach(down, 1 if spenders else 0)


def shifts_result(roll: Standing, amount: int) -> bool:
    return result_of(roll.total + amount) is not result_of(roll.total)


def lean_option(world: Reader, claim: Claim, amount: int) -> Option[Lean | None]:
    verb = "help" if amount > 0 else "hinder"
    together = " Decide this together." if claim.holder == PACK else ""
    return Option(
        f"{verb}:{claim.id}",
        f"{verb.title()}, {signed(amount)}",
        Lean(claim, amount),
        f"{ledger.describe(world, claim)}.{together}",
    )


@question.passing(None)
def players_claim(ctx: Context, holder: Changed, roll: Standing) -> OneOf[Lean | None]:
    claims = usable_claims(ctx, roll, worlds=False)
    spenders = set(map(roll.spender, claims))
    hinder = -ctx.rulings(MoonsRulings).hinder
    can_help = set() if roll.helped else spenders
    can_hinder = set() if roll.hindered else spenders - {roll.roller}
    amounts = [
        amount
        for amount, able, counter, rivals in (
            (+1, can_help, hinder, can_hinder),
            (hinder, can_hinder, +1, can_help),
        )
        if holder.id in able
        # A Lean that moves nothing alone can still cancel someone else's.
        and (
            shifts_result(roll, amount)
            or (rivals - {holder.id} and shifts_result(roll.plus(counter), amount))
        )
    ]
    options = [
        lean_option(ctx, claim, amount)
        for amount in amounts
        for claim in claims
        if roll.spender(claim) == holder.id
    ]
    return OneOf(
        holder,
        "Lean on a Claim?",
        [*options, KEEP],
        "keep",
        detail=box_of(ctx, "lean").text if options else "",
        rule="MO-R13",
        wants="success" if holder.id == roll.roller else "either",
    )


@question
def rival_leans(ctx: Context, roller: Changed, leans: tuple[Lean, ...]) -> OneOf[Lean | None]:
    """MO-R13. Those not picked keep their Claims."""
    held = {claim.id for claim in ledger.claims(ctx)}
    options = [lean_option(ctx, claim, amount) for claim, amount in leans if claim.id in held]
    options = options or [KEEP]
    return OneOf(roller, "Whose Claim counts?", options, options[0].key, rule="MO-R13")


def who_could_lean(world: Reader, roll: Standing) -> tuple[Changed, ...]:
    spenders = dict.fromkeys(map(roll.spender, usable_claims(world, roll, worlds=False)))
    return tuple(world.read(Changed, who) for who in spenders)


def players_lean(
    ctx: Context, me: Changed, roll: Standing, spenders: tuple[Changed, ...]
) -> Outcome:
    if ctx.lets_pass or not spenders:
        return result_of(roll.total)
    return _players_lean(ctx, me, roll, spenders)


@step
def _players_lean(
    ctx: Context, me: Changed, roll: Standing, spenders: tuple[Changed, ...]
) -> Outcome:
    answers = ctx.ask_all([players_claim.of(who, roll) for who in spenders])
    for helping in (True, False) if any(answers) else ():
        if leans := tuple(lean for lean in answers if lean and (lean.amount > 0) == helping):
            roll = lean_on(ctx, roll, rival_leans(ctx, me, leans))
    return result_of(roll.total)


def tell_total(ctx: Context, text: str, roll: Standing, rule: str, *dice: Tally) -> None:
    tone = result_of(roll.total).tone
    ctx.tell(text, headline=headline(roll.total), dice=dice or None, tone=tone, rule=rule)


def lean_on(ctx: Context, roll: Standing, lean: Lean | None) -> Standing:
    if lean is None:
        return roll
    claim, amount = lean
    roll = roll.leaned_on(amount)
    holder = ctx.read(Record, claim.holder)
    if ctx.telling:
        tell_total(ctx, f"{holder.title} Leans for {signed(amount)}.", roll, "MO-23")
    ledger.spend(ctx, claim)
    return roll
