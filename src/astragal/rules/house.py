"""House rules as plain data, as a file or a form gives them.

`{"rulings": {FIELD: VALUE}, "tables": {TABLE: {ROW: {FIELD: VALUE}}}}`, where a row can also be
`added` or `removed`. A table that is more than one list has its fields, and then its lists'
rows, a level down. Every value is checked against its `Field`, and is only ever a value.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from astragal.errors import Refusal, quote, unknown
from astragal.rules.context import Reader
from astragal.rules.fields import LARGEST, MOST_ITEMS, Field, Item, Labelled, item_kinds
from astragal.rules.inputs import read_choice, read_number, read_several, read_text, read_toggle
from astragal.rules.items import keyed, replacing, without
from astragal.rules.records import Record
from astragal.rules.tables import Rewritable

L = TypeVar("L", bound=Labelled)
Data = dict[str, Any]
RULINGS, TABLES, ADDED, REMOVED = "rulings", "tables", "added", "removed"


def changed_by(world: Reader, data: object, afresh: bool) -> list[tuple[Rewritable[Any], Record]]:
    """Each part of the rules that `data` names, as it would then be. With `afresh`, a table that
    it names is first put back as it usually is."""
    game, parts = world.game, _entries(data, "section", (RULINGS, TABLES))
    found: list[tuple[Rewritable[Any], Record]] = []
    if RULINGS in parts:
        with _under("the rulings"):
            table = game.ruling_table
            found.append((table, _changed(table, table.of(world), parts[RULINGS], "ruling")))
    tables = {table.id: table for table in game.tables}
    with _under("the tables"):
        named = _entries(parts.get(TABLES, {}), "table", tables)
    for id, changes in named.items():
        table = tables[id]
        record = table.usual if afresh else table.of(world)
        with _under(table.name):
            only = only_list(table)
            found.append((table, _changed(table, record, {only: changes} if only else changes)))
    return found


def as_data(world: Reader) -> Data:
    """Every ruling, and how each table differs from the usual."""
    rulings, tables = world.game.ruling_table, {}
    for table in world.game.tables:
        changes, only = _differences(table, table.usual, table.of(world)), only_list(table)
        tables[table.id] = changes.get(only, {}) if only else changes
    values = {name: getattr(rulings.of(world), name) for name in rulings.fields(rulings.usual)}
    return {RULINGS: values, TABLES: tables}


def only_list(table: Rewritable[Any]) -> str:
    """The field that holds its rows, if it has no other."""
    usual: Record = table.usual
    fields = list(table.fields(usual))
    return fields[0] if len(fields) == 1 and fields[0] in item_kinds(type(usual)) else ""


class _Placed(Refusal):
    place: tuple[str, ...] = ()
    cause = ""


@contextmanager
def _under(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        inner = refusal.place if isinstance(refusal, _Placed) else ()
        cause = refusal.cause if isinstance(refusal, _Placed) else str(refusal)
        placed = _Placed(f"In {', '.join((place, *inner))}: {cause}")
        placed.place, placed.cause = (place, *inner), cause
        raise placed from None


def _section(data: object) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        found = "A list" if isinstance(data, list) else quote(data)
        raise Refusal(f"{found} stands where a section should; give it one [heading] and keys.")
    return data


def _entries(data: object, what: str, known: Collection[str]) -> Data:
    """By their right names. Case, spaces and hyphens do not matter."""
    found: Data = {}
    for key, value in _section(data).items():
        name = "_".join(key.lower().replace("-", " ").split())
        if name not in known:
            raise unknown(f"{what} called", key, known)
        if name in found:
            raise Refusal(f"{quote(key)} is there twice; keep one.")
        found[name] = value
    return found


def _changed(table: Rewritable[Any], owner: L, data: object, what: str = "key") -> L:
    fields, lists, changed = table.fields(owner), item_kinds(type(owner)), owner
    given = _entries(data, what, fields)
    # In the order declared, since a field's range can depend on an earlier one.
    for name in filter(given.__contains__, fields):
        if name in lists:
            value = _rows(table, getattr(owner, name), lists[name], given[name])
        else:
            with _under(name):
                value = _value(changed, name, fields[name], given[name])
        changed = changed.having(**{name: value})
    if isinstance(owner, Item) and isinstance(changed, Item) and changed.name != owner.name:
        # Rules, sheets and undo know a row by the key that it began with.
        changed = changed.having(id=owner.key)
    changed.check()
    return changed


def _rows(table: Rewritable[Any], rows: tuple[Item, ...], kind: type[Item], data: object) -> Any:
    if len(_section(data)) > 2 * MOST_ITEMS:
        raise Refusal(f"There are over {MOST_ITEMS} rows; remove some.")
    before, seen = rows, set()
    for name, raw in _section(data).items():
        with _under(quote(name)):
            fields = _entries(raw, "key", [*table.fields(kind()), ADDED, REMOVED])
            added, removed = (read_toggle(fields.pop(key, False), key) for key in (ADDED, REMOVED))
            if added and (removed or keyed(rows, name.strip())):
                raise Refusal("The table has that row already; change it, or use another name.")
            if removed and fields:
                raise Refusal("The row is both changed and removed; choose one.")
            new = kind(name=read_text(name, "Its name", 80, required=True)) if added else None
        row = new or _row_called(before, name)
        if row.key in seen:
            raise Refusal(f"{quote(name)} is there twice; keep one.")
        seen.add(row.key)
        with _under(quote(name)):
            row = _changed(table, row, fields)
        rows = without(rows, row.key) if removed else (*rows, row) if new else replacing(rows, row)
    if len(rows) > MOST_ITEMS:
        raise Refusal(f"There are over {MOST_ITEMS} rows; remove some.")
    return rows


def _row_called(rows: tuple[Item, ...], name: str) -> Item:
    word = " ".join(name.replace("'", "’").split()).casefold()
    for found in (
        [row for row in rows if row.key == name],
        [row for row in rows if word in (row.key.casefold(), row.name.casefold())],
    ):
        if len(found) == 1:
            return found[0]
    nearest = str(unknown("row called", name, [row.name for row in rows]))
    raise Refusal(f"{nearest[:-1]} (a new row needs “{ADDED} = true”){nearest[-1]}")


def _value(owner: Labelled, name: str, field: Field, raw: object) -> object:
    old = getattr(owner, name)
    if isinstance(raw, float) and raw.is_integer():
        raw = int(raw)
    if isinstance(raw, Mapping) or (isinstance(raw, list) and not isinstance(old, tuple)):
        given = "a list" if isinstance(raw, list) else "a section"
        raise Refusal(f"{field.label} cannot be {given}; give it one value.")
    if isinstance(old, bool):
        return read_toggle(raw, field.label)
    if isinstance(old, int):
        low, high = owner.bounds(name)
        low, high = -LARGEST if low is None else low, LARGEST if high is None else high
        return read_number(raw, field.label, low, high)
    if isinstance(old, tuple):
        picked = read_several(raw, "choice", field.label, field.choices or {}, 0)
        return old if set(picked) == set(old) else picked
    if field.choices:
        return read_choice(raw, "choice", field.choices)
    text = read_text(raw, field.label, field.longest(name), required=name == "name")
    return text.replace("\r\n", "\n") if field.long else " ".join(text.splitlines())


def _differences(table: Rewritable[Any], usual: Labelled, now: Labelled) -> Data:
    found: Data = {}
    for name in table.fields(now):
        old, new = getattr(usual, name), getattr(now, name)
        if name in item_kinds(type(now)):
            if rows := _row_differences(table, old, new):
                found[name] = rows
        elif old != new:
            found[name] = new
    return found


def _row_differences(table: Rewritable[Any], old: tuple[Item, ...], new: tuple[Item, ...]) -> Data:
    found: Data = {row.key: {REMOVED: True} for row in old if not keyed(new, row.key)}
    for row in new:
        if not (was := keyed(old, row.key)):
            found[row.key] = {ADDED: True} | _differences(table, type(row)(name=row.key), row)
        elif changes := _differences(table, was, row):
            found[row.key] = changes
    return found
