"""Rate limits. They are counted in memory, so by each worker for itself."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from threading import Lock
from time import monotonic

from astragal.errors import NotAllowed, NotFound, TooFast
from astragal.rules.clock import counted

MOST_REMEMBERED = 20_000
MOST_SOCKETS = 20
Clock = Callable[[], float]


class Pace:
    """Lets each sender do `burst` at once, and then one `every` so many seconds. With no `clock`
    it is lifted."""

    def __init__(self, what: str, burst: int, every: float, clock: Clock | None) -> None:
        self.what, self.burst, self.every, self._clock = what, burst, every, clock
        self._rested: OrderedDict[str, float] = OrderedDict()
        """When each sender will have its whole burst again. The longest idle comes first."""
        self._lock = Lock()

    def spend(self, sender: str) -> None:
        if self._clock is None:
            return
        with self._lock:
            now = self._clock()
            before = max(self._rested.pop(sender, now), now)
            wait = before - now - (self.burst - 1) * self.every
            self._rested[sender] = before if wait > 0 else before + self.every
            if len(self._rested) > MOST_REMEMBERED:
                self._rested.popitem(last=False)
        if wait > 0:
            seconds = ceil(wait)
            fix = f"wait {counted(seconds, 'second')}, and try again"
            raise TooFast(f"That is too many {self.what}; {fix}.", seconds)

    @contextmanager
    def guessing(self, sender: str) -> Iterator[None]:
        """Only a wrong guess counts. With none left a right one is refused too, or the limit
        would hide nothing."""
        self.spend(sender)
        wrong = False
        try:
            yield
        except (NotFound, NotAllowed):
            wrong = True
            raise
        finally:
            with self._lock:
                if not wrong and sender in self._rested:
                    self._rested[sender] -= self.every


class Limits:
    """A whole table may share one address, so what a seat does is counted by seat."""

    def __init__(self, clock: Clock | None = monotonic) -> None:
        self.wrong_codes = Pace("wrong codes and links", 60, 3, clock)
        self.joining = Pace("tries at joining", 200, 3, clock)
        self.acting = Pace("actions in a row", 120, 0.5, clock)
        self.safety = Pace("safety calls and reports in a row", 60, 2, clock)
        self.uploads = Pace("files in a row", 60, 2, clock)
        self._sockets, self._lock = Counter[str](), Lock()

    @classmethod
    def lifted(cls) -> "Limits":
        return cls(None)

    @contextmanager
    def socket(self, seat: str) -> Iterator[None]:
        with self._lock:
            if self._sockets[seat] >= MOST_SOCKETS:
                raise TooFast(f"This seat has {MOST_SOCKETS} pages open; close some.", 5)
            self._sockets[seat] += 1
        try:
            yield
        finally:
            with self._lock:
                self._sockets[seat] -= 1
                if not self._sockets[seat]:
                    del self._sockets[seat]
