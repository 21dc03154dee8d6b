"""MS-06: where a roll's [+] and [−] come from.

A roll has tags, such as "save" and "fear". An effect applies if its `on` names any of them.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from msgspec import Struct

from astragal.games.mommyship.rolling import MARKS
from astragal.games.mommyship.sheet import SAVES, STATS, Crew, Fighter
from astragal.rules import (
    Ability,
    Choice,
    Condition,
    Context,
    Edge,
    Effect,
    Modifier,
    Moment,
    Number,
    Targets,
    Text,
    Unit,
    action,
    listing,
    seconds_in,
    use_effect,
)

A = TypeVar("A", bound=Ability)
TAGS = {
    "all": "all rolls",
    "check": "Checks",
    "save": "Saves",
    **{stat: f"{name} Checks" for stat, name in STATS.items()},
    **{save: f"{name} Saves" for save, name in SAVES.items()},
    "panic": "Panic Checks",
    "damage": "damage",
    "rest": "Rest Saves",
    "heal": "Saves to heal",
}

ROLL_TAGS = {"": "Nothing"} | {tag: name[0].upper() + name[1:] for tag, name in TAGS.items()}


class Source(Struct, frozen=True):
    name: str
    edge: Edge
    effect: Effect | None = None


class Edges(Struct, frozen=True):
    tags: frozenset[str]
    sources: tuple[Source, ...]

    @property
    def edge(self) -> Edge:
        """Any [+] with any [−] is a plain roll."""
        if not self.sources:
            return "none"
        kinds = {source.edge for source in self.sources}
        return kinds.pop() if len(kinds) == 1 else "none"

    @property
    def modifiers(self) -> list[Modifier]:
        note = "Cancelled out" if self.edge == "none" else ""
        return [Modifier(s.name, note=note, shown=MARKS[s.edge].strip()) for s in self.sources]

    def plus(self, source: Source, on: str) -> "Edges":
        if self.tags.isdisjoint(on.split(",")):
            return self
        return Edges(self.tags, (*self.sources, source))

    def spend(self, ctx: Context, who: Fighter) -> None:
        for source in self.sources:
            if source.effect and source.effect.uses:
                use_effect(ctx, who, source.effect)


ROLLING = Moment[Edges]("a roll is about to be made")


def edges_of(ctx: Context, who: Fighter, tags: Iterable[str], *given: Source) -> Edges:
    edges = Edges(frozenset(tags), tuple([source for source in given if source.edge != "none"]))
    if type(who) is Crew and (suit := who.suit):
        if suit.slow:
            edges = edges.plus(Source(suit.name, "disadvantage"), "speed")
        if suit.strong and not suit.broken:
            edges = edges.plus(Source(suit.name, "advantage"), "strength")
    return ROLLING(ctx, who, edges)


def situation(edge: Edge) -> Source:
    return Source("The situation", edge)


def with_edge(ability: A, edge: Edge, on: str) -> A:
    source = Source(ability.name, edge)
    ability.on(ROLLING)(lambda _, __, edges: edges.plus(source, on))
    return ability


def _general(edge: Edge, text: str) -> Condition:
    condition = Condition(edge, MARKS[edge].strip(), text, rule="MS-06")

    @condition.on(ROLLING)
    def apply(_: Context, who: Fighter, edges: Edges) -> Edges:
        for effect in condition.cases(who):
            edges = edges.plus(Source(effect.name.partition(":")[0], edge, effect), effect.on)
        return edges

    return condition


EDGE_CONDITIONS = {
    "advantage": _general("advantage", "Roll twice and keep the better."),
    "disadvantage": _general("disadvantage", "Roll twice and keep the worse."),
}


@lru_cache(maxsize=64)
def _rolls(on: str) -> str:
    return listing(TAGS.get(tag, tag) for tag in on.split(","))


def give_edge(ctx: Context, who: Fighter, edge: Edge, name: str, on: str, **lasting: Any) -> None:
    """`lasting` is as for `Condition.give`. Its source is its name unless given."""
    lasting.setdefault("source", name)
    EDGE_CONDITIONS[edge].give(
        ctx, who, name=f"{name}:{MARKS[edge]} on {_rolls(on)}", on=on, **lasting
    )


@action("Give [+] or [−]", by="gm", rules=("MS-06",), icon="sliders", group="Horror")
def grant_edge(
    ctx: Context,
    *,
    who: Annotated[tuple[Fighter, ...], Targets("Who", Fighter)],
    edge: Annotated[Edge, Choice("Edge", {"advantage": "[+]", "disadvantage": "[−]"})],
    on: Annotated[str, Choice("On", TAGS)] = "all",
    why: Annotated[str, Text("Why", 60)] = "",
    count: Annotated[int, Number("For how many", 0, 999, note="0 is until you end it")] = 0,
    unit: Unit = "minutes",
) -> None:
    for each in who:
        seconds = seconds_in(ctx, count, unit) or None
        give_edge(ctx, each, edge, why or "The Warden’s call", on, seconds=seconds)
