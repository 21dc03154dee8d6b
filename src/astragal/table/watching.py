"""Noticing what other processes have written.

A notice holds only a campaign's id, and can be lost. So each write gives its campaign a new stamp,
and stamps are read on each notice, after reconnecting and on a timer.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sqlalchemy import select

from astragal.errors import Unavailable
from astragal.table import schema
from astragal.table.table import Table

EVERY = 2.0
RETRY = 0.5
_STAMPS = select(schema.campaigns.c.id, schema.campaigns.c.stamp)


@contextmanager
def watching(table: Table, every: float = EVERY) -> Iterator[None]:
    """Tells the table's listeners, from a thread."""
    backend, stop = table.database.backend, Event()

    def heard(ids: set[str]) -> None:
        query = _STAMPS.where(schema.campaigns.c.id.in_(ids)) if ids else _STAMPS
        with table.database.reading() as db:
            stamps = db.execute(query).all()
        for campaign, stamp in stamps:
            table.notice(campaign, stamp)

    def watch() -> None:
        while not stop.is_set():
            try:
                backend.listen(heard, every, stop)
            except Exception as error:
                if not (isinstance(error, Unavailable) or backend.trouble(error)):
                    logging.getLogger(__name__).exception("Changes could not be followed")
                stop.wait(RETRY)

    thread = Thread(target=watch, daemon=True)
    if backend.shared:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        if thread.is_alive():
            thread.join(1)
