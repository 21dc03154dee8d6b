"""Stand-ins for values, to learn how closely a rule looks at them."""

from typing import NoReturn


class Unread:
    """Any use of it raises a `TypeError`."""

    def _raise(self, *_: object) -> NoReturn:
        raise TypeError

    __bool__ = __eq__ = __ne__ = __hash__ = __repr__ = __format__ = __getattr__ = _raise
    __class__ = property(_raise)


class Between(Unread):
    """Any number from `low` to `high`. It can be compared where they all compare alike."""

    def __init__(self, low: int, high: int) -> None:
        self._low, self._high = low, high

    def __ge__(self, other: int) -> bool:
        return self._low >= other or (self._high >= other and self._raise())

    def __gt__(self, other: int) -> bool:
        return self._low > other or (self._high > other and self._raise())

    def __le__(self, other: int) -> bool:
        return not self > other

    def __lt__(self, other: int) -> bool:
        return not self >= other
