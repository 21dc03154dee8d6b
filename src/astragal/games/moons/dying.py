"""MO-35, MO-36: the last box of the harm clock."""

from typing import Annotated

from astragal.games.moons import ledger
from astragal.games.moons.boxes import box_of
from astragal.games.moons.death import FINAL_ACT, die
from astragal.games.moons.declaring import is_dying, move
from astragal.games.moons.harm import clearing_a_box
from astragal.games.moons.home import pack
from astragal.games.moons.implants import fit
from astragal.games.moons.items import Implant, OwnMove
from astragal.games.moons.moments import Attempt
from astragal.games.moons.moves import announce, pay, roll_for, tell_result
from astragal.games.moons.sheet import FORMS, Changed
from astragal.rules import (
    GM,
    Choice,
    Context,
    InWords,
    Offer,
    OneOf,
    Option,
    Reader,
    Target,
    action,
    give_item,
    question,
)

LIFE_DEBT = 3
RETURNS = {
    "worn": "Something crossed back wearing you",
    "raised": "A cult raised you",
    "haunting": "You haunt the Territory’s systems",
    "copied": "You were copied to an artificial brain",
}


@question
def life_or_death(ctx: Context, me: Changed) -> OneOf[str]:
    options = [
        Option("live", "Live", "live", "Back to 3 harm. Tell how you get out of it"),
        Option("final_act", "Die, after one last move", "final_act", "It is a strong hit"),
        Option("die", "Die", "die", "Say what it bought"),
    ]
    options = options if is_dying(me) else [Option("past", "The danger is past", "")]
    return OneOf(me, "Do you live?", options, rule="MO-35", wants="either")


@question
def form_lost(ctx: Context, me: Changed, by_the_world: bool) -> OneOf[str]:
    options = [Option(form, FORMS[form], form) for form in me.forms if len(me.forms) > 1]
    return OneOf(
        GM if by_the_world else me,
        f"Which form does {me.name} lose?",
        options or [Option("none", "None", "")],
        rule="MO-51",
        wants="either",
    )


@question
def rebuilder(ctx: Context, me: Changed) -> InWords:
    return InWords(GM, f"Who rebuilt {me.name}?", None, 60, detail="They hold the lease.")


def losing(me: Changed, form: str) -> Changed:
    me = me.having(lost_forms=(*me.lost_forms, form))
    return me.having(form=me.forms[0]) if me.form == form else me


@move(
    "dying",
    "Whatever you roll, you choose life or death.",
    rules=("MO-35", "MO-36"),
    icon="drop",
    without=("against", "flank", "wounded"),
    offers=lambda _, me: [Offer("Dying")] * is_dying(me),
    unavailable=lambda _, me: None if is_dying(me) else "You are Dying only at 4 harm.",
)
def dying(ctx: Context, me: Changed, attempt: Attempt) -> None:
    result = roll_for(ctx, me, attempt, announce(ctx, me, attempt))
    tell_result(ctx, me, attempt, result)
    match life_or_death(ctx, me):
        case "die":
            die(ctx, me)
        case "final_act":
            ctx.tell(f"{me.name} has one move left.", rule="MO-36")
            FINAL_ACT.give(ctx, me)
        case "live":
            ctx.tell(f"{me.name} lives.", rule="MO-35")
            me = ctx.change(me, clearing_a_box)
            last_form = ("form",) if len(me.forms) == 1 else ()
            made = pay(ctx, me, attempt._replace(barred=last_form, grave=True), result)
            _pay_for_life(ctx, me, made.picks, result.key in box_of(ctx, "dying").world_picks)


def _pay_for_life(ctx: Context, me: Changed, picks: tuple[str, ...], by_the_world: bool) -> None:
    if "debt" in picks:
        savior = ledger.someone(ctx, me, "To whom do you owe your life?", "MO-R20")
        ledger.gain(ctx, savior, me, "A life debt", LIFE_DEBT)
    if "form" in picks and (form := form_lost(ctx, me, by_the_world)):
        ctx.change(me, lambda now: losing(now, form))
    if "rebuilt" in picks:
        body = Implant(
            name="Rebuilt body",
            purpose="It keeps you alive.",
            rating="bone",
            flaws="Reports home",
            terms="leased",
            deal="leased",
            maker=rebuilder(ctx, me),
        )
        fit(ctx, me, body)


@action(
    "Let go",
    "Die without a last move.",
    rules=("MO-36",),
    unless=lambda _, me: None if me.has(FINAL_ACT.id) else "You have not chosen death.",
    icon="drop",
)
def let_go(ctx: Context, me: Changed) -> None:
    die(ctx, me)


@question
def come_back(ctx: Context, me: Changed, how: str) -> OneOf[bool]:
    options = [Option("return", "Come back", True), Option("rest", "Stay dead", False)]
    prompt = f"Does {me.name} take the way back?"
    return OneOf(me, prompt, options, "rest", detail=f"{how}.", rule="MO-36", wants="either")


def _returns(world: Reader, _: None) -> list[Offer]:
    return [Offer("Offer a way back")] * any(who.status == "dead" for who in world.all(Changed))


@action(
    "Offer a way back",
    "The dead may refuse it.",
    by="gm",
    rules=("MO-36", "MO-R27"),
    offers=_returns,
    icon="undo",
    group="The Between",
)
def offer_return(
    ctx: Context,
    *,
    who: Annotated[Changed, Target("To whom", Changed, statuses=("dead",))],
    how: Annotated[str, Choice("How", RETURNS)],
) -> None:
    if not come_back(ctx, who, RETURNS[how]):
        ctx.tell(f"{who.name} refuses the way back.", rule="MO-36")
        return
    ctx.tell(f"{RETURNS[how]}.", headline=f"{who.name} comes back wrong", rule="MO-36")
    ctx.set(who, status="present", harm=0, banked=0, tide=0, injuries=())
    give_item(ctx, who, "own_moves", OwnMove(name="Back", text=RETURNS[how], source="return"))
    ctx.change(
        pack(ctx), lambda now: now.having(unmourned=tuple(i for i in now.unmourned if i != who.id))
    )
