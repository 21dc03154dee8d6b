"""An open page's story, from one drawing to the next. It makes only the cards that can differ."""

from collections.abc import Iterator
from math import inf

from astragal.errors import NotFound
from astragal.rules.context import Records
from astragal.rules.records import Character
from astragal.table.campaign import Campaign, Entry
from astragal.table.seats import Seat
from astragal.table.story import Card, card_of, find_card, newest_first, story
from astragal.table.undo import why_not

MOST_KEPT = 200
"""An open page keeps this many cards, so that one that lost its signal shows what it missed."""
MOST_NEW = 50


class Retelling:
    """Stands in for `story`, and also keeps the card `since` and those below it.

    What it gives turns only on the table as it stands. A card that is as it was is the same object.
    """

    def __init__(self, since: str = "") -> None:
        self._since, self._floor = since, inf
        self._cards: list[Card] = []
        self._numbers: dict[str, int] = {}
        self._earlier = False
        self._last: tuple[int, str, str] | None = None
        self._stamp = ""
        self._asked: set[tuple[str, str]] = set()
        self._footing: object = None
        self._titles: tuple[Records | None, list[tuple[str, str]]] = None, []

    def __call__(
        self, campaign: Campaign, seat: Seat, scene: str, most: int, until: str | None = None
    ) -> tuple[list[Card], bool]:
        if until:
            return story(campaign, seat, scene, most, until)
        names = [(other.id, other.name) for other in campaign.seats]
        footing = seat, scene, most, names, self._titles_for(campaign, seat, scene)
        runs = (run for run in campaign.paused.values() if run.scene == scene)
        asked = {(run.root, each.id) for run in runs for each in run.open}
        new = self._new_entries(campaign) if footing == self._footing else None
        touched = {root for root, _ in asked ^ self._asked}
        self._footing = None
        if new is None or not self._go_on(campaign, seat, scene, most, new, touched):
            self._start_over(campaign, seat, scene, most)
        elif new:
            self._last = _mark(new[-1])
        self._footing, self._asked, self._stamp = footing, asked, campaign.stamp
        return self._cards, self._earlier

    def _titles_for(self, campaign: Campaign, seat: Seat, scene: str) -> list[tuple[str, str]]:
        """A secret line names those who can see it."""
        if (world := campaign.known_to(seat, scene)) is not self._titles[0]:
            cast = (campaign.records[id] for id in world.records)
            self._titles = (
                world,
                [(r.id, r.title) for r in cast if isinstance(r, Character)],
            )
        return self._titles[1]

    def _new_entries(self, campaign: Campaign) -> list[Entry] | None:
        """None if they can change other actions' cards, or a restored backup has another log."""
        if self._last is None:
            return None
        if campaign.stamp and campaign.stamp == self._stamp:
            return []
        found = campaign.entries_after(self._last[0] - 1, MOST_NEW)
        if not 0 < len(found) < MOST_NEW or _mark(found[0]) != self._last:
            return None
        new = found[1:]
        amends = any(e.undoes or e.revised is not None or e.hidden is not None for e in new)
        return None if amends else new

    def _go_on(
        self,
        campaign: Campaign,
        seat: Seat,
        scene: str,
        most: int,
        new: list[Entry],
        touched: set[str],
    ) -> bool:
        """False if it cannot tell what now belongs on the page."""
        numbers = self._numbers
        touched |= {e.action for e in new if e.scene == scene or e.action in numbers}
        if not touched:
            return True
        cards, found = list(self._cards), []
        for action, entries in campaign.entries_of(touched).items():
            if action not in numbers and entries[0] not in new:
                return False
            made = card_of(campaign, seat, entries)
            if made and not any(e.number == made[0] and e.scene == scene for e in entries):
                made = None
            if made:
                found.append((*made, entries))
            elif action in numbers:
                return False
        for number, card, entries in sorted(found, key=lambda each: each[0]):
            at = _place_of(card, cards) if card.id in numbers else None
            card.undone = at is not None and cards[at].undone
            card.can_undo = not card.undone and not why_not(seat, entries, campaign.game)
            if at is not None and number == numbers[card.id]:
                cards[at] = cards[at] if cards[at] == card else card
                continue
            if cards and number < numbers[cards[-1].id]:
                return False
            if at is not None:
                del cards[at]
            cards.append(card)
            numbers[card.id] = number
        while not self._keeps(len(cards) - 1, numbers[cards[0].id] if cards else 0, most):
            del numbers[cards.pop(0).id]
            self._earlier = True
        self._cards = cards
        return True

    def _keeps(self, below: int, number: int, most: int) -> bool:
        return below < most or (below < MOST_KEPT and number >= self._floor)

    def _start_over(self, campaign: Campaign, seat: Seat, scene: str, most: int) -> None:
        if self._since:
            try:
                self._floor = find_card(campaign, seat, self._since)[0]
            except NotFound:
                self._floor = inf
            self._since = ""
        old, self._earlier = {card.id: card for card in self._cards}, False
        kept = list(self._newest(campaign, seat, scene, most))[::-1]
        self._cards = [old[card.id] if old.get(card.id) == card else card for _, card in kept]
        self._numbers = {card.id: number for number, card in kept}
        last = campaign.entries_after(campaign.next_number() - 2, 1)
        self._last = _mark(last[0]) if last else None

    def _newest(
        self, campaign: Campaign, seat: Seat, scene: str, most: int
    ) -> Iterator[tuple[int, Card]]:
        for below, (number, card) in enumerate(newest_first(campaign, seat, scene, most + 10)):
            if not self._keeps(below, number, most):
                self._earlier = True
                return
            yield number, card


def _mark(entry: Entry) -> tuple[int, str, str]:
    return entry.number, entry.action, entry.at + entry.fingerprint


def _place_of(card: Card, cards: list[Card]) -> int:
    return next(at for at in reversed(range(len(cards))) if cards[at].id == card.id)
