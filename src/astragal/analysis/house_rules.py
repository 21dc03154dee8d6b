"""A game's rulings as further inputs of its core rolls, each named `rulings.FIELD`.

The prefix is needed because a ruling and an input can have the same name.
"""

from collections.abc import Callable, Mapping
from functools import cache

from astragal.errors import Refusal, quote, unknown
from astragal.rules.actions import Action, Inputs, Parameter
from astragal.rules.context import Records
from astragal.rules.fields import Labelled, fields_of
from astragal.rules.game import Game
from astragal.rules.inputs import Choice, Input, Number, Toggle
from astragal.rules.records import RULINGS_ID, Record

PREFIX = "rulings."
LARGEST = 1_000_000
House = Mapping[str, Record]
"""The rulings and tables that differ from the usual, by id."""
AS_USUAL: House = {}
HouseOf = Callable[[Game], House]


def house_rules(game: Game) -> dict[str, Parameter]:
    return parameters_of(game.rulings, PREFIX)


@cache
def parameters_of(kind: type[Labelled], prefix: str = "") -> dict[str, Parameter]:
    """Its fields that are a switch, a number or a choice."""
    usual, found = kind(), {}
    for name, field in fields_of(kind).items():
        default = getattr(usual, name)
        declared: Input
        if isinstance(default, bool):
            declared = Toggle(field.label)
        elif isinstance(default, int):
            low, high = usual.bounds(name)
            low, high = -LARGEST if low is None else low, LARGEST if high is None else high
            declared = Number(field.label, low, high)
        elif isinstance(default, str) and field.choices:
            declared = Choice(field.label, field.choices)
        else:
            continue
        found[prefix + name] = Parameter(prefix + name, declared, False, default)
    return found


def cited_by(game: Game, action: Action) -> list[str]:
    """The house rules that bear on a roll: those behind the rule ids that it declares."""
    fields = fields_of(game.rulings)
    return [n for n in house_rules(game) if fields[n.removeprefix(PREFIX)].rule in action.rules]


def house_rule(game: Game, name: str) -> Parameter:
    if name not in house_rules(game):
        known = [each.removeprefix(PREFIX) for each in house_rules(game)]
        raise unknown(f"{game.id} house rule called", name.removeprefix(PREFIX), known)
    return house_rules(game)[name]


def named(given: Mapping[str, object]) -> dict[str, object]:
    """By names in lower case, with `rulings={"x": 1}` spelled as `rulings.x`."""
    found: dict[str, object] = {}
    for key, value in given.items():
        pairs = [(key.strip().lower(), value)]
        if pairs[0][0] == "rulings":
            if not isinstance(value, Mapping | None):
                raise Refusal(
                    f"The rulings cannot be {quote(value)}; name each, as rulings.NAME=VALUE "
                    "or, in Python, in a dict."
                )
            pairs = [(PREFIX + str(k).strip().lower(), v) for k, v in (value or {}).items()]
        for name, raw in pairs:
            if name in found:
                raise Refusal(f"The input {quote(name)} is given twice; keep one.")
            found[name] = raw
    return found


def apart(given: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """The inputs, and the house rules."""
    inputs = named(given)
    return inputs, {name: inputs.pop(name) for name in list(inputs) if name.startswith(PREFIX)}


def read_rulings(game: Game, raw: Mapping[str, object]) -> Inputs:
    return {
        name: house_rule(game, name).input.read(value, name, Records(game, {}, ""), None)
        for name, value in raw.items()
    }


def ruled(game: Game, rulings: Inputs, house: House) -> dict[str, Record]:
    """The records of the rules. A ruling that is named wins over the house's."""
    records = {RULINGS_ID: game.rulings(), **house}
    if rulings:
        values = {name.removeprefix(PREFIX): value for name, value in rulings.items()}
        records[RULINGS_ID] = records[RULINGS_ID].having(**values)
    return records
