"""One campaign inside one transaction: its present records, its paused actions and its log."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import (
    Connection,
    Executable,
    Integer,
    Result,
    Table,
    Text,
    bindparam,
    delete,
    func,
    insert,
    select,
    true,
    update,
)

from astragal.caching import cached_property
from astragal.errors import NotFound
from astragal.rules.actions import Inputs
from astragal.rules.audience import Viewer
from astragal.rules.context import Records
from astragal.rules.events import Begun, Declared, Event, Line
from astragal.rules.game import Game
from astragal.rules.records import SETTINGS_ID, Character, Record, Scene, Settings
from astragal.rules.secrets import known
from astragal.rules.tracing import unchanging
from astragal.rules.trail import Run
from astragal.table import schema
from astragal.table.database import lock
from astragal.table.recall import Facts, Recall
from astragal.table.scenes import FIRST_SCENE
from astragal.table.seats import Seat, save_seat, seats_of, still_seated

T = TypeVar("T")
STRIKE = "strike"


class Entry(Struct, frozen=True, omit_defaults=True):
    """What one request did. `action` is the id that all of an action's entries share, and
    `seat` is empty where no one may learn who it was."""

    number: int
    action: str
    scene: str
    at: str
    seat: str = ""
    events: tuple[Event, ...] = ()
    real_dice: bool = False
    undoes: str | None = None
    closed: tuple[Run, ...] = ()
    """The paused runs that lapsed or that an undo closed, so that undoing this can reopen them."""
    inputs: Inputs = {}
    """An action's own, so that it can be overturned."""
    strikes: bool = False
    """What this undoes is also struck from the story."""
    revised: str | None = None
    """A post's new text."""
    hidden: bool | None = None
    """Staff have hidden the action's card, or shown it again."""
    fingerprint: str = ""

    @property
    def kind(self) -> str:
        """The name of the action that it begins, if it begins one."""
        first = self.events[0] if self.events else None
        return STRIKE if self.strikes else first.action if isinstance(first, Begun) else ""

    @property
    def words(self) -> str:
        """What a search looks through. It only finds candidates, so it may hold secrets."""
        said = [self.revised or ""]
        for event in self.events:
            if isinstance(event, Line):
                said += event.headline, event.text
            elif isinstance(event, Declared):
                said += event.title, event.summary
            elif isinstance(event, Begun):
                said += event.actor_name, event.label
        return " ".join(said).casefold()

    @property
    def follows(self) -> bool:
        """Whether an earlier action caused any of it, so that undoing that must look here."""
        return self.undoes is None and any(event.cause for event in self.events)

    def row(self, game: Game) -> dict[str, Any]:
        columns = "number", "action", "scene", "undoes", "words", "kind", "follows"
        return {name: getattr(self, name) for name in columns} | {"data": game.codec.encode(self)}


@lru_cache(maxsize=2048)
def _known(game: Game, records: tuple[Record, ...], viewer: Viewer, scene: str) -> Records:
    return unchanging(game, tuple(known(records, viewer).values()), scene)


# Every request runs these, and building one costs more than running it.
_ID, _ENTRY, _PAUSED = bindparam("id", type_=Text), schema.entries.c, schema.paused.c
_ACTIONS = bindparam("actions", type_=Text, expanding=True)
_CAMPAIGN = select(schema.campaigns).where(schema.campaigns.c.id == _ID)
_RECORDS = select(schema.records.c.data).where(schema.records.c.campaign == _ID)
_RUNS = select(_PAUSED.since, _PAUSED.data).where(_PAUSED.campaign == _ID)
_LAST_NUMBER = select(func.max(_ENTRY.number)).where(_ENTRY.campaign == _ID)
_ENTRIES = select(_ENTRY.data).where(_ENTRY.campaign == _ID)
_FOR_REQUEST = _ENTRIES.where(_ENTRY.request == bindparam("request"))
_OF_ACTIONS = _ENTRIES.where(_ENTRY.action.in_(_ACTIONS))
_AFTER = _ENTRIES.where(_ENTRY.number > bindparam("number")).order_by(_ENTRY.number)
_SOME_AFTER = _AFTER.limit(bindparam("most", type_=Integer))
_APPEND = insert(schema.entries)
_DEADLINES = select(schema.deadlines).where(schema.deadlines.c.campaign == _ID)
_UNDOS = select(_ENTRY.action, _ENTRY.undoes).where(_ENTRY.campaign == _ID)
_UNDOS_OF = _UNDOS.where(_ENTRY.undoes.in_(_ACTIONS))
_STRIKES = _UNDOS.where(_ENTRY.kind == STRIKE)


