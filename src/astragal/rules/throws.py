"""Dice of several kinds that are thrown together and read as one pool."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from astragal.dice.pools import Tally
from astragal.dice.throws import Pools

if TYPE_CHECKING:
    from astragal.rules.context import Context

T = TypeVar("T")
Dice = tuple[Tally, ...]


class Throw(Struct, Generic[T], frozen=True, cache_hash=True):
    """Subclass it, and give one to `ctx.throw`. Since its parts are declared, exact odds can add
    the pools up and weigh every reroll without running a rule for each way that the dice fall.

    `read` is a method whose arguments are named for classes of faces, and are their totals.
    `pickable` are the classes that may be rerolled, worst first.
    """

    read: ClassVar[Callable[..., Any]]
    pickable: ClassVar[tuple[str, ...]] = ()

    @property
    def pools(self) -> Pools:
        raise NotImplementedError

    def show(self, ctx: "Context", dice: Dice, reading: T) -> None:
        """Only tells."""
        raise NotImplementedError

    # A reroll, if the game has one

    @property
    def wants(self) -> Literal["success", "failure"]:
        """How whoever picks hopes that the action ends."""
        return "success"

    def stands(self, reading: T) -> bool:
        """Whether no reroll is offered after this."""
        return True

    def most_picked(self, ctx: "Context") -> int:
        return 0

    def pick(self, ctx: "Context", dice: Dice) -> Dice:
        """Asks which dice, in a question that may be let pass."""
        raise NotImplementedError

    def announce(self, ctx: "Context", picked: int) -> None:
        """Only tells."""

    def pay(self, ctx: "Context") -> None:
        pass

    # How it is played

    def first(self, ctx: "Context") -> Dice:
        dice = tuple([ctx.tally(die, count) for die, count in self.pools])
        if ctx.telling:
            self.show(ctx, dice, self.reading(dice))
        return dice

    def finish(self, ctx: "Context", dice: Dice) -> T:
        """The rest of a throw that began with `first`."""
        return self.after(ctx, *self.keep(ctx, dice))

    def keep(self, ctx: "Context", dice: Dice) -> tuple[T, None] | tuple[None, Dice]:
        """The reading if it stands, or else the dice that are kept through a reroll."""
        reading = self.reading(dice)
        if not self.stands(reading):
            picked = self.pick(ctx, dice)
            for some in picked:
                if some.size:
                    return None, tuple([had - lost for had, lost in zip(dice, picked, strict=True)])
        return reading, None

    def after(self, ctx: "Context", reading: Any, kept: Dice | None) -> T:
        if kept is None:
            return reading  # type: ignore[no-any-return]
        if ctx.telling:
            self.announce(ctx, sum(self.missing(kept)))
        self.pay(ctx)
        return ctx.throw(self, kept)

    def again(self, ctx: "Context", kept: Dice) -> T:
        missing = zip(kept, self.missing(kept), strict=True)
        dice = tuple([had + ctx.tally(had.die, count) for had, count in missing])
        reading = self.reading(dice)
        if ctx.telling:
            self.show(ctx, dice, reading)
        return reading

    def missing(self, kept: Dice) -> list[int]:
        return [count - had.size for (_, count), had in zip(self.pools, kept, strict=True)]

    def reading(self, dice: Dice) -> T:
        totals = [sum([getattr(some, c, 0) for some in dice]) for c in classes_read(type(self))]
        return self.read(*totals)  # type: ignore[no-any-return]


@cache
def classes_read(kind: type[Throw[Any]]) -> tuple[str, ...]:
    code = kind.read.__code__
    return code.co_varnames[1 : code.co_argcount]
