"""A game's tables. Rules read them through the campaign, whose house rules can change them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec.structs import asdict

from astragal.dice.pools import Die
from astragal.errors import Refusal, listing, quote, unknown
from astragal.rules.context import Reader
from astragal.rules.fields import Field, Item, Labelled, fields_of
from astragal.rules.inputs import Choice
from astragal.rules.items import keyed
from astragal.rules.records import Record

T = TypeVar("T")
I = TypeVar("I", bound=Item)  # noqa: E741
R = TypeVar("R", bound=Record)
_RUN = re.compile(r"(\d{1,4})(?:\s*(?:[-–—−]|to|\.\.)\s*(\d{1,4}))?", re.ASCII)


def load(path: Path, kind: type[T]) -> T:
    return msgspec.toml.decode(path.read_bytes(), type=kind)


class Row(Item, frozen=True, kw_only=True):
    """Of a table that is rolled on. `faces` are "7", "1-4" or "1, 5-6"; with none it never
    comes up."""

    faces: Annotated[str, Field("Faces")] = ""


@lru_cache(maxsize=1024)
def runs_in(faces: str) -> tuple[range, ...]:
    runs = []
    for word in filter(None, map(str.strip, re.split("[,;]", faces))):
        found = _RUN.fullmatch(word)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise Refusal(
                f"The faces {quote(faces)} cannot be read; write a number, or a run such as 1-4."
            )
        runs.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return tuple(runs)


def _in_runs(faces: Iterable[int]) -> str:
    runs: list[list[int]] = []
    for face in sorted(faces):
        if runs and runs[-1][1] == face - 1:
            runs[-1][1] = face
        else:
            runs.append([face, face])
    return listing(f"{low}-{high}" if low < high else str(low) for low, high in runs)


class Rows(Record, Generic[I], frozen=True, kw_only=True):
    """A `RuleTable` as it stands. A campaign stores one only once it has changed it."""

    rows: tuple[I, ...] = ()

    table: ClassVar["RuleTable[Any]"]
    staffed: ClassVar[bool] = True
    on_demand: ClassVar[bool] = True

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.table.game, self.table.id, asdict(self))

    @property
    def title(self) -> str:
        return self.table.name

    @property
    def names(self) -> dict[str, str]:
        return {row.key: row.name for row in self.rows}

    @property
    def in_order(self) -> list[I]:
        """By their lowest face, if they have faces."""

        def lowest(row: I) -> float:
            runs = runs_in(row.faces) if isinstance(row, Row) else ()
            return min((run.start for run in runs), default=float("inf"))

        return sorted(self.rows, key=lowest)

    def get(self, key: str) -> I | None:
        """By its key, which is the name that it began with, or else by its name now."""
        word = key.casefold()
        alike = (row for row in self.rows if word in (row.name.casefold(), row.key.casefold()))
        return keyed(self.rows, key) or next(alike, None)

    def row(self, key: str) -> I:
        if (row := self.get(key)) is None:
            raise unknown(f"row of {self.title} called", key, self.names.values())
        return row

    def at(self, face: int) -> I:
        return _by_face(self)[face]  # type: ignore[no-any-return]

    def check(self) -> None:
        super().check()
        table, seen = self.table, set()
        if table.closed and self.names.keys() != table.usual.names.keys():
            raise Refusal("Rows cannot be added to this table or removed; change those it has.")
        for row in self.rows:
            if row.name.casefold() in seen:
                raise Refusal(f"Two rows are called {quote(row.name)}; rename one.")
            seen.add(row.name.casefold())
        if not self.rows:
            raise Refusal("That would leave the table empty; keep one row.")
        if table.die:
            _by_face(self)
        table.check(self)


@lru_cache(maxsize=256)
def _by_face(rows: Rows[Any]) -> dict[int, Any]:
    die, found = rows.table.die, dict[int, Any]()
    assert die is not None
    for row in rows.rows:
        for face in (face for run in runs_in(row.faces) for face in run):
            if not die.first <= face <= die.last:
                raise Refusal(f"{quote(row.name)} is on {face}; keep to {die.first}-{die.last}.")
            if found.setdefault(face, row) is not row:
                both = f"{quote(found[face].name)} and {quote(row.name)}"
                raise Refusal(f"{both} are both on {face}; take it from one of them.")
    if missing := set(range(die.first, die.last + 1)) - found.keys():
        raise Refusal(f"No row is on {_in_runs(missing)}; give every face to a row.")
    return found


def _rebuilt(game: str, table: str, values: dict[str, Any]) -> Record:
    from astragal.rules.game import find_game

    usual: Record = find_game(game).table(table).usual
    return usual.having(**values)


class Rewritable(Generic[R]):
    """A record that is part of the rules. `usual` stands until a campaign changes it, in any
    `Field` but those that are `fixed`. "Why?" shows it under its `rule`, and the list of
    house rules under its `group`."""

    die: Die | None = None
    closed = False

    def __init__(
        self,
        id: str,
        name: str,
        usual: R,
        *,
        rule: str = "",
        fixed: Iterable[str] = (),
        group: str = "Tables",
    ) -> None:
        self.id, self.name, self.usual, self.rule = id, name, usual, rule
        self.fixed, self.group = frozenset(fixed), group
        self.game = ""

    def of(self, world: Reader) -> R:
        return world.find(type(self.usual), self.usual.id) or self.usual

    def fields(self, owner: Labelled) -> dict[str, Field]:
        """Those of the record, or of one of its items, that house rules can change."""
        return {n: field for n, field in fields_of(type(owner)).items() if n not in self.fixed}


class RuleTable(Rewritable[Rows[I]]):
    """Rows of one kind of `Item`, whose `Field`s say all that a row can do.

    With a `die` they are `Row`s, and each face has exactly one; `heading` names the number, if
    it is not rolled. A `closed` table keeps its rows, because rules know them by key. `check`
    refuses what would be wrong with the table as a whole.
    """

    def __init__(
        self,
        id: str,
        name: str,
        rows: Iterable[I],
        *,
        rule: str = "",
        die: Die | None = None,
        heading: str = "",
        closed: bool = False,
        fixed: Iterable[str] = (),
        check: Callable[[Rows[I]], object] = lambda _: None,
    ) -> None:
        usual = tuple(rows)
        if not usual or (die and not isinstance(usual[0], Row)):
            raise TypeError(f"The table {id} needs rows, which with a die must be Rows")
        self.die, self.closed, self.check = die, closed, check
        self.heading = heading or (f"d{die.sides}" if die else "")
        listed: Any = GenericAlias(tuple, (type(usual[0]), ...))
        kind: Any = msgspec.defstruct(
            "".join(map(str.title, id.split("_"))) + "Rows",
            [("rows", Annotated[listed, Field("Rows", closed=closed)], ())],
            bases=(Rows,),
            namespace={"table": self},
            tag=f"{id}_table/1",
            frozen=True,
            kw_only=True,
        )
        super().__init__(id, name, kind(id=f"table-{id}", rows=usual), rule=rule, fixed=fixed)
        try:
            self.usual.check()
        except Refusal as refusal:
            raise ValueError(f"In the table {id}: {refusal}") from None

    def names(self, world: Reader, _: object = None) -> dict[str, str]:
        return self.of(world).names

    def choice(self, label: str, words: Callable[[I], str] = lambda row: row.name) -> Choice:
        """An input for the key of one of its rows."""

        def among(world: Reader, _: object) -> dict[str, str]:
            return {row.key: words(row) for row in self.of(world).rows}

        return _RowChoice(label, among, self.usual.names)


@dataclass(frozen=True)
class _RowChoice(Choice):
    usual: Mapping[str, str] = field(default_factory=dict)

    def describe(self) -> str:
        return listing(self.usual, "or")
