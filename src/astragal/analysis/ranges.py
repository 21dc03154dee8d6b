"""The values that one input takes in a sweep: `1..10`, `5..95:5`, `none,best`, `all` or a list."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice

from astragal.analysis.subjects import Subject
from astragal.errors import Refusal, quote
from astragal.rules.inputs import Number, Value

_WHOLE = r"\s*([-+]?[0-9]{1,18})\s*"
_RANGE = re.compile(rf"{_WHOLE}\.\.{_WHOLE}(?::{_WHOLE})?")
_MEANT_AS_RANGE = re.compile(r"\.\.|…|\d\s*(-|–|:|to\b)\s*-?\d")


def read_values(subject: Subject, name: str, raw: object, most: int) -> tuple[Value, ...]:
    """In the order given. More than `most` are refused."""
    given = list(islice(_each(subject, name, raw), most + 1))
    if len(given) > most:
        raise Refusal(
            f"{quote(name)} has more than {most:,} values; give a shorter range, "
            "or a step, as in 5..100:5."
        )
    if not given:
        raise Refusal(f"{quote(name)} has no values; give at least one.")
    values: dict[Value, None] = {}
    for each in given:
        if (value := subject.read(name, each)) in values:
            raise Refusal(f"{quote(name)} has the value {quote(each)} twice; keep one.")
        values[value] = None
    return tuple(values)


def _each(subject: Subject, name: str, raw: object) -> Iterator[object]:
    declared = subject.parameter(name).input
    if isinstance(raw, Set | Mapping | bytes):
        raise Refusal(f"{quote(name)} cannot be a {type(raw).__name__}; give a list or a range.")
    if not isinstance(raw, str):
        yield from raw if isinstance(raw, Iterable) else (raw,)
    elif declared.shape in ("text", "several"):
        yield raw
    elif raw.strip().lower() == "all" and "all" not in subject.options(name):
        if isinstance(declared, Number):
            yield from range(declared.low, declared.high + 1)
        else:
            yield from subject.options(name) or declared.possible()
    else:
        for word in filter(str.strip, raw.split(",")):
            yield from _numbers(word) if isinstance(declared, Number) else (word,)


def _numbers(word: str) -> Iterable[object]:
    plain = word.replace("−", "-")
    if not (found := _RANGE.fullmatch(plain)):
        if _MEANT_AS_RANGE.search(plain):
            raise Refusal(
                f"{quote(word.strip())} is not a range; write 1..10, or 5..95:5 for steps of 5."
            )
        return (word,)
    first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
    if last < first:
        raise Refusal(f"The range {quote(word.strip())} runs backwards; write {last}..{first}.")
    if step < 1:
        raise Refusal(f"The range {quote(word.strip())} steps by {step}; give a step of 1 or more.")
    return range(first, last + 1, step)
