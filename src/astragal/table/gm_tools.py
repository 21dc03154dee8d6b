"""The GM's own calls in every game: the cast and the library, clocks, tables and secret dice."""

from typing import Annotated

from astragal.rules import (
    EVERYONE,
    GM,
    Character,
    Choice,
    Context,
    Die,
    Number,
    Reader,
    Record,
    Text,
    Toggle,
    action,
    bring_in,
    end_of,
)
from astragal.rules.props import Countdown, KeptFoe, Note
from astragal.rules.records import EVERY_STATUS

GROUP = "The table"
Hide = Annotated[bool, Toggle("Hidden from the players")]


def ready_made(world: Reader, _: object) -> dict[str, str]:
    foes_first = sorted(world.game.ready.characters, key=lambda who: not who.foe)
    return {kept.id: f"{kept.name}, from your library" for kept in world.all(KeptFoe)} | {
        who.id: who.name if who.foe else f"{who.name}, for a player"
        for who in foes_first
        if who.foe or world.find(Record, who.id) is None
    }


@action("Add to the cast", "A foe, or a ready character.", by="gm", audience=GM, icon="plus")
def add_character(
    ctx: Context,
    *,
    character: Annotated[str, Choice("Who", ready_made)],
    name: Annotated[str, Text("Another name", 60)] = "",
    hidden: Hide = False,
) -> None:
    if kept := ctx.find(KeptFoe, character):
        who = ctx.game.codec.record(kept.stored)
        assert isinstance(who, Character)
    else:
        who = next(who for who in ctx.game.ready.characters if who.id == character)
    if not name:
        # Counting hidden ones would tell the players that they exist.
        names = {other.name for other in ctx.all(Character) if hidden or not other.hidden}
        numbered = (f"{who.name} {number}" for number in range(2, len(names) + 2))
        name = next(free for free in (who.name, *numbered) if free not in names)
    bring_in(ctx, who.having(id="" if who.foe or hidden else who.id, name=name, hidden=hidden))


@action(
    "Keep in your library",
    "As it is now. Add to the cast then offers it, in any scene.",
    by="gm",
    audience=GM,
    unless=lambda _, who: None if who.foe else "Only a foe can be kept in the library.",
    statuses=EVERY_STATUS,
    icon="story",
    group="Library",
)
def keep_foe(ctx: Context, who: Character) -> None:
    for old in ctx.all(KeptFoe):
        if old.name == who.name:
            ctx.remove(old)
    ctx.tell(f"{who.name} is in your library.", audience=GM)
    ctx.create(KeptFoe(name=who.name, stored=ctx.game.codec.encode(fresh(who))))


def fresh(foe: Character) -> Character:
    return foe.having(scene="", status="present", effects=(), hidden=False)


def cannot_go(world: Reader, record: Record) -> str | None:
    return None if record.removable else "The table cannot do without that; correct it instead."


@action("Remove", by="gm", audience=GM, unavailable=cannot_go, statuses=EVERY_STATUS)
def remove(ctx: Context, record: Record) -> None:
    ctx.tell(f"{record.title} is taken off the table.", audience=GM if record.hidden else EVERYONE)
    ctx.remove(record)
    ctx.game.removed(ctx, record)


@action("Secret dice", by="gm", audience=GM, icon="lock", group=GROUP)
def roll_in_secret(
    ctx: Context, *, notation: Annotated[str, Text("Dice, such as 2d10", 1000)]
) -> None:
    total = ctx.total(notation, GM)
    ctx.tell(notation, headline=str(total).replace("-", "−"), audience=GM)


@action("Add a clock", "Tap it to fill it in.", by="gm", audience=GM, icon="time", group=GROUP)
def add_clock(
    ctx: Context,
    *,
    name: Annotated[str, Text("Name", 60)],
    size: Annotated[int, Number("Segments", 2, 12)] = 4,
    hidden: Hide = False,
) -> None:
    ctx.tell(f"A clock: {name}", audience=GM if hidden else EVERYONE)
    ctx.create(Countdown(scene=ctx.scene, name=name, size=size, hidden=hidden))


def _tables(world: Reader, _: object) -> dict[str, str]:
    return {note.id: note.name for note in world.all(Note) if note.table}


@action(
    "Roll on a table",
    "Write them under Notes, a row to a line.",
    by="gm",
    audience=GM,
    when=_tables,
    icon="story",
)
def roll_on_table(
    ctx: Context,
    *,
    table: Annotated[str, Choice("Table", _tables)],
    secret: Annotated[bool, Toggle("Only you see it")] = False,
) -> None:
    note, audience = ctx.read(Note, table), GM if secret else EVERYONE
    (face,) = ctx.roll(Die(len(note.rows)), audience=audience)
    ctx.tell(note.name, headline=note.rows[face - 1], audience=audience)


@action("End the session", "It writes a recap, under Notes.", by="gm", icon="moon", group=GROUP)
def end_session(ctx: Context) -> None:
    """A game's own action with this id takes its place."""
    ctx.tell(headline="The session ends")
    end_of(ctx, "session")
