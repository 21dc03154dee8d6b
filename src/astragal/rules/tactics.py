"""How characters fight when no one plays them. Tactics only choose: every roll and every
consequence is a rule that the table plays."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Concatenate, ParamSpec, TypeVar, cast

from astragal.rules.actions import Outcome
from astragal.rules.context import Asking, Context, Reader
from astragal.rules.fields import Field, Labelled

T = TypeVar("T")
P = ParamSpec("P")

Move = tuple[Any, ...]
"""A function and its arguments; see `then`."""
Moves = Sequence[Move] | None

PARTY_WINS = Outcome("party", "The party wins", 1, "good")
FOES_WIN = Outcome("foes", "The foes win", 0, "bad")
ALL_FALL = Outcome("all_fall", "Both sides fall", 0, "bad")
UNDECIDED = Outcome("undecided", "No one wins", 0, "mixed")

AIMS = {"spread": "Pair off", "focus": "Gang up on one at a time"}


if TYPE_CHECKING:

    def then(
        rule: Callable[Concatenate[Context, P], Moves], /, *args: P.args, **_: P.kwargs
    ) -> Move: ...

else:

    def then(*move):
        """Something that is to happen in this round: a function, and its arguments after the
        context. It gives the moves, if any, that come straight after it. Its arguments are
        hashable, and name characters by id, since records change."""
        return move


class Tactics(Labelled, frozen=True, kw_only=True):
    """Each `Field` is a choice that the GM can make. `party` and `foes` are ids.

    Exact odds solve a move once for each state of the records that it reads. So choose in one
    move, and roll in the next, reading little but the target.
    """

    party: tuple[str, ...] = ()
    foes: tuple[str, ...] = ()

    label: ClassVar[str] = "Test this fight"
    outcomes: ClassVar[tuple[Outcome, ...]] = (PARTY_WINS, FOES_WIN, ALL_FALL, UNDECIDED)
    """The last is for one that has not ended in time, or never could."""
    needs_foes: ClassVar[bool] = True
    round_name: ClassVar[str] = "round"

    @property
    def everyone(self) -> tuple[str, ...]:
        return self.party + self.foes

    @property
    def most_rounds(self) -> int | None:
        return None

    def stated(self) -> list[str]:
        """What everyone does and what is left out, in a few sentences for the GM."""
        raise NotImplementedError

    def begin(self, ctx: Context) -> Moves:
        """Runs once, before the first round."""
        return None

    def round(self, ctx: Context) -> Moves:
        raise NotImplementedError

    def aftermath(self, world: Reader) -> Moves:
        """What is left to settle once there is a verdict. It is asked until there is nothing."""
        return None

    def fallen(self, world: Reader, who: str) -> str:
        """How someone is out of it, in a word such as "Dead"; empty if they are not."""
        raise NotImplementedError

    def verdict(self, world: Reader) -> Outcome | None:
        """Asked before each round."""
        party, foes = self._stands(world, self.party), self._stands(world, self.foes)
        if party and foes:
            return None
        return PARTY_WINS if party else FOES_WIN if foes else ALL_FALL

    def _stands(self, world: Reader, side: tuple[str, ...]) -> bool:
        for who in side:  # noqa: SIM110 - twice as fast as `any`
            if not self.fallen(world, who):
                return True
        return False

    def answer(self, ctx: Context, asking: Asking[T]) -> T:
        return asking.passed[0] if asking.passed else asking.question(ctx).default_value()


class Combat(Tactics, frozen=True, kw_only=True):
    aim: Annotated[str, Field("Targets", choices=AIMS)] = "spread"

    def opponent(self, world: Reader, who: str) -> str | None:
        """Whom they attack, if both still stand."""
        if self.fallen(world, who):
            return None
        for other in rivals(self, who):
            if not self.fallen(world, other):
                return other
        return None

    def stated(self) -> list[str]:
        if self.aim == "spread":
            return ["The sides pair off in the order listed. Whoever wins takes on the next."]
        return ["Each side gangs up on the first opponent listed who still stands."]


@lru_cache(maxsize=8192, typed=True)
def _the_one(value: Hashable) -> Any:
    return value


the_one = cast("Callable[[T], T]", _the_one)
"""The first of those that are equal to it, so that looking it up compares nothing."""


@lru_cache(maxsize=256)
def rivals(tactics: Combat, who: str) -> tuple[str, ...]:
    """The other side, in the order in which they are attacked."""
    party, foes = tactics.party, tactics.foes
    ours, theirs = (party, foes) if who in party else (foes, party)
    first = ours.index(who) % len(theirs) if tactics.aim == "spread" else 0
    return theirs[first:] + theirs[:first]


@lru_cache(maxsize=1024)
def opponents(tactics: Combat, *stands: bool) -> Mapping[str, str]:
    """Everyone's `opponent` at once, given whether each of `everyone` stands."""
    standing = list(compress(tactics.everyone, stands))
    left = {id: [other for other in rivals(tactics, id) if other in standing] for id in standing}
    return {id: others[0] for id, others in left.items() if others}
