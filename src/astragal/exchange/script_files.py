"""Reading a script from a file, as editors really save them."""

from pathlib import Path

from astragal.exchange.files import MB, read_file, text_of
from astragal.exchange.toml_files import toml_of
from astragal.table.script_format import Script, script_from

LARGEST, MOST_VALUES = 5 * MB, 500_000


def read_script(path: str | Path) -> Script:
    return parse_script(text_of(read_file(path, "script", LARGEST), "script"))


def parse_script(text: str) -> Script:
    twice = "keep one, or start a new [[step]]"
    return script_from(toml_of(text, "script", MOST_VALUES, twice))
