"""The actions that every game has."""

from functools import cache
from typing import Annotated

from astragal.errors import NotFound, unknown
from astragal.rules import Action, Character, Context, Game, Text, action
from astragal.rules.records import EVERY_STATUS
from astragal.rules.trail import Run, Unreplayable
from astragal.table import gm_tools, safety
from astragal.table.corrections import CORRECTIONS
from astragal.table.house_rules import house_rules
from astragal.table.review import UNDER_REVIEW, report
from astragal.table.scenes import LONGEST_POST, SCENE_BUTTONS, enter_scene


@action("Says", by="anyone")
def say(ctx: Context, *, text: Annotated[str, Text("Message", LONGEST_POST)]) -> None:
    ctx.tell(text)


@action("Posts", statuses=EVERY_STATUS)
def post(ctx: Context, me: Character, *, text: Annotated[str, Text("Post", LONGEST_POST)]) -> None:
    ctx.tell(text)


@action("Dice", by="anyone")
def roll(ctx: Context, *, notation: Annotated[str, Text("Dice", 1000)]) -> None:
    total = ctx.total(notation)
    ctx.tell(notation, headline=str(total).replace("-", "−"))


SAFETY = (safety.halt, safety.resume)
POSTS = (say, post)
OFFERED = (
    gm_tools.add_character,
    gm_tools.roll_on_table,
    *SCENE_BUTTONS,
    gm_tools.roll_in_secret,
    gm_tools.add_clock,
    gm_tools.end_session,
    gm_tools.keep_foe,
    safety.loosen_boundary,
)
"""Those that get a button like a game's own. The rest have their own place on the page."""
COMMON = (
    *OFFERED,
    *CORRECTIONS,
    *SAFETY,
    *POSTS,
    *UNDER_REVIEW.values(),
    roll,
    gm_tools.remove,
    safety.add_boundary,
    enter_scene,
    report,
    house_rules,
)


@cache
def _actions(game: Game) -> dict[str, Action]:
    return {action.id: action for action in (*COMMON, *game.actions)}


def offered(game: Game) -> list[Action]:
    return [*game.actions, *(action for action in OFFERED if _actions(game)[action.id] is action)]


def find_action(game: Game, id: str) -> Action:
    actions = _actions(game)
    if id.lower() not in actions:
        raise unknown("action", id, (each.id for each in actions.values() if each.by != "rules"))
    return actions[id.lower()]


def action_for(game: Game, run: Run) -> Action:
    try:
        return find_action(game, run.action)
    except NotFound:
        raise Unreplayable from None
