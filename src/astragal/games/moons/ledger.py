"""MO-40: who holds what over whom."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Final

from astragal.games.moons.home import Pack, Territory
from astragal.games.moons.sheet import CLAIM_CAP, Changed, Npc
from astragal.games.moons.web import weave as weave
from astragal.rules import (
    FALLEN,
    GM,
    Audience,
    Character,
    Context,
    Field,
    InWords,
    OneOf,
    Option,
    Reader,
    Record,
    Scene,
    Target,
    counted,
    question,
    step,
)

AROUND: Final = ("present", "waiting", "retired")
"""Whom a move can be aimed at."""


class Claim(Record, tag="claim/1", frozen=True, kw_only=True):
    """`holder` and `target` are ids. `lease` is the key of the implant that it rests on."""

    holder: str
    target: str
    reason: Annotated[str, Field("What gives it weight")]
    count: Annotated[int, Field("Claims", 0, 2 * CLAIM_CAP)] = 1
    lease: str = ""

    removable: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return f"“{self.reason}”"

    @property
    def owner(self) -> str:
        """So that a player can put a reason that a move gave into their own words."""
        return self.holder


def is_party(record: Record, _: object = None) -> bool:
    if isinstance(record, Territory):
        return record.held
    return isinstance(record, Character | Pack)


def party(label: str, *, note: str = "", oneself: bool = True) -> Target:
    """Anyone who can hold a Claim: a person, living or dead, a faction, the pack or its home."""
    statuses = ("present", "waiting", "away", *FALLEN)
    return Target(label, Record, is_party, oneself, statuses, note=note)


def is_the_worlds(who: Record) -> bool:
    """The dead and the retired are the World's to play."""
    if isinstance(who, Changed):
        return who.status in FALLEN
    return not isinstance(who, Pack)


def npc(label: str, *, note: str = "") -> Target:
    """Anyone living whom the World plays, which takes in the retired (MO-116)."""
    return Target(label, Character, lambda who, _: is_the_worlds(who), statuses=AROUND, note=note)


def seat_of(world: Reader, who: Record) -> Character | list[Changed] | Audience:
    """Who answers for them. Any one player gives the pack's word."""
    if isinstance(who, Pack):
        return list(world.present(Changed)) or GM
    return who if isinstance(who, Changed) and not is_the_worlds(who) else GM


def packmates(world: Reader, me: Record) -> list[Changed]:
    return [who for who in world.present(Changed) if who.id != me.id]


def whole_pack(world: Reader) -> tuple[Changed, ...]:
    """With those in other scenes, unless this one is closed to them."""
    scene = world.find(Scene, world.scene)
    return world.present(Changed, anywhere=not (scene and scene.private))


def claims(world: Reader) -> list[Claim]:
    """Those between people whom everyone knows of."""
    known = {who.id for who in world.all(Character, anywhere=True) if not who.hidden}
    known |= {Pack().id, Territory().id}
    return [c for c in world.all(Claim) if c.count and c.holder in known and c.target in known]


def describe(world: Reader, claim: Claim) -> str:
    holder, target = (world.read(Record, id).title for id in (claim.holder, claim.target))
    return f"{holder} over {target}: {claim.reason}"


def cap_of(holder: Record) -> int:
    return holder.claim_cap if isinstance(holder, Changed) else CLAIM_CAP


def gain(
    ctx: Context, holder: Record, target: Record, reason: str, count: int = 1, lease: str = ""
) -> None:
    """MO-41: whatever would pass the cap is lost."""
    if holder.id == target.id:
        return
    cap = cap_of(holder)
    held = [c for c in ctx.all(Claim) if (c.holder, c.target) == (holder.id, target.id)]
    gained = min(count, cap - sum(claim.count for claim in held))
    if gained <= 0:
        ctx.tell(f"{holder.title} can hold no more Claims over {target.title}.", rule="MO-41")
        return
    amount = "a Claim" if gained == 1 else counted(gained, "Claim")
    lost = f" The cap of {cap} takes the rest." if gained < count else ""
    ctx.tell(
        f"{holder.title} gains {amount} over {target.title}: “{reason}”.{lost}",
        rule="MO-41" if lost else "MO-40",
    )
    if same := next((c for c in held if (c.reason, c.lease) == (reason, lease)), None):
        ctx.add(same, count=gained)
    else:
        ctx.create(
            Claim(holder=holder.id, target=target.id, reason=reason, count=gained, lease=lease)
        )


@step
def spend(ctx: Context, claim: Claim) -> None:
    if not ctx.add(claim, count=-1).count:
        ctx.remove(claim)


def still_held(world: Reader, id: str) -> bool:
    claim = world.find(Claim, id)
    return bool(claim and claim.count)


def named(ctx: Context, name: str) -> Character:
    """Whoever has that name, or else a new NPC."""
    for who in ctx.all(Character, anywhere=True):
        if not who.hidden and who.name.casefold() == name.casefold():
            return who
    return ctx.create(Npc(name=name))


@question
def who_is_it(
    ctx: Context, me: Changed, prompt: str, but: tuple[str, ...], rule: str
) -> OneOf[Character | None]:
    known = (who for who in ctx.present(Character) if who.id not in (me.id, *but))
    options = [Option[Character | None](who.id, who.name, who) for who in known]
    new = Option[Character | None]("new", "Someone new", None)
    return OneOf(me, prompt, [new, *options], rule=rule, wants="either")


@question
def their_name(ctx: Context, me: Changed, prompt: str) -> InWords:
    return InWords(me, "What is their name?", None, 60, detail=prompt)


def someone(
    ctx: Context, me: Changed, prompt: str, rule: str, but: Iterable[Record] = ()
) -> Character:
    """A player names anyone at the table, or brings a new NPC to it."""
    picked = who_is_it(ctx, me, prompt, tuple(who.id for who in but), rule)
    return picked or named(ctx, their_name(ctx, me, prompt))
