"""The odds of an action that has not been taken: on its button, in its preview, and in full."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from astragal.analysis.consequences import Consequences, follow
from astragal.analysis.odds import Analyst, Odds, Unknowable
from astragal.analysis.supposing import Glance, Halt
from astragal.errors import Refusal, TooCostly
from astragal.rules.context import Records
from astragal.rules.questions import Key
from astragal.rules.trail import Run
from astragal.table.common import action_for
from astragal.table.forecasts import NEVER, Case, Fixed, Forecast, forecast, outcomes_only
from astragal.table.reckoning import CONSEQUENCES, ON_DEMAND, Job

UNROLLED = 800
"""The budget for an action with no outcomes. If it rolls at all, it tends to roll for everyone."""
NOT_FOLLOWED = "What follows from the result is left out."


def analyst_for(world: Records, run: Run, budget: int, **more: Any) -> Analyst:
    more = {"children": False, **more}
    return Analyst(world, action_for(world.game, run), run, budget=budget, **more)


def with_consequences(
    job: Job[Any],
    followed: Sequence[Odds],
    about: str,
    exactly: Callable[[], Sequence[Odds]],
) -> tuple[Sequence[Odds], list[Consequences], Forecast]:
    """What follows an outcome may pass a loop's cut-off. The outcomes then come from `exactly`."""
    every, told = followed, follow(followed)
    if followed[0].action.outcomes and any(each.lost for each in told):
        exact = exactly()
        every = [Odds(odds.action, _within(exact, odds).ends, odds.supposing) for odds in followed]
    return every, told, forecast(every, told, job.world.game, job.viewer, about)


def _within(every: Sequence[Odds], narrower: Odds) -> Odds:
    """Consequences may turn on more secrets than the outcomes do."""
    return next((each for each in every if {*each.supposing} <= {*narrower.supposing}), narrower)


@dataclass(frozen=True, eq=False)
class OnButton(Job[Forecast | str]):
    """Over the `ways` that a button could end in. A range over a secret would say nothing, so
    the result is then the name of whoever or whatever holds it."""

    ways: tuple[Run, ...]

    traced = lasting = True

    def work(self, budget: int) -> Forecast | str:
        halt, every = Halt(), []
        try:
            for run in self.ways:
                every += analyst_for(self.world, run, budget, values=halt).odds()
        except Unknowable:
            if halt.met is None:
                raise
            holder = self.world.records.get(halt.met.key[0])
            return holder.title if holder and holder.title else halt.met.label
        return outcomes_only(every)


@dataclass(frozen=True, eq=False)
class InPreview(Job[Forecast]):
    """`suppose` gives values to secrets, by their labels, where too many are in play."""

    run: Run
    suppose: Mapping[str, str]

    def work(self, budget: int) -> Forecast:
        world, run = self.world, self.run
        if not action_for(world.game, run).outcomes:
            return self._followed(UNROLLED, []) or _NOTHING_YET
        glance = Glance(self.suppose)
        every = glance.odds(
            world, lambda known, v: analyst_for(known, run, budget, values=v).odds()
        )
        fixed = [Fixed(s.label, str(v), tuple(map(str, s.possible))) for s, v in glance.fixed]
        followed = self._followed(CONSEQUENCES, every) if len(every) == 1 else None
        return followed or replace(outcomes_only(every, fixed), left_out=NOT_FOLLOWED)

    def _followed(self, budget: int, every: list[Odds]) -> Forecast | None:
        try:
            followed = analyst_for(self.world, self.run, budget, consequences=True).odds()
        except Refusal:
            return None
        return with_consequences(self, followed, self.run.actor, lambda: every)[2]


_NOTHING_YET = Forecast((Case((), NEVER, ()),), left_out=NOT_FOLLOWED)


@dataclass(frozen=True, eq=False)
class InFull(Job[Forecast]):
    """All that can follow, for every value of the secrets: of an action, or of a `reply` to its
    open question. It is told from the side of the character that it is `about`."""

    run: Run
    about: str
    reply: tuple[int, Key] | None = None

    budget = ON_DEMAND

    def work(self, budget: int) -> Forecast:
        def solved(budget: int, **more: bool) -> list[Odds]:
            return analyst_for(self.world, self.run, budget, **more).odds(self.reply)

        # Other people's rolls multiply, so they get the least of the budget.
        for children, share in ((True, budget // 5), (False, budget)):
            try:
                followed = solved(share, consequences=True, children=children)
            except (TooCostly, Unknowable) as error:
                if budget < self.budget and isinstance(error, TooCostly):
                    raise
                continue
            found = with_consequences(self, followed, self.about, lambda: solved(budget))[2]
            others = "" if children else "The rolls that it calls for are left out."
            return replace(found, left_out=f"{others} {found.left_out}".strip())
        if not action_for(self.world.game, self.run).outcomes:
            raise TooCostly("This can go too many ways for exact odds; try it for fewer at once.")
        return replace(outcomes_only(solved(budget)), left_out=NOT_FOLLOWED)
