"""Earning points: what a scene offers as it closes, claims, and events."""

from typing import Annotated

from astragal.games.d6.checks import Trap
from astragal.games.d6.harm import Capture
from astragal.games.d6.items import Dropped
from astragal.games.d6.sheet import Claim, Member
from astragal.games.d6.shop import has_no_points
from astragal.games.d6.standing import Standing, those_here
from astragal.rules import (
    LIVING,
    Choices,
    Context,
    Number,
    Option,
    Reader,
    Scene,
    SomeOf,
    Targets,
    Text,
    Toggle,
    action,
    change_item,
    counted,
    give_item,
    objection,
    question,
    take_item,
)

ROLE = "role"
SCENES_FOR_A_POINT = 3
MOST_CLAIMS = 10
Points = Annotated[int, Number("Points", 1, 20)]
Why = Annotated[str, Text("For what", 200)]


@action("", by="rules")
def review_claim(
    ctx: Context,
    me: Member,
    *,
    points: Points,
    why: Why,
    for_role: Annotated[bool, Toggle("For the role")] = False,
) -> None:
    """D6-32, D6-R10."""
    claim = give_item(ctx, me, "claims", Claim(name=why, points=points)).claims[-1]
    prompt = f"{me.name} claims {counted(points, 'point')}: {why}"
    if reason := objection(ctx, prompt, f"Role: {me.role}" * for_role, "D6-32"):
        change_item(ctx, me, "claims", claim, lambda now: now.having(rejected=reason))
        if for_role:
            _count_scene(ctx, me)
    else:
        ctx.add(take_item(ctx, me, "claims", claim), earned=points)


def _count_scene(ctx: Context, me: Member) -> None:
    """D6-30."""
    count = (ctx.now(me).off_role + 1) % SCENES_FOR_A_POINT
    ctx.set(me, off_role=count)
    if not count:
        ctx.start(review_claim, me, points=1, why="Three scenes outside the role")


@question
def what_to_claim(ctx: Context, me: Member, deeds: tuple[str, ...]) -> SomeOf[str]:
    note = "Otherwise this scene counts a third of a point"
    options = [Option(ROLE, f"I fulfilled my role: {me.role or 'none'}", ROLE, note)]
    options += [Option(f"deed-{n}", deed, deed) for n, deed in enumerate(deeds)]
    default = tuple(option.key for option in options[1:])
    detail = "Each is 1 point, once staff approve it."
    prompt = f"What does {me.name} claim for this scene?"
    return SomeOf(me, prompt, options, default=default, detail=detail, rule="D6-27", wants="either")


@action("", by="rules")
def claim_for_scene(
    ctx: Context,
    me: Member,
    *,
    scene: Annotated[str, Text("Scene")],
    deeds: Annotated[tuple[str, ...], Choices("Deeds", {})],
) -> None:
    claimed = what_to_claim(ctx, me, deeds)
    if ROLE not in claimed:
        ctx.tell(f"{me.name} was outside the role.", rule="D6-30")
        _count_scene(ctx, me)
    for each in claimed:
        why = f"Fulfilled the role in {scene}" if each == ROLE else each
        ctx.start(review_claim, me, points=1, why=why, for_role=each == ROLE)


def close(ctx: Context) -> None:
    """Only those who are still in a scene finish it (D6-27, D6-30). What a capture earned needs
    no finishing (D6-28), so it goes to staff for those who have left."""
    scene, finishing = ctx.read(Scene, ctx.scene), those_here(ctx)
    gone = [s for s in ctx.all(Standing) if all(s.who != who.id for who, _ in finishing)]
    for dropped in ctx.all(Dropped):
        if owner := ctx.find(Member, dropped.by):
            give_item(ctx, owner, "items", dropped.item)
    for record in (*ctx.all(Standing), *ctx.all(Capture), *ctx.all(Dropped), *ctx.all(Trap)):
        ctx.remove(record)
    # A claim shows on the sheet, which everyone can read.
    name = "a private scene" if scene.private else scene.name
    for who, theirs in finishing:
        if not who.foe:
            ctx.start(claim_for_scene, who, scene=name, deeds=tuple(d.name for d in theirs.earned))
    for theirs in gone:
        if (leaver := ctx.find(Member, theirs.who)) and leaver.status in LIVING:
            for deed in theirs.earned:
                ctx.start(review_claim, leaver, points=1, why=deed.name)


def _cannot_claim(world: Reader, me: Member) -> str | None:
    if sum(not claim.rejected for claim in me.claims) >= MOST_CLAIMS:
        return f"{me.name} has {MOST_CLAIMS} claims with staff; wait for them."
    return has_no_points(world, me)


@action(
    "Claim points",
    "Closing a scene offers its own. This is for anything else.",
    rules=("D6-32", "D6-R10"),
    when=lambda _, me: not me.foe,
    unavailable=_cannot_claim,
    icon="mark",
    group="Points",
)
def claim_points(ctx: Context, me: Member, *, points: Points = 1, why: Why) -> None:
    ctx.start(review_claim, me, points=points, why=why)


@action("End an event", "Award its points.", by="staff", rules=("D6-31", "D6-R12"), icon="mark")
def end_event(
    ctx: Context,
    *,
    name: Annotated[str, Text("The event", 80)],
    points: Points = 1,
    who: Annotated[
        tuple[Member, ...],
        Targets(
            "Who took part", Member, lambda who, _: not who.foe, statuses=LIVING, everyone=True
        ),
    ],
) -> None:
    ctx.tell(f"{name} is over: {counted(points, 'point')} each.", rule="D6-31")
    for each in who:
        ctx.add(each, earned=points)
