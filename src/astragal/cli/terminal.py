"""Printing for people. Everything goes out as `Text`, so nothing is read as markup."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from astragal.cli.streams import inert

if TYPE_CHECKING:
    from astragal.analysis.core_rolls import CoreRoll
    from astragal.rules.events import Face, Line
    from astragal.table.story import Told

TONES = {"": "", "good": "green", "mixed": "yellow", "bad": "red"}
Piece = str | tuple[str, str] | Text


class Terminal(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError

    def say(self, *pieces: Piece, indent: int = 0, hang: int = 0) -> None:
        """One paragraph. Its later lines are indented by `hang` more."""
        whole, width = text(*pieces), max(20, self.width - indent)
        first = whole.wrap(self, width)[0]
        self.row(" " * indent, first)
        if rest := whole.plain[len(first) :].lstrip():
            for line in whole[len(whole) - len(rest) :].wrap(self, max(20, width - hang)):
                self.row(" " * (indent + hang), line)

    def row(self, *pieces: Piece) -> None:
        """One line, however long."""
        line = text(*pieces)
        line.rstrip()
        self.print(line, soft_wrap=True)


def text(*pieces: Piece) -> Text:
    """A piece is some words, or some words and their style."""
    joined = Text()
    for piece in pieces:
        if isinstance(piece, Text):
            joined.append_text(piece)
        else:
            words, style = (piece, "") if isinstance(piece, str) else piece
            joined.append(inert(words), style)
    return joined


def spaced(pieces: Iterable[Piece], between: str = " ") -> Text:
    return Text(between).join(part for part in map(text, pieces) if part)


def heading(roll: "CoreRoll") -> Text:
    return text((roll.title, "bold"), "  ", (roll.given, "dim"))


def told(line: "Line | Told") -> Text:
    headline = line.headline
    if headline and line.text and headline[-1] not in ".!?":
        headline += "."
    return spaced([*map(_die, line.dice), (headline, f"bold {TONES[line.tone]}"), line.text])


def _die(die: "Face") -> Piece:
    if die.dropped:
        return f"[~{die}~]", "dim"
    return f"[{die}]", "bold cyan" if die.lit else ""
