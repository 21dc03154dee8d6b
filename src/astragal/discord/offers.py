"""Finding a character and an action from what was typed, and suggesting them."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from astragal.discord.pages import Entry, token
from astragal.discord.text import joined
from astragal.discord.visits import Visit
from astragal.errors import NotFound, unknown
from astragal.rules.game import Game
from astragal.rules.records import Character
from astragal.table import View
from astragal.table.common import find_action
from astragal.table.offers import Button
from astragal.table.scenes import enter_scene


def matching(entries: Iterable[Entry], typed: str) -> list[Entry]:
    words = typed.casefold().split()
    found = [e for e in entries if all(w in f"{e.label} {e.note}".casefold() for w in words)]
    return sorted(found, key=lambda entry: not entry.label.casefold().startswith(" ".join(words)))


def pick(entries: Sequence[Entry], typed: str, what: str) -> str:
    """The key of what was suggested, or of the one entry that the words fit."""
    word = typed.strip().casefold()
    for found in (
        [entry for entry in entries if entry.key.casefold() == word],
        [entry for entry in entries if entry.label.casefold() == word],
        matching(entries, typed),
    ):
        if len(found) == 1:
            return found[0].key
    if not entries:
        raise NotFound(f"You have no {what} here; /join gives you a character.")
    raise unknown(what, typed, [entry.label for entry in found or entries][:25])


def characters(view: View) -> list[Entry]:
    """Those that the seat can act as, its own first."""
    able = [r for r in view.records.values() if isinstance(r, Character)]
    able.sort(key=lambda who: (who.id not in view.seat.plays, not who.present, who.name))
    return [Entry(who.id, who.name) for who in able if view.seat.speaks_for(who.id)]


def actor_named(visit: Visit, character: str | None) -> str | None:
    view = visit.view(visit.scene)
    return pick(characters(view), character, "character") if character else view.actor


def buttons(view: View) -> dict[str, Button]:
    """By a key that stays the same while the button is there."""
    joining = [
        Button(enter_scene.id, who.id, f"Join the scene as {who.name}", "", "", {}, {})
        for who in view.elsewhere
        if who.status in ("present", "away")
    ]
    every = sorted((*view.buttons, *joining, *view.calls), key=lambda b: bool(b.group))
    return {token((b.actor, b.action, b.inputs, b.label)): b for b in every}


def actions(view: View, unavailable: bool = False) -> list[Entry]:
    return [
        Entry(key, button.label, joined(button.group, button.to_do or button.note))
        for key, button in buttons(view).items()
        if unavailable or not button.unavailable
    ]


def button_named(game: Game, view: View, typed: str) -> Button:
    """The id of an action that has several buttons is that action with nothing filled in."""
    every = buttons(view)
    word = typed.strip().casefold()
    named = [button for button in every.values() if button.action == word]
    if named and not any(button.label.casefold() == word for button in every.values()):
        if len(named) == 1:
            return named[0]
        return replace(named[0], label=find_action(game, word).label, inputs={}, start={})
    return every[pick(actions(view, unavailable=True), typed, "action")]
