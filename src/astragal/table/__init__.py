"""Campaigns, seats, the log, undo and views. Every front door goes through `Table`.

Its names load when first used, so that a worker that only does odds is spared the database's code.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from astragal.table.database import IN_MEMORY, Database
    from astragal.table.lobby import Lobby
    from astragal.table.requests import (
        Act,
        Cancel,
        Hide,
        Moderate,
        Reply,
        Report,
        Revise,
        Rewind,
        Take,
        Undo,
    )
    from astragal.table.seats import Seat
    from astragal.table.table import Table
    from astragal.table.view import View, to_json
else:

    def __getattr__(name):
        for module in _MODULES if name in __all__ else ():
            if name in (found := vars(import_module(f"{__name__}.{module}"))):
                return found[name]
        raise AttributeError(name)


_MODULES = "requests", "seats", "database", "view", "table", "lobby"
__all__ = [
    "IN_MEMORY",
    "Act",
    "Cancel",
    "Database",
    "Hide",
    "Lobby",
    "Moderate",
    "Reply",
    "Report",
    "Revise",
    "Rewind",
    "Seat",
    "Table",
    "Take",
    "Undo",
    "View",
    "to_json",
]
