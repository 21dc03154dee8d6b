"""Reading a script from a file, as editors really save them."""

import re
import tomllib
import unicodedata
from pathlib import Path

from astragal.errors import Refusal, quote
from astragal.exchange.files import MB, read_file, text_of
from astragal.table.script_format import Script, script_from

LARGEST = 5 * MB


def read_script(path: str | Path) -> Script:
    return parse_script(text_of(read_file(path, "script", LARGEST), "script"))


def parse_script(text: str) -> Script:
    text = re.sub(r"\r+\n|\r", "\n", text)
    # Text pasted from a web page is indented with no-break spaces.
    text = re.sub(r"(?m)^[ \t\xa0]+", lambda found: found[0].replace("\xa0", " "), text)
    text = unicodedata.normalize("NFC", text)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(str(error), text.split("\n")) from None
    except (RecursionError, ValueError):
        raise Refusal("The script has a value too long or too nested to read; trim it.") from None
    return script_from(data)


def _not_toml(message: str, lines: list[str]) -> Refusal:
    cause = message.rpartition(" (at ")[0]
    found = re.search(r"\(at line (\d+), column (\d+)\)$", message)
    if not found:
        return Refusal(f"The script ends too soon ({cause}); finish its last value or bracket.")
    line = lines[int(found[1]) - 1]
    at = line[int(found[2]) - 1 :][:1]
    if re.match(r"Cannot (overwrite|declare)|Duplicate", cause):
        cause, fix = "it sets something twice", "keep one, or start a new [[step]]"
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
