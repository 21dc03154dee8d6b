"""The driver for live play: real faces, real people, and a pause that can last for days.

A paused action resumes by running again from the top over its trail. Until the trail runs out
it applies and tells nothing, because all of that is already committed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2s
from itertools import count
from typing import Any, TypeVar

from msgspec.structs import replace

from astragal.dice import notation as dice_notation
from astragal.dice.pools import Die, Tally, Thrown
from astragal.dice.sources import GivenDice, NeedsDice, Source
from astragal.errors import Refusal
from astragal.rules.actions import Action, Inputs
from astragal.rules.audience import EVERYONE, STAFF, Audience
from astragal.rules.context import Asking, Context, Records
from astragal.rules.events import (
    Answer,
    Begun,
    Change,
    Declared,
    Event,
    Face,
    Line,
    Modifier,
    OutcomeKey,
    Settled,
    Tone,
)
from astragal.rules.game import Game
from astragal.rules.inputs import Value
from astragal.rules.questions import Key, Question
from astragal.rules.records import Record
from astragal.rules.stored import name_and_version
from astragal.rules.trail import (
    Answered,
    Asked,
    Made,
    Mark,
    Read,
    Rolled,
    Run,
    Unreplayable,
    occasion_of,
)

T = TypeVar("T")
R = TypeVar("R", bound=Record)
M = TypeVar("M", bound=Mark)


class Stop(BaseException):
    """Unwinds a rule. Not an Exception, so that no `except` in a rule can swallow it."""


def short_id(*parts: object) -> str:
    return blake2s(repr(parts).encode(), digest_size=6).hexdigest()


def made_id(run: str, what: str, before: int) -> str:
    """The id of a record or child that a run makes, after so many others of its kind."""
    return f"{what}-{short_id(run, what, before)}"


def named_in(inputs: Inputs) -> Iterator[object]:
    for value in inputs.values():
        yield from value if isinstance(value, tuple) else (value,)


@dataclass
class Stage:
    """A working copy of the table, on which one request plays out. Nothing is stored until
    the caller commits `records`, `events` and `paused`; after a refusal it is thrown away."""

    game: Game
    records: dict[str, Record]
    dice: Source
    entry: int = 0
    events: list[Event] = field(default_factory=list)
    paused: dict[str, Run] = field(default_factory=dict)
    absent: frozenset[str] = frozenset()
    """Characters whom no one is playing."""
    stop_when_settled: bool = False

    def start(self, action: Action, run: Run) -> None:
        name = self.records[run.actor].title if run.actor else ""
        cause = run.cause if run.cause != run.root else ""
        begun = Begun(action.id, action.label, run.actor, name, action.audience, cause=cause)
        self.events.append(begun)
        Play(self, action, run).go()

    def answer(self, action: Action, run: Run, question: str, answer: object) -> None:
        """Resume a run. An answer of None takes the question's default."""
        Play(self, action, run, (question, answer)).go()

    def replay(self, action: Action, run: Run) -> "Play":
        """Bring a run up to its questions, changing nothing."""
        play = Play(self, action, run, looking=True)
        play.go()
        return play


