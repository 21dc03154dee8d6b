"""A duration that was not rolled. Each of its results would be a branch of its own, though odds
show what an action leaves behind without how long it lasts."""

from typing import NoReturn


class Timed(BaseException):
    """How long it lasts turns out to matter, so it has to be rolled after all."""


def _matters(*_: object) -> NoReturn:
    raise Timed


class _SomeTime:
    """When it ends. It equals only itself, so that records which hold it can be compared."""

    __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __index__ = __neg__ = _matters
    __add__ = __sub__ = __mul__ = __floordiv__ = __mod__ = __divmod__ = _matters
    __radd__ = __rsub__ = __rmul__ = __rfloordiv__ = __rmod__ = __rdivmod__ = _matters


class _AWhile(_SomeTime):
    def __mul__(self, _: int) -> "_AWhile":  # type: ignore[override]
        return self

    def __radd__(self, _: int) -> _SomeTime:  # type: ignore[override]
        return _SOME_TIME

    __eq__ = _matters
    __hash__ = object.__hash__


_SOME_TIME, A_WHILE = _SomeTime(), _AWhile()
