"""Refusals. Each message is one sentence for a person, naming the cause and the fix."""

from collections.abc import Iterable

MOST_OFFERED = 60


class Refusal(ValueError):
    """Bad input, or something that the rules do not allow. Nothing was changed."""

    def __reduce__(self) -> tuple[object, ...]:
        # So that it can come back from another process, whatever its __init__ takes.
        return _rebuilt, (type(self), *self.args), self.__dict__


def _rebuilt(kind: type[Refusal], *arguments: object) -> Refusal:
    return kind.__new__(kind, *arguments)


class NotFound(Refusal):
    """No such game, action, record or question, as far as the asker may know."""


class BrokenGame(NotFound):
    """It is installed, but cannot be loaded."""


class Gone(NotFound):
    def __init__(self) -> None:
        super().__init__("Something that this needs has left the table; start it again.")


class NotAllowed(Refusal):
    """Another seat could do this."""


class Unavailable(Refusal):
    """The database cannot be used just now. If its connection was lost, the change may have been
    made all the same; the same request, sent again with its key, acts once."""


class TooFast(Refusal):
    """The same request would be taken after `wait` seconds."""

    def __init__(self, message: str, wait: int) -> None:
        super().__init__(message)
        self.wait = wait


class TooCostly(Refusal):
    """Exact odds would take too long."""


def quote(value: object) -> str:
    """Someone's input, fit to stand inside a one-line message."""
    if not (text := str(value)[:41]).isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def spelled(value: object) -> str:
    """An input's value as it is typed."""
    if isinstance(value, tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def listing(words: Iterable[str], last: str = "and") -> str:
    *head, tail = list(words) or ["nothing"]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def unknown(what: str, name: object, known: Iterable[str]) -> NotFound:
    """Refuse a name, offering the nearest right one or else a list of them."""
    from difflib import get_close_matches

    names = list(known)
    lowered = {known.lower(): known for known in names}
    if near := get_close_matches(str(name).lower()[:100], lowered, n=1, cutoff=0.7):
        fix = f"did you mean {lowered[near[0]]}?"
    else:
        if len(names) > MOST_OFFERED + 1:
            names[MOST_OFFERED:] = [f"one of {len(names) - MOST_OFFERED:,} others"]
        fix = f"choose {listing(names, 'or')}." if names else "there are none."
    return NotFound(f"There is no {what} {quote(name)}; {fix}")
