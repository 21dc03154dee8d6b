"""A game's core roll with no sheet: its action, taken by a blank character at an empty table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from astragal.analysis.branching import BEYOND, Memo
from astragal.analysis.house_rules import AS_USUAL, House, HouseOf, apart, read_rulings, ruled
from astragal.analysis.odds import BUDGET, chances_of, played_best
from astragal.analysis.policies import POLICIES
from astragal.analysis.sampling import play_out
from astragal.analysis.solver import Solver
from astragal.analysis.world import World
from astragal.dice.sources import Source
from astragal.errors import NotFound, Refusal, listing, quote, spelled, unknown
from astragal.rules.actions import CUT_OFF, Action, Inputs, Outcome
from astragal.rules.events import Line, OutcomeKey, Settled
from astragal.rules.game import Game, find_game, game_ids
from astragal.rules.trail import Run


@dataclass(frozen=True)
class Rolled:
    outcome: OutcomeKey
    label: str
    lines: tuple[Line, ...]


def names_a_roll(game: str, name: str) -> bool:
    return game.lower() in game_ids() and any(r.id == name.lower() for r in find_game(game).rolls)


def find_action(game: str, words: Sequence[str]) -> tuple[Game, Action]:
    """`words` are those after the game's id: the roll's name, and nothing else."""
    if game.lower() not in game_ids():
        raise NotFound(
            f"{quote(game)} is neither dice nor a game; write dice such as 2d6+1, "
            f"or choose {listing(game_ids(), 'or')}."
        )
    found = find_game(game)
    if not found.rolls:
        raise NotFound(f"{found.name} has no roll without a sheet; play it at a table.")
    if not words:
        rolls = listing((f"“{found.id} {roll.id}”" for roll in found.rolls), "or")
        raise Refusal(f"{quote(game)} is a game, not a roll; write {rolls}.")
    for action in found.rolls:
        if action.id == words[0].lower():
            break
    else:
        raise unknown(f"{found.id} roll called", words[0], [roll.id for roll in found.rolls])
    if len(words) > 1:
        raise Refusal(
            f"{quote(words[1])} does not belong in the roll’s name; "
            "give each input as its own key=value, with no spaces."
        )
    return found, action


def find_roll(
    game: str, words: Sequence[str], inputs: Mapping[str, object], house: HouseOf | None = None
) -> "CoreRoll":
    found, action = find_action(game, words)
    return CoreRoll(found, action, inputs, house(found) if house else AS_USUAL)


class EmptyTable:
    """Where one core roll is made under one set of house rules, with any inputs."""

    def __init__(
        self, game: Game, action: Action, rulings: Inputs, house: House = AS_USUAL
    ) -> None:
        self.action = action
        records = ruled(game, rulings, house)
        self.blank = action.actor_kind(id="someone") if action.actor_kind else None
        if self.blank:
            records[self.blank.id] = self.blank
        self.world = World(game, records, "")
        self._memo = Memo()

    def run(self, inputs: Inputs) -> Run:
        return Run("roll", "roll", self.action.id, self.blank.id if self.blank else "", inputs, "")

    def odds(self, inputs: Inputs, merge: bool = True) -> dict[OutcomeKey, Fraction]:
        """Best outcome first, none that is impossible, and last any chance past a cut-off."""
        action = self.action
        solver = Solver(POLICIES[action.answers(inputs)], False, BUDGET, merge, True, self._memo)
        ends = played_best(action, solver.solve(self.world, action, self.run(inputs), {}))
        chances = chances_of(action.outcomes[::-1], ends)
        if beyond := ends.weights.get(BEYOND):
            chances[CUT_OFF.key] = Fraction(beyond, ends.total)
        return chances


class CoreRoll:
    def __init__(
        self, game: Game, action: Action, given: Mapping[str, object], house: House = AS_USUAL
    ) -> None:
        self.game, self.action = game, action
        inputs, rulings = apart(given)
        self.rulings = read_rulings(game, rulings)
        self._table = table = EmptyTable(game, action, self.rulings, house)
        self.inputs = action.read_inputs(inputs, table.world, table.blank)

    @property
    def title(self) -> str:
        return f"{self.game.name}: {self.action.label}"

    @property
    def given(self) -> str:
        """Its inputs and house rules, as they are typed."""
        return " ".join(f"{k}={spelled(v)}" for k, v in (self.inputs | self.rulings).items())

    def odds(self, merge: bool = True) -> dict[OutcomeKey, Fraction]:
        return self._table.odds(self.inputs, merge)

    def outcome(self, key: OutcomeKey) -> Outcome:
        """What a key of `odds` stands for."""
        return CUT_OFF if key == CUT_OFF.key else self.action.outcome(key)

    def roll(self, dice: Source) -> Rolled:
        events = play_out(
            self.game,
            self._table.world.records,
            self.action,
            self._table.run(self.inputs),
            dice,
            answers=self.action.answers(self.inputs),
            consequences=False,
        ).events
        outcome = next(event.outcome for event in events if isinstance(event, Settled))
        lines = tuple(event for event in events if isinstance(event, Line))
        return Rolled(outcome, self.action.outcome(outcome).label, lines)
