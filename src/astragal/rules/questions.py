"""The shapes that a question can take. Each front door draws each shape once.

An answer travels and is stored as a key, which stays the same however the options are ordered;
the rule receives its value.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import Any, ClassVar, Generic, Literal, TypeVar

from astragal.dice.pools import Tally, Thrown
from astragal.errors import Refusal, listing, quote
from astragal.rules.audience import EVERYONE, Audience
from astragal.rules.inputs import read_number, read_text
from astragal.rules.records import Character, Record

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Key = str | int | tuple[str | int, ...]
Picked = tuple[Tally, ...]
Wants = Literal["success", "failure", "either"]


@dataclass(slots=True)
class Option(Generic[T]):
    key: str
    label: str
    value: T
    note: str = ""


@dataclass
class Question(ABC, Generic[T]):
    """`to` is a character, several (the first answer stands), `GM` or `STAFF`.

    `audience` may know that it was asked, and its prompt; `detail` and the options go only to
    those asked and the GM. `answer_seen_by` narrows who may know the answer. A question with
    one possible answer is not asked unless `always` is set, because skipping it would betray a
    secret or the table should wait. `wants` is what advice takes the asked seat to hope for.
    One that is asked `during` a record, such as a round, lapses with the rest of its action once
    that record has gone or its `occasion` has passed.
    """

    to: Character | Sequence[Character] | Audience
    prompt: str
    _: KW_ONLY
    detail: str = ""
    rule: str = ""
    audience: Audience = EVERYONE
    answer_seen_by: Audience | None = None
    always: bool = False
    wants: Wants = "success"
    during: Record | None = None

    shape: ClassVar[str]

    @property
    def asked(self) -> tuple[str, ...]:
        if isinstance(self.to, Audience):
            return ()
        return (self.to.id,) if isinstance(self.to, Record) else tuple(c.id for c in self.to)

    @abstractmethod
    def default_key(self) -> Key | None:
        """None if there is no default, or it is not a legal answer now."""

    @abstractmethod
    def read(self, raw: object) -> Key:
        """The key for what someone sent, or a refusal."""

    @abstractmethod
    def value(self, key: Any) -> T: ...

    @abstractmethod
    def keys(self) -> Sequence[Key]:
        """Every different answer, cheapest first; none if they cannot be listed."""

    def values(self) -> Sequence[T]:
        return [self.value(key) for key in self.keys()]

    def has_one_answer(self) -> bool:
        return len(self.keys()) == 1

    def default_value(self) -> T:
        return self.value(self.assumed_key())

    def assumed_key(self) -> Key:
        """What analysis assumes: the default or, where there is none, the first answer."""
        key = self.default_key()
        return self.keys()[0] if key is None else key


@dataclass
class OneOf(Question[T]):
    options: Sequence[Option[T]]
    default: str | None = None

    shape = "one_of"

    def default_key(self) -> Key | None:
        return self.default if any(o.key == self.default for o in self.options) else None

    def read(self, raw: object) -> Key:
        return _option_key(raw, self.options)

    def value(self, key: str) -> T:
        for option in self.options:
            if option.key == key:
                return option.value
        raise KeyError(key)

    def keys(self) -> Sequence[Key]:
        return [option.key for option in self._cheapest_first()]

    def values(self) -> Sequence[T]:
        return [option.value for option in self._cheapest_first()]

    def _cheapest_first(self) -> list[Option[T]]:
        return sorted(self.options, key=lambda option: option.key != self.default)


def record_options(records: Iterable[R]) -> list[Option[R]]:
    """The options for a question whose answer is a record."""
    return [Option(record.id, record.title, record) for record in records]


@dataclass
class SomeOf(Question[tuple[T, ...]]):
    options: Sequence[Option[T]]
    least: int = 0
    most: int | None = None
    default: tuple[str, ...] | None = ()

    shape = "some_of"

    @property
    def sizes(self) -> range:
        count = len(self.options)
        most = count if self.most is None else min(self.most, count)
        return range(min(self.least, most), most + 1)

    def default_key(self) -> Key | None:
        if self.default is None:
            return None
        keys = tuple(sorted(option.key for option in self.options if option.key in self.default))
        return keys if len(keys) in self.sizes else None

    def assumed_key(self) -> Key:
        first = tuple(sorted(option.key for option in self.options)[: self.sizes[0]])
        key = self.default_key()
        return first if key is None else key

    def read(self, raw: object) -> Key:
        keys = tuple(sorted({_option_key(item, self.options) for item in _items(raw)}))
        if len(keys) not in self.sizes:
            least, most = self.sizes[0], self.sizes[-1]
            wanted = least if least == most else f"from {least} to {most}"
            raise Refusal(f"That picks {len(keys)}; pick {wanted}.")
        return keys

    def value(self, key: tuple[str, ...]) -> tuple[T, ...]:
        return tuple(option.value for option in self.options if option.key in key)

    def keys(self) -> Sequence[Key]:
        every = sorted(option.key for option in self.options)
        if len(every) > 12:
            return []
        return [keys for size in self.sizes for keys in combinations(every, size)]


@dataclass
class WhichDice(Question[Picked]):
    """Pick up to so many dice of these classes. The key is their positions, counting from 1
    across the pools; the value is a tally of those picked from each pool. The default is none.

    `verb` goes on the button ("Reroll"), and `decline` on the one that picks none.
    """

    pools: tuple[Tally, ...]
    classes: tuple[str, ...]
    up_to: int
    verb: str = "Pick"
    decline: str = "Keep them"

    shape = "which_dice"

    def dice(self) -> list[tuple[Thrown, int, bool]]:
        """Each die's pool and face, and whether it can be picked."""
        return [
            (pool, face, pool.die.class_of(face) in self.classes)
            for pool in self.pools
            if isinstance(pool, Thrown)
            for face in pool.faces
        ]

    def default_key(self) -> Key | None:
        return ()

    def read(self, raw: object) -> Key:
        dice = self.dice()
        places = sorted({read_number(item, "A die’s place", 1, len(dice)) for item in _items(raw)})
        for place in places:
            if not dice[place - 1][2]:
                raise Refusal(f"The {dice[place - 1][1]} cannot be picked; choose other dice.")
        if len(places) > self.up_to:
            raise Refusal(f"That is {len(places)} dice; pick at most {self.up_to}.")
        return tuple(places)

    def value(self, key: tuple[int, ...]) -> Picked:
        picked = [self.dice()[place - 1] for place in key]
        return tuple(
            pool.die.showing(face for owner, face, _ in picked if owner is pool)
            for pool in self.pools
        )

    def keys(self) -> Sequence[Key]:
        return [self.key_of(picked) for picked in self.values()]

    def values(self) -> Sequence[Picked]:
        each = tuple([pool.picks(self.classes, self.up_to) for pool in self.pools])
        return _together(each, self.up_to)

    def has_one_answer(self) -> bool:
        return all(len(pool.picks(self.classes, self.up_to)) == 1 for pool in self.pools)

    def default_value(self) -> Picked:
        return tuple([pool.die.none for pool in self.pools])

    def worst(self) -> Picked:
        """As many as may be picked of the first of `classes`, from the earlier pools first."""
        picks = _together(
            tuple(p.picks(self.classes[:1], self.up_to) for p in self.pools), self.up_to
        )
        return max(picks, key=lambda picked: [tally.size for tally in picked])

    def key_of(self, picked: Picked) -> Key:
        places: list[int] = []
        by_face = sorted(enumerate(self.dice(), 1), key=lambda die: die[1][1])
        for pool, tally in zip(self.pools, picked, strict=True):
            for name, count in zip(pool.die.classes, tally.counts, strict=True):
                places += [
                    place
                    for place, (owner, face, _) in by_face
                    if owner is pool and pool.die.class_of(face) == name
                ][:count]
        return tuple(sorted(places))


