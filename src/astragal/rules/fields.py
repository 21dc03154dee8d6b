"""Labelled fields, and the values that records are made of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress
from operator import is_not
from types import MethodType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Literal,
    Self,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

from msgspec import Struct
from msgspec.structs import astuple, force_setattr, replace

from astragal.errors import Refusal, listing

LARGEST = 1_000_000_000
LONGEST, MOST_ITEMS = 4000, 200
L = TypeVar("L", bound="Labelled")
_ANNOTATED: type = type(Annotated[int, ""])


@dataclass(frozen=True)
class Field:
    """Marks a field, in `Annotated`, as one that the story reports and people can correct.

    `low` and `high` are numbers, or name an attribute of the record. `worse` is the direction
    of change that is bad news. A list of words with `choices` is corrected by ticking them; a
    list of `Item`s can be added to unless it is `closed`. `rule` is the id behind a ruling.
    Text is `long`, or holds `dice` or a number, or else is a line.
    A `quiet` field's changes go unreported, and `words` writes a value for people. `off`
    reports a switch that is turned off. `full` names the field that this one equals when new,
    where `high` does not.
    """

    label: str
    low: int | str | None = None
    high: int | str | None = None
    choices: Mapping[str, str] | None = None
    worse: Literal["up", "down"] | None = None
    seen_by: Literal["everyone", "player", "gm", "all_but_player"] = "everyone"
    rule: str = ""
    long: bool = False
    dice: bool = False
    quiet: bool = False
    closed: bool = False
    off: str = ""
    words: Callable[[Any], str] | None = None
    full: str = ""

    def longest(self, name: str) -> int:
        """In characters, for a field of that name."""
        return 80 if name == "name" else LONGEST if self.long else 500


class Labelled(
    Struct, frozen=True, kw_only=True, cache_hash=True, forbid_unknown_fields=True, gc=False
):
    """Immutable, so in no cycle: the garbage collector is spared them all."""

    def bounds(self, field: str) -> tuple[int | None, int | None]:
        declared = fields_of(type(self))[field]
        low, high = declared.low, declared.high
        return (
            getattr(self, low) if isinstance(low, str) else low,
            getattr(self, high) if isinstance(high, str) else high,
        )

    if TYPE_CHECKING:

        def having(self, **values: Any) -> Self: ...

    else:
        having = property(partial(MethodType, replace))  # as a method, at half the cost of one

    def plus(self, **amounts: int) -> Self:
        """Add to tracks, stopping at their ends."""
        return added(self, amounts)

    def check(self) -> None:
        """Refuse a track past its end, or a word that is not a choice."""
        for name, field in fields_of(type(self)).items():
            value = getattr(self, name)
            low, high = self.bounds(name)
            if low is not None and value < low:
                raise Refusal(f"{field.label} cannot be {value}; it goes no lower than {low}.")
            if high is not None and value > high:
                raise Refusal(f"{field.label} cannot be {value}; it goes no higher than {high}.")
            for each in value if isinstance(value, tuple) else (value,):
                if isinstance(each, Part):
                    each.check()
                elif field.choices and each not in field.choices:
                    raise Refusal(f"{field.label} must be {listing(field.choices, 'or')}.")


def added(value: L, amounts: Mapping[str, int]) -> L:
    """For `plus`. Filling in a copy is quicker than passing keywords on."""
    fields, after = fields_of(type(value)), replace(value)
    for name in amounts:
        field, total = fields[name], getattr(value, name) + amounts[name]
        low, high = field.low, field.high
        if type(high) is str:
            high = getattr(value, high)
        if high is not None and total > high:
            total = high
        if type(low) is str:
            low = getattr(value, low)
        force_setattr(after, name, low if low is not None and total < low else total)
    return after


class Part(Labelled, frozen=True, kw_only=True, omit_defaults=True):
    """A value inside a record. Its `str` is what the story calls it."""


class Item(Part, frozen=True, kw_only=True):
    """One of a list, such as a weapon. Items are corrected, reported and undone one by one.
    Give every field a default, so that a table can add its own."""

    name: Annotated[str, Field("Name")] = ""
    id: str = ""

    importable: ClassVar[bool] = True
    """Whether a list of them can be imported. What only play gives, such as a scar, cannot."""

    @property
    def key(self) -> str:
        return self.id or self.name

    @property
    def reported(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name


def _hints(kind: type) -> dict[str, Any]:
    """`get_type_hints` is slow, and only annotations in quotes need it."""
    hints: dict[str, Any] = {}
    for each in kind.__mro__[::-1]:
        hints |= getattr(each, "__annotations__", {})
    if str in map(type, hints.values()):
        return get_type_hints(kind, include_extras=True)
    return hints


@cache
def fields_of(kind: type[Labelled]) -> dict[str, Field]:
    return {
        name: note
        for name, hint in _hints(kind).items()
        if type(hint) is _ANNOTATED
        for note in vars(hint)["__metadata__"]
        if isinstance(note, Field)
    }


@cache
def item_kinds(kind: type[Labelled]) -> dict[str, type[Item]]:
    """The fields that are lists of items."""
    return {
        name: inner
        for name, hint in get_type_hints(kind).items()
        if get_origin(hint) is tuple
        for inner in get_args(hint)[:1]
        if isinstance(inner, type) and issubclass(inner, Item)
    }


def replaced(before: Labelled, after: Labelled) -> set[str]:
    """The fields that may differ, found without comparing a value, which a secret forbids."""
    return set(compress(after.__struct_fields__, map(is_not, astuple(before), astuple(after))))


def differences(before: Labelled, after: Labelled) -> Iterator[str]:
    """The names of the fields that differ."""
    for name in after.__struct_fields__:
        old, new = getattr(before, name), getattr(after, name)
        if old is not new and old != new:
            yield name
