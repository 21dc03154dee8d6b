"""Twin campaigns that differ only in a secret send the same bytes to a seat outside it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random

from msgspec import structs

from astragal.dice.sources import GivenDice
from astragal.errors import Refusal
from astragal.rules.audience import EVERYONE
from astragal.rules.fields import fields_of
from astragal.rules.inputs import Target
from astragal.rules.play import Stage, short_id
from astragal.rules.records import Character, Record
from astragal.rules.trail import Asked, Read, Run
from astragal.table import Act, Cancel, Reply, Seat, Table, Take, Undo, View, to_json
from astragal.table.common import find_action
from astragal.table.requests import Request
from astragal.testing import choosing
from astragal.testing.faults import Fault, during
from astragal.testing.ranges import ends, neighbours
from astragal.testing.sitting import GM, WATCHER, Move, Sitting
from astragal.testing.tour import Tour, Turn

Observer = Callable[[Table, Seat], bytes]
LURKER = "lurker"
HIDDEN_KEYS = ("hidden-roll", "hidden-undo", "hidden-foe")


@dataclass
class _Twin:
    """It is compared before the first move and after each of `moves`."""

    secret: str
    records: dict[str, Record]
    moves: tuple[Move, ...]
    fields: list[tuple[str, str]] = field(default_factory=list)
    hidden_entries: bool = False
    since: int = 0
    confidable: bool = False


@dataclass
class _Sight:
    sent: dict[str, bytes]
    records: dict[str, Record]
    confided: int
    """How many lines the seat can read that not everyone can."""


def check_secrets(tour: Tour, observe: Observer | None = None) -> None:
    """The twins differ in secret fields, in whether hidden records and entries exist, or in a
    secret input or answer. `observe` adds anything else that a seat is sent, such as a page.

    An input or answer is kept until the GM next answers, and one of several asked at once until
    the last is in. A rule may also confide an answer, in a line that not everyone can
    read. A field is kept until it is revealed, or play takes it to an end of its track: anyone can
    see a foe fall.
    """
    turns = tour.covering("action", "question")
    for number, turn in enumerate(turns):
        with during(turn):
            seats = [name for name in tour.begin(turn).seats if name != GM]
            involved = [move.seat for move in turn.moves if move.seat != GM]
            players = [name for name in seats if name != WATCHER] or [WATCHER]
            near = involved[0] if involved else players[number % len(players)]
            # The watcher and `observe` get turns with a question or secret input, and some more.
            watched = len(turn.moves) > 1 or _has_a_secret_input(tour, turn)
            sampled = number % 4 == 0
            for seat in dict.fromkeys((near, WATCHER if watched or sampled else near, GM)):
                _Comparison(tour, turn, seat, observe if watched or sampled else None).run()


def _has_a_secret_input(tour: Tour, turn: Turn) -> bool:
    parameters = find_action(tour.game, turn.act.action).parameters.values()
    return any(parameter.input.audience != EVERYONE for parameter in parameters)


class _Comparison:
    def __init__(self, tour: Tour, turn: Turn, seat: str, observe: Observer | None) -> None:
        self.sitting, self.turn, self.name, self.observe = tour.sitting, turn, seat, observe
        self.seat = tour.sitting.seats[seat]

    def run(self) -> None:
        turn = self.turn
        twins = [*self._secret_inputs(), *self._secret_answers()]
        fields = self._secret_fields()
        if not self.seat.gm:
            twins.append(self._with_hidden_things(fields))
        elif fields.fields:
            twins.append(fields)
        if not twins:
            return
        plain = list(self._sights(_Twin("nothing", turn.records, turn.moves)))
        for twin in twins:
            if leak := self._leak(plain, twin):
                # Fields and hidden things share a twin to save time; say which it was.
                alone = self._leak(plain, fields) if twin.hidden_entries else None
                raise Fault(alone or leak)

    def _leak(self, plain: list[_Sight], twin: _Twin) -> str | None:
        for step, sight in enumerate(self._sights(twin), twin.since):
            ours = plain[step]
            if any(self._told(ours.records, sight.records, twin, *at) for at in twin.fields):
                break
            if twin.confidable and ours.confided > plain[twin.since - 1].confided:
                break
            for what in sorted(ours.sent.keys() | sight.sent.keys()):
                one, other = ours.sent.get(what, b""), sight.sent.get(what, b"")
                if one != other:
                    at = next(n for n in count() if one[n : n + 1] != other[n : n + 1])
                    start = max(0, at - 80)
                    return (
                        f"{twin.secret} leaks to {self.name} in {what} after {step} moves: "
                        f"{one[start : start + 200]!r} against {other[start : start + 200]!r}"
                    )
        return None

    def _told(
        self, ours: dict[str, Record], theirs: dict[str, Record], twin: _Twin, id: str, name: str
    ) -> bool:
        for start, now in ((self.turn.records, ours), (twin.records, theirs)):
            if id not in now or now[id].shows(self.seat.viewer, name):
                return True
            value = getattr(now[id], name)
            if value != getattr(start[id], name) and value in ends(now[id], name):
                return True
        return False

    # The twins

    def _secret_fields(self) -> _Twin:
        twin = _Twin("A secret field", dict(self.turn.records), self.turn.moves)
        for id, record in self.turn.records.items():
            for name in () if record.felt else fields_of(type(record)):
                last = self.turn.after.get(id, record)
                if record.shows(self.seat.viewer, name) or last.shows(self.seat.viewer, name):
                    continue
                if values := neighbours(twin.records[id], name):
                    twin.records[id] = twin.records[id].having(**{name: values[0]})
                    twin.fields.append((id, name))
        return twin

    def _with_hidden_things(self, twin: _Twin) -> _Twin:
        kinds = {type(r): r for r in self.turn.records.values() if isinstance(r, Character)}
        lurkers = {
            id: who.having(id=id, name="Lurker", hidden=True)
            for number, who in enumerate(kinds.values())
            for id in [LURKER + "+" * number]
        }
        records = twin.records | lurkers
        return replace(
            twin, secret="A hidden record or entry", records=records, hidden_entries=True
        )

    def _until_the_gm_answers(self, at: int, changed: Move) -> tuple[Move, ...]:
        moves = self.turn.moves
        end = next((n for n in range(at + 1, len(moves)) if moves[n].seat == GM), len(moves))
        return (*moves[:at], changed, *moves[at + 1 : end])

    def _secret_inputs(self) -> Iterator[_Twin]:
        act, first = self.turn.act, self.turn.moves[0]
        for name, parameter in find_action(self.sitting.game, act.action).parameters.items():
            if first.seat == self.name or parameter.input.audience.admits(self.seat.viewer):
                continue
            self.sitting.reset(self.turn.records)
            form = self.sitting.table.preview(
                self.sitting.seats[first.seat], act.action, act.actor, act.inputs
            )
            for blank in (blank for blank in form.inputs if blank.name == name):
                every = [*blank.options] or parameter.input.possible() or ["Something else"]
                others = [value for value in every if value != blank.value]
                for value in dict.fromkeys(others[:1] + others[-1:]):
                    request = structs.replace(act, inputs={**act.inputs, name: value})
                    moves = self._until_the_gm_answers(0, replace(first, request=request))
                    yield _Twin(f"The secret input {name}", self.turn.records, moves, since=1)

    def _secret_answers(self) -> Iterator[_Twin]:
        turn, sitting = self.turn, self.sitting
        if len(turn.moves) == 1:
            return
        sitting.reset(turn.records)
        for at, move in enumerate(turn.moves):
            if isinstance(move.request, Reply) and move.seat != self.name:
                run, asked = next(w for w in sitting.waiting if w[1].id == move.request.question)
                kept = self._is_kept(run, asked)
                if kept or len(run.open) > 1:
                    shown, random = choosing.shown_to(sitting, move.seat, asked.id), Random(0)
                    drawn = (choosing.answer(shown, random) for _ in range(20))
                    for other in [a for a in drawn if a not in (None, move.request.answer)][:1]:
                        changed = replace(move, request=Reply(asked.id, other))
                        moves = self._until_the_gm_answers(at, changed)
                        secret = f"The answer to “{asked.prompt}”"
                        moves = moves if kept else moves[: at + 1]
                        yield _Twin(secret, turn.records, moves, since=at + 1, confidable=kept)
            sitting.play(move)

    def _is_kept(self, run: Run, asked: Asked) -> bool:
        if any(r.felt for mark in run.trail if isinstance(mark, Read) for r in mark.records):
            return False
        game = self.sitting.game
        stage = Stage(game, self.sitting.records, GivenDice(()))
        question = stage.replay(find_action(game, run.action), run).questions[asked.id]
        return not (question.answer_seen_by or question.audience).admits(self.seat.viewer)

    # What the seat is sent

    def _sights(self, twin: _Twin) -> Iterator[_Sight]:
        sitting = self.sitting
        sitting.reset(twin.records)
        if twin.hidden_entries:
            _play_in_secret(sitting)
        actions = [short_id(sitting.gm.id, key) for key in HIDDEN_KEYS]
        for step, move in enumerate((None, *twin.moves)):
            refused = {}
            if move is not None:
                try:
                    actions.append(sitting.play(move))
                except Refusal as refusal:
                    if move.seat != self.name:
                        return  # the secret gave someone who knows it other options
                    refused = {"its own move": to_json(str(refusal))}
            if step >= twin.since:
                view = sitting.table.view(self.seat)
                confided = sum(bool(line.secret) for card in view.story for line in card.lines)
                sent = self._sent(view, actions, step == 0) | refused
                yield _Sight(sent, sitting.records, confided)

    def _sent(self, view: View, actions: list[str], at_rest: bool) -> dict[str, bytes]:
        table, seat, act = self.sitting.table, self.seat, self.turn.act
        sent = {"the view": to_json(view)}
        if self.observe:
            sent["what is observed"] = self.observe(table, seat)
        asks: dict[str, Callable[[], object]] = {}
        doomed: list[Request] = [Reply(shown.id, {}) for shown in view.questions]
        for id in dict.fromkeys(actions):
            asks[f"the undo preview of {id}"] = partial(table.undo_preview, seat, id)
        if at_rest:
            asks["the preview"] = partial(table.preview, seat, act.action, act.actor, act.inputs)
            for name, parameter in find_action(self.sitting.game, act.action).parameters.items():
                if isinstance(parameter.input, Target):
                    inputs = {**act.inputs, name: LURKER}
                    doomed.append(Act(act.action, act.actor, inputs))
        if at_rest and not seat.gm:
            doomed += [Take(LURKER), Act(act.action, LURKER), Cancel(actions[0]), Undo(actions[0])]
            # One record of each type, and other ones on another turn.
            shuffled = Random(act.key).sample(list(view.records), len(view.records))
            some = {type(view.records[id]): id for id in shuffled}.values()
            doomed += [Act("edit", id, {"field": "?"}) for id in (LURKER, *some)]
        for request in doomed:
            asks[repr(request)] = partial(table.act, seat, structs.replace(request, key="doomed"))
        for what, ask in asks.items():
            try:
                sent[what] = to_json(ask())
            except Refusal as refusal:
                sent[what] = to_json([type(refusal).__name__, str(refusal)])
        return sent


def _play_in_secret(sitting: Sitting) -> None:
    roll, undo, foe = HIDDEN_KEYS
    rolled = sitting.play(Move(GM, Act("roll_in_secret", inputs={"notation": "2d6"}, key=roll)))
    sitting.play(Move(GM, Undo(rolled, key=undo)))
    for who in [who for who in sitting.game.ready.characters if who.foe][:1]:
        inputs = {"character": who.id, "hidden": True}
        sitting.play(Move(GM, Act("add_character", inputs=inputs, key=foe)))
