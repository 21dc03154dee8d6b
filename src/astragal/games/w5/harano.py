"""W5-71 to W5-75: harano and hauglosk."""

from typing import Annotated

from astragal.games.w5.difficulty import roll_in_the_open
from astragal.games.w5.inputs import HARDEST, SomeGarou
from astragal.games.w5.pools import Pool
from astragal.games.w5.rage import RAGE_FOLD
from astragal.games.w5.rolling import Hand
from astragal.games.w5.rulings import ruled
from astragal.games.w5.sheet import BOXES, MOST_RAGE, Garou
from astragal.games.w5.traits import named
from astragal.games.w5.turns import helpless, in_frenzy, lost_the_wolf, note
from astragal.rules import (
    Choice,
    Context,
    Modifier,
    Number,
    Offer,
    OneOf,
    Option,
    Reader,
    WhyNot,
    action,
    either,
    question,
)

SPIRIT = "Renown and despair"
LAST_RESORT = note("last_resort", "Has filled a box of this track by choice this session", "W5-74")
TrackName = Annotated[str, Choice("Track", named("harano", "hauglosk"))]
Needed = Annotated[int, Number("Difficulty", 1, HARDEST, note="More than 1 if it is severe")]


def _fill_a_box(ctx: Context, me: Garou, track: str) -> None:
    if getattr(ctx.add(me, **{track: 1}), track) == BOXES:
        text = "They are no longer a player’s character."
        ctx.tell(text, headline=f"{me.name} is lost to {track}", tone="bad", rule="W5-71")
        ctx.set(me, status="retired")


@action("", by="rules")
def face_it(ctx: Context, me: Garou, *, track: TrackName, difficulty: Needed) -> None:
    """W5-72."""
    sources = (Modifier("Harano", me.harano), Modifier("Hauglosk", me.hauglosk))
    hand = Hand(me, max(1, me.harano + me.hauglosk), named=True)
    Pool(f"{track.title()} test", sources, hand).declare(ctx, f"Difficulty {difficulty}")
    if not roll_in_the_open(ctx, hand, difficulty).result.worth:
        _fill_a_box(ctx, me, track)


@action(
    "Harano or hauglosk test",
    "A failure fills a box.",
    by="gm",
    rules=("W5-72", "W5-73"),
    offers=lambda *_: [
        Offer("Harano test", {"track": "harano"}),
        Offer("Hauglosk test", {"track": "hauglosk"}),
    ],
    icon="mark",
    group=SPIRIT,
)
def despair_test(
    ctx: Context, *, who: SomeGarou, track: TrackName = "harano", difficulty: Needed = 1
) -> None:
    ctx.tell(f"The Storyteller calls for a test of {track}.", rule="W5-72")
    for each in who:
        ctx.start(face_it, each, track=track, difficulty=difficulty)


def _used(track: str) -> WhyNot:
    def reason(world: Reader, me: Garou) -> str | None:
        if not ruled(world).last_resorts:
            return "The Storyteller has barred this."
        used = any(use.on == track for use in LAST_RESORT.cases(me))
        return f"{me.name} has done that this session." if used else None

    return reason


@question
def fill_the_last_box(ctx: Context, me: Garou, track: str) -> OneOf[bool]:
    options = [Option("yes", f"Yes: lose {me.name}", True), Option("no", "No", False)]
    prompt = f"Fill the last box of {track}?"
    return OneOf(me, prompt, options, "no", rule="W5-R13", wants="either")


def _resorts_to(ctx: Context, me: Garou, track: str, cannot: WhyNot) -> bool:
    if getattr(me, track) >= BOXES - 1 and not fill_the_last_box(ctx, me, track):
        ctx.tell(f"{me.name} draws back.")
        return False
    if reason := cannot(ctx, ctx.now(me)):
        ctx.tell(reason)
        return False
    LAST_RESORT.give(ctx, me, on=track, ends="session")
    return True


_no_desperation = either(
    _used("harano"),
    helpless,
    lost_the_wolf,
    lambda _, me: f"Rage is already {MOST_RAGE}." if me.rage == MOST_RAGE else None,
)
_no_mercilessness = either(
    _used("hauglosk"),
    helpless,
    in_frenzy,
    lambda _, me: "Willpower is whole." if me.willpower_left == me.willpower else None,
)


@action(
    "Desperate Rage",
    "Fill a box of harano, and Rage becomes 5. Once a session.",
    rules=("W5-74", "W5-R13"),
    unavailable=_no_desperation,
    icon="flame",
    group=RAGE_FOLD,
)
def desperate_rage(ctx: Context, me: Garou) -> None:
    if _resorts_to(ctx, me, "harano", _no_desperation):
        ctx.tell(f"{me.name} draws on desperation.", rule="W5-74")
        ctx.set(me, rage=MOST_RAGE)
        _fill_a_box(ctx, me, "harano")


@action(
    "Merciless Willpower",
    "Fill a box of hauglosk, and clear all Willpower damage. Once a session.",
    rules=("W5-75", "W5-R13"),
    unavailable=_no_mercilessness,
    icon="shield",
    group=RAGE_FOLD,
)
def merciless_willpower(ctx: Context, me: Garou) -> None:
    if _resorts_to(ctx, me, "hauglosk", _no_mercilessness):
        ctx.tell(f"{me.name} sets mercy aside.", rule="W5-75")
        ctx.set(me, willpower_superficial=0, willpower_aggravated=0)
        _fill_a_box(ctx, me, "hauglosk")
