"""Changing a campaign's rulings and tables, and saying how they differ from the usual."""

import json
from typing import Annotated

from astragal.errors import Refusal
from astragal.rules import Context, Game, Reader, Record, Text, Toggle, action
from astragal.rules.audience import Viewer
from astragal.rules.events import Change
from astragal.rules.fields import fields_of
from astragal.rules.house import changed_by
from astragal.table.changes import tags

LONGEST = 2_000_000


class Unchanged(Refusal):
    pass


@action("House rules", "Change rulings and tables.", by="staff")
def house_rules(
    ctx: Context,
    *,
    changes: Annotated[str, Text("The changes, as JSON", LONGEST)],
    afresh: Annotated[bool, Toggle("The tables named start from the usual")] = False,
) -> None:
    try:
        data = json.loads(changes)
    except (ValueError, RecursionError):
        raise Refusal("The changes are not JSON; lay them out as in a house rules file.") from None
    changed = [(table, new) for table, new in changed_by(ctx, data, afresh) if new != table.of(ctx)]
    if not changed:
        raise Unchanged("The house rules are like that already; there is nothing to change.")
    always_there = {record.id for record in ctx.game.blank_table}
    for table, new in changed:
        stored = ctx.find(Record, new.id) or ctx.create(table.usual)
        ctx.set(stored, **{name: getattr(new, name) for name in fields_of(type(new))})
        # So that a table that is as usual follows any correction to the game.
        if new == table.usual and new.id not in always_there:
            ctx.remove(new)


def in_sentences(game: Game, before: Record, after: Record) -> list[str]:
    return [tag.text for tag in tags(game, Change(before, after), Viewer("", True), after.owner)]


def would_change(world: Reader, data: object) -> dict[str, list[str]]:
    """What loading these house rules would do, under the name of each table."""
    found = {
        table.name: in_sentences(world.game, table.of(world), new)
        for table, new in changed_by(world, data, afresh=True)
    }
    return {name: lines for name, lines in found.items() if lines}


def departures(world: Reader, rule: str) -> list[str]:
    """How the rulings and tables behind a rule differ from the usual."""
    game, rulings = world.game, world.game.ruling_table
    usual, now = rulings.usual, rulings.of(world)
    own = (name for name, field in rulings.fields(now).items() if field.rule == rule)
    found = in_sentences(game, usual, usual.having(**{name: getattr(now, name) for name in own}))
    for table in game.tables:
        if table.rule == rule:
            lines = in_sentences(game, table.usual, table.of(world))
            found += [f"{table.name}: {line}" for line in lines]
    return found
