"""MO-31: troubles beyond the harm clock, and the bookkeeping of what lasts a session."""

from typing import Annotated

from astragal.games.moons.sheet import Changed
from astragal.rules import (
    GM,
    Choice,
    Condition,
    Context,
    Effect,
    OneOf,
    Option,
    Reader,
    Target,
    Text,
    action,
    end_effects,
    keyed,
    question,
)

CONDITIONS = {
    name.lower(): Condition(name.lower(), name, f"−1 {when}.", rule="MO-31")
    for name, when in {
        "Ashamed": "to face whoever you are ashamed before",
        "Hunted": "when you need not to be found",
        "Owned": "when your owner’s hold gets in the way",
        "Caged": "when what confines you gets in the way",
        "Exposed": "to pass unrecognized",
        "Alone": "when you need to lean on others",
        "Feral": "when you need to act like a person",
    }.items()
}
NAMES = {id: condition.name for id, condition in CONDITIONS.items()}
EMOTIONAL = ("ashamed", "alone", "feral")
BODY = "Body and mind"

USED = Condition("used", "Used", "Spent until the session ends.", rule="MO-113", quiet=True)


def used(me: Changed, what: str) -> bool:
    return any(effect.on == what for effect in USED.cases(me))


def use(ctx: Context, me: Changed, what: str) -> None:
    """For anything that comes once a session."""
    USED.give(ctx, me, on=what, ends="session")


def conditions_of(me: Changed) -> list[Effect]:
    return [effect for effect in me.effects if effect.kind in CONDITIONS]


def troubles(me: Changed) -> list[str]:
    """The tags alone, with those that no care could clear."""
    return list(dict.fromkeys([*(NAMES[e.kind] for e in conditions_of(me)), *me.lasting_troubles]))


def afflict(ctx: Context, me: Changed, kind: str, cause: str) -> None:
    CONDITIONS[kind].give(ctx, me, name=f"{NAMES[kind]}: {cause}", source=cause.casefold())


@question
def which_condition(
    ctx: Context, me: Changed, prompt: str, by_the_world: bool, rule: str
) -> OneOf[str]:
    options = [Option(id, each.name, id, each.text) for id, each in CONDITIONS.items()]
    return OneOf(GM if by_the_world else me, prompt, options, rule=rule, wants="either")


@question
def trouble_is_over(ctx: Context, me: Changed, name: str) -> OneOf[bool]:
    options = [Option("over", "It is over", True), Option("remains", "It remains", False)]
    prompt = f"Is {me.name} free of “{name}”?"
    return OneOf(GM, prompt, options, "remains", rule="MO-31", wants="either")


def try_to_clear(ctx: Context, me: Changed, key: str) -> bool:
    """Its player says that it is over. Unless it is a feeling, the World must agree."""
    if not (effect := keyed(ctx.now(me).effects, key)):
        return False
    over = effect.kind in EMOTIONAL or trouble_is_over(ctx, me, effect.name)
    ctx.tell(f"{me.name} is {'no longer' if over else 'still'} {NAMES[effect.kind]}.", rule="MO-31")
    if over:
        end_effects(ctx, me, lambda each: each.key == key)
    return over


@question
def condition_eased(ctx: Context, me: Changed) -> OneOf[str]:
    options = [Option(effect.key, effect.name, effect.key) for effect in conditions_of(me)]
    options.append(Option("none", "None of them", ""))
    prompt = "Which condition could this clear?"
    return OneOf(me, prompt, options, "none", rule="MO-31", wants="either")


def clear_one_that_fits(ctx: Context, me: Changed) -> bool:
    return try_to_clear(ctx, me, condition_eased(ctx, me))


@action(
    "Give a condition",
    "One for each problem. Naming the same cause again replaces it.",
    by="gm",
    rules=("MO-31",),
    icon="mark",
)
def give_condition(
    ctx: Context,
    *,
    who: Annotated[Changed, Target("Who", Changed)],
    condition: Annotated[str, Choice("Condition", NAMES)],
    cause: Annotated[str, Text("Its cause", 80)],
) -> None:
    ctx.tell(f"{who.name} is {NAMES[condition]}.", rule="MO-31")
    end_effects(ctx, who, lambda e: e.kind in CONDITIONS and e.source == cause.casefold())
    afflict(ctx, who, condition, cause)


def _own_conditions(_: Reader, me: Changed) -> dict[str, str]:
    return {effect.key: effect.name for effect in conditions_of(me)}


@action(
    "Clear a condition",
    "You say when a feeling has passed; the World says for the rest.",
    rules=("MO-31",),
    when=lambda _, me: conditions_of(me),
    icon="done",
    group=BODY,
)
def clear_condition(
    ctx: Context, me: Changed, *, condition: Annotated[str, Choice("Which", _own_conditions)]
) -> None:
    try_to_clear(ctx, me, condition)
