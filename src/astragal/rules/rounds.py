"""Turn order: the board that everyone sees during a fight. What a round's phases are, and what
a turn allows, is each game's own rule."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

from astragal.rules.clock import time_now
from astragal.rules.fields import Field, Item
from astragal.rules.items import adding, keyed, replacing
from astragal.rules.records import Character, Record

if TYPE_CHECKING:
    from astragal.rules.context import Context, Reader


class Turn(Item, frozen=True, kw_only=True):
    """Its id is the character's. Lower ranks go first; `group` heads those that go together,
    `note` says what they are doing, and `spent` names the parts of it that are gone. All of it
    is public."""

    rank: tuple[int, ...] = ()
    group: str = ""
    note: Annotated[str, Field("Doing")] = ""
    done: Annotated[bool, Field("Has acted")] = False
    spent: tuple[str, ...] = ()

    @classmethod
    def of(cls, who: Character, *rank: int, group: str = "") -> Self:
        return cls(id=who.id, name=who.name, rank=rank, group=group)


class Round(Record, tag="round/1", frozen=True, kw_only=True):
    """A scene has one while it is in a fight. `began` is its start on the clock."""

    number: Annotated[int, Field("Round", 1, quiet=True)] = 1
    phase: str = ""
    began: int = 0
    turns: Annotated[tuple[Turn, ...], Field("Turns", quiet=True, closed=True)] = ()

    removable: ClassVar[bool] = True

    @property
    def title(self) -> str:
        return "The fight"

    @property
    def occasion(self) -> object:
        return self.number, self.began

    @property
    def order(self) -> list[Turn]:
        return sorted(self.turns, key=lambda turn: turn.rank)

    def turn_of(self, who: Record) -> Turn | None:
        return keyed(self.turns, who.id)

    def waiting(self, world: "Reader") -> list[Turn]:
        """Those present who have yet to act, in order."""
        present = {who.id for who in world.present(Character)}
        return [turn for turn in self.order if not turn.done and turn.id in present]

    def up(self, world: "Reader") -> list[Turn]:
        """Those whose turn it is."""
        waiting = self.waiting(world)
        return [turn for turn in waiting if turn.rank == waiting[0].rank]

    def with_turn(self, turn: Turn) -> Self:
        put = replacing if keyed(self.turns, turn.key) else adding
        return self.having(turns=put(self.turns, turn))


def this_round(world: "Reader") -> Round | None:
    return world.find(Round, f"round-{world.scene}")


def read_round(world: "Reader") -> Round:
    """For a rule that runs only in a fight."""
    return world.read(Round, f"round-{world.scene}")


def turn_of(world: "Reader", who: Record) -> Turn | None:
    fight = this_round(world)
    return fight.turn_of(who) if fight else None


def no_fight(world: "Reader", _: object = None) -> str | None:
    return None if this_round(world) else "There is no fight; start one first."


def mid_fight(world: "Reader", _: object = None) -> str | None:
    return "A fight is under way; end it first." if this_round(world) else None


def first_round(ctx: "Context", turns: Iterable[Turn], phase: str = "") -> Round:
    id, began = f"round-{ctx.scene}", time_now(ctx)
    return ctx.create(Round(id=id, scene=ctx.scene, phase=phase, began=began, turns=tuple(turns)))


def next_round(ctx: "Context", phase: str = "") -> Round | None:
    """Everyone keeps their place and gets a fresh turn. None if the fight has ended."""
    if (last := this_round(ctx)) is None:
        return None
    turns = tuple(turn.having(done=False, note="", spent=()) for turn in last.turns)
    return ctx.set(last, number=last.number + 1, phase=phase, began=time_now(ctx), turns=turns)


def _late_turn(world: "Reader", fight: Round, who: Character) -> Turn:
    side = {each.id for each in world.all(Character) if each.foe == who.foe}
    last = ([turn for turn in fight.order if turn.id in side] or fight.order or [Turn()])[-1]
    return Turn.of(who, *last.rank, group=last.group)


def mark_turn(ctx: "Context", who: Character, **values: object) -> None:
    """Change someone's place on the board, if there is a fight. A newcomer joins the last of
    their own side."""
    if now := this_round(ctx):
        turn = now.turn_of(who) or _late_turn(ctx, now, who)
        ctx.change(now, lambda board: board.with_turn(turn.having(**values)))
