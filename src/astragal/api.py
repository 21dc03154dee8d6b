"""Rolls and odds with no table: dice notation, or a game's core roll."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import cache, lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any, overload

from astragal.dice import notation
from astragal.dice.sources import CHANCE, GivenDice, RandomDice, Source
from astragal.errors import Refusal, listing, quote

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from astragal.analysis.core_rolls import CoreRoll, Rolled
    from astragal.analysis.house_rules import HouseOf
    from astragal.analysis.subjects import Subject
    from astragal.analysis.swept import Sweep

DEPTH = 10


# With no inputs it may be either kind, and a union would make every caller narrow it.
@overload
def roll(what: str, /, dice: Iterable[int] | None = None, seed: int | None = None) -> Any: ...
@overload
def roll(
    what: str, /, dice: Iterable[int] | None = None, seed: int | None = None, **inputs: object
) -> "Rolled": ...
def roll(
    what: str, /, dice: Iterable[int] | None = None, seed: int | None = None, **inputs: object
) -> "notation.Roll | Rolled":
    """Roll notation, which gives a `.total`, or a core roll, which gives an `.outcome`.

    `roll("4d6kh3+2", dice=[6, 5, 1, 3]).total` is 16; `dice` are the faces in the order rolled.
    """
    plain = dice is None and seed is None and not inputs and type(what) is str
    if plain and (roller := _roller(what)):
        return roller(CHANCE)
    return roll_subject(subject(what, inputs), dice, seed)


def odds(what: str, /, depth: int | None = None, **inputs: object) -> Mapping[Any, Fraction]:
    """The exact chance of each total of some notation, or each outcome of a core roll.

    A die explodes at most `depth` times, 10 unless given. A core roll takes house rules as
    `rulings={name: value}`. If it can loop for ever, the key "beyond" has the chance that it
    outlasts the game's cut-off, so the chances always add up to 1.
    """
    return odds_of_subject(subject(what, inputs), depth)


def sweep(
    what: str,
    /,
    *,
    depth: int | None = None,
    executor: "Executor | None" = None,
    workers: int | None = None,
    **inputs: object,
) -> "Sweep":
    """`odds` for every combination of inputs, each a value, a list or a range.

    `sweep("{n}d6kh3", n=range(3, 7))` has four cells, each with `.inputs` and `.odds`. It runs on
    the `executor` or else, where that is quicker, on as many `workers` as there are cores.
    """
    from astragal.analysis import sweeps

    return sweeps.sweep(sweep_subject(what, depth), inputs, executor, workers)


def sweep_subject(what: str, depth: int | None, house: "HouseOf | None" = None) -> "Subject":
    from astragal.analysis.subjects import DiceSubject, names_a_game, roll_subject

    if names_a_game(_text(what)):
        _refuse_depth(depth)
        return roll_subject(what, house)
    _refuse_house(house)
    return DiceSubject(what, _depth(depth))


def roll_subject(
    what: "str | CoreRoll", dice: Iterable[int] | None, seed: int | None
) -> "notation.Roll | Rolled":
    source = _source(dice, seed)
    result = notation.roll(what, source) if isinstance(what, str) else what.roll(source)
    source.finish()
    return result


def odds_of_subject(what: "str | CoreRoll", depth: int | None) -> Mapping[Any, Fraction]:
    if not isinstance(what, str):
        _refuse_depth(depth)
        return what.odds()
    return notation.distribution(what, _depth(depth)).fractions()


def _refuse_depth(depth: int | None) -> None:
    if depth is not None:
        raise Refusal("Depth is for exploding dice in notation; leave it out of a game’s roll.")


def _refuse_house(house: "HouseOf | None") -> None:
    if house:
        raise Refusal("House rules are for a game’s roll; leave them out of dice notation.")


def _depth(depth: int | None) -> int:
    if depth is not None and (type(depth) is not int or depth < 0):
        raise Refusal(f"The depth cannot be {quote(repr(depth))}; give a whole number, 0 or more.")
    return DEPTH if depth is None else depth


def subject(
    what: str,
    inputs: Mapping[str, object],
    *,
    comments: bool = True,
    house: "HouseOf | None" = None,
) -> "str | CoreRoll":
    """The core roll that `what` names or, if it is notation, `what` itself.

    In "d6 damage" the first word is both a die and a game. That is a die and a comment unless
    there are inputs or `comments` is false.
    """
    first, *rest = _text(what).split() or [""]
    die = first[:2].lower() in ("d", "df") or (first[:1] in "dD" and first[1:2].isdecimal())
    named = bool(inputs) or (bool(rest) and _is_name(rest[0]))
    if _is_name(first) and (not die or (named and first.lower() in _game_names(bool(inputs)))):
        # Imported here so that plain notation loads no game.
        import astragal.analysis.core_rolls as core_rolls

        if not die or inputs or not comments or core_rolls.names_a_roll(first, rest[0]):
            return core_rolls.find_roll(first, rest, inputs, house)
    _refuse_house(house)
    if inputs:
        raise Refusal(
            f"Dice notation takes no inputs; leave out {listing(map(quote, inputs))}, "
            "or name a game and its roll, such as “w5 test”."
        )
    return what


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


def _is_input(word: str) -> bool:
    """As `pool=3` is, while `dF=1` and `d20>=10` are comparisons."""
    return "=" in word and re.match(r"(?!d[\df])[a-z][\w.]*=", word, re.IGNORECASE) is not None


def _text(what: str) -> str:
    if not isinstance(what, str):
        raise Refusal(
            f"What to roll must be text, not {type(what).__name__}; "
            "give dice such as “2d6+1”, or a roll such as “w5 test”."
        )
    return what


@lru_cache(maxsize=512)
def _roller(what: str) -> Callable[[Source], notation.Roll] | None:
    return notation.roller(what) if isinstance(subject(what, {}), str) else None


def _is_name(word: str) -> bool:
    return word[:1].isascii() and word[:1].isalpha() and word.replace("_", "").isalnum()


@cache
def _game_names(from_kernel: bool) -> Collection[str]:
    """Asking the kernel would load all of it for "d20 attack"; a core roll needs it anyway."""
    if from_kernel:
        from astragal.rules.game import game_ids

        return game_ids()
    from importlib.metadata import entry_points

    return entry_points(group="astragal.games").names


def _source(dice: Iterable[int] | None, seed: int | None) -> Source:
    if dice is None:
        if seed is None:
            return CHANCE
        if type(seed) is not int:
            raise Refusal(f"The seed cannot be {quote(repr(seed))}; give a whole number.")
        return RandomDice(seed)
    if seed is not None:
        raise Refusal("Given dice need no seed; leave out one of the two.")
    if isinstance(dice, str | bytes | Set | Mapping) or not isinstance(dice, Iterable):
        raise Refusal(
            f"The dice cannot be {quote(repr(dice))}; give a list of faces, such as [6, 5, 1]."
        )
    return GivenDice(dice)
