"""An action's inputs, as entries of a menu and as words typed after /do."""

import re
from collections.abc import Iterator, Sequence

from astragal.discord.pages import LONGEST_OPTION, MOST_OPTIONS, Entry, token
from astragal.errors import Refusal, quote, spelled
from astragal.rules.inputs import read_choice
from astragal.table.offers import Blank


def options_of(blank: Blank) -> dict[str, str]:
    """None if it must be typed."""
    if blank.shape == "toggle":
        return {"true": "yes", "false": "no"}
    if blank.shape == "number" and blank.low is not None and blank.high is not None:
        few = blank.high - blank.low < MOST_OPTIONS
        return {str(n): str(n) for n in range(blank.low, blank.high + 1)} if few else {}
    optional = blank.shape == "choice" and blank.options and not blank.required
    return {"": "none", **blank.options} if optional else blank.options


def chosen_in(blank: Blank) -> list[str]:
    if isinstance(blank.value, tuple):
        return list(blank.value)
    return ["" if blank.value is None else spelled(blank.value)]


def in_words(blank: Blank) -> str:
    options = options_of(blank)
    return ", ".join(options.get(key, key) for key in chosen_in(blank))


def suggestions(blanks: Sequence[Blank], given: Sequence[str], typed: str) -> Iterator[Entry]:
    """For the inputs that are not yet `given`, in the order declared."""
    taken = {blank.name for word in given if (blank := _named(blanks, word)[0])}
    named, rest = _named(blanks, typed)
    for blank in blanks:
        if blank.name in taken and blank.shape != "several":
            continue
        options = {key: label for key, label in options_of(blank).items() if key}
        words = rest if named is blank else "" if named else typed.strip()
        if words and (blank.shape == "text" or (blank.shape == "number" and not options)):
            fits = blank.shape == "text" or words.lstrip("-−").isdecimal()
            if fits and len(value := f"{blank.name}={words}") <= LONGEST_OPTION:
                yield Entry(value, f"{blank.label}: {words}", typed)
        for key, label in options.items():
            whole = f"{blank.name}={key}"
            value = whole if len(whole) <= LONGEST_OPTION else f"{blank.name}={token(key)}"
            yield Entry(value, f"{blank.label}: {label}", whole)


def _named(blanks: Sequence[Blank], word: str) -> tuple[Blank | None, str]:
    """Discord sends a suggestion's label in place of its value once it has been edited."""
    for blank in blanks:
        names = "|".join(map(re.escape, (blank.name, blank.label)))
        if found := re.fullmatch(rf"\s*(?:{names})\s*[=:](.*)", word, re.IGNORECASE | re.DOTALL):
            return blank, found[1].strip()
    return None, ""


def read_inputs(blanks: Sequence[Blank], words: Sequence[str]) -> dict[str, object]:
    """Each word is `name=value`. One that takes several can be named again."""
    inputs: dict[str, object] = {}
    for word in words:
        blank, value = _named(blanks, word)
        if blank is None:
            names = ", ".join(each.name for each in blanks)
            fix = f"write name=value, for any of {names}" if names else "this action has none"
            raise Refusal(f"{quote(word)} is not an input; {fix}.")
        value = next((key for key in blank.options if token(key) == value), value)
        if blank.shape == "several":
            earlier = inputs.get(blank.name)
            whole = value in (*blank.options, *blank.options.values())
            each = [value] if whole else filter(str.strip, value.split(","))
            keys = [read_choice(one, blank.name, blank.options) for one in each]
            inputs[blank.name] = [*(earlier if isinstance(earlier, list) else ()), *keys]
        elif blank.name in inputs:
            raise Refusal(f"The input {quote(blank.name)} is given twice; keep one.")
        else:
            inputs[blank.name] = value
    return inputs
