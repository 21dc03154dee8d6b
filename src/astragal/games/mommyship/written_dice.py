"""Dice as a sheet or a table writes them, such as 2d10+3."""

import re
from functools import lru_cache

from astragal.rules import Refusal, quote

_DICE = re.compile(r"(\d{0,2})d(5|10|20|100)([-+]\d{1,3})?|\+?(\d{1,3})", re.ASCII)


@lru_cache(maxsize=256)
def read_dice(text: str) -> tuple[int, int, int]:
    """The count, the sides and what is added."""
    found = _DICE.fullmatch(text.replace(" ", "").replace("−", "-").lower())
    if not found or not int(found[1] or 1):
        raise Refusal(
            f"{quote(text)} cannot be rolled; write a number, or d5s, d10s, d20s or d100s, "
            "as in 2d10+3."
        )
    count = int(found[1] or 1) if found[2] else 0
    return count, int(found[2] or 0), int(found[3] or found[4] or 0)


def most_of(dice: str) -> int:
    """A d100 reads 0 to 99."""
    count, sides, plus = read_dice(dice)
    return plus + count * (sides - (sides == 100))


def check_dice(*texts: str) -> None:
    """A blank stands for no roll."""
    for text in filter(None, texts):
        read_dice(text)
