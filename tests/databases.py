"""New, empty databases of either kind."""

import os
import sqlite3
from contextlib import contextmanager
from secrets import token_hex

import psycopg
import pytest
from sqlalchemy import make_url, select

from astragal.table import schema

KINDS = ("sqlite", "postgresql")


def server():
    if url := os.environ.get("ASTRAGAL_TEST_POSTGRES"):
        return url
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up("This needs a PostgreSQL server; run it under scripts/with-postgres.")


def run_sql(where, statement):
    if str(where).startswith("postgresql"):
        with psycopg.connect(where, autocommit=True) as db:
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else []
    db = sqlite3.connect(where)
    try:
        with db:
            return db.execute(statement).fetchall()
    finally:
        db.close()


@contextmanager
def places(kind, folder):
    """Gives a function that gives the address of another empty database."""
    url, names = kind == "postgresql" and server(), []

    def new():
        names.append(name := f"astragal_{token_hex(6)}")
        if not url:
            return str(folder / f"{name}.sqlite")
        run_sql(url, f"CREATE DATABASE {name}")
        return make_url(url).set(database=name).render_as_string(hide_password=False)

    try:
        yield new
    finally:
        for name in names if url else ():
            run_sql(url, f"DROP DATABASE {name} WITH (FORCE)")


_spare = []


@contextmanager
def reused_postgres():
    """For the many tests that need only empty tables: a database takes far longer to make."""
    url, taken = server(), []

    def new():
        if not _spare:
            name = f"astragal_{token_hex(6)}"
            run_sql(url, f"CREATE DATABASE {name}")
            _spare.append(make_url(url).set(database=name).render_as_string(hide_password=False))
        taken.append(_spare.pop())
        return taken[-1]

    try:
        yield new
    finally:
        tables = reversed(schema.metadata.sorted_tables)
        wipe = "; ".join(f"DELETE FROM {table.name}" for table in tables)
        others = (
            "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        for where in taken:
            run_sql(where, f"SELECT pg_terminate_backend(pid) {others}; {wipe}")
        _spare.extend(taken)


def rows_in(database):
    """All but the stamps, which are random."""
    with database.reading() as db:
        return [
            db.execute(select(*[c for c in table.c if c.name != "stamp"])).all()
            for table in schema.metadata.sorted_tables
        ]
