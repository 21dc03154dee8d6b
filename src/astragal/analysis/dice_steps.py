"""Steps that only roll dice, which a simulation can draw as if each were one die."""

from collections.abc import Callable
from typing import Any, Literal, NoReturn, get_origin

from astragal.analysis.branching import BEYOND
from astragal.analysis.policies import defaults
from astragal.analysis.solver import Solver
from astragal.analysis.world import World
from astragal.dice.weights import Dist
from astragal.errors import Refusal
from astragal.rules.game import Game

MOST_RUNS = 500


class _MoreThanDice(BaseException):
    pass


class _DiceOnly(Solver):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise _MoreThanDice

    find = all = create = start = ask_all = throw = _refuse

    def flag(self, name: str) -> None:
        pass


def takes_plain_values(step: Callable[..., Any]) -> bool:
    """One that takes a record seldom has the same arguments for long enough to repay solving."""
    _, *hints = [hint for name, hint in step.__annotations__.items() if name != "return"] or [None]
    return all(hint in (int, str, bool) or get_origin(hint) is Literal for hint in hints)


def results_of(game: Game, step: Callable[..., Any], args: tuple[Any, ...]) -> Dist[Any] | None:
    """None if it does more than roll, or has too many ways to fall."""
    solver = _DiceOnly(defaults, True, MOST_RUNS, True, True)
    try:
        results = solver.solve_rule(World(game, {}, ""), step, *args)
    except (_MoreThanDice, Refusal):
        return None
    return results if isinstance(results, Dist) and BEYOND not in results.weights else None
