"""What a script may say, and a sentence for each way of saying it wrongly."""

import re
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, inspect

from astragal.errors import Refusal, listing, quote, unknown

T = TypeVar("T")
Fields = dict[str, Any]


class Strict(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Expect(Strict, frozen=True, kw_only=True):
    outcome: str | int | None = None
    asked: str | list[str] | None = None
    records: dict[str, Fields] = {}
    gone: list[str] = []
    refusal: str | bool = False


class Step(Strict, frozen=True, kw_only=True):
    """One of `act`, `answer`, `default` and `undo`, or none if it only checks."""

    seat: str | None = None
    act: str | None = None
    actor: str | None = None
    inputs: Fields | None = None
    scene: str | None = None
    answer: str | int | list[str | int] | None = None
    default: bool = False
    question: str | None = None
    dice: list[int] | None = None
    undo: bool | int = False
    choices: dict[str, Literal["keep", "restore"]] | None = None
    expect: Expect = Expect()

    @property
    def verbs(self) -> list[str]:
        given = {
            "act": self.act is not None,
            "answer": self.answer is not None,
            "default": self.default,
            "undo": self.undo is not False,
        }
        return [verb for verb, present in given.items() if present]


class Script(Strict, frozen=True, kw_only=True):
    game: str
    name: str | None = None
    table: Literal["ready", "empty"] = "ready"
    seed: int = 0
    rulings: Fields = {}
    record: list[Fields] = []
    set: dict[str, Fields] = {}
    seats: dict[str, str | list[str]] = {}
    step: list[Step] = []


_GOES_WITH = {
    "actor": ["act"],
    "inputs": ["act"],
    "scene": ["act"],
    "question": ["answer", "default"],
    "dice": ["act", "answer", "default"],
    "choices": ["undo"],
}
_KINDS = {
    "int": "a whole number",
    "float": "a decimal",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def script_from(data: Fields) -> Script:
    script = convert(data, Script, "the script")
    for number, step in enumerate(script.step, 1):
        verbs = step.verbs
        if len(verbs) > 1:
            raise Refusal(f"Step {number} has {listing(verbs)}; give each its own [[step]].")
        if not verbs and (step.expect == Expect() or step.expect.refusal):
            raise Refusal(f"Step {number} does nothing; give it act, answer, default or undo.")
        for key, fitting in _GOES_WITH.items():
            if getattr(step, key) is not None and not set(verbs) & set(fitting):
                raise Refusal(
                    f"Step {number} has {key} without {listing(fitting, 'or')}; "
                    "move it to the step that it belongs to."
                )
        names = [name.strip().lower() for name in step.inputs or {}]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise Refusal(f"Step {number} gives the input {quote(twice)} twice; keep one.")
    return script


def convert(data: Fields, kind: type[T], whole: str) -> T:
    """`whole` is what a refusal calls the data."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
    parts = re.findall(r"\.\.\.|\w+", path)
    place, wanted = _place(parts, whole), type_at(inspect.type_info(kind), parts)
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        keys = [field.name for field in getattr(wanted, "fields", ())]
        raise Refusal(f"In {place}: {unknown('key', found[1], keys)}")
    if found := re.fullmatch(r"Object missing required field `(.*)`", problem):
        raise Refusal(f"There is no {found[1]} in {place}; add a line “{found[1]} = ...”.")
    if kind is Script and parts in (["step"], ["record"]):
        raise Refusal(f"The script’s {parts[0]}s are not a list; head each with [[{parts[0]}]].")
    if found := re.fullmatch(r"Expected `(.*)`, got `(.*)`", problem):
        kinds = listing((_KINDS.get(k, k) for k in found[1].split(" | ") if k != "null"), "or")
        raise Refusal(f"In {place}, {_KINDS.get(found[2], 'that')} will not do; write {kinds}.")
    if isinstance(wanted, inspect.LiteralType):
        values = listing(map(quote, wanted.values), "or")
        raise Refusal(f"In {place}, that value will not do; write {values}.")
    raise Refusal(f"In {place}, the value will not do ({problem}); correct it.")


def _place(parts: list[str], whole: str) -> str:
    """["step", "0", "expect"] is "step 1’s expect"."""
    names = [] if whole == "the script" and any(map(str.isdigit, parts)) else [whole]
    for part in parts:
        if part.isdigit():
            names[-1] += f"{'' if names == ['step'] else ', item'} {int(part) + 1}"
        elif part != "...":
            names.append(part)
    return names[0] + (f"’s {'.'.join(names[1:])}" if names[1:] else "") if parts else whole


def type_at(kind: Any, parts: list[str]) -> object:
    for part in parts:
        for inner in getattr(_bare(kind), "types", [kind]):
            inner = _bare(inner)
            fields = {field.name: field.type for field in getattr(inner, "fields", ())}
            within = getattr(inner, "value_type" if part == "..." else "item_type", None)
            kind = fields.get(part) or within or kind
    return _bare(kind)


def _bare(kind: Any) -> Any:
    return kind.type if isinstance(kind, inspect.Metadata) else kind
