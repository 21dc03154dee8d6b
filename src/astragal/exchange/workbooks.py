"""Rows of cells, from an xlsx workbook."""

import io
import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.reader.strings import read_string_table
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

from astragal.errors import Refusal
from astragal.exchange.files import MB
from astragal.exchange.grids import Grid, Row, Spoilt

LARGEST_UNPACKED = 20 * MB
MOST_PARTS, MOST_MERGES = 1000, 1000
MOST_SHEETS, MOST_TAGS = 40, 130_000
_COSTS = {"worksheets/": 1, "sharedStrings": 4}
"""How long a part's tags take to read, beside a cell's. Those of any other part take 10."""
_UNREAD = re.compile(
    r"/(theme|drawings|media|charts|pivot\w+|comments\w*|calcChain|tables|externalLinks)\b"
)
_SMALLER = "copy the list alone into a new workbook, or save it as CSV."


def grids_of(data: bytes) -> list[Grid]:
    """One for each sheet that is on show."""
    try:
        return list(_sheets(_unpacked(data)))
    except Refusal:
        raise
    except Exception:  # openpyxl raises whatever a damaged file happens to cause
        raise Refusal(
            "That file is damaged, or is no xlsx workbook; save it again as xlsx or CSV."
        ) from None


def _unpacked(data: bytes) -> io.BytesIO:
    """The same archive with nothing compressed, so that openpyxl meets only measured bytes."""
    if data.count(b"PK\x01\x02") > MOST_PARTS:
        raise Refusal(f"The workbook has over {MOST_PARTS:,} parts; {_SMALLER}")
    plain, tags = io.BytesIO(), 0
    with ZipFile(io.BytesIO(data)) as packed, ZipFile(plain, "w") as stored:
        parts = {part.filename: part for part in packed.infolist()}
        if "[Content_Types].xml" not in parts or not any(n.startswith("xl/") for n in parts):
            raise Refusal("That file is no xlsx workbook; save the list as xlsx or CSV.")
        if sum(part.file_size for part in parts.values()) > LARGEST_UNPACKED:
            raise Refusal(f"The workbook unpacks to over {LARGEST_UNPACKED // MB} MB; {_SMALLER}")
        for name, part in parts.items():
            if _UNREAD.search(name) or not name.endswith((".xml", ".rels")):
                continue
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ValueError(name)  # only those two unpack a piece at a time
            with packed.open(part) as file:
                xml = file.read(part.file_size)
            if b"<!DOCTYPE" in xml.replace(b"\0", b""):
                raise Refusal(f"The workbook declares XML entities, which none needs; {_SMALLER}")
            cost = next((cost for word, cost in _COSTS.items() if word in name), 10)
            tags += cost * max(xml.count(b"<") - xml.count(b"</"), xml.count(b"=") // 4)
            tags += 2 * (xml.count(b"<row") + xml.count(b"<is"))
            if tags > MOST_TAGS:
                raise Refusal(f"The workbook has too many cells or styles; {_SMALLER}")
            stored.writestr(name, xml)
    return plain


class _Whole(io.BytesIO):
    """Fed in pieces, the XML parser starts a long tag afresh with each."""

    def read(self, size: int | None = None) -> bytes:
        return super().read()


def _sheets(archive: io.BytesIO) -> Iterator[Grid]:
    # Not `load_workbook`: it makes a cell for every place that a sheet claims to cover, or, when
    # read-only, cannot tell a merged cell or a formula with no value from an empty cell.
    reader: Any = ExcelReader(archive, read_only=True, data_only=True, keep_links=False)
    reader.read_manifest()
    part = reader.package.find(SHARED_STRINGS)
    strings = read_string_table(_Whole(reader.archive.read(part.PartName[1:]))) if part else []
    reader.read_workbook()
    apply_stylesheet(reader.archive, book := reader.wb)
    sheets = {
        link.target: sheet.name
        for sheet, link in reader.parser.find_sheets()
        if sheet.state == "visible" and "chartsheet" not in link.Type
    }
    if len(sheets) > MOST_SHEETS:
        raise Refusal(f"The workbook has over {MOST_SHEETS} sheets; {_SMALLER}")
    for path, name in sheets.items():
        source = _Whole(reader.archive.read(path))
        parser = WorkSheetParser(source, strings, True, book.epoch, book._date_formats)
        yield _grid(parser, book, Grid([], name))


def _grid(parser: Any, book: Any, grid: Grid) -> Grid:
    merges = []
    for _, element in iterparse(parser.source):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            number, cells = parser.parse_row(element)
            texts = {
                cell["column"] - 1: text
                for cell, xml in zip(cells, element, strict=True)
                if (text := _text(cell, xml, book))
            }
            element.clear()
            if not grid.add(Row(number, texts)):
                return grid
        elif tag == "mergeCell":
            merges.append(element.attrib["ref"])
    if len(merges) > MOST_MERGES:
        raise Refusal(f"The workbook has over {MOST_MERGES:,} merged cells; {_SMALLER}")
    for merge in merges:
        _fill_down(grid, *range_boundaries(merge))
    return grid


def _fill_down(grid: Grid, left: Any, top: Any, _: Any, bottom: Any) -> None:
    """A cell that is merged down several rows speaks for each of them."""
    rows = [row for row in grid.rows if top <= row.number <= bottom] if top < bottom else []
    if rows and rows[0].number == top and (text := rows[0].cells.get(left - 1)):
        for row in rows[1:]:
            row.cells.setdefault(left - 1, text)


def _text(cell: dict[str, Any], xml: Element, book: Any) -> str:
    value = cell["value"]
    if value is None:
        if len(xml) and cell["data_type"] != "str" and xml.find("{*}f") is not None:
            return Spoilt(
                "is a formula with no saved value; open the file in a spreadsheet and save it"
            )
        return ""
    if cell["data_type"] == "e":
        return Spoilt(f"is the error {str(value)[:12]}; correct its formula")
    if isinstance(value, date | time | timedelta):
        return Spoilt(
            "was turned into a date or a time by the spreadsheet; "
            "set the cell’s format to Text and type it again"
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value.replace("_x000D_", "") if value.strip() else ""
    if _is_percent(book, cell["style_id"]):
        return f"{value * 100:.12g}%"
    return f"{value:.12g}"


def _is_percent(book: Any, style: int) -> bool:
    form = book._cell_styles[style].numFmtId if style else 0
    return form in (9, 10) or (form >= 164 and book._number_formats[form - 164].endswith("0%"))
