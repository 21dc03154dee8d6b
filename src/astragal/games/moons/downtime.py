"""MO-123, MO-R25: one night between jobs, and work that lasts."""

from typing import Annotated

from astragal.games.moons.boxes import box_of
from astragal.games.moons.conditions import clear_one_that_fits
from astragal.games.moons.harm import can_heal, heal
from astragal.games.moons.home import Front, Project, Requirement, territory
from astragal.games.moons.rites import HOME
from astragal.games.moons.sheet import Changed
from astragal.games.moons.territory import tick
from astragal.rules import (
    GM,
    Choice,
    Context,
    InWords,
    OneOf,
    Option,
    Reader,
    Text,
    action,
    adding,
    change_item,
    keyed,
    listing,
    question,
)

Pastime = tuple[str, str, str]
"""Its kind, the key of what it is spent on, and that thing's name."""


@question
def what_it_will_take(ctx: Context, result: str) -> InWords:
    detail = f"{result}. List each thing, with commas between."
    return InWords(GM, "What will it take?", None, 300, detail=detail, rule="MO-R25")


@action(
    "Make It Last",
    "A lasting repair or improvement. The World says what it takes.",
    rules=("MO-R25",),
    icon="shield",
    group=HOME,
)
def make_it_last(
    ctx: Context, me: Changed, *, result: Annotated[str, Text("The result you want", 80)]
) -> None:
    ctx.tell(f"{result}. {box_of(ctx, 'make_it_last').text}", rule="MO-R25")
    listed = what_it_will_take(ctx, result)
    needed: tuple[Requirement, ...] = ()
    for name in [part.strip() for part in listed.split(",") if part.strip()] or [listed]:
        needed = adding(needed, Requirement(name=name))
    ctx.tell(f"It will take {listing([each.name for each in needed])}.")
    ctx.create(Project(name=result, requirements=needed))


def unmet(world: Reader, _: object = None) -> dict[str, str]:
    return {
        f"{project.id}:{each.key}": f"{each}, for “{project.name}”"
        for project in world.all(Project)
        for each in project.requirements
        if not each.met
    }


def meet(ctx: Context, key: str) -> None:
    id, _, its_key = key.partition(":")
    project = ctx.read(Project, id)
    requirement = keyed(project.requirements, its_key)
    assert requirement is not None
    if change_item(ctx, project, "requirements", requirement, lambda r: r.having(met=True)).done:
        ctx.tell(f"{project.name}.", headline="It is done", tone="good", rule="MO-R25")


@action(
    "We have what it takes",
    "One of a project’s requirements was won in play.",
    rules=("MO-R25",),
    when=lambda world, _: unmet(world),
    icon="done",
    group=HOME,
)
def meet_requirement(
    ctx: Context, me: Changed, *, which: Annotated[str, Choice("What", unmet)]
) -> None:
    meet(ctx, which)


@question
def pastime(ctx: Context, me: Changed) -> OneOf[Pastime]:
    def option(kind: str, key: str, name: str, label: str, note: str) -> Option[Pastime]:
        return Option(f"{kind}:{key}".rstrip(":"), label, (kind, key, name), note)

    rest = "Clear 1 harm" if can_heal(me) else "You have no harm to clear"
    options = [option("rest", "", "", "Rest", rest)]
    for need in territory(ctx).needs:
        if need.marked:
            note = "Clear a segment, or learn the job"
            options.append(option("restock", need.key, need.name, f"Restock {need}", note))
    for front in ctx.all(Front):
        label = f"Work a lead on {front.name}"
        options.append(option("lead", front.id, front.name, label, "One honest answer"))
    options += [option("work", key, name, "Make It Last", name) for key, name in unmet(ctx).items()]
    return OneOf(me, "How do you spend the night?", options, "rest", rule="MO-123", wants="either")


@question
def restocked(ctx: Context, me: Changed, need: str) -> OneOf[bool]:
    options = [Option("clear", "Clear a segment", True), Option("job", "Tell them the job", False)]
    return OneOf(GM, f"{me.name} Restocks {need}", options, "clear", rule="MO-123", wants="either")


@action("", by="rules")
def spend_downtime(ctx: Context, me: Changed) -> None:
    kind, key, name = pastime(ctx, me)
    if kind == "rest":
        ctx.tell(f"{me.name} rests.", rule="MO-123")
        heal(ctx, me)
        clear_one_that_fits(ctx, me)
    elif kind == "lead":
        ctx.tell(f"{me.name} asks one question about {name}. The answer is honest.", rule="MO-123")
    elif kind == "work":
        ctx.tell(f"{me.name} works on {name}.", rule="MO-123")
        meet(ctx, key)
    elif restocked(ctx, me, name):
        ctx.tell(f"{me.name} Restocks {name}.", rule="MO-123")
        tick(ctx, f"need:{key}", -1)
    else:
        ctx.tell(f"Restocking {name} takes a job. The World says what it is.", rule="MO-123")


@action("Downtime", "One night, and one pick each.", by="gm", rules=("MO-123",), icon="time")
def call_downtime(ctx: Context) -> None:
    ctx.tell("A night of downtime. A homecoming costs no one their pick.", rule="MO-123")
    for who in ctx.present(Changed):
        ctx.start(spend_downtime, who)
