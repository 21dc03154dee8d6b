"""What the bot says, cut to Discord's limits: text in an embed, over rows of buttons and menus."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ui

from astragal.discord.text import clip, plain, split
from astragal.rules.events import Tone
from astragal.rules.play import short_id
from astragal.table.reckoning import Wanted

LONGEST_TEXT, LONGEST_TYPED, LONGEST_ID = 4096, 4000, 100
LONGEST_BUTTON, LONGEST_OPTION, LONGEST_PLACEHOLDER, LONGEST_TITLE = 80, 100, 150, 45
MOST_OPTIONS, MOST_IN_A_ROW, MOST_PINGS = 25, 5, 50
COLOURS = {"": 0x8A8F98, "good": 0x4CAF6E, "mixed": 0xD9A441, "bad": 0xD0524A}
TYPE = "type"
_TURN = "page "

Row = Sequence[ui.Button[Any] | ui.Select[Any]]


@dataclass(frozen=True)
class Page:
    """`text` is Markdown. Only the people in `pinged` are notified, whatever it holds."""

    text: str
    rows: Sequence[Row] = ()
    tone: Tone = ""
    pinged: Sequence[str] = ()

    def parts(self) -> list["Page"]:
        """One for each message. The last has the buttons."""
        *first, last = split(self.text, LONGEST_TEXT) or ["…"]
        return [*(Page(text, tone=self.tone) for text in first), replace(self, text=last)]

    def shortened(self) -> "Page":
        """To one message, for a page that is redrawn in place."""
        first, *rest = split(self.text, LONGEST_TEXT - 2) or [""]
        return replace(self, text=first + "\n…" * bool(rest))

    @property
    def content(self) -> str:
        return " ".join(f"<@{person}>" for person in self.pinged[:MOST_PINGS])

    def message(self) -> dict[str, Any]:
        """For a send or an edit alike: an edit forgets which mentions were allowed."""
        view = ui.View(timeout=None)
        for number, row in enumerate(row for row in self.rows if row):
            for item in row:
                item.row = number
                view.add_item(item)
        # Presses are routed by their ids alone, so the library has nothing to remember.
        view.stop()
        people = [discord.Object(int(person)) for person in self.pinged[:MOST_PINGS]]
        return {
            "content": self.content or None,
            "embed": discord.Embed(description=self.text, colour=COLOURS[self.tone]),
            "view": view,
            "allowed_mentions": discord.AllowedMentions(
                everyone=False, roles=False, replied_user=False, users=people
            ),
        }


@dataclass(frozen=True)
class WithOdds:
    """A page that is drawn once these odds are ready, or have taken too long."""

    draw: Callable[[], Page]
    wanted: Sequence[Wanted] = field(default_factory=list)


Answer = Page | WithOdds


def note(text: object, tone: Tone = "") -> Page:
    return Page(plain(text), tone=tone)


class Id(NamedTuple):
    """All that a press carries, so that it needs no memory of the message."""

    verb: str
    campaign: str = ""
    form: str = ""
    argument: str = ""

    def __str__(self) -> str:
        return ":".join(self)

    @classmethod
    def read(cls, text: str) -> "Id":
        return cls(*text.split(":", 3))


def token(key: object) -> str:
    """Stands for a key of any length."""
    return short_id(str(key))


def button(
    label: str, id: Id | str, style: ButtonStyle = ButtonStyle.secondary, disabled: bool = False
) -> ui.Button[Any]:
    return ui.Button(
        label=clip(label, LONGEST_BUTTON), custom_id=str(id), style=style, disabled=disabled
    )


def typing(
    label: str, id: Id, limit: int, style: ButtonStyle = ButtonStyle.secondary
) -> ui.Button[Any]:
    """Opens a box to type in. That cannot be deferred, so it must not need the database."""
    return button(label, f"{TYPE}:{limit}:{id}", style)


def box(label: str, id: Id | str, limit: int) -> ui.Modal:
    title, limit = clip(label, LONGEST_TITLE), max(1, min(limit, LONGEST_TYPED))
    style = discord.TextStyle.paragraph if limit > 200 else discord.TextStyle.short
    typed: ui.TextInput[Any] = ui.TextInput(
        custom_id="text", style=style, max_length=limit, required=False
    )
    modal = ui.Modal(title=title, custom_id=str(id))
    modal.add_item(ui.Label(text=title, component=typed))
    modal.stop()
    return modal


def in_rows(buttons: Iterable[ui.Button[Any]]) -> list[Row]:
    every = list(buttons)
    return [every[n : n + MOST_IN_A_ROW] for n in range(0, len(every), MOST_IN_A_ROW)]


class Entry(NamedTuple):
    key: str
    label: str
    note: str = ""


@dataclass(frozen=True)
class Menu:
    """Of any length: past 25 entries, it has pages, and entries of its own that turn them."""

    entries: Sequence[Entry]
    chosen: Collection[str] = ()
    page: int = 0
    several: bool = False

    def _pages(self) -> list[Sequence[Entry]]:
        if len(self.entries) <= MOST_OPTIONS:
            return [self.entries]
        each = MOST_OPTIONS - 2
        return [self.entries[n : n + each] for n in range(0, len(self.entries), each)]

    def row(self, placeholder: str, id: Id) -> Row:
        pages = self._pages()
        at = self.page % len(pages)
        options = [
            discord.SelectOption(
                label=clip(entry.label, LONGEST_OPTION),
                value=token(entry.key),
                description=clip(entry.note, LONGEST_OPTION) if entry.note else None,
                default=entry.key in self.chosen,
            )
            for entry in pages[at]
        ]
        for label, to in ("Earlier…", at - 1), ("More…", at + 1):
            if 0 <= to < len(pages):
                where = f"Page {to + 1} of {len(pages)}"
                turn = discord.SelectOption(label=label, value=f"{_TURN}{to}", description=where)
                options.insert(0 if to < at else len(options), turn)
        select: ui.Select[Any] = ui.Select(
            custom_id=str(id),
            placeholder=clip(placeholder, LONGEST_PLACEHOLDER),
            options=options,
            min_values=0 if self.several else 1,
            max_values=len(options) if self.several else 1,
            required=not self.several,
        )
        return [select] if options else []

    def read(self, values: Sequence[str]) -> tuple[list[str], int]:
        """What is chosen now, and the page. What was chosen on other pages stays."""
        pages = self._pages()
        turns = [int(value.removeprefix(_TURN)) for value in values if value.startswith(_TURN)]
        picked = [entry.key for entry in self.entries if token(entry.key) in values]
        here = {entry.key for entry in pages[self.page % len(pages)]}
        if self.several:
            picked += [key for key in self.chosen if key not in here and key not in picked]
        return picked if picked or self.several else list(self.chosen), max(turns or [self.page])
