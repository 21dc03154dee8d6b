"""What `roll` and `odds` do, once their flags have been read."""

import sys
from collections.abc import Sequence

from astragal import api
from astragal.cli.streams import print_json
from astragal.cli.subjects import read_subject
from astragal.dice.sources import read_faces


def run_roll(
    words: Sequence[str],
    as_json: bool,
    dice: str | None = None,
    seed: int | None = None,
    rules: str | None = None,
) -> None:
    what = read_subject(words, rules)
    result = api.roll_subject(what, None if dice is None else read_faces(dice), seed)
    print_any_size_of_number()
    if as_json:
        from astragal.cli.as_json import roll_json

        print_json(roll_json(result))
    else:
        from astragal.cli.show_rolls import show_roll

        show_roll(what, result)


def run_odds(
    words: Sequence[str], as_json: bool, depth: int | None = None, rules: str | None = None
) -> None:
    what = read_subject(words, rules)
    chances = api.odds_of_subject(what, depth)
    print_any_size_of_number()
    if as_json:
        print_json({"odds": {str(key): str(chance) for key, chance in chances.items()}})
    else:
        from astragal.cli.show_odds import show_outcomes, show_totals

        if isinstance(what, str):
            show_totals(what, chances)
        else:
            show_outcomes(what, chances)


def print_any_size_of_number() -> None:
    """Python stops at 4,300 digits, which an exact fraction can pass."""
    sys.set_int_max_str_digits(0)
