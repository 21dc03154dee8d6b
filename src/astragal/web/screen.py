"""A seat's screen, drawn from its view alone, as regions that can be sent one at a time."""

from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import urlencode

from astragal.errors import NotFound
from astragal.rules.context import Records
from astragal.rules.game import Game
from astragal.rules.inputs import read_number
from astragal.rules.records import Character, Record, Scene
from astragal.rules.rounds import Round
from astragal.rules.stored import name_and_version
from astragal.table import Seat, Table, View
from astragal.table.lists import Waiting
from astragal.table.reckoning import Reckon, never
from astragal.table.story import Card
from astragal.table.table import CARDS
from astragal.web.http import Call
from astragal.web.templating import render

MOST_CARDS = 2000
MOST_KEPT = 200
"""An open page keeps this many cards, so that one that lost its signal shows what it missed."""
SHARED = ("top", "halted", "story", "speaker", "announce", "waiting-count")
PLAYER = ("act", "sheet", "ask")
GM = ("cast", "now", "arrivals")
WITH_ODDS = ("act", "ask", "cast", "now")
CHORES = ("join", "portray", "edit", "adjust", "add_item", "remove_item", "house_rules")
WATCHER = ("top", "halted", "story", "watched")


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
    ) -> None:
        """`unread` is the card that the marker stands above, and `others` are the seats that the
        same browser holds. It has no odds but those that `reckon` fills in."""
        view = partial(table.view, seat, cards=cards, buttons=buttons, reckon=reckon)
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
        self.world = Records(self.game, self.view.records, self.view.scene.id)
        self._place = {"scene": scene, "actor": actor, "until": until}

    @classmethod
    def of(cls, call: Call, unread: Sequence[str] = (), reckon: Reckon = never) -> "Screen":
        cards = read_number(call.given("cards") or CARDS, "Cards", 1, MOST_CARDS)
        scene, actor, until = (call.given(name) or None for name in ("scene", "actor", "until"))
        marker = unread[0] if unread else call.given("unread") or None
        if since := call.given("since"):
            cards = max(cards, call.table.cards_since(call.seat, since, MOST_KEPT))
        cards, others = max(cards, len(unread) + 3), call.seats_held()
        return cls(call.table, call.seat, scene, actor, cards, True, until, marker, others, reckon)

    def waiting(self) -> list[Waiting]:
        return [item for seat in self.seats for item in self._table.waiting(seat)]

    def url(self, path: str, **query: Any) -> str:
        """A route of this seat, in this scene."""
        pairs = {k: v for k, v in {"scene": self._place["scene"], **query}.items() if v is not None}
        base = f"/seat/{self.view.seat.id}{path}"
        return f"{base}?{urlencode(pairs, doseq=True)}" if pairs else base

    def here(self, path: str = "", **changes: Any) -> str:
        """The page as it is, but for these changes."""
        return self.url(path, **{**self._place, **changes})

    def render(self, template: str, **more: Any) -> str:
        view = self.view
        records = view.records.values()
        return render(
            template,
            game=self.game,
            view=view,
            world=self.world,
            seat=view.seat,
            me=view.records.get(view.actor or ""),
            cast=sorted((r for r in records if isinstance(r, Character)), key=lambda c: c.name),
            scenes=[record for record in records if isinstance(record, Scene)],
            fight=next((record for record in records if isinstance(record, Round)), None),
            records=self.records,
            latest=self._latest(),
            unread=self._unread,
            until=self._place["until"],
            url=self.url,
            picture=lambda id: f"/seat/{view.seat.id}/picture/{id}",
            here=self.here,
            **more,
        )

    def _latest(self) -> Card | None:
        """The newest card that is play, and not bookkeeping or someone else's character-making."""
        view = self.view
        drafts = {
            id for id, r in view.records.items() if isinstance(r, Character) and r.status == "draft"
        }
        skipped = drafts - {view.actor}
        play = (c for c in view.story[::-1] if c.action not in CHORES and c.actor not in skipped)
        return next(play, None)

    def records(self, kind: str) -> list[Record]:
        """Those of a type, by its stored name, such as "claim"."""
        return [r for r in self.view.records.values() if name_and_version(type(r))[0] == kind]

    def regions(self, *only: str) -> dict[str, str]:
        seat = self.view.seat
        names = WATCHER if seat.watching else SHARED + (GM if seat.gm else PLAYER)
        shown = {"waiting": self.waiting(), "knocks": self._table.knocks(seat) if seat.gm else []}
        return {
            name: self.render(f"regions/{name}.html", **shown)
            for name in names
            if name in only or not any(only)
        }
