"""Tables and values as people read them."""

from collections.abc import Sequence
from typing import Any

from astragal.rules.fields import Field, Item
from astragal.rules.tables import Rewritable, Row, Rows

Chart = Sequence[Sequence[object]]
"""A table for people to read. Its first row is the headings."""


def in_words(value: object, field: Field | None) -> str:
    if field and field.words:
        return field.words(value)
    if isinstance(value, tuple):
        return ", ".join(in_words(item, field) for item in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return str(value).replace("-", "−")
    if field and field.choices and isinstance(value, str):
        return field.choices.get(value, value)
    return str(value) or "nothing"


def particulars(table: Rewritable[Any], row: Item) -> list[str]:
    """What sets a row apart from a blank one, each in a few words, unless it has its own."""
    if own := next((getattr(row, n) for n, field in table.fields(row).items() if field.long), ""):
        return [own]
    blank, found = type(row)(), []
    for name, field in table.fields(row).items():
        value = getattr(row, name)
        if name in ("name", "faces") or not value:
            continue
        if value is True:
            found.append(field.label)
        elif not field.choices or value != getattr(blank, name):
            found.append(f"{field.label}: {in_words(value, field)}")
    return found


def plain_chart(rows: Rows[Any]) -> Chart:
    """A column for each field that some row uses."""
    table = rows.table
    fields = {
        name: field
        for name, field in table.fields(rows.rows[0]).items()
        if name not in ("name", "faces") and any(getattr(row, name) for row in rows.rows)
    }

    def cells(row: Item) -> list[str]:
        faces = [row.faces] if isinstance(row, Row) else []
        values = ((getattr(row, name), field) for name, field in fields.items())
        return [*faces, row.name, *("" if v == "" else in_words(v, f) for v, f in values)]

    headings = [*[table.heading] * bool(table.die), table.name, *(f.label for f in fields.values())]
    return [headings, *map(cells, rows.in_order)]
