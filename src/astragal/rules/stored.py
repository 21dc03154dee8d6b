"""Records as JSON. Upgraders apply on every reading: current state, the log and trails alike."""

from abc import ABC
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from astragal.errors import Refusal, unknown
from astragal.rules.records import Record

T = TypeVar("T")

if TYPE_CHECKING:
    AnyRecord = Record
else:

    class AnyRecord(ABC):  # noqa: B024
        """A field type that msgspec does not know, so that it hands the data to `revive`."""

    AnyRecord.register(Record)


class Newer(Refusal):
    pass


class Unreadable(Refusal):
    """`problem` is in msgspec's words."""

    def __init__(self, kind: type[Record], problem: str) -> None:
        self.kind, self.problem = kind, problem
        super().__init__(f"This {name_and_version(kind)[0]} cannot be read: {problem}.")


def name_and_version(kind: type[Record]) -> tuple[str, int]:
    name, _, version = str(kind.__struct_config__.tag).partition("/")
    if not version.isdigit():
        raise TypeError(f'{kind.__name__} needs a tag with a name and a version, like "claim/1"')
    return name, int(version)


class Codec:
    def __init__(self, kinds: Iterable[type[Record]]) -> None:
        self.kinds = {name_and_version(kind)[0]: kind for kind in kinds}
        # Most records are as they were at the last request, and all are immutable.
        self.record = lru_cache(maxsize=4096)(lambda text: self.decode(text, AnyRecord))

    def encode(self, value: object) -> str:
        return msgspec.json.encode(value, order="deterministic").decode()

    def decode(self, text: str, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(text, type=kind, dec_hook=lambda _, data: self.revive(data))
        except msgspec.ValidationError as error:
            if isinstance(error.__cause__, Refusal):  # msgspec wraps what `revive` raises
                raise error.__cause__ from None
            raise

    def revive(self, data: dict[str, Any]) -> Record:
        """Make a record from plain data. A type with no version means the present one."""
        name, _, written = str(data.get("type", "")).partition("/")
        if (kind := self.kinds.get(name)) is None:
            raise unknown("type of record", name, self.kinds)
        present = name_and_version(kind)[1]
        version = int(written) if written.isdecimal() else present
        if version > present:
            raise Newer(f"This {name} was saved by a newer Astragal; update to open it.")
        for old in range(version, present):
            try:
                data = kind.upgrade(dict(data), old)
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                raise Unreadable(kind, f"it is not as version {old} wrote it") from error
        try:
            return msgspec.convert({**data, "type": f"{name}/{present}"}, kind)
        except msgspec.ValidationError as error:
            raise Unreadable(kind, str(error)) from None
