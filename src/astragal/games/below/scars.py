"""What a Vital leaves behind at 0 and below it, and how a scar heals."""

from typing import Annotated

from astragal.games.below.items import Mark, Scar
from astragal.games.below.sheet import BelowRulings, Person
from astragal.games.below.skills import entry_called
from astragal.games.below.terms import KIND_NAMES, KINDS, SOCIAL, TRAINED, Kind
from astragal.games.below.turns import not_in_a_fight
from astragal.rules import (
    GM,
    MONTH,
    WEEK,
    Choice,
    Condition,
    Context,
    Effect,
    InWords,
    OneOf,
    Option,
    Reader,
    Refusal,
    RuleTable,
    Text,
    action,
    change_item,
    give_item,
    keyed,
    question,
    quote,
    span,
    take_item,
)

# BE-R14
SAMPLES = (
    Scar(name="Bad Knee", hinders="Athletics"),
    Scar(name="Unsteady Hands", hinders="Craft, First Aid"),
    Scar(name="Limp", cut="movement"),
    Scar(name="Short of Breath", cut="fast"),
    Scar(name="Old Wound", note="A fall reopens it: Bleeding"),
    Scar(name="Laughingstock", kind="social", opening="Ridicule"),
    Scar(name="Stage Fright", kind="social", hinders="Performance, Public Speaking"),
    Scar(name="Known Liar", kind="social", hinders="Persuasion"),
    Scar(name="Too Proud", kind="social", cut="help"),
    Scar(name="A Closed Door", kind="social", note="One circle will not have you back"),
    Scar(name="Night Terrors", kind="mental", cut="rest"),
    Scar(name="Wandering Mind", kind="mental", hinders="Investigation, Lore"),
    Scar(name="Easily Cowed", kind="mental", opening="Intimidation"),
    Scar(name="Dread", kind="mental", note="A reminder of that day leaves you Frightened"),
    Scar(name="Lost Hours", kind="mental", note="A memory is gone"),
)
SCAR_TABLE = RuleTable("scars", "Scars", SAMPLES, rule="BE-R14", fixed=("depth",))
HEALED_BY = {"physical": "Medicine", "social": "Networking", "mental": "Psychology"}
MARKS = {"physical": "A faded wound", "social": "A nervous habit", "mental": "A tic"}
HEALING = Condition("healing", "Healing a scar", "It needs regular work until then.", rule="BE-55")

Key = Annotated[str, Text("Which")]


@question
def mark_left(ctx: Context, me: Person, kind: str) -> InWords:
    detail = f"It is only for show. Leave it blank for “{MARKS[kind].lower()}”."
    prompt = f"What mark does 0 {KINDS[kind].vital} leave?"
    return InWords(me, prompt, limit=80, detail=detail, rule="BE-53")


@action("", by="rules")
def name_mark(ctx: Context, me: Person, *, key: Key) -> None:
    mark = keyed(me.marks, key)
    name = mark_left(ctx, me, mark.kind) if mark else ""
    if mark and keyed(ctx.now(me).marks, key):
        take_item(ctx, me, "marks", mark)
        give_item(ctx, me, "marks", Mark(name=name or mark.name, kind=mark.kind))


def leave_mark(ctx: Context, who: Person, kind: Kind) -> None:
    mark = Mark(id=f"{kind.id}-mark", name=MARKS[kind.id], kind=kind.id, pending=True)
    who = give_item(ctx, who, "marks", mark)
    ctx.start(name_mark, who, key=who.marks[-1].key)


def _bears(who: Person, name: str) -> bool:
    return any(scar.name.casefold() == name.casefold() for scar in who.scars)


@question
def which_scar(ctx: Context, me: Person, kind: str, passing: bool) -> OneOf[Scar | None]:
    options: list[Option[Scar | None]] = [
        Option(scar.key, scar.name, scar, scar.summary)
        for scar in SCAR_TABLE.of(ctx).rows
        if scar.kind == kind and not _bears(me, scar.name)
    ]
    options.append(Option("own", "Write another", None, "Then set its effect on their sheet"))
    what = "effect, while Overwhelmed," if passing else "scar"
    prompt = f"Which {KIND_NAMES[kind]} {what} does {me.name} take?"
    detail = "Tie it to the harm, and keep it narrow."
    return OneOf(GM, prompt, options, detail=detail, rule="BE-56", always=True, wants="either")


