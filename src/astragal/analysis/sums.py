"""The odds of a `Sum` as a whole: from its last opening back to its first, for every fall of the
dice at once.

What follows from a fall is one whole number, with a field for each outcome's weight and their
worth above them all. So adding mixes distributions, and with the fields filled in they compare by
worth.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import mul

from astragal.dice.pools import afford, throws
from astragal.dice.weights import Dist, jointly
from astragal.rules.actions import Action, Outcome
from astragal.rules.sums import Say, Sum


def unswayed(roll: Sum) -> Dist[Outcome]:
    modifier = roll.modifier
    return jointly(lambda faces: roll.read(sum(faces) + modifier), [throws(roll.die, roll.dice)])


def swayed(roll: Sum, says: Sequence[Say], action: Action) -> Dist[Outcome]:
    """With each seat doing best by what it wants. A tie goes to passing, then the earlier sway."""
    return _Weighing(roll, [say for say in says if say.wants != "either"], action).odds()


class _Weighing:
    def __init__(self, roll: Sum, says: list[Say], action: Action) -> None:
        self._roll, self._says, self._action = roll, says, action
        self._falls = falls = throws(roll.die, roll.dice)
        self._totals = list(map(sum, falls.weights))
        # Enough that the mean over any reroll is a whole number.
        rerolled = sum([max([sway.dice for sway in say.sways], default=0) for say in says])
        self._certain: int = roll.die.sides**rerolled
        self._width = (self._certain * falls.total).bit_length()
        self._top = self._width * len(action.outcomes)
        self._kinds_from = [frozenset[str]()]
        for say in reversed(says):
            self._kinds_from.insert(0, self._kinds_from[0].union([s.kind for s in say.sways]))
        self._outcomes: dict[Outcome, int] = {}
        self._ends: dict[int, int] = {}
        self._known: dict[tuple[int, frozenset[str], int], list[int]] = {}
        self._rerolls: dict[int, tuple[list[list[int]], list[list[int]]]] = {}

    def odds(self) -> Dist[Outcome]:
        each = self._from(0, frozenset(), self._roll.modifier)
        mixed, field = sum(map(mul, each, self._falls.weights.values())), (1 << self._width) - 1
        weights = {outcome: mixed >> at & field for outcome, at in self._outcomes.items()}
        total = self._certain * self._falls.total
        return Dist({outcome: weight for outcome, weight in weights.items() if weight}, total)

    def _end(self, total: int) -> int:
        outcome = self._roll.read(total)
        at = self._outcomes.setdefault(outcome, len(self._outcomes) * self._width)
        worth = self._action.outcome(outcome.key).worth
        self._ends[total] = self._certain * ((worth << self._top) + (1 << at))
        return self._ends[total]

    def _from(self, turn: int, used: frozenset[str], added: int) -> list[int]:
        """What follows from each fall, with this say and the later ones still to come."""
        used &= self._kinds_from[turn]
        if (best := self._known.get((turn, used, added))) is not None:
            return best
        afford(len(self._known) * len(self._totals), "This roll")
        if turn == len(self._says):
            known = self._ends.get
            best = [known(total + added) or self._end(total + added) for total in self._totals]
        else:
            say, weights = self._says[turn], (1 << self._top) - 1
            best = self._from(turn + 1, used, added)
            for sway in say.sways:
                if sway.kind in used:
                    continue
                after = self._from(turn + 1, used | {sway.kind}, added + sway.amount)
                for option in self._rerolling(sway.dice, after) if sway.dice else [after]:
                    pairs = zip(best, option)  # noqa: B905 (strict takes longer than this)
                    if say.wants == "failure":
                        best = [new if new | weights < old else old for old, new in pairs]
                    else:
                        best = [new if new > old | weights else old for old, new in pairs]
        self._known[turn, used, added] = best
        return best

    def _rerolling(self, dice: int, after: list[int]) -> Iterator[list[int]]:
        """For each pick of so many dice, lowest first, what follows from each fall."""
        new = throws(self._roll.die, dice)
        if dice not in self._rerolls:
            self._rerolls[dice] = self._ways_to_reroll(dice)
        lands, picks = self._rerolls[dice]
        weights, follows = new.weights.values(), after.__getitem__
        means = [sum(map(mul, weights, map(follows, falls))) // new.total for falls in lands]
        return (list(map(means.__getitem__, kept)) for kept in picks)

    def _ways_to_reroll(self, dice: int) -> tuple[list[list[int]], list[list[int]]]:
        """The falls that each set of kept dice can land on; and for each pick, the set that each
        fall keeps. Both by their places."""
        die, keep = self._roll.die, self._roll.dice - dice
        falls = {faces: place for place, faces in enumerate(self._falls.weights)}
        kept = {faces: place for place, faces in enumerate(throws(die, keep).weights)}
        new = throws(die, dice).weights
        afford(len(kept) * len(new), "This roll")
        lands = [[falls[tuple(sorted(old + faces))] for faces in new] for old in kept]
        by_fall = [map(kept.__getitem__, combinations(faces, keep)) for faces in falls]
        return lands, list(map(list, zip(*by_fall, strict=True)))[::-1]
