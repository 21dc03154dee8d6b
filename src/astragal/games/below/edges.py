"""BE-04: a roll before it is thrown, and every source of Advantage and Disadvantage on it."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from astragal.games.below import conditions as c
from astragal.games.below.items import mentions
from astragal.games.below.sheet import Fighter
from astragal.rules import (
    Condition,
    Context,
    Edge,
    Effect,
    Modifier,
    Moment,
    Number,
    time_now,
    total_of,
)

Advantages = Annotated[int, Number("Other sources of Advantage", 0, 9)]
Disadvantages = Annotated[int, Number("Other sources of Disadvantage", 0, 9)]


class Source(Struct, frozen=True, gc=False):
    """Advantage if `net` is above 0, and Disadvantage if below."""

    name: str
    net: int

    @property
    def modifier(self) -> Modifier:
        times = f"× {abs(self.net)}" if abs(self.net) > 1 else ""
        return Modifier(self.name, note=times, shown="Adv" if self.net > 0 else "Dis")


OFF_HAND = Source("Off-hand", -1)


def by_hand(advantages: int, disadvantages: int) -> tuple[Source, Source]:
    return Source("Advantage", advantages), Source("Disadvantage", -disadvantages)


class Roll(Struct, frozen=True, cache_hash=True, dict=True):
    """`tags` say what sort of roll it is, such as "physical", "attack" or "sight". `skill` is the
    key and the name of its Skill. `against` is the id of an opponent. It spends the effects in
    `used`."""

    title: str
    parts: tuple[Modifier, ...]
    tags: frozenset[str] = frozenset()
    sources: tuple[Source, ...] = ()
    skill: tuple[str, ...] = ()
    tier: int = 0
    against: str = ""
    used: tuple[Effect, ...] = ()

    @cached_property
    def target(self) -> int:
        return total_of(self.parts)

    @cached_property
    def edge(self) -> Edge:
        net = sum(source.net for source in self.sources)
        return "advantage" if net > 0 else "disadvantage" if net < 0 else "none"

    def plus(
        self, *sources: Source, used: tuple[Effect, ...] = (), tags: tuple[str, ...] = ()
    ) -> "Roll":
        more = self.sources + sources
        return replace(self, sources=more, used=self.used + used, tags=self.tags.union(tags))


WEIGHING = Moment[Roll]("the sources of someone's roll are being counted")


def weigh(ctx: Context, who: Fighter, roll: Roll) -> Roll:
    scars = [s for s in who.active_scars if mentions(s.hinders, *roll.skill)]
    roll = WEIGHING(ctx, who, roll.plus(*(Source(scar.name, -1) for scar in scars)))
    steady = "never at disadvantage" in roll.tags
    counted = (s for s in roll.sources if s.net > 0 or (s.net and not steady))
    return replace(roll, sources=tuple(counted))


def _sways(condition: Condition, net: int, when: Callable[[Fighter, Roll], object]) -> None:
    """BE-R17: a Condition is one source, however many cases or levels there are."""

    @condition.on(WEIGHING)
    def sway(_: Context, who: Fighter, roll: Roll) -> Roll:
        if not when(who, roll):
            return roll
        spent = condition.cases(who) if condition in (c.DISTRACTED, c.TENDED) else ()
        return roll.plus(Source(condition.name, net), used=spent)


def _tagged(*tags: str) -> Callable[[Fighter, Roll], bool]:
    return lambda _, roll: not roll.tags.isdisjoint(tags)


def _faces(condition: Condition, who: Fighter, roll: Roll) -> bool:
    return any(roll.against and case.source == roll.against for case in condition.cases(who))


for _always in (c.OFF_BALANCE, c.DISTRACTED, c.SURPRISED, c.OVERWHELMED):
    _sways(_always, -1, lambda *_: True)
_sways(c.EXHAUSTED, -1, lambda who, roll: who.exhausted >= 2 or "physical" in roll.tags)
_sways(c.FLUSTERED, -1, _tagged("social", "composure"))
_sways(c.BLINDED, -1, _tagged("sight"))
_sways(c.DEAFENED, -1, _tagged("hearing"))
_sways(c.ENVENOMED, -1, _tagged("physical"))
_sways(c.GRABBED, -1, lambda who, r: not ("attack" in r.tags and _faces(c.GRABBED, who, r)))
_sways(c.FRIGHTENED, -1, lambda who, r: "fear" in r.tags or _faces(c.FRIGHTENED, who, r))
_sways(c.BELLY_DOWN, -1, _tagged("melee"))
_sways(c.RECKLESS, 1, _tagged("attack"))
_sways(c.TENDED, 1, _tagged("venom"))


@c.AMBIDEXTROUS.on(WEIGHING)
def either_hand(_: Context, __: Fighter, roll: Roll) -> Roll:
    return replace(roll, sources=tuple(s for s in roll.sources if s != OFF_HAND))


@c.HELPED.on(WEIGHING)
def with_help(_: Context, who: Fighter, roll: Roll) -> Roll:
    help = tuple(case for case in c.HELPED.cases(who) if case.on in roll.skill[:1])
    return roll.plus(*(Source(case.name, 1) for case in help), used=help)


@c.STUDYING.on(WEIGHING)
def having_studied(ctx: Context, who: Fighter, roll: Roll) -> Roll:
    for case in c.STUDYING.cases(who):
        if "attack" in roll.tags and case.source == roll.against and case.since < time_now(ctx):
            return roll.plus(Source("Studied", 1), used=(case,))
    return roll


def openings(target: Fighter, tags: frozenset[str]) -> tuple[Source, ...]:
    """What the target's Conditions do to an attack on them."""
    nets = {
        c.PRONE: 1,
        c.RECKLESS: 1,
        c.FULL_DEFENSE: -("physical" in tags),
        c.BELLY_DOWN: ("melee" in tags) - ("shot" in tags),
    }
    return tuple(
        Source(f"{target.name}: {condition.name}", net)
        for condition, net in nets.items()
        if condition.cases(target)
    )
