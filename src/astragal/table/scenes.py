"""Opening, joining and closing scenes. Several run side by side, each with its cast and story."""

from typing import Annotated

from astragal.rules import (
    LIVING,
    Character,
    Choices,
    Context,
    Offer,
    Reader,
    Scene,
    Settings,
    Targets,
    Text,
    Toggle,
    action,
    end_of,
    listing,
    this_round,
)
from astragal.rules.context import Records
from astragal.rules.records import EVERY_STATUS, SETTINGS_ID

FIRST_SCENE = "scene"
LONGEST_POST = 16_000


def scene_id(opened_by: str) -> str:
    return f"scene-{opened_by}"


def _scene(world: Reader) -> Scene:
    return world.read(Scene, world.scene)


def _others(world: Reader, me: Character | None) -> dict[str, str]:
    """Everyone that a player could bring, whether or not they are in this scene."""
    assert isinstance(world, Records)
    return {
        who.id: who.name
        for who in sorted(world.anywhere(Character), key=lambda who: who.name.casefold())
        if who.status in ("present", "away") and not (who.foe or who.hidden or who is me)
    }


def _uninvited(world: Reader, _: object) -> dict[str, str]:
    inside = {*_scene(world).cast, *_scene(world).invited}
    return {id: name for id, name in _others(world, None).items() if id not in inside}


def _take_a_place(ctx: Context, who: Character) -> None:
    ctx.change(
        _scene(ctx),
        lambda now: now.having(
            cast=(*now.cast, who.id), invited=tuple(id for id in now.invited if id != who.id)
        ),
    )
    ctx.game.entering(ctx, who)


def _drop(ctx: Context, who: Character) -> None:
    def but(ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(id for id in ids if id != who.id)

    ctx.change(_scene(ctx), lambda now: now.having(cast=but(now.cast), invited=but(now.invited)))


Name = Annotated[str, Text("Name", 60)]
Private = Annotated[bool, Toggle("By invitation", note="No one else can read it or join")]


@action("New scene", "It has its own story, beside this one.", by="gm", icon="flag")
def new_scene(
    ctx: Context,
    *,
    name: Name,
    cast: Annotated[
        tuple[str, ...], Choices("Who is in it", _others, note="None is everyone")
    ] = (),
    private: Private = False,
    prepared: Annotated[
        bool, Toggle("Keep it hidden", note="To prepare, and reveal later")
    ] = False,
) -> None:
    """The table has made the scene, and this runs in it."""
    ctx.tell(f"The scene opens: {name}")
    ctx.set(_scene(ctx), everyone=not (cast or private), private=private)
    for id in cast:
        _take_a_place(ctx, ctx.read(Character, id))
    if not prepared and _scene(ctx).everyone:
        ctx.set(ctx.read(Settings, SETTINGS_ID), live_scene=ctx.scene)


def _is_live(world: Reader, _: object) -> str | None:
    live = world.read(Settings, SETTINGS_ID).live_scene
    elsewhere = (scene := world.find(Scene, live)) and not scene.closed and live != world.scene
    return None if elsewhere or world.scene not in (live, FIRST_SCENE) else "The table is here."


@action(
    "Play here",
    "Reveal this scene if it is hidden, and bring its players’ screens to it.",
    by="gm",
    unless=_is_live,
    icon="flag",
)
def play_here(ctx: Context) -> None:
    ctx.set(_scene(ctx), hidden=False)
    if not _scene(ctx).private:
        ctx.set(ctx.read(Settings, SETTINGS_ID), live_scene=ctx.scene)


def _cannot_open(world: Reader, me: Character) -> str | None:
    if not world.read(Settings, SETTINGS_ID).by_post:
        return f"The {world.game.gm} opens the scenes here; House rules can let players do it."
    return "Only a player’s character can open a scene." if me.foe else None


@action(
    "Open a scene",
    "You narrate it: you run its NPCs, and close it.",
    unless=_cannot_open,
    icon="flag",
    group="Scenes",
)
def open_scene(
    ctx: Context,
    me: Character,
    *,
    name: Name,
    private: Private = False,
    invite: Annotated[tuple[str, ...], Choices("Invite", _others)] = (),
) -> None:
    ctx.tell(f"The scene opens: {name}")
    ctx.set(_scene(ctx), everyone=False, private=private, invited=invite)
    _take_a_place(ctx, me)


def _cannot_enter(world: Reader, me: Character) -> str | None:
    scene = _scene(world)
    if scene.holds(me):
        return f"{me.name} is in this scene already."
    if scene.private and me.id not in scene.invited:
        return f"This scene is by invitation; ask its narrator to invite {me.name}."
    return None


@action("Join the scene", unavailable=_cannot_enter)
def enter_scene(ctx: Context, me: Character) -> None:
    ctx.tell(f"{me.name} joins the scene.")
    _take_a_place(ctx, me)


def _cannot_leave(world: Reader, me: Character) -> str | None:
    scene = _scene(world)
    return None if me.id in (*scene.cast, *scene.invited) else f"{me.name} is not in its cast."


@action(
    "Leave the scene",
    unless=_cannot_leave,
    statuses=EVERY_STATUS,
    icon="back",
    group="Scenes",
)
def leave_scene(ctx: Context, me: Character) -> None:
    ctx.tell(f"{me.name} {'leaves' if me.id in _scene(ctx).cast else 'will not join'} the scene.")
    _drop(ctx, me)


def _has_no_cast(world: Reader, _: object) -> str | None:
    return "Everyone is in this scene." if _scene(world).everyone else None


@action(
    "Invite to the scene",
    by="narrator",
    unless=_has_no_cast,
    icon="plus",
    group="The scene",
)
def invite(ctx: Context, *, who: Annotated[tuple[str, ...], Choices("Who", _uninvited, 1)]) -> None:
    ctx.tell(f"Invited: {listing(ctx.read(Character, id).name for id in who)}.")
    ctx.change(_scene(ctx), lambda now: now.having(invited=(*now.invited, *who)))


@action(
    "Send someone out",
    "Block their player too, if they should not come back.",
    by="narrator",
    unless=_has_no_cast,
    icon="back",
    group="The scene",
)
def send_out(
    ctx: Context,
    *,
    who: Annotated[
        tuple[Character, ...], Targets("Who", Character, lambda c, _: not c.scene, statuses=LIVING)
    ],
) -> None:
    for each in who:
        ctx.tell(f"{each.name} is sent out of the scene.")
        _drop(ctx, each)


def _close_offers(world: Reader, _: object) -> list[Offer]:
    if world.scene != FIRST_SCENE:
        return [Offer("Close the scene")]
    return [Offer("End the scene, and start afresh")] if world.game.settings.by_post else []


@action(
    "Close the scene",
    "Its open questions are cancelled. Its story stays to be read.",
    by="narrator",
    offers=_close_offers,
    icon="done",
    group="The scene",
)
def close_scene(ctx: Context) -> None:
    """The first scene is where everyone lands, so it only starts afresh."""
    ctx.tell("The scene is over.")
    if fight := this_round(ctx):
        ctx.remove(fight)
        end_of(ctx, "fight")
    end_of(ctx, "scene")
    ctx.game.closing(ctx)
    ctx.set(_scene(ctx), closed=ctx.scene != FIRST_SCENE, invited=(), halted=False)


OPENING = (new_scene, open_scene)
FROM_OUTSIDE = (open_scene, enter_scene, leave_scene)
"""What a character can do without being in the scene."""
SCENE_BUTTONS = (play_here, *OPENING, leave_scene, invite, send_out, close_scene)
