"""Foes and items, from a CSV file, a workbook or a pasted list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from astragal.errors import Refusal, listing, quote
from astragal.exchange.columns import full_of, own_columns, singular
from astragal.exchange.files import check_size
from astragal.exchange.grids import LARGEST_LIST, MOST_ROWS, Grid, decoded, readings
from astragal.exchange.headings import (
    Cells,
    Headed,
    check_whole,
    find_headings,
    no_headings,
    plain_lines,
    rows_under,
)
from astragal.rules import Character, Item, Stock, adding, counted
from astragal.rules.fields import MOST_ITEMS, Labelled, fields_of, item_kinds
from astragal.rules.importing import folded
from astragal.rules.inputs import read_text
from astragal.table.shelves import Shelf, open_lists
from astragal.table.stocking import Standards, same_name

MOST_PROBLEMS = 5
Rows = Iterable[tuple[str, Cells]]


@dataclass
class Found:
    """`notes` say what was left out or assumed."""

    things: list[Any] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_list(data: bytes, shelf: Shelf, standards: Standards, pasted: bool = False) -> Found:
    """The whole list, or a refusal that names the first few rows at fault."""
    check_size(len(data), "list", LARGEST_LIST)
    found, problems = Found(), []
    places: dict[str, tuple[str, int]] = {}
    rows = list(islice(_rows(data, shelf, pasted, found.notes), MOST_ROWS + 1))
    check_whole(Grid([]), len(rows))
    for place, cells in rows:
        try:
            if thing := _Row(place, standards, found.notes).thing(shelf, cells):
                _add(found, thing, place, places)
        except Refusal as refusal:
            problems.append(f"{place}: {refusal}")
            if len(problems) > MOST_PROBLEMS:
                problems[-1] = "More rows are at fault after these."
                break
    if problems:
        raise Refusal("\n".join(problems))
    if not found.things:
        raise Refusal("The list has no names in it; write one to a row, under the headings.")
    found.notes = list(dict.fromkeys((*found.notes, *_gaps(rows, places))))
    return found


def _gaps(rows: list[tuple[str, Cells]], places: Mapping[str, tuple[str, int]]) -> Iterator[str]:
    """An empty cell may be a slip, where its default is not nothing."""
    read = {place for place, _ in places.values()}
    for column in dict.fromkeys(column for _, cells in rows for column in cells):
        if type(column.default) is int and column.default and not column.within:
            empty = [
                p for p, cells in rows if p in read and column.read(cells.get(column, "")) is None
            ]
            if empty:
                more = f" and {len(empty) - 1} more" * (len(empty) > 1)
                yield f"{empty[0]}{more}: {column.heading} is empty, so it has its usual value."


def _add(found: Found, thing: Any, place: str, places: dict[str, tuple[str, int]]) -> None:
    earlier, index = places.setdefault(same_name(thing.name), (place, len(found.things)))
    if index == len(found.things):
        found.things.append(thing)
        return
    first = found.things[index]
    if isinstance(first, Stock) and thing.having(name=first.name, count=first.count) == first:
        found.things[index] = first.having(count=first.count + thing.count)
        found.things[index].check()
        found.notes.append(f"{place} adds to {first.name}.")
    elif thing.having(name=first.name) == first:
        found.notes.append(f"{place} is left out: it repeats {first.name}.")
    else:
        where = earlier[0].lower() + earlier[1:]
        raise Refusal(f"{quote(thing.name)} is also in {where}; rename one, or delete it.")


def _rows(data: bytes, shelf: Shelf, pasted: bool, notes: list[str]) -> Rows:
    if data.startswith(b"PK\x03\x04"):
        from astragal.exchange.workbooks import grids_of

        return _in_workbook([grid for grid in grids_of(data) if grid.rows], shelf, notes)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(
            "That is an old Excel file, or one with a password; save it as plain xlsx or CSV."
        )
    if data.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf", b"\x1f\x8b")):
        raise Refusal("That file is not a list; give a CSV or xlsx file, or paste the text.")
    text = decoded(data, notes)
    if re.match(r'\s*(\{\s*"|\[\s*[{"\[]|<[?!a-zA-Z])', text[:200]):
        raise Refusal("That is JSON or a web page; give a CSV or xlsx file, or paste the list.")
    grids = readings(text)
    headed = (found for grid in grids if (found := find_headings(grid, shelf)))
    best = max(headed, key=lambda found: found.score, default=None)
    if best and len(best.headings) > 1:
        return rows_under(best, shelf, notes)
    if _has_columns(grids, pasted) and not (best and best.score[2] and grids[0] is best.grid):
        raise no_headings(grids, shelf)
    if pasted:
        return plain_lines(text, shelf, notes)
    return rows_under(best, shelf, notes) if best else _only_names(grids[0], shelf)


def _has_columns(grids: list[Grid], pasted: bool) -> bool:
    """Commas in a typed list are more often part of what it says."""
    for grid in grids:
        rows = [list(row.cells.values()) for row in grid.rows]
        split = [row for row in rows if len(row) > 1]
        if pasted and grid.separator in ",;":
            split = [row for row in split if not re.search(": | [-–—] ", row[0])]
            if len(split) > 1 and 2 * len(split) > len(rows):
                return True
        elif split:
            return True
    return False


def _only_names(grid: Grid, shelf: Shelf) -> Rows:
    check_whole(grid)
    name, place = own_columns(shelf.kind)[0], Headed(grid, 0).place
    return [(place(n), {name: text}) for n, cells in grid.rows for text in cells.values()]


def _in_workbook(grids: list[Grid], shelf: Shelf, notes: list[str]) -> Iterator[tuple[str, Cells]]:
    """The sheet that is named after the list, or else each whose headings fit it best."""
    titled = [grid for grid in grids if singular(grid.sheet) == singular(shelf.label)]
    if len(grids) == 1:
        grids[0].sheet = ""
    headed = [found for grid in titled or grids if (found := find_headings(grid, shelf))]
    most = max((found.score[0] for found in headed), default=0)
    chosen = [found for found in headed if found.score[0] == most]
    if not chosen and len(lone := titled or grids) == 1 and not _has_columns(lone, False):
        yield from _only_names(lone[0], shelf)
    elif grids and not chosen:
        raise no_headings(titled or grids, shelf)
    read = [found.grid.sheet for found in chosen] or [grid.sheet for grid in titled]
    if others := [quote(grid.sheet) for grid in grids if grid.sheet and grid.sheet not in read]:
        notes.append(f"Left out: {counted(len(others), 'other sheet')}, {listing(others)}.")
    for found in chosen:
        yield from rows_under(found, shelf, notes)


@dataclass
class _Row:
    place: str
    standards: Standards
    notes: list[str]

    def thing(self, shelf: Shelf, cells: Cells) -> Any:
        values: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
        name = next((t for c, t in cells.items() if c.name == "name" and not c.within), "")
        if folded(name[:20]) in ("total", "totals", "sum", "grandtotal") and len(cells) > 1:
            self.notes.append(f"{self.place} is left out: it is a total.")
            return None
        for column, cell in cells.items():
            if (value := column.read(cell)) is not None:
                values[column.within, column.nth][column.name] = value
        if not values:
            return None
        own = values.pop(("", 1), {})
        if "name" not in own:
            raise Refusal("It has no name; give it one, or delete the row.")
        if not shelf.foes:
            return self._item(shelf.kind, shelf.label, own, shelf.on_sheets)
        for (within, _), details in sorted(values.items()):
            own[within] = self._items(shelf.kind, within, details, own.get(within, ()))
        foe = _made(shelf.kind(), own)
        assert isinstance(foe, Character)
        return foe.having(foe=True)

    def _items(
        self, holder: type[Labelled], within: str, details: Mapping[str, Any], items: Any
    ) -> tuple[Item, ...]:
        label = open_lists(holder)[within]
        if "name" not in details:
            raise Refusal(f"It has details under {label} but no name for them; give one.")
        names = re.split("[,;]", details["name"]) if len(details) == 1 else [details["name"]]
        for name in filter(None, map(str.strip, names)):
            if name.casefold() != "none":
                named = {**details, "name": read_text(name, label, 80)}
                items = adding(items, self._item(item_kinds(holder)[within], label, named, True))
        return tuple(items[:MOST_ITEMS])

    def _item(self, kind: type[Any], label: str, values: dict[str, Any], held: bool) -> Any:
        """One that a character holds starts from the standard one of that name, if any."""
        blank, listed = kind(), self.standards(kind, label) if held else ()
        standard = next((i for i in listed if same_name(i.name) == same_name(values["name"])), None)
        if standard:
            values = values | {"name": standard.name}
            blank = standard if type(standard) is kind else blank.having(id=standard.id)
        elif listed and type(listed[0]) is not kind:
            self.notes.append(f"{quote(values['name'])} is not yet among the table’s {label}.")
        elif listed and len(values) == 1:
            self.notes.append(f"{quote(values['name'])} is new here, so it has default numbers.")
        return _made(blank, values)


def _made(blank: Labelled, values: Mapping[str, Any]) -> Labelled:
    """A track that starts full is full at its new size."""
    thing, kind = blank.having(**values), type(blank)
    for name, declared in fields_of(kind).items():
        size = full_of(kind, name)
        if size and (declared.full or getattr(blank, name) == getattr(blank, size) != 0):
            thing = thing.having(**{name: getattr(thing, size)})
    thing.check()
    return thing
