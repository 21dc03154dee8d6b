"""Mistakes in what a game declares, found on loading and not in the middle of play."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from astragal.errors import Refusal, listing
from astragal.rules.abilities import Ability
from astragal.rules.actions import CUT_OFF, Action
from astragal.rules.fields import fields_of
from astragal.rules.records import Character, Record
from astragal.rules.stored import name_and_version
from astragal.rules.tables import Rewritable

if TYPE_CHECKING:
    from astragal.rules.game import Game


class Mistake(Exception):
    """Its message is for the game's author."""


def check_parts(game: "Game") -> None:
    """What costs next to nothing, and so is checked for every command."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", game.id):
        raise Mistake(f"its id {game.id!r} must be lower-case letters, digits and underscores")
    for name, kind, fix in (
        ("actions", Action, "decorate it with @action(...)"),
        ("rolls", Action, "decorate it with @action(...)"),
        ("abilities", Ability, "make it an Ability or a Condition"),
        ("tables", Rewritable, "make it a RuleTable"),
    ):
        parts = getattr(game, name)
        if not isinstance(parts, tuple | list):
            raise Mistake(f"its {name} are not a tuple; one alone needs a comma, as in (x,)")
        for part in parts:
            if not isinstance(part, kind):
                raise Mistake(f"{_called(part)} cannot be among its {name}; {fix}")
        _once(name, (part.id for part in parts))
    if not isinstance(game.records, tuple | list):
        raise Mistake("its records are not a tuple; one alone needs a comma, as in (x,)")
    for record in game.records:
        if not (isinstance(record, type) and issubclass(record, Record)):
            raise Mistake(f"{_called(record)} cannot be among its records; subclass Record")


def check_whole(game: "Game") -> None:
    """Reads its files and every action's signature."""
    _once("records", (name_and_version(kind)[0] for kind in (game.rulings, *game.records)))
    if not any(issubclass(kind, Character) for kind in game.records):
        raise Mistake("none of its records is a Character; list one")
    for action in (*game.actions, *game.rolls):
        _check_action(game, action)
    for roll in game.rolls:
        if not roll.outcomes:
            raise Mistake(f"the core roll {roll.id} has no outcomes; give @action its outcomes")
        if any(outcome.key == CUT_OFF.key for outcome in roll.outcomes):
            raise Mistake(f"odds keep the key {CUT_OFF.key!r}; rename that outcome of {roll.id}")
    if unknown := sorted({*_cited(game)} - {"", *game.reference}):
        raise Mistake(f"it cites {listing(unknown)}, which reference.toml lacks; add it there")
    for record in (*game.blank_table, *game.ready.records):
        try:
            record.check()
            hash(record)
        except Refusal as refusal:
            raise Mistake(f"in the record {record.id!r}, {refusal}") from None
        except TypeError:
            raise Mistake(
                f"{_called(type(record))} holds a list, set or dict; use a tuple"
            ) from None
    _once("ready records", (record.id for record in game.ready.records))


def _check_action(game: "Game", action: Action) -> None:
    actor = action.actor_kind
    if actor is not None and not (isinstance(actor, type) and issubclass(actor, Record)):
        raise Mistake(
            f"the second argument of {action.id} must be its actor, annotated with a record's "
            "type; inputs go after a *"
        )
    if actor is not None and not any(issubclass(k, actor) for k in game.codec.kinds.values()):
        raise Mistake(f"{action.id} is taken by a {actor.__name__}; list that among its records")
    if len(action.arguments) - len(action.parameters) > 2:
        raise Mistake(f"{action.id} has arguments after its actor; inputs go after a *")


def _cited(game: "Game") -> Iterator[str]:
    for action in (*game.actions, *game.rolls):
        yield from action.rules
    yield from (ability.rule for ability in game.abilities)
    yield from (table.rule for table in game.tables)
    for kind in (game.rulings, *game.records):
        yield from (field.rule for field in fields_of(kind).values())


def _once(what: str, ids: Iterable[str]) -> None:
    for id, count in Counter(ids).items():
        if count > 1:
            raise Mistake(f"{count} of its {what} are called {id!r}; give each its own name")


def _called(part: object) -> str:
    return str(getattr(part, "__name__", None) or repr(part)[:40])
