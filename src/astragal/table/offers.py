"""What a seat can do now, and the preview between choosing an action and taking it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import Struct

from astragal.analysis.odds import Unknowable
from astragal.analysis.supposing import any_one
from astragal.errors import Refusal, TooCostly
from astragal.rules.actions import Action, Offer, Parameter
from astragal.rules.context import Records
from astragal.rules.events import Declared, Modifier
from astragal.rules.inputs import Choice, Choices, Number, Targets, Text, Value
from astragal.rules.records import Record
from astragal.rules.trail import Run
from astragal.table.common import offered
from astragal.table.forecasts import Forecast
from astragal.table.permissions import is_for, may_take, unavailable
from astragal.table.prospects import analyst_for
from astragal.table.seats import Seat


class Button(Struct):
    """An action with `inputs` fixed. Its form opens on the values in `start`. A step of making
    a character has what is still `to_do` in it, or "" if nothing is. Odds that turn on a secret
    are not given: `depends_on` says whose it is."""

    action: str
    actor: str | None
    label: str
    note: str
    icon: str
    inputs: dict[str, Value]
    start: dict[str, object]
    unavailable: str | None = None
    forecast: Forecast | None = None
    group: str = ""
    to_do: str | None = None
    depends_on: str = ""

    def show(self, odds: Forecast | str | None) -> None:
        self.forecast = odds if isinstance(odds, Forecast) else None
        self.depends_on = odds if isinstance(odds, str) else ""


class Blank(Struct):
    """One input of a form."""

    name: str
    shape: str
    label: str
    note: str
    required: bool
    value: Value
    options: dict[str, str] = {}
    low: int | None = None
    high: int | None = None


class Preview(Struct):
    """`problem` says why the action cannot be taken with these inputs."""

    action: str
    actor: str | None
    title: str
    about: str
    rules: tuple[str, ...]
    rolls: bool
    inputs: list[Blank]
    summary: str = ""
    dice: str = ""
    modifiers: tuple[Modifier, ...] = ()
    forecast: Forecast | None = None
    problem: str | None = None

    def show(self, odds: Forecast | None) -> None:
        self.forecast = odds

    @property
    def throws(self) -> bool:
        """Whether taking it is rolling."""
        return bool(self.rolls and self.actor and (self.dice or not self.summary))


class Offers:
    """Works from what one seat knows, and nothing else. It leaves all odds to `Job`s."""

    def __init__(self, world: Records, seat: Seat) -> None:
        self.world, self.seat = world, seat

    def actions(self, actor: Record | None) -> Iterator[Action]:
        """A record's, or with None those that need no actor."""
        for action in offered(self.world.game):
            kind = action.actor_kind
            fits = isinstance(actor, kind) and is_for(action, actor) if kind else not actor
            if fits and may_take(self.seat, action, self.world.scene):
                yield action

    def buttons(
        self, action: Action, actor: Record | None, plain: bool = False
    ) -> Iterator[tuple[Button, tuple[Run, ...]]]:
        """Each with the runs that its odds are over. For `plain` ones, no rule is run."""
        for offer in action.offers(self.world, actor) if action.offers else [Offer(action.label)]:
            button = self._button(action, actor, offer)
            if actor and action.outcomes and not (plain or button.unavailable):
                yield button, self._prospect(button, action, actor, offer)
            else:
                yield button, ()

    def _button(self, action: Action, actor: Record | None, offer: Offer) -> Button:
        button = Button(
            action.id,
            actor.id if actor else None,
            offer.label,
            offer.note or action.about,
            offer.icon or action.icon,
            dict(offer.inputs),
            dict(offer.start),
            unavailable(self.world, action, actor),
            group=action.group if offer.group is None else offer.group,
        )
        creation = self.world.game.creation
        for step, problem in creation.steps.items() if creation else ():
            if step.id == action.id:
                button.to_do = problem(self.world, actor) or ""
        return button

    def _prospect(
        self, button: Button, action: Action, actor: Record, offer: Offer
    ) -> tuple[Run, ...]:
        try:
            ways = self._ways(action, actor, {**offer.start, **offer.inputs})
            runs = tuple(self.run(action, actor, raw) for raw in ways)
        except Refusal:
            return ()
        if len(runs) == 1 and not offer.note:
            declared, problem = self._opening(action, runs[0])
            button.note = declared.summary if declared and not problem else button.note
        return runs

    def _ways(
        self, action: Action, actor: Record, raw: dict[str, object]
    ) -> list[dict[str, object]]:
        """The inputs that a button could end in, where all that is left is one short choice."""
        missing = [p for p in action.parameters.values() if p.required and p.name not in raw]
        if not missing:
            return [raw]
        options = missing[0].input.options(self.world, actor)
        if len(missing) > 1 or type(missing[0].input) is not Choice or len(options) > 6:
            return []
        return [{**raw, missing[0].name: key} for key in options]

    def run(self, action: Action, actor: Record | None, raw: Mapping[str, object]) -> Run:
        inputs = action.read_inputs(raw, self.world, actor)
        return Run("", "", action.id, actor.id if actor else "", inputs, self.world.scene)

    def _opening(self, action: Action, run: Run) -> tuple[Declared | None, str | None]:
        """Runs the rule as far as its first roll, for what it declares and any refusal."""
        follow = not action.outcomes
        analyst = analyst_for(self.world, run, 0, consequences=follow, values=any_one)
        try:
            analyst.odds()
        except (TooCostly, Unknowable):
            pass
        except Refusal as refusal:
            return analyst.declared, str(refusal)
        return analyst.declared, None

    def preview(
        self, action: Action, actor: Record | None, raw: Mapping[str, object]
    ) -> tuple[Preview, Run | None]:
        """With the run that it would start, if it can be taken."""
        blanks = [
            self._blank(parameter, actor, raw.get(name))
            for name, parameter in action.parameters.items()
            if parameter.input.when is None or parameter.input.when(self.world, actor)
        ]
        preview = Preview(
            action.id,
            actor.id if actor else None,
            action.label,
            action.about,
            action.rules,
            bool(action.outcomes),
            blanks,
        )
        preview.problem = unavailable(self.world, action, actor)
        unfilled = any(b.required and b.value in (None, ()) for b in blanks)
        if preview.problem or action not in self.world.game.actions:
            return preview, None
        try:
            chosen = {b.name: b.value for b in blanks} | {k: v for k, v in raw.items() if v != ""}
            run = self.run(action, actor, chosen)
        except Refusal as refusal:
            preview.problem = None if unfilled and not action.outcomes else str(refusal)
            return preview, None
        declared, preview.problem = self._opening(action, run)
        if declared:
            preview.title, preview.summary = declared.title, declared.summary
            preview.dice, preview.modifiers = declared.dice, declared.modifiers
        return preview, None if preview.problem else run

    def _blank(self, parameter: Parameter, actor: Record | None, raw: object) -> Blank:
        declared = parameter.input
        options = dict(declared.options(self.world, actor))
        value = declared.first(self.world, actor) if parameter.required else parameter.default
        if raw not in (None, ""):
            with suppress(Refusal):
                value = declared.read(raw, parameter.name, self.world, actor)
        blank = Blank(
            parameter.name,
            declared.shape,
            declared.label,
            declared.note,
            parameter.required or parameter.default is not None,
            value,
            options,
        )
        if isinstance(declared, Choices | Targets):
            blank.required, blank.low = declared.least > 0, declared.least
        elif isinstance(declared, Number):
            blank.low, blank.high = declared.low, declared.high
        elif isinstance(declared, Text):
            blank.required, blank.high = parameter.required, declared.limit
        return blank
