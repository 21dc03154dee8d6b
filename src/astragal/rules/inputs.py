"""An action's typed inputs. Forms, CLI help and validation all come from these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from astragal.errors import Gone, Refusal, listing, quote, unknown
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.items import keyed
from astragal.rules.records import Character, Record, Status
from astragal.rules.rounds import this_round

if TYPE_CHECKING:
    from astragal.rules.context import Reader

Value = str | int | bool | tuple[str, ...] | None
Options = Mapping[str, str]


@dataclass(frozen=True)
class Input(ABC):
    """Goes in `Annotated` on a keyword argument, whose default is the input's default.

    `audience` may know its value. A form leaves it out unless `when(world, actor)` holds.
    """

    label: str
    _: KW_ONLY
    note: str = ""
    audience: Audience = EVERYONE
    when: Callable[["Reader", Any], object] | None = None

    shape: ClassVar[str]

    @abstractmethod
    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        """The value to store for what someone sent, or a refusal."""

    @abstractmethod
    def describe(self) -> str:
        """What it accepts, for help."""

    def options(self, world: "Reader", actor: Any) -> Options:
        return {}

    def possible(self) -> tuple[Value, ...]:
        """The values that analysis must consider when this input is a secret."""
        return ()

    def first(self, world: "Reader", actor: Any) -> Value:
        """What a form opens on, if the input has no default."""
        return next(iter(self.options(world, actor)), None)

    def resolve(self, value: Any, world: "Reader", actor: Any = None) -> object:
        """What the rule receives for a stored value."""
        return value


@dataclass(frozen=True)
class Number(Input):
    low: int
    high: int
    usual: int | None = None
    """What a form opens on, if the input has no default."""

    shape = "number"

    def first(self, world: "Reader", actor: Any) -> Value:
        return self.usual

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_number(raw, self.label, self.low, self.high)

    def describe(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def possible(self) -> tuple[Value, ...]:
        return tuple(range(self.low, self.high + 1))


@dataclass(frozen=True)
class Toggle(Input):
    shape = "toggle"

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_toggle(raw, self.label)

    def describe(self) -> str:
        return "true or false"

    def possible(self) -> tuple[Value, ...]:
        return False, True


@dataclass(frozen=True)
class Choice(Input):
    """One of these keys, given with their labels or worked out by `among(world, actor)`."""

    among: Options | Callable[["Reader", Any], Options]

    shape = "choice"

    def options(self, world: "Reader", actor: Any) -> Options:
        return self.among(world, actor) if callable(self.among) else self.among

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_choice(raw, name, self.options(world, actor))

    def describe(self) -> str:
        return "a choice from the sheet" if callable(self.among) else listing(self.among, "or")

    def possible(self) -> tuple[Value, ...]:
        return () if callable(self.among) else tuple(self.among)


@dataclass(frozen=True)
class Choices(Choice):
    """Any number of these keys, from `least` up. The rule receives a tuple."""

    least: int = 0

    shape = "several"

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_several(raw, name, self.label, self.options(world, actor), self.least)

    def describe(self) -> str:
        return f"a list, each {super().describe()}"

    def possible(self) -> tuple[Value, ...]:
        return ()

    def first(self, world: "Reader", actor: Any) -> Value:
        return ()


@dataclass(frozen=True)
class Own(Input):
    """One of the items in the actor's list `field`, which the rule receives itself."""

    field: str
    where: Callable[[Any], object] | None = None

    shape = "choice"

    def options(self, world: "Reader", actor: Any) -> Options:
        items = getattr(actor, self.field)
        return {item.key: str(item) for item in items if not self.where or self.where(item)}

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_choice(raw, name, self.options(world, actor))

    def describe(self) -> str:
        return f"one of the actor’s {self.field.replace('_', ' ')}"

    def resolve(self, value: Any, world: "Reader", actor: Any = None) -> object:
        if (item := keyed(getattr(actor, self.field), value)) is None:
            raise Gone
        return item


