"""Standard output and error, whatever is on the other end of them."""

import codecs
import errno
import io
import os
import sys

_ASCII = {
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("−–—·", "-"),
    "’": "'",
    "×": "x",
    "→": "->",
    "…": "...",
    "█": "#",
}


def prepare() -> None:
    codecs.register_error("astragal", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="astragal")


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    import unicodedata

    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _ASCII.get(character, unaccented or "?"), error.start + 1


def inert(text: str) -> str:
    """One line that can neither move the cursor, change the colours nor reverse what follows."""
    # The two joiners hold emoji and some scripts together.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def complain(sentence: str) -> None:
    if sys.stderr:
        print(inert(sentence), file=sys.stderr)


def print_json(value: object) -> None:
    """In ASCII, which means the same in every encoding."""
    import json

    print(json.dumps(value))


def flush() -> None:
    if sys.stdout:
        sys.stdout.flush()


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls writing to one an invalid argument."""
    invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return invalid or isinstance(error, BrokenPipeError)


def discard() -> None:
    """Python flushes once more as it exits, which would report the closed pipe again."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(nowhere, descriptor)
