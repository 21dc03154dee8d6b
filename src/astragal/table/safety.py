"""Halting a scene, and lines and veils. No one learns who halted, or who set a boundary."""

from typing import Annotated

from astragal.rules import (
    Character,
    Choice,
    Context,
    OneOf,
    Option,
    Reader,
    Refusal,
    Scene,
    Text,
    action,
    keyed,
    question,
    without,
)
from astragal.rules.props import BOUNDARIES_ID, Boundaries, Boundary

WAYS_ON = {
    "back_up": "Back up",
    "skip": "Skip past it",
    "stop": "Stop for now",
    "carry_on": "Carry on",
}
KINDS = {"line": "A line", "veil": "A veil"}
MOST_BOUNDARIES = 100


@action("Safety", by="anyone", anonymous=True)
def halt(ctx: Context) -> None:
    scene = ctx.read(Scene, ctx.scene)
    if not scene.halted:
        ctx.tell("Someone has halted play. No reason is owed.")
        ctx.set(scene, halted=True)


@action("Safety", by="anyone", anonymous=True)
def resume(ctx: Context, *, how: Annotated[str, Choice("How to go on", WAYS_ON)]) -> None:
    scene = ctx.read(Scene, ctx.scene)
    if scene.halted:
        ctx.tell(f"The choice is: {WAYS_ON[how].lower()}.")
        if how == "back_up":
            ctx.tell(f"The {ctx.game.gm} can rewind to any line, and strike out what follows it.")
        ctx.set(scene, halted=False)


def _boundaries(world: Reader) -> Boundaries:
    return world.read(Boundaries, BOUNDARIES_ID)


def _put(ctx: Context, key: str, *new: Boundary) -> None:
    ctx.change(_boundaries(ctx), lambda now: now.having(topics=(*without(now.topics, key), *new)))


@action(
    "Add a line or veil",
    "A line never happens; a veil happens off-screen. No one learns who added it.",
    by="anyone",
    anonymous=True,
)
def add_boundary(
    ctx: Context,
    *,
    topic: Annotated[str, Text("What", 120)],
    kind: Annotated[str, Choice("It is", KINDS)] = "line",
) -> None:
    boundary = Boundary(id=topic.casefold(), name=topic, line=kind == "line")
    topics = _boundaries(ctx).topics
    old = keyed(topics, boundary.key)
    if old and old.line and not boundary.line:
        raise Refusal(f"“{old}” is a line; loosening it takes everyone, so ask the {ctx.game.gm}.")
    if len(topics) >= MOST_BOUNDARIES and not old:
        raise Refusal(f"There are {MOST_BOUNDARIES} already; ask the {ctx.game.gm} to lift some.")
    ctx.tell(f"{KINDS[kind]}: {topic}")
    _put(ctx, boundary.key, boundary)


@question
def agrees_to_loosen(ctx: Context, me: Character, prompt: str) -> OneOf[bool]:
    options = [Option("keep", "Keep it", False), Option("loosen", "Loosen it", True)]
    detail = "It takes everyone. No one is shown your answer."
    return OneOf(me, prompt, options, "keep", detail=detail, wants="either")


@action(
    "Loosen a boundary",
    "Only if everyone in this scene agrees. A line becomes a veil, and a veil is lifted.",
    by="gm",
    when=lambda world, _: _boundaries(world).topics,
    icon="hand",
    group="The table",
)
def loosen_boundary(
    ctx: Context,
    *,
    which: Annotated[
        str, Choice("Which", lambda world, _: {b.key: b.name for b in _boundaries(world).topics})
    ],
) -> None:
    old = keyed(_boundaries(ctx).topics, which)
    assert old is not None
    prompt = f"Make the line on “{old}” a veil?" if old.line else f"Lift the veil on “{old}”?"
    everyone = [
        who
        for who in ctx.all(Character)
        if not (who.foe or who.hidden) and who.status in ("present", "draft")
    ]
    answers = ctx.ask_all([agrees_to_loosen.of(who, prompt) for who in everyone])
    if all(answers) and keyed(_boundaries(ctx).topics, which) == old:
        ctx.tell(f"Everyone agrees: “{old}” is {'a veil' if old.line else 'lifted'}.")
        _put(ctx, which, *[old.having(line=False)] * old.line)
    else:
        ctx.tell(f"“{old}” stays as it is.")
