"""Whether a campaign's log adds up to its records."""

from collections.abc import Iterator

from msgspec import MsgspecError
from sqlalchemy import select

from astragal.errors import Refusal, Unavailable, quote
from astragal.rules.events import Change
from astragal.rules.records import Record
from astragal.table import schema
from astragal.table.campaign import Campaign
from astragal.table.copying import rows_of
from astragal.table.database import Database
from astragal.table.table import Table

ENTRIES_AT_ONCE = 500


def faults_in_file(database: Database) -> list[str]:
    """PostgreSQL looks after its own files."""
    if not database.path:
        return []
    with database.reading() as db:
        found = db.exec_driver_sql("PRAGMA integrity_check(5)").scalars().all()
    return [f"SQLite reports {quote(each)}" for each in found if each != "ok"]


def faults_in(table: Table, campaign: str) -> list[str]:
    try:
        with table.reading(campaign) as found:
            return list(_faults(found))
    except Unavailable:
        raise
    except (MsgspecError, Refusal) as error:
        return [f"it cannot be read: {str(error).rstrip('.')}"]
    except Exception as error:  # damage can take any shape
        return [f"it cannot be read: {type(error).__name__}"]


def _misfits(campaign: Campaign) -> Iterator[str]:
    """SQLite lets any column hold anything."""
    for table in schema.metadata.sorted_tables:
        for row in campaign.db.execute(select(table).where(rows_of(table, [campaign.id]))):
            for column, value in zip(table.columns, row, strict=True):
                if not (
                    isinstance(value, column.type.python_type)
                    or (value is None and column.nullable)
                ):
                    yield f"a {column.name} in its {table.name} is {quote(value)}"


def _faults(campaign: Campaign) -> Iterator[str]:
    if campaign.db.dialect.name == "sqlite":
        yield from _misfits(campaign)
    replayed: dict[str, Record] = {}
    actions, number = set(), 0
    while entries := campaign.entries_after(number, ENTRIES_AT_ONCE):
        for entry in entries:
            actions.add(entry.action)
            for change in entry.events:
                if not isinstance(change, Change):
                    continue
                if replayed.pop(change.id, None) != change.before:
                    name = _named(change.before or change.after)
                    yield f"entry {entry.number} does not find {name} as the log had left it"
                if change.after is not None:
                    replayed[change.id] = change.after
        if entries[-1].number <= number:
            yield f"the entry after {number} has the wrong number"
            return
        number = entries[-1].number
    for id in sorted(replayed.keys() | campaign.records.keys()):
        if (logged := replayed.get(id)) != (stored := campaign.records.get(id)):
            yield f"{_named(stored or logged)} is not as the log leaves it"
    for run in campaign.paused.values():
        if run.root not in actions:
            yield f"a paused {quote(run.action)} is not in the log"
    asked = {question.id for run in campaign.paused.values() for question in run.open}
    if campaign.deadlines.keys() - asked:
        yield "there is a deadline for a question that is not open"
    if not any(seat.gm for seat in campaign.seats):
        yield "it has no GM’s seat"


def _named(record: Record | None) -> str:
    assert record is not None
    return quote(record.title or record.id)
