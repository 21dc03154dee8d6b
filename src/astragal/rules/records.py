"""All state is immutable records. Derived numbers are properties, never fields."""

from collections.abc import Collection
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from astragal.rules.audience import EVERYONE, GM, Audience, Viewer, all_but, only
from astragal.rules.fields import Field, Item, Labelled, fields_of

RULINGS_ID = "rulings"
SETTINGS_ID = "settings"

Status = Literal["draft", "waiting", "present", "away", "retired", "dead"]
"""A draft is still being made. One that is waiting is ready-made, and comes into play when
someone takes it, acts as it or aims something at it."""
LIVING: tuple[Status, ...] = ("waiting", "present", "away")
FALLEN: tuple[Status, ...] = ("retired", "dead")
EVERY_STATUS: tuple[Status, ...] = ("draft", *LIVING, *FALLEN)


class Record(Labelled, frozen=True, kw_only=True):
    """Declare as `class Claim(Record, tag="claim/1", frozen=True, kw_only=True)`.

    The tag is the stable type name and the version. Fields hold only hashable values.
    """

    id: str = ""
    scene: str = ""
    """Set when the record exists in that scene alone, such as its own copy of a character."""
    hidden: bool = False
    """Only the GM knows that it exists."""

    shared: ClassVar[bool] = False
    """Whether every player may correct it, as with a sheet for the whole pack."""
    staffed: ClassVar[bool] = False
    """Whether staff may correct it, as with a community's list of perks."""
    removable: ClassVar[bool] = False
    """Whether the GM may take it off the table."""
    on_demand: ClassVar[bool] = False
    """Whether any rule that needs it makes it. Undo then keeps one that has changed since."""
    felt: ClassVar[bool] = False
    """Whether it works on the table while hidden, as a trap does, so that its fields and the
    secret answers about it show in what happens. The harness leaves those to the game's tests."""

    @classmethod
    def upgrade(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Turn data written at `version` into the next version's."""
        raise NotImplementedError(f"{cls.__name__} has no upgrade from version {version}")

    @property
    def title(self) -> str:
        """What the story calls this record when one of its fields changes."""
        name: str = getattr(self, "name", "")
        return name

    @property
    def owner(self) -> str:
        """The character whose player may correct it."""
        return self.id

    @property
    def present(self) -> bool:
        """Whether calls to everyone, and the passing of time, touch it."""
        return not self.hidden

    @property
    def occasion(self) -> object:
        """For a record that starts afresh now and then, which time this is. Undo leaves alone
        a change that was made on an occasion that has passed."""
        return None

    def audience_of(self, field: str) -> Audience:
        if (seen_by := _narrowed(type(self)).get(field)) is None:
            return EVERYONE
        return GM if seen_by == "gm" else only(self.id) if seen_by == "player" else all_but(self.id)

    def shows(self, viewer: Viewer, field: str = "id") -> bool:
        return (viewer.gm or not self.hidden) and self.audience_of(field).admits(viewer)


@cache
def _narrowed(kind: type[Record]) -> dict[str, str]:
    return {name: f.seen_by for name, f in fields_of(kind).items() if f.seen_by != "everyone"}


class Effect(Item, frozen=True, kw_only=True):
    """One case of the `Condition` whose id is `kind`.

    It lasts `until` a time on the clock, until the occasion that it `ends` on, for so many
    `uses`, or else until something ends it. `on` says what it applies to and `source` where it
    came from, in the game's own terms. `cause` is the action whose undo takes back its ticks.
    """

    kind: str = ""
    amount: Annotated[int, Field("Amount", 0, 999)] = 0
    uses: Annotated[int, Field("Uses left", 0, 99)] = 0
    on: str = ""
    source: str = ""
    since: int = 0
    until: int | None = None
    ends: str = ""
    cause: str = ""
    quiet: bool = False

    @property
    def reported(self) -> bool:
        return not self.quiet

    def __str__(self) -> str:
        return f"{self.name} {self.amount}" if self.amount else self.name


class Affected(Record, frozen=True, kw_only=True):
    """Anything that can have conditions."""

    effects: Annotated[tuple[Effect, ...], Field("Conditions", worse="up", closed=True)] = ()

    def has(self, ability: str) -> bool:
        """Whether an ability's hooks apply now. Extend it for ones that follow from the sheet."""
        for effect in self.effects:  # noqa: SIM110 - thrice as fast as `any`, and called most
            if effect.kind == ability:
                return True
        return False


class Character(Affected, frozen=True, kw_only=True):
    """Anyone who acts. A foe's fields are secret from all but the GM, and its scene's narrator,
    until they are named in `revealed`."""

    name: Annotated[str, Field("Name")] = "Someone"
    foe: bool = False
    status: Status = "present"
    revealed: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    portrait: str = ""

    removable: ClassVar[bool] = True
    one_side: ClassVar[bool] = False
    """Whether `foe` is always at its default, as where foes have a kind of their own."""

    @property
    def present(self) -> bool:
        return self.status == "present" and not self.hidden

    def has(self, ability: str) -> bool:
        return ability in self.abilities or (bool(self.effects) and Affected.has(self, ability))

    def audience_of(self, field: str) -> Audience:
        if field in self.revealed:
            return EVERYONE
        if self.foe and field not in _KNOWN_OF_A_FOE:
            return only(self.id)
        return Record.audience_of(self, field)

    def revealing(self, *fields: str) -> Self:
        revealed = tuple(sorted({*self.revealed, *fields}))
        return self if revealed == self.revealed else self.having(revealed=revealed)

    def gaining(self, ability: str) -> Self:
        if ability in self.abilities:
            return self
        return self.having(abilities=(*self.abilities, ability))


def listed(who: Affected) -> set[str] | None:
    """All that they have, to ask about many at once; None if their kind extends `has`."""
    has = type(who).has
    if has is Character.has:
        held = {*who.abilities}  # type: ignore[attr-defined]
    elif has is Affected.has:
        held = set()
    else:
        return None
    for effect in who.effects:
        held.add(effect.kind)
    return held


def guarded(record: Record) -> Collection[str]:
    """The fields that may have a narrower audience than everyone."""
    rule = type(record).audience_of
    if rule is Record.audience_of or (rule is Character.audience_of and not record.foe):  # type: ignore[attr-defined]
        return _narrowed(type(record))
    return record.__struct_fields__


_KNOWN_OF_A_FOE = frozenset(
    {"id", "scene", "hidden", "name", "foe", "status", "revealed", "effects", "portrait"}
)


class Scene(Record, tag="scene/1", frozen=True, kw_only=True):
    """It holds `everyone`, or else its `cast`. One that is `private` is seen only by its cast,
    the `invited` characters' players, its `narrator`'s seat and staff."""

    name: Annotated[str, Field("Scene")] = "First scene"
    halted: bool = False
    closed: bool = False
    everyone: bool = True
    cast: tuple[str, ...] = ()
    private: bool = False
    invited: tuple[str, ...] = ()
    narrator: str = ""

    @property
    def title(self) -> str:
        """Its changes are told within it, so they need no heading."""
        return ""

    def holds(self, who: Character) -> bool:
        return self.everyone or who.scene == self.id or who.id in self.cast

    def audience_of(self, field: str) -> Audience:
        if not self.private:
            return EVERYONE
        seats = (self.narrator,) if self.narrator else ()
        return Audience(characters=(*self.cast, *self.invited), seats=seats, staff=True)


class Settings(Record, tag="settings/1", frozen=True, kw_only=True):
    id: str = SETTINGS_ID
    odds: Annotated[bool, Field("Players see odds and advice")] = True
    real_dice: Annotated[bool, Field("Players may roll real dice")] = False
    by_post: Annotated[bool, Field("Players open their own scenes")] = False
    review: Annotated[bool, Field("Staff approve new characters and corrections")] = False
    answer_hours: Annotated[int, Field("Hours to answer a question (0 is no limit)", 0, 720)] = 0
    pass_seconds: Annotated[
        int, Field("Seconds until a chance to step in passes (0 is never)", 0, 259_200)
    ] = 0
    door_closed: Annotated[bool, Field("No one new can join")] = False
    live_scene: str = "scene"
    """Where a page is, unless it names a scene."""


class Rulings(Record, frozen=True, kw_only=True):
    """A game's defaults where its book is silent. Each `Field` is a setting of the campaign."""

    id: str = RULINGS_ID

    staffed: ClassVar[bool] = True


class NoRulings(Rulings, tag="rulings/1", frozen=True, kw_only=True):
    pass