@lru_cache(maxsize=4096)
def _together(each: tuple[tuple[Tally, ...], ...], up_to: int) -> list[Picked]:
    """Fewest dice first; then those from earlier pools, then those of lower classes."""

    def cost(picked: Picked) -> tuple[object, ...]:
        sizes = [tally.size for tally in picked]
        return sum(sizes), sizes[::-1], [tally.counts[::-1] for tally in picked]

    return sorted((p for p in product(*each) if sum(t.size for t in p) <= up_to), key=cost)


@dataclass
class HowMany(Question[int]):
    low: int
    high: int
    default: int | None = None

    shape = "number"

    def default_key(self) -> Key | None:
        return self.default if self.default is None or self.default in self.keys() else None

    def read(self, raw: object) -> Key:
        return read_number(raw, "The answer", self.low, self.high)

    def value(self, key: int) -> int:
        return key

    def keys(self) -> Sequence[Key]:
        return range(self.low, self.high + 1)


@dataclass
class InWords(Question[str]):
    default: str | None = ""
    limit: int = 500

    shape = "text"

    def default_key(self) -> Key | None:
        return self.default

    def read(self, raw: object) -> Key:
        return read_text(raw, "The answer", self.limit, required=self.default is None)

    def value(self, key: str) -> str:
        return key

    def keys(self) -> Sequence[Key]:
        return []

    def assumed_key(self) -> Key:
        return "…" if self.default is None else self.default


def _option_key(raw: object, options: Sequence[Option[T]]) -> str:
    keys = [option.key for option in options]
    for key in sorted(keys, key=lambda key: key != raw):
        if key.lower() == str(raw).strip().lower():
            return key
    raise Refusal(f"{quote(raw)} is not an option now; choose {listing(keys, 'or')}.")


def _items(raw: object) -> Sequence[object]:
    if isinstance(raw, list | tuple):
        return raw
    return [item for item in str(raw).split(",") if item.strip()]
