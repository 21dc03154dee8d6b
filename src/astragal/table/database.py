"""Opening the database, and its two kinds of transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from threading import Lock

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, bindparam, inspect, make_url, update
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, StatementError, TimeoutError

from astragal.errors import Refusal, Unavailable, quote
from astragal.table import schema
from astragal.table.backend import OVERLOADED, Backend
from astragal.table.copying import copy_to_file, new_name
from astragal.table.on_sqlite import Sqlite

IN_MEMORY = "sqlite://"
MIGRATIONS = "astragal.table:migrations"
# Alembic keeps the running migration in module globals.
_MIGRATING = Lock()
_ITS_ROW = schema.campaigns.c.id == bindparam("campaign")
_STAMP = update(schema.campaigns).where(_ITS_ROW).values(stamp=bindparam("new"))


def default_path() -> Path:
    return user_data_path("astragal", appauthor=False) / "astragal.sqlite"


class Database:
    """`where` is a file's path, an `sqlite:///` URL or a `postgresql://` one. `IN_MEMORY` is for
    one thread only.

    One that is `read_only` is neither made nor migrated, and a server may be using it.
    """

    def __init__(
        self, where: str | Path | None = None, *, read_only: bool = False, create: bool = True
    ) -> None:
        self.backend = _backend(where or default_path(), read_only)
        self.path, self.name = self.backend.path, self.backend.name
        try:
            self.backend.prepare(create and not read_only)
            with _MIGRATING:
                self._bring_up_to_date(read_only, create)
        except (OSError, DBAPIError) as error:
            self.close()
            cause = error.strerror if isinstance(error, OSError) else error.orig
            raise Refusal(
                f"The database at {self.name} cannot be opened "
                f"({str(cause).strip().splitlines()[0]}); give another with --database."
            ) from None
        except BaseException:
            self.close()
            raise

    @property
    def backups(self) -> Path:
        """The folder for the backups that are taken without being asked for."""
        beside = self.path or default_path().with_stem(self.backend.engine.url.database or "")
        return beside.with_name(f"{beside.stem}-{'' if self.path else 'postgresql-'}backups")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self._transaction(self.backend.begin_reading) as db:
            yield db

    @contextmanager
    def writing(self, campaign: str | None = None, quietly: bool = False) -> Iterator[Connection]:
        """Takes the campaign's lock, or else the lobby's, before the first read, so that no one
        else's change is lost. It ends once the change is on disk.

        Writing `quietly` leaves the stamp as it is, which suits only a change that no screen shows.
        """
        with self.backend.turn_to_write(), self._transaction(self.backend.begin_writing) as db:
            if campaign is None:
                self.backend.lock_lobby(db)
            elif quietly:
                self.backend.lock_campaign(db, campaign)
            else:
                lock(db, campaign)
            yield db
            db.commit()

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._begun(begin) as db:
                yield db
        except TimeoutError:
            raise Unavailable(OVERLOADED) from None
        except (StatementError, UnicodeEncodeError) as error:
            cause = getattr(error, "orig", None) or error
            if trouble := self.backend.trouble(cause):
                raise Unavailable(f"{trouble}, and try again.") from error
            if isinstance(error, DataError) or isinstance(cause, UnicodeEncodeError):
                raise Refusal("That holds a character that cannot be kept; take it out.") from error
            raise

    def _begun(self, begin: str, again: bool = True) -> Connection:
        db = self.backend.engine.connect()
        try:
            db.exec_driver_sql(begin)
        except BaseException as error:
            db.close()
            # It was lost while idle, so nothing has been done on it.
            if again and isinstance(error, DBAPIError) and error.connection_invalidated:
                return self._begun(begin, False)
            raise
        return db

    def _bring_up_to_date(self, read_only: bool, create: bool) -> None:
        config = Config()
        config.set_main_option("script_location", MIGRATIONS)
        migrations = ScriptDirectory.from_config(config)
        with self.backend.engine.connect() as db:
            version = self._version(db, migrations, may_be_empty=create and not read_only)
            if not read_only:
                self.backend.claim(db)
        if version == migrations.get_current_head():
            return
        if read_only:
            raise Refusal(
                f"The database at {self.name} is from an older Astragal; "
                "run astragal serve once to bring it up to date."
            )
        with self.writing() as db:
            # Another process may have got there first.
            version = self._version(db, migrations, may_be_empty=True)
            if version not in (None, migrations.get_current_head()):
                with self.reading() as old:
                    copy_to_file(old, new_name(self.backups, f"before-upgrade-from-{version}"))
            config.attributes["connection"] = db
            command.upgrade(config, "head")

    def _version(
        self, db: Connection, migrations: ScriptDirectory, may_be_empty: bool
    ) -> str | None:
        tables = set(inspect(db).get_table_names())
        if not tables and may_be_empty:
            return None
        if not {"alembic_version", "campaigns"} <= tables:
            problem = "belongs to another program" if tables else "holds no campaigns"
            raise Refusal(f"The database at {self.name} {problem}; give another with --database.")
        version = MigrationContext.configure(db).get_current_revision()
        try:
            migrations.get_revision(version or "base")
        except CommandError:
            raise Refusal(
                f"The database at {self.name} is from a newer Astragal; update to open it."
            ) from None
        return version


def lock(db: Connection, campaign: str) -> str:
    """Gives its new stamp. On PostgreSQL, changing its row is what locks a campaign."""
    db.execute(_STAMP, {"campaign": campaign, "new": (stamp := token_hex(8))})
    return stamp


def _backend(where: str | Path, read_only: bool) -> Backend:
    if "://" not in str(where):
        return Sqlite(URL.create("sqlite", database=str(Path(where).expanduser())), read_only)
    try:
        url = make_url(str(where))
    except (ArgumentError, ValueError):
        url = None
    if url and url.drivername in ("sqlite", "sqlite+pysqlite") and not url.host:
        return Sqlite(url, read_only)
    if url and url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        try:
            from astragal.table.on_postgres import Postgres
        except ImportError:
            raise Refusal(
                "PostgreSQL needs Astragal’s postgres extra; in Astragal’s folder, "
                'run pip install ".[postgres]".'
            ) from None
        return Postgres(url)
    raise Refusal(
        f"This {quote(str(where).partition('://')[0])} address cannot be opened; "
        "give a file’s path, or postgresql://user:password@host/name."
    )
