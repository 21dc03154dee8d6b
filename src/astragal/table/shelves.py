"""The lists that can be filled from outside: the library of foes, and each list of items on what
the table shares or on a sheet. They follow from a game's records."""

import re
from dataclasses import dataclass
from functools import cache

from astragal.rules.fields import Labelled, fields_of, item_kinds
from astragal.rules.game import Game
from astragal.rules.inputs import read_choice
from astragal.rules.records import Character, Record


@dataclass(frozen=True)
class Shelf:
    """It holds things of one `kind`. Items are in that `field` of a `holder`, which is the
    `record` with that id, or else any character."""

    key: str
    label: str
    kind: type[Labelled]
    holder: type[Record] | None = None
    field: str = ""
    record: str = ""

    @property
    def foes(self) -> bool:
        return self.holder is None

    @property
    def on_sheets(self) -> bool:
        return not (self.foes or self.record)


def open_lists(kind: type[Labelled]) -> dict[str, str]:
    """Each with its label."""
    return {
        name: field.label
        for name, field in fields_of(kind).items()
        if name in item_kinds(kind) and item_kinds(kind)[name].importable and not field.closed
    }


@cache
def shelves(game: Game) -> dict[str, Shelf]:
    kinds = [kind for kind in game.records if issubclass(kind, Character)]
    ready = game.ready.characters
    foes = [kind for kind in kinds if kind().foe] or [type(who) for who in ready if who.foe]
    players = [game.creation.kind] if game.creation else [type(w) for w in ready if not w.foe]
    found: dict[str, Shelf] = {}

    def key_for(label: str, if_taken: str) -> str:
        key = re.sub(r"\W+", "-", label.casefold().replace("’", "")).strip("-")
        return f"{if_taken}-{key}" if key in found else key

    for kind in dict.fromkeys(foes):
        key = key_for("Foes", kind.__name__.lower())
        found[key] = Shelf(key, f"{kind.__name__} foes" if found else "Foes", kind)
    holders = [(type(record), record.id) for record in game.starting]
    for holder, id in (*holders, *((kind, "") for kind in dict.fromkeys(players))):
        for name, label in open_lists(holder).items():
            key = key_for(label, id or "own")
            found[key] = Shelf(key, label, item_kinds(holder)[name], holder, name, id)
    return found


def find_shelf(game: Game, name: str) -> Shelf:
    found = shelves(game)
    return found[read_choice(name, "list", {key: shelf.label for key, shelf in found.items()})]
