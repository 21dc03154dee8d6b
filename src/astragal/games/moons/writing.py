"""What a table writes for itself: its own move boxes, Anima, implants and rites.

The pack's sheet takes these actions, so every player and the World may.
"""

from typing import Annotated

from astragal.games.moons.advances import Helps, MoveName, MoveText
from astragal.games.moons.boxes import BOXES, Box
from astragal.games.moons.home import RITE_KINDS, Pack, Rite
from astragal.games.moons.implants import FLAWS
from astragal.games.moons.items import ADJUSTMENTS, MOVES_WITH_BENEFITS, RATINGS, Design, OwnAnima
from astragal.rules import Choice, Choices, Context, Item, Refusal, Text, action, give_item

STRENGTHS = {
    strength.lower().replace(" ", "_"): strength
    for strength in (
        "Discreet",
        "Hardened",
        "Fine-tuned",
        "Fast",
        "Quiet",
        "Wireless",
        "Self-repairing",
        "Easily serviced",
        "Integrated",
    )
}
Move = Annotated[str, Choice("Move", {move: box.name for move, box in BOXES.items()})]
Tells = Annotated[str, Text("One or two tells", note="With a semicolon between")]
Question = Annotated[str, Text("A question", note="One with no obvious answer")]


@action("Rewrite a move", "The table’s words replace ours.", icon="sheet")
def rewrite_move(ctx: Context, ours: Pack, *, move: Move) -> None:
    if not ctx.find(Box, BOXES[move].id):
        ctx.tell(f"The table takes over the text of {BOXES[move].name}.", rule=BOXES[move].rule)
        ctx.create(BOXES[move])


@action("Restore a move", "Go back to our ruling.", icon="undo")
def restore_move(ctx: Context, ours: Pack, *, move: Move) -> None:
    if not (box := ctx.find(Box, BOXES[move].id)):
        raise Refusal(f"{BOXES[move].name} has not been rewritten; there is nothing to restore.")
    ctx.tell(f"{box.name} is back as it was.", rule=box.rule)
    ctx.remove(box)


def _one_or_two(what: str, some: list[str]) -> str:
    some = [each.strip() for each in some if each.strip()]
    if not 1 <= len(some) <= 2:
        raise Refusal(f"That is {len(some)} {what}; give one or two.")
    return ("; " if what == "tells" else ", ").join(some)


def _tells(text: str) -> str:
    return _one_or_two("tells", text.split(";"))


def _add(ctx: Context, ours: Pack, field: str, item: Item) -> None:
    if any(old.name.casefold() == item.name.casefold() for old in getattr(ours, field)):
        raise Refusal(f"The table already has “{item}”; edit that, or use another name.")
    give_item(ctx, ours, field, item)


@action("Write an Anima", "One small move, a tell or two, and a question.", rules=("MO-85",))
def write_anima(
    ctx: Context,
    ours: Pack,
    *,
    animal: Annotated[str, Text("The animal", 40)],
    move: MoveName,
    text: MoveText,
    helps: Helps = "none",
    tells: Tells,
    question: Question,
) -> None:
    anima = OwnAnima(
        name=animal, move=move, text=text, helps=helps, tells=_tells(tells), question=question
    )
    _add(ctx, ours, "animas", anima)


@action(
    "Write an implant",
    "It makes something possible, and never adds to a roll. Its terms come when someone gets it.",
    rules=("MO-101", "MO-102", "MO-R23"),
)
def write_implant(
    ctx: Context,
    ours: Pack,
    *,
    name: Annotated[str, Text("Name", 60)],
    purpose: Annotated[str, Text("Its place in the body, and its use")],
    rating: Annotated[str, Choice("Rating", RATINGS)] = "skin",
    strengths: Annotated[tuple[str, ...], Choices("One or two strengths", STRENGTHS)] = (),
    own_strength: Annotated[str, Text("Or write a strength", 60)] = "",
    flaws: Annotated[tuple[str, ...], Choices("One or two flaws", FLAWS)] = (),
    own_flaw: Annotated[str, Text("Or write a flaw", 60)] = "",
    tells: Tells,
    question: Question,
    adjustment: Annotated[
        str, Choice("Adjustment", ADJUSTMENTS, note="Major implants only")
    ] = "none",
    helps: Annotated[str, Choice("One more choice with", MOVES_WITH_BENEFITS)] = "none",
    detail: Annotated[str, Text("The new question, or what it counts as")] = "",
) -> None:
    if (adjustment == "one_more") != (helps != "none"):
        raise Refusal("“One more choice” and its move go together; pick both or neither.")
    if adjustment == "new_question" and not detail:
        raise Refusal("That adjustment is a new question; write it.")
    design = Design(
        name=name,
        purpose=purpose,
        rating=rating,
        strengths=_one_or_two("strengths", [*(STRENGTHS[key] for key in strengths), own_strength]),
        flaws=_one_or_two("flaws", [*(FLAWS[key] for key in flaws), own_flaw]),
        tells=_tells(tells),
        question=question,
        adjustment=adjustment,
        helps=helps,
        detail=detail,
    )
    _add(ctx, ours, "designs", design)


@action(
    "Write a rite",
    "The pack starts with three. Anything done twice can join them, if no one objects.",
    rules=("MO-109",),
)
def write_rite(
    ctx: Context,
    ours: Pack,
    *,
    name: Annotated[str, Text("Name", 60)],
    how: Annotated[str, Text("What it means, and how it is done", 400)] = "",
    kind: Annotated[str, Choice("It works as", RITE_KINDS)] = "custom",
) -> None:
    _add(ctx, ours, "rites", Rite(name=name, how=how, kind=kind))
