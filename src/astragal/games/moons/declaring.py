"""Declaring a move as an action, so that every move has the same form without repeating it."""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Any

from astragal.games.moons.boxes import BOXES, box_of
from astragal.games.moons.conditions import troubles
from astragal.games.moons.death import FINAL_ACT, die
from astragal.games.moons.ledger import AROUND, is_party
from astragal.games.moons.moments import EDGES, Attempt
from astragal.games.moons.red import go_red_if_full
from astragal.games.moons.results import CONCEDED, RESULTS
from astragal.games.moons.rolling import is_wounded
from astragal.games.moons.sheet import DYING, Changed
from astragal.rules import (
    Ability,
    Action,
    Choices,
    Context,
    Number,
    Offer,
    Outcome,
    Reader,
    Record,
    Target,
    Toggle,
    WhyNot,
    action,
    signed,
)

Rule = Callable[..., None]
Offers = Callable[[Reader, Changed], Iterable[Offer]]
OWN = "Moon and Anima"
ROLL_RULES = ("MO-05", "MO-07", "MO-08", "MO-09", "MO-28", "MO-R10", "MO-R12", "MO-R13", "MO-112")


def is_dying(me: Changed) -> bool:
    return me.harm == DYING and not me.has(FINAL_ACT.id)


def _can_flank(who: Changed, _: object) -> bool:
    """MO-R10."""
    return not (who.red or is_dying(who))


Against = Annotated[
    Record | None,
    Target("Who it affects", Record, is_party, statuses=AROUND, note="Claims over them count"),
]
Flank = Annotated[
    Changed | None,
    Target("Who takes the flank", Changed, _can_flank, note="+1, and shares the cost"),
]
Advantage = Annotated[bool, Toggle("Something in your favor", note="+1, if the World agrees")]
Obstacle = Annotated[int, Number("Something in your way", 0, 3, note="−1; rarely more")]
Troubled = Annotated[
    bool, Toggle("A condition interferes", note="−1", when=lambda _, me: troubles(me))
]
Wounded = Annotated[bool, Toggle("Your injury interferes", note="−1", when=is_wounded)]


def _common_inputs(box: str) -> dict[str, tuple[object, object]]:
    """Each with its default. They are named for the fields of an `Attempt`."""

    def edges(_: Reader, me: Changed) -> dict[str, str]:
        return {
            edge.key: f"{edge.label} {signed(edge.amount)}" if edge.amount else edge.label
            for edge in EDGES(me, (), box)
            if not edge.certain
        }

    return {
        "using": (Annotated[tuple[str, ...], Choices("If it applies", edges)], ()),
        "against": (Against, None),
        "flank": (Flank, None),
        "advantage": (Advantage, False),
        "obstacle": (Obstacle, 0),
        "condition": (Troubled, False),
        "wounded": (Wounded, False),
    }


def _with_inputs(rule: Rule, body: Rule, common: dict[str, tuple[object, object]]) -> Rule:
    """Gives `rule` the signature of `body`, with the common inputs in place of its attempt."""
    ctx, me, _, *own = inspect.signature(body, eval_str=True).parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)
        for name, (hint, default) in common.items()
    ]
    rule = wraps(body)(rule)
    vars(rule)["__signature__"] = inspect.Signature([ctx, me, *own, *added])
    return rule


def move(
    box: str,
    about: str,
    *,
    label: str = "",
    rules: tuple[str, ...] = (),
    icon: str = "act",
    group: str = "",
    opposed: bool = False,
    without: tuple[str, ...] = (),
    other_outcomes: tuple[Outcome, ...] = (),
    offers: Offers | None = None,
    unavailable: WhyNot | None = None,
    ability: Ability | None = None,
) -> Callable[[Rule], Action]:
    """Decorates `def rule(ctx, me, attempt, *, its own inputs)`.

    The form gains the circumstances that every roll has, but for those it goes `without`. An
    `opposed` move can be resisted by a packmate. One with an `ability` is its owners' alone.
    """
    label = label or (ability.name if ability else BOXES[box].name)
    common = {name: each for name, each in _common_inputs(box).items() if name not in without}

    def buttons(world: Reader, me: Changed) -> Iterable[Offer]:
        likely = [edge.key for edge in EDGES(me, (), box) if edge.likely]
        for offer in offers(world, me) if offers else [Offer(label)]:
            start = {"using": likely, **offer.start} if likely else offer.start
            yield Offer(offer.label, offer.inputs, offer.icon, offer.note, start, offer.group)

    def cannot(world: Reader, me: Changed) -> str | None:
        if is_dying(me) and box != "dying":
            return "You are Dying; roll that first."
        return unavailable(world, me) if unavailable else None

    def declare(body: Rule) -> Action:
        def rule(ctx: Context, me: Changed, **inputs: Any) -> None:
            setup = {name: inputs.pop(name) for name in common}
            stat = box_of(ctx, box).stat if box in BOXES else ""
            body(ctx, me, Attempt(box, label, stat, opposed=opposed, **setup), **inputs)
            if me.has(FINAL_ACT.id):
                die(ctx, me)
            go_red_if_full(ctx, me)

        return (granted(ability) if ability else action)(
            label,
            about,
            rules=(*([BOXES[box].rule] if box in BOXES else []), *rules, *ROLL_RULES),
            outcomes=(*RESULTS, *([CONCEDED] if opposed else []), *other_outcomes),
            offers=buttons,
            unavailable=cannot,
            icon=icon,
            group=group,
        )(_with_inputs(rule, body, common))

    return declare


def granted(ability: Ability) -> Callable[..., Callable[[Rule], Action]]:
    """Like `action`, for one that only those with the ability are offered and may take."""

    def lacks_it(_: Reader, me: Changed) -> str | None:
        if me.has(ability.id):
            return None
        return f"That takes {ability.name}, which {me.name} does not have."

    def declare(
        label: str = ability.name,
        about: str = ability.text,
        *,
        rules: tuple[str, ...] = (),
        group: str = OWN,
        icon: str = "moon",
        **more: Any,
    ) -> Callable[[Rule], Action]:
        return action(
            label,
            about,
            rules=tuple(dict.fromkeys((ability.rule, *rules))),
            unless=lacks_it,
            group=group,
            icon=icon,
            **more,
        )

    return declare
