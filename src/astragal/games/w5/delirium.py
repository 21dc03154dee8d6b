"""W5-78, W5-79: what the sight of a werewolf does. Only the Storyteller is told."""

from collections.abc import Sequence
from typing import Annotated

from astragal.games.w5.npcs import Npc
from astragal.games.w5.turns import helpless, note
from astragal.rules import (
    GM,
    Context,
    Die,
    Field,
    Reader,
    Row,
    RuleTable,
    Targets,
    action,
    this_round,
)

WITNESS = note("witness", "Has seen a werewolf in this scene", "W5-78")
_HIGHEST = 10


class Reaction(Row, frozen=True, kw_only=True):
    memory: Annotated[str, Field("Afterwards")] = ""


REACTION_TABLE = RuleTable(
    "delirium",
    "Delirium",
    (
        Reaction(faces="1-5", name="Fear", memory="Forgets"),
        Reaction(faces="6-9", name="Controlled fear", memory="Usually forgets"),
        Reaction(faces="10", name="Resignation", memory="Remembers"),
    ),
    rule="W5-78",
    die=Die(_HIGHEST),
    heading="Composure + Resolve",
)


def _reaction(world: Reader, witness: Npc) -> str:
    """An NPC's Willpower is its Composure + Resolve (W5-17)."""
    if witness.nature == "animal":
        return "Flees by instinct"
    if witness.unshaken or not witness.mortal:
        return "Immune"
    row = REACTION_TABLE.of(world).at(min(witness.willpower, _HIGHEST))
    return ", ".join(filter(None, (row.name, row.memory)))


def _tell(ctx: Context, witnesses: Sequence[Npc]) -> None:
    if witnesses:
        reactions = " ".join(f"{who.name}: {_reaction(ctx, who).lower()}." for who in witnesses)
        ctx.tell(f"The Delirium. {reactions}", rule="W5-78", audience=GM)


@action("", by="rules", audience=GM)
def onlookers(ctx: Context) -> None:
    """Those in a conflict are sure to have seen it."""
    conflict = this_round(ctx)
    there = (npc for npc in ctx.present(Npc) if conflict and conflict.turn_of(npc))
    new = [npc for npc in there if not (npc.has(WITNESS.id) or helpless(ctx, npc))]
    _tell(ctx, new)
    for npc in new:
        WITNESS.give(ctx, npc, ends="scene")


def be_seen(ctx: Context) -> None:
    if this_round(ctx):
        ctx.start(onlookers)


@action(
    "Delirium",
    "For those who see a shift, or Crinos. Only you are told.",
    by="gm",
    rules=("W5-78", "W5-79"),
    audience=GM,
    icon="eye",
    group="Foes",
)
def delirium(
    ctx: Context, *, who: Annotated[tuple[Npc, ...], Targets("Who sees it", Npc, everyone=True)]
) -> None:
    _tell(ctx, who)
