"""Game time, in seconds. There is one clock for a campaign."""

from typing import TYPE_CHECKING, Annotated

from astragal.rules.fields import Field
from astragal.rules.records import Record

if TYPE_CHECKING:
    from astragal.rules.context import Reader

CLOCK_ID = "clock"
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY
YEAR = 365 * DAY
UNITS = {"year": YEAR, "month": MONTH, "week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE}


def counted(count: int, thing: str, plural: str = "") -> str:
    return f"{count} {thing if count == 1 else plural or thing + 's'}"


def span(seconds: int, round_seconds: int = 0) -> str:
    """A length of time in its two largest units: "2 hours 5 minutes", "3 rounds"."""
    units = {"year": YEAR, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
    if round_seconds and seconds < 2 * MINUTE and seconds % round_seconds == 0 and seconds != 60:
        return counted(seconds // round_seconds, "round")
    if seconds % WEEK == 0 and 0 < seconds < YEAR:
        return counted(seconds // WEEK, "week")
    parts: list[str] = []
    for name, size in units.items():
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append(counted(count, name) if count else "")
    return " ".join(parts[:2]).strip() or "no time"


def time_of_day(now: int) -> str:
    day, seconds = divmod(now, DAY)
    ending = f":{seconds % MINUTE:02}" if seconds % MINUTE else ""
    return f"Day {day + 1}, {seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}{ending}"


class Clock(Record, tag="clock/1", frozen=True, kw_only=True):
    id: str = CLOCK_ID
    now: Annotated[int, Field("Time", 0, quiet=True, words=time_of_day)] = 0


def time_now(world: "Reader") -> int:
    clock = world.find(Clock, CLOCK_ID)
    return clock.now if clock else 0


def until_midnight(world: "Reader") -> int:
    return DAY - time_now(world) % DAY
