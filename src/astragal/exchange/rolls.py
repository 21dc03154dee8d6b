"""A seat's rolls, as CSV: a row for each throw of dice in its story."""

import re
from collections import Counter
from collections.abc import Iterator

from astragal.analysis.spreadsheets import to_csv
from astragal.exchange.formats import SeatFile

COLUMNS = (
    *("time_utc", "scene", "player", "character", "action", "summary", "dice", "faces", "dropped"),
    *("result", "text", "final_outcome", "real_dice", "secret", "undone"),
)


def rolls_csv(file: SeatFile) -> bytes:
    """With a byte order mark, without which Excel garbles names."""
    return to_csv([COLUMNS, *sorted(_rows(file), key=lambda row: str(row[0]))]).encode("utf-8-sig")


def _rows(file: SeatFile) -> Iterator[list[object]]:
    for scene in file.scenes:
        for card in scene.story:
            for line in (line for line in card.lines if line.dice):
                kinds = Counter("F" if die.look == "fudge" else die.sides for die in line.dice)
                yield [
                    card.at[:19].replace("T", " "),
                    scene.name,
                    card.by,
                    line.whose or card.character,
                    card.title,
                    card.summary,
                    " + ".join(f"{count}d{sides}" for sides, count in kinds.items()),
                    _cell(", ".join(str(die.face) for die in line.dice if not die.dropped)),
                    _cell(", ".join(str(die.face) for die in line.dice if die.dropped)),
                    _cell(line.headline),
                    line.text,
                    "" if card.outcome is None or line.whose else card.outcome,
                    card.real_dice,
                    line.secret or "The scene" * scene.secret,
                    card.undone or line.undone,
                ]


def _cell(text: str) -> object:
    """A number stays one, so that it can be summed."""
    return int(text.replace("−", "-")) if re.fullmatch("[-−]?[0-9]{1,15}", text) else text
