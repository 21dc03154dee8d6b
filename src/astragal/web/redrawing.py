"""What an open page must be sent to match its screen.

Each piece of a page notes what it reads as it is drawn, and is drawn again only when some of that
has changed. The message turns only on what the page was sent before and what it should now hold.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from astragal.rules.tracing import Traced, answer, same
from astragal.table.story import Card
from astragal.web.screen import STORY, Screen, records_called
from astragal.web.templating import render_with, using

Read = Any
"""A query of the records, or a pair: where else it was found, and its name there."""
_UNSAFE = re.compile(r"[^A-Za-z0-9-]")
_PLACE = "screen", "place"
_FIXED = frozenset({"game", "own", "url", "here", "picture"})
"""These change only with the page's place, which every piece counts as reading."""


class _Kept(NamedTuple):
    """What `kept(macro, *given)` drew within a region."""

    given: tuple[object, ...]
    reads: frozenset[Read]
    html: str
    within: "Parts"


Parts = list[_Kept]
"""In the order drawn."""


class _Drawn(NamedTuple):
    card: Card | None
    reads: frozenset[Read]
    digest: int
    parts: Parts | None


class Page:
    def __init__(self, only: str = "") -> None:
        self._only = only
        self._values: dict[Read, object] = {}
        self._regions: dict[str, _Drawn] = {}
        self._story: dict[str, _Drawn] = {}

    def changes(self, screen: Screen) -> str:
        """Nothing, if it already matches."""
        reader, values = _Reader(screen), self._values
        stale = {read for read, was in values.items() if not same(reader.value(read), was)}
        swaps: list[str] = []
        for name in screen.region_names:
            if self._only in ("", name):
                swaps += (self._retell if name == STORY else self._redraw)(name, reader, stale)
        used = {piece.reads for part in (self._regions, self._story) for piece in part.values()}
        self._values = {
            read: values[read] if read in values and read not in stale else reader.value(read)
            for read in frozenset().union(*used)
        }
        reader.close()
        return "".join(swaps)

    def _redraw(self, name: str, reader: "_Reader", stale: set[Read]) -> Iterator[str]:
        was = self._regions.get(name)
        if was is None or not stale.isdisjoint(was.reads):
            reader.reuse(was.parts if was else None, stale)
            html = render_with(reader, f"regions/{name}.html")
            now = self._regions[name] = reader.drawn(html, None)
            if was is None or was.digest != now.digest:
                yield _swap(name, "innerMorph", html)

    def _retell(self, name: str, reader: "_Reader", stale: set[Read]) -> list[str]:
        """Cards mostly come at the end, and leave from the top or for the end."""
        old, pieces = self._story, reader.screen.story()
        new = self._story = {}
        staying = _in_order(pieces, old)
        whole = len(staying) <= len(pieces) // 2
        swaps = [] if whole else [_swap(id, "delete") for id in old if id not in staying]
        added = []
        for id, (draw, card) in pieces.items():
            was = old[id] if id in staying and not whole else None
            if was and was.card is card and stale.isdisjoint(was.reads):
                new[id] = was
                continue
            html = using(reader, draw, card)
            new[id] = reader.drawn(html, card)
            if was is None:
                added.append(html)
            elif was.digest != new[id].digest:
                swaps.append(_swap(id, "outerMorph", html))
        if added:
            swaps.append(_swap(name, "innerMorph" if whole else "beforeend", "".join(added)))
        return swaps


def _in_order(new: dict[str, Any], old: dict[str, Any]) -> set[str]:
    """As many of the new, from the first, as stand in that order among the old."""
    rest, found = iter(old), set()
    for id in new:
        if id not in rest:
            break
        found.add(id)
    return found


def _swap(id: str, how: str, html: str = "") -> str:
    target = _UNSAFE.sub(lambda found: f"\\{ord(found[0]):06x}", id)
    return f'<hx-partial hx-target="#{target}" hx-swap="{how}">{html}</hx-partial>'


class _Reader:
    """A screen's names, noting each that a template uses."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self._names = screen, screen.live_names
        self._reads: set[Read] = set()
        self._old: Parts = []
        self._parts: Parts = []
        self._stale: set[Read] = set()
        world = Traced(screen.world, self._reads)
        self._noting = {
            "world": world,
            "records": partial(records_called, world),
            "view": _Attributes(partial(self._note, "view"), records=world.records),
            "told": partial(self._note, "told"),
            "asked_in": partial(self._note, "asked_in"),
            "kept": self._kept,
        }

    def close(self) -> None:
        """Or the whole screen would wait in a cycle for the garbage collector."""
        self._noting.clear()

    def get(self, name: str, default: Any) -> Any:
        if name in self._noting:
            return self._noting[name]
        if name not in _FIXED and name in self._names:
            self._reads.add(("names", name))
        return self._names.get(name, default)

    def reuse(self, parts: Parts | None, stale: set[Read]) -> None:
        self._old, self._stale = parts or [], stale

    def _kept(self, macro: Callable[..., str], *given: object) -> str:
        call, old, parts = (macro, *given), self._old, self._parts
        part = old[len(parts)] if len(parts) < len(old) else None
        if not (part and self._stale.isdisjoint(part.reads) and same(call, part.given)):
            outer = set(self._reads)
            self._reads.clear()
            self._old, self._parts = part.within if part else [], []
            html = macro(*given)
            part = _Kept(call, self._taken(), html, self._parts)
            self._old, self._parts = old, parts
            self._reads |= outer
        parts.append(part)
        self._reads |= part.reads
        return part.html

    def _note(self, *read: str) -> object:
        self._reads.add(read)
        return self.value(read)

    def value(self, read: Read) -> object:
        if type(read) is not tuple:
            return answer(self.screen.world, read)
        where, name = read
        if read is _PLACE:
            return self.screen.place
        if where in ("told", "asked_in"):
            return self._names[where](name)
        return getattr(self.screen.view, name) if where == "view" else self._names[name]

    def drawn(self, html: str, card: Card | None) -> _Drawn:
        """Of what has been drawn since the last call."""
        parts, self._old, self._parts = self._parts, [], []
        return _Drawn(card, self._taken(), hash(html), parts or None)

    def _taken(self) -> frozenset[Read]:
        reads = _shared(frozenset({*self._reads, _PLACE}))
        self._reads.clear()
        return reads


@lru_cache(maxsize=4096)
def _shared(reads: frozenset[Read]) -> frozenset[Read]:
    """Most cards read the same."""
    return reads


class _Attributes:
    def __init__(self, read: Callable[[str], object], **given: object) -> None:
        self._read = read
        vars(self).update(given)

    def __getattr__(self, name: str) -> object:
        return self._read(name)
