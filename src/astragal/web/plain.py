"""The look of a game that has no sheet, theme or art of its own."""

from typing import NamedTuple
from zlib import crc32

from markupsafe import Markup

from astragal.rules.fields import fields_of, item_kinds
from astragal.rules.game import Game
from astragal.rules.records import Record
from astragal.rules.secrets import Hidden

_EMBLEM = Markup(
    '<svg class="art" aria-hidden="true" viewBox="0 0 220 170">'
    '<path d="m110 25 52 30v60l-52 30-52-30V55z" fill="currentColor"/>'
    '<text x="110" y="108" text-anchor="middle" fill="var(--bg)" '
    'class="initial">{}</text></svg>'
)


class Layout(NamedTuple):
    """The names of a record's fields, by how each is drawn."""

    numbers: list[str]
    tracks: list[str]
    lists: list[str]
    lines: list[str]


def plain(record: Record) -> Layout:
    """Without what the seat may not see, and what has its own place on the page."""
    layout = Layout([], [], [], [])
    for name, field in fields_of(type(record)).items():
        value = getattr(record, name)
        if name in ("name", "effects") or isinstance(value, Hidden):
            continue
        if type(value) is int and not field.words:
            (layout.tracks if field.worse else layout.numbers).append(name)
        else:
            (layout.lists if name in item_kinds(type(record)) else layout.lines).append(name)
    return layout


def art(game: Game) -> Markup:
    path = game.folder / "art.svg"
    if path.is_file():
        return Markup(path.read_text(encoding="utf-8", errors="replace"))
    return _EMBLEM.format(game.name[:1])


def theme(game: Game) -> str:
    """Its colour follows from its id, so it is the same at every table."""
    hue = 90 + crc32(game.id.encode()) % 240  # clear of the red that marks bad news
    colours = f"--hue: {hue}; --tint: .018; --accent-hue: {hue}; --accent-tint: .09"
    return f"[data-game={game.id}] {{ {colours} }}\n"
