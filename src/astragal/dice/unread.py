"""A stand-in for a value, to learn whether a rule looks at it."""

from typing import NoReturn


class Unread:
    """Any use of it raises a `TypeError`."""

    def _raise(self, *_: object) -> NoReturn:
        raise TypeError

    __bool__ = __eq__ = __ne__ = __hash__ = __repr__ = __format__ = __getattr__ = _raise
    __class__ = property(_raise)
