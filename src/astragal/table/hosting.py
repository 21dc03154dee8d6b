"""What the server shares with a second front door that runs beside its pages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from astragal.analysis.workers import Workers
from astragal.table.reckoner import Reckoner
from astragal.table.seats import Seat
from astragal.table.table import Table


@dataclass
class Hosting:
    """`link_to` gives a one-use address of a seat's page. The bot fills in `install`, the address
    that adds it to a Discord server, or else the `trouble` that keeps it from running."""

    table: Table
    workers: Workers
    reckoner: Reckoner
    link_to: Callable[[Seat], str]
    install: str = ""
    trouble: str = ""


Beside = Callable[[Hosting], Awaitable[None]]
"""Runs until it is cancelled."""
