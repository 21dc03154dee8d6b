"""The limits that hold for a record wherever it stands in a file, as they do for typing."""

from astragal.errors import Refusal, listing, quote, unknown
from astragal.exchange.files import json_of
from astragal.exchange.formats import PICTURE_ID
from astragal.rules.fields import LONGEST, Field, Labelled, fields_of
from astragal.rules.game import Game
from astragal.rules.props import KeptFoe, Note
from astragal.rules.records import Affected, Character, Record
from astragal.table.scenes import LONGEST_POST

# Rules number a name, join typed texts and add up typed numbers, so these leave them room.
LONGEST_NAME, LONGEST_ID = 100, 200
FURTHEST = 10**15


def check_limits(game: Game, record: Record) -> None:
    """All but the bounds that depend on other fields, which are `Record.check`'s."""
    if not (0 < len(record.id) <= LONGEST_ID and record.id.isprintable()):
        raise Refusal(f"{quote(record.id)} cannot be an id; use up to {LONGEST_ID} letters.")
    if isinstance(record, KeptFoe):
        _check_kept(game, record)
        record = record.having(stored="")
    _check_fields(record, LONGEST_POST if isinstance(record, Note) else LONGEST)
    picture = getattr(record, "portrait", "") or (isinstance(record, Note) and record.picture)
    if picture and not PICTURE_ID.fullmatch(picture):
        raise Refusal(f"{quote(picture)} is not a picture’s id; leave it empty.")
    if isinstance(record, Affected):
        for effect in record.effects:
            if effect.kind not in game.conditions:
                raise unknown("condition", effect.kind, game.conditions)
    if isinstance(record, Character):
        if not (record.name.strip() and len(record.name) <= LONGEST_NAME):
            raise Refusal(f"A name has 1 to {LONGEST_NAME} characters; correct this one.")
        if record.one_side and record.foe != type(record)().foe:
            side = "cannot" if record.foe else "must"
            raise Refusal(f"This kind of character {side} be a foe; correct “foe”.")
        known = [ability.id for ability in game.abilities]
        for ability in record.abilities:
            if ability not in known:
                raise unknown("ability", ability, known)


def _check_kept(game: Game, kept: KeptFoe) -> None:
    data = json_of(kept.stored.encode(), "kept foe")
    foe = game.codec.revive(data) if isinstance(data, dict) else None
    if not isinstance(foe, Character):
        raise Refusal(f"{quote(kept.name)} in the library is not a foe; take it out.")
    check_limits(game, foe.having(id=kept.id))
    foe.check()


def _check_fields(owner: Labelled, longest: int) -> None:
    declared = fields_of(type(owner))
    for name in owner.__struct_fields__:
        _check_value(getattr(owner, name), declared.get(name) or Field(name), longest)


def _check_value(value: object, field: Field, longest: int) -> None:
    if isinstance(value, str):
        if len(value) > longest:
            raise Refusal(f"{field.label} has {len(value)} characters; shorten it to {longest}.")
        if field.choices and value not in field.choices:
            raise Refusal(
                f"{field.label} cannot be {quote(value)}; choose {listing(field.choices, 'or')}."
            )
    elif type(value) is int:
        low = field.low if isinstance(field.low, int) else -FURTHEST
        high = field.high if isinstance(field.high, int) else FURTHEST
        if not low <= value <= high:
            end = f"no lower than {low}" if value < low else f"no higher than {high}"
            raise Refusal(f"{field.label} cannot be {value}; it goes {end}.")
    elif isinstance(value, tuple):
        for each in value:
            _check_value(each, field, longest)
    elif isinstance(value, Labelled):
        _check_fields(value, longest)
