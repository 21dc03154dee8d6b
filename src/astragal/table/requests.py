"""What a seat can ask the table to do."""

from typing import Any

from msgspec import Struct

from astragal.rules.records import Character

NEW = "new"


class Request(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    key: str = ""
    """Chosen by the sender. Sending the same request again with the same key acts once."""


class Act(Request, frozen=True):
    """`actor` can be left out by a seat that holds one fitting character. `dice` are real
    dice: the faces, in order, of all that is rolled before the next question."""

    action: str
    actor: str | None = None
    inputs: dict[str, Any] = {}
    scene: str | None = None
    dice: list[int] | None = None


class Reply(Request, frozen=True):
    """No `answer` takes the question's default. With `always`, the seat will take the default
    of this question from now on, unasked."""

    question: str
    answer: Any = None
    dice: list[int] | None = None
    always: bool = False


class Undo(Request, frozen=True):
    """`choices` settles each conflict, by its id, with "keep" or "restore"."""

    action: str
    choices: dict[str, str] = {}


class Cancel(Request, frozen=True):
    """Close an action's questions, and leave what it has done."""

    action: str


class Take(Request, frozen=True):
    """Play a character that no one holds. The character "new" is a draft of one's own."""

    character: str


class Bring(Request, frozen=True):
    """Add a character from a file. A player then holds them. The `portrait` has been redrawn."""

    character: Character
    portrait: bytes = b""


class Rewind(Request, frozen=True):
    """Undo all that has begun in this action's scene since it, and perhaps `strike` it from the
    story."""

    action: str
    strike: bool = False


class Revise(Request, frozen=True):
    """Change the text of a post of one's own."""

    action: str
    text: str


class Hide(Request, frozen=True):
    """For staff: take a card out of everyone else's story, or put it back."""

    action: str
    hidden: bool = True


class Report(Request, frozen=True):
    """Bring a card to staff, or ask them to `undo` it."""

    action: str
    reason: str = ""
    undo: bool = False


class Moderate(Request, frozen=True):
    """`how` is block, mute, ban, remove or staff; with `on` false, it is lifted."""

    seat: str
    how: str
    on: bool = True


class AskAgain(Request, frozen=True):
    """End one of the seat's standing answers."""

    standing: str


class Overturn(Request, frozen=True):
    action: str
    outcome: str | int


class Whisper(Request, frozen=True):
    """`to` is a seat. With `roll`, the text is dice that only the two of them see."""

    to: str
    text: str
    roll: bool = False
    scene: str | None = None


class WriteNote(Request, frozen=True):
    """A new note, unless it names one."""

    name: str = ""
    text: str = ""
    picture: str = ""
    public: bool = False
    table: bool = False
    note: str | None = None
    delete: bool = False
    scene: str | None = None


class Portray(Request, frozen=True):
    character: str
    picture: str = ""
    scene: str | None = None


class Fill(Request, frozen=True):
    """Add foes or items to the `list` with that key, on the sheet of `into` if it is a sheet's.
    One whose name is there already is left as it is, unless `replace` is set."""

    list: str
    things: tuple[Any, ...]
    into: str | None = None
    replace: bool = False
