"""What exploring a game leaves for the checks to replay."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from astragal.caching import cached_property
from astragal.rules.events import Answer, Begun, Change, Event, Line, Settled
from astragal.rules.fields import differences
from astragal.rules.game import Game
from astragal.rules.records import Record
from astragal.table import Act
from astragal.testing.sitting import Move, Sitting

Feature = tuple[str, ...]


@dataclass(frozen=True)
class Turn:
    """One action from a table at rest: the move that began it, then each answer."""

    records: dict[str, Record]
    moves: tuple[Move, ...]
    events: tuple[Event, ...]
    after: dict[str, Record]

    @property
    def act(self) -> Act:
        assert isinstance(self.moves[0].request, Act)
        return self.moves[0].request

    def __str__(self) -> str:
        return ", then ".join(map(repr, self.moves))


def features(events: Iterable[Event]) -> Iterator[Feature]:
    """What tells one way through a game's rules from another."""
    for event in events:
        match event:
            case Begun():
                yield "action", event.action
            case Answer():
                yield "question", event.question
            case Line() if event.rule:
                yield "rule", event.rule
            case Settled():
                yield "outcome", str(event.outcome)
            case Change(before=None) | Change(after=None):
                yield "record", type(event.before).__name__, type(event.after).__name__
            case Change() if event.before and event.after:
                kind = type(event.after).__name__
                yield from (("field", kind, n) for n in differences(event.before, event.after))


@dataclass
class Tour:
    """The checks share `sitting`, so run one at a time."""

    game: Game
    sitting: Sitting
    turns: list[Turn] = field(default_factory=list)

    def covering(self, *kinds: str) -> list[Turn]:
        """A few short turns that between them have every feature of these kinds."""
        has = [{f for f in features(turn.events) if f[0] in kinds} for turn in self.turns]
        left, chosen = set[Feature]().union(*has), []
        while left:
            richest = max(
                range(len(has)), key=lambda n: len(has[n] & left) / len(self.turns[n].moves)
            )
            chosen.append(self.turns[richest])
            left -= has[richest]
        return chosen

    @cached_property
    def sample(self) -> list[Turn]:
        return self.covering("action", "question", "rule", "record", "field")

    def begin(self, turn: Turn) -> Sitting:
        self.sitting.reset(turn.records)
        return self.sitting
