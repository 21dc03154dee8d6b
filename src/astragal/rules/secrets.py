"""What a seat knows: the records that it may see, with a blank for each field that it may not."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from msgspec.structs import replace

from astragal.rules.actions import Action
from astragal.rules.audience import EVERYONE, GM, Viewer
from astragal.rules.fields import fields_of
from astragal.rules.records import Character, Record, guarded
from astragal.rules.trail import Answered, Mark, Read, Rolled, Run

if TYPE_CHECKING:
    from astragal.rules.context import Context

R = TypeVar("R", bound=Record)
C = TypeVar("C", bound=Character)


class Hidden:
    """Stands in for a secret, and holds nothing of it. It prints as "?", sums with it are as
    secret as it is, and anything that would have to know its value raises `Concealed`."""

    __slots__ = ("key", "label", "possible")

    def __init__(self, key: tuple[str, ...], label: str, possible: Sequence[Any] = ()) -> None:
        self.key, self.label, self.possible = key, label, possible

    def __format__(self, _: str) -> str:
        return "?"

    def __repr__(self) -> str:
        return "?"

    def __eq__(self, other: object) -> bool:
        return self is other or self._needed()

    def _needed(self, *_: object) -> NoReturn:
        raise Concealed(self)

    def _derived(self, *_: object) -> "Hidden":
        return Hidden(self.key, self.label, self.possible)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self._needed()

    # Records that hold it must stay hashable, so `mapping.get(secret)` is a silent miss.
    # Rules index with [], and analysis takes that KeyError to mean that it was needed.
    __hash__ = object.__hash__

    __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __index__ = __int__ = _needed
    __iter__ = __len__ = __contains__ = __getitem__ = _needed
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _derived
    __floordiv__ = __rfloordiv__ = __mod__ = __pow__ = __neg__ = __abs__ = _derived
    __truediv__ = __rtruediv__ = __rmod__ = __rpow__ = __pos__ = _derived
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _derived
    __float__ = __round__ = __divmod__ = __rdivmod__ = _needed


class Concealed(Exception):
    def __init__(self, secret: Hidden) -> None:
        self.secret = secret


def is_secret(value: object) -> bool:
    """True only in odds and advice, for a seat that may not know it."""
    return isinstance(value, Hidden)


def reveal(ctx: "Context", who: C, *fields: str) -> C:
    """Everyone knows these of a foe's fields from now on. Gives them as they now are."""
    return ctx.change(who, lambda now: now.revealing(*fields))


def bring_in(ctx: "Context", who: C) -> C:
    """Create a character. Of one who is hidden, only the GM is told."""
    if who.hidden:
        ctx.tell(f"{who.name} waits out of sight.", audience=GM)
    else:
        ctx.tell(f"{who.name} enters the story.")
    return ctx.create(who)


class Dealt(str):
    """A flag for damage to a secret track, which odds give the spread of. Equal blows to one
    character in one action count once, as all flags do."""

    to: tuple[str, str]
    amount: int


def flag_damage(ctx: "Context", who: Character, track: str, amount: int) -> None:
    """Call it before reading the track. One that a seat can see needs no flag."""
    if is_secret(getattr(who, track, None)) and amount > 0:
        dealt = Dealt(f"{amount} damage to {who.id}")
        dealt.to, dealt.amount = (who.id, f"Damage to {who.name}"), amount
        ctx.flag(dealt)


def mask(record: R, viewer: Viewer) -> R:
    masked: R = _masked(record, viewer)
    return masked


@lru_cache(maxsize=2048)
def _masked(record: Record, viewer: Viewer) -> Any:
    blanks = {
        name: _blank(record, name)
        for name in guarded(record)
        if (audience := record.audience_of(name)) is not EVERYONE and not audience.admits(viewer)
    }
    return replace(record, **blanks) if blanks else record


def _blank(record: Record, name: str) -> Hidden:
    field = fields_of(type(record)).get(name)
    if field is None:
        return _one_blank((record.id, name), name, ())
    possible: range | tuple[object, ...] = ()
    if isinstance(field.low, int) and isinstance(field.high, int):
        possible = range(field.low, field.high + 1)
    elif isinstance(getattr(record, name), bool):
        possible = (False, True)
    elif field.choices and isinstance(getattr(record, name), str):
        possible = tuple(field.choices)
    return _one_blank((record.id, name), field.label, possible)


_one_blank = lru_cache(maxsize=16_384)(Hidden)
"""So that records which look the same to a seat are equal, whatever their secrets are."""


def known(records: Iterable[Record], viewer: Viewer) -> dict[str, Record]:
    return {record.id: mask(record, viewer) for record in records if record.shows(viewer)}


def mask_run(run: Run, action: Action, viewer: Viewer) -> Run:
    """A paused action as one seat knows it."""
    inputs: dict[str, Any] = dict(run.inputs)
    for name in inputs:
        declared = action.parameters[name].input
        if not declared.audience.admits(viewer):
            inputs[name] = Hidden(("input", name), declared.label, declared.possible())
    trail = _with_hindsight([_mask_mark(mark, viewer) for mark in run.trail])
    asked = tuple(replace(asked, key=None) for asked in run.asked)
    return replace(run, inputs=inputs, trail=trail, asked=asked)


def _with_hindsight(trail: list[Mark]) -> tuple[Mark, ...]:
    """A field that the action went on to reveal is taken to have had that value all along."""
    learnt: dict[str, dict[str, object]] = {}

    def knowing(record: Record) -> Record:
        if not isinstance(record, Character):
            return record
        shown = learnt.setdefault(record.id, {})
        shown |= {name: getattr(record, name) for name in record.revealed}
        return replace(record, **shown) if len(shown) > len(record.revealed) else record

    backwards = [
        replace(mark, records=tuple(map(knowing, mark.records))) if isinstance(mark, Read) else mark
        for mark in reversed(trail)
    ]
    return tuple(reversed(backwards))


def _mask_mark(mark: Mark, viewer: Viewer) -> Mark:
    if isinstance(mark, Read):
        return replace(mark, records=tuple(known(mark.records, viewer).values()))
    if isinstance(mark, Rolled) and not mark.audience.admits(viewer):
        return replace(mark, faces=Hidden(("roll", mark.what), "a secret roll"))
    if isinstance(mark, Answered) and not mark.audience.admits(viewer):
        return replace(mark, key=Hidden(("answer", mark.what), "a secret answer"))
    return mark
