"""Open questions as a seat is shown them: whom the table waits for, and its own, with advice."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from astragal.caching import cached_property
from astragal.dice.sources import GivenDice
from astragal.errors import NotFound
from astragal.rules.actions import Action
from astragal.rules.audience import Viewer
from astragal.rules.events import Face
from astragal.rules.play import Stage, faces_of
from astragal.rules.questions import HowMany, InWords, Key, OneOf, Question, SomeOf, WhichDice
from astragal.rules.secrets import mask_run
from astragal.rules.trail import Asked, Run, Unreplayable
from astragal.table.campaign import Campaign
from astragal.table.common import action_for
from astragal.table.dilemmas import Dilemma, Weighed
from astragal.table.forecasts import Forecast
from astragal.table.prospects import InFull
from astragal.table.reckoning import Reckon, Wanted, never
from astragal.table.review import report
from astragal.table.seats import Seat

MOST_REVIEWS = 10
MOST_LISTED = 12
MOST_WEIGHED = 40


class Choice(Struct):
    """An option; or, of dice or a number, one possible answer."""

    answer: Key
    label: str = ""
    note: str = ""
    forecast: Forecast | None = None


class PickableDie(Struct):
    die: Face
    pickable: bool


class Open(Struct):
    """An open question. It is `mine` if this seat is the one asked; the GM can answer the rest
    too. For a seat that cannot answer it, `shape` is empty and nothing follows. When it is `due`
    its default applies; one that has none is then `overdue`, and staff can answer it. Its
    default can be a standing answer if it `can_stand`. A report is about a `card`. `best` is the
    answer that is best for the `goal`; a goal with none means that a secret decides which is.

    The shape "stuck" is an action that can no longer go on, which any answer cancels.
    """

    id: str
    action: str
    scene: str
    prompt: str
    to: tuple[str, ...]
    waiting_for: tuple[str, ...]
    due: str | None = None
    overdue: bool = False
    staff: bool = False
    mine: bool = False
    answerable: bool = False
    can_stand: bool = False
    card: str = ""
    shape: str = ""
    detail: str = ""
    rule: str = ""
    wants: str = ""
    default: Key | None = None
    goal: str = ""
    best: Key | None = None
    options: list[Choice] = []
    dice: list[PickableDie] = []
    low: int | None = None
    high: int | None = None
    verb: str = ""
    decline: str = ""

    def show(self, advice: Weighed | None) -> None:
        forecasts, self.goal, self.best, _ = advice or Weighed({})
        for option in self.options:
            option.forecast = forecasts.get(option.answer)

    def tells_apart(self, option: Choice) -> bool:
        """Where no answer is better, odds that every answer shares would only look like advice."""
        if (its := option.forecast) is None:
            return False
        others = (each.forecast.chances for each in self.options if each.forecast)
        return bool(self.goal) or any(chances != its.chances for chances in others)

    @property
    def best_means(self) -> str:
        if self.best is None:
            return f"A secret decides which gives {self.goal}." if self.goal else ""
        return f"Best gives {self.goal}. Ties go to the cheaper." if self.goal else ""


def may_answer(campaign: Campaign, seat: Seat, run: Run, asked: Asked, overdue: bool) -> bool:
    if asked.staff or overdue:
        actor = campaign.records.get(run.actor)
        own = actor is not None and actor.owner in seat.characters
        if seat.gm or (seat.staff and not own):
            return True
    return seat.speaks_for(*asked.to)


def open_questions(
    campaign: Campaign, seat: Seat, scene: str | None = None
) -> Iterator[tuple[Open, Run, Asked]]:
    """Those that the seat may know of, in one scene or in all, oldest first and not filled in."""
    for run in campaign.paused.values():
        if scene not in (None, run.scene) or campaign.scene_for(seat, run.scene) is None:
            continue
        for asked in run.open:
            if not asked.audience.admits(seat.viewer):
                continue
            due, overdue = campaign.deadlines.get(asked.id, (None, False))
            players = [id for id in asked.to if id in campaign.held and id in campaign.records]
            names = [campaign.records[id].title for id in players]
            names = names or ["staff" if asked.staff else f"the {campaign.game.gm}"]
            # Which foe is being asked may itself be the GM's secret.
            to = asked.to if seat.gm else tuple(players)
            shown = Open(asked.id, run.root, run.scene, asked.prompt, to, tuple(names))
            shown.due, shown.overdue, shown.staff = due, overdue, asked.staff
            shown.answerable = may_answer(campaign, seat, run, asked, overdue)
            theirs = bool(players) and not overdue if seat.gm else asked.staff
            shown.mine = shown.answerable and not theirs
            yield shown, run, asked


def questions(campaign: Campaign, seat: Seat, scene: str | None, reckon: Reckon) -> list[Open]:
    """With their options. Of those for staff, only the oldest few are listed."""
    found, reviews = [], 0
    for shown, run, asked in open_questions(campaign, seat, scene):
        reviews += shown.staff and shown.answerable
        if shown.answerable and shown.staff and reviews > MOST_REVIEWS:
            continue
        if shown.answerable:
            fill(shown, campaign, seat, run, asked, reckon)
        found.append(shown)
    return found


class _Standing:
    """An open question, made again from its run, and what has been worked out from it."""

    def __init__(self, action: Action, question: Question[Any]) -> None:
        self.action, self.question = action, question
        self.dilemmas: dict[Viewer, Dilemma] = {}

    @cached_property
    def keys(self) -> Sequence[Key]:
        return self.question.keys()

    @cached_property
    def dice(self) -> list[PickableDie]:
        dice = self.question.dice() if isinstance(self.question, WhichDice) else ()
        return [PickableDie(faces_of(pool.die.showing([face]))[0], may) for pool, face, may in dice]

    @cached_property
    def worth_weighing(self) -> tuple[Key, ...]:
        """The odds of any other answer are worked out when someone picks it."""
        question, keys = self.question, self.keys
        if isinstance(question, WhichDice):
            return tuple(keys)
        if question.wants == "either":
            return () if isinstance(question, SomeOf) or len(keys) > MOST_LISTED else tuple(keys)
        return tuple(keys) if len(keys) <= MOST_WEIGHED else ()


def fill(
    shown: Open, campaign: Campaign, seat: Seat, run: Run, asked: Asked, reckon: Reckon
) -> None:
    try:
        standing = _as_it_stands(campaign, run, asked)
    except Unreplayable:
        shown.shape, shown.detail = "stuck", "The rules or the table have changed since this began."
        return
    question = standing.question
    shown.shape, shown.detail, shown.rule = question.shape, question.detail, question.rule
    shown.default, shown.wants = question.default_key(), question.wants
    shown.can_stand = shown.default is not None and any(id in seat.characters for id in asked.to)
    shown.card = str(run.inputs["card"]) if run.action == report.id else ""
    if isinstance(question, OneOf | SomeOf):
        shown.options = [Choice(o.key, o.label, o.note) for o in question.options]
    if isinstance(question, SomeOf):
        shown.low, shown.high = question.sizes[0], question.sizes[-1]
    elif isinstance(question, HowMany):
        shown.low, shown.high = question.low, question.high
        if len(standing.keys) <= MOST_LISTED:
            shown.options = [Choice(key, str(key)) for key in standing.keys]
    elif isinstance(question, InWords):
        shown.high = question.limit
    elif isinstance(question, WhichDice):
        shown.high, shown.verb, shown.decline = question.up_to, question.verb, question.decline
        shown.options, shown.dice = [Choice(key) for key in standing.keys], standing.dice

    if reckon is not never and (answers := standing.worth_weighing):
        if (job := standing.dilemmas.get(viewer := seat.viewer)) is None:
            world = campaign.known_to(seat, run.scene)
            known = mask_run(run, standing.action, viewer)
            job = Dilemma(world, viewer, known, asked.place, answers, question.wants, asked.to)
            standing.dilemmas[viewer] = job
        reckon(Wanted(asked.id, job, shown.show))


def prospect_of(campaign: Campaign, seat: Seat, id: str, answer: object) -> InFull:
    for shown, run, asked in open_questions(campaign, seat):
        if shown.id == id and shown.answerable:
            try:
                standing = _as_it_stands(campaign, run, asked)
            except Unreplayable:
                break
            action, question = standing.action, standing.question
            key = question.assumed_key() if answer is None else question.read(answer)
            world, known = campaign.known_to(seat, run.scene), mask_run(run, action, seat.viewer)
            return InFull(world, seat.viewer, known, next(iter(asked.to), ""), (asked.place, key))
    raise NotFound("That question is not open for you; look at the table again.")


def _as_it_stands(campaign: Campaign, run: Run, asked: Asked) -> _Standing:
    found: dict[str, _Standing] = campaign.worked_out(run)
    if asked.id not in found:
        action = action_for(campaign.game, run)
        play = Stage(campaign.game, campaign.records, GivenDice(())).replay(action, run)
        found |= {id: _Standing(action, question) for id, question in play.questions.items()}
    return found[asked.id]


def option_for_dice(shown: Open, places: list[int]) -> Choice | None:
    """The listed answer that picks the same kinds of dice as these places do."""

    def kinds(picked: Any) -> list[tuple[str, str]]:
        return sorted((shown.dice[n - 1].die.look, shown.dice[n - 1].die.caption) for n in picked)

    if any(not 1 <= place <= len(shown.dice) for place in places):
        return None
    return next((o for o in shown.options if kinds(o.answer) == kinds(set(places))), None)
