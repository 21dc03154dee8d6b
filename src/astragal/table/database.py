"""Opening the database, and its two kinds of transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, StaticPool, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError

from astragal.errors import Refusal, quote

IN_MEMORY = "sqlite://"
# Alembic keeps the running migration in module globals.
_MIGRATING = Lock()


def default_path() -> Path:
    return user_data_path("astragal", appauthor=False) / "astragal.sqlite"


class Database:
    """`where` is a file's path or an `sqlite:///` URL. `IN_MEMORY` is for one thread only.

    One that is `read_only` is neither made nor migrated, and a server may be using it.
    """

    def __init__(
        self, where: str | Path | None = None, *, read_only: bool = False, create: bool = True
    ) -> None:
        url = _url(where or default_path())
        self.path = Path(url.database) if url.database not in (None, "", ":memory:") else None
        if self.path and not (create or self.path.exists()):
            raise Refusal(f"There is no database at {self.path}; give another with --database.")
        if read_only and self.path:
            uri = self.path.absolute().as_uri()
            url = URL.create("sqlite", database=uri, query={"mode": "ro", "uri": "true"})
        pool = {"max_overflow": -1} if self.path else {"poolclass": StaticPool}
        self._engine = create_engine(url, connect_args={"timeout": 30}, **pool)
        event.listen(self._engine, "connect", _configure)
        try:
            if self.path and read_only:
                self.path.stat()
            elif self.path:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self._migrate(read_only)
        except (OSError, DatabaseError) as error:
            cause = error.strerror if isinstance(error, OSError) else error.orig
            raise Refusal(
                f"The database at {self.path} cannot be opened ({cause}); "
                "give another with --database."
            ) from None
        except CommandError:
            raise Refusal(
                f"The database at {self.path} is from a newer Astragal; update to open it."
            ) from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Takes the write lock before the first read, so that no one else's change is lost."""
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self, read_only: bool) -> None:
        config = Config()
        config.set_main_option("script_location", "astragal.table:migrations")
        try:
            if read_only:
                self._check_version(ScriptDirectory.from_config(config))
                return
            with _MIGRATING:
                self._claim()
                with self.writing() as connection:
                    config.attributes["connection"] = connection
                    command.upgrade(config, "head")
        except BaseException:
            self.close()
            raise

    def _check_version(self, migrations: ScriptDirectory) -> None:
        with self._engine.connect() as connection:
            if "campaigns" not in inspect(connection).get_table_names():
                raise Refusal(
                    f"The database at {self.path} holds no campaigns; give another with --database."
                )
            version = MigrationContext.configure(connection).get_current_revision()
        if migrations.get_revision(version or "base") != migrations.get_revision("head"):
            raise Refusal(
                f"The database at {self.path} is from an older Astragal; "
                "run astragal serve once to bring it up to date."
            )

    def _claim(self) -> None:
        """WAL mode is stored in the file, so set it only in one that is ours or empty."""
        with self._engine.connect() as connection:
            tables = inspect(connection).get_table_names()
            if tables and not {"alembic_version", "campaigns"} <= set(tables):
                raise Refusal(
                    f"The database at {self.path} belongs to another program; "
                    "give another with --database."
                )
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def _url(where: str | Path) -> URL:
    if "://" not in str(where):
        return URL.create("sqlite", database=str(Path(where).expanduser()))
    try:
        url = make_url(str(where))
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.drivername not in ("sqlite", "sqlite+pysqlite") or url.host:
        raise Refusal(
            f"This {quote(str(where).partition('://')[0])} address cannot be opened; "
            "give a file’s path, or sqlite:///path."
        )
    return url


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # The driver would otherwise begin late, after the reads that a write depends on.
    connection.isolation_level = None
    for pragma in ("synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
