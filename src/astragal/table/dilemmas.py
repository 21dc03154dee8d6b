"""The odds of each answer to an open question, and the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from astragal.analysis.advice import Costs, best_answer, goal_in_words
from astragal.analysis.consequences import Consequences
from astragal.analysis.odds import Odds
from astragal.errors import TooCostly
from astragal.rules.questions import Key
from astragal.rules.trail import Run
from astragal.table.changes import in_the_open
from astragal.table.common import action_for
from astragal.table.forecasts import Forecast, outcomes_only
from astragal.table.prospects import NOT_FOLLOWED, analyst_for, with_consequences
from astragal.table.reckoning import CONSEQUENCES, Job


class Weighed(NamedTuple):
    """With a `goal` and no `best`, which is best turns on a secret. It is `personal` if it
    tells of changes that not everyone may see."""

    forecasts: dict[Key, Forecast]
    goal: str = ""
    best: Key | None = None
    personal: bool = False


@dataclass(frozen=True, eq=False)
class Dilemma(Job[Weighed]):
    """The question at that `place` of a masked run. `answers` are cheapest first, and `payers`
    are those asked."""

    run: Run
    place: int
    answers: tuple[Key, ...]
    wants: str
    payers: tuple[str, ...]

    traced = True

    def suits_anyone(self, result: Weighed) -> bool:
        return not result.personal

    def work(self, budget: int) -> Weighed:
        action = action_for(self.world.game, self.run)
        replies = [(self.place, key) for key in self.answers]

        @cache
        def unfollowed() -> dict[Key, list[Odds]]:
            found = analyst_for(self.world, self.run, budget).compare(replies)
            return dict(zip(self.answers, found, strict=True))

        odds: dict[Key, Sequence[Odds]] = {}
        told: dict[Key, list[Consequences]] = {}
        forecasts: dict[Key, Forecast] = {}
        share = max(CONSEQUENCES, 500 * len(replies))
        try:
            analyst = analyst_for(self.world, self.run, min(share, budget), consequences=True)
            followed = analyst.compare(replies)
        except TooCostly:
            if budget < min(share, self.budget) or not action.outcomes:
                raise
            odds |= unfollowed()
            for key, every in odds.items():
                forecasts[key] = replace(outcomes_only(every), left_out=NOT_FOLLOWED)
        else:
            about = next(iter(self.payers), "")
            for key, cases in zip(self.answers, followed, strict=True):
                exactly = partial(lambda key: unfollowed()[key], key)
                odds[key], told[key], forecasts[key] = with_consequences(
                    self, cases, about, exactly
                )

        def costs(key: Key) -> list[Costs]:
            return [each.costs(self.payers) for each in told.get(key, ())]

        changes = {pair for cases in told.values() for each in cases for pair in each.versions}
        personal = not all(in_the_open(*pair) for pair in changes)
        goal = goal_in_words(action, self.wants)
        first, *others = (
            (f.chances, f.spreads, [c.spreads for c in f.cases if c.spreads])
            for f in forecasts.values()
        )
        if not goal or all(numbers == first for numbers in others):
            return Weighed(forecasts, personal=personal)
        return Weighed(forecasts, goal, best_answer(odds, self.wants, costs), personal)
