"""Correcting a sheet in place: a field of a record, or of one of the items in its lists."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from astragal.errors import Refusal
from astragal.rules import Choice, Context, Field, Item, Number, Reader, Record, Text, action
from astragal.rules.fields import LARGEST, LONGEST, MOST_ITEMS, Labelled, fields_of, item_kinds
from astragal.rules.inputs import read_choice, read_number, read_text, read_toggle
from astragal.rules.items import change_item, give_item, keyed, without
from astragal.rules.records import EVERY_STATUS
from astragal.rules.secrets import Hidden
from astragal.table.changes import labelled_fields

GMS_FIELDS: dict[object, str] = {"hidden": "hide a character", "status": "change who is in play"}


def correctable(world: Reader, record: Record) -> dict[str, str]:
    return {
        name: field.label
        for name, field in labelled_fields(world.game, record).items()
        if not isinstance(getattr(record, name), Hidden)
    }


FieldName = Annotated[str, Choice("Field", correctable)]
ItemName = Annotated[str, Text("Item of that list")]
ItsField = Annotated[str, Text("Field of that item")]


def corrected(owner: Labelled, field: str, declared: Field, value: str) -> object:
    old = getattr(owner, field)
    if isinstance(old, bool):
        return read_toggle(value, declared.label)
    if isinstance(old, int):
        low, high = owner.bounds(field)
        return read_number(
            value,
            declared.label,
            -LARGEST if low is None else low,
            LARGEST if high is None else high,
        )
    if declared.choices is not None:
        word = read_choice(value, declared.label, declared.choices)
        if isinstance(old, tuple):
            return tuple(item for item in old if item != word) if word in old else (*old, word)
        return word
    if isinstance(old, str):
        return read_text(value, declared.label, declared.longest(field), required=field == "name")
    raise Refusal(f"{declared.label} cannot be typed in; name one of its items, or add one.")


def find_item(world: Reader, record: Record, field: str, name: str) -> Item:
    if field not in item_kinds(type(record)):
        raise Refusal(f"{correctable(world, record)[field]} has no items; leave out the item.")
    items: tuple[Item, ...] = getattr(record, field)
    found = keyed(items, read_choice(name, "item", {item.key: item.name for item in items}))
    assert found is not None
    return found


def _correct(
    ctx: Context,
    record: Record,
    field: str,
    item: str,
    its: str,
    new: Callable[[Labelled, str, Field], Any],
) -> None:
    if not item:
        ctx.set(record, **{field: new(record, field, labelled_fields(ctx.game, record)[field])})
        return
    found = find_item(ctx, record, field, item)
    fields = fields_of(type(found))
    name = read_choice(its, "field of that item", {n: f.label for n, f in fields.items()})
    # Renaming must not change the key, by which undo and open questions know it.
    values = {name: new(found, name, fields[name])} | ({"id": found.key} if name == "name" else {})
    change_item(ctx, record, field, found, lambda now: now.having(**values))


@action("Correction", "Set a field. For a list, add or remove one word.", statuses=EVERY_STATUS)
def edit(
    ctx: Context,
    record: Record,
    *,
    field: FieldName,
    value: Annotated[str, Text("Value", LONGEST)] = "",
    item: ItemName = "",
    its: ItsField = "",
) -> None:
    _correct(ctx, record, field, item, its, partial(corrected, value=value))


@action("Correction", "Add to a number, or take from it.", statuses=EVERY_STATUS)
def adjust(
    ctx: Context,
    record: Record,
    *,
    field: FieldName,
    by: Annotated[int, Number("By", -LARGEST, LARGEST)],
    item: ItemName = "",
    its: ItsField = "",
) -> None:
    def added(owner: Labelled, name: str, declared: Field) -> int:
        if type(old := getattr(owner, name)) is not int:
            raise Refusal(f"{declared.label} is not a number; set it with edit.")
        return old + by

    _correct(ctx, record, field, item, its, added)


@action("Correction", "Add an item to a list.", statuses=EVERY_STATUS)
def add_item(
    ctx: Context, record: Record, *, field: FieldName, name: Annotated[str, Text("Name", 80)]
) -> None:
    declared, kind = labelled_fields(ctx.game, record)[field], item_kinds(type(record)).get(field)
    if kind is None or declared.closed:
        raise Refusal(f"{declared.label} cannot be added to here; use the action that gives it.")
    if len(getattr(record, field)) >= MOST_ITEMS:
        raise Refusal(f"{declared.label} already has {MOST_ITEMS} items; remove one first.")
    give_item(ctx, record, field, kind(name=name))


@action("Correction", "Take an item off a list.", statuses=EVERY_STATUS)
def remove_item(ctx: Context, record: Record, *, field: FieldName, item: ItemName) -> None:
    key = find_item(ctx, record, field, item).key
    ctx.set(record, **{field: without(getattr(record, field), key)})


CORRECTIONS = (edit, adjust, add_item, remove_item)
