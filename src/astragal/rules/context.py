"""All that a rule can do. Play, odds and advice are different drivers behind this one face."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar, cast

from astragal.dice.pools import Die, Tally
from astragal.errors import Gone
from astragal.rules.actions import Action, Outcome
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.events import Modifier, OutcomeKey, Tone
from astragal.rules.inputs import Value
from astragal.rules.questions import Question
from astragal.rules.records import RULINGS_ID, Character, Record, Rulings, Scene
from astragal.rules.sums import Sum, play_sum
from astragal.rules.throws import Dice, Throw

if TYPE_CHECKING:
    from astragal.rules.game import Game

T = TypeVar("T")
R = TypeVar("R", bound=Record)
G = TypeVar("G", bound=Rulings)
U = TypeVar("U")
P = ParamSpec("P")
Q = ParamSpec("Q")
_ID = attrgetter("id")


class Reader(ABC):
    """Reads the records of the campaign, and of the scene that the action is in."""

    game: "Game"
    scene: str

    @abstractmethod
    def find(self, kind: type[R], id: str) -> R | None: ...

    @abstractmethod
    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        """Every record of a type, in the order of their ids. Of characters, the scene's cast,
        unless `anywhere`."""

    def present(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        """Leaves out the hidden, the away, the fallen and those not yet in play."""
        return tuple([record for record in self.all(kind, anywhere=anywhere) if record.present])

    def read(self, kind: type[R], id: str) -> R:
        if (record := self.find(kind, id)) is None:
            raise Gone
        return record

    def read_each(self, kind: type[R], ids: Iterable[str]) -> list[R]:
        return [self.read(kind, id) for id in ids]

    def now(self, record: R) -> R:
        """A record as it is now. One that was read before a question may be days old."""
        return self.read(type(record), record.id)

    def rulings(self, kind: type[G]) -> G:
        return self.read(kind, RULINGS_ID)


class Records(Reader):
    """A reader over plain records."""

    def __init__(self, game: "Game", records: Mapping[str, Record], scene: str) -> None:
        self.game, self.records, self.scene = game, records, scene

    def find(self, kind: type[R], id: str) -> R | None:
        record = self.records.get(id)
        return record if isinstance(record, kind) and record.scene in ("", self.scene) else None

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        found, scene = self.anywhere(kind), self.records.get(self.scene)
        if anywhere or not isinstance(scene, Scene) or scene.everyone:
            return found
        return tuple([r for r in found if not isinstance(r, Character) or scene.holds(r)])

    def anywhere(self, kind: type[R]) -> tuple[R, ...]:
        """With the characters who are not in the scene's cast."""
        here = "", self.scene
        found = [r for r in self.records.values() if isinstance(r, kind) and r.scene in here]
        return tuple(sorted(found, key=_ID))


