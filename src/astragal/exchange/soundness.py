"""Whether a campaign's file hangs together, as one that play had made would."""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO

from astragal.errors import Refusal, quote
from astragal.exchange.formats import CampaignFile, Logged, Picture
from astragal.rules.events import Begun, Change, Line
from astragal.rules.game import Game
from astragal.rules.inputs import Number, Text, read_text
from astragal.rules.records import Record, Scene
from astragal.rules.trail import Run, Unreplayable
from astragal.table import pictures
from astragal.table.common import action_for
from astragal.table.scenes import FIRST_SCENE, LONGEST_POST

AGAIN = "put it back as it was, or export again"
# Times are compared as text, so they must all be written alike.
_TIME = re.compile(r"[2-8]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00", re.ASCII)


class Damaged(Refusal):
    """`path` is as in log[3].events[0]."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"At {path.lstrip('.') or 'the top'} of the export: {problem}")


def check_campaign(file: CampaignFile, game: Game) -> None:
    with at("name"):
        read_text(file.name, "The campaign’s name", 80, required=True)
    with at("created"):
        _check_time(file.created)
    check = _Check(file, game)
    check.seats()
    check.records()
    check.log()
    check.waiting()
    _once("pictures", "id", (picture.id for picture in file.pictures))
    for index, picture in enumerate(file.pictures):
        with at(f"pictures[{index}]"):
            _known("seat", picture.seat, check.seat_ids)
    check_pictures(file.pictures)


def check_pictures(found: Iterable[Picture]) -> None:
    for index, picture in enumerate(found):
        with at(f"pictures[{index}]"):
            _check_picture(picture)


@contextmanager
def at(path: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Damaged(path, str(refusal)) from None


def _need(holds: object, problem: str) -> None:
    if not holds:
        raise Refusal(f"{problem}; {AGAIN}.")


def _known(what: str, id: str, among: Container[str]) -> None:
    if id not in among:
        raise Refusal(f"There is no {what} {quote(id)} in the file; {AGAIN}.")


def _once(path: str, what: str, values: Iterable[object]) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise Damaged(path, f"Two have the {what} {quote(value)}; keep one.")
        seen.add(value)


def _check_time(text: str) -> None:
    try:
        written = _TIME.fullmatch(text) and datetime.fromisoformat(text)
    except ValueError:
        written = None
    if not written:
        raise Refusal(
            f"{quote(text)} is not a time with its zone; write it as 2030-01-31T19:30:00+00:00."
        )


def _check_picture(picture: Picture) -> None:
    """Its header alone, so that nothing is unpacked."""
    from PIL import Image

    try:
        with Image.open(BytesIO(picture.data), formats=["WEBP"]) as image:
            fits = max(image.size) <= pictures.HANDOUT and getattr(image, "n_frames", 1) == 1
    except Image.DecompressionBombError:
        fits = False
    except (OSError, ValueError, SyntaxError):
        raise Refusal(f"That is not a whole WebP picture; {AGAIN}.") from None
    _need(fits, f"That picture moves, or is over {pictures.HANDOUT} pixels a side")


class _Check:
    def __init__(self, file: CampaignFile, game: Game) -> None:
        self.file, self.game = file, game
        self.seat_ids = {seat.id for seat in file.seats}
        self.scenes = {record.id for record in file.records if isinstance(record, Scene)}
        self.kinds = {record.id: type(record) for record in file.records}
        self.depths: dict[str, int] = {}
        """Of each action: 1 for an undo, and 2 for the undo of one."""
        self.in_range: set[Record] = set()

    def seats(self) -> None:
        seats = self.file.seats
        with at("seats"):
            first = seats[0] if seats else None
            _need(first and first.gm and first.staff, "The first seat is not the GM’s")
        _once("seats", "id", (seat.id for seat in seats))
        _once("seats", "character", (id for seat in seats for id in seat.characters))
        players = (seat for seat in seats if not (seat.removed or seat.watching))
        _once("seats", "name", (seat.name.casefold() for seat in players))
        for index, seat in enumerate(seats):
            with at(f"seats[{index}]"):
                read_text(seat.name, "The name", 40, required=True)
                shut_out = seat.banned or seat.removed or seat.watching or seat.muted
                _need(not seat.gm or (index == 0 and not shut_out), "This seat cannot be the GM’s")
                for other in seat.blocked:
                    _known("seat", other, self.seat_ids)

    def records(self) -> None:
        records = self.file.records
        _once("records", "id", (record.id for record in records))
        table_wide = {record.id for record in records if not record.scene}
        for needed in (Scene(id=FIRST_SCENE), *self.game.blank_table):
            with at("records"):
                there = needed.id in table_wide and self.kinds[needed.id] is type(needed)
                _need(there or needed.removable, f"The record {quote(needed.id)} is missing")
        for index, record in enumerate(records):
            with at(f"records[{index}]"):
                record.check()
                _known("scene", record.scene or FIRST_SCENE, self.scenes)
                if isinstance(record, Scene):
                    shut = record.hidden or record.private or record.closed
                    _need(not record.scene, "A scene cannot be inside a scene")
                    _need(record.id != FIRST_SCENE or not shut, "The first scene must be open")
                elif record.id in (needed.id for needed in self.game.blank_table):
                    _need(record.removable or not record.hidden, "This record cannot be hidden")

    def log(self) -> None:
        log, last = self.file.log, 0
        with at("log"):
            _need(log, "The log is empty")
        _once("log", "request", (entry.request for entry in log if entry.request is not None))
        for index, entry in enumerate(log):
            with at(f"log[{index}]"):
                _need(last < entry.number < 2**31 - 1, "Its number is out of order")
                self._entry(entry)
            last = entry.number

    def _entry(self, entry: Logged) -> None:
        _check_time(entry.at)
        _known("scene", entry.scene, self.scenes)
        if entry.seat:
            _known("seat", entry.seat, self.seat_ids)
        _need(entry.action and entry.action.isprintable(), "Its action has no id")
        if entry.undoes is not None:
            _known("earlier action", entry.undoes, self.depths)
            _need(self.depths[entry.undoes] < 2, "It undoes what cannot be undone")
        _need(entry.undoes or not entry.strikes, "It strikes nothing")
        if entry.action not in self.depths:
            _need(any(isinstance(e, Begun) for e in entry.events), "Its action has not begun")
            self.depths[entry.action] = self.depths[entry.undoes] + 1 if entry.undoes else 0
        read_text(entry.revised or "", "The post", LONGEST_POST)
        for event in entry.events:
            if isinstance(event, Change):
                self._change(event)
            elif isinstance(event, Line):
                read_text(event.text, "A line", 2 * LONGEST_POST)
        for run in entry.closed:
            self._run(run)

    def _change(self, change: Change) -> None:
        records = [record for record in (change.before, change.after) if record is not None]
        _need(records, "A change has no record")
        for record in records:
            # Undo writes a change's fields into whichever record has its id by then.
            alike = self.kinds.setdefault(record.id, type(record)) is type(record)
            _need(alike and record.id == change.id, "A change is of two different records")
            if record not in self.in_range:
                record.check()
                self.in_range.add(record)

    def _run(self, run: Run) -> None:
        _known("scene", run.scene, self.scenes)
        _known("action", run.root, self.depths)
        _need(run.open and all(asked.place >= 0 for asked in run.asked), "It asks no question")
        try:
            parameters = action_for(self.game, run).parameters
        except Unreplayable:
            return  # the table says so, and any answer cancels it
        for name, value in run.inputs.items() if run.id == run.root else ():
            declared = parameters[name].input if name in parameters else None
            if isinstance(declared, Number) and value is not None:
                _need(type(value) is int, f"{declared.label} is not a number")
                _need(
                    value in range(declared.low, declared.high + 1), f"{declared.label} is {value}"
                )
            elif isinstance(declared, Text) and value is not None:
                read_text(value, declared.label, LONGEST_POST)

    def waiting(self) -> None:
        runs = [each.run for each in self.file.paused]
        _once("paused", "id", (run.id for run in runs))
        for index, run in enumerate(runs):
            with at(f"paused[{index}].run"):
                self._run(run)
        asked = {question.id for run in runs for question in run.open}
        _once("deadlines", "question", (each.question for each in self.file.deadlines))
        for index, each in enumerate(self.file.deadlines):
            with at(f"deadlines[{index}]"):
                _known("open question", each.question, asked)
                _check_time(each.due)
