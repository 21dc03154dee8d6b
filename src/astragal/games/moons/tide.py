"""MO-38, MO-39: the Tide rises and goes out."""

from collections.abc import Iterable
from typing import Annotated

from astragal.games.moons.conditions import BODY, conditions_of, try_to_clear
from astragal.games.moons.red import go_red_if_full
from astragal.games.moons.sheet import Changed
from astragal.rules import Context, OneOf, Option, Target, Text, action, question


def mark_tide(ctx: Context, me: Changed) -> None:
    if ctx.now(me).red:
        ctx.tell(f"{me.name} is in the Red, where the Tide does not move.", rule="MO-52")
    else:
        ctx.add(me, tide=1)
        go_red_if_full(ctx, me)


def can_calm(me: Changed) -> bool:
    return me.tide > 0 and me.tide_moves


def calm(ctx: Context, me: Changed) -> None:
    ctx.change(me, lambda now: now.plus(tide=-1) if can_calm(now) else now)


@question
def what_eases(ctx: Context, me: Changed, rule: str) -> OneOf[str]:
    fitting = [
        Option(effect.key, f"Clear {effect.name}", effect.key, "If this could ease it")
        for effect in conditions_of(me)
    ]
    plain = (
        Option("tide", "Clear 1 Tide", "tide") if can_calm(me) else Option("none", "Nothing", "")
    )
    return OneOf(me, "What does it ease?", [plain, *fitting], plain.key, rule=rule, wants="either")


def ease(ctx: Context, everyone: Iterable[Changed], rule: str) -> None:
    """Each clears 1 Tide or a fitting condition. Only those with a condition are asked, and
    one that the World says remains leaves them the Tide to clear."""
    everyone = tuple(everyone)
    answers = ctx.ask_all([what_eases.of(who, rule) for who in everyone])
    for who, eased in zip(everyone, answers, strict=True):
        if eased == "tide" or (eased and not try_to_clear(ctx, who, eased)):
            calm(ctx, who)


@action("Raise the Tide", "Mark 1 Tide, and say why.", by="gm", rules=("MO-38",), icon="moon")
def raise_tide(
    ctx: Context,
    *,
    who: Annotated[Changed, Target("Who", Changed)],
    why: Annotated[str, Text("Why")] = "",
) -> None:
    ctx.tell(f"The Tide rises in {who.name}. {why}".strip(), rule="MO-38")
    mark_tide(ctx, who)


def _not_an_animal(_: object, me: Changed) -> str | None:
    if me.form != "beast" or me.red:
        return f"That takes a scene in Beast; you are in {me.shape}."
    return None if can_calm(me) else "You have no Tide to clear."


@action(
    "Be an animal",
    "A scene of running, eating or sleeping in a heap clears 1 Tide.",
    rules=("MO-39",),
    when=lambda _, me: me.tide,
    unavailable=_not_an_animal,
    icon="paw",
    group=BODY,
)
def be_an_animal(ctx: Context, me: Changed) -> None:
    ctx.tell(f"{me.name} spends a scene being an animal.", rule="MO-39")
    calm(ctx, me)
