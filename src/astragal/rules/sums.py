"""Dice that are added up, and that people may sway in turn before the total is read."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from msgspec import Struct

from astragal.dice.pools import Die
from astragal.rules.actions import Outcome
from astragal.rules.questions import Wants

if TYPE_CHECKING:
    from astragal.rules.context import Context, Reader

Faces = tuple[int, ...]


class Sway(NamedTuple):
    """Adds `amount`, or rerolls so many `dice`. A roll takes one sway of each `kind`."""

    kind: str
    amount: int = 0
    dice: int = 0


class Say(NamedTuple):
    """One seat's chance to use one of these, cheapest first."""

    sways: tuple[Sway, ...]
    wants: Wants = "success"
    who: str = ""


class SoFar(Struct, frozen=True):
    """A sum between its dice and its result. `used` are kinds of sway."""

    faces: Faces
    total: int
    used: frozenset[str] = frozenset()

    def open(self, say: Say) -> list[Sway]:
        return [sway for sway in say.sways if sway.kind not in self.used]

    def picks(self, sway: Sway) -> list[Faces]:
        """The different dice that it could reroll, lowest first."""
        return list(dict.fromkeys(combinations(sorted(self.faces), sway.dice)))

    def after(self, sway: Sway, picked: Faces = ()) -> "SoFar":
        """Any `picked` dice are gone until `Sum.rethrow`."""
        faces = list(self.faces)
        for face in picked:
            faces.remove(face)
        return SoFar(tuple(faces), self.total + sway.amount - sum(picked), self.used | {sway.kind})


class Opening(NamedTuple):
    """A point at which seats may step in. `says` reads who may do what, whatever the dice show.
    `play` offers them that, less anything that could not matter, and takes the price."""

    says: Callable[["Reader", Any], Sequence[Say]]
    play: Callable[["Context", Any, SoFar], SoFar]


class Sum(Struct, frozen=True, cache_hash=True, kw_only=True):
    """Subclass it, and give one to `ctx.settle_sum`. Since its openings are declared, exact odds
    can weigh each for every fall of the dice at once, without putting a question."""

    modifier: int = 0

    die: ClassVar[Die]
    dice: ClassVar[int]
    openings: ClassVar[tuple[Opening, ...]] = ()

    def read(self, total: int) -> Outcome:
        raise NotImplementedError

    def show(self, ctx: "Context", now: SoFar) -> None:
        """Only tells."""
        raise NotImplementedError

    def rethrow(self, ctx: "Context", now: SoFar) -> SoFar:
        """Throws the dice that are missing. Their faces come last."""
        new = ctx.roll(self.die, self.dice - len(now.faces))
        return SoFar(now.faces + new, now.total + sum(new), now.used)


def play_sum(ctx: "Context", roll: Sum) -> Outcome:
    plays = tuple([opening.play for opening in roll.openings if opening.says(ctx, roll)])
    return ctx.run_step(_throw, (roll, plays))


def _throw(ctx: "Context", roll: Sum, plays: tuple[Callable[..., SoFar], ...]) -> Outcome:
    now = roll.rethrow(ctx, SoFar((), roll.modifier))
    if ctx.telling:
        roll.show(ctx, now)
    for play in plays:
        if ctx.lets_pass:
            break
        now = ctx.run_step(play, (roll, now))
    return roll.read(now.total)
