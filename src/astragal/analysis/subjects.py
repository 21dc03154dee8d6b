"""What a sweep or the lab looks at: a core roll or notation, and the inputs that can be turned."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from astragal.analysis.core_rolls import EmptyTable, find_action
from astragal.analysis.house_rules import (
    AS_USUAL,
    LARGEST,
    PREFIX,
    House,
    HouseOf,
    cited_by,
    house_rule,
)
from astragal.dice import notation
from astragal.errors import Refusal, listing, quote, unknown
from astragal.rules.actions import Action, Inputs, Outcome, Parameter
from astragal.rules.game import Game, game_ids
from astragal.rules.inputs import Number, Options, Value, read_number

Chances = dict[Any, Fraction]
Solve = Callable[[Inputs], Chances]
# {dF} and {d6} are groups of dice.
_BLANK = re.compile(r"\{\s*((?!df\b|d\d)[a-z]\w*)\s*\}", re.IGNORECASE | re.ASCII)


class Subject(ABC):
    """It can be sent to a worker."""

    name: str
    title: str
    parameters: dict[str, Parameter]
    """The inputs, and the house rules that bear on it."""

    @abstractmethod
    def parameter(self, name: str) -> Parameter:
        """Any input or house rule, or a refusal."""

    @abstractmethod
    def read(self, name: str, raw: object) -> Value: ...

    def options(self, name: str) -> Options:
        return {}

    def first(self, name: str) -> Value:
        """What a form opens on."""
        return None

    @abstractmethod
    def solver(self) -> Solve:
        """Gives the odds for values that have been read. Its calls share their work, so it is
        for one thread."""


class RollSubject(Subject):
    def __init__(self, game: Game, action: Action, house: House = AS_USUAL) -> None:
        self.game, self.action, self._house = game, action, house
        self.name, self.title = f"{game.id} {action.id}", f"{game.name}: {action.label}"
        cited = {name: house_rule(game, name) for name in cited_by(game, action)}
        self.parameters = action.parameters | cited
        self._table = EmptyTable(game, action, {}, house)

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (self.name, self._house)

    def parameter(self, name: str) -> Parameter:
        if name.startswith(PREFIX):
            return house_rule(self.game, name)
        if name not in self.parameters:
            raise unknown(f"input of {self.action.id} called", name, self.parameters)
        return self.parameters[name]

    def read(self, name: str, raw: object) -> Value:
        return self.parameter(name).input.read(raw, name, self._table.world, self._table.blank)

    def options(self, name: str) -> Options:
        return self.parameter(name).input.options(self._table.world, self._table.blank)

    def first(self, name: str) -> Value:
        parameter = self.parameter(name)
        if parameter.required:
            return parameter.input.first(self._table.world, self._table.blank)
        return parameter.default

    @property
    def successes(self) -> list[Outcome]:
        return [outcome for outcome in self.action.outcomes if outcome.worth > 0]

    @property
    def success(self) -> str:
        """What to call them together."""
        least, *better = [outcome.label for outcome in self.successes] or ["Success"]
        return f"{least} or better" if better else least

    def solver(self) -> Solve:
        usual = {name: parameter.default for name, parameter in self.action.parameters.items()}
        tables: dict[tuple[tuple[str, Value], ...], EmptyTable] = {}

        def solve(values: Inputs) -> Chances:
            inputs = usual | values
            rulings = tuple([(name, inputs.pop(name)) for name in values if name not in usual])
            if rulings not in tables:
                tables[rulings] = EmptyTable(self.game, self.action, dict(rulings), self._house)
            return tables[rulings].odds(inputs)

        return solve


class DiceSubject(Subject):
    """Notation in which a name in braces, as in `{n}d6`, stands for a number."""

    def __init__(self, text: str, depth: int) -> None:
        self.name = self.title = text.strip()
        self.depth = depth
        self.parameters = {
            name: Parameter(name, Number(name, -LARGEST, LARGEST), True, None)
            for name in map(str.lower, _BLANK.findall(text))
        }

    def parameter(self, name: str) -> Parameter:
        if name not in self.parameters:
            blanks = listing((f"{{{each}}}" for each in self.parameters), "or")
            fix = f"give {blanks}" if self.parameters else "write it in braces, as in {n}d6"
            raise Refusal(f"The notation has no place for {quote(name)}; {fix}.")
        return self.parameters[name]

    def read(self, name: str, raw: object) -> Value:
        return read_number(raw, name, -LARGEST, LARGEST)

    def filled(self, values: Inputs) -> str:
        def number(blank: re.Match[str]) -> str:
            digits, start, end = str(values[blank[1].lower()]), blank.start(), blank.end()
            # Bare, 1{n} would run together into one number.
            beside = self.name[max(0, start - 1) : start] + self.name[end : end + 1]
            joins = self.name[end : end + 1] == "{" or any(c.isdigit() for c in beside)
            return f"({digits})" if joins or digits[0] == "-" else digits

        return _BLANK.sub(number, self.name)

    def solver(self) -> Solve:
        return lambda values: notation.distribution(self.filled(values), self.depth).fractions()


def roll_subject(name: str, house: HouseOf | None = None) -> RollSubject:
    game, *words = name.split() or [""]
    found, action = find_action(game, words)
    return RollSubject(found, action, house(found) if house else AS_USUAL)


def _rebuilt(name: str, house: House) -> RollSubject:
    return roll_subject(name, lambda _: house)


def names_a_game(text: str) -> bool:
    """As “w5 test” and “d6 check” do, and “d6 + {n}” does not."""
    first, second, *_ = [*text.lower().split(), "", ""]
    if re.match(r"d([\df]|$)", first):
        return first in game_ids() and second.isidentifier()
    return first.isidentifier()
