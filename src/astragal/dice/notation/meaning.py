"""What operators and modifiers mean, and the limits. Parsing, rolling and odds all ask here."""

import operator
from collections.abc import Callable

from astragal.dice.notation.tree import NotationError
from astragal.errors import quote

MAX_LENGTH = 1_000
MAX_DICE = 10_000
MAX_NESTING = 50

KEEPS = frozenset({"kh", "kl", "dh", "dl"})
CLAMPS = frozenset({"min", "max"})
REROLLS = frozenset({"ro", "rr"})
ADDS_DICE = frozenset({"!", "xo"})
REPEATS = frozenset({"rr", "!", "!!"})

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    **COMPARISONS,
}


def ends(sides: int, fudge: bool) -> tuple[int, int]:
    """A die's lowest and highest face."""
    return (-1, 1) if fudge else (1, sides)


def how_many_stay(kind: str, amount: int, size: int) -> int:
    """How many of `size` dice a keep or a drop leaves."""
    named = amount if amount < size else size
    return named if kind[0] == "k" else size - named


def highest_stay(kind: str) -> bool:
    return kind in ("kh", "dl")


def check_dice(count: int, sides: int, where: str) -> None:
    if count < 0:
        raise NotationError(f"{where} can ask for fewer than no dice; make its count 0 or more.")
    if sides < 1:
        raise NotationError(f"{where} can ask for a die with no sides; give it 1 or more.")
    if count > MAX_DICE:
        raise too_many_dice(where)


def check_keep(amount: int, where: str) -> None:
    if amount < 0:
        raise NotationError(f"{where} can keep or drop {quote(amount)}; make that 0 or more.")


def check_ends(kind: str, comparison: str, target: int, low: int, high: int, where: str) -> None:
    """Refuse a repeating modifier that no face from `low` to `high` would stop."""
    matches = COMPARISONS[comparison]
    if kind in REPEATS and matches(low, target) and matches(high, target):
        verb, once = ("reroll", "ro") if kind == "rr" else ("explode", "xo")
        raise NotationError(
            f"{where} can {verb} on every face and never stop; "
            f"leave a face out, or use {once} to {verb} once."
        )


def too_many_dice(where: str) -> NotationError:
    return NotationError(f"{where} takes the roll past {MAX_DICE:,} dice; roll fewer.")


def division_by_zero(column: int) -> NotationError:
    return NotationError(
        f"The division at character {column} can be by zero; divide by something that is never 0."
    )
