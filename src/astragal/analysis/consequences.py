"""What an action leaves behind: each record's possible versions, and the spread of each track."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from astragal.analysis.branching import BEYOND
from astragal.analysis.odds import Odds
from astragal.analysis.solver import UNKNOWN
from astragal.caching import cached_property
from astragal.rules.actions import Outcome
from astragal.rules.fields import Field, fields_of, replaced
from astragal.rules.records import Record
from astragal.rules.secrets import Dealt

Track = tuple[str, str]
"""A record's id, and one of its fields that holds a number."""

fraction: Callable[[int, int], Fraction] = lru_cache(maxsize=4096)(Fraction)
"""The same few come up in every case, and one object compares with itself at no cost."""


class Shift(Struct):
    """The weight of each number that a track can end at, but for the one that it is at."""

    record: Record
    field: Field
    before: int
    after: dict[int, int]
    gain: int = 0
    """The sum of each move times its weight."""


class Consequences:
    """Weights are out of `total`, of which `lost` lies beyond a loop's cut-off. An action has far
    fewer versions of each record than it has ends, so all else is worked out from those."""

    def __init__(self, odds: Odds) -> None:
        self.total, self.lost = odds.ends.total, odds.ends.weights.get(BEYOND, 0)
        self.dealt: dict[tuple[str, str], dict[int, int]] = {}
        self.flags: dict[str, int] = {}
        flags, start = self.flags, dict[str, Record]()
        changes: dict[tuple[str, Record | None], int] = {}
        for end, weight in odds.ends.weights.items():
            if end is BEYOND:
                continue
            world = end.world
            dealt: dict[tuple[str, str], int] = {}
            for flag in world.flags:
                if isinstance(flag, Dealt):
                    dealt[flag.to] = dealt.get(flag.to, 0) + flag.amount
                else:
                    flags[flag] = flags.get(flag, 0) + weight
            for to, amount in dealt.items():
                amounts = self.dealt.setdefault(to, {})
                amounts[amount] = amounts.get(amount, 0) + weight
            start = world.start
            for change in world.changed:
                changes[change] = changes.get(change, 0) + weight
        self.versions = {
            (start[id], after): weight
            for (id, after), weight in changes.items()
            if after is not None and id in start
        }
        self.complete = not flags.pop(UNKNOWN, 0)

    @cached_property
    def shifts(self) -> dict[Track, Shift]:
        shifts: dict[Track, Shift] = {}
        for (before, after), weight in self.versions.items():
            for name, field, old, new in _moved(before, after):
                if (shift := shifts.get((before.id, name))) is None:
                    shift = shifts[before.id, name] = Shift(before, field, old, {})
                shift.after[new] = shift.after.get(new, 0) + weight
                shift.gain += (new - old) * weight
        return shifts

    @property
    def beyond(self) -> Fraction:
        return fraction(self.lost, self.total)

    def costs(self, payers: Collection[str]) -> dict[Track, Fraction]:
        """How far each of these characters' tracks moves the bad way, on average."""
        return {
            track: fraction(shift.gain if shift.field.worse == "up" else -shift.gain, self.total)
            for track, shift in self.shifts.items()
            if shift.field.worse and shift.record.owner in payers
        }


def outcome_weights(odds: Odds) -> dict[Outcome, int]:
    """In the order declared. Whole numbers add many times faster than fractions."""
    weights: dict[object, int] = {}
    for end, weight in odds.ends.weights.items():
        if end is not BEYOND:
            weights[end.result] = weights.get(end.result, 0) + weight
    return {o: weights[o.key] for o in odds.action.outcomes if o.key in weights}


def follow(every: Sequence[Odds]) -> list[Consequences]:
    """Cases that end alike, as many values of a secret do, share one object."""
    if len(every) == 1 or any(BEYOND in odds.ends.weights for odds in every):
        return list(map(Consequences, every))
    found: dict[object, Consequences] = {}
    keys = [frozenset(odds.ends.weights.items()) for odds in every]
    return [
        found.get(key) or found.setdefault(key, Consequences(odds))
        for key, odds in zip(keys, every, strict=True)
    ]


@lru_cache(maxsize=2048)
def _moved(before: Record, after: Record) -> list[tuple[str, Field, int, int]]:
    fields, moved = fields_of(type(after)), []
    for name in replaced(before, after) & fields.keys():
        old, new, field = getattr(before, name), getattr(after, name), fields[name]
        if type(old) is type(new) is int and old != new and not (field.quiet or field.choices):
            moved.append((name, field, old, new))
    return moved
