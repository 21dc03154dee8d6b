"""Backups, and putting campaigns back from them. Both work while a server is running."""

import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import DBAPIError

from astragal.errors import NotFound, Refusal, quote
from astragal.rules.game import Game, find_game
from astragal.table import schema
from astragal.table.checking import faults_in, faults_in_file
from astragal.table.copying import TIME, copy_rows, copy_to_file, new_name, rows_of
from astragal.table.database import Database, lock
from astragal.table.lobby import Listed, Lobby
from astragal.table.table import Table

SESSION_END, BEFORE_RESTORING = "session-end", "before-restoring"
KEPT = 10
"""Of each kind, for each campaign."""
# One-use tokens must not come back to life.
_NOT_RESTORED = (schema.campaigns, schema.keys, schema.passes, schema.codes)
_NAME = re.compile(rf"([\d-]{{17}})-({SESSION_END}|{BEFORE_RESTORING})(~\d+)?\.sqlite")


class Backup(NamedTuple):
    path: Path
    taken: datetime
    reason: str


def back_up(database: Database, path: Path, campaigns: Collection[str] | None = None) -> None:
    if path.exists():
        raise Refusal(f"There is already a file at {path}; give the backup another name.")
    with database.reading() as db:
        copy_to_file(db, path, campaigns)


def _folder(table: Table, campaign: str) -> Path:
    # An imported campaign's id is someone's text.
    return table.database.backups / f"campaign-{campaign.encode().hex()}"


def backups_of(table: Table, campaign: str) -> list[Backup]:
    """Those taken without being asked for, newest first."""
    found = [
        Backup(path, datetime.strptime(name[1], TIME).replace(tzinfo=UTC), name[2])
        for path in _folder(table, campaign).glob("*.sqlite")
        if (name := _NAME.fullmatch(path.name))
    ]
    return sorted(found, key=lambda b: (b.taken, b.path.stat().st_mtime_ns), reverse=True)


def keep_a_copy(table: Table, campaign: str, reason: str, db: Connection | None = None) -> None:
    path = new_name(_folder(table, campaign), reason, table.clock())
    if db:
        copy_to_file(db, path, [campaign])
    else:
        back_up(table.database, path, [campaign])
    for old in [each for each in backups_of(table, campaign) if each.reason == reason][KEPT:]:
        with suppress(OSError):  # Windows keeps a file that is open; it goes next time
            old.path.unlink()


@contextmanager
def opened(path: Path, find_game: Callable[[str], Game] = find_game) -> Iterator[Table]:
    """A copy of the backup, brought up to date."""
    damaged = Refusal(f"The backup {path} is damaged; use another.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, "backup.sqlite")
        try:
            if Path(f"{path}-wal").exists():
                raise Refusal(
                    f"{path} is a database in use, not a backup; make one with astragal backup."
                )
            shutil.copyfile(path, copy)
        except OSError as error:
            raise NotFound(f"{path} cannot be read ({error.strerror}); check the name.") from None
        try:
            database = Database(copy, create=False)
        except Refusal as refusal:
            problem = str(refusal).partition(f"{copy} ")[2].partition("; give another")
            fix = "; give a file that astragal backup made." if problem[1] else ""
            raise Refusal(f"The backup {path} {problem[0]}{fix}") from None
        except UnicodeDecodeError:  # SQLite's message quotes the damage
            raise damaged from None
        with closing(database):
            if not _is_whole(database):
                raise damaged
            yield Table(database, find_game=find_game)


def _is_whole(database: Database) -> bool:
    try:
        with database.reading() as db:
            for each in schema.metadata.sorted_tables:
                db.execute(select(each).limit(1)).all()
        listed = Lobby(Table(database)).campaigns()
        texts = (text for each in listed for text in (each.id, each.name))
        return all(isinstance(text, str) for text in texts) and not faults_in_file(database)
    except (DBAPIError, Refusal, UnicodeDecodeError):
        return False


def restore(table: Table, backup: Table, campaigns: Collection[str] | None = None) -> list[Listed]:
    """Puts back all of the backup's campaigns, or these, and leaves any others alone.

    Each one that is replaced is backed up first. It keeps its present invitation and its seats'
    present keys, so that no one who was shut out since is let back in by an old link.
    """
    chosen = [c for c in Lobby(backup).campaigns() if campaigns is None or c.id in campaigns]
    for campaign in chosen:
        for fault in faults_in(backup, campaign.id):
            raise Refusal(
                f"That backup of {quote(campaign.name)} is damaged ({fault}); use another."
            )
    with backup.database.reading() as source, table.database.writing() as db:
        for id in sorted(campaign.id for campaign in chosen):
            _put_back(table, source, db, id)
            table.database.backend.announce(db, id)
    for campaign in chosen:
        table.notice(campaign.id)
    return chosen


def _put_back(table: Table, source: Connection, db: Connection, id: str) -> None:
    campaigns, ours = schema.campaigns, [id]
    lock(db, id)
    row = source.execute(select(campaigns).where(campaigns.c.id == id)).one()._asdict()
    del row["stamp"]
    seated = set(db.scalars(select(schema.seats.c.id).where(rows_of(schema.seats, ours))))
    keys = _keys(db, id) + [key for key in _keys(source, id) if key["seat"] not in seated]
    if seated:
        keep_a_copy(table, id, BEFORE_RESTORING, db)
        for each in reversed(schema.metadata.sorted_tables):
            if each is not campaigns:
                db.execute(delete(each).where(rows_of(each, ours)))
        # In place, because other writers may be waiting for this row's lock.
        db.execute(update(campaigns).where(campaigns.c.id == id).values(name=row["name"]))
    else:
        db.execute(insert(campaigns).values(row))
        lock(db, id)

    outlets = schema.outlets.c
    linked = list(db.scalars(select(outlets.channel).where(outlets.channel.is_not(None))))
    moved = list(source.scalars(select(outlets.seat).where(outlets.channel.in_(linked))))
    for each in schema.metadata.sorted_tables:
        if each in (schema.outlets, schema.deliveries):
            copy_rows(source, db, each, rows_of(each, ours), each.c.seat.not_in(moved))
        elif each not in _NOT_RESTORED:
            copy_rows(source, db, each, rows_of(each, ours))
    seats = set(db.scalars(select(schema.seats.c.id).where(rows_of(schema.seats, ours))))
    if keys := [key for key in keys if key["seat"] in seats]:
        db.execute(insert(schema.keys), keys)


def _keys(db: Connection, campaign: str) -> list[dict[str, str]]:
    rows = db.execute(select(schema.keys).where(rows_of(schema.keys, [campaign])))
    return [row._asdict() for row in rows]
