"""What waits for staff: reports, and under review, new characters and corrections."""

from dataclasses import replace
from functools import wraps
from typing import Annotated, Any

from astragal.rules import (
    EVERYONE,
    Action,
    Audience,
    Character,
    Context,
    OneOf,
    Option,
    Reader,
    Record,
    Text,
    action,
    objection,
    question,
    signed,
)
from astragal.rules.actions import Inputs
from astragal.rules.audience import STAFF
from astragal.rules.charts import in_words
from astragal.rules.creation import finish
from astragal.rules.fields import fields_of, item_kinds
from astragal.table.changes import labelled_fields
from astragal.table.corrections import (
    CORRECTIONS,
    add_item,
    adjust,
    find_item,
    remove_item,
)


def needs_review(world: Reader, action: Action, actor: Record | None, inputs: Inputs) -> bool:
    """Free text needs none, nor does a track that runs to another number, such as HP. Nor does a
    draft, which is reviewed whole."""
    if action.id == finish.id:
        return True
    if action not in CORRECTIONS or actor is None:
        return False
    if isinstance(actor, Character) and actor.status == "draft":
        return False
    name = str(inputs["field"])
    field = labelled_fields(world.game, actor)[name]
    text = isinstance(getattr(actor, name), str) and not field.choices
    return not (text or isinstance(field.high, str) or isinstance(field.low, str))


def _sheet_in_words(ctx: Context, who: Record) -> str:
    shown = (
        f"{field.label}: {in_words(value, field)}"
        for name, field in labelled_fields(ctx.game, who).items()
        if (value := getattr(who, name)) and who.audience_of(name) == EVERYONE
        if not field.quiet and name != "status"
    )
    return " · ".join(shown)


def _proposal(ctx: Context, action: Action, record: Record, inputs: dict[str, Any]) -> str:
    name = inputs["field"]
    field = labelled_fields(ctx.game, record)[name]
    if action is add_item:
        return f"add {inputs['name']} to {field.label}"
    what, now = field.label, getattr(record, name)
    if inputs["item"] and name in item_kinds(type(record)):
        item = find_item(ctx, record, name, inputs["item"])
        if action is remove_item:
            return f"take {item} off {field.label}"
        if its := fields_of(type(item)).get(inputs["its"]):
            what, now, field = f"{item.name}’s {its.label}", getattr(item, inputs["its"]), its
    change = f"by {signed(inputs['by'])}" if action is adjust else f"to {inputs.get('value')}"
    return f"change {what} from {in_words(now, field)} {change}"


def _under_review(original: Action) -> Action:
    @wraps(original.rule)
    def rule(ctx: Context, record: Record, **inputs: Any) -> None:
        if original is finish:
            prompt, detail = f"May {record.title} join?", _sheet_in_words(ctx, record)
        else:
            prompt, detail = f"May {record.title} {_proposal(ctx, original, record, inputs)}?", ""
        concerned = Audience(characters=(record.owner,), staff=True)
        if not objection(ctx, prompt, detail, audience=concerned):
            original.rule(ctx, ctx.now(record), **inputs)

    return replace(original, id=f"{original.id}_under_review", rule=rule, by="rules")


UNDER_REVIEW = {action.id: _under_review(action) for action in (*CORRECTIONS, finish)}


@question
def reported(ctx: Context, prompt: str, detail: str) -> OneOf[None]:
    done = [Option("done", "Dealt with", None)]
    return OneOf(STAFF, prompt, done, detail=detail, audience=STAFF, always=True, wants="either")


@action("For staff", by="rules", audience=STAFF)
def report(
    ctx: Context,
    *,
    card: Annotated[str, Text("Card")],
    prompt: Annotated[str, Text("Who reports whom")],
    detail: Annotated[str, Text("Why, and the words as they were")],
) -> None:
    ctx.tell(prompt, audience=STAFF)
    reported(ctx, prompt, detail)
