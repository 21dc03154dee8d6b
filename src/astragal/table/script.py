"""Plays a script through the real table, in memory. It learns nothing except through `view`."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count

from astragal.dice.sources import RandomDice
from astragal.errors import NotFound, Refusal, listing, quote, unknown
from astragal.rules.game import Game, find_game
from astragal.rules.inputs import read_choice
from astragal.rules.records import Record, Scene
from astragal.table.asking import Open
from astragal.table.common import find_action
from astragal.table.database import IN_MEMORY, Database
from astragal.table.requests import Act, Reply, Request, Undo
from astragal.table.scenes import FIRST_SCENE, OPENING, scene_id
from astragal.table.script_checks import Check, check_refusal, checks, find_seat, seats_asked
from astragal.table.script_format import Script, Step
from astragal.table.script_setup import set_up, within
from astragal.table.seats import Seat
from astragal.table.table import Table
from astragal.table.view import View

NOON = datetime(2000, 1, 1, 12, tzinfo=UTC)
EVERY_CARD = 1_000_000


@dataclass
class Played:
    """`views` has one for each scene. Play stops after the first step with any `failures`."""

    game: Game
    views: list[View]
    steps: int
    checked: int
    failures: list[Check]

    @property
    def records(self) -> dict[str, Record]:
        return {id: record for view in self.views for id, record in view.records.items()}


def play_script(script: Script, seen_by: str | None = None) -> Played:
    """The same script always gives the same result: its dice, ids and clock are fixed."""
    game, tokens = find_game(script.game), count()
    with closing(Database(IN_MEMORY)) as database:
        table = Table(database, RandomDice(script.seed), lambda: str(next(tokens)), lambda: NOON)
        seats = set_up(table, game, script)
        watcher = find_seat(seats, seen_by)
        runner = _Runner(table, game, seats)
        done: list[Check] = []
        failures: list[Check] = []
        number = 0
        for number, step in enumerate(script.step, 1):
            with within(f"step {number}"):
                found = runner.play(number, step)
            done += found
            if failures := [check for check in found if not check.met]:
                break
        first = table.view(watcher, cards=EVERY_CARD)
        others = [id for id in _scenes(first) if id != first.scene.id]
        views = [first, *(table.view(watcher, id, cards=EVERY_CARD) for id in others)]
        return Played(game, views, number, len(done), failures)


def _scenes(view: View) -> dict[str, str]:
    return {id: record.name for id, record in view.records.items() if isinstance(record, Scene)}


class _Runner:
    def __init__(self, table: Table, game: Game, seats: list[Seat]) -> None:
        self.table, self.game, self.seats = table, game, seats
        self.view = self._look(FIRST_SCENE)
        self.ever = dict(self.view.records)
        self.actions: dict[int, str] = {}
        """The action that each step began or belongs to."""
        self.scenes: dict[str, str] = {}
        self.standing: list[str] = []
        """The actions that have not been undone, oldest first."""
        self.undos: dict[str, str] = {}
        self.sent: Counter[str] = Counter()

    def play(self, number: int, step: Step) -> list[Check]:
        seat, refusal = find_seat(self.seats, step.seat), None
        if step.verbs:
            try:
                self._send(number, seat, step)
            except Refusal as error:
                if not step.expect.refusal:
                    raise
                refusal = str(error)
        found = [check_refusal(number, step.expect.refusal, refusal)] if step.expect.refusal else []
        latest = next(reversed(self.actions.values()), None)
        card = next((card for card in self.view.story if card.id == latest), None)
        return [*found, *checks(number, step.expect, self.game, self.view, card, self.ever)]

    def _send(self, number: int, seat: Seat, step: Step) -> None:
        request, scene = self._request(seat, step)
        action = self.actions[number] = self.table.act(seat, request)
        if isinstance(request, Act) and find_action(self.game, request.action) in OPENING:
            scene = scene_id(action)
        self.scenes[action] = scene
        if isinstance(request, Act):
            self.standing.append(action)
        elif isinstance(request, Undo):
            self.undos[action] = request.action
            if request.action in self.undos:
                self.standing.append(self.undos[request.action])
            else:
                self.standing.remove(request.action)
        self.view = self._look(scene)
        self.ever |= self.view.records

    def _look(self, scene: str) -> View:
        """The GM's view, with the questions of every scene."""
        view = self.table.view(self.seats[0], scene, cards=10)
        view.questions = self.table.questions(self.seats[0])
        return view

    def _request(self, seat: Seat, step: Step) -> tuple[Request, str]:
        """With the scene that it plays in."""
        # Ids come from the key, so a step's number would betray a secret step before it.
        kind = step.act or step.verbs[0]
        sender = "" if step.act and find_action(self.game, step.act).anonymous else seat.id
        self.sent[f"{sender} {kind}"] += 1
        key = f"{kind} {self.sent[f'{sender} {kind}']}"
        if step.act is not None:
            try:
                scene = read_choice(step.scene or FIRST_SCENE, "scene", _scenes(self.view))
            except NotFound:
                raise unknown("scene", step.scene, _scenes(self.view).values()) from None
            return Act(step.act, step.actor, step.inputs or {}, scene, step.dice, key=key), scene
        if step.undo is not False:
            action = self._to_undo(step.undo)
            return Undo(action, dict(step.choices or {}), key=key), self.scenes[action]
        question = self._question(seat, step.question)
        return Reply(question.id, step.answer, step.dice, key=key), question.scene

    def _to_undo(self, which: int) -> str:
        if which is True:
            if not self.standing:
                raise Refusal("There is nothing to undo; put an action before this step.")
            return self.standing[-1]
        if which not in self.actions:
            raise Refusal(f"Step {which} has done nothing to undo; name an earlier step that has.")
        return self.actions[which]

    def _question(self, seat: Seat, words: str | None) -> Open:
        """The oldest that is put to this seat. The GM may also answer a player's."""
        if not (questions := self.view.questions):
            raise Refusal("No question is open; leave this step out, or check the one before.")
        prompts = listing(dict.fromkeys(quote(open.prompt) for open in questions), "or")
        questions = [q for q in questions if (words or "").casefold() in q.prompt.casefold()]
        if not questions:
            raise Refusal(f"No open question says {quote(words)}; choose {prompts}.")
        for question in questions:
            if seat in seats_asked(question, self.seats):
                return question
        if seat.gm:
            return questions[0]
        asked = seats_asked(questions[0], self.seats)[0].name
        raise Refusal(
            f'{quote(questions[0].prompt)} is for {asked}, not {seat.name}; write seat = "{asked}".'
        )
