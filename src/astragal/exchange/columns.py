"""The columns of a list, which follow from its kind's `Field`s, and what a cell in each means."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from astragal.caching import cached_property
from astragal.errors import Refusal, listing, quote
from astragal.exchange.grids import Spoilt
from astragal.rules.charts import in_words
from astragal.rules.fields import LARGEST, Field, Labelled, fields_of, item_kinds
from astragal.rules.importing import folded
from astragal.rules.inputs import read_number, read_text
from astragal.rules.markup import tidy
from astragal.table.shelves import open_lists

_YES = frozenset({"yes", "y", "x", "true", "t", "1", "1.0", "on", "✓", "✔", "☑", "✅", "[x]"})
_NO = frozenset({"no", "n", "false", "f", "0", "0.0", "off", "☐", "✗", "[ ]"})
_NOTHING = frozenset({"-", "–", "—", "n/a", "na", "none", "null", "nothing"})
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|#+)")
_DATE = re.compile(r"\d{1,4}[-/.](\d\d?|[a-z]{3})[-/.]\d{2,4}.*|\d\d?-[a-z]{3}|[a-z]{3}-\d\d", re.I)
_TEXTS = ("note", "notes", "text")
_SYNONYMS = {
    "text": ("description", "note", "notes", "effect", "text", "details"),
    "price": ("cost",),
    "count": ("quantity", "qty", "amount", "number"),
}


@dataclass(frozen=True)
class Column:
    """The field `name` of `kind`. In a foe's row, it may be that of the foe's `nth` item
    `within` one of its lists."""

    heading: str
    kind: type[Labelled]
    name: str
    within: str = ""
    nth: int = 1

    @property
    def field(self) -> Field:
        return fields_of(self.kind)[self.name]

    @cached_property
    def default(self) -> Any:
        return getattr(self.kind(), self.name)

    @property
    def limits(self) -> tuple[int, int]:
        low, high = self.field.low, self.field.high
        return low if isinstance(low, int) else -LARGEST, high if isinstance(high, int) else LARGEST

    @property
    def takes(self) -> str:
        """For people."""
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.default, int):
            return "a number from {} to {}".format(*self.limits).replace("-", "−")
        if choices := self.field.choices:
            several = isinstance(self.default, tuple)
            return "any of " * several + listing(choices.values(), "and" if several else "or")
        if self.name == "name":
            return "names, with commas between" if self.within else "a name"
        return "text"

    @property
    def hint(self) -> str:
        usual = self.default and self.name != "name"
        return f"Write {self.takes}." + f" If empty: {in_words(self.default, self.field)}." * bool(
            usual
        )

    def read(self, cell: str) -> Any:
        """None if the cell says nothing."""
        if isinstance(cell, Spoilt):
            raise Refusal(f"{self.heading} {cell}.")
        if len(cell) > 5 * (most := self.field.longest(self.name)):
            raise Refusal(f"{self.heading} has {len(cell):,} characters; shorten it to {most:,}.")
        text = tidy(cell)
        if _ERROR.fullmatch(text):
            raise Refusal(f"{self.heading} is the error {text[:12]}; correct its formula.")
        if isinstance(self.default, str) and not self.field.choices:
            text = text if self.field.long else " ".join(text.split())
            most *= 5 if self.within and self.name == "name" else 1
            dash = len(text) == 1 and text in _NOTHING
            return None if dash else read_text(text, self.heading, most) or None
        if not (text := text.removeprefix("'")):
            return None
        if self.field.choices:
            return self._chosen(text, self.field.choices)
        if text.casefold() in _NOTHING:
            return None
        return self._switch(text) if isinstance(self.default, bool) else self._number(text)

    def _switch(self, text: str) -> bool:
        if text.casefold() not in _YES | _NO:
            raise Refusal(f"{self.heading} must be yes or no, not {quote(text)}.")
        return text.casefold() in _YES

    def _number(self, text: str) -> int:
        low, high = self.limits
        if self.field.words and high - low <= 20:
            for number in range(low, high + 1):
                if folded(self.field.words(number)) == folded(text) and text[0].isalpha():
                    return number
        if _DATE.fullmatch(text):
            raise Refusal(
                f"{self.heading} is {quote(text)}, which a spreadsheet made into a date; "
                "type the number again."
            )
        if re.fullmatch("[●•]+[○]*", text):
            return read_number(len(text.rstrip("○")), self.heading, low, high)
        digits = text.replace("–", "-").removesuffix("%").strip()
        if high >= 1000 and re.fullmatch(r"[1-9]\d{0,2}([,. ’']\d{3})+", digits):
            if re.fullmatch(r"\d+\.000", digits):
                whole = digits.removesuffix(".000")
                raise Refusal(f"{self.heading} is {quote(text)}; write {whole} or {whole}000.")
            digits = re.sub(r"\D", "", digits)
        if re.fullmatch(r"-?\d([.,]\d{1,15})?e[-+]?\d\d?", digits, re.IGNORECASE):
            digits = f"{Decimal(digits.replace(',', '.')):f}"
        try:
            return read_number(re.sub(r"(?<=\d)[.,]0+$", "", digits), self.heading, low, high)
        except Refusal:
            return read_number(text, self.heading, low, high)  # to quote what was written

    def _chosen(self, text: str, choices: Mapping[str, str]) -> str | tuple[str, ...] | None:
        several = isinstance(self.default, tuple)
        words = re.split(r"[,;/\n]| and | & ", text) if several else [text]
        picked = []
        for word in filter(None, map(str.strip, words)):
            if (key := _choice(word, choices)) is not None:
                picked.append(key)
            elif word.casefold() not in _NOTHING:
                raise Refusal(f"{self.heading} cannot be {quote(word)}; write {self.takes}.")
        if several:
            return tuple(key for key in choices if key in picked)
        return picked[0] if picked else None


def _choice(word: str, choices: Mapping[str, str]) -> str | None:
    exact, loose = word.casefold().replace("−", "-"), folded(word)
    for matches in (
        [key for key, label in choices.items() if label.casefold().replace("−", "-") == exact],
        [key for key in choices if loose and folded(key) == loose],
        [key for key, label in choices.items() if loose and folded(label) == loose],
        [key for key in choices if key in ("", "none") and exact in _NOTHING | {"no"}],
    ):
        if len(matches) == 1:
            return matches[0]
    return None


def full_of(kind: type[Labelled], name: str) -> str:
    """For a track such as Health or Shots, the name of its size."""
    field = fields_of(kind)[name]
    return field.full or (field.high if isinstance(field.high, str) else "")


@cache
def own_columns(kind: type[Labelled]) -> tuple[Column, ...]:
    """Name comes first. What is imported is new, so a track has a column only for its size."""
    blank = kind()
    return tuple(
        Column(field.label, kind, name)
        for name, field in fields_of(kind).items()
        if not (field.closed or full_of(kind, name))
        and (isinstance(getattr(blank, name), str | int) or field.choices)
    )


@cache
def item_columns(kind: type[Labelled], within: str, nth: int = 1) -> list[Column]:
    label = open_lists(kind)[within] + f" {nth}" * (nth > 1)
    return [
        Column(label if c.name == "name" else f"{label}: {c.heading}", c.kind, c.name, within, nth)
        for c in own_columns(item_kinds(kind)[within])
    ]


def columns_of(kind: type[Labelled]) -> list[Column]:
    """Those of a template."""
    inner = (column for within in open_lists(kind) for column in item_columns(kind, within))
    return [*own_columns(kind), *inner]


def text_column(kind: type[Labelled]) -> Column | None:
    """Where a description goes."""
    own = own_columns(kind)
    return next((c for c in own if c.name in _TEXTS or c.field.long), None)


def singular(label: str) -> str:
    return folded(label).removesuffix("s")


@cache
def _spellings(kind: type[Labelled]) -> dict[str, tuple[Column, int]]:
    """Each with its rank: 0 for a column's own label, and more as it grows less sure."""
    own = {column.name: column for column in own_columns(kind)}
    found: dict[str, tuple[Column, int]] = {}

    def add(word: str, column: Column | None, rank: int) -> None:
        if column:
            found.setdefault(folded(word), (column, rank))

    for column in own.values():
        add(column.heading, column, 0)
    for column in own.values():
        add(column.name, column, 1)
        add(re.sub("^Maximum", "Max", column.heading), column, 1)
    tracks = {
        field.label: own[size]
        for name, field in fields_of(kind).items()
        if (size := full_of(kind, name)) in own
    }
    labels = {column.heading: column for column in own.values()} | tracks
    for label, column in labels.items():
        add(label, column, 2)
        add(singular(label), column, 2)
        add(f"{label}s", column, 2)
    for name, words in _SYNONYMS.items():
        for word in words:
            add(word, text_column(kind) if name == "text" else own.get(name), 2)
    firsts = [label.split()[0] for label in labels]
    for first, column in zip(firsts, labels.values(), strict=True):
        if firsts.count(first) == 1 and len(first) > 3:
            add(first, column, 3)
    return found


