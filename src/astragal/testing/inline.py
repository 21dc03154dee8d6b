"""A slow, obvious twin of the play driver. It has no trail and runs each rule once: a rule that
asks waits on its own thread, with its variables intact, until it is answered."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from astragal.dice import notation as dice_notation
from astragal.dice.pools import Die, Tally, Thrown
from astragal.dice.sources import GivenDice, Source
from astragal.errors import Refusal
from astragal.rules.actions import Action
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.context import Asking, Context, Records
from astragal.rules.events import OutcomeKey, Tone
from astragal.rules.game import Game
from astragal.rules.inputs import Value
from astragal.rules.play import made_id, named_in
from astragal.rules.questions import Key, Question
from astragal.rules.records import Record
from astragal.rules.stored import name_and_version

T = TypeVar("T")
R = TypeVar("R", bound=Record)


class Said(NamedTuple):
    text: str
    headline: str
    faces: tuple[int, ...]
    rule: str
    audience: Audience


class _Abandoned(BaseException):
    pass


class Inline:
    def __init__(self, game: Game, records: Mapping[str, Record], scene: str) -> None:
        self.game, self.records, self.scene = game, dict(records), scene
        self.dice: Source = GivenDice(())
        self.absent: frozenset[str] = frozenset()
        self.said: list[Said] = []
        self.waiting: dict[str, _Rule] = {}

    def start(
        self, id: str, action: Action, actor: str, inputs: Mapping[str, Value], cause: str = ""
    ) -> None:
        rule = _Rule(self, id)
        rule.cause = cause or id
        Thread(target=rule.live, args=(action, actor, inputs), daemon=True).start()
        rule.wait()

    def answer(self, id: str, place: int, answer: object) -> None:
        rule = self.waiting.pop(id)
        rule.replies.put((place, answer))
        rule.wait()

    def close(self) -> None:
        while self.waiting:
            self.waiting.popitem()[1].replies.put(None)


class _Rule(Context):
    def __init__(self, table: Inline, id: str) -> None:
        self.game, self.scene = table.game, table.scene
        self.replies: SimpleQueue[tuple[int, object] | None] = SimpleQueue()
        self._stops: SimpleQueue[Exception | None] = SimpleQueue()
        self._table, self._id = table, id
        self._made: Counter[str] = Counter()
        self._untold: dict[Audience, list[int]] = {}

    def live(self, action: Action, actor: str, inputs: Mapping[str, Value]) -> None:
        self._involved = {actor, *named_in(dict(inputs))}
        try:
            action.run(self, actor, inputs)
            self._tell_untold()
            self._stops.put(None)
        except _Abandoned:
            pass
        except Exception as error:
            self._stops.put(error)

    def wait(self) -> None:
        """Until the rule ends or asks."""
        if error := self._stops.get():
            raise error

    def find(self, kind: type[R], id: str) -> R | None:
        return Records(self.game, self._table.records, self.scene).find(kind, id)

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        return Records(self.game, self._table.records, self.scene).all(kind, anywhere=anywhere)

    def roll(self, die: Die, count: int = 1, audience: Audience = EVERYONE) -> tuple[int, ...]:
        return tuple(sorted(self.tally(die, count, audience).faces))

    def tally(self, die: Die, count: int, audience: Audience = EVERYONE) -> Thrown:
        faces = [self._table.dice.face(die.first, die.last) for _ in range(count)]
        self._lay(faces, audience)
        return die.showing(faces)

    def total(self, notation: str, audience: Audience = EVERYONE) -> int:
        roll = dice_notation.roll(notation, self._table.dice)
        self._lay([die.face for die in roll.dice], audience)
        return roll.total

    def _lay(self, faces: list[int], audience: Audience) -> None:
        if faces:
            self._untold.setdefault(audience, []).extend(faces)

    def again(self, cut_off: int) -> Iterator[int]:
        return count()

    def ask_all(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        given: dict[int, object] = {}
        while True:
            questions = [asking.question(self) for asking in askings]
            keys = [_key(question, place, given) for place, question in enumerate(questions)]
            for place, (asking, question) in enumerate(zip(askings, questions, strict=True)):
                unplayed = set() < {*question.asked} <= self._table.absent - self._involved
                if asking.passed and keys[place] is None and unplayed:
                    keys[place] = question.assumed_key()
            if None not in keys:
                return tuple(q.value(key) for q, key in zip(questions, keys, strict=True))
            self._tell_untold()
            self._table.waiting[self._id] = self
            self._stops.put(None)
            if (reply := self.replies.get()) is None:
                raise _Abandoned
            given[reply[0]] = reply[1]

    def change(self, record: R, how: Callable[[R], R]) -> R:
        after = self._table.records[record.id] = how(self.now(record))
        return after

    def create(self, record: R) -> R:
        id = self._make(name_and_version(type(record))[0])
        record = record.having(id=record.id or id)
        self._table.records[record.id] = record
        return record

    def remove(self, record: Record) -> None:
        del self._table.records[self.now(record).id]

    def start(self, action: Action, actor: Record | None = None, **inputs: Value) -> None:
        self._tell_untold()
        id = self._make(action.id)
        self._table.start(id, action, actor.id if actor else "", inputs, self.cause)

    def _make(self, what: str) -> str:
        self._made[what] += 1
        return made_id(self._id, what, self._made[what] - 1)

    def declare(self, title: str, summary: str = "", **more: Any) -> None:
        self._table.said.append(Said(summary, title, (), "", more.get("audience", EVERYONE)))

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
        faces = self._untold.pop(audience, [])
        if dice is not None:
            faces = [face for pool in dice if isinstance(pool, Thrown) for face in pool.faces]
        self._table.said.append(Said(text, headline, tuple(faces), rule, audience))

    def _tell_untold(self) -> None:
        for audience in list(self._untold):
            self.tell(audience=audience)

    def settle(self, outcome: OutcomeKey, audience: Audience = EVERYONE) -> None:
        pass

    def flag(self, name: str) -> None:
        pass

    def run_step(self, rule: Callable[..., T], args: tuple[Any, ...]) -> T:
        return rule(self, *args)


def _key(question: Question[Any], place: int, given: dict[int, object]) -> Key | None:
    if place in given:
        if given[place] is None:
            given[place] = question.default_key()
        try:
            return question.read(given[place])
        except Refusal:
            del given[place]
    return question.keys()[0] if question.has_one_answer() and not question.always else None
