"""One file, on one computer."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Lock

from sqlalchemy import URL, Connection, StaticPool, create_engine, event

from astragal.errors import Refusal, Unavailable
from astragal.table.backend import OVERLOADED, Backend

PATIENCE = 30
_TROUBLES = {
    sqlite3.SQLITE_FULL: "The host’s disk is full; free some space",
    sqlite3.SQLITE_IOERR: "The host’s disk could not be used, and may be full; check it",
    sqlite3.SQLITE_CANTOPEN: "The database’s file could not be opened; check the host’s disk",
    sqlite3.SQLITE_READONLY: "The database’s file is read-only; allow writing to it",
    sqlite3.SQLITE_BUSY: "Another program is holding the database; close that",
    sqlite3.SQLITE_CORRUPT: "The database is damaged; restore a backup into a new one",
}


class Sqlite(Backend):
    begin_reading = "BEGIN"
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, url: URL, read_only: bool) -> None:
        self.path = Path(url.database) if url.database not in (None, "", ":memory:") else None
        self.name, self.shared = str(self.path or "memory"), bool(self.path)
        if read_only and self.path:
            uri = self.path.absolute().as_uri()
            url = URL.create("sqlite", database=uri, query={"mode": "ro", "uri": "true"})
        pool = {"max_overflow": -1} if self.path else {"poolclass": StaticPool}
        self.engine = create_engine(
            url, connect_args={"timeout": PATIENCE}, hide_parameters=True, **pool
        )
        event.listen(self.engine, "connect", _configure)
        self._writing = Lock()

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """SQLite has a second writer sleep and try again, and under load it loses for seconds."""
        if not self._writing.acquire(timeout=PATIENCE):
            raise Unavailable(OVERLOADED)
        try:
            yield
        finally:
            self._writing.release()

    def prepare(self, create: bool) -> None:
        if self.path and create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        elif self.path and not self.path.exists():
            raise Refusal(f"There is no database at {self.path}; give another with --database.")

    def claim(self, db: Connection) -> None:
        db.exec_driver_sql("PRAGMA journal_mode = WAL")  # which is stored in the file

    def lock_lobby(self, db: Connection) -> None:
        pass  # every write holds the whole file

    def lock_campaign(self, db: Connection, campaign: str) -> None:
        pass

    def announce(self, db: Connection, campaign: str) -> None:
        pass

    def listen(self, heard: Callable[[set[str]], None], every: float, stop: Event) -> None:
        heard(set())
        while not stop.wait(every):
            heard(set())

    def trouble(self, error: BaseException) -> str | None:
        return _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # The driver would otherwise begin late, after the reads that a write depends on.
    connection.isolation_level = None
    for pragma in ("synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
