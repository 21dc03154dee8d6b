"""Reading TOML as editors really save it, within limits. `what` is what a message calls it."""

import re
import tomllib
import unicodedata
from itertools import accumulate
from typing import Any

from astragal.errors import Refusal, quote
from astragal.exchange.files import DEEPEST

_WORDS = re.compile(
    r'"""(?:[^"\\]++|\\.?|"(?!""))*+(?:"{3,5}|\Z)'
    r"|'''(?:[^']++|'(?!''))*+(?:'{3,5}|\Z)"
    r'|"(?:[^"\\\n]++|\\[^\n]?)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
"""Strings and comments. One that is never closed matches too, or the search would be quadratic."""
_WORDS_OR_SPACE = re.compile(f"{_WORDS.pattern}|\xa0", re.DOTALL)
_ACCENTED = re.compile(r"[\0-\x7f]?[^\0-\x7f]{1,200}")
_DOTTED = re.compile(rf"(?:\.[^.\n=,]*+){{{DEEPEST}}}")


def toml_of(text: str, what: str, most_values: int, twice: str = "keep one") -> dict[str, Any]:
    """`twice` is the fix for a key that is set twice."""
    text = re.sub(r"\r++\n?", "\n", text)
    if "\xa0" in text:  # as in text pasted from a web page; in quotes they may be meant
        text = _WORDS_OR_SPACE.sub(lambda found: " " if found[0] == "\xa0" else found[0], text)
    # A piece at a time, since it is quadratic in a run of accents.
    text = _ACCENTED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)
    _check_limits(text, what, most_values)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(str(error), text.split("\n"), what, twice) from None
    except (RecursionError, ValueError):
        raise Refusal(f"The {what} has a value too long or too nested to read; trim it.") from None


def _check_limits(text: str, what: str, most_values: int) -> None:
    """Before parsing, which is slow for many values and quadratic in a key's depth."""
    bare = _WORDS.sub("", text)
    if sum(map(bare.count, "=,[{.")) > most_values:
        raise Refusal(
            f"The {what} has over {most_values:,} keys and values; check that it is the right file."
        )
    if re.search(r"\b0[xob]\w{64}", bare):
        raise Refusal(f"The {what} has a number too long to read; trim it.")
    depths = accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", bare))
    if _DOTTED.search(bare) or max(depths, default=0) > DEEPEST:
        raise Refusal(f"The {what} has a value too nested to read, over {DEEPEST} deep; trim it.")


def _not_toml(message: str, lines: list[str], what: str, twice: str) -> Refusal:
    cause = message.rpartition(" (at ")[0]
    found = re.search(r"\(at line (\d+), column (\d+)\)$", message)
    if not found and re.match(r"Cannot (overwrite|declare)|Duplicate", cause):
        return Refusal(f"The last line of the {what} sets something twice; {twice}.")
    if not found:
        return Refusal(f"The {what} ends too soon ({cause}); finish its last value or bracket.")
    line = lines[int(found[1]) - 1]
    at = line[int(found[2]) - 1 :][:1]
    if re.match(r"Cannot (overwrite|declare)|Duplicate", cause):
        cause, fix = "it sets something twice", twice
    elif at and at in "“”„\u2018’":
        cause, fix = "it has curly quotes", 'use straight ones (")'
    elif line.startswith("```"):
        cause, fix = "it is a Markdown fence", "delete it and the one that closes it"
    elif at.isspace() and not at.isascii():
        cause, fix = f"column {found[2]} has a special space", "type an ordinary one"
    elif not at.isascii():
        cause, fix = f"it has {quote(at)} outside quotes", "put quotes around that name or value"
    elif cause == "Invalid value":
        cause, fix = "its value cannot be read", "put text in quotes and lists in [brackets]"
    else:
        cause, fix = cause[:1].lower() + cause[1:], f"correct it at column {found[2]}"
    return Refusal(f"Line {found[1]}, {quote(line.strip())}, is not TOML: {cause}; {fix}.")
