"""The table: one request, one transaction, then each seat's view."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from secrets import token_urlsafe
from typing import Any

from msgspec.structs import replace

from astragal.analysis.lineups import Lineup
from astragal.dice.sources import RandomDice, Source
from astragal.errors import NotAllowed, NotFound, Refusal, TooFast, Unavailable
from astragal.rules.actions import Outcome
from astragal.rules.game import Game, find_game
from astragal.table import acting, lists, moderation, notes, pictures, requests
from astragal.table.asking import Open, prospect_of, questions
from astragal.table.bringing import bring
from astragal.table.campaign import Campaign
from astragal.table.common import find_action
from astragal.table.conduct import check_not_muted
from astragal.table.database import Database
from astragal.table.deadlines import falling_due, pass_to_staff
from astragal.table.gm_tools import end_session
from astragal.table.offers import Offers, Preview
from astragal.table.overturning import other_outcomes, overturn
from astragal.table.pacing import Limits
from astragal.table.permissions import find_actor
from astragal.table.prospects import InFull, InPreview
from astragal.table.recall import Recall
from astragal.table.reckoning import Reckon, Wanted, at_once, never
from astragal.table.requests import Request
from astragal.table.safety import add_boundary, halt, resume
from astragal.table.seats import Seat
from astragal.table.stocking import fill
from astragal.table.story import Card, Teller, find_card, story
from astragal.table.taking import take
from astragal.table.taking_back import UndoPreview, rewind, rewind_preview, take_back, undo_preview
from astragal.table.view import View, check_sees_odds, sees_odds, view
from astragal.table.writing import Writer

CARDS = 40
FindGame = Callable[[str], Game]
HANDLERS: dict[type[Request], Callable[[Writer, Any], str]] = {
    requests.Act: acting.act,
    requests.Reply: acting.reply,
    requests.Cancel: acting.cancel,
    requests.Undo: take_back,
    requests.Rewind: rewind,
    requests.Take: take,
    requests.Fill: fill,
    requests.Bring: bring,
    requests.Revise: moderation.revise,
    requests.Hide: moderation.hide,
    requests.Report: moderation.report,
    requests.Moderate: moderation.moderate,
    requests.AskAgain: acting.ask_again,
    requests.Overturn: overturn,
    requests.Whisper: notes.whisper,
    requests.WriteNote: notes.write_note,
    requests.Portray: notes.portray,
}


@dataclass
class Table:
    """Every campaign in one database. Safe to share between threads.

    Tests fix `dice`, `token` and `clock`. Each of `listeners` is told a campaign's id after
    something in it has been committed, and `after_session` when that was the end of a session.
    A server gives it `limits`.
    """

    database: Database
    dice: Source = field(default_factory=RandomDice)
    token: Callable[[], str] = token_urlsafe
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    find_game: FindGame = find_game
    listeners: list[Callable[[str], None]] = field(default_factory=list)
    after_session: Callable[[str], object] = lambda _: None
    limits: Limits = field(default_factory=Limits.lifted)
    _stamps: dict[str, str | None] = field(default_factory=dict, init=False)
    _recall: Recall = field(default_factory=Recall, init=False)

    def act(self, seat: Seat, request: Request) -> str:
        """Gives the id of the action, once it is on disk. A `Refusal` changes nothing."""
        self._keep_pace(seat, request)
        with self.database.writing(id := seat.campaign, quietly=True) as db:
            campaign = Campaign(db, id, self.find_game, self._recall)
            campaign.begin_changing()
            action = self.write(campaign, campaign.seat(seat.id), request)
            self.database.backend.announce(db, id)
        self._recall.keep(id, campaign.stamp, campaign.facts)
        self.notice(id, campaign.stamp)
        if isinstance(request, requests.Act) and request.action.lower() == end_session.id:
            self.after_session(seat.campaign)
        return action

    def _keep_pace(self, seat: Seat, request: Request) -> None:
        """Safety is counted apart, so that nothing else can use it up."""
        name = request.action.lower() if isinstance(request, requests.Act) else ""
        safety = name in (halt.id, resume.id, add_boundary.id) or type(request) is requests.Report
        try:
            (self.limits.safety if safety else self.limits.acting).spend(seat.id)
        except TooFast:
            if not (isinstance(request, requests.Act) and name == halt.id):
                raise
            with self.reading(seat.campaign) as campaign:
                seat = campaign.seat(seat.id)
                scene = campaign.scene_for(seat, campaign.place(seat, request.scene))
            if scene is None or scene.halted:
                raise

    def view(
        self,
        seat: Seat,
        scene: str | None = None,
        actor: str | None = None,
        cards: int = CARDS,
        buttons: bool = True,
        until: str | None = None,
        reckon: Reckon = at_once,
        tell: Teller = story,
    ) -> View:
        """With so many `cards` of a scene, the latest or those up to one, and unless `buttons`
        is false, what `actor` can do. `reckon` is handed the work of each of its odds."""
        with self.reading(seat.campaign) as campaign:
            return view(
                campaign, campaign.seat(seat.id), scene, actor, cards, buttons, until, reckon, tell
            )

    def preview(
        self,
        seat: Seat,
        action: str,
        actor: str | None = None,
        inputs: Mapping[str, object] | None = None,
        scene: str | None = None,
        suppose: Mapping[str, str] | None = None,
        reckon: Reckon = at_once,
    ) -> Preview:
        """`suppose` picks the values of the secrets that its odds hold `fixed`."""
        with self.reading(seat.campaign) as campaign:
            seat = campaign.seat(seat.id)
            world, chosen = campaign.known_to(seat, scene), find_action(campaign.game, action)
            odds = sees_odds(campaign, seat)
        who = find_actor(world, seat, chosen, actor)
        preview, run = Offers(world, seat).preview(chosen, who, inputs or {})
        if run and odds:
            reckon(Wanted("", InPreview(world, seat.viewer, run, suppose or {}), preview.show))
        return preview

    def all_the_odds(
        self,
        seat: Seat,
        action: str,
        actor: str | None = None,
        inputs: Mapping[str, object] | None = None,
        scene: str | None = None,
    ) -> InFull:
        """Work that may take seconds, and has not been begun."""
        with self.reading(seat.campaign) as campaign:
            check_sees_odds(campaign, seat := campaign.seat(seat.id))
            world, chosen = campaign.known_to(seat, scene), find_action(campaign.game, action)
        who = find_actor(world, seat, chosen, actor)
        preview, run = Offers(world, seat).preview(chosen, who, inputs or {})
        if run is None:
            raise Refusal(preview.problem or f"{chosen.label} has no odds yet; fill in its form.")
        return InFull(world, seat.viewer, run, run.actor)

    def odds_of_answer(self, seat: Seat, question: str, answer: object) -> InFull:
        """The same, of one answer to an open question. None is its default."""
        with self.reading(seat.campaign) as campaign:
            check_sees_odds(campaign, seat := campaign.seat(seat.id))
            return prospect_of(campaign, seat, question, answer)

    def lineup(self, seat: Seat, scene: str | None = None) -> Lineup:
        """A scene's cast, to simulate."""
        with self.reading(seat.campaign) as campaign:
            if not (seat := campaign.seat(seat.id)).gm:
                raise NotAllowed(
                    f"A simulation reads secrets; ask the {campaign.game.gm} to run it."
                )
            return Lineup(campaign.known_to(seat, scene))

    def undo_preview(self, seat: Seat, action: str) -> UndoPreview:
        with self.reading(seat.campaign) as campaign:
            return undo_preview(campaign, campaign.seat(seat.id), action)

    def rewind_preview(self, seat: Seat, action: str) -> UndoPreview:
        with self.reading(seat.campaign) as campaign:
            return rewind_preview(campaign, campaign.seat(seat.id), action)

    def card(self, seat: Seat, action: str) -> Card:
        with self.reading(seat.campaign) as campaign:
            card = find_card(campaign, campaign.seat(seat.id), action)[1]
            card.undone = bool(campaign.undone([action]))
            return card

    def other_outcomes(self, seat: Seat, card: Card) -> dict[str, Outcome]:
        with self.reading(seat.campaign) as campaign:
            return other_outcomes(campaign, card)

    def knocks(self, seat: Seat) -> list[lists.Knock]:
        with self.reading(seat.campaign) as campaign:
            return lists.knocks(campaign, self.now()) if campaign.seat(seat.id).gm else []

    def add_picture(self, seat: Seat, data: bytes, portrait: bool) -> str:
        check_not_muted(seat)
        small = pictures.redrawn(data, portrait)
        with self.database.writing(seat.campaign, quietly=True) as db:
            campaign = Campaign(db, seat.campaign, self.find_game)
            check_not_muted(seat := campaign.seat(seat.id))
            return pictures.store(campaign, seat, small)

    def picture(self, seat: Seat, id: str) -> bytes:
        with self.reading(seat.campaign) as campaign:
            campaign.seat(seat.id)
            return pictures.picture(campaign, id)

    def questions(self, seat: Seat, reckon: Reckon = at_once) -> list[Open]:
        """Those of every scene."""
        with self.reading(seat.campaign) as campaign:
            seat = campaign.seat(seat.id)
            return questions(campaign, seat, None, reckon if sees_odds(campaign, seat) else never)

    def waiting(self, seat: Seat) -> list[lists.Waiting]:
        """Nothing, if its game is broken or gone: other campaigns' pages ask this too."""
        with suppress(NotFound), self.reading(seat.campaign) as campaign:
            return lists.waiting(campaign, campaign.seat(seat.id))
        return []

    def scenes(self, seat: Seat) -> list[lists.Listed]:
        with self.reading(seat.campaign) as campaign:
            return lists.scenes(campaign, campaign.seat(seat.id))

    def reviews(self, seat: Seat) -> tuple[list[lists.Review], int]:
        with self.reading(seat.campaign) as campaign:
            return lists.reviews(campaign, campaign.seat(seat.id))

    def search(self, seat: Seat, query: str, skip: int = 0) -> tuple[list[Card], bool]:
        with self.reading(seat.campaign) as campaign:
            return lists.search(campaign, campaign.seat(seat.id), query, skip)

    def unread(self, seat: Seat, scene: str | None, most: int) -> list[str]:
        with self.reading(seat.campaign) as campaign:
            seat = campaign.seat(seat.id)
            return lists.unread(campaign, seat, campaign.place(seat, scene), most)

    def mark_read(self, seat: Seat, action: str) -> None:
        """No one else's screen depends on it, so no listener is told."""
        with self.database.writing(seat.campaign, quietly=True) as db:
            campaign = Campaign(db, seat.campaign, self.find_game)
            lists.mark_read(campaign, campaign.seat(seat.id), action)

    def expire(self) -> None:
        """Take the default of every question that is due, or else pass it to staff."""
        with self.database.reading() as db:
            due = falling_due(db, self.now())
        for id, question in due:
            try:
                with self.writing(id) as campaign:
                    if (id, question) in falling_due(campaign.db, self.now()):
                        writer = Writer(campaign, campaign.seats[0], self.dice, self.now())
                        acting.time_out(writer, question)
            except Unavailable:
                raise  # it stays due
            except Exception as error:
                with self.database.writing(id) as db:  # its game may be what is broken
                    pass_to_staff(db, id, question)
                self.notice(id)
                if not isinstance(error, Refusal):
                    raise

    # For this package and `exchange`. A front door never sees a `Campaign`.

    @contextmanager
    def reading(self, campaign: str) -> Iterator[Campaign]:
        with self.database.reading() as db:
            yield Campaign(db, campaign, self.find_game, self._recall)

    @contextmanager
    def writing(self, campaign: str) -> Iterator[Campaign]:
        with self.database.writing(campaign) as db:
            yield (found := Campaign(db, campaign, self.find_game))
            self.database.backend.announce(db, campaign)
        self.notice(campaign, found.stamp)

    def notice(self, campaign: str, stamp: str | None = None) -> None:
        """Tells the listeners, unless they have been told of the write that left this stamp."""
        if stamp is None or self._stamps.get(campaign) != stamp:
            self._stamps[campaign] = stamp
            for listener in tuple(self.listeners):
                listener(campaign)

    def write(self, campaign: Campaign, seat: Seat, request: Request) -> str:
        keyed = request if request.key else replace(request, key=self.token())
        writer = Writer(campaign, seat, self.dice, self.now())
        acts = isinstance(keyed, requests.Act) and find_action(campaign.game, keyed.action)
        return writer.receive(keyed, acts or None) or HANDLERS[type(request)](writer, keyed)

    def now(self, later: timedelta = timedelta()) -> str:
        return (self.clock() + later).astimezone(UTC).isoformat(timespec="seconds")
