"""Reading a character from another program, and accounting for all that its file held."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar
from unicodedata import normalize

from astragal.errors import Refusal, listing, quote
from astragal.rules.fields import MOST_ITEMS, Item, Labelled, fields_of
from astragal.rules.inputs import Input
from astragal.rules.items import adding
from astragal.rules.markup import plain_text
from astragal.rules.records import Character

L = TypeVar("L", bound=Labelled)
Path = tuple[str, ...]
MOST_ENTRIES = 1000
_ROUTINE = frozenset({"system", "data", "value"})


@dataclass(frozen=True)
class Importer:
    """`name` says whose file it reads, as in "Foundry's Mothership system". What `read` does not
    take from the file is reported as not placed.

    A sheet that exists only on paper has a `form`: headings, each with its inputs by key. What is
    typed into it is read like a file with those keys.
    """

    name: str
    recognises: Callable[["Foreign"], object]
    read: Callable[["Foreign"], Character]
    form: Mapping[str, Mapping[str, Input]] = field(default_factory=dict)


def folded(word: object) -> str:
    """Without case, spaces or punctuation: "Animal Ken" and "animal_ken" are one word."""
    return "".join(filter(str.isalnum, normalize("NFKC", str(word)).casefold()))


def spelt_like(word: object, among: Iterable[str]) -> str | None:
    wanted = folded(word)
    return next((each for each in among if folded(each) == wanted), None)


@dataclass
class _Account:
    taken: set[Path] = field(default_factory=set)
    guesses: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    spellings: dict[Path, dict[str, str]] = field(default_factory=dict)

    def key_like(self, word: str, path: Path, keys: Iterable[str]) -> str:
        if path not in self.spellings:
            self.spellings[path] = {folded(key): key for key in keys}
        return self.spellings[path].get(folded(word), word)


class Foreign:
    """A place in a JSON document. A `path` leads down from it, with dots between its keys, in any
    letter case. A value that is missing, empty or of the wrong sort reads as the default."""

    def __init__(self, value: Any, path: Path = (), account: _Account | None = None) -> None:
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
            value = int(value)
        self.value, self._path, self._account = value, path, account or _Account()

    def at(self, path: str) -> "Foreign":
        value, steps = self.value, self._path
        for step in filter(None, path.split(".")):
            keys = value if isinstance(value, dict) else {}
            key = step if step in keys else self._account.key_like(step, steps, keys)
            value, steps = keys.get(key), (*steps, key)
        return Foreign(value, steps, self._account)

    def has(self, *paths: str) -> bool:
        return all(self.at(path).value is not None for path in paths)

    def each(self, path: str = "") -> list["Foreign"]:
        """The members of a list or of an object."""
        found = self.at(path)
        members = _members(found.value)
        _check_count(len(members), path or "".join(self._path[-1:]))
        return [Foreign(value, (*found._path, key), self._account) for key, value in members]

    def peek(self, path: str = "") -> str:
        """Its text, which still counts as not placed."""
        value = self.at(path).value
        return plain_text(str(value)) if type(value) in (str, int, float) else ""

    def text(self, path: str = "", secrets: bool = False) -> str:
        found = self.at(path)
        if type(found.value) not in (str, int, float):
            return ""
        found.skip()
        shown = plain_text(written := str(found.value), secrets)
        if "secret" in written and shown != (whole := plain_text(written, secrets=True)):
            self.leave(f"A secret passage in {quote(whole)}, which everyone could have read here.")
        return shown

    def lines(self, path: str) -> list[str]:
        lines = self.text(path).splitlines()
        _check_count(len(lines), path)
        return lines

    def number(self, path: str, default: int) -> int:
        found = self.at(path)
        text = found.peek().replace("−", "-")
        if not (digits := re.fullmatch(r"([-+]?\d{1,15})(?:\.0*)?", text)):
            return default
        found.skip()
        return int(digits[1])

    def flag(self, path: str) -> bool:
        found = self.at(path)
        if word := spelt_like(found.value, ("true", "yes", "1", "false", "no", "0")):
            found.skip()
        return word in ("true", "yes", "1")

    def choice(self, path: str, among: Iterable[str]) -> str | None:
        if (word := spelt_like(self.peek(path), among)) is not None:
            self.skip(path)
        return word

    def passages(self, headings: Mapping[str, str]) -> str:
        """Several texts as one, for private notes. `headings` are by path."""
        texts = ((heading, self.text(path, secrets=True)) for path, heading in headings.items())
        return "\n\n".join(f"{heading}: {text}" for heading, text in texts if text)

    def skip(self, *paths: str) -> None:
        """What is technical, or follows from the rest. A `*` stands for every member."""
        for path in paths or ("",):
            head, star, tail = path.partition("*")
            for member in self.each(head) if star else ():
                member.skip(tail)
            if not star:
                self._account.taken.add(self.at(path)._path)

    def skip_usual(self, usual: Mapping[str, object]) -> None:
        """Values that the program puts on every sheet, unless someone has changed them."""
        for path, value in usual.items():
            if folded(self.at(path).value) == folded(value):
                self.skip(path)

    def guess(self, sentence: str) -> None:
        self._account.guesses.append(sentence)

    def leave(self, sentence: str) -> None:
        """Report something as not placed, in better words than its path."""
        self._account.left.append(sentence)

    def fit(self, blank: L, **values: Any) -> L:
        """`blank` with these values, each brought within its field's limits, and reported if so.
        Give a field after those that its limits depend on."""
        for name, value in values.items():
            if declared := fields_of(type(blank)).get(name):
                label = declared.label
                if isinstance(blank, Item) and name != "name":
                    label = f"{blank.name}: {label}"
                value = self._within(blank, name, label, value)
            blank = blank.having(**{name: value})
        return blank

    def _within(self, owner: Labelled, name: str, label: str, value: Any) -> Any:
        declared = fields_of(type(owner))[name]
        if isinstance(value, list):
            items: tuple[Item, ...] = ()
            for item in value[:MOST_ITEMS]:
                items = adding(items, item)
            for item in value[MOST_ITEMS:]:
                self.leave(f"{item.name}: {label} holds only {MOST_ITEMS}.")
            return items
        if type(value) is int:
            kept = getattr(owner.having(**{name: value}).plus(**{name: 0}), name)
            if kept != value:
                end = "most" if kept < value else "least"
                self.guess(f"{label} is {value} in the file, and {kept} here: that is its {end}.")
            return kept
        if isinstance(value, str) and not declared.choices:
            value = value if declared.long else value.replace("\n", " ")
            if len(value) > (most := declared.longest(name)):
                self.guess(f"{label} is cut from {len(value):,} characters to {most:,}.")
                return value[: most - 1] + "…"
            if name == "name" and not value:
                value = getattr(owner, name) or "Unnamed"
                self.guess(f"A name is missing, so it is {quote(value)}.")
        return value

    @property
    def guesses(self) -> list[str]:
        return list(dict.fromkeys(self._account.guesses))

    @property
    def unplaced(self) -> list[str]:
        """A line for each value that nothing took, or for each named thing that has some."""
        lines: dict[str, list[str]] = {}
        for owner, where, value in self._untaken(self.value, self._path, "", ()):
            words = isinstance(value, str) and not re.fullmatch(r"-?[\d.]{1,15}", value)
            shown = "yes" if value is True else quote(value) if words else Foreign(value).value
            if owner:
                lines.setdefault(owner, []).append(f"{where} {shown}".strip())
            else:
                lines.setdefault(where, []).append(str(shown))
        found = (f"{where}: {', '.join(dict.fromkeys(values))}" for where, values in lines.items())
        return list(dict.fromkeys([*self._account.left, *found]))

    def _untaken(
        self, value: Any, path: Path, owner: str, where: Path
    ) -> Iterator[tuple[str, str, object]]:
        if path in self._account.taken:
            return
        if not isinstance(value, dict | list):
            value = plain_text(value, secrets=True) if isinstance(value, str) else value
            if value and value != "0":
                yield owner, ".".join(where), value
        for key, inner in _members(value):
            if isinstance(value, list):
                name = Foreign(inner).peek("name")[:80]
                place = (name, ()) if name else (owner, where)
            else:
                place = owner, where if key.lower() in _ROUTINE else (*where, plain_text(key)[:40])
            yield from self._untaken(inner, (*path, key), *place)


def _check_count(count: int, path: str) -> None:
    if count > MOST_ENTRIES:
        raise Refusal(
            f"The file has {count:,} entries under {quote(path)}; "
            f"check that it is one character, with at most {MOST_ENTRIES:,}."
        )


def _members(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(str(index), member) for index, member in enumerate(value)]
    return list(value.items()) if isinstance(value, dict) else []


_FOUNDRYS_OWN = ("_id", "_stats", "_key", "img", "folder", "sort", "flags", "ownership")


def foundry_has(actor: Foreign, *paths: str) -> bool:
    """Whether an actor's system data has these, which tells one system's actors from another's."""
    return any(actor.at(data).has(*paths) for data in ("system", "data"))


def foundry_actor(
    actor: Foreign, types: Mapping[str, str]
) -> tuple[str, Foreign, list[tuple[str, str, Foreign]]]:
    """An actor's type and system data, and each item's type, name and system data. `types` are
    those that can be read, each with what people call it. Foundry's own bookkeeping is skipped.
    Before Foundry 10, `system` was called `data`."""
    if (kind := actor.choice("type", tuple(types))) is None:
        raise Refusal(
            f"{quote(actor.peek('name'))} is of the type {quote(actor.peek('type'))} in Foundry; "
            f"export {listing(types.values(), 'or')}."
        )

    def system(document: Foreign) -> Foreign:
        document.skip(*_FOUNDRYS_OWN, "permission", "prototypeToken", "token", "type")
        for effect in document.each("effects"):
            effect.skip()
            name = effect.peek("name") or effect.peek("label")
            document.leave(f"The active effect {quote(name)}.")
        return document.at("system" if document.has("system") else "data")

    items = [(folded(i.peek("type")), i.text("name"), system(i)) for i in actor.each("items")]
    return kind, system(actor), items
