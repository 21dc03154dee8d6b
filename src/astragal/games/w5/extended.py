"""W5-R20: extended tests."""

from typing import Annotated, ClassVar

from astragal.games.w5.difficulty import how_much_to_tell, tell_outright_failure
from astragal.games.w5.inputs import (
    SECRET,
    Also,
    Attribute,
    Bonus,
    Extra,
    Harmful,
    Helpers,
    Skill,
    Specialty,
)
from astragal.games.w5.pools import Approach, team_pool
from astragal.games.w5.rolling import BRUTAL_FAILURE, FAILURE, TOTAL_FAILURE, WIN, judge, throw
from astragal.games.w5.sheet import Garou
from astragal.games.w5.turns import helpless, take_turn
from astragal.rules import (
    EVERYONE,
    GM,
    Audience,
    Choice,
    Context,
    Field,
    HowMany,
    Number,
    Offer,
    Outcome,
    Reader,
    Record,
    Target,
    Text,
    action,
    question,
)

LEAST, MOST = 2, 20
PROGRESS = Outcome("progress", "Not there yet", 0, "mixed")
GOALS = {str(goal): str(goal) for goal in range(LEAST, MOST + 1)} | {SECRET: "Your secret"}


class Task(Record, tag="task/1", frozen=True, kw_only=True):
    name: Annotated[str, Field("Name")] = "An extended test"
    goal: Annotated[int, Field("Difficulty", LEAST, MOST)] = 10
    successes: Annotated[int, Field("Successes", 0)] = 0
    rolls: Annotated[int, Field("Rolls made", 0, quiet=True)] = 0
    limit: Annotated[int, Field("Rolls allowed, or 0 for any number", 0, 20)] = 0
    secret: bool = False
    attribute: str = "intelligence"
    skill: str | None = None

    removable: ClassVar[bool] = True

    @property
    def progress(self) -> str:
        """What everyone knows of it."""
        rolls = f", {self.rolls} of {self.limit} rolls" if self.limit else ""
        return f"{self.successes} of {'?' if self.secret else self.goal} successes{rolls}"

    def audience_of(self, field: str) -> Audience:
        return GM if field == "goal" and self.secret else EVERYONE


@question
def secret_goal(ctx: Context) -> HowMany:
    prompt = "How many successes does it take?"
    return HowMany(GM, prompt, LEAST, MOST, 10, rule="W5-R20", answer_seen_by=GM, wants="either")


@action(
    "Extended test",
    "Successes add up over several rolls.",
    by="gm",
    rules=("W5-R20",),
    icon="time",
    group="Other calls",
)
def set_task(
    ctx: Context,
    *,
    name: Annotated[str, Text("The task", 60)],
    attribute: Attribute = "intelligence",
    skill: Skill = None,
    goal: Annotated[str, Choice("Difficulty", GOALS, note="Successes in all")] = "10",
    limit: Annotated[int, Number("Rolls allowed", 0, 20, note="0 for any number")] = 0,
) -> None:
    number = secret_goal(ctx) if goal == SECRET else int(goal)
    task = Task(name=name, goal=number, limit=limit, attribute=attribute, skill=skill)
    task = ctx.create(task.having(secret=goal == SECRET))
    ctx.tell(f"An extended test: {name}. {task.progress}.", rule="W5-R20")


def _tasks(world: Reader, _: Garou) -> list[Offer]:
    return [
        Offer(
            task.name,
            {"task": task.id},
            note=task.progress,
            start={"attribute": task.attribute, "skill": task.skill or ""},
        )
        for task in world.present(Task)
    ]


@action(
    "Work at it",
    "Your successes go to the total.",
    rules=("W5-R20", "W5-12"),
    outcomes=(BRUTAL_FAILURE, TOTAL_FAILURE, FAILURE, PROGRESS, WIN),
    offers=_tasks,
    unavailable=helpless,
    icon="time",
)
def work_at(
    ctx: Context,
    me: Garou,
    *,
    task: Annotated[Task, Target("The task", Task)],
    attribute: Attribute,
    skill: Skill = None,
    specialty: Specialty = False,
    harmful: Harmful = False,
    extra: Extra = 0,
    also: Also = (),
    helpers: Helpers = (),
    bonus: Bonus = 0,
) -> None:
    approach = Approach(attribute, skill, specialty, harmful, also, extra, bonus)
    pool = team_pool(ctx, me, helpers, approach)
    pool.declare(ctx, task.progress, f"{task.name}: {pool.title}")
    for who in (me, *helpers):
        take_turn(ctx, who, task.name)
    if pool.fails:
        ctx.settle(tell_outright_failure(ctx, pool).key)
        return

    rolled = throw(ctx, pool.hand)
    task = ctx.add(task, successes=rolled.successes, rolls=1)
    over = 0 < task.limit <= task.rolls
    result = FAILURE if over else PROGRESS
    if task.successes >= task.goal:
        result, over = WIN, True
    elif not rolled.successes:
        result = judge(rolled, task.goal)

    text = f"{task.successes} of {task.goal} successes."
    if task.secret:
        ctx.tell(text, headline=result.label, tone=result.tone, audience=GM)
        if not how_much_to_tell(ctx, me.name):
            text = f"{task.progress}."
        elif ctx.find(Task, task.id):
            ctx.set(task, secret=False)
    if over and result is not WIN:
        text += " That was the last roll."
    ctx.tell(text, headline=result.label, tone=result.tone, rule="W5-R20")
    ctx.settle(result.key)
    if over and ctx.find(Task, task.id):
        ctx.remove(task)
