"""What each outlet has yet to be shown, worked out from the log as its own seat reads it.

Nothing is queued. So an outage of any length loses nothing, and what was struck from the story in
the meantime is never sent.
"""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from sqlalchemy import func, select, update

from astragal.caching import cached_property
from astragal.rules.events import Change
from astragal.rules.play import short_id
from astragal.rules.records import Scene
from astragal.table import schema
from astragal.table.asking import Open, open_questions
from astragal.table.campaign import Campaign, Entry
from astragal.table.outlets import (
    DELIVERY,
    OUTLET,
    Outlet,
    Sent,
    change_outlet,
    drop_outlets,
    forget_sent,
    keep_sent,
    outlets,
    sent_of,
)
from astragal.table.seats import Seat
from astragal.table.story import Card, card_of
from astragal.table.table import Table

BATCH = 200


class Telling(Struct):
    """A card that is new or has changed. With no `card`, its messages are to be taken away.
    `where` names its scene, if that is not plain."""

    subject: str
    place: int
    card: Card | None
    where: str = ""


class Prompt(Struct):
    """An open question, or with none a halted scene. `pinged` are the people who are asked."""

    subject: str
    scene: str
    where: str
    question: Open | None = None
    pinged: tuple[str, ...] = ()


class Due(Struct):
    """In order: the prompts that are `over` go, then the `cards` and the new `prompts` come, and
    the outlet has all up to the `cursor`. `last` is the place of its lowest card."""

    outlet: Outlet
    cursor: int
    over: list[Sent]
    cards: list[Telling]
    prompts: list[Prompt]
    sent: dict[str, Sent]
    last: int = 0

    def __bool__(self) -> bool:
        return bool(self.over or self.cards or self.prompts or self.outlet.sending)


class Outbox:
    """Its writes change no one's screen, so no listener is told of them."""

    def __init__(self, table: Table) -> None:
        self.table, self._database = table, table.database

    def campaigns(self) -> list[str]:
        with self._database.reading() as db:
            return list(db.scalars(select(OUTLET.campaign).distinct()))

    def due(self, campaign: str, but: Collection[str] = ()) -> list[Due]:
        """For each outlet that is behind, `but` those of these seats."""
        while True:
            with self._database.reading() as db:
                if not (every := outlets(db, OUTLET.campaign == campaign)):
                    return []
                reader = _Reader(Campaign(db, campaign, self.table.find_game), every)
                found = [reader.due(each) for each in reader.outlets if each.seat not in but]
            idle = [due for due in found if not due and due.cursor > due.outlet.cursor]
            self._move_on(idle)
            if all(due.cursor == reader.end for due in idle):
                return [due for due in found if due]

    def due_to(self, outlet: Outlet) -> list[Due]:
        with self._database.reading() as db:
            others = outlets(db, OUTLET.campaign == outlet.campaign, OUTLET.seat != outlet.seat)
        return self.due(outlet.campaign, {other.seat for other in others})

    def _move_on(self, idle: Sequence[Due]) -> None:
        for cursor in {due.cursor for due in idle}:
            seats = [due.outlet.seat for due in idle if due.cursor == cursor]
            rows = update(schema.outlets).where(OUTLET.seat.in_(seats), OUTLET.cursor < cursor)
            with self._database.writing() as db:
                db.execute(rows.values(cursor=cursor))

    def keep(self, outlet: Outlet, sent: Sent, digest: str = "", latest: str = "") -> bool:
        """With a `digest`, one more message is about to be sent. Gives whether the outlet is
        still linked."""
        values = {"sending": f"{sent.subject} {digest}" if digest else ""}
        with self._database.writing(outlet.campaign, quietly=True) as db:
            if not change_outlet(db, outlet, **values, **({"latest": latest} if latest else {})):
                return False
            if sent.messages or digest:
                keep_sent(db, outlet, sent)
            else:
                forget_sent(db, outlet, sent.subject)
            return True

    def finish(self, due: Due) -> None:
        self._move_on([due])

    def close(self, outlet: Outlet) -> None:
        """For a channel that is gone."""
        with self.table.writing(outlet.campaign) as campaign:
            drop_outlets(campaign.db, OUTLET.seat == outlet.seat)


