"""Rows of cells, from text however it was saved or pasted."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from astragal.errors import Refusal
from astragal.exchange.files import MB, text_of

LARGEST_LIST = 2 * MB
MOST_ROWS, MOST_COLUMNS, MOST_LINES = 500, 200, 100_000
TOP = 30
"""The headings are among the first so many rows that hold anything."""
SEPARATORS = "\t;,|"

_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_HINT = re.compile(r'\s*"?sep=(.)"?[\t;, ]*$', re.IGNORECASE | re.MULTILINE)


class Spoilt(str):
    """A cell whose value is lost. Its text says why, and what to do."""


class Row(NamedTuple):
    """`cells` are those that hold something, by their column's number from 0."""

    number: int
    cells: dict[int, str]


@dataclass
class Grid:
    """One that is `cut` has more rows than any list may. Where a `separator` stands between the
    cells, a stray one can push a value out of its column."""

    rows: list[Row]
    sheet: str = ""
    cut: bool = False
    separator: str = ""
    fault: str = ""
    """Why the text could not be read beyond these rows."""

    def add(self, row: Row) -> bool:
        """Whether there is room for more."""
        if row.cells:
            self.rows.append(row)
        self.cut = len(self.rows) > MOST_ROWS + TOP or len(row.cells) > MOST_COLUMNS
        return not self.cut


def decoded(data: bytes, notes: list[str]) -> str:
    try:
        text = text_of(data, "list")
    except Refusal:
        # Excel's plain "CSV". A file that is partly UTF-8 is damaged, and is not that.
        if 0 in data or not data.decode(errors="ignore").isascii():
            raise
        text = data.decode("cp1252", errors="replace")
        if re.search("[\ufffd]|[a-z][ŽšŸˆ‰Šƒ„†‡]|[À-ÿ]{4}", text):
            raise Refusal(
                "The list is in an encoding that cannot be told for sure; "
                "save it as “CSV UTF-8” or as xlsx."
            ) from None
        notes.append("The file is not UTF-8, so it was read as Windows-1252; check any accents.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\0")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Refusal(f"Line {line} holds a zero byte, so is not text; give a CSV or xlsx file.")
    if text.count("\n") > MOST_LINES:
        raise Refusal(f"The list has over {MOST_LINES:,} lines; keep to {MOST_ROWS} rows.")
    return _FENCE.sub("", text)


def readings(text: str) -> list[Grid]:
    """The text as split by each separator that it might use."""
    if hint := _HINT.match(text[:100]):
        return [_split(text[hint.end() :], hint[1])]
    return [_split(text, each) for each in SEPARATORS if each in text or each == "\t"]


def _split(text: str, separator: str) -> Grid:
    grid = _grid(text, separator, quoted=True)
    if grid.fault and separator in "\t|":  # a copied cell is quoted only if it has a line break
        return _grid(text, separator, quoted=False)
    if grid.fault:
        padded = re.compile(rf'" ++(?={re.escape(separator)}|$)', re.MULTILINE)
        return _grid(padded.sub('"', text), separator, quoted=True)
    return grid


def _grid(text: str, separator: str, quoted: bool) -> Grid:
    grid, number = Grid([], separator=separator), 0
    try:
        for number, cells in enumerate(_records(text, separator, quoted), 1):
            if not any(cells) or (len(cells) < MOST_COLUMNS and _is_rule(cells)):
                continue
            if not grid.add(Row(number, {n: c for n, c in enumerate(cells) if c and c.strip()})):
                break
    except csv.Error as error:
        grid.fault = (
            f"Row {number + 1} has a cell that is far too long; shorten it."
            if "limit" in str(error)
            else f'Row {number + 1} has a quotation mark (") that does not close at the end of '
            "its cell; delete it, or save the list from a spreadsheet."
        )
    return grid


def _is_rule(cells: list[str]) -> bool:
    """As under the headings of a Markdown table."""
    line = "".join(cells)
    return "---" in line and not line.strip("-=:+| ")


def _records(text: str, separator: str, quoted: bool) -> Iterator[list[str]]:
    if separator in '"\n':
        raise Refusal("The list’s “sep=” line names no usable separator; delete that line.")
    return csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