@cache
def _writes(table: Table) -> tuple[Executable, Executable, Executable]:
    row = table.c.campaign == bindparam("whose"), table.c.id == bindparam("which")
    return insert(table), update(table).where(*row), delete(table).where(*row)


@lru_cache(maxsize=128)
def _paused_run(game: Game, data: str) -> Run:
    return game.codec.decode(data, Run)


class _Paused(NamedTuple):
    since: int
    run: Run
    worked_out: dict[str, Any]


def _oldest_first(paused: Iterable[_Paused]) -> dict[str, _Paused]:
    return {each.run.id: each for each in sorted(paused, key=lambda p: (p.since, p.run.id))}


def _by_id(records: Iterable[Record]) -> dict[str, Record]:
    return {record.id: record for record in sorted(records, key=lambda record: record.id)}


class Campaign:
    def __init__(
        self,
        db: Connection,
        id: str,
        find_game: Callable[[str], Game],
        recall: Recall | None = None,
    ) -> None:
        row = db.execute(_CAMPAIGN, {"id": id}).first()
        if row is None:
            raise NotFound("There is no such campaign; ask the GM for a new invitation.")
        self.db, self.id, self.game = db, id, find_game(row.game)
        self.name: str = row.name
        self.created: str = row.created
        self.invitation: str = row.invitation
        self.stamp: str = row.stamp
        self.facts: Facts = recall.facts(id, self.stamp) if recall else {}

    def begin_changing(self) -> None:
        """From here on, its facts are its own, and are kept up by the methods that write."""
        self.facts, self.stamp = self.facts.copy(), lock(self.db, self.id)

    def recalled(self, name: str, read: Callable[[], T]) -> T:
        """Whatever writes the rows that it is read from must `forget` it."""
        if name not in self.facts:
            self.facts[name] = read()
        fact: T = self.facts[name]
        return fact

    def forget(self, *names: str) -> None:
        for name in names:
            self.facts.pop(name, None)
            vars(self).pop(name, None)

    def steady(self, key: Hashable, work: Callable[[], T]) -> T:
        """What follows from the seats and the records alone, until one of them changes."""
        if key not in self._steady:
            self._steady[key] = work()
        found: T = self._steady[key]
        return found

    @cached_property
    def _steady(self) -> dict[Hashable, Any]:
        return self.recalled("steady", dict)

    def _unsettle(self) -> None:
        """What a writer works out halfway through is not passed on."""
        self.forget("steady")
        self._steady = {}

    def _run(self, query: Executable, **values: object) -> Result[*tuple[Any, ...]]:
        return self.db.execute(query, {"id": self.id, **values})

    @cached_property
    def seats(self) -> list[Seat]:
        return self.steady("seats", self._seats)

    def _seats(self) -> list[Seat]:
        narrated: dict[str, tuple[str, ...]] = {}
        for scene in self.scenes:
            if scene.narrator and not scene.closed:
                narrated[scene.narrator] = (*narrated.get(scene.narrator, ()), scene.id)
        npcs = [r for r in self.records.values() if r.scene and isinstance(r, Character) and r.foe]
        return [
            replace(seat, narrates=scenes, npcs=tuple(n.id for n in npcs if n.scene in scenes))
            if (scenes := narrated.get(seat.id))
            else seat
            for seat in self.recalled("seats", lambda: seats_of(self.db, self.id))
        ]

    @cached_property
    def held(self) -> dict[str, Seat]:
        """Each character that someone other than the GM plays, with their seat."""
        return {id: seat for seat in self.seats if not seat.gm for id in seat.plays}

    def save(self, seat: Seat) -> None:
        save_seat(self.db, seat)
        self.forget("seats", "held")
        self._unsettle()

    def seat(self, id: str) -> Seat:
        return still_seated(next((seat for seat in self.seats if seat.id == id), None))

    @cached_property
    def records(self) -> dict[str, Record]:
        return self._records().copy()

    def _records(self) -> dict[str, Record]:
        record = self.game.codec.record
        return self.recalled("records", lambda: _by_id(map(record, self._run(_RECORDS).scalars())))

    @cached_property
    def paused(self) -> dict[str, Run]:
        """Oldest first."""
        return {id: each.run for id, each in self._paused().items()}

    def _paused(self) -> dict[str, _Paused]:
        def read() -> dict[str, _Paused]:
            rows = self._run(_RUNS)
            return _oldest_first(_Paused(n, _paused_run(self.game, data), {}) for n, data in rows)

        return self.recalled("paused", read)

    def worked_out(self, run: Run) -> dict[str, Any]:
        """A place for what follows from a paused run and the records, until either changes."""
        paused = self._paused().get(run.id)
        return paused.worked_out if paused and paused.run is run else {}

    @property
    def deadlines(self) -> Mapping[str, tuple[str, bool]]:
        """When each question is due, and whether it is overdue."""
        return self.recalled(
            "deadlines", lambda: {r.question: (r.due, r.overdue) for r in self._run(_DEADLINES)}
        )

    @property
    def settings(self) -> Settings:
        return Records(self.game, self.records, "").read(Settings, SETTINGS_ID)

    @property
    def scenes(self) -> list[Scene]:
        return [record for record in self.records.values() if isinstance(record, Scene)]

    def scene_for(self, seat: Seat, id: str) -> Scene | None:
        """The scene, if the seat may read it."""
        scene = self.records.get(id)
        return scene if isinstance(scene, Scene) and scene.shows(seat.viewer) else None

    def place(self, seat: Seat, scene: str | None) -> str:
        """The scene named, or else the one that the table is playing, if the seat is in it."""
        live = self.scene_for(seat, self.settings.live_scene)
        following = live and not live.closed and (seat.gm or seat.watching or seat.is_in(live))
        return scene or (live.id if live and following else FIRST_SCENE)

    def known_to(self, seat: Seat, scene: str | None) -> Records:
        """The table as a seat knows it, in a scene that it may see."""
        return self.steady(("known", seat, scene), lambda: self._known_to(seat, scene))

    def _known_to(self, seat: Seat, scene: str | None) -> Records:
        world = _known(
            self.game, tuple(self.records.values()), seat.viewer, self.place(seat, scene)
        )
        if world.find(Scene, world.scene) is None:
            raise NotFound("There is no such scene; pick one from the list of scenes.")
        return world

    # The log

    def next_number(self) -> int:
        return self.recalled("number", lambda: int(self._run(_LAST_NUMBER).scalar() or 0)) + 1

    def entry_for_request(self, request: str) -> Entry | None:
        data = self._run(_FOR_REQUEST, request=request).scalar()
        return None if data is None else self.game.codec.decode(data, Entry)

    def entries_of(self, actions: Iterable[str]) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        # An id that someone sent may hold what no database can.
        ids = [id for id in actions if id.isprintable()]
        rows = self._run(_OF_ACTIONS, actions=ids).scalars()
        entries = (self.game.codec.decode(data, Entry) for data in rows)
        for entry in sorted(entries, key=lambda entry: entry.number):
            found.setdefault(entry.action, []).append(entry)
        return found

    def entries_after(self, number: int, most: int) -> list[Entry]:
        rows = self._run(_SOME_AFTER, number=number, most=most).scalars()
        return [self.game.codec.decode(data, Entry) for data in rows]

    def following(self, action: str, number: int) -> list[Entry]:
        """Other actions' entries, after that number, that hold events caused by this action."""
        table = schema.entries.c
        query = _ENTRIES.where(
            table.number > number,
            table.action != action,
            table.follows == true(),
            table.data.contains(action, autoescape=True),
        )
        entries = (self.game.codec.decode(data, Entry) for data in self._run(query).scalars())
        return [entry for entry in entries if any(e.cause == action for e in entry.events)]

    def latest(
        self, scene: str, batch: int, until: int | None = None
    ) -> Iterator[list[tuple[int, str]]]:
        """The number and action of a scene's entries, newest first, a batch at a time."""
        table = schema.entries.c
        query = select(table.number, table.action).where(table.campaign == self.id)
        query = query.where(table.scene == scene)
        query = query.where(table.number <= until) if until else query
        query = query.order_by(table.number.desc()).limit(batch)
        rows = self.db.execute(query).all()
        while rows:
            yield [(row.number, row.action) for row in rows]
            rows = self.db.execute(query.where(table.number < rows[-1].number)).all()

    def actions_with(self, word: str) -> list[str]:
        """Newest first, by when each began: so where the word is secret makes no difference."""
        table = schema.entries.c
        ours = select(table.action).where(table.campaign == self.id)
        holding = ours.where(table.words.contains(word, autoescape=True)).correlate(None)
        query = ours.where(table.action.in_(holding)).group_by(table.action)
        return list(self.db.scalars(query.order_by(func.min(table.number).desc())))

    def undone(self, actions: Iterable[str]) -> set[str]:
        """Which of these actions stand undone. An undo can be taken back, and no further."""
        undos = self.undos_of(actions)
        taken_back = {undo for _, undo in self.undos_of(dict(undos))} if undos else set()
        return {action for undo, action in undos if undo not in taken_back}

    @cached_property
    def struck(self) -> set[str]:
        return self.recalled("strikes", self._struck)

    def _struck(self) -> set[str]:
        rows = self._run(_STRIKES).all()
        taken_back = self.undone({row.action for row in rows}) if rows else set()
        return {row.undoes for row in rows if row.action not in taken_back}

    @cached_property
    def echoes(self) -> set[str]:
        """The undos, rewinds and redos of what is struck, whose changes would repeat it."""
        undos = dict(self.undos_of(self.struck)) if self.struck else {}
        return {*undos, *dict(self.undos_of(undos))} if undos else set()

    def last_of(self, kind: str) -> int:
        """The number of the entry that began the latest such action still standing, or 0."""
        table = schema.entries.c
        query = select(table.action, table.number).where(table.campaign == self.id)
        rows = self.db.execute(query.where(table.kind == kind)).all()
        undone = self.undone(row.action for row in rows)
        return max((row.number for row in rows if row.action not in undone), default=0)

    def undos_of(self, actions: Iterable[str]) -> list[tuple[str, str]]:
        return [(row.action, row.undoes) for row in self._run(_UNDOS_OF, actions=list(actions))]

    def append(self, entry: Entry, request: str | None) -> None:
        self.db.execute(_APPEND, {"campaign": self.id, "request": request, **entry.row(self.game)})
        self.facts["number"] = entry.number
        if entry.undoes:
            self.forget("strikes")

    def store(self, records: dict[str, Record], paused: dict[str, Run], number: int) -> None:
        """Make these the present records and paused runs, writing only what differs."""
        game, old, waiting = self.game, self._records(), self._paused()
        # The facts are read back from what was written, so they are as another process's would be.
        if changed := self._write(schema.records, self.records, records):
            self.facts["records"] = _by_id(
                game.codec.record(data) if (data := changed.get(id)) else old[id] for id in records
            )
            self._unsettle()
            waiting = {id: each._replace(worked_out={}) for id, each in waiting.items()}
        runs = self._write(schema.paused, self.paused, paused, since=number)
        self.facts["paused"] = _oldest_first(
            _Paused(waiting[id].since if id in waiting else number, _paused_run(game, data), {})
            if (data := runs.get(id))
            else waiting[id]
            for id in paused
        )
        self.records, self.paused = records, paused

    def _write(
        self, table: Table, old: Mapping[str, object], new: Mapping[str, object], **extra: int
    ) -> dict[str, str | None]:
        """Gives the data of each row that it wrote, and None for each that it deleted."""
        add, change, remove = _writes(table)
        written: dict[str, str | None] = {}
        for id in old.keys() | new.keys():
            if old.get(id) == new.get(id):
                continue
            data = written[id] = self.game.codec.encode(new[id]) if id in new else None
            if data is None:
                self.db.execute(remove, {"whose": self.id, "which": id})
            elif id in old:
                self.db.execute(change, {"whose": self.id, "which": id, "data": data})
            else:
                self.db.execute(add, {"campaign": self.id, "id": id, "data": data, **extra})
        return written
