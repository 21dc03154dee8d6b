"""A seat's screen, drawn from its view alone, as regions that can be sent one at a time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote_plus, urlencode

from astragal.caching import cached_property
from astragal.errors import NotAllowed, NotFound
from astragal.rules.context import Records
from astragal.rules.game import Game
from astragal.rules.inputs import read_number
from astragal.rules.records import Character, Record, Scene
from astragal.rules.rounds import Round
from astragal.rules.tracing import unchanging
from astragal.table import Seat, Table, View
from astragal.table.asking import Open
from astragal.table.lists import Waiting
from astragal.table.reckoning import Reckon, never
from astragal.table.story import Card, Teller, story
from astragal.table.table import CARDS
from astragal.web.http import Call
from astragal.web.templating import Sheet, macros, render, render_with, using

MOST_CARDS = 2000
STORY = "story"
SHARED = ("top", "halted", STORY, "speaker", "announce", "waiting-count")
PLAYER = ("happening", "choices", "own", "others", "ask")
GM = ("cast", "asking", "calls", "arrivals")
WATCHER = ("top", "halted", STORY, "watched")
CHORES = ("join", "portray", "edit", "adjust", "add_item", "remove_item", "house_rules")
_quote = lru_cache(maxsize=1024)(quote_plus)


class Place(NamedTuple):
    """What a page's address says."""

    seat: str
    scene: str | None
    actor: str | None
    until: str | None

    def url(self, path: str, **query: Any) -> str:
        """A route of this seat, in this scene."""
        pairs = {k: v for k, v in {"scene": self.scene, **query}.items() if v is not None}
        base = f"/seat/{self.seat}{path}"
        return f"{base}?{urlencode(pairs, True, quote_via=_quote)}" if pairs else base

    def here(self, path: str = "", **changes: Any) -> str:
        """The page as it is, but for these changes."""
        return self.url(path, **{"actor": self.actor, "until": self.until, **changes})

    def picture(self, id: str) -> str:
        return f"/seat/{self.seat}/picture/{id}"


class Screen:
    def __init__(
        self,
        table: Table,
        seat: Seat,
        scene: str | None = None,
        actor: str | None = None,
        cards: int = CARDS,
        buttons: bool = True,
        until: str | None = None,
        unread: str | None = None,
        others: Sequence[Seat] = (),
        reckon: Reckon = never,
        tell: Teller = story,
    ) -> None:
        """`unread` is the card that the marker stands above, and `others` are the seats that the
        same browser holds. It has no odds but those that `reckon` fills in."""
        view = partial(table.view, seat, cards=cards, buttons=buttons, reckon=reckon, tell=tell)
        try:
            self.view: View = view(scene, actor, until=until)
        except NotFound:
            # The character that this page was on has gone, and perhaps its scene has too.
            actor = until = None
            try:
                self.view = view(scene)
            except NotFound:
                scene, self.view = None, view()
        self._table, self._unread = table, unread
        # A TV shares a browser with the GM, and must not show what waits for them.
        self.seats = [seat, *(o for o in others if o.id != seat.id and not seat.watching)]
        self.game: Game = table.find_game(self.view.game)
        self.world = unchanging(self.game, (*self.view.records.values(),), self.view.scene.id)
        self.place = Place(seat.id, scene, actor, until)
        self.url, self.here = self.place.url, self.place.here

    def waiting(self) -> list[Waiting]:
        found: list[Waiting] = []
        for seat in self.seats:
            with suppress(NotAllowed):  # it has been removed since the page was opened
                found += self._table.waiting(seat)
        return found

    @cached_property
    def names(self) -> dict[str, Any]:
        """What every template of a seat can use."""
        view, world = self.view, self.world
        cast = sorted(world.anywhere(Character), key=lambda who: who.name)
        return {
            "game": self.game,
            "own": Sheet(self.game),
            "view": view,
            "world": world,
            "records": partial(records_called, world),
            "seat": view.seat,
            "me": view.records.get(view.actor or ""),
            "cast": cast,
            "played": [who for who in cast if who.id in view.seat.plays],
            "scenes": world.anywhere(Scene),
            "fight": next(iter(world.anywhere(Round)), None),
            "told": partial(_told, view),
            "asked_in": partial(_asked_in, view),
            "kept": _draw,
            "latest": self._latest(),
            "last": view.story[-1] if view.story else None,
            "url": self.url,
            "here": self.here,
            "picture": self.place.picture,
        }

    @cached_property
    def live_names(self) -> dict[str, Any]:
        """And those that regions can."""
        seat = self.view.seat
        knocks = self._table.knocks(seat) if seat.gm else []
        waiting, here = self.waiting(), (seat.id, self.view.scene.id)
        elsewhere = sum((each.seat, each.scene) != here for each in waiting)
        return self.names | {"waiting": waiting, "waiting_elsewhere": elsewhere, "knocks": knocks}

    def render(self, template: str, **more: Any) -> str:
        return render(template, **self.names, **more)

    def _latest(self) -> Card | None:
        """The newest card that is play, and not bookkeeping or someone else's character-making."""
        drafts = {who.id for who in self.world.anywhere(Character) if who.status == "draft"}
        skipped, story = drafts - {self.view.actor}, reversed(self.view.story)
        return next((c for c in story if c.action not in CHORES and c.actor not in skipped), None)

    @property
    def region_names(self) -> tuple[str, ...]:
        seat = self.view.seat
        return WATCHER if seat.watching else SHARED + (GM if seat.gm else PLAYER)

    def story(self) -> dict[str, tuple[Any, Card | None]]:
        """Each element's id, with the macro that draws it and the card that this is given."""
        draw, cards = macros("story.html"), self.view.story
        pieces = {"story-top": (draw.top, cards[0] if cards else None)}
        for card in cards:
            if card.id == self._unread:
                pieces["unread"] = draw.marker, None
            pieces[f"story-{card.id}"] = draw.card, card
        if not cards:
            pieces["story-nothing"] = draw.nothing, None
        if self.place.until:
            pieces["story-foot"] = draw.foot, None
        return pieces

    def regions(self) -> dict[str, str]:
        names = self.live_names
        return {
            name: "".join(using(names, *piece) for piece in self.story().values())
            if name == STORY
            else render_with(names, f"regions/{name}.html")
            for name in self.region_names
        }


def _told(view: View, action: str) -> Card | None:
    return next((card for card in reversed(view.story) if card.id == action), None)


def _asked_in(view: View, action: str) -> list[Open]:
    return [question for question in view.questions if question.action == action]


def _draw(macro: Callable[..., str], *given: object) -> str:
    return macro(*given)


def asked_for(call: Call) -> dict[str, Any]:
    """What a request's address says of a `Screen`."""
    place = {name: call.given(name) or None for name in ("scene", "actor", "until", "unread")}
    cards = read_number(call.given("cards") or CARDS, "Cards", 1, MOST_CARDS)
    return {**place, "cards": cards, "others": call.seats_held()}


def records_called(world: Records, name: str) -> list[Record]:
    """Those of a type, by its stored name, such as "claim"."""
    kind = world.game.codec.kinds.get(name)
    return [record for record in world.anywhere(kind) if type(record) is kind] if kind else []
