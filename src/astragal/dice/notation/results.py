"""What a roll leaves behind.

These classes have no `__init__`, because calling one takes longer than rolling a die.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from astragal.dice.notation.formatting import describe
from astragal.dice.notation.meaning import MAX_DICE, ends, too_many_dice
from astragal.dice.notation.tree import Dice, Expression, Node
from astragal.dice.sources import Source


class Die:
    """`face` is how it fell and `value` what it is worth after clamping and compounding.

    A die rolled by `!!` is one of the `extras` of the die that it was added to. It is worth 0
    itself, and is kept for as long as that die is.
    """

    __slots__ = ("exploded", "extras", "face", "fudge", "kept", "sides", "value")

    sides: int
    face: int
    value: int
    fudge: bool
    kept: bool
    exploded: bool
    extras: tuple[Die, ...]

    def __repr__(self) -> str:
        size = "F" if self.fudge else self.sides
        return f"<d{size} face={self.face} value={self.value} kept={self.kept}>"


class Tray:
    """Where one roll's dice land: all of them in the order rolled, and those of each term.

    `dropped` holds the members that groups let go.
    """

    __slots__ = ("dice", "dropped", "source", "terms")

    source: Source
    dice: list[Die]
    terms: dict[Dice, list[Die]]
    dropped: tuple[Node, ...]

    def throw(self, term: Dice, count: int, sides: int) -> list[Die]:
        if len(self.dice) + count > MAX_DICE:
            raise too_many_dice(term.where)
        source, fudge = self.source, term.fudge
        low, high = ends(sides, fudge)
        thrown = []
        while count:
            die = Die()
            die.face = die.value = source.face(low, high)
            die.sides = sides
            die.fudge = fudge
            die.kept = True
            die.exploded = False
            die.extras = ()
            thrown.append(die)
            count -= 1
        self.dice += thrown
        return thrown


class Roll:
    """A total, and every die behind it in the order rolled."""

    __slots__ = ("_dropped", "_expression", "_terms", "dice", "total")

    total: int
    dice: Sequence[Die]
    _expression: Expression
    _terms: dict[Dice, list[Die]]
    _dropped: tuple[Node, ...]

    @property
    def notation(self) -> str:
        return self._expression.notation

    @property
    def comment(self) -> str:
        return self._expression.comment

    @property
    def breakdown(self) -> str:
        """The notation with each term's dice after it: `4d6kh3 (6, 5, ~1~, 3) + 2`."""
        return describe(self._expression.root, self._terms, self._dropped)

    def __repr__(self) -> str:
        return f"<Roll {self.breakdown} = {self.total}>"


def recording(expression: Expression, total: Callable[[Tray], int]) -> Callable[[Source], Roll]:
    """A function that works out `total` on an empty tray, and gives all that happened."""

    def rolled(source: Source) -> Roll:
        tray, roll = Tray(), Roll()
        tray.source = source
        tray.dice = roll.dice = []
        tray.terms = roll._terms = {}
        tray.dropped = ()
        roll.total = total(tray)
        roll._dropped = tray.dropped
        roll._expression = expression
        return roll

    return rolled
