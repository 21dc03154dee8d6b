"""Finding a list in a file: which sheet or separator, which row of headings, and which columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from astragal.errors import Refusal, listing, quote
from astragal.exchange.columns import Column, column_headed, columns_of, singular, text_column
from astragal.exchange.grids import MOST_COLUMNS, MOST_ROWS, TOP, Grid, Row, Spoilt
from astragal.rules.importing import folded
from astragal.rules.markup import tidy
from astragal.table.shelves import Shelf

Cells = dict[Column, str]
_BULLET = re.compile(r"([-*•·–—◦‣+]|\d{1,3}[.)])\s+(\[[ x]\]\s+)?|[•·◦‣]")
_COUNT = re.compile(r"(\d+) ?[x×] (.+)|(.+?) \(?[x×] ?(\d+)\)?", re.IGNORECASE)


@dataclass
class Headed:
    """A grid, read under the headings in its row with that `index`."""

    grid: Grid
    index: int
    columns: dict[int, tuple[Column, int]] = field(default_factory=dict)
    sideways: bool = False

    @property
    def headings(self) -> dict[int, str]:
        return self.grid.rows[self.index].cells

    @property
    def score(self) -> tuple[int, bool, bool, int]:
        found = {column for column, _ in self.columns.values()}
        named = any(c.name == "name" and not rank for c, rank in self.columns.values())
        return len(found), not self.sideways, named, len(self.headings)

    def place(self, number: int) -> str:
        row = f"Column {letter(number)}" if self.sideways else f"Row {number}"
        return f"{row} of {quote(self.grid.sheet)}" if self.grid.sheet else row


def letter(column: int) -> str:
    more, last = divmod(column, 26)
    return (letter(more - 1) if more else "") + chr(ord("A") + last)


def _is_name(column: Column) -> bool:
    return column.name == "name" and not column.within


def find_headings(grid: Grid, shelf: Shelf) -> Headed | None:
    """The row, or else the first column, that has Name and the most other known headings."""
    candidates = [Headed(grid, index) for index in range(min(TOP, len(grid.rows)))]
    if 1 < len(grid.rows) <= MOST_COLUMNS and not grid.cut:
        candidates.append(Headed(_turned(grid), 0, sideways=True))
    for each in candidates:
        each.columns = {
            place: found
            for place, text in list(each.headings.items())[:MOST_COLUMNS]
            if (found := column_headed(shelf.kind, text, shelf.label))
        }
    named = [each for each in candidates if any(_is_name(c) for c, _ in each.columns.values())]
    # Sideways needs more to show for it: a list of Skills may well have one called "Tier".
    likely = [each for each in named if not each.sideways or _runs_down(each)]
    return max(likely, key=lambda each: each.score, default=None)


def _runs_down(found: Headed) -> bool:
    return len(found.grid.rows) > 1 and 2 * len(found.columns) > len(found.headings) > 1


def _turned(grid: Grid) -> Grid:
    """For stat blocks that stand side by side."""
    columns: dict[int, dict[int, str]] = {}
    for row in grid.rows:
        for place, text in row.cells.items():
            columns.setdefault(place, {})[row.number] = text
    return Grid([Row(place, columns[place]) for place in sorted(columns)], grid.sheet)


def check_whole(grid: Grid, rows: int = 0) -> None:
    if grid.fault:
        raise Refusal(grid.fault)
    if grid.rows and len(grid.rows[-1].cells) > MOST_COLUMNS:
        raise Refusal(f"Row {grid.rows[-1].number} has over {MOST_COLUMNS} cells; delete some.")
    if grid.cut or rows > MOST_ROWS:
        raise Refusal(f"The list has over {MOST_ROWS} rows; split it, and import each part.")


def rows_under(found: Headed, shelf: Shelf, notes: list[str]) -> Iterator[tuple[str, Cells]]:
    """Each with its place, such as "Row 4"."""
    grid, headings = found.grid, found.headings
    rows = grid.rows[found.index + 1 :]
    check_whole(grid, len(rows))
    columns = _columns(found, shelf, {place for row in rows for place in row.cells}, notes)
    again = {place: folded(text[:100]) for place, text in headings.items()}
    for number, cells in rows:
        if again == {place: folded(text[:100]) for place, text in cells.items()}:
            continue
        if grid.separator and (last := max(cells)) > max(headings):
            raise Refusal(
                f"{found.place(number)} has {quote(cells[last])} beyond the last heading; put "
                f"quotation marks round any cell that holds {quote(grid.separator)}, or head "
                "that column."
            )
        if read := {columns[place]: text for place, text in cells.items() if place in columns}:
            yield found.place(number), read
        else:
            notes.append(f"{found.place(number)} is left out: it has nothing in a known column.")


def _columns(found: Headed, shelf: Shelf, filled: set[int], notes: list[str]) -> dict[int, Column]:
    headings, ranked = found.headings, sorted(found.columns.items(), key=lambda each: each[1][1])
    taken: dict[Column, int] = {}
    named = {column.within for column, _ in found.columns.values() if column.name == "name"}
    for place, (column, rank) in ranked:
        if place not in filled or (rank > 2 and column.within not in named):
            continue
        first = taken.setdefault(column, place)
        if first != place and found.columns[first][1] == rank:
            raise Refusal(
                f"{found.place(found.grid.rows[found.index].number)} has both "
                f"{quote(headings[first])} and {quote(headings[place])} for {column.heading}; "
                "delete or rename one."
            )
        if first == place and rank > 1 and not _is_name(column):
            notes.append(f"{quote(tidy(headings[place][:100]))} is read as {column.heading}.")
    columns = {place: column for column, place in taken.items()}
    unused = {c.heading.casefold(): c.heading for c in columns_of(shelf.kind) if c not in taken}
    for place in sorted(filled - columns.keys())[:MOST_COLUMNS]:
        if place not in headings:
            where = f"Row {place}" if found.sideways else f"Column {letter(place)}"
            notes.append(f"{where} is left out: it has no heading.")
            continue
        heading = tidy(headings[place][:100])
        near = get_close_matches(heading.casefold(), unused, n=1, cutoff=0.7)
        fix = f"; to use it, head it {unused[near[0]]}." if near else "."
        notes.append(f"The column {quote(heading)} is left out{fix}")
    return columns


def plain_lines(text: str, shelf: Shelf, notes: list[str]) -> Iterator[tuple[str, Cells]]:
    """A list as people type one: "- Rope ×2", or "Catfeet: you never slip"."""
    columns = {column.name: column for column in columns_of(shelf.kind) if not column.within}
    described = text_column(shelf.kind)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    check_whole(Grid([]), len(lines))
    for number, line in lines:
        line = tidy(line[:10_000]).replace("**", "")
        if not any(map(str.isalnum, line)):
            continue
        if line[0] == "#" or line[-1] == ":" or singular(line) in ("name", singular(shelf.label)):
            notes.append(f"Line {number}, {quote(line)}, is taken for a heading.")
            continue
        name = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
        cells: Cells = {}
        if described and len(parts := re.split(r": | [-–—] ", name, maxsplit=1)) == 2:
            name, cells[described] = parts
        if "count" in columns and len(name) < 100 and (counted := _COUNT.fullmatch(name)):
            name, cells[columns["count"]] = counted[2] or counted[3], counted[1] or counted[4]
        yield f"Line {number}", {columns["name"]: name, **cells}


def no_headings(grids: list[Grid], shelf: Shelf) -> Refusal:
    rows = max((grid.rows[:TOP] for grid in grids), key=lambda top: sum(len(r.cells) for r in top))
    widest = max(rows, key=lambda row: len(row.cells))
    seen = [quote(text) for text in widest.cells.values() if not isinstance(text, Spoilt)][:3]
    wanted = listing(column.heading for column in columns_of(shelf.kind)[:3])
    return Refusal(
        f"No row has the heading Name (row {widest.number} has {listing(seen)}); put a row of "
        f"headings, such as {wanted}, above the list, or start from the template."
    )
