"""The facts that the log holds: what began, what was told, answered and changed."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.stored import AnyRecord

Tone = Literal["", "good", "mixed", "bad"]
OutcomeKey = str | int


class Fact(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Modifier(Fact, frozen=True):
    """One source of a bonus or penalty. `shown` stands in for an amount that is not a sum,
    such as [+]. One that a cap removed is `dropped`, and its note says why."""

    source: str
    amount: int = 0
    note: str = ""
    dropped: bool = False
    shown: str = ""

    def __str__(self) -> str:
        words = f"{self.source} {self.shown or signed(self.amount)}"
        return f"{words} ({self.note})" if self.dropped else words


class Face(Fact, frozen=True):
    """One die as it lies on the table."""

    sides: int
    face: int
    look: str = ""
    caption: str = ""
    lit: bool = False
    dropped: bool = False

    def __str__(self) -> str:
        face = f"{self.face:02}" if self.sides == 100 else str(self.face)
        return face if self.look in ("", "fudge") else f"{self.look}:{face}"


class Happening(Fact, frozen=True, kw_only=True):
    cause: str = ""
    """The earlier action that this follows from, if any, and is undone with."""
    whose: str = ""
    """Within a child action, its actor."""


class Begun(Happening, tag="begun", frozen=True):
    action: str
    label: str
    actor: str = ""
    actor_name: str = ""
    audience: Audience = EVERYONE


class Declared(Happening, tag="declared", frozen=True):
    title: str
    summary: str = ""
    dice: str = ""
    modifiers: tuple[Modifier, ...] = ()
    audience: Audience = EVERYONE
    by: str | None = None
    """Set in a child action, to its actor's name."""


class Line(Happening, tag="line", frozen=True):
    text: str = ""
    headline: str = ""
    dice: tuple[Face, ...] = ()
    tone: Tone = ""
    rule: str = ""
    audience: Audience = EVERYONE


class Change(Happening, tag="change", frozen=True):
    before: AnyRecord | None = None
    after: AnyRecord | None = None

    @property
    def id(self) -> str:
        record = self.after or self.before
        assert record is not None
        return record.id


class Answer(Happening, tag="answer", frozen=True):
    question: str
    to: tuple[str, ...]
    key: str | int | tuple[str | int, ...]
    audience: Audience = EVERYONE


class Settled(Happening, tag="settled", frozen=True):
    outcome: OutcomeKey
    audience: Audience = EVERYONE


Event = Begun | Declared | Line | Change | Answer | Settled


def signed(amount: int) -> str:
    """A modifier as players write it: +1, +0, −2."""
    return f"{amount:+}".replace("-", "−")


def total_of(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.amount for modifier in modifiers if not modifier.dropped)
