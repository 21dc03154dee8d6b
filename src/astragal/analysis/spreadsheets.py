"""CSV in which no cell can run as a formula."""

import re
from collections.abc import Iterable

from astragal.errors import spelled

# Where the comma is the decimal mark, a spreadsheet starts a new cell at a semicolon, a tab or a
# line break instead, and pays our quotes no heed.
_FORMULA = re.compile(
    r'(?:^|(?<=[;\t\n]))(?=(?:[^\S\t\n]|")*+[-=+@\uff0d\uff1d\uff0b\uff20])|^(?=[\t\n])'
)


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    import csv
    import io

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """Text that a spreadsheet would run gets an apostrophe before it."""
    if type(value) in (int, float):
        return value
    return _FORMULA.sub("'", spelled(value).replace("\r\n", "\n").replace("\r", "\n"))