class Play(Context):
    def __init__(
        self,
        stage: Stage,
        action: Action,
        run: Run,
        reply: tuple[str, object] | None = None,
        looking: bool = False,
    ) -> None:
        self.game, self.scene, self.cause = stage.game, run.scene, run.cause or run.root
        self.questions: dict[str, Question[Any]] = {}
        """The open questions by id, with their options as they are now."""
        self.replayed: list[Event] = []
        """What the trail says was told and changed."""
        self._stage, self._action, self._run = stage, action, run
        self._reply, self._looking = reply, looking
        self._world = Records(stage.game, stage.records, run.scene)
        self._trail = list(run.trail)
        self._at = 0
        self._resuming = bool(run.asked)
        self._working_out_options = False
        self._untold: list[tuple[Audience, Face]] = []

    def go(self) -> None:
        if not self._looking:
            self._stage.paused.pop(self._run.id, None)
        try:
            self._action.run(self, self._run.actor, self._run.inputs)
        except Stop:
            pass
        except Exception as error:
            # Before the questions stand again, any failure means that the code or the table
            # has changed under the trail.
            if self._resuming:
                raise Unreplayable from error
            raise
        if self._resuming:
            raise Unreplayable
        self._tell_untold()

    # The trail

    def _recall(self, kind: type[M], what: str) -> M | None:
        if self._at == len(self._trail):
            if self._resuming and not self._working_out_options:
                raise Unreplayable
            return None
        mark = self._trail[self._at]
        if not isinstance(mark, kind) or mark.what != what:
            raise Unreplayable
        self._at += 1
        return mark

    def _note(self, mark: M) -> M:
        self._trail.append(mark)
        self._at += 1
        return mark

    def _emit(self, event: Event) -> None:
        if self.cause != self._run.root:
            event = replace(event, cause=self.cause)
        if self._run.id != self._run.root and self._run.actor:
            event = replace(event, whose=self._run.actor)
        (self.replayed if self._resuming else self._stage.events).append(event)

    # Reading

    def find(self, kind: type[R], id: str) -> R | None:
        if (mark := self._recall(Read, id)) is None:
            found = self._world.find(kind, id)
            mark = self._note(Read(id, () if found is None else (found,), self._stage.entry))
        return next((record for record in mark.records if isinstance(record, kind)), None)

    def all(self, kind: type[R], *, anywhere: bool = False) -> tuple[R, ...]:
        if (mark := self._recall(Read, "")) is None:
            found = self._world.all(kind, anywhere=anywhere)
            mark = self._note(Read("", found, self._stage.entry))
        records = tuple(record for record in mark.records if isinstance(record, kind))
        if len(records) != len(mark.records):
            raise Unreplayable
        return records

    # Dice

    def roll(self, die: Die, count: int = 1, audience: Audience = EVERYONE) -> tuple[int, ...]:
        return tuple(sorted(self.tally(die, count, audience).faces))

    def tally(self, die: Die, count: int, audience: Audience = EVERYONE) -> Thrown:
        what = f"{int(count)}{die}"
        if (mark := self._recall(Rolled, what)) is None:
            faces: list[int] = []
            try:
                faces += (self._stage.dice.face(die.first, die.last) for _ in range(count))
            except NeedsDice as need:
                need.die, need.count = die, count - len(faces)
                raise
            mark = self._note(Rolled(what, tuple(faces), audience))
        thrown = die.showing(mark.faces)
        self._untold += [(audience, face) for face in faces_of(thrown)]
        return thrown

    def total(self, notation: str, audience: Audience = EVERYONE) -> int:
        if mark := self._recall(Rolled, notation):
            roll = dice_notation.roll(notation, GivenDice(mark.faces))
        else:
            roll = dice_notation.roll(notation, self._stage.dice)
            self._note(Rolled(notation, tuple(die.face for die in roll.dice), audience))
        self._untold += [
            (audience, Face(die.sides, die.face, "fudge" * die.fudge, dropped=not die.kept))
            for die in roll.dice
        ]
        return roll.total

    def again(self, cut_off: int) -> Iterator[int]:
        return count()

    # Questions

    def ask_all(self, askings: Sequence[Asking[T]]) -> tuple[T, ...]:
        start = self._at
        self._working_out_options = True
        questions = [asking.question(self) for asking in askings]
        self._working_out_options = False
        names = [asking.build.__name__ for asking in askings]
        for asking, question in zip(askings, questions, strict=True):
            if asking.passed and asking.passed != (question.default_value(),):
                raise TypeError(f"{asking.build.__name__} does not pass with its default")
        if self._at == len(self._trail) and askings:
            self._put(questions, names, [bool(asking.passed) for asking in askings], start)
        answers = []
        for question, name in zip(questions, names, strict=True):
            mark = self._recall(Answered, name)
            assert mark is not None
            answers.append(question.value(question.read(mark.key)))
        return tuple(answers)

    def _put(
        self, questions: list[Question[T]], names: list[str], can_pass: list[bool], start: int
    ) -> None:
        """Leave the answers next on the trail, or pause until they are all in."""
        earlier = {asked.place: asked for asked in self._run.asked} if self._resuming else {}
        if any(names[place : place + 1] != [asked.name] for place, asked in earlier.items()):
            raise Unreplayable
        if self._resuming:
            self._resuming = False
            self._untold.clear()
        if self._looking:
            self.questions = {asked.id: questions[asked.place] for asked in self._run.open}
            raise Stop

        waiting, keys = [], []
        for place, (question, name) in enumerate(zip(questions, names, strict=True)):
            asked = earlier.get(place) or self._newly_asked(question, name, place)
            key = self._key_for(question, asked)
            seen_by = question.answer_seen_by or question.audience
            if key is None and question.has_one_answer() and not question.always:
                keys.append(Answered(name, question.keys()[0], seen_by))
                continue
            if key is None and can_pass[place] and self._are_bystanders(question.asked):
                keys.append(Answered(name, question.assumed_key(), seen_by))
                continue
            stepping_in = can_pass[place] and self._run.actor not in question.asked
            waiting.append(replace(asked, key=key, stepping_in=stepping_in))
            if key is not None:
                keys.append(Answered(name, key, seen_by))
        if len(keys) < len(questions):
            trail = tuple(self._trail[:start])
            self._stage.paused[self._run.id] = replace(self._run, trail=trail, asked=tuple(waiting))
            raise Stop
        for asked in waiting:
            mark = keys[asked.place]
            self._emit(Answer(asked.name, asked.to, mark.key, mark.audience))
        self._trail += keys

    def _are_bystanders(self, asked: tuple[str, ...]) -> bool:
        involved = {self._run.actor, *named_in(self._run.inputs)}
        return bool(asked) and all(who in self._stage.absent - involved for who in asked)

    def _newly_asked(self, question: Question[T], name: str, place: int) -> Asked:
        # Counting by name keeps the id from revealing how many other questions there were.
        before = sum(isinstance(mark, Answered) and mark.what == name for mark in self._trail)
        id = short_id(self._run.id, name, before, place)
        asked = Asked(id, place, name, question.asked, question.prompt, question.audience)
        return replace(asked, staff=question.to is STAFF, during=occasion_of(question.during))

    def _key_for(self, question: Question[T], asked: Asked) -> Key | None:
        if self._reply is not None and self._reply[0] == asked.id:
            answer = question.default_key() if self._reply[1] is None else self._reply[1]
            if answer is None:
                raise Refusal("This question has no default; choose an answer.")
            return question.read(answer)
        try:
            return None if asked.key is None else question.read(asked.key)
        except Refusal:
            return None

    # Changes

    def change(self, record: R, how: Callable[[R], R]) -> R:
        before = self.now(record)
        after = how(before)
        if after != before:
            self._apply(Change(before, after))
        # Read back, so that the trail holds the fields that this change may have revealed.
        return self.now(after)

    def create(self, record: R) -> R:
        record = record.having(id=self._make(name_and_version(type(record))[0], record.id))
        if not self._resuming and record.id in self._stage.records:
            raise Refusal(f"{record.title or record.id} is already at the table.")
        self._apply(Change(None, record))
        return record

    def remove(self, record: Record) -> None:
        self._apply(Change(self.now(record), None))

    def _apply(self, change: Change) -> None:
        self._emit(change)
        if self._resuming:
            return
        if change.after is None:
            del self._stage.records[change.id]
        else:
            change.after.check()
            self._stage.records[change.id] = change.after

    def _make(self, what: str, id: str = "") -> str:
        if (mark := self._recall(Made, what)) is None:
            before = sum(isinstance(mark, Made) and mark.what == what for mark in self._trail)
            mark = self._note(Made(what, id or made_id(self._run.id, what, before)))
        return mark.id

    def start(self, action: Action, actor: Record | None = None, **inputs: Value) -> None:
        id = self._make(action.id)
        if not self._resuming:
            self._tell_untold()
            run = Run(id, self._run.root, action.id, actor.id if actor else "", inputs, self.scene)
            self._stage.start(action, replace(run, cause=self.cause))

    # Telling

    def declare(
        self,
        title: str,
        summary: str = "",
        *,
        dice: str = "",
        modifiers: Iterable[Modifier] = (),
        audience: Audience = EVERYONE,
    ) -> None:
        by = None
        if self._run.id != self._run.root:
            actor = self._stage.records.get(self._run.actor)
            by = actor.title if actor else ""
        self._emit(Declared(title, summary, dice, tuple(modifiers), audience, by))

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
        faces = [face for seen_by, face in self._untold if seen_by == audience]
        self._untold = [untold for untold in self._untold if untold[0] != audience]
        if dice is not None:
            faces = [face for pool in dice if isinstance(pool, Thrown) for face in faces_of(pool)]
        for number in dropped:
            # None is left to dim if a pause or a child has shown the dice already.
            if places := [n for n, f in enumerate(faces) if f.face == number and not f.dropped]:
                faces[places[-1]] = replace(faces[places[-1]], dropped=True)
        self._emit(Line(text, headline, tuple(faces), tone, rule, audience))

    def _tell_untold(self) -> None:
        while self._untold:
            self.tell(audience=self._untold[0][0])

    def settle(self, outcome: OutcomeKey, audience: Audience = EVERYONE) -> None:
        self._action.outcome(outcome)
        if self._run.id == self._run.root:
            self._emit(Settled(outcome, audience))
            if self._stage.stop_when_settled:
                raise Stop

    def flag(self, name: str) -> None:
        pass

    def run_step(self, rule: Callable[..., T], args: tuple[Any, ...]) -> T:
        return rule(self, *args)


def _caption(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def faces_of(thrown: Thrown) -> list[Face]:
    die = thrown.die
    return [
        Face(die.sides, face, die.look, _caption(name), name in die.lit)
        for face in thrown.faces
        for name in [die.class_of(face)]
    ]
