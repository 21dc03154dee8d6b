"""The shapes of Astragal's own JSON. Every later version must open what this one writes.

A new key, here or in the log's entries and runs, needs a new `VERSION`. A record has a version
of its own.
"""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from astragal.rules.events import Face, Modifier
from astragal.rules.stored import AnyRecord
from astragal.rules.trail import Run
from astragal.table.campaign import Entry
from astragal.table.view import to_json

VERSION = 1
PICTURE_ID = re.compile("[0-9a-f]{32}")

Id = Annotated[str, Meta(pattern=r"^[0-9A-Za-z_-]+(?![\s\S])", max_length=64)]
Place = Annotated[int, Meta(ge=1, le=2**31 - 2)]


class Strict(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Export(Strict, frozen=True, kw_only=True, tag_field="kind"):
    format: Literal["astragal"]
    version: Literal[1]
    game: str


HEAD: dict[str, Any] = {"format": "astragal", "version": VERSION}


class SavedSeat(Strict, frozen=True, kw_only=True):
    """It has no key. `read` is the last entry that it has read in each scene."""

    id: Id
    name: str
    gm: bool = False
    staff: bool = False
    muted: bool = False
    banned: bool = False
    removed: bool = False
    watching: bool = False
    characters: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    standing: tuple[tuple[str, str], ...] = ()
    read: dict[str, Place] = {}


class Logged(Entry, frozen=True, forbid_unknown_fields=True):
    """What one request did. `action` is the id that all of an action's entries share, and
    `request` keeps a request that is sent twice from acting twice."""

    request: str | None = None


class Paused(Strict, frozen=True, kw_only=True):
    """An action that has waited for an answer `since` that entry."""

    since: Place
    run: Run


class Due(Strict, frozen=True, kw_only=True):
    """When an open question's default applies. One with none is then `overdue`."""

    question: str
    due: str
    overdue: bool = False


class Picture(Strict, frozen=True, kw_only=True):
    """WebP, with the seat that sent it."""

    id: Annotated[str, Meta(pattern=rf"^{PICTURE_ID.pattern}(?![\s\S])")]
    seat: str
    data: bytes


class CampaignFile(Export, frozen=True, kw_only=True, tag="campaign"):
    """The host's export, with every secret. The GM's seat comes first."""

    id: Id
    name: str
    created: str
    seats: list[SavedSeat]
    records: list[AnyRecord]
    paused: list[Paused]
    deadlines: list[Due]
    log: list[Logged]
    pictures: list[Picture]


class CharacterFile(Export, frozen=True, kw_only=True, tag="character"):
    """One sheet. Fields that were secret from whoever exported it are left out, and named in
    `withheld`. Its conditions are timed by `clock`, in seconds. The `portrait` is WebP."""

    character: AnyRecord
    withheld: tuple[str, ...] = ()
    clock: Annotated[int, Meta(ge=0, le=10**15)] = 0
    portrait: bytes = b""


class SeenLine(Strict, frozen=True, kw_only=True):
    """`secret` says who can see it, if not everyone can. Where several characters roll on one
    card, it says `whose` it is."""

    whose: str = ""
    headline: str = ""
    text: str = ""
    dice: tuple[Face, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    changes: tuple[str, ...] = ()
    secret: str = ""
    undone: bool = False


class SeenCard(Strict, frozen=True, kw_only=True):
    """One action. The text of a `post`, or of a shared `note`, is Markdown."""

    at: str
    by: str = ""
    character: str = ""
    action: str = ""
    title: str = ""
    summary: str = ""
    modifiers: tuple[Modifier, ...] = ()
    lines: tuple[SeenLine, ...] = ()
    outcome: str | int | None = None
    post: bool = False
    note: str = ""
    picture: str = ""
    real_dice: bool = False
    waiting: bool = False
    undone: bool = False
    edited: bool = False
    hidden: bool = False


class SeenScene(Strict, frozen=True, kw_only=True):
    """It is `secret` if it is hidden or by invitation."""

    id: str
    name: str
    secret: bool = False
    story: list[SeenCard]


class SeatFile(Export, frozen=True, kw_only=True, tag="seat"):
    """All that one seat may see, to keep and read. A field that is secret from it is null.
    `pictures` are WebP, by id."""

    name: str
    seat: str
    records: list[AnyRecord]
    scenes: list[SeenScene]
    pictures: dict[str, bytes]


def written(export: Export) -> bytes:
    """A line for each member of a campaign's lists, so that two exports can be compared."""
    if not isinstance(export, CampaignFile):
        return msgspec.json.format(to_json(export)) + b"\n"
    encode = msgspec.json.Encoder(order="deterministic").encode
    lines = [b'"kind": "campaign"']
    for name, value in msgspec.structs.asdict(export).items():
        members = b",\n".join(map(encode, value)) if isinstance(value, list) else b""
        text = b"[\n%b\n]" % members if members else encode(value)
        lines.append(b'"%b": %b' % (name.encode(), text))
    return b"{\n%b\n}\n" % b",\n".join(lines)


def file_name(*words: str, extension: str) -> str:
    """One that every system accepts."""
    name = re.sub(r"[\W_]+", "-", " ".join(words)).strip("-").lower()[:100]
    name = name.encode()[:200].decode(errors="ignore")  # most disks count bytes, up to 255
    if re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", name):  # devices, on Windows
        name = f"astragal-{name}"
    return f"{name or 'astragal'}.{extension}"