def column_headed(kind: type[Labelled], heading: str, label: str) -> tuple[Column, int] | None:
    """With its rank. In a list whose `label` is "Gifts", the names may be under "Gift"."""
    heading = tidy(heading[:100])
    own = _spellings(kind)
    for text in dict.fromkeys((heading, re.sub(r"\s*[(\[].*[)\]]\W*$", "", heading))):
        word = folded(text)
        if word in own and own[word][1] < 3:
            return own[word]
        if word in (folded(label), singular(label), f"{singular(label)}name"):
            return own["name"][0], 2
        for within, name in open_lists(kind).items():
            match = re.fullmatch(rf"{singular(name)}s?([1-9]?)(.*)", word)
            if match and (inner := _inner(kind, within, match[2] or "name", int(match[1] or 1))):
                return inner
    # A stat block has "Attack" and "Damage", where the template has "Weapons: Damage".
    if (word := folded(heading)) in own:
        return own[word]
    if word in ("attack", "attacks") and "weapons" in open_lists(kind):
        return item_columns(kind, "weapons")[0], 3
    inners = [found for within in open_lists(kind) if (found := _inner(kind, within, word))]
    return (inners[0][0], 3) if len(inners) == 1 else None


def _inner(kind: type[Labelled], within: str, word: str, nth: int = 1) -> tuple[Column, int] | None:
    if not (found := _spellings(item_kinds(kind)[within]).get(word)):
        return None
    return next(c for c in item_columns(kind, within, nth) if c.name == found[0].name), found[1]
