"""Copying a database's rows, of whatever version, to a file. Every backup is an SQLite file."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import mkstemp
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    MetaData,
    NullPool,
    Table,
    create_engine,
    event,
    insert,
    select,
    true,
    tuple_,
)
from sqlalchemy.exc import DBAPIError

from astragal.errors import Refusal

ROWS_AT_ONCE = 200
TIME = "%Y-%m-%d-%H%M%S"


def new_name(folder: Path, reason: str, now: datetime | None = None) -> Path:
    stem = f"{(now or datetime.now(UTC)).astimezone(UTC):{TIME}}-{reason}"
    names = (folder / f"{stem}{f'~{n}' * (n > 1)}.sqlite" for n in count(1))
    return next(name for name in names if not name.exists())


def rows_of(table: Table, campaigns: Collection[str] | None) -> ColumnElement[bool]:
    """Those that belong to these campaigns; with None, all."""
    if campaigns is None or table.name == "alembic_version":
        return true()
    if table.name == "campaigns":
        return table.c.id.in_(campaigns)
    if "campaign" in table.c:
        return table.c.campaign.in_(campaigns)
    seats = table.metadata.tables["seats"]
    return table.c.seat.in_(select(seats.c.id).where(seats.c.campaign.in_(campaigns)))


def copy_rows(source: Connection, target: Connection, table: Table, *which: Any) -> None:
    query = select(table).where(*which)
    for rows in _batches(source, table, query):
        target.execute(insert(table), rows)


def _batches(source: Connection, table: Table, query: Any) -> Iterator[list[dict[str, Any]]]:
    """By key, since a driver may hold a whole result in memory."""
    key = list(table.primary_key)
    query = page = query.order_by(*key).limit(ROWS_AT_ONCE)
    while rows := [row._asdict() for row in source.execute(page)]:
        yield rows
        page = query.where(tuple_(*key) > tuple_(*[rows[-1][column.name] for column in key]))


def copy_to_file(source: Connection, path: Path, campaigns: Collection[str] | None = None) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    tables = MetaData()
    event.listen(tables, "column_reflect", _portable)
    tables.reflect(source)
    with _whole(path) as draft:
        engine = create_engine(URL.create("sqlite", database=str(draft)), poolclass=NullPool)
        with engine.begin() as target:
            tables.create_all(target)
            for table in tables.sorted_tables:
                copy_rows(source, target, table, rows_of(table, campaigns))


def _portable(_: object, __: object, column: dict[str, Any]) -> None:
    column["type"] = column["type"].as_generic()
    if default := column.get("default"):
        column["default"] = default.partition("::")[0]  # without PostgreSQL's cast


@contextmanager
def _whole(path: Path) -> Iterator[Path]:
    draft = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = mkstemp(".part", path.stem, path.parent)
        os.close(handle)
        yield (draft := Path(name))
        draft.replace(path)
        _flush(path.parent)
    except OSError as error:
        raise _unwritten(path, error.strerror) from None
    except DBAPIError as error:
        if not hasattr(error.orig, "sqlite_errorcode"):
            raise
        raise _unwritten(path, error.orig) from None
    finally:
        if draft:
            draft.unlink(missing_ok=True)


def _unwritten(path: Path, cause: object) -> Refusal:
    return Refusal(f"The backup {path} could not be written ({cause}); make room, or allow it.")


def _flush(folder: Path) -> None:
    """Or a power cut could lose the new name. Windows has no need."""
    if hasattr(os, "O_DIRECTORY"):
        handle = os.open(folder, os.O_DIRECTORY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
