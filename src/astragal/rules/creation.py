"""Guided creation. A new character is a draft, shaped by steps that can be taken in any order
and taken again. It joins play when no step has a problem, or when the GM allows it anyway."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from astragal.caching import cached_property
from astragal.rules.actions import Action, action
from astragal.rules.context import Context, Reader
from astragal.rules.inputs import Text
from astragal.rules.records import Character

Problem = Callable[[Reader, Any], str | None]


@dataclass(frozen=True, eq=False)
class Creation:
    """`steps` are actions on a draft of that `kind`. Each comes with a function that says, in a
    sentence, what is missing or illegal in its part of the draft; players can also correct a
    draft directly, so it judges the sheet and not how it came to be.

    `complete(ctx, draft)` does whatever is left, such as adding bonuses. It must cope with an
    illegal draft. Its `actions` come first among the game's, unless the game lists them.
    """

    kind: type[Character]
    steps: Mapping[Action, Problem]
    complete: Callable[[Context, Any], None] = lambda *_: None

    def draft(self, id: str) -> Character:
        return self.kind(id=id, name="New character", status="draft")

    def problems(self, world: Reader, draft: Character) -> Iterator[tuple[str, str]]:
        """Each with its step's id."""
        for step, problem in self.steps.items():
            if found := problem(world, draft):
                yield step.id, found

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return (*(replace(step, statuses=("draft",)) for step in self.steps), finish, allow)


def unnamed(_: Reader, draft: Character) -> str | None:
    return "Give a name." if draft.name == "New character" else None


def plain_creation(kind: type[Character]) -> Creation:
    """A name is all that it asks for. Players fill in the rest on the sheet."""
    return Creation(kind, {pick_name: unnamed})


@action("Name", "Then fill in your sheet, by tapping it.")
def pick_name(ctx: Context, me: Character, *, name: Annotated[str, Text("Name", 60)]) -> None:
    ctx.set(me, name=name)


def _problems(world: Reader, draft: Character) -> list[str]:
    creation = world.game.creation
    return [problem for _, problem in creation.problems(world, draft)] if creation else []


def _join_play(ctx: Context, draft: Character) -> None:
    assert ctx.game.creation is not None
    ctx.game.creation.complete(ctx, draft)
    ctx.tell(f"{draft.name} joins the story.")
    ctx.set(draft, status="present")


@action(
    "Finish",
    "Join the story.",
    statuses=("draft",),
    unavailable=lambda world, draft: next(iter(_problems(world, draft)), None),
    icon="flag",
)
def finish(ctx: Context, draft: Character) -> None:
    _join_play(ctx, draft)


@action(
    "Allow anyway",
    "Let this character join as they are.",
    by="gm",
    statuses=("draft",),
    when=_problems,
    icon="flag",
)
def allow(ctx: Context, draft: Character) -> None:
    ctx.tell(f"The {ctx.game.gm} allows {draft.name}. {' '.join(_problems(ctx, draft))}".strip())
    _join_play(ctx, draft)
