"""Opening an export: which kind it is, whether this Astragal can read it, and what is wrong."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from astragal.errors import Refusal, listing, quote, unknown
from astragal.exchange.files import LARGEST_CHARACTER, check_size, json_of
from astragal.exchange.formats import VERSION, CampaignFile, CharacterFile, Picture
from astragal.exchange.limits import check_limits
from astragal.exchange.soundness import Damaged, check_campaign, check_pictures
from astragal.rules.game import Game, find_game
from astragal.rules.records import Record
from astragal.rules.stored import Newer, Unreadable
from astragal.table.script_format import type_at
from astragal.table.table import FindGame

T = TypeVar("T")
KINDS: dict[str, type[CampaignFile | CharacterFile]] = {
    "campaign": CampaignFile,
    "character": CharacterFile,
}
_SORTS = {
    "int": "a whole number",
    "float": "a decimal",
    "str": "text",
    "bytes": "base64 text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}


def is_export(value: object) -> bool:
    return isinstance(value, dict) and value.get("format") == "astragal"


def open_export(data: bytes, find: FindGame = find_game) -> CampaignFile | CharacterFile:
    """Its records have been through their upgraders, and are within their limits."""
    refuse_large_pictures(data)
    return export_in(json_of(data, "file"), len(data), find)


class _Pictures(msgspec.Struct):
    pictures: list[Picture]


def refuse_large_pictures(data: bytes) -> None:
    """Skims past the rest, which in a long campaign takes seconds to read."""
    with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
        check_pictures(msgspec.json.decode(data, type=_Pictures).pictures)


def export_in(value: Any, size: int, find: FindGame = find_game) -> CampaignFile | CharacterFile:
    if not is_export(value):
        raise Refusal("That file is not an Astragal export; pick one that Astragal saved.")
    version, kind = value.get("version"), value.get("kind")
    if type(version) is int and version > VERSION:
        raise Refusal(
            f"That export is in format {version}, from a newer Astragal, and this one reads "
            f"up to format {VERSION}; update Astragal to open it."
        )
    if kind == "seat":
        raise Refusal(
            "That is one seat’s copy, which lacks the secrets that play needs; "
            "ask the host to export the whole campaign."
        )
    if not isinstance(kind, str) or kind not in KINDS:
        raise Damaged("kind", str(unknown("kind of export", kind, KINDS)))
    try:
        game = find(str(value.get("game")))
    except Refusal:
        raise Refusal(
            f"That export is for the game {quote(value.get('game'))}, which is not installed; "
            "install it, and import again."
        ) from None
    if kind == "campaign":
        _put_times_in_utc(value)
    file = _converted(value | {"game": game.id}, KINDS[kind], game)
    if isinstance(file, CampaignFile):
        check_campaign(file, game)
    else:
        check_size(size, "character’s file", LARGEST_CHARACTER)
    return file


def _put_times_in_utc(value: dict[str, Any]) -> None:
    """Another program may write the same moment another way. What is no time is refused later."""
    places = [(value, "created")]
    for name, key in (("log", "at"), ("deadlines", "due")):
        places += ((each, key) for each in value[name]) if type(value.get(name)) is list else ()
    for holder, key in places:
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            if (moment := datetime.fromisoformat(holder[key])).tzinfo:
                holder[key] = moment.astimezone(UTC).isoformat(timespec="seconds")


def _converted(value: Any, kind: type[T], game: Game) -> T:
    sound: set[Record] = set()

    def revive(_: type, data: Any) -> Record:
        record = _record(game, data)
        if record not in sound:
            check_limits(game, record)
            sound.add(record)
        return record

    try:
        return msgspec.convert(value, kind, dec_hook=revive)
    except msgspec.ValidationError as error:
        cause = error.__cause__
        if isinstance(cause, Newer):
            raise cause from None
        path, problem = _explained(str(error), kind)
        if isinstance(cause, Unreadable):
            inner, problem = _explained(cause.problem, cause.kind)
            path += inner
        elif isinstance(cause, Refusal):
            problem = str(cause)
        raise Damaged(path, problem) from None


def _record(game: Game, data: Any) -> Record:
    tag = data.get("type") if isinstance(data, dict) else None
    if not (isinstance(tag, str) and re.fullmatch(r".*/[1-9][0-9]{0,5}", tag)):
        raise Refusal("A record needs a type with its version, such as “scene/1”; give it one.")
    if "id" not in data:
        raise Refusal("A record needs an id; give it one.")
    return game.codec.revive(data)


def _explained(message: str, kind: type) -> tuple[str, str]:
    """The path in one of msgspec's messages, and its problem in plain words."""
    problem, marked, path = message.rpartition(" - at `$")
    problem, path = (problem, path.removesuffix("`")) if marked else (message, "")
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        wanted = type_at(inspect.type_info(kind), re.findall(r"\.\.\.|\w+", path))
        fields = (f for each in getattr(wanted, "types", [wanted]) for f in _fields(each))
        return path, str(unknown("key", found[1], dict.fromkeys(field.name for field in fields)))
    if found := re.fullmatch(r"Object missing required field `(.*)`", problem):
        return path, f"There is no {quote(found[1])}; add it, or export again."
    if found := re.fullmatch(r"Expected `([\w |]*)`, got `(\w*)`", problem):
        sorts = listing((_SORTS.get(sort, sort) for sort in found[1].split(" | ")), "or")
        return path, f"It is {_SORTS.get(found[2], found[2])}; it should be {sorts}."
    if "matching regex" in problem:
        return path, "That is not an id; put it back as it was, or export again."
    problem = "".join(filter(str.isprintable, problem[:80])).replace("`", "")
    return path, f"That value will not do ({problem}); correct it, or export again."


def _fields(kind: object) -> tuple[inspect.Field, ...]:
    return getattr(kind, "fields", ())
