"""Changes in words: "Stress 4 → 5"."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import Struct

from astragal.rules.audience import Viewer
from astragal.rules.charts import in_words
from astragal.rules.events import Change, Tone
from astragal.rules.fields import Field, Item, fields_of, replaced
from astragal.rules.game import Game
from astragal.rules.items import keyed
from astragal.rules.props import Countdown
from astragal.rules.records import Character, Record
from astragal.rules.secrets import Hidden

STATUSES = {"present": "Present", "away": "Away", "retired": "Retired", "dead": "Dead"}


class Tag(Struct, frozen=True, cache_hash=True):
    text: str
    tone: Tone = ""
    secret: bool = False
    field: str = ""


def labelled_fields(game: Game, record: Record) -> dict[str, Field]:
    return _labelled_fields(game, type(record))


@cache
def _labelled_fields(game: Game, kind: type[Record]) -> dict[str, Field]:
    fields = dict(fields_of(kind))
    if issubclass(kind, Character | Countdown):
        fields["hidden"] = Field("Hidden from the players")
    if issubclass(kind, Character):
        fields["status"] = Field("Status", choices=STATUSES)
        if lasting := {a.id: a.name for a in game.abilities if a.id not in game.conditions}:
            fields["abilities"] = Field("Abilities", choices=lasting)
    return fields


def stated(game: Game, record: Record) -> tuple[list[tuple[str, str]], bool]:
    """A masked record's fields that hold something, in words, and whether any others are secret."""
    fields = labelled_fields(game, record)
    values = {name: getattr(record, name) for name in fields if name not in ("name", "hidden")}
    known = {name: value for name, value in values.items() if not isinstance(value, Hidden)}
    shown = [
        (fields[name].label, in_words(value, fields[name]))
        for name, value in known.items()
        if value not in ("", ())
    ]
    return shown, len(known) < len(values)


def tags(game: Game, change: Change, viewer: Viewer, actor: str = "") -> Iterator[Tag]:
    """A tag for each labelled field that the viewer may see both before and after. It names
    the record unless that is the `actor`."""
    before, after = change.before, change.after
    if before is None or after is None or getattr(before, "status", "") in ("draft", "waiting"):
        return
    labelled = labelled_fields(game, after)
    for name in filter(replaced(before, after).__contains__, labelled):
        old, new, field = getattr(before, name), getattr(after, name), labelled[name]
        if isinstance(old, Hidden) or isinstance(new, Hidden) or old == new:
            continue
        if field.quiet or not (before.shows(viewer, name) and after.shows(viewer, name)):
            continue
        secret = after.hidden or not _public(after, name)
        for text, worse in _phrases(old, new, field):
            yield Tag(whose(after, actor) + text, "bad" if worse else "", secret, name)


def in_the_open(before: Record, after: Record) -> bool:
    """Whether every viewer gets the same tags."""
    changed = replaced(before, after)
    return all(not r.hidden and _public(r, name) for r in (before, after) for name in changed)


def whose(record: Record, actor: str) -> str:
    return "" if record.owner == actor or not record.title else f"{record.title}: "


def _public(record: Record, field: str) -> bool:
    audience = record.audience_of(field)
    return audience.everyone and not audience.but


def _phrases(old: object, new: object, field: Field) -> Iterator[tuple[str, bool]]:
    """Each with whether it is bad news."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        yield from _list_phrases(old, new, field)
    elif isinstance(new, bool):
        bad = field.worse == ("up" if new else "down")
        yield field.label if new else field.off or f"{field.label}: no", bad
    elif field.long:
        yield f"{field.label} rewritten", False
    else:
        rose = isinstance(old, int) and isinstance(new, int) and new > old
        bad = field.worse == ("up" if rose else "down")
        yield f"{field.label} {in_words(old, field)} → {in_words(new, field)}", bad


def _list_phrases(
    old: tuple[object, ...], new: tuple[object, ...], field: Field
) -> Iterator[tuple[str, bool]]:
    def twin(each: object, others: tuple[Any, ...]) -> object:
        if isinstance(each, Item):
            return keyed(others, each.key) if each.reported else each
        return each if each in others else None

    for each in new:
        was = twin(each, old)
        if was is None:
            yield f"+ {in_words(each, field)}", field.worse == "up"
        elif isinstance(each, Item) and was != each:
            for name, its in fields_of(type(each)).items():
                before, after = getattr(was, name), getattr(each, name)
                for text, bad in _phrases(before, after, its) if before != after else ():
                    if not its.quiet:
                        yield f"{each.name}: {text}", bad
    for each in old:
        if twin(each, new) is None:
            yield f"− {in_words(each, field)}", field.worse == "down"