@dataclass(frozen=True)
class Target(Input):
    """A record that is not hidden, which the rule receives itself. Those on the other side come
    first, and of them those in the fight. `where(record, actor)` narrows them, from what the seat
    knows. A character must have one of the `statuses`, and the actor is left out unless `oneself`
    is set."""

    kind: type[Record]
    where: Callable[[Any, Any], object] | None = None
    oneself: bool = False
    statuses: tuple[Status, ...] = ("present", "waiting")

    shape = "choice"

    def options(self, world: "Reader", actor: Any) -> Options:
        side = getattr(actor, "foe", True)
        fight = this_round(world) if issubclass(self.kind, Character) else None
        return {
            record.id: record.title
            for record in sorted(
                world.all(self.kind),
                key=lambda r: (
                    not r.present,
                    getattr(r, "foe", side) == side,
                    bool(fight and not fight.turn_of(r)),
                ),
            )
            if (actor is None or self.oneself or record.id != actor.id)
            and not record.hidden
            and getattr(record, "status", self.statuses[0]) in self.statuses
            and (self.where is None or self.where(record, actor))
        }

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_choice(raw, name, self.options(world, actor))

    def describe(self) -> str:
        return "someone or something at the table"

    def resolve(self, value: Any, world: "Reader", actor: Any = None) -> object:
        return world.read(Record, value)


@dataclass(frozen=True)
class Targets(Target):
    """Several, from `least` up. With `everyone`, the form opens on all who are present."""

    least: int = 1
    everyone: bool = False

    shape = "several"

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_several(raw, name, self.label, self.options(world, actor), self.least)

    def describe(self) -> str:
        return "a list of those at the table"

    def first(self, world: "Reader", actor: Any) -> Value:
        offered = self.options(world, actor) if self.everyone else {}
        return tuple(id for id in offered if world.read(Record, id).present)

    def resolve(self, value: Any, world: "Reader", actor: Any = None) -> object:
        return tuple(world.read(Record, id) for id in value)


@dataclass(frozen=True)
class Text(Input):
    limit: int = 200

    shape = "text"

    def read(self, raw: object, name: str, world: "Reader", actor: Any) -> Value:
        return read_text(raw, self.label, self.limit)

    def describe(self) -> str:
        return f"up to {self.limit} characters"


def read_number(raw: object, label: str, low: int, high: int) -> int:
    try:
        number = int(str(raw).strip().replace("−", "-"))
    except ValueError:
        number = None
    if number is None or not low <= number <= high:
        raise Refusal(f"{label} must be a whole number from {low} to {high}, not {quote(raw)}.")
    return number


def read_toggle(raw: object, label: str) -> bool:
    word = str(raw).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise Refusal(f"{label} must be true or false, not {quote(raw)}.")
    return word in ("true", "yes", "on", "1")


def read_choice(raw: object, name: str, options: Options) -> str:
    """Accepts a key or a label, in any letter case."""
    word = str(raw).strip().casefold()
    for matches in (
        [key for key in options if key.casefold() == word],
        [key for key, label in options.items() if label.casefold() == word],
    ):
        if len(matches) == 1:
            return matches[0]
    alike = [key for key in options if _loosely(word) in map(_loosely, (key, options[key]))]
    if len(alike) == 1:
        return alike[0]
    raise unknown(name.replace("_", " "), raw, options)


def _loosely(text: str) -> str:
    """Without what pasting or another keyboard changes: the kinds of space, quote and letter."""
    from unicodedata import normalize

    return " ".join(normalize("NFKC", text).replace("’", "'").casefold().split())


def read_several(
    raw: object, name: str, label: str, options: Options, least: int
) -> tuple[str, ...]:
    """Accepts a list, or words with commas between. Gives them in the options' order."""
    words = raw if isinstance(raw, list | tuple) else str(raw).split(",")
    picked = {read_choice(word, name, options) for word in words if str(word).strip()}
    if len(picked) < least:
        raise Refusal(f"{label} has {len(picked) or 'none'} ticked; pick at least {least}.")
    return tuple(key for key in options if key in picked)


def read_text(raw: object, label: str, limit: int, required: bool = False) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int):
        raise Refusal(f"{label} must be text, not {quote(raw)}.")
    # Neither JSON nor every database can hold a lone surrogate or a NUL.
    text = str(raw).encode(errors="replace").decode().replace("\0", "").strip()
    if len(text) > limit:
        raise Refusal(f"{label} has {len(text)} characters; shorten it to {limit}.")
    if required and not text:
        raise Refusal(f"{label} is empty; write something.")
    return text
