"""What the words after `roll` or `odds` mean: notation, or a game's roll and its inputs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from astragal import api
from astragal.errors import Refusal, quote

if TYPE_CHECKING:
    from astragal.analysis.core_rolls import CoreRoll
    from astragal.analysis.house_rules import HouseOf


def house_in(path: str | None) -> "HouseOf | None":
    """For --rules. The file is read once its game is known."""
    if path is None:
        return None
    from astragal.exchange.house_files import ruled_by

    return lambda game: ruled_by(path, game, {})


def read_subject(arguments: Sequence[str], rules: str | None = None) -> "str | CoreRoll":
    # "d6 fire" in quotes is a die and a comment, but as two arguments it is a mistyped roll.
    what, inputs = api.take_inputs(arguments)
    return api.subject(what, inputs, comments=len(arguments[0].split()) > 1, house=house_in(rules))


def refuse_spaced_faces(arguments: Sequence[str], dice: str | None) -> None:
    """In `2d6 --dice 6 5` the shell hands the 5 to the notation."""
    if dice and "#" not in "".join(arguments) and len(arguments) > 1:
        before, last = arguments[-2:]
        if re.fullmatch(r"\d[\d,]*", last) and re.search(r"(\d,?|d[f%])$", before, re.IGNORECASE):
            raise Refusal(
                f"{quote(last)} stands alone; if it is a face, join the faces with commas "
                "and no spaces, as in --dice 6,5,1."
            )
