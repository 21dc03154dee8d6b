"""An empty list to fill in, as CSV or as a workbook whose cells explain themselves."""

import csv
import io
import re

from astragal.exchange.columns import Column, columns_of
from astragal.exchange.grids import MOST_ROWS
from astragal.exchange.headings import letter
from astragal.table.shelves import Shelf


def csv_template(shelf: Shelf) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(column.heading for column in columns_of(shelf.kind))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read it as UTF-8


def xlsx_template(shelf: Shelf) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = re.sub(r"[\[\]:*?/\\]", " ", shelf.label)[:31]
    sheet.freeze_panes = "B2"
    for place, column in enumerate(columns_of(shelf.kind)):
        name = letter(place)
        sheet[f"{name}1"], sheet[f"{name}1"].font = column.heading, Font(bold=True)
        wide = column.takes == "text" or column.name == "name"
        sheet.column_dimensions[name].width = max(len(column.heading) + 3, 26 if wide else 10)
        if isinstance(column.default, str):
            sheet.column_dimensions[name].number_format = "@"  # or "1-2" would become a date
        hint = DataValidation(allow_blank=True, showInputMessage=True, prompt=column.hint[:255])
        if options := _options(column):
            hint.type, hint.formula1 = "list", options
        hint.add(f"{name}2:{name}{MOST_ROWS + 1}")
        sheet.add_data_validation(hint)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _options(column: Column) -> str:
    """For a drop-down, which holds 255 characters and has no way to show a comma."""
    choices = column.field.choices if isinstance(column.default, str) else None
    words = [key if "," in label else label for key, label in (choices or {}).items()]
    text = "yes,no" if isinstance(column.default, bool) else ",".join(words)
    return f'"{text}"' if 0 < len(text) <= 255 else ""
