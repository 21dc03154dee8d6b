"""The JSON API's replies that are not one of the table's own types."""

from typing import Any, Literal, NotRequired, TypedDict

from astragal.table.lists import Waiting
from astragal.table.seats import Seat
from astragal.table.story import Card


class Problem(TypedDict):
    """One sentence for a person. Its wording may change."""

    error: str


class Healthy(TypedDict):
    status: Literal["ok"]


class Seated(TypedDict):
    """The `key` is given only this once."""

    seat: Seat
    key: str


class Started(Seated):
    """The GM's seat, and the `invitation` that players join with."""

    invitation: str


class Done(TypedDict):
    """The id of the action that was begun, answered or changed. It is on disk."""

    action: str


class AllWaiting(TypedDict):
    waiting: list[Waiting]


class Found(TypedDict):
    cards: list[Card]
    more: bool


class Estimate(TypedDict):
    """A chance from 0 to 1, within its interval. One that is exact also has a `fraction`."""

    chance: float
    low: float
    high: float
    fraction: NotRequired[str]


class Ending(Estimate):
    label: str


class Falls(TypedDict):
    """The chance of being out of it at the end, and of each way."""

    falls: Estimate
    how: dict[str, Estimate]


class Fate(Falls):
    id: str
    name: str


class Length(TypedDict):
    """Of the fights that are decided. `low` and `high` are the 5th and 95th percentiles."""

    unit: str
    mean: float
    margin: float
    deviation: float
    low: int
    median: int
    high: int
    chances: dict[str, float]


class Findings(TypedDict):
    """`fights` is how many were played, and 0 if the chances are `exact`."""

    game: str
    exact: bool
    fights: int
    seed: int | None
    choices: dict[str, Any]
    tactics: list[str]
    outcomes: dict[str, Ending]
    length: Length | None
    any_of_party: Falls
    party: list[Fate]
    foes: list[Fate]
