"""The one or two rules on the lab's bench, as its address gives them.

`a` names a core roll, or is "dice" with the notation in `a_dice`. `a.pool` is an input. The second
rule is `b`, which may also be "copy".
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from astragal.analysis.comparing import Variant
from astragal.analysis.house_rules import PREFIX
from astragal.analysis.subjects import DiceSubject, Subject, roll_subject
from astragal.api import DEPTH
from astragal.errors import Refusal, spelled
from astragal.rules.actions import Inputs, Parameter
from astragal.rules.game import installed_games
from astragal.rules.inputs import Number, Options, Value

Query = Mapping[str, str]
DICE, COPY = "dice", "copy"
FIRST_DICE = "{n}d6kh3"
USUAL = 4
MOST_DIALS = 12


class Dial(NamedTuple):
    """An input's control. `text` is as it was sent, so that a mistake can be put right."""

    name: str
    parameter: Parameter
    options: Options
    text: str
    usual: int
    reach: range
    """What a number's slider covers. Its box takes any legal value."""

    @property
    def label(self) -> str:
        return self.parameter.input.label

    @property
    def shape(self) -> str:
        return self.parameter.input.shape

    @property
    def is_house_rule(self) -> bool:
        return self.name.startswith(PREFIX)

    def in_words(self, value: Value) -> str:
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, int):
            return str(value).replace("-", "−")
        return self.options.get(spelled(value), spelled(value))


@dataclass
class Side:
    key: str
    roll: str
    dice: str
    subject: Subject | None = None
    dials: dict[str, Dial] = field(default_factory=dict)
    values: Inputs = field(default_factory=dict)
    problem: Refusal | None = None

    @property
    def name(self) -> str:
        return self.key.upper()

    @property
    def variant(self) -> Variant:
        assert self.subject
        return Variant(self.name, self.subject, self.values)

    def caption(self, other: "Side") -> str:
        """Its notation or its name, or else the inputs that tell it from the other."""
        assert self.subject
        if isinstance(self.subject, DiceSubject):
            return self.subject.filled(self.values)
        differences = [
            f"{dial.label}: {dial.in_words(self.values[name])}"
            for name, dial in self.dials.items()
            if other.roll == self.roll and other.values.get(name) != self.values[name]
        ]
        return " · ".join(differences) or self.subject.title

    def address(self) -> Iterator[tuple[str, str]]:
        yield self.key, self.roll
        if self.roll == DICE:
            yield f"{self.key}_dice", self.dice
        for name, dial in self.dials.items():
            yield f"{self.key}.{name}", dial.text


def rolls_on_offer() -> dict[str, str]:
    games = installed_games()
    rolls = {f"{g.id} {roll.id}": f"{g.name}: {roll.label}" for g in games for roll in g.rolls}
    return rolls | {DICE: "Dice notation"}


def read_sides(query: Query) -> list[Side]:
    first = _read_side(query, "a", query.get("a") or next(iter(rolls_on_offer())), {})
    if query.get("b") == COPY:
        query = {f"b{name[1:]}": text for name, text in first.address()}
    return [first, _read_side(query, "b", query["b"], first.values)] if query.get("b") else [first]


def _read_side(query: Query, key: str, roll: str, beside: Inputs) -> Side:
    side = Side(key, " ".join(roll.lower().split()), query.get(f"{key}_dice", FIRST_DICE))
    # The form says whose inputs it holds: they mean nothing to a roll that has just been picked.
    kept = query.get(f"{key}_was", side.roll) == side.roll
    given = {name[2:]: text for name, text in query.items() if name.startswith(f"{key}.") and kept}
    try:
        subject = DiceSubject(side.dice, DEPTH) if side.roll == DICE else roll_subject(side.roll)
        if side.roll == DICE and len(subject.parameters) > MOST_DIALS:
            raise Refusal(f"That notation has too many names in braces; keep to {MOST_DIALS}.")
    except Refusal as refusal:
        side.problem = refusal
        return side
    side.subject = subject
    if side.roll == DICE:
        given = {name: spelled(value) for name, value in beside.items()} | given
    for name in subject.parameters if side.roll == DICE else {**subject.parameters, **given}:
        try:
            _add_dial(side, subject, name, given.get(name))
        except Refusal as refusal:
            side.problem = side.problem or refusal
    return side


def _add_dial(side: Side, subject: Subject, name: str, text: str | None) -> None:
    parameter = subject.parameter(name)
    declared, usual, reach = parameter.input, 0, range(0)
    first = subject.first(name)
    if isinstance(declared, Number):
        first = usual = (
            first if type(first) is int else min(max(USUAL, declared.low), declared.high)
        )
        far = 20 if abs(usual) <= 10 else 100 if abs(usual) <= 50 else 2 * abs(usual)
        low = 0 if isinstance(subject, DiceSubject) else max(declared.low, -far)
        reach = range(low, min(declared.high, far) + 1)
    text = ("" if first is None else spelled(first)) if text is None else text
    dial = side.dials[name] = Dial(name, parameter, subject.options(name), text, usual, reach)
    if not text.strip() and not parameter.required:
        side.values[name] = parameter.default
        return
    side.values[name] = value = subject.read(name, text)
    if type(value) is int:
        reach = range(min(value, reach.start), max(value + 1, reach.stop))
    side.dials[name] = dial._replace(text=spelled(value), reach=reach)
