"""Dice notation such as `4d6kh3+2`: read it, roll it or work out its exact odds."""

from astragal.dice.notation.odds import distribution
from astragal.dice.notation.parser import parse
from astragal.dice.notation.results import Roll
from astragal.dice.notation.rolling import roll, roller
from astragal.dice.notation.tree import Expression, NotationError

__all__ = ["Expression", "NotationError", "Roll", "distribution", "parse", "roll", "roller"]
