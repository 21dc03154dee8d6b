"""What SQLite and PostgreSQL each do in their own way."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from threading import Event

from sqlalchemy import Connection, Engine

OVERLOADED = "The database is overloaded; wait a moment, and try again."


class Backend(ABC):
    engine: Engine
    name: str
    """For messages, so it holds no password."""
    path: Path | None = None
    shared = True
    """Whether other threads and processes can open it."""

    begin_reading: str
    begin_writing: str

    def turn_to_write(self) -> AbstractContextManager[object]:
        """Held round each write by this process."""
        return nullcontext()

    @abstractmethod
    def prepare(self, create: bool) -> None:
        """Before the first connection."""

    @abstractmethod
    def claim(self, db: Connection) -> None:
        """Once it is known to be ours, or empty."""

    @abstractmethod
    def lock_lobby(self, db: Connection) -> None:
        """Orders the writes that belong to no one campaign."""

    @abstractmethod
    def lock_campaign(self, db: Connection, campaign: str) -> None:
        """Without changing it."""

    @abstractmethod
    def announce(self, db: Connection, campaign: str) -> None:
        """Tells other processes, if it can, when the transaction commits."""

    @abstractmethod
    def listen(self, heard: Callable[[set[str]], None], every: float, stop: Event) -> None:
        """Passes on what is announced until `stop` is set or the connection is lost. An empty set,
        given at once and then so often, means that anything may have changed."""

    @abstractmethod
    def trouble(self, error: BaseException) -> str | None:
        """For an error of the driver's that is no fault of ours: its cause, and the fix."""
