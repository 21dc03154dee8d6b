"""How exact odds answer a question. Each policy gives the answers to consider: one settles the
question, and of several the best is taken."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from astragal.rules.actions import Answers
from astragal.rules.questions import Question, WhichDice

T = TypeVar("T")
Policy = Callable[[Question[Any]], Sequence[Any]]


def defaults(question: Question[T]) -> Sequence[T]:
    return (question.default_value(),)


def best_answers(question: Question[T]) -> Sequence[T]:
    return (question.wants != "either" and question.values()) or defaults(question)


def worst_dice(question: Question[Any]) -> Sequence[Any]:
    """As many dice of the worst class as may be picked, and otherwise the default."""
    if isinstance(question, WhichDice):
        return (question.worst(),)
    return defaults(question)


POLICIES: dict[Answers, Policy] = {"default": defaults, "best": best_answers, "worst": worst_dice}
