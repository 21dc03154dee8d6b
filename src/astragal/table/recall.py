"""What this process has read of each campaign, which holds for as long as its stamp does.

Every transaction still reads the stamp, so another process's write is never missed.
"""

from functools import lru_cache
from typing import Any

MOST_CAMPAIGNS = 500
Facts = dict[str, Any]
"""Filled in as they are read, by any thread. A fact is replaced, and never changed in place."""


class Recall:
    def __init__(self) -> None:
        self._latest = lru_cache(MOST_CAMPAIGNS)(lambda _: [("", Facts())])

    def facts(self, campaign: str, stamp: str) -> Facts:
        """One that has only been made or imported has no stamp yet."""
        was, facts = self._latest(campaign)[0]
        if not stamp or was != stamp:
            self.keep(campaign, stamp, facts := {})
        return facts

    def keep(self, campaign: str, stamp: str, facts: Facts) -> None:
        self._latest(campaign)[0] = stamp, facts
