"""The log as one seat reads it: a card for each action, holding only what that seat may see."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from astragal.errors import NotFound, listing
from astragal.rules.audience import Audience
from astragal.rules.events import (
    Begun,
    Change,
    Declared,
    Face,
    Line,
    Modifier,
    OutcomeKey,
    Settled,
    Tone,
)
from astragal.rules.records import Character
from astragal.rules.trail import Run
from astragal.table.campaign import Campaign, Entry
from astragal.table.changes import Tag, tags
from astragal.table.common import POSTS
from astragal.table.review import report
from astragal.table.seats import Seat
from astragal.table.undo import BEGIN, NO_SUCH_ACTION, REWIND, UNDO, action_of, why_not

WHISPER, NOTE = "whisper", "note"
_POSTS = WHISPER, *(action.id for action in POSTS)


class Told(Struct):
    """`secret` says who can see the line, if not everyone can. It is `undone` if the earlier
    action that it followed from is. Where several characters roll on one card, it says `whose`
    part it is in."""

    text: str = ""
    headline: str = ""
    dice: tuple[Face, ...] = ()
    tone: Tone = ""
    rule: str = ""
    secret: str = ""
    tags: list[Tag] = []
    modifiers: tuple[Modifier, ...] = ()
    undone: bool = False
    whose: str = ""


class Card(Struct):
    """`id` is the action's, for undo; `action` is its name. It is `by` the `seat` of that name.
    One that staff have `hidden`, or by a seat that the reader has `blocked`, has lost its words.
    `names` are those who have a part in it, and `asking` says whose part each question is in."""

    id: str
    at: str
    scene: str = ""
    by: str = ""
    seat: str = ""
    action: str = ""
    title: str = ""
    summary: str = ""
    actor: str = ""
    actor_name: str = ""
    modifiers: tuple[Modifier, ...] = ()
    lines: list[Told] = []
    outcome: OutcomeKey | None = None
    waiting: bool = False
    so_far: bool = False
    real_dice: bool = False
    undone: bool = False
    can_undo: bool = False
    edited: bool = False
    hidden: bool = False
    blocked: bool = False
    names: dict[str, str] = {}
    asking: dict[str, str] = {}

    def part(self, whose: str | None) -> "Card":
        """Without other characters' rolls, which would pass for this one's."""
        if whose not in self.names:
            return self
        lines = [line for line in self.lines if line.whose in ("", whose)]
        return replace(self, lines=lines, actor_name=self.actor_name or self.names[whose])

    @property
    def is_post(self) -> bool:
        return self.action in _POSTS

    @property
    def is_spoken(self) -> bool:
        return self.is_post or self.action == BEGIN

    @property
    def is_roll(self) -> bool:
        return bool(self.waiting or self.summary or any(x.headline or x.dice for x in self.lines))

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, (self.actor_name or self.by, self.title)))

    @property
    def speaker(self) -> str:
        return self.actor_name or self.by if self.is_spoken else self.heading

    @property
    def gist(self) -> str:
        """It in a few words."""
        if headlines := [line.headline for line in self.lines if line.headline]:
            return headlines[-1] + ", so far" * self.so_far
        return "".join(x.text or ", ".join(tag.text for tag in x.tags) for x in self.lines[-1:])

    def name_above(self, index: int) -> str:
        """Whose part a line is in, unless that is plain from it or from the one before."""
        line = self.lines[index]
        if not line.whose or not index or line.whose == self.lines[index - 1].whose:
            return ""
        name = self.names[line.whose]
        return "" if name in line.text + line.headline else name


Teller = Callable[[Campaign, Seat, str, int, str | None], tuple[list[Card], bool]]


def story(
    campaign: Campaign, seat: Seat, scene: str, most: int, until: str | None = None
) -> tuple[list[Card], bool]:
    """The latest cards, or those up to one, oldest first, and whether there are earlier ones. A
    card stands where its last visible entry is, so a hidden entry moves nothing."""
    cards: list[Card] = []
    last = find_card(campaign, seat, until)[0] if until else None
    for _, card in newest_first(campaign, seat, scene, most + 10, last):
        if len(cards) == most:
            return cards[::-1], True
        cards.append(card)
    return cards[::-1], False


def newest_first(
    campaign: Campaign, seat: Seat, scene: str, batch: int, until: int | None = None
) -> Iterator[tuple[int, Card]]:
    placed: dict[int, Card] = {}
    read: set[str] = set()
    for rows in campaign.latest(scene, batch, until):
        actions = {action for _, action in rows} - read
        read |= actions
        undone = campaign.undone(actions)
        for action, entries in campaign.entries_of(actions).items():
            if found := card_of(campaign, seat, entries):
                number, card = found
                card.undone = action in undone
                card.can_undo = not card.undone and not why_not(seat, entries, campaign.game)
                placed[number] = card
        yield from ((number, placed.pop(number)) for number, _ in rows if number in placed)


def find_card(campaign: Campaign, seat: Seat, action: str) -> tuple[int, Card, list[Entry]]:
    """An action that the seat can see, with where its card stands and all of its entries."""
    entries = campaign.entries_of([action]).get(action)
    if not entries or (found := card_of(campaign, seat, entries)) is None:
        raise NotFound(NO_SUCH_ACTION)
    return *found, entries


def card_of(campaign: Campaign, seat: Seat, entries: Sequence[Entry]) -> tuple[int, Card] | None:
    """The card and the number of its last visible entry, if it has one."""
    if campaign.scene_for(seat, entries[0].scene) is None or is_struck(campaign, entries[0]):
        return None
    last, card = _card(campaign, seat, entries)
    return (last, card) if last else None


def is_struck(campaign: Campaign, first: Entry) -> bool:
    """Of an action, by its first entry. A request to undo a line quotes it, so goes with it."""
    quoted = first.events[0].cause if first.kind == report.id else ""
    return first.action in campaign.struck or quoted in campaign.struck


def _card(campaign: Campaign, seat: Seat, entries: Sequence[Entry]) -> tuple[int, Card]:
    viewer, first = seat.viewer, entries[0]
    card = Card(first.action, first.at, first.scene, seat=first.seat)
    card.by = next((other.name for other in campaign.seats if other.id == first.seat), "")
    last = 0
    if first.undoes and action_of(entries) != REWIND:
        seen, undone = _card(campaign, seat, campaign.entries_of([first.undoes])[first.undoes])
        # An action that had only asked has no card once its question is closed.
        if first.undoes not in campaign.struck and (seen or _asks_openly(first.closed, seat)):
            card.lines.append(
                Told(undone.lines[0].text if undone.action == UNDO else name_of(undone))
            )
            last = first.number
    causes = {event.cause for entry in entries for event in entry.events} - {""}
    struck = campaign.undone(causes) if causes else set()
    for entry in entries:
        for event in entry.events:
            whose = event.whose if event.whose in card.names else ""
            line = Told(undone=event.cause in struck, whose=whose)
            if isinstance(event, Change) and first.action in campaign.echoes:
                continue
            if isinstance(event, Change):
                found = list(tags(campaign.game, event, viewer, card.actor))
                if found:
                    if not card.lines or _stands_apart(line, card.lines[-1]):
                        card.lines.append(line)
                    card.lines[-1].tags += _without_echoes(found)
                elif not seat.gm or card.action in (BEGIN, NOTE) or not _concerns(event, seat):
                    continue  # the GM needs a card even for a silent change, to undo it by
            elif not event.audience.admits(viewer):
                continue
            elif isinstance(event, Line):
                line.text, line.headline, line.dice = event.text, event.headline, event.dice
                line.tone, line.rule = event.tone, event.rule
                line.secret = _who_sees(campaign, seat, event.audience)
                card.lines.append(line)
                card.real_dice |= entry.real_dice and bool(event.dice)
            elif isinstance(event, Declared) and (
                card.summary or card.lines or event.by is not None
            ):
                title = f"{event.by}: {event.title}" if event.by else event.title
                line.text, line.modifiers = f"{title}. {event.summary}", event.modifiers
                line.whose = _name_a_part(card, event.whose, event.by or "")
                line.secret = _who_sees(campaign, seat, event.audience)
                card.lines.append(line)
            elif isinstance(event, Declared):
                card.title, card.summary, card.modifiers = (
                    event.title,
                    event.summary,
                    event.modifiers,
                )
            else:
                if isinstance(event, Settled):
                    card.outcome = event.outcome
                elif isinstance(event, Begun) and event is first.events[0]:
                    card.action, card.title = event.action, event.label
                    card.actor, card.actor_name = event.actor, event.actor_name
                elif isinstance(event, Begun) and event.actor_name and event.label:
                    line.text = f"{event.actor_name}: {event.label}"
                    line.whose = _name_a_part(card, event.actor, event.actor_name)
                    card.lines.append(line)
                continue
            last = entry.number
    _amend(card, seat, entries)
    runs = [run for run in campaign.paused.values() if run.root == card.id]
    card.waiting = _asks_openly(runs, seat)
    card.asking = {
        asked.id: run.actor
        for run in runs
        for asked in run.open
        if run.actor in card.names and asked.audience.admits(viewer)
    }
    if card.waiting and card.outcome is None:
        card.so_far = any(a.outcomes for a in campaign.game.actions if a.id == card.action)
    return last or (first.number if card.waiting else 0), card


def _name_a_part(card: Card, actor: str, name: str) -> str:
    """A line is put down to someone only once the reader has been told that they are acting."""
    if not (actor and name) or actor == card.actor:
        return ""
    card.names[actor] = name
    return actor


def _without_echoes(found: list[Tag]) -> list[Tag]:
    """A Wound and its effect can be two items of the same name."""
    return list(dict.fromkeys(found))


def _stands_apart(change: Told, above: Told) -> bool:
    return change.undone != above.undone or change.whose not in ("", above.whose)


def _concerns(change: Change, seat: Seat) -> bool:
    return any(record and record.shows(seat.viewer) for record in (change.before, change.after))


def _amend(card: Card, seat: Seat, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.revised is not None and card.lines:
            card.lines[0].text, card.edited = entry.revised, True
        card.hidden = card.hidden if entry.hidden is None else entry.hidden
    card.blocked = card.is_post and card.seat in seat.blocked
    if card.blocked or (card.hidden and not seat.staff):
        card.lines, card.title, card.summary, card.modifiers = [], "", "", ()
        card.names = {}


def _asks_openly(runs: Iterable[Run], seat: Seat) -> bool:
    return any(asked.audience.admits(seat.viewer) for run in runs for asked in run.open)


def name_of(card: Card) -> str:
    if card.actor_name and not card.is_post:
        return f"{card.actor_name}’s {card.title}"
    if card.title and not card.is_post and card.action not in (BEGIN, NOTE, UNDO):
        return f"“{card.title}”"
    text = next((line.text for line in card.lines if line.text), card.title).removesuffix(".")
    return f"“{text}”" if len(text) <= 60 else f"“{text[:60]}…”"


def _who_sees(campaign: Campaign, reader: Seat, audience: Audience) -> str:
    def names(ids: Sequence[str]) -> list[str]:
        found = map(campaign.records.get, ids)
        return [r.title for r in found if isinstance(r, Character) and r.shows(reader.viewer)]

    if audience.everyone:
        return f"All but {listing(names(audience.but))}" if names(audience.but) else ""
    seats = [seat.name for seat in campaign.seats if seat.id in audience.seats]
    gm = ["staff"] if audience.staff else [f"the {campaign.game.gm}"] if audience.gm else []
    return f"Only {listing([*gm, *names(audience.characters), *seats])}"
