"""What is stored of an action that is waiting for an answer."""

from collections.abc import Mapping

from msgspec import Struct

from astragal.rules.actions import Inputs
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.questions import Key
from astragal.rules.records import Record
from astragal.rules.stored import AnyRecord


class Unreplayable(Exception):
    """The rule no longer does what its trail says that it did."""


class Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Read(Stored, tag="read", frozen=True):
    """`what` is an id, or empty for all of a type; `entry` is the one being written then."""

    what: str
    records: tuple[AnyRecord, ...]
    entry: int


class Rolled(Stored, tag="rolled", frozen=True):
    what: str
    faces: tuple[int, ...]
    audience: Audience = EVERYONE


class Answered(Stored, tag="answered", frozen=True):
    """`what` is the name of the question's function."""

    what: str
    key: Key
    audience: Audience = EVERYONE


class Made(Stored, tag="made", frozen=True):
    what: str
    id: str


Mark = Read | Rolled | Answered | Made


class Asked(Stored, frozen=True):
    """One of the questions at which a run stands. `place` is its position among those asked
    at once. One with a `key` has been answered, and waits for the others. One that is `to` no
    character is for the GM, or for `staff`. One that only offers someone other than the actor a
    chance is `stepping_in`. `during` is the `occasion_of` the record that it lapses with."""

    id: str
    place: int
    name: str
    to: tuple[str, ...]
    prompt: str
    audience: Audience = EVERYONE
    key: Key | None = None
    staff: bool = False
    stepping_in: bool = False
    during: tuple[str, ...] = ()

    def has_lapsed(self, records: Mapping[str, Record]) -> bool:
        return bool(self.during) and self.during != occasion_of(records.get(self.during[0]))


def occasion_of(record: Record | None) -> tuple[str, ...]:
    return (record.id, repr(record.occasion)) if record else ()


class Run(Stored, frozen=True):
    """One taking of an action. `root` is the run that a seat started: itself, unless it is
    a child. The trail stops before the open questions' own reads, which are made afresh."""

    id: str
    root: str
    action: str
    actor: str
    inputs: Inputs
    scene: str
    trail: tuple[Mark, ...] = ()
    asked: tuple[Asked, ...] = ()
    cause: str = ""

    @property
    def open(self) -> tuple[Asked, ...]:
        return tuple(asked for asked in self.asked if asked.key is None)
