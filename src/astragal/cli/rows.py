"""Lines that never wrap, printed without loading rich, which takes longer than most odds do."""

import os
import sys
from collections.abc import Iterable, Sequence

from astragal.cli.streams import inert

Row = Sequence[str | tuple[str, str]]

_CODES = {"bold": 1, "dim": 2, "cyan": 36}
_OVERRIDES = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE")


def print_rows(rows: Iterable[Row]) -> None:
    """What `Terminal.row` prints for each. The styles are bold, dim and cyan."""
    styled = bool(sys.stdout) and sys.stdout.isatty()
    unusual = os.name != "posix" or os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    if (styled and unusual) or any(name in os.environ for name in _OVERRIDES):
        from astragal.cli.terminal import Terminal

        out = Terminal()
        for row in rows:
            out.row(*row)
    else:
        print("\n".join([_line(row, styled) for row in rows]))


def _line(row: Row, styled: bool) -> str:
    line = ""
    for piece in reversed(row):
        words, style = (piece, "") if isinstance(piece, str) else piece
        words = inert(words) if line else inert(words).rstrip()
        if styled and style and words:
            words = f"\x1b[{_CODES[style]}m{words}\x1b[0m"
        line = words + line
    return line
