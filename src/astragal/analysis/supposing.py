"""Which values of a secret to work out the odds for, where not all of them are worth the wait."""

from collections.abc import Mapping, Sequence
from typing import Any

from astragal.rules.secrets import Hidden

MOST_AT_A_GLANCE = 24


class Glance:
    """Every value of the first secret. Once there would be too many cases, each further secret is
    `fixed`: at the value `chosen` under its label, or else a third of the way up its range."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self.fixed: list[tuple[Hidden, Any]] = []
        self._chosen, self._cases = chosen, 1
        self._values: dict[tuple[str, ...], Sequence[Any]] = {}

    def __call__(self, secret: Hidden) -> Sequence[Any]:
        if secret.key not in self._values:
            values = secret.possible
            if self._cases > 1 and self._cases * len(values) > MOST_AT_A_GLANCE:
                named = {str(value): value for value in values}
                values = [named.get(self._chosen.get(secret.label, ""), values[len(values) // 3])]
                self.fixed.append((secret, values[0]))
            self._cases *= len(values)
            self._values[secret.key] = values
        return self._values[secret.key]


class Halt:
    """No value at all, so that solving stops at the first secret, which it has then `met`."""

    met: Hidden | None = None

    def __call__(self, secret: Hidden) -> Sequence[Any]:
        self.met = secret
        return ()


def any_one(secret: Hidden) -> Sequence[Any]:
    return secret.possible[:1]
