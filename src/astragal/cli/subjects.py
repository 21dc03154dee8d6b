"""What the words after `roll` or `odds` mean: notation, or a game's roll and its inputs."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from astragal import api
from astragal.errors import Refusal, quote

if TYPE_CHECKING:
    from astragal.analysis.core_rolls import CoreRoll


def read_subject(arguments: Sequence[str]) -> "str | CoreRoll":
    # "d6 fire" in quotes is a die and a comment, but as two arguments it is a mistyped roll.
    return api.subject(*take_inputs(arguments), comments=len(arguments[0].split()) > 1)


def take_inputs(arguments: Sequence[str]) -> tuple[str, dict[str, object]]:
    """What is left once each key=value has been taken out, and those."""
    text = " ".join(arguments)
    words = text.split()
    if not words:
        raise Refusal(
            "There is nothing to roll; give dice such as 2d6+1, or a roll such as d6 check pool=3."
        )
    inputs: dict[str, object] = {}
    for word in filter(_is_input, takewhile(lambda word: word[0] not in "#[", words)):
        key, _, value = word.partition("=")
        if key in inputs:
            raise Refusal(f"The input {quote(key)} is given twice; keep one.")
        if not value:
            raise Refusal(f"{quote(word)} has no value; write one after the =, with no spaces.")
        inputs[key] = value
    if inputs:
        text = " ".join(word for word in words if not _is_input(word))
    return text, inputs


def refuse_spaced_faces(arguments: Sequence[str], dice: str | None) -> None:
    """In `2d6 --dice 6 5` the shell hands the 5 to the notation."""
    if dice and "#" not in "".join(arguments) and len(arguments) > 1:
        before, last = arguments[-2:]
        if re.fullmatch(r"\d[\d,]*", last) and re.search(r"(\d,?|d[f%])$", before, re.IGNORECASE):
            raise Refusal(
                f"{quote(last)} stands alone; if it is a face, join the faces with commas "
                "and no spaces, as in --dice 6,5,1."
            )


def _is_input(word: str) -> bool:
    """As `pool=3` is, while `dF=1` and `d20>=10` are comparisons."""
    return "=" in word and re.match(r"(?!d[\df])[a-z][\w.]*=", word, re.IGNORECASE) is not None
