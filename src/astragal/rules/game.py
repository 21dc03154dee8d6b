"""What a game declares about itself, and how installed games are found."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import msgspec

from astragal.errors import unknown
from astragal.rules.abilities import Ability, Hook, Moment
from astragal.rules.actions import Action
from astragal.rules.charts import Chart, plain_chart
from astragal.rules.clock import Clock
from astragal.rules.conditions import Condition
from astragal.rules.context import Context, Reader, Records
from astragal.rules.creation import Creation
from astragal.rules.fields import Item, fields_of
from astragal.rules.importing import Importer
from astragal.rules.props import PROPS, Boundaries
from astragal.rules.records import Character, Record, Rulings, Scene, Settings
from astragal.rules.rounds import Round
from astragal.rules.stored import Codec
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
    """`folder` holds `ready.toml`, `reference.toml`, `sheet.html` and `static/`.

    `rolls` are the core rolls that need no sheet: actions whose actor is a blank character.
    `starting` are the records that every campaign begins with. A game with `round_seconds` keeps
    a clock. `tables` are what house rules can change, beside the rulings. `charts` are shown under
    the rules whose ids they have, in place of their tables' plain ones. `order` places the game on
    the start page. `entering` runs as a character joins a scene's cast, and `closing` as a scene
    ends. `importers` read other programs' characters, and an imported list that names one of the
    `standard_items` gets its numbers.
    """

    id: str
    name: str
    tagline: str
    folder: Path
    records: tuple[type[Record], ...]
    rulings: type[Rulings]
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
        return msgspec.convert(self._toml("reference.toml"), dict[str, Rule])

    @cached_property
    def ready(self) -> Ready:
        data = self._toml("ready.toml")
        records = tuple(self.codec.revive(record) for record in data["record"])
        return Ready(data["name"], data["scene"], data["opening"], records)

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

    def _toml(self, name: str) -> dict[str, Any]:
        return tomllib.loads((self.folder / name).read_text(encoding="utf-8"))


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
    game: Game = point.load()
    return game


def installed_games() -> list[Game]:
    return sorted(map(find_game, game_ids()), key=lambda game: game.order)
