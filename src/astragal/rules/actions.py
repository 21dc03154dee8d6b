"""An action is a rule function with one declaration of how it is offered and taken."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from astragal.caching import cached_property
from astragal.errors import Refusal, unknown
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.events import OutcomeKey, Tone
from astragal.rules.inputs import Input, Value
from astragal.rules.records import LIVING, Record, Status

if TYPE_CHECKING:
    from astragal.rules.context import Context, Reader

Inputs = dict[str, Value]
Answers = Literal["default", "best", "worst"]
"""With "worst", the worst dice are picked wherever dice can be."""
Taker = Literal["player", "narrator", "staff", "gm", "anyone", "rules"]
WhyNot = Callable[["Reader", Any], str | None]
"""Given the table and the actor, it says in a sentence why something cannot be done, if so."""
Offers = Callable[["Reader", Any], Iterable["Offer"]]


@dataclass(frozen=True, eq=False)
class Outcome:
    """Advice maximises the mean `worth`; an outcome with any worth counts as a success."""

    key: OutcomeKey
    label: str
    worth: int = 0
    tone: Tone = ""
    note: str = ""


CUT_OFF = Outcome("beyond", "Past the cut-off")
"""In a core roll's odds, it stands for the rolls that outlast a loop's cut-off."""


@dataclass(frozen=True)
class Offer:
    """One button for an action. It fixes `inputs`, and its form opens on the values in `start`.
    Its `group` overrides the action's."""

    label: str
    inputs: Mapping[str, Value] = field(default_factory=dict)
    icon: str = ""
    note: str = ""
    start: Mapping[str, object] = field(default_factory=dict)
    group: str | None = None


class Parameter(NamedTuple):
    name: str
    input: Input
    required: bool
    default: Value


@dataclass(frozen=True, eq=False)
class Action:
    id: str
    rule: Callable[..., None]
    label: str
    about: str
    rules: tuple[str, ...]
    by: Taker
    outcomes: tuple[Outcome, ...]
    offers: Offers | None
    unavailable: WhyNot | None
    answers: Callable[[Inputs], Answers]
    audience: Audience
    icon: str
    group: str
    statuses: tuple[Status, ...]
    anonymous: bool = False

    @cached_property
    def actor_kind(self) -> type[Record] | None:
        """The type of the function's second argument, if it has one before the `*`."""
        _, *rest = self.arguments
        if not rest or rest[0].kind is rest[0].KEYWORD_ONLY:
            return None
        kind: type[Record] = rest[0].annotation
        return kind

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = {}
        for given in self.arguments:
            if given.kind is given.KEYWORD_ONLY:
                name, notes = given.name, getattr(given.annotation, "__metadata__", ())
                inputs = [note for note in notes if isinstance(note, Input)]
                if not inputs:
                    raise TypeError(f"Input {name} of {self.id} needs an Annotated[..., Input]")
                required = given.default is given.empty
                found[name] = Parameter(
                    name, inputs[0], required, None if required else given.default
                )
        return found

    @cached_property
    def arguments(self) -> list[inspect.Parameter]:
        # Not through get_type_hints, which costs as much as some odds do.
        return list(inspect.signature(self.rule, eval_str=True).parameters.values())

    def outcome(self, key: OutcomeKey) -> Outcome:
        if key not in self._outcomes:
            raise KeyError(f"{self.id} does not declare the outcome {key!r}")
        return self._outcomes[key]

    @cached_property
    def _outcomes(self) -> dict[OutcomeKey, Outcome]:
        return {outcome.key: outcome for outcome in reversed(self.outcomes)}

    def read_inputs(self, raw: Mapping[str, object], world: "Reader", actor: Any) -> Inputs:
        """Check what someone sent against what they may know, and fill in the defaults."""
        given = {str(name).strip().lower(): value for name, value in raw.items()}
        for name in given:
            if name not in self.parameters:
                raise unknown(f"input of {self.id} called", name, self.parameters)
        inputs: Inputs = {}
        for name, parameter in self.parameters.items():
            value = given.get(name)
            if value is not None and str(value).strip():
                inputs[name] = parameter.input.read(value, name, world, actor)
            elif parameter.required:
                raise Refusal(f"{self.label} needs {name}: give {parameter.input.describe()}.")
            else:
                inputs[name] = parameter.default
        return inputs

    def run(self, ctx: "Context", actor: str, inputs: Mapping[str, Any]) -> None:
        self.ready(ctx, actor, inputs)()

    def ready(self, ctx: "Context", actor: str, inputs: Mapping[str, Any]) -> Callable[[], None]:
        """The rule, with its actor and inputs looked up."""
        first = () if self.actor_kind is None else (ctx.read(Record, actor),)
        if named := self._naming_records:
            # In the order declared, since these reads go on the trail and storage keeps no order.
            inputs = dict(inputs) | {
                name: declared.resolve(value, ctx, *first)
                for name, declared in named.items()
                if (value := inputs.get(name)) is not None
            }
        return partial(self.rule, ctx, *first, **inputs)

    @cached_property
    def _naming_records(self) -> dict[str, Input]:
        """The inputs that the rule does not receive as they are stored."""
        inputs = self.parameters.values()
        return {p.name: p.input for p in inputs if type(p.input).resolve is not Input.resolve}


