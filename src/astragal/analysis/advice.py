"""Advice on an open question: each answer's odds, and which is best.

Later questions are taken at their defaults, so that an answer's odds are those of that answer
alone, with nothing more spent.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from astragal.analysis.consequences import Track, outcome_weights
from astragal.analysis.odds import Analyst, Odds
from astragal.errors import listing
from astragal.rules.actions import Action
from astragal.rules.questions import Key, Question

Costs = Mapping[Track, Fraction]


class Advice(NamedTuple):
    odds: dict[Key, list[Odds]]
    best: Key | None


def advise(analyst: Analyst, question: Question[Any], place: int = 0) -> Advice:
    """By the outcomes alone."""
    keys = list(question.keys())
    odds = dict(zip(keys, analyst.compare([(place, key) for key in keys]), strict=True))
    either = question.wants == "either"
    return Advice(odds, None if either else best_answer(odds, question.wants))


def goal_in_words(action: Action, wants: str) -> str:
    """What the best answer is best for, or "" if none is better than another."""
    worths = {outcome.worth for outcome in action.outcomes}
    if wants == "either" or len(worths) < 2:
        return ""
    if len(worths) > 2:
        whose = "the weakest result for them" if wants == "failure" else "the strongest result"
        return f"{whose} on average"
    wins = listing((f"“{o.label}”" for o in action.outcomes if o.worth == max(worths)), "or")
    return f"the {'lowest' if wants == 'failure' else 'highest'} chance of {wins}"


def best_answer(
    odds: Mapping[Key, Sequence[Odds]],
    wants: str,
    costs_of: Callable[[Key], Sequence[Costs]] = lambda _: (),
) -> Key | None:
    """Each answer has its odds and costs for each possible value of the secrets, and is best only
    if none beats it for any value. Of several, it is the first that no other undercuts: a question
    lists its answers cheapest first, which settles costs that cannot be compared."""
    sign = -1 if wants == "failure" else 1
    scale = sign * lcm(*{case.ends.total for cases in odds.values() for case in cases})
    worths = {
        key: [scale // case.ends.total * _worth(case) for case in cases]
        for key, cases in odds.items()
    }
    tops = [max(case) for case in zip(*worths.values(), strict=True)]
    tied = [key for key in odds if worths[key] == tops]
    costs = {key: costs_of(key) for key in tied}
    for key in tied:
        if not any(_undercuts(costs[other], costs[key]) for other in tied):
            return key
    return None


def _worth(odds: Odds) -> int:
    """Out of its total."""
    return sum([outcome.worth * weight for outcome, weight in outcome_weights(odds).items()])


def _undercuts(ours: Sequence[Costs], theirs: Sequence[Costs]) -> bool:
    """It costs no more on any track whatever the secrets are, and less on some."""
    savings = [
        other.get(track, 0) - one.get(track, 0)
        for one, other in zip(ours, theirs, strict=True)
        for track in {*one, *other}
    ]
    return any(savings) and min(savings) >= 0
