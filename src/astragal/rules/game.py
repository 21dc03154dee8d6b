"""What a game declares about itself, and how installed games are found."""

import tomllib
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import msgspec

from astragal.caching import cached_property
from astragal.errors import BrokenGame, unknown
from astragal.rules.abilities import Ability, Hook, Moment
from astragal.rules.actions import Action
from astragal.rules.charts import Chart, plain_chart
from astragal.rules.clock import Clock
from astragal.rules.conditions import Condition
from astragal.rules.context import Context, Reader, Records
from astragal.rules.creation import Creation, plain_creation
from astragal.rules.declarations import Mistake, check_parts, check_whole
from astragal.rules.fields import Item, fields_of
from astragal.rules.importing import Importer
from astragal.rules.props import PROPS, Boundaries
from astragal.rules.records import Character, NoRulings, Record, Rulings, Scene, Settings
from astragal.rules.rounds import Round
from astragal.rules.stored import Codec, name_and_version
from astragal.rules.tables import Rewritable, RuleTable
from astragal.rules.tactics import Tactics


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A rule in our own words, for "Why?" and the game's page of the docs.

    A `ruling` is ours, not the book's. One that is `judgement` is left to people, and shown as
    a reminder on the actions that cite it. `section` heads it and the rules after it.
    """

    title: str
    text: str
    ruling: bool = False
    judgement: bool = False
    section: str = ""


class _ReadyFile(msgspec.Struct, forbid_unknown_fields=True):
    name: str = ""
    scene: str = "First scene"
    opening: str = ""
    record: list[dict[str, Any]] = []


@dataclass(frozen=True)
class Ready:
    """A table that can be played at once."""

    name: str
    scene: str
    opening: str
    records: tuple[Record, ...]

    @property
    def waiting(self) -> tuple[Record, ...]:
        """The records, with each character for a player still out of play."""
        return tuple(
            r.having(status="waiting") if isinstance(r, Character) and not r.foe else r
            for r in self.records
        )

    @property
    def characters(self) -> tuple[Character, ...]:
        return tuple(record for record in self.records if isinstance(record, Character))


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """`folder` may hold `ready.toml`, `reference.toml`, `sheet.html`, `art.svg` and `static/`.

    `rolls` are the core rolls that need no sheet: actions whose actor is a blank character.
    `starting` are the records that every campaign begins with. A game with `round_seconds` keeps
    a clock. `tables` are what house rules can change, beside the rulings. `charts` are shown under
    the rules whose ids they have, in place of their tables' plain ones. `order` places the game on
    the start page. `entering` runs as a character joins a scene's cast, `closing` as a scene ends,
    and `removed` once the GM has taken a record off the table. `importers` read other programs'
    characters, and an imported list that names one of the `standard_items` gets its numbers.
    """

    id: str
    name: str
    tagline: str
    folder: Path
    records: tuple[type[Record], ...]
    rulings: type[Rulings] = NoRulings
    actions: tuple[Action, ...]
    rolls: tuple[Action, ...] = ()
    abilities: tuple[Ability, ...] = ()
    creation: Creation | None = None
    tactics: type[Tactics] | None = None
    importers: tuple[Importer, ...] = ()
    standard_items: Callable[[Reader], Iterable[Item]] = lambda _: ()
    starting: tuple[Record, ...] = ()
    entering: Callable[[Context, Any], object] = lambda *_: None
    closing: Callable[[Context], object] = lambda _: None
    removed: Callable[[Context, Record], object] = lambda *_: None
    round_seconds: int = 0
    round_name: str = "Round"
    tables: tuple[Rewritable[Any], ...] = ()
    charts: Mapping[str, Callable[[Reader], Chart]] = field(default_factory=dict)
    gm: str = "GM"
    safeword: str = "Halt"
    order: int = 100

    def __reduce__(self) -> tuple[object, ...]:
        """Another process finds it by its id."""
        return find_game, (self.id,)

    def __post_init__(self) -> None:
        check_parts(self)
        if not (self.creation or (self.folder / "ready.toml").exists()) and self._players:
            object.__setattr__(self, "creation", plain_creation(self._players[0]))
        if self.creation and self.creation.actions[0] not in self.actions:
            object.__setattr__(self, "actions", (*self.creation.actions, *self.actions))
        for table in self.tables:
            table.game = self.id
        # So that a bad declaration shows on loading, and the first odds do not wait to read it.
        for roll in self.rolls:
            if roll.parameters and roll.actor_kind:
                fields_of(roll.actor_kind)

    @cached_property
    def codec(self) -> Codec:
        tables = (type(table.usual) for table in self.tables)
        return Codec((Scene, Settings, Clock, Round, *PROPS, self.rulings, *self.records, *tables))

    @cached_property
    def blank_table(self) -> tuple[Record, ...]:
        clock = (Clock(),) if self.round_seconds else ()
        records = Settings(), Boundaries(), self.rulings(), *clock, *self.starting
        return tuple({record.id: record for record in records}.values())

    @property
    def settings(self) -> Settings:
        return next(record for record in self.blank_table if isinstance(record, Settings))

    @cached_property
    def conditions(self) -> Mapping[str, Condition]:
        return {each.id: each for each in self.abilities if isinstance(each, Condition)}

    @cached_property
    def hooks(self) -> Mapping[Moment[Any], list[tuple[str, Hook[Any]]]]:
        hooks: dict[Moment[Any], list[tuple[str, Hook[Any]]]] = {}
        for ability in self.abilities:
            for moment, hook in ability.hooks:
                hooks.setdefault(moment, []).append((ability.id, hook))
        return hooks

    @cached_property
    def reference(self) -> dict[str, Rule]:
        with self._reading("reference.toml") as data:
            return msgspec.convert(data, dict[str, Rule])

    @cached_property
    def ready(self) -> Ready:
        """With no file, one blank character of each kind."""
        with self._reading("ready.toml") as data:
            found = msgspec.convert(data, _ReadyFile)
            records = tuple(map(self.codec.revive, found.record)) if data else self._blanks()
        return Ready(found.name or self.name, found.scene, found.opening, records)

    @property
    def _players(self) -> list[type[Character]]:
        return [kind for kind in self.records if issubclass(kind, Character) and not kind().foe]

    def _blanks(self) -> tuple[Record, ...]:
        kinds = (kind for kind in self.records if issubclass(kind, Character))
        return tuple(kind(id=name_and_version(kind)[0], name=kind.__name__) for kind in kinds)

    @cached_property
    def ruling_table(self) -> Rewritable[Rulings]:
        return Rewritable("rulings", "Rulings", self.rulings())

    def table(self, id: str) -> Rewritable[Any]:
        tables = {table.id: table for table in self.tables}
        if id not in tables:
            raise unknown(f"{self.id} table called", id, tables)
        return tables[id]

    def charts_of(self, rule: str, world: Reader | None = None) -> list[Chart]:
        """As they stand in a campaign, or else as they usually do."""
        world = world or Records(self, {}, "")
        if rule in self.charts:
            return [self.charts[rule](world)]
        tables = (t for t in self.tables if t.rule == rule and isinstance(t, RuleTable))
        return [plain_chart(table.of(world)) for table in tables]

    def action(self, id: str) -> Action:
        return _pick(f"{self.id} action", id, self.actions)

    def roll(self, id: str) -> Action:
        return _pick(f"{self.id} roll", id, self.rolls)

    @contextmanager
    def _reading(self, name: str) -> Iterator[dict[str, Any]]:
        """A file that is not there is empty."""
        path = self.folder / name
        try:
            yield tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        except (ValueError, msgspec.ValidationError) as error:
            raise Mistake(f"in {name}, {error}") from None


def _pick(what: str, id: str, actions: tuple[Action, ...]) -> Action:
    for action in actions:
        if action.id == id.lower():
            return action
    raise unknown(what, id, [action.id for action in actions if action.by != "rules"])


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="astragal.games")}


def game_ids() -> list[str]:
    return sorted(_entry_points())


@lru_cache(maxsize=64)
def find_game(id: str) -> Game:
    if (point := _entry_points().get(id.lower())) is None:
        raise unknown("game", id, game_ids())
    with _loading(point.name):
        game = point.load()
        if not isinstance(game, Game):
            raise Mistake(f"its entry point, {point.value}, is not a Game")
        if game.id != point.name:
            raise Mistake(f"its id is {game.id!r}; give it and its entry point the same name")
    return game


@cache
def checked_game(id: str) -> Game:
    """With its files read and all that it declares checked, which one roll need not wait for."""
    game = find_game(id)
    with _loading(game.id):
        check_whole(game)
    return game


@contextmanager
def _loading(id: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        if not isinstance(error, Mistake):
            cause = f"{type(error).__name__}: {cause}{_where(error)}"
        stop = "" if cause.endswith("?") else "."
        raise BrokenGame(f"The game “{id}” cannot be loaded: {cause}{stop}") from error


def _where(error: BaseException) -> str:
    """The last line that ran in the game's own code."""
    others = (str(Path(__file__).parent), str(Path(traceback.__file__).parent / "importlib"), "<")
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not f.filename.startswith(others) and f.name == "<module>"]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


def installed_games() -> list[Game]:
    """Without the broken ones."""
    games = []
    for id in game_ids():
        with suppress(BrokenGame):
            games.append(checked_game(id))
    return sorted(games, key=lambda game: game.order)


def broken_games() -> list[str]:
    """Why each of those cannot be loaded."""
    reasons = []
    for id in game_ids():
        try:
            checked_game(id)
        except BrokenGame as broken:
            reasons.append(str(broken))
    return reasons
