"""A PostgreSQL server, which any number of workers can share."""

from collections.abc import Callable
from threading import Event
from time import monotonic
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, create_engine, event

from astragal.errors import Refusal
from astragal.table.backend import Backend

CHANNEL = "astragal"
LOBBY_LOCK = 0x61737472
CONNECTIONS = 10
"""For each worker, and one more on which it listens."""
_CONNECTING = {
    "connect_timeout": "5",
    "client_encoding": "utf8",
    "application_name": "astragal",
    # So that a machine that has vanished is noticed in half a minute, and not in two hours.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "4",
    "tcp_user_timeout": "30000",
}
# A worker that vanishes must not keep a campaign locked.
_SETTINGS = """
    SET lock_timeout = '30s';
    SET idle_in_transaction_session_timeout = '20s';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
_LOST = "The connection to the database was lost; wait a moment"
_TROUBLES = {
    "53100": "The database’s disk is full; free some space",
    "53": "The database is overloaded; wait a moment",
    "55P03": "Something else is holding this campaign; wait a moment",
    "25006": "The database is read-only; allow writing to it",
    "40": "Two changes got in each other’s way; wait a moment",
    "58": "The database’s disk could not be used; check it",
    **dict.fromkeys(("08", "57", "25P03"), _LOST),
}


class Postgres(Backend):
    begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    # So that the reads after a lock see what its last holder wrote.
    begin_writing = "BEGIN ISOLATION LEVEL READ COMMITTED"

    def __init__(self, url: URL) -> None:
        self.name = url.set(drivername="postgresql", query={}).render_as_string()
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={**_CONNECTING, **url.query}),
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)

    def prepare(self, create: bool) -> None:
        pass

    def claim(self, db: Connection) -> None:
        if (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
            raise Refusal(
                f"The database at {self.name} keeps text as {encoding}; "
                "create one with ENCODING 'UTF8'."
            )

    def lock_lobby(self, db: Connection) -> None:
        db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOBBY_LOCK})")

    def lock_campaign(self, db: Connection, campaign: str) -> None:
        db.exec_driver_sql("SELECT id FROM campaigns WHERE id = %s FOR NO KEY UPDATE", (campaign,))

    def announce(self, db: Connection, campaign: str) -> None:
        db.exec_driver_sql("SELECT pg_notify(%s, %s)", (CHANNEL, campaign))

    def listen(self, heard: Callable[[set[str]], None], every: float, stop: Event) -> None:
        arguments, keywords = self.engine.dialect.create_connect_args(self.engine.url)
        with psycopg.connect(*arguments, **keywords, autocommit=True) as connection:
            connection.execute(f"LISTEN {CHANNEL}")
            due = 0.0
            while not stop.is_set():
                if monotonic() >= due:
                    due = monotonic() + every
                    heard(set())
                if ids := {n.payload for n in connection.notifies(timeout=0.2, stop_after=1)}:
                    heard(ids)

    def trouble(self, error: BaseException) -> str | None:
        if not isinstance(error, psycopg.Error):
            return None
        if state := error.sqlstate:
            return _TROUBLES.get(state) or _TROUBLES.get(state[:2])
        return _LOST if isinstance(error, psycopg.OperationalError) else None


def _configure(connection: psycopg.Connection[Any], _: object) -> None:
    connection.execute(_SETTINGS)
    connection.commit()