def action(
    label: str,
    about: str = "",
    *,
    id: str = "",
    rules: tuple[str, ...] = (),
    by: Taker = "player",
    outcomes: tuple[Outcome, ...] = (),
    offers: Offers | None = None,
    start: Callable[["Reader", Any], Mapping[str, object]] | None = None,
    when: Callable[["Reader", Any], object] | None = None,
    unavailable: WhyNot | None = None,
    unless: WhyNot | None = None,
    answers: Callable[[Inputs], Answers] = lambda _: "default",
    audience: Audience = EVERYONE,
    icon: str = "act",
    group: str = "",
    statuses: tuple[Status, ...] = LIVING,
    anonymous: bool = False,
) -> Callable[[Callable[..., None]], Action]:
    """Declare `def rule(ctx, actor, *, inputs...)` as an action; the actor is optional.

    by: "player" is whoever holds the actor, or the GM; "narrator" is whoever opened the scene,
    staff or the GM; "rules" is only through `ctx.start`.
    outcomes: what it can `settle` on, worst first.
    offers: its buttons, if not just one. start: if just one, the values that its form opens on.
    when: whether it has a button now. It bars nothing.
    unavailable: why it cannot be taken now, if so.
    unless: the same, for an action that then has no button at all.
    All five are given the table and the actor, and see only what the seat may know.
    answers: for a core roll, how these inputs ask for its questions to be answered.
    audience: who may know which action this was.
    group: the fold that its buttons stand in; those with none are always on show.
    statuses: those in which a character can take it.
    anonymous: no one, not even the log, learns which seat took it. It has no actor.
    """

    def declare(rule: Callable[..., None]) -> Action:
        return Action(
            id or rule.__name__,
            rule,
            label,
            about,
            rules,
            by,
            outcomes,
            _buttons(label, offers, start, when, unless),
            either(unless, unavailable) if unless and unavailable else unless or unavailable,
            answers,
            audience,
            icon,
            group,
            statuses,
            anonymous,
        )

    return declare


def _buttons(
    label: str,
    offers: Offers | None,
    start: Callable[["Reader", Any], Mapping[str, object]] | None,
    when: Callable[["Reader", Any], object] | None,
    unless: WhyNot | None,
) -> Offers | None:
    if offers and start:
        raise TypeError(f"{label} has offers, so give each Offer its own start")

    def buttons(world: "Reader", actor: Any) -> Iterable[Offer]:
        if (unless and unless(world, actor)) or (when and not when(world, actor)):
            return []
        if offers:
            return offers(world, actor)
        return [Offer(label, start=start(world, actor) if start else {})]

    return buttons if start or when or unless else offers


def either(*reasons: WhyNot) -> WhyNot:
    """The first of these reasons that holds."""

    def why_not(world: "Reader", actor: Any) -> str | None:
        for why in reasons:
            if reason := why(world, actor):
                return reason
        return None

    return why_not


def refuse(reason: str | None) -> None:
    """For a `WhyNot` that turns on the action's inputs, and so is asked within its rule."""
    if reason:
        raise Refusal(reason)