@question
def scar_name(ctx: Context, me: Person) -> InWords:
    return InWords(GM, f"What is {me.name}’s scar called?", None, 80, rule="BE-56")


@action("", by="rules")
def pick_scar(ctx: Context, me: Person, *, key: Key) -> None:
    if (blank := keyed(me.scars, key)) is None:
        return
    for _ in ctx.again(3):
        scar = which_scar(ctx, me, blank.kind, blank.passing) or Scar(name=scar_name(ctx, me))
        if not _bears(ctx.now(me), scar.name):
            break
        ctx.tell(f"{me.name} already has {quote(scar.name)}; it must be another.", rule="BE-54")
    if blank := keyed(ctx.now(me).scars, key):
        ctx.tell(f"{me.name}: {scar.name}. {scar.summary}".strip(), rule="BE-54")
        kept = {name: getattr(blank, name) for name in ("kind", "depth", "fresh", "passing")}
        take_item(ctx, me, "scars", blank)
        give_item(ctx, me, "scars", scar.having(**kept))


def add_scar(ctx: Context, who: Person, kind: Kind, passing: bool = False) -> None:
    """It is on the sheet at once, so that it can deepen while the GM thinks."""
    name = "A passing effect" if passing else f"A {kind.name} scar"
    id = "passing" if passing else f"{kind.id}-scar"
    scar = Scar(id=id, name=name, kind=kind.id, fresh=not passing, passing=passing, pending=True)
    who = give_item(ctx, who, "scars", scar if passing else scar.having(depth=-who.level(kind)))
    ctx.start(pick_scar, who, key=who.scars[-1].key)


def scar_for_depth(ctx: Context, who: Person, kind: Kind) -> None:
    """BE-54: one for each crossing, however deep that goes."""
    depth = -who.level(kind)
    if fresh := next((s for s in who.scars if s.fresh and s.kind == kind.id), None):
        change_item(ctx, who, "scars", fresh, lambda now: now.having(depth=max(now.depth, depth)))
    else:
        add_scar(ctx, who, kind)


def close_crossing(who: Person, kind: Kind) -> Person:
    scars = (scar.having(fresh=False) if scar.kind == kind.id else scar for scar in who.scars)
    return who.having(scars=tuple(scars))


def _treatable(world: Reader, _: object) -> dict[str, str]:
    return {
        f"{who.id}:{scar.key}": f"{who.name}: {scar.name}"
        for who in world.present(Person)
        for scar in who.scars
        if not (scar.passing or scar.pending)
        and not any(case.on == scar.key for case in HEALING.cases(who))
    }


@action(
    "Heal a scar",
    "Begin the weeks or months of work that it takes.",
    rules=("BE-55", "BE-R14"),
    when=_treatable,
    unavailable=not_in_a_fight,
    icon="pulse",
    group="Downtime",
)
def heal_scar(
    ctx: Context,
    me: Person,
    *,
    scar: Annotated[str, Choice("Scar", _treatable)],
    by: Annotated[str, Choice("By", {"skill": "A Skill", "gift": "A Gift"})] = "skill",
) -> None:
    id, _, key = scar.partition(":")
    who, rulings = ctx.read(Person, id), ctx.rulings(BelowRulings)
    found = next(each for each in who.scars if each.key == key)
    skill = entry_called(ctx, HEALED_BY[found.kind])
    if found.kind == SOCIAL.id and (by == "gift" or who.id != me.id):
        raise Refusal(f"Only {who.name}’s own {skill.name} can rebuild a reputation.")
    if by == "gift" and not any("scars" in gift.does for gift in me.gifts):
        raise Refusal(f"{me.name} has no Gift that heals scars; use a Skill.")
    if by == "skill" and skill.tier(me) < TRAINED:
        raise Refusal(f"That takes someone Trained in {skill.name}, and {me.name} is not.")
    each = rulings.gift_weeks * WEEK if by == "gift" else rulings.skill_months * MONTH
    ctx.declare("Heal a scar", f"{found.name}, depth {found.depth}: {span(found.depth * each)}")
    HEALING.give(ctx, who, name=f"Healing {found.name}", seconds=found.depth * each, on=key)


@HEALING.runs_out
def scar_heals(ctx: Context, who: Person, effect: Effect) -> None:
    if scar := keyed(who.scars, effect.on):
        ctx.tell(f"{who.name}’s {scar.name} has healed.", tone="good", rule="BE-55")
        take_item(ctx, who, "scars", scar)