class _Reader:
    def __init__(self, campaign: Campaign, every: Sequence[Outlet]) -> None:
        self.campaign, self.end = campaign, campaign.next_number() - 1
        self.seats = {seat.id: seat for seat in campaign.seats if not seat.banned}
        self.outlets = [outlet for outlet in every if outlet.seat in self.seats]
        self.channels = {outlet.scene: outlet for outlet in self.outlets if outlet.channel}
        self.public = Seat("", campaign.id, "", watching=True)
        self._public: dict[str, tuple[int, Card] | None] = {}
        self._changes: dict[int, _Changes] = {}

    def due(self, outlet: Outlet) -> Due:
        if outlet.cursor not in self._changes:
            unsure = {other.sending.partition(" ")[0] for other in self.outlets}
            self._changes[outlet.cursor] = _Changes(self.campaign, outlet.cursor, unsure)
        changes, db = self._changes[outlet.cursor], self.campaign.db
        sent = changes.sent[outlet.seat]
        cards = sorted(self._cards(outlet, changes, sent), key=lambda each: each.place)
        prompts = {prompt.subject: prompt for prompt in self._prompts(outlet)}
        over = [each for each in sent.values() if not each.place and each.subject not in prompts]
        new = [each for each in prompts.values() if each.subject not in sent]
        due = Due(outlet, changes.until, over, cards, new * (changes.until == self.end), sent)
        if cards:
            lowest = select(func.max(func.abs(DELIVERY.place))).where(DELIVERY.seat == outlet.seat)
            due.last = db.scalar(lowest) or 0
        return due

    def _channel_of(self, scene: str) -> Outlet | None:
        return self.channels.get(scene) or self.channels.get("")

    def _where(self, outlet: Outlet, scene: str) -> str:
        name = next(each.name for each in self.campaign.scenes if each.id == scene)
        if outlet.person:
            return f"{self.campaign.name} · {name}"
        return "" if outlet.scene or scene == self.campaign.settings.live_scene else name

    def _cards(
        self, outlet: Outlet, changes: "_Changes", sent: dict[str, Sent]
    ) -> Iterator[Telling]:
        for action, entries in changes.actions.items():
            scene, had = entries[0].scene, sent.get(action)
            if not (had or outlet.secrets or self._channel_of(scene) is outlet):
                continue
            if (found := self._card(outlet, entries)) is None:
                yield from [Telling(action, 0, None)] if had and had.messages else ()
                continue
            place, card = found
            card.undone = action in changes.undone
            if place > changes.until or (had and had.place < 0 and not card.edited):
                continue
            if had or place > outlet.start or scene in changes.revealed:
                yield Telling(action, place, card, self._where(outlet, scene))

    def _card(self, outlet: Outlet, entries: Sequence[Entry]) -> tuple[int, Card] | None:
        """A person is sent only those that hold more for them than for everyone."""
        found = card_of(self.campaign, self.seats[outlet.seat], entries)
        if found is None or outlet.channel:
            return found
        if (card := found[1]).id not in self._public:
            self._public[card.id] = card_of(self.campaign, self.public, entries)
        public = self._public[card.id]
        if card.hidden or not (card.lines or card.summary):
            return None
        shown = public and (public[1].lines, public[1].summary, public[1].modifiers)
        return None if shown == (card.lines, card.summary, card.modifiers) else found

    @cached_property
    def _asked(self) -> dict[str, dict[str, Open]]:
        """For each person's seat, the questions that wait for it."""
        return {
            outlet.seat: {
                shown.id: shown
                for shown, _, _ in open_questions(self.campaign, self.seats[outlet.seat])
                if shown.mine or (shown.answerable and shown.staff)
            }
            for outlet in self.outlets
            if outlet.pings or outlet.secrets
        }

    @cached_property
    def _in_the_open(self) -> dict[str, Open]:
        found = open_questions(self.campaign, self.public)
        return {shown.id: shown for shown, _, _ in found if self._channel_of(shown.scene)}

    def _prompts(self, outlet: Outlet) -> Iterator[Prompt]:
        if outlet.channel:
            asked = [q for q in self._in_the_open.values() if self._channel_of(q.scene) is outlet]
        else:
            own = self._asked.get(outlet.seat, {}).values()
            asked = [question for question in own if question.id not in self._in_the_open]
        for q in asked:
            pinged = tuple(
                other.person
                for other in self.outlets
                if outlet.channel and other.person and other.pings
                if q.id in self._asked[other.seat]
            )
            subject = "ask-" + short_id(q.id, q.prompt, q.waiting_for, q.due, q.overdue, pinged)
            yield Prompt(subject, q.scene, self._where(outlet, q.scene), q, pinged)
        for scene in self.campaign.scenes:
            if scene.halted and self._hears_of(outlet, scene):
                yield Prompt(f"halt-{scene.id}", scene.id, self._where(outlet, scene.id))

    def _hears_of(self, outlet: Outlet, scene: Scene) -> bool:
        channel = self._channel_of(scene.id) if scene.shows(self.public.viewer) else None
        if channel or outlet.channel:
            return channel is outlet
        seat = self.seats[outlet.seat]
        wanted = outlet.pings or outlet.secrets
        return wanted and scene.shows(seat.viewer) and (seat.gm or seat.is_in(scene))


class _Changes:
    """The `actions` whose cards may read differently after a batch of entries, and what was
    `sent` of those and of the `unsure` subjects."""

    def __init__(self, campaign: Campaign, cursor: int, unsure: set[str]) -> None:
        entries = campaign.entries_after(cursor, BATCH)
        self.until = entries[-1].number if entries else cursor
        self.revealed = {
            event.id
            for entry in entries
            for event in entry.events
            if isinstance(event, Change) and isinstance(event.before, Scene) and event.after
            if event.before.hidden != event.after.hidden
        }
        touched = {entry.action for entry in entries}
        for scene in self.revealed:
            touched |= {action for rows in campaign.latest(scene, BATCH) for _, action in rows}
        reversed_ = {entry.undoes for entry in entries if entry.undoes}
        for undos in campaign.entries_of(reversed_).values():
            reversed_ |= {entry.undoes for entry in undos if entry.undoes}
        for action, own in campaign.entries_of(reversed_).items():
            touched |= {action, *(e.action for e in campaign.following(action, own[0].number))}
        # An undo's card quotes what it undid, which may since have been struck, hidden or edited.
        quoted = set(touched)
        while quoted := {undo for undo, _ in campaign.undos_of(quoted)} - touched:
            touched |= quoted
        self.actions, self.undone = campaign.entries_of(touched), campaign.undone(touched)
        self.sent = sent_of(campaign.db, campaign.id, touched | unsure)
