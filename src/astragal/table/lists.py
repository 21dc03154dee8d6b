"""A seat's way round a big campaign: what waits for it, the scenes, and searching the story."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from sqlalchemy import bindparam, delete, insert, select

from astragal.errors import Refusal
from astragal.rules.clock import counted
from astragal.rules.context import Records
from astragal.rules.inputs import read_text
from astragal.rules.records import Scene
from astragal.rules.rounds import Round
from astragal.table import schema
from astragal.table.asking import Open, fill, open_questions
from astragal.table.campaign import Campaign
from astragal.table.reckoning import never
from astragal.table.seats import Seat
from astragal.table.story import Card, card_of, find_card, newest_first

PAGE = 20
_PASS = schema.passes.c
_KNOCKS = (
    select(schema.passes)
    .where(_PASS.campaign == bindparam("id"), _PASS.number != "")
    .order_by(_PASS.until)
)


class Waiting(Struct):
    """Something for this seat to do. With no `scene`, it is staff's queue."""

    seat: str
    campaign: str
    scene: str | None
    scene_name: str
    what: str
    due: str | None = None


class Listed(Struct):
    """`cast` are names. Only a scene that the seat is in can be `unread`."""

    scene: Scene
    cast: list[str]
    narrator: str
    mine: bool
    invited: bool
    unread: bool


class Review(Struct):
    """A question for staff. A report has the `card` that it is about."""

    question: Open
    scene_name: str
    card: Card | None


class Knock(Struct):
    """Both screens show the `number`, so that the GM lets in the right device."""

    seat: str
    name: str
    number: str


def knocks(campaign: Campaign, now: str) -> list[Knock]:
    names = {seat.id: seat.name for seat in campaign.seats}
    read = campaign.db.execute
    rows = campaign.recalled("knocks", lambda: read(_KNOCKS, {"id": campaign.id}).all())
    return [Knock(each.seat, names[each.seat], each.number) for each in rows if each.until > now]


def waiting(campaign: Campaign, seat: Seat) -> list[Waiting]:
    def item(id: str, what: str, due: str | None = None) -> Iterator[Waiting]:
        if scene := campaign.scene_for(seat, id):
            yield Waiting(seat.id, campaign.name, id, scene.name, what, due)

    found: list[Waiting] = []
    reviews = 0
    for shown, _, _ in open_questions(campaign, seat):
        reviews += shown.staff and shown.answerable
        if shown.mine and not shown.staff:
            found += item(shown.scene, shown.prompt, None if shown.overdue else shown.due)
    for record in campaign.records.values():
        if isinstance(record, Round) and any(turn.id in seat.plays for turn in record.turns):
            for turn in record.up(Records(campaign.game, campaign.records, record.scene)):
                found += item(record.scene, f"{turn.name}’s turn") if turn.id in seat.plays else ()
        elif isinstance(record, Scene):
            for id in seat.characters:
                if id in record.invited and id in campaign.records:
                    found += item(record.id, f"{campaign.records[id].title} is invited")
    if reviews:
        what = f"{counted(reviews, 'thing')} to review"
        found.append(Waiting(seat.id, campaign.name, None, "Staff", what))
    return found


def scenes(campaign: Campaign, seat: Seat) -> list[Listed]:
    names, marks = {other.id: other.name for other in campaign.seats}, _bookmarks(campaign, seat)
    found = []
    for scene in sorted(campaign.scenes, key=lambda scene: scene.name.casefold()):
        if scene.shows(seat.viewer):
            cast = (campaign.records[id] for id in scene.cast if id in campaign.records)
            mine = seat.is_in(scene)
            unread = mine and not scene.closed and _unread(campaign, seat, scene.id, marks, 1)
            found.append(
                Listed(
                    scene,
                    [who.title for who in cast if who.shows(seat.viewer)],
                    names.get(scene.narrator, ""),
                    mine,
                    any(id in scene.invited for id in seat.characters),
                    bool(unread),
                )
            )
    return found


def reviews(campaign: Campaign, seat: Seat) -> tuple[list[Review], int]:
    """The oldest that the seat can answer, overdue questions included, and how many there are."""
    queue = [
        (shown, run, asked)
        for shown, run, asked in open_questions(campaign, seat)
        if seat.staff and shown.answerable and (shown.staff or shown.overdue)
    ]
    found = []
    for shown, run, asked in queue[:PAGE]:
        fill(shown, campaign, seat, run, asked, never)
        about = next(iter(campaign.entries_of([shown.card]).values()), None)
        card = card_of(campaign, seat, about) if about else None
        scene = campaign.scene_for(seat, run.scene)
        found.append(Review(shown, scene.name if scene else "", card[1] if card else None))
    return found, len(queue)


def _bookmarks(campaign: Campaign, seat: Seat) -> dict[str, int]:
    query = select(schema.bookmarks).where(schema.bookmarks.c.seat == seat.id)
    return {row.scene: row.number for row in campaign.db.execute(query)}


def _unread(
    campaign: Campaign, seat: Seat, scene: str, marks: dict[str, int], most: int
) -> list[Card]:
    """Newest first. Someone who has posted has read all that came before."""
    cards: list[Card] = []
    for number, card in islice(newest_first(campaign, seat, scene, most + 4), most):
        if number <= marks.get(scene, 0) or (card.is_post and card.seat == seat.id):
            break
        cards.append(card)
    return cards


def unread(campaign: Campaign, seat: Seat, scene: str, most: int) -> list[str]:
    """The ids of the cards since the seat's bookmark, oldest first; none on a first visit."""
    marks = _bookmarks(campaign, seat)
    cards = _unread(campaign, seat, scene, marks, most) if scene in marks else []
    return [card.id for card in reversed(cards)]


def mark_read(campaign: Campaign, seat: Seat, action: str) -> None:
    number, card, _ = find_card(campaign, seat, action)
    if number > _bookmarks(campaign, seat).get(card.scene, 0):
        row = schema.bookmarks.c
        campaign.db.execute(
            delete(schema.bookmarks).where(row.seat == seat.id, row.scene == card.scene)
        )
        campaign.db.execute(
            insert(schema.bookmarks).values(seat=seat.id, scene=card.scene, number=number)
        )


def search(campaign: Campaign, seat: Seat, query: str, skip: int) -> tuple[list[Card], bool]:
    """A page of the cards that hold every word, newest first, and whether there are more."""
    if not (words := read_text(query, "The search", 200).casefold().split()):
        raise Refusal("There is nothing to search for; type a word.")
    cards = list(islice(_matches(campaign, seat, words), skip, skip + PAGE + 1))
    return cards[:PAGE], len(cards) > PAGE


def _matches(campaign: Campaign, seat: Seat, words: list[str]) -> Iterator[Card]:
    actions = campaign.actions_with(max(words, key=len))
    for start in range(0, len(actions), PAGE):
        batch = actions[start : start + PAGE]
        entries, undone = campaign.entries_of(batch), campaign.undone(batch)
        for action in batch:
            if action not in undone and (found := card_of(campaign, seat, entries[action])):
                card = found[1]
                lines = (f"{line.headline} {line.text}" for line in card.lines)
                text = " ".join((card.actor_name, card.title, card.summary, *lines)).casefold()
                if all(word in text for word in words):
                    yield card