class Context(Reader):
    cause = ""
    """The action that what happens now stems from. Keep it with anything that acts later."""
    telling = True
    """Whether anyone reads what is told."""
    lets_pass = False
    """Whether every chance to step in is sure to be let pass, as in odds with default answers."""

    @contextmanager
    def because(self, cause: str) -> Iterator[None]:
        """What happens in here follows from an earlier action, as bleeding does from a shot, and
        is undone with that action as well as with this one."""
        outer, self.cause = self.cause, cause or self.cause
        try:
            yield
        finally:
            self.cause = outer

    # Dice

    @abstractmethod
    def roll(self, die: Die, count: int = 1, audience: Audience = EVERYONE) -> tuple[int, ...]:
        """The faces, lowest first. For a few dice whose exact faces matter."""

    @abstractmethod
    def tally(self, die: Die, count: int, audience: Audience = EVERYONE) -> Tally:
        """How many of the dice fell in each class."""

    def count(self, die: Die, dice: int, of: str) -> int:
        """How many of the dice fell in that class, where no other matters."""
        counted: int = getattr(self.tally(die, dice), of)
        return counted

    def throw(self, throw: Throw[T], kept: Dice | None = None) -> T:
        """Its last reading. With `kept`, only the other dice are thrown, and that is final."""
        if kept is not None:
            return self.run_step(_throw_again, (throw, kept))  # type: ignore[no-any-return]
        reading: T = throw.after(self, *self.run_step(_throw_first, (throw,)))
        return reading

    def settle_sum(self, roll: Sum) -> Outcome:
        """Makes the roll, and settles the action with its result."""
        outcome = play_sum(self, roll)
        self.settle(outcome.key)
        return outcome

    def judge(self, verdict: Callable[..., T], *rolls: tuple[Any, ...]) -> T:
        """Makes each roll, which is a step and its arguments, and gives `verdict` their results.
        That may tell, but not read, roll, ask or change; so odds can merge its results at once."""
        return verdict(*[roll[0](self, *roll[1:]) for roll in rolls])

    def duration(self, roll: Callable[..., int], *args: Any) -> int:
        """Makes a roll, which is a step that only rolls, for how long something lasts. Odds leave
        it unrolled unless the rule does more than multiply it and give it to a condition."""
        return roll(self, *args)

    @abstractmethod
    def total(self, notation: str, audience: Audience = EVERYONE) -> int: ...

    @abstractmethod
    def again(self, cut_off: int) -> Iterator[int]:
        """Counts from 0 for a loop that could go on for ever. Exact odds follow `cut_off` turns
        of it, and say how much chance lies beyond."""

    # Questions

    @abstractmethod
    def ask_all(self, askings: Sequence["Asking[T]"]) -> tuple[T, ...]:
        """Ask at once; the answers stay hidden until the last is in."""

    # Changes

    @abstractmethod
    def change(self, record: R, how: Callable[[R], R]) -> R:
        """Apply `how` to the record as it is now, and return the result."""

    def add(self, record: R, **amounts: int) -> R:
        """Add to tracks, stopping at their ends."""
        return self.change(record, lambda now: now.plus(**amounts))

    def set(self, record: R, **values: Any) -> R:
        return self.change(record, lambda now: now.having(**values))

    @abstractmethod
    def create(self, record: R) -> R:
        """Put a record on the table, with a new id unless it has one."""

    @abstractmethod
    def remove(self, record: Record) -> None: ...

    @abstractmethod
    def start(self, action: Action, actor: Record | None = None, **inputs: Value) -> None:
        """Start a child action, which pauses on its own and is undone with this one."""

    # Telling

    @abstractmethod
    def declare(
        self,
        title: str,
        summary: str = "",
        *,
        dice: str = "",
        modifiers: Iterable[Modifier] = (),
        audience: Audience = EVERYONE,
    ) -> None:
        """Say what is about to be rolled. Before the first roll, this is also the preview."""

    @abstractmethod
    def tell(
        self,
        text: str = "",
        *,
        headline: str = "",
        dice: Iterable[Tally] | None = None,
        dropped: Iterable[int] = (),
        tone: Tone = "",
        rule: str = "",
        audience: Audience = EVERYONE,
    ) -> None:
        """Add a line to the story; the changes that follow are listed under it.

        It shows `dice`, or else those rolled for its audience since the last line, with the
        `dropped` faces dimmed. `rule` is the id that "Why?" opens.
        """

    @abstractmethod
    def settle(self, outcome: OutcomeKey, audience: Audience = EVERYONE) -> None:
        """Fix the action's outcome: once, outside any step. What follows is consequence."""

    def settle_by(self, verdict: Callable[[T], Outcome], roll: Callable[..., T], *args: Any) -> T:
        """Makes a roll, which is a step, and settles on the `verdict` of its result. That may only
        tell, as in `judge`; so odds of the outcomes alone need not run the rule again."""
        result = roll(self, *args)
        self.settle(verdict(result).key)
        return result

    @abstractmethod
    def flag(self, name: str) -> None:
        """Name a consequence, such as "Panic", so that analysis can give its chance."""

    @abstractmethod
    def run_step(self, rule: Callable[..., T], args: tuple[Any, ...]) -> T: ...


def _throw_first(ctx: Context, throw: Throw[T]) -> tuple[T | None, Dice | None]:
    return throw.keep(ctx, throw.first(ctx))


def _throw_again(ctx: Context, throw: Throw[T], kept: Dice) -> T:
    return throw.again(ctx, kept)


def step(rule: Callable[Concatenate[Context, P], T]) -> Callable[Concatenate[Context, P], T]:
    """Let the solver run this part of a rule once for each set of arguments, and merge the
    branches that end alike.

    Its arguments are positional, and they and its result are hashable. It depends on nothing
    but them and the context. One that neither reads, changes nor asks is shared most widely.
    """

    @wraps(rule)
    def call(ctx: Context, /, *args: Any) -> T:
        return ctx.run_step(rule, args)

    return call  # type: ignore[return-value]


class Asking(NamedTuple, Generic[T]):
    """A question that has not been put yet."""

    build: Callable[..., Question[T]]
    args: tuple[Any, ...]
    passed: tuple[T, ...]
    """Holds the answer of a seat that lets it pass, if it is a `question.passing`."""

    def question(self, ctx: Context) -> Question[T]:
        return self.build(ctx, *[ctx.now(a) if isinstance(a, Record) else a for a in self.args])


class question(Generic[P, T]):
    """Decorates a function that works out a question's options; calling it gives the answer.

    The function runs again when someone answers, with its record arguments as they are by then,
    so an option that has stopped being legal cannot be chosen. It only reads. Its name is stored
    with paused actions.
    """

    def __init__(self, build: Callable[Concatenate[Context, P], Question[T]]) -> None:
        self.build = build
        self._passed: tuple[T, ...] = ()

    @staticmethod
    def passing(
        answer: object,
    ) -> "Callable[[Callable[Concatenate[Context, Q], Question[U]]], question[Q, U]]":
        """For a question that only offers a chance to step in; `answer` is its default's value.

        Odds take that without working out the options, and a bystander whom no one is playing
        is not asked.
        """

        def declare(build: Callable[Concatenate[Context, Q], Question[U]]) -> question[Q, U]:
            declared = question(build)
            declared._passed = (cast(U, answer),)
            return declared

        return declare

    def __call__(self, ctx: Context, /, *args: P.args, **_: P.kwargs) -> T:
        return ctx.ask_all((self.of(*args, **_),))[0]

    def of(self, *args: P.args, **keywords: P.kwargs) -> Asking[T]:
        """The question unasked, for `ctx.ask_all`."""
        if keywords:
            raise TypeError("A question's arguments are positional")
        return Asking(self.build, args, self._passed)
