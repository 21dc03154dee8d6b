"""Which values of a secret to work out the odds for, where not all of them are worth the wait."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from astragal.analysis.odds import Odds, Throughout, Values
from astragal.rules.context import Records
from astragal.rules.secrets import Hidden

MOST_AT_A_GLANCE = 24


class Glance:
    """Every value of the first secret. Once there would be too many cases, each further secret is
    `fixed`: at the value `chosen` under its label, or else a third of the way up its range."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self.fixed: list[tuple[Hidden, Any]] = []
        self._chosen, self._cases = chosen, 1
        self._values: dict[tuple[str, ...], Sequence[Any]] = {}

    def odds(self, known: Records, solve: Callable[[Records, Values], list[Odds]]) -> list[Odds]:
        return solve(known, partial(self._values_of, known))

    def _values_of(self, known: Records, secret: Hidden) -> Sequence[Any] | Throughout:
        if (values := self._values.get(secret.key)) is not None:
            return values
        values = self._values[secret.key] = secret.possible
        if self._cases == 1 or self._cases * len(values) <= MOST_AT_A_GLANCE:
            self._cases *= len(values)
            return values
        named = {str(value): value for value in values}
        value = named.get(self._chosen.get(secret.label, ""), values[len(values) // 3])
        self.fixed.append((secret, value))
        self._values[secret.key] = [value]
        # A field goes into every case's records, or each would stop for it anew.
        return Throughout(value) if secret.key[0] in known.records else [value]


class Halt:
    """No value at all, so that solving stops at the first secret, which it has then `met`."""

    met: Hidden | None = None

    def __call__(self, secret: Hidden) -> Sequence[Any]:
        self.met = secret
        return ()


def any_one(secret: Hidden) -> Sequence[Any]:
    return secret.possible[:1]
